//! `cv.glm`: the error of prediction by cross-validation, raw and adjusted (Davison and Hinkley 1997, algorithm 6.5).

use crate::eval::prelude::*;
use crate::numeric::check_interrupt;
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Qr};
use crate::numeric::linalg::{View, dot};
use crate::packages::modelling::{Model, Request};
use crate::packages::stats::distributions::with_stream;
use crate::packages::stats::glm::Setup;

/// Functions whose value for one row does not depend on the others.
const ROW_WISE: [&str; 15] =
    ["I", "(", "+", "-", "*", "/", "^", "log", "log2", "log10", "sqrt", "exp", "offset", "factor", "as.factor"];

declare!(builtin("cv.glm", "data, glmfit, cost = NULL, K = nrow(data)", cross_validate).help(
    "Estimates a glm's error of prediction by K-fold cross-validation.",
    "cv.glm(cars, glm(dist ~ speed, data = cars), K = 5)$delta"
));
fn cross_validate(r: &Interp, args: &mut Args) -> Result {
    let (data, fit) = (args.value("data")?, args.value("glmfit")?);
    let (rows, wanted) = (data.nrow(), args.real("K")?);
    if !(wanted > 1.0 && wanted <= rows as f64) {
        bail!("'K' outside allowable range");
    }
    let even_counts = (1..=rows / 2).map(|size| (rows as f64 / size as f64).round_ties_even());
    let count =
        even_counts.min_by(|a, b| (a - wanted.round()).abs().total_cmp(&(b - wanted.round()).abs())).unwrap_or(2.0);
    if count != wanted {
        warn(format!("'K' has been set to {count:.6}"));
    }
    let (seed, mut folds) = (with_stream(r, |stream| stream.save())?, vec![Vec::new(); count as usize]);
    let drawn = with_stream(r, |stream| stream.sample(rows.next_multiple_of(folds.len()), rows))?;
    drawn.iter().enumerate().for_each(|(row, at)| folds[at % count as usize].push(row));

    let observed = match fit.field("y") {
        Some(y) => y.reals()?.into_owned(),
        None => Model::of_fit(r, fit)?.numeric_response()?.into_owned(),
    };
    let fitted = fit.require("fitted.values")?.reals()?;
    if observed.len() != rows || fitted.len() != rows {
        let hint = "give cv.glm the rows that the model was fitted to, such as na.omit(data)".to_string();
        return Err(Error::new(format!("'data' has {rows} rows, but the fit used {}", observed.len())).with_hint(hint));
    }
    let cost = |y: &[f64], predicted: &[f64]| match args.optional("cost")? {
        Some(cost) => {
            r.apply(cost, args![y, predicted])?.as_real().ok_or_else(|| Error::new("'cost' must give one number"))
        }
        None => Ok(y.iter().zip(predicted).map(|(y, own)| (y - own) * (y - own)).sum::<f64>() / y.len() as f64),
    };
    let model = shared_design(r, fit, data, args.caller())?;
    let has_shortcut = folds.len() == rows && args.optional("cost")?.is_none() && is_least_squares(fit);
    let [raw, adjustment] = match model.as_ref().filter(|_| has_shortcut).map(leave_one_out).transpose()?.flatten() {
        Some(estimates) => estimates,
        None => {
            let mut refits = model.as_ref().map(|model| Refits::new(r, fit, model)).transpose()?;
            let mut totals = [0.0, cost(&observed, &fitted)?];
            for fold in folds.iter().filter(|fold| !fold.is_empty()) {
                check_interrupt()?;
                let quick = refits.as_mut().map(|refits| refits.predictions_without(fold)).transpose()?.flatten();
                let predicted = quick.map_or_else(|| predictions_by_call(r, args, fold), Ok)?;
                let held_out = |values: &[f64]| Vec::from_iter(fold.iter().map(|&row| values[row]));
                let share = fold.len() as f64 / rows as f64;
                totals[0] += share * cost(&held_out(&observed), &held_out(&predicted))?;
                totals[1] -= share * cost(&observed, &predicted)?;
            }
            totals
        }
    };
    Ok(Record::new()
        .with("call", args.matched_call())
        .with("K", count)
        .with("delta", [raw, raw + adjustment])
        .with("seed", seed)
        .build())
}

/// Runs the fit's own call on the rows outside the fold, and predicts all rows.
fn predictions_by_call(r: &Interp, args: &Args, fold: &[usize]) -> Result<Vec<f64>> {
    let (data, fit) = (args.value("data")?, args.value("glmfit")?);
    let Some(call) = fit.require("call")?.as_call() else { bail!("'glmfit' has no call to repeat") };
    let training =
        r.call("[", args![data, Value::from_iter(fold.iter().map(|&row| -1 - row as i32)), true, "drop" => false])?;
    let others = call.args.iter().filter(|arg| arg.label() != "data").cloned();
    let repeated = Call::new(call.function.clone(), others.chain([Tagged::named("data", training)]).collect());
    let refit = r.eval(&repeated.into(), args.caller())?;
    let predicted = r.call("predict", args![refit, data, "type" => "response"])?.into_reals()?;
    if predicted.len() != data.nrow() {
        bail!("the model must take its variables from 'data'");
    }
    Ok(predicted)
}

/// The model of all rows, if that of any subset is just some rows of it. Knots at quantiles, for one, would move.
fn shared_design(r: &Interp, fit: &Value, data: &Value, caller: &Env) -> Result<Option<Model>> {
    let (call, terms) = (fit.require("call")?, fit.require("terms")?);
    let is_plain = |arg: &Tagged| ["formula", "family", "data"].contains(&arg.label());
    if !call.call_args("glm").is_some_and(|written| written.iter().all(is_plain)) || !data.is_data_frame() {
        return Ok(None);
    }
    let attribute = |name: &str| terms.attr(name).unwrap_or(&Value::Null);
    let env = attribute(".Environment").as_env().unwrap_or(caller);
    let is_additive =
        attribute("intercept").as_real() == Some(1.0) && attribute("order").reals()?.iter().all(|&order| order == 1.0);
    // Beside an intercept, orthogonal polynomials span the same space whichever rows they are built on.
    let is_fixed = |variable: &Tagged| match variable.value.call_args("poly") {
        Some(parts) => is_additive && parts.iter().all(|part| is_row_wise(r, &part.value, data, env)),
        None => is_row_wise(r, &variable.value, data, env),
    };
    if !attribute("variables").call_args("list").is_some_and(|variables| variables.iter().all(is_fixed)) {
        return Ok(None);
    }
    let mut request = Request::from_call(r, &Value::Null, caller)?;
    request.options.data = data.clone();
    let model = Model::new(r, &r.call("formula", args![fit])?, request)?;
    Ok((model.x.rows == data.nrow()).then_some(model))
}

fn is_row_wise(r: &Interp, code: &Value, data: &Value, env: &Env) -> bool {
    match (code.as_call(), code.as_symbol()) {
        (Some(call), _) => {
            call.name().is_some_and(|name| ROW_WISE.contains(&name))
                && call.args.iter().all(|arg| is_row_wise(r, &arg.value, data, env))
        }
        (_, Some(name)) => data.field(name.as_str()).is_some() || r.eval(code, env).is_ok_and(|value| value.len() == 1),
        _ => true,
    }
}

fn is_least_squares(fit: &Value) -> bool {
    let part = |name: &str| fit.field("family").and_then(|family| family.field(name)?.as_str());
    (part("family"), part("link")) == (Some("gaussian"), Some("identity"))
}

/// Without row `i`, its residual is `e / (1 - h)`, and the sum of squares of all rows grows by `h` times its square.
fn leave_one_out(model: &Model) -> Result<Option<[f64; 2]>> {
    let (rows, mut residuals) = (model.x.rows, model.response_less_offset()?.into_owned());
    let qr = Qr::new(model.x.to_vec(), rows, model.x.columns(), DEFAULT_TOLERANCE);
    qr.residuals(&mut residuals);
    let mut leverages = vec![0.0; rows];
    qr.q(qr.rank)
        .chunks(rows)
        .for_each(|column| leverages.iter_mut().zip(column).for_each(|(total, q)| *total += q * q));
    let errors: Vec<f64> =
        residuals.iter().zip(&leverages).map(|(residual, leverage)| (residual / (1.0 - leverage)).powi(2)).collect();
    let estimates = [errors.iter().sum::<f64>() / rows as f64, -dot(&errors, &leverages) / (rows as f64).powi(2)];
    Ok(leverages.iter().all(|&leverage| leverage < 1.0 - 1e-6).then_some(estimates))
}

/// Fits of one design, each with no weight on some rows.
struct Refits<'a> {
    setup: Setup<'a>,
    x: Vec<f64>,
}

impl<'a> Refits<'a> {
    fn new(r: &'a Interp, fit: &Value, model: &Model) -> Result<Self> {
        Ok(Self { setup: Setup::of_fit(r, fit, model)?, x: model.x.to_vec() })
    }

    /// `None` if the other rows do not determine every coefficient, as when a level is only in the fold.
    fn predictions_without(&mut self, fold: &[usize]) -> Result<Option<Vec<f64>>> {
        let weights = self.setup.weights.clone();
        fold.iter().for_each(|&row| self.setup.weights[row] = 0.0);
        let x = View::new(&self.x, weights.len(), self.x.len() / weights.len());
        let fit = self.setup.fit(&x)?;
        self.setup.weights = weights;
        Ok((fit.solution.triangle.rank == x.columns()).then_some(fit.means))
    }
}
