//! The triangular factor of the predictors beside the response, reordered by plane rotations (Miller 2002, chapter 2).

use crate::numeric::linalg::{View, norm};

/// A column depends on others if less than this share of its length is left by them.
const TOLERANCE: f64 = 1e-9;

#[derive(Clone, Default)]
pub struct Factor {
    /// Which predictor stands at each position.
    pub order: Vec<usize>,
    /// The original length of the column at each position.
    lengths: Vec<f64>,
    /// Row by row; each ends with the response's entry.
    cells: Vec<f64>,
    /// The sum of squares that is outside all rows.
    pub remainder: f64,
}

/// Rotates two rows so that `lower` starts with zero.
fn rotate(upper: &mut [f64], lower: &mut [f64]) {
    let length = (upper[0] * upper[0] + lower[0] * lower[0]).sqrt();
    if lower[0] == 0.0 || length == 0.0 {
        return;
    }
    let (cosine, sine) = (upper[0] / length, lower[0] / length);
    for (upper, lower) in upper.iter_mut().zip(lower.iter_mut()) {
        (*upper, *lower) = (cosine * *upper + sine * *lower, cosine * *lower - sine * *upper);
    }
    lower[0] = 0.0;
}

impl Factor {
    pub fn new(x: View, y: &[f64]) -> Self {
        let size = x.columns();
        let lengths = (0..size).map(|column| norm(x.column(column))).collect();
        let mut factor =
            Self { order: (0..size).collect(), lengths, cells: vec![0.0; size * (size + 1)], remainder: 0.0 };
        let mut incoming = Vec::new();
        for (row, response) in y.iter().enumerate() {
            incoming.clear();
            incoming.extend((0..size).map(|column| x.at(row, column)).chain([*response]));
            for (at, own) in factor.cells.chunks_exact_mut(size + 1).enumerate() {
                rotate(&mut own[at..], &mut incoming[at..]);
            }
            factor.remainder += incoming[size].powi(2);
        }
        factor
    }

    pub fn size(&self) -> usize {
        self.order.len()
    }

    pub fn row(&self, at: usize) -> &[f64] {
        &self.cells[at * (self.size() + 1)..][..=self.size()]
    }

    pub fn effect(&self, at: usize) -> f64 {
        self.row(at)[self.size()]
    }

    /// The least that a column must add to those before it.
    pub fn tolerance(&self, at: usize) -> f64 {
        TOLERANCE * self.lengths[at]
    }

    pub fn is_dependent(&self, at: usize) -> bool {
        self.row(at)[at].abs() <= self.tolerance(at)
    }

    /// The residual sum of squares of the first `count` columns.
    pub fn squares(&self, count: usize) -> f64 {
        (count..self.size()).rev().fold(self.remainder, |total, at| total + self.effect(at).powi(2))
    }

    fn swap_with_next(&mut self, at: usize) {
        let width = self.size() + 1;
        self.cells.chunks_exact_mut(width).take(at + 2).for_each(|row| row.swap(at, at + 1));
        let (upper, lower) = self.cells[at * width..].split_at_mut(width);
        rotate(&mut upper[at..], &mut lower[at..width]);
        self.order.swap(at, at + 1);
        self.lengths.swap(at, at + 1);
    }

    pub fn shift(&mut self, from: usize, to: usize) {
        (from..to).chain((to..from).rev()).for_each(|at| self.swap_with_next(at));
    }

    /// Puts these predictors first, in this order.
    pub fn arrange(&mut self, predictors: &[usize]) {
        for (to, predictor) in predictors.iter().enumerate() {
            if let Some(from) = self.order.iter().position(|own| own == predictor) {
                self.shift(from, to);
            }
        }
    }

    /// Moves the columns before `end` that depend on earlier ones to just before `end`, and counts the others.
    pub fn defer_dependent(&mut self, end: usize) -> usize {
        let mut rank = 0;
        for _ in 0..end {
            if self.is_dependent(rank) {
                self.shift(rank, end - 1);
            } else {
                rank += 1;
            }
        }
        rank
    }

    /// What the column at `at` would explain if it followed the first `count`; nothing if it depends on them.
    pub fn gain(&self, count: usize, at: usize) -> Option<f64> {
        let (product, squares) = (count..=at).fold((0.0, 0.0), |(product, squares), row| {
            let cell = self.row(row)[at];
            (product + cell * self.effect(row), squares + cell * cell)
        });
        (f64::sqrt(squares) > TOLERANCE * self.lengths[at]).then(|| product * product / squares)
    }

    /// What is lost if the column at `at` leaves the first `count`.
    pub fn loss(&self, count: usize, at: usize) -> f64 {
        let (mut carried, mut next) = (self.row(at).to_vec(), Vec::new());
        for row in at + 1..count {
            next.clear();
            next.extend_from_slice(&self.row(row)[row..]);
            rotate(&mut next, &mut carried[row..]);
        }
        carried[self.size()].powi(2)
    }

    /// Makes `rest` the factor of the columns after `at`, given those before it and without that one.
    pub fn drop_into(&self, at: usize, rest: &mut Factor, carried: &mut Vec<f64>) {
        let size = self.size() - at - 1;
        rest.order.clear();
        rest.order.extend_from_slice(&self.order[at + 1..]);
        rest.lengths.clear();
        rest.lengths.extend_from_slice(&self.lengths[at + 1..]);
        rest.cells.clear();
        carried.clear();
        carried.extend_from_slice(&self.row(at)[at + 1..]);
        for row in 0..size {
            rest.cells.extend_from_slice(&self.row(at + 1 + row)[at + 1..]);
            rotate(&mut rest.cells[row * (size + 2)..], &mut carried[row..]);
        }
        rest.remainder = self.remainder + carried[size].powi(2);
    }

    /// The factor of the columns from `start` to `end`, given those before them and without those after.
    pub fn block(&self, start: usize, end: usize) -> Factor {
        let cells = (start..end).flat_map(|row| self.row(row)[start..end].iter().copied().chain([self.effect(row)]));
        let (order, lengths) = (self.order[start..end].to_vec(), self.lengths[start..end].to_vec());
        Factor { order, lengths, cells: cells.collect(), remainder: self.squares(end) }
    }
}
