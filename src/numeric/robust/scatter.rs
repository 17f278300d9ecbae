//! The minimum volume ellipsoid (Rousseeuw 1985) and the minimum covariance determinant (Rousseeuw and van Driessen
//! 1999): the most compact `kept` rows that a search from small subsets finds.

use super::{Search, Tally};
use crate::numeric::Failure;
use crate::numeric::descriptive::quantiles;
use crate::numeric::discriminant::Sphering;
use crate::numeric::distributions::{Distribution, Gamma, Tail};
use crate::numeric::linalg::{Matrix, View, dot, product};

pub struct Core {
    /// The logarithm of the squared volume or of the determinant.
    pub criterion: f64,
    pub rows: Vec<usize>,
}

/// The squared distances of all rows from some of them in their own metric, and the log determinant of that metric.
fn distances_from(x: &Matrix, rows: &[usize]) -> Option<(Vec<f64>, f64)> {
    let mut members = x.select_rows(rows);
    let centre: Vec<f64> = members.column_iter().map(|column| column.mean()).collect();
    members.column_iter_mut().zip(&centre).for_each(|(mut column, mean)| column.add_scalar_mut(-mean));
    let sphering = Sphering::of(&(members / (rows.len() as f64 - 1.0).sqrt()))?;
    Some((sphering.distances(x, &centre), sphering.log_determinant))
}

/// The distance of rank `kept`, and the rows that are no further.
fn nearest(distances: &[f64], kept: usize) -> (f64, Vec<usize>) {
    let limit = *distances.to_vec().select_nth_unstable_by(kept - 1, f64::total_cmp).1;
    (limit, (0..distances.len()).filter(|&row| distances[row] <= limit).collect())
}

fn ellipsoid(x: &Matrix, start: &[usize], kept: usize) -> Option<Core> {
    let (distances, log_determinant) = distances_from(x, start)?;
    let (limit, rows) = nearest(&distances, kept);
    let order = x.ncols() as f64;
    Some(Core { criterion: log_determinant + order * (order * limit).ln(), rows })
}

/// Moving to the nearest rows never raises the determinant; a few such steps get most of the gain.
fn concentrated(x: &Matrix, start: &[usize], kept: usize) -> Option<Core> {
    const MOST_STEPS: usize = 4;
    let mut distances = distances_from(x, start)?.0;
    let mut core = Core { criterion: f64::INFINITY, rows: Vec::new() };
    for _ in 0..MOST_STEPS {
        let rows = nearest(&distances, kept).1;
        if rows == core.rows {
            break;
        }
        let criterion;
        (distances, criterion) = distances_from(x, &rows)?;
        core = Core { criterion, rows };
    }
    Some(core)
}

/// `None` if every subset was singular.
pub fn most_compact(
    x: &Matrix,
    kept: usize,
    by_determinant: bool,
    search: Search,
) -> Result<(Option<Core>, Tally), Failure> {
    let mut best: Option<Core> = None;
    let tally = search.run(x.nrows(), x.ncols() + 1, &mut |start| {
        let Some(core) = (if by_determinant { concentrated(x, start, kept) } else { ellipsoid(x, start, kept) }) else {
            return false;
        };
        if best.as_ref().is_none_or(|best| core.criterion < best.criterion) {
            best = Some(core);
        }
        true
    })?;
    Ok((best, tally))
}

/// The rows within the normal 97.5% ellipsoid of the core, once that is scaled to hold its share of all rows.
pub fn good_rows(x: &Matrix, core: &Core, kept: usize) -> Option<Vec<usize>> {
    let (distances, share) = (distances_from(x, &core.rows)?.0, kept as f64 / x.nrows() as f64);
    let chi_squared = |p: f64| Gamma::chi_squared(x.ncols() as f64).quantile(p, Tail::LOWER);
    let limit = quantiles(&distances, &[share], 7)[0] * chi_squared(0.975) / chi_squared(share);
    Some((0..x.nrows()).filter(|&row| distances[row] < limit).collect())
}

/// The likeliest centre and scatter of a multivariate t, by reweighting: Kent, Tyler and Vardi (1994).
pub struct HeavyTailed<'a> {
    pub x: &'a Matrix,
    pub cases: &'a [f64],
    pub df: f64,
    pub known_centre: Option<Vec<f64>>,
}

impl HeavyTailed<'_> {
    fn centre(&self, weights: &[f64]) -> Vec<f64> {
        let mean = |column| dot(View::of(self.x).column(column), weights) / weights.iter().sum::<f64>();
        self.known_centre.clone().unwrap_or_else(|| (0..self.x.ncols()).map(mean).collect())
    }

    fn root(&self, centre: &[f64], weights: &[f64], total: f64) -> Matrix {
        let (rows, columns) = self.x.shape();
        Matrix::from_fn(rows, columns, |row, at| (self.x[(row, at)] - centre[at]) * (weights[row] / total).sqrt())
    }

    /// The centre, the scatter, and the number of steps if the weights settled. `None` if the scatter is singular.
    pub fn fit(&self, most_steps: usize, tolerance: f64) -> Option<(Vec<f64>, Matrix, Option<usize>)> {
        let top = self.df + self.x.ncols() as f64;
        let mut weights: Vec<f64> = self.cases.iter().map(|count| count * top / self.df).collect();
        let (mut centre, mut settled_at) = (self.centre(&weights), None);
        for step in 1..=most_steps {
            centre = self.centre(&weights);
            let distances =
                Sphering::of(&self.root(&centre, &weights, weights.iter().sum()))?.distances(self.x, &centre);
            let next: Vec<f64> =
                distances.iter().zip(self.cases).map(|(far, count)| count * top / (self.df + far)).collect();
            settled_at = next.iter().zip(&weights).all(|(new, old)| (new - old).abs() < tolerance).then_some(step);
            weights = next;
            if settled_at.is_some() {
                break;
            }
        }
        let root = self.root(&centre, &weights, self.cases.iter().sum());
        Some((self.centre(&weights), product(View::of(&root).t(), &root), settled_at))
    }
}
