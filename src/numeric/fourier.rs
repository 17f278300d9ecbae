//! The discrete Fourier transform of any length.

use std::cell::RefCell;

use num_complex::Complex64 as Complex;
use rustfft::{FftDirection, FftPlannerScalar};

use super::{Failure, check_interrupt};

thread_local! {
    /// Keeps the roots of unity between calls. Without vector instructions, every processor gives the same bits.
    static PLANNER: RefCell<FftPlannerScalar<f64>> = RefCell::new(FftPlannerScalar::new());
}

/// Transforms a column-major array along its middle extent, `length`; `stride` is the product of the earlier ones.
/// The inverse is not divided by the length.
pub fn transform(values: &mut [Complex], stride: usize, length: usize, inverse: bool) -> Result<(), Failure> {
    if values.is_empty() {
        return Ok(());
    }
    let direction = if inverse { FftDirection::Inverse } else { FftDirection::Forward };
    let plan = PLANNER.with_borrow_mut(|planner| planner.plan_fft(length, direction));
    let (mut line, mut scratch) = (Vec::with_capacity(length), vec![Complex::ZERO; plan.get_inplace_scratch_len()]);
    for slab in values.chunks_exact_mut(stride * length) {
        for start in 0..stride {
            check_interrupt()?;
            line.extend(slab[start..].iter().step_by(stride));
            plan.process_with_scratch(&mut line, &mut scratch);
            slab[start..].iter_mut().step_by(stride).zip(line.drain(..)).for_each(|(target, value)| *target = value);
        }
    }
    Ok(())
}
