//! Symbolic differentiation.

mod rules;
mod sharing;

use crate::eval::prelude::*;
pub use rules::derivative;

/// The code inside an expression vector or on the right of a formula.
fn code_of(expr: &Value) -> Value {
    match (expr.items(), expr.call_args("~")) {
        ([first, ..], _) => first.clone(),
        (_, Some([.., right])) => right.value.clone(),
        _ => expr.clone(),
    }
}

declare!(
    builtin("D", "expr, name", |_, args| {
        if args.value("expr")?.is_text() || args.value("expr")?.is_function() {
            bail!("expression must not be type '{}'", args.value("expr")?.type_of().name());
        }
        rules::with_parentheses(&derivative(&code_of(args.value("expr")?), Symbol::new(args.text("name")?))?)
    })
    .help("The derivative of an expression.", "D(quote(sin(x)^2), 'x')"),
    builtin("deriv", "expr, namevec, function.arg = NULL, tag = \".expr\", hessian = FALSE, ...", deriv)
        .help("Code for an expression's value and gradient.", "deriv(~ a * exp(b * x), c('a', 'b'))"),
    builtin("deriv3", "expr, namevec, function.arg = NULL, tag = \".expr\", hessian = TRUE, ...", deriv)
        .help("Code for an expression's value, gradient and Hessian.", "deriv3(~ x^2 * y, c('x', 'y'))"),
);
fn deriv(_: &Interp, args: &mut Args) -> Result {
    let names = args.texts("namevec")?;
    let body = sharing::program(&code_of(args.value("expr")?), &names, args.text("tag")?, args.flag("hessian")?)?;
    let bare = |names: &[Text]| names.iter().map(|name| Tagged::named(name, Value::Missing)).collect();
    let parameters = match args.value("function.arg")? {
        Value::Closure(model) => model.function.parameters.clone(),
        listed if listed.is_text() => bare(listed.strings()),
        flag if flag.is_true() => bare(&names),
        _ => return Ok(Data::Expression(vec![body]).into()),
    };
    Ok(Value::closure(parameters, body, Env::global()))
}
