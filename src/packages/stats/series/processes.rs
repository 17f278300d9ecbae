//! ARMA processes with known coefficients, as used to simulate correlated errors.

use super::calendar::Calendar;
use crate::eval::prelude::*;

declare!(
    builtin("arima.sim", "model, n, rand.gen = rnorm, innov, n.start = NA, start.innov, ...", simulate)
        .help("Simulates an ARIMA process.", "arima.sim(list(ar = 0.7), 10)"),
    builtin("ARMAtoMA", "ar = numeric(), ma = numeric(), lag.max", |_, args| {
        Ok(impulse_response(&args.reals("ar")?, &args.reals("ma")?, args.repetitions("lag.max")? + 1)[1..].into())
    })
    .help("The effect of one shock on the later values of an ARMA process.", "ARMAtoMA(0.5, 0.3, 4)"),
);

/// The values that follow `history` when each is its shock plus the coefficients times those before it.
pub(super) fn recursion(coefficients: &[f64], mut history: Vec<f64>, shocks: &[f64]) -> Vec<f64> {
    for &shock in shocks {
        history.push(coefficients.iter().zip(history.iter().rev()).fold(shock, |sum, (a, earlier)| sum + a * earlier));
    }
    history.split_off(history.len() - shocks.len())
}

/// From lag zero.
pub(super) fn impulse_response(ar: &[f64], ma: &[f64], len: usize) -> Vec<f64> {
    let shocks: Vec<f64> = [1.0].iter().chain(ma).copied().chain(std::iter::repeat(0.0)).take(len).collect();
    recursion(ar, Vec::new(), &shocks)
}

/// How many values it takes for the start to be forgotten.
fn burn_in(r: &Interp, ar: &[f64], moving_terms: usize) -> Result<f64> {
    let polynomial: Value = std::iter::once(1.0).chain(ar.iter().map(|a| -a)).collect();
    let roots = r.call("Mod", args![r.call("polyroot", args![polynomial])?])?.into_reals()?;
    let nearest = roots.into_iter().fold(f64::INFINITY, f64::min);
    if nearest <= 1.0 {
        bail!("'ar' part of model is not stationary");
    }
    Ok((ar.len() + moving_terms) as f64 + (6.0 / nearest.ln()).ceil())
}

fn simulate(r: &Interp, args: &mut Args) -> Result {
    let (model, size) = (args.value("model")?, args.repetitions("n")?);
    if !model.is_list() {
        bail!("'model' must be list");
    }
    let part = |name| Value::from(model.field(name)).into_reals();
    let (ar, ma) = (part("ar")?, part("ma")?);
    let differences = match part("order")?[..] {
        [] => 0,
        [p, d @ 0.0..=100.0, q] if p == ar.len() as f64 && q == ma.len() as f64 => d as usize,
        _ => bail!("'order' does not agree with the 'ar' and 'ma' coefficients"),
    };
    let usual = burn_in(r, &ar, ma.len())?;
    let unused = Some(args.value("n.start")?.real_or_na()).filter(|count| !count.is_nan()).unwrap_or(usual);
    if unused < (ar.len() + ma.len()) as f64 {
        bail!("burn-in 'n.start' must be as long as 'ar + ma'");
    }
    let draw = |name: &str, count: f64| {
        let generate = || r.apply(&args.function("rand.gen")?, args![count].into_iter().chain(args.dots().to_vec()));
        let shocks = args.given(name).cloned().map_or_else(generate, Ok)?.into_reals()?;
        shocks.get(..count as usize).map(<[f64]>::to_vec).ok_or_else(|| Error::new(format!("'{name}' is too short")))
    };
    let shocks = [draw("start.innov", unused)?, draw("innov", size as f64)?].concat();
    let moved = |at: usize| match at < ma.len() {
        true => 0.0,
        false => ma.iter().zip(shocks[..at].iter().rev()).fold(shocks[at], |sum, (b, earlier)| sum + b * earlier),
    };
    let mut values =
        recursion(&ar, Vec::new(), &(0..shocks.len()).map(moved).collect::<Vec<_>>()).split_off(unused as usize);
    for _ in 0..differences {
        values.insert(0, 0.0);
        values = recursion(&[1.0], Vec::new(), &values);
    }
    let values = Value::from(values);
    Calendar::of(&values)?.series(values)
}
