//! Conditioning plots (Cleveland, *Visualizing Data*, 1993).

use super::axes::{axis, frame};
use super::shapes::rectangles;
use super::window::{begin, oriented};
use super::{Options, with_par};
use crate::canvas::Side;
use crate::eval::prelude::*;
use crate::numeric::rounding::round;
use crate::packages::grdevices::{finite_range, new_figure};

declare!(
    builtin(
        "coplot",
        "formula, data, given.values, panel = points, rows, columns, show.given = TRUE, col, pch, bar.bg, xlab, \
         ylab, subscripts = FALSE, axlabels, number = 6, overlap = 0.5, xlim, ylim, ...",
        coplot
    )
    .invisible()
    .help(
        "Plots y against x for each level or interval of one or two other variables.",
        "coplot(mpg ~ wt | factor(cyl), mtcars)"
    ),
    builtin("co.intervals", "x, number = 6, overlap = 0.5", |_, args| {
        let found = intervals(&args.reals("x")?, args.real("number")?, args.real("overlap")?);
        Ok(Value::matrix(
            [0, 1].iter().flat_map(|&end| found.iter().map(move |pair| pair[end])).collect::<Value>(),
            found.len(),
            2,
        ))
    })
    .help("Overlapping intervals that hold equally many values.", "co.intervals(1:20, 3)"),
);

fn intervals(x: &[f64], number: f64, overlap: f64) -> Vec<[f64; 2]> {
    let mut sorted: Vec<f64> = x.iter().copied().filter(|value| !value.is_nan()).collect();
    sorted.sort_by(f64::total_cmp);
    let size = sorted.len() as f64 / (number * (1.0 - overlap) + overlap);
    let gap =
        finite_range(&sorted.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).collect::<Vec<_>>())[0];
    let (ranked, margin) =
        (|rank: f64| sorted.get((round(rank, 0.0) as usize).max(1) - 1), if gap.is_finite() { gap / 2.0 } else { 0.0 });
    let starts = (0..(number as usize).min(sorted.len())).map(|at| at as f64 * (1.0 - overlap) * size);
    let mut found: Vec<[f64; 2]> =
        starts.filter_map(|start| Some([ranked(1.0 + start)? - margin, ranked(size + start)? + margin])).collect();
    found.dedup();
    found
}

/// A variable that is conditioned on.
struct Given {
    name: String,
    values: Vec<f64>,
    intervals: Vec<[f64; 2]>,
    levels: Vec<Text>,
}

impl Given {
    fn new(r: &Interp, (name, mut value): (String, Value), options: &Options, at: usize) -> Result<Given> {
        if !value.is_numeric() {
            value = r.call("as.factor", args![value])?;
        }
        let setting = |name, usual| options.item(name, at).and_then(|value| value.as_real()).unwrap_or(usual);
        let (values, levels) = (value.reals()?.into_owned(), value.levels().to_vec());
        let chosen = options.get("given.values").map(|given| given.items().get(at).unwrap_or(given));
        let intervals = match chosen.filter(|chosen| chosen.is_numeric()) {
            _ if value.is_factor() => {
                (1..=levels.len()).map(|level| [level as f64 - 0.5, level as f64 + 0.5]).collect()
            }
            Some(chosen) => {
                let (ends, rows) = (chosen.reals()?, chosen.nrow());
                (0..rows).map(|row| [ends[row], ends[ends.len() - rows + row]]).collect()
            }
            None => intervals(&values, setting("number", 6.0), setting("overlap", 0.5)),
        };
        Ok(Given { name, values, intervals, levels })
    }

    fn holds(&self, interval: usize, row: usize) -> bool {
        self.intervals
            .get(interval)
            .zip(self.values.get(row))
            .is_some_and(|(&[low, high], value)| (low..=high).contains(value))
    }

    /// Draws the intervals as bars, above the panels or, if `upright`, beside them.
    fn show(&self, r: &Interp, upright: bool) -> Result<()> {
        let (count, [low, high]) = (self.intervals.len() as f64, finite_range(self.intervals.as_flattened()));
        let trim = 0.03 * (high - low);
        begin(r, &Options::default(), oriented([[low + trim, high - trim], [0.5, count + 0.5]], upright))?;
        for (at, &interval) in self.intervals.iter().enumerate() {
            let [[left, right], [bottom, top]] = oriented([interval, [at as f64 + 0.7, at as f64 + 1.3]], upright);
            rectangles(
                r,
                &Options::default().with("col", if self.levels.is_empty() { "gray80" } else { "gray95" }),
                &[[left, bottom, right, top]],
            )?;
            if let Some(level) = self.levels.get(at) {
                r.call(
                    "text",
                    args![(left + right) / 2.0, (bottom + top) / 2.0, level, "srt" => 90.0 * f64::from(upright)],
                )?;
            }
        }
        let side = if upright { Side::Right } else { Side::Top };
        if self.levels.is_empty() {
            axis(r, side, &Options::default().with("xpd", Value::NA))?;
        }
        r.call("mtext", args![format!("Given : {}", self.name), side as usize + 1, 2.5, "xpd" => Value::NA])?;
        frame(r, &Options::default())
    }
}

/// The code for y, x and the conditioning variables.
fn terms(formula: &Value) -> Option<Vec<&Value>> {
    let [y, right] = formula.call_args("~")? else { return None };
    let [x, given] = right.value.call_args("|")? else { return None };
    Some(match given.value.call_args("*").or(given.value.call_args("+")) {
        Some([a, b]) => vec![&y.value, &x.value, &a.value, &b.value],
        _ => vec![&y.value, &x.value, &given.value],
    })
}

fn coplot(r: &Interp, args: &mut Args) -> Result {
    let (options, Some(terms)) = (Options::all(args), terms(args.value("formula")?)) else {
        bail!("invalid conditioning formula")
    };
    options.warn_of("bar.bg axlabels");
    let evaluate =
        |code: &&Value| Ok((code.deparsed(), r.call("eval", args![*code, args.given("data"), args.caller().clone()])?));
    let mut variables = terms.iter().map(evaluate).collect::<Result<Vec<_>>>()?;
    let given = variables
        .split_off(2)
        .into_iter()
        .enumerate()
        .map(|(at, variable)| Given::new(r, variable, &options, at))
        .collect::<Result<Vec<_>>>()?;
    let (y, x, first) = (variables[0].1.reals()?, variables[1].1.reals()?, given[0].intervals.len());
    if given.iter().any(|given| given.values.len() != x.len()) || y.len() != x.len() {
        bail!("incompatible variable lengths");
    }
    let rows = options
        .real("rows", (first as f64 / options.real("columns", (first as f64).sqrt().ceil())).ceil())
        .clamp(1.0, 50.0) as usize;
    let (rows, columns) = given.get(1).map_or((rows, first.div_ceil(rows)), |second| (second.intervals.len(), first));
    let shown = [0, 1]
        .map(|at| at < given.len() && options.item("show.given", at).is_none_or(|shown| shown.as_flag() == Some(true)));
    let before = r.call("par", args!["mfrow"])?;
    let drawn = with_par(r, args!["mar" => [0.25; 4], "oma" => [4.5, 4.5, 4.5, 4.5]], || {
        arrange(r, rows, columns, shown)?;
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let interval = if given.len() == 1 { row * columns + column } else { column };
            if interval >= first {
                new_figure(r)?;
                continue;
            }
            begin(r, &options.parameters_and("xlim ylim"), [finite_range(x.iter()), finite_range(y.iter())])?;
            let is_in =
                |&at: &usize| given[0].holds(interval, at) && given.get(1).is_none_or(|second| second.holds(row, at));
            panel(r, args, &(0..x.len()).filter(is_in).collect::<Vec<_>>(), [&x, &y])?;
            for (side, _) in [(Side::Bottom, row == 0), (Side::Left, column == 0)]
                .into_iter()
                .filter(|(_, is_outermost)| *is_outermost)
            {
                axis(r, side, &Options::default().with("xpd", Value::NA))?;
            }
        }
        for (side, name, (usual, _)) in [(1, "xlab", &variables[1]), (2, "ylab", &variables[0])] {
            r.call("mtext", args![options.item(name, 0).unwrap_or(usual.as_str().into()), side, 3.0, "outer" => true])?;
        }
        given
            .iter()
            .zip(shown)
            .enumerate()
            .filter(|(_, (_, shown))| *shown)
            .try_for_each(|(at, (given, _))| given.show(r, at == 1))
    });
    r.call("par", args!["mfrow" => before])?;
    drawn.map(|()| Value::Null)
}

/// Lays out the panels from the bottom left, with the bars of the conditioning variables above and to the right.
fn arrange(r: &Interp, rows: usize, columns: usize, [above, beside]: [bool; 2]) -> Result {
    let (height, width, panels) = (rows + usize::from(above), columns + usize::from(beside), rows * columns);
    let figure = |cell: usize| match (height - 1 - cell % height, cell / height) {
        (row, column) if row < rows && column < columns => row * columns + column + 1,
        (_, column) if column < columns => panels + 1,
        (row, _) if row < rows => panels + 1 + usize::from(above),
        _ => 0,
    };
    let extents = |count: usize, bar: Option<usize>, panels: usize| {
        (0..count).map(|at| if Some(at) == bar { 0.3 * panels as f64 } else { 1.0 }).collect::<Value>()
    };
    let cells = Value::matrix((0..height * width).map(|cell| figure(cell) as i32).collect::<Value>(), height, width);
    r.call("layout", args![cells, extents(width, Some(columns), columns), extents(height, above.then_some(0), rows)])
}

fn panel(r: &Interp, args: &Args, rows: &[usize], variables: [&[f64]; 2]) -> Result<()> {
    r.call("grid", args!["lty" => 1])?;
    let (all, mut options) = (Options::all(args), Options::dots(args));
    for (name, usual) in [("col", "fg"), ("pch", "pch")] {
        let values = all.get(name).cloned().map_or_else(|| r.call("par", args![usual]), Ok)?;
        let chosen: Value = rows.iter().map(|&row| (row % values.len().max(1)) as i32 + 1).collect();
        options = options.with(name, r.call("[", args![values, chosen])?);
    }
    if args.flag("subscripts")? {
        options = options
            .with("subscripts", (0..variables[0].len()).map(|row| rows.binary_search(&row).is_ok()).collect::<Value>());
    }
    if !rows.is_empty() {
        options.apply(
            r,
            &args.function("panel")?,
            variables.map(|numbers| Arg::new(rows.iter().map(|&row| numbers[row]).collect::<Value>())),
        )?;
    }
    frame(r, &Options::default())
}
