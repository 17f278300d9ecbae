//! A fit of `lm`, `aov` or `glm` as Rust data. Scripts may have changed it, and GNU R may have made it.

use std::borrow::Cow;

use super::Decomposition;
use crate::eval::prelude::*;
use crate::numeric::least_squares::{Qr, TriangularFactor};
use crate::numeric::linalg::dot;
use crate::numeric::summation::Sum;
use crate::packages::base::algebra::qr_of;
use crate::packages::modelling::number_in;

pub struct LinearFit<'a> {
    pub value: &'a Value,
    /// One column for each response, with `NA` for aliased columns.
    pub coefficients: Cow<'a, [f64]>,
    /// Unweighted; for a `glm`, the working residuals.
    pub residuals: Cow<'a, [f64]>,
    /// For a `glm`, the working weights.
    pub weights: Option<Cow<'a, [f64]>>,
    pub rows: usize,
    pub columns: usize,
    pub rank: usize,
    pub df: f64,
}

impl<'a> LinearFit<'a> {
    pub fn read(value: &'a Value) -> Result<Self> {
        let (coefficients, residuals) = (value.require("coefficients")?, value.require("residuals")?);
        let fit = LinearFit {
            value,
            coefficients: coefficients.reals()?,
            residuals: residuals.reals()?,
            weights: value.field("weights").map(Value::reals).transpose()?,
            rows: residuals.nrow(),
            columns: coefficients.nrow(),
            rank: number_in(value, "rank")? as usize,
            df: number_in(value, "df.residual")?,
        };
        let has_weights_of_other_length = fit.weights.as_ref().is_some_and(|weights| weights.len() != fit.rows);
        if fit.residuals.is_empty()
            || fit.rank > fit.columns
            || coefficients.ncol() != residuals.ncol()
            || has_weights_of_other_length
        {
            bail!("invalid 'lm' object: its components do not belong together");
        }
        Ok(fit)
    }

    /// As [`LinearFit::read`], for what is defined for one response only.
    pub fn read_single(value: &'a Value) -> Result<Self> {
        let fit = LinearFit::read(value)?;
        if fit.responses() > 1 {
            bail!("this needs a fit with one response, and the fit has {}", fit.responses());
        }
        Ok(fit)
    }

    pub fn responses(&self) -> usize {
        self.residuals.len() / self.rows
    }

    /// The names of the coefficients.
    pub fn names(&self) -> Value {
        self.value.field("coefficients").and_then(|all| all.names_value().or(all.dimnames_at(0))).into()
    }

    pub fn row_labels(&self) -> Value {
        self.value.field("residuals").and_then(|all| all.names_value().or(all.dimnames_at(0))).into()
    }

    /// The names of several responses; a blank one is made up from `prefix` and its position.
    pub fn response_names(&self, prefix: &str) -> Vec<Text> {
        let given = self.value.field("coefficients").and_then(|all| all.dimnames_at(1));
        let name = |at: usize| given.map(|names| names.label_at(at)).filter(|name| !name.is_empty());
        (0..self.responses()).map(|at| name(at).unwrap_or_else(|| format!("{prefix}{}", at + 1).into())).collect()
    }

    pub fn has_intercept(&self) -> bool {
        self.value.field("terms").and_then(|terms| terms.attr("intercept")?.as_flag()).unwrap_or(false)
    }

    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    /// The rows whose weight is not zero.
    pub fn used_rows(&self) -> Vec<usize> {
        (0..self.rows).filter(|&row| self.weight(row) != 0.0).collect()
    }

    /// The weighted sum of products of the residuals of two responses.
    pub fn residual_product(&self, first: usize, second: usize) -> f64 {
        let column = |at: usize| &self.residuals[at * self.rows..][..self.rows];
        // In a small table the last bit can decide a printed digit, so its sum is exact.
        if self.weights.is_none() && self.rows >= 100 {
            return dot(column(first), column(second));
        }
        let products = column(first).iter().zip(column(second)).enumerate().filter(|(row, _)| self.weight(*row) != 0.0);
        products.map(|(row, (a, b))| self.weight(row) * a * b).collect::<Sum>().total()
    }

    /// The residual sum of squares of the first response.
    pub fn sum_of_squares(&self) -> f64 {
        self.residual_product(0, 0)
    }

    fn decomposition(&self) -> Option<&'a Decomposition> {
        let source: &Decomposition = self.value.field("qr")?.field("qr")?.source()?;
        (source.triangle.rank == self.rank && source.x.columns() == self.columns).then_some(source)
    }

    pub fn qr(&self) -> Result<Cow<'a, Qr<'a>>> {
        let qr = match (self.decomposition(), self.value.field("qr")) {
            (Some(source), _) => return source.x.check_size().map(|_| Cow::Borrowed(source.qr())),
            (None, Some(qr)) => qr_of(qr)?,
            (None, None) if self.columns == 0 => Qr::new(Vec::new(), self.used_rows().len(), 0, 0.0),
            (None, None) => bail!("lm object does not have a proper 'qr' component: do not use lm(.., qr = FALSE)"),
        };
        if qr.rank != self.rank || qr.columns() != self.columns {
            bail!("invalid 'lm' object: its components do not belong together");
        }
        Ok(Cow::Owned(qr))
    }

    pub fn triangle(&self) -> Result<Cow<'a, TriangularFactor>> {
        match self.decomposition() {
            Some(source) => Ok(Cow::Borrowed(&source.triangle)),
            None => Ok(Cow::Owned(self.qr()?.triangle())),
        }
    }

    /// The effects of the independent columns on one response, up to their signs.
    pub fn leading_effects(&self, response: usize) -> Result<Vec<f64>> {
        if let Some(tall) = self.decomposition().filter(|source| source.qr.get().is_none()) {
            let coefficients = &self.coefficients[response * self.columns..];
            return Ok(tall
                .triangle
                .times(&tall.triangle.independent().iter().map(|&at| coefficients[at]).collect::<Vec<_>>()));
        }
        let effects = self.value.field("effects").unwrap_or(&Value::Null);
        Ok(Positions::Span(response * effects.nrow()..response * effects.nrow() + self.rank).gather(&effects.reals()?))
    }

    /// For each aliased column in turn, its coefficients on the independent ones.
    pub fn dependencies(&self) -> Result<Vec<Vec<f64>>> {
        let qr = self.qr()?;
        let triangle = qr.triangle();
        let regress = |at: usize| {
            let mut coefficients = qr.factors[at * qr.rows..][..self.rank].to_vec();
            triangle.solve(&mut coefficients);
            coefficients
        };
        Ok((self.rank..self.columns).map(regress).collect())
    }
}
