//! Symbols whose size or shape shows further variables.

use super::Options;
use super::brushes::{Brushes, draw};
use super::plot::scatter;
use super::window::{begin, finish};
use crate::canvas::{Canvas, Colour, Point, Rect};
use crate::eval::prelude::*;
use crate::packages::grdevices::{Coordinates, colours, finite_range};
use std::f64::consts::{FRAC_PI_2, TAU};

/// Each kind, with the fewest columns that it needs and how many of them are lengths.
const KINDS: [(&str, usize, usize); 6] = [
    ("circles", 1, 1),
    ("squares", 1, 1),
    ("rectangles", 2, 2),
    ("stars", 3, usize::MAX),
    ("thermometers", 3, 2),
    ("boxplots", 5, 4),
];

declare!(
    builtin(
        "symbols",
        "x, y = NULL, circles, squares, rectangles, stars, thermometers, boxplots, inches = TRUE, add = FALSE, fg, \
         bg = NA, xlab = NULL, ylab = NULL, main = NULL, xlim = NULL, ylim = NULL, ...",
        symbols
    )
    .invisible()
    .help(
        "Draws circles or other shapes of given sizes.",
        "symbols(trees$Height, trees$Volume, circles = trees$Girth, inches = 0.2)"
    ),
    builtin(
        "sunflowerplot",
        "x, y = NULL, number, log = \"\", digits = 6L, xlab = NULL, ylab = NULL, xlim = NULL, ylim = NULL, \
         add = FALSE, rotate = FALSE, pch = 16, cex = 0.8, cex.fact = 1.5, col, bg = NA, size = 1/8, seg.col = 2, \
         seg.lwd = 1.5, ...",
        sunflowers
    )
    .generic()
    .lacks("rotate")
    .invisible()
    .help("A scatter plot with a petal for each point at the same place.", "sunflowerplot(iris[3:4])"),
);
fn symbols(r: &Interp, args: &mut Args) -> Result {
    let (points, options) = (Coordinates::of(r, args)?, Options::checked(args));
    let [(kind, fewest, lengths)] = KINDS.into_iter().filter(|kind| args.has(kind.0)).collect::<Vec<_>>()[..] else {
        bail!("exactly one symbol type must be specified");
    };
    let (table, count) = (r.call("as.matrix", args![args.value(kind)?])?, points.x.len());
    if table.nrow() != count || table.ncol() < fewest {
        bail!("x/y/parameter length mismatch");
    }
    let (cells, inches) = (table.reals()?, args.real("inches")?);
    let largest = finite_range(cells.iter().take(lengths.saturating_mul(count)))[1];
    let range = |numbers: &[f64]| {
        let [low, high] = finite_range(numbers);
        let spare = 0.1 * (high - low);
        [low - spare, high + spare]
    };
    begin(r, &options, [range(&points.x), range(&points.y)])?;
    let fills = colours(r, args.value("bg")?)?;
    draw(
        r,
        &options
            .parameters_and("lwd lty")
            .without("fg")
            .with("border", options.get("fg"))
            .with("col", options.get("bg")),
        |canvas, brushes| {
            let per_inch = canvas.user_size(Point::new(1.0, 1.0));
            let unit = if inches > 0.0 {
                Point::new(1.0, 1.0) * (inches / largest)
            } else {
                Point::new(per_inch.x.abs().recip(), per_inch.y.abs().recip())
            };
            for (at, point) in points.points().enumerate() {
                let (row, centre) =
                    (cells.iter().skip(at).step_by(count).copied().collect::<Vec<_>>(), canvas.place(point.x, point.y));
                match kind {
                    "circles" => canvas.circle(
                        centre,
                        row[0] * unit.x,
                        super::brushes::cycled(&fills, at).unwrap_or(Colour::CLEAR),
                        brushes.border(at),
                    ),
                    "stars" => {
                        let tip = |(ray, length): (usize, &f64)| {
                            centre + Point::polar(length.max(0.0) * unit.x, TAU * ray as f64 / row.len() as f64)
                        };
                        brushes.shape(canvas, at, &row.iter().enumerate().map(tip).collect::<Vec<_>>());
                    }
                    _ => {
                        let height = if kind == "squares" { row[0] * unit.x } else { row[1] * unit.y };
                        let body = Rect::around(&[centre]).centred(row[0] * unit.x, height);
                        brushes.shape(canvas, at, &body.corners());
                        decorate(canvas, brushes, at, (kind, &row), body, unit.y);
                    }
                }
            }
        },
    )?;
    if !options.flag("add", false) {
        let [xlab, ylab] = points.labels;
        finish(r, &options.without("fg").or("xlab", xlab).or("ylab", ylab), &points.sources)?;
    }
    Ok(Value::Null)
}

/// Adds the mercury of a thermometer, or the whiskers and median of a box.
fn decorate(canvas: &mut Canvas, brushes: &Brushes, at: usize, symbol: (&str, &[f64]), body: Rect, unit: f64) {
    let pen = brushes.border(at);
    match symbol {
        ("thermometers", [_, _, level, rest @ ..]) => {
            canvas.polygon(
                &body.part(Rect::new([0.0, 1.0, rest.first().copied().unwrap_or(0.0), *level])).corners(),
                pen.colour,
                pen,
            );
        }
        ("boxplots", &[_, _, below, above, median, ..]) => {
            canvas.line(&[body.at(0.0, median), body.at(1.0, median)], pen);
            for (end, length) in [(body.at(0.5, 0.0), -below), (body.at(0.5, 1.0), above)] {
                canvas.line(&[end, end + Point::new(0.0, length * unit)], pen);
            }
        }
        _ => {}
    }
}

fn sunflowers(r: &Interp, args: &mut Args) -> Result {
    let (points, options) = (Coordinates::of(r, args)?, Options::checked(args).or("pch", 16).or("cex", 0.8));
    let (numbers, digits) = (options.reals("number")?, args.real("digits")?);
    let mut flowers = std::collections::BTreeMap::new();
    for (at, point) in points.points().enumerate() {
        let key = [point.x, point.y].map(|value| crate::numeric::rounding::signif(value, digits).to_bits());
        flowers.entry(key).or_insert((point, 0.0)).1 += numbers.get(at).unwrap_or(&1.0);
    }
    if options.flag("add", false) {
        super::points::series(r, &options, &points.x, &points.y)
    } else {
        scatter(r, &options, points)
    }?;
    let size = args.real("size")?;
    draw(
        r,
        &Options::default().with("col", args.value("seg.col")?).with("lwd", args.value("seg.lwd")?),
        |canvas, brushes| {
            for (point, petals) in flowers.into_values().filter(|flower| flower.1 > 1.0) {
                let (centre, petals) = (canvas.place(point.x, point.y), petals.min(360.0));
                for petal in 0..petals as u32 {
                    canvas.line(
                        &[centre, centre + Point::polar(size, FRAC_PI_2 + TAU * f64::from(petal) / petals)],
                        brushes.pen(0),
                    );
                }
            }
            Value::Null
        },
    )
}
