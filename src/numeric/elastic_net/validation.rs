//! Cross-validation of a path.

use super::{Coefficients, Family, Path, Sample, Settings, Step, blend, path};
use crate::numeric::Failure;
use crate::numeric::linalg::{axpy, dot};
use crate::numeric::sorting::order;
use rayon::prelude::*;

/// Keeps one confident mistake from deciding the deviance.
const LEAST_PROBABILITY: f64 = 1e-5;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Squared,
    Absolute,
    Deviance,
    Misclassification,
    AreaUnderCurve,
}

/// The path without each fold's rows, and last the path of all rows.
pub fn paths(sample: Sample, settings: &Settings, folds: &[Vec<usize>]) -> Result<Vec<Path>, Failure> {
    let without = |fold: usize| {
        let mut weights = sample.weights.to_vec();
        folds.get(fold).into_iter().flatten().for_each(|&row| weights[row] = 0.0);
        path(Sample { weights: &weights, ..sample }, settings)
    };
    (0..=folds.len()).into_par_iter().map(without).collect()
}

/// Each row's linear predictors from the path that did not see it, indexed by row, then class, then penalty.
pub fn held_out_predictions(sample: Sample, paths: &[Path], folds: &[Vec<usize>], lambdas: &[f64]) -> Vec<f64> {
    let (rows, classes) = (sample.x.rows(), sample.y.columns());
    let mut all = vec![0.0; rows * classes * lambdas.len()];
    for (path, fold) in paths.iter().zip(folds) {
        let mut gathered: Vec<Option<Vec<f64>>> = vec![None; sample.x.columns()];
        let mut predict = |(intercept, coefficients): &Coefficients| {
            let mut values = vec![*intercept; fold.len()];
            for &(column, coefficient) in coefficients {
                let x =
                    gathered[column].get_or_insert_with(|| fold.iter().map(|&row| sample.x.at(row, column)).collect());
                axpy(coefficient, x, &mut values);
            }
            values
        };
        let at_steps: Vec<Vec<f64>> = path.steps.iter().flat_map(|step| &step.classes).map(&mut predict).collect();
        let own: Vec<f64> = path.steps.iter().map(|step: &Step| step.lambda).collect();
        for (slot, out) in all.chunks_exact_mut(rows).enumerate() {
            let (class, parts) = (slot % classes, blend(&own, lambdas[slot / classes]));
            for (at, &row) in fold.iter().enumerate() {
                let blended: f64 =
                    parts.iter().map(|&(step, share)| share * at_steps[step * classes + class][at]).sum();
                out[row] = blended + sample.offset.at(row, class);
            }
        }
    }
    all
}

/// The mean over `groups` of the measure at one penalty, and its standard error.
pub fn score(
    sample: Sample,
    family: Family,
    measure: Measure,
    predictors: &[f64],
    groups: &[Vec<usize>],
) -> (f64, f64) {
    let (rows, classes) = (sample.x.rows(), sample.y.columns());
    let (mut y, mut means) = (Vec::new(), Vec::new());
    let mut loss_of = |row: usize| {
        y.clear();
        y.extend((0..classes).map(|class| sample.y.at(row, class)));
        means.clear();
        means.extend((0..classes).map(|class| predictors[class * rows + row]));
        family.invert_link(&mut means);
        if family == Family::Binomial {
            y.insert(0, 1.0 - y[0]);
            means.insert(0, 1.0 - means[0]);
        }
        loss(family, measure, &y, &means)
    };
    let (mut scores, mut weights) = (Vec::new(), Vec::new());
    for group in groups {
        let weight: f64 = group.iter().map(|&row| sample.weights[row]).sum();
        let score = match measure {
            Measure::AreaUnderCurve => area_under_curve(sample, predictors, group),
            _ => group.iter().map(|&row| sample.weights[row] * loss_of(row)).sum::<f64>() / weight,
        };
        if !score.is_nan() {
            scores.push(score);
            weights.push(weight);
        }
    }
    let total: f64 = weights.iter().sum();
    let mean = dot(&scores, &weights) / total;
    let spread: f64 = scores.iter().zip(&weights).map(|(score, weight)| weight * (score - mean).powi(2)).sum();
    (mean, (spread / total / (scores.len() as f64 - 1.0)).sqrt())
}

/// The first of the largest.
pub fn likeliest(scores: &[f64]) -> usize {
    (0..scores.len()).fold(0, |best, at| if scores[at] > scores[best] { at } else { best })
}

fn loss(family: Family, measure: Measure, y: &[f64], means: &[f64]) -> f64 {
    let over_classes = |term: fn(f64, f64) -> f64| y.iter().zip(means).map(|(&y, &mean)| term(y, mean)).sum();
    fn surprise(y: f64, mean: f64) -> f64 {
        if y > 0.0 { 2.0 * y * (y / mean).ln() } else { 0.0 }
    }
    match (measure, family) {
        (Measure::Misclassification, _) => 1.0 - y[likeliest(means)],
        (Measure::Absolute, _) => over_classes(|y, mean| (y - mean).abs()),
        (Measure::Squared, _) | (_, Family::Gaussian) => over_classes(|y, mean| (y - mean) * (y - mean)),
        (_, Family::Poisson) => over_classes(|y, mean| surprise(y, mean) - 2.0 * (y - mean)),
        _ => over_classes(|y, mean| surprise(y, mean.clamp(LEAST_PROBABILITY, 1.0 - LEAST_PROBABILITY))),
    }
}

/// The chance that a case scores above a control, ties counting half.
fn area_under_curve(sample: Sample, scores: &[f64], rows: &[usize]) -> f64 {
    let ranked: Vec<usize> =
        order(&Vec::from_iter(rows.iter().map(|&row| scores[row]))).iter().map(|&at| rows[at]).collect();
    let (mut cases, mut controls, mut concordant) = (0.0, 0.0, 0.0);
    for tied in ranked.chunk_by(|&a, &b| scores[a] == scores[b]) {
        let new_cases: f64 = tied.iter().map(|&row| sample.weights[row] * sample.y.at(row, 0)).sum();
        let new_controls: f64 = tied.iter().map(|&row| sample.weights[row] * (1.0 - sample.y.at(row, 0))).sum();
        concordant += new_cases * (controls + new_controls / 2.0);
        (cases, controls) = (cases + new_cases, controls + new_controls);
    }
    concordant / (cases * controls)
}
