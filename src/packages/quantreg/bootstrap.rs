//! Resampled quantile regressions.

use rayon::prelude::*;

use super::sample::{Sample, checked_tau};
use super::solver::Options;
use crate::eval::prelude::*;
use crate::numeric::Failure;
use crate::numeric::linalg::{self, Matrix, dot, gram};
use crate::numeric::quantile::{gather_rows, vertex};
use crate::numeric::summation::mean;
use crate::packages::base::random::with_stream;

pub const OPTIONS: [&str; 3] = ["R", "bsmethod", "mofn"];

pub struct Replicates {
    /// One row for each; missing where the resampled design was singular.
    pub coefficients: Matrix,
    draws: Value,
}

/// Makes the design, in column order, and the response of one replicate.
type Resample<'a> = &'a (dyn Fn(usize) -> (Vec<f64>, Vec<f64>) + Sync);

pub fn replicate(r: &Interp, sample: &Sample, tau: f64, options: Options) -> Result<Replicates> {
    let (rows, x, y) = (sample.rows(), sample.view(), &sample.y[..]);
    let (count, size) = (options.positive("R", 200.0)?.ceil(), options.positive("mofn", rows as f64)? as usize);
    if size < x.columns() || size > rows {
        bail!("mofn is out of range");
    }
    check_length::<f64>(count * rows as f64)?;
    let count = count as usize;
    let columns = || (0..x.columns()).map(|column| x.column(column));
    let fit_all = |resample: Resample| fit_replicates(count, sample.x.shape(), tau, resample);
    let (coefficients, draws) = match options.get("bsmethod").map_or(Some("xy"), Value::as_str) {
        Some("xy") => {
            let draws = with_stream(r, |stream| stream.sample_with_replacement(rows, size * count))?;
            let chosen = |index: usize| &draws[index * size..][..size];
            let fits =
                fit_all(&|index| (gather_rows(x, chosen(index)), chosen(index).iter().map(|&row| y[row]).collect()))?;
            (
                fits * (size as f64 / rows as f64).sqrt(),
                Value::matrix(Value::from_iter(draws.iter().map(|row| row + 1)), size, count),
            )
        }
        // Bose and Chatterjee (2003): exponential case weights.
        Some("wxy") => {
            let draws = with_stream(r, |stream| Vec::from_iter((0..rows * count).map(|_| stream.exponential())))?;
            let weigh = |values: &[f64], index: usize| {
                Vec::from_iter(values.iter().zip(&draws[index * rows..]).map(|(a, b)| a * b))
            };
            let fits =
                fit_all(&|index| (columns().flat_map(|column| weigh(column, index)).collect(), weigh(y, index)))?;
            (fits, Value::matrix(draws, rows, count))
        }
        // Parzen, Wei and Ying (1994): a row far above the plane adds a draw of the pivotal gradient.
        Some("pwy") => {
            let draws = with_stream(r, |stream| Vec::from_iter((0..rows * count).map(|_| stream.uniform())))?;
            let far = rows as f64 * y.iter().fold(0.0, |largest: f64, y| largest.max(y.abs()));
            let fits = fit_all(&|index| {
                let signs: Vec<f64> =
                    draws[index * rows..][..rows].iter().map(|&draw| f64::from(draw < tau) - tau).collect();
                (
                    columns().flat_map(|column| [column, &[dot(column, &signs) / tau]].concat()).collect(),
                    [y, &[far]].concat(),
                )
            })?;
            (fits, Value::matrix(draws, rows, count))
        }
        _ => bail!("yhat's boot.rq() supports bsmethod = \"xy\", \"wxy\" and \"pwy\""),
    };
    Ok(Replicates { coefficients, draws })
}

fn fit_replicates(count: usize, (rows, size): (usize, usize), tau: f64, resample: Resample) -> Result<Matrix> {
    let fit = |index: usize| {
        let (x, y) = resample(index);
        match vertex(linalg::View::new(&x, y.len(), size), &y, tau) {
            Err(Failure::Invalid(_)) => Ok(vec![NA_REAL; size]),
            other => other.map(|vertex| vertex.coefficients),
        }
    };
    let fits: Vec<Vec<f64>> = if count * rows * size < 1 << 16 {
        (0..count).map(fit).collect::<Result<_, _>>()?
    } else {
        (0..count).into_par_iter().map(fit).collect::<Result<_, _>>()?
    };
    let failures = fits.iter().filter(|fit| fit[0].is_nan()).count();
    if failures > 0 {
        warn(format!(
            "{failures} of {count} resampled designs were singular and are left out; bsmethod = \"wxy\" has none"
        ));
    }
    Ok(Matrix::from_row_iterator(count, size, fits.into_iter().flatten()))
}

impl Replicates {
    pub fn complete(&self) -> Matrix {
        let all = linalg::View::of(&self.coefficients);
        let rows: Vec<usize> = (0..all.rows()).filter(|&row| !all.at(row, 0).is_nan()).collect();
        Matrix::from_vec(rows.len(), all.columns(), gather_rows(all, &rows))
    }

    pub fn covariance(&self) -> Matrix {
        let mut centred = self.complete();
        let count = centred.nrows();
        for column in centred.as_mut_slice().chunks_exact_mut(count.max(1)) {
            let centre = mean(column);
            column.iter_mut().for_each(|value| *value -= centre);
        }
        gram(&centred) / count.saturating_sub(1) as f64
    }

    pub fn into_record(self) -> Record {
        Record::new().with("B", self.coefficients).with("U", self.draws)
    }
}

declare!(
    builtin(
        "boot.rq",
        "x, y, tau = 0.5, R = 200, bsmethod = \"xy\", mofn = length(y), coef = NULL, blbn = NULL, cluster = NULL, \
         U = NULL, ...",
        |r, args| {
            args.check_dots(&[])?;
            let tau = checked_tau(args.real("tau")?)?;
            Ok(replicate(r, &Sample::of_args(r, args)?, tau, Options(&args.supplied()))?.into_record().build())
        }
    )
    .lacks("coef blbn cluster U")
    .help("Bootstrap replicates of a quantile regression.", "boot.rq(cbind(1, cars$speed), cars$dist, R = 5)$B")
);
