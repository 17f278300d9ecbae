//! Weighted covariance, Mahalanobis distances and canonical correlations.

use super::observations::Observations;
use crate::eval::prelude::*;
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Qr};
use crate::numeric::linalg::{Matrix, Vectors, View as MatrixView, dot, gram, product, svd};
use crate::numeric::summation::{Sum, row_sums};
use crate::packages::base::printing::with_first;

declare!(
    builtin("cov.wt", "x, wt, cor = FALSE, center = TRUE, method = c(\"unbiased\", \"ML\")", weighted_covariance)
        .help("The weighted covariance matrix and means.", "cov.wt(cars, wt = cars$speed)"),
    builtin("mahalanobis", "x, center, cov, inverted = FALSE, ...", mahalanobis)
        .help("The squared Mahalanobis distance of each row.", "mahalanobis(cars[1:3, ], colMeans(cars), cov(cars))"),
    builtin("cancor", "x, y, xcenter = TRUE, ycenter = TRUE", canonical_correlations)
        .help("The canonical correlations between two sets of variables.", "cancor(mtcars[1:2], mtcars[3:5])$cor"),
);

pub(super) fn correlation_of(covariance: &Matrix) -> Matrix {
    covariance.map_with_location(|row, column, value| {
        value / (covariance[(row, row)].sqrt() * covariance[(column, column)].sqrt())
    })
}

fn weighted_covariance(r: &Interp, args: &mut Args) -> Result {
    let mut x = Observations::new(r, args.value("x")?)?.require_finite()?;
    let mut weights = if args.has("wt") { args.reals("wt")?.into_owned() } else { vec![1.0; x.rows()] };
    let total: f64 = weights.iter().sum();
    if weights.len() != x.rows() {
        bail!("length of 'wt' must equal the number of rows in 'x'");
    } else if weights.iter().any(|&weight| weight < 0.0) || total == 0.0 {
        bail!("weights must be non-negative and not all zero");
    }
    weights.iter_mut().for_each(|weight| *weight /= total);
    let centre = match args.value("center")? {
        given if given.is_true() => x.named(x.by_column(|column| dot(column, &weights))),
        given if given.is_false() => Value::from(0.0),
        given => given.clone(),
    };
    if !args.value("center")?.is_false() {
        x.sweep(&centre.reals()?, |value, centre| value - centre)?;
    }
    let weighted = x.values.map_with_location(|row, _, value| value * weights[row].sqrt());
    let covariance = gram(MatrixView::of(&weighted))
        / if args.choice("method")? == "ML" { 1.0 } else { 1.0 - dot(&weights, &weights) };
    let labelled = |matrix: Matrix| Value::from(matrix).with_dimnames(x.names.clone(), x.names.clone());
    let correlation = args.flag("cor")?.then(|| labelled(correlation_of(&covariance)));
    let record = Record::new().with("cov", labelled(covariance)).with("center", centre).with("n.obs", x.rows());
    Ok(record.with_some("wt", args.has("wt").then_some(weights)).with_some("cor", correlation).build())
}

fn mahalanobis(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let is_one_point = !x.is_matrix() && !x.is_data_frame();
    let mut x = Observations::new(
        r,
        &if is_one_point { Value::matrix(x.clone().without_attributes(), 1, x.len()) } else { x.clone() },
    )?;
    if !args.value("center")?.is_false() {
        let centre = args.value("center")?.coerce(Type::Real)?;
        x.sweep(
            &Value::from(centre.view().recycle(if centre.len() == 1 { x.columns() } else { centre.len() })).reals()?,
            |value, centre| value - centre,
        )?;
    }
    let mut precision = args.value("cov")?.clone();
    if !args.flag("inverted")? {
        precision = r.call("solve", with_first(precision, args.dots()))?;
    }
    let precision = precision.dense()?;
    if (precision.rows, precision.columns) != (x.columns(), x.columns()) {
        bail!("non-conformable arguments");
    }
    let squares = product(MatrixView::of(&x.values), precision.view()).component_mul(&x.values);
    Ok(row_sums(squares.as_slice(), x.rows()).map(Sum::total).collect::<Value>().with_names(x.row_names))
}

/// One set of variables, centred, as an orthonormal basis and the way back from it.
struct Basis {
    q: Matrix,
    triangle: Matrix,
    names: Option<Value>,
    centre: Value,
}

impl Basis {
    fn new(r: &Interp, args: &Args, name: &str) -> Result<Basis> {
        let mut x = Observations::new(r, args.value(name)?)?.require_finite()?;
        let centre = match args.value(&format!("{name}center"))? {
            given if given.is_true() => x.named(x.means()),
            given => given.coerce(Type::Real)?.view().recycle(x.columns()).into(),
        };
        x.sweep(&centre.reals()?, |value, centre| value - centre)?;
        let qr = Qr::new(x.values.as_slice().to_vec(), x.rows(), x.columns(), DEFAULT_TOLERANCE);
        if qr.rank == 0 {
            bail!("'{name}' has rank 0");
        }
        Ok(Basis {
            q: Matrix::from_vec(x.rows(), qr.rank, qr.q(qr.rank)),
            triangle: Matrix::from_fn(qr.rank, qr.rank, |row, column| qr.factors[column * qr.rows + row]),
            names: x.names.map(|names| names.select(&qr.pivot[..qr.rank].to_vec().into())),
            centre,
        })
    }

    fn coefficients(&self, mut directions: Matrix) -> Value {
        self.triangle.solve_upper_triangular_unchecked_mut(&mut directions);
        Value::from(directions).with_dimnames(self.names.clone(), Value::Null)
    }
}

fn canonical_correlations(r: &Interp, args: &mut Args) -> Result {
    let (x, y) = (Basis::new(r, args, "x")?, Basis::new(r, args, "y")?);
    if x.q.nrows() != y.q.nrows() {
        bail!("unequal number of rows in 'cancor'");
    }
    let parts = svd(MatrixView::of(&product(MatrixView::of(&x.q).t(), MatrixView::of(&y.q))), Vectors::Full)?;
    let record = Record::new()
        .with("cor", parts.values)
        .with("xcoef", x.coefficients(parts.u))
        .with("ycoef", y.coefficients(parts.v));
    Ok(record.with("xcenter", x.centre).with("ycenter", y.centre).build())
}
