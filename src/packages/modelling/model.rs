//! A model ready to be fitted: its frame, matrix, weights and offset.

use std::borrow::Cow;
use std::rc::Rc;

use super::checks::{check_finite, hint_about_powers};
use super::{Request, labelled};
use crate::eval::prelude::*;
use crate::formula::{Frame, ModelMatrix, Terms};
use crate::numeric::least_squares::RowBlocks;

pub struct Model {
    pub frame: Frame,
    pub x: Rc<ModelMatrix>,
    pub weights: Option<Vec<f64>>,
    pub offset: Option<Vec<f64>>,
    pub call: Value,
}

impl Model {
    /// The model that a fitter's `formula` and the arguments of a [`Request`] describe.
    pub fn from_args(r: &Interp, args: &Args) -> Result<Model> {
        let request = Request::from_args(args)?;
        match request.options.data.non_null().filter(|_| !args.has("formula")) {
            Some(table) => {
                let (table, mut request) = (table.clone(), request);
                request.options.data = Value::Null;
                Model::new(r, &table, request)
            }
            None => Model::new(r, args.value("formula")?, request),
        }
    }

    /// Refuses what no fitter can use: no rows, values that are not finite, negative weights.
    pub fn new(r: &Interp, formula: &Value, request: Request) -> Result<Model> {
        let frame = request.frame(r, formula)?;
        if frame.rows() == 0 {
            bail!("0 (non-NA) cases");
        } else if !frame.is_finite {
            let is_read = |at: usize| !frame.terms.predictors().contains(&at) || frame.terms.uses(at);
            let offsets = frame.terms.calls_of("offset");
            for at in (0..frame.columns.len()).filter(|&at| is_read(at)).chain(offsets) {
                check_finite(&frame.columns[at], &frame.names[at], &frame.row_labels())?;
            }
        }
        hint_about_powers(r, &frame.terms.value);
        let contrasts = if request.contrasts.is_list() { &request.contrasts } else { &Value::Null };
        if contrasts.len() != request.contrasts.len() {
            warn("non-list contrasts argument ignored");
        }
        for (name, _) in contrasts.named_items().filter(|(name, _)| frame.column(name).is_none()) {
            warn(format!("variable '{name}' is absent, its contrast will be ignored"));
        }
        Model::from_frame(r, frame, contrasts, request.call)
    }

    pub fn from_frame(r: &Interp, frame: Frame, contrasts: &Value, call: Value) -> Result<Model> {
        let weights = match frame.column("(weights)") {
            Some(weights) if weights.is_numeric() && weights.len() == frame.rows() => Some(weights.reals()?.to_vec()),
            Some(_) => bail!("'weights' must be a numeric vector"),
            None => None,
        };
        if weights.iter().flatten().any(|&weight| weight < 0.0) {
            bail!("missing or negative weights not allowed");
        }
        let x = Rc::new(ModelMatrix::new(r, &frame, contrasts)?);
        Ok(Model { offset: frame.offset()?, frame, x, weights, call })
    }

    /// The model of a fit again, on its training rows.
    pub fn of_fit(r: &Interp, fit: &Value) -> Result<Model> {
        let contrasts = fit.field("contrasts").unwrap_or(&Value::Null);
        Model::from_frame(r, frame_of_fit(r, fit)?, contrasts, fit.field("call").into())
    }

    pub fn response(&self) -> Result<&Value> {
        match self.frame.response() {
            Some(response) => Ok(response),
            None => bail!("the formula has no response: write it as y ~ x"),
        }
    }

    /// The response as numbers, in column order if it is a matrix.
    pub fn numeric_response(&self) -> Result<Cow<'_, [f64]>> {
        let response = self.response()?;
        if response.is_factor() || !response.type_of().is_number() {
            let kind = if response.is_factor() { "a factor" } else { "text" };
            let hint = "for classes use glm(family = binomial) or multinom; for numbers, as.numeric(as.character(y))";
            let message = format!("the response '{}' must be numeric, and is {kind}", self.frame.names[0]);
            return Err(Error::new(message).with_hint(hint.to_string()));
        }
        response.reals()
    }

    /// The model matrix without its intercept, labelled.
    pub fn predictors(&self) -> Result {
        self.x.check_size()?;
        let (rows, first) = (self.x.rows, usize::from(self.x.has_intercept));
        let names = self.x.names.strings().get(first..).unwrap_or_default();
        Ok(labelled(
            Value::matrix(self.x.to_vec().split_off(first * rows), rows, names.len()),
            self.frame.row_labels(),
            names,
        ))
    }

    /// What is left for the predictors to explain, for fitters that take one response.
    pub fn response_less_offset(&self) -> Result<Cow<'_, [f64]>> {
        let response = self.numeric_response()?;
        if response.len() != self.x.rows {
            bail!("the response '{}' must be one column", self.frame.names[0]);
        }
        let less = |offset: &Vec<f64>| response.iter().zip(offset).map(|(y, offset)| y - offset).collect();
        Ok(self.offset.as_ref().map(less).unwrap_or(response))
    }

    /// For fitters that have no answer for `y ~ 0`.
    pub fn require_columns(&self) -> Result<()> {
        if self.x.columns() == 0 {
            bail!("the model {} is empty: it has no predictor and no intercept", self.frame.terms.value.deparsed());
        }
        self.x.check_size().map(drop)
    }

    /// `X b` plus the offset, for each column of `coefficients`. Aliased (`NA`) coefficients count as zero.
    pub fn linear_predictor(&self, coefficients: &[f64]) -> Result<Vec<f64>> {
        let (columns, blocks) = (self.x.columns(), self.x.blocks());
        if !coefficients.len().is_multiple_of(columns) {
            bail!("the model has {columns} columns but {} coefficients", coefficients.len());
        } else if coefficients.is_empty() {
            return Ok(self.offset.clone().unwrap_or_else(|| vec![0.0; self.x.rows]));
        }
        let usable: Vec<f64> = coefficients.iter().map(|&value| if value.is_nan() { 0.0 } else { value }).collect();
        let mut sums: Vec<f64> = usable.chunks_exact(columns).flat_map(|column| blocks.times(column)).collect();
        sums.iter_mut().zip(self.offset.iter().flatten().cycle()).for_each(|(sum, offset)| *sum += offset);
        Ok(sums)
    }

    /// The levels of the predictors that are factors or text, which new data must keep to.
    pub fn xlevels(&self) -> Value {
        levels_by_name(&self.frame, &self.x)
    }

    /// Appends the components by which the shared methods find their way back to the model.
    pub fn describe(&self, fit: Record) -> Record {
        fit.with_some("na.action", &self.frame.na_action)
            .with_some("contrasts", &self.x.contrasts)
            .with_some("xlevels", self.xlevels())
            .with("call", &self.call)
            .with("terms", &self.frame.terms.value)
    }
}

/// R's `.getXlevels`.
pub fn levels_by_name(frame: &Frame, x: &ModelMatrix) -> Value {
    let predictors = frame.terms.predictors();
    if predictors.is_empty() {
        return Value::Null;
    }
    let has_levels = |at: &usize| frame.columns[*at].type_of() != Type::Logical;
    let levels = predictors.filter(has_levels).filter_map(|at| Some((&frame.names[at], x.levels_of(at)?.clone())));
    levels.collect::<Record>().build()
}

/// The frame that a fit kept, or else the one that its call gives now.
pub fn frame_of_fit(r: &Interp, fit: &Value) -> Result<Frame> {
    let terms = Terms::of(fit.require("terms")?, &Value::Null)?;
    if let Some(kept) = fit.field("model").filter(|kept| kept.is_data_frame()) {
        return Frame::from_value(kept, terms);
    }
    let mut request = Request::from_call(r, fit.require("call")?, &terms.env())?;
    request.options.levels = fit.field("xlevels").into();
    request.frame(r, &terms.value)
}
