//! `powerTransform`: the powers that make responses most nearly normal, by maximum likelihood (Velilla 1993).

use super::powers::Family;
use crate::eval::prelude::*;
use crate::format::{number, p_values, plural};
use crate::numeric::distributions::{Distribution, Gamma};
use crate::numeric::least_squares::Qr;
use crate::numeric::linalg::{Lu, View as MatrixView, gram};
use crate::numeric::optimise::brent;
use crate::numeric::rounding::round;
use crate::packages::base::algebra::qr_of;
use crate::packages::modelling::{Model, Request, check_finite, number_in, standard_errors};

/// Powers that are easy to interpret, in order of preference.
const CONVENIENT: [f64; 9] = [1.0, 0.0, -1.0, 0.5, 0.33, -0.5, -0.33, 2.0, -2.0];

declare!(
    builtin(
        "powerTransform",
        "object, data, subset, weights, na.action, family = \"bcPower\", start = NULL, ...",
        estimate
    )
    .lazy("subset weights")
    .help("Estimates the powers that make variables normal.", "summary(powerTransform(lm(dist ~ speed, cars)))"),
    builtin(".powerLoss", "lambda, problem", |_, args| Ok(Likelihood::of(args.value("problem")?)?
        .loss(&args.reals("lambda")?)?
        .into()))
    .help("The negative log-likelihood that powerTransform minimises.", ".powerLoss(1, powerTransform(cars$dist))"),
    builtin("testTransform", "object, lambda = rep(1, dim(object$y)[2])", |_, args| {
        likelihood_ratios(args.value("object")?, &[args.reals("lambda")?.to_vec()])
    })
    .help("Tests particular powers against the estimated ones.", "testTransform(powerTransform(cars$dist), 0.5)"),
    builtin("coef.powerTransform", "object, round = FALSE, ...", |_, args| {
        args.value("object")?.require(if args.flag("round")? { "roundlam" } else { "lambda" }).cloned()
    }),
    builtin("vcov.powerTransform", "object, ...", |_, args| {
        let (fit, names) = (args.value("object")?, args.value("object")?.require("lambda")?.names_value());
        Ok(fit.require("invHess")?.clone().with_dimnames(names, names))
    }),
    builtin("print.powerTransform", "x, ...", |r, args| {
        let powers = args.value("x")?.require("lambda")?;
        outln!(r, "Estimated transformation parameter{} ", plural(powers.len()));
        r.print(powers)?;
        args.take("x")
    })
    .invisible(),
    builtin("summary.powerTransform", "object, ...", summarise),
    builtin("print.summary.powerTransform", "x, digits = 4, ...", print_summary).invisible(),
);

/// The likelihood of the powers, with the regression and the covariance of the errors profiled out.
struct Likelihood<'a> {
    family: Family,
    qr: Qr<'a>,
    responses: Vec<Vec<f64>>,
    root_weights: Vec<f64>,
}

impl<'a> Likelihood<'a> {
    fn of(problem: &'a Value) -> Result<Self> {
        let (qr, y) = (qr_of(problem.require("xqr")?)?, problem.require("y")?);
        let root_weights: Vec<f64> = problem.require("weights")?.reals()?.iter().map(|weight| weight.sqrt()).collect();
        if y.nrow() != qr.rows || root_weights.len() != qr.rows || qr.rows <= qr.rank {
            bail!("too few rows to estimate a transformation");
        }
        let responses = y.reals()?.chunks(qr.rows).map(<[f64]>::to_vec).collect();
        Ok(Likelihood { family: Family::named(&problem.require("family")?.label_at(0))?, qr, responses, root_weights })
    }

    fn loss(&self, powers: &[f64]) -> Result<f64> {
        if powers.len() != self.responses.len() {
            bail!("hypothesized value of lambda is the wrong length");
        }
        self.loss_of(&self.responses, powers)
    }

    fn loss_of(&self, responses: &[Vec<f64>], powers: &[f64]) -> Result<f64> {
        let (mut residuals, rows) = (Vec::new(), self.qr.rows as f64);
        for (response, &power) in responses.iter().zip(powers) {
            residuals.extend(
                self.family.apply(response, power, true)?.iter().zip(&self.root_weights).map(|(y, root)| y * root),
            );
        }
        self.qr.residuals(&mut residuals);
        let products = gram(MatrixView::new(&residuals, self.qr.rows, powers.len()));
        let log_variance = Lu::new((&products).into()).log_determinant().0 - powers.len() as f64 * (rows - 1.0).ln();
        Ok(rows / 2.0 * (log_variance + ((rows - 1.0) / rows).ln()))
    }

    /// The best power for each response on its own.
    fn separate_estimates(&self) -> Result<Vec<f64>> {
        let best = |response: &[Vec<f64>]| {
            brent::minimise(&mut |power| self.loss_of(response, &[power]), (-3.0, 3.0), brent::DEFAULT_TOLERANCE)
        };
        self.responses.chunks(1).map(|response| Ok(best(response)?.x)).collect()
    }
}

/// The responses as a matrix with column names, the model matrix, and the weights.
fn variables(r: &Interp, args: &Args) -> Result<(Value, Value, Option<Vec<f64>>)> {
    let object = args.value("object")?;
    let model = if object.inherits("formula") {
        Model::new(r, object, Request::from_args(args)?)?
    } else if object.inherits("lm") {
        Model::of_fit(r, object)?
    } else {
        let table = r.call("as.matrix", args![object])?;
        let table = if object.is_matrix() || object.is_data_frame() {
            table
        } else {
            table.with_dimnames(Value::Null, args.label("object"))
        };
        let table = r.call("na.omit", args![table])?;
        check_finite(&table, "object", &Value::Null)?;
        let constant = Value::matrix(vec![1.0; table.nrow()], table.nrow(), 1);
        return Ok((table, constant, None));
    };
    if model.offset.is_some() {
        bail!("a power of the response cannot be estimated for a model with an offset");
    }
    model.numeric_response()?;
    Ok((r.call("as.matrix", args![model.response()?])?, model.x.to_value(), model.weights))
}

fn estimate(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&[])?;
    let (y, x, weights) = variables(r, args)?;
    let weights = Value::from(weights.unwrap_or_else(|| vec![1.0; y.nrow()]));
    let decomposition = r.call("qr", args![r.call("*", args![&x, r.call("sqrt", args![&weights])?])?])?;
    let name = |at: usize| y.dimnames_at(1).map(|names| names.label_at(at)).filter(|name| !name.is_empty());
    let names: Vec<Text> = (0..y.ncol()).map(|at| name(at).unwrap_or_else(|| format!("Y{}", at + 1).into())).collect();
    let problem =
        Record::new().with("family", args.value("family")?).with("xqr", decomposition).with("y", y).with("x", x);
    let problem = problem.with("weights", weights).build();
    let start = match args.optional("start")? {
        Some(start) => start.clone(),
        None => Likelihood::of(&problem)?.separate_estimates()?.into(),
    };
    let best = r.call(
        "optim",
        args![&start, r.builtin(".powerLoss"), "problem" => &problem, "method" => "L-BFGS-B", "hessian" => true],
    )?;
    if number_in(&best, "convergence")? != 0.0 {
        warn(format!("Convergence failure: return code = {}", number_in(&best, "convergence")?));
    }
    let (powers, covariance) = (best.require("par")?.reals()?, r.call("solve", args![best.require("hessian")?])?);
    let convenient = |(&power, margin): (&f64, f64)| {
        CONVENIENT.into_iter().find(|plain| (plain - power).abs() <= margin).unwrap_or(power)
    };
    let rounded: Value = powers.iter().zip(margins(&covariance)?).map(convenient).collect();
    let mut fit: Record =
        best.named_items().filter(|(name, _)| *name != "par").map(|(name, item)| (name, item.clone())).collect();
    fit = fit.with("start", start).with("lambda", Value::from(&powers[..]).with_names(&names[..]));
    fit = fit.with("roundlam", rounded.with_names(names)).with("invHess", covariance);
    Ok(problem.named_items().fold(fit, |fit, (name, item)| fit.with(name, item)).class("powerTransform"))
}

/// The half widths of the 95% Wald intervals.
fn margins(covariance: &Value) -> Result<Vec<f64>> {
    Ok(standard_errors(covariance)?.iter().map(|error| 1.96 * error).collect())
}

fn likelihood_ratios(fit: &Value, hypotheses: &[Vec<f64>]) -> Result {
    let (likelihood, best) = (Likelihood::of(fit)?, number_in(fit, "value")?);
    let df = likelihood.responses.len();
    let statistics: Vec<f64> =
        hypotheses.iter().map(|powers| Ok(2.0 * (likelihood.loss(powers)? - best))).collect::<Result<_>>()?;
    // As in R, which takes the complement, p-values near the machine's precision are coarse.
    let p_value =
        |&statistic: &f64| p_values(&[1.0 - Gamma::chi_squared(df as f64).cdf(statistic)], 5, f64::EPSILON).concat();
    let label = |powers: &Vec<f64>| {
        let powers: Vec<String> = powers.iter().map(|&power| number(round(power, 2.0), 15)).collect();
        format!("LR test, lambda = ({})", powers.join(" "))
    };
    let table = Record::new().with("LRT", &statistics[..]).with("df", vec![df as i32; statistics.len()]);
    let table = table.with("pval", statistics.iter().map(p_value).collect::<Value>()).data_frame();
    Ok(table.with_attr("row.names", hypotheses.iter().map(label).collect::<Value>()))
}

fn summarise(_: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    let (named, family, margins) =
        (fit.require("lambda")?, fit.require("family")?.label_at(0), margins(fit.require("invHess")?)?);
    let (powers, count) = (named.reals()?, named.len());
    let bound =
        |sign: f64| powers.iter().zip(&margins).map(|(power, margin)| power + sign * margin).collect::<Vec<_>>();
    let rounded = fit.require("roundlam")?.reals()?.iter().map(|&power| round(power, 2.0)).collect();
    let result = Value::matrix([powers.to_vec(), rounded, bound(-1.0), bound(1.0)].concat(), count, 4)
        .with_dimnames(named.names_value(), ["Est Power", "Rounded Pwr", "Wald Lwr Bnd", "Wald Upr Bnd"]);
    let hypotheses = [vec![0.0; count], vec![1.0; count]];
    let tests = likelihood_ratios(fit, &hypotheses[..if family == "yjPower" { 1 } else { 2 }])?;
    let label = format!(
        "{family} {} \n",
        if count == 1 { "Transformation to Normality" } else { "Transformations to Multinormality" }
    );
    let summary = Record::new().with("label", label).with("result", result).with("tests", tests);
    Ok(summary.with("family", family).class("summary.powerTransform"))
}

fn print_summary(r: &Interp, args: &mut Args) -> Result {
    let summary = args.value("x")?;
    let (result, tests) = (summary.require("result")?, summary.require("tests")?);
    r.write(summary.require("label")?.label_at(0));
    r.print(&r.call("round", args![result, args.value("digits")?])?)?;
    let headings: &[&str] = match (tests.nrow(), result.nrow()) {
        (1, 1) => &[" Likelihood ratio test that transformation parameter is equal to 0"],
        (1, _) => &[" Likelihood ratio test that all transformation parameters are equal to 0"],
        (_, 1) => &[
            "Likelihood ratio test that transformation parameter is equal to 0\n (log transformation)",
            "Likelihood ratio test that no transformation is needed",
        ],
        _ => &[
            "Likelihood ratio test that transformation parameters are equal to 0\n (all log transformations)",
            "Likelihood ratio test that no transformations are needed",
        ],
    };
    for (row, heading) in (1..).zip(headings) {
        outln!(r, "\n{heading}");
        r.print(&crate::packages::base::frames::select_rows(r, tests, &Positions::Span(row - 1..row))?)?;
    }
    args.take("x")
}
