//! Star plots: a polygon for each row of a table, with a ray for each column.

use super::brushes::{Brushes, draw};
use super::window::{NUMBERS, begin, finish};
use super::{Options, with_par};
use crate::canvas::{Anchor, Canvas, Label, Point, Role};
use crate::eval::prelude::*;
use crate::packages::grdevices::finite_range;
use std::f64::consts::{PI, TAU};

/// The distance between neighbouring stars, whose rays are at most 1 long.
const SPACING: f64 = 2.3;

declare!(
    builtin(
        "stars",
        "x, full = TRUE, scale = TRUE, radius = TRUE, labels = rownames(x), locations = NULL, nrow = NULL, \
         ncol = NULL, len = 1, key.loc = NULL, key.labels = colnames(x), key.xpd = TRUE, xlim = NULL, ylim = NULL, \
         flip.labels = NULL, draw.segments = FALSE, col.segments, col.stars = NA, col.lines, axes = FALSE, \
         frame.plot = axes, main = NULL, sub = NULL, xlab = \"\", ylab = \"\", cex = 0.8, lwd = 0.25, lty, \
         xpd = FALSE, mar = c(1.1, 1.1, 3.1, 1.1), add = FALSE, plot = TRUE, ...",
        stars
    )
    .invisible()
    .help("Draws each row of a table as a star.", "stars(mtcars[1:9, 1:6])")
);
fn stars(r: &Interp, args: &mut Args) -> Result {
    let table = r.call("data.matrix", args![args.value("x")?])?;
    let options = Options::checked(args).or("lwd", 0.25).or("axes", false).or("asp", 1.0);
    options.warn_of("flip.labels key.xpd");
    let (rows, mut lengths) = (table.nrow().max(1), table.reals()?.into_owned());
    let (is_scaled, longest) = (args.flag("scale")?, args.real("len")?);
    for column in lengths.chunks_mut(rows) {
        let [low, high] = if is_scaled { finite_range(column.iter()) } else { [0.0, 1.0] };
        column.iter_mut().for_each(|length| *length = longest * ((*length - low) / (high - low)).max(0.0));
    }
    let [x, y] = centres(&options, rows)?;
    let places = Record::new().with("Var1", &x[..]).with("Var2", &y[..]).data_frame();
    if !args.flag("plot")? {
        return Ok(places);
    }
    let texts = |name| args.value(name)?.texts();
    let (names, keys, key) = (texts("labels")?, texts("key.labels")?, options.reals("key.loc")?);
    let has_segments = args.flag("draw.segments")?;
    let fills = options.get(if has_segments { "col.segments" } else { "col.stars" });
    let look = options.parameters_and("lwd lty").with("col", fills).with("border", options.get("col.lines"));
    let look = look.or("col", has_segments.then(|| Value::range(1, table.ncol()))).or("xpd", true);
    let step = if args.flag("full")? { TAU } else { PI } / table.ncol() as f64;
    let star = Star { step, has_segments, has_rays: args.flag("radius")? };
    with_par(r, args!["mar" => args.value("mar")?], || {
        begin(r, &options, [&x, &y].map(finite_range).map(|[low, high]| [low - longest, high + longest]))?;
        draw(r, &look, |canvas, brushes| {
            let lettering = canvas.lettering(Role { size: options.real("cex", 0.8), ..canvas.style.text() });
            let write = |canvas: &mut Canvas, text: &str, Point { x, y }, anchor| {
                canvas.text(&Label::from(text), canvas.place(x, y), anchor, &lettering);
            };
            for (row, centre) in x.iter().zip(&y).map(|(&x, &y)| Point::new(x, y)).enumerate() {
                let rays: Vec<f64> = lengths.iter().skip(row).step_by(rows).copied().collect();
                star.draw(canvas, brushes, row, centre, &rays);
                if let Some(name) = names.get(row) {
                    write(canvas, name, centre - Point::new(0.0, longest), Anchor::new(0.5, 1.0));
                }
            }
            let [x, y] = key[..] else { return };
            star.draw(canvas, brushes, rows, Point::new(x, y), &vec![longest; table.ncol()]);
            for (ray, name) in keys.iter().enumerate() {
                let out = Point::polar(1.15 * longest, step * (ray as f64 + if has_segments { 0.5 } else { 0.0 }));
                write(canvas, name, Point::new(x, y) + out, Anchor::new(f64::from(out.x < 0.0), 0.5));
            }
        })?;
        if options.flag("add", false) { Ok(()) } else { finish(r, &options, &NUMBERS) }
    })?;
    Ok(places)
}

/// The x and y of each star: those given, or a grid that fills by rows from the top.
fn centres(options: &Options, count: usize) -> Result<[Vec<f64>; 2]> {
    let given = options.reals("locations")?;
    let rows = options.real("nrow", (count as f64 / options.real("ncol", (count as f64).sqrt())).ceil()).max(1.0);
    let columns = options.real("ncol", (count as f64 / rows).ceil()).max(1.0) as usize;
    Ok(match given[..] {
        [] => [
            (0..count).map(|at| SPACING * (at % columns + 1) as f64).collect(),
            (0..count).map(|at| SPACING * (rows - (at / columns) as f64)).collect(),
        ],
        [x, y] => [vec![x; count], vec![y; count]],
        _ if given.len() == 2 * count => [given[..count].to_vec(), given[count..].to_vec()],
        _ => bail!("number of rows of 'locations' and 'x' must be equal."),
    })
}

struct Star {
    /// The angle between rays.
    step: f64,
    has_segments: bool,
    has_rays: bool,
}

impl Star {
    fn draw(&self, canvas: &mut Canvas, brushes: &Brushes, row: usize, centre: Point, rays: &[f64]) {
        let place = |canvas: &Canvas, length: f64, turns: f64| {
            let Point { x, y } = centre + Point::polar(length, self.step * turns);
            canvas.place(x, y)
        };
        let hub = place(canvas, 0.0, 0.0);
        if self.has_segments {
            for (ray, &length) in rays.iter().enumerate() {
                let arc = (0..=12).map(|part| place(canvas, length, ray as f64 + f64::from(part) / 12.0));
                let sector: Vec<Point> = arc.chain([hub]).collect();
                brushes.shape(canvas, ray, &sector);
            }
            return;
        }
        let tips: Vec<Point> =
            rays.iter().zip(0u32..).map(|(&length, ray)| place(canvas, length, ray.into())).collect();
        brushes.shape(canvas, row, &tips);
        tips.iter().filter(|_| self.has_rays).for_each(|&tip| canvas.line(&[hub, tip], brushes.border(row)));
    }
}
