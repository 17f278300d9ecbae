//! Confidence intervals by inverting the rank score test.

use rayon::prelude::*;

use super::covariance::{Sandwich, local_densities};
use super::sample::Sample;
use super::solver::{Method, Options};
use crate::eval::prelude::*;
use crate::numeric::Failure;
use crate::numeric::distributions::{Distribution, Student, Tail};
use crate::numeric::linalg::Matrix;
use crate::numeric::quantile::{self, Crossing, RankTest, Vertex};
use crate::packages::modelling::labelled;

pub struct Intervals {
    /// The estimates and their bounds.
    pub table: Value,
    /// With `interp = FALSE`, the statistics on both sides of each bound and their probabilities.
    pub statistics: Option<[Value; 2]>,
}

pub fn invert(r: &Interp, sample: &Sample, tau: f64, options: Options) -> Result<(Vertex, Intervals)> {
    let (size, alpha) = (sample.columns(), options.positive("alpha", 0.1)?);
    if alpha >= 1.0 {
        bail!("'alpha' must lie between 0 and 1");
    }
    let reference =
        Student::new(if options.flag("tcrit", true)? { sample.residual_df() as f64 } else { f64::INFINITY });
    let cutoff = reference.quantile(1.0 - alpha / 2.0, Tail::LOWER);
    // The squared length of what the other columns leave unexplained of each.
    let unexplained: Vec<f64> = if options.flag("iid", true)? {
        sample.inverse_gram(None)?.diagonal().iter().map(|variance| 1.0 / variance).collect()
    } else {
        let densities = local_densities(r, sample, tau, Method::Simplex, true)?;
        let floored: Vec<f64> = densities.iter().map(|density| density.max(quantile::TOLERANCE)).collect();
        let sandwich = Sandwich::new(sample, &floored)?;
        let whole = sandwich.between(&sandwich);
        (0..size).map(|index| whole[(index, index)] / sandwich.bread[(index, index)].powi(2)).collect()
    };
    let (x, y) = (sample.view(), &sample.y[..]);
    let vertex = quantile::vertex(x, y, tau)?;
    let ends = |(index, squares): (usize, &f64)| {
        let deviation = (tau * (1.0 - tau) * squares).sqrt();
        let test = RankTest { index, estimate: vertex.coefficients[index], deviation, cutoff };
        Ok([test.crossing(x, y, tau, -1.0)?, test.crossing(x, y, tau, 1.0)?])
    };
    let ends: Result<Vec<[Crossing; 2]>, Failure> = if x.rows() * size * size < 1 << 14 {
        unexplained.iter().enumerate().map(ends).collect()
    } else {
        unexplained.par_iter().enumerate().map(ends).collect()
    };
    let ends = ends?;
    let table = |headings: &[&str], row: &dyn Fn(usize) -> Vec<f64>| {
        labelled(Matrix::from_row_iterator(size, headings.len(), (0..size).flat_map(row)), &sample.names, headings)
    };
    if options.flag("interp", true)? {
        let row = |index: usize| {
            [&[vertex.coefficients[index]][..], &ends[index].map(|end| end.interpolate(cutoff))].concat()
        };
        let table = table(&["coefficients", "lower bd", "upper bd"], &row);
        return Ok((vertex, Intervals { table, statistics: None }));
    }
    let headings = ["coefficients", "lower bound", "Lower Bound", "upper bd", "Upper Bound"];
    let bounds = |index: usize| {
        let [lower, upper] = ends[index].map(|end| end.values);
        vec![vertex.coefficients[index], lower[1], lower[0], upper[0], upper[1]]
    };
    let scores = |index: usize| {
        let [lower, upper] = ends[index].map(|end| end.statistics);
        vec![-upper[1], -upper[0], lower[0], lower[1]]
    };
    let chances =
        |index: usize| scores(index).into_iter().map(|score| reference.probability(score, Tail::LOWER)).collect();
    let statistics = Some([table(&headings[1..], &scores), table(&headings[1..], &chances)]);
    let table = table(&headings, &bounds);
    Ok((vertex, Intervals { table, statistics }))
}
