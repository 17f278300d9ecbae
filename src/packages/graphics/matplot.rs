//! The columns of one matrix against those of another.

use super::Options;
use super::brushes::cycled;
use super::points::series;
use super::window::{begin, finish};
use crate::eval::prelude::*;
use crate::packages::grdevices::finite_range;

const FORMALS: &str = "\
    x, y, type, lty = 1:5, lwd = 1, lend, pch = NULL, col = 1:6, cex = NULL, bg = NA, xlab = NULL, ylab = NULL, xlim \
    = NULL, ylim = NULL, log = \"\", ..., add = FALSE, verbose = FALSE";

declare!(
    builtin("matplot", FORMALS, matplot)
        .also("matlines matpoints")
        .invisible()
        .help("Plots each column of a matrix.", "matplot(1:5, VADeaths, type = \"b\")")
);
fn matplot(r: &Interp, args: &mut Args) -> Result {
    let given: Vec<&str> = ["x", "y"].into_iter().filter(|name| args.has(name)).collect();
    let Some(&last) = given.last() else { bail!("must specify at least one of 'x' and 'y'") };
    let matrix = |name| {
        args.value(name)
            .and_then(|value| if value.is_list() { r.call("as.matrix", args![value]) } else { Ok(value.clone()) })
    };
    let y = matrix(last)?;
    let (x, rows) = (if given.len() == 2 { matrix("x")? } else { Value::range(1, y.nrow()) }, y.nrow());
    if x.nrow() != rows {
        bail!("'x' and 'y' must have same number of rows");
    }
    let (x_numbers, y_numbers) = (x.reals()?, y.reals()?);
    let [across, up] = [&x_numbers, &y_numbers].map(|numbers| numbers.chunks(rows.max(1)).collect::<Vec<_>>());
    if across.len() > 1 && up.len() > 1 && across.len() != up.len() {
        bail!("'x' and 'y' must have only 1 or the same number of columns");
    }
    let mut options = Options::checked(args)
        .or("add", args.name() != "matplot")
        .or("type", if args.name() == "matlines" { "l" } else { "p" });
    options = options
        .or("xlab", (given.len() == 2).then(|| args.label("x")))
        .or("ylab", args.label(last))
        .or("lty", Value::range(1, 5));
    options = options.or("col", Value::range(1, 6)).or("pch", "1234567890abcdefghijklmnopqrstuvwxyz");
    for name in ["type", "pch"] {
        if let Some([letters]) =
            options.get(name).map(Value::strings).filter(|texts| texts.iter().all(|text| !text.is_na()))
        {
            options = options
                .clone()
                .with(name, letters.chars().map(|letter| Text::from(letter.to_string())).collect::<Value>());
        }
    }
    let range = |numbers: &[f64], letter| {
        let is_log = options.text("log").is_some_and(|log| log.contains(letter));
        finite_range(numbers.iter().filter(|&&number| !is_log || number > 0.0))
    };
    begin(r, &options, [range(&x_numbers, 'x'), range(&y_numbers, 'y')])?;
    for column in 0..across.len().max(up.len()) {
        let [x, y] = [&across, &up].map(|columns| cycled(columns, column).unwrap_or_default());
        series(r, &options.for_item("type lty lwd lend pch col cex bg", column), x, y)?;
    }
    if !options.flag("add", false) {
        finish(r, &options, &[x.clone(), Value::Null])?;
    }
    Ok(Value::Null)
}
