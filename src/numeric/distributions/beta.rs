//! The beta and F distributions.

use super::inverse::continuous_quantile;
use super::normal::standard_invert;
use super::{Distribution, Gamma, HALF_LINE, Scaled, Split, height_at_origin, spike};
use crate::numeric::special::{binomial_term, incomplete_beta};

#[derive(Clone, Copy, Debug)]
pub struct Beta {
    pub a: f64,
    pub b: f64,
}

impl Beta {
    /// Where a shape is zero or infinite, the lowest and the highest point, which share all of the mass.
    pub fn atoms(&self) -> Option<(f64, f64)> {
        let Self { a, b } = *self;
        if a == 0.0 && b == 0.0 {
            Some((0.0, 1.0))
        } else if a.is_infinite() && b.is_infinite() {
            Some((0.5, 0.5))
        } else if a == 0.0 || b.is_infinite() {
            Some((0.0, 0.0))
        } else if b == 0.0 || a.is_infinite() {
            Some((1.0, 1.0))
        } else {
            None
        }
    }

    /// The density at `x` times `x y`, where `y = 1 - x`.
    fn kernel(&self, x: f64, y: f64) -> Scaled {
        binomial_term(self.a, self.b, x, y) * (self.a * (self.b / (self.a + self.b)))
    }

    /// A rough quantile of the odds `x / (1 - x)`, whose logarithm is nearly normal.
    fn approximate_odds(&self, target: Split) -> f64 {
        self.a / self.b * (standard_invert(target) * (1.0 / self.a + 1.0 / self.b).sqrt()).exp()
    }
}

impl Distribution for Beta {
    fn is_valid(&self) -> bool {
        self.a >= 0.0 && self.b >= 0.0
    }

    fn support(&self) -> (f64, f64) {
        (0.0, 1.0)
    }

    fn height(&self, x: f64) -> Scaled {
        let Self { a, b } = *self;
        match self.atoms() {
            Some((low, high)) => spike(x, if x == low { low } else { high }),
            None if x == 0.0 => height_at_origin(a, b),
            None if x == 1.0 => height_at_origin(b, a),
            None if a >= 1.0 && b >= 1.0 => binomial_term(a - 1.0, b - 1.0, x, 1.0 - x) * (a + b - 1.0),
            None => self.kernel(x, 1.0 - x) * Scaled::exp(-x.ln() - (-x).ln_1p()),
        }
    }

    fn split(&self, x: f64) -> Split {
        match self.atoms() {
            Some((low, high)) if low <= x && x < high => Split::lower(Scaled::plain(0.5)),
            Some((low, _)) => Split::at_point(x, low),
            None => incomplete_beta(self.a, self.b, x, 1.0 - x),
        }
    }

    fn invert(&self, target: Split) -> f64 {
        match self.atoms() {
            Some((low, _)) if target.lower => low,
            Some((_, high)) => high,
            None => continuous_quantile(self, target, 1.0 / (1.0 + 1.0 / self.approximate_odds(target))),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct FisherF {
    pub df1: f64,
    pub df2: f64,
}

impl FisherF {
    fn beta(&self) -> Beta {
        Beta { a: 0.5 * self.df1, b: 0.5 * self.df2 }
    }

    /// The beta variable that corresponds to `x`, and its complement.
    fn shares(&self, x: f64) -> (f64, f64) {
        let balance = self.df2 / self.df1;
        (x / (x + balance), balance / (x + balance))
    }
}

/// A chi-squared variable over its degrees of freedom: what remains of F when the other part's are infinite.
fn mean_square(df: f64) -> Gamma {
    Gamma { shape: 0.5 * df, scale: 2.0 / df }
}

impl Distribution for FisherF {
    fn is_valid(&self) -> bool {
        self.df1 > 0.0 && self.df2 > 0.0
    }

    fn support(&self) -> (f64, f64) {
        HALF_LINE
    }

    fn height(&self, x: f64) -> Scaled {
        match (self.df1.is_finite(), self.df2.is_finite()) {
            _ if x == 0.0 => height_at_origin(0.5 * self.df1, 1.0),
            (false, false) => spike(x, 1.0),
            (true, false) => mean_square(self.df1).height(x),
            (false, true) => mean_square(self.df2).height(1.0 / x) * Scaled::exp(-2.0 * x.ln()),
            (true, true) => {
                let (share, rest) = self.shares(x);
                self.beta().kernel(share, rest) * Scaled::exp(-x.ln())
            }
        }
    }

    fn split(&self, x: f64) -> Split {
        match (self.df1.is_finite(), self.df2.is_finite()) {
            (false, false) if x == 1.0 => Split::lower(Scaled::plain(0.5)),
            (false, false) => Split::at_point(x, 1.0),
            (true, false) => mean_square(self.df1).split(x),
            (false, true) => mean_square(self.df2).split(1.0 / x).mirrored(),
            (true, true) => {
                let (share, rest) = self.shares(x);
                incomplete_beta(0.5 * self.df1, 0.5 * self.df2, share, rest)
            }
        }
    }

    fn invert(&self, target: Split) -> f64 {
        match (self.df1.is_finite(), self.df2.is_finite()) {
            (false, false) => 1.0,
            (true, false) => mean_square(self.df1).invert(target),
            (false, true) => 1.0 / mean_square(self.df2).invert(target.mirrored()),
            (true, true) => {
                continuous_quantile(self, target, self.beta().approximate_odds(target) * self.df2 / self.df1)
            }
        }
    }
}
