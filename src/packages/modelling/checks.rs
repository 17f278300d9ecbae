//! Refusals that name the variable at fault, and hints about the classic traps.

use crate::eval::prelude::*;
use crate::numeric::least_squares::TriangularFactor;

/// The square of the condition number, with unit columns, from which a change in the data's eighth digit can change
/// a coefficient's first.
const MOST_INFLATION: f64 = 1e16;

/// `row_labels` names the rows, or is `NULL`.
pub fn check_finite(values: &Value, name: &str, row_labels: &Value) -> Result<()> {
    let position = match values.view() {
        View::Real(numbers) => numbers.iter().position(|number| !number.is_finite()),
        view => (0..view.len()).find(|&at| view.is_na_at(at)),
    };
    let Some(at) = position else { return Ok(()) };
    let row = at % values.nrow();
    let row = if row_labels.is_null() { (row + 1).into() } else { row_labels.label_at(row) };
    bail!("NA/NaN/Inf in '{name}': row {row} is {}", values.element(at).texts()?[0])
}

/// In `y ~ x^2` the power crosses `x` with itself, which leaves a straight line.
pub(super) fn hint_about_powers(r: &Interp, formula: &Value) {
    let is_operator = |expr: &Value| {
        matches!(expr.as_call().and_then(Call::name), Some("~" | "+" | "-" | "*" | ":" | "/" | "^" | "(" | "%in%"))
    };
    let mut pending: Vec<&Value> =
        formula.as_call().and_then(|call| call.args.last()).map(|arg| &arg.value).into_iter().collect();
    while let Some(expr) = pending.pop() {
        if let Some([base, _]) = expr.call_args("^")
            && !is_operator(&base.value)
        {
            let (power, base) = (expr.deparsed(), base.value.deparsed());
            r.note(format!("in a formula, {power} means just {base}. For the power, write I({power})"));
        } else if let Some(call) = expr.as_call().filter(|_| is_operator(expr)) {
            pending.extend(call.args.iter().map(|arg| &arg.value));
        }
    }
}

pub fn hint_if_ill_conditioned(r: &Interp, triangle: &TriangularFactor) {
    if !triangle.is_inflated_at_most(MOST_INFLATION) {
        let hint = "the predictors are so nearly collinear that single coefficients mean little. \
                    Centre them, or use poly() without raw = TRUE";
        r.note(hint);
    }
}
