//! Simultaneous intervals for all differences between a term's means (Tukey 1953; Kramer 1956 for unequal groups).

use super::means::{Cells, cells_of};
use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::check_interrupt;
use crate::numeric::distributions::{Distribution, StudentizedRange, Tail};
use crate::numeric::linalg::transpose_values;
use crate::numeric::rounding::round;
use crate::packages::stats::formulas::confidence_level;
use crate::packages::stats::linear::LinearFit;

declare!(
    builtin("TukeyHSD", "x, which, ordered = FALSE, conf.level = 0.95, ...", no_method)
        .generic()
        .help("Compares all pairs of means of an aov fit.", "TukeyHSD(aov(breaks ~ tension, warpbreaks))"),
    builtin("TukeyHSD.aov", "x, which, ordered = FALSE, conf.level = 0.95, ...", intervals),
    builtin("print.TukeyHSD", "x, digits = getOption(\"digits\"), ...", print_intervals).invisible(),
);

fn intervals(r: &Interp, args: &mut Args) -> Result {
    let (fit, level) = (LinearFit::read_single(args.value("x")?)?, confidence_level(args, "conf.level")?);
    let terms = cells_of(r, &fit, true)?.1;
    if terms.is_empty() {
        return Err(
            Error::new("no factors in the fitted model").with_hint("wrap a numeric group in factor()".to_string())
        );
    }
    let labels: Value = terms.iter().map(|term| term.label.clone()).collect();
    let which = Positions::resolve(args.given("which").unwrap_or(&Value::Missing), terms.len(), Some(&labels))?;
    let chosen: Vec<&Cells> = which.iter().filter_map(|at| terms.get(at)).collect();
    if chosen.is_empty() {
        bail!("'which' specified no factors");
    } else if chosen.len() < which.len() {
        warn("'which' specified some non-factors which will be dropped");
    }
    let ordered = args.flag("ordered")?;
    let tables = chosen.into_iter().map(|term| Ok((&term.label, compare_pairs(&fit, term, level, ordered)?)));
    Ok(tables
        .collect::<Result<Record>>()?
        .class(["TukeyHSD", "multicomp"])
        .with_attr("orig.call", fit.value.field("call"))
        .with_attr("conf.level", level)
        .with_attr("ordered", ordered))
}

fn cell_name(term: &Cells, mut cell: usize) -> String {
    let level = |levels: &Value| {
        let own = levels.label_at(cell % levels.len());
        cell /= levels.len();
        own.to_string()
    };
    term.levels.items().iter().map(level).collect::<Vec<_>>().join(":")
}

fn compare_pairs(fit: &LinearFit, term: &Cells, level: f64, ordered: bool) -> Result {
    let mut cells: Vec<usize> = (0..term.values.len()).collect();
    check_length::<f64>(8.0 * (cells.len() as f64).powi(2))?;
    if ordered {
        cells.sort_by(|&a, &b| term.values[a].total_cmp(&term.values[b]));
    }
    let range = StudentizedRange { means: cells.len() as f64, df: fit.df, ranges: 1.0 };
    let (variance, critical) = (fit.sum_of_squares() / fit.df, range.quantile(level, Tail::LOWER));
    let (mut names, mut rows) = (Vec::new(), Vec::new());
    for (at, &first) in cells.iter().enumerate() {
        check_interrupt()?;
        for &second in &cells[at + 1..] {
            let difference = term.values[second] - term.values[first];
            let error = (variance / 2.0 * (term.counts[first].recip() + term.counts[second].recip())).sqrt();
            names.push(format!("{}-{}", cell_name(term, second), cell_name(term, first)));
            let row = [
                difference,
                difference - critical * error,
                difference + critical * error,
                range.survival(difference.abs() / error),
            ];
            rows.extend(if difference.is_nan() { [NA_REAL; 4] } else { row });
        }
    }
    Ok(Value::matrix(transpose_values(&rows, 4, names.len()), names.len(), 4)
        .with_dimnames(names, ["diff", "lwr", "upr", "p adj"]))
}

fn print_intervals(r: &Interp, args: &mut Args) -> Result {
    let (result, digits) = (args.value("x")?, args.count("digits")?.clamp(1, 22));
    let level = result.attr("conf.level").and_then(Value::as_real).unwrap_or(NA_REAL);
    outln!(
        r,
        "  Tukey multiple comparisons of means\n    {}% family-wise confidence level",
        number(100.0 * level, r.digits())
    );
    if result.attr("ordered").is_some_and(Value::is_true) {
        outln!(r, "    factor levels have been ordered");
    }
    let call = crate::format::deparse_lines(result.attr("orig.call").unwrap_or(&Value::Null), 500).concat();
    outln!(r, "\nFit: {call}\n");
    let mut tables = Record::new();
    for (label, table) in result.named_items() {
        let mut cells = table.reals()?.into_owned();
        cells.iter_mut().skip(3 * table.nrow()).for_each(|p_value| *p_value = round(*p_value, digits as f64));
        tables.push(label, Value::from(cells).with_attributes(table.attributes().shape()));
    }
    r.print_with(&tables.build(), &r.style().digits(digits))?;
    args.take("x")
}
