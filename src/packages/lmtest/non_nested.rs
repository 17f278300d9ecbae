//! Tests between two linear models of which neither holds the other (Davidson and MacKinnon 1981; Cox 1961).

use crate::eval::prelude::*;
use crate::formula::{make_formula, sum_of};
use crate::numeric::distributions::normal_cdf;
use crate::packages::modelling::{AnovaTable, Model, Regression, Request};
use crate::packages::stats::linear::f_test;

declare!(
    builtin("jtest", "formula1, formula2, data = list(), vcov. = NULL, ...", j_test)
        .lacks("vcov.")
        .help("Tests whether each model gains from the other's fitted values.", "jtest(mpg ~ wt, mpg ~ hp, mtcars)"),
    builtin("coxtest", "formula1, formula2, data = list()", cox_test)
        .help("Cox's test of each of two models against the other.", "coxtest(mpg ~ wt, mpg ~ hp, mtcars)"),
    builtin("encomptest", "formula1, formula2, data = list(), vcov. = NULL, ...", encompassing)
        .lacks("vcov.")
        .help("Tests each of two models against their union.", "encomptest(mpg ~ wt, mpg ~ hp, mtcars)"),
);

struct Rivals {
    models: [Model; 2],
    regressions: [Regression; 2],
}

impl Rivals {
    fn from_args(r: &Interp, args: &Args) -> Result<Self> {
        let read = |name: &str| match args.value(name)? {
            fit if fit.is_list() => Model::of_fit(r, fit),
            formula => Model::new(r, formula, Request::from_args(args)?),
        };
        let models = [read("formula1")?, read("formula2")?];
        let regressions = [Regression::of(&models[0])?.unweighted(), Regression::of(&models[1])?.unweighted()];
        if regressions[0].y != regressions[1].y {
            bail!("the two models must have the same response on the same rows");
        }
        Ok(Rivals { models, regressions })
    }

    /// The columns of a table that has a row for each model against the other.
    fn each_way(&self, test: impl Fn(&Regression, &Regression) -> Result<[f64; 4]>) -> Result<[[f64; 2]; 4]> {
        let [first, second] = &self.regressions;
        let rows = [test(first, second)?, test(second, first)?];
        Ok(std::array::from_fn(|column| rows.map(|row| row[column])))
    }

    fn table(&self, rows: [&str; 2], names: [&str; 4], columns: [[f64; 2]; 4], title: &str, more: &str) -> Value {
        let [first, second] = self.models.each_ref().map(|model| model.frame.terms.simplified().deparsed());
        let table =
            names.iter().zip(columns).fold(AnovaTable::new(rows), |table, (name, cells)| table.column(name, cells));
        table.finish(vec![format!("{title}\n"), format!("Model 1: {first}\nModel 2: {second}{more}")])
    }
}

fn fitted(regression: &Regression) -> Result<Vec<f64>> {
    Ok(regression.y.iter().zip(regression.fit()?.residuals).map(|(y, residual)| y - residual).collect())
}

fn j_test(r: &Interp, args: &mut Args) -> Result {
    let rivals = Rivals::from_args(r, args)?;
    let columns = rivals.each_way(|own, other| {
        let fit = own.clone().and(&fitted(other)?).fit()?;
        let (estimate, ratio) = (fit.coefficients[own.columns()], fit.t_value(own.columns()));
        Ok([estimate, estimate / ratio, ratio, f_test(ratio * ratio, 1.0, 1.0, fit.df).1])
    })?;
    let names = ["Estimate", "Std. Error", "t value", "Pr(>|t|)"];
    Ok(rivals.table(["M1 + fitted(M2)", "M2 + fitted(M1)"], names, columns, "J test", ""))
}

fn cox_test(r: &Interp, args: &mut Args) -> Result {
    let rivals = Rivals::from_args(r, args)?;
    let columns = rivals.each_way(|own, other| {
        let (rows, squares, missed) =
            (own.y.len() as f64, own.fit()?.sum_of_squares, other.explaining(&fitted(own)?).fit()?);
        let expected = squares + missed.sum_of_squares;
        let estimate = rows / 2.0 * (other.fit()?.sum_of_squares / expected).ln();
        let error = (rows * squares * own.explaining(&missed.residuals).fit()?.sum_of_squares).sqrt() / expected;
        Ok([estimate, error, estimate / error, 2.0 * normal_cdf(-(estimate / error).abs())])
    })?;
    let names = ["Estimate", "Std. Error", "z value", "Pr(>|z|)"];
    Ok(rivals.table(["fitted(M1) ~ M2", "fitted(M2) ~ M1"], names, columns, "Cox test", ""))
}

fn encompassing(r: &Interp, args: &mut Args) -> Result {
    let rivals = Rivals::from_args(r, args)?;
    let columns = rivals.each_way(|own, other| {
        let (narrow, wide) = (own.fit()?, own.clone().and(&other.x).fit()?);
        let (ratio, p_value) =
            f_test(narrow.sum_of_squares - wide.sum_of_squares, narrow.df - wide.df, wide.variance(), wide.df);
        Ok([wide.df, wide.df - narrow.df, ratio, p_value])
    })?;
    let [first, second] = rivals.models.each_ref().map(|model| &model.frame.terms);
    let added = second.terms.iter().filter(|term| !first.labels().contains(&second.label(term)));
    let all = first.terms.iter().map(|term| first.code(term)).chain(added.map(|term| second.code(term)));
    let union = make_formula(first.response(), sum_of(all).unwrap_or(1.0.into()), args.caller());
    let (names, more) = (["Res.Df", "Df", "F", "Pr(>F)"], format!("\nModel E: {}", union.deparsed()));
    Ok(rivals.table(["M1 vs. ME", "M2 vs. ME"], names, columns, "Encompassing test", &more))
}
