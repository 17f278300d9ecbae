//! `Boot`: the bootstrap of a regression, and the methods that car gives to any bootstrap.

use crate::eval::prelude::*;
use crate::formula::{environment_of, make_formula, sides};
use crate::numeric::descriptive::{extremes, median, standard_deviation};
use crate::numeric::summation::mean;
use crate::packages::graphics::Options;
use crate::packages::modelling::{interval_table, with_defaults};

/// The call that R's result holds.
const CALL: &str =
    "quote(boot::boot(data = dd, statistic = boot.f, R = R, .fn = f, parallel = p_type, ncpus = ncores, cl = cl2))";

declare!(
    builtin(
        "Boot",
        "object, f = coef, labels = names(f(object)), R = 999, method = c(\"case\", \"residual\"), ncores = 1, ...",
        boot
    )
    .help("Refits a model to resamples of its rows or its residuals.", "summary(Boot(lm(dist ~ speed, cars), R = 20))"),
    builtin(".Boot", "data, indices, fit, f, fitted = NULL, residuals = NULL", replicate)
        .help("The statistic of Boot for one resample.", ".Boot(NULL, 1:10, lm(dist ~ speed, cars), coef)"),
    builtin("summary.boot", "object, parm, high.moments = FALSE, extremes = FALSE, ...", summary),
    builtin("print.summary.boot", "x, digits = max(getOption(\"digits\") - 2, 3), ...", |r, args| {
        let mut table = args.value("x")?.clone().with_class("data.frame");
        let counts = table.require("R")?.reals()?.into_owned();
        if counts.len() > 1 && counts.iter().all(|&count| count == counts[0]) {
            outln!(r, "\nNumber of bootstrap replications R = {} ", counts[0]);
            table = r.call("[", args![table, -1])?;
        }
        r.call("print", args![table, "digits" => args.value("digits")?])?;
        args.take("x")
    })
    .invisible(),
    builtin(
        "confint.boot",
        "object, parm, level = 0.95, type = c(\"bca\", \"norm\", \"basic\", \"perc\"), ...",
        intervals
    )
    .also("Confint.boot"),
    builtin("print.confint.boot", "x, ...", |r, args| {
        let table = args.value("x")?;
        outln!(
            r,
            "Bootstrap {} confidence intervals\n",
            table.attr("type").and_then(Value::as_str).unwrap_or_default()
        );
        r.print(&table.clone().with_attributes(table.attributes().shape()))?;
        args.take("x")
    })
    .invisible(),
    builtin("vcov.boot", "object, use = \"complete.obs\", ...", |r, args| {
        r.call("cov", args![args.value("object")?.require("t")?, "use" => args.value("use")?])
    }),
    builtin("hist.boot", "x, parm, ...", histograms).invisible(),
);

fn boot(r: &Interp, args: &mut Args) -> Result {
    let (fit, statistic) = (args.value("object")?, args.function("f")?);
    if fit.field("na.action").is_some()
        || fit.require("call")?.as_call().is_none_or(|call| call.arg("subset").is_some())
    {
        bail!("Boot resamples the rows of the data, so the fit must use them all: leave out the others first");
    }
    let mut extras = args!["fit" => fit, "f" => &statistic];
    let fitted = r.call("fitted", args![fit])?;
    if args.choice("method")? == "residual" {
        if fit.inherits("glm") || fit.field("weights").is_some() {
            bail!("the residual bootstrap needs errors of one variance: use method = \"case\"");
        }
        extras.extend(args!["fitted" => &fitted, "residuals" => modified_residuals(r, fit)?]);
    }
    let rows = Record::new().with(".zero", Value::from_iter(std::iter::repeat_n(0, fitted.nrow()))).data_frame();
    let leading = args![rows, r.builtin(".Boot"), args.value("R")?];
    let mut result = r.call("boot", with_defaults(leading, args.dots(), extras))?;
    let (replicates, labels) = (result.require("t")?.clone(), args.value("labels")?);
    let labels = match labels.len() == replicates.ncol() {
        true => labels.clone(),
        false => (1..=replicates.ncol()).map(|at| format!("V{at}")).collect(),
    };
    result.assign_field("t", replicates.with_dimnames(Value::Null, labels))?;
    result.assign_field("t0", r.apply(&statistic, args![fit])?)?;
    result.assign_field("call", r.eval_text(CALL, args.caller())?)?;
    Ok(result)
}

/// Scaled to one variance, and centred (Davison and Hinkley 1997, algorithm 6.3).
fn modified_residuals(r: &Interp, fit: &Value) -> Result<Vec<f64>> {
    let mut residuals = r.call("residuals", args![fit])?.into_reals()?;
    if fit.inherits("lm") {
        let leverages = r.call("hatvalues", args![fit])?.into_reals()?;
        residuals.iter_mut().zip(leverages).for_each(|(residual, leverage)| *residual /= (1.0 - leverage).sqrt());
    }
    let centre = mean(&residuals);
    Ok(residuals.iter().map(|residual| residual - centre).collect())
}

/// `NA` where the resample cannot estimate what the data can.
fn replicate(r: &Interp, args: &mut Args) -> Result {
    let (fit, rows, statistic) = (args.value("fit")?, args.value("indices")?, args.function("f")?);
    let (formula, mut call) = (r.call("formula", args![fit])?, fit.require("call")?.clone());
    let env = Env::from_list(&Value::list([]), &environment_of(&formula));
    if let Some(residuals) = args.optional("residuals")? {
        env.set(".response", r.call("+", args![args.value("fitted")?, r.call("[", args![residuals, rows])?])?);
        call.assign_field(
            "formula",
            make_formula(Some(&Value::symbol(".response")), sides(&formula)?.1.clone(), &env),
        )?;
    } else {
        call.assign_field("subset", rows.clone())?;
    }
    let estimable = |fit: &Value| -> Result<usize> {
        Ok(r.call("coef", args![fit])?.reals()?.iter().filter(|value| !value.is_nan()).count())
    };
    let refit = r.eval(&call, &env)?;
    match estimable(fit)? == estimable(&refit)? {
        true => r.apply(&statistic, args![refit]),
        false => Ok(vec![NA_REAL; r.apply(&statistic, args![fit])?.len()].into()),
    }
}

/// One of the statistics that `parm` picks.
struct Statistic {
    index: usize,
    name: Text,
    original: f64,
    replicates: Vec<f64>,
}

fn chosen(result: &Value, parm: Option<&Value>) -> Result<Vec<Statistic>> {
    let (originals, table) = (result.require("t0")?.reals()?, result.require("t")?);
    let (all, names) = (table.dense()?, table.dimnames_at(1));
    let picked =
        parm.map_or(Ok(Positions::Span(0..all.columns)), |parm| Positions::resolve_within(parm, all.columns, names))?;
    let read = |index: usize| match originals.get(index).filter(|_| index < all.columns) {
        Some(&original) => Ok(Statistic {
            index,
            name: names.map_or_else(|| (index + 1).into(), |names| names.label_at(index)),
            original,
            replicates: all.view().column(index).iter().copied().filter(|value| !value.is_nan()).collect(),
        }),
        None => bail!("'parm' names a statistic that is not there"),
    };
    picked.iter().map(read).collect()
}

fn summary(r: &Interp, args: &mut Args) -> Result {
    if !r.attached().contains(&"car") {
        return r.call_default("summary", args![args.value("object")?]);
    }
    let statistics = chosen(args.value("object")?, args.given("parm"))?;
    let each =
        |measure: &dyn Fn(&[f64]) -> f64| Value::from_iter(statistics.iter().map(|own| measure(&own.replicates)));
    let moment = |x: &[f64], power: i32| {
        let (centre, spread) = (mean(x), standard_deviation(x));
        mean(&Vec::from_iter(x.iter().map(|value| ((value - centre) / spread).powi(power))))
    };
    let mut table = Record::new()
        .with("R", each(&|x| x.len() as f64))
        .with("original", Value::from_iter(statistics.iter().map(|own| own.original)))
        .with("bootBias", Value::from_iter(statistics.iter().map(|own| mean(&own.replicates) - own.original)))
        .with("bootSE", each(&standard_deviation))
        .with("bootMed", each(&median));
    if args.flag("extremes")? {
        table = table.with("bootMin", each(&|x| extremes(x).0)).with("bootMax", each(&|x| extremes(x).1));
        table.push("bootRange", each(&|x| extremes(x).1 - extremes(x).0));
    }
    if args.flag("high.moments")? {
        table = table.with("bootSkew", each(&|x| moment(x, 3))).with("bootKurtosis", each(&|x| moment(x, 4) - 3.0));
    }
    let names = Value::from_iter(statistics.iter().map(|own| own.name.clone()));
    Ok(table.class(["summary.boot", "data.frame"]).with_attr("row.names", names))
}

fn intervals(r: &Interp, args: &mut Args) -> Result {
    let (result, mut kind) = (args.value("object")?, args.choice("type")?);
    if kind == "bca" && result.require("t")?.nrow() < result.require("data")?.nrow() {
        warn("BCa method fails for this problem.  Using 'perc' instead");
        kind = "perc";
    }
    let title =
        [("norm", "normal"), ("perc", "percent")].iter().find(|names| names.0 == kind).map_or(kind, |names| names.1);
    let statistics = chosen(result, args.given("parm"))?;
    let (names, mut levels) =
        (Value::from_iter(statistics.iter().map(|own| own.name.clone())), args.reals("level")?.to_vec());
    levels.sort_by(f64::total_cmp);
    let mut columns = Vec::new();
    for level in levels {
        let mut limits = [Vec::new(), Vec::new()];
        for own in &statistics {
            let found = r.call("boot.ci", args![result, level, kind, own.index + 1])?;
            let cells = found.field(title).map_or(Ok(vec![NA_REAL; 2].into()), Value::reals)?;
            limits.iter_mut().zip(&cells[cells.len() - 2..]).for_each(|(side, limit)| side.push(*limit));
        }
        let table = interval_table(r, &names, limits.concat(), level)?;
        let side = |at: i32| r.call("[", args![&table, true, at, "drop" => false]).map(Arg::new);
        columns = [vec![side(1)?], columns, vec![side(2)?]].concat();
    }
    if args.name() == "Confint.boot" {
        columns.insert(0, Arg::named("Estimate", Value::from_iter(statistics.iter().map(|own| own.original))));
    }
    Ok(r.call("cbind", columns)?.with_attr("type", title).with_class(["confint.boot", "matrix", "array"]))
}

fn histograms(r: &Interp, args: &mut Args) -> Result {
    let (statistics, options) = (chosen(args.value("x")?, args.given("parm"))?, Options::dots(args));
    super::plots::page(r, &options, "", statistics.len(), &|at, options| {
        let Statistic { name, original, replicates, .. } = &statistics[at];
        options.parameters_and("main col").or("xlab", name).call(r, "hist", args![&replicates[..], "freq" => false])?;
        r.call("lines", args![r.call("density", args![&replicates[..]])?, "col" => "blue", "lwd" => 2])?;
        r.call("abline", args!["v" => *original, "lty" => 2, "lwd" => 2])
    })?;
    Ok(Value::Null)
}
