//! The rows that a discriminant analysis is fitted to or applied to, from a formula or from a matrix.

use crate::eval::prelude::*;
use crate::packages::base::factors::{as_factor, drop_levels};
use crate::packages::mass::calls::{arguments_of, kept_call};
use crate::packages::modelling::{Model, matching_columns, numeric_matrix, training_matrix};

pub struct Training {
    pub x: Value,
    /// A factor, which may have empty levels.
    pub grouping: Value,
    pub call: Value,
    pub model: Option<Model>,
}

impl Training {
    pub fn from_args(r: &Interp, args: &Args) -> Result<Training> {
        let generic = &args.name()[..3];
        if args.name().ends_with("formula") {
            let model = Model::from_args(r, args)?;
            let (x, grouping) = (model.predictors()?, as_factor(r, model.response()?)?);
            let call = kept_call(args, generic, "formula data ... subset na.action")?;
            return Ok(Training { x, grouping, call, model: Some(model) });
        }
        let given = args.value("x")?;
        let (mut x, mut grouping) = (numeric_matrix(r, given, "x")?, as_factor(r, args.value("grouping")?)?);
        if x.nrow() != grouping.len() {
            bail!("nrow(x) and length(grouping) are different");
        }
        if let Some(rows) = args.optional("subset")? {
            (x, grouping) = (r.call("[", args![x, rows, true, "drop" => false])?, r.call("[", args![grouping, rows])?);
        }
        let formals = if given.is_data_frame() { "x ..." } else { "x grouping ... subset na.action" };
        Ok(Training {
            x: training_matrix(r, &x, "x")?,
            grouping,
            call: kept_call(args, generic, formals)?,
            model: None,
        })
    }

    /// The training rows of a fit. Like R's, it does not keep them, so they are found again from its call.
    pub fn of_fit(r: &Interp, fit: &Value, caller: &Env) -> Result<(Value, Value)> {
        if fit.field("terms").is_some() {
            let model = Model::of_fit(r, fit)?;
            return Ok((model.predictors()?, model.response()?.clone()));
        }
        let written = arguments_of(fit.require("call")?);
        let named = |name: &str| written.iter().find(|arg| arg.label() == name);
        let grouping = named("grouping").or(written.iter().find(|arg| arg.name.is_none()));
        let (Some(x), Some(grouping)) = (named("x"), grouping) else { bail!("the fit's call names no data") };
        let (mut x, mut grouping) =
            (numeric_matrix(r, &r.eval(&x.value, caller)?, "x")?, r.eval(&grouping.value, caller)?);
        if let Some(subset) = named("subset") {
            let rows = r.eval(&subset.value, caller)?;
            (x, grouping) = (r.call("[", args![x, &rows, true, "drop" => false])?, r.call("[", args![grouping, rows])?);
        }
        Ok((x, grouping))
    }

    /// The factor without its empty levels, which get a warning.
    pub fn used_groups(&self) -> Result {
        let used = drop_levels(&self.grouping)?;
        let empty: Vec<&str> =
            self.grouping.levels().iter().filter(|level| !used.levels().contains(level)).map(Text::as_str).collect();
        match empty[..] {
            [] => {}
            [only] => warn(format!("group {only} is empty")),
            _ => warn(format!("groups {} are empty", empty.join(" "))),
        }
        if used.integers()?.contains(&NA_INTEGER) {
            bail!("missing values in 'grouping'");
        }
        Ok(used)
    }
}

/// The matrix of predictors for `newdata`, or for the training rows.
pub fn rows_to_classify(r: &Interp, fit: &Value, newdata: Option<&Value>, caller: &Env) -> Result {
    let x = match newdata {
        None => Training::of_fit(r, fit, caller)?.0,
        Some(new) if fit.field("terms").is_some() => Model::for_new_data(r, fit, new, None)?.predictors()?,
        Some(new) => new.clone(),
    };
    let means = fit.require("means")?;
    matching_columns(r, &x, "newdata", means.dimnames_at(1), means.ncol())
}
