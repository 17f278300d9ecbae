//! `glmnet`: the path as R's list.

use super::problem::{FORMALS, Problem};
use crate::eval::prelude::*;
use crate::format::deparse_lines;
use crate::numeric::elastic_net::{self, Family, Path, Stop};
use crate::numeric::linalg::Matrix;
use crate::numeric::rounding::{round, signif};
use crate::packages::matrix::sparse;
use crate::packages::modelling::digits_of;

declare!(
    builtin("glmnet", FORMALS, |r, args| {
        let problem = Problem::from_args(r, args)?;
        let path = problem.with_sample(|sample| Ok(elastic_net::path(sample, &problem.settings)?))?;
        describe(&problem, &path, args.matched_call())
    })
    .help(
        "The lasso, ridge or elastic net along a path of penalties.",
        "coef(glmnet(as.matrix(swiss[-1]), swiss$Fertility), s = 1)"
    ),
    builtin("print.glmnet", "x, digits, ...", print).invisible(),
    builtin("deviance.glmnet", "object, ...", |r, args| {
        let fit = args.value("object")?;
        r.call("*", args![r.call("-", args![1.0, fit.require("dev.ratio")?])?, fit.require("nulldev")?])
    }),
);

pub fn step_names(count: usize) -> Value {
    (0..count).map(|step| format!("s{step}")).collect()
}

pub fn describe(problem: &Problem, path: &Path, call: Value) -> Result {
    let (steps, size, family) = (&path.steps, problem.x.ncol(), problem.settings.family);
    check_length::<f64>(size as f64 * steps.len() as f64 * problem.class_names.len().max(1) as f64)?;
    let (labels, classes) = (step_names(steps.len()), &problem.class_names);
    let names = problem.x.dimnames_at(1).cloned().unwrap_or_else(|| (1..=size).map(|at| format!("V{at}")).collect());
    let beta = |class: usize| {
        let mut values = Matrix::zeros(size, steps.len());
        for (at, step) in steps.iter().enumerate() {
            step.classes[class].1.iter().for_each(|&(column, value)| values[(column, at)] = value);
        }
        sparse(Value::from(values).with_dimnames(&names, &labels))
    };
    let each = steps.iter().flat_map(|step| &step.classes);
    let intercepts = Value::from_iter(each.clone().map(|class| class.0));
    let fit = if family == Family::Multinomial {
        let by_class =
            |values: Value| Value::matrix(values, classes.len(), steps.len()).with_dimnames(classes, &labels);
        Record::new()
            .with("a0", by_class(intercepts))
            .with("beta", Value::list((0..classes.len()).map(beta)).with_names(classes))
            .with("dfmat", by_class(each.map(|class| class.1.len() as f64).collect()))
    } else {
        Record::new().with("a0", intercepts.with_names(&labels)).with("beta", beta(0))
    };
    let class = match family {
        Family::Gaussian => "elnet",
        Family::Binomial => "lognet",
        Family::Poisson => "fishnet",
        Family::Multinomial => "multnet",
    };
    Ok(fit
        .with("df", Value::from_iter(steps.iter().map(|step| step.used_columns())))
        .with("dim", [size, steps.len()])
        .with("lambda", Value::from_iter(steps.iter().map(|step| step.lambda)))
        .with("dev.ratio", Value::from_iter(steps.iter().map(|step| step.explained)))
        .with("nulldev", path.null_deviance)
        .with("npasses", path.passes as i32)
        .with("jerr", report_stop(path))
        .with("offset", problem.has_offset)
        .with_some("classnames", classes)
        .with_some("grouped", (family == Family::Multinomial).then_some(false))
        .with("call", call)
        .with("nobs", problem.x.nrow() as i32)
        .class([class, "glmnet"])
        .with_attr("training", problem.training()))
}

/// Warns if the path ended early, and gives R's code for the reason.
pub fn report_stop(path: &Path) -> i32 {
    let (reason, code) = match path.stop {
        Some(Stop::NoConvergence) => ("Convergence not reached after maxit iterations", 0),
        Some(Stop::TooManyActive) => ("Number of nonzero coefficients along the path exceeds pmax", 10_000),
        Some(Stop::Saturated) => ("All fitted probabilities are numerically 0 or 1", 20_000),
        _ => return 0,
    };
    let at = path.steps.len() as i32 + 1;
    warn(format!("{reason} at lambda number {at}; solutions for larger lambdas returned"));
    -code - at
}

pub fn print_call(r: &Interp, fit: &Value) -> Result<()> {
    outln!(r, "\nCall:  {} \n", deparse_lines(fit.require("call")?, 60).join(" "));
    Ok(())
}

fn print(r: &Interp, args: &mut Args) -> Result {
    let (fit, digits) = (args.value("x")?, digits_of(r, args)?);
    print_call(r, fit)?;
    let table = Record::new()
        .with("Df", fit.require("df")?)
        .with(
            "%Dev",
            Value::from_iter(fit.require("dev.ratio")?.reals()?.iter().map(|share| round(100.0 * share, 2.0))),
        )
        .with(
            "Lambda",
            Value::from_iter(fit.require("lambda")?.reals()?.iter().map(|&lambda| signif(lambda, digits as f64))),
        );
    r.call("print", args![table.data_frame().with_class(["anova", "data.frame"])])
}
