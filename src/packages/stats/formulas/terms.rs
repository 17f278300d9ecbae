//! `terms` objects, and dropping parts of them.

use crate::eval::prelude::*;
use crate::formula::{Frame, Terms, TermsOptions, make_formula};

declare!(
    builtin("terms", "x, ...", |_, args| {
        let x = args.value("x")?;
        x.field("terms").or(x.attr("terms")).cloned().ok_or_else(|| Error::new("no terms component nor attribute"))
    })
    .generic()
    .help("The expanded form of a formula, or that of a fit.", "attr(terms(y ~ a * b), 'term.labels')"),
    builtin("terms.terms", "x, ...", |_, args| {
        args.take_dots();
        args.take("x")
    }),
    builtin(
        "terms.formula",
        "x, specials = NULL, abb = NULL, data = NULL, neg.out = TRUE, keep.order = FALSE, simplify = FALSE, ..., \
         allowDotAsName = FALSE",
        expand
    )
    .lacks("abb neg.out"),
    builtin("print.terms", "x, ...", |r, args| {
        r.call_default("print", args![args.value("x")?.clone().with_class(Value::Null)])?;
        args.take("x")
    })
    .invisible(),
    builtin("labels.terms", "object, ...", |_, args| Ok(args.value("object")?.attr("term.labels").into())),
    builtin("delete.response", "termobj", |_, args| Ok(terms_in(args)?.without_response()?.value))
        .help("The terms without their response.", "formula(delete.response(terms(y ~ x)))"),
    builtin("drop.terms", "termobj, dropx = NULL, keep.response = FALSE", drop_terms)
        .help("The terms without those at some positions.", "formula(drop.terms(terms(y ~ a + b), 1))"),
    builtin("[.terms", "termobj, i", |_, args| {
        let terms = terms_in(args)?;
        keep_terms(&terms, Positions::resolve_within(args.value("i")?, terms.terms.len(), None)?.iter(), true)
    }),
);

fn terms_in(args: &mut Args) -> Result<Terms> {
    Terms::of(args.value("termobj")?, &Value::Null)
}

fn expand(r: &Interp, args: &mut Args) -> Result {
    let data = args.value("data")?;
    let data = if data.is_matrix() { r.call("as.data.frame", args![data])? } else { Frame::checked_data(r, data)? };
    let options = TermsOptions {
        specials: args.value("specials")?.strings(),
        keep_order: args.flag("keep.order")?,
        allow_dot_as_name: args.flag("allowDotAsName")?,
    };
    let terms = Terms::new(args.value("x")?, &data, options)?;
    Ok(if args.flag("simplify")? {
        terms.simplified().with_attributes(terms.value.attributes().clone())
    } else {
        terms.value
    })
}

fn drop_terms(_: &Interp, args: &mut Args) -> Result {
    let terms = terms_in(args)?;
    let dropped: Vec<usize> = Positions::resolve(args.value("dropx")?, terms.terms.len(), None)?.iter().collect();
    keep_terms(&terms, (0..terms.terms.len()).filter(|at| !dropped.contains(at)), args.flag("keep.response")?)
}

/// The variables that remain keep what the model frame recorded about them.
fn keep_terms(old: &Terms, kept: impl Iterator<Item = usize>, keep_response: bool) -> Result {
    let formula = old.formula_of(kept.filter_map(|at| old.terms.get(at)).map(|term| old.code(term)));
    let (response, right) = crate::formula::sides(&formula)?;
    let formula = make_formula(response.filter(|_| keep_response), right.clone(), &old.env());
    let specials = old.value.attr("specials").and_then(Value::names).unwrap_or_default();
    let new = Terms::new(&formula, &Value::Null, TermsOptions { specials, ..TermsOptions::default() })?;
    let find = |label: &Text| old.variable_labels.iter().position(|own| own == label);
    let places: Vec<usize> = new.variable_labels.iter().filter_map(find).collect();
    let predvars = old.value.attr("predvars").and_then(Value::as_call).map(|call| {
        Value::call("list", places.iter().filter_map(|&at| call.args.get(at)).map(|arg| arg.value.clone()))
    });
    let classes = old.value.attr("dataClasses").map(|classes| {
        let named = (0..new.variables.len()).filter_map(|at| classes.position_of(&new.column_name(at)));
        classes.select(&named.collect::<Vec<_>>().into())
    });
    Ok(new.value.with_attr("predvars", predvars).with_attr("dataClasses", classes))
}
