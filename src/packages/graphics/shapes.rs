//! Rectangles and polygons.

use super::Options;
use super::brushes::draw;
use super::points::quadruples;
use crate::canvas::Point;
use crate::eval::prelude::*;
use crate::packages::grdevices::Coordinates;

/// Draws a rectangle for each set of left, bottom, right and top.
pub fn rectangles(r: &Interp, options: &Options, edges: &[[f64; 4]]) -> Result<()> {
    draw(r, options, |canvas, brushes| {
        edges.iter().enumerate().for_each(|(at, &edges)| brushes.rectangle(canvas, at, edges))
    })
}

declare!(
    builtin(
        "rect",
        "xleft, ybottom, xright, ytop, density = NULL, angle = 45, col = NA, border = NULL, lty, lwd, ...",
        |r, args| {
            rectangles(r, &Options::checked(args), &quadruples(args, ["xleft", "ybottom", "xright", "ytop"])?)
                .map(|()| Value::Null)
        }
    )
    .invisible()
    .help("Adds rectangles to a plot.", "plot(1:3); rect(1, 1, 2, 2, col = \"grey\")"),
    builtin(
        "polygon",
        "x, y = NULL, density = NULL, angle = 45, border = NULL, col = NA, lty, ..., fillOddEven = FALSE",
        polygon
    )
    .invisible()
    .help("Adds polygons, separated by NA, to a plot.", "plot(1:3); polygon(c(1, 2, 3), c(1, 3, 1), col = \"grey\")"),
);
fn polygon(r: &Interp, args: &mut Args) -> Result {
    let corners = Coordinates::new(r, args.value("x")?, args.optional("y")?, [None, None])?.checked()?;
    if args.flag("fillOddEven")? {
        warn("'fillOddEven' has no effect in yhat");
    }
    draw(r, &Options::checked(args), |canvas, brushes| {
        let corners: Vec<Point> = corners.points().map(|corner| canvas.place(corner.x, corner.y)).collect();
        for (at, corners) in corners.split(|corner| !corner.is_finite()).filter(|corners| corners.len() > 1).enumerate()
        {
            brushes.shape(canvas, at, corners);
        }
        Value::Null
    })
}
