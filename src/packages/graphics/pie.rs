//! Pie charts.

use super::Options;
use super::brushes::draw;
use super::plotmath::labels;
use super::window::{annotate, begin};
use crate::canvas::{Anchor, Point};
use crate::eval::prelude::*;
use std::f64::consts::TAU;

const PASTELS: [&str; 6] = ["white", "lightblue", "mistyrose", "lightcyan", "lavender", "cornsilk"];

declare!(
    builtin(
        "pie",
        "x, labels = names(x), edges = 200, radius = 0.8, clockwise = FALSE, init.angle = if (clockwise) 90 else 0, \
         density = NULL, angle = 45, col = NULL, border = NULL, lty = NULL, main = NULL, ...",
        pie
    )
    .invisible()
    .help("Draws a pie chart.", "pie(table(mtcars$cyl))")
);
fn pie(r: &Interp, args: &mut Args) -> Result {
    let (given, options) = (args.value("x")?, Options::checked(args));
    if !given.is_numeric() || given.reals()?.iter().any(|share| share.is_nan() || *share < 0.0) {
        bail!("'x' values must be positive.");
    }
    let (shares, names) =
        (given.reals()?, labels(r, args.optional("labels")?.unwrap_or(&Value::range(1, given.len())))?);
    let turn = if args.flag("clockwise")? { -TAU } else { TAU } / shares.iter().sum::<f64>();
    let (radius, edges, mut start) =
        (args.real("radius")?, args.real("edges")?.min(1e4), args.real("init.angle")?.to_radians());
    begin(r, &options.parameters_and("").with("asp", 1.0), [[-1.0, 1.0]; 2])?;
    let look = options.clone().or("col", options.get("density").is_none().then_some(PASTELS)).or("xpd", true);
    draw(r, &look, |canvas, brushes| {
        let lettering = canvas.lettering(crate::canvas::Role { size: options.real("cex", 1.0), ..canvas.style.text() });
        let (centre, unit) = (canvas.place(0.0, 0.0), canvas.place(radius, 0.0).x - canvas.place(0.0, 0.0).x);
        for (at, sweep) in shares.iter().map(|share| share * turn).enumerate() {
            let steps = (edges * sweep.abs() / TAU).max(1.0) as u32;
            let arc =
                (0..=steps).map(|step| centre + Point::polar(unit, start + sweep * f64::from(step) / f64::from(steps)));
            brushes.shape(canvas, at, &arc.chain([centre]).collect::<Vec<_>>());
            let outwards = Point::polar(unit, start + sweep / 2.0);
            if let Some(name) = names.get(at).and_then(Option::as_ref).filter(|name| !name.is_empty()) {
                canvas.line(&[centre + outwards, centre + outwards * 1.05], canvas.style.pen());
                canvas.text(name, centre + outwards * 1.1, Anchor::new(f64::from(outwards.x < 0.0), 0.5), &lettering);
            }
            start += sweep;
        }
    })?;
    annotate(r, &options).map(|()| Value::Null)
}
