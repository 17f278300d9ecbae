//! Least squares, on rows that are already scaled by the roots of their weights.

use super::Stop;
use super::columns::Columns;
use super::descent::{Descent, Fit, Quadratic};
use crate::numeric::linalg::{Matrix, View, axpy, dot, gram};

/// Past this many columns their cross-products cost more than they save.
const WIDEST_GRAM: usize = 2000;

/// The two ways to know the slopes. They give the same steps, so the shape of the design alone chooses.
enum Slopes {
    FromResiduals(Vec<f64>),
    Updated { slopes: Vec<f64>, cross_products: Matrix },
}

struct Squares<'a> {
    columns: &'a Columns,
    slopes: Slopes,
    curvatures: Vec<f64>,
    explained: f64,
}

impl Quadratic for Squares<'_> {
    fn slope(&self, column: usize) -> f64 {
        match &self.slopes {
            Slopes::FromResiduals(residuals) => dot(self.columns.column(column), residuals),
            Slopes::Updated { slopes, .. } => slopes[column],
        }
    }

    fn curvature(&self, column: usize) -> f64 {
        self.curvatures[column]
    }

    fn advance(&mut self, column: usize, change: f64, slope: f64) {
        self.explained += change * (2.0 * slope - change * self.curvatures[column]);
        match &mut self.slopes {
            Slopes::FromResiduals(residuals) => axpy(-change, self.columns.column(column), residuals),
            Slopes::Updated { slopes, cross_products } => {
                axpy(-change, View::of(cross_products).column(column), slopes)
            }
        }
    }
}

pub struct Gaussian<'a> {
    squares: Squares<'a>,
    beta: Vec<f64>,
    /// Whether an earlier penalty left an active set to start from.
    is_warm: bool,
}

impl<'a> Gaussian<'a> {
    /// `response` has length one.
    pub fn new(columns: &'a Columns, response: Vec<f64>) -> Self {
        let each = 0..columns.count();
        let curvatures = each.clone().map(|at| dot(columns.column(at), columns.column(at))).collect();
        let slopes = if columns.count() <= response.len().min(WIDEST_GRAM) {
            let slopes = each.map(|at| dot(columns.column(at), &response)).collect();
            Slopes::Updated { slopes, cross_products: gram(columns.view()) }
        } else {
            Slopes::FromResiduals(response)
        };
        Self {
            squares: Squares { columns, slopes, curvatures, explained: 0.0 },
            beta: vec![0.0; columns.count()],
            is_warm: false,
        }
    }
}

impl Fit for Gaussian<'_> {
    fn solve(&mut self, descent: &mut Descent) -> Result<(), Stop> {
        if self.is_warm {
            descent.settle_active(&mut self.squares, &mut self.beta)?;
        }
        loop {
            self.is_warm |= descent.settle(&mut self.squares, &mut self.beta)?;
            match &self.squares.slopes {
                Slopes::FromResiduals(residuals) => descent.measure_against(residuals),
                Slopes::Updated { slopes, .. } => descent.measure(&|column| slopes[column]),
            }
            if !descent.admit(descent.lambda) {
                return Ok(());
            }
        }
    }

    fn steepness(&self, column: usize) -> f64 {
        self.squares.slope(column).abs()
    }

    fn coefficients(&self) -> Vec<(f64, &[f64])> {
        vec![(0.0, &self.beta[..])]
    }

    fn explained(&self) -> f64 {
        self.squares.explained
    }

    fn null_deviance(&self) -> f64 {
        1.0
    }
}
