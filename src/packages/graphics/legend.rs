//! `legend`.

use super::Options;
use super::brushes::{Brushes, draw};
use super::plotmath::labels;
use crate::canvas::{Anchor, Canvas, Label, Lettering, Point, Rect};
use crate::eval::prelude::*;
use crate::packages::grdevices::{Coordinates, with_canvas};

const CORNERS: [&str; 9] =
    ["bottomleft", "bottom", "bottomright", "left", "center", "right", "topleft", "top", "topright"];

enum Place {
    /// At these shares of the plot region.
    Inside(f64, f64),
    /// One point, or two opposite corners, in user coordinates.
    At(Vec<Point>),
}

struct Legend {
    options: Options,
    entries: Vec<Label>,
    title: Option<Label>,
    /// What each part is drawn with; `None` if the legend lacks it.
    frame: Option<Brushes>,
    boxes: Option<Brushes>,
    lines: Option<Brushes>,
    marks: Option<Brushes>,
    words: Brushes,
    heading: Brushes,
}

/// The arrangement, in inches. Distances along a row are from the row's start.
struct Plan {
    frame: Rect,
    starts: Vec<Point>,
    character: Point,
    line: [f64; 2],
    mark: f64,
    text: f64,
    title: f64,
}

declare!(
    builtin(
        "legend",
        "x, y = NULL, legend, fill = NULL, col, border = \"black\", lty, lwd, pch, angle = 45, density = NULL, \
         bty = \"o\", bg, box.lwd, box.lty, box.col, pt.bg = NA, cex = 1, pt.cex = cex, pt.lwd = lwd, xjust = 0, \
         yjust = 1, x.intersp = 1, y.intersp = 1, adj = c(0, 0.5), text.width = NULL, text.col, text.font = NULL, \
         merge, trace = FALSE, plot = TRUE, ncol = 1, horiz = FALSE, title = NULL, inset = 0, xpd, title.col, \
         title.adj = 0.5, title.cex, title.font, seg.len = 2",
        legend
    )
    .lacks("trace")
    .invisible()
    .help(
        "Adds a legend to a plot.",
        "plot(cars); legend(\"topleft\", c(\"data\", \"fit\"), pch = c(1, NA), lty = 0:1)"
    )
);
fn legend(r: &Interp, args: &mut Args) -> Result {
    let (x, mut y) = (args.value("x")?, args.optional("y")?);
    let entries = if args.has("legend") || y.is_none() { args.value("legend")? } else { y.take().unwrap_or(x) };
    let place = if x.is_text() {
        let corner = args.choice_of("x", &CORNERS)?;
        let at = CORNERS.iter().position(|known| *known == corner).unwrap_or(0);
        Place::Inside((at % 3) as f64 / 2.0, (at / 3) as f64 / 2.0)
    } else {
        let points: Vec<Point> = Coordinates::new(r, x, y, [None, None])?.checked()?.points().collect();
        if !matches!(points.len(), 1 | 2) {
            bail!("invalid coordinate lengths");
        }
        Place::At(points)
    };
    let legend = Legend::new(r, Options::all(args), entries)?;
    let (inset, justification) = (args.reals("inset")?, args.reals("adj")?);
    let inset = [inset.first(), inset.last()].map(|share| share.copied().unwrap_or(0.0));
    let anchor =
        Anchor::new(justification.first().copied().unwrap_or(0.0), justification.get(1).copied().unwrap_or(0.5));
    draw(r, &Options::default().with("xpd", args.given("xpd")), |canvas, _| {
        let plan = legend.plan(canvas, &place, inset);
        if legend.options.flag("plot", true) {
            legend.draw(canvas, &plan, anchor);
        }
        plan.describe(canvas)
    })
}

impl Legend {
    fn new(r: &Interp, options: Options, entries: &Value) -> Result<Legend> {
        let entries: Vec<_> = labels(r, entries)?.into_iter().map(|entry| entry.unwrap_or("NA".into())).collect();
        if entries.is_empty() {
            bail!("'legend' is of length 0");
        }
        // Each part takes its parameters from the first given of some of the legend's arguments.
        let part = |sources: &[(&str, &str)], usual: Options| {
            let first = |names: &str| names.split(' ').find_map(|name| options.get(name));
            Brushes::new(
                r,
                &sources.iter().fold(usual, |part, (name, from)| {
                    first(from).into_iter().fold(part, |part, value| part.with(name, value))
                }),
            )
        };
        let when = |wanted: bool, sources: &[(&str, &str)], usual| wanted.then(|| part(sources, usual)).transpose();
        let (has, none) = (|name| options.get(name).is_some_and(|value| !value.is_empty()), Options::default);
        let has_lines = has("lwd")
            || options
                .get("lty")
                .is_some_and(|lty| lty.is_text() || lty.reals().is_ok_and(|lty| lty.iter().any(|&kind| kind > 0.0)));
        let paper = none().with("col", with_canvas(r, |canvas| canvas.style.background.name())?);
        let box_sources = [("col", "fill"), ("border", "border"), ("density", "density"), ("angle", "angle")];
        let mark_sources =
            [("col", "col"), ("pch", "pch"), ("bg", "pt.bg"), ("cex", "pt.cex cex"), ("lwd", "pt.lwd lwd")];
        Ok(Legend {
            frame: when(
                options.text("bty") != Some("n"),
                &[("col", "bg"), ("border", "box.col"), ("lwd", "box.lwd"), ("lty", "box.lty")],
                paper,
            )?,
            boxes: when(has("fill") || has("density"), &box_sources, none().with("border", "black"))?,
            lines: when(has_lines, &[("col", "col"), ("lty", "lty"), ("lwd", "lwd")], none().with("lty", 1))?,
            marks: when(has("pch"), &mark_sources, none())?,
            words: part(&[("col", "text.col"), ("cex", "cex"), ("font", "text.font")], none())?,
            heading: part(
                &[("col", "title.col text.col"), ("cex", "title.cex cex"), ("font", "title.font text.font")],
                none(),
            )?,
            title: labels(r, options.get("title").unwrap_or(&Value::Null))?.into_iter().next().flatten(),
            entries,
            options,
        })
    }

    fn lettering(canvas: &Canvas, brushes: &Brushes, at: usize) -> Lettering {
        canvas.lettering(brushes.role(at, canvas.style.text()))
    }

    fn plan(&self, canvas: &Canvas, place: &Place, inset: [f64; 2]) -> Plan {
        let (options, count) = (&self.options, self.entries.len());
        let character = canvas.character() * options.real("cex", 1.0);
        let sizes = self
            .entries
            .iter()
            .enumerate()
            .map(|(at, entry)| entry.measure(&Legend::lettering(canvas, &self.words, at)));
        let (widest, tallest) =
            sizes.fold((0.0, character.y), |(width, height), set| (set.width.max(width), set.height().max(height)));
        let per_inch = canvas.user_size(Point::new(1.0, 1.0)).x;
        let widest = (options.real("text.width", widest * per_inch) / per_inch).abs();
        let merged = self.lines.is_some() && options.flag("merge", self.marks.is_some());
        let start = if self.boxes.is_some() { 0.8 } else { 0.0 } - if merged { 0.7 } else { 0.0 };
        let end = start + if self.lines.is_some() { options.real("seg.len", 2.0) } else { 0.0 };
        let text = (end + options.real("x.intersp", 1.0)) * character.x;
        let columns = if options.flag("horiz", false) { count } else { (options.real("ncol", 1.0) as usize).max(1) };
        let (rows, titled) = (count.div_ceil(columns), usize::from(self.title.is_some()));
        let spare = (options.real("y.intersp", 1.0) - 1.0) * character.y;
        let step = Point::new(character.x + text + widest, tallest + spare);
        let body = columns as f64 * step.x + character.x / 2.0;
        let heading =
            self.title.as_ref().map(|title| title.measure(&Legend::lettering(canvas, &self.heading, 0)).width);
        let size = Point::new(
            body.max(heading.unwrap_or(0.0) + character.x / 2.0),
            (rows + titled) as f64 * step.y + character.y,
        );
        let around = |point: Point, x: f64, y: f64| {
            let corner = point - Point::new(x * size.x, y * size.y);
            Rect::around(&[corner, corner + size])
        };
        let frame = match place {
            &Place::Inside(x, y) => {
                around(canvas.regions.plot.at(x + inset[0] * (1.0 - 2.0 * x), y + inset[1] * (1.0 - 2.0 * y)), x, y)
            }
            Place::At(points) => {
                match points.iter().map(|point| canvas.place(point.x, point.y)).collect::<Vec<_>>()[..] {
                    [point] => around(point, options.real("xjust", 0.0), options.real("yjust", 1.0)),
                    ref corners => Rect::around(corners),
                }
            }
        };
        let first = Point::new(frame.left + character.x + (size.x - body) / 2.0, frame.top - tallest - spare / 2.0);
        let starts = (0..count)
            .map(|at| first + Point::new((at / rows) as f64 * step.x, -((at % rows + titled) as f64) * step.y));
        let mark = if self.lines.is_some() { (start + end) / 2.0 } else { end } * character.x;
        Plan {
            frame,
            starts: starts.collect(),
            character,
            line: [start * character.x, end * character.x],
            mark,
            text,
            title: frame.top - tallest,
        }
    }

    fn draw(&self, canvas: &mut Canvas, plan: &Plan, anchor: Anchor) {
        self.frame.iter().for_each(|brushes| brushes.shape(canvas, 0, &plan.frame.corners()));
        for (at, (&start, entry)) in plan.starts.iter().zip(&self.entries).enumerate() {
            let along = |distance| start + Point::new(distance, 0.0);
            let swatch = Rect::around(&[start, along(0.8 * plan.character.x)])
                .inset([-0.25, 0.0, -0.25, 0.0].map(|lines| lines * plan.character.y));
            self.boxes.iter().for_each(|brushes| brushes.shape(canvas, at, &swatch.corners()));
            self.lines.iter().for_each(|brushes| canvas.line(&plan.line.map(along), brushes.pen(at)));
            self.marks.iter().for_each(|brushes| brushes.mark(canvas, at, along(plan.mark)));
            canvas.text(entry, along(plan.text), anchor, &Legend::lettering(canvas, &self.words, at));
        }
        if let Some(title) = &self.title {
            let share = self.options.real("title.adj", 0.5);
            let place = Point::new(plan.frame.at(share, 1.0).x, plan.title);
            canvas.text(title, place, Anchor::new(share, 0.0), &Legend::lettering(canvas, &self.heading, 0));
        }
    }
}

impl Plan {
    /// What `legend` returns, in the units of `par("usr")`.
    fn describe(&self, canvas: &Canvas) -> Value {
        let origin = Point::new(canvas.scales[0].limits[0], canvas.scales[1].limits[0]);
        let user = |point: Point| origin + canvas.user_size(point - canvas.regions.plot.at(0.0, 0.0));
        let (size, corner) =
            (canvas.user_size(Point::new(self.frame.width(), self.frame.height())), user(self.frame.at(0.0, 1.0)));
        let (x, y): (Vec<f64>, Vec<f64>) =
            self.starts.iter().map(|&start| user(start + Point::new(self.text, 0.0))).map(|p| (p.x, p.y)).unzip();
        let frame = Record::new().with("w", size.x).with("h", size.y).with("left", corner.x).with("top", corner.y);
        Record::new().with("rect", frame).with("text", Record::new().with("x", x).with("y", y)).build()
    }
}
