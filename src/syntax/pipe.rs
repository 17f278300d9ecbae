//! The pipe: `x |> f(y)` is rewritten to `f(x, y)`, and `x |> f(y, data = _)` to `f(y, data = x)`.

use super::error::Parsed;
use super::{Argument, Expr, Kind, Span, SyntaxError, binary_operator, is_reserved};

/// The call `right` with `left` put in. The placeholder that this fills is removed from `unfilled`.
pub fn rewrite(left: Expr, mut right: Expr, unfilled: &mut Vec<Span>) -> Parsed<Expr> {
    let place = right.span;
    right.span = left.span.through(place);
    let slot = slot_for_input(&mut right).map_err(|message| SyntaxError::new(message, place))?;
    if let Some(placeholder) = slot.replace(left)
        && let Some(position) = unfilled.iter().rposition(|&span| span == placeholder.span)
    {
        unfilled.remove(position);
    }
    Ok(right)
}

/// Where the input goes: a placeholder, or else a new first argument.
fn slot_for_input(call: &mut Expr) -> Result<&mut Option<Expr>, String> {
    if extracts_from_placeholder(call) {
        return extraction_root(call).ok_or_else(not_a_call);
    }
    let (function, arguments) = match &mut call.kind {
        Kind::Call { function, arguments } => (function, arguments),
        Kind::Function { .. } => return Err(unsupported("function")),
        _ => return Err(not_a_call()),
    };
    if is_placeholder(function) {
        return Err("pipe placeholder cannot be used in the RHS function".to_owned());
    }
    let holds_placeholder = |argument: &Argument| argument.value.as_ref().is_some_and(is_placeholder);
    let position = match (arguments.iter().position(holds_placeholder), &function.kind) {
        (Some(position), _) if arguments[position].name.is_none() => {
            return Err("pipe placeholder can only be used as a named argument".to_owned());
        }
        (Some(position), _) if arguments[position + 1..].iter().any(holds_placeholder) => {
            return Err("pipe placeholder may only appear once".to_owned());
        }
        (Some(position), _) => position,
        (None, Kind::Name(name)) if is_syntax(name) => return Err(unsupported(name)),
        (None, _) => {
            arguments.insert(0, Argument { name: None, value: None });
            0
        }
    };
    Ok(&mut arguments[position].value)
}

/// A backquoted `_` is an ordinary name, and is longer in the source.
fn is_placeholder(expr: &Expr) -> bool {
    matches!(&expr.kind, Kind::Name(name) if name == "_") && expr.span.range().len() == 1
}

/// Whether `expr` is a chain such as `_$coefficients[2]`.
fn extracts_from_placeholder(expr: &Expr) -> bool {
    std::iter::successors(extracted_object(expr), |object| extracted_object(object)).last().is_some_and(is_placeholder)
}

fn extracted_object(expr: &Expr) -> Option<&Expr> {
    let Kind::Call { function, arguments } = &expr.kind else { return None };
    let extracts = matches!(&function.kind, Kind::Name(name) if matches!(name.as_str(), "$" | "@" | "[" | "[["));
    arguments.first().filter(|_| extracts)?.value.as_ref()
}

fn extraction_root(expr: &mut Expr) -> Option<&mut Option<Expr>> {
    let Kind::Call { arguments, .. } = &mut expr.kind else { return None };
    let object = &mut arguments.first_mut()?.value;
    if object.as_ref().is_some_and(is_placeholder) { Some(object) } else { extraction_root(object.as_mut()?) }
}

fn is_syntax(name: &str) -> bool {
    matches!(name, "(" | "{" | "[" | "[[" | "!" | "return" | "%%" | "%/%" | "%*%")
        || is_reserved(name)
        || (binary_operator(name).is_some() && !name.starts_with('%'))
}

fn not_a_call() -> String {
    "The pipe operator requires a function call as RHS".to_owned()
}

fn unsupported(name: &str) -> String {
    format!("function '{name}' not supported in RHS call of a pipe")
}
