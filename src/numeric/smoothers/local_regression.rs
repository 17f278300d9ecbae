//! Local polynomial regression (loess): Cleveland, Grosse and Shyu (1992), chapter 8 of *Statistical Models in S*.
//!
//! At a point, a polynomial is fitted to the nearest observations with tricube weights. By default that is done only
//! at the vertices of a [`Partition`], and the surface between them is blended.

use rayon::prelude::*;
use smallvec::SmallVec;

use super::lowess::taper;
use super::partition::Partition;
use crate::numeric::descriptive::{median, median_size};
use crate::numeric::interpolation::{CubicSpline, SplineKind};
use crate::numeric::linalg::{Matrix, View, any_symmetric_eigen, gram};
use crate::numeric::sorting::order_statistics;
use crate::numeric::{Failure, check_interrupt};

type Terms = SmallVec<[f64; 15]>;

/// How one predictor enters the local fits.
#[derive(Clone, Copy, Default)]
pub struct Role {
    /// Distance along it does not count, so that the surface is a polynomial in it once the others are fixed.
    pub is_parametric: bool,
    pub drops_square: bool,
}

pub struct Loess<'a> {
    /// One to four finite predictors, on comparable scales.
    pub x: View<'a>,
    pub span: f64,
    pub degree: usize,
    pub roles: &'a [Role],
    /// `None` fits at every point directly.
    pub partition: Option<Partition>,
}

/// The weighted polynomial about one point.
struct LocalFit {
    centre: Vec<f64>,
    radius: f64,
    /// Takes the weighted terms of an observation to its share in the value and in each slope.
    projector: Matrix,
    /// The value and the slopes.
    estimates: Vec<f64>,
}

/// A fit to one response.
pub struct Surface<'a> {
    model: &'a Loess<'a>,
    y: &'a [f64],
    weights: &'a [f64],
    at_vertices: Vec<LocalFit>,
}

impl<'a> Loess<'a> {
    pub fn term_count(&self) -> usize {
        let axes = self.x.columns();
        let dropped = self.roles.iter().filter(|role| role.drops_square).count();
        [1, 1 + axes, (axes + 1) * (axes + 2) / 2 - dropped][self.degree]
    }

    pub fn row(&self, row: usize) -> Vec<f64> {
        (0..self.x.columns()).map(|axis| self.x.at(row, axis)).collect()
    }

    fn squared_distance(&self, row: usize, centre: &[f64]) -> f64 {
        let local = centre.iter().enumerate().filter(|&(axis, _)| !self.roles[axis].is_parametric);
        local.map(|(axis, centre)| (self.x.at(row, axis) - centre).powi(2)).sum()
    }

    /// The tricube weight of an observation and its polynomial terms, unless it is out of reach.
    fn terms(&self, row: usize, centre: &[f64], radius: f64) -> Option<(f64, Terms)> {
        let distance = Some(self.squared_distance(row, centre).sqrt() / radius).filter(|&distance| distance < 1.0)?;
        let (mut terms, axes) = (Terms::from_slice(&[1.0]), centre.len());
        if self.degree > 0 {
            terms.extend(centre.iter().enumerate().map(|(axis, centre)| self.x.at(row, axis) - centre));
        }
        for (first, second) in
            (1..=axes).flat_map(|first| (first..=axes).map(move |second| (first, second))).filter(|_| self.degree > 1)
        {
            if first != second || !self.roles[first - 1].drops_square {
                terms.push(terms[first] * terms[second]);
            }
        }
        Some(((1.0 - distance.powi(3)).powi(3), terms))
    }

    fn fit_at(&self, centre: &[f64], y: &[f64], weights: &[f64]) -> Result<LocalFit, Failure> {
        check_interrupt()?;
        let (count, size) = (self.x.rows(), self.term_count());
        let neighbours = ((count as f64 * self.span + 1e-5) as usize).min(count);
        let farthest = neighbours.checked_sub(1).ok_or_else(|| Failure::invalid("span is too small"))?;
        let distances: Vec<f64> = (0..count).map(|row| self.squared_distance(row, centre)).collect();
        let radius = (order_statistics(&distances, &[farthest])[0] * self.span.max(1.0)).sqrt();
        let (mut design, mut moments) = (Vec::new(), Matrix::zeros(size, 1));
        for (row, (closeness, terms)) in (0..count).filter_map(|row| Some((row, self.terms(row, centre, radius)?))) {
            let weight = closeness * weights[row];
            design.extend(terms.iter().map(|term| weight.sqrt() * term));
            moments.iter_mut().zip(&terms).for_each(|(moment, term)| *moment += weight * term * y[row]);
        }
        if design.is_empty() {
            return Err(Failure::invalid("span is too small: a neighbourhood holds no observations"));
        }
        let inverse = pseudo_inverse(gram(View::new(&design, size, design.len() / size).t()))?;
        let projector = inverse.rows(0, size.min(centre.len() + 1)).into_owned();
        Ok(LocalFit {
            centre: centre.to_vec(),
            radius,
            estimates: (&projector * moments).as_slice().to_vec(),
            projector,
        })
    }

    pub fn fit(&'a self, y: &'a [f64], weights: &'a [f64]) -> Result<Surface<'a>, Failure> {
        let vertices = self.partition.as_ref().map_or(&[][..], |partition| &partition.vertices);
        let at_vertices = self.map(vertices.len(), &|vertex| self.fit_at(&vertices[vertex], y, weights))?;
        Ok(Surface { model: self, y, weights, at_vertices })
    }

    /// Runs `count` jobs, each as large as the data, on all cores if they are worth it.
    pub fn map<T: Send>(
        &self,
        count: usize,
        job: &(dyn Fn(usize) -> Result<T, Failure> + Sync),
    ) -> Result<Vec<T>, Failure> {
        if count * self.x.rows() < 100_000 {
            (0..count).map(job).collect()
        } else {
            (0..count).into_par_iter().map(job).collect()
        }
    }

    /// The traces of `M = (I - L)(I - L)'` and of its square, from that of the smoother `L`. The formula has the form
    /// of Cleveland and Grosse's, but its constants are no paper's: they were fitted to what R reports.
    /// There are none for degree zero.
    pub fn approximate_traces(&self, trace: f64) -> Option<[f64; 2]> {
        const POWERS: [[[f64; 3]; 2]; 8] = [
            [[0.0, 0.380266, 0.5886043], [-0.04238212, 0.2254512, 0.2914126]],
            [[0.36104555, 0.3346498, 0.6271053], [0.59611026, 0.251723, 0.389897]],
            [[0.56744284, 0.3484836, 0.6687687], [0.93946603, 0.2969113, 0.474013]],
            [[0.75758143, 0.4076457, 0.7207693], [1.1793993, 0.3629838, 0.5348889]],
            [[-0.61177989, 0.3091323, 0.4401023], [-0.35882327, 0.2822574, 0.2369957]],
            [[-0.01083068, 0.3580278, 0.5555741], [0.27483055, 0.2981154, 0.3623232]],
            [[0.29026067, 0.4171278, 0.6293196], [0.61725208, 0.3501989, 0.4371032]],
            [[0.45315891, 0.469907, 0.6674802], [0.85718382, 0.4291632, 0.493037]],
        ];
        let shape = CubicSpline {
            x: &[0.0, 0.1204, 0.2017, 0.2729867, 0.2815, 0.3705, 0.4178091, 0.4536, 0.5591, 0.7132, 0.8751, 1.0],
            y: &[
                -1.28236222,
                -1.11767083,
                -1.18732583,
                -1.24112503,
                -1.24540383,
                -1.26719583,
                -1.2769492,
                -1.27764783,
                -1.27186483,
                -1.23411383,
                -1.17330583,
                -1.22054448,
            ],
            slopes: vec![
                4.19177911,
                -0.7978,
                -0.7286,
                -0.55630252,
                -0.4457,
                -0.3495,
                -0.0839355,
                0.032813,
                0.1611,
                0.335,
                -0.041032,
                -0.74218484,
            ],
            kind: SplineKind::FittedEnds,
        };
        let (n, terms) = (self.x.rows() as f64, self.term_count() as f64);
        let smoothness = (((terms / trace).sqrt() - (terms / n).sqrt()) / (1.0 - (terms / n).sqrt())).clamp(0.0, 1.0);
        let excess = |[level, rough, smooth]: [f64; 3]| {
            (level + shape.at(smoothness, 0)).exp() * smoothness.powf(rough) * (1.0 - smoothness).powf(smooth)
        };
        // With squares dropped, the fit lies between the linear and the quadratic one as its number of terms does.
        let (axes, highest) = (self.x.columns(), self.degree.checked_sub(1)?);
        let dropped =
            self.roles.iter().filter(|role| role.drops_square).count() as f64 / (axes * (axes + 1) / 2) as f64;
        Some([0, 1].map(|which| {
            let [linear, own] =
                [0, highest].map(|degree| n - trace * excess(POWERS[4 * degree + axes - 1][which]).exp());
            own + dropped * (linear - own)
        }))
    }
}

/// With the columns of the design scaled to unit length, so that its rank does not depend on their units.
fn pseudo_inverse(products: Matrix) -> Result<Matrix, Failure> {
    let scales =
        Matrix::from_diagonal(&products.diagonal().map(|square| if square > 0.0 { 1.0 / square.sqrt() } else { 1.0 }));
    let scaled = &scales * products * &scales;
    if !scaled.iter().all(|entry| entry.is_finite()) {
        return Err(Failure::invalid("the predictors are too large for a local polynomial"));
    }
    let eigen = any_symmetric_eigen(View::of(&scaled), true)?;
    let mut root = scales * eigen.vectors;
    for (mut column, &value) in root.column_iter_mut().zip(&eigen.values) {
        column *= if value > 1e-14 * eigen.values[0] { 1.0 / value.sqrt() } else { 0.0 };
    }
    Ok(&root * root.transpose())
}

impl Surface<'_> {
    /// The surface at `point`, and the weight in it of each of these observations.
    pub fn evaluate(&self, point: &[f64], rows: std::ops::Range<usize>) -> Result<(f64, Vec<f64>), Failure> {
        let (mut value, mut influences) = (0.0, vec![0.0; rows.len()]);
        let mut add = |fit: &LocalFit, shares: &[f64]| {
            value += fit.estimates.iter().zip(shares).map(|(estimate, share)| estimate * share).sum::<f64>();
            let mixed: Terms =
                fit.projector.column_iter().map(|column| column.iter().zip(shares).map(|(a, b)| a * b).sum()).collect();
            for (row, influence) in rows.clone().zip(&mut influences) {
                if let Some((closeness, terms)) = self.model.terms(row, &fit.centre, fit.radius) {
                    *influence +=
                        closeness * self.weights[row] * terms.iter().zip(&mixed).map(|(a, b)| a * b).sum::<f64>();
                }
            }
        };
        match &self.model.partition {
            Some(partition) => {
                partition.blend(point).iter().for_each(|(vertex, shares)| add(&self.at_vertices[*vertex], shares))
            }
            None => add(&self.model.fit_at(point, self.y, self.weights)?, &[1.0]),
        }
        Ok((value, influences))
    }

    /// The fitted values, and the trace of the smoother.
    pub fn fitted(&self) -> Result<(Vec<f64>, f64), Failure> {
        let own = |row: usize| {
            self.evaluate(&self.model.row(row), row..row + 1).map(|(value, leverage)| (value, leverage[0]))
        };
        let (fitted, leverages): (Vec<f64>, Vec<f64>) = self.model.map(self.y.len(), &own)?.into_iter().unzip();
        Ok((fitted, leverages.iter().sum()))
    }

    /// What [`Loess::approximate_traces`] approximates. It takes cubic time.
    pub fn exact_traces(&self) -> Result<[f64; 2], Failure> {
        let count = self.y.len();
        let mut residual_maker =
            self.model.map(count, &|row| Ok(self.evaluate(&self.model.row(row), 0..count)?.1))?.concat();
        residual_maker.iter_mut().step_by(count + 1).for_each(|diagonal| *diagonal -= 1.0);
        let product = gram(View::new(&residual_maker, count, count));
        Ok([product.trace(), product.norm_squared()])
    }
}

/// Tukey's biweights, which fall to zero at six median absolute residuals.
pub fn robustness_weights(residuals: &[f64]) -> Vec<f64> {
    let limit = 6.0 * median_size(residuals);
    let weight = |residual: &f64| {
        if limit == 0.0 { 1.0 } else { taper(residual.abs(), limit, |share| (1.0 - share * share).powi(2)) }
    };
    residuals.iter().map(weight).collect()
}

/// Responses whose least squares fit has about the variance of the robust one.
pub fn pseudovalues(fitted: &[f64], residuals: &[f64], weights: &[f64], robustness: &[f64]) -> Vec<f64> {
    let sizes: Vec<f64> =
        residuals.iter().zip(weights).map(|(residual, weight)| residual.abs() * weight.sqrt()).collect();
    let limit = (6.0 * median(&sizes)).powi(2) / 5.0;
    let slope =
        sizes.iter().zip(robustness).map(|(size, weight)| (1.0 - size * size / limit) * weight.sqrt()).sum::<f64>()
            / sizes.len() as f64;
    fitted
        .iter()
        .zip(residuals)
        .zip(robustness)
        .map(|((fit, residual), weight)| fit + weight * residual / slope)
        .collect()
}
