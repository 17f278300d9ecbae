//! Likelihood and F tests for nonlinear fits.

use std::f64::consts::TAU;

use super::model::part;
use super::report::{deviance, observations};
use crate::eval::prelude::*;
use crate::numeric::distributions::{Distribution, FisherF};
use crate::packages::modelling::AnovaTable;

declare!(builtin("logLik.nls", "object, ...", log_likelihood), builtin("anova.nls", "object, ...", anova),);

fn log_likelihood(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    let (count, weights) = (observations(r, fit)?, Value::from(fit.field("weights")).into_reals()?);
    let ln_weights: f64 = weights.iter().filter(|&&weight| weight != 0.0).map(|weight| weight.ln()).sum();
    let value = 0.5 * (ln_weights - count as f64 * ((TAU * deviance(r, fit)? / count as f64).ln() + 1.0));
    let df = part(r, fit, "getPars")?.len() + 1;
    Ok(Value::from(value).with_attr("df", df).with_attr("nall", count).with_attr("nobs", count).with_class("logLik"))
}

fn anova(r: &Interp, args: &mut Args) -> Result {
    let fits: Vec<&Value> =
        std::iter::once(args.value("object")?).chain(args.dots().iter().map(|arg| &arg.value)).collect();
    if fits.len() < 2 {
        bail!("anova is only defined for sequences of \"nls\" objects");
    }
    let each = |generic: &str| {
        fits.iter().map(|&fit| Ok(r.call(generic, args![fit])?.real_or_na())).collect::<Result<Vec<f64>>>()
    };
    let (dfs, squares) = (each("df.residual")?, each("deviance")?);
    let drops = |values: &[f64]| {
        std::iter::once(NA_REAL).chain(values.windows(2).map(|pair| pair[0] - pair[1])).collect::<Vec<_>>()
    };
    let (df_drops, gains) = (drops(&dfs), drops(&squares));
    let test = |at: usize| {
        if at == 0 || df_drops[at] == 0.0 {
            return (NA_REAL, NA_REAL);
        }
        let larger = if df_drops[at] > 0.0 { at } else { at - 1 };
        let statistic = gains[at] / df_drops[at] / (squares[larger] / dfs[larger]);
        (statistic, FisherF { df1: df_drops[at].abs(), df2: dfs[larger] }.survival(statistic))
    };
    let (statistics, p_values): (Vec<f64>, Vec<f64>) = (0..fits.len()).map(test).unzip();
    let title = |(at, &fit): (usize, &&Value)| {
        Ok(format!("Model {}: {}", at + 1, r.call("formula", args![fit])?.without_attributes().deparsed()))
    };
    let titles = fits.iter().enumerate().map(title).collect::<Result<Vec<_>>>()?.join("\n");
    let table =
        AnovaTable::numbered(fits.len()).column("Res.Df", dfs).column("Res.Sum Sq", squares).column("Df", df_drops);
    Ok(table
        .column("Sum Sq", gains)
        .column("F value", statistics)
        .column("Pr(>F)", p_values)
        .finish(["Analysis of Variance Table\n", &titles]))
}
