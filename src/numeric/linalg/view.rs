//! Borrowed column-major matrices.

use std::ops::Range;

use super::Matrix;

#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    values: &'a [f64],
    rows: usize,
    columns: usize,
    /// The distance between the starts of neighbouring columns.
    stride: usize,
}

impl<'a> View<'a> {
    #[inline]
    pub fn new(values: &'a [f64], rows: usize, columns: usize) -> Self {
        assert_eq!(values.len(), rows * columns);
        Self { values, rows, columns, stride: rows }
    }

    #[inline]
    pub fn of(matrix: &'a Matrix) -> Self {
        Self::new(matrix.as_slice(), matrix.nrows(), matrix.ncols())
    }

    #[inline]
    pub fn rows(self) -> usize {
        self.rows
    }

    #[inline]
    pub fn columns(self) -> usize {
        self.columns
    }

    #[inline]
    pub fn at(self, row: usize, column: usize) -> f64 {
        self.values[column * self.stride + row]
    }

    #[inline]
    pub fn column(self, column: usize) -> &'a [f64] {
        &self.values[column * self.stride..][..self.rows]
    }

    /// The stored numbers from the top of this column on.
    #[inline]
    pub(super) fn onwards_from(self, column: usize) -> &'a [f64] {
        &self.values[column * self.stride..]
    }

    pub fn row_block(self, rows: Range<usize>) -> Self {
        assert!(rows.end <= self.rows);
        Self { values: self.values.get(rows.start..).unwrap_or(&[]), rows: rows.len(), ..self }
    }

    pub fn column_block(self, columns: Range<usize>) -> Self {
        assert!(columns.end <= self.columns);
        Self { values: self.values.get(columns.start * self.stride..).unwrap_or(&[]), columns: columns.len(), ..self }
    }

    /// The transpose, as a factor of a product. Nothing is moved.
    #[inline]
    pub fn t(self) -> Factor<'a> {
        Factor { view: self, transposed: true }
    }

    pub fn to_vec(self) -> Vec<f64> {
        let mut values = Vec::with_capacity(self.rows * self.columns);
        (0..self.columns).for_each(|column| values.extend_from_slice(self.column(column)));
        values
    }

    pub fn to_matrix(self) -> Matrix {
        Matrix::from_vec(self.rows, self.columns, self.to_vec())
    }

    pub(super) fn faer(self) -> faer::MatRef<'a, f64> {
        faer::MatRef::from_column_major_slice_with_stride(self.values, self.rows, self.columns, self.stride)
    }
}

impl<'a> From<&'a Matrix> for View<'a> {
    fn from(matrix: &'a Matrix) -> Self {
        Self::of(matrix)
    }
}

/// One side of a product: a view or its transpose.
#[derive(Clone, Copy, Debug)]
pub struct Factor<'a> {
    pub view: View<'a>,
    pub transposed: bool,
}

impl<'a> Factor<'a> {
    pub fn rows(self) -> usize {
        if self.transposed { self.view.columns } else { self.view.rows }
    }

    pub fn columns(self) -> usize {
        if self.transposed { self.view.rows } else { self.view.columns }
    }

    pub(super) fn faer(self) -> faer::MatRef<'a, f64> {
        if self.transposed { self.view.faer().transpose() } else { self.view.faer() }
    }
}

impl<'a> From<View<'a>> for Factor<'a> {
    fn from(view: View<'a>) -> Self {
        Self { view, transposed: false }
    }
}

impl<'a> From<&'a Matrix> for Factor<'a> {
    fn from(matrix: &'a Matrix) -> Self {
        View::of(matrix).into()
    }
}

pub fn transpose(a: View) -> Matrix {
    Matrix::from_vec(a.columns, a.rows, transpose_strided(a.values, a.rows, a.columns, a.stride))
}

/// The transpose of a column-major table of anything.
pub fn transpose_values<T: Clone>(values: &[T], rows: usize, columns: usize) -> Vec<T> {
    transpose_strided(values, rows, columns, rows)
}

fn interleave<T: Clone, const COLUMNS: usize>(values: &[T], rows: usize, stride: usize) -> Vec<T> {
    let columns: [&[T]; COLUMNS] = std::array::from_fn(|column| &values[(column * stride).min(values.len())..][..rows]);
    let row = move |row: usize| std::array::from_fn(|column| columns[column][row].clone());
    Vec::<[T; COLUMNS]>::from_iter((0..rows).map(row)).into_flattened()
}

fn transpose_strided<T: Clone>(values: &[T], rows: usize, columns: usize, stride: usize) -> Vec<T> {
    // A few columns are read side by side, so that the result is written once and in order.
    match columns {
        2 => return interleave::<T, 2>(values, rows, stride),
        3 => return interleave::<T, 3>(values, rows, stride),
        4 => return interleave::<T, 4>(values, rows, stride),
        5 => return interleave::<T, 5>(values, rows, stride),
        6 => return interleave::<T, 6>(values, rows, stride),
        _ => {}
    }
    // A band of this many rows reads whole cache lines, and writes to few enough places to keep them all in cache.
    let height = (2048 / columns.max(1)).max(16);
    let Some(first) = values.first().filter(|_| columns > 0) else { return Vec::new() };
    let mut result = vec![first.clone(); rows * columns];
    for (band, target) in result.chunks_mut(height * columns).enumerate() {
        for column in 0..columns {
            let source = &values[column * stride..][band * height..rows.min((band + 1) * height)];
            target.chunks_exact_mut(columns).zip(source).for_each(|(row, value)| row[column] = value.clone());
        }
    }
    result
}
