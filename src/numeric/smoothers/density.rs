//! Kernel density estimates on a grid, by linear binning and the Fourier transform (Silverman 1982).

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use num_complex::Complex64;

use crate::numeric::Failure;
use crate::numeric::descriptive::even_grid;
use crate::numeric::distributions::normal_density;
use crate::numeric::fourier::transform;
use crate::numeric::interpolation::Polyline;

/// A kernel on `[-1, 1]`, or the normal one.
pub struct Kernel {
    pub name: &'static str,
    shape: fn(f64) -> f64,
    variance: f64,
    /// The integral of the squared shape.
    square: f64,
}

pub const KERNELS: [Kernel; 7] = [
    Kernel { name: "gaussian", shape: normal_density, variance: 1.0, square: 0.25 * std::f64::consts::FRAC_2_SQRT_PI },
    Kernel { name: "epanechnikov", shape: |u| 0.75 * (1.0 - u * u), variance: 0.2, square: 0.6 },
    Kernel { name: "rectangular", shape: |_| 0.5, variance: 1.0 / 3.0, square: 0.5 },
    Kernel { name: "triangular", shape: |u| 1.0 - u, variance: 1.0 / 6.0, square: 2.0 / 3.0 },
    Kernel { name: "biweight", shape: |u| 0.9375 * (1.0 - u * u).powi(2), variance: 1.0 / 7.0, square: 5.0 / 7.0 },
    Kernel {
        name: "cosine",
        shape: |u| 0.5 * (1.0 + (PI * u).cos()),
        variance: 1.0 / 3.0 - 2.0 / (PI * PI),
        square: 0.75,
    },
    Kernel {
        name: "optcosine",
        shape: |u| FRAC_PI_4 * (FRAC_PI_2 * u).cos(),
        variance: 1.0 - 8.0 / (PI * PI),
        square: PI * PI / 16.0,
    },
];

impl Kernel {
    fn is_bounded(&self) -> bool {
        self.variance < 1.0
    }

    /// The kernel with standard deviation `bandwidth`.
    fn height(&self, distance: f64, bandwidth: f64) -> f64 {
        let reach = bandwidth / self.variance.sqrt();
        if self.is_bounded() && distance >= reach { 0.0 } else { (self.shape)(distance / reach) / reach }
    }

    /// The integral of the square of the kernel with unit variance.
    pub fn roughness(&self) -> f64 {
        self.square * self.variance.sqrt()
    }

    /// The length of the support in standard deviations; four for the normal.
    pub fn width(&self) -> f64 {
        if self.is_bounded() { 2.0 / self.variance.sqrt() } else { 4.0 }
    }
}

pub struct Estimator<'a> {
    pub kernel: &'a Kernel,
    pub bandwidth: f64,
    /// The range that is binned. Observations outside it are left out.
    pub range: (f64, f64),
    /// Samples the kernel on a slightly shrunken grid, as R did before 4.4.
    pub shrunken_grid: bool,
}

impl Estimator<'_> {
    /// The estimate at `points`, from finite observations with their masses.
    pub fn at(&self, points: &[f64], sample: impl Iterator<Item = (f64, f64)>) -> Result<Vec<f64>, Failure> {
        let (bins, (low, high)) = (points.len().max(512).next_power_of_two(), self.range);
        let spacing = (high - low) / (bins - 1) as f64;
        let mut masses = vec![Complex64::ZERO; 2 * bins];
        for (x, mass) in sample {
            let place = (x - low) / spacing;
            let (left, share) = (place.floor(), place - place.floor());
            for (bin, part) in [(left, 1.0 - share), (left + 1.0, share)] {
                if (0.0..bins as f64).contains(&bin) {
                    masses[bin as usize].re += mass * part;
                }
            }
        }
        let step = if self.shrunken_grid { 2.0 * (high - low) / (2 * bins - 1) as f64 } else { spacing };
        let lags = (0..2 * bins).map(|lag| lag.min(2 * bins - lag) as f64 * step);
        let mut kernel: Vec<Complex64> = lags.map(|lag| self.kernel.height(lag, self.bandwidth).into()).collect();
        transform(&mut masses, 1, 2 * bins, false)?;
        transform(&mut kernel, 1, 2 * bins, false)?;
        masses.iter_mut().zip(&kernel).for_each(|(mass, kernel)| *mass *= kernel.conj());
        transform(&mut masses, 1, 2 * bins, true)?;
        let heights: Vec<f64> = masses[..bins].iter().map(|height| (height.re / (2 * bins) as f64).max(0.0)).collect();
        let curve = Polyline { x: &even_grid(low, high, bins), y: &heights, step: None, outside: (0.0, 0.0) };
        Ok(points.iter().map(|&x| curve.at(x)).collect())
    }
}
