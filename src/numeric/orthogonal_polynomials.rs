//! Polynomials that are orthonormal over a set of points, by the three-term recurrence
//! (Kennedy and Gentle 1980, *Statistical Computing*, 343-344).

use super::linalg::{axpy, dot};
use super::summation::{Sum, mean};

/// `p[k + 1] = (x - centres[k]) p[k] - squared_norms[k + 1] / squared_norms[k] p[k - 1]`, from `p[0] = 1`.
pub struct Recurrence {
    pub centres: Vec<f64>,
    /// One, then the squared norm of each polynomial from degree zero.
    pub squared_norms: Vec<f64>,
}

impl Recurrence {
    /// The recurrence, and the polynomials of degrees one to `degree` at the points, in column order. `None` if too
    /// few of the points are distinct.
    pub fn fit(points: &[f64], degree: usize) -> Option<(Recurrence, Vec<f64>)> {
        let mut distinct = Vec::new();
        let is_enough = points.iter().any(|point| {
            if !distinct.contains(point) {
                distinct.push(*point);
            }
            distinct.len() > degree
        });
        if !is_enough {
            return None;
        }
        let middle = mean(points);
        let centred: Vec<f64> = points.iter().map(|point| point - middle).collect();
        let (mut centres, mut squared_norms) = (Vec::new(), vec![1.0, points.len() as f64]);
        let mut basis = vec![vec![1.0; points.len()]];
        for step in 0..degree {
            let mut next: Vec<f64> = basis[step].iter().zip(&centred).map(|(value, x)| value * x).collect();
            let moment: Sum = next.iter().zip(&basis[step]).map(|(a, b)| a * b).collect();
            centres.push(middle + moment.total() / squared_norms[step + 1]);
            // The recurrence alone drifts from orthogonality at high degrees, so all earlier columns are taken out twice.
            for _ in 0..2 {
                for (earlier, squared_norm) in basis.iter().zip(&squared_norms[1..]).rev() {
                    axpy(-dot(&next, earlier) / squared_norm, earlier, &mut next);
                }
            }
            squared_norms.push(dot(&next, &next));
            basis.push(next);
        }
        let values = normalised(&basis, &squared_norms);
        Some((Recurrence { centres, squared_norms }, values))
    }

    /// The polynomials at other points. `None` if the recurrence does not reach `degree`.
    pub fn evaluate(&self, points: &[f64], degree: usize) -> Option<Vec<f64>> {
        let (centres, squared_norms) = (self.centres.get(..degree)?, self.squared_norms.get(..degree + 2)?);
        let mut basis = vec![vec![1.0; points.len()]];
        for (step, centre) in centres.iter().enumerate() {
            let mut next: Vec<f64> = basis[step].iter().zip(points).map(|(value, x)| (x - centre) * value).collect();
            if step > 0 {
                axpy(-squared_norms[step + 1] / squared_norms[step], &basis[step - 1], &mut next);
            }
            basis.push(next);
        }
        Some(normalised(&basis, squared_norms))
    }
}

/// All but the constant, at unit length.
fn normalised(basis: &[Vec<f64>], squared_norms: &[f64]) -> Vec<f64> {
    let columns = basis[1..].iter().zip(&squared_norms[2..]);
    columns.flat_map(|(column, squared_norm)| column.iter().map(|value| value / squared_norm.sqrt())).collect()
}
