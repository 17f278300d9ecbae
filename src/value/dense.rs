//! Between R's numeric matrices and those of `numeric::linalg`.

use std::borrow::Cow;

use super::{Data, Result, Value};
use crate::numeric::linalg::{Matrix, View, vectorised};

/// The numbers of an R matrix, borrowed if they are doubles.
#[derive(Clone)]
pub struct Dense<'a> {
    pub values: Cow<'a, [f64]>,
    pub rows: usize,
    pub columns: usize,
}

impl Dense<'_> {
    #[inline]
    pub fn view(&self) -> View<'_> {
        View::new(&self.values, self.rows, self.columns)
    }

    pub fn into_matrix(self) -> Matrix {
        Matrix::from_vec(self.rows, self.columns, self.values.into_owned())
    }

    pub fn is_finite(&self) -> bool {
        let largest = vectorised(
            #[inline(always)]
            || self.values.iter().fold(0, |largest: u64, x| largest.max(x.abs().to_bits())),
        );
        f64::from_bits(largest).is_finite()
    }
}

impl Value {
    /// A logical, integer or double matrix for linear algebra: `x.dense()?.view()`. Any other vector is one column.
    #[inline]
    pub fn dense(&self) -> Result<Dense<'_>> {
        let values = self.reals()?;
        let (rows, columns) = self.matrix_dim().filter(|(r, c)| r * c == values.len()).unwrap_or((values.len(), 1));
        Ok(Dense { values, rows, columns })
    }
}

/// The elements are moved, not copied.
impl From<Matrix> for Value {
    fn from(matrix: Matrix) -> Self {
        let (rows, columns) = matrix.shape();
        Value::matrix(Data::Real(matrix.data.into()), rows, columns)
    }
}

impl From<&Matrix> for Value {
    fn from(matrix: &Matrix) -> Self {
        matrix.clone().into()
    }
}
