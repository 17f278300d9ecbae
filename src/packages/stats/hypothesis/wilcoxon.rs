//! Wilcoxon's signed rank and rank sum tests, with the estimates of Hodges and Lehmann.

use super::samples::*;
use crate::eval::prelude::*;
use crate::numeric::descriptive::{Ranks, extremes, median};
use crate::numeric::distributions::{Distribution, Normal, RankStatistic, Tail};
use crate::numeric::optimise::brent::root_between;
use crate::numeric::rounding::signif;
use crate::numeric::sorting::sort;

/// One sample, or two.
struct Samples {
    x: Vec<f64>,
    y: Option<Vec<f64>>,
    /// Values are rounded to so many digits before they are ranked.
    digits: f64,
}

/// The statistic, with its mean and variance under the null hypothesis.
struct Score {
    value: f64,
    mean: f64,
    variance: f64,
    /// What rules out the exact distribution, if anything.
    obstacle: Option<&'static str>,
}

impl Score {
    fn standardised(&self, alternative: Alternative, corrected: bool) -> f64 {
        let excess = self.value - self.mean;
        let correction = match alternative {
            _ if !corrected || (alternative == Alternative::TwoSided && excess == 0.0) => 0.0,
            Alternative::TwoSided => 0.5 * excess.signum(),
            Alternative::Greater => 0.5,
            Alternative::Less => -0.5,
        };
        (excess - correction) / self.variance.sqrt()
    }
}

impl Samples {
    fn score(&self, shift: f64) -> Score {
        let rank = |values: &mut dyn Iterator<Item = f64>| {
            Ranks::of(&values.map(|x| signif(x, self.digits)).collect::<Vec<_>>())
        };
        let summarise =
            |ranks: &Ranks| (ranks.over_ties(|size| size.powi(3) - size), (!ranks.ties.is_empty()).then_some("ties"));
        let shifted = self.x.iter().map(|x| x - shift);
        let Some(y) = &self.y else {
            let signed: Vec<f64> = shifted.filter(|&x| x != 0.0).collect();
            let (ranks, n) = (rank(&mut signed.iter().map(|x| x.abs())), signed.len() as f64);
            let (ties, obstacle) = summarise(&ranks);
            return Score {
                value: ranks
                    .ranks
                    .iter()
                    .zip(&signed)
                    .filter(|(_, x)| **x > 0.0)
                    .fold(0.0, |total, (rank, _)| total + rank),
                mean: n * (n + 1.0) / 4.0,
                variance: n * (n + 1.0) * (2.0 * n + 1.0) / 24.0 - ties / 48.0,
                obstacle: obstacle.or((signed.len() < self.x.len()).then_some("zeroes")),
            };
        };
        let (ranks, m, n) = (rank(&mut shifted.chain(y.iter().copied())), self.x.len() as f64, y.len() as f64);
        let (ties, obstacle) = summarise(&ranks);
        let value = ranks.ranks[..self.x.len()].iter().sum::<f64>() - m * (m + 1.0) / 2.0;
        Score {
            value,
            mean: m * n / 2.0,
            variance: m * n / 12.0 * (m + n + 1.0 - ties / ((m + n) * (m + n - 1.0))),
            obstacle,
        }
    }

    fn exact_distribution(&self) -> Result<RankStatistic> {
        let m = self.x.len() as f64;
        Ok(self
            .y
            .as_ref()
            .map_or_else(|| RankStatistic::signed_rank(m), |y| RankStatistic::rank_sum(m, y.len() as f64))?)
    }

    /// The shifts at which the statistic changes, in order: differences between the samples, or Walsh's averages.
    fn jumps(&self) -> Vec<f64> {
        let x = &self.x;
        let mut jumps: Vec<f64> = match &self.y {
            Some(y) => x.iter().flat_map(|x| y.iter().map(move |y| x - y)).collect(),
            None => (0..x.len()).flat_map(|i| x[i..].iter().map(move |other| 0.5 * (x[i] + other))).collect(),
        };
        sort(&mut jumps);
        jumps
    }

    fn exact_interval(&self, null: &RankStatistic, alternative: Alternative, level: f64) -> (Value, f64) {
        let (jumps, risk) = (self.jumps(), alternative.risk(level));
        let cut = null.quantile(risk, Tail::LOWER).max(1.0);
        let achieved = (1.0 - level) * null.cdf(cut - 1.0) / risk;
        let limit = |_, tail: Tail| jumps[if tail.lower { cut as usize - 1 } else { jumps.len() - cut as usize }];
        if achieved > 1.5 * (1.0 - level) {
            warn("requested conf.level not achievable");
            return (alternative.interval(1.0 - signif(achieved, 2.0), ANY_NUMBER, &limit), median(&jumps));
        }
        (alternative.interval(level, ANY_NUMBER, &limit), median(&jumps))
    }

    fn approximate_interval(&self, args: &Args, alternative: Alternative, mut level: f64) -> Result<(Value, f64)> {
        let (corrected, tolerance, x) = (args.flag("correct")?, args.real("tol.root")?, extremes(&self.x));
        let (low, high) = self.y.as_deref().map(extremes).map_or(x, |y| (x.0 - y.1, x.1 - y.0));
        let z = |shift: f64, corrected: bool| self.score(shift).standardised(alternative, corrected);
        let shift_with = |goal: f64, corrected: bool| {
            let nearest_end = if goal > 0.0 { low } else { high };
            root_between(&|shift| z(shift, corrected) - goal, low, high, tolerance).unwrap_or(nearest_end)
        };
        // One sample gives no limit beyond its own range, so the level must give way.
        let out_of_reach = |level: f64| {
            let critical = Normal::STANDARD.quantile(alternative.risk(level), Tail::UPPER);
            (alternative != Alternative::Less && z(low, corrected) < critical)
                || (alternative != Alternative::Greater && z(high, corrected) > -critical)
        };
        while self.y.is_none() && level > 0.0 && level < 1.0 && out_of_reach(level) {
            warn("requested conf.level not achievable");
            level = (1.0 - 2.0 * (1.0 - level)).max(0.0);
        }
        let limit = |risk, tail: Tail| shift_with(Normal::STANDARD.quantile(risk, tail.opposite()), corrected);
        Ok((alternative.interval(level, ANY_NUMBER, &limit), shift_with(0.0, false)))
    }
}

declare!(
    builtin(
        "wilcox.test",
        r#"x, y = NULL, alternative = c("two.sided", "less", "greater"), mu = 0, paired = FALSE, exact = NULL, correct = TRUE, conf.int = FALSE, conf.level = 0.95, tol.root = 1e-4, digits.rank = Inf, ..."#,
        wilcox_test
    )
    .generic()
    .help("Wilcoxon's signed rank test, or the rank sum (Mann-Whitney) test.", "wilcox.test(women$height, mu = 62.25, exact = FALSE)")
);
fn wilcox_test(_: &Interp, args: &mut Args) -> Result {
    let ((x, y), alternative, shift) = (one_or_two_samples(args)?, Alternative::of(args)?, args.real("mu")?);
    if x.is_empty() {
        bail!("not enough (non-missing) 'x' observations");
    } else if y.as_ref().is_some_and(Vec::is_empty) {
        bail!("not enough 'y' observations");
    }
    let is_small = x.len() < 50 && y.as_ref().is_none_or(|y| y.len() < 50);
    let mut samples = Samples { x, y, digits: args.real("digits.rank")? };
    let (score, corrected) = (samples.score(shift), args.flag("correct")?);
    let wants_exact = args.optional("exact")?.and_then(Value::as_flag).unwrap_or(is_small);
    if let Some(obstacle) = score.obstacle.filter(|_| wants_exact) {
        warn(format!("cannot compute exact p-value with {obstacle}"));
    }
    let exact = (wants_exact && score.obstacle.is_none()).then(|| samples.exact_distribution()).transpose()?;
    let (p_value, variant) = match &exact {
        Some(null) => (alternative.p_value(null.cdf(score.value), null.survival(score.value - 1.0)), "exact test"),
        None => (
            alternative.continuous_p_value(&Normal::STANDARD, score.standardised(alternative, corrected)),
            if corrected { "test with continuity correction" } else { "test" },
        ),
    };
    let (symbol, kind, estimand) = match samples.y {
        Some(_) => ("W", "rank sum", "difference in location"),
        None => ("V", "signed rank", "(pseudo)median"),
    };
    let mut test = Record::new()
        .with("statistic", named(symbol, score.value))
        .with("parameter", Value::Null)
        .with("p.value", p_value)
        .with("null.value", named(if args.optional("y")?.is_some() { "location shift" } else { "location" }, shift))
        .with("alternative", alternative.name())
        .with("method", format!("Wilcoxon {kind} {variant}"))
        .with("data.name", data_name(args, &["x", "y"]));
    if args.flag("conf.int")? {
        if samples.y.is_none() {
            samples.x.retain(|&x| x != shift);
        }
        let (interval, estimate) = match &exact {
            Some(null) => samples.exact_interval(null, alternative, confidence_level(args)?),
            None => samples.approximate_interval(args, alternative, confidence_level(args)?)?,
        };
        test = test.with("conf.int", interval).with("estimate", named(estimand, estimate));
    }
    Ok(test.class("htest"))
}
