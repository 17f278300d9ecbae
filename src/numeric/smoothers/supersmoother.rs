//! Running lines whose span is chosen at each point by cross-validation: Friedman (1984), "A variable span smoother".

/// The tweeter, the midrange and the woofer, as shares of the data.
const SPANS: [f64; 3] = [0.05, 0.2, 0.5];

/// Weighted means and sums of products, which take points in and let them go.
#[derive(Default)]
struct Window {
    weight: f64,
    x_mean: f64,
    y_mean: f64,
    spread: f64,
    joint: f64,
}

impl Window {
    /// A negative weight removes the point.
    fn add(&mut self, x: f64, y: f64, weight: f64) {
        self.weight += weight;
        let (offset, share) = (x - self.x_mean, if self.weight > 0.0 { weight / self.weight } else { 0.0 });
        self.x_mean += share * offset;
        self.y_mean += share * (y - self.y_mean);
        self.spread += weight * offset * (x - self.x_mean);
        self.joint += weight * offset * (y - self.y_mean);
    }
}

pub struct RunningLines<'a> {
    x: &'a [f64],
    weights: &'a [f64],
    /// A window with less spread than this gets a level, not a line.
    least_spread: f64,
}

impl<'a> RunningLines<'a> {
    /// `x` is ascending and not empty.
    pub fn new(x: &'a [f64], weights: &'a [f64]) -> Self {
        let quarter = (x.len() / 4).max(1);
        let widths =
            (0..x.len()).map(|more| x[(3 * quarter + more).min(x.len()) - 1] - x[(quarter - 1).saturating_sub(more)]);
        let scale = widths.into_iter().find(|&width| width > 0.0).unwrap_or(1.0);
        Self { x, weights, least_spread: (1e-3 * scale).powi(2) }
    }

    /// The smooth with one span, and the size of each residual when its point is left out.
    pub fn smooth(&self, y: &[f64], span: f64) -> (Vec<f64>, Vec<f64>) {
        let (x, weights, count) = (self.x, self.weights, y.len());
        let reach = ((0.5 * span * count as f64 + 0.5) as usize).max(2);
        let (mut window, mut smooth, mut misses) = (Window::default(), Vec::new(), Vec::new());
        (0..count.min(2 * reach + 1)).for_each(|at| window.add(x[at], y[at], weights[at]));
        for at in 0..count {
            if at > reach && at + reach < count {
                window.add(x[at - reach - 1], y[at - reach - 1], -weights[at - reach - 1]);
                window.add(x[at + reach], y[at + reach], weights[at + reach]);
            }
            let offset = x[at] - window.x_mean;
            let lever = if window.spread > self.least_spread { offset / window.spread } else { 0.0 };
            let (fit, free) =
                (window.y_mean + lever * window.joint, 1.0 - weights[at] * (1.0 / window.weight + lever * offset));
            misses.push(if free > 0.0 { (y[at] - fit).abs() / free } else { misses.last().copied().unwrap_or(0.0) });
            smooth.push(fit);
        }
        let mut start = 0;
        for tie in x.chunk_by(|a, b| a == b).map(<[f64]>::len) {
            let mut tied = Window::default();
            (start..start + tie).for_each(|at| tied.add(0.0, smooth[at], weights[at]));
            smooth[start..start + tie].fill(tied.y_mean);
            start += tie;
        }
        (smooth, misses)
    }

    /// A `bass` of up to ten favours longer spans.
    pub fn with_local_spans(&self, y: &[f64], bass: f64) -> Vec<f64> {
        let [tweeter, midrange, woofer] = SPANS;
        let fits = SPANS.map(|span| self.smooth(y, span));
        let errors = fits.each_ref().map(|(_, misses)| self.smooth(misses, midrange).0);
        let best_span = |at: usize| {
            let best = (0..3).min_by(|&a, &b| errors[a][at].total_cmp(&errors[b][at])).unwrap_or(0);
            let ratio = errors[best][at] / errors[2][at];
            let boosted = bass > 0.0 && bass <= 10.0 && ratio > 0.0 && ratio < 1.0;
            SPANS[best] + if boosted { (woofer - SPANS[best]) * ratio.max(1e-7).powf(10.0 - bass) } else { 0.0 }
        };
        let spans = self.smooth(&(0..y.len()).map(best_span).collect::<Vec<_>>(), midrange).0;
        let blend = |(at, span): (usize, &f64)| {
            let other = if *span >= midrange { 2 } else { 0 };
            let share = (span.clamp(tweeter, woofer) - midrange) / (SPANS[other] - midrange);
            (1.0 - share) * fits[1].0[at] + share * fits[other].0[at]
        };
        self.smooth(&spans.iter().enumerate().map(blend).collect::<Vec<_>>(), tweeter).0
    }
}
