//! `profile`, and its plot.

use crate::eval::prelude::*;
use crate::packages::graphics::{Options, with_par};

declare!(
    builtin("profile", "fitted, ...", no_method).generic().help(
        "How the deviance of a glm or nls fit rises as each parameter moves from its estimate.",
        "profile(glm(am ~ wt, binomial, mtcars))$wt"
    ),
    builtin("plot.profile", "x, ...", |r, args| {
        let shape = r.call("n2mfrow", args![args.value("x")?.len()])?;
        with_par(r, args!["mfrow" => shape], || draw(r, args, false))
    })
    .invisible(),
    builtin("plot.profile.nls", "x, absVal = TRUE, ...", |r, args| draw(r, args, args.flag("absVal")?)).invisible(),
);

/// A figure for each parameter: the signed root, or its size, against the value at which the parameter is held.
fn draw(r: &Interp, args: &Args, as_size: bool) -> Result {
    for (name, table) in args.value("x")?.named_items().filter(|(_, table)| !table.is_null()) {
        let held = table.require("par.vals")?.subset(&[Value::Missing, name.into()], true)?;
        let curve = r.call("spline", args![held, table.item(0), "n" => 101])?;
        let heights: Value = curve.require("y")?.reals()?.iter().map(|&y| if as_size { y.abs() } else { y }).collect();
        let options =
            Options::dots(args).or("type", "l").or("xlab", name).or("ylab", if as_size { "|tau|" } else { "tau" });
        options.call(r, "plot", args![curve.require("x")?, heights])?;
    }
    Ok(Value::Null)
}
