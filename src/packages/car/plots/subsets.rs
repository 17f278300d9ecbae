//! `subsets`: the best subsets of `regsubsets`, each written where its size meets its merit.

use super::marks::open;
use crate::eval::prelude::*;
use crate::packages::graphics::Options;
use crate::packages::stats::diagnostics::Cloud;

declare!(
    builtin(
        "subsets",
        "object, names, abbrev = 1, min.size = 1, max.size = Inf, legend = \"interactive\", \
         statistic = c(\"bic\", \"cp\", \"adjr2\", \"rsq\", \"rss\"), las, cex.subsets = 1, ...",
        subsets
    )
    .help(
        "Plots the subsets that regsubsets found.",
        "subsets(leaps::regsubsets(mpg ~ wt + hp + qsec, mtcars), legend = FALSE)"
    )
);
fn subsets(r: &Interp, args: &mut Args) -> Result {
    let (summary, statistic) = (r.call("summary", args![args.value("object")?])?, args.choice("statistic")?);
    let (which, merits) = (summary.require("which")?, summary.require(statistic)?.reals()?);
    let (all, flags) = (which.column_names().unwrap_or_default(), which.logicals()?);
    let columns: Vec<usize> = (0..which.ncol()).filter(|&at| all.label_at(at) != "(Intercept)").collect();
    let short = match args.given("names") {
        Some(names) => names.clone(),
        None => r.call("abbreviate", args![&all, "minlength" => args.value("abbrev")?])?,
    };
    let skipped = short.len().saturating_sub(columns.len());
    let short = Positions::Span(skipped..skipped + columns.len()).gather(short.strings());
    let (mut sizes, mut heights, mut labels) = (Vec::new(), Vec::new(), Vec::new());
    for (row, &merit) in merits.iter().enumerate().take(which.nrow()) {
        let used = columns.iter().zip(&short).filter(|(column, _)| flags[**column * which.nrow() + row] == 1);
        let used: Vec<&str> = used.map(|(_, name)| name.as_str()).collect();
        if (args.real("min.size")?..=args.real("max.size")?).contains(&(used.len() as f64)) {
            sizes.push(used.len() as f64);
            heights.push(merit);
            labels.push(used.join("-"));
        }
    }
    let options = Options::all(args).or("xlab", "Subset Size").or("ylab", format!("Statistic: {statistic}"));
    open(r, &options.with("grid", false), Cloud { x: &sizes, y: &heights })?;
    let (low, high) = crate::numeric::descriptive::extremes(&sizes);
    for ((size, height), label) in sizes.into_iter().zip(heights).zip(labels) {
        let justification = if high > low { (size - low) / (high - low) } else { 0.5 };
        r.call("text", args![size, height, label, "adj" => justification, "cex" => args.value("cex.subsets")?])?;
    }
    let (place, full) = (args.value("legend")?, all.select(&columns.into()));
    if place.is_false() {
        return Ok(Record::new().with("Abbreviation", short).data_frame().with_attr("row.names", full));
    }
    let key: Value = short.iter().zip(full.strings()).map(|(short, full)| format!("{short}: {full}")).collect();
    let place = match place.as_str() {
        None if place.is_numeric() && place.len() == 2 => args![place.element(0), place.element(1)],
        None | Some("interactive") => {
            args![if matches!(statistic, "adjr2" | "rsq") { "bottomright" } else { "topright" }]
        }
        Some(corner) => args![corner],
    };
    Options::default().with("legend", key).with("xpd", true).call(r, "legend", place)?;
    args.invisibly(Value::Null)
}
