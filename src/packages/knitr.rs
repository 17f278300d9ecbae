//! The parts of knitr that coursework uses: chunk options, `kable` and pictures from files.

use std::cell::{Cell, RefCell};

use crate::eval::prelude::*;
use crate::format::{Justify, padded, width};

/// In a report, printed text between two of these is Markdown.
pub const AS_IS: char = '\u{E000}';

#[derive(Default)]
struct Knitting {
    chunk_options: RefCell<Value>,
    is_under_way: Cell<bool>,
}

/// The options that a chunk has unless it sets its own. Asking for them starts a report.
pub fn chunk_defaults(r: &Interp) -> Value {
    r.state::<Knitting>().is_under_way.set(true);
    chunk_options(r)
}

fn chunk_options(r: &Interp) -> Value {
    let switches = ["eval", "echo", "include", "message", "warning"].into_iter().map(|name| (name, true.into()));
    let defaults = || {
        switches
            .collect::<Record>()
            .with("results", "markup")
            .with("error", false)
            .with("fig.width", 7.0)
            .with("fig.height", 5.0)
            .build()
    };
    r.state::<Knitting>().chunk_options.borrow().non_null().cloned().unwrap_or_else(defaults)
}

fn option_methods() -> Value {
    let forward = |name| Value::forwarding_to("knitr", name);
    Record::new().with("set", forward("set_chunk_options")).with("get", forward("get_chunk_options")).build()
}

declare!(
    constant("opts_chunk", option_methods)
        .also("opts_knit")
        .help("Sets or gets the options of the chunks that follow.", "opts_chunk$set(echo = FALSE)"),
    builtin("set_chunk_options", "...", set_options)
        .invisible()
        .help("What `opts_chunk$set` calls.", "set_chunk_options(fig.width = 5)"),
    builtin("get_chunk_options", "name = NULL", |r, args| match args.optional("name")? {
        Some(_) => Ok(chunk_options(r).field(args.text("name")?).into()),
        None => Ok(chunk_options(r)),
    })
    .help("What `opts_chunk$get` calls.", "get_chunk_options('echo')"),
);
fn set_options(r: &Interp, args: &mut Args) -> Result {
    let mut options = chunk_options(r);
    for arg in args.dots() {
        match arg.value.as_str() {
            Some(folder) if arg.label() == "root.dir" => _ = r.call("setwd", args![folder])?,
            _ => options.assign_field(arg.label(), &arg.value)?,
        }
    }
    r.state::<Knitting>().chunk_options.replace(options);
    Ok(Value::Null)
}

declare!(
    builtin(
        "kable",
        "x, format = \"pipe\", digits = getOption(\"digits\"), row.names = NA, col.names = NA, align = NULL, caption = NULL, \
         label = NULL, format.args = list(), escape = TRUE, booktabs = FALSE, longtable = FALSE",
        kable
    )
    .help("A matrix or data frame as a Markdown table.", "kable(head(cars, 3), caption = 'Stopping distances')"),
    builtin("include_graphics", "path", |_, args| {
        Ok(args.texts("path")?.iter().map(|path| format!("![](<{path}>)")).collect::<Value>().with_class("knitr_kable"))
    })
    .help("A picture from a file, in a report.", "include_graphics('figure.png')"),
    builtin("print.knitr_kable", "x, ...", |r, args| {
        let mark = if r.state::<Knitting>().is_under_way.get() && r.sink_depth() == 0 { AS_IS.to_string() } else { String::new() };
        out!(r, "{mark}\n\n{}{mark}", args.texts("x")?.iter().map(|line| format!("{line}\n")).collect::<String>());
        args.invisibly(args.value("x")?)
    }),
);

struct Column {
    /// The heading first.
    cells: Vec<String>,
    justify: Justify,
}

fn kable(r: &Interp, args: &mut Args) -> Result {
    let mut columns = columns(r, args)?;
    if let Some(names) = args.given("col.names").filter(|names| names.is_text()).map(Value::strings) {
        let Some(first) = columns.len().checked_sub(names.len()).filter(|&first| first <= 1) else {
            bail!("'col.names' has {} names for {} columns", names.len(), columns.len());
        };
        columns[first..].iter_mut().zip(names).for_each(|(column, name)| column.cells[0] = name.to_string());
    }
    let widths: Vec<usize> = columns
        .iter()
        .map(|column| {
            let margins = if column.justify == Justify::Centre { 2 } else { 1 };
            column.cells.iter().map(|cell| width(cell) + margins).max().unwrap_or(0)
        })
        .collect();
    let line = |cell: &dyn Fn(&Column, usize) -> String| {
        format!(
            "|{}|",
            columns.iter().zip(&widths).map(|(column, &width)| cell(column, width)).collect::<Vec<_>>().join("|")
        )
    };
    let rows = columns.first().map_or(1, |column| column.cells.len());
    let mut lines: Vec<String> =
        (0..rows).map(|row| line(&|column, width| padded(&column.cells[row], width, column.justify))).collect();
    lines.insert(
        1,
        line(&|column, width| match column.justify {
            Justify::Right => "-".repeat(width - 1) + ":",
            Justify::Centre => format!(":{}:", "-".repeat(width - 2)),
            _ => ":".to_string() + &"-".repeat(width - 1),
        }),
    );
    if args.optional("caption")?.is_some() {
        lines.splice(..0, [format!("Table: {}", args.text("caption")?), String::new()]);
    }
    Ok(Value::from(lines).with_attr("format", "pipe").with_class("knitr_kable"))
}

fn columns(r: &Interp, args: &Args) -> Result<Vec<Column>> {
    let x = args.value("x")?;
    let frame = match x.dim().map(|dim| dim.len()) {
        _ if x.is_data_frame() => x.clone(),
        Some(2) => r.call("as.data.frame", args![x.clone().with_class(Value::Null)])?,
        _ => r.call("as.data.frame", vec![Arg::new(x).written_as(Value::symbol("x"))])?,
    };
    let (digits, align) =
        (args.reals("digits")?, args.texts("align")?.iter().flat_map(|codes| codes.chars()).collect::<Vec<_>>());
    let column = |heading: &str, cells: &Value, justify| {
        let cells = cells.strings().iter().map(|cell| cell.trim().replace('|', "&#124;"));
        Column { cells: [heading.replace('|', "&#124;")].into_iter().chain(cells).collect(), justify }
    };
    let mut columns = Vec::new();
    if args.value("row.names")?.as_flag().unwrap_or(!frame.has_automatic_row_names()) {
        columns.push(column("", &frame.row_names().into(), Justify::Left));
    }
    for (at, (name, values)) in frame.named_items().enumerate() {
        let justify = match align.iter().cycle().nth(at) {
            Some('c') => Justify::Centre,
            Some('r') => Justify::Right,
            None if values.is_numeric() => Justify::Right,
            _ => Justify::Left,
        };
        let places = digits.iter().cycle().nth(at).filter(|_| values.is_numeric() && !values.is_object());
        let rounded = places.map_or(Ok(values.clone()), |&places| r.call("round", args![values, places]))?;
        let cells = r.call("format", args![rounded].into_iter().chain(Arg::from_list(args.value("format.args")?)))?;
        if cells.len() != frame.nrow() {
            bail!("kable() cannot show the matrix column '{name}'");
        }
        columns.push(column(if x.is_matrix() && x.column_names().is_none() { "" } else { name }, &cells, justify));
    }
    Ok(columns)
}
