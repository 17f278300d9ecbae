//! Making, printing and updating formulas.

use crate::eval::prelude::*;
use crate::formula::{as_formula, environment_of, make_formula, sum_of, update_formula};

declare!(
    builtin("formula", "x = NULL, ..., env = parent.frame()", formula)
        .generic()
        .help("The formula of a fit, of a terms object or in a string.", "formula(lm(dist ~ speed, cars))"),
    builtin("formula.formula", "x, ...", |_, args| args.take("x")),
    builtin("formula.terms", "x, ...", |_, args| Ok(plain_formula(args.value("x")?))),
    builtin("formula.lm", "x, ...", |_, args| Ok(plain_formula(args.value("x")?.require("terms")?))),
    builtin("formula.data.frame", "x, env = parent.frame(), ...", formula_of_table)
        .also("DF2formula")
        .help("The first column against the others.", "formula(trees)"),
    builtin("as.formula", "object, env = parent.frame()", |r, args| {
        as_formula(r, args.value("object")?, &args.env("env")?)
    })
    .help("A formula from text or from a call.", "as.formula(paste('y ~', 'x'))"),
    builtin("asOneSidedFormula", "object", one_sided)
        .help("A name, text or formula as a formula without a response.", "asOneSidedFormula('age')"),
    builtin("reformulate", "termlabels, response = NULL, intercept = TRUE, env = parent.frame()", reformulate)
        .help("A formula from the labels of its terms.", "reformulate(c('wt', 'hp'), 'mpg')"),
    builtin("update.formula", "old, new, ...", |r, args| {
        let env = args.caller().clone();
        update_formula(&as_formula(r, args.value("old")?, &env)?, &as_formula(r, args.value("new")?, &env)?)
    }),
    builtin("offset", "object", |_, args| args.take("object"))
        .help("Marks a term whose coefficient is one.", "lm(dist ~ offset(3 * speed), cars)"),
);

/// A `terms` object without what it knows beyond its formula.
pub(super) fn plain_formula(terms: &Value) -> Value {
    terms.clone().without_attributes().with_class("formula").with_attr(".Environment", environment_of(terms))
}

fn formula(r: &Interp, args: &mut Args) -> Result {
    let env = args.env("env")?;
    let x = args.value("x")?;
    if let Some(terms) = x.field("terms").filter(|_| x.field("formula").is_none()) {
        return Ok(plain_formula(terms));
    }
    let in_call = x.field("call").and_then(|call| call.as_call()?.arg("formula"));
    match (x.field("formula").or(x.attr("formula")), in_call) {
        (Some(formula), _) => as_formula(r, formula, &env),
        (None, Some(code)) => as_formula(r, &r.eval(code, &env)?, &env),
        (None, None) if x.is_list() => bail!("invalid formula"),
        (None, None) => as_formula(r, x, &env),
    }
}

fn formula_of_table(_: &Interp, args: &mut Args) -> Result {
    let env = args.env("env")?;
    let table = args.value("x")?;
    if let Some(terms) = table.attr("terms").filter(|_| args.name() != "DF2formula") {
        return Ok(plain_formula(terms));
    }
    let mut columns = table.names().unwrap_or_default().iter().map(|name| Value::symbol(name));
    match (columns.next(), sum_of(columns)) {
        (Some(first), Some(others)) => Ok(make_formula(Some(&first), others, &env)),
        (Some(only), None) => Ok(make_formula(None, only, &env)),
        _ => bail!("cannot create a formula from a zero-column data frame"),
    }
}

fn one_sided(r: &Interp, args: &mut Args) -> Result {
    match args.value("object")? {
        formula if formula.call_args("~").is_some_and(|sides| sides.len() == 1) => {
            as_formula(r, formula, &Env::global())
        }
        formula @ Value::Call(_) => bail!("formula '{}' must be of the form '~expr'", formula.deparsed()),
        other => Ok(make_formula(None, other.as_str().map_or_else(|| other.clone(), Value::symbol), &Env::global())),
    }
}

fn reformulate(r: &Interp, args: &mut Args) -> Result {
    let (env, intercept) = (args.env("env")?, args.flag("intercept")?);
    let labels = args.value("termlabels")?;
    if !labels.is_text() {
        bail!("'termlabels' must be a character vector");
    }
    let mut text = labels.strings().iter().map(Text::as_str).collect::<Vec<_>>().join("+");
    text += match (text.is_empty(), intercept) {
        (true, true) => "1",
        (true, false) => "0",
        (false, true) => "",
        (false, false) => "- 1",
    };
    let response = match args.value("response")? {
        named if named.is_text() && named.len() != 1 => bail!("'response' must be a character string or a call"),
        // A name with spaces in it is not code.
        named if named.is_text() && crate::syntax::parse(&named.strings()[0]).is_err() => {
            Value::symbol(&named.strings()[0])
        }
        named if named.is_text() => r.call("str2lang", args![named])?,
        code => code.clone(),
    };
    Ok(make_formula(response.non_null(), r.call("str2lang", args![text])?, &env))
}
