//! Tests of correlation between paired samples.

use super::samples::*;
use crate::eval::prelude::*;
use crate::numeric::descriptive::{Ranks, concordance, correlation, kendall};
use crate::numeric::distributions::{Distribution, Normal, Student};
use crate::numeric::hypothesis::rank_correlation::{kendall_cdf, spearman_tails};

/// The series for Spearman's statistic is used below this size, and the t approximation from it on.
const SPEARMAN_SERIES_BELOW: usize = 1291;
const MOST_EXACT_KENDALL: usize = 200;

declare!(
    builtin(
        "cor.test",
        r#"x, y, alternative = c("two.sided", "less", "greater"), method = c("pearson", "kendall", "spearman"), exact = NULL, conf.level = 0.95, continuity = FALSE, ..."#,
        cor_test
    )
    .generic()
    .help("Tests whether paired samples are correlated.", "cor.test(cars$speed, cars$dist)"),
    builtin("cor.test.formula", FORMULA_FORMALS, cor_test_formula).lazy("subset"),
);
fn cor_test(_: &Interp, args: &mut Args) -> Result {
    let ((x, y), alternative, method) = (complete_pairs(args)?, Alternative::of(args)?, args.choice("method")?);
    if x.len() < 2 + usize::from(method == "pearson") {
        bail!("not enough finite observations");
    }
    let options = RankOptions {
        exact: args.optional("exact")?.and_then(Value::as_flag),
        continuity: args.flag("continuity")?,
        alternative,
    };
    let (test, title, symbol, estimate) = match method {
        "kendall" => (options.kendall(&x, &y)?, "Kendall's rank correlation tau", "tau", kendall(&x, &y)),
        "spearman" => {
            let ranks = [Ranks::of(&x), Ranks::of(&y)];
            let rho = correlation(&ranks[0].ranks, &ranks[1].ranks);
            (options.spearman(rho, &ranks), "Spearman's rank correlation rho", "rho", rho)
        }
        _ => {
            let cor = correlation(&x, &y);
            (pearson(cor, x.len() - 2, alternative), "Pearson's product-moment correlation", "cor", cor)
        }
    };
    if estimate.is_nan() {
        warn("the standard deviation is zero");
    }
    let (level, spread) = (confidence_level(args)?, 1.0 / (x.len() as f64 - 3.0).sqrt());
    let limit = |risk, tail| (estimate.atanh() + spread * Normal::STANDARD.quantile(risk, tail)).tanh();
    Ok(test
        .with("estimate", named(symbol, if estimate.is_nan() { NA_REAL } else { estimate }))
        .with("null.value", named(if method == "pearson" { "correlation" } else { symbol }, 0.0))
        .with("alternative", alternative.name())
        .with("method", title)
        .with("data.name", data_name(args, &["x", "y"]))
        .with_some(
            "conf.int",
            (method == "pearson" && x.len() > 3).then(|| alternative.interval(level, (-1.0, 1.0), &limit)),
        )
        .class("htest"))
}

fn cor_test_formula(r: &Interp, args: &mut Args) -> Result {
    let frame = frame_of(r, args, args.value("formula")?)?;
    if frame.terms.has_response || frame.columns.len() != 2 {
        return Err(Error::new("'formula' missing or invalid").with_hint(String::from("write ~ x + y")));
    }
    run_default(r, args, frame.columns, Vec::new(), joined(&frame.names, " and "))
}

fn t_statistic(cor: f64, df: f64) -> f64 {
    df.sqrt() * cor / (1.0 - cor * cor).sqrt()
}

fn components(statistic: Value, parameter: Value, p_value: f64) -> Record {
    Record::new().with("statistic", statistic).with("parameter", parameter).with("p.value", p_value)
}

fn pearson(cor: f64, df: usize, alternative: Alternative) -> Record {
    let t = if cor.is_nan() { NA_REAL } else { t_statistic(cor, df as f64) };
    components(named("t", t), named("df", df), alternative.continuous_p_value(&Student::new(df as f64), t))
}

struct RankOptions {
    exact: Option<bool>,
    continuity: bool,
    alternative: Alternative,
}

impl RankOptions {
    fn is_exact(&self, by_default: bool, ranks: &[Ranks; 2]) -> bool {
        let (wanted, tied) = (self.exact.unwrap_or(by_default), ranks.iter().any(|side| !side.ties.is_empty()));
        if wanted && tied {
            warn("Cannot compute exact p-value with ties");
        }
        wanted && !tied
    }

    fn kendall(&self, x: &[f64], y: &[f64]) -> Result<Record> {
        let (ranks, score, n) = ([Ranks::of(x), Ranks::of(y)], concordance(x, y), x.len() as f64);
        if self.is_exact(x.len() < 50, &ranks) {
            if x.len() > MOST_EXACT_KENDALL {
                bail!("Kendall's exact test is limited to {MOST_EXACT_KENDALL} observations: use exact = FALSE");
            }
            let pairs = 0.5 * n * (n - 1.0);
            let concordant = 0.5 * (pairs + score);
            let p_value =
                self.alternative.p_value(kendall_cdf(concordant, x.len()), kendall_cdf(pairs - concordant, x.len()));
            return Ok(components(named("T", concordant), Value::Null, p_value));
        }
        let terms: [fn(f64) -> f64; 3] =
            [|t| t * (t - 1.0) * (2.0 * t + 5.0), |t| t * (t - 1.0), |t| t * (t - 1.0) * (t - 2.0)];
        let [spread, pairs, triples] = terms.map(|term| (term(n), ranks[0].over_ties(term), ranks[1].over_ties(term)));
        let variance = (spread.0 - spread.1 - spread.2) / 18.0
            + pairs.1 * pairs.2 / (2.0 * pairs.0)
            + triples.1 * triples.2 / (9.0 * triples.0).max(1.0);
        let z = if self.continuity && score != 0.0 { score - score.signum() } else { score } / variance.sqrt();
        Ok(components(named("z", z), Value::Null, self.alternative.continuous_p_value(&Normal::STANDARD, z)))
    }

    fn spearman(&self, rho: f64, ranks: &[Ranks; 2]) -> Record {
        let count = ranks[0].ranks.len();
        let centre = ((count as f64).powi(3) - count as f64) / 6.0;
        let s = centre * (1.0 - rho);
        let p_value = if self.is_exact(true, ranks) && count < SPEARMAN_SERIES_BELOW {
            self.alternative.p_value(spearman_tails(s.round(), count).1, spearman_tails(s.round() + 2.0, count).0)
        } else {
            let (rho, df) = (1.0 - s / (centre + f64::from(self.continuity)), count as f64 - 2.0);
            self.alternative.continuous_p_value(&Student::new(df), t_statistic(rho, df))
        };
        components(named("S", s), Value::Null, p_value)
    }
}
