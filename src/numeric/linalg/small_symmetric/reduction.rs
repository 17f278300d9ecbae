//! Householder's reduction to tridiagonal form, with its sums in the order of OpenBLAS's AVX-512 kernels.

use super::Tridiagonal;
use crate::numeric::linalg::fixed_order::{add_products, add_to_lanes, axpy, dot, length};

/// `I - weight v v'` on the last coordinates.
pub struct Reflector {
    vector: Vec<f64>,
    weight: f64,
}

impl Reflector {
    /// The reflector that sends `x` to a multiple of its first axis, and that multiple.
    fn annihilating(x: &[f64]) -> (Self, f64) {
        let (head, tail) = (x[0], length(&x[1..]));
        if tail == 0.0 {
            return (Self { vector: x.to_vec(), weight: 0.0 }, head);
        }
        let (long, short) = (tail.max(head.abs()), tail.min(head.abs()));
        let image = -(long * (1.0 + (short / long) * (short / long)).sqrt()).copysign(head);
        let factor = 1.0 / (head - image);
        let vector = [1.0].into_iter().chain(x[1..].iter().map(|entry| entry * factor)).collect();
        (Self { vector, weight: (image - head) / image }, image)
    }

    pub fn apply(&self, x: &mut [f64]) {
        let start = x.len() - self.vector.len();
        axpy(-self.weight * dot(&self.vector, &x[start..]), &self.vector, &mut x[start..]);
    }

    /// Reflects both sides of the matrix whose lower triangle has these columns.
    fn transform(&self, columns: &mut [&mut [f64]]) {
        let vector = &self.vector;
        let mut partner = symmetric_product(self.weight, columns, vector);
        axpy(-0.5 * self.weight * dot(&partner, vector), vector, &mut partner);
        for (at, column) in columns.iter_mut().enumerate() {
            axpy(-vector[at], &partner[at..], &mut column[at..]);
            axpy(-partner[at], &vector[at..], &mut column[at..]);
        }
    }
}

/// Reads the lower triangle of column-major `a`.
pub fn reduce(mut a: Vec<f64>, order: usize) -> (Tridiagonal, Vec<Reflector>) {
    let (mut below, mut reflectors) = (Vec::new(), Vec::new());
    for next in 1..order {
        let (done, rest) = a.split_at_mut(next * order);
        let (reflector, image) = Reflector::annihilating(&done[(next - 1) * order + next..]);
        below.push(image);
        if reflector.weight != 0.0 {
            reflector.transform(&mut Vec::from_iter(rest.chunks_exact_mut(order).map(|column| &mut column[next..])));
            reflectors.push(reflector);
        }
    }
    (Tridiagonal { diagonal: a.into_iter().step_by(order + 1).collect(), below }, reflectors)
}

/// `factor A x`. Columns are taken four at a time, and so are the rows of the long ones.
fn symmetric_product(factor: f64, columns: &[&mut [f64]], x: &[f64]) -> Vec<f64> {
    let (order, mut y) = (x.len(), vec![0.0; x.len()]);
    let grouped = order / 4 * 4;
    let groups = (0..grouped).step_by(4).map(|first| first..first + 4);
    for group in groups.chain((grouped..order).map(|only| only..only + 1)) {
        let wide = group.end..if order - group.start > 12 { grouped } else { group.end };
        group.clone().for_each(|at| y[at] = (factor * x[at]).mul_add(columns[at][at], y[at]));
        for row in wide.clone() {
            let add = |sum: f64, at: usize| (factor * x[at]).mul_add(columns[at][row], sum);
            let second = group.start + 1;
            y[row] +=
                [group.start, second + 1, second + 2].into_iter().fold(factor * x[second] * columns[second][row], add);
        }
        let mut sums = [0.0; 4];
        for (at, sum) in group.clone().zip(&mut sums) {
            let (column, near, far) = (&columns[at], at + 1..group.end, wide.end..order);
            near.clone().chain(far.clone()).for_each(|row| y[row] = (factor * x[at]).mul_add(column[row], y[row]));
            *sum = add_products(0.0, &column[near.clone()], &x[near], 2);
            *sum += sum_in_lanes(&column[wide.clone()], &x[wide.clone()]);
            *sum = add_products(*sum, &column[far.clone()], &x[far], 4);
        }
        group.zip(sums).for_each(|(at, sum)| y[at] = factor.mul_add(sum, y[at]));
    }
    y
}

/// Eight running sums, which become four for the last four terms.
fn sum_in_lanes(a: &[f64], x: &[f64]) -> f64 {
    let ((a_blocks, a_rest), (x_blocks, x_rest), mut wide) = (a.as_chunks::<8>(), x.as_chunks::<8>(), [0.0; 8]);
    a_blocks.iter().zip(x_blocks).for_each(|(a, x)| add_to_lanes(&mut wide, a, x));
    let mut lanes: [f64; 4] = std::array::from_fn(|at| wide[at] + wide[at + 4]);
    add_to_lanes(&mut lanes, a_rest, x_rest);
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}
