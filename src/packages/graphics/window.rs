//! Starting a plot, its coordinates, and the axes, frame and titles that finish it.

use super::Options;
use super::annotation::titles;
use super::axes::{axis_for, frame};
use super::brushes::{draw, measure};
use crate::canvas::{Point, Rect, Side, Unit};
use crate::eval::prelude::*;
use crate::packages::grdevices::{new_figure, with_canvas, with_device};

/// Sets the coordinates from `xlim`, `ylim`, `log` and `asp`.
pub fn set_window(r: &Interp, options: &Options) -> Result<()> {
    let letters = options.text("log").unwrap_or("");
    if letters.contains(|letter| letter != 'x' && letter != 'y') {
        bail!("invalid \"log={letters}\" specification");
    }
    let log = ['x', 'y'].map(|letter| letters.contains(letter));
    let range = |name: &str, log: bool| {
        let Ok(range) = <[f64; 2]>::try_from(options.reals(name)?) else { bail!("invalid '{name}' value") };
        if !range.iter().all(|end| end.is_finite()) {
            bail!("need finite '{name}' values");
        }
        if log && range.iter().any(|&end| end < 0.0) {
            bail!("Logarithmic axis must have positive limits");
        }
        Ok(range)
    };
    let ranges = [range("xlim", log[0])?, range("ylim", log[1])?];
    measure(r, &options.parameters_and(""), |canvas, _| canvas.set_window(ranges, log, options.real("asp", f64::NAN)))
}

/// Begins a figure that shows these ranges, unless the user gave limits or asked to `add` to the current one.
pub fn begin(r: &Interp, options: &Options, [x, y]: [[f64; 2]; 2]) -> Result<()> {
    if options.flag("add", false) {
        return Ok(());
    }
    new_figure(r)?;
    set_window(r, &options.clone().or("xlim", x).or("ylim", y))
}

/// Draws the axes, frame and titles, as `axes`, `frame.plot` and `ann` allow. `sources` tell which axes show dates.
pub fn finish(r: &Interp, options: &Options, sources: &[Value; 2]) -> Result<()> {
    let axes = options.flag("axes", true);
    for (side, gap) in [(Side::Bottom, "xgap.axis"), (Side::Left, "ygap.axis")].into_iter().filter(|_| axes) {
        axis_for(
            r,
            side,
            &sources[side.direction()],
            &options.parameters_and("font").with("gap.axis", options.get(gap)),
        )?;
    }
    if options.flag("frame.plot", axes) {
        frame(r, options)?;
    }
    annotate(r, options)
}

/// For [`finish`]: two axes of plain numbers.
pub const NUMBERS: [Value; 2] = [Value::Null, Value::Null];

/// Writes the titles, unless `ann` is off.
pub fn annotate(r: &Interp, options: &Options) -> Result<()> {
    let options = options.parameters_and("main sub xlab ylab line outer");
    if super::brushes::style(r, &options)?.annotate { titles(r, &options) } else { Ok(()) }
}

declare!(
    builtin("plot.new", "", |r, _| new_figure(r).map(|()| Value::Null))
        .also("frame")
        .invisible()
        .help("Starts an empty figure.", "plot.new()"),
    builtin("plot.window", "xlim, ylim, log = \"\", asp = NA, ...", |r, args| set_window(r, &Options::checked(args))
        .map(|()| Value::Null))
    .invisible()
    .help("Sets the coordinates of a figure.", "plot.new(); plot.window(c(0, 10), c(-1, 1))"),
    builtin("clip", "x1, x2, y1, y2", |r, args| {
        let (x1, x2, y1, y2) = (args.real("x1")?, args.real("x2")?, args.real("y1")?, args.real("y2")?);
        draw(r, &Options::default(), |canvas, _| {
            canvas.custom_clip =
                Some((Rect::around(&[canvas.place(x1, y1), canvas.place(x2, y2)]), canvas.style.clipping));
            Value::Null
        })
    })
    .invisible()
    .help("Confines drawing to a rectangle.", "plot(1:9); clip(2, 5, 1, 9); abline(h = 4)"),
    builtin("grconvertX", "x, from = \"user\", to = \"user\"", |r, args| convert(r, args, "x"))
        .help("Converts x between systems of coordinates.", "grconvertX(0.5, \"npc\")"),
    builtin("grconvertY", "y, from = \"user\", to = \"user\"", |r, args| convert(r, args, "y"))
        .help("Converts y between systems of coordinates.", "grconvertY(0.5, \"npc\")"),
    builtin("xinch", "x = 1, warn.log = TRUE", |r, args| inches(r, &args.reals("x")?, |size| size.x))
        .help("Inches in units of x.", "xinch(0.1)"),
    builtin("yinch", "y = 1, warn.log = TRUE", |r, args| inches(r, &args.reals("y")?, |size| size.y))
        .help("Inches in units of y.", "yinch(0.1)"),
);

fn inches(r: &Interp, lengths: &[f64], along: fn(Point) -> f64) -> Result {
    with_canvas(r, |canvas| lengths.iter().map(|&length| along(canvas.user_size(Point::new(length, length)))).collect())
}

fn convert(r: &Interp, args: &Args, coordinate: &str) -> Result {
    let systems = ["user", "inches", "device", "ndc", "nic", "nfc", "npc", "lines", "chars"];
    let (names, values) =
        ([args.choice_of("from", &systems)?, args.choice_of("to", &systems)?], args.reals(coordinate)?);
    with_device(r, |device| {
        let (canvas, regions) = (&device.canvas, &device.canvas.regions);
        let [from, to] = names.map(|name| match name {
            "user" => Unit::User,
            "inches" => Unit::Inches,
            "device" => Unit::Dots(device.resolution),
            "lines" => Unit::Dots(regions.line().recip()),
            "chars" => Unit::Dots(canvas.character().y.recip()),
            "ndc" => Unit::SharesOf(regions.device),
            "nic" => Unit::SharesOf(regions.inner),
            "nfc" => Unit::SharesOf(regions.figure),
            _ => Unit::SharesOf(regions.plot),
        });
        let converted = values.iter().map(|&value| canvas.locate(canvas.to_page(Point::new(value, value), from), to));
        converted.map(|point| if coordinate == "x" { point.x } else { point.y }).collect()
    })
}

/// A pair in the order x, y, for a plot that may be turned on its side.
pub fn oriented<T>([first, second]: [T; 2], turned: bool) -> [T; 2] {
    if turned { [second, first] } else { [first, second] }
}
