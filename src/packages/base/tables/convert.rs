//! Tables from arrays, and data frames from tables.

use crate::eval::prelude::*;
use crate::format::{make_names, make_unique};
use crate::packages::base::factors::factor_in_order_of_appearance;
use crate::packages::base::frames::{frame_of, grid_positions};

declare!(
    builtin("as.table", "x, ...", |_, args| as_table(args.value("x")?))
        .generic()
        .help("A vector or array as a table.", "as.table(matrix(1:4, 2))"),
    builtin(
        "as.data.frame.table",
        "x, row.names = NULL, optional = FALSE, ..., responseName = \"Freq\", stringsAsFactors = TRUE",
        table_to_frame
    ),
);

/// `A`, `B`, ..., `Z`, `A1`, ...
fn letters(count: usize) -> Value {
    make_unique(&('A'..='Z').cycle().take(count).map(|letter| letter.to_string().into()).collect::<Vec<_>>(), "").into()
}

/// The array with names along every dimension.
pub(super) fn as_table(x: &Value) -> Result {
    if !x.is_atomic() && x.dim().is_none() || x.is_factor() {
        bail!("cannot coerce to a table");
    }
    let dim = x.dim().map_or_else(|| vec![x.len()], |dim| dim.to_vec());
    let own = |at: usize| if dim.len() == 1 { x.names_value() } else { x.dimnames_at(at) };
    let labels = dim
        .iter()
        .enumerate()
        .map(|(at, &extent)| own(at).cloned().or_else(|| (extent > 0).then(|| letters(extent))).into());
    let dimnames = Value::list(labels).with_names(x.attr("dimnames").and_then(Value::names_value));
    let table = x.clone().with_names(Value::Null).with_dim(&dim).with_attr("dimnames", dimnames);
    Ok(if x.inherits("table") { table } else { table.with_class("table") })
}

fn table_to_frame(r: &Interp, args: &mut Args) -> Result {
    let table = as_table(args.value("x")?)?;
    let (mut names, mut columns) = (Vec::new(), Vec::new());
    let dimnames = Value::from(table.attr("dimnames"));
    for ((title, labels), along) in dimnames.named_items().zip(grid_positions(&table.dim().unwrap_or_default())?) {
        names.push(if title.is_empty() { format!("Var{}", names.len() + 1).into() } else { Text::from(title) });
        let labels = labels.coerce(Type::Text)?.without_attributes();
        columns.push(
            if args.flag("stringsAsFactors")? { factor_in_order_of_appearance(&labels)? } else { labels }
                .select(&along),
        );
    }
    names.push(args.text("responseName")?.into());
    columns.push(table.clone().without_attributes());
    let frame = frame_of(columns, make_names(&names, true), Value::automatic_row_names(table.len()));
    match args.optional("row.names")? {
        Some(row_names) => r.call("row.names<-", args![frame, "value" => row_names]),
        None => Ok(frame),
    }
}
