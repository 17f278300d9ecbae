//! The preprocessing of Portnoy and Koenker (1997), for problems with far more rows than columns.
//!
//! A fit to a subsample shows which rows lie well above or well below the plane. Only their side matters, so each
//! group is merged into one row. If every merged row ends on its side, the small problem has solved the large one.

use super::{frisch_newton, gather_rows, residuals, singular};
use crate::numeric::Failure;
use crate::numeric::least_squares::map_shares;
use crate::numeric::linalg::{Matrix, Triangle, View, cholesky, dot, gram, product_into, solve_triangular};
use crate::numeric::sorting::order_statistics;

/// Rounds of returning misplaced rows to the problem before a larger subsample is tried.
const MAX_REPAIRS: usize = 4;

pub fn subsample_size(rows: usize, columns: usize) -> usize {
    ((columns as f64).sqrt() * (rows as f64).powf(2.0 / 3.0)).round() as usize
}

/// The solution of [`frisch_newton`]. The first subsample is `sample`, or evenly spread rows if that is empty.
pub fn preprocessed(x: View, y: &[f64], tau: f64, sample: &[usize], tolerance: f64) -> Result<Vec<f64>, Failure> {
    let (rows, mut sample) = (y.len(), sample.to_vec());
    let mut size = subsample_size(rows, x.columns());
    while 3 * size < rows {
        if sample.len() != size {
            // Multiples of the golden ratio fall in step with no period that the rows may have.
            sample = (0..size)
                .map(|index| ((index as f64 * 0.618_033_988_749_895).fract() * rows as f64) as usize)
                .collect();
        }
        sample.sort_unstable();
        match attempt(x, y, tau, &sample, tolerance) {
            Err(Failure::Invalid(_)) | Ok(None) => size *= 2,
            Err(failure) => return Err(failure),
            Ok(Some(coefficients)) => return Ok(coefficients),
        }
    }
    frisch_newton(x, y, tau, tolerance)
}

fn attempt(x: View, y: &[f64], tau: f64, sample: &[usize], tolerance: f64) -> Result<Option<Vec<f64>>, Failure> {
    let (rows, part) = (y.len(), gather_rows(x, sample));
    let part = View::new(&part, sample.len(), x.columns());
    let rough = frisch_newton(part, &Vec::from_iter(sample.iter().map(|&row| y[row])), tau, 1.0)?;
    let mut sides = residuals(x, y, &rough);
    standardise(x, part, &mut sides)?;
    let glimpse: Vec<f64> = sides.iter().step_by((rows / sample.len() / 2).max(1)).copied().collect();
    let half_width = 0.5 * sample.len() as f64 / rows as f64;
    let rank = |share: f64| (share.clamp(0.0, 1.0) * (glimpse.len() - 1) as f64) as usize;
    let band = order_statistics(&glimpse, &[rank(tau - half_width), rank(tau + half_width)]);
    sides.iter_mut().for_each(|side| *side = f64::from(*side > band[1]) - f64::from(*side < band[0]));
    for _ in 0..MAX_REPAIRS {
        let merged = merge(x, y, &sides);
        let (design, response) = merged.as_slice().split_at(merged.nrows() * x.columns());
        let coefficients = frisch_newton(View::new(design, response.len(), x.columns()), response, tau, tolerance)?;
        let mut misplaced = 0;
        for (side, residual) in sides.iter_mut().zip(residuals(x, y, &coefficients)) {
            if *side * residual < 0.0 {
                (*side, misplaced) = (0.0, misplaced + 1);
            }
        }
        if misplaced == 0 {
            return Ok(Some(coefficients));
        } else if misplaced > sample.len() {
            break;
        }
    }
    Ok(None)
}

/// Divides each residual by the standard error, up to a factor, of its value fitted from the rows in `part`.
fn standardise(x: View, part: View, residuals: &mut [f64]) -> Result<(), Failure> {
    const BLOCK: usize = 256;
    let size = x.columns();
    let (factor, mut whitener) =
        (cholesky(View::of(&gram(part))).map_err(|_| singular())?, Matrix::identity(size, size));
    solve_triangular(View::of(&factor), Triangle::Upper, false, whitener.as_mut_slice());
    map_shares(residuals, size, |start, share| {
        let mut whitened = vec![0.0; BLOCK * size];
        for (index, residuals) in share.chunks_mut(BLOCK).enumerate() {
            let (first, count, mut variances) = (start + index * BLOCK, residuals.len(), [f64::MIN_POSITIVE; BLOCK]);
            product_into(&mut whitened[..count * size], x.row_block(first..first + count), &whitener);
            for column in whitened[..count * size].chunks_exact(count) {
                variances.iter_mut().zip(column).for_each(|(variance, value)| *variance += value * value);
            }
            residuals.iter_mut().zip(variances).for_each(|(residual, variance)| *residual /= variance.sqrt());
        }
    });
    Ok(())
}

/// `[X y]` with the rows of side -1 summed into one, those of side 1 into another, and those of side 0 kept.
pub(super) fn merge(x: View, y: &[f64], sides: &[f64]) -> Matrix {
    use rayon::prelude::*;
    let kept: Vec<usize> = (0..y.len()).filter(|&row| sides[row] == 0.0).collect();
    let groups = [-1.0, 1.0].map(|group| Vec::from_iter(sides.iter().map(|&side| f64::from(side == group))));
    let mut values = vec![0.0; (kept.len() + 2) * (x.columns() + 1)];
    values.par_chunks_exact_mut(kept.len() + 2).enumerate().for_each(|(index, target)| {
        let column = if index < x.columns() { x.column(index) } else { y };
        let merged = kept.iter().map(|&row| column[row]).chain(groups.iter().map(|group| dot(column, group)));
        target.iter_mut().zip(merged).for_each(|(slot, value)| *slot = value);
    });
    Matrix::from_vec(kept.len() + 2, x.columns() + 1, values)
}
