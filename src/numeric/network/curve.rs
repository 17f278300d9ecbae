//! The passes for one input and one output, as in fitting a curve. Matrix products would be a single column wide, so
//! each hidden unit takes one sweep over the cases instead.

use pulp::{Arch, Simd, WithSimd};

use super::sigmoid::sigmoid;
use crate::numeric::linalg::{View, vectorised};

pub(super) fn forward(first_layer: View, x: &[f64], hidden: &mut [f64]) {
    vectorised(
        #[inline(always)]
        || {
            for (unit, values) in hidden.chunks_exact_mut(x.len()).enumerate() {
                let (bias, weight) = (first_layer.at(0, unit), first_layer.at(1, unit));
                values.iter_mut().zip(x).for_each(|(value, x)| *value = sigmoid(weight.mul_add(*x, bias)));
            }
        },
    );
}

/// Fills the gradient of each layer. `units` are those that feed the output, by the weights `outgoing`.
pub(super) fn backward(outgoing: &[f64], x: &[f64], units: View, errors: &[f64], [first, second]: [&mut [f64]; 2]) {
    for (unit, weight) in outgoing.iter().enumerate() {
        let [by_weight, by_bias, by_input] = Arch::new().dispatch(Sweep { x, values: units.column(unit), errors });
        second[unit] = by_weight;
        if let Some(slopes) = unit.checked_sub(1).and_then(|hidden| first.get_mut(2 * hidden..2 * hidden + 2)) {
            slopes.copy_from_slice(&[weight * by_bias, weight * by_input]);
        }
    }
}

/// The sums of `e h`, `e h (1 - h)` and `e h (1 - h) x`, for errors `e` and a unit's values `h`.
struct Sweep<'a> {
    x: &'a [f64],
    values: &'a [f64],
    errors: &'a [f64],
}

impl WithSimd for Sweep<'_> {
    type Output = [f64; 3];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> [f64; 3] {
        let (x, values, errors) = (S::as_simd_f64s(self.x), S::as_simd_f64s(self.values), S::as_simd_f64s(self.errors));
        let mut sums = [simd.splat_f64s(0.0); 3];
        for ((&x, &value), &error) in x.0.iter().zip(values.0).zip(errors.0) {
            add_cases(simd, &mut sums, x, value, error);
        }
        add_cases(
            simd,
            &mut sums,
            simd.partial_load_f64s(x.1),
            simd.partial_load_f64s(values.1),
            simd.partial_load_f64s(errors.1),
        );
        [simd.reduce_sum_f64s(sums[0]), simd.reduce_sum_f64s(sums[1]), simd.reduce_sum_f64s(sums[2])]
    }
}

#[inline(always)]
fn add_cases<S: Simd>(simd: S, sums: &mut [S::f64s; 3], x: S::f64s, value: S::f64s, error: S::f64s) {
    let passed = simd.mul_f64s(error, value);
    let inner = simd.mul_f64s(passed, simd.sub_f64s(simd.splat_f64s(1.0), value));
    *sums = [simd.add_f64s(sums[0], passed), simd.add_f64s(sums[1], inner), simd.mul_add_e_f64s(inner, x, sums[2])];
}
