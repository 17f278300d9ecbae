//! How one variable becomes columns: as itself, as dummies or through a contrast matrix.

use super::blocks::{Part, Reading};
use crate::eval::prelude::*;

/// A variable of the frame, ready to be multiplied into columns.
pub(super) struct Coded {
    /// Numbers, or a factor.
    pub values: Value,
    /// For a factor, the name of a contrast function or a matrix; otherwise `NULL`.
    pub contrast: Value,
}

impl Coded {
    /// `chosen` is the caller's contrast for this variable, which overrides the factor's own.
    pub fn new(r: &Interp, column: &Value, name: &str, chosen: Option<&Value>) -> Result<Coded> {
        let values = match column.view() {
            View::Text(_) if column.ncol() == 1 => r.call("factor", args![column])?,
            View::Logical(flags) if column.ncol() == 1 => {
                let codes = flags.iter().map(|&flag| if flag == NA_INTEGER { flag } else { flag + 1 });
                Value::factor(codes.collect(), ["FALSE", "TRUE"])
            }
            View::Logical(_) | View::Integer(_) | View::Real(_) => column.clone(),
            _ => bail!("variables of type '{}' are invalid in model matrices: '{name}'", column.type_of().name()),
        };
        let contrast = match chosen.or(column.attr("contrasts")) {
            Some(_) if chosen.is_some() && !values.is_factor() => {
                bail!("contrasts apply only to factors, and '{name}' is not one")
            }
            _ if !values.is_factor() => Value::Null,
            Some(function) if function.is_function() => {
                with_row_levels(&r.apply(function, args![values.levels().len()])?, &values)?
            }
            Some(matrix) if !matrix.is_text() => with_row_levels(matrix, &values)?,
            Some(name) => name.clone(),
            None => default_contrast(r, &values),
        };
        Ok(Coded { values, contrast })
    }

    /// The columns that this variable gives, each with the suffix of its name.
    pub fn parts(&self, r: &Interp, source: usize, name: &str, by_contrasts: bool) -> Result<Vec<(Part, Text)>> {
        let part = |reading: Reading| Part { source, reading };
        if !self.values.is_factor() {
            let count = self.values.len().checked_div(self.values.nrow()).unwrap_or(self.values.ncol());
            let suffix = |at: usize| if count == 1 { Text::EMPTY } else { column_suffix(&self.values, at) };
            return Ok((0..count).map(|at| (part(Reading::Column(at)), suffix(at))).collect());
        }
        let levels = self.values.levels();
        if levels.len() < 2 {
            let found = levels.first().map_or("no level".to_string(), |level| format!("only the level \"{level}\""));
            bail!("contrasts can be applied only to factors with 2 or more levels: '{name}' has {found}");
        }
        if !by_contrasts || self.contrast.as_str() == Some("contr.treatment") {
            let dummies = levels.iter().zip(1..).skip(usize::from(by_contrasts));
            return Ok(dummies.map(|(level, code)| (part(Reading::Dummy(code)), level.clone())).collect());
        }
        let matrix = contrast_matrix(r, &self.values, &self.contrast)?;
        let column = |(at, scores): (usize, &[f64])| (part(Reading::Scores(scores.into())), column_suffix(&matrix, at));
        Ok(matrix.reals()?.chunks_exact(levels.len()).enumerate().map(column).collect())
    }
}

/// Contrasts as a matrix whose rows are named by the factor's levels.
fn with_row_levels(contrasts: &Value, factor: &Value) -> Result {
    if contrasts.nrow() != factor.levels().len() {
        bail!("wrong number of contrast matrix rows");
    }
    let matrix = Value::matrix(contrasts.reals()?.into_owned(), contrasts.nrow(), contrasts.ncol());
    Ok(matrix.with_dimnames(factor.levels(), contrasts.dimnames_at(1)))
}

fn column_suffix(matrix: &Value, at: usize) -> Text {
    matrix.dimnames_at(1).filter(|_| matrix.is_matrix()).map_or_else(|| (at + 1).into(), |names| names.label_at(at))
}

/// The name of the contrast function that `options(contrasts)` gives a factor.
pub fn default_contrast(r: &Interp, factor: &Value) -> Value {
    let which = usize::from(factor.inherits("ordered"));
    let chosen = r.option("contrasts").strings().get(which).cloned();
    chosen.unwrap_or_else(|| ["contr.treatment", "contr.poly"][which].into()).into()
}

/// The matrix that a contrast, given as one or by a function's name, has for a factor.
pub fn contrast_matrix(r: &Interp, factor: &Value, contrast: &Value) -> Result {
    let Some(name) = contrast.as_str() else { return Ok(contrast.clone()) };
    let function = r.find_function(Symbol::new(name), &Env::global())?;
    let matrix = r.apply(&function, args![factor.levels(), "contrasts" => true])?;
    if matrix.nrow() != factor.levels().len() {
        bail!("wrong number of contrast matrix rows");
    }
    Ok(matrix)
}
