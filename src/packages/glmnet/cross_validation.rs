//! `cv.glmnet`: choosing the penalty.

use super::fit::{describe, print_call, report_stop, step_names};
use super::predict::shaped;
use super::problem::Problem;
use crate::eval::prelude::*;
use crate::numeric::descriptive::median;
use crate::numeric::elastic_net::Family;
use crate::numeric::elastic_net::validation::{Measure, held_out_predictions, paths, score};
use crate::packages::modelling::{digits_of, with_defaults};
use crate::packages::stats::distributions::with_stream;
use crate::value::sorted_groups;

/// The arguments that are not passed on to `glmnet`.
const OWN: [&str; 7] = ["type.measure", "nfolds", "foldid", "alignment", "grouped", "keep", "parallel"];

declare!(
    builtin(
        "cv.glmnet",
        "x, y, weights = NULL, offset = NULL, lambda = NULL, \
         type.measure = c(\"default\", \"mse\", \"deviance\", \"class\", \"auc\", \"mae\", \"C\"), nfolds = 10, foldid = NULL, \
         alignment = c(\"lambda\", \"fraction\"), grouped = TRUE, keep = FALSE, parallel = FALSE, ...",
        cross_validate
    )
    .help("Chooses glmnet's penalty by cross-validation.", "cv.glmnet(as.matrix(swiss[-1]), swiss$Fertility)"),
    builtin("print.cv.glmnet", "x, digits, ...", print).invisible(),
);

/// The fold of each row, as given or as drawn.
fn fold_numbers(r: &Interp, args: &Args, rows: usize) -> Result {
    match args.optional("foldid")? {
        Some(given) if given.len() == rows && !given.integers()?.contains(&NA_INTEGER) => Ok(given.clone()),
        Some(_) => bail!("'foldid' must give the fold of each row of 'x'"),
        None => {
            let count = args.count("nfolds")?.max(1);
            with_stream(r, |stream| stream.sample(rows, rows).iter().map(|at| at % count + 1).collect())
        }
    }
}

/// The measure, its short name and its title.
fn measure(args: &Args, family: Family, rows_per_fold: f64) -> Result<(Measure, &'static str, &'static str)> {
    let (available, deviance): (&[&'static str], _) = match family {
        Family::Gaussian => (&["mse", "deviance", "mae"], "Mean-squared Error"),
        Family::Binomial => (&["deviance", "class", "auc", "mse", "mae"], "Binomial Deviance"),
        Family::Poisson => (&["deviance", "mse", "mae"], "Poisson Deviance"),
        Family::Multinomial => (&["deviance", "class", "mse", "mae"], "Multinomial Deviance"),
    };
    let mut name = args.choice("type.measure")?;
    if !available.contains(&name) {
        if name != "default" {
            warn(format!(
                "Only {} available as type.measure for this family; {} used instead",
                available.join(", "),
                available[0]
            ));
        }
        name = available[0];
    } else if name == "auc" && rows_per_fold < 10.0 {
        warn("Too few (< 10) observations per fold for type.measure='auc'; changed to type.measure='deviance'");
        name = "deviance";
    }
    Ok(match name {
        "mse" => (Measure::Squared, name, "Mean-Squared Error"),
        "mae" => (Measure::Absolute, name, "Mean Absolute Error"),
        "class" => (Measure::Misclassification, name, "Misclassification Error"),
        "auc" => (Measure::AreaUnderCurve, name, "AUC"),
        _ => (Measure::Deviance, name, deviance),
    })
}

fn cross_validate(r: &Interp, args: &mut Args) -> Result {
    if args.value("lambda")?.len() == 1 {
        bail!("Need more than one value of lambda for cv.glmnet");
    } else if args.choice("alignment")? != "lambda" {
        bail!("yhat does not support alignment = \"fraction\"");
    }
    let shared =
        ["x", "y", "weights", "offset", "lambda"].map(|name| args.value(name).map(|value| Arg::named(name, value)));
    let passed_on = with_defaults(shared.into_iter().collect::<Result<_>>()?, args.dots(), Vec::new());
    let problem = r.with_arguments("glmnet", passed_on, |args| Problem::from_args(r, args))?;
    let (rows, family) = (problem.x.nrow(), problem.settings.family);
    let fold_numbers = fold_numbers(r, args, rows)?;
    let (distinct, codes) = sorted_groups(&fold_numbers)?;
    if distinct.len() < 3 {
        bail!("nfolds must be bigger than 3; nfolds=10 recommended");
    }
    let lowest = codes.iter().copied().min().unwrap_or(0);
    let mut folds = vec![Vec::new(); distinct.len()];
    codes.iter().enumerate().for_each(|(row, code)| folds[(code - lowest) as usize].push(row));
    let rows_per_fold = rows as f64 / folds.len() as f64;
    let (measure, name, title) = measure(args, family, rows_per_fold)?;
    if args.flag("grouped")? && rows_per_fold < 3.0 {
        warn("Option grouped=FALSE enforced in cv.glmnet, since < 3 observations per fold");
    }
    let is_grouped = measure == Measure::AreaUnderCurve || (args.flag("grouped")? && rows_per_fold >= 3.0);
    let groups = if is_grouped { folds.clone() } else { (0..rows).map(|row| vec![row]).collect() };

    problem.with_sample(|sample| {
        let all = paths(sample, &problem.settings, &folds)?;
        let (without, whole) = (&all[..folds.len()], &all[folds.len()]);
        without.iter().for_each(|path| _ = report_stop(path));
        let lambdas: Vec<f64> = whole.steps.iter().map(|step| step.lambda).collect();
        check_length::<f64>((rows * sample.y.columns()) as f64 * lambdas.len() as f64)?;
        let predictions = held_out_predictions(sample, without, &folds, &lambdas);
        let at_each = predictions.chunks_exact(rows * sample.y.columns());
        let (means, errors): (Vec<f64>, Vec<f64>) =
            at_each.map(|own| score(sample, family, measure, own, &groups)).unzip();
        let sign = if measure == Measure::AreaUnderCurve { -1.0 } else { 1.0 };
        // Equal counts of errors must tie, whatever the rounding of their sums.
        let first_within =
            |bound: f64| means.iter().position(|mean| sign * mean <= bound + 1e-14 * bound.abs()).unwrap_or(0);
        let best = first_within(means.iter().map(|mean| sign * mean).fold(f64::INFINITY, f64::min));
        let simplest = first_within(sign * means[best] + errors[best]);

        let (call, labels) = (args.matched_call(), step_names(lambdas.len()));
        let passed_on =
            call.as_call().into_iter().flat_map(|call| &call.args).filter(|arg| !OWN.contains(&arg.label()));
        let fit = describe(&problem, whole, Call::new(Value::symbol("glmnet"), passed_on.cloned().collect()).into())?;
        let nonzero = whole
            .steps
            .iter()
            .map(|step| median(&Vec::from_iter(step.classes.iter().map(|class| class.1.len() as f64))).ceil() as i32);
        let per_step = |values: Value| values.with_names((!is_grouped).then_some(&labels));
        let band = |side: f64| per_step(means.iter().zip(&errors).map(|(mean, error)| mean + side * error).collect());
        let keeps = args.flag("keep")?;
        let kept = keeps.then(|| shaped(predictions, rows, problem.x.dimnames_at(0).into(), &fit, &labels));
        Ok(Record::new()
            .with("lambda", &lambdas[..])
            .with("cvm", per_step(means[..].into()))
            .with("cvsd", per_step(errors[..].into()))
            .with("cvup", band(1.0))
            .with("cvlo", band(-1.0))
            .with("nzero", Value::from_iter(nonzero).with_names(&labels))
            .with("call", &call)
            .with("name", Value::from(title).with_names(name))
            .with("glmnet.fit", fit)
            .with_some("fit.preval", kept)
            .with_some("foldid", keeps.then_some(&fold_numbers))
            .with("lambda.min", lambdas[best])
            .with("lambda.1se", lambdas[simplest])
            .with("index", Value::matrix([best + 1, simplest + 1], 2, 1).with_dimnames(["min", "1se"], "Lambda"))
            .class("cv.glmnet"))
    })
}

fn print(r: &Interp, args: &mut Args) -> Result {
    let validation = args.value("x")?;
    print_call(r, validation)?;
    outln!(r, "Measure: {} \n", validation.require("name")?.label_at(0));
    let index = validation.require("index")?.clone().without_attributes();
    let chosen = |name: &str| r.call("[", args![validation.require(name)?, &index]).map(Value::without_attributes);
    let table = Record::new()
        .with("Lambda", chosen("lambda")?)
        .with("Index", &index)
        .with("Measure", chosen("cvm")?)
        .with("SE", chosen("cvsd")?)
        .with("Nonzero", chosen("nzero")?);
    let table = table.data_frame().with_attr("row.names", ["min", "1se"]).with_class(["anova", "data.frame"]);
    r.call("print", args![table, "digits" => digits_of(r, args)?])
}
