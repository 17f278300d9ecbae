//! Scatter plot matrices.

use super::axes::{axis, frame};
use super::formulas::Variables;
use super::window::begin;
use super::{Options, with_par};
use crate::canvas::Side;
use crate::eval::prelude::*;
use crate::packages::grdevices::finite_range;

declare!(
    builtin(
        "pairs",
        "x, labels, panel = points, ..., horInd, verInd, lower.panel = panel, upper.panel = panel, \
         diag.panel = NULL, text.panel, label.pos, line.main = 3, cex.labels = NULL, font.labels = 1, \
         row1attop = TRUE, gap = 1, log = \"\", horOdd = !row1attop, verOdd = !row1attop",
        pairs
    )
    .generic()
    .invisible()
    .help("Plots every column against every other.", "pairs(iris[1:4], col = iris$Species)"),
    builtin("pairs.formula", "formula, data = NULL, ..., subset, na.action", |r, args| {
        let variables = Variables::of(r, args, "formula")?;
        variables.options.call(r, "pairs", args![variables.table()])
    })
    .lazy("subset ...")
    .invisible(),
    builtin(
        "panel.smooth",
        "x, y, col, bg = NA, pch, cex = 1, col.smooth = 2, span = 2/3, iter = 3, ...",
        panel_smooth
    )
    .invisible()
    .help("Adds points and a lowess curve to a plot.", "pairs(trees, panel = panel.smooth)"),
);

fn panel_smooth(r: &Interp, args: &mut Args) -> Result {
    let (x, y) = (args.value("x")?.reals()?, args.value("y")?.reals()?);
    Options::all(args).parameters_and("col bg pch cex").call(r, "points", args![&x[..], &y[..]])?;
    let (x, y): (Vec<f64>, Vec<f64>) = x.iter().zip(y.iter()).filter(|(x, y)| x.is_finite() && y.is_finite()).unzip();
    if x.is_empty() {
        return Ok(Value::Null);
    }
    let curve = r.call("lowess", args![x, y, "f" => args.value("span")?, "iter" => args.value("iter")?])?;
    Options::dots(args).with("col", args.value("col.smooth")?).call(r, "lines", args![curve])
}

struct Matrix<'a, 'b> {
    args: &'a Args<'b>,
    /// What the panels are handed.
    options: Options,
    columns: Vec<Value>,
    labels: Value,
    is_log: Vec<[bool; 2]>,
}

fn pairs(r: &Interp, args: &mut Args) -> Result {
    let given = args.value("x")?;
    let table = if given.is_matrix() {
        given.clone()
    } else {
        r.call("data.matrix", args![r.call("as.data.frame", args![given])?])?
    };
    if !table.is_numeric() && table.type_of() != Type::Logical {
        bail!("non-numeric argument to 'pairs'");
    }
    let columns: Vec<Value> = table.reals()?.chunks(table.nrow().max(1)).map(Value::from).collect();
    if columns.len() < 2 {
        bail!("only one column in the argument to 'pairs'");
    }
    let numbered = || (1..=columns.len()).map(|at| Text::from(format!("var {at}"))).collect();
    let labels = args.given("labels").cloned().or(table.column_names()).unwrap_or_else(numbered);
    let log = args.value("log")?;
    let is_log = |column: usize| match log.as_str() {
        Some(letters) => ['x', 'y'].map(|letter| letters.contains(letter)),
        None => [log.reals().is_ok_and(|listed| listed.contains(&(column as f64))); 2],
    };
    let indices = |name| -> Result<Vec<usize>> {
        let chosen = args.given(name).cloned().unwrap_or_else(|| Value::range(1, columns.len()));
        let valid = |&at: &i32| (at as usize).checked_sub(1).filter(|&at| at < columns.len());
        chosen
            .integers()?
            .iter()
            .map(valid)
            .collect::<Option<_>>()
            .ok_or_else(|| Error::new(format!("invalid argument '{name}'")))
    };
    let (mut rows, across, options) = (indices("horInd")?, indices("verInd")?, Options::dots(args));
    if !args.flag("row1attop")? {
        rows.reverse();
    }
    let outer = options
        .get("oma")
        .cloned()
        .unwrap_or([4.0, 4.0, if options.get("main").is_some() { 6.0 } else { 4.0 }, 4.0].into());
    let shape = [rows.len() as f64, across.len() as f64];
    let page = args!["mfcol" => shape, "mar" => [args.real("gap")? / 2.0; 4], "oma" => outer];
    let matrix = Matrix {
        args,
        options: options.without("main oma"),
        is_log: (1..=columns.len()).map(is_log).collect(),
        columns,
        labels,
    };
    with_par(r, page, || {
        for (along, &column) in across.iter().enumerate() {
            for (down, &row) in rows.iter().enumerate() {
                matrix.panel(
                    r,
                    row,
                    column,
                    [down + 1 == rows.len(), along == 0, down == 0, along + 1 == across.len()],
                )?;
            }
        }
        let Some(main) = options.get("main") else { return Ok(Value::Null) };
        let look =
            Options::default().with("cex", options.real("cex.main", 1.2)).with("font", options.real("font.main", 2.0));
        look.with("line", args.real("line.main")?).call(r, "mtext", args![main, "outer" => true, "las" => 0])
    })
}

impl Matrix<'_, '_> {
    /// `is_outermost` tells, for each side, whether the panel is at the edge of the page.
    fn panel(&self, r: &Interp, row: usize, column: usize, is_outermost: [bool; 4]) -> Result<()> {
        let (x, y, args) = (&self.columns[column], &self.columns[row], self.args);
        let log = [("x", self.is_log[column][0]), ("y", self.is_log[row][1])]
            .map(|(letter, is_log)| if is_log { letter } else { "" });
        let ranges = [finite_range(x.reals()?.iter()), finite_range(y.reals()?.iter())];
        begin(r, &self.options.clone().with("log", log.concat()), ranges)?;
        let name = ["upper.panel", "diag.panel", "lower.panel"][(row.cmp(&column) as isize + 1) as usize];
        let function = args.optional(name)?.map(|_| args.function(name)).transpose()?;
        if function.is_none() && row != column {
            return Ok(());
        }
        frame(r, &self.options)?;
        // The axes take turns between opposite edges, so that their labels keep apart.
        let (at_bottom, at_right) =
            (column.is_multiple_of(2) != args.flag("horOdd")?, row.is_multiple_of(2) != args.flag("verOdd")?);
        for side in Side::ALL
            .into_iter()
            .filter(|&side| is_outermost[side as usize] && [at_bottom, !at_right, !at_bottom, at_right][side as usize])
        {
            axis(r, side, &self.options.parameters_and("").with("xpd", Value::NA))?;
        }
        if let Some(function) = function {
            self.options.apply(
                r,
                &function,
                [x, y].into_iter().take(if row == column { 1 } else { 2 }).map(Arg::new),
            )?;
        }
        if row == column { self.label(r, row) } else { Ok(()) }
    }

    fn label(&self, r: &Interp, at: usize) -> Result<()> {
        let args = self.args;
        if at >= self.labels.len() || args.given("text.panel").is_some_and(Value::is_null) {
            return Ok(());
        }
        r.call("par", args!["xlog" => false, "ylog" => false, "usr" => [0.0, 1.0, 0.0, 1.0]])?;
        let widest = finite_range(r.call("strwidth", args![&self.labels])?.reals()?.iter())[1];
        let (options, label) = (Options::all(args), self.labels.subset(&[(at + 1).into()], true)?);
        let height = options.real("label.pos", if options.get("diag.panel").is_some() { 5.0 / 6.0 } else { 0.5 });
        let look = Options::default()
            .with("cex", options.real("cex.labels", (0.9 / widest).clamp(0.8, 2.0)))
            .with("font", args.value("font.labels")?);
        match args.given("text.panel") {
            Some(function) => look.apply(r, function, args![0.5, height, label]),
            None => look.call(r, "text", args![0.5, height, label]),
        }
        .map(drop)
    }
}
