//! `boot`, and what can be recovered from its seed.

use crate::eval::prelude::*;
use crate::numeric::bootstrap::{Plan, frequencies, regression_influence, resamples};
use crate::numeric::check_interrupt;
use crate::numeric::linalg::transpose_values;
use crate::numeric::random::Stream;
use crate::packages::base::factors::as_factor;
use crate::packages::stats::distributions::with_stream;

/// The step of the numerical derivative that gives a row's influence, as a share of one row's weight.
const NUDGE: f64 = 0.001;

declare!(
    builtin(
        "boot",
        "data, statistic, R, sim = \"ordinary\", stype = c(\"i\", \"f\", \"w\"), strata = rep(1, NROW(data)), L = NULL, m = 0, \
         weights = NULL, ran.gen = function(d, p) d, mle = NULL, simple = FALSE, ..., parallel = \"no\", ncpus = 1L, cl = NULL",
        boot
    )
    .lacks("L weights simple")
    .help("Recomputes a statistic on R resamples of the data.", "boot(cars$dist, function(x, i) median(x[i]), R = 200)"),
    builtin("boot.array", "boot.out, indices = FALSE", |r, args| {
        let (drawn, rows) = redraw(r, args.value("boot.out")?).map(|(drawn, strata)| (drawn, strata.concat().len()))?;
        let counts = || drawn.chunks(rows).flat_map(frequencies).map(|count| count as i32).collect();
        let cells = if args.flag("indices")? { drawn.clone() } else { counts() };
        Ok(Value::matrix(transpose_values(&cells, rows, drawn.len() / rows), drawn.len() / rows, rows))
    })
    .help("How often each row was in each resample.", "boot.array(boot(1:5, function(x, i) mean(x[i]), R = 3))"),
);

fn plan_of(name: &str) -> Result<Plan> {
    Ok(match name {
        "ordinary" => Plan::Ordinary,
        "balanced" => Plan::Balanced,
        "permutation" => Plan::Permutation,
        _ => bail!("sim = \"{name}\" has no resampling plan here: use \"ordinary\", \"balanced\" or \"permutation\""),
    })
}

/// The rows of each stratum.
pub fn members(r: &Interp, strata: &Value, rows: usize) -> Result<Vec<Vec<usize>>> {
    let strata = as_factor(r, strata)?;
    let (codes, mut members) = (strata.integers()?, vec![Vec::new(); strata.levels().len()]);
    if rows == 0 || codes.len() != rows || codes.iter().any(|&code| code < 1 || code as usize > members.len()) {
        bail!("'strata' must give the stratum of each row of the data");
    }
    codes.iter().enumerate().for_each(|(row, &code)| members[code as usize - 1].push(row));
    members.retain(|own| !own.is_empty());
    Ok(members)
}

/// Weights that sum to one in each stratum.
fn equal_weights(strata: &[Vec<usize>], rows: usize) -> Vec<f64> {
    let mut weights = vec![0.0; rows];
    strata.iter().for_each(|own| own.iter().for_each(|&row| weights[row] = 1.0 / own.len() as f64));
    weights
}

/// A row of the result for each call of `replicate`.
fn collect(count: usize, original: &Value, replicate: &mut dyn FnMut(usize) -> Result) -> Result {
    let mut values = Vec::with_capacity(check_length::<f64>(count as f64 * original.len() as f64)?);
    for at in 0..count {
        check_interrupt()?;
        let value = replicate(at)?;
        if value.len() != original.len() {
            bail!(
                "the statistic gave {} values for resample {}, but {} for the data",
                value.len(),
                at + 1,
                original.len()
            );
        }
        values.extend_from_slice(&value.reals()?);
    }
    Ok(Value::matrix(transpose_values(&values, original.len(), count), count, original.len()))
}

fn boot(r: &Interp, args: &mut Args) -> Result {
    let (data, statistic, count, sim) =
        (args.value("data")?, args.function("statistic")?, args.count("R")?, args.text("sim")?);
    let rows = data.nrow();
    if rows == 0 {
        bail!("no data in call to 'boot'");
    }
    let seed = with_stream(r, |stream| stream.save())?;
    let evaluate = |leading: Vec<Arg>| r.apply(&statistic, leading.into_iter().chain(args.dots().iter().cloned()));
    let describe = |original: Value, replicates: Value| -> Result<Record> {
        let record =
            Record::new().with("t0", original).with("t", replicates).with("R", args.value("R")?).with("data", data);
        Ok(record
            .with("seed", &seed[..])
            .with("statistic", &statistic)
            .with("sim", sim)
            .with("call", args.matched_call()))
    };
    if sim == "parametric" {
        let (generator, estimate, original) = (args.function("ran.gen")?, args.value("mle")?, evaluate(args![data])?);
        let replicates =
            collect(count, &original, &mut |_| evaluate(args![r.apply(&generator, args![data, estimate])?]))?;
        let result = describe(original, replicates)?.with("ran.gen", &generator).with("mle", estimate);
        return Ok(result.class("boot").with_attr("boot_type", "boot"));
    }
    let (plan, strata, kind, extra) =
        (plan_of(sim)?, members(r, args.value("strata")?, rows)?, args.choice("stype")?, args.count("m")?);
    if extra > 0 && (plan != Plan::Ordinary || strata.len() > 1) {
        bail!("yhat supports 'm' only for an ordinary bootstrap without strata");
    }
    check_length::<f64>((rows + extra) as f64 * count as f64)?;
    let drawn = with_stream(r, |stream| resamples(plan, &strata, count, stream))?;
    let predicted: Vec<usize> = with_stream(r, |stream| (0..extra * count).map(|_| stream.index(rows) + 1).collect())?;
    let weights = equal_weights(&strata, rows);
    let on_rows = |resample: &[i32], for_prediction: Vec<usize>| {
        let encoded = match kind {
            "i" => Value::from(resample),
            "f" => frequencies(resample).into(),
            _ => frequencies(resample).iter().zip(&weights).map(|(count, weight)| count * weight).collect(),
        };
        evaluate(if extra > 0 { args![data, encoded, for_prediction] } else { args![data, encoded] })
    };
    let original = on_rows(&Vec::from_iter(1..=rows as i32), vec![1; extra])?;
    let replicates = collect(count, &original, &mut |at| {
        on_rows(&drawn[at * rows..][..rows], (0..extra).map(|column| predicted[column * count + at]).collect())
    })?;
    Ok(describe(original, replicates)?
        .with("stype", kind)
        .with("strata", args.value("strata")?)
        .with_some("weights", (plan != Plan::Permutation).then_some(weights))
        .with_some("pred.i", (extra > 0).then(|| Value::matrix(predicted, count, extra)))
        .class("boot")
        .with_attr("boot_type", "boot"))
}

/// The resamples of a result, and its strata.
fn redraw(r: &Interp, result: &Value) -> Result<(Vec<i32>, Vec<Vec<usize>>)> {
    let plan = plan_of(result.require("sim")?.as_str().unwrap_or_default())?;
    let strata = members(r, result.require("strata")?, result.require("data")?.nrow())?;
    let Some(mut stream) = Stream::restore(&result.require("seed")?.integers()?) else {
        bail!("the seed of 'boot.out' is not valid")
    };
    Ok((resamples(plan, &strata, result.require("t")?.nrow(), &mut stream), strata))
}

/// Each row's influence on a statistic: its derivative if it takes weights, and otherwise by regression.
pub fn influence(
    r: &Interp,
    result: &Value,
    index: Option<usize>,
    replicates: &[f64],
    extra: &[Arg],
) -> Result<Vec<f64>> {
    let (drawn, strata) = redraw(r, result)?;
    let (data, rows) = (result.require("data")?, result.require("data")?.nrow());
    let Some(index) = index.filter(|_| result.field("stype").and_then(Value::as_str) == Some("w")) else {
        let finite = drawn.chunks(rows).zip(replicates).filter(|(_, value)| value.is_finite());
        let (counts, values): (Vec<Vec<f64>>, Vec<f64>) =
            finite.map(|(resample, value)| (frequencies(resample), *value)).unzip();
        return Ok(regression_influence(&counts, &values, &strata));
    };
    let at_weights = |weights: &[f64]| -> Result<f64> {
        let value =
            r.apply(result.require("statistic")?, args![data, weights].into_iter().chain(extra.iter().cloned()))?;
        Ok(value.reals()?.get(index).copied().unwrap_or(NA_REAL))
    };
    let (equal, step, mut slopes) = (equal_weights(&strata, rows), NUDGE / rows as f64, vec![0.0; rows]);
    let original = at_weights(&equal)?;
    for (own, &row) in strata.iter().flat_map(|own| own.iter().map(move |row| (own, row))) {
        let mut weights = equal.clone();
        own.iter().for_each(|&other| weights[other] *= 1.0 - step);
        weights[row] += step;
        slopes[row] = (at_weights(&weights)? - original) / step;
    }
    Ok(slopes)
}
