//! Reading the points that a curve goes through.

use crate::eval::prelude::*;
use crate::numeric::sorting::order;
use crate::numeric::summation::mean;

pub struct Points {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
}

impl Points {
    /// The arguments `x` and `y`, in any of the forms that `xy.coords` takes.
    pub fn from_args(r: &Interp, args: &Args) -> Result<Self> {
        let (x, y) = match (args.value("x")?, args.optional("y")?) {
            (x, Some(y)) => (x.clone(), y.clone()),
            (y, None) if y.is_atomic() && !y.is_matrix() => (Value::range(1, y.len()), y.clone()),
            (both, None) => {
                let coordinates = r.call("xy.coords", args![both])?;
                (coordinates.dollar("x")?, coordinates.dollar("y")?)
            }
        };
        if x.len() != y.len() {
            bail!("'x' and 'y' lengths differ");
        }
        Ok(Self { x: x.into_reals()?, y: y.into_reals()? })
    }

    pub fn is_finite(&self) -> bool {
        self.x.iter().chain(&self.y).all(|value| value.is_finite())
    }

    pub fn filtered(&self, keep: fn(f64, f64) -> bool) -> Self {
        let (x, y) = self.x.iter().zip(&self.y).filter(|(x, y)| keep(**x, **y)).unzip();
        Self { x, y }
    }

    pub fn sorted(&self) -> Self {
        let (x, y) = order(&self.x).into_iter().map(|at| (self.x[at], self.y[at])).unzip();
        Self { x, y }
    }

    /// In order of `x`, with the points that share an `x` merged as the argument `ties` says.
    pub(super) fn merged(self, r: &Interp, args: &Args) -> Result<Self> {
        let ties = args.given("ties").map(|ties| ties.items().get(1).unwrap_or(ties));
        if ties.and_then(Value::as_str) == Some("ordered") {
            return Ok(self);
        }
        let (sorted, mut merged, mut start) = (self.sorted(), Self { x: Vec::new(), y: Vec::new() }, 0);
        for run in sorted.x.chunk_by(|a, b| a == b) {
            let heights = &sorted.y[start..start + run.len()];
            let height = match ties.filter(|_| run.len() > 1) {
                Some(merge) => r.apply(&r.call("match.fun", args![merge])?, args![heights])?.real_or_na(),
                None => mean(heights),
            };
            merged.x.push(run[0]);
            merged.y.push(height);
            start += run.len();
        }
        if ties.is_none() && merged.x.len() < sorted.x.len() {
            warn("collapsing to unique 'x' values");
        }
        Ok(merged)
    }

    pub fn into_list(self) -> Value {
        Record::new().with("x", self.x).with("y", self.y).build()
    }
}

/// A function made from R code, which finds these variables in its environment.
pub fn closure(r: &Interp, code: &str, variables: Record) -> Result {
    r.eval_text(code, &Env::from_list(&variables.build(), &Env::base()))
}
