//! The right side of a nonlinear formula as a function of its parameters.

use crate::eval::prelude::*;
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Qr};

pub(super) struct Model<'a> {
    pub r: &'a Interp,
    pub mean: Value,
    /// In a partially linear model, the code for the columns that the last parameters multiply.
    pub basis: Option<Value>,
    /// Holds the variables, and the parameters last tried.
    pub env: Env,
    /// The starting values, by name. Each may be a vector.
    pub layout: Value,
    pub response: Vec<f64>,
    pub root_weights: Option<Vec<f64>>,
    /// The lower and the upper bounds of the parameters, recycled; none if empty.
    pub bounds: [Vec<f64>; 2],
}

/// The two sides of a formula. Without a left one, the right one gives the residuals.
pub(super) fn sides(formula: &Value) -> Result<(Value, Value)> {
    match formula.call_args("~") {
        Some([left, right]) => Ok((left.value.clone(), right.value.clone())),
        Some([right]) => Ok((0.0.into(), right.value.clone())),
        _ => bail!("'formula' must be a formula"),
    }
}

/// Calls one of the functions in a fit's component `m`.
pub(super) fn part(r: &Interp, fit: &Value, name: &str) -> Result {
    r.apply(fit.require("m")?.require(name)?, [])
}

pub(super) fn root_weights(weights: Option<&Value>) -> Result<Option<Vec<f64>>> {
    weights.map(|weights| Ok(weights.reals()?.iter().map(|weight| weight.sqrt()).collect())).transpose()
}

impl<'a> Model<'a> {
    /// The model of a fit, in an environment of its own so that the fit stays as it is.
    pub fn of_fit(r: &'a Interp, fit: &Value) -> Result<Self> {
        let Value::Env(variables) = part(r, fit, "getEnv")? else { bail!("not a valid \"nls\" object") };
        Ok(Self {
            r,
            mean: part(r, fit, "getMean")?,
            basis: None,
            env: Env::new(&variables),
            layout: part(r, fit, "getStart")?,
            response: part(r, fit, "lhs")?.into_reals()?,
            root_weights: root_weights(fit.field("weights"))?,
            bounds: [part(r, fit, "getLower")?.into_reals()?, part(r, fit, "getUpper")?.into_reals()?],
        })
    }

    pub fn bounds_of(&self, parameter: usize) -> (f64, f64) {
        let [lower, upper] = self.bounds.each_ref().map(|side| side.get(parameter % side.len().max(1)).copied());
        (lower.unwrap_or(f64::NEG_INFINITY), upper.unwrap_or(f64::INFINITY))
    }

    pub fn values(&self, mut parameters: &[f64]) -> Result {
        for (name, shape) in self.layout.named_items() {
            let Some(own) = parameters.split_off(..shape.len()) else { bail!("too few parameters") };
            self.env.set(name, Value::from(own).with_attributes(shape.attributes().filtered(|name| name == "dim")));
        }
        self.r.eval(&self.mean, &self.env)
    }

    /// Makes the mean a linear combination of the columns that it gave, with the coefficients `.lin`.
    pub fn make_partially_linear(&mut self) -> Result<()> {
        let columns = self.values(&crate::value::unlist(&self.layout, true, false)?.reals()?)?;
        self.layout.assign_field(".lin", Value::from(vec![0.0; columns.ncol()]).with_names(columns.dimnames_at(1)))?;
        let product = Value::call("%*%", [Value::call("as.matrix", [self.mean.clone()]), Value::symbol(".lin")]);
        self.basis = Some(std::mem::replace(&mut self.mean, Value::call("as.vector", [product])));
        Ok(())
    }

    /// With any linear parameters at their best for the others: Kaufman's (1975) form of variable projection.
    pub fn projected(&self, mut parameters: Vec<f64>) -> Result<Vec<f64>> {
        let Some(basis) = &self.basis else { return Ok(parameters) };
        self.finite_values(&parameters)?;
        let (columns, rows) = (self.r.eval(basis, &self.env)?, self.response.len());
        if columns.nrow() != rows {
            bail!("the model gives {} values for {rows} observations", columns.nrow());
        }
        let design = columns.reals()?.chunks(rows).flat_map(|column| self.weighted(rows, |row| column[row])).collect();
        let qr = Qr::new(design, rows, columns.ncol(), DEFAULT_TOLERANCE);
        parameters.truncate(parameters.len() - columns.ncol());
        parameters.extend(qr.coefficients(&self.weighted(rows, |row| self.response[row]), 0.0));
        Ok(parameters)
    }

    pub fn finite_values(&self, parameters: &[f64]) -> Result {
        let values = self.values(parameters)?;
        if values.is_empty() || !values.reals()?.iter().all(|value| value.is_finite()) {
            bail!("Missing value or an infinity produced when evaluating the model");
        }
        Ok(values)
    }

    /// One value for each observation, times the root of its weight.
    fn weighted(&self, count: usize, value: impl Fn(usize) -> f64) -> Vec<f64> {
        let weight = |row: usize| self.root_weights.as_ref().and_then(|roots| roots.get(row)).copied().unwrap_or(1.0);
        (0..count.max(self.response.len())).map(|row| weight(row) * value(row)).collect()
    }

    pub fn residuals(&self, values: &Value) -> Result<Vec<f64>> {
        let (values, y) = (values.reals()?, &self.response);
        if y.is_empty() || (values.len() != y.len() && values.len().min(y.len()) != 1) {
            bail!("the model gives {} values for {} observations", values.len(), y.len());
        }
        Ok(self.weighted(values.len(), |row| y[row % y.len()] - values[row % values.len()]))
    }

    /// The weighted derivatives by the `free` parameters: those that the values carry, or else finite differences.
    pub fn gradient(&self, parameters: &[f64], values: &Value, free: &[usize], central: bool) -> Result<Vec<f64>> {
        let (here, count) = (values.reals()?, values.len());
        let known = values.attr("gradient").filter(|known| known.len() == count * parameters.len());
        let mut gradient = Vec::new();
        for &at in free {
            let column: Vec<f64> = match known {
                Some(known) => known.reals()?[self.column_for(known, at) * count..][..count].to_vec(),
                None => {
                    let relative = if central { f64::EPSILON.cbrt() } else { f64::EPSILON.sqrt() };
                    let step = if parameters[at] == 0.0 { relative } else { relative * parameters[at].abs() };
                    let moved = |by: f64| {
                        self.finite_values(
                            &[&parameters[..at], &[parameters[at] + by], &parameters[at + 1..]].concat(),
                        )?
                        .into_reals()
                    };
                    let (behind, span) =
                        if central { (moved(-step)?.into(), 2.0 * step) } else { (here.clone(), step) };
                    moved(step)?.iter().zip(behind.iter()).map(|(ahead, behind)| (ahead - behind) / span).collect()
                }
            };
            if column.len() != count || !column.iter().all(|slope| slope.is_finite()) {
                bail!("Missing value or an infinity produced when evaluating the model");
            }
            gradient.extend(self.weighted(count, |row| column[row % count]));
        }
        Ok(gradient)
    }

    /// A gradient's columns may be named, and then in any order.
    fn column_for(&self, gradient: &Value, parameter: usize) -> usize {
        let name =
            self.layout.names().filter(|names| names.len() == gradient.ncol()).and_then(|names| names.get(parameter));
        gradient
            .dimnames_at(1)
            .and_then(|columns| columns.strings().iter().position(|column| Some(column) == name))
            .unwrap_or(parameter)
    }
}
