//! The model matrix for new rows, with the checks that keep `predict` from answering another question.

use super::Model;
use crate::eval::prelude::*;
use crate::formula::{Frame, FrameOptions, Terms, data_class, symbols_in};

/// The `newdata` of a `predict` method whose fit is `object`. `predict(fit, data = d)` is refused, since `d` would go
/// unused, unless `d` is the training data.
pub fn new_data(r: &Interp, args: &Args) -> Result<Option<Value>> {
    let newdata = args.optional("newdata")?.cloned();
    if let Some(misnamed) = args.dot("data").cloned().filter(|_| newdata.is_none())
        && !is_training_data(r, args.value("object")?, &misnamed)?
    {
        bail!("predict has no argument 'data': give the new rows as 'newdata'");
    }
    args.check_dots(&["data"])?;
    Ok(newdata)
}

impl Model {
    /// The model of a fit, without its response, on the rows of `newdata`. Rows with missing values stay unless
    /// `na_action` says otherwise.
    pub fn for_new_data(r: &Interp, fit: &Value, newdata: &Value, na_action: Option<Value>) -> Result<Model> {
        let terms = Terms::of(fit.require("terms")?, &Value::Null)?.without_response()?;
        let call: Value = fit.field("call").into();
        let offset = call.as_call().and_then(|call| call.arg("offset"));
        let options = FrameOptions {
            data: Frame::checked_data(r, newdata)?,
            extras: offset.iter().map(|&code| Tagged::named("offset", code)).collect(),
            na_action: Some(na_action.into()),
            levels: fit.field("xlevels").into(),
            ..FrameOptions::default()
        };
        if options.data.is_list() {
            let check = Borrowing { r, fit, newdata: &options.data, env: terms.env() };
            terms.variables.iter().chain(offset).try_for_each(|variable| check.refuse_in(variable, true))?;
        }
        let frame = Frame::build(r, &terms.value, &options)?;
        if newdata.is_data_frame() && frame.rows() + frame.na_action.len() != newdata.nrow() {
            bail!("'newdata' had {} rows but variables found have {} rows", newdata.nrow(), frame.rows());
        }
        let used =
            terms.predictors().filter(|&at| terms.uses(at)).map(|at| (frame.names[at].as_str(), &frame.columns[at]));
        check_classes(terms.value.attr("dataClasses").unwrap_or(&Value::Null), used)?;
        Model::from_frame(r, frame, fit.field("contrasts").unwrap_or(&Value::Null), call)
    }
}

/// Fails if a column is of another kind than the one that `classes` records under its name.
pub fn check_classes<'a>(classes: &Value, columns: impl Iterator<Item = (&'a str, &'a Value)>) -> Result<()> {
    let is_categorical = |class: &str| matches!(class, "factor" | "ordered" | "character");
    for (name, column) in columns {
        let (new, old) = (data_class(column), classes.position_of(name).and_then(|at| classes.strings().get(at)));
        if let Some(old) = old.filter(|old| **old != new && !(is_categorical(old) && is_categorical(&new))) {
            bail!("variable '{name}' was fitted with type \"{old}\" but type \"{new}\" was supplied");
        }
    }
    Ok(())
}

fn is_training_data(r: &Interp, fit: &Value, table: &Value) -> Result<bool> {
    let name = fit.field("call").and_then(|call| call.as_call()?.arg("data")?.as_symbol());
    let (Some(name), Some(terms)) = (name, fit.field("terms")) else { return Ok(false) };
    let Some(training) = r.get(name, &crate::formula::environment_of(terms))? else { return Ok(false) };
    Ok(r.call("identical", args![training, table])?.is_true())
}

/// Finds the per-row values that a variable would borrow from outside the new data.
struct Borrowing<'a> {
    r: &'a Interp,
    fit: &'a Value,
    newdata: &'a Value,
    env: Env,
}

impl Borrowing<'_> {
    /// A name that `is_whole_variable` is per-row whatever its length.
    fn refuse_in(&self, code: &Value, is_whole_variable: bool) -> Result<()> {
        check_stack()?;
        let is_new = |name: Symbol| self.newdata.position_of(name.as_str()).is_some();
        let Some(call) = code.as_call() else {
            let outside = code.as_symbol().filter(|&name| !is_new(name));
            let value = outside.map(|name| self.r.get(name, &self.env)).transpose()?.flatten();
            return value.map_or(Ok(()), |value| self.refuse_unless_constant(code, &value, !is_whole_variable));
        };
        let parts = match (call.name(), &call.args[..]) {
            (Some("function" | "::"), _) => &[],
            (Some("$"), [table, _]) if symbols_in(&table.value).into_iter().any(is_new) => &[][..],
            (Some("[" | "[["), [_, indices @ ..]) if symbols_in(code).into_iter().any(is_new) => indices,
            (Some("$" | "[" | "[["), _) => {
                return self.refuse_unless_constant(code, &self.r.eval(code, &self.env)?, true);
            }
            (_, parts) => parts,
        };
        parts.iter().try_for_each(|part| self.refuse_in(&part.value, false))
    }

    /// A value with fewer rows than the fit is a constant, such as a degree or the knots of a spline.
    fn refuse_unless_constant(&self, code: &Value, value: &Value, may_be_constant: bool) -> Result<()> {
        let per_row = ["residuals", "fitted.values", "model", "y"].into_iter().find_map(|name| self.fit.field(name));
        let is_constant = may_be_constant && value.nrow() < per_row.map_or(0, Value::nrow).max(2);
        if is_constant || !value.is_atomic() || self.holds(value)? || is_training_data(self.r, self.fit, self.newdata)?
        {
            return Ok(());
        }
        let columns = self.newdata.names().unwrap_or_default().iter().take(12).map(Text::as_str);
        let hint = match code {
            Value::Symbol(_) => format!("'newdata' has: {}", columns.collect::<Vec<_>>().join(", ")),
            _ => "fit the model with plain column names and 'data =', as in lm(y ~ x, data = d)".to_string(),
        };
        let message =
            format!("'newdata' lacks the predictor '{}', so the training values would be used", code.deparsed());
        Err(Error::new(message).with_hint(hint))
    }

    /// Whether each column of `value` is in the new data under some other name.
    fn holds(&self, value: &Value) -> Result<bool> {
        let columns = |table: &Value| -> Vec<Data> {
            let rows = table.nrow();
            (0..table.ncol()).map(|at| table.view().gather(&Positions::Span(at * rows..(at + 1) * rows))).collect()
        };
        let same_length = self.newdata.items().iter().filter(|item| item.is_atomic() && item.nrow() == value.nrow());
        let offered: Vec<Value> = same_length.flat_map(columns).map(Value::from).collect();
        for wanted in columns(value).into_iter().map(Value::from) {
            let mut verdicts = offered.iter().map(|column| self.r.call("identical", args![column, &wanted]));
            if verdicts.find(|verdict| !matches!(verdict, Ok(same) if !same.is_true())).transpose()?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
