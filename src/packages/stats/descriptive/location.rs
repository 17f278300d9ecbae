//! Medians, quantiles and other summaries of one sample.

use std::borrow::Cow;

use crate::eval::prelude::*;
use crate::numeric::descriptive::{self, five_numbers, interquartile_range, quantiles};
use crate::numeric::rounding::signif;
use crate::numeric::sorting::order_statistics;
use crate::numeric::summation::sum;
use crate::value::number_text::real_to_text;

pub(super) fn any_missing(values: &[f64]) -> bool {
    // Without an early exit the loop vectorises.
    values.iter().fold(false, |any, x| any | x.is_nan())
}

/// The numbers of `x`, less the missing ones if `drop_missing`; `None` if missing ones remain.
pub fn sample_values(x: &Value, drop_missing: bool) -> Result<Option<Cow<'_, [f64]>>> {
    let values = x.reals()?;
    Ok(match any_missing(&values) {
        false => Some(values),
        true => drop_missing.then(|| values.iter().copied().filter(|x| !x.is_nan()).collect()),
    })
}

/// A summary of dates or durations is a date or a duration.
fn in_units_of(x: &Value, summary: Value) -> Value {
    if ["Date", "POSIXct", "difftime"].iter().any(|class| x.inherits(class)) {
        summary.with_attributes(x.attributes().filtered(|name| matches!(name, "class" | "tzone" | "units")))
    } else {
        summary
    }
}

/// A table counts as its cells.
fn cells<'a>(r: &Interp, x: &'a Value) -> Result<Cow<'a, Value>> {
    Ok(if x.is_data_frame() { Cow::Owned(r.call("as.matrix", args![x])?) } else { Cow::Borrowed(x) })
}

fn need_numbers(x: &Value) -> Result<()> {
    if x.is_factor() || x.is_list() || x.is_text() || x.is_function() {
        return Err(Error::new("need numeric data").with_hint(format!("'x' has class {}", x.class()[0])));
    }
    Ok(())
}

declare!(builtin("median", "x, na.rm = FALSE, ...", median).generic().help("The middle value.", "median(c(1, 3, 10))"));
fn median(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    if x.is_text() {
        return median_of_text(r, args);
    }
    need_numbers(x)?;
    let values = sample_values(x, args.flag("na.rm")?)?.unwrap_or_default();
    let middle = Value::from(if values.is_empty() { NA_REAL } else { descriptive::median(&values) });
    let is_element = values.len() % 2 == 1 || values.is_empty();
    match x.type_of() {
        Type::Null => Ok(Value::Null),
        whole @ (Type::Integer | Type::Logical) if is_element => Ok(in_units_of(x, middle.coerce(whole)?)),
        _ => Ok(in_units_of(x, middle)),
    }
}

/// Text has a middle element only if its length is odd.
fn median_of_text(r: &Interp, args: &Args) -> Result {
    let x = args.value("x")?;
    let sorted = r.call("sort", args![x.clone().without_attributes()])?;
    if sorted.len() < x.len() && !args.flag("na.rm")? {
        return Ok(Text::NA.into());
    } else if sorted.len().is_multiple_of(2) {
        warn("argument is not numeric or logical: returning NA");
        return Ok(NA_REAL.into());
    }
    Ok(sorted.element(sorted.len() / 2))
}

declare!(
    builtin(
        "quantile",
        "x, probs = seq(0, 1, 0.25), na.rm = FALSE, names = TRUE, type = 7, digits = 7, fuzz, ...",
        quantile
    )
    .generic()
    .lacks("fuzz")
    .help("Sample quantiles, by any of nine definitions.", "quantile(cars$dist, c(0.1, 0.9))")
);
fn quantile(r: &Interp, args: &mut Args) -> Result {
    const SLACK: f64 = 100.0 * f64::EPSILON;
    let (x, probabilities, definition) = (&*cells(r, args.value("x")?)?, args.reals("probs")?, quantile_type(args)?);
    if x.type_of() == Type::Complex {
        return complex_quantile(r, args);
    }
    match x.is_factor() {
        false => need_numbers(x)?,
        true if !x.inherits("ordered") => bail!("(unordered) factors are not allowed"),
        true if definition != 1 && definition != 3 => bail!("'type' must be 1 or 3 for ordered factors"),
        true => {}
    }
    let values = complete_values(x, args)?;
    if probabilities.iter().any(|&p| (p - 0.5).abs() > 0.5 + SLACK) {
        bail!("'probs' outside [0,1]");
    }
    let known: Vec<f64> = probabilities.iter().filter(|p| !p.is_nan()).map(|p| p.clamp(0.0, 1.0)).collect();
    let mut found = if values.is_empty() { Vec::new() } else { quantiles(&values, &known, definition) }.into_iter();
    let result: Value =
        probabilities.iter().map(|&p| if p.is_nan() { p } else { found.next().unwrap_or(NA_REAL) }).collect();
    let result = match x.type_of() {
        Type::Integer if x.is_factor() => {
            result.coerce(Type::Integer)?.with_attributes(x.attributes().filtered(|name| name != "names"))
        }
        Type::Integer if definition == 1 || definition == 3 => in_units_of(x, result.coerce(Type::Integer)?),
        _ => in_units_of(x, result),
    };
    if !args.flag("names")? || probabilities.is_empty() {
        return Ok(result);
    }
    let digits = args.real("digits")?;
    Ok(result.with_names(probabilities.iter().map(|&p| percentage(p, digits)).collect::<Value>()))
}

/// Complex numbers have no order but R's sort, so the quantiles of their ranks say which two to blend.
fn complex_quantile(r: &Interp, args: &Args) -> Result {
    let x = args.value("x")?;
    let sorted = r.call("sort", args![x])?;
    let mut ranks: Vec<f64> = (0..sorted.len()).map(|rank| rank as f64).collect();
    ranks.resize(x.len(), NA_REAL);
    let options = args.supplied().into_iter().filter(|arg| arg.label() != "x");
    let (places, values) = (r.call("quantile", args![ranks].into_iter().chain(options))?, sorted.complexes()?);
    let blend = |&place: &f64| match place.is_nan() {
        true => Complex::NA,
        false => {
            values[place as usize] * (1.0 - place.fract())
                + values[(place.ceil() as usize).min(values.len() - 1)] * place.fract()
        }
    };
    Ok(places.reals()?.iter().map(blend).collect::<Value>().with_names(places.names_value()))
}

fn percentage(probability: f64, digits: f64) -> String {
    match signif(100.0 * probability, digits) {
        percent if percent.is_nan() => String::new(),
        percent => format!("{}%", real_to_text(percent).parse().unwrap_or(percent)),
    }
}

fn quantile_type(args: &Args) -> Result<usize> {
    match args.count("type")? {
        definition @ 1..=9 => Ok(definition),
        _ => bail!("'type' must be one of 1 to 9"),
    }
}

fn complete_values<'a>(x: &'a Value, args: &Args) -> Result<Cow<'a, [f64]>> {
    let values = sample_values(x, args.flag("na.rm")?)?;
    values.ok_or_else(|| Error::new("missing values and NaN's not allowed if 'na.rm' is FALSE"))
}

declare!(builtin("IQR", "x, na.rm = FALSE, type = 7", iqr).help("The interquartile range.", "IQR(cars$dist)"));
fn iqr(_: &Interp, args: &mut Args) -> Result {
    let values = complete_values(args.value("x")?, args)?;
    Ok(if values.is_empty() { NA_REAL } else { interquartile_range(&values, quantile_type(args)?) }.into())
}

declare!(
    builtin("mad", "x, center = median(x), constant = 1.4826, na.rm = FALSE, low = FALSE, high = FALSE", mad)
        .help("The median absolute deviation, scaled to estimate a normal's standard deviation.", "mad(cars$dist)")
);
fn mad(_: &Interp, args: &mut Args) -> Result {
    need_numbers(args.value("x")?)?;
    let values = sample_values(args.value("x")?, args.flag("na.rm")?)?.unwrap_or_default();
    let centres = if args.has("center") { args.reals("center")? } else { vec![descriptive::median(&values)].into() };
    let deviations: Vec<f64> =
        values.iter().zip(centres.iter().cycle()).map(|(x, centre)| (x - centre).abs()).collect();
    let middle = match (args.flag("low")?, args.flag("high")?) {
        _ if deviations.is_empty() || any_missing(&deviations) => NA_REAL,
        (false, false) => descriptive::median(&deviations),
        (true, true) => bail!("'low' and 'high' cannot be both TRUE"),
        (low, _) => order_statistics(&deviations, &[(deviations.len() - usize::from(low)) / 2])[0],
    };
    Ok((args.real("constant")? * middle).into())
}

declare!(
    builtin("fivenum", "x, na.rm = TRUE", fivenum)
        .help("Tukey's minimum, hinges, median and maximum.", "fivenum(cars$dist)")
);
fn fivenum(_: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    need_numbers(x)?;
    let values = sample_values(x, args.flag("na.rm")?)?.unwrap_or_default();
    if values.is_empty() {
        return Ok(Value::logical(vec![NA_LOGICAL; 5]));
    }
    let Some(names) = x.names() else { return Ok(five_numbers(&values).into()) };
    // Each number is named after the observation at or just below it.
    let positions: Vec<f64> = (0..values.len()).map(|at| at as f64).collect();
    let all = x.reals()?;
    let mut sorted = crate::numeric::sorting::order(&all);
    sorted.retain(|&at| !all[at].is_nan());
    let labels: Value = five_numbers(&positions).iter().map(|&place| names[sorted[place as usize]].clone()).collect();
    Ok(Value::from(five_numbers(&values)).with_names(labels))
}

declare!(
    builtin("weighted.mean", "x, w, ..., na.rm = FALSE", weighted_mean)
        .generic()
        .help("The mean of x with weights w.", "weighted.mean(1:3, c(3, 2, 1))")
);
fn weighted_mean(r: &Interp, args: &mut Args) -> Result {
    let x = &*cells(r, args.value("x")?)?;
    need_numbers(x)?;
    let (values, drop_missing) = (x.reals()?, args.flag("na.rm")?);
    let weights =
        if args.has("w") { cells(r, args.value("w")?)?.reals()?.into_owned() } else { vec![1.0; values.len()] };
    if values.len() != weights.len() {
        bail!("'x' and 'w' must have the same length");
    }
    let counted =
        values.iter().zip(weights.iter()).filter(|&(x, &weight)| weight != 0.0 && !(drop_missing && x.is_nan()));
    let (terms, weights): (Vec<f64>, Vec<f64>) = counted.map(|(x, &weight)| (x * weight, weight)).unzip();
    Ok(in_units_of(x, (sum(&terms) / sum(&weights)).into()))
}

declare!(
    builtin("ppoints", "n, a = if (n <= 10) 3/8 else 1/2", ppoints)
        .help("Evenly spaced probabilities for a quantile plot.", "ppoints(5)")
);
fn ppoints(_: &Interp, args: &mut Args) -> Result {
    let n = args.value("n")?;
    let count = if n.len() == 1 { check_length::<f64>(args.real("n")?.max(0.0))? } else { n.len() };
    Ok(plotting_positions(count, args.has("a").then(|| args.real("a")).transpose()?).into())
}

/// R's `ppoints(count, offset)`.
pub fn plotting_positions(count: usize, offset: Option<f64>) -> Vec<f64> {
    let offset = offset.unwrap_or(if count <= 10 { 0.375 } else { 0.5 });
    (1..=count).map(|rank| (rank as f64 - offset) / (count as f64 + 1.0 - 2.0 * offset)).collect()
}
