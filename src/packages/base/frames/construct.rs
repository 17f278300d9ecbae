//! `data.frame`: columns from vectors, matrices, lists and other data frames, named after what the caller wrote.

use super::columns::{frame_of, recycle_column, row_names_of};
use super::convert::{Conversion, convert, is_plain_column};
use super::row_names::{as_row_names, repeated};
use crate::eval::prelude::*;
use crate::format::make_names;
use crate::packages::base::printing::with_first;

/// The options of `data.frame`.
#[derive(Clone, Copy)]
pub(super) struct Construction<'a> {
    /// `None` takes them from the first argument that has some; `NULL` numbers the rows.
    pub row_names: Option<&'a Value>,
    pub check_names: bool,
    pub fix_empty_names: bool,
    pub strings_as_factors: bool,
}

impl Construction<'_> {
    pub const DEFAULT: Self =
        Construction { row_names: None, check_names: true, fix_empty_names: true, strings_as_factors: false };

    pub fn build(self, r: &Interp, arguments: &[Arg]) -> Result {
        check_stack()?;
        let conversion = Conversion { optional: true, strings_as_factors: self.strings_as_factors };
        let (mut columns, mut names) = (Vec::with_capacity(arguments.len()), Vec::with_capacity(arguments.len()));
        let (mut heights, mut found_row_names) = (Vec::with_capacity(arguments.len()), None);
        for argument in arguments {
            if argument.value.is_missing() {
                bail!("argument is missing, with no default");
            } else if is_plain_column(&argument.value, conversion) {
                heights.push(argument.value.len());
                columns.push(argument.value.clone());
                names.push(self.own_name(argument));
                continue;
            }
            let part = convert(r, &argument.value, conversion)?;
            heights.push(part.nrow());
            columns.extend_from_slice(part.items());
            names.extend(self.part_names(argument, &part));
            if found_row_names.is_none() && !part.has_automatic_row_names() {
                let labels = row_names_of(&part);
                let are_blank = labels.len() == 1 && labels.as_str() == Some("");
                found_row_names = (!are_blank && !labels.is_empty()).then_some(labels);
            }
        }
        let rows = heights.iter().copied().max().unwrap_or_else(|| self.row_names.map_or(0, Value::len));
        recycle_columns(r, &mut columns, &heights, rows)?;
        if self.check_names {
            let blank: Vec<bool> = names.iter().map(|name| name.is_empty() && !self.fix_empty_names).collect();
            names = make_names(&names, true);
            names.iter_mut().zip(blank).filter(|(_, blank)| *blank).for_each(|(name, _)| *name = Text::EMPTY);
        }
        let row_names = match (self.row_names, found_row_names) {
            (Some(given), _) if !given.is_null() => given_row_names(r, given, rows, &mut columns, &mut names)?,
            (None, Some(found)) if found.len() == rows => found,
            (None, Some(_)) => {
                warn("row names were found from a short variable and have been discarded");
                Value::automatic_row_names(rows)
            }
            _ => Value::automatic_row_names(rows),
        };
        Ok(frame_of(columns, names, row_names))
    }

    /// The argument's name, or else its code without `I()`.
    fn own_name(self, argument: &Arg) -> Text {
        if argument.name.is_some() || !self.fix_empty_names {
            return argument.label().into();
        }
        let code = match argument.expr().call_args("I") {
            Some([inner]) => &inner.value,
            _ => argument.expr(),
        };
        first_line_of(code)
    }

    /// `a = matrix` gives `a.1` and `a.2`, but a single column that has a name keeps it.
    fn part_names(self, argument: &Arg, part: &Value) -> Vec<Text> {
        match (part.len(), part.names()) {
            (1, None) => vec![self.own_name(argument)],
            (1, Some(names)) => names.to_vec(),
            (count, names) => {
                let inner = |at: usize| names.map_or_else(|| (at + 1).into(), |names| names[at].clone());
                let full = |at: usize| match argument.name {
                    Some(outer) => format!("{}.{}", outer.as_str(), inner(at)).into(),
                    None => inner(at),
                };
                (0..count).map(full).collect()
            }
        }
    }
}

/// R's `deparse(code)[1]`.
fn first_line_of(code: &Value) -> Text {
    /// More elements than these cannot fit on the line.
    const ENOUGH: usize = 100;
    match code {
        Value::Symbol(symbol) => symbol.as_str().into(),
        _ if code.len() > ENOUGH && matches!(code.type_of(), Type::Real | Type::Text) && !code.has_attributes() => {
            first_line_of(&code.select(&Positions::Span(0..ENOUGH)))
        }
        _ => crate::format::deparse_lines(code, 60).first().map(Text::from).unwrap_or_default(),
    }
}

fn recycle_columns(r: &Interp, columns: &mut [Value], heights: &[usize], rows: usize) -> Result<()> {
    if heights.iter().all(|&height| height == rows) {
        return Ok(());
    }
    let mismatch = || {
        let distinct = heights.iter().enumerate().filter(|&(at, height)| !heights[..at].contains(height));
        let listed: Vec<String> = distinct.map(|(_, height)| height.to_string()).collect();
        Error::new(format!("arguments imply differing number of rows: {}", listed.join(", ")))
    };
    if heights.contains(&0) {
        return Err(mismatch());
    }
    for column in columns {
        *column = recycle_column(r, column, rows)?.ok_or_else(mismatch)?;
    }
    Ok(())
}

/// The `row.names` argument: the names themselves, or the name or number of the column that holds them.
fn given_row_names(r: &Interp, given: &Value, rows: usize, columns: &mut Vec<Value>, names: &mut Vec<Text>) -> Result {
    let mut given = given.clone();
    if given.len() == 1 && rows != 1 {
        let chosen = Positions::resolve(&given, names.len(), Some(&names.clone().into()))?;
        let Some(at) = chosen.iter().next().filter(|&at| at < columns.len()) else {
            bail!("'row.names' should specify one of the variables");
        };
        names.remove(at);
        given = columns.remove(at);
    }
    let row_names = as_row_names(r, &given)?;
    let labels = row_names.texts()?;
    let repeats: Vec<&str> = repeated(&labels).into_iter().map(Text::as_str).collect();
    if labels.len() != rows {
        bail!("row names supplied are of the wrong length");
    } else if labels.iter().any(Text::is_na) {
        bail!("row names contain missing values");
    } else if !repeats.is_empty() {
        bail!("duplicate row.names: {}", repeats.join(", "));
    }
    Ok(row_names.clone())
}

declare!(
    builtin(
        "data.frame",
        "..., row.names = NULL, check.rows = FALSE, check.names = TRUE, fix.empty.names = TRUE, stringsAsFactors = FALSE",
        data_frame
    )
    .help("A table whose columns may differ in type.", "data.frame(x = 1:3, y = c(\"a\", \"b\", \"c\"))"),
    builtin(
        "cbind.data.frame",
        "..., deparse.level = 1, row.names = NULL, check.rows = FALSE, check.names = FALSE, fix.empty.names = TRUE, \
         stringsAsFactors = FALSE",
        data_frame
    ),
    builtin("list2DF", "x = list(), nrow = 0L", list_to_frame)
        .help("A data frame of a list's items, as they are.", "list2DF(list(a = 1:2, b = list(1, \"x\")))"),
    builtin("is.data.frame", "x", |_, args| Ok(args.value("x")?.is_data_frame().into()))
        .help("Whether x is a data frame.", "is.data.frame(cars)"),
    builtin("I", "x", |_, args| Ok(as_is(args.take("x")?)))
        .help("Keeps x as it is in a data frame, and as arithmetic in a formula.", "data.frame(m = I(diag(2)))"),
    builtin("[.AsIs", "x, ...", |r, args| {
        r.call("[", with_first(without_as_is(args.take("x")?), args.dots())).map(as_is)
    }),
);

fn data_frame(r: &Interp, args: &mut Args) -> Result {
    if args.flag("check.rows")? {
        let named = args.dots().iter().filter(|arg| !arg.value.has_automatic_row_names() || arg.value.is_matrix());
        let labels: Vec<Value> = named.filter_map(|arg| arg.value.row_names()).collect();
        if labels.windows(2).any(|pair| pair[0].strings() != pair[1].strings()) {
            bail!("mismatch of row names in arguments of 'data.frame'");
        }
    }
    let construction = Construction {
        row_names: args.given("row.names"),
        check_names: args.flag("check.names")?,
        fix_empty_names: args.flag("fix.empty.names")?,
        strings_as_factors: args.flag("stringsAsFactors")?,
    };
    construction.build(r, args.dots())
}

fn list_to_frame(_: &Interp, args: &mut Args) -> Result {
    let list = args.value("x")?;
    let rows = list.items().first().map_or(args.count("nrow")?, Value::len);
    if !list.is_list() || list.items().iter().any(|column| column.len() != rows) {
        bail!("all variables should have the same length");
    }
    Ok(frame_of(list.items().to_vec(), super::columns::column_names(list), Value::automatic_row_names(rows)))
}

pub(super) fn as_is(x: Value) -> Value {
    if x.inherits("AsIs") || x.is_null() {
        return x;
    }
    let classes: Value = std::iter::once(Text::from("AsIs")).chain(x.old_class().iter().cloned()).collect();
    x.with_class(classes)
}

pub(super) fn without_as_is(x: Value) -> Value {
    let classes: Value = x.old_class().iter().filter(|class| **class != "AsIs").cloned().collect();
    x.with_class((!classes.is_empty()).then_some(classes))
}
