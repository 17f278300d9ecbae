//! The singular value decomposition `A = U D V'`.
//!
//! Up to a medium size it follows Golub and Kahan (1965), with Chan's (1982) preliminary QR when one side is much the
//! longer, because those steps decide the signs that R prints. A large and long matrix gets the same QR
//! from its Gram matrix if it is well conditioned. Other large matrices go to faer.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::svd::{ComputeSvdVectors, svd_scratch};

use super::bidiagonal::Bidiagonal;
use super::gram_qr::GramQr;
use super::orthogonal::{Reflection, reflect_padded};
use super::{Matrix, PARALLEL_WORK, View, faer_mut, parallelism, product, transpose};
use crate::numeric::Failure;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Vectors {
    None,
    /// One pair for each singular value.
    Thin,
    /// Square `U` and `V`.
    Full,
}

pub struct Svd {
    /// Largest first.
    pub values: Vec<f64>,
    pub u: Matrix,
    pub v: Matrix,
}

impl Svd {
    fn transposed(self) -> Self {
        Self { values: self.values, u: self.v, v: self.u }
    }
}

pub fn svd(a: View, vectors: Vectors) -> Result<Svd, Failure> {
    let (short, long) = (a.rows().min(a.columns()), a.rows().max(a.columns()));
    if short == 0 {
        return Err(Failure::invalid("a dimension is zero"));
    }
    let (wide, is_long) = (a.rows() < a.columns(), long >= short * 11 / 6 && long > short);
    let result = if is_long
        && short * short * long >= PARALLEL_WORK / 4
        && vectors != Vectors::Full
        && let Some(qr) = GramQr::new(if wide { a.t() } else { a.into() })
    {
        of_triangle(&qr.triangle, wide, vectors)
            .map(|core| if vectors == Vectors::None { core } else { Svd { u: qr.q_times(&core.u), ..core } })
    } else if short > 25 && short * short * long > 1 << 25 {
        return blocked(a, vectors);
    } else {
        let tall = if wide { transpose(a) } else { a.to_matrix() };
        if is_long { triangle_first(tall, wide, vectors) } else { direct(tall, wide, vectors) }
    };
    result.map(|result| if wide { result.transposed() } else { result })
}

/// How many vectors a side of this length gets.
fn count(vectors: Vectors, length: usize, values: usize) -> usize {
    match vectors {
        Vectors::None => 0,
        Vectors::Thin => values,
        Vectors::Full => length,
    }
}

fn reflect_column(a: &mut Matrix, index: usize) -> (Reflection, f64) {
    let (reflection, image) = Reflection::annihilating(&View::of(a).column(index)[index..], index);
    reflection.apply_left(a, index + 1);
    (reflection, image)
}

/// `wide` says that `tall` is the transpose of the user's matrix, which changes the signs.
fn triangle_first(mut tall: Matrix, wide: bool, vectors: Vectors) -> Result<Svd, Failure> {
    let (rows, order) = tall.shape();
    let (mut triangle, mut reflections) = (Matrix::zeros(order, order), Vec::new());
    for index in 0..order {
        let (reflection, image) = reflect_column(&mut tall, index);
        let column = super::column_mut(&mut triangle, index);
        column[..index].copy_from_slice(&View::of(&tall).column(index)[..index]);
        column[index] = image;
        reflections.push(reflection);
    }
    let mut result = of_triangle(&triangle, wide, vectors)?;
    if vectors != Vectors::None {
        result.u = reflect_padded(&reflections, &result.u, rows, count(vectors, rows, order));
    }
    Ok(result)
}

fn of_triangle(triangle: &Matrix, wide: bool, vectors: Vectors) -> Result<Svd, Failure> {
    if wide {
        svd(View::of(&transpose(View::of(triangle))), vectors).map(Svd::transposed)
    } else {
        svd(View::of(triangle), vectors)
    }
}

fn direct(mut tall: Matrix, wide: bool, vectors: Vectors) -> Result<Svd, Failure> {
    let (rows, order) = tall.shape();
    let (mut left, mut right, mut diagonal, mut above) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for index in 0..order {
        let (reflection, image) = reflect_column(&mut tall, index);
        left.push(reflection);
        diagonal.push(image);
        if index + 1 < order {
            let row: Vec<f64> = (index + 1..order).map(|column| tall[(index, column)]).collect();
            let (reflection, image) = Reflection::annihilating(&row, index + 1);
            reflection.apply_right(&mut tall, index + 1..rows);
            right.push(reflection);
            above.push(image);
        }
    }
    let core = diagonalise(Bidiagonal::new(diagonal, above, vectors != Vectors::None), wide)?;
    if vectors == Vectors::None {
        return Ok(core);
    }
    let u = reflect_padded(&left, &core.u, rows, count(vectors, rows, order));
    Ok(Svd { u, v: reflect_padded(&right, &core.v, order, order), values: core.values })
}

fn diagonalise(mut core: Bidiagonal, wide: bool) -> Result<Svd, Failure> {
    if let [value] = core.diagonal[..] {
        let (u, v) = (core.left.map(|one| one.copysign(value)), core.right);
        let result = Svd { values: vec![value.abs()], u, v };
        return Ok(if wide { result.transposed() } else { result });
    }
    let raising = wide.then(|| {
        core.raise();
        std::mem::replace(&mut core.left, core.right.clone())
    });
    core.diagonalise()?;
    core.take_signs_of_splitting();
    let Bidiagonal { diagonal: values, left, right, .. } = core;
    Ok(match raising {
        Some(raising) if !left.is_empty() => Svd { values, u: right, v: product(&raising, &left) },
        _ => Svd { values, u: left, v: right },
    })
}

fn blocked(a: View, vectors: Vectors) -> Result<Svd, Failure> {
    let (rows, columns) = (a.rows(), a.columns());
    let order = rows.min(columns);
    let wanted = match vectors {
        Vectors::None => ComputeSvdVectors::No,
        Vectors::Thin => ComputeSvdVectors::Thin,
        Vectors::Full => ComputeSvdVectors::Full,
    };
    let parallelism = parallelism(rows * columns * order);
    let mut scratch =
        MemBuffer::new(svd_scratch::<f64>(rows, columns, wanted, wanted, parallelism, Default::default()));
    let side = |length| Matrix::zeros(length, count(vectors, length, order));
    let mut result = Svd { values: vec![0.0; order], u: side(rows), v: side(columns) };
    let [u, v] = [&mut result.u, &mut result.v].map(|side| {
        let (rows, columns) = side.shape();
        (columns > 0).then(|| faer_mut(side.as_mut_slice(), rows, columns))
    });
    let values = faer::ColMut::from_slice_mut(&mut result.values).as_diagonal_mut();
    faer::linalg::svd::svd(a.faer(), values, u, v, parallelism, MemStack::new(&mut scratch), Default::default())
        .map_err(|_| Failure::invalid("the singular value decomposition did not converge"))?;
    Ok(result)
}
