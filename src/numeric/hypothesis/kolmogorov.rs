//! The probability that an empirical distribution function strays at least so far from the truth, or from another.

use std::f64::consts::PI;

use statrs::consts::SQRT_2PI;

use crate::numeric::special::{gamma, ln_choose};

/// In the limit, for a distance that is scaled by the root of the sample size.
pub fn limiting_tail(distance: f64, two_sided: bool) -> f64 {
    let square = distance * distance;
    if !two_sided || distance <= 0.0 {
        (-2.0 * square).exp()
    } else if distance < 1.0 {
        1.0 - SQRT_2PI / distance
            * [1f64, 9.0, 25.0].iter().map(|odd| (-odd * PI * PI / (8.0 * square)).exp()).sum::<f64>()
    } else {
        -2.0 * (1..=5).map(|k| (-1f64).powi(k) * (-2.0 * f64::from(k * k) * square).exp()).sum::<f64>()
    }
}

/// One sample, one side: Birnbaum and Tingey (1951).
pub fn one_sided_tail(distance: f64, count: usize) -> f64 {
    let n = count as f64;
    let term = |j: f64| {
        (ln_choose(n, j) + (n - j) * (1.0 - distance - j / n).max(0.0).ln() + (j - 1.0) * (distance + j / n).ln()).exp()
    };
    if distance <= 0.0 {
        1.0
    } else {
        distance * (0..=(n * (1.0 - distance)) as usize).map(|j| term(j as f64)).sum::<f64>()
    }
}

/// One sample, both sides: Durbin's matrix, as in Marsaglia, Tsang and Wang (2003).
pub fn two_sided_tail(distance: f64, count: usize) -> f64 {
    // Where both sides can hardly be crossed, their sum keeps the digits that a subtraction from one would lose.
    let either = 2.0 * one_sided_tail(distance, count);
    if either < 1e-5 {
        return either;
    }
    let n = count as f64;
    let middle = (n * distance) as usize;
    let (size, gap) = (2 * middle + 1, middle as f64 + 1.0 - n * distance);
    let entry = |row: usize, column: usize| {
        let (order, edges) = ((row + 1 - column) as i32, u8::from(column == 0) + u8::from(row + 1 == size));
        let corner = if edges == 2 { (2.0 * gap - 1.0).max(0.0).powi(order) } else { 0.0 };
        (1.0 - f64::from(edges) * gap.powi(order) + corner) / gamma(f64::from(order) + 1.0)
    };
    let rows: Vec<Vec<f64>> =
        (0..size).map(|row| (0..size.min(row + 2)).map(|column| entry(row, column)).collect()).collect();
    let mut state: Vec<f64> = (0..size).map(|at| f64::from(at == middle)).collect();
    for step in 1..=count {
        state =
            rows.iter().map(|row| row.iter().zip(&state).map(|(a, b)| a * b).sum::<f64>() * step as f64 / n).collect();
    }
    1.0 - state[middle]
}

/// Two samples of sizes `m` and `n`, whose ascending union is `pooled`: the share of lattice paths that cross the
/// boundary at the end of a run of ties (Schröer and Trenkler 1995; Viehmann 2021).
pub fn two_sample_tail(distance: f64, m: usize, pooled: &[f64], two_sided: bool) -> f64 {
    let n = pooled.len() - m;
    let boundary = (distance * (m * n) as f64 - 1e-7).floor() + 0.5;
    let mut crossed = vec![0.0; n + 1];
    for (i, j) in (0..=m).flat_map(|i| (0..=n).map(move |j| (i, j))).skip(1) {
        let lead = (i * n) as f64 - (j * m) as f64;
        let ends_run = pooled.get(i + j) != Some(&pooled[i + j - 1]);
        crossed[j] = match ends_run && (lead >= boundary || (two_sided && -lead >= boundary)) {
            true => 1.0,
            false => (i as f64 * crossed[j] + j as f64 * crossed[j.saturating_sub(1)]) / (i + j) as f64,
        };
    }
    crossed[n]
}
