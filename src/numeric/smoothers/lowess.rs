//! Robust locally weighted lines: Cleveland (1979), "Robust locally weighted regression and smoothing scatterplots".

use std::hint::select_unpredictable;
use std::ops::Range;

use rayon::prelude::*;

use crate::numeric::check_interrupt;
use crate::numeric::descriptive::median;
use crate::numeric::linalg::{dot, vectorised};
use crate::numeric::summation::sum;

/// The smooth of `y` at each of the ascending `x`. Each line is fitted to the nearest `fraction` of the points, and
/// fits closer together than `delta` are replaced by interpolation. R's defaults are 2/3, three robustness
/// iterations and a hundredth of the range.
pub fn lowess(x: &[f64], y: &[f64], fraction: f64, iterations: usize, delta: f64) -> Vec<f64> {
    if x.len() < 2 {
        return y.to_vec();
    }
    let anchors = anchors(x, ((fraction * x.len() as f64 + 1e-7) as usize).clamp(2, x.len()), delta);
    let (mut robustness, mut smooth) = (vec![1.0; x.len()], vec![0.0; x.len()]);
    for iteration in 0..=iterations {
        let fit =
            |(at, window): &(usize, Range<usize>)| local_line(x, y, &robustness, x[*at], window).unwrap_or(y[*at]);
        let fits: Vec<f64> =
            if x.len() > 5000 { anchors.par_iter().map(fit).collect() } else { anchors.iter().map(fit).collect() };
        smooth.fill(fits[fits.len() - 1]);
        for (pair, fits) in anchors.windows(2).zip(fits.windows(2)) {
            let (from, to) = (pair[0].0, pair[1].0);
            for at in from..to {
                let share = (x[at] - x[from]) / (x[to] - x[from]);
                smooth[at] = share * fits[1] + (1.0 - share) * fits[0];
            }
        }
        let misses: Vec<f64> = y.iter().zip(&smooth).map(|(y, fit)| (y - fit).abs()).collect();
        let limit = 6.0 * median(&misses);
        if iteration == iterations
            || check_interrupt().is_err()
            || limit < 1e-7 * misses.iter().sum::<f64>() / x.len() as f64
        {
            break;
        }
        robustness = misses.iter().map(|&miss| taper(miss, limit, |share| (1.0 - share * share).powi(2))).collect();
    }
    smooth
}

/// A weight that falls from one to zero as `distance` nears `limit`.
#[inline(always)]
pub(super) fn taper(distance: f64, limit: f64, shape: impl Fn(f64) -> f64) -> f64 {
    let tapered = select_unpredictable(distance <= 0.999 * limit, shape(distance / limit), 0.0);
    select_unpredictable(distance <= 0.001 * limit, 1.0, tapered)
}

/// The points at which a line is fitted, each with the window of its nearest neighbours.
fn anchors(x: &[f64], neighbours: usize, delta: f64) -> Vec<(usize, Range<usize>)> {
    let (mut anchors, mut at, mut left) = (Vec::new(), 0, 0);
    while at < x.len() {
        while left + neighbours < x.len() && x[at] - x[left] > x[left + neighbours] - x[at] {
            left += 1;
        }
        anchors.push((at, left..left + neighbours));
        let beyond = |limit: f64| at + x[at..].partition_point(|&other| other <= limit);
        at = beyond(x[at]).max(beyond(x[at] + delta).saturating_sub(1)).max(at + 1);
    }
    anchors
}

/// The weighted line's height at `centre`; `None` if no point has any weight.
fn local_line(x: &[f64], y: &[f64], robustness: &[f64], centre: f64, window: &Range<usize>) -> Option<f64> {
    let radius = (centre - x[window.start]).max(x[window.end - 1] - centre);
    let points = window.start..window.end.max(x.partition_point(|&other| other <= centre));
    let (near, y, mut weights) = (&x[points.clone()], &y[points.clone()], robustness[points].to_vec());
    let cube = |value: f64| value * value * value;
    vectorised(
        #[inline(always)]
        || {
            for (weight, x) in weights.iter_mut().zip(near) {
                *weight *= taper((x - centre).abs(), radius, |share| cube(1.0 - cube(share)));
            }
        },
    );
    let total = Some(sum(&weights)).filter(|&total| total > 0.0)?;
    let (x_mean, y_mean) = (dot(&weights, near) / total, dot(&weights, y) / total);
    let offsets: Vec<f64> = near.iter().map(|x| x - x_mean).collect();
    weights.iter_mut().zip(&offsets).for_each(|(weight, offset)| *weight *= offset);
    let (spread, joint) = (dot(&weights, &offsets) / total, dot(&weights, y) / total);
    let has_slope = radius > 0.0 && f64::sqrt(spread) > 0.001 * (x[x.len() - 1] - x[0]);
    Some(if has_slope { y_mean + (centre - x_mean) * joint / spread } else { y_mean })
}
