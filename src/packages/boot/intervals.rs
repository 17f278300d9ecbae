//! `boot.ci`: five kinds of confidence interval.

use super::methods::statistic;
use super::resample::influence;
use crate::eval::prelude::*;
use crate::numeric::bootstrap::{Adjustment, percentile};
use crate::numeric::descriptive::{extremes, variance};
use crate::numeric::distributions::normal_quantile;
use crate::numeric::rounding::round;
use crate::numeric::sorting::sort;
use crate::numeric::summation::mean;
use crate::packages::modelling::shown;

declare!(
    builtin(
        "boot.ci",
        "boot.out, conf = 0.95, type = \"all\", index = 1L:min(2L, length(boot.out$t0)), var.t0 = NULL, var.t = NULL, \
         t0 = NULL, t = NULL, L = NULL, h = NULL, hdot = NULL, hinv = NULL, ...",
        intervals
    )
    .help(
        "Normal, basic, studentized, percentile and BCa intervals from a bootstrap.",
        "boot.ci(boot(cars$dist, function(x, i) mean(x[i]), R = 500), type = \"bca\")"
    )
);

/// A statistic's values on the scale of the calculation: for the data first, and then for each resample.
struct Estimates {
    original: Value,
    values: Vec<f64>,
    variances: Option<Vec<f64>>,
    /// Which of the bootstrap's statistics this is, unless the values were given.
    index: Option<usize>,
}

/// Applies the function that an argument holds, if it holds one.
fn mapped(r: &Interp, args: &Args, function: &str, values: &[f64]) -> Result<Option<Vec<f64>>> {
    let Some(mapping) = args.optional(function)? else { return Ok(None) };
    let results = r.apply(mapping, args![values])?.into_reals()?;
    if results.is_empty() || (results.len() != 1 && results.len() != values.len()) {
        bail!("'{function}' must give one number for each that it is given");
    }
    Ok(Some(results.into_iter().cycle().take(values.len()).collect()))
}

fn estimates(r: &Interp, args: &Args) -> Result<Estimates> {
    let (result, indices) = (args.value("boot.out")?, args.integers("index")?);
    let joined = |(original, replicates): (Value, Vec<f64>)| [vec![original.real_or_na()], replicates].concat();
    let given = |original: &str, replicates: &str| match (args.optional(original)?, args.optional(replicates)?) {
        (Some(first), Some(rest)) if rest.len() == result.require("t")?.nrow() => {
            Ok(Some((first.clone(), rest.reals()?.into_owned())))
        }
        (None, None) => Ok(None),
        _ => bail!("'{original}' and '{replicates}' must be supplied together, the latter for each replicate"),
    };
    let (own, mut variances) = (given("t0", "t")?, given("var.t0", "var.t")?.map(joined));
    let first = indices.first().copied().unwrap_or(0);
    let index = own.is_none().then(|| (first as usize).wrapping_sub(1));
    if let (None, None, Some(&second)) = (&own, &variances, indices.get(1)) {
        variances = Some(joined(statistic(result, second)?));
    }
    let (original, replicates) = own.map_or_else(|| statistic(result, first), Ok)?;
    let values = joined((original.clone(), replicates));
    if let (Some(variances), Some(slopes)) = (&mut variances, mapped(r, args, "hdot", &values)?) {
        variances.iter_mut().zip(slopes).for_each(|(variance, slope)| *variance *= slope * slope);
    }
    Ok(Estimates { original, values: mapped(r, args, "h", &values)?.unwrap_or(values), variances, index })
}

fn sorted_finite(values: impl Iterator<Item = f64>) -> Result<Vec<f64>> {
    let mut finite: Vec<f64> = values.filter(|value| value.is_finite()).collect();
    if finite.is_empty() {
        bail!("no replicate is finite");
    }
    sort(&mut finite);
    Ok(finite)
}

fn intervals(r: &Interp, args: &mut Args) -> Result {
    let (result, levels, kinds) = (args.value("boot.out")?, args.reals("conf")?, args.texts("type")?);
    if levels.is_empty() || !levels.iter().all(|&level| level > 0.0 && level < 1.0) {
        bail!("'conf' must be between 0 and 1");
    } else if let Some(kind) =
        kinds.iter().find(|kind| !["all", "norm", "basic", "stud", "perc", "bca"].contains(&kind.as_str()))
    {
        bail!("'type' must be \"all\", \"norm\", \"basic\", \"stud\", \"perc\" or \"bca\", not \"{kind}\"");
    }
    let Estimates { original, values, variances, index } = estimates(r, args)?;
    let (centre, replicates) = (values[0], &values[1..]);
    let sorted = sorted_finite(replicates.iter().copied())?;
    let ((lowest, highest), average) = (extremes(&sorted), mean(&sorted));
    if highest - lowest <= 1e-12 * average.abs() {
        r.print(
            &format!("All values of t are equal to  {} \n Cannot calculate confidence intervals", shown(r, average))
                .into(),
        )?;
        return Ok(Value::Null);
    }
    let wants = |kind: &str| kinds.iter().any(|own| *own == kind || *own == "all");
    let table = |ranks: Vec<f64>, limits: Vec<f64>, rows: Option<&Value>| -> Result {
        let cells = [levels.to_vec(), ranks, mapped(r, args, "hinv", &limits)?.unwrap_or(limits)].concat();
        let columns = cells.len() / levels.len();
        let labels = Value::from_iter((0..columns).map(|at| if at == 0 { "conf" } else { "" }));
        Ok(Value::matrix(cells, levels.len(), columns).with_dimnames(rows.filter(|_| levels.len() == 1), labels))
    };
    let tails = || [-1.0, 1.0].into_iter().flat_map(|side| levels.iter().map(move |level| (1.0 + side * level) / 2.0));
    let from_ranks = |sorted: &[f64], level: &dyn Fn(f64) -> f64, limit: &dyn Fn(f64) -> f64| {
        let (ranks, found): (Vec<f64>, Vec<f64>) = tails().map(|tail| percentile(sorted, level(tail))).unzip();
        if ranks.iter().any(|&rank| rank <= 1.0 || rank >= sorted.len() as f64) {
            warn("extreme order statistics used as endpoints");
        }
        table(ranks.iter().map(|&rank| round(rank, 2.0)).collect(), found.into_iter().map(limit).collect(), None)
    };
    let shown_centre =
        Value::from(mapped(r, args, "hinv", &[centre])?.unwrap_or(vec![centre])).with_names(original.names_value());
    let mut record =
        Record::new().with("R", sorted.len() as i32).with("t0", shown_centre).with("call", args.matched_call());
    if wants("norm") {
        let stated = variances.as_ref().filter(|_| args.has("var.t0"));
        let error = stated.map_or_else(|| variance(&sorted), |variances| variances[0]).sqrt();
        let limits = tails().map(|tail| 2.0 * centre - average + error * normal_quantile(tail));
        record.push("normal", table(Vec::new(), limits.collect(), original.names_value())?);
    }
    if wants("basic") {
        record.push("basic", from_ranks(&sorted, &|tail| 1.0 - tail, &|value| 2.0 * centre - value)?);
    }
    match &variances {
        Some(variances) if wants("stud") => {
            let pivots = sorted_finite(
                replicates.iter().zip(&variances[1..]).map(|(value, own)| (value - centre) / own.sqrt()),
            )?;
            record.push(
                "student",
                from_ranks(&pivots, &|tail| 1.0 - tail, &|pivot| centre - variances[0].sqrt() * pivot)?,
            );
        }
        None if wants("stud") => warn("bootstrap variances needed for studentized intervals"),
        _ => {}
    }
    if wants("perc") {
        record.push("percent", from_ranks(&sorted, &|tail| tail, &|value| value)?);
    }
    if wants("bca") {
        let untransformed = index.map(|at| statistic(result, at as i32 + 1)).transpose()?;
        let influence = match args.optional("L")? {
            Some(given) => given.reals()?.into_owned(),
            None => {
                influence(r, result, index, untransformed.as_ref().map_or(replicates, |own| &own.1[..]), args.dots())?
            }
        };
        let adjustment = Adjustment::new(&sorted, centre, &influence);
        if !adjustment.bias.is_finite() {
            bail!("estimated adjustment 'w' is infinite");
        } else if !adjustment.acceleration.is_finite() {
            let hint = "BCa intervals need more replicates than the data have rows".to_string();
            return Err(Error::new("estimated adjustment 'a' is NA").with_hint(hint));
        }
        record.push("bca", from_ranks(&sorted, &|tail| adjustment.level(tail), &|value| value)?);
    }
    Ok(record.class("bootci"))
}
