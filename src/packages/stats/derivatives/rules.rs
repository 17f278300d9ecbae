//! The rules of differentiation, with the simplifications that keep results short.

use crate::eval::prelude::*;

fn is_number(x: &Value, number: f64) -> bool {
    x.len() == 1 && x.as_real() == Some(number)
}

/// The `x` of `-x`.
fn negated(x: &Value) -> Option<Value> {
    if let [only] = x.call_args("-")? { Some(only.value.clone()) } else { None }
}

fn apply(function: &str, x: &Value) -> Value {
    Value::call(function, [x.clone()])
}

fn minus(x: Value) -> Value {
    if is_number(&x, 0.0) { x } else { negated(&x).unwrap_or_else(|| apply("-", &x)) }
}

fn sum(a: Value, b: Value) -> Value {
    match (negated(&a), negated(&b)) {
        _ if is_number(&a, 0.0) => b,
        _ if is_number(&b, 0.0) => a,
        (Some(a), _) => difference(b, a),
        (_, Some(b)) => difference(a, b),
        _ => Value::call("+", [a, b]),
    }
}

fn difference(a: Value, b: Value) -> Value {
    match (negated(&a), negated(&b)) {
        _ if is_number(&b, 0.0) => a,
        _ if is_number(&a, 0.0) => minus(b),
        (Some(a), _) => minus(sum(a, b)),
        (_, Some(b)) => Value::call("+", [a, b]),
        _ => Value::call("-", [a, b]),
    }
}

fn product(a: Value, b: Value) -> Value {
    match (negated(&a), negated(&b)) {
        _ if is_number(&a, 0.0) || is_number(&b, 0.0) => 0.0.into(),
        _ if is_number(&a, 1.0) => b,
        _ if is_number(&b, 1.0) => a,
        (Some(a), _) => minus(product(a, b)),
        (_, Some(b)) => minus(product(a, b)),
        _ => Value::call("*", [a, b]),
    }
}

fn ratio(a: Value, b: Value) -> Value {
    match (negated(&a), negated(&b)) {
        _ if is_number(&a, 0.0) || is_number(&b, 1.0) => a,
        (Some(a), _) => minus(ratio(a, b)),
        (_, Some(b)) => minus(ratio(a, b)),
        _ => Value::call("/", [a, b]),
    }
}

fn power(base: &Value, exponent: Value) -> Value {
    match () {
        () if is_number(&exponent, 1.0) => base.clone(),
        () if is_number(&exponent, 0.0) => 1.0.into(),
        () if is_number(base, 0.0) => 0.0.into(),
        () => Value::call("^", [base.clone(), exponent]),
    }
}

fn square(x: &Value) -> Value {
    power(x, 2.0.into())
}

/// The derivative, without parentheses: its tree gives the order of operations.
pub fn derivative(expr: &Value, variable: Symbol) -> Result {
    check_stack()?;
    let Value::Call(call) = expr else { return Ok(f64::from(expr.as_symbol() == Some(variable)).into()) };
    let d = |part: &Value| derivative(part, variable);
    let operands: Vec<&Value> = call.args.iter().map(|arg| &arg.value).collect();
    Ok(match (call.name().unwrap_or(""), &operands[..]) {
        ("(" | "+", [x]) => d(x)?,
        ("-", [x]) => minus(d(x)?),
        ("+", [a, b]) => sum(d(a)?, d(b)?),
        ("-", [a, b]) => difference(d(a)?, d(b)?),
        ("*", &[a, b]) => sum(product(d(a)?, b.clone()), product(a.clone(), d(b)?)),
        ("/", &[a, b]) => difference(ratio(d(a)?, b.clone()), ratio(product(a.clone(), d(b)?), square(b))),
        ("^", &[a, b]) => match b.as_real() {
            Some(exponent) => product(b.clone(), product(d(a)?, power(a, (exponent - 1.0).into()))),
            None => sum(
                product(power(a, difference(b.clone(), 1.0.into())), product(b.clone(), d(a)?)),
                product(power(a, b.clone()), product(apply("log", a), d(b)?)),
            ),
        },
        ("sqrt", &[x]) => d(&Value::call("^", [x.clone(), 0.5.into()]))?,
        ("log", &[x, base]) => ratio(d(x)?, product(x.clone(), apply("log", base))),
        ("psigamma", &[x, order]) => {
            let next = order.as_real().map_or_else(|| sum(order.clone(), 1.0.into()), |order| (order + 1.0).into());
            product(d(x)?, Value::call("psigamma", [x.clone(), next]))
        }
        (name, &[x]) if let Some(slope) = chain_rule(name, expr, x, d(x)?) => slope,
        _ => bail!("Function '{}' is not in the derivatives table", call.function.deparsed()),
    })
}

/// The derivative of `expr`, which is `function(x)`, given that of `x`.
fn chain_rule(function: &str, expr: &Value, x: &Value, inner: Value) -> Option<Value> {
    let of = |function: &str| apply(function, x);
    let arc_slope = |inner| ratio(inner, apply("sqrt", &difference(1.0.into(), square(x))));
    Some(match function {
        "exp" => product(expr.clone(), inner),
        "expm1" => product(of("exp"), inner),
        "log" => ratio(inner, x.clone()),
        "log1p" => ratio(inner, sum(1.0.into(), x.clone())),
        "log2" => ratio(inner, product(x.clone(), apply("log", &2.0.into()))),
        "log10" => ratio(inner, product(x.clone(), apply("log", &10.0.into()))),
        "sin" => product(of("cos"), inner),
        "cos" => minus(product(of("sin"), inner)),
        "tan" => ratio(inner, square(&of("cos"))),
        "sinh" => product(of("cosh"), inner),
        "cosh" => product(of("sinh"), inner),
        "tanh" => ratio(inner, square(&of("cosh"))),
        "asin" => arc_slope(inner),
        "acos" => minus(arc_slope(inner)),
        "atan" => ratio(inner, sum(1.0.into(), square(x))),
        "pnorm" => product(of("dnorm"), inner),
        "dnorm" => minus(product(x.clone(), product(of("dnorm"), inner))),
        "lgamma" => product(inner, of("digamma")),
        "gamma" => product(inner, product(expr.clone(), of("digamma"))),
        "digamma" => product(inner, of("trigamma")),
        "trigamma" => product(inner, Value::call("psigamma", [x.clone(), 2.into()])),
        _ => return None,
    })
}

/// Adds the parentheses that R shows: `a * (b * c)` keeps its grouping.
pub(super) fn with_parentheses(expr: &Value) -> Result {
    check_stack()?;
    let Value::Call(call) = expr else { return Ok(expr.clone()) };
    let mut rebuilt = Call::new(call.function.clone(), Vec::new());
    for (at, arg) in call.args.iter().enumerate() {
        let part = with_parentheses(&arg.value)?;
        let inner = part.as_call().and_then(Call::name).unwrap_or("");
        let (is_sum, is_term) = (matches!(inner, "+" | "-"), matches!(inner, "*" | "/"));
        let is_grouped = match (call.name().unwrap_or(""), call.args.len(), at) {
            ("+", 2, 1) => inner == "+",
            ("-", 1, 0) | ("-", 2, 1) => is_sum,
            ("*" | "/", 2, 0) => is_sum && part.len() == 3,
            ("*" | "/" | "^", 2, 1) => is_sum || is_term,
            ("^", 2, 0) => inner == "^",
            _ => false,
        };
        rebuilt.args.push(Tagged { name: arg.name, value: if is_grouped { apply("(", &part) } else { part } });
    }
    Ok(rebuilt.into())
}
