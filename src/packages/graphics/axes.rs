//! Axes, frames, grids and rugs.

use super::Options;
use super::brushes::{draw, measure};
use super::date_ticks::date_ticks;
use super::plotmath::labels;
use crate::canvas::{Axis, Clipping, Colour, Label, Pen, Scale, Side};
use crate::eval::prelude::*;
use crate::packages::grdevices::{colours, finite_range, with_canvas};

pub fn side(number: f64) -> Result<Side> {
    let side = (number as usize).checked_sub(1).and_then(|at| Side::ALL.get(at));
    side.copied().ok_or_else(|| Error::new(format!("invalid axis number {number}")))
}

/// Numbers as an axis shows them: all with the same number of decimals.
pub fn tick_labels(ticks: &[f64]) -> Vec<String> {
    crate::format::numbers(ticks, 7).iter().map(|text| text.trim().to_owned()).collect()
}

/// The scale along a side, with the ticks of `xaxp` or `yaxp` if given, and the intervals wanted on it.
fn scale(r: &Interp, side: Side, options: &Options) -> Result<(Scale, usize)> {
    let (mut scale, intervals) =
        measure(r, options, |canvas, _| (canvas.scales[side.direction()], canvas.style.intervals(side.direction())))?;
    scale.ticks = options.reals(["xaxp", "yaxp"][side.direction()])?.try_into().unwrap_or(scale.ticks);
    Ok((scale, intervals))
}

/// Draws an axis from the arguments of R's `axis`, and returns where its ticks are.
pub fn axis(r: &Interp, side: Side, options: &Options) -> Result<Vec<f64>> {
    let (scale, intervals) = scale(r, side, options)?;
    let mut ticks = if options.get("at").is_some() { options.reals("at")? } else { scale.tick_values(intervals) };
    let words = match options.get("labels") {
        Some(given) if given.type_of() == Type::Logical && !given.is_true() => vec![None; ticks.len()],
        Some(given) if given.type_of() != Type::Logical => labels(r, given)?,
        _ => tick_labels(&ticks).into_iter().map(|text| Some(Label::Plain(text))).collect(),
    };
    if words.len() != ticks.len() {
        if options.get("at").is_none() {
            bail!("'labels' is supplied and not 'at'");
        }
        bail!("'at' and 'labels' lengths differ, {} != {}", ticks.len(), words.len());
    }
    let tick_colour = colours(r, options.get("col.ticks").unwrap_or(&Value::Null))?.first().copied();
    draw(r, &options.clone().or("lty", 1).or("lwd", 1.0).with("border", options.get("col")), |canvas, brushes| {
        let (regions, pen, shown) = (&canvas.regions, brushes.border(0), options.flag("tick", true));
        let (across, margins) = (1 - side.direction(), regions.plot.shares_of(regions.inner).edges());
        let outwards = |share: f64| if matches!(side, Side::Bottom | Side::Left) { -share } else { share - 1.0 };
        let lines =
            |share: f64| outwards(share) * [regions.plot.width(), regions.plot.height()][across] / regions.line();
        let edge =
            (f64::from(side as usize >= 2) - margins[2 * across]) / (margins[2 * across + 1] - margins[2 * across]);
        let line = match options.real("pos", f64::NAN) {
            position if position.is_finite() => {
                lines(canvas.scales[across].share(position)) - canvas.style.axis_lines[2]
            }
            _ => options.real("line", 0.0) + if options.flag("outer", false) { lines(edge) } else { 0.0 },
        };
        let visible = |pen: Pen| if shown && pen.width > 0.0 { pen } else { Pen::NONE };
        let tick_pen =
            Pen { width: options.real("lwd.ticks", pen.width), colour: tick_colour.unwrap_or(pen.colour), ..pen };
        let [along, perpendicular, gap] = ["hadj", "padj", "gap.axis"].map(|name| options.real(name, f64::NAN));
        canvas.style.axis.font = options.real("font", f64::from(canvas.style.axis.font)) as i32;
        if canvas.style.axis_kind[side.direction()] != 'n' {
            let ticks = ticks.iter().copied().zip(words).collect();
            canvas.axis(&Axis {
                side,
                ticks,
                line,
                pen: visible(pen),
                tick_pen: visible(tick_pen),
                justification: [along, perpendicular],
                gap,
            });
        }
    })?;
    ticks.sort_by(f64::total_cmp);
    Ok(ticks)
}

/// Draws an axis that suits the class of `source`.
pub fn axis_for(r: &Interp, side: Side, source: &Value, options: &Options) -> Result<Vec<f64>> {
    let (unit, class) = match source {
        _ if source.inherits("Date") => (86_400.0, Value::from("Date")),
        _ if source.inherits("POSIXt") => (1.0, ["POSIXct", "POSIXt"].into()),
        _ => return axis(r, side, options),
    };
    let [from, to] = finite_range(&scale(r, side, options)?.0.limits);
    let (ticks, format) = date_ticks(from * unit, to * unit, unit);
    let options = options.clone().or("at", ticks.iter().map(|tick| tick / unit).collect::<Value>());
    let dates = Value::from(options.reals("at")?).with_class(class).with_attr("tzone", source.attr("tzone"));
    let words = r.call("format", args![dates, "format" => options.text("format").unwrap_or(format)])?;
    axis(
        r,
        side,
        &if options.get("labels").is_some_and(Value::is_true) {
            options.with("labels", words)
        } else {
            options.or("labels", words)
        },
    )
}

/// Draws the box around the plot.
pub fn frame(r: &Interp, options: &Options) -> Result<()> {
    draw(r, &options.parameters_and(""), |canvas, brushes| canvas.frame(canvas.regions.plot, brushes.border(0).solid()))
}

declare!(
    builtin(
        "axis",
        "side, at = NULL, labels = TRUE, tick = TRUE, line = NA, pos = NA, outer = FALSE, font = NA, \
         lty = \"solid\", lwd = 1, lwd.ticks = lwd, col = NULL, col.ticks = NULL, hadj = NA, padj = NA, \
         gap.axis = NA, ...",
        |r, args| Ok(axis(r, side(args.real("side")?)?, &Options::checked(args))?.into())
    )
    .invisible()
    .help("Adds an axis to a plot.", "plot(1:3, xaxt = \"n\"); axis(1, 1:3, c(\"a\", \"b\", \"c\"))"),
    builtin("Axis", "x = NULL, at = NULL, ..., side, labels = NULL", |r, args| {
        let source = args.optional("x")?.unwrap_or(args.value("at")?);
        Ok(axis_for(r, side(args.real("side")?)?, source, &Options::all(args))?.into())
    })
    .generic()
    .invisible()
    .help("Adds an axis that suits the class of x.", "plot(1:3); Axis(1:3, side = 3)"),
    builtin("axis.Date", "side, x, at, format, labels = TRUE, ...", |r, args| {
        let class = args.name().trim_start_matches("axis.");
        let at = args.optional("at")?.map(|at| r.call(&format!("as.{class}"), args![at])).transpose()?;
        let source = Value::from(0.0).with_class(if class == "Date" { "Date" } else { "POSIXt" });
        let source = args.optional("x")?.filter(|x| x.inherits(class)).unwrap_or(&source);
        Ok(axis_for(r, side(args.real("side")?)?, source, &Options::all(args).with("at", at))?.into())
    })
    .also("axis.POSIXct")
    .invisible()
    .help("Adds an axis of dates or times.", "plot(1:400, xaxt = \"n\"); axis.Date(1, format = \"%b\")"),
    builtin("axTicks", "side, axp = NULL, usr = NULL, log = NULL, nintLog = NULL", |r, args| {
        let options = Options::all(args);
        let (scale, intervals) = scale(r, side(args.real("side")?)?, &Options::default())?;
        let (limits, ticks) = (options.reals("usr")?.try_into(), options.reals("axp")?.try_into());
        let scale = Scale {
            limits: limits.unwrap_or(scale.limits),
            ticks: ticks.unwrap_or(scale.ticks),
            log: options.flag("log", scale.log),
        };
        Ok(scale.tick_values(options.real("nintLog", intervals as f64) as usize).into())
    })
    .help("Where an axis has its ticks.", "plot(cars); axTicks(1)"),
    builtin("axisTicks", "usr, log, axp = NULL, nint = 5", |_, args| {
        let limits = <[f64; 2]>::try_from(&args.reals("usr")?[..])
            .ok()
            .filter(|limits| limits.iter().all(|end| end.is_finite()));
        let (Some(limits), intervals) = (limits, args.count("nint")?.clamp(1, 1000)) else {
            bail!("invalid 'usr' argument")
        };
        let scale = Scale::between(limits, args.flag("log")?, intervals);
        Ok(Scale { ticks: Options::all(args).reals("axp")?.try_into().unwrap_or(scale.ticks), ..scale }
            .tick_values(intervals)
            .into())
    })
    .help("The ticks for an axis with these limits.", "axisTicks(c(0, 3), log = TRUE)"),
    builtin("box", "which = \"plot\", lty = \"solid\", ...", |r, args| {
        let (which, options) =
            (args.choice_of("which", &["plot", "figure", "inner", "outer"])?, Options::checked(args));
        draw(r, &options.clone().or("lty", 1).or("col", options.get("fg")), |canvas, brushes| {
            let region = match which {
                "plot" => return canvas.frame(canvas.regions.plot, brushes.pen(0)),
                "figure" => canvas.regions.figure,
                "inner" => canvas.regions.inner,
                _ => canvas.regions.device,
            };
            canvas
                .unclipped(Clipping::Device, |canvas| canvas.polygon(&region.corners(), Colour::CLEAR, brushes.pen(0)));
        })?;
        Ok(Value::Null)
    })
    .invisible()
    .help("Draws a box around the plot.", "plot(1:3, axes = FALSE); box()"),
    builtin(
        "grid",
        "nx = NULL, ny = nx, col = \"lightgray\", lty = \"dotted\", lwd, equilogs = TRUE, nintLog = NULL",
        grid
    )
    .invisible()
    .help("Adds a grid to a plot.", "plot(cars); grid()"),
    builtin("rug", "x, ticksize = 0.03, side = 1, lwd = 0.5, col, quiet = FALSE, ...", |r, args| {
        let options = Options::checked(args)
            .with("at", args.value("x")?)
            .with("labels", false)
            .with("tck", args.real("ticksize")?);
        let options = options.with("lwd.ticks", args.real("lwd")?).with("lwd", 0.0).with("xaxt", "s").with("yaxt", "s");
        Ok(axis(r, side(args.real("side")?)?, &options)?.into())
    })
    .invisible()
    .help("Marks values along a side of a plot.", "plot(cars); rug(cars$speed)"),
);

fn grid(r: &Interp, args: &mut Args) -> Result {
    let options = Options::all(args).or("col", "lightgray").or("lty", "dotted");
    let mut drawn = Record::new();
    for (direction, [count, line, name]) in [["nx", "v", "atx"], ["ny", "h", "aty"]].into_iter().enumerate() {
        let (mut scale, intervals) =
            with_canvas(r, |canvas| (canvas.scales[direction], canvas.style.intervals(direction)))?;
        if scale.log && scale.ticks[2] > 0.0 && args.flag("equilogs")? {
            scale.ticks[2] = 1.0;
        }
        let places: Option<Vec<f64>> = match args.optional(count)?.map(|cells| cells.as_real().unwrap_or(f64::NAN)) {
            None => Some(scale.tick_values(options.real("nintLog", intervals as f64) as usize)),
            Some(cells) if cells >= 1.0 => {
                Some((1..check_length::<f64>(cells)?).map(|at| scale.value(at as f64 / cells)).collect())
            }
            Some(_) => None,
        };
        options.parameters_and("col lty lwd").with(line, places.clone()).call(r, "abline", [])?;
        drawn.push(name, places);
    }
    Ok(drawn.build())
}
