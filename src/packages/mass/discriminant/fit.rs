//! Fitting linear and quadratic discriminant analyses.

use super::methods::{checked_priors, classified};
use super::training::Training;
use crate::eval::prelude::*;
use crate::numeric::discriminant::{Sample, Sphering};
use crate::numeric::linalg::Matrix;
use crate::packages::modelling::{Model, labelled};

macro_rules! formals {
    ($leading:literal, $tolerance:literal) => {
        concat!($leading, $tolerance, r#"method = c("moment", "mle", "mve", "t"), CV = FALSE, nu = 5"#)
    };
}

declare!(
    builtin("lda", formals!("x, grouping, prior, ..., subset, na.action, ", "tol = 1e-4, "), linear)
        .generic()
        .lazy("subset")
        .lacks("nu na.action")
        .help("Linear discriminant analysis.", "lda(Species ~ ., iris)"),
    builtin("lda.formula", formals!("formula, data, ..., subset, na.action, prior, ", "tol = 1e-4, "), linear)
        .lazy("subset")
        .lacks("nu"),
    builtin("qda", formals!("x, grouping, prior, ..., subset, na.action, ", ""), quadratic)
        .generic()
        .lazy("subset")
        .lacks("nu na.action")
        .help("Quadratic discriminant analysis.", "qda(Species ~ ., iris)"),
    builtin("qda.formula", formals!("formula, data, ..., subset, na.action, prior, ", ""), quadratic)
        .lazy("subset")
        .lacks("nu"),
);

/// What the two analyses have in common.
struct Analysis {
    training: Training,
    levels: Value,
    sample: Sample,
    priors: Vec<f64>,
}

impl Analysis {
    fn from_args(r: &Interp, args: &Args) -> Result<Analysis> {
        args.check_dots(&[])?;
        let (training, method) = (Training::from_args(r, args)?, args.choice("method")?);
        if !matches!(method, "moment" | "mle") {
            bail!("yhat's discriminant analysis lacks method = \"{method}\"");
        }
        let (groups, x) = (training.used_groups()?, training.x.dense()?);
        if groups.levels().len() < 2 || x.columns == 0 {
            bail!("discriminant analysis needs at least two groups and one predictor");
        }
        let codes = groups.integers()?.iter().map(|&code| code as usize - 1).collect();
        let sample = Sample::new(x.view(), codes, method == "moment");
        let all_levels = training.grouping.levels();
        let priors = match args.optional("prior")? {
            None => sample.counts.iter().map(|&count| count as f64 / x.rows as f64).collect(),
            Some(given) => {
                let all = checked_priors(given, all_levels.len())?.into_iter().zip(all_levels);
                all.filter(|(_, level)| groups.levels().contains(level)).map(|(prior, _)| prior).collect()
            }
        };
        Ok(Analysis { levels: groups.levels().into(), sample, priors, training })
    }

    fn opening(&self) -> Record {
        Record::new()
            .with("prior", Value::from(&self.priors[..]).with_names(&self.levels))
            .with("counts", Value::from(&self.sample.counts[..]).with_names(&self.levels))
            .with("means", labelled(&self.sample.means, &self.levels, self.training.x.dimnames_at(1)))
    }

    fn with_model(&self, mut fit: Record, call_first: bool) -> Record {
        let (call, model) = (&self.training.call, self.training.model.as_ref());
        fit = fit.with_some("call", call_first.then_some(call));
        fit = fit.with_some("terms", model.map(|model| &model.frame.terms.value));
        fit.with_some("call", (!call_first).then_some(call))
            .with_some("contrasts", model.map(|model| &model.x.contrasts))
            .with_some("xlevels", model.map(Model::xlevels))
            .with_some("na.action", model.map(|model| &model.frame.na_action))
    }

    fn cross_validated(&self, r: &Interp, costs: Matrix) -> Result {
        let (x, all_levels) = (&self.training.x, self.training.grouping.levels().into());
        let classes = classified(r, costs, &self.priors, [&self.levels, &all_levels], x)?;
        Ok(self.with_model(classes, false).build())
    }
}

fn linear(r: &Interp, args: &mut Args) -> Result {
    let (analysis, tolerance) = (Analysis::from_args(r, args)?, args.real("tol")?);
    let (sample, x) = (&analysis.sample, &analysis.training.x);
    let constant = (1..).zip(sample.spreads()).filter(|(_, spread)| *spread < tolerance || *spread == 0.0);
    match constant.map(|(column, _)| column.to_string()).collect::<Vec<_>>().as_slice() {
        [] => {}
        [only] => bail!("variable {only} appears to be constant within groups"),
        several => bail!("variables {} appear to be constant within groups", several.join(" ")),
    }
    let sphering = sample.pooled_sphering(tolerance)?;
    if sphering.ncols() == 0 {
        bail!("rank = 0: variables are numerically constant");
    } else if sphering.ncols() < x.ncol() {
        warn("variables are collinear");
    }
    if args.flag("CV")? {
        return analysis.cross_validated(r, sample.pooled_costs_left_out(&sphering));
    }
    let (scaling, ratios) = sample.discriminants(&sphering, &analysis.priors, tolerance)?;
    if ratios.is_empty() {
        bail!("group means are numerically identical");
    }
    let names: Value = (1..=ratios.len()).map(|axis| format!("LD{axis}")).collect();
    let fit = analysis
        .opening()
        .with("scaling", labelled(scaling, x.dimnames_at(1), names))
        .with("lev", analysis.training.grouping.levels())
        .with("svd", ratios)
        .with("N", x.nrow());
    Ok(analysis.with_model(fit, true).class("lda"))
}

fn quadratic(r: &Interp, args: &mut Args) -> Result {
    let analysis = Analysis::from_args(r, args)?;
    let (sample, x, levels) = (&analysis.sample, &analysis.training.x, &analysis.levels);
    if sample.counts.iter().any(|&count| count <= x.ncol()) {
        bail!("some group is too small for 'qda'");
    }
    let of_group = |group: usize| {
        sample
            .sphering_of(group)
            .ok_or_else(|| Error::new(format!("rank deficiency in group {}", levels.label_at(group))))
    };
    let spherings = (0..levels.len()).map(of_group).collect::<Result<Vec<Sphering>>>()?;
    if args.flag("CV")? {
        return analysis.cross_validated(r, sample.separate_costs_left_out(&x.dense()?.into_matrix(), &spherings));
    }
    let scaling: Value = spherings.iter().flat_map(|sphering| sphering.scaling.iter().copied()).collect();
    let names = Value::list([x.dimnames_at(1).into(), (1..=x.ncol()).map(Text::from).collect(), levels.clone()]);
    let fit = analysis
        .opening()
        .with("scaling", scaling.with_dim(&[x.ncol(), x.ncol(), levels.len()]).with_attr("dimnames", names))
        .with("ldet", spherings.iter().map(|sphering| sphering.log_determinant).collect::<Value>())
        .with("lev", analysis.training.grouping.levels())
        .with("N", x.nrow());
    Ok(analysis.with_model(fit, true).class("qda"))
}
