//! Formulas as syntax: their sides, the meaning of `.`, and `update`.

use super::{Terms, TermsOptions};
use crate::eval::prelude::*;

/// The response, if there is one, and the right side.
pub fn sides(formula: &Value) -> Result<(Option<&Value>, &Value)> {
    match formula.call_args("~") {
        Some([right]) => Ok((None, &right.value)),
        Some([left, right]) => Ok((left.value.non_null(), &right.value)),
        _ => bail!("argument is not a valid model"),
    }
}

pub fn make_formula(response: Option<&Value>, right: Value, env: &Env) -> Value {
    let call = Value::call("~", response.cloned().into_iter().chain([right]));
    call.with_class("formula").with_attr(".Environment", env.clone())
}

pub fn environment_of(formula: &Value) -> Env {
    formula.attr(".Environment").and_then(Value::as_env).cloned().unwrap_or_else(Env::global)
}

/// R's `as.formula`: a formula stays as it is, and text or a bare call of `~` gets the environment `env`.
pub fn as_formula(r: &Interp, object: &Value, env: &Env) -> Result {
    if object.inherits("formula") {
        Ok(object.clone())
    } else if object.call_args("~").is_some() {
        Ok(object.clone().with_class("formula").with_attr(".Environment", env.clone()))
    } else if let Some([inner]) = object.call_args("(") {
        as_formula(r, &inner.value, env)
    } else if object.is_text() {
        let text = object.strings().iter().map(Text::as_str).collect::<Vec<_>>().join(" ");
        match r.call("str2lang", args![text.as_str()])? {
            code @ Value::Call(_) => as_formula(r, &code, env),
            _ => bail!("invalid formula {text:?}: not a call"),
        }
    } else if object.is_list() {
        let formula = r.call("formula", args![object])?;
        Ok(if object.is_data_frame() && object.attr("terms").is_none() {
            formula.with_attr(".Environment", env.clone())
        } else {
            formula
        })
    } else {
        bail!("invalid formula")
    }
}

/// `a + b + c`, or `None` without any summand.
pub fn sum_of(summands: impl IntoIterator<Item = Value>) -> Option<Value> {
    summands.into_iter().reduce(|sum, summand| Value::call("+", [sum, summand]))
}

/// The names in an expression other than those of functions, with repeats.
pub fn symbols_in(expr: &Value) -> Vec<Symbol> {
    let (mut symbols, mut pending) = (Vec::new(), vec![expr]);
    while let Some(expr) = pending.pop() {
        symbols.extend(expr.as_symbol());
        pending.extend(expr.as_call().iter().flat_map(|call| call.args.iter().rev().map(|arg| &arg.value)));
    }
    symbols
}

fn is_dot(expr: &Value) -> bool {
    expr.as_symbol().is_some_and(|name| name == ".")
}

fn is_operator(call: &Call) -> bool {
    matches!(call.name(), Some("+" | "-" | ":" | "*" | "/" | "^" | "%in%" | "("))
}

/// Whether `.` stands as a term, and not merely inside a variable.
pub(super) fn has_dot(expr: &Value) -> bool {
    let mut pending = vec![expr];
    while let Some(expr) = pending.pop() {
        if is_dot(expr) {
            return true;
        }
        let operator = expr.as_call().filter(|call| is_operator(call));
        pending.extend(operator.iter().flat_map(|call| call.args.iter().map(|arg| &arg.value)));
    }
    false
}

/// Puts `meaning` for each `.` among the formula operators, and also inside variables if `everywhere`.
pub(super) fn replace_dot(expr: &Value, meaning: &Value, everywhere: bool) -> Result {
    check_stack()?;
    let Some(call) = expr.as_call().filter(|call| everywhere || is_operator(call)) else {
        return Ok(if is_dot(expr) { meaning.clone() } else { expr.clone() });
    };
    let is_sum = meaning.call_args("+").or(meaning.call_args("-")).is_some();
    let needs_parentheses = is_sum && is_operator(call) && !matches!(call.name(), Some("+" | "("));
    let replace = |arg: &Tagged| {
        let value = replace_dot(&arg.value, meaning, everywhere)?;
        let value = if needs_parentheses && is_dot(&arg.value) { Value::call("(", [value]) } else { value };
        Ok(Tagged { name: arg.name, value })
    };
    Ok(Call::new(call.function.clone(), call.args.iter().map(replace).collect::<Result<_>>()?).into())
}

/// R's `update.formula`: in `new`, a `.` is the same side of `old`.
pub fn update_formula(old: &Value, new: &Value) -> Result {
    let ((old_response, old_right), (new_response, new_right)) = (sides(old)?, sides(new)?);
    let response = match (new_response, old_response) {
        (Some(new), Some(old)) => Some(replace_dot(new, old, true)?),
        (None, old) if new.len() == 2 => old.cloned(),
        (new, _) => new.cloned(),
    };
    let combined = make_formula(response.as_ref(), replace_dot(new_right, old_right, true)?, &environment_of(old));
    Ok(Terms::new(&combined, &Value::Null, TermsOptions::default())?.simplified())
}
