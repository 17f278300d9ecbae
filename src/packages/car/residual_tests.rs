//! Tests on residuals: Bonferroni's for outliers, and Durbin and Watson's with a bootstrap p-value.

use crate::eval::prelude::*;
use crate::numeric::distributions::{Student, normal_cdf};
use crate::numeric::hypothesis::durbin_watson::statistic;
use crate::numeric::linalg::dot;
use crate::numeric::rounding::signif;
use crate::packages::modelling::{Model, Regression, number_in, shown};
use crate::packages::stats::diagnostics::{Cases, largest};
use crate::packages::stats::distributions::with_stream;
use crate::packages::stats::glm::has_fixed_dispersion;

declare!(
    builtin("outlierTest", "model, cutoff = 0.05, n.max = 10, order = TRUE, labels, ...", outlier_test)
        .help("Bonferroni tests of the largest studentised residuals.", "outlierTest(lm(dist ~ speed, cars))"),
    builtin("print.outlierTest", "x, digits = 5, ...", print_outliers).invisible(),
    builtin(
        "durbinWatsonTest",
        "model, max.lag = 1, simulate = TRUE, reps = 1000, method = c(\"resample\", \"normal\"), \
         alternative = c(\"two.sided\", \"positive\", \"negative\"), ...",
        durbin_watson
    )
    .also("dwt")
    .help("Tests residuals for autocorrelation.", "durbinWatsonTest(lm(dist ~ speed, cars), reps = 100)"),
    builtin("print.durbinWatsonTest", "x, ...", print_durbin_watson).invisible(),
);

/// The two-sided p-value of each studentised residual.
pub(super) fn outlier_p_values(cases: &Cases, residuals: &[f64]) -> Vec<f64> {
    let (is_normal, student) = (cases.is_glm() && has_fixed_dispersion(&cases.fit), Student::new(cases.df - 1.0));
    residuals
        .iter()
        .map(|&value| if is_normal { 2.0 * normal_cdf(-value.abs()) } else { student.two_sided(value) })
        .collect()
}

fn outlier_test(r: &Interp, args: &mut Args) -> Result {
    let (cases, cutoff) = (Cases::of(r, args.value("model")?)?, args.real("cutoff")?);
    let residuals = cases.measure("rstudent")?;
    let (p_values, mut ranked) = (outlier_p_values(&cases, &residuals), largest(&residuals, residuals.len()));
    let adjusted: Vec<f64> = p_values.iter().map(|p| p * ranked.len() as f64).collect();
    let significant = ranked.iter().filter(|&&at| adjusted[at] <= cutoff).count();
    ranked.truncate(significant.max(1));
    if !args.flag("order")? {
        ranked.sort_unstable();
    }
    ranked.truncate(args.real("n.max")? as usize);
    let (rows, labels) =
        (Positions::from(ranked), if args.has("labels") { args.texts("labels")?.to_vec() } else { cases.labels });
    let column = |values: &[f64]| Value::from(rows.gather(values)).with_names(rows.gather(&labels));
    let capped: Vec<f64> = adjusted.iter().map(|&p| if p > 1.0 { NA_REAL } else { p }).collect();
    let test =
        Record::new().with("rstudent", column(&residuals)).with("p", column(&p_values)).with("bonf.p", column(&capped));
    Ok(test.with("signif", significant > 0).with("cutoff", cutoff).class("outlierTest"))
}

fn print_outliers(r: &Interp, args: &mut Args) -> Result {
    let (test, digits) = (args.value("x")?, args.real("digits")?);
    if !test.require("signif")?.is_true() {
        outln!(
            r,
            "No Studentized residuals with Bonferroni p < {}\nLargest |rstudent|:",
            shown(r, number_in(test, "cutoff")?)
        );
    }
    let rounded =
        |name: &str| -> Result { Ok(test.require(name)?.reals()?.iter().map(|&p| signif(p, digits)).collect()) };
    let residuals = test.require("rstudent")?;
    let table = Record::new()
        .with("rstudent", residuals.clone().without_attributes())
        .with("unadjusted p-value", rounded("p")?);
    r.print(
        &table.with("Bonferroni p", rounded("bonf.p")?).data_frame().with_attr("row.names", residuals.names_value()),
    )?;
    args.take("x")
}

fn durbin_watson(r: &Interp, args: &mut Args) -> Result {
    let (model, lags) = (args.value("model")?, 1..=args.count("max.lag")?);
    let residuals = if model.is_list() { r.call("residuals", args![model])? } else { model.clone() }.into_reals()?;
    if residuals.iter().any(|residual| residual.is_nan()) {
        bail!("residuals include missing values");
    } else if !(1..residuals.len()).contains(lags.end()) {
        bail!("'max.lag' must be at least 1, and less than the number of residuals");
    }
    let observed: Vec<f64> = lags.clone().map(|lag| statistic(&residuals, lag)).collect();
    if !model.is_list() {
        return Ok(observed.into());
    }
    let correlation =
        |lag: usize| dot(&residuals[..residuals.len() - lag], &residuals[lag..]) / dot(&residuals, &residuals);
    let test = Record::new().with("r", lags.map(correlation).collect::<Value>()).with("dw", &observed[..]);
    if !args.flag("simulate")? {
        return Ok(test.class("durbinWatsonTest"));
    }
    let qr = Regression { weights: None, ..Regression::of(&Model::of_fit(r, model)?)? }.decompose();
    let (repeats, is_normal, rows) = (args.repetitions("reps")?, args.choice("method")? == "normal", residuals.len());
    let mut below = vec![0.0; observed.len()];
    for _ in 0..repeats {
        crate::numeric::check_interrupt()?;
        let mut errors = with_stream(r, |stream| match is_normal {
            true => stream.normals(rows),
            false => (0..rows).map(|_| residuals[stream.index(rows)]).collect(),
        })?;
        qr.residuals(&mut errors);
        (1..)
            .zip(&observed)
            .zip(&mut below)
            .for_each(|((lag, &own), count)| *count += f64::from(statistic(&errors, lag) < own));
    }
    let alternative = args.choice("alternative")?;
    let p_value = |share: f64| match alternative {
        "positive" => share,
        "negative" => 1.0 - share,
        _ => 2.0 * share.min(1.0 - share),
    };
    let p_values: Value = below.iter().map(|count| p_value(count / repeats as f64)).collect();
    Ok(test.with("p", p_values).with("alternative", alternative).class("durbinWatsonTest"))
}

fn print_durbin_watson(r: &Interp, args: &mut Args) -> Result {
    let test = args.value("x")?;
    let lags = test.require("dw")?.len();
    let columns = args!["lag" => Value::range(1, lags), "Autocorrelation" => test.require("r")?, "D-W Statistic" => test.require("dw")?];
    let table = r.call("cbind", columns.into_iter().chain(test.field("p").map(|p| Arg::named("p-value", p))))?;
    let headings = table.column_names();
    r.print(&table.with_dimnames(vec![Text::EMPTY; lags], headings))?;
    let relation = match test.field("alternative").and_then(Value::as_str) {
        Some("positive") => " > ",
        Some("negative") => " < ",
        Some(_) => " != ",
        None => "",
    };
    outln!(r, " Alternative hypothesis: rho{}{relation}0", if lags > 1 { "[lag]" } else { "" });
    args.take("x")
}
