//! Coefficients and predictions anywhere along a path.

use crate::eval::prelude::*;
use crate::numeric::linalg::{self, Matrix, product};
use crate::packages::modelling::{labelled, matching_columns};
use crate::value::Dense;
use crate::value::TRAINING;

const MODES: [&str; 4] = ["step", "fraction", "norm", "lambda"];

/// The coefficients at the knots, between which they are linear.
pub struct Knots<'a> {
    fit: &'a Value,
    /// One row for each knot.
    pub beta: Dense<'a>,
    pub norms: Vec<f64>,
}

/// A measure of progress along the path: its `positions` at some `places`, between which it is linear.
pub struct Scale {
    pub places: Vec<f64>,
    pub positions: Vec<f64>,
}

impl Scale {
    /// The place at which the path first reaches each of `points`, or else its end.
    pub fn locate(&self, points: &[f64]) -> Vec<f64> {
        let (Self { places, positions }, last) = (self, self.places.len() - 1);
        let place = |&point: &f64| {
            let passes =
                |pair: &[f64]| (pair[0].min(pair[1])..=pair[0].max(pair[1])).contains(&point) && pair[0] != pair[1];
            positions.windows(2).position(passes).filter(|_| point != positions[last]).map_or(places[last], |at| {
                let share = (point - positions[at]) / (positions[at + 1] - positions[at]);
                places[at] + share * (places[at + 1] - places[at])
            })
        };
        points.iter().map(place).collect()
    }
}

impl<'a> Knots<'a> {
    pub fn of(fit: &'a Value) -> Result<Self> {
        let (beta, norms) = (fit.require("beta")?.dense()?, fit.require("normx")?.reals()?.into_owned());
        if beta.values.is_empty() || norms.len() != beta.columns || fit.require("meanx")?.len() != beta.columns {
            bail!("the components of this lars fit do not agree in length");
        }
        Ok(Self { fit, beta, norms })
    }

    pub fn scale(&self, mode: &str) -> Result<Scale> {
        let count = self.beta.rows;
        let mut places: Vec<f64> = (0..count).map(|knot| knot as f64).collect();
        let positions = match mode {
            "step" => places.iter().map(|place| place + 1.0).collect(),
            "lambda" => {
                // The last knot has the penalty zero unless `max.steps` cut the path short.
                let mut lambdas = self.fit.require("lambda")?.reals()?.into_owned();
                let left =
                    self.fit.require("Gamrat")?.reals()?.last().map(|share| 1.0 - share).filter(|left| *left > 1e-9);
                lambdas.resize(count, left.zip(lambdas.last()).map_or(0.0, |(left, lambda)| left * lambda));
                lambdas
            }
            _ => {
                // The L1 norm also bends where a coefficient changes sign, which only in the lasso is at a knot.
                for column in self.beta.values.chunks_exact(count) {
                    let crossings = column.windows(2).enumerate().filter(|(_, pair)| pair[0] * pair[1] < 0.0);
                    places.extend(crossings.map(|(knot, pair)| knot as f64 + pair[0] / (pair[0] - pair[1])));
                }
                places.sort_by(f64::total_cmp);
                let mut lengths = vec![0.0; places.len()];
                for (column, norm) in self.at(&places)?.as_slice().chunks_exact(places.len()).zip(&self.norms) {
                    lengths.iter_mut().zip(column).for_each(|(length, value)| *length += value.abs() * norm);
                }
                let unit = lengths.last().copied().filter(|last| mode == "fraction" && *last > 0.0).unwrap_or(1.0);
                lengths.iter().map(|length| length / unit).collect()
            }
        };
        Ok(Scale { places, positions })
    }

    /// A row of coefficients for each place: 1.5 is halfway through the second step.
    pub fn at(&self, places: &[f64]) -> Result<Matrix> {
        check_length::<f64>(places.len() as f64 * self.beta.columns as f64)?;
        let (beta, last) = (self.beta.view(), self.beta.rows - 1);
        let split = |&place: &f64| ((place as usize).min(last), place.fract());
        let places: Vec<(usize, f64)> = places.iter().map(split).collect();
        Ok(Matrix::from_fn(places.len(), beta.columns(), |row, column| {
            let (knot, share) = places[row];
            (1.0 - share) * beta.at(knot, column) + share * beta.at(last.min(knot + 1), column)
        }))
    }

    /// A column of fitted values for each row of `coefficients`.
    pub fn fitted(&self, mut x: Matrix, coefficients: &Matrix) -> Result<Matrix> {
        check_length::<f64>(x.nrows() as f64 * coefficients.nrows() as f64)?;
        x.column_iter_mut()
            .zip(self.fit.require("meanx")?.reals()?.iter())
            .for_each(|(mut column, mean)| column.add_scalar_mut(-mean));
        Ok(product(&x, linalg::View::of(coefficients).t()).add_scalar(self.fit.require("mu")?.real_or_na()))
    }
}

/// The points that the arguments `s` and `mode` ask for: as R's `s`, `fraction` and `mode`, and their coefficients.
fn chosen_points(args: &Args, knots: &Knots) -> Result<(Record, Matrix)> {
    let mode = if args.has("s") { args.choice_of("mode", &MODES)? } else { "step" };
    let (scale, mut s) = (knots.scale(mode)?, args.given("s").cloned().unwrap_or(Value::range(1, knots.beta.rows)));
    let (first, last) = (scale.positions[0], scale.positions[scale.positions.len() - 1]);
    let range = match mode {
        "lambda" => last..=f64::INFINITY,
        "fraction" => 0.0..=1.0,
        _ => first..=last,
    };
    if mode == "lambda" {
        s = s.reals()?.iter().map(|lambda| lambda.clamp(0.0, first.max(0.0))).collect();
    }
    let points = s.reals()?;
    if !points.iter().all(|point| range.contains(point)) {
        let hint = format!("with mode = \"{mode}\", s runs from {} to {}", range.start(), range.end());
        return Err(Error::new("Argument s out of range").with_hint(hint));
    }
    let fractions: Value = points.iter().map(|point| (point - first) / (last - first)).collect();
    Ok((Record::new().with("s", &s).with("fraction", fractions).with("mode", mode), knots.at(&scale.locate(&points))?))
}

fn coefficients_value(r: &Interp, fit: &Value, coefficients: Matrix) -> Result {
    r.call("drop", args![labelled(coefficients, Value::Null, fit.require("beta")?.dimnames_at(1))])
}

declare!(
    builtin(
        "predict.lars",
        "object, newx, s, type = c(\"fit\", \"coefficients\"), mode = c(\"step\", \"fraction\", \"norm\", \
         \"lambda\"), ...",
        predict
    )
    .help(
        "Fitted values or coefficients at the points s of a path.",
        "x <- as.matrix(swiss[-1]); predict.lars(lars(x, swiss$Fertility), x[1:2, ], s = 0.5, mode = \"fraction\")$fit"
    )
);
fn predict(r: &Interp, args: &mut Args) -> Result {
    if args.dot("newdata").is_some() {
        bail!("unknown argument 'newdata': did you mean 'newx'?");
    }
    args.check_dots(&[])?;
    let (fit, wants_fit) = (args.value("object")?, args.choice("type")? == "fit");
    let knots = Knots::of(fit)?;
    let (record, coefficients) = chosen_points(args, &knots)?;
    let Some(new) = args.given("newx").filter(|_| wants_fit) else {
        if wants_fit {
            warn("Type=fit with no newx argument; type switched to coefficients");
        }
        return Ok(record.with("coefficients", coefficients_value(r, fit, coefficients)?).build());
    };
    let x = matching_columns(r, new, "newx", fit.require("beta")?.dimnames_at(1), knots.beta.columns)?;
    let fitted = labelled(knots.fitted(x.dense()?.into_matrix(), &coefficients)?, x.dimnames_at(0), Value::Null);
    Ok(record.with("fit", r.call("drop", args![fitted])?).build())
}

declare!(
    builtin("coef.lars", "object, s, mode = c(\"step\", \"fraction\", \"norm\", \"lambda\"), ...", |r, args| {
        args.check_dots(&["type"])?;
        let fit = args.value("object")?;
        coefficients_value(r, fit, chosen_points(args, &Knots::of(fit)?)?.1)
    })
    .help(
        "The coefficients at the points s of a path.",
        "coef.lars(lars(as.matrix(swiss[-1]), swiss$Fertility), s = 20, mode = \"lambda\")"
    ),
    builtin("fitted.lars", "object, s, mode = c(\"step\", \"fraction\", \"norm\", \"lambda\"), ...", training_values)
        .also("residuals.lars")
);
fn training_values(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&[])?;
    let fit = args.value("object")?;
    let Some(training) = fit.attr(TRAINING) else {
        bail!("this fit was made by GNU R, which keeps no data: use predict()")
    };
    let (knots, x) = (Knots::of(fit)?, training.require("x")?);
    let mut values = knots.fitted(x.dense()?.into_matrix(), &chosen_points(args, &knots)?.1)?;
    if args.name() == "residuals.lars" {
        values
            .iter_mut()
            .zip(training.require("y")?.reals()?.iter().cycle())
            .for_each(|(value, y)| *value = y - *value);
    }
    r.call("drop", args![labelled(values, x.dimnames_at(0), Value::Null)])
}
