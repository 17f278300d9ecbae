//! Tests of a sample's distribution and of its independence: Shapiro-Wilk, Kolmogorov-Smirnov, Box-Pierce.

use super::samples::*;
use crate::eval::prelude::*;
use crate::numeric::hypothesis::kolmogorov::{limiting_tail, one_sided_tail, two_sample_tail, two_sided_tail};
use crate::numeric::hypothesis::shapiro_wilk;
use crate::numeric::sorting::sort;
use crate::packages::stats::descriptive::autocorrelations;

const MOST_EXACT_VALUES: usize = 5000;

fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    sort(&mut values);
    values
}

declare!(
    builtin("shapiro.test", "x", shapiro_test).help("The Shapiro-Wilk test of normality.", "shapiro.test(cars$dist)")
);
fn shapiro_test(_: &Interp, args: &mut Args) -> Result {
    if !args.value("x")?.is_numeric() {
        bail!("is.numeric(x) is not TRUE");
    }
    let x = sorted(observed(args, "x")?);
    if !(3..=5000).contains(&x.len()) {
        bail!("sample size must be between 3 and 5000");
    } else if x.first() == x.last() {
        bail!("all 'x' values are identical");
    }
    let (w, p_value) = shapiro_wilk(&x);
    let test = Record::new().with("statistic", named("W", w)).with("p.value", p_value);
    Ok(test.with("method", "Shapiro-Wilk normality test").with("data.name", args.label("x")).class("htest"))
}

declare!(
    builtin(
        "ks.test",
        r#"x, y, ..., alternative = c("two.sided", "less", "greater"), exact = NULL, simulate.p.value = FALSE, B = 2000"#,
        ks_test
    )
    .generic()
    .lacks("simulate.p.value B")
    .help("The Kolmogorov-Smirnov test against a distribution or a second sample.", r#"ks.test(women$height, "pnorm", 65, 4)"#)
);
fn ks_test(r: &Interp, args: &mut Args) -> Result {
    let (x, alternative) = (sorted(observed(args, "x")?), Alternative::of(args)?);
    let y = args.value("y")?.is_numeric().then(|| observed(args, "y").map(sorted)).transpose()?;
    if x.is_empty() || y.as_ref().is_some_and(Vec::is_empty) {
        bail!("not enough '{}' data", if x.is_empty() { "x" } else { "y" });
    }
    let pooled = sorted([&x[..], y.as_deref().unwrap_or_default()].concat());
    let (tied, m, two_sided) =
        (pooled.windows(2).any(|pair| pair[0] == pair[1]), x.len() as f64, alternative == Alternative::TwoSided);
    let by_default = y.as_ref().map_or(x.len() < 100 && !tied, |y| x.len() * y.len() < 10_000);
    let exact = args.optional("exact")?.and_then(Value::as_flag).unwrap_or(by_default);
    if exact && !by_default && pooled.len() > MOST_EXACT_VALUES {
        bail!("the exact test is limited to {MOST_EXACT_VALUES} observations: use exact = FALSE");
    }
    // How far the distribution function of x lies above the other, wherever that can be extreme.
    let leads: Vec<f64> = match &y {
        Some(y) => {
            let share =
                |sample: &[f64], at: f64| sample.partition_point(|&value| value <= at) as f64 / sample.len() as f64;
            pooled.iter().map(|&at| share(&x, at) - share(y, at)).collect()
        }
        None => {
            let expected = r
                .apply(&args.function("y")?, [Arg::new(&x[..])].into_iter().chain(args.dots().iter().cloned()))?
                .into_reals()?;
            if expected.len() != x.len() || expected.iter().any(|p| p.is_nan()) {
                bail!("'y' must give a probability for each value of 'x'");
            }
            expected
                .iter()
                .enumerate()
                .flat_map(|(below, p)| [below as f64 / m - p, (below + 1) as f64 / m - p])
                .collect()
        }
    };
    let (symbol, relation, measure): (_, _, fn(f64) -> f64) = match alternative {
        Alternative::TwoSided => ("D", "", f64::abs),
        Alternative::Greater => ("D^+", "above", |lead| lead),
        Alternative::Less => ("D^-", "below", |lead| -lead),
    };
    let distance = leads.into_iter().map(measure).fold(0.0, f64::max);
    let p_value = match &y {
        Some(y) if exact => two_sample_tail(
            distance,
            if alternative == Alternative::Less { y.len() } else { x.len() },
            &pooled,
            two_sided,
        ),
        Some(y) => limiting_tail(distance * (m * y.len() as f64 / pooled.len() as f64).sqrt(), two_sided),
        None if exact && two_sided => two_sided_tail(distance, x.len()),
        None if exact => one_sided_tail(distance, x.len()),
        None => limiting_tail(distance * m.sqrt(), two_sided),
    };
    match y {
        None if tied => warn("ties should not be present for the one-sample Kolmogorov-Smirnov test"),
        Some(_) if tied && !exact => warn("p-value will be approximate in the presence of ties"),
        _ => {}
    }
    let (kind, other, data) =
        if y.is_some() { ("two", "that of y", &["x", "y"][..]) } else { ("one", "the null hypothesis", &["x"][..]) };
    Ok(Record::new()
        .with("statistic", named(symbol, distance))
        .with("p.value", p_value.clamp(0.0, 1.0))
        .with(
            "alternative",
            if two_sided { "two-sided".into() } else { format!("the CDF of x lies {relation} {other}") },
        )
        .with("method", format!("{} {kind}-sample Kolmogorov-Smirnov test", if exact { "Exact" } else { "Asymptotic" }))
        .with("data.name", data_name(args, data))
        .with("exact", exact)
        .class(["ks.test", "htest"]))
}

declare!(
    builtin("Box.test", r#"x, lag = 1, type = c("Box-Pierce", "Ljung-Box"), fitdf = 0"#, box_test)
        .help("Tests a series for autocorrelation.", r#"Box.test(cars$dist, lag = 3, type = "Ljung")"#)
);
fn box_test(_: &Interp, args: &mut Args) -> Result {
    let (x, lags, kind) = (numeric(args, "x")?, args.count("lag")?, args.choice("type")?);
    let n = x.iter().filter(|x| !x.is_nan()).count() as f64;
    let Some(df) = lags.checked_sub(args.count("fitdf")?).filter(|_| lags < x.len()) else {
        bail!("'lag' must be at least 'fitdf' and less than the length of 'x'");
    };
    let weight = |lag: usize| if kind == "Box-Pierce" { n } else { n * (n + 2.0) / (n - lag as f64) };
    let statistic =
        autocorrelations(&x, lags).iter().enumerate().skip(1).map(|(lag, cor)| weight(lag) * cor * cor).sum();
    let method = if kind == "Box-Pierce" { "Box-Pierce test" } else { "Box-Ljung test" };
    Ok(chi_squared_test("X-squared", statistic, df)
        .with("method", method)
        .with("data.name", args.label("x"))
        .class("htest"))
}
