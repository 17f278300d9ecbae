//! `eigen` and `svd`.

use super::solve::real;
use crate::eval::prelude::*;
use crate::numeric::linalg::{Matrix, Vectors, general_eigen, svd, symmetric_eigen, transpose};
use crate::packages::base::vectors::objects::as_matrix;
use crate::value::Dense;

pub(super) fn finite(x: &Value) -> Result<Dense<'_>> {
    let a = real(x, "x")?;
    if !a.is_finite() {
        bail!("infinite or missing values in 'x'");
    }
    Ok(a)
}

declare!(
    builtin("eigen", "x, symmetric, only.values = FALSE, EISPACK = FALSE", eigen).help(
        "The eigenvalues, largest first, and eigenvectors of a square matrix.",
        "eigen(matrix(c(2, 1, 1, 3), 2))"
    ),
    builtin("print.eigen", "x, ...", |r, args| {
        outln!(r, "eigen() decomposition");
        let parts = Arg::new(args.value("x")?.clone().with_class(Value::Null));
        r.call("print", std::iter::once(parts).chain(args.take_dots()))?;
        args.take("x")
    })
    .invisible(),
);

fn eigen(r: &Interp, args: &mut Args) -> Result {
    let x = as_matrix(r, args.take("x")?)?;
    let (a, with_vectors) = (finite(&x)?, !args.flag("only.values")?);
    if a.rows != a.columns {
        bail!("non-square matrix in 'eigen'");
    } else if a.rows == 0 {
        bail!("0 x 0 matrix");
    }
    let (values, vectors): (Value, Value) =
        if if args.has("symmetric") { args.flag("symmetric")? } else { is_symmetric(&a) } {
            let found = symmetric_eigen(a.view(), with_vectors)?;
            (found.values.into(), found.vectors.into())
        } else {
            let found = general_eigen(a.view(), with_vectors)?;
            let all_real = found.values.iter().all(|z| z.im.abs() <= 10.0 * f64::EPSILON * z.re.abs());
            let narrowed = |z: Vec<Complex>| if all_real { z.iter().map(|z| z.re).collect() } else { Value::from(z) };
            (narrowed(found.values), narrowed(found.vectors))
        };
    let parts = Record::new().with("values", values);
    Ok(match with_vectors {
        true => parts.with("vectors", vectors.with_dim(&[a.rows, a.rows])).class("eigen"),
        false => parts.with("vectors", Value::Null).build(),
    })
}

/// The test of `isSymmetric`: the cells that differ from their mirror images do so by rounding alone, on average.
fn is_symmetric(a: &Dense) -> bool {
    const TOLERANCE: f64 = 100.0 * f64::EPSILON;
    let mirrored = transpose(a.view());
    let differing = a.values.iter().zip(mirrored.as_slice()).filter(|(x, y)| x != y);
    let (gap, size, count) = differing
        .fold((0.0, 0.0, 0.0), |(gap, size, count), (x, y)| (gap + (x - y).abs(), size + x.abs(), count + 1.0));
    gap <= TOLERANCE * if size > TOLERANCE * count { size } else { count }
}

const SVD_FORMALS: &str = "x, nu = min(n, p), nv = min(n, p)";

declare!(
    builtin("svd", SVD_FORMALS, |r, args| singular_values(r, args, false))
        .help("The singular value decomposition u %*% diag(d) %*% t(v).", "svd(cbind(1, 1:3))$d"),
    builtin("La.svd", SVD_FORMALS, |r, args| singular_values(r, args, true))
        .help("As svd, with v transposed.", "La.svd(cbind(1, 1:3))$vt"),
);

fn singular_values(r: &Interp, args: &mut Args, transpose_v: bool) -> Result {
    let x = as_matrix(r, args.take("x")?)?;
    let a = finite(&x)?;
    let thin = a.rows.min(a.columns);
    let count = |name, most: usize| Ok::<_, Error>(if args.has(name) { args.count(name)?.min(most) } else { thin });
    let (left, right) = (count("nu", a.rows)?, count("nv", a.columns)?);
    let wanted = match left.max(right) {
        0 => Vectors::None,
        most if most <= thin => Vectors::Thin,
        _ => check_length::<f64>((a.rows.max(a.columns) as f64).powi(2)).map(|_| Vectors::Full)?,
    };
    let found = svd(a.view(), wanted)?;
    let leading = |vectors: Matrix, count: usize| (count > 0).then(|| vectors.resize_horizontally(count, 0.0));
    let parts = Record::new().with("d", found.values).with_some("u", leading(found.u, left));
    Ok(match transpose_v {
        true => parts.with_some("vt", leading(found.v, right).map(|v| transpose((&v).into()))).build(),
        false => parts.with_some("v", leading(found.v, right)).build(),
    })
}
