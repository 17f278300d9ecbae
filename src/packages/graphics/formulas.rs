//! Plots of the variables in a formula.

use super::Options;
use crate::eval::prelude::*;
use crate::formula::{Frame, FrameOptions};

/// The variables of a formula, and the rest of the call.
pub struct Variables {
    pub response: Option<(Text, Value)>,
    pub predictors: Vec<(Text, Value)>,
    /// The arguments in `...`, looked up in the data first and cut down to the subset.
    pub options: Options,
}

impl Variables {
    /// For a builtin with the parameters `data`, `subset` and `...`, of which the last two are lazy.
    pub fn of(r: &Interp, args: &Args, formula: &str) -> Result<Variables> {
        let data = Frame::checked_data(r, args.given("data").unwrap_or(&Value::Null))?;
        let in_data = |value: &Value| match value {
            Value::Promise(promise)
                if !data.is_null()
                    && let Some(env) = promise.env() =>
            {
                r.call("eval", args![promise.expr(), &data, env])
            }
            _ => r.force(value),
        };
        let frame_options =
            FrameOptions { data: data.clone(), na_action: Some(Value::Null), ..FrameOptions::default() };
        let frame = Frame::build(r, args.value(formula)?, &frame_options)?;
        let subset = args.arg("subset").map(|arg| in_data(&arg.value)).transpose()?.filter(|rows| !rows.is_null());
        let chosen = |value: Value| match &subset {
            Some(rows) if value.is_matrix() && value.nrow() == frame.rows() => {
                r.call("[", args![value, rows, Value::Missing, "drop" => false])
            }
            Some(rows) if value.is_atomic() && value.len() == frame.rows() => r.call("[", args![value, rows]),
            _ => Ok(value),
        };
        let mut options = Vec::new();
        for arg in args.dots() {
            let is_deferred = matches!(arg.label(), "panel.first" | "panel.last");
            options.push(if is_deferred {
                arg.clone()
            } else {
                Arg { value: chosen(in_data(&arg.value)?)?, ..arg.clone() }
            });
        }
        let columns =
            frame.names.iter().zip(&frame.columns).map(|(name, column)| Ok((name.clone(), chosen(column.clone())?)));
        let mut predictors = columns.collect::<Result<Vec<_>>>()?;
        if let Some(action) = args.given("na.action").filter(|action| action.is_function()) {
            let kept = r.apply(action, args![predictors.into_iter().collect::<Record>().data_frame()])?;
            predictors = kept.named_items().map(|(name, column)| (name.into(), column.clone())).collect();
        }
        let response = frame.response().map(|_| predictors.remove(0));
        Ok(Variables { response, predictors, options: options.into() })
    }

    /// All the variables, as a data frame.
    pub fn table(&self) -> Value {
        self.response.iter().chain(&self.predictors).cloned().collect::<Record>().data_frame()
    }

    pub fn require_response(&self) -> Result<&(Text, Value)> {
        self.response.as_ref().ok_or_else(|| Error::new("'formula' missing or incorrect"))
    }

    /// The response, split by the predictors. `how` holds further arguments of `split`.
    pub fn groups(&self, r: &Interp, how: &Options) -> Result {
        let (_, response) = self.require_response()?;
        if self.predictors.is_empty() {
            return Ok(Value::list([response.clone()]));
        }
        how.call(r, "split", args![response, Value::list(self.predictors.iter().map(|(_, column)| column.clone()))])
    }
}

declare!(
    builtin("plot.formula", "formula, data, ..., subset, ylab, ask", plot).lazy("subset ...").invisible(),
    builtin("points.formula", "formula, data, ..., subset", add)
        .also("lines.formula text.formula")
        .lazy("subset ...")
        .invisible(),
);
fn plot(r: &Interp, args: &mut Args) -> Result {
    let variables = Variables::of(r, args, "formula")?;
    let options =
        args.given("ylab").into_iter().fold(variables.options.clone(), |options, ylab| options.with("ylab", ylab));
    let Some((ylab, y)) = &variables.response else { return options.call(r, "plot", args![variables.table()]) };
    let options = options.or("ylab", ylab);
    if variables.predictors.is_empty() {
        options.clone().or("xlab", "Index").call(r, "plot", args![y])?;
    }
    for (xlab, x) in &variables.predictors {
        let x = if x.is_text() { r.call("factor", args![x])? } else { x.clone() };
        options.clone().or("xlab", xlab).call(r, if y.is_factor() { "spineplot" } else { "plot" }, args![x, y])?;
    }
    Ok(Value::Null)
}

fn add(r: &Interp, args: &mut Args) -> Result {
    let (variables, function) = (Variables::of(r, args, "formula")?, args.name().trim_end_matches(".formula"));
    let Some((_, y)) = &variables.response else { bail!("must have a response variable") };
    match &variables.predictors[..] {
        [] => variables.options.call(r, function, args![y]),
        [(_, x)] => variables.options.call(r, function, args![x.reals()?.into_owned(), y]),
        _ => bail!("cannot handle more than one 'x' coordinate"),
    }
}
