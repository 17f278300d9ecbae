//! The zeros of a complex polynomial, by the three-stage iteration of Jenkins and Traub (1970), "A three-stage
//! variable-shift iteration for polynomial zeros". It finds them roughly from the smallest modulus up.

use num_complex::Complex64 as Complex;

use super::Failure;

/// `coefficients` are finite and start with the constant term.
pub fn polynomial_roots(coefficients: &[Complex]) -> Result<Vec<Complex>, Failure> {
    let mut polynomial: Vec<Complex> = coefficients.iter().rev().copied().skip_while(|&c| c == Complex::ZERO).collect();
    let (mut roots, mut direction) = (Vec::new(), Complex::cis(-45f64.to_radians()));
    while polynomial.len() > 1 {
        let root = match polynomial[..] {
            [.., Complex::ZERO] => Complex::ZERO,
            [slope, constant] => (Complex::ZERO - constant).fdiv(slope),
            _ => smallest_root(&polynomial, &mut direction).ok_or_else(|| Failure::invalid("root finding failed"))?,
        };
        polynomial = divide(&polynomial, root).0;
        roots.push(root);
    }
    Ok(roots)
}

/// The quotient by `z - point` and the value at `point`, for coefficients that start with the highest power.
fn divide(polynomial: &[Complex], point: Complex) -> (Vec<Complex>, Complex) {
    let mut value = Complex::ZERO;
    let mut step = |coefficient: &Complex| {
        value = value * point + coefficient;
        value
    };
    let mut quotient: Vec<Complex> = polynomial.iter().map(&mut step).collect();
    quotient.pop();
    (quotient, value)
}

fn smallest_root(polynomial: &[Complex], direction: &mut Complex) -> Option<Complex> {
    let degree = polynomial.len() - 1;
    let derivative =
        polynomial[..degree].iter().enumerate().map(|(index, c)| c * (degree - index) as f64 / degree as f64);
    let mut start = Search { polynomial, auxiliary: derivative.collect() };
    (0..5).for_each(|_| start.advance(Complex::ZERO));
    let radius = least_modulus(polynomial);
    (1..=18).find_map(|attempt| {
        *direction *= Complex::cis(94f64.to_radians());
        start.clone().with_fixed_shift(*direction * radius, 10 * attempt)
    })
}

/// Cauchy's lower bound on the moduli of the zeros, to two digits.
fn least_modulus(polynomial: &[Complex]) -> f64 {
    let degree = polynomial.len() - 1;
    let mut sizes: Vec<Complex> = polynomial.iter().map(|c| c.norm().into()).collect();
    let mut bound =
        (sizes[degree].re / sizes[0].re).powf(1.0 / degree as f64).min(sizes[degree].re / sizes[degree - 1].re);
    sizes[degree] = -sizes[degree];
    loop {
        let (quotient, value) = divide(&sizes, bound.into());
        let step = value.re / divide(&quotient, bound.into()).1.re;
        if !step.is_finite() || step.abs() <= 0.005 * bound {
            return bound;
        }
        bound -= step;
    }
}

/// The auxiliary polynomial tends to the polynomial with its zero nearest to the shift divided out.
#[derive(Clone)]
struct Search<'a> {
    polynomial: &'a [Complex],
    auxiliary: Vec<Complex>,
}

impl Search<'_> {
    /// The step from `shift` towards a zero; none if the auxiliary polynomial vanishes there.
    fn correction(&self, shift: Complex) -> Option<Complex> {
        let (value, constant) = (divide(&self.auxiliary, shift).1, self.auxiliary[self.auxiliary.len() - 1]);
        (value.norm() > 10.0 * f64::EPSILON * constant.norm()).then(|| -divide(self.polynomial, shift).1.fdiv(value))
    }

    fn advance(&mut self, shift: Complex) {
        let lowered = std::iter::once(Complex::ZERO).chain(divide(&self.auxiliary, shift).0);
        self.auxiliary = match self.correction(shift) {
            Some(step) => {
                lowered.zip(divide(self.polynomial, shift).0).map(|(own, other)| step * own + other).collect()
            }
            None => lowered.collect(),
        };
    }

    fn with_fixed_shift(mut self, shift: Complex, steps: usize) -> Option<Complex> {
        let (mut previous, mut settled) = (self.correction(shift).unwrap_or_default(), 0);
        for _ in 0..steps {
            self.advance(shift);
            let step = self.correction(shift).unwrap_or_default();
            settled = if (step - previous).norm() < 0.5 * (shift + step).norm() { settled + 1 } else { 0 };
            previous = step;
            if settled == 2
                && let Some(root) = self.clone().with_moving_shift(shift + step)
            {
                return Some(root);
            }
        }
        self.with_moving_shift(shift + previous)
    }

    fn with_moving_shift(mut self, mut shift: Complex) -> Option<Complex> {
        for _ in 0..12 {
            let (quotient, value) = divide(self.polynomial, shift);
            let rounding = quotient.iter().fold(0.0, |bound, term| (bound + term.norm()) * shift.norm());
            if value.norm() <= 20.0 * f64::EPSILON * rounding {
                return Some(shift + self.correction(shift).unwrap_or_default()).filter(|root| root.is_finite());
            }
            self.advance(shift);
            shift += self.correction(shift).unwrap_or_default();
        }
        None
    }
}
