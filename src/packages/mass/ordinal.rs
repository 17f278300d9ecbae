//! `polr`: fitting a regression of ordered classes, and profiling it.

use crate::eval::prelude::*;
use crate::numeric::distributions::normal_quantile;
use crate::numeric::linalg::Matrix;
use crate::numeric::optimise::bfgs::{Settings, minimise};
use crate::numeric::ordinal::{Latent, Ordinal, parameters};
use crate::packages::modelling::{Model, ProfileGrid, interval_table, labelled, number_in};
use crate::packages::stats::formulas::{chosen_coefficients, confidence_level};

declare!(
    builtin(
        "polr",
        r#"formula, data, weights, start, ..., subset, na.action, contrasts = NULL, Hess = FALSE, model = TRUE,
           method = c("logistic", "probit", "loglog", "cloglog", "cauchit"), control = list()"#,
        fit
    )
    .lazy("weights subset")
    .help("Proportional odds regression of an ordered factor.", "polr(Sat ~ Infl, housing, Freq)"),
    builtin("confint.polr", "object, parm, level = 0.95, trace = FALSE, ...", intervals).lacks("trace"),
);

const SETTINGS: Settings = Settings {
    max_iterations: 100,
    absolute_tolerance: f64::NEG_INFINITY,
    relative_tolerance: 1.490_116_119_384_765_6e-8,
};

pub fn latent_of(method: &str) -> Latent {
    match method {
        "probit" => Latent::Normal,
        "loglog" => Latent::LargestExtreme,
        "cloglog" => Latent::SmallestExtreme,
        "cauchit" => Latent::Cauchy,
        _ => Latent::Logistic,
    }
}

/// The columns of a model that have these names.
pub fn columns_named(model: &Model, names: &[Text]) -> Matrix {
    let kept: Vec<usize> = (0..model.x.columns()).filter(|&at| names.contains(&model.x.names.label_at(at))).collect();
    Matrix::from_vec(model.x.rows, model.x.columns(), model.x.to_vec()).select_columns(&kept)
}

/// A model's rows as the likelihood reads them.
pub struct Rows {
    x: Matrix,
    classes: Vec<usize>,
    weights: Vec<f64>,
    offset: Vec<f64>,
    latent: Latent,
}

impl Rows {
    fn new(model: &Model, names: &[Text], latent: Latent) -> Result<Rows> {
        let response = model.response()?;
        if !response.is_factor() {
            bail!("response must be a factor");
        } else if response.levels().len() < 3 {
            bail!("response must have 3 or more levels");
        }
        Ok(Rows {
            x: columns_named(model, names),
            classes: response.integers()?.iter().map(|&code| code as usize - 1).collect(),
            weights: model.weights.clone().unwrap_or_else(|| vec![1.0; model.x.rows]),
            offset: model.offset.clone().unwrap_or_else(|| vec![0.0; model.x.rows]),
            latent,
        })
    }

    /// The rows of a fit, and its parameters.
    pub fn of_fit(r: &Interp, fit: &Value) -> Result<(Rows, Vec<f64>)> {
        let (coefficients, cuts, model) = (fit.require("coefficients")?, fit.require("zeta")?, Model::of_fit(r, fit)?);
        let latent = latent_of(&fit.require("method")?.label_at(0));
        let rows = Rows::new(&model, coefficients.names().unwrap_or_default(), latent)?;
        if rows.x.ncols() != coefficients.len() || model.response()?.levels().len() != cuts.len() + 1 {
            bail!("the data of this fit have changed");
        }
        Ok((rows, parameters(&coefficients.reals()?, &cuts.reals()?)))
    }

    pub fn likelihood(&self) -> Ordinal<'_> {
        Ordinal {
            x: (&self.x).into(),
            classes: &self.classes,
            weights: &self.weights,
            offset: &self.offset,
            latent: self.latent,
        }
    }

    /// The slopes of a binary regression that splits the classes in the middle (`NA` if aliased), and cuts that are
    /// spaced as if the classes were equally common.
    fn first_guess(&self, r: &Interp, levels: usize) -> Result<(Vec<f64>, Vec<f64>)> {
        let (link, unit) = match self.latent {
            Latent::Logistic => ("logit", 1.0),
            Latent::Cauchy => ("cauchit", 1.7),
            _ => ("probit", 1.7),
        };
        let is_upper: Value = self.classes.iter().map(|&class| f64::from(class >= levels / 2)).collect();
        let design = self.x.clone().insert_column(0, 1.0);
        let given = args![design, is_upper, &self.weights[..], "offset" => &self.offset[..], "family" => r.call("binomial", args![link])?];
        let split = r.call("glm.fit", given)?;
        if !split.require("converged")?.is_true() {
            bail!("attempt to find suitable starting values failed");
        }
        let mut slopes = split.dollar("coefficients")?.into_reals()?;
        let (intercept, odds) = (slopes.remove(0), |cut: usize| (cut as f64 / (levels - cut) as f64).ln() / unit);
        Ok((slopes, (1..levels).map(|cut| odds(cut) - odds(levels / 2) - intercept).collect()))
    }
}

fn settings_in(control: &Value) -> Result<Settings> {
    if let Some((other, _)) = control.named_items().find(|(name, _)| !matches!(*name, "maxit" | "reltol")) {
        bail!("yhat's polr() lacks the control '{other}'");
    }
    let given = |name: &str| control.field(name).and_then(Value::as_real);
    Ok(Settings {
        max_iterations: given("maxit").map_or(SETTINGS.max_iterations, |limit| limit as usize),
        relative_tolerance: given("reltol").unwrap_or(SETTINGS.relative_tolerance),
        ..SETTINGS
    })
}

fn fit(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&[])?;
    let (model, method) = (Model::from_args(r, args)?, args.choice("method")?);
    if !model.x.has_intercept {
        warn("an intercept is needed and assumed");
    }
    let mut names = model.x.names.strings()[usize::from(model.x.has_intercept)..].to_vec();
    let (mut rows, levels) = (Rows::new(&model, &names, latent_of(method))?, model.response()?.levels());
    let (mut slopes, cuts) = match args.optional("start")?.map(Value::reals).transpose()? {
        None => rows.first_guess(r, levels.len())?,
        Some(start) if start.len() + 1 != names.len() + levels.len() => bail!("'start' is not of the correct length"),
        Some(start) => (start[..names.len()].to_vec(), start[names.len()..].to_vec()),
    };
    if slopes.iter().any(|slope| slope.is_nan()) {
        warn("design appears to be rank-deficient, so dropping some coefs");
        (names, slopes) = names.into_iter().zip(slopes).filter(|(_, slope)| !slope.is_nan()).unzip();
        rows.x = columns_named(&model, &names);
    }
    let (mut likelihood, mut point) = (rows.likelihood(), parameters(&slopes, &cuts));
    let outcome = minimise(&mut likelihood, &mut point, settings_in(args.value("control")?)?)?;
    let (cuts, predictors) = (likelihood.cuts(&point), likelihood.predictors(&point));
    let cut_names: Vec<Text> = levels.windows(2).map(|pair| format!("{}|{}", pair[0], pair[1]).into()).collect();
    let (all_names, cases) = (Value::from([&names[..], &cut_names].concat()), rows.weights.iter().sum::<f64>());
    let hessian = args.flag("Hess")?.then(|| likelihood.hessian(&point)).transpose()?;
    let counts = Value::from([outcome.value_count, outcome.gradient_count]);
    let fit = Record::new()
        .with("coefficients", Value::from(&point[..names.len()]).with_names((!names.is_empty()).then_some(&names[..])))
        .with("zeta", Value::from(&cuts[..]).with_names(cut_names))
        .with("deviance", 2.0 * outcome.value)
        .with(
            "fitted.values",
            labelled(rows.latent.probabilities(&predictors, &cuts), model.frame.row_labels(), levels),
        )
        .with("lev", levels)
        .with("terms", &model.frame.terms.value)
        .with("df.residual", cases - point.len() as f64)
        .with("edf", point.len())
        .with("n", cases)
        .with("nobs", cases)
        .with("call", &model.call)
        .with("method", method)
        .with("convergence", i32::from(!outcome.converged))
        .with("niter", counts.with_names(["f.evals.function", "g.evals.gradient"]))
        .with("lp", Value::from(predictors).with_names(model.frame.row_labels()))
        .with_some("Hessian", hessian.map(|hessian| labelled(hessian, &all_names, &all_names)))
        .with_some("model", args.flag("model")?.then(|| model.frame.to_value()))
        .with_some("na.action", &model.frame.na_action)
        .with_some("contrasts", &model.x.contrasts)
        .with("xlevels", model.xlevels());
    Ok(fit.class("polr"))
}

fn intervals(r: &Interp, args: &mut Args) -> Result {
    let (fit, level) = (args.value("object")?, confidence_level(args, "level")?);
    let ((rows, point), least) = (Rows::of_fit(r, fit)?, number_in(fit, "deviance")?);
    let (chosen, names) = chosen_coefficients(args, rows.x.ncols(), fit.require("coefficients")?.names_value())?;
    r.call("message", args!["Waiting for profiling to be done..."])?;
    let variances = r.call("diag", args![r.call("vcov", args![fit])?])?.into_reals()?;
    let mut limits = vec![NA_REAL; 2 * chosen.len()];
    for (row, column) in chosen.iter().enumerate().filter(|(_, column)| *column < rows.x.ncols().min(variances.len())) {
        let (others, mut start) = (rows.x.clone().remove_column(column), point.clone());
        let (estimate, reach) = (start.remove(column), normal_quantile(1.0 - (1.0 - level) / 8.0));
        let grid = ProfileGrid { estimate, error: variances[column].sqrt(), reach, start };
        [limits[row], limits[chosen.len() + row]] = grid.limits(r, level, &|value, _| {
            let offset: Vec<f64> =
                rows.offset.iter().zip(&rows.x.column(column)).map(|(offset, x)| offset + value * x).collect();
            let (mut held, mut point) =
                (Ordinal { x: (&others).into(), offset: &offset, ..rows.likelihood() }, grid.start.clone());
            Ok((2.0 * minimise(&mut held, &mut point, SETTINGS)?.value - least, point))
        })?;
    }
    r.call("drop", args![interval_table(r, names, limits, level)?])
}
