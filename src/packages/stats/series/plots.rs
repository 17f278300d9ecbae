//! Series drawn against time.

use super::alignment::{Span, aligned};
use super::calendar::{Calendar, undated};
use crate::eval::prelude::*;
use crate::packages::graphics::{Options, with_par};

const MOST_PANELS: usize = 10;
const PANELS_IN_COLUMN: usize = 5;

declare!(
    builtin("plot.ts", r#"x, y = NULL, plot.type = c("multiple", "single"), ..."#, plot)
        .invisible()
        .help("Draws a series, or any vector in its order, as a line.", "plot.ts(resid(lm(dist ~ speed, cars)))"),
    builtin("lines.ts", "x, y = NULL, ...", lines).invisible(),
    builtin("ts.plot", "..., gpars = list()", together)
        .invisible()
        .help("Draws several series in one frame.", "ts.plot(mdeaths, fdeaths, lty = 1:2)"),
);

fn against_time(r: &Interp, options: Options, calendar: Calendar, values: Value) -> Result {
    let function = if values.ncol() > 1 { "matplot" } else { "plot" };
    let options = options.or("type", "l").or("xlab", "Time").or("lty", 1).or("col", 1);
    options.call(r, function, args![calendar.times(), values])
}

fn plot(r: &Interp, args: &mut Args) -> Result {
    let (x, options) = (args.value("x")?, Options::dots(args));
    let x = if x.is_data_frame() { r.call("data.matrix", args![x])? } else { x.clone() };
    let (calendar, values, count) = (Calendar::of(&x)?, undated(&x), x.ncol());
    if let Some(y) = args.optional("y")? {
        let both = if y.inherits("ts") { aligned(&[&x, y], Span::Every)?.1 } else { vec![values, y.clone()] };
        let options = options.or("xlab", args.label("x")).or("ylab", args.label("y"));
        return options.call(r, "plot", both.into_iter().map(Arg::new));
    } else if count <= 1 || args.choice("plot.type")? == "single" {
        let label = x.dimnames_at(1).filter(|_| count == 1).cloned().unwrap_or_else(|| args.label("x").into());
        return against_time(r, options.or("ylab", label), calendar, values);
    } else if count > MOST_PANELS {
        bail!("cannot plot more than {MOST_PANELS} series as \"multiple\"");
    }
    let across = count.div_ceil(PANELS_IN_COLUMN);
    let layout = args!["mfcol" => [count.div_ceil(across), across], "mar" => [2.0, 5.1, 0.5, 2.1], "oma" => [3.0, 0.0, 4.0, 0.0]];
    with_par(r, layout, || {
        for column in 0..count {
            let name = x
                .dimnames_at(1)
                .map_or_else(|| format!("Series {}", column + 1).into(), |names| names.label_at(column));
            let cells = values.view().gather(&Positions::Span(column * calendar.len..(column + 1) * calendar.len));
            against_time(r, options.without("main").with("xlab", "").with("ylab", name), calendar, cells.into())?;
        }
        let heading = options.get("main").cloned().unwrap_or_else(|| args.label("x").into());
        let time = options.get("xlab").cloned().unwrap_or_else(|| "Time".into());
        r.call("title", args!["main" => heading, "xlab" => time, "outer" => true, "line" => 1])
    })
}

fn lines(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let points = match args.optional("y")? {
        Some(y) => args![undated(x), y],
        None => args![Calendar::of(x)?.times(), undated(x)],
    };
    Options::dots(args).call(r, "lines", points)
}

fn together(r: &Interp, args: &mut Args) -> Result {
    let (named, series): (Vec<&Arg>, Vec<&Arg>) = args.dots().iter().partition(|arg| arg.name.is_some());
    let label = if let [only] = series[..] { only.expr().deparsed() } else { String::new() };
    let series = series.iter().map(|arg| r.call("as.ts", args![&arg.value])).collect::<Result<Vec<_>>>()?;
    let (calendar, columns) = aligned(&series.iter().collect::<Vec<_>>(), Span::Any)?;
    let given = named.iter().map(|arg| (arg.label(), &arg.value)).chain(args.value("gpars")?.named_items());
    let options = given.fold(Options::default(), |options, (name, value)| options.with(name, value));
    against_time(r, options.or("ylab", label), calendar, r.call("cbind", columns.into_iter().map(Arg::new))?)
}
