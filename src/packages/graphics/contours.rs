//! Contour lines.

use super::Options;
use super::brushes::draw;
use super::plotmath::labels;
use super::surface::{levels, surface};
use super::window::{NUMBERS, begin, finish};
use crate::canvas::{Anchor, Canvas, Label, Lettering, Pen, Point, Rect, Role};
use crate::eval::prelude::*;
use crate::packages::grdevices::finite_range;

declare!(
    builtin(
        "contour",
        "x, y, z, nlevels = 10, levels, labels = NULL, xlim, ylim, zlim, labcex = 0.6, drawlabels = TRUE, \
         method = \"flattest\", vfont, axes = TRUE, frame.plot = axes, col, lty, lwd, add = FALSE, ...",
        contour
    )
    .generic()
    .invisible()
    .help("Draws the level curves of a surface.", "contour(volcano)"),
    builtin("contourLines", "x, y, z, nlevels = 10, levels", |_, args| {
        let ((surface, _), mut found) = (surface(args, false)?, Vec::new());
        for level in levels(&Options::all(args), &surface, 10.0)? {
            for curve in surface.curves(level) {
                let (x, y): (Vec<f64>, Vec<f64>) = curve.iter().map(|point| (point.x, point.y)).unzip();
                found.push(Record::new().with("level", level).with("x", x).with("y", y).build());
            }
        }
        Ok(Value::list(found))
    })
    .help("The level curves of a surface, as points.", "length(contourLines(volcano))"),
);
fn contour(r: &Interp, args: &mut Args) -> Result {
    let (options, (surface, _)) = (Options::checked(args), surface(args, false)?);
    let levels = levels(&options, &surface, 10.0)?;
    if matches!(finite_range(&surface.z), [low, high] if low == high) {
        warn("all z values are equal");
    }
    if options.text("method") != Some("flattest") {
        options.warn_of("method");
    }
    let usual: Value = levels.iter().map(|&level| Text::from(crate::format::number(level, 7))).collect();
    let names = labels(r, options.get("labels").unwrap_or(&usual))?;
    begin(r, &options, [finite_range(&surface.x), finite_range(&surface.y)])?;
    draw(r, &options, |canvas, brushes| {
        let mut taken = Vec::new();
        for (at, &level) in levels.iter().enumerate() {
            let (pen, name) = (brushes.pen(at), names.iter().cycle().nth(at).and_then(Option::as_ref));
            let lettering = canvas.lettering(Role { size: options.real("labcex", 0.6), colour: pen.colour, font: 1 });
            for curve in surface.curves(level) {
                let curve: Vec<Point> = curve.iter().map(|point| canvas.place(point.x, point.y)).collect();
                match name.filter(|_| options.flag("drawlabels", true)) {
                    Some(name) => labelled_curve(canvas, &curve, pen, name, &lettering, &mut taken),
                    None => canvas.line(&curve, pen),
                }
            }
        }
    })?;
    if !options.flag("add", false) {
        finish(r, &options, &NUMBERS)?;
    }
    Ok(Value::Null)
}

/// Draws a curve with a gap for its label, at the straightest stretch that no other label has taken.
fn labelled_curve(
    canvas: &mut Canvas,
    curve: &[Point],
    pen: Pen,
    name: &Label,
    lettering: &Lettering,
    taken: &mut Vec<Rect>,
) {
    let (size, plot) = (name.measure(lettering), canvas.regions.plot);
    let width = size.width + size.height();
    let stretch = |from: usize| {
        let to = (from + 1..curve.len()).find(|&to| (curve[to] - curve[from]).length() >= width)?;
        let end = curve[from].towards(curve[to], width / (curve[to] - curve[from]).length());
        let region = Rect::around(&[curve[from], end]).grown(size.height() / 2.0);
        let path: f64 = curve[from..=to].windows(2).map(|pair| (pair[1] - pair[0]).length()).sum();
        let is_free = plot.intersection(region) == region && !taken.iter().any(|other| other.overlaps(region));
        is_free.then(|| (path / (curve[to] - curve[from]).length(), from, to, end, region))
    };
    let candidates = (0..curve.len()).step_by(curve.len() / 100 + 1).filter_map(stretch);
    let Some((_, from, to, end, region)) = candidates.min_by(|a, b| a.0.total_cmp(&b.0)) else {
        return canvas.line(curve, pen);
    };
    taken.push(region);
    canvas.line(&curve[..=from], pen);
    canvas.line(&[&[end], &curve[to..]].concat(), pen);
    let degrees = ((end - curve[from]).angle().to_degrees() + 90.0).rem_euclid(180.0) - 90.0;
    canvas.text(name, curve[from].towards(end, 0.5), Anchor::new(0.5, 0.5), &Lettering { degrees, ..*lettering });
}
