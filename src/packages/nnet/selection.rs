//! Dropping and adding single terms of a multinomial model, which is what `step` tabulates.

use crate::eval::prelude::*;
use crate::packages::modelling::number_in;
use crate::packages::stats::selection::terms_in_scope;

declare!(
    builtin("drop1.multinom", "object, scope, sorted = FALSE, trace = FALSE, k = 2, ...", changes)
        .also("add1.multinom")
);
fn changes(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&["scale"])?;
    let (fit, is_adding, penalty) = (args.value("object")?, args.name() == "add1.multinom", args.real("k")?);
    let env = fit.require("terms")?.attr(".Environment").and_then(Value::as_env).unwrap_or(args.caller());
    let row = |name: String, fit: &Value| -> Result<(String, f64, f64)> {
        Ok((name, number_in(fit, "edf")?, number_in(fit, "deviance")? + penalty * number_in(fit, "edf")?))
    };
    let mut rows = vec![row("<none>".into(), fit)?];
    for label in terms_in_scope(r, args, is_adding)? {
        let (sign, name) = if is_adding { ('+', format!("+{label}")) } else { ('-', label.to_string()) };
        outln!(r, "trying {sign} {label} ");
        let change = r.call("as.formula", args![format!(". ~ . {sign} {label}")])?;
        let call = r.call("update", args![fit, change, "trace" => args.flag("trace")?, "evaluate" => false])?;
        let changed = r.eval(&call, env)?;
        if changed.require("residuals")?.nrow() != fit.require("residuals")?.nrow() {
            bail!("number of rows in use has changed: remove missing values?");
        }
        rows.push(row(name, &changed)?);
    }
    if args.flag("sorted")? {
        rows.sort_by(|a, b| a.2.total_cmp(&b.2));
    }
    let table = Record::new().with("Df", Value::from_iter(rows.iter().map(|row| row.1)));
    let table = table.with("AIC", Value::from_iter(rows.iter().map(|row| row.2))).data_frame();
    Ok(table.with_attr("row.names", Value::from_iter(rows.into_iter().map(|row| row.0))))
}
