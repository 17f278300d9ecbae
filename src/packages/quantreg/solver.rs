//! The choice of algorithm for one quantile.

use super::rank_intervals;
use super::sample::Sample;
use crate::eval::prelude::*;
use crate::numeric::quantile::{self, Vertex};
use crate::packages::base::random::with_stream;

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Simplex,
    InteriorPoint,
    Preprocessed,
    Constrained,
    Lasso,
}

impl Method {
    pub fn named(name: &str) -> Result<Self> {
        Ok(match name {
            "br" => Self::Simplex,
            "fn" | "fnb" | "sfn" => Self::InteriorPoint,
            "pfn" | "pfnb" => Self::Preprocessed,
            "fnc" => Self::Constrained,
            "lasso" => Self::Lasso,
            _ => bail!(
                "yhat's rq() does not support method = \"{name}\": use \"br\", \"fn\", \"pfn\", \"fnc\" or \"lasso\""
            ),
        })
    }

    /// What the method reads from `...`.
    pub fn options(self) -> &'static [&'static str] {
        match self {
            Self::Simplex => &["ci", "alpha", "iid", "interp", "tcrit"],
            Self::InteriorPoint | Self::Preprocessed => &["eps"],
            Self::Lasso => &["lambda"],
            Self::Constrained => &["R", "r", "eps"],
        }
    }
}

/// Named arguments that reach a function through `...`.
#[derive(Clone, Copy)]
pub struct Options<'a>(pub &'a [Arg]);

impl<'a> Options<'a> {
    pub fn get(self, name: &str) -> Option<&'a Value> {
        self.0.iter().find(|arg| arg.label() == name)?.value.non_null()
    }

    pub fn flag(self, name: &str, default: bool) -> Result<bool> {
        self.get(name)
            .map_or(Some(default), Value::as_flag)
            .ok_or_else(|| Error::new(format!("'{name}' must be TRUE or FALSE")))
    }

    pub fn positive(self, name: &str, default: f64) -> Result<f64> {
        let number = self.get(name).map_or(Some(default), Value::as_real).filter(|number| *number > 0.0);
        number.ok_or_else(|| Error::new(format!("'{name}' must be a positive number")))
    }
}

pub struct Solution {
    pub coefficients: Vec<f64>,
    /// From the simplex method only.
    pub dual: Option<Vec<f64>>,
    /// If `ci = TRUE` asked for them.
    pub intervals: Option<rank_intervals::Intervals>,
}

/// The columns of `sample` must be independent, except for the lasso.
pub fn solve(r: &Interp, sample: &Sample, tau: f64, method: Method, options: Options) -> Result<Solution> {
    let (x, y, tolerance) = (sample.view(), &sample.y[..], options.positive("eps", 1e-6)?);
    let coefficients = match method {
        Method::Simplex if options.flag("ci", false)? && sample.columns() > 1 => {
            let (vertex, intervals) = rank_intervals::invert(r, sample, tau, options)?;
            return Ok(Solution { intervals: Some(intervals), ..reported(vertex) });
        }
        Method::Simplex => return Ok(reported(quantile::vertex(x, y, tau)?)),
        Method::InteriorPoint => quantile::frisch_newton(x, y, tau, tolerance)?,
        Method::Preprocessed => {
            let size = quantile::subsample_size(x.rows(), x.columns());
            let rows =
                if size < x.rows() { with_stream(r, |stream| stream.sample(x.rows(), size))? } else { Vec::new() };
            quantile::preprocessed(x, y, tau, &rows, tolerance)?
        }
        Method::Lasso => quantile::lasso(x, y, tau, &penalties(options, x.columns())?)?,
        Method::Constrained => {
            let (Some(left), Some(right)) = (options.get("R"), options.get("r")) else {
                bail!("method = \"fnc\" needs the constraints R %*% b >= r as 'R' and 'r'");
            };
            let (left, right) = (left.dense()?, right.dense()?);
            if left.columns != x.columns() || left.rows != right.values.len() || !left.is_finite() || !right.is_finite()
            {
                bail!("'R' must have a column for each coefficient and a row for each value of 'r', all finite");
            }
            quantile::constrained(x, y, tau, left.view(), &right.values)?
        }
    };
    Ok(Solution { coefficients, dual: None, intervals: None })
}

/// One for each coefficient. A single `lambda` spares the first, which is the intercept.
pub fn penalties(options: Options, count: usize) -> Result<Vec<f64>> {
    let given = options.get("lambda").map(Value::reals).transpose()?.unwrap_or_default();
    if ![1, count].contains(&given.len()) || !given.iter().all(|lambda| (0.0..f64::INFINITY).contains(lambda)) {
        bail!(
            "method = \"lasso\" needs 'lambda': one number, zero or more, or one for each of the {count} coefficients"
        );
    }
    Ok(if given.len() == count { given.into_owned() } else { [vec![0.0], vec![given[0]; count - 1]].concat() })
}

fn reported(vertex: Vertex) -> Solution {
    if !vertex.is_unique {
        warn("Solution may be nonunique");
    }
    Solution { coefficients: vertex.coefficients, dual: Some(vertex.dual), intervals: None }
}

impl Solution {
    /// A named vector, or the table of intervals.
    pub fn coefficients_value(&self, sample: &Sample) -> Value {
        match &self.intervals {
            Some(intervals) => intervals.table.clone(),
            None => Value::from(&self.coefficients[..]).with_names(&sample.names),
        }
    }
}
