//! `stepAIC`, `dropterm` and `addterm`, on the engine of `step`.

use crate::eval::prelude::*;
use crate::packages::modelling::print_cells;
use crate::packages::stats::selection::{Dialect, single_terms, stepwise};

const FORMALS: &str =
    "object, scope, scale = 0, test = c(\"none\", \"Chisq\", \"F\"), k = 2, sorted = FALSE, trace = FALSE, ...";

declare!(
    builtin(
        "stepAIC",
        "object, scope, scale = 0, direction = c(\"both\", \"backward\", \"forward\"), trace = 1, keep = NULL, \
         steps = 1000, use.start = FALSE, k = 2, ...",
        |r, args| stepwise(r, args, Dialect::Mass)
    )
    .lacks("use.start")
    .help("Chooses terms one at a time by AIC.", "stepAIC(lm(mpg ~ wt + qsec + hp, mtcars), trace = 0)$anova"),
    builtin("dropterm", FORMALS, |r, args| changes(r, args, false))
        .generic()
        .help("What dropping each term would do to a fit.", "dropterm(lm(mpg ~ wt + hp, mtcars), test = 'F')"),
    builtin("addterm", FORMALS, |r, args| changes(r, args, true))
        .generic()
        .help("What adding each term would do to a fit.", "addterm(lm(mpg ~ wt, mtcars), ~ . + hp + qsec)"),
    builtin("print.Anova", "x, ...", print_path).invisible(),
);

fn changes(r: &Interp, args: &Args, is_adding: bool) -> Result {
    let table = single_terms(r, args, is_adding, Dialect::Mass)?;
    let Some(criteria) =
        table.field("AIC").or(table.field("Cp")).filter(|_| args.given("sorted").is_some_and(Value::is_true))
    else {
        return Ok(table);
    };
    let sorted = r.call("[", args![&table, r.call("order", args![criteria])?, Value::Missing])?;
    Ok(sorted.with_attr("heading", table.attr("heading")))
}

/// The steps that `stepAIC` took, with blanks for what is missing.
fn print_path(r: &Interp, args: &mut Args) -> Result {
    let table = args.value("x")?;
    if !table.is_list() || table.items().iter().any(|column| column.len() != table.nrow()) {
        bail!("'x' is not a table of steps");
    }
    for heading in table.attr("heading").map_or(&[][..], Value::strings) {
        outln!(r, "{heading}");
    }
    let mut cells = Vec::new();
    for column in table.items() {
        let texts = if column.is_text() { column.clone() } else { r.call("format", args![column])? };
        let cell = |(row, text): (usize, &Text)| if column.view().is_na_at(row) { Text::EMPTY } else { text.clone() };
        cells.extend(texts.strings().iter().enumerate().map(cell));
    }
    print_cells(
        r,
        Value::matrix(cells, table.nrow(), table.len()).with_dimnames(table.row_names(), table.column_names()),
        true,
    )?;
    args.take("x")
}
