//! Printing the loadings of components or factors, with the small ones left blank.

use crate::eval::prelude::*;
use crate::format::numbers;
use crate::numeric::linalg::dot;
use crate::numeric::rounding::round;

declare!(
    builtin("loadings", "x, ...", |_, args| args.value("x")?.dollar("loadings"))
        .help("The loadings of a princomp or factanal fit.", "loadings(princomp(cars))"),
    builtin("print.loadings", "x, digits = 3L, cutoff = 0.1, sort = FALSE, ...", print).invisible(),
);

pub(super) fn print_loadings(r: &Interp, loadings: &Value, places: f64, cutoff: f64) -> Result<()> {
    let values = loadings.reals()?;
    let shown = numbers(&values.iter().map(|&value| round(value, places)).collect::<Vec<_>>(), r.digits());
    let cell = |(text, value): (String, &f64)| if value.abs() < cutoff { " ".repeat(text.len()) } else { text };
    let cells: Value = shown.into_iter().zip(values.iter()).map(cell).collect();
    outln!(r, "\nLoadings:");
    r.print_with(&cells.with_attributes(loadings.attributes().shape()), &r.style().unquoted())
}

/// The variables in the order of the factor on which each loads most, and last those that reach a half on none.
fn sorted(loadings: &Value) -> Result {
    let dense = loadings.dense()?;
    let home = |&row: &usize| {
        let sizes = (0..dense.columns).map(|column| (dense.view().at(row, column).abs(), column));
        sizes
            .filter(|&(size, _)| size >= 0.5)
            .reduce(|best, next| if next.0 > best.0 { next } else { best })
            .map_or(usize::MAX, |best| best.1)
    };
    let mut rows: Vec<usize> = (0..dense.rows).collect();
    rows.sort_by_key(home);
    Ok(loadings.select_rows(&rows.into()))
}

fn print(r: &Interp, args: &mut Args) -> Result {
    let (loadings, places) = (args.value("x")?, args.real("digits")?);
    print_loadings(
        r,
        &if args.flag("sort")? { sorted(loadings)? } else { loadings.clone() },
        places,
        args.real("cutoff")?,
    )?;
    let dense = loadings.dense()?;
    let labels = &["SS loadings", "Proportion Var", "Cumulative Var"][..if dense.columns > 1 { 3 } else { 2 }];
    let (mut cells, mut so_far) = (Vec::new(), 0.0);
    for column in (0..dense.columns).map(|at| dense.view().column(at)) {
        let (squares, count) = (dot(column, column), dense.rows as f64);
        so_far += squares / count;
        cells.extend([squares, squares / count, so_far].iter().take(labels.len()).map(|&figure| round(figure, places)));
    }
    outln!(r, "");
    r.print(&Value::matrix(cells, labels.len(), dense.columns).with_dimnames(labels, loadings.column_names()))?;
    args.take("x")
}
