//! Tests of counts with more structure than one table: a trend in proportions, and association within strata.

use super::samples::*;
use crate::eval::prelude::*;
use crate::numeric::distributions::{Distribution, Normal};
use crate::numeric::linalg::{Matrix, View as MatrixView, cholesky, cholesky_solve, dot};

declare!(
    builtin("prop.trend.test", "x, n, score = seq_along(x)", trend_test)
        .help("Tests whether proportions rise or fall with a score.", "prop.trend.test(c(15, 10, 5), c(30, 30, 30))")
);
/// Armitage (1955).
fn trend_test(_: &Interp, args: &mut Args) -> Result {
    let (events, trials, scores) = (args.reals("x")?, args.reals("n")?, args.reals("score")?);
    if events.len() != trials.len() || events.len() != scores.len() {
        bail!("'x', 'n' and 'score' must have the same length");
    }
    let total: f64 = trials.iter().sum();
    let (share, mean_score) = (events.iter().sum::<f64>() / total, dot(&trials, &scores) / total);
    let centred: Vec<f64> = scores.iter().map(|score| score - mean_score).collect();
    let spread: f64 = centred.iter().zip(trials.iter()).map(|(score, trials)| trials * score * score).sum();
    let statistic = dot(&events, &centred).powi(2) / (share * (1.0 - share) * spread);
    let scores = joined(&args.texts("score")?, " ");
    Ok(chi_squared_test("X-squared", statistic, 1)
        .with("method", "Chi-squared Test for Trend in Proportions")
        .with("data.name", format!("{} out of {} ,\n using scores: {scores}", args.label("x"), args.label("n")))
        .class("htest"))
}

declare!(
    builtin(
        "mantelhaen.test",
        r#"x, y = NULL, z = NULL, alternative = c("two.sided", "less", "greater"), correct = TRUE, exact = FALSE, conf.level = 0.95"#,
        stratified_test
    )
    .help("Tests whether two factors are independent within each level of a third.", "mantelhaen.test(UCBAdmissions)")
);
fn stratified_test(r: &Interp, args: &mut Args) -> Result {
    if args.flag("exact")? {
        bail!("yhat's mantelhaen.test() does not support exact = TRUE");
    }
    let table = match args.optional("y")? {
        Some(y) => r.call("table", args![args.value("x")?, y, args.value("z")?])?,
        None => args.value("x")?.clone(),
    };
    let Some(&[rows, columns, _]) = table.dim().as_deref().filter(|dim| dim.iter().all(|&extent| extent > 1)) else {
        bail!("'x' must be a 3-dimensional array with at least two levels in each dimension");
    };
    let counts = table.reals()?;
    let strata: Vec<&[f64]> = counts.chunks(rows * columns).collect();
    if counts.iter().any(|count| !count.is_finite() || *count < 0.0) {
        bail!("the counts must be finite and not negative");
    } else if strata.iter().any(|cells| cells.iter().sum::<f64>() < 2.0) {
        bail!("sample size in each stratum must be > 1");
    }
    let (excess, covariance) = excess_counts(&strata, rows, columns)?;
    let test = if let [excess] = excess[..] {
        common_odds_ratio(args, &strata, excess, covariance[0])?
    } else {
        let Ok(factor) = cholesky(MatrixView::of(&covariance)) else { bail!("a row or column of 'x' is empty") };
        let mut weighted = excess.clone();
        cholesky_solve(MatrixView::of(&factor), &mut weighted);
        chi_squared_test("Cochran-Mantel-Haenszel M^2", dot(&excess, &weighted), excess.len())
            .with("method", "Cochran-Mantel-Haenszel test")
    };
    Ok(test.with("data.name", data_name(args, &["x", "y", "z"])).class("htest"))
}

/// Observed less expected counts of all but the last row and column, summed over strata, and their hypergeometric
/// covariance.
fn excess_counts(strata: &[&[f64]], rows: usize, columns: usize) -> Result<(Vec<f64>, Matrix)> {
    let free: Vec<_> = (0..columns - 1).flat_map(|column| (0..rows - 1).map(move |row| (row, column))).collect();
    check_length::<f64>(2.0 * (free.len() as f64).powi(2))?;
    let (mut excess, mut covariance) = (vec![0.0; free.len()], Matrix::zeros(free.len(), free.len()));
    for cells in strata {
        let total: f64 = cells.iter().sum();
        let across: Vec<f64> = (0..rows).map(|row| cells[row..].iter().step_by(rows).sum()).collect();
        let down: Vec<f64> = cells.chunks(rows).map(|column| column.iter().sum()).collect();
        let spread = |sums: &[f64], a: usize, b: usize| sums[a] * (if a == b { total } else { 0.0 } - sums[b]) / total;
        for (at, &(row, column)) in free.iter().enumerate() {
            excess[at] += cells[column * rows + row] - across[row] * down[column] / total;
            for (other, &(other_row, other_column)) in free.iter().enumerate() {
                covariance[(other, at)] +=
                    spread(&across, row, other_row) * spread(&down, column, other_column) / (total - 1.0);
            }
        }
    }
    Ok((excess, covariance))
}

/// Mantel and Haenszel (1959), with the variance of Robins, Breslow and Greenland (1986).
fn common_odds_ratio(args: &Args, strata: &[&[f64]], excess: f64, variance: f64) -> Result<Record> {
    let (alternative, corrects) = (Alternative::of(args)?, args.flag("correct")? && excess.abs() >= 0.5);
    let score = (excess.abs() - if corrects { 0.5 } else { 0.0 }).copysign(excess) / variance.sqrt();
    // Each term sees the products of the two diagonals, and the share of the cases on the main one.
    let over_strata = |term: fn(f64, f64, f64) -> f64| {
        let each = strata.iter().map(|cells| {
            let total: f64 = cells.iter().sum();
            term(cells[0] * cells[3] / total, cells[1] * cells[2] / total, (cells[0] + cells[3]) / total)
        });
        each.sum::<f64>()
    };
    let (agreeing, opposing) = (over_strata(|main, _, _| main), over_strata(|_, cross, _| cross));
    let twice_variance = over_strata(|main, _, share| share * main) / agreeing.powi(2)
        + over_strata(|main, cross, share| share * cross + (1.0 - share) * main) / (agreeing * opposing)
        + over_strata(|_, cross, share| (1.0 - share) * cross) / opposing.powi(2);
    let (ratio, error) = (agreeing / opposing, (twice_variance / 2.0).sqrt());
    let limit = |risk, tail| ratio * (error * Normal::STANDARD.quantile(risk, tail)).exp();
    let correction = if corrects { "with" } else { "without" };
    Ok(Record::new()
        .with("statistic", named("Mantel-Haenszel X-squared", score * score))
        .with("parameter", named("df", 1.0))
        .with("p.value", alternative.continuous_p_value(&Normal::STANDARD, score))
        .with("conf.int", alternative.interval(confidence_level(args)?, (0.0, f64::INFINITY), &limit))
        .with("estimate", named("common odds ratio", ratio))
        .with("null.value", named("common odds ratio", 1.0))
        .with("alternative", alternative.name())
        .with("method", format!("Mantel-Haenszel chi-squared test {correction} continuity correction")))
}
