//! car's shorter summaries of a fit, which take any covariance matrix.

use crate::eval::prelude::*;
use crate::format::{c_format, deparse, numbers, p_values};
use crate::numeric::distributions::{Distribution, FisherF, Student, Tail};
use crate::packages::modelling::*;
use crate::packages::stats::glm::print_deviances;
use crate::packages::stats::linear::print_estimates;

declare!(
    builtin("S", "object, brief, ...", |r, args| r
        .call("summary", with_defaults(args![args.value("object")?], args.dots(), args![])))
    .generic()
    .help("A summary of a fit, with any covariance matrix.", "S(lm(dist ~ speed, cars), vcov. = hccm)"),
    builtin(
        "S.lm",
        "object, brief = FALSE, vcov., header = TRUE, resid.summary = FALSE, adj.r2 = FALSE, ...",
        summarise
    ),
    builtin("S.glm", "object, brief = FALSE, exponentiate, vcov., header = TRUE, ...", summarise),
    builtin("print.S.lm", "x, digits = max(3, getOption(\"digits\") - 3), signif.stars, ...", print_linear).invisible(),
    builtin("print.S.glm", "x, digits = max(3, getOption(\"digits\") - 3), signif.stars, ...", print_generalised)
        .invisible(),
    builtin("brief", "object, ...", no_method)
        .generic()
        .help("A fit's estimates and errors in a few lines.", "brief(lm(dist ~ speed, cars))"),
    builtin("brief.lm", "object, digits = 3, vcov., ...", brief).also("brief.glm").invisible(),
    builtin("Confint", "object, estimate = TRUE, parm, level = 0.95, vcov., exponentiate = FALSE, ...", intervals)
        .generic()
        .help("Estimates beside their confidence limits.", "Confint(lm(dist ~ speed, cars), vcov. = hccm)"),
    builtin("sigmaHat", "object", |r, args| match args.value("object")? {
        fit if fit.inherits("glm") => Ok(number_in(&r.call("summary", args![fit])?, "dispersion")?.sqrt().into()),
        fit => r.call("sigma", args![fit]),
    })
    .generic()
    .help("The estimated standard deviation of the errors.", "sigmaHat(lm(dist ~ speed, cars))"),
);

fn has_log_link(fit: &Value) -> bool {
    fit.field("family")
        .and_then(|family| family.field("link")?.as_str())
        .is_some_and(|link| ["log", "logit"].contains(&link))
}

fn summarise(r: &Interp, args: &mut Args) -> Result {
    let (fit, is_brief) = (args.value("object")?, args.flag("brief")?);
    let mut summary = r.call("summary", args![fit])?;
    if !summary.inherits("summary.lm") && !summary.inherits("summary.glm") {
        return Ok(summary);
    }
    if args.has("vcov.") {
        let own = Estimated::of(r, fit, args.given("vcov."), &[])?;
        let is_normal =
            summary.require("coefficients")?.column_names().is_some_and(|names| names.label_at(2) == "z value");
        let df = residual_df(r, fit)?.filter(|_| !is_normal);
        summary.assign_field("coefficients", coefficient_table(&own.names[..], &own.estimates, &own.errors(), df))?;
        if let Some(test) = summary.field("fstatistic") {
            let (mut cells, names) = (test.reals()?.to_vec(), test.names_value().cloned());
            let slopes = Vec::from_iter((0..own.names.len()).filter(|&at| own.names[at] != "(Intercept)"));
            cells[0] = own.statistic(&slopes)? / slopes.len() as f64;
            summary.assign_field("fstatistic", Value::from(cells).with_names(names))?;
        }
        summary.assign_field("vcov.", args.label("vcov."))?;
    }
    summary.assign_field("header", args.flag("header")? && !is_brief)?;
    for name in ["logLik", "AIC", "BIC"] {
        summary.assign_field(name, r.call(name, args![fit])?)?;
    }
    if !fit.inherits("glm") {
        for name in ["resid.summary", "adj.r2"] {
            summary.assign_field(name, args.flag(name)?)?;
        }
    } else if args.given("exponentiate").map_or(has_log_link(fit) && !is_brief, Value::is_true) {
        let table = with_limits(r, args, fit, 0.95)?;
        summary.assign_field("exponentiated", r.call("exp", args![table])?)?;
    }
    Ok(summary.with_class(if fit.inherits("glm") { "S.glm" } else { "S.lm" }))
}

fn print_head(r: &Interp, args: &Args) -> Result<()> {
    let summary = args.value("x")?;
    let has_header = summary.require("header")?.is_true();
    if has_header {
        let call = deparse(summary.require("call")?).split_whitespace().collect::<Vec<_>>().join(" ");
        outln!(r, "Call: {}", crate::format::wrap(&call, r.width() * 9 / 10, 0, 9).join("\n"));
        if let Some(source) = summary.field("vcov.") {
            outln!(r, "Standard errors computed by {} ", source.label_at(0));
        }
    }
    if summary.field("resid.summary").is_some_and(Value::is_true) {
        let digits = digits_of(r, args)?;
        outln!(r, "\nResiduals:");
        r.print_with(&residual_quartiles(&summary.require("residuals")?.reals()?, digits), &r.style().digits(digits))?;
    }
    if has_header {
        r.write("\n");
    }
    print_estimates(r, summary, args)
}

fn print_criteria(r: &Interp, criteria: Record) -> Result<()> {
    r.print(&r.call("round", args![r.call("unlist", args![criteria])?, 2])?)?;
    r.write("\n");
    Ok(())
}

fn print_linear(r: &Interp, args: &mut Args) -> Result {
    let (summary, digits) = (args.value("x")?, digits_of(r, args)?);
    print_head(r, args)?;
    let (sigma, df) = (
        shown_rounded(r, number_in(summary, "sigma")?, digits),
        summary.require("df")?.reals()?.get(1).copied().unwrap_or(NA_REAL),
    );
    outln!(r, "\nResidual standard deviation: {sigma} on {df} degrees of freedom");
    print_missing(r, summary);
    if let [statistic, df1, df2] = summary.field("fstatistic").unwrap_or(&Value::Null).reals()?[..] {
        let short = |value: f64| c_format(&format!("%{}.{digits}g", digits + 1), value);
        out!(r, "Multiple R-squared: {}", short(number_in(summary, "r.squared")?));
        if summary.require("adj.r2")?.is_true() {
            out!(r, ",\tAdjusted R-squared: {}", short(number_in(summary, "adj.r.squared")?));
        }
        let p_value = p_values(&[FisherF { df1, df2 }.survival(statistic)], digits, f64::EPSILON).concat();
        outln!(r, "\nF-statistic: {} on {df1} and {df2} DF,  p-value: {p_value} ", short(statistic));
    }
    print_criteria(r, Record::new().with("AIC", summary.require("AIC")?).with("BIC", summary.require("BIC")?))?;
    args.take("x")
}

fn print_generalised(r: &Interp, args: &mut Args) -> Result {
    let (summary, likelihood) = (args.value("x")?, args.value("x")?.require("logLik")?);
    print_head(r, args)?;
    print_deviances(r, summary, digits_of(r, args)?)?;
    r.write("\n");
    let criteria = Record::new().with("logLik", likelihood.real_or_na()).with("df", likelihood.attr("df"));
    let texts = criteria.with("AIC", summary.require("AIC")?).with("BIC", summary.require("BIC")?).build();
    let values = r.call("round", args![r.call("unlist", args![&texts])?, 2])?.into_reals()?;
    let mut cells = numbers(&values, r.digits());
    cells[1] = values[1].to_string();
    r.print_with(&Value::from(cells).with_names(texts.names_value()), &r.style().unquoted())?;
    outln!(r, "\nNumber of Fisher Scoring iterations: {}", number_in(summary, "iter")?);
    if let Some(table) = summary.field("exponentiated") {
        outln!(r, "\nExponentiated Coefficients and Confidence Bounds");
        r.print(table)?;
    }
    r.write("\n");
    args.take("x")
}

fn brief(r: &Interp, args: &mut Args) -> Result {
    let (fit, digits) = (args.value("object")?, args.count("digits")?.clamp(1, 22));
    let own = Estimated::of(r, fit, args.given("vcov."), &[])?;
    let mut rows = args!["Estimate" => &own.estimates[..], "Std. Error" => own.errors()];
    if has_log_link(fit) {
        rows.push(Arg::named("exp(Estimate)", Value::from_iter(own.estimates.iter().map(|value| value.exp()))));
    }
    let table = r.call("rbind", rows)?;
    r.print_with(&table.clone().with_dimnames(table.row_names(), &own.names[..]), &r.style().digits(digits))?;
    let (summary, df) = (r.call("summary", args![fit])?, number_in(fit, "df.residual")?);
    let short = |name: &str| number_in(&summary, name).map(|value| numbers(&[value], digits).concat());
    if fit.inherits("glm") {
        outln!(r, "\n Residual deviance = {} on {df} df", short("deviance")?);
    } else {
        outln!(r, "\n Residual SD = {} on {df} df, R-squared = {} ", short("sigma")?, short("r.squared")?);
    }
    Ok(summary)
}

/// The estimates and the fit's own limits or, for another covariance matrix, Wald's.
fn with_limits(r: &Interp, args: &Args, fit: &Value, level: f64) -> Result {
    let own = Estimated::of(r, fit, args.given("vcov."), &[])?;
    let limits = if args.has("vcov.") {
        let df = residual_df(r, fit)?.filter(|_| !fit.inherits("glm")).unwrap_or(f64::INFINITY);
        let (multiple, errors) = (Student::new(df).quantile((1.0 + level) / 2.0, Tail::LOWER), own.errors());
        let side =
            |sign: f64| Vec::from_iter(own.estimates.iter().zip(&errors).map(|(b, error)| b + sign * multiple * error));
        interval_table(r, &own.all_names[..], [-1.0, 1.0].map(|sign| own.completed(&side(sign))).concat(), level)?
    } else {
        r.call("confint", args![fit, "level" => level])?
    };
    if limits.matrix_dim() != Some((own.all_names.len(), 2)) {
        bail!("Confint needs a fit with one set of coefficients: use confint()");
    }
    r.call("cbind", args!["Estimate" => own.completed(&own.estimates), limits])
}

fn intervals(r: &Interp, args: &mut Args) -> Result {
    let mut table = with_limits(r, args, args.value("object")?, args.real("level")?)?;
    if args.has("vcov.") {
        outln!(r, "Standard errors computed by {} ", args.label("vcov."));
    }
    if args.flag("exponentiate")? {
        outln!(r, "\nExponentiated Coefficients and Confidence Bounds");
        table = r.call("exp", args![table])?;
    }
    let columns = Value::range(if args.flag("estimate")? { 1 } else { 2 }, 2 + usize::from(args.flag("estimate")?));
    table.subset(&[args.given("parm").cloned().unwrap_or(Value::Missing), columns], false)
}
