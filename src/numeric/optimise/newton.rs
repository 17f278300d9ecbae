//! A Newton-type minimiser with a backtracking line search, from Dennis and Schnabel (1983), "Numerical Methods for
//! Unconstrained Optimization and Nonlinear Equations". Without a Hessian it uses secant updates.

use nalgebra::DVector;

use crate::numeric::linalg::Matrix;

type Vector = DVector<f64>;

/// A function's value at a point, with whichever derivatives it knows.
pub struct Evaluation {
    pub value: f64,
    pub gradient: Option<Vec<f64>>,
    pub hessian: Option<Matrix>,
}

pub struct Newton<'a, E> {
    pub function: &'a dyn Fn(&[f64]) -> Result<Evaluation, E>,
    /// The sizes that the parameters and the value are expected to have at the minimum.
    pub typical: &'a [f64],
    pub typical_value: f64,
    /// The relative error of the function's values.
    pub noise: f64,
    pub gradient_tolerance: f64,
    pub step_tolerance: f64,
    pub longest_step: f64,
    pub most_iterations: usize,
}

/// Numbered as in R's `nlm`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    FlatGradient = 1,
    ShortStep,
    NoDescent,
    IterationLimit,
    Unbounded,
}

pub type Observer<'a, E> = dyn FnMut(&Iterate) -> Result<(), E> + 'a;

pub struct Iterate {
    pub x: Vector,
    pub value: f64,
    pub gradient: Vector,
    hessian: Option<Matrix>,
}

impl<E> Newton<'_, E> {
    /// The last point, why it is the last, and the number of iterations. `observe` hears of each earlier point.
    pub fn minimise(&self, start: &[f64], observe: &mut Observer<E>) -> Result<(Iterate, Stop, usize), E> {
        let (mut central, mut rescale, mut long_steps) = (false, true, 0);
        let first = (self.function)(start)?;
        let update_tolerance = if first.gradient.is_some() { self.noise } else { self.noise.sqrt() };
        let mut differenced = first.gradient.is_none();
        let mut here = self.iterate(Vector::from_column_slice(start), first, central)?;
        if self.is_flat(&here) {
            return Ok((here, Stop::FlatGradient, 0));
        }
        let mut secant = Matrix::from_diagonal(&Vector::from_column_slice(self.typical).map(|unit| unit.powi(-2)));
        let mut iteration = 1;
        observe(&here)?;
        loop {
            let mut direction = descent(here.hessian.as_ref().unwrap_or(&secant), &here.gradient);
            direction *= (self.longest_step / self.length(&direction)).min(1.0);
            let Some((x, evaluation)) = self.search_line(&here, &direction)? else {
                if !std::mem::take(&mut differenced) {
                    return Ok((here, Stop::NoDescent, iteration));
                }
                central = true;
                here.gradient = self.difference(&here.x, here.value, central)?;
                continue;
            };
            let next = self.iterate(x, evaluation, central)?;
            let step = &next.x - &here.x;
            long_steps = if self.length(&step) > 0.99 * self.longest_step { long_steps + 1 } else { 0 };
            let stops = [
                (self.is_flat(&next), Stop::FlatGradient),
                (self.relative_size(&step, &next.x) <= self.step_tolerance, Stop::ShortStep),
                (iteration >= self.most_iterations, Stop::IterationLimit),
                (long_steps >= 5, Stop::Unbounded),
            ];
            if let Some(&(_, stop)) = stops.iter().find(|(reached, _)| *reached) {
                return Ok((next, stop, iteration));
            }
            let change = &next.gradient - &here.gradient;
            let curvature = step.dot(&change);
            if curvature >= f64::EPSILON.sqrt() * step.norm() * change.norm() && curvature > 0.0 {
                if std::mem::take(&mut rescale) {
                    secant *= curvature / step.dot(&(&secant * &step));
                }
                let predicted = &secant * &step;
                let noise = |at: usize| update_tolerance * here.gradient[at].abs().max(next.gradient[at].abs());
                if (0..step.len()).any(|at| (change[at] - predicted[at]).abs() >= noise(at)) {
                    secant.ger(1.0 / curvature, &change, &change, 1.0);
                    secant.ger(-1.0 / step.dot(&predicted), &predicted, &predicted, 1.0);
                }
            }
            observe(&next)?;
            (here, iteration) = (next, iteration + 1);
        }
    }

    fn iterate(&self, x: Vector, evaluation: Evaluation, central: bool) -> Result<Iterate, E> {
        let Evaluation { value, gradient, hessian } = evaluation;
        let gradient = gradient.map_or_else(|| self.difference(&x, value, central), |known| Ok(known.into()))?;
        Ok(Iterate { x, value, gradient, hessian })
    }

    fn value_moved(&self, x: &Vector, moves: &[(usize, f64)]) -> Result<f64, E> {
        let mut moved = x.clone();
        moves.iter().for_each(|&(at, step)| moved[at] += step);
        Ok((self.function)(moved.as_slice())?.value)
    }

    fn difference(&self, x: &Vector, value: f64, central: bool) -> Result<Vector, E> {
        let slope = |at: usize| {
            let step = self.unit(x, at) * if central { self.noise.cbrt() } else { self.noise.sqrt() };
            let ahead = self.value_moved(x, &[(at, step)])?;
            Ok(if central {
                (ahead - self.value_moved(x, &[(at, -step)])?) / (2.0 * step)
            } else {
                (ahead - value) / step
            })
        };
        (0..x.len()).map(slope).collect::<Result<Vec<f64>, E>>().map(Vector::from)
    }

    /// The Hessian by forward differences of values.
    pub fn hessian(&self, point: &Iterate) -> Result<Matrix, E> {
        let (x, count) = (&point.x, point.x.len());
        let step = |at: usize| (at, (x[at] + self.noise.cbrt() * x[at].max(self.typical[at])) - x[at]);
        let ahead = (0..count).map(|at| self.value_moved(x, &[step(at)])).collect::<Result<Vec<f64>, E>>()?;
        let mut hessian = Matrix::zeros(count, count);
        for (row, column) in (0..count).flat_map(|row| (row..count).map(move |column| (row, column))) {
            let both = self.value_moved(x, &[step(row), step(column)])?;
            hessian[(row, column)] =
                ((point.value - ahead[row]) + (both - ahead[column])) / (step(row).1 * step(column).1);
            hessian[(column, row)] = hessian[(row, column)];
        }
        Ok(hessian)
    }

    /// Backtracks to a point of sufficient decrease, by a parabola first and by cubics after that.
    fn search_line(&self, here: &Iterate, direction: &Vector) -> Result<Option<(Vector, Evaluation)>, E> {
        let (slope, shortest) =
            (here.gradient.dot(direction), self.step_tolerance / self.relative_size(direction, &here.x));
        let (mut length, mut earlier) = (1.0, None::<(f64, f64)>);
        loop {
            let x = &here.x + direction * length;
            let evaluation = (self.function)(x.as_slice())?;
            if evaluation.value <= here.value + 1e-4 * slope * length {
                return Ok(Some((x, evaluation)));
            } else if length < shortest || length == 0.0 || !slope.is_finite() {
                return Ok(None);
            } else if evaluation.value == f64::MAX {
                (length, earlier) = (0.1 * length, None);
                continue;
            }
            let excess = (evaluation.value - here.value - length * slope) / (length * length);
            let proposal = match earlier {
                None => -slope / (2.0 * excess),
                Some((other, other_excess)) => {
                    let cubic = 3.0 * (excess - other_excess) / (length - other);
                    let square = (other_excess * length - excess * other) / (length - other);
                    let root = (square * square - cubic * slope).sqrt();
                    ((root - square) / cubic).min(0.5 * length)
                }
            };
            (length, earlier) = (proposal.max(0.1 * length), Some((length, excess)));
        }
    }

    fn unit(&self, x: &Vector, at: usize) -> f64 {
        x[at].abs().max(self.typical[at])
    }

    fn length(&self, step: &Vector) -> f64 {
        step.iter().zip(self.typical).map(|(step, unit)| (step / unit).powi(2)).sum::<f64>().sqrt()
    }

    fn relative_size(&self, step: &Vector, x: &Vector) -> f64 {
        (0..x.len()).map(|at| step[at].abs() / self.unit(x, at)).fold(0.0, f64::max)
    }

    fn is_flat(&self, point: &Iterate) -> bool {
        let size = point.value.abs().max(self.typical_value);
        (0..point.x.len())
            .all(|at| point.gradient[at].abs() * self.unit(&point.x, at) / size <= self.gradient_tolerance)
    }
}

/// Newton's step, with as much added to the diagonal as it takes to make the Hessian positive definite.
fn descent(hessian: &Matrix, gradient: &Vector) -> Vector {
    let least = f64::EPSILON.sqrt() * hessian.amax();
    let shifts = std::iter::once(0.0).chain(std::iter::successors(Some(least), |shift| Some(4.0 * shift)).take(30));
    let mut factors =
        shifts.filter_map(|shift| (hessian + Matrix::identity(gradient.len(), gradient.len()) * shift).cholesky());
    -factors.next().map_or_else(|| gradient.clone(), |factor| factor.solve(gradient))
}
