//! `fitdistr`: a distribution's parameters by maximum likelihood.

use crate::eval::prelude::*;
use crate::format::formatted;
use crate::numeric::descriptive::{interquartile_range, median, variance};
use crate::numeric::linalg::Matrix;
use crate::numeric::summation::mean;
use crate::packages::modelling::{print_cells, with_defaults};

declare!(
    builtin("fitdistr", "x, densfun, start, ...", fit)
        .help("Fits a distribution to a sample.", "fitdistr(precip, 'weibull')"),
    builtin("print.fitdistr", r#"x, digits = getOption("digits"), ..."#, print).invisible(),
    builtin("coef.fitdistr", "object, ...", |_, args| args.value("object")?.dollar("estimate")),
    builtin("vcov.fitdistr", "object, ...", |_, args| args.value("object")?.dollar("vcov")),
    builtin("logLik.fitdistr", "object, ...", |_, args| {
        let fit = args.value("object")?;
        let value = fit.dollar("loglik")?.with_attr("nobs", fit.field("n"));
        Ok(value.with_attr("df", fit.require("estimate")?.len()).with_class("logLik"))
    }),
);

/// The names that `densfun` may have, with their densities.
const DENSITIES: [(&str, &str); 15] = [
    ("beta", "dbeta"),
    ("cauchy", "dcauchy"),
    ("chi-squared", "dchisq"),
    ("exponential", "dexp"),
    ("f", "df"),
    ("gamma", "dgamma"),
    ("geometric", "dgeom"),
    ("log-normal", "dlnorm"),
    ("lognormal", "dlnorm"),
    ("logistic", "dlogis"),
    ("negative binomial", "dnbinom"),
    ("normal", "dnorm"),
    ("poisson", "dpois"),
    ("t", "function(x, m, s, df, log) dt((x - m)/s, df, log = TRUE) - log(s)"),
    ("weibull", "dweibull"),
];

fn fit(r: &Interp, args: &mut Args) -> Result {
    let x = args.reals("x")?;
    if x.is_empty() || !args.value("x")?.is_numeric() {
        bail!("'x' must be a non-empty numeric vector");
    } else if !x.iter().all(|value| value.is_finite()) {
        bail!("'x' contains missing or infinite values");
    }
    let name = args.value("densfun")?.as_str().map(str::to_lowercase).unwrap_or_default();
    let density = match DENSITIES.iter().find(|(known, _)| *known == name) {
        Some((_, code)) => r.eval_text(code, &Env::base())?,
        None if name.is_empty() => args.function("densfun")?,
        None => bail!("unsupported distribution"),
    };
    let needs_positive = matches!(&name[..], "log-normal" | "lognormal" | "weibull");
    if needs_positive && x.iter().any(|&value| value <= 0.0) {
        bail!("need positive values to fit a {name} distribution");
    } else if matches!(&name[..], "gamma" | "exponential") && x.iter().any(|&value| value < 0.0) {
        bail!("{name} values must be >= 0");
    }
    let env = Env::from_list(&Record::new().with("x", &x[..]).with("density", &density).build(), &Env::base());
    let takes_log = r.call("formals", args![r.call("args", args![&density])?])?.position_of("log").is_some();
    let terms = if takes_log {
        "do.call(density, c(list(x), par, fixed, log = TRUE))"
    } else {
        "log(do.call(density, c(list(x), par, fixed)))"
    };
    let misfit = r.eval_text(&format!("function(par) -sum({terms})"), &env)?;
    let is_for_optim = |arg: &Arg| matches!(arg.label(), "lower" | "upper" | "method" | "control" | "gr");
    let (settings, fixed): (Vec<Arg>, Vec<Arg>) = args.dots().iter().cloned().partition(is_for_optim);
    env.set("fixed", Arg::to_list(&fixed));
    let (estimate, covariance, least) = match closed_form(&name, &x) {
        Some(_) if args.has("start") || !fixed.is_empty() => {
            bail!("supplying pars for the {name} distribution is not supported")
        }
        Some(parameters) => {
            let estimate = named(parameters.iter().map(|&(name, value, _)| (name, value)));
            let entry =
                |row: usize, column: usize| if row == column { parameters[row].2 / x.len() as f64 } else { 0.0 };
            let covariance = Value::from(Matrix::from_fn(parameters.len(), parameters.len(), entry));
            let least = r.apply(&misfit, args![&estimate])?;
            (estimate, covariance, least)
        }
        None => {
            let start = match args.optional("start")? {
                Some(given) => r.call("unlist", args![given])?,
                None => named(
                    moment_start(&name, &x).into_iter().filter(|(own, _)| fixed.iter().all(|arg| arg.label() != *own)),
                ),
            };
            let scales =
                (name == "gamma" && !args.has("start") && start.len() == 2).then(|| [1.0, mean(&x) / variance(&x)]);
            let best = search(r, &misfit, start, settings, scales)?;
            (best.dollar("par")?, r.call("solve", args![best.require("hessian")?])?, best.dollar("value")?)
        }
    };
    let names: Value = estimate.names_value().into();
    let errors = r.call("sqrt", args![r.call("diag", args![&covariance])?])?.with_names(&names);
    let fit = Record::new()
        .with("estimate", estimate)
        .with("sd", errors)
        .with("vcov", covariance.with_dimnames(&names, &names));
    let log_likelihood = -least.real_or_na();
    Ok(match closed_form(&name, &x) {
        Some(_) => fit.with("n", x.len()).with("loglik", log_likelihood),
        None => fit.with("loglik", log_likelihood).with("n", x.len()),
    }
    .class("fitdistr"))
}

fn named(parameters: impl Iterator<Item = (&'static str, f64)>) -> Value {
    let (names, values): (Vec<&str>, Vec<f64>) = parameters.unzip();
    Value::from(values).with_names(names)
}

fn logarithms(x: &[f64]) -> Vec<f64> {
    x.iter().map(|value| value.ln()).collect()
}

/// Each parameter's name, estimate, and variance times the size of the sample.
fn closed_form(name: &str, x: &[f64]) -> Option<Vec<(&'static str, f64, f64)>> {
    let normal = |x: &[f64], [centre, spread]: [&'static str; 2]| {
        let square = variance(x) * (x.len() as f64 - 1.0) / x.len() as f64;
        vec![(centre, mean(x), square), (spread, square.sqrt(), square / 2.0)]
    };
    let (average, chance) = (mean(x), 1.0 / (1.0 + mean(x)));
    Some(match name {
        "normal" => normal(x, ["mean", "sd"]),
        "log-normal" | "lognormal" => normal(&logarithms(x), ["meanlog", "sdlog"]),
        "poisson" => vec![("lambda", average, average)],
        "exponential" => vec![("rate", average.recip(), average.powi(-2))],
        "geometric" => vec![("prob", chance, chance * chance * (1.0 - chance))],
        _ => return None,
    })
}

/// A first guess from moments or quartiles; empty where the user must give one.
fn moment_start(name: &str, x: &[f64]) -> Vec<(&'static str, f64)> {
    let (average, square, half_range) = (mean(x), variance(x), interquartile_range(x, 7) / 2.0);
    match name {
        "gamma" => vec![("shape", average * average / square), ("rate", average / square)],
        "negative binomial" if square > average => {
            vec![("size", average * average / (square - average)), ("mu", average)]
        }
        "negative binomial" => vec![("size", 100.0), ("mu", average)],
        "cauchy" | "logistic" => vec![("location", median(x)), ("scale", half_range)],
        "t" => vec![("m", median(x)), ("s", half_range), ("df", 10.0)],
        "weibull" => {
            // The logarithm of a Weibull variable has an extreme value distribution.
            let logs = logarithms(x);
            let shape = 1.2 / variance(&logs).sqrt();
            vec![("shape", shape), ("scale", (mean(&logs) + 0.572 / shape).exp())]
        }
        _ => Vec::new(),
    }
}

fn search(r: &Interp, misfit: &Value, start: Value, settings: Vec<Arg>, scales: Option<[f64; 2]>) -> Result {
    if start.is_empty() || start.names().is_none() {
        bail!("'start' must be a named list");
    }
    let is_bounded = settings.iter().any(|arg| matches!(arg.label(), "lower" | "upper"));
    let method = if is_bounded {
        "L-BFGS-B"
    } else if start.len() > 1 {
        "BFGS"
    } else {
        "Nelder-Mead"
    };
    let defaults = args!["method" => method, "control" => Record::new().with_some("parscale", scales)];
    let best = r.call("optim", with_defaults(args![start, misfit, "hessian" => true], &settings, defaults))?;
    if best.require("convergence")?.as_real() != Some(0.0) {
        bail!("optimization failed");
    }
    Ok(best)
}

fn print(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    let table = r.call("rbind", args![fit.require("estimate")?, fit.require("sd")?])?;
    let texts = formatted(&table, args.count("digits")?.clamp(1, 22));
    let brackets = [[" ", " "], ["(", ")"]].into_iter().cycle();
    let cells: Vec<String> =
        texts.strings().iter().zip(brackets).map(|(text, [open, close])| format!("{open}{text}{close}")).collect();
    let width = cells.first().map_or(0, String::len);
    let names = fit.require("estimate")?.names().unwrap_or_default().iter();
    let centred: Value =
        names.map(|name| format!("{} {name} ", " ".repeat(width.saturating_sub(name.len()) / 2))).collect();
    print_cells(r, Value::matrix(cells, 2, table.ncol()).with_dimnames(["", ""], centred), false)?;
    args.take("x")
}
