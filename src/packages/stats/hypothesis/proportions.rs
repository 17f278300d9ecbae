//! Tests of proportions and of rates.

use super::counts::{pearson_statistic, warn_if_sparse};
use super::samples::*;
use crate::eval::prelude::*;
use crate::numeric::distributions::{Beta, Binomial, Distribution, Gamma, Normal, Poisson, Tail, is_count};
use crate::numeric::hypothesis::contingency::TIE;

/// Two-sided, it is the probability of all counts that are no likelier than the one observed.
fn exact_p_value(null: &dyn Distribution, mean: f64, count: f64, alternative: Alternative) -> f64 {
    let (at_most, at_least) = (null.cdf(count), null.survival(count - 1.0));
    if alternative != Alternative::TwoSided {
        return alternative.p_value(at_most, at_least);
    }
    // The other tail starts at the first count beyond the mean that is unlikely enough.
    let (direction, start) = if count < mean { (1.0, mean.ceil()) } else { (-1.0, mean.floor()) };
    let is_rare = |steps: f64| null.ln_density(start + direction * steps) <= null.ln_density(count) + TIE;
    let strides = (0..53).rev().map(|power| 2f64.powi(power));
    let steps =
        strides.fold(-1.0, |common, stride| if is_rare(common + stride) { common } else { common + stride }) + 1.0;
    if count < mean { at_most + null.survival(start + steps - 1.0) } else { at_least + null.cdf(start - steps) }
        .min(1.0)
}

/// The limits of Clopper and Pearson.
fn exact_limit(successes: f64, failures: f64, risk: f64, side: Tail) -> f64 {
    Beta { a: successes + f64::from(!side.lower), b: failures + f64::from(side.lower) }.quantile(risk, side)
}

fn whole_numbers(args: &Args, name: &str) -> Result<Vec<f64>> {
    let counts = numeric(args, name)?;
    if !counts.iter().all(|&count| count >= 0.0 && is_count(count)) {
        bail!("'{name}' must be nonnegative and integer");
    }
    Ok(counts.into_iter().map(f64::round).collect())
}

declare!(
    builtin(
        "binom.test",
        r#"x, n, p = 0.5, alternative = c("two.sided", "less", "greater"), conf.level = 0.95"#,
        binom_test
    )
    .help("The exact test of a probability of success.", "binom.test(7, 20)")
);
fn binom_test(_: &Interp, args: &mut Args) -> Result {
    let (alternative, level, prob) = (Alternative::of(args)?, confidence_level(args)?, args.real("p")?);
    let (successes, size, name) = match whole_numbers(args, "x")?[..] {
        [successes, failures] => (successes, successes + failures, args.label("x")),
        [successes] => (successes, args.real("n")?, data_name(args, &["x", "n"])),
        _ => bail!("incorrect length of 'x'"),
    };
    if !is_count(size) || size < successes.max(1.0) {
        bail!("'n' must be a positive integer >= 'x'");
    } else if !(0.0..=1.0).contains(&prob) {
        bail!("'p' must be a single number between 0 and 1");
    }
    Ok(Record::new()
        .with("statistic", named("number of successes", successes))
        .with("parameter", named("number of trials", size))
        .with("p.value", exact_p_value(&Binomial { size, prob }, size * prob, successes, alternative))
        .with(
            "conf.int",
            alternative.interval(level, (0.0, 1.0), &|risk, side| exact_limit(successes, size - successes, risk, side)),
        )
        .with("estimate", named("probability of success", successes / size))
        .with("null.value", named("probability of success", prob))
        .with("alternative", alternative.name())
        .with("method", "Exact binomial test")
        .with("data.name", name)
        .class("htest"))
}

declare!(
    builtin(
        "poisson.test",
        r#"x, T = 1, r = 1, alternative = c("two.sided", "less", "greater"), conf.level = 0.95"#,
        poisson_test
    )
    .help("The exact test of a rate, or of the ratio of two.", "poisson.test(c(11, 23), c(800, 3011))")
);
fn poisson_test(_: &Interp, args: &mut Args) -> Result {
    let (alternative, level, rate) = (Alternative::of(args)?, confidence_level(args)?, args.real("r")?);
    let (counts, times) = (whole_numbers(args, "x")?, numeric(args, "T")?);
    if !times.iter().chain([&rate]).all(|&value| value >= 0.0) {
        bail!("'T' and 'r' must be nonnegative");
    }
    let interval = |limit: &dyn Fn(f64, Tail) -> f64| alternative.interval(level, (0.0, f64::INFINITY), limit);
    let (test, subject, estimate, method) = match (&counts[..], &times[..]) {
        (&[count], &[time]) => {
            let test = Record::new()
                .with("statistic", named("number of events", count))
                .with("parameter", named("time base", time))
                .with("p.value", exact_p_value(&Poisson { mean: rate * time }, rate * time, count, alternative))
                .with(
                    "conf.int",
                    interval(&|risk, side| {
                        Gamma { shape: count + f64::from(!side.lower), scale: 1.0 }.quantile(risk, side) / time
                    }),
                );
            (test, "event rate", count / time, "Exact Poisson test")
        }
        (&[first, second], &[time] | &[time, _]) => {
            let balance = times[times.len() - 1] / time;
            let (size, prob) = (first + second, rate / (rate + balance));
            let test = Record::new()
                .with("statistic", named("count1", first))
                .with("parameter", named("expected count1", size * prob))
                .with("p.value", exact_p_value(&Binomial { size, prob }, size * prob, first, alternative))
                .with(
                    "conf.int",
                    interval(&|risk, side| balance / (1.0 / exact_limit(first, second, risk, side) - 1.0)),
                );
            (test, "rate ratio", balance * first / second, "Comparison of Poisson rates")
        }
        _ => bail!("'x' must hold one or two counts, and 'T' their times"),
    };
    Ok(test
        .with("estimate", named(subject, estimate))
        .with("null.value", named(subject, rate))
        .with("alternative", alternative.name())
        .with("method", method)
        .with("data.name", format!("{} time base: {}", args.label("x"), args.label("T")))
        .class("htest"))
}

/// The successes and trials of each sample, and what to call them.
fn trials(args: &Args) -> Result<(Vec<f64>, Vec<f64>, String)> {
    let (x, mut successes) = (args.value("x")?, numeric(args, "x")?);
    let (sizes, name) = if x.is_matrix() || (x.inherits("table") && !args.has("n")) {
        if x.matrix_dim().map_or(x.len(), |(_, columns)| columns) != 2 {
            bail!("'x' must have 2 columns");
        }
        let failures = successes.split_off(x.len() / 2);
        (successes.iter().zip(failures).map(|(a, b)| a + b).collect(), args.label("x"))
    } else {
        (numeric(args, "n")?, format!("{} out of {}", args.label("x"), args.label("n")))
    };
    if successes.len() != sizes.len() || sizes.is_empty() {
        bail!("'x' and 'n' must have the same length");
    } else if !sizes.iter().all(|&size| size > 0.0) {
        bail!("elements of 'n' must be positive");
    } else if !successes.iter().all(|&count| count >= 0.0) {
        bail!("elements of 'x' must be nonnegative");
    } else if successes.iter().zip(&sizes).any(|(count, size)| count > size) {
        bail!("elements of 'x' must not be greater than those of 'n'");
    }
    Ok((successes, sizes, name))
}

/// A limit of Wilson's score interval.
fn score_limit(share: f64, size: f64, correction: f64, z: f64) -> f64 {
    let (share, pull) = (share + (correction / size).copysign(z), z * z / (2.0 * size));
    if (z < 0.0 && share <= 0.0) || (z > 0.0 && share >= 1.0) {
        return share.clamp(0.0, 1.0);
    }
    (share + pull + z * (share * (1.0 - share) / size + pull / (2.0 * size)).sqrt()) / (1.0 + 2.0 * pull)
}

declare!(
    builtin(
        "prop.test",
        r#"x, n, p = NULL, alternative = c("two.sided", "less", "greater"), conf.level = 0.95, correct = TRUE"#,
        prop_test
    )
    .help("Tests whether proportions are equal, or have given values.", "prop.test(c(15, 25), c(50, 50))")
);
fn prop_test(_: &Interp, args: &mut Args) -> Result {
    let ((successes, sizes, mut name), level) = (trials(args)?, confidence_level(args)?);
    let (k, shares) = (sizes.len(), successes.iter().zip(&sizes).map(|(x, n)| x / n).collect::<Vec<_>>());
    let null = if args.optional("p")?.is_some() { Some(numeric(args, "p")?) } else { (k == 1).then(|| vec![0.5]) };
    if let Some(null) = &null {
        if null.len() != k {
            bail!("'p' must have the same length as 'x' and 'n'");
        } else if !null.iter().all(|&p| p > 0.0 && p < 1.0) {
            bail!("elements of 'p' must be in (0,1)");
        }
        let label = if args.optional("p")?.is_some() { args.label("p") } else { "0.5".into() };
        name += &format!(", null {} {label}", if k == 1 { "probability" } else { "probabilities" });
    }
    let df = k - usize::from(null.is_none());
    let alternative = if df == 1 { Alternative::of(args)? } else { Alternative::TwoSided };
    let (difference, reciprocals) =
        (shares[0] - null.as_ref().map_or(shares[k - 1], |null| null[0]), sizes.iter().map(|n| 1.0 / n).sum::<f64>());
    let most_correction = if df == 1 { (difference.abs() / reciprocals).min(0.5) } else { 0.5 };
    let correction = if args.flag("correct")? && k <= 2 { most_correction } else { 0.0 };
    let chances = null.clone().unwrap_or_else(|| vec![successes.iter().sum::<f64>() / sizes.iter().sum::<f64>(); k]);
    let expected: Vec<f64> = chances.iter().zip(&sizes).flat_map(|(p, n)| [n * p, n * (1.0 - p)]).collect();
    let counts: Vec<f64> = successes.iter().zip(&sizes).flat_map(|(&x, n)| [x, n - x]).collect();
    let statistic = pearson_statistic(&counts, &expected, correction);
    warn_if_sparse(&expected);
    let p_value = match alternative {
        Alternative::TwoSided => Gamma::chi_squared(df as f64).survival(statistic),
        _ => alternative.continuous_p_value(&Normal::STANDARD, statistic.sqrt().copysign(difference)),
    };
    let spread = shares.iter().zip(&sizes).map(|(p, n)| p * (1.0 - p) / n).sum::<f64>().sqrt();
    let limit = |risk, side| match Normal::STANDARD.quantile(risk, side) {
        z if k == 1 => score_limit(shares[0], sizes[0], correction, z),
        z => (difference + z * spread + (correction * reciprocals).copysign(z)).clamp(-1.0, 1.0),
    };
    let labels: Value = if k == 1 { "p".into() } else { (1..=k).map(|sample| format!("prop {sample}")).collect() };
    let kind = if k == 1 {
        "proportions test"
    } else if null.is_some() {
        "test for given proportions"
    } else {
        "test for equality of proportions"
    };
    Ok(Record::new()
        .with("statistic", named("X-squared", statistic))
        .with("parameter", named("df", df))
        .with("p.value", p_value)
        .with("estimate", Value::from(&shares[..]).with_names(&labels))
        .with("null.value", null.map(|null| Value::from(null).with_names(&labels)))
        .with(
            "conf.int",
            (df == 1).then(|| alternative.interval(level, (if k == 1 { 0.0 } else { -1.0 }, 1.0), &limit)),
        )
        .with("alternative", alternative.name())
        .with(
            "method",
            format!("{k}-sample {kind} {} continuity correction", if correction > 0.0 { "with" } else { "without" }),
        )
        .with("data.name", name)
        .class("htest"))
}
