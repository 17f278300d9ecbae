//! `cmdscale`: points whose distances come closest to given ones (Gower, 1966).

use super::distances::square;
use super::observations::Observations;
use crate::eval::prelude::*;
use crate::numeric::linalg::{Matrix, View as MatrixView, symmetric_eigen};

declare!(
    builtin("cmdscale", "d, k = 2, eig = FALSE, add = FALSE, x.ret = FALSE, list. = eig || x.ret", classical_scaling)
        .lacks("add")
        .help("Classical multidimensional scaling.", "head(cmdscale(dist(USArrests)))")
);

fn classical_scaling(r: &Interp, args: &mut Args) -> Result {
    let (given, wanted) = (args.value("d")?, args.count("k")?);
    let mut distances = Observations::new(
        r,
        &if given.inherits("dist") { square(given, given.reals()?.into_owned(), 0.0)? } else { given.clone() },
    )?;
    if given.inherits("dist") {
        distances.row_names = given.attr("Labels").map(Value::labels);
    }
    let size = distances.rows();
    if distances.values.iter().any(|distance| !distance.is_finite()) {
        bail!("NA values not allowed in 'd'");
    } else if distances.columns() != size {
        bail!("distances must be result of 'dist' or a square matrix");
    } else if !(1..size).contains(&wanted) {
        bail!("'k' must be in {{1, 2, ..  n - 1}}");
    }
    let squares = distances.values.map(|distance| distance * distance);
    let row_means = squares.column_mean();
    let centred = squares.map_with_location(|row, _, value| value - row_means[row]);
    let column_means = centred.row_mean();
    let centred = centred.map_with_location(|_, column, value| value - column_means[column]);
    let eigen = symmetric_eigen(MatrixView::of(&(&centred / -2.0)), true)?;
    let kept = eigen.values[..wanted].iter().filter(|&&value| value > 0.0).count();
    if kept < wanted {
        warn(format!("only {kept} of the first {wanted} eigenvalues are > 0"));
    }
    let points = Matrix::from_fn(size, kept, |row, column| eigen.vectors[(row, column)] * eigen.values[column].sqrt());
    let points = Value::from(points).with_dimnames(distances.row_names, Value::Null);
    if !args.flag("list.")? {
        return Ok(points);
    }
    let explained: f64 = eigen.values[..kept].iter().sum();
    let fit = [f64::abs, |value: f64| value.max(0.0)]
        .map(|size| explained / eigen.values.iter().copied().map(size).sum::<f64>());
    let record = Record::new().with("points", points).with("eig", args.flag("eig")?.then_some(eigen.values));
    Ok(record.with("x", args.flag("x.ret")?.then(|| Value::from(centred))).with("ac", 0.0).with("GOF", fit).build())
}
