//! The plot of Tukey's simultaneous intervals.

use crate::eval::prelude::*;
use crate::format::number;
use crate::packages::graphics::Options;
use crate::packages::grdevices::finite_range;

declare!(builtin("plot.TukeyHSD", "x, ...", plot_intervals).invisible());
fn plot_intervals(r: &Interp, args: &mut Args) -> Result {
    let comparisons = args.value("x")?;
    let level = comparisons.attr("conf.level").and_then(Value::as_real).unwrap_or(0.95);
    for (term, table) in comparisons.named_items() {
        let (rows, cells) = (table.nrow(), table.reals()?);
        let Some(cells) = cells.get(..3 * rows) else { bail!("'x' is not a result of TukeyHSD") };
        let heights: Vec<f64> = (1..=rows).rev().map(|row| row as f64).collect();
        let options = Options::dots(args)
            .or("main", format!("{}% family-wise confidence level\n", number(100.0 * level, 7)))
            .or("xlab", format!("Differences in mean levels of {term}"))
            .or("ylab", "");
        let frame = options.clone().with("type", "n").with("yaxt", "n");
        frame.call(r, "plot", args![finite_range(cells), [1.0, rows as f64]])?;
        options.parameters_and("").call(r, "axis", args![2, "at" => &heights[..], "labels" => table.dimnames_at(0)])?;
        r.call("abline", args!["h" => &heights[..], "lwd" => 0.5, "col" => "lightgray"])?;
        r.call("abline", args!["v" => 0, "lty" => 2, "lwd" => 0.5])?;
        let pen = options.parameters_and("col lty lwd");
        pen.call(r, "segments", args![&cells[rows..2 * rows], &heights[..], &cells[2 * rows..], &heights[..]])?;
        let shifted = |shift: f64| heights.iter().map(|height| height + shift).collect::<Value>();
        pen.call(r, "segments", args![cells, shifted(-0.1), cells, shifted(0.1)])?;
    }
    Ok(Value::Null)
}
