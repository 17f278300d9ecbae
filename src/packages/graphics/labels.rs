//! Text inside a plot, and its size.

use super::Options;
use super::brushes::{cycled, draw, measure};
use super::plotmath::labels;
use crate::canvas::{Anchor, Label, Lettering, Point, Rect};
use crate::eval::prelude::*;
use crate::packages::grdevices::Coordinates;

/// The shift from a point, and the anchor, of a label below, left of, above or right of it (R's `pos`).
fn beside(position: u8, gap: f64) -> Option<(Point, Anchor)> {
    Some(match position {
        1 => (Point::new(0.0, -gap), Anchor::new(0.5, 1.0)),
        2 => (Point::new(-gap, 0.0), Anchor::new(1.0, 0.4)),
        3 => (Point::new(0.0, gap), Anchor::new(0.5, 0.0)),
        4 => (Point::new(gap, 0.0), Anchor::new(0.0, 0.4)),
        _ => return None,
    })
}

declare!(
    builtin(
        "text",
        "x, y = NULL, labels, adj = NULL, pos = NULL, offset = 0.5, vfont = NULL, cex = 1, col = NULL, font = NULL, \
         ...",
        text
    )
    .generic()
    .invisible()
    .help("Writes labels at points of a plot.", "plot(1:3); text(2, 2, expression(hat(beta)), pos = 3)")
);
fn text(r: &Interp, args: &mut Args) -> Result {
    let (options, mut y, mut words) = (Options::checked(args), args.optional("y")?, args.given("labels"));
    if words.is_none() && y.is_some_and(|y| y.is_text() || y.is_language() || y.type_of() == Type::Expression) {
        words = y.take();
    }
    let points = Coordinates::new(r, args.value("x")?, y, [None, None])?.recycled();
    let words = labels(r, words.unwrap_or(&Value::range(1, points.x.len())))?;
    if words.is_empty() && !points.x.is_empty() {
        bail!("zero-length 'labels' specified");
    }
    let (positions, justification) = (options.reals("pos")?, options.reals("adj")?);
    if positions.iter().any(|&position| !(1.0..5.0).contains(&position) && !position.is_nan()) {
        bail!("invalid 'pos' value");
    }
    let points: Vec<Point> = points.points().collect();
    draw(r, &options, |canvas, brushes| {
        let known = |at: usize| justification.get(at).copied().filter(|share| share.is_finite());
        let usual = (Point::default(), Anchor { x: known(0).unwrap_or(canvas.style.justification), y: known(1) });
        let gap = options.real("offset", 0.5) * canvas.character().y;
        for (at, (point, word)) in
            points.iter().cycle().zip(words.iter().cycle()).take(points.len().max(words.len())).enumerate()
        {
            let (shift, anchor) =
                cycled(&positions, at).and_then(|position| beside(position as u8, gap)).unwrap_or(usual);
            let lettering = Lettering {
                degrees: canvas.style.text_degrees,
                ..canvas.lettering(brushes.role(at, canvas.style.text()))
            };
            word.iter().for_each(|word| canvas.text(word, canvas.place(point.x, point.y) + shift, anchor, &lettering));
        }
        Value::Null
    })
}

/// Labels points of the current plot, each where it covers no earlier label and stays within the plot if it can.
/// `options` may hold `cex`, `col` and `font`.
pub fn label_points(r: &Interp, options: &Options, x: &[f64], y: &[f64], names: &[Text]) -> Result<()> {
    draw(r, &options.clone().or("xpd", true), |canvas, brushes| {
        let (mut taken, plot) = (Vec::<Rect>::new(), canvas.regions.plot);
        for (at, ((&x, &y), name)) in x.iter().zip(y).zip(names).enumerate() {
            let (label, point) = (Label::from(name.as_str()), canvas.place(x, y));
            let lettering = canvas.lettering(brushes.role(at, canvas.style.text()));
            let (size, gap) = (label.measure(&lettering), 0.3 * canvas.character().y);
            let sides = if point.x > plot.at(0.5, 0.5).x { [2, 4, 3, 1] } else { [4, 2, 3, 1] };
            let places = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0].into_iter().flat_map(|rows: f64| {
                sides
                    .into_iter()
                    .filter_map(move |side| beside(side, gap))
                    .map(move |(shift, anchor)| (shift, anchor, rows))
            });
            let boxes = places.map(|(shift, anchor, rows)| {
                let rise = (1.5 * rows - anchor.y.unwrap_or(0.5)) * size.height();
                let corner = point + shift + Point::new(-anchor.x * size.width, rise);
                Rect::around(&[corner, corner + Point::new(size.width, size.height())])
            });
            let faults = |region: &Rect| {
                2 * taken.iter().filter(|other| other.overlaps(region.grown(0.015))).count()
                    + usize::from(plot.intersection(*region) != *region)
            };
            if let Some(region) = boxes.min_by_key(faults) {
                canvas.text(&label, region.at(0.0, 0.0), Anchor::new(0.0, 0.0), &lettering);
                taken.push(region);
            }
        }
    })
}

declare!(
    builtin("strwidth", "s, units = \"user\", cex = NULL, font = NULL, vfont = NULL, ...", size)
        .also("strheight")
        .help("The width or height of labels.", "strwidth(\"residuals\", \"inches\")"),
    builtin("identify", "x, ...", |_, args| Ok(nothing_chosen(args, Vec::<i32>::new().into())))
        .generic()
        .help("The points that the user clicks on: none, as no device is a window.", "plot(1:3); identify(1:3)"),
    builtin("locator", "n = 512, type = \"n\", ...", |_, args| Ok(nothing_chosen(args, Value::Null)))
        .invisible()
        .help("The places that the user clicks on: none, as no device is a window.", "plot(1:3); locator(1)"),
);
fn size(r: &Interp, args: &mut Args) -> Result {
    let (words, units) = (labels(r, args.value("s")?)?, args.choice_of("units", &["user", "figure", "inches"])?);
    measure(r, &Options::checked(args), |canvas, brushes| {
        let lettering = canvas.lettering(brushes.role(0, canvas.style.text()));
        let size = |word: &Option<Label>| {
            let set = word.as_ref().map(|word| word.measure(&lettering)).unwrap_or_default();
            let size = match units {
                "user" => canvas.user_size(Point::new(set.width, set.height())),
                "figure" => {
                    Point::new(set.width / canvas.regions.figure.width(), set.height() / canvas.regions.figure.height())
                }
                _ => Point::new(set.width, set.height()),
            };
            if args.name() == "strwidth" { size.x } else { size.y }
        };
        words.iter().map(size).collect()
    })
}

fn nothing_chosen(args: &mut Args, nothing: Value) -> Value {
    args.take_dots();
    nothing
}
