//! Tukey's fits by medians (*Exploratory Data Analysis*, 1977): the three-group line and the two-way polish.

use crate::eval::prelude::*;
use crate::numeric::check_interrupt;
use crate::numeric::descriptive::median;
use crate::packages::base::printing::digits_argument;
use crate::packages::base::vectors::objects::as_matrix;
use crate::packages::grdevices::Coordinates;
use crate::packages::modelling::{number_in, print_call, print_numbers};

declare!(
    builtin("line", "x, y = NULL, iter = 1", line)
        .help("The line through the medians of the outer thirds of x.", "line(cars)"),
    builtin("print.tukeyline", "x, digits = max(3L, getOption(\"digits\") - 3L), ...", |r, args| {
        let fit = args.value("x")?;
        print_call(r, "\nCall:", fit.require("call")?);
        outln!(r, "\nCoefficients:");
        print_numbers(r, fit.require("coefficients")?, digits_argument(r, args)?, 2)?;
        outln!(r, "");
        args.take("x")
    })
    .invisible(),
);
fn line(r: &Interp, args: &mut Args) -> Result {
    let given = Coordinates::of(r, args)?.checked()?;
    let pairs = given.x.iter().zip(given.y.iter()).filter(|(x, y)| x.is_finite() && y.is_finite());
    let points: Vec<(f64, f64)> = pairs.map(|(&x, &y)| (x, y)).collect();
    if points.len() < 2 {
        bail!("insufficient observations");
    }
    let mut sorted: Vec<f64> = points.iter().map(|&(x, _)| x).collect();
    sorted.sort_by(f64::total_cmp);
    let cut = |thirds: usize| {
        let place = thirds * (sorted.len() - 1);
        sorted[place / 3].midpoint(sorted[place.div_ceil(3)])
    };
    let middle = |measure: &dyn Fn(f64, f64) -> f64, belongs: &dyn Fn(f64) -> bool| {
        median(&points.iter().filter(|&&(x, _)| belongs(x)).map(|&(x, y)| measure(x, y)).collect::<Vec<_>>())
    };
    let rise =
        |measure: &dyn Fn(f64, f64) -> f64| middle(measure, &|x| x >= cut(2)) - middle(measure, &|x| x <= cut(1));
    let (run, mut slope) = (rise(&|x, _| x), 0.0);
    for _ in 0..args.integer("iter")? {
        check_interrupt()?;
        slope += rise(&|x, y| y - slope * x) / run;
    }
    let intercept = middle(&|x, y| y - slope * x, &|_| true);
    let fitted = |x: f64| intercept + slope * x;
    Ok(Record::new()
        .with("call", args.call())
        .with("coefficients", [intercept, slope])
        .with("residuals", points.iter().map(|&(x, y)| y - fitted(x)).collect::<Value>())
        .with("fitted.values", points.iter().map(|&(x, _)| fitted(x)).collect::<Value>())
        .class("tukeyline"))
}

declare!(
    builtin("medpolish", "x, eps = 0.01, maxiter = 10L, trace.iter = TRUE, na.rm = FALSE", polish)
        .help("Row and column effects of a table, by sweeping out medians.", "medpolish(VADeaths)"),
    builtin("print.medpolish", "x, digits = getOption(\"digits\"), ...", print_polish).invisible(),
);

fn median_of_present(values: impl Iterator<Item = f64>) -> f64 {
    median(&values.filter(|x| !x.is_nan()).collect::<Vec<_>>())
}

/// Takes the median out of some effects, and returns it.
fn centre(effects: &mut [f64]) -> f64 {
    let middle = median_of_present(effects.iter().copied());
    effects.iter_mut().for_each(|effect| *effect -= middle);
    middle
}

fn polish(r: &Interp, args: &mut Args) -> Result {
    let table = as_matrix(r, args.value("x")?.clone())?;
    let (rows, mut cells) = (table.nrow(), table.reals()?.into_owned());
    if cells.is_empty() {
        bail!("'x' has no cells");
    } else if !args.flag("na.rm")? && cells.iter().any(|cell| cell.is_nan()) {
        bail!("'x' has missing values: give na.rm = TRUE");
    }
    let (mut overall, mut row_effects, mut column_effects) = (0.0, vec![0.0; rows], vec![0.0; table.ncol()]);
    let (most, traces, mut before) = (args.count("maxiter")?, args.flag("trace.iter")?, 0.0);
    for round in 1..=most {
        check_interrupt()?;
        for (row, effect) in row_effects.iter_mut().enumerate() {
            let middle = median_of_present(cells[row..].iter().step_by(rows).copied());
            cells[row..].iter_mut().step_by(rows).for_each(|cell| *cell -= middle);
            *effect += middle;
        }
        overall += centre(&mut column_effects);
        column_effects.iter_mut().zip(cells.chunks_mut(rows)).for_each(|(effect, column)| *effect += centre(column));
        overall += centre(&mut row_effects);
        let size: f64 = cells.iter().filter(|cell| !cell.is_nan()).map(|cell| cell.abs()).sum();
        let has_settled = size == 0.0 || (size - before).abs() < args.real("eps")? * size;
        if traces {
            let label = if has_settled { "Final".into() } else { round.to_string() };
            outln!(r, "{label}: {}", crate::format::number(size, r.digits()));
        }
        if has_settled {
            break;
        } else if round == most {
            warn(format!("medpolish() did not converge in {most} iterations"));
        }
        before = size;
    }
    Ok(Record::new()
        .with("overall", overall)
        .with("row", Value::from(row_effects).with_names(table.dimnames_at(0)))
        .with("col", Value::from(column_effects).with_names(table.dimnames_at(1)))
        .with("residuals", Value::from(cells).with_attributes(table.attributes().clone()))
        .with("name", args.label("x"))
        .class("medpolish"))
}

fn print_polish(r: &Interp, args: &mut Args) -> Result {
    let (fit, digits) = (args.value("x")?, digits_argument(r, args)?);
    let overall = crate::format::number(number_in(fit, "overall")?, r.digits());
    let name = fit.require("name")?.as_str().unwrap_or_default();
    outln!(r, "\nMedian Polish Results (Dataset: \"{name}\")\n\nOverall: {overall}");
    for (heading, part) in [("Row Effects", "row"), ("Column Effects", "col"), ("Residuals", "residuals")] {
        outln!(r, "\n{heading}:");
        let shown = if part == "residuals" { digits.saturating_sub(2).max(2) } else { digits };
        r.print_with(fit.require(part)?, &r.style().digits(shown))?;
    }
    outln!(r, "");
    args.take("x")
}
