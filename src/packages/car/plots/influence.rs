//! Plots of leverage, studentised residuals and Cook's distances.

use super::marks::{Labels, PALETTE, feature, open, paired, scatter, shown_if_any, translucent};
use super::page::Subject;
use crate::eval::abbreviated;
use crate::eval::prelude::*;
use crate::numeric::summation::mean;
use crate::packages::car::residual_tests::outlier_p_values;
use crate::packages::graphics::{Options, with_par};
use crate::packages::grdevices::finite_range;
use crate::packages::stats::diagnostics::{Cases, Cloud, largest};

declare!(
    builtin("dfbetaPlots", "model, terms = ~., intercept = FALSE, id.n = 0, ...", changes)
        .also("dfbetasPlots")
        .invisible()
        .help("Plots how much each row moves each coefficient.", "dfbetasPlots(lm(mpg ~ wt + hp, mtcars))"),
    builtin(
        "influencePlot",
        "model, scale = 10, xlab = \"Hat-Values\", ylab = \"Studentized Residuals\", id = TRUE, fill = TRUE, fill.col, \
         fill.alpha = 0.5, ...",
        bubbles
    )
    .help("Residuals against leverage, in circles that grow with influence.", "influencePlot(lm(mpg ~ wt + hp, mtcars))"),
    builtin(
        "influenceIndexPlot",
        "model, vars = c(\"Cook\", \"Studentized\", \"Bonf\", \"hat\"), id = TRUE, grid = TRUE, main = \"Diagnostic Plots\", ...",
        by_index
    )
    .also("infIndexPlot")
    .invisible()
    .help("Plots measures of influence against row numbers.", "influenceIndexPlot(lm(dist ~ speed, cars))"),
);
fn bubbles(r: &Interp, args: &mut Args) -> Result {
    let cases = Cases::of(r, args.value("model")?)?;
    let (x, y, distances) = (cases.measure("hatvalues")?, cases.measure("rstudent")?, cases.measure("cooks.distance")?);
    let options = Options::all(args)
        .with("xlab", args.value("xlab")?)
        .with("ylab", args.value("ylab")?)
        .or("fill.col", PALETTE[1]);
    let (cloud, scale) = (Cloud { x: &x, y: &y }, args.real("scale")?);
    open(r, &options.clone().with("grid", false), cloud)?;
    r.call(
        "abline",
        args!["v" => [2.0, 3.0].map(|multiple| multiple * mean(&x)), "h" => [-2.0, 0.0, 2.0], "lty" => 2],
    )?;
    let greatest = finite_range(&distances)[1];
    let shares: Vec<f64> =
        distances.iter().map(|distance| if distance.is_finite() { distance / greatest } else { 0.0 }).collect();
    let opacity = if args.flag("fill")? { args.real("fill.alpha")? } else { 0.0 };
    let shades: Vec<Value> = (0..=20)
        .map(|step| translucent(r, options.get("fill.col"), opacity * f64::from(step) / 20.0))
        .collect::<Result<_>>()?;
    let fills: Value = shares.iter().map(|share| shades[((20.0 * share) as usize).min(20)].label_at(0)).collect();
    let marks = options.parameters_and("col").with("pch", 21).with("bg", fills);
    cloud.draw(r, "points", &marks.with("cex", shares.iter().map(|share| scale * share.sqrt()).collect::<Value>()))?;
    let noteworthy = Value::list(["r".into(), x[..].into(), distances[..].into()]);
    let settings = feature(&options, "id", true).map(|settings| match settings.text("method") {
        Some("noteworthy") => settings.with("method", noteworthy),
        _ => settings.or("method", noteworthy),
    });
    let labels = Labels::new(r, settings, &cases.labels, &[])?;
    let mut chosen = labels.show(r, cloud)?;
    chosen.sort_unstable();
    let rows = Positions::from(chosen);
    let table = Record::new()
        .with("StudRes", rows.gather(&y))
        .with("Hat", rows.gather(&x))
        .with("CookD", rows.gather(&distances));
    shown_if_any(
        args,
        (!rows.is_empty()).then(|| table.data_frame().with_attr("row.names", rows.gather(&labels.names))).into(),
    )
}

fn changes(r: &Interp, args: &mut Args) -> Result {
    let (subject, measure) = (Subject::of(r, args)?, args.name().trim_end_matches("Plots"));
    let (table, labels) = (r.call(measure, args![args.value("model")?])?, &subject.cases.labels);
    let mut columns: Vec<usize> = subject.chosen_terms()?.iter().flat_map(|&term| subject.columns_of(term)).collect();
    if args.flag("intercept")? && subject.model.x.has_intercept {
        columns.insert(0, 0);
    }
    let x = Vec::from_iter((1..=labels.len()).map(|row| row as f64));
    subject.page(&format!("{measure} Plots"), columns.len(), &|at, options| {
        let name = subject.model.x.names.label_at(columns[at]);
        let y = subject.cases.keep(&table.subset(&[Value::Missing, name.clone().into()], true)?)?.into_reals()?;
        let cloud = paired(&x, &y)?;
        scatter(r, &options.clone().or("xlab", "Index").or("ylab", name), cloud)?;
        let sizes = Vec::from_iter(y.iter().map(|change| change.abs()));
        cloud.label(r, &Options::default(), &largest(&sizes, args.count("id.n")?), labels)?;
        r.call("abline", args!["h" => 0.0, "lty" => 2])
    })?;
    Ok(Value::Null)
}

fn by_index(r: &Interp, args: &mut Args) -> Result {
    let (cases, measures) = (Cases::of(r, args.value("model")?)?, args.texts("vars")?);
    let (x, options) =
        ((1..=cases.labels.len()).map(|row| row as f64).collect::<Vec<_>>(), Options::all(args).without("main"));
    let page =
        args!["mfrow" => [measures.len() as f64, 1.0], "mar" => [1.5, 4.1, 0.5, 1.1], "oma" => [3.0, 0.0, 3.0, 0.0]];
    with_par(r, page, || {
        for measure in measures.iter() {
            let (name, y) = match abbreviated(&measure.to_lowercase(), &["cook", "studentized", "bonf", "hat"]) {
                Some("cook") => ("Cook's distance", cases.measure("cooks.distance")?),
                Some("studentized") => ("Studentized residuals", cases.measure("rstudent")?),
                Some("hat") => ("hat-values", cases.measure("hatvalues")?),
                Some(_) => {
                    let p_values = outlier_p_values(&cases, &cases.measure("rstudent")?);
                    ("Bonferroni p-value", p_values.iter().map(|p| (p * x.len() as f64).min(1.0)).collect())
                }
                None => bail!("'vars' must be among \"Cook\", \"Studentized\", \"Bonf\" and \"hat\""),
            };
            let (cloud, base) = (Cloud { x: &x, y: &y }, f64::from(name.starts_with("Bonf")));
            scatter(r, &options.clone().with("xlab", "").with("ylab", name), cloud)?;
            r.call("segments", args![cloud.x, base, cloud.x, cloud.y])?;
            let sizes: Value = y.iter().map(|y| y - base).collect();
            Labels::new(r, feature(&options, "id", true).map(|id| id.or("method", sizes)), &cases.labels, &[])?
                .show(r, cloud)?;
        }
        r.call("mtext", args![args.value("main")?, "outer" => true, "line" => 1, "cex" => 1.2])?;
        r.call("mtext", args!["Index", "side" => 1, "outer" => true, "line" => 1.5])
    })
}
