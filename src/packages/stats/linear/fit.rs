//! `lm`: least squares for one response or several.

use std::rc::Rc;

use super::Decomposition;
use crate::eval::prelude::*;
use crate::formula::ModelMatrix;
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Problem};
use crate::packages::modelling::{Model, hint_if_ill_conditioned};

declare!(
    builtin(
        "lm",
        "formula, data, subset, weights, na.action, method = \"qr\", model = TRUE, x = FALSE, y = FALSE, qr = TRUE, \
         singular.ok = TRUE, contrasts = NULL, offset, ...",
        lm
    )
    .lazy("subset weights offset")
    .help("Fits a linear model by least squares.", "summary(lm(dist ~ speed, cars))")
);

fn lm(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&["tol"])?;
    let model = Model::from_args(r, args)?;
    match args.text("method")? {
        "model.frame" => return Ok(model.frame.to_value()),
        "qr" => {}
        other => warn(format!("method = '{other}' is not supported. Using 'qr'")),
    }
    let tolerance = args.dot("tol").and_then(Value::as_real).unwrap_or(DEFAULT_TOLERANCE);
    let mut fit = fit_model(r, &model, tolerance, args.flag("singular.ok")?)?;
    if args.flag("x")? {
        model.x.check_size()?;
        fit.assign_field("x", model.x.to_value())?;
    }
    if args.flag("y")? {
        fit.assign_field("y", r.call("model.response", args![model.frame.to_value(), "numeric"])?)?;
    }
    for part in ["model", "qr"] {
        if !args.flag(part)? {
            fit.assign_field(part, Value::Null)?;
        }
    }
    Ok(fit)
}

/// An object of class "lm", or "mlm" for several responses.
pub fn fit_model(r: &Interp, model: &Model, tolerance: f64, allow_singular: bool) -> Result {
    let response = model.response()?;
    let problem = LeastSquares {
        x: model.x.clone(),
        responses: &model.numeric_response()?,
        response_names: response.dimnames_at(1).into(),
        row_labels: model.x.row_labels.clone(),
        weights: model.weights.as_deref(),
        offset: model.offset.as_deref(),
        tolerance,
    };
    let fit = problem
        .fit(r, allow_singular)?
        .with_some("na.action", &model.frame.na_action)
        .with_some("offset", model.offset.as_deref())
        .with_some("contrasts", &model.x.contrasts)
        .with_some("xlevels", model.xlevels())
        .with("call", &model.call)
        .with("terms", &model.frame.terms.value)
        .with("model", model.frame.to_value());
    Ok(if response.ncol() > 1 { fit.class(["mlm", "lm"]) } else { fit.class("lm") })
}

/// A problem with at least one row, whose values have been checked.
pub struct LeastSquares<'a> {
    pub x: Rc<ModelMatrix>,
    /// In column order.
    pub responses: &'a [f64],
    pub response_names: Value,
    pub row_labels: Value,
    pub weights: Option<&'a [f64]>,
    pub offset: Option<&'a [f64]>,
    pub tolerance: f64,
}

impl LeastSquares<'_> {
    /// The components that `lm.fit` and `lm.wfit` return.
    pub fn fit(&self, r: &Interp, allow_singular: bool) -> Result<Record> {
        let (rows, columns, design) = (self.x.rows, self.x.columns(), self.x.blocks());
        check_length::<f64>(rows.min(4 * columns) as f64 * columns as f64)?;
        let mut responses = self.responses.to_vec();
        responses.iter_mut().zip(self.offset.into_iter().flatten().cycle()).for_each(|(y, offset)| *y -= offset);
        let Some(first) = responses.get(..rows) else { bail!("the response has no columns") };
        let problem = Problem { design: &design, response: first, weights: self.weights };
        let (solution, mut residuals) = problem.fit(self.tolerance);
        let (triangle, used_rows) = (solution.triangle, problem.used_rows(0..rows));
        if triangle.rank < columns && !allow_singular {
            bail!("singular fit encountered");
        }
        hint_if_ill_conditioned(r, &triangle);
        let mut coefficients = triangle.unpivot(&solution.coefficients, NA_REAL);
        for response in responses.chunks_exact(rows).skip(1) {
            let mut own = vec![0.0; triangle.rank];
            residuals.extend(Problem { response, ..problem }.refine(&triangle, &mut own));
            coefficients.extend(triangle.unpivot(&own, NA_REAL));
        }
        let fitted: Vec<f64> = self.responses.iter().zip(&residuals).map(|(y, residual)| y - residual).collect();
        let (rank, weights) = (triangle.rank, self.weights.map(<[f64]>::to_vec));
        let qr = solution.qr.map(Into::into).unwrap_or_default();
        let source =
            Rc::new(Decomposition { x: self.x.clone(), responses, weights, tolerance: self.tolerance, triangle, qr });
        let fit = Record::new()
            .with("coefficients", self.shaped(coefficients, columns, &self.x.names))
            .with("residuals", self.shaped(residuals, rows, &self.row_labels));
        let (fitted, effects) = (self.shaped(fitted, rows, &self.row_labels), source.effects(&self.response_names));
        let fit = match self.weights {
            _ if columns == 0 => {
                let fit = fit.with("fitted.values", fitted).with("weights", self.weights).with("rank", 0);
                return Ok(fit.with("df.residual", used_rows));
            }
            None => fit.with("effects", effects).with("rank", rank).with("fitted.values", fitted),
            Some(weights) => {
                fit.with("fitted.values", fitted).with("effects", effects).with("weights", weights).with("rank", rank)
            }
        };
        Ok(fit
            .with("assign", (!self.x.assign.is_empty()).then_some(&self.x.assign[..]))
            .with("qr", source.to_value(["qr", "qraux", "pivot", "tol", "rank"]))
            .with("df.residual", used_rows - rank))
    }

    /// A named vector for one response, and a matrix for several.
    fn shaped(&self, values: Vec<f64>, rows: usize, names: &Value) -> Value {
        let names = (rows > 0).then_some(names);
        match self.responses.len() / self.x.rows {
            1 => Value::from(values).with_names(names),
            count => Value::matrix(values, rows, count).with_dimnames(names, &self.response_names),
        }
    }
}
