//! Leverage, and what leaving out each row would change (Belsley, Kuh and Welsch 1980, *Regression Diagnostics*).

use super::LinearFit;
use crate::eval::prelude::*;
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Qr};
use crate::numeric::linalg::{View as MatrixView, dot, product};
use crate::packages::base::algebra::qr_of;
use crate::packages::modelling::{check_finite, pad};

declare!(
    builtin("lm.influence", "model, do.coef = TRUE", |r, args| {
        Ok(influence(r, args.value("model")?, args.flag("do.coef")?, "wt.res")?.build())
    })
    .help("Leverages, and the changes from leaving out each row.", "head(lm.influence(lm(dist ~ speed, cars))$sigma)"),
    builtin("influence", "model, ...", no_method)
        .generic()
        .help("As lm.influence, also for a glm.", "head(influence(lm(dist ~ speed, cars))$hat)"),
    builtin("influence.lm", "model, do.coef = TRUE, ...", |r, args| {
        influence_of(r, args.value("model")?, args.flag("do.coef")?)
    }),
    builtin("qr.influence", "qr, res, tol = 10 * .Machine$double.eps", |_, args| {
        let (qr, residuals) = (qr_of(args.value("qr")?)?, args.reals("res")?);
        if residuals.len() != qr.rows {
            bail!("'res' must have one value for each row");
        }
        let hat = leverages(&qr).0;
        let sigmas = deleted_sigmas(&residuals, &hat, qr.rank);
        Ok(Record::new().with("hat", hat).with("sigma", sigmas).build())
    })
    .lacks("tol")
    .help("As lm.influence, from a QR decomposition.", "qr.influence(qr(cbind(1, 1:4)), c(1, -1, -1, 1))$hat"),
    builtin("hat", "x, intercept = TRUE", |_, args| {
        let x = args.value("x")?;
        if x.inherits("qr") {
            return Ok(leverages(&qr_of(x)?).0.into());
        }
        let values: Vec<f64> = super::direct::columns_of(x, args.flag("intercept")?)?;
        check_finite(&values[..].into(), "x", &Value::Null)?;
        let columns = values.len() / x.nrow().max(1);
        Ok(leverages(&Qr::new(values, x.nrow(), columns, DEFAULT_TOLERANCE)).0.into())
    })
    .help("The leverages of the rows of a design matrix.", "head(hat(cars$speed))"),
);

/// The diagonal of the hat matrix, and the basis whose rows give it.
pub(super) fn leverages(qr: &Qr) -> (Vec<f64>, Vec<f64>) {
    let (basis, mut leverages) = (qr.q(qr.rank), vec![0.0; qr.rows]);
    for column in basis.chunks_exact(qr.rows.max(1)) {
        leverages.iter_mut().zip(column).for_each(|(sum, value)| *sum += value * value);
    }
    leverages
        .iter_mut()
        .filter(|leverage| **leverage >= 1.0 - 10.0 * f64::EPSILON)
        .for_each(|leverage| *leverage = 1.0);
    (leverages, basis)
}

/// The error in predicting a row from the others. A row of leverage one cannot be predicted, and changes nothing.
fn deleted_residual(residual: f64, leverage: f64) -> f64 {
    if leverage < 1.0 { residual / (1.0 - leverage) } else { 0.0 }
}

/// The residual standard deviation without each row in turn.
fn deleted_sigmas(residuals: &[f64], leverages: &[f64], rank: usize) -> Vec<f64> {
    let (total, df) = (dot(residuals, residuals), residuals.len() as f64 - rank as f64 - 1.0);
    let sigma =
        |(&residual, &leverage): (&f64, &f64)| ((total - residual * deleted_residual(residual, leverage)) / df).sqrt();
    residuals.iter().zip(leverages).map(sigma).collect()
}

/// The list that `influence` gives: for a `glm` it has both deviance and Pearson residuals.
pub(super) fn influence_of(r: &Interp, fit: &Value, with_coefficients: bool) -> Result {
    if !fit.inherits("glm") {
        return Ok(influence(r, fit, with_coefficients, "wt.res")?.build());
    }
    let pearson = used_residuals(r, &LinearFit::read(fit)?, "pearson")?;
    Ok(influence(r, fit, with_coefficients, "dev.res")?.with("pear.res", pad(fit, pearson)?).build())
}

/// Residuals of the rows that have weight, without any padding.
fn used_residuals(r: &Interp, fit: &LinearFit, kind: &str) -> Result {
    let mut unpadded = fit.value.clone();
    unpadded.assign_field("na.action", Value::Null)?;
    Ok(r.call("residuals", args![unpadded, "type" => kind])?.select_rows(&fit.used_rows().into()))
}

fn influence(r: &Interp, value: &Value, with_coefficients: bool, residual_name: &str) -> Result<Record> {
    let fit = LinearFit::read(value)?;
    let (qr, named_residuals) = (fit.qr()?, used_residuals(r, &fit, "deviance")?);
    let (residuals, rows) = (named_residuals.reals()?, qr.rows);
    if named_residuals.nrow() != rows || rows == 0 {
        bail!("non-NA residual length does not match cases used in fitting");
    }
    let (leverages, basis) = leverages(&qr);
    let labels = named_residuals.names_value().or(named_residuals.dimnames_at(0));
    let mut parts = Record::new().with("hat", padded_with(value, Value::from(&leverages[..]).with_names(labels), 0.0)?);
    if with_coefficients {
        let (triangle, mut changes) = (qr.triangle(), Vec::with_capacity(residuals.len() * fit.rank));
        let (inverse, rank) = (triangle.inverse(), triangle.rank);
        let directions = product(MatrixView::new(&basis, rows, rank), MatrixView::new(&inverse, rank, rank).t());
        for own in residuals.chunks_exact(rows) {
            let errors: Vec<f64> = own.iter().zip(&leverages).map(|(&own, &hat)| deleted_residual(own, hat)).collect();
            for column in directions.as_slice().chunks_exact(rows) {
                changes.extend(column.iter().zip(&errors).map(|(step, error)| step * error));
            }
        }
        let names = fit.names().select(&triangle.independent().to_vec().into());
        let changes = match fit.responses() {
            1 => padded_with(
                value,
                Value::matrix(changes, rows, fit.rank).with_dimnames(labels, (fit.rank > 0).then_some(names)),
                0.0,
            )?,
            count => Value::from(changes)
                .with_dim(&[rows, fit.rank, count])
                .with_attr("dimnames", [labels.into(), names, Value::from(named_residuals.dimnames_at(1))]),
        };
        parts.push("coefficients", changes);
    }
    let sigmas = residuals
        .chunks_exact(rows)
        .flat_map(|own| deleted_sigmas(own, &leverages, fit.rank))
        .collect::<Value>()
        .with_attributes(named_residuals.attributes().shape());
    let sigmas = padded_with(value, sigmas, (dot(&residuals, &residuals) / fit.df).sqrt())?;
    Ok(parts.with("sigma", sigmas).with(residual_name, pad(value, named_residuals.clone())?))
}

/// A row that was excluded has no influence, which `filler` expresses.
fn padded_with(fit: &Value, values: Value, filler: f64) -> Result {
    let mut padded = pad(fit, values)?;
    if let Some(Data::Real(cells)) = padded.data_mut() {
        cells.iter_mut().filter(|cell| crate::value::is_na_real(**cell)).for_each(|cell| *cell = filler);
    }
    Ok(padded)
}
