//! Sums, means and maxima of each row or column.

use super::Slices;
use crate::eval::prelude::*;
use crate::numeric::extended::{mean_in_one_pass, sum};
use crate::numeric::summation::row_sums;
use crate::packages::base::vectors::objects::{as_matrix, frame_as_matrix};

const FORMALS: &str = "x, na.rm = FALSE, dims = 1L";

#[derive(Clone, Copy, PartialEq)]
enum Margin {
    Rows,
    Columns,
}

declare!(
    builtin("rowSums", FORMALS, |r, args| summarise(r, args, Margin::Rows, false))
        .help("The sum of each row.", "rowSums(diag(2))"),
    builtin("colSums", FORMALS, |r, args| summarise(r, args, Margin::Columns, false))
        .help("The sum of each column.", "colSums(diag(2))"),
    builtin("rowMeans", FORMALS, |r, args| summarise(r, args, Margin::Rows, true))
        .help("The mean of each row.", "rowMeans(diag(2))"),
    builtin("colMeans", FORMALS, |r, args| summarise(r, args, Margin::Columns, true))
        .help("The mean of each column.", "colMeans(diag(2))"),
);

fn summarise(r: &Interp, args: &mut Args, margin: Margin, average: bool) -> Result {
    let x = frame_as_matrix(r, args.take("x")?)?;
    let Some(dim) = x.dim().filter(|dim| dim.len() >= 2) else {
        bail!("'x' must be an array of at least two dimensions")
    };
    let (split, drop_missing) = (args.count("dims")?, args.flag("na.rm")?);
    if !(1..dim.len()).contains(&split) {
        bail!("invalid 'dims'");
    }
    let (rows, columns): (usize, usize) = (dim[..split].iter().product(), dim[split..].iter().product());
    let of_parts = |cells: &[f64]| match margin {
        Margin::Rows => of_rows(cells, rows, columns, drop_missing, average),
        Margin::Columns => {
            (0..columns).map(|at| of_column(&cells[at * rows..][..rows], drop_missing, average)).collect()
        }
    };
    let results: Value = match x.view() {
        View::Complex(cells) => {
            let (real, imaginary): (Vec<f64>, Vec<f64>) =
                cells.iter().map(|z| if z.is_nan() { (z.re + z.im, z.re + z.im) } else { (z.re, z.im) }).unzip();
            of_parts(&real).into_iter().zip(of_parts(&imaginary)).map(|(re, im)| Complex::new(re, im)).collect()
        }
        _ if x.type_of().is_number() => of_parts(&x.reals()?).into(),
        _ => bail!("'x' must be numeric or complex"),
    };
    Ok(match &Vec::from_iter(if margin == Margin::Rows { 0..split } else { split..dim.len() })[..] {
        [only] => results.with_names(x.dimnames_at(*only)),
        several => Slices::shaped_by_margins(results, &x, several),
    })
}

pub(super) fn of_column(column: &[f64], drop_missing: bool, average: bool) -> f64 {
    let summary = if average { mean_in_one_pass } else { sum };
    match summary(column) {
        result if result.is_nan() && drop_missing => {
            summary(&Vec::from_iter(column.iter().copied().filter(|x| !x.is_nan())))
        }
        result => result,
    }
}

/// All rows are summed together, and only those that come out missing are looked at one by one.
fn of_rows(cells: &[f64], rows: usize, columns: usize, drop_missing: bool, average: bool) -> Vec<f64> {
    let results = row_sums(cells, rows).map(|sum| if average { sum.divided_by(columns as f64) } else { sum.total() });
    let again =
        |row: usize| of_column(&Vec::from_iter(cells.iter().skip(row).step_by(rows).copied()), drop_missing, average);
    results.enumerate().map(|(row, result)| if result.is_finite() { result } else { again(row) }).collect()
}

declare!(
    builtin("max.col", "m, ties.method = c(\"random\", \"first\", \"last\")", max_col)
        .help("The column of each row's largest entry.", "max.col(rbind(c(1, 3), c(4, 2)))")
);
fn max_col(r: &Interp, args: &mut Args) -> Result {
    /// For random ties, entries within this share of the row's largest magnitude count as equal.
    const TIE_TOLERANCE: f64 = 1e-5;
    let matrix = as_matrix(r, args.take("m")?)?.coerce(Type::Real)?;
    let (matrix, ties) = (matrix.dense()?, args.choice("ties.method")?);
    let mut winners = Vec::with_capacity(matrix.rows);
    for row in 0..matrix.rows {
        let entries: Vec<f64> = (0..matrix.columns).map(|column| matrix.view().at(row, column)).collect();
        if entries.is_empty() || entries.iter().any(|x| x.is_nan()) {
            winners.push(NA_INTEGER);
            continue;
        }
        let largest = entries.iter().filter(|x| x.is_finite()).fold(0.0, |largest: f64, x| largest.max(x.abs()));
        let slack = if ties == "random" { TIE_TOLERANCE * largest } else { 0.0 };
        let (mut best, mut winner, mut tied) = (entries[0], 1, 1.0);
        for (&entry, column) in entries.iter().zip(1..).skip(1) {
            if entry > best + slack {
                (best, winner, tied) = (entry, column, 1.0);
            } else if entry >= best - slack && ties != "first" {
                // Reservoir sampling: the k-th of the tied entries takes over with probability 1 / k.
                tied += 1.0;
                if ties == "last" || r.call("runif", args![1])?.as_real().is_some_and(|lot| lot * tied < 1.0) {
                    winner = column;
                }
            }
        }
        winners.push(winner);
    }
    Ok(winners.into())
}
