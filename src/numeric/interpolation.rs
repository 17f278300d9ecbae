//! Curves through given points: steps, lines and cubic splines. The abscissae are in increasing order.

/// Which of the intervals between `knots` holds `x`; the first or last for an `x` outside them.
pub fn interval_of(knots: &[f64], x: f64) -> usize {
    knots.partition_point(|&knot| knot <= x).min(knots.len().saturating_sub(1)).saturating_sub(1)
}

/// Straight lines or steps through at least one point.
pub struct Polyline<'a> {
    pub x: &'a [f64],
    pub y: &'a [f64],
    /// For steps, the weight of the value on the right.
    pub step: Option<f64>,
    /// The values to the left and to the right of all points.
    pub outside: (f64, f64),
}

impl Polyline<'_> {
    pub fn at(&self, x: f64) -> f64 {
        let reached = self.x.partition_point(|&knot| knot <= x);
        let Some(left) = reached.checked_sub(1) else { return if x.is_nan() { x } else { self.outside.0 } };
        if self.x[left] == x {
            return self.y[left];
        }
        let (low, Some(&high)) = (self.y[left], self.y.get(reached)) else { return self.outside.1 };
        match self.step {
            Some(0.0) => low,
            Some(1.0) => high,
            Some(weight) => (1.0 - weight) * low + weight * high,
            None => low + (high - low) * ((x - self.x[left]) / (self.x[reached] - self.x[left])),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SplineKind {
    /// Each end has the third derivative of the cubic through its four points (Forsythe, Malcolm and Moler 1977).
    FittedEnds,
    Natural,
    Periodic,
    /// Fitted ends, with the slopes then limited to keep monotone data monotone (Hyman 1983).
    Hyman,
    /// Mean secants as slopes, limited likewise (Fritsch and Carlson 1980).
    FritschCarlson,
}

/// A piecewise cubic through at least one point, held as its values and slopes at the knots.
pub struct CubicSpline<'a> {
    pub x: &'a [f64],
    pub y: &'a [f64],
    pub slopes: Vec<f64>,
    pub kind: SplineKind,
}

impl<'a> CubicSpline<'a> {
    pub fn through(x: &'a [f64], y: &'a [f64], kind: SplineKind) -> Self {
        let widths: Vec<f64> = x.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let secants: Vec<f64> = y.windows(2).zip(&widths).map(|(pair, width)| (pair[1] - pair[0]) / width).collect();
        let slopes = match kind {
            _ if x.len() < 3 => vec![secants.first().copied().unwrap_or(0.0); x.len()],
            SplineKind::FritschCarlson => monotone_slopes(&secants),
            _ => {
                let moments = if kind == SplineKind::Periodic {
                    periodic_moments(&widths, &secants)
                } else {
                    moments(&widths, &secants, kind)
                };
                let last = widths.len() - 1;
                let left = (0..=last).map(|at| secants[at] - widths[at] * (2.0 * moments[at] + moments[at + 1]));
                let slopes = left.chain([secants[last] + widths[last] * (moments[last] + 2.0 * moments[last + 1])]);
                let limit = |(at, slope): (usize, f64)| {
                    limited_slope(slope, secants[at.saturating_sub(1)], secants[at.min(last)])
                };
                if kind == SplineKind::Hyman { slopes.enumerate().map(limit).collect() } else { slopes.collect() }
            }
        };
        Self { x, y, slopes, kind }
    }

    /// The value, or a derivative up to the third.
    pub fn at(&self, mut x: f64, derivative: usize) -> f64 {
        let (first, last) = (self.x[0], self.x[self.x.len() - 1]);
        if self.kind == SplineKind::Periodic && last > first {
            x = first + (x - first).rem_euclid(last - first);
        }
        let straight_outside = matches!(self.kind, SplineKind::Natural | SplineKind::FritschCarlson);
        let (knot, square, cube) = if self.x.len() == 1 || (straight_outside && (x < first || x >= last)) {
            (if x < first { 0 } else { self.x.len() - 1 }, 0.0, 0.0)
        } else {
            let knot = interval_of(self.x, x);
            let width = self.x[knot + 1] - self.x[knot];
            let (secant, left, right) =
                ((self.y[knot + 1] - self.y[knot]) / width, self.slopes[knot], self.slopes[knot + 1]);
            (knot, (3.0 * secant - 2.0 * left - right) / width, (left + right - 2.0 * secant) / (width * width))
        };
        let t = x - self.x[knot];
        match derivative {
            0 if x == last => self.y[self.y.len() - 1],
            0 => self.y[knot] + t * (self.slopes[knot] + t * (square + t * cube)),
            1 => self.slopes[knot] + t * (2.0 * square + 3.0 * t * cube),
            2 => 2.0 * square + 6.0 * t * cube,
            _ => 6.0 * cube,
        }
    }
}

/// Solves a symmetric tridiagonal system that needs no pivoting.
fn solve_tridiagonal(mut diagonal: Vec<f64>, beside: &[f64], mut right: Vec<f64>) -> Vec<f64> {
    for at in 1..diagonal.len() {
        let factor = beside[at - 1] / diagonal[at - 1];
        diagonal[at] -= factor * beside[at - 1];
        right[at] -= factor * right[at - 1];
    }
    for at in (0..diagonal.len()).rev() {
        right[at] = (right[at] - right.get(at + 1).map_or(0.0, |next| beside[at] * next)) / diagonal[at];
    }
    right
}

/// A sixth of the second derivative at each knot.
fn moments(widths: &[f64], secants: &[f64], kind: SplineKind) -> Vec<f64> {
    let diagonal: Vec<f64> = widths.windows(2).map(|pair| 2.0 * (pair[0] + pair[1])).collect();
    let bends: Vec<f64> = secants.windows(2).map(|pair| pair[1] - pair[0]).collect();
    if kind == SplineKind::Natural {
        return [vec![0.0], solve_tridiagonal(diagonal, &widths[1..], bends), vec![0.0]].concat();
    }
    let third_difference = |at: usize| match bends.get(at + 1) {
        Some(next) => {
            2.0 * (next / diagonal[at + 1] - bends[at] / diagonal[at]) / widths[at..at + 3].iter().sum::<f64>()
        }
        None => 0.0,
    };
    let (first, last) = (widths[0], widths[widths.len() - 1]);
    let ends = (first * first * third_difference(0), -last * last * third_difference(bends.len().saturating_sub(2)));
    solve_tridiagonal(
        [&[-first], &diagonal[..], &[-last]].concat(),
        widths,
        [&[ends.0], &bends[..], &[ends.1]].concat(),
    )
}

/// The system is cyclic: the inner moments are found as linear functions of the one that the two ends share.
fn periodic_moments(widths: &[f64], secants: &[f64]) -> Vec<f64> {
    let (last, inner) = (widths.len() - 1, moments(widths, secants, SplineKind::Natural));
    let mut pull = vec![0.0; last];
    pull[0] -= widths[0];
    pull[last - 1] -= widths[last];
    let diagonal = widths.windows(2).map(|pair| 2.0 * (pair[0] + pair[1])).collect();
    let response = [vec![1.0], solve_tridiagonal(diagonal, &widths[1..], pull), vec![1.0]].concat();
    let neighbours = |moments: &[f64]| widths[0] * moments[1] + widths[last] * moments[last];
    let shared =
        (secants[0] - secants[last] - neighbours(&inner)) / (2.0 * (widths[0] + widths[last]) + neighbours(&response));
    inner.iter().zip(response).map(|(moment, response)| moment + shared * response).collect()
}

fn limited_slope(slope: f64, before: f64, after: f64) -> f64 {
    let (limit, trend) = (3.0 * before.abs().min(after.abs()), if before * after > 0.0 { after } else { slope });
    if trend >= 0.0 { slope.max(0.0).min(limit) } else { slope.min(0.0).max(-limit) }
}

fn monotone_slopes(secants: &[f64]) -> Vec<f64> {
    let last = secants.len() - 1;
    let mut slopes: Vec<f64> =
        (0..=last + 1).map(|at| 0.5 * (secants[at.saturating_sub(1)] + secants[at.min(last)])).collect();
    for (at, &secant) in secants.iter().enumerate() {
        let (alpha, beta) = (slopes[at] / secant, slopes[at + 1] / secant);
        let (left, right) = (2.0 * alpha + beta - 3.0, alpha + 2.0 * beta - 3.0);
        let overshoots = left > 0.0 && right > 0.0 && alpha * (left + right) < left * left;
        let shrink = if secant == 0.0 {
            0.0
        } else if overshoots {
            3.0 / alpha.hypot(beta)
        } else {
            1.0
        };
        slopes[at..at + 2].iter_mut().for_each(|slope| *slope *= shrink);
    }
    slopes
}
