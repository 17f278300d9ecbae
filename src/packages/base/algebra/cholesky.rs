//! `chol` and `chol2inv`.

use super::solve::{real, square};
use crate::eval::prelude::*;
use crate::numeric::linalg::{cholesky, cholesky_inverse, pivoted_cholesky};
use crate::packages::base::vectors::objects::{as_matrix, one_based};

declare!(
    builtin("chol", "x, pivot = FALSE, tol = -1, ...", chol)
        .generic()
        .help("The upper triangular R with t(R) %*% R equal to x.", "chol(matrix(c(4, 2, 2, 3), 2))"),
    builtin("chol2inv", "x, size = NCOL(x)", chol2inv)
        .help("The inverse of a matrix, from its Cholesky factor.", "chol2inv(chol(matrix(c(4, 2, 2, 3), 2)))"),
);

fn chol(r: &Interp, args: &mut Args) -> Result {
    let x = as_matrix(r, args.take("x")?)?;
    let a = square(&x, "a")?;
    if a.rows == 0 {
        bail!("'a' must have dims > 0");
    } else if !args.flag("pivot")? {
        return match cholesky(a.view()) {
            Ok(factor) => Ok(Value::from(factor).with_attributes(x.attributes().clone())),
            Err(order) => bail!("the leading minor of order {order} is not positive"),
        };
    }
    let pivoted = pivoted_cholesky(a.view(), Some(args.real("tol")?).filter(|&tolerance| tolerance >= 0.0));
    if pivoted.rank < a.rows {
        warn("the matrix is either rank-deficient or not positive definite");
    }
    let reordered = x.select_cells(&[Positions::Span(0..a.rows), pivoted.pivot.clone().into()], false);
    let factor = Value::from(pivoted.factor).with_attr("dimnames", reordered.attr("dimnames"));
    Ok(factor.with_attr("pivot", one_based(pivoted.pivot)).with_attr("rank", pivoted.rank))
}

fn chol2inv(_: &Interp, args: &mut Args) -> Result {
    let factor = real(args.value("x")?, "a")?;
    let size = if args.has("size") { args.count("size")? } else { factor.columns };
    if size == 0 {
        bail!("'size' argument must be a positive integer");
    } else if size > factor.rows.min(factor.columns) {
        bail!("'size' cannot exceed the extents of 'x' ({} x {})", factor.rows, factor.columns);
    } else if let Some(at) = (1..=size).find(|&at| factor.view().at(at - 1, at - 1) == 0.0) {
        bail!("element ({at}, {at}) is zero, so the inverse cannot be computed");
    }
    Ok(cholesky_inverse(factor.view().column_block(0..size)).into())
}
