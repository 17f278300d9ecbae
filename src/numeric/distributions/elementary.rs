//! Continuous distributions whose probabilities and quantiles have closed forms.

use std::f64::consts::{FRAC_1_PI, LN_2, PI};

use statrs::distribution::Continuous;

use super::{Distribution, HALF_LINE, REAL_LINE, Scaled, Split, Tail, height_at_origin, towards};

#[derive(Clone, Copy, Debug)]
pub struct Uniform {
    pub min: f64,
    pub max: f64,
}

impl Distribution for Uniform {
    fn is_valid(&self) -> bool {
        self.min <= self.max && (self.max - self.min).is_finite()
    }

    fn support(&self) -> (f64, f64) {
        (self.min, self.max)
    }

    fn height(&self, x: f64) -> Scaled {
        Scaled::plain(statrs::distribution::Uniform::new(self.min, self.max).map_or(f64::NAN, |uniform| uniform.pdf(x)))
    }

    fn split(&self, x: f64) -> Split {
        let (below, above) = (x - self.min, self.max - x);
        Split { mass: Scaled::plain(below.min(above) / (self.max - self.min)), lower: below <= above }
    }

    fn invert(&self, target: Split) -> f64 {
        let width = self.max - self.min;
        let from_top = !target.lower && target.mass.value() < 1e-3;
        if from_top { self.max - width * target.mass.value() } else { self.min + width * target.get(Tail::LOWER) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Exponential {
    pub scale: f64,
}

impl Distribution for Exponential {
    fn is_valid(&self) -> bool {
        self.scale >= 0.0
    }

    fn support(&self) -> (f64, f64) {
        HALF_LINE
    }

    fn height(&self, x: f64) -> Scaled {
        Scaled { factor: 1.0 / self.scale, exponent: -x / self.scale }
    }

    fn split(&self, x: f64) -> Split {
        if x == 0.0 { Split::BELOW } else { Split::upper(Scaled::exp(-x / self.scale)) }
    }

    fn invert(&self, target: Split) -> f64 {
        -self.scale * target.get(Tail::UPPER.ln())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Weibull {
    pub shape: f64,
    pub scale: f64,
}

impl Distribution for Weibull {
    fn is_valid(&self) -> bool {
        self.shape > 0.0 && self.scale > 0.0
    }

    fn support(&self) -> (f64, f64) {
        HALF_LINE
    }

    fn height(&self, x: f64) -> Scaled {
        if x == 0.0 {
            return height_at_origin(self.shape, 1.0 / self.scale);
        }
        let z = x / self.scale;
        Scaled { factor: self.shape / self.scale, exponent: (self.shape - 1.0) * z.ln() - z.powf(self.shape) }
    }

    fn split(&self, x: f64) -> Split {
        let hazard = (x / self.scale).powf(self.shape);
        if hazard < 1e-300 {
            Split::lower(Scaled::exp(self.shape * (x / self.scale).ln()))
        } else {
            Split::upper(Scaled::exp(-hazard))
        }
    }

    fn invert(&self, target: Split) -> f64 {
        if target.lower && target.mass.exponent < -40.0 {
            return self.scale * (target.mass.ln() / self.shape).exp();
        }
        self.scale * (-target.get(Tail::UPPER.ln())).powf(1.0 / self.shape)
    }
}

/// The standard form of a distribution that is symmetric about zero.
pub trait Symmetric {
    fn height(distance: f64) -> Scaled;
    fn mass_beyond(distance: f64) -> Scaled;
    fn distance_with(mass: Scaled) -> f64;
}

/// A [`Symmetric`] distribution, moved and stretched.
#[derive(Clone, Copy, Debug)]
pub struct Located<Shape> {
    location: f64,
    scale: f64,
    shape: std::marker::PhantomData<Shape>,
}

impl<Shape> Located<Shape> {
    pub const fn new(location: f64, scale: f64) -> Self {
        Self { location, scale, shape: std::marker::PhantomData }
    }
}

impl<Shape: Symmetric> Distribution for Located<Shape> {
    fn is_valid(&self) -> bool {
        self.scale > 0.0 && !self.location.is_nan()
    }

    fn support(&self) -> (f64, f64) {
        REAL_LINE
    }

    fn height(&self, x: f64) -> Scaled {
        Shape::height((x - self.location).abs() / self.scale) * (1.0 / self.scale)
    }

    fn split(&self, x: f64) -> Split {
        Split { mass: Shape::mass_beyond((x - self.location).abs() / self.scale), lower: x < self.location }
    }

    fn invert(&self, target: Split) -> f64 {
        self.location + self.scale * towards(target, Shape::distance_with(target.mass))
    }
}

pub type Cauchy = Located<CauchyShape>;
pub type Laplace = Located<LaplaceShape>;
pub type Logistic = Located<LogisticShape>;

#[derive(Clone, Copy, Debug)]
pub struct CauchyShape;

impl Symmetric for CauchyShape {
    fn height(distance: f64) -> Scaled {
        if distance > 1e100 {
            return Scaled { factor: FRAC_1_PI, exponent: -2.0 * distance.ln() };
        }
        Scaled::plain(statrs::distribution::Cauchy::new(0.0, 1.0).map_or(f64::NAN, |cauchy| cauchy.pdf(distance)))
    }

    fn mass_beyond(distance: f64) -> Scaled {
        Scaled::plain((1.0 / distance).atan() / PI)
    }

    fn distance_with(mass: Scaled) -> f64 {
        match mass.value() {
            0.25 => 1.0,
            mass if mass < 0.25 => 1.0 / (PI * mass).tan(),
            mass => (PI * (0.5 - mass)).tan(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct LaplaceShape;

impl Symmetric for LaplaceShape {
    fn height(distance: f64) -> Scaled {
        Scaled { factor: 0.5, exponent: -distance }
    }

    fn mass_beyond(distance: f64) -> Scaled {
        Self::height(distance)
    }

    fn distance_with(mass: Scaled) -> f64 {
        if mass.exponent == 0.0 { -(2.0 * mass.factor).ln() } else { -mass.ln() - LN_2 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct LogisticShape;

impl Symmetric for LogisticShape {
    fn height(distance: f64) -> Scaled {
        Self::mass_beyond(distance) * statrs::function::logistic::logistic(distance)
    }

    fn mass_beyond(distance: f64) -> Scaled {
        if distance > 40.0 {
            Scaled::exp(-distance)
        } else {
            Scaled::plain(statrs::function::logistic::logistic(-distance))
        }
    }

    fn distance_with(mass: Scaled) -> f64 {
        let p = mass.value();
        if p < 1e-17 { -mass.ln() } else { ((1.0 - 2.0 * p) / p).ln_1p() }
    }
}
