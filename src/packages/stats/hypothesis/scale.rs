//! Mood's (1954) rank test of scale.

use super::samples::*;
use crate::eval::prelude::*;
use crate::numeric::descriptive::{Ranks, variance};
use crate::numeric::distributions::normal_cdf;
use crate::numeric::summation::mean;

declare!(
    builtin("mood.test", r#"x, y, alternative = "two.sided", ..."#, mood_test)
        .generic()
        .help("Mood's rank test of equal scales.", "mood.test(extra ~ group, sleep)"),
    builtin("mood.test.formula", FORMULA_FORMALS, |r, args| Ok(two_sample_formula(r, args)?.0)).lazy("subset"),
);

fn mood_test(_: &Interp, args: &mut Args) -> Result {
    let (x, y, alternative) = (observed(args, "x")?, observed(args, "y")?, Alternative::of(args)?);
    let pooled = [&x[..], &y[..]].concat();
    let (size, total) = (x.len() as f64, pooled.len() as f64);
    if total < 3.0 {
        bail!("not enough observations");
    }
    let mut sorted = pooled.clone();
    sorted.sort_unstable_by(f64::total_cmp);
    // Tied values share the mean of the squared distances of their ranks from the middle (Mielke 1967).
    let score = |(value, rank): (&f64, f64)| {
        let ties =
            (sorted.partition_point(|other| other <= value) - sorted.partition_point(|other| other < value)) as f64;
        (rank - (total + 1.0) / 2.0).powi(2) + (ties * ties - 1.0) / 12.0
    };
    let scores: Vec<f64> = pooled.iter().zip(Ranks::of(&pooled).ranks).map(score).collect();
    let excess = scores[..x.len()].iter().sum::<f64>() - size * mean(&scores);
    let z = excess / (size * (total - size) / total * variance(&scores)).sqrt();
    Ok(Record::new()
        .with("statistic", named("Z", z))
        .with("p.value", alternative.p_value(normal_cdf(z), normal_cdf(-z)))
        .with("alternative", alternative.name())
        .with("method", "Mood two-sample test of scale")
        .with("data.name", data_name(args, &["x", "y"]))
        .class("htest"))
}
