//! Between class labels and the columns of a network's outputs.

use crate::eval::prelude::*;
use crate::packages::base::random::with_stream;
use crate::packages::modelling::labelled;

/// A class response: one 0/1 column for two classes, and otherwise one for each.
pub struct Targets {
    pub values: Value,
    pub levels: Value,
}

impl Targets {
    pub fn of(r: &Interp, response: &Value) -> Result<Self> {
        let classes = r.call("factor", args![response])?;
        for empty in response.levels().iter().filter(|level| !classes.levels().contains(level)) {
            warn(format!("group \u{2018}{empty}\u{2019} is empty"));
        }
        let values = match classes.levels().len() {
            0 | 1 => bail!("need two or more classes to fit a classifier"),
            2 => classes.integers()?.iter().map(|&code| f64::from(code == 2)).collect(),
            _ => indicators(&classes)?,
        };
        Ok(Self { values, levels: classes.levels().into() })
    }

    /// What `nnet.default` needs to fit them by maximum likelihood.
    pub fn arguments(&self) -> Vec<Arg> {
        vec![
            Arg::named("y", &self.values),
            Arg::named(if self.values.is_matrix() { "softmax" } else { "entropy" }, true),
        ]
    }
}

fn indicators(classes: &Value) -> Result {
    let (codes, levels) = (classes.integers()?, classes.levels());
    check_length::<f64>(codes.len() as f64 * levels.len() as f64)?;
    let values: Value =
        (1..=levels.len() as i32).flat_map(|level| codes.iter().map(move |&code| f64::from(code == level))).collect();
    Ok(labelled(Value::matrix(values, codes.len(), levels.len()), classes.names_value(), levels))
}

/// The position of the largest value, drawn at random among ties. `None` if any is missing.
fn position_of_max(r: &Interp, values: &[f64]) -> Result<Option<usize>> {
    let largest = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let tied: Vec<usize> = (0..values.len()).filter(|&index| values[index] == largest).collect();
    Ok(match tied.len() {
        _ if values.iter().any(|value| value.is_nan()) => None,
        0 | 1 => tied.first().copied(),
        count => Some(tied[with_stream(r, |stream| stream.index(count))?]),
    })
}

declare!(
    builtin("class.ind", "cl", |r, args| indicators(&r.call("as.factor", args![args.value("cl")?])?))
        .help("A 0/1 column for each class.", "class.ind(c(\"b\", \"a\", \"b\"))"),
    builtin("which.is.max", "x", |r, args| Ok(position_of_max(r, &args.reals("x")?)?
        .map_or(NA_INTEGER, |index| index as i32 + 1)
        .into()))
    .help("The position of the maximum, with ties broken at random.", "which.is.max(c(1, 3, 2))")
);
