//! `mvrnorm`.

use crate::eval::prelude::*;
use crate::numeric::linalg::{self, Matrix, Vectors, product, svd, symmetric_eigen};
use crate::packages::stats::distributions::with_stream;

declare!(
    builtin("mvrnorm", "n = 1, mu, Sigma, tol = 1e-6, empirical = FALSE, EISPACK = FALSE", mvrnorm)
        .help("Draws from a multivariate normal distribution, one per row.", "mvrnorm(3, c(0, 5), diag(2))")
);
fn mvrnorm(r: &Interp, args: &mut Args) -> Result {
    let (count, means, given) = (args.count("n")?, args.reals("mu")?, args.value("Sigma")?);
    let covariance = if given.is_data_frame() { r.call("as.matrix", args![given])? } else { given.clone() };
    let (sigma, order) = (covariance.dense()?, means.len());
    if (sigma.rows, sigma.columns) != (order, order) || order == 0 {
        bail!("incompatible arguments");
    } else if !sigma.is_finite() {
        bail!("infinite or missing values in 'Sigma'");
    }
    let mut eigen = symmetric_eigen(sigma.view(), true)?;
    if eigen.values[order - 1] < -args.real("tol")? * eigen.values[0].abs() {
        bail!("'Sigma' is not positive definite");
    }
    eigen
        .vectors
        .column_iter_mut()
        .zip(&eigen.values)
        .for_each(|(mut axis, variance)| axis *= variance.max(0.0).sqrt());
    let len = check_length::<f64>(count as f64 * order as f64)?;
    let mut standard = Matrix::from_vec(count, order, with_stream(r, |stream| stream.normals(len))?);
    if args.flag("empirical")? {
        standard = whitened(standard)?;
    }
    let mut draws = product(linalg::View::of(&standard), linalg::View::of(&eigen.vectors).t());
    draws.column_iter_mut().zip(means.iter()).for_each(|(mut column, &mean)| column.add_scalar_mut(mean));
    let names = args.value("mu")?.names_value().or(covariance.dimnames_at(0));
    Ok(if count == 1 {
        Value::from(draws.as_slice()).with_names(names)
    } else {
        Value::from(draws).with_dimnames(Value::Null, names)
    })
}

/// Turns the rows so that their sample mean is exactly zero and their sample covariance the identity.
fn whitened(mut sample: Matrix) -> Result<Matrix> {
    if sample.nrows() <= sample.ncols() {
        bail!("'empirical = TRUE' needs more draws than dimensions");
    }
    sample.column_iter_mut().for_each(|mut column| column.add_scalar_mut(-column.mean()));
    Ok(svd(linalg::View::of(&sample), Vectors::Thin)?.u * (sample.nrows() as f64 - 1.0).sqrt())
}
