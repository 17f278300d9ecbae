//! Operators as functions.

use crate::eval::prelude::*;
use crate::eval::{Operator, range};
use crate::value::{negate, not};

declare!(
    builtin("+", "e1, e2", operate)
        .also("- * / ^ %% %/%")
        .group("Ops")
        .help("Arithmetic, element by element.", "1:6 %% 4 + 0.5"),
    builtin("==", "e1, e2", operate)
        .also("!= < <= > >=")
        .group("Ops")
        .help("Comparison, element by element.", "1:3 >= 2"),
    builtin("&", "e1, e2", operate).also("|").group("Ops").help("And, or, element by element.", "c(TRUE, NA) | FALSE"),
    builtin("!", "x", |_, args| not(args.value("x")?)).group("Ops").help("Not.", "!c(TRUE, FALSE)"),
);
fn operate(_: &Interp, args: &mut Args) -> Result {
    match (Operator::from_name(args.name()), args.name()) {
        (Some(operator), _) if args.has("e2") => operator.apply(args.take("e1")?, args.take("e2")?),
        (_, "-") => negate(args.take("e1")?),
        (_, "+") => negate(negate(args.take("e1")?)?),
        _ => bail!("operator needs one or two arguments"),
    }
}

declare!(builtin(":", "from, to", colon).help("The numbers from one to another, in steps of one.", "3:-1"));
fn colon(r: &Interp, args: &mut Args) -> Result {
    let (from, to) = (args.value("from")?, args.value("to")?);
    if from.is_factor() && to.is_factor() {
        return r.call("interaction", args![from, to, "sep" => ":", "lex.order" => true]);
    }
    let end = |value: &Value| {
        match value.len() {
            0 => bail!("argument of length 0"),
            1 => {}
            len => warn(format!("numerical expression has {len} elements: only the first used")),
        }
        value.as_real().map_or_else(|| Ok(value.element(0).coerce(Type::Real)?.real_or_na()), Ok)
    };
    range(end(from)?, end(to)?)
}

declare!(
    builtin("~", "...", tilde).lazy("...").help("A formula, which remembers where it was made.", "y ~ x + I(x^2)")
);
fn tilde(_: &Interp, args: &mut Args) -> Result {
    let sides = args.dots();
    Ok(match args.call() {
        formula if formula.is_object() => formula.clone(),
        _ => Value::call("~", sides.iter().map(|side| side.expr().clone()))
            .with_class("formula")
            .with_attr(".Environment", args.caller().clone()),
    })
}
