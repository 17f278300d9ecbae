//! `predict` for linear models: values, standard errors, intervals and the contributions of terms.

use super::LinearFit;
use crate::eval::prelude::*;
use crate::numeric::distributions::{Distribution, Student, Tail};
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Qr, RowBlocks};
use crate::numeric::linalg::{dot, norm};
use crate::numeric::summation::mean;
use crate::packages::modelling::{Model, new_data, pad};
use crate::packages::stats::formulas::confidence_level;

declare!(
    builtin(
        "predict.lm",
        "object, newdata, se.fit = FALSE, scale = NULL, df = Inf, \
         interval = c(\"none\", \"confidence\", \"prediction\"), level = 0.95, type = c(\"response\", \"terms\"), \
         terms = NULL, na.action = na.pass, pred.var = res.var/weights, weights = 1, \
         rankdeficient = c(\"warnif\", \"simple\", \"non-estim\", \"NA\", \"NAwarn\"), \
         tol = 1e-06, verbose = FALSE, ...",
        predict
    )
    .lacks("verbose")
);

/// Rows whose standard errors are computed at once.
const BLOCK_ROWS: usize = 256;

/// A fit and the rows for which it is to predict.
pub struct Prediction<'a> {
    pub fit: LinearFit<'a>,
    pub model: Model,
    pub is_new: bool,
}

/// Predictions and, if they were asked for, their variances for unit error variance.
pub struct Spread {
    pub values: Value,
    pub variances: Option<Vec<f64>>,
}

impl<'a> Prediction<'a> {
    /// Reads `object`, `newdata` and `na.action`.
    pub fn from_args(r: &Interp, args: &'a Args) -> Result<Self> {
        let (value, newdata) = (args.value("object")?, new_data(r, args)?);
        let model = match &newdata {
            Some(rows) => Model::for_new_data(r, value, rows, args.given("na.action").cloned())?,
            None => Model::of_fit(r, value)?,
        };
        let fit = LinearFit::read(value)?;
        if model.x.columns() != fit.columns {
            bail!("the data give {} columns, but the fit has {} coefficients", model.x.columns(), fit.columns);
        }
        Ok(Prediction { fit, model, is_new: newdata.is_some() })
    }

    /// Pads the training rows for `na.exclude`.
    pub fn finish(&self, values: Value) -> Result {
        if self.is_new { Ok(values) } else { pad(self.fit.value, values) }
    }

    /// The linear predictor. `doubtful` says what to do with rows that a rank-deficient fit cannot determine.
    pub fn linear(&self, with_variances: bool, doubtful: &str, tolerance: f64) -> Result<Spread> {
        let (mut values, labels) = (self.model.linear_predictor(&self.fit.coefficients)?, &self.model.x.row_labels);
        let variances = with_variances.then(|| self.variances(&vec![Some(0.0); self.fit.columns])).transpose()?;
        if self.fit.responses() > 1 {
            let names = self.fit.value.require("coefficients")?.dimnames_at(1);
            let values = Value::matrix(values, self.model.x.rows, self.fit.responses()).with_dimnames(labels, names);
            return Ok(Spread { values, variances });
        }
        let is_deficient = self.is_new && self.fit.rank < self.fit.columns;
        let rows = if is_deficient && doubtful != "simple" { self.undetermined_rows(tolerance)? } else { Vec::new() };
        match doubtful {
            "simple" if is_deficient => warn("prediction from rank-deficient fit"),
            _ if rows.is_empty() => {}
            "warnif" => warn("prediction from rank-deficient fit; attr(*, \"non-estim\") has doubtful cases"),
            "NAwarn" => warn("prediction from rank-deficient fit: NAs produced for non-estimable cases"),
            _ => {}
        }
        let mut marked = None;
        if doubtful.starts_with("NA") {
            rows.iter().for_each(|&row| values[row] = NA_REAL);
        } else if !rows.is_empty() {
            marked = Some(rows.iter().map(|row| row + 1).collect::<Value>().with_names(labels.select(&rows.into())));
        }
        Ok(Spread {
            values: Value::from(values)
                .with_names((!labels.is_empty()).then_some(labels))
                .with_attr("non-estim", marked),
            variances,
        })
    }

    /// The rows that do not obey the linear relations among the training columns.
    fn undetermined_rows(&self, tolerance: f64) -> Result<Vec<usize>> {
        let (fit, triangle) = (&self.fit, self.fit.triangle()?);
        let mut relations = Vec::new();
        for (coefficients, &aliased) in fit.dependencies()?.iter().zip(&triangle.pivot[fit.rank..]) {
            let mut relation = triangle.unpivot(coefficients, 0.0);
            relation[aliased] = -1.0;
            relations.extend(relation);
        }
        let count = fit.columns - fit.rank;
        let basis = Qr::new(relations, fit.columns, count, DEFAULT_TOLERANCE).q(count);
        let mut rows = Vec::new();
        self.for_each_block(&(0..fit.columns).collect::<Vec<_>>(), &mut |start, block| {
            for (at, row) in (start..).zip(block.chunks_exact(fit.columns)) {
                let departure: Vec<f64> = basis.chunks_exact(fit.columns).map(|relation| dot(relation, row)).collect();
                rows.extend((norm(&departure) > tolerance * norm(row)).then_some(at));
            }
        });
        Ok(rows)
    }

    /// Calls `visit` with the first row of each block, and these columns of the block laid out row by row.
    fn for_each_block(&self, columns: &[usize], visit: &mut dyn FnMut(usize, &mut [f64])) {
        let (design, rows) = (self.model.x.blocks(), self.model.x.rows);
        for start in (0..rows).step_by(BLOCK_ROWS) {
            let mut scratch = vec![0.0; BLOCK_ROWS.min(rows - start)];
            let mut block = vec![0.0; scratch.len() * columns.len()];
            for (at, &column) in columns.iter().enumerate() {
                let values = design.block(column, start, &mut scratch);
                block[at..].iter_mut().step_by(columns.len()).zip(values).for_each(|(cell, value)| *cell = *value);
            }
            visit(start, &mut block);
        }
    }

    /// `x' (X'WX)^-1 x` for each row `x`, over the columns that have a centre and with that centre subtracted.
    fn variances(&self, centres: &[Option<f64>]) -> Result<Vec<f64>> {
        let (triangle, mut variances) = (self.fit.triangle()?, vec![0.0; self.model.x.rows]);
        self.for_each_block(triangle.independent(), &mut |start, block| {
            for (cell, &column) in block.iter_mut().zip(triangle.independent().iter().cycle()) {
                *cell = centres[column].map_or(0.0, |centre| *cell - centre);
            }
            triangle.solve_transposed(block);
            let rows = block.chunks_exact(triangle.rank.max(1));
            variances[start..].iter_mut().zip(rows).for_each(|(variance, row)| *variance = dot(row, row));
        });
        Ok(variances)
    }

    /// The contribution of each term that `chosen` picks, about its mean in the training rows.
    pub fn by_term(&self, r: &Interp, chosen: &Value, with_variances: bool) -> Result<Spread> {
        let (fit, x) = (LinearFit::read_single(self.fit.value)?, &self.model.x);
        let training = if self.is_new { Model::of_fit(r, fit.value)?.x } else { x.clone() };
        let (design, mut scratch) = (training.blocks(), vec![0.0; training.rows]);
        let centre = |at: usize| if x.has_intercept { mean(design.block(at, 0, &mut scratch)) } else { 0.0 };
        let centres: Vec<f64> = (0..training.columns()).map(centre).collect();
        let usable: Vec<f64> = fit.coefficients.iter().map(|&value| if value.is_nan() { 0.0 } else { value }).collect();
        let labels = Value::from(self.model.frame.terms.labels());
        let chosen =
            Positions::resolve_within(chosen.non_null().unwrap_or(&Value::Missing), labels.len(), Some(&labels))?;
        let (mut values, mut variances) = (Vec::new(), Vec::new());
        for term in chosen.iter() {
            let is_own = |at: usize| x.assign[at] == term.wrapping_add(1);
            let own: Vec<f64> = (0..fit.columns).map(|at| if is_own(at) { usable[at] } else { 0.0 }).collect();
            let level = dot(&own, &centres);
            values.extend(x.blocks().times(&own).into_iter().map(|value| value - level));
            if with_variances {
                variances.extend(
                    self.variances(&(0..fit.columns).map(|at| is_own(at).then_some(centres[at])).collect::<Vec<_>>())?,
                );
            }
        }
        let values = Value::matrix(values, x.rows, chosen.len())
            .with_dimnames(&x.row_labels, (!chosen.is_empty()).then(|| labels.select(&chosen)));
        Ok(Spread {
            values: values.with_attr("constant", dot(&usable, &centres)),
            variances: with_variances.then_some(variances),
        })
    }
}

impl Spread {
    /// The standard errors, in the shape of the predictions.
    pub fn errors(&self, variance: f64) -> Value {
        let errors: Value = self.variances.iter().flatten().map(|unscaled| (unscaled * variance).sqrt()).collect();
        errors.with_attributes(self.values.attributes().shape())
    }
}

fn predict(r: &Interp, args: &mut Args) -> Result {
    let (interval, with_errors) = (args.choice("interval")?, args.flag("se.fit")?);
    let (by_term, with_variances) = (args.choice("type")? == "terms", with_errors || interval != "none");
    let prediction = Prediction::from_args(r, args)?;
    let spread = if by_term {
        prediction.by_term(r, args.value("terms")?, with_variances)?
    } else {
        prediction.linear(with_variances, args.choice("rankdeficient")?, args.real("tol")?)?
    };
    let values = prediction.finish(spread.values.clone())?.with_attr("constant", spread.values.attr("constant"));
    if !with_variances {
        return Ok(values);
    }
    let fit = LinearFit::read_single(prediction.fit.value)?;
    let (variance, df) = match args.optional("scale")? {
        Some(_) => (args.real("scale")?.powi(2), args.value("df")?),
        None => (fit.sum_of_squares() / fit.df, fit.value.require("df.residual")?),
    };
    let mut errors = spread.errors(variance);
    if !by_term && (errors.len() == 1 || (!prediction.is_new && fit.weights.is_none())) {
        errors = errors.without_attributes();
    }
    let errors = prediction.finish(errors)?;
    let mut result = Record::new().with("fit", &values).with("se.fit", &errors);
    if interval != "none" {
        let noise = if interval == "prediction" { noise(r, args, &prediction, variance)? } else { vec![0.0] };
        let multiple =
            Student::new(df.real_or_na()).quantile((1.0 - confidence_level(args, "level")?) / 2.0, Tail::LOWER);
        let centres = spread.values.reals()?;
        let limit = |sign: f64| -> Vec<f64> {
            let spreads = spread
                .variances
                .iter()
                .flatten()
                .zip(noise.iter().cycle())
                .map(|(own, noise)| (own * variance + noise).sqrt());
            centres.iter().zip(spreads).map(|(centre, spread)| centre + sign * multiple * spread).collect()
        };
        if by_term {
            let shaped = |sign: f64| {
                prediction.finish(Value::from(limit(sign)).with_attributes(spread.values.attributes().clone()))
            };
            result = result.with("lwr", shaped(1.0)?).with("upr", shaped(-1.0)?);
        } else {
            let table = Value::matrix([&centres[..], &limit(1.0), &limit(-1.0)].concat(), centres.len(), 3);
            let table = prediction.finish(table.with_dimnames(spread.values.names_value(), ["fit", "lwr", "upr"]))?;
            if !with_errors {
                return Ok(table);
            }
            result = Record::new().with("fit", table).with("se.fit", errors);
        }
    }
    Ok(result.with("df", df).with("residual.scale", variance.sqrt()).build())
}

/// The variance of a new response in each row, or in all of them.
fn noise(r: &Interp, args: &Args, prediction: &Prediction, variance: f64) -> Result<Vec<f64>> {
    if !prediction.is_new {
        warn("predictions on current data refer to _future_ responses\n");
    }
    let weights = match (args.given("weights"), prediction.fit.value.field("weights")) {
        _ if args.has("pred.var") => return per_row(args.reals("pred.var")?.into_owned(), prediction),
        (Some(formula), _) if formula.inherits("formula") => {
            let data = args.optional("newdata")?.cloned().unwrap_or_else(|| prediction.model.frame.to_value());
            r.eval(crate::formula::sides(formula)?.1, &Env::from_list(&data, &crate::formula::environment_of(formula)))?
        }
        (Some(given), _) => given.clone(),
        (None, Some(own)) if !prediction.is_new => {
            warn("assuming prediction variance inversely proportional to weights used for fitting\n");
            own.clone()
        }
        (None, own) => {
            if own.is_some() {
                warn("Assuming constant prediction variance even though model fit is weighted\n");
            }
            1.0.into()
        }
    };
    per_row(weights.reals()?.iter().map(|weight| variance / weight).collect(), prediction)
}

fn per_row(variances: Vec<f64>, prediction: &Prediction) -> Result<Vec<f64>> {
    if variances.len() != 1 && variances.len() != prediction.model.x.rows {
        bail!("'weights' and 'pred.var' must have one value, or one for each row that is predicted");
    }
    Ok(variances)
}
