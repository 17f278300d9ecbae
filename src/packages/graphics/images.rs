//! Surfaces shown by colour: `image` and `filled.contour`.

use super::axes::{axis, frame};
use super::brushes::{cycled, draw};
use super::shapes::rectangles;
use super::surface::{levels, surface};
use super::window::{NUMBERS, annotate, begin, finish};
use super::{Options, with_par};
use crate::canvas::contour::Surface;
use crate::canvas::{Colour, Pen, Point, Side};
use crate::eval::prelude::*;
use crate::packages::grdevices::{colours, finite_range, with_canvas};

declare!(
    builtin(
        "image",
        "x, y, z, zlim, xlim, ylim, col = hcl.colors(12, \"YlOrRd\", rev = TRUE), add = FALSE, xaxs = \"i\", \
         yaxs = \"i\", xlab, ylab, breaks, oldstyle = FALSE, useRaster, ...",
        image
    )
    .generic()
    .invisible()
    .help("Shows a matrix as a grid of colours.", "image(volcano)"),
    builtin(
        "filled.contour",
        "x, y, z, xlim, ylim, zlim, levels, nlevels = 20, color.palette = function(n) hcl.colors(n, \"YlOrRd\", \
         rev = TRUE), col, plot.title, plot.axes, key.title, key.axes, key.border = NULL, asp = NA, xaxs = \"i\", \
         yaxs = \"i\", las = 1, axes = TRUE, frame.plot = axes, ...",
        filled_contour
    )
    .lazy("plot.title plot.axes key.title key.axes")
    .invisible()
    .help("Colours the bands between the level curves of a surface, with a key.", "filled.contour(volcano)"),
);

/// The edges of `count` cells, from their edges or their middles.
fn cell_edges(places: &[f64], count: usize) -> Vec<f64> {
    match places {
        _ if places.len() > count => places.to_vec(),
        [first, second, ..] => {
            let between: Vec<f64> = places.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0).collect();
            [&[1.5 * first - 0.5 * second], &between[..], &[2.0 * places[count - 1] - between[count - 2]]].concat()
        }
        _ => places
            .iter()
            .flat_map(
                |&only| if only == 0.0 { [-1.0, 1.0] } else { [only - 0.4 * only.abs(), only + 0.4 * only.abs()] },
            )
            .collect(),
    }
}

fn image(r: &Interp, args: &mut Args) -> Result {
    let ((surface, [rows, columns]), palette) = (surface(args, true)?, colours(r, args.value("col")?)?);
    let name = |axis| (args.has("z") && args.has(axis)).then(|| args.label(axis));
    let options = Options::checked(args).or("xaxs", "i").or("yaxs", "i").or("xlab", name("x")).or("ylab", name("y"));
    let mut breaks = options.reals("breaks")?;
    if breaks.is_empty() {
        let [low, high] = options.reals("zlim")?.try_into().unwrap_or(finite_range(&surface.z));
        let spare = if low == high { low.abs().max(1.0) } else { 0.0 };
        breaks = crate::numeric::descriptive::even_grid(low - spare, high + spare, palette.len() + 1);
    } else if breaks.len() != palette.len() + 1 {
        bail!("must have one more break than colour");
    }
    breaks.sort_by(f64::total_cmp);
    let (x, y) = (cell_edges(&surface.x, rows), cell_edges(&surface.y, columns));
    begin(r, &options, [finite_range(&x), finite_range(&y)])?;
    draw(r, &options.parameters_and(""), |canvas, _| {
        let class =
            |z: f64| if z == breaks[0] { Some(0) } else { breaks.partition_point(|&limit| limit < z).checked_sub(1) };
        for (heights, up) in surface.z.chunks(rows.max(1)).zip(y.windows(2)) {
            // Neighbours of one colour make one rectangle.
            let (shades, mut start) = (heights.iter().map(|&z| palette.get(class(z)?).copied()).collect::<Vec<_>>(), 0);
            for run in shades.chunk_by(|a, b| a == b) {
                let (left, right) = (x[start], x[start + run.len()]);
                let corners =
                    [(left, up[0]), (right, up[0]), (right, up[1]), (left, up[1])].map(|(x, y)| canvas.place(x, y));
                canvas.polygon(&corners, run[0].unwrap_or(Colour::CLEAR), Pen::NONE);
                start += run.len();
            }
        }
    })?;
    if !options.flag("add", false) {
        finish(r, &options, &NUMBERS)?;
    }
    Ok(Value::Null)
}

fn filled_contour(r: &Interp, args: &mut Args) -> Result {
    let (options, (surface, _)) = (Options::checked(args).or("xaxs", "i").or("yaxs", "i"), surface(args, false)?);
    let levels = levels(&options, &surface, 20.0)?;
    let palette = args
        .given("col")
        .cloned()
        .map_or_else(|| r.apply(&args.function("color.palette")?, args![levels.len().saturating_sub(1)]), Ok)?;
    let (margins, line) =
        with_canvas(r, |canvas| (canvas.regions.margins.lines(canvas.regions.line()), canvas.regions.line()))?;
    let ([bottom, left, top, _], axes) = (margins, args.flag("axes")?);
    // Code that the user gave for a part of the plot takes the place of the usual drawing.
    let custom = |name| options.get(name).map(|code| r.force(code)).transpose().map(|drawn| drawn.is_some());
    let before = r.call("par", args!["mfrow"])?;
    let drawn = with_par(r, args!["las" => args.value("las")?, "mar" => [bottom, 1.0, top, left]], || {
        r.call(
            "layout",
            args![Value::matrix([2, 1], 1, 2), "widths" => ["1", &format!("{} cm", (3.0 + left) * line * 2.54)]],
        )?;
        begin(r, &Options::default().with("xaxs", "i").with("yaxs", "i"), [[0.0, 1.0], finite_range(&levels)])?;
        let key: Vec<[f64; 4]> = levels.windows(2).map(|pair| [0.0, pair[0], 1.0, pair[1]]).collect();
        rectangles(r, &Options::default().with("col", &palette).with("border", options.get("key.border")), &key)?;
        if !custom("key.axes")? && axes {
            axis(r, Side::Right, &Options::default())?;
        }
        frame(r, &Options::default())?;
        custom("key.title")?;
        r.call("par", args!["mar" => [bottom, left, top, 1.0]])?;
        begin(r, &options, [finite_range(&surface.x), finite_range(&surface.y)])?;
        fill_bands(r, &surface, &levels, &colours(r, &palette)?)?;
        let has_axes = custom("plot.axes")?;
        finish(
            r,
            &options.clone().with("axes", axes && !has_axes).or("frame.plot", axes).with("ann", false),
            &NUMBERS,
        )?;
        if custom("plot.title")? { Ok(()) } else { annotate(r, &options) }
    });
    r.call("par", args!["mfrow" => before])?;
    drawn.map(|()| Value::Null)
}

fn fill_bands(r: &Interp, surface: &Surface, levels: &[f64], palette: &[Colour]) -> Result<()> {
    draw(r, &Options::default(), |canvas, _| {
        for (at, band) in levels.windows(2).enumerate() {
            let colour = cycled(palette, at).unwrap_or(Colour::CLEAR);
            // An outline in the same colour hides the seams that antialiasing leaves between neighbours.
            let pen = if colour.is_opaque() { Pen::NONE.coloured(colour) } else { Pen::NONE };
            for polygon in surface.cells().flat_map(|cell| surface.band(cell, band[0], band[1])) {
                let corners: Vec<Point> = polygon.iter().map(|corner| canvas.place(corner.x, corner.y)).collect();
                canvas.polygon(&corners, colour, pen);
            }
        }
    })
}
