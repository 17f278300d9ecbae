//! The small functions of the boot package.

use crate::eval::prelude::*;
use crate::packages::graphics::with_par;
use crate::packages::modelling::{number_in, numeric_matrix};

declare!(
    builtin("glm.diag.plots", "glmfit, glmdiag = glm.diag(glmfit), ..., ret = FALSE", plots)
        .help("Four diagnostic plots of a glm.", "glm.diag.plots(glm(dist ~ speed, data = cars))"),
    builtin("logit", "p", |r, args| r.call("qlogis", args![args.value("p")?]))
        .help("The log of the odds.", "boot::logit(0.25)"),
    builtin("inv.logit", "x", |r, args| r.call("plogis", args![args.value("x")?]))
        .help("The probability that has these log odds.", "inv.logit(-1:1)"),
    builtin("corr", "d, w = rep(1, nrow(d))/nrow(d)", |r, args| {
        let pairs = r.call("[", args![numeric_matrix(r, args.value("d")?, "d")?, true, [1, 2], "drop" => false])?;
        let moments = r.call("cov.wt", args![pairs, args.value("w")?, "cor" => true, "method" => "ML"])?;
        r.call("[[", args![moments.require("cor")?, 2])
    })
    .help("The weighted correlation of two columns.", "corr(cars)"),
    builtin("glm.diag", "glmfit", diagnostics).help(
        "Standardised residuals, leverages and Cook's distances.",
        "glm.diag(glm(dist ~ speed, data = cars))$cook"
    ),
);

fn plots(r: &Interp, args: &mut Args) -> Result {
    let (fit, measures) = (args.value("glmfit")?, args.value("glmdiag")?);
    let (distances, leverages) = (measures.require("cook")?, measures.require("h")?.reals()?);
    let odds = Value::from_iter(leverages.iter().map(|leverage| leverage / (1.0 - leverage)));
    with_par(r, args!["mfrow" => [2, 2]], || {
        let predictor = fit.require("linear.predictors")?;
        r.call(
            "plot",
            args![predictor, measures.require("res")?, "xlab" => "Linear predictor", "ylab" => "Residuals"],
        )?;
        r.call("qqnorm", args![measures.require("rd")?, "main" => "", "ylab" => "Deviance residuals"])?;
        r.call("abline", args![0.0, 1.0, "lty" => 2])?;
        r.call("plot", args![odds, distances, "xlab" => "h/(1-h)", "ylab" => "Cook statistic"])?;
        r.call("plot", args![distances, "xlab" => "Case", "ylab" => "Cook statistic"])
    })?;
    if args.flag("ret")? { Ok(measures.clone()) } else { args.invisibly(Value::Null) }
}

fn diagnostics(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("glmfit")?;
    let residuals = |kind: &str| r.call("residuals", args![fit, "type" => kind]);
    let leverages = r.call("hatvalues", args![fit])?.into_reals()?;
    let scale = match r.call("family", args![fit])?.require("family")?.as_str() {
        Some("gaussian") => r.call("sigma", args![fit])?.real_or_na(),
        Some("Gamma") => {
            let (pearson, df) = (residuals("pearson")?.into_reals()?, number_in(fit, "df.residual")?);
            (pearson.iter().map(|value| value * value).sum::<f64>() / df).sqrt()
        }
        _ => 1.0,
    };
    let (deviances, rank) = (residuals("deviance")?, number_in(fit, "rank")?);
    let standardised = |values: &Value| -> Result<Vec<f64>> {
        Ok(values
            .reals()?
            .iter()
            .zip(&leverages)
            .map(|(value, leverage)| value / scale / (1.0 - leverage).sqrt())
            .collect())
    };
    let (deviance, pearson) = (standardised(&deviances)?, standardised(&residuals("pearson")?)?);
    let each = |term: &dyn Fn(f64, f64, f64) -> f64| {
        let rows = deviance.iter().zip(&pearson).zip(&leverages);
        Value::from_iter(rows.map(|((&d, &p), &h)| term(d, p, h))).with_names(deviances.names_value())
    };
    Ok(Record::new()
        .with("res", each(&|d, p, h| ((1.0 - h) * d * d + h * p * p).sqrt().copysign(d)))
        .with("rd", each(&|d, _, _| d))
        .with("rp", each(&|_, p, _| p))
        .with("cook", each(&|_, p, h| h * p * p / ((1.0 - h) * rank)))
        .with("h", &leverages[..])
        .with("sd", scale)
        .build())
}
