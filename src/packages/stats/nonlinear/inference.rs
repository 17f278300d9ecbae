//! Likelihood, F tests and profile intervals for nonlinear fits.

use std::f64::consts::TAU;

use super::gauss_newton::{Control, GaussNewton};
use super::model::{Model, part};
use super::report::{deviance, error_variance, observations, residual_df, standard_errors};
use crate::eval::prelude::*;
use crate::numeric::descriptive::even_grid;
use crate::numeric::distributions::{Distribution, FisherF, Student, Tail};
use crate::numeric::interpolation::{CubicSpline, Polyline, SplineKind};
use crate::packages::modelling::{AnovaTable, interval_table};

const MOST_PROFILE_STEPS: usize = 100;

declare!(
    builtin("logLik.nls", "object, ...", log_likelihood),
    builtin("anova.nls", "object, ...", anova),
    builtin("confint.nls", "object, parm, level = 0.95, ...", confint),
);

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
        fits.iter()
            .map(|&fit| Ok(r.call(generic, args![fit])?.as_real().unwrap_or(NA_REAL)))
            .collect::<Result<Vec<f64>>>()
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

/// The signed root of the rise in deviance as one parameter is held at other values.
struct Profile<'a> {
    solver: GaussNewton<'a>,
    estimates: &'a [f64],
    held: usize,
    error: f64,
    deviance: f64,
    variance: f64,
}

impl Profile<'_> {
    /// Values of the parameter in one direction with their t statistics, until these pass `cutoff` or fitting fails.
    fn walk(&self, direction: f64, cutoff: f64) -> Result<Vec<(f64, f64)>> {
        let (stride, mut points, mut last, mut last_t) = (cutoff / 5.0, Vec::new(), self.estimates.to_vec(), 0.0);
        let mut trial = last.clone();
        trial[self.held] += direction * stride * self.error;
        while points.len() < MOST_PROFILE_STEPS
            && (trial[self.held] - self.estimates[self.held]).abs() <= 10.0 * cutoff * self.error
        {
            let (lowest, highest) = self.solver.model.bounds_of(self.held);
            if !(lowest..=highest).contains(&trial[self.held]) {
                break;
            }
            let point = match self.solver.run(trial, &|_, _| ()) {
                Ok(outcome) if outcome.failure.is_none() => outcome.point,
                Err(error) if error.fault().is_none() => return Err(error),
                _ => break,
            };
            let t = ((point.deviance - self.deviance) / self.variance).sqrt();
            if t.is_nan() || t - last_t < 0.1 {
                break;
            }
            points.push((point.parameters[self.held], direction * t));
            if t > cutoff {
                break;
            }
            trial = point
                .parameters
                .iter()
                .zip(&last)
                .map(|(now, before)| now + (now - before) * stride / (t - last_t))
                .collect();
            (last, last_t) = (point.parameters, t);
        }
        Ok(points)
    }

    /// Where a spline through the profile reaches the critical values; `NA` where it does not.
    fn limits(&self, level: f64, student: Student) -> Result<[f64; 2]> {
        let cutoff = student.quantile((1.0 - level) / 8.0, Tail::UPPER);
        let below = self.walk(-1.0, cutoff)?.into_iter().rev().chain([(self.estimates[self.held], 0.0)]);
        let (values, statistics): (Vec<f64>, Vec<f64>) = below.chain(self.walk(1.0, cutoff)?).unzip();
        let (spline, grid) = (
            CubicSpline::through(&values, &statistics, SplineKind::FittedEnds),
            even_grid(values[0], values[values.len() - 1], 3 * values.len()),
        );
        let heights: Vec<f64> = grid.iter().map(|&value| spline.at(value, 0)).collect();
        let inverse = Polyline { x: &heights, y: &grid, step: None, outside: (NA_REAL, NA_REAL) };
        Ok([Tail::LOWER, Tail::UPPER].map(|tail| inverse.at(student.quantile(0.5 * (1.0 - level), tail))))
    }
}

fn confint(r: &Interp, args: &mut Args) -> Result {
    let (fit, level) = (args.value("object")?, args.real("level")?);
    let (model, named, errors) = (Model::of_fit(r, fit)?, part(r, fit, "getPars")?, standard_errors(r, fit)?);
    let (estimates, all) = (named.reals()?, Value::range(1, named.len()).with_names(named.names_value()));
    let chosen =
        args.given("parm").map_or(Ok(all.clone()), |wanted| all.subset(std::slice::from_ref(wanted), false))?;
    let (mut lower, mut upper) = (Vec::new(), Vec::new());
    for &position in chosen.integers()?.iter() {
        let Some(held) = usize::try_from(position).ok().map(|position| position - 1) else {
            bail!("'parm' must name parameters of the fit")
        };
        let free = (0..estimates.len()).filter(|&at| at != held).collect();
        let solver = GaussNewton { model: &model, free, control: Control::of(&fit.field("control").into()) };
        let profile = Profile {
            solver,
            estimates: &estimates,
            held,
            error: errors[held],
            deviance: deviance(r, fit)?,
            variance: error_variance(r, fit)?,
        };
        let [low, high] = profile.limits(level, Student::new(residual_df(r, fit)? as f64))?;
        lower.push(low);
        upper.push(high);
    }
    let table = interval_table(r, chosen.names_value(), [lower, upper].concat(), level)?;
    let headings: Value =
        Value::from(table.column_names()).strings().iter().map(|heading| heading.replace(' ', "")).collect();
    table.with_dimnames(chosen.names_value(), headings).subset(&[Value::Missing, Value::Missing], true)
}
