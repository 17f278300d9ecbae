//! The discrete Fourier transform of any length, by the mixed-radix method of Cooley and Tukey (1965).

use std::f64::consts::FRAC_PI_2;

use num_complex::Complex64 as Complex;

use super::{Failure, check_interrupt};

/// Transforms a column-major array along its middle extent, `length`; `stride` is the product of the earlier ones.
/// The inverse is not divided by the length.
pub fn transform(values: &mut [Complex], stride: usize, length: usize, inverse: bool) -> Result<(), Failure> {
    if values.is_empty() {
        return Ok(());
    }
    let root = |index| if inverse { root_of_unity(index, length) } else { root_of_unity(index, length).conj() };
    let roots: Vec<Complex> = (0..length).map(root).collect();
    let mut line = vec![Complex::ZERO; length];
    for slab in values.chunks_exact_mut(stride * length) {
        for start in 0..stride {
            decimate(&slab[start..], stride, &mut line, &roots)?;
            slab[start..].iter_mut().step_by(stride).zip(&line).for_each(|(target, value)| *target = *value);
        }
    }
    Ok(())
}

/// `exp(2 pi i index / length)`, exact on the axes.
fn root_of_unity(index: usize, length: usize) -> Complex {
    let (quarters, rest) = (4 * index / length, 4 * index % length);
    Complex::cis(FRAC_PI_2 * rest as f64 / length as f64) * Complex::I.powu(quarters as u32)
}

fn decimate(input: &[Complex], stride: usize, output: &mut [Complex], roots: &[Complex]) -> Result<(), Failure> {
    let length = output.len();
    if length == 1 {
        output[0] = input[0];
        return Ok(());
    }
    let radix = (2..=length.isqrt()).find(|factor| length.is_multiple_of(*factor)).unwrap_or(length);
    let (part, spacing) = (length / radix, roots.len() / length);
    for (index, output) in output.chunks_exact_mut(part).enumerate() {
        decimate(&input[index * stride..], stride * radix, output, roots)?;
    }
    let mut terms = smallvec::SmallVec::<[Complex; 8]>::new();
    for offset in 0..part {
        terms.clear();
        terms.extend((0..radix).map(|index| output[index * part + offset] * roots[index * offset * spacing]));
        for (frequency, target) in output[offset..].iter_mut().step_by(part).enumerate() {
            check_interrupt()?;
            let (turn, mut angle) = (frequency * part * spacing, 0_usize);
            *target = Complex::ZERO;
            for term in &terms {
                *target += term * roots[angle];
                angle = (angle + turn).min((angle + turn).wrapping_sub(roots.len()));
            }
        }
    }
    Ok(())
}
