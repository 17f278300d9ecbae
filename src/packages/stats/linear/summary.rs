//! `summary` and `vcov` of a linear model.

use super::LinearFit;
use crate::eval::prelude::*;
use crate::numeric::linalg::dot;
use crate::numeric::summation::sum;
use crate::packages::modelling::{coefficient_table, number_in};

declare!(
    builtin("summary.lm", "object, correlation = FALSE, symbolic.cor = FALSE, ...", |_, args| {
        let fit = LinearFit::read_single(args.value("object")?)?;
        summarise(&fit, 0, args)
    }),
    builtin("summary.mlm", "object, correlation = FALSE, symbolic.cor = FALSE, ...", summarise_each),
    builtin("coef.summary.lm", "object, ...", |_, args| args.value("object")?.dollar("coefficients")),
    builtin("vcov.lm", "object, complete = TRUE, ...", covariance),
    builtin("vcov.aov", "object, complete = FALSE, ...", covariance),
    builtin("vcov.summary.lm", "object, complete = TRUE, ...", covariance_of_summary).also("vcov.summary.glm"),
);

/// The coefficients that are not aliased, with their covariance for unit error variance.
pub struct Estimates {
    pub positions: Vec<usize>,
    pub names: Value,
    pub unscaled: Vec<f64>,
}

impl Estimates {
    pub fn of(fit: &LinearFit) -> Result<Estimates> {
        let triangle = fit.triangle()?;
        let positions = triangle.independent().to_vec();
        let names =
            fit.names().non_null().filter(|_| fit.rank > 0).map(|names| names.select(&positions.clone().into()));
        Ok(Estimates { positions, names: names.into(), unscaled: triangle.unscaled_covariance() })
    }

    pub fn errors(&self, variance: f64) -> Vec<f64> {
        self.unscaled.iter().step_by(self.positions.len() + 1).map(|unscaled| (unscaled * variance).sqrt()).collect()
    }

    /// `coefficients` are all those of one response.
    pub fn table(&self, coefficients: &[f64], variance: f64, df: Option<f64>) -> Value {
        let estimates: Vec<f64> = self.positions.iter().map(|&at| coefficients[at]).collect();
        coefficient_table(&self.names, &estimates, &self.errors(variance), df)
    }

    pub fn covariance(&self, variance: f64) -> Value {
        self.square(self.unscaled.iter().map(|unscaled| unscaled * variance).collect())
    }

    pub fn correlation(&self) -> Value {
        let errors = self.errors(1.0);
        let products = errors.iter().flat_map(|a| errors.iter().map(move |b| a * b));
        self.square(self.unscaled.iter().zip(products).map(|(covariance, product)| covariance / product).collect())
    }

    fn square(&self, values: Vec<f64>) -> Value {
        Value::matrix(values, self.positions.len(), self.positions.len()).with_dimnames(&self.names, &self.names)
    }

    /// Which of the fit's coefficients are missing here.
    pub fn aliased(&self, fit: &LinearFit) -> Value {
        let mut aliased = vec![true; fit.columns];
        self.positions.iter().for_each(|&at| aliased[at] = false);
        Value::from(aliased).with_names(fit.names())
    }
}

pub fn with_correlation(summary: Record, estimates: &Estimates, args: &Args) -> Result<Record> {
    if !args.flag("correlation")? {
        return Ok(summary);
    }
    Ok(summary.with("correlation", estimates.correlation()).with("symbolic.cor", args.flag("symbolic.cor")?))
}

fn summarise(fit: &LinearFit, response: usize, args: &Args) -> Result {
    let (estimates, rows) = (Estimates::of(fit)?, response * fit.rows..(response + 1) * fit.rows);
    let unexplained = fit.residual_product(response, response);
    let variance = unexplained / fit.df;
    let (explained, size) = explained_sum_of_squares(fit, response)?;
    if fit.df > 0.0 && variance < size * 1e-30 {
        warn("essentially perfect fit: summary may be unreliable");
    }
    let residuals = match fit.value.field("residuals") {
        Some(plain) if fit.weights.is_none() && fit.responses() == 1 => plain.clone(),
        _ => {
            let weighted = fit.residuals[rows].iter().enumerate().map(|(row, value)| value * fit.weight(row).sqrt());
            weighted.collect::<Value>().with_names(fit.row_labels())
        }
    };
    let summary = Record::new()
        .with("call", fit.value.field("call"))
        .with("terms", fit.value.field("terms"))
        .with_some("weights", fit.value.field("weights"))
        .with("residuals", residuals)
        .with("coefficients", estimates.table(&fit.coefficients[response * fit.columns..], variance, Some(fit.df)))
        .with("aliased", estimates.aliased(fit))
        .with("sigma", variance.sqrt())
        .with("df", [fit.rank, fit.df as usize, fit.columns]);
    let intercept = f64::from(fit.has_intercept());
    let model_df = fit.rank as f64 - intercept;
    let summary = if model_df > 0.0 {
        let share = explained / (explained + unexplained);
        let statistic = Value::from([explained / model_df / variance, model_df, fit.df]);
        summary
            .with("r.squared", share)
            .with("adj.r.squared", 1.0 - (1.0 - share) * ((model_df + fit.df) / fit.df))
            .with("fstatistic", statistic.with_names(["value", "numdf", "dendf"]))
    } else {
        summary.with("r.squared", 0.0).with("adj.r.squared", 0.0)
    };
    let summary = with_correlation(summary.with("cov.unscaled", estimates.covariance(1.0)), &estimates, args)?;
    Ok(summary.with_some("na.action", fit.value.field("na.action")).class("summary.lm"))
}

/// About the mean if there is an intercept, else about zero. Also the mean square of the fitted values.
fn explained_sum_of_squares(fit: &LinearFit, response: usize) -> Result<(f64, f64)> {
    let own = Positions::Span(response * fit.rows..(response + 1) * fit.rows);
    let mut fitted = own.gather(&fit.value.require("fitted.values")?.reals()?);
    let offset = fit.value.field("offset").unwrap_or(&Value::Null).reals()?;
    fitted.iter_mut().zip(offset.iter()).for_each(|(value, offset)| *value -= offset);
    let total = |values: &[f64]| fit.weights.as_ref().map_or_else(|| sum(values), |weights| dot(weights, values));
    let weight = fit.weights.as_deref().map_or(fit.rows as f64, sum);
    let centre = if fit.has_intercept() { total(&fitted) / weight } else { 0.0 };
    fitted.iter_mut().for_each(|value| *value = (*value - centre).powi(2));
    let explained = total(&fitted);
    Ok((explained, explained / weight + centre * centre))
}

fn summarise_each(_: &Interp, args: &mut Args) -> Result {
    let fit = LinearFit::read(args.value("object")?)?;
    let mut summaries = Record::new();
    for (at, name) in fit.response_names("Y").into_iter().enumerate() {
        let mut summary = summarise(&fit, at, args)?;
        if let Some(call) = summary.field("call").and_then(Value::as_call)
            && let Some([_, right]) = call.arg("formula").and_then(|formula| formula.call_args("~"))
        {
            let formula = Value::call("~", [Value::symbol(&name), right.value.clone()]);
            let call = crate::packages::stats::formulas::with_argument(call.clone(), Tagged::named("formula", formula));
            summary.assign_field("call", call)?;
        }
        summaries.push(format!("Response {name}"), summary);
    }
    Ok(summaries.class("listof"))
}

fn covariance(_: &Interp, args: &mut Args) -> Result {
    let fit = LinearFit::read(args.value("object")?)?;
    let estimates = Estimates::of(&fit)?;
    let shape = |matrix: Value| -> Result {
        if args.flag("complete")? { with_aliased(&matrix, &estimates.aliased(&fit)) } else { Ok(matrix) }
    };
    if fit.responses() == 1 {
        return shape(estimates.covariance(fit.sum_of_squares() / fit.df));
    }
    // The Kronecker product of the residual covariance and the unscaled one.
    let unscaled = shape(estimates.covariance(1.0))?;
    let (inner, count, values) = (unscaled.nrow(), fit.responses(), unscaled.reals()?);
    let (size, names) = (inner * count, unscaled.dimnames_at(0).map_or(&[][..], Value::strings));
    let errors: Vec<f64> = (0..count * count).map(|at| fit.residual_product(at % count, at / count) / fit.df).collect();
    let entry = |(row, column): (usize, usize)| {
        errors[row / inner * count + column / inner] * values[row % inner * inner + column % inner]
    };
    let cells: Value =
        (0..check_length::<f64>(size as f64 * size as f64)?).map(|at| entry((at % size, at / size))).collect();
    let given = fit.value.require("coefficients")?.dimnames_at(1);
    let response = |at: usize| given.map_or(Text::EMPTY, |names| names.label_at(at));
    let labels: Value =
        (0..count).flat_map(|at| names.iter().map(move |name| format!("{}:{name}", response(at)))).collect();
    Ok(Value::matrix(cells, size, size).with_dimnames(&labels, &labels))
}

fn covariance_of_summary(_: &Interp, args: &mut Args) -> Result {
    let summary = args.value("object")?;
    let unscaled = summary.require("cov.unscaled")?;
    let variance = if summary.field("sigma").is_some() {
        number_in(summary, "sigma")?.powi(2)
    } else {
        number_in(summary, "dispersion")?
    };
    let scaled: Value = unscaled.reals()?.iter().map(|value| value * variance).collect();
    let scaled = scaled.with_attributes(unscaled.attributes().clone());
    if args.flag("complete")? { with_aliased(&scaled, summary.require("aliased")?) } else { Ok(scaled) }
}

/// For each coefficient, its row among those that are not aliased.
pub(super) fn rows_of_estimates(aliased: &Value) -> Result<Positions> {
    let mut next = 0..;
    let row = |&flag: &i32| if flag == 0 { next.next() } else { None }.unwrap_or(crate::value::NA_POSITION);
    Ok(aliased.logicals()?.iter().map(row).collect::<Vec<_>>().into())
}

/// A covariance matrix with rows and columns of `NA` for the aliased coefficients.
fn with_aliased(covariance: &Value, aliased: &Value) -> Result {
    let rows = rows_of_estimates(aliased)?;
    if !covariance.is_matrix() || rows.iter().filter(|&row| row < covariance.nrow()).count() != covariance.nrow() {
        bail!("invalid summary: its components do not belong together");
    }
    Ok(covariance
        .select_cells(&[rows.clone(), rows], false)
        .with_dimnames(aliased.names_value(), aliased.names_value()))
}
