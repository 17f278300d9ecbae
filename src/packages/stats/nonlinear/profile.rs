//! The profile t function of each parameter, and the confidence intervals that it gives.

use super::gauss_newton::{Control, GaussNewton};
use super::model::{Model, part};
use super::report::{deviance, error_variance, parameter_errors, residual_df};
use crate::eval::prelude::*;
use crate::numeric::descriptive::even_grid;
use crate::numeric::distributions::{Distribution, Student, Tail};
use crate::numeric::interpolation::{CubicSpline, Polyline, SplineKind};
use crate::packages::modelling::{Trace, interval_table};
use crate::packages::stats::formulas::{chosen_coefficients, confidence_level};

const MOST_STEPS: usize = 100;
/// A linear model would be traced in this many steps on each side.
const USUAL_STEPS: f64 = 5.0;

declare!(
    builtin("confint.nls", "object, parm, level = 0.95, ...", confint),
    builtin("profile.nls", "fitted, which, maxpts, alphamax = 0.01, delta.t, ...", profile).lacks("maxpts delta.t"),
);

struct Profile<'a> {
    model: Model<'a>,
    control: Control,
    estimates: Vec<f64>,
    errors: Vec<f64>,
    deviance: f64,
    variance: f64,
    student: Student,
}

impl<'a> Profile<'a> {
    fn of(r: &'a Interp, fit: &Value) -> Result<Self> {
        Ok(Profile {
            model: Model::of_fit(r, fit)?,
            control: Control::of(&fit.field("control").into()),
            estimates: part(r, fit, "getPars")?.into_reals()?,
            errors: parameter_errors(r, fit)?,
            deviance: deviance(r, fit)?,
            variance: error_variance(r, fit)?,
            student: Student::new(residual_df(r, fit)? as f64),
        })
    }

    /// Holds one parameter at other values, out to a two-sided `significance` or until fitting fails.
    fn trace(&self, held: usize, significance: f64) -> Result<Trace> {
        let (mut trace, cutoff) =
            (Trace::at(self.estimates.clone()), self.student.quantile(significance / 2.0, Tail::UPPER));
        for direction in [-1.0, 1.0] {
            self.walk(held, direction, cutoff, &mut trace)?;
        }
        Ok(trace)
    }

    fn walk(&self, held: usize, direction: f64, cutoff: f64, trace: &mut Trace) -> Result<()> {
        let free = (0..self.estimates.len()).filter(|&at| at != held).collect();
        let solver = GaussNewton { model: &self.model, free, control: self.control };
        let (stride, mut last, mut last_t) = (cutoff / USUAL_STEPS, self.estimates.clone(), 0.0);
        let (mut trial, (lowest, highest)) = (last.clone(), self.model.bounds_of(held));
        trial[held] += direction * stride * self.errors[held];
        for _ in 0..MOST_STEPS {
            let is_near = (trial[held] - self.estimates[held]).abs() <= 10.0 * cutoff * self.errors[held];
            if !is_near || !(lowest..=highest).contains(&trial[held]) {
                break;
            }
            let point = match solver.run(trial, &|_, _| ()) {
                Ok(outcome) if outcome.failure.is_none() => outcome.point,
                Err(error) if error.fault().is_none() => return Err(error),
                _ => break,
            };
            let t = ((point.deviance - self.deviance) / self.variance).sqrt();
            if t.is_nan() || t - last_t < 0.1 {
                break;
            }
            trace.extend(direction, t, point.parameters.clone());
            if t > cutoff {
                break;
            }
            let onwards = |(now, before): (&f64, &f64)| now + (now - before) * stride / (t - last_t);
            trial = point.parameters.iter().zip(&last).map(onwards).collect();
            (last, last_t) = (point.parameters, t);
        }
        Ok(())
    }

    /// Where a spline through the profile reaches the critical values; `NA` where it does not.
    fn limits(&self, held: usize, level: f64) -> Result<[f64; 2]> {
        let (values, statistics) = self.trace(held, (1.0 - level) / 4.0)?.along(held);
        let spline = CubicSpline::through(&values, &statistics, SplineKind::FittedEnds);
        let grid = even_grid(values[0], values[values.len() - 1], 3 * values.len());
        let heights: Vec<f64> = grid.iter().map(|&value| spline.at(value, 0)).collect();
        let inverse = Polyline { x: &heights, y: &grid, step: None, outside: (NA_REAL, NA_REAL) };
        Ok([Tail::LOWER, Tail::UPPER].map(|tail| inverse.at(self.student.quantile(0.5 * (1.0 - level), tail))))
    }
}

fn confint(r: &Interp, args: &mut Args) -> Result {
    let (fit, level) = (args.value("object")?, confidence_level(args, "level")?);
    let (profile, estimates) = (Profile::of(r, fit)?, part(r, fit, "getPars")?);
    let (chosen, names) = chosen_coefficients(args, estimates.len(), estimates.names_value())?;
    let mut limits = vec![NA_REAL; 2 * chosen.len()];
    for (row, held) in chosen.iter().enumerate().filter(|&(_, held)| held < estimates.len()) {
        [limits[row], limits[chosen.len() + row]] = profile.limits(held, level)?;
    }
    let table = interval_table(r, &names, limits, level)?;
    let headings: Value =
        Value::from(table.column_names()).strings().iter().map(|heading| heading.replace(' ', "")).collect();
    table.with_dimnames(names, headings).subset(&[Value::Missing, Value::Missing], true)
}

fn profile(r: &Interp, args: &mut Args) -> Result {
    let (fit, significance) = (args.value("fitted")?, confidence_level(args, "alphamax")?);
    let (profile, estimates, mut tables) = (Profile::of(r, fit)?, part(r, fit, "getPars")?, Record::new());
    let names = Value::from(estimates.names_value());
    let chosen = Positions::resolve(args.given("which").unwrap_or(&Value::Missing), estimates.len(), names.non_null())?;
    for held in chosen.iter().filter(|&held| held < names.len()) {
        let error = Value::from(profile.errors[held]).with_names(names.element(held));
        let table = profile.trace(held, significance)?.table("tau", &names);
        tables.push(
            names.label_at(held),
            table.with_attr("parameters", Record::new().with("par", held + 1).with("std.err", error)),
        );
    }
    let summary = r.call("summary", args![fit])?;
    Ok(tables
        .build()
        .with_attr("original.fit", fit)
        .with_attr("summary", summary)
        .with_class(["profile.nls", "profile"]))
}
