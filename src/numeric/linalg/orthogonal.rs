//! Householder reflections and plane rotations, with the sign conventions that decide those of eigenvectors.

use super::{Matrix, axpy, dot, norm, scale, two_columns, vectorised};

/// `I - weight v v'` on coordinates `start..`, where `v` is 1 followed by `tail`.
pub struct Reflection {
    start: usize,
    tail: Vec<f64>,
    pub weight: f64,
}

impl Reflection {
    /// The reflection that sends `x` to a multiple of its first axis, and that multiple, whose sign opposes `x[0]`.
    /// A vector already on the axis is left alone.
    pub fn annihilating(x: &[f64], start: usize) -> (Self, f64) {
        let (head, mut tail) = (x[0], x[1..].to_vec());
        let tail_length = norm(&tail);
        if tail_length < f64::MIN_POSITIVE {
            return (Self { start, tail, weight: 0.0 }, head);
        }
        let image = -head.hypot(tail_length).copysign(head);
        scale(1.0 / (head - image), &mut tail);
        (Self { start, tail, weight: (image - head) / image }, image)
    }

    /// Reflects the columns of `a` from `first_column` on.
    pub fn apply_left(&self, a: &mut Matrix, first_column: usize) {
        let rows = a.nrows();
        let columns = a.as_mut_slice().chunks_exact_mut(rows).skip(first_column);
        // A Francis sweep is made of reflections too short for the general loops.
        if let [second, third] = self.tail[..] {
            for [x, y, z] in columns.filter_map(|column| column[self.start..].first_chunk_mut::<3>()) {
                let amount = self.weight * (*x + (second * *y + third * *z));
                (*x, *y, *z) = (*x - amount, *y - amount * second, *z - amount * third);
            }
            return;
        }
        for column in columns {
            let (head, tail) = column[self.start..][..=self.tail.len()].split_at_mut(1);
            let amount = self.weight * (head[0] + dot(&self.tail, tail));
            head[0] -= amount;
            axpy(-amount, &self.tail, tail);
        }
    }

    /// Reflects the given rows of `a`.
    pub fn apply_right(&self, a: &mut Matrix, rows: std::ops::Range<usize>) {
        let height = a.nrows();
        let columns = &mut a.as_mut_slice()[self.start * height..];
        let entries = || std::iter::once(&1.0).chain(&self.tail);
        let mut amounts = vec![0.0; rows.len()];
        for (column, entry) in columns.chunks_exact(height).zip(entries()) {
            axpy(*entry, &column[rows.clone()], &mut amounts);
        }
        for (column, entry) in columns.chunks_exact_mut(height).zip(entries()) {
            axpy(-self.weight * entry, &amounts, &mut column[rows.clone()]);
        }
    }
}

/// The first `columns` columns of `H1 H2 ... [a 0; 0 I]`, which has `rows` rows.
pub fn reflect_padded(reflections: &[Reflection], a: &Matrix, rows: usize, columns: usize) -> Matrix {
    let mut padded = Matrix::identity(rows, columns);
    for (target, source) in padded.as_mut_slice().chunks_exact_mut(rows).zip(a.as_slice().chunks_exact(a.nrows())) {
        target[..source.len()].copy_from_slice(source);
    }
    reflections.iter().rev().for_each(|reflection| reflection.apply_left(&mut padded, 0));
    padded
}

#[derive(Clone, Copy)]
pub struct Rotation {
    pub cos: f64,
    pub sin: f64,
}

impl Rotation {
    pub const IDENTITY: Self = Self { cos: 1.0, sin: 0.0 };

    /// The rotation, with a cosine that is not negative, that sends `(x, y)` to `(r, 0)`; and `r`.
    pub fn annihilating(x: f64, y: f64) -> (Self, f64) {
        if y == 0.0 {
            return (Self::IDENTITY, x);
        }
        let length = if x < 0.0 { -norm(&[x, y]) } else { norm(&[x, y]) };
        (Self { cos: x / length, sin: y / length }, length)
    }

    #[inline]
    pub fn apply(self, x: f64, y: f64) -> (f64, f64) {
        (self.cos * x + self.sin * y, self.cos * y - self.sin * x)
    }

    pub fn apply_to_columns(self, a: &mut Matrix, first: usize, second: usize) {
        if first > second {
            return Self { sin: -self.sin, ..self }.apply_to_columns(a, second, first);
        }
        let rows = a.nrows();
        let (first, second) = two_columns(a.as_mut_slice(), rows, first, second);
        vectorised(
            #[inline(always)]
            || {
                for (x, y) in first.iter_mut().zip(second) {
                    (*x, *y) = self.apply(*x, *y);
                }
            },
        );
    }
}
