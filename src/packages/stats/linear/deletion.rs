//! Studentised residuals and the deletion diagnostics (Cook and Weisberg 1982; Williams 1987 for a `glm`).

use super::influence::influence_of;
use super::{Estimates, LinearFit};
use crate::eval::prelude::*;
use crate::packages::stats::glm::{dispersion_of, has_fixed_dispersion};

macro_rules! generic {
    ($name:literal, $summary:literal) => {
        builtin($name, "model, ...", no_method)
            .generic()
            .help($summary, concat!("head(", $name, "(lm(dist ~ speed, cars)))"))
    };
}

declare!(
    generic!("hatvalues", "The leverage of each row of a fit."),
    generic!("rstandard", "Residuals divided by their standard errors."),
    generic!("rstudent", "Residuals divided by standard errors that leave their own row out."),
    generic!("cooks.distance", "How far each row moves the coefficients."),
    generic!("dfbeta", "The change in each coefficient from leaving out each row."),
    generic!("dfbetas", "As dfbeta, in standard errors."),
    builtin("hatvalues.lm", "model, infl, ...", |r, args| Deletion::new(r, args, false)?.part("hat").cloned()),
    builtin("rstandard.lm", "model, infl, sd, type = c(\"sd.1\", \"predictive\"), ...", |r, args| {
        let deletion = Deletion::new(r, args, false)?;
        if args.choice("type")? == "predictive" {
            deletion.map(&|row| row.residual / row.rest)
        } else {
            deletion.map(&Row::standardised)
        }
    }),
    builtin("rstandard.glm", "model, infl, type = c(\"deviance\", \"pearson\"), ...", |r, args| {
        let is_pearson = args.choice("type")? == "pearson";
        Deletion::new(r, args, false)?
            .map(&|row| if is_pearson { Row { residual: row.pearson, ..*row } } else { *row }.standardised())
    }),
    builtin("rstudent.lm", "model, infl, res, ...", |r, args| Deletion::new(r, args, false)?.map(&Row::studentised)),
    builtin("rstudent.glm", "model, infl, ...", |r, args| {
        let is_fixed = has_fixed_dispersion(args.value("model")?);
        Deletion::new(r, args, false)?.map(&|row| {
            let size = (row.residual.powi(2) + row.leverage * row.pearson.powi(2) / row.rest).sqrt();
            size.copysign(row.residual) / if is_fixed { 1.0 } else { row.sigma }
        })
    }),
    builtin("cooks.distance.lm", "model, infl, res, sd, hat, ...", |r, args| Deletion::new(r, args, false)?
        .cooks_distances()),
    builtin("dffits", "model, infl, res", |r, args| Deletion::new(r, args, false)?.map(&Row::change_in_fit))
        .help("The change in each fitted value from leaving out its row.", "head(dffits(lm(dist ~ speed, cars)))"),
    builtin("covratio", "model, infl, res", |r, args| Deletion::new(r, args, false)?.covariance_ratios())
        .help("How each row changes the volume of the confidence region.", "head(covratio(lm(dist ~ speed, cars)))"),
    builtin("dfbeta.lm", "model, infl, ...", |r, args| Deletion::new(r, args, true)?.part("coefficients").cloned()),
    builtin("dfbetas.lm", "model, infl, ...", |r, args| Deletion::new(r, args, true)?.scaled_changes()),
);

pub(super) struct Deletion<'a> {
    pub fit: LinearFit<'a>,
    /// The list that `influence` gives.
    influence: Value,
    /// The residual standard deviation of each response.
    scales: Vec<f64>,
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub leverage: f64,
    /// One minus the leverage.
    rest: f64,
    residual: f64,
    pearson: f64,
    /// The residual standard deviation with this row, and without it.
    scale: f64,
    sigma: f64,
}

impl Row {
    fn standardised(&self) -> f64 {
        self.residual / (self.scale * self.rest.sqrt())
    }

    fn studentised(&self) -> f64 {
        self.residual / (self.sigma * self.rest.sqrt())
    }

    pub fn change_in_fit(&self) -> f64 {
        self.studentised() * (self.leverage / self.rest).sqrt()
    }
}

impl<'a> Deletion<'a> {
    /// Reads `model`, and whichever of `infl`, `res`, `hat` and `sd` the caller gave in place of the fit's own.
    pub fn new(r: &Interp, args: &'a Args, with_coefficients: bool) -> Result<Self> {
        let fit = LinearFit::read(args.value("model")?)?;
        let mut influence =
            args.given("infl").cloned().map_or_else(|| influence_of(r, fit.value, with_coefficients), Ok)?;
        for (argument, part) in [("res", "wt.res"), ("hat", "hat")] {
            args.given(argument).map(|given| influence.assign_field(part, given)).transpose()?;
        }
        let scales = match args.given("sd") {
            Some(given) => given.reals()?.into_owned(),
            None if fit.value.inherits("glm") => vec![dispersion_of(&fit).sqrt()],
            None if fit.value.inherits("rlm") => fit.value.dollar("s")?.into_reals()?,
            None => (0..fit.responses()).map(|at| (fit.residual_product(at, at) / fit.df).sqrt()).collect(),
        };
        Ok(Deletion { fit, influence, scales })
    }

    pub fn part(&self, name: &str) -> Result<&Value> {
        self.influence.require(name)
    }

    /// A measure for each row. It is `NaN` where the leverage is one.
    pub fn map(&self, measure: &dyn Fn(&Row) -> f64) -> Result {
        let named = self.part("wt.res").or_else(|_| self.part("dev.res"))?;
        let (residuals, pearson) = (named.reals()?, self.influence.field("pear.res").unwrap_or(named).reals()?);
        let (leverages, sigmas) = (self.part("hat")?.reals()?, self.part("sigma")?.reals()?);
        if leverages.len() != named.nrow() || sigmas.len() != residuals.len() || pearson.len() != residuals.len() {
            bail!("the residuals and leverages must have one value for each row");
        }
        let value = |at: usize| {
            let (leverage, scale) =
                (leverages[at % leverages.len()], *self.scales.get(at / leverages.len()).unwrap_or(&NA_REAL));
            let row = Row {
                leverage,
                rest: 1.0 - leverage,
                residual: residuals[at],
                pearson: pearson[at],
                scale,
                sigma: sigmas[at],
            };
            if row.residual.is_nan() {
                row.residual
            } else if row.rest == 0.0 {
                f64::NAN
            } else {
                measure(&row)
            }
        };
        Ok((0..residuals.len()).map(value).collect::<Value>().with_attributes(named.attributes().shape()))
    }

    pub fn cooks_distances(&self) -> Result {
        self.map(&|row| (row.pearson / (row.scale * row.rest)).powi(2) * row.leverage / self.fit.rank as f64)
    }

    pub fn covariance_ratios(&self) -> Result {
        let (df, rank) = (self.fit.df, self.fit.rank as i32);
        self.map(&|row| 1.0 / (row.rest * ((df - 1.0 + row.studentised().powi(2)) / df).powi(rank)))
    }

    pub fn scaled_changes(&self) -> Result {
        let (changes, sigmas) = (self.part("coefficients")?, self.part("sigma")?.reals()?);
        let errors = Estimates::of(&LinearFit::read_single(self.fit.value)?)?.errors(1.0);
        if changes.len() != errors.len() * sigmas.len() {
            bail!("'infl' does not belong to this fit");
        }
        let scales = errors.iter().flat_map(|error| sigmas.iter().map(move |sigma| error * sigma));
        let scaled: Value = changes.reals()?.iter().zip(scales).map(|(change, scale)| change / scale).collect();
        Ok(scaled.with_attributes(changes.attributes().shape()))
    }
}
