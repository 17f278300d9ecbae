//! `drop1` and `add1`: the table of single changes to a model.

use super::candidates::{Candidates, Designs, criterion, refit};
use super::scope::{TermSet, terms_of};
use crate::eval::prelude::*;
use crate::format::deparse_lines;
use crate::packages::modelling::{AnovaTable, shown};
use crate::packages::stats::formulas::formula_of;
use crate::packages::stats::glm::{dispersion_of, family_name};
use crate::packages::stats::linear::{LinearFit, chi_squared_test, f_test, misfit};

const FORMALS: &str = "object, scope, scale = 0, test = c(\"none\", \"Rao\", \"LRT\", \"Chisq\", \"F\"), k = 2, \
                       trace = FALSE, all.cols = TRUE, ...";

declare!(
    builtin("drop1", FORMALS, |r, args| single_terms(r, args, false, Dialect::Stats))
        .generic()
        .lacks("all.cols")
        .help("What dropping each term would do to a fit.", "drop1(lm(mpg ~ wt + hp, mtcars), test = 'F')"),
    builtin("add1", FORMALS, |r, args| single_terms(r, args, true, Dialect::Stats))
        .generic()
        .lacks("all.cols")
        .help("What adding each term would do to a fit.", "add1(lm(mpg ~ wt, mtcars), ~ . + hp + qsec, test = 'F')"),
);

/// The two packages give the same numbers under slightly different names.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Stats,
    Mass,
}

struct Options {
    is_adding: bool,
    dialect: Dialect,
    test: &'static str,
    /// A known error variance, or zero.
    scale: f64,
    penalty: f64,
    /// Whether to name each model that is fitted afresh.
    traces: bool,
}

/// The labels of the terms that `scope` lets be added to `object`, or dropped from it.
pub fn terms_in_scope(r: &Interp, args: &Args, is_adding: bool) -> Result<Vec<Text>> {
    let fit = args.value("object")?;
    let labels = match args.optional("scope")? {
        Some(labels) if labels.is_text() => labels.strings().to_vec(),
        Some(scope) if is_adding => TermSet::of(r, fit)?.addable(&TermSet::relative(r, fit, scope)?)?,
        Some(scope) => TermSet::relative(r, fit, scope)?.labels,
        None if is_adding => bail!("no terms in scope"),
        None => TermSet::of(r, fit)?.droppable(&TermSet::default())?,
    };
    if is_adding && labels.is_empty() {
        bail!("no terms in scope for adding to object");
    }
    Ok(labels)
}

/// Reads `object`, `scope`, `scale`, `test`, `k` and `trace`.
pub fn single_terms(r: &Interp, args: &Args, is_adding: bool, dialect: Dialect) -> Result {
    let (fit, test) = (args.value("object")?, args.choice("test")?);
    let options = Options {
        is_adding,
        dialect,
        test,
        scale: args.real("scale")?,
        penalty: args.real("k")?,
        traces: args.real("trace")? > 1.0,
    };
    let labels = terms_in_scope(r, args, is_adding)?;
    let table = AnovaTable::new([Text::from("<none>")].iter().chain(&labels).cloned().collect::<Value>());
    // MASS estimates a negative binomial's shape afresh for each model.
    let table = if !fit.inherits("lm") || (fit.inherits("negbin") && dialect == Dialect::Mass) {
        options.by_refitting(r, fit, &labels, table)?
    } else if fit.inherits("glm") {
        options.generalised(
            r,
            fit,
            &Designs::new(r, fit, &labels, is_adding)?.generalised(r, fit, test == "Rao")?,
            table,
        )?
    } else {
        options.least_squares(fit, &Designs::new(r, fit, &labels, is_adding)?.least_squares()?, table)?
    };
    let mut headings =
        vec![format!("Single term {}", if is_adding { "additions" } else { "deletions" }), "\nModel:".into()];
    headings.extend(deparse_lines(&formula_of(r, fit)?.without_attributes(), 60));
    headings.extend((options.scale > 0.0).then(|| format!("\nscale:  {} \n", shown(r, options.scale))));
    Ok(table.finish(headings))
}

impl Options {
    /// How much larger each value is in the larger model; there is nothing to compare in the first row.
    fn gains(&self, values: &[f64]) -> Vec<f64> {
        let gain = |value: &f64| if self.is_adding { value - values[0] } else { values[0] - value };
        [NA_REAL].into_iter().chain(values[1..].iter().map(gain)).collect()
    }

    /// How much smaller each value is in the larger model, which rounding must not make negative.
    fn falls(&self, values: &[f64]) -> Vec<f64> {
        self.gains(values).into_iter().map(|gain| if gain.is_nan() { gain } else { (0.0 - gain).max(0.0) }).collect()
    }

    fn penalised(&self, misfits: &[f64], sizes: &[f64]) -> Vec<f64> {
        misfits.iter().zip(sizes).map(|(misfit, size)| misfit + self.penalty * size).collect()
    }

    fn with_chi_squared(&self, table: AnovaTable, statistics: &[f64], sizes: &[f64]) -> AnovaTable {
        let p_values: Value =
            statistics.iter().zip(self.gains(sizes)).map(|(&statistic, df)| chi_squared_test(statistic, df)).collect();
        table.column(if self.dialect == Dialect::Mass { "Pr(Chi)" } else { "Pr(>Chi)" }, p_values)
    }

    /// Each test takes its error variance from the larger of its two models.
    fn with_f(&self, table: AnovaTable, name: &str, fit: &LinearFit, models: &Candidates) -> AnovaTable {
        let test = |((fall, df), &deviance): ((f64, f64), &f64)| {
            let (deviance, residual_df) =
                if self.is_adding { (deviance, fit.df - df) } else { (models.deviances[0], fit.df) };
            f_test(fall, df, deviance / residual_df, residual_df)
        };
        let changes = self.falls(&models.deviances).into_iter().zip(self.gains(&models.sizes));
        let (statistics, p_values): (Vec<_>, Vec<_>) = changes.zip(&models.deviances).map(test).unzip();
        table.column(name, statistics).column(if self.dialect == Dialect::Mass { "Pr(F)" } else { "Pr(>F)" }, p_values)
    }

    fn least_squares(&self, fit: &Value, models: &Candidates, table: AnovaTable) -> Result<AnovaTable> {
        let misfits: Vec<f64> = models.deviances.iter().map(|&sum| misfit(sum, models.rows, self.scale)).collect();
        let table = table
            .column("Df", self.gains(&models.sizes))
            .column("Sum of Sq", self.falls(&models.deviances))
            .column("RSS", &models.deviances[..])
            .column(if self.scale > 0.0 { "Cp" } else { "AIC" }, self.penalised(&misfits, &models.sizes));
        Ok(match self.test {
            "none" => table,
            "F" => self.with_f(
                table,
                if self.dialect == Dialect::Mass { "F Value" } else { "F value" },
                &LinearFit::read(fit)?,
                models,
            ),
            "Chisq" => self.with_chi_squared(table, &self.falls(&misfits), &models.sizes),
            _ => bail!("'arg' should be one of ‘none’, ‘Chisq’, ‘F’"),
        })
    }

    fn generalised(&self, r: &Interp, fit: &Value, models: &Candidates, table: AnovaTable) -> Result<AnovaTable> {
        let (family, read) = (family_name(fit), LinearFit::read(fit)?);
        let dispersion = if self.scale > 0.0 { self.scale } else { dispersion_of(&read) };
        let scaled = |&deviance: &f64| {
            if family == "gaussian" { misfit(deviance, models.rows, self.scale) } else { deviance / dispersion }
        };
        let misfits: Vec<f64> = models.deviances.iter().map(scaled).collect();
        let mut table = table.column("Df", self.gains(&models.sizes)).column("Deviance", &models.deviances[..]);
        let (own, criteria) = (criterion(r, fit, 0.0, self.penalty)?.1, self.penalised(&misfits, &models.sizes));
        if !own.is_nan() {
            table = table.column("AIC", criteria.iter().map(|value| value + (own - criteria[0])).collect::<Value>());
        }
        let (names, statistics) = match self.test {
            "none" => return Ok(table),
            "F" => {
                if matches!(family, "binomial" | "poisson") {
                    warn(format!("F test assumes 'quasi{family}' family"));
                }
                return Ok(self.with_f(table, "F value", &read, models));
            }
            "Rao" => {
                let scores = models.scores[1..].iter().map(|score| score / dispersion);
                (["Rao score", "scaled Rao sc."], [NA_REAL].into_iter().chain(scores).collect())
            }
            _ => (["LRT", "scaled dev."], self.falls(&misfits)),
        };
        Ok(self.with_chi_squared(
            table.column(names[usize::from(dispersion != 1.0)], &statistics[..]),
            &statistics,
            &models.sizes,
        ))
    }

    fn by_refitting(&self, r: &Interp, fit: &Value, labels: &[Text], table: AnovaTable) -> Result<AnovaTable> {
        let (env, sign) = (terms_of(r, fit)?.env(), if self.is_adding { '+' } else { '-' });
        let mut models = vec![criterion(r, fit, self.scale, 0.0)?];
        for label in labels {
            if self.traces {
                outln!(r, "trying {sign} {label}");
            }
            models.push(criterion(r, &refit(r, fit, &format!("{sign} {label}"), &env)?, self.scale, 0.0)?);
        }
        let (sizes, misfits): (Vec<f64>, Vec<f64>) = models.into_iter().unzip();
        let table = table.column("Df", self.gains(&sizes)).column("AIC", self.penalised(&misfits, &sizes));
        Ok(match self.test {
            "none" => table,
            "Chisq" => self.with_chi_squared(table.column("LRT", self.falls(&misfits)), &self.falls(&misfits), &sizes),
            _ => bail!("'arg' should be one of ‘none’, ‘Chisq’"),
        })
    }
}
