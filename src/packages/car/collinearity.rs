//! Generalised variance inflation factors (Fox and Monette 1992).

use crate::eval::prelude::*;
use crate::numeric::linalg::{Lu, Matrix};
use crate::packages::modelling::{Estimated, Model};

declare!(
    builtin("vif", "mod, type = c(\"terms\", \"predictor\"), ...", vif)
        .generic()
        .help("How much collinearity inflates the variance of each term.", "vif(lm(mpg ~ wt + hp + disp, mtcars))")
);
fn vif(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("mod")?;
    let (estimated, model) = (Estimated::of(r, fit, None, &[])?, Model::of_fit(r, fit)?);
    let terms = &model.frame.terms;
    if estimated.is_aliased() {
        bail!("there are aliased coefficients in the model");
    } else if terms.terms.len() < 2 {
        bail!("model contains fewer than 2 terms");
    } else if !terms.has_intercept {
        warn("No intercept: vifs may not be sensible.");
    }
    let inflation = Inflation { estimated: &estimated, model: &model };
    let has_interactions = terms.terms.iter().any(|term| term.len() > 1);
    if args.choice("type")? == "predictor" && has_interactions {
        r.note("GVIFs computed for predictors");
        return Ok(inflation.by_predictor());
    } else if has_interactions {
        r.note("there are higher-order terms (interactions) in this model: consider setting type = 'predictor'");
    }
    let (factors, df): (Vec<f64>, Vec<f64>) = (0..terms.terms.len()).map(|term| inflation.of(&|at| at == term)).unzip();
    if df.iter().all(|&df| df == 1.0) {
        return Ok(Value::from(factors).with_names(terms.labels()));
    }
    let cells = [&factors[..], &df, &per_dimension(&factors, &df)].concat();
    Ok(Value::matrix(cells, df.len(), 3).with_dimnames(terms.labels(), ["GVIF", "Df", "GVIF^(1/(2*Df))"]))
}

fn per_dimension(factors: &[f64], df: &[f64]) -> Vec<f64> {
    factors.iter().zip(df).map(|(factor, df)| factor.powf(0.5 / df)).collect()
}

struct Inflation<'a> {
    estimated: &'a Estimated,
    model: &'a Model,
}

impl Inflation<'_> {
    /// The factor for a set of terms, and their degrees of freedom.
    fn of(&self, is_chosen: &dyn Fn(usize) -> bool) -> (f64, f64) {
        let (inside, df) = self.log_volume(is_chosen);
        ((inside + self.log_volume(&|term| !is_chosen(term)).0 - self.log_volume(&|_| true).0).exp(), df)
    }

    /// The log determinant of the correlations among the coefficients of some terms, and how many those are.
    fn log_volume(&self, is_chosen: &dyn Fn(usize) -> bool) -> (f64, f64) {
        let x = &self.model.x;
        let columns = (0..x.columns()).filter(|&at| x.assign[at] > 0 && is_chosen(x.assign[at] - 1));
        let at = self.estimated.positions(&columns.map(|at| x.names.label_at(at)).collect::<Vec<_>>());
        let (covariance, errors) = (&self.estimated.covariance, self.estimated.errors());
        let correlation =
            Matrix::from_fn(at.len(), at.len(), |i, j| covariance[(at[i], at[j])] / (errors[at[i]] * errors[at[j]]));
        (if at.is_empty() { 0.0 } else { Lu::new((&correlation).into()).log_determinant().0 }, at.len() as f64)
    }

    /// Each predictor together with all that it interacts with.
    fn by_predictor(&self) -> Value {
        let terms = &self.model.frame.terms;
        let predictors: Vec<usize> = terms.predictors().filter(|&at| terms.uses(at)).collect();
        let meet = |a: usize, b: usize| terms.terms.iter().any(|term| term.contains(&a) && term.contains(&b));
        let of = |&own: &usize| self.of(&|term| terms.terms[term].iter().all(|&other| meet(own, other)));
        let (factors, df): (Vec<f64>, Vec<f64>) = predictors.iter().map(of).unzip();
        let listed = |partners: bool| -> Value {
            let list = |&own: &usize| {
                let others = predictors.iter().filter(|&&other| other != own && meet(own, other) == partners);
                let names: Vec<&str> = others.map(|&at| terms.variable_labels[at].as_str()).collect();
                if names.is_empty() { "--  ".to_string() } else { names.join(", ") }
            };
            predictors.iter().map(list).collect()
        };
        let table = Record::new()
            .with("GVIF", &factors[..])
            .with("Df", &df[..])
            .with("GVIF^(1/(2*Df))", per_dimension(&factors, &df));
        let names: Value = predictors.iter().map(|&at| terms.variable_labels[at].clone()).collect();
        table
            .with("Interacts With", listed(true))
            .with("Other Predictors", listed(false))
            .data_frame()
            .with_attr("row.names", names)
    }
}
