//! `as.data.frame` for every kind of value.

use super::columns::{as_column, frame_of, matrix_columns};
use super::construct::{Construction, without_as_is};
use super::row_names::{repaired_row_names, repeated, set_row_names};
use crate::eval::prelude::*;
use crate::packages::base::factors::{as_factor, combine_labels};

#[derive(Clone, Copy, Default)]
pub(super) struct Conversion {
    /// Columns that have no names get none, and names are not made syntactic.
    pub optional: bool,
    pub strings_as_factors: bool,
}

impl Conversion {
    fn column(self, r: &Interp, column: Value) -> Result {
        if self.strings_as_factors && column.is_text() { as_factor(r, &column) } else { Ok(column) }
    }
}

/// R's `as.data.frame(x)`. A lone vector's column is named `x`.
pub fn as_data_frame(r: &Interp, x: &Value) -> Result {
    Ok(name_lone_column(convert(r, x, Conversion::default())?, || "x".into()))
}

fn name_lone_column(frame: Value, name: impl FnOnce() -> Text) -> Value {
    if frame.len() != 1 || frame.names().is_some() {
        return frame;
    }
    let row_names = super::columns::row_names_of(&frame);
    Value::from(frame.items().to_vec()).with_names(name()).with_attr("row.names", row_names).with_class("data.frame")
}

/// Whether the value becomes a column with no change.
pub(super) fn is_plain_column(x: &Value, conversion: Conversion) -> bool {
    x.is_atomic() && !x.has_attributes() && !(conversion.strings_as_factors && x.is_text())
}

/// Converts with dispatch. The column made from a vector has no name yet.
pub(super) fn convert(r: &Interp, x: &Value, conversion: Conversion) -> Result {
    if x.is_object()
        && !x.is_data_frame()
        && let Some(method) = r.method_for("as.data.frame", x)
    {
        return r.apply(&method, args![x, "optional" => conversion.optional]);
    }
    convert_by_shape(r, x, conversion)
}

fn convert_by_shape(r: &Interp, x: &Value, conversion: Conversion) -> Result {
    if x.is_data_frame() {
        let classes = x.old_class().iter().skip_while(|class| **class != "data.frame").cloned().collect::<Value>();
        return Ok(if classes.len() == x.old_class().len() { x.clone() } else { x.clone().with_class(classes) });
    } else if x.inherits("AsIs") && x.is_matrix() || x.inherits("model.matrix") {
        let row_names =
            x.row_names().map_or_else(|| Value::automatic_row_names(x.nrow()), |own| repaired_row_names(&own));
        return Ok(frame_of(vec![x.clone()], Value::Null, row_names));
    }
    match (x.type_of(), x.dim().as_deref()) {
        (Type::Null, _) => Construction::DEFAULT.build(r, &[]),
        (_, Some([_])) => {
            let names = x.names_value().cloned();
            from_vector(
                r,
                &x.clone().with_attr("dimnames", Value::Null).with_attr("dim", Value::Null).with_names(names),
                conversion,
            )
        }
        (_, Some(dim)) => from_array(r, x, dim, conversion),
        _ if x.is_atomic() || x.inherits("AsIs") || x.inherits("POSIXlt") => from_vector(r, x, conversion),
        (Type::List, _) if !x.is_object() || x.inherits("list") => {
            from_list(r, x, conversion, !conversion.optional, true)
        }
        _ => {
            let class: Value = x.class().into();
            bail!("cannot coerce class ‘{}’ to a data.frame", class.deparsed())
        }
    }
}

fn from_vector(r: &Interp, x: &Value, conversion: Conversion) -> Result {
    let mut column = as_column(r, x.clone())?;
    let row_names = match x.names_value() {
        Some(names) if names.len() == column.len() && x.is_atomic() && repeated(names.strings()).is_empty() => {
            names.clone()
        }
        _ => Value::automatic_row_names(column.len()),
    };
    if row_names.strings().iter().any(Text::is_na) {
        bail!("row names contain missing values");
    } else if !column.is_object() {
        column = conversion.column(r, column)?;
    }
    Ok(frame_of(vec![column], Value::Null, row_names))
}

fn from_list(r: &Interp, list: &Value, conversion: Conversion, check_names: bool, fix_empty_names: bool) -> Result {
    let strings_as_factors = conversion.strings_as_factors;
    Construction { row_names: None, check_names, fix_empty_names, strings_as_factors }.build(r, &Arg::from_list(list))
}

/// A matrix, or an array whose later dimensions all run along the columns.
fn from_array(r: &Interp, x: &Value, dim: &[usize], conversion: Conversion) -> Result {
    let (rows, count) = (dim[0], dim[1..].iter().product());
    let plain = if x.is_factor() { x.texts()?.into_owned().into() } else { without_as_is(x.clone()) };
    let mut columns = matrix_columns(&plain, rows, count);
    for column in &mut columns {
        *column = conversion.column(r, std::mem::take(column))?;
    }
    let labels: Option<Vec<Text>> = match dim {
        [_, _] => x.dimnames_at(1).map(|names| names.strings().to_vec()),
        _ if x.attr("dimnames").is_none() => None,
        _ => {
            let along = |at: usize| {
                x.dimnames_at(at)
                    .map_or_else(|| (1..=dim[at]).map(Text::from).collect(), |names| names.strings().to_vec())
            };
            (2..dim.len()).try_fold(along(1), |labels, at| combine_labels(&labels, &along(at), ".")).map(Some)?
        }
    };
    let name = |at: usize| match labels.as_ref().map(|labels| &labels[at]) {
        Some(label) if !label.is_empty() => label.clone(),
        _ => format!("V{}", at + 1).into(),
    };
    let names = (labels.is_some() || !conversion.optional).then(|| (0..count).map(name).collect::<Value>());
    let row_names = x.dimnames_at(0).map_or_else(|| Value::automatic_row_names(rows), repaired_row_names);
    Ok(frame_of(columns, names, row_names))
}

const FORMALS: &str = "x, row.names = NULL, optional = FALSE, ..., col.names = names(x), check.names = !optional, \
         fix.empty.names = TRUE, stringsAsFactors = FALSE, nm";

declare!(
    builtin("as.data.frame", FORMALS, as_data_frame_builtin)
        .generic()
        .help("A vector, list, matrix or table as a data frame.", "as.data.frame(diag(2))"),
    builtin("as.data.frame.matrix", FORMALS, as_data_frame_builtin).also("as.data.frame.list as.data.frame.vector"),
    builtin("as.list.data.frame", "x, ...", |_, args| {
        Ok(args.take("x")?.with_class(Value::Null).with_attr("row.names", Value::Null))
    }),
);

fn as_data_frame_builtin(r: &Interp, args: &mut Args) -> Result {
    let conversion =
        Conversion { optional: args.flag("optional")?, strings_as_factors: args.flag("stringsAsFactors")? };
    let x = args.value("x")?;
    let is_list = x.is_list() && x.dim().is_none() && (!x.is_object() || args.name() == "as.data.frame.list");
    let mut frame = if is_list {
        let mut list = x.clone();
        if let Some(names) = args.given("col.names") {
            list.set_names(names)?;
        }
        let checks_names = args.flag("check.names")?;
        let frame = from_list(r, &list, conversion, checks_names, args.flag("fix.empty.names")?)?;
        // On its way through an argument's tag, a missing name has become the text "NA".
        let is_named_outright = args.has("col.names") || args.dot("new.names").is_some_and(Value::is_true);
        let has_missing_name = list.names().is_some_and(|names| names.iter().any(Text::is_na));
        let restores = is_named_outright && has_missing_name && !checks_names && frame.len() == list.len();
        if restores { frame.with_names(list.names_value()) } else { frame }
    } else {
        convert_by_shape(r, x, conversion)?
    };
    if !conversion.optional {
        let given = args.given("nm").and_then(Value::as_str);
        frame = name_lone_column(frame, || given.map_or_else(|| args.label("x").into(), Text::from));
    }
    if let Some(row_names) = args.optional("row.names")? {
        set_row_names(r, &mut frame, row_names)?;
    }
    Ok(frame)
}
