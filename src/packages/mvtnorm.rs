//! The mvtnorm package: densities and draws of the multivariate normal and t distributions.

use std::f64::consts::PI;

use crate::eval::prelude::*;
use crate::numeric::linalg::{
    self, Matrix, Triangle, cholesky, pivoted_cholesky, product, solve_triangular, symmetric_eigen,
};
use crate::numeric::special::ln_gamma;
use crate::packages::stats::distributions::with_stream;

/// The centre and the scale matrix. Either gives the dimension if `order` does not; they default to standard ones.
fn location_and_scale(r: &Interp, args: &Args, centre: &str, order: Option<usize>) -> Result<(Vec<f64>, Matrix)> {
    let sigma = args
        .given("sigma")
        .map(|sigma| r.call("as.matrix", args![sigma])?.dense().map(|dense| dense.into_matrix()))
        .transpose()?;
    let order = order.or(args.given(centre).map(Value::len)).or(sigma.as_ref().map(Matrix::nrows)).unwrap_or(2);
    check_length::<f64>((order as f64).powi(2))?;
    let means = if args.has(centre) { args.reals(centre)?.into_owned() } else { vec![0.0; order] };
    let sigma = sigma.unwrap_or_else(|| Matrix::identity(order, order));
    if means.len() != order || sigma.shape() != (order, order) || order == 0 {
        bail!("{centre} and sigma have non-conforming size");
    }
    let asymmetry = if args.flag("checkSymmetry")? { (&sigma - sigma.transpose()).amax() } else { 0.0 };
    if !sigma.iter().all(|entry| entry.is_finite()) || asymmetry > f64::EPSILON.sqrt() * sigma.amax() {
        bail!("sigma must be a symmetric matrix");
    }
    Ok((means, sigma))
}

/// A matrix `R` with `R'R = sigma`: the symmetric one, or a triangle with its columns in their original order.
fn root_of(sigma: &Matrix, method: &str) -> Result<Matrix> {
    if method == "chol" {
        let pivoted = pivoted_cholesky(linalg::View::of(sigma), None);
        let mut root = Matrix::zeros(sigma.nrows(), sigma.nrows());
        for (column, &original) in pivoted.pivot.iter().enumerate() {
            (0..pivoted.rank.min(column + 1)).for_each(|row| root[(row, original)] = pivoted.factor[(row, column)]);
        }
        return Ok(root);
    }
    let eigen = symmetric_eigen(linalg::View::of(sigma), true)?;
    if eigen.values.iter().any(|&value| value < -f64::EPSILON.sqrt() * eigen.values[0].abs()) {
        warn("sigma is numerically not positive semidefinite");
    }
    let mut scaled = eigen.vectors.clone();
    scaled.column_iter_mut().zip(&eigen.values).for_each(|(mut axis, variance)| axis *= variance.max(0.0).sqrt());
    Ok(product(linalg::View::of(&eigen.vectors), linalg::View::of(&scaled).t()))
}

declare!(
    builtin(
        "rmvnorm",
        r#"n, mean, sigma, method = c("eigen", "svd", "chol"), pre0.9_9994, checkSymmetry = TRUE, rnorm"#,
        |r, args| { draw(r, args, "mean", f64::INFINITY) }
    )
    .lacks("pre0.9_9994 rnorm")
    .help("Draws from a multivariate normal distribution, one per row.", "rmvnorm(2, c(0, 5), diag(2))"),
    builtin(
        "rmvt",
        r#"n, sigma, df = 1, delta, type, method = c("eigen", "svd", "chol"), checkSymmetry = TRUE"#,
        |r, args| { draw(r, args, "delta", degrees_of_freedom(args)?) }
    )
    .lacks("type")
    .help("Draws from a multivariate t distribution, one per row.", "rmvt(2, diag(2), df = 5)"),
    builtin("dmvnorm", "x, mean, sigma, log = FALSE, checkSymmetry = TRUE", |r, args| density(
        r,
        args,
        "mean",
        f64::INFINITY
    ))
    .help("The multivariate normal density at a point, or at each row.", "dmvnorm(c(0, 1), sigma = diag(2))"),
    builtin("dmvt", "x, delta, sigma, df = 1, log = TRUE, type, checkSymmetry = TRUE", |r, args| {
        density(r, args, "delta", degrees_of_freedom(args)?)
    })
    .lacks("type")
    .help("The logarithm of the multivariate t density at a point, or at each row.", "dmvt(c(0, 1), df = 5)"),
);

/// Zero stands for the normal distribution.
fn degrees_of_freedom(args: &Args) -> Result<f64> {
    match args.real("df")? {
        0.0 => Ok(f64::INFINITY),
        df if df > 0.0 => Ok(df),
        _ => bail!("'df' must not be negative"),
    }
}

fn draw(r: &Interp, args: &Args, centre: &str, df: f64) -> Result {
    let (count, (means, sigma)) = (args.count("n")?, location_and_scale(r, args, centre, None)?);
    let (root, len) =
        (root_of(&sigma, args.choice("method")?)?, check_length::<f64>(count as f64 * means.len() as f64)?);
    let standard = with_stream(r, |stream| stream.normals(len))?;
    let mut draws = product(linalg::View::new(&standard, means.len(), count).t(), linalg::View::of(&root));
    if df.is_finite() {
        with_stream(r, |stream| draws.row_iter_mut().for_each(|mut row| row /= stream.mean_square(df).sqrt()))?;
    }
    draws.column_iter_mut().zip(&means).for_each(|(mut column, &mean)| column.add_scalar_mut(mean));
    Ok(Value::from(draws)
        .with_dimnames(Value::Null, args.given(centre).filter(|_| centre == "mean").and_then(Value::names_value)))
}

fn density(r: &Interp, args: &Args, centre: &str, df: f64) -> Result {
    let x = args.value("x")?;
    let x = if x.is_data_frame() { r.call("as.matrix", args![x])? } else { x.clone() };
    let (count, order) = x.matrix_dim().unwrap_or((1, x.len()));
    let ((means, sigma), p) = (location_and_scale(r, args, centre, Some(order))?, order as f64);
    let mut offsets = linalg::transpose_values(&x.reals()?, count, order);
    offsets.iter_mut().zip(means.iter().cycle()).for_each(|(x, mean)| *x -= mean);
    let ln_densities: Vec<f64> = match cholesky(linalg::View::of(&sigma)) {
        Ok(root) => {
            solve_triangular(linalg::View::of(&root), Triangle::Upper, true, &mut offsets);
            let ln_volume = root.diagonal().map(f64::ln).sum();
            let ln_height = |square: f64| match df.is_finite() {
                true => {
                    ln_gamma(0.5 * (df + p))
                        - ln_gamma(0.5 * df)
                        - 0.5 * (p * (PI * df).ln() + (df + p) * (square / df).ln_1p())
                }
                false => -0.5 * (p * (2.0 * PI).ln() + square),
            };
            offsets.chunks(order).map(|offset| ln_height(linalg::dot(offset, offset)) - ln_volume).collect()
        }
        Err(_) => offsets
            .chunks(order)
            .map(|offset| if offset.iter().all(|&x| x == 0.0) { f64::INFINITY } else { f64::NEG_INFINITY })
            .collect(),
    };
    let scale: fn(f64) -> f64 = if args.flag("log")? { std::convert::identity } else { f64::exp };
    Ok(ln_densities.into_iter().map(scale).collect::<Value>().with_names(x.dimnames_at(0).filter(|_| x.is_matrix())))
}
