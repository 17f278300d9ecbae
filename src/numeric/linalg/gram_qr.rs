//! The QR decomposition of a long matrix by two rounds of Cholesky's (Fukaya et al. 2014, "CholeskyQR2"), which is all
//! matrix products. It has the signs that Householder reflections would give (Ballard et al. 2014, "Reconstructing
//! Householder vectors from tall-skinny QR").

use super::{
    Factor, Matrix, Triangle, View, axpy, cholesky, gram, product, product_into, solve_triangular, two_columns,
};

/// The first round's loss of orthogonality, which grows as the squared condition number. Up to here the result is
/// about as accurate as that of reflections.
const MOST_LOSS: f64 = 1e-11;

/// `A = Q R`, where `Q = A R^-1` is never formed.
pub struct GramQr<'a> {
    a: Factor<'a>,
    pub triangle: Matrix,
    inverse: Matrix,
    /// As large as `A`, and no longer needed.
    spare: Matrix,
}

impl<'a> GramQr<'a> {
    /// `None` if `a` is ill-conditioned, or rounding would decide a sign.
    pub fn new(a: Factor<'a>) -> Option<Self> {
        let order = a.columns();
        let first = cholesky(View::of(&gram(a))).ok()?;
        let rough = product(a, &inverse_of(&first));
        let overlaps = gram(&rough);
        if !(&overlaps - Matrix::identity(order, order)).iter().all(|loss| loss.abs() <= MOST_LOSS) {
            return None;
        }
        let mut triangle = product(&cholesky(View::of(&overlaps)).ok()?, &first);
        let signs = reflection_signs(View::of(&rough).row_block(0..order).to_vec(), order)?;
        triangle.iter_mut().zip(signs.iter().cycle()).for_each(|(entry, sign)| *entry = sign * *entry + 0.0);
        Some(Self { a, inverse: inverse_of(&triangle), triangle, spare: rough })
    }

    /// `Q B`, for a square `B`.
    pub fn q_times(mut self, b: &Matrix) -> Matrix {
        product_into(self.spare.as_mut_slice(), self.a, &product(&self.inverse, b));
        self.spare
    }
}

fn inverse_of(triangle: &Matrix) -> Matrix {
    let mut inverse = Matrix::identity(triangle.nrows(), triangle.ncols());
    solve_triangular(View::of(triangle), Triangle::Upper, false, inverse.as_mut_slice());
    inverse
}

/// The signs of the diagonal that reflections would make of an orthonormal basis, by elimination on its `top` square.
fn reflection_signs(mut top: Vec<f64>, order: usize) -> Option<Vec<f64>> {
    let mut signs = Vec::with_capacity(order);
    for step in 0..order {
        let head = top[step * order + step];
        // A column that lies on its axis is not reflected at all.
        if !(100.0 * MOST_LOSS..1.0 - 100.0 * MOST_LOSS).contains(&head.abs()) {
            return None;
        }
        signs.push(-head.signum());
        for later in step + 1..order {
            let (own, other) = two_columns(&mut top, order, step, later);
            axpy(-other[step] / (head + head.signum()), &own[step + 1..], &mut other[step + 1..]);
        }
    }
    Some(signs)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::least_squares::Qr;
    use crate::numeric::random::Stream;

    #[test]
    fn agrees_with_reflections_or_declines() {
        let mut stream = Stream::seeded(1);
        for (rows, order) in [(5, 1), (9, 4), (80, 40), (300, 7)] {
            let mut a = Matrix::from_fn(rows, order, |_, column| stream.normal() * 1e4f64.powi(column as i32 % 3));
            let reflected = Qr::new(a.as_slice().to_vec(), rows, order, 0.0);
            let basis = GramQr::new((&a).into()).unwrap().q_times(&Matrix::identity(order, order));
            assert!(basis.iter().zip(reflected.q(order)).all(|(ours, theirs)| (ours - theirs).abs() < 1e-12));
            if order > 1 {
                a.set_column(1, &(a.column(0) + a.column(1) * 1e-10));
                assert!(GramQr::new((&a).into()).is_none());
            }
        }
    }
}
