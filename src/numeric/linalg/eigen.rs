//! Eigenvalues and right eigenvectors of any real square matrix.

use std::ops::Range;

use num_complex::Complex64 as Complex;

use super::orthogonal::Rotation;
use super::schur::Schur;
use super::{Matrix, View, column_mut, norm, scale, times_vector};
use crate::numeric::Failure;

pub struct GeneralEigen {
    /// Largest modulus first; of a conjugate pair, the one above the real axis first.
    pub values: Vec<Complex>,
    /// Column-major, each of unit length with its largest entry real. Empty when they were not asked for.
    pub vectors: Vec<Complex>,
}

/// The entries of `a` must be finite.
pub fn general_eigen(a: View, vectors: bool) -> Result<GeneralEigen, Failure> {
    let mut balanced = a.to_matrix();
    let (origins, active) = isolate(&mut balanced);
    let scales = balance(&mut balanced, active.clone());
    let schur = Schur::new(balanced, active, vectors)?;
    let t = View::of(&schur.t);
    let values: Vec<Complex> = (0..a.rows()).map(|index| eigenvalue(t, index)).collect();
    let mut positions: Vec<usize> = (0..values.len()).collect();
    positions.sort_by(|&a, &b| values[b].norm().total_cmp(&values[a].norm()));
    let vector = |&position: &usize| {
        let conjugate = values[position].im < 0.0;
        let index = position - usize::from(conjugate);
        let solution = triangular_vector(t, index, values[index]);
        let restored = restore(&solution, &schur.q, &scales, &origins);
        restored.into_iter().map(move |x| if conjugate { Complex::new(x.re, 0.0 - x.im) } else { x })
    };
    let vectors = if vectors { positions.iter().flat_map(vector).collect() } else { Vec::new() };
    Ok(GeneralEigen { values: positions.iter().map(|&position| values[position]).collect(), vectors })
}

/// Moves rows and columns that expose an eigenvalue to the edges (Parlett and Reinsch 1969). Returns where each
/// coordinate came from, and the range that is left.
fn isolate(a: &mut Matrix) -> (Vec<usize>, Range<usize>) {
    let (mut origins, mut active) = (Vec::from_iter(0..a.nrows()), 0..a.nrows());
    for by_rows in [true, false] {
        loop {
            let before = active.clone();
            for step in 0..before.len() {
                let index = if by_rows { before.end - 1 - step } else { before.start + step };
                let entry = |other: usize| if by_rows { a[(index, other)] } else { a[(other, index)] };
                if active.clone().all(|other| other == index || entry(other) == 0.0)
                    && let Some(edge) = if by_rows { active.next_back() } else { active.next() }
                {
                    a.swap_rows(index, edge);
                    a.swap_columns(index, edge);
                    origins.swap(index, edge);
                }
            }
            if active == before {
                break;
            }
        }
    }
    (origins, active)
}

/// Scales by powers of two until each row is about as long as its column.
fn balance(a: &mut Matrix, active: Range<usize>) -> Vec<f64> {
    let order = a.nrows();
    let (mut scales, mut changed) = (vec![1.0; order], true);
    while std::mem::take(&mut changed) {
        for index in active.clone() {
            let column = norm(&View::of(a).column(index)[active.clone()]);
            let row = norm(&active.clone().map(|other| a[(index, other)]).collect::<Vec<_>>());
            if !column.is_normal() || !row.is_normal() {
                continue;
            }
            let mut factor = 1.0;
            while column * factor < row / factor / 2.0 {
                factor *= 2.0;
            }
            while column * factor / 2.0 >= row / factor {
                factor /= 2.0;
            }
            if column * factor + row / factor < 0.95 * (column + row) {
                a.as_mut_slice()[index..].iter_mut().step_by(order).for_each(|x| *x /= factor);
                scale(factor, column_mut(a, index));
                scales[index] *= factor;
                changed = true;
            }
        }
    }
    scales
}

fn starts_pair(t: View, index: usize) -> bool {
    index + 1 < t.rows() && t.at(index + 1, index) != 0.0
}

fn eigenvalue(t: View, index: usize) -> Complex {
    let imaginary = |first: usize| t.at(first, first + 1).abs().sqrt() * t.at(first + 1, first).abs().sqrt();
    if starts_pair(t, index) {
        Complex::new(t.at(index, index), imaginary(index))
    } else if index > 0 && starts_pair(t, index - 1) {
        Complex::new(t.at(index, index), -imaginary(index - 1))
    } else {
        t.at(index, index).into()
    }
}

/// The eigenvector of the quasi-triangular `t` for the block at `index`, by back-substitution.
fn triangular_vector(t: View, index: usize, value: Complex) -> Vec<Complex> {
    let mut x = vec![Complex::ZERO; index];
    if value.im == 0.0 {
        x.push(Complex::ONE);
    } else if t.at(index, index + 1).abs() >= t.at(index + 1, index).abs() {
        x.extend([Complex::ONE, Complex::I * (value.im / t.at(index, index + 1))]);
    } else {
        x.extend([Complex::from(-value.im / t.at(index + 1, index)), Complex::I]);
    }
    // A repeated eigenvalue would divide by zero.
    let least = (f64::EPSILON * value.l1_norm()).max(f64::MIN_POSITIVE * t.rows() as f64 / f64::EPSILON);
    let divide = |x: Complex, by: Complex| if by.l1_norm() < least { x / least } else { x.fdiv(by) };
    let mut solved = index..x.len();
    while let Some(row) = solved.start.checked_sub(1) {
        // Only the newest entries can have grown large enough to overflow.
        let largest = x[solved.clone()].iter().map(Complex::l1_norm).fold(1.0, f64::max);
        if largest > 1.0 {
            x.iter_mut().for_each(|x| *x /= largest);
        }
        for column in solved.clone() {
            let known = x[column];
            x[..=row].iter_mut().zip(t.column(column)).for_each(|(x, entry)| *x -= known * entry);
        }
        let bottom = t.at(row, row) - value;
        if row > 0 && starts_pair(t, row - 1) {
            let (top, above, below) = (t.at(row - 1, row - 1) - value, t.at(row - 1, row), t.at(row, row - 1));
            let determinant = top * bottom - above * below;
            let numerators = [bottom * x[row - 1] - above * x[row], top * x[row] - below * x[row - 1]];
            [x[row - 1], x[row]] = numerators.map(|numerator| divide(numerator, determinant));
            solved = row - 1..row + 1;
        } else {
            x[row] = divide(x[row], bottom);
            solved = row..row + 1;
        }
    }
    x
}

/// Takes a vector of the Schur form back to the user's coordinates, and normalises it.
fn restore(x: &[Complex], q: &Matrix, scales: &[f64], origins: &[usize]) -> Vec<Complex> {
    let [real, imaginary] = [|x: &Complex| x.re, |x: &Complex| x.im].map(|part| {
        let (mut rotated, mut restored) = (vec![0.0; scales.len()], vec![0.0; scales.len()]);
        times_vector(View::of(q).column_block(0..x.len()), &x.iter().map(part).collect::<Vec<_>>(), &mut rotated);
        rotated.iter().zip(scales).zip(origins).for_each(|((x, scale), &origin)| restored[origin] = x * scale);
        restored
    });
    let length = norm(&real).hypot(norm(&imaginary));
    let size = |index: usize| real[index].hypot(imaginary[index]);
    let largest = (0..real.len()).fold(0, |best, index| if size(index) > size(best) { index } else { best });
    let rotation = Rotation::annihilating(real[largest], imaginary[largest]).0;
    let entry = |(index, (real, imaginary)): (usize, (&f64, &f64))| {
        let (real, imaginary) = rotation.apply(real / length, imaginary / length);
        Complex::new(real, if index == largest { 0.0 } else { imaginary })
    };
    real.iter().zip(&imaginary).enumerate().map(entry).collect()
}
