//! Graphs of functions.

use super::Options;
use crate::eval::prelude::*;
use crate::numeric::descriptive::even_grid;
use crate::packages::grdevices::with_canvas;

declare!(
    builtin(
        "curve",
        "expr, from = NULL, to = NULL, n = 101, add = FALSE, type = \"l\", xname = \"x\", xlab = xname, ylab = NULL, \
         log = NULL, xlim = NULL, ...",
        curve
    )
    .lazy("expr")
    .invisible()
    .help("Draws a function, or an expression in x.", "curve(x^2 - 1, -2, 2)"),
    builtin("plot.function", "x, y = 0, to = 1, from = y, xlim = NULL, ylab = NULL, ...", |r, args| {
        let options = Options::all(args).or("from", args.given("y")).without("x y").or("ylab", args.label("x"));
        graph(r, &options, &|x| r.apply(args.value("x")?, args![x]))
    })
    .invisible(),
);
fn curve(r: &Interp, args: &mut Args) -> Result {
    let (mut expr, variable) = (args.expr("expr"), args.text("xname")?);
    if expr.as_symbol().is_some() {
        expr = Call::new(expr, vec![Tagged::unnamed(Value::symbol(variable))]).into();
    } else if !r.call("all.vars", args![&expr])?.strings().iter().any(|name| name == variable) {
        bail!("'expr' must be a function, or a call or an expression containing '{variable}'");
    }
    let options = Options::all(args).without("expr").or("ylab", expr.deparsed());
    graph(r, &options, &|x| r.call("eval", args![&expr, Record::new().with(variable, x), args.caller().clone()]))
}

fn graph(r: &Interp, options: &Options, function: &dyn Fn(Value) -> Result) -> Result {
    let (has_plot, scale, is_padded) =
        with_canvas(r, |canvas| (canvas.page.is_some(), canvas.scales[0], canvas.style.axis_fit[0] == 'r'))?;
    // With `add = NA` the plot is new but keeps the limits of the last.
    let keeps_limits = has_plot && options.get("add").is_some_and(|add| add.as_flag() != Some(false));
    let adds = has_plot && options.flag("add", false);
    let spare = if is_padded { 1.0 / 27.0 } else { 0.0 };
    let [from, to] = match options.reals("xlim")?[..] {
        [from, to] => [from, to],
        _ if keeps_limits => [scale.value(spare), scale.value(1.0 - spare)],
        _ => [0.0, 1.0],
    };
    let (from, to, count) =
        (options.real("from", from), options.real("to", to), check_length::<f64>(options.real("n", 101.0))?);
    let log = options.text("log").unwrap_or(if keeps_limits && scale.log { "x" } else { "" });
    let x: Value = match log.contains('x') {
        true if from <= 0.0 || to <= 0.0 => bail!("'from' and 'to' must be > 0 with log=\"x\""),
        true => even_grid(from.ln(), to.ln(), count).into_iter().map(f64::exp).collect(),
        false => even_grid(from, to, count).into(),
    };
    let y = function(x.clone())?;
    if y.len() != count {
        bail!("'expr' did not evaluate to an object of length 'n'");
    }
    let rest = options.without("from to n add xname").or("type", "l").or("xlab", options.text("xname").unwrap_or("x"));
    rest.with("log", log).call(r, if adds { "lines" } else { "plot" }, args![&x, &y])?;
    Ok(Record::new().with("x", x).with("y", y).build())
}
