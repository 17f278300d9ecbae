//! The model frame: a formula's variables, evaluated once, for the rows that take part.

use rayon::prelude::*;

use super::Terms;
use super::levels::{drop_unused_levels, impose_levels};
use crate::eval::prelude::*;

/// Cells from which the search for missing values is worth sharing between threads.
const PARALLEL_CELLS: usize = 1 << 20;

#[derive(Clone, Default)]
pub struct FrameOptions {
    /// A list, an environment or `NULL`.
    pub data: Value,
    /// Code that selects rows. Like the variables, it is evaluated in the data and then where the formula was written.
    pub subset: Value,
    /// Code for further columns, such as `weights`, which is stored as `(weights)`.
    pub extras: Vec<Tagged>,
    /// A function, its name or `NULL`; `None` leaves the choice to `options(na.action)`.
    pub na_action: Option<Value>,
    pub drop_unused_levels: bool,
    /// The levels that factors must have, by column name.
    pub levels: Value,
}

#[derive(Clone)]
pub struct Frame {
    pub terms: Terms,
    /// One for each variable, in the order of the terms, then the extras.
    pub columns: Vec<Value>,
    pub names: Vec<Text>,
    pub row_names: Value,
    /// The record of the rows that were left out, or `NULL`.
    pub na_action: Value,
    /// True if it is known that no column has a missing or infinite value.
    pub is_finite: bool,
}

impl Frame {
    pub fn build(r: &Interp, formula: &Value, options: &FrameOptions) -> Result<Frame> {
        let data = Frame::checked_data(r, &options.data)?;
        let terms = Terms::of(formula, &data)?;
        let env = data.as_env().cloned().unwrap_or_else(|| Env::from_list(&data, &terms.env()));
        let mut frame = Frame::evaluate(r, terms, &data, &env, &options.extras)?;
        if !options.subset.is_null() {
            let subset = r.eval(&options.subset, &env)?;
            if !subset.is_null() {
                frame.adopt(&r.call("[", args![frame.to_value(), subset, Value::Missing, "drop" => false])?)?;
            }
        }
        frame.handle_missing(r, options.na_action.as_ref())?;
        for (at, (column, name)) in frame.columns.iter_mut().zip(&frame.names).enumerate() {
            if let Some(levels) = options.levels.field(name).filter(|_| frame.terms.uses(at)) {
                impose_levels(column, name, &levels.texts()?)?;
            } else if options.drop_unused_levels && column.is_factor() {
                drop_unused_levels(column, name)?;
            }
        }
        let classes: Value = frame.columns.iter().map(data_class).collect();
        frame.terms.value.set_attr("dataClasses", classes.with_names(&frame.names[..]));
        Ok(frame)
    }

    /// The data as a list, an environment or `NULL`.
    pub fn checked_data(r: &Interp, data: &Value) -> Result {
        match data {
            Value::Null | Value::Env(_) => Ok(data.clone()),
            _ if data.is_list() => Ok(data.clone()),
            _ if data.is_object() => r.call("as.data.frame", args![data]),
            _ if data.dimnames_at(1).is_some() && data.is_matrix() => r.call("as.data.frame", args![data]),
            _ if data.dim().is_some() => Err(Error::new("'data' must be a data.frame, not a matrix or an array")
                .with_hint("convert it with as.data.frame()".to_string())),
            _ => bail!("'data' must be a data.frame, environment, or list"),
        }
    }

    fn evaluate(r: &Interp, mut terms: Terms, data: &Value, env: &Env, extras: &[Tagged]) -> Result<Frame> {
        let remembered = terms.value.attr("predvars").and_then(Value::as_call);
        let mut columns: Vec<Value> = match remembered.filter(|call| call.args.len() == terms.variables.len()) {
            Some(call) => call.args.iter().map(|arg| r.eval(&arg.value, env)).collect::<Result<_>>()?,
            None => terms.variables.iter().map(|variable| r.eval(variable, env)).collect::<Result<_>>()?,
        };
        if remembered.is_none() {
            let predvars = terms.variables.iter().zip(&columns).map(|(code, value)| prediction_code(r, code, value));
            terms.value.set_attr("predvars", Value::call("list", predvars.collect::<Result<Vec<_>>>()?));
        }
        let mut names: Vec<Text> = (0..columns.len()).map(|at| terms.column_name(at)).collect();
        for extra in extras {
            if let Some(column) = r.eval(&extra.value, env)?.non_null() {
                columns.push(column.clone());
                names.push(format!("({})", extra.label()).into());
            }
        }
        let rows = columns.first().unwrap_or(if data.is_data_frame() { data } else { &Value::Null }).nrow();
        for (column, name) in columns.iter().zip(&names) {
            if !column.is_atomic() {
                bail!("invalid type ({}) for variable '{name}'", column.type_of().name());
            }
        }
        if let Some(at) = columns.iter().position(|column| column.nrow() != rows) {
            let hint = format!("'{}' has {rows} rows and '{}' has {}", names[0], names[at], columns[at].nrow());
            return Err(Error::new(format!("variable lengths differ (found for '{}')", names[at])).with_hint(hint));
        }
        let response = columns.first().filter(|_| terms.has_response);
        let given = data.attr("row.names").or_else(|| response?.dimnames_at(0)).or_else(|| response?.names_value());
        let row_names = given.filter(|names| names.len() == rows).cloned();
        let row_names = row_names.unwrap_or_else(|| Value::automatic_row_names(rows));
        Ok(Frame { terms, columns, names, row_names, na_action: Value::Null, is_finite: false })
    }

    /// Reads a data frame that has a column for each variable of `terms`, in any order.
    pub fn from_value(table: &Value, terms: Terms) -> Result<Frame> {
        let mut names: Vec<Text> = (0..terms.variables.len()).map(|at| terms.column_name(at)).collect();
        let is_extra = |name: &&Text| name.starts_with('(') && !names.contains(name);
        let extras: Vec<Text> = table.names().unwrap_or_default().iter().filter(is_extra).cloned().collect();
        names.extend(extras);
        let row_names = table.attr("row.names").cloned().unwrap_or_default();
        let column = |name: &Text| match table.field(name) {
            Some(column) if column.is_atomic() && column.nrow() == row_names.len() => Ok(column.clone()),
            _ => bail!("model frame and formula mismatch in model.matrix()"),
        };
        let columns = names.iter().map(column).collect::<Result<_>>()?;
        Ok(Frame { terms, columns, names, row_names, na_action: table.attr("na.action").into(), is_finite: false })
    }

    pub fn to_value(&self) -> Value {
        Value::from(&self.columns[..])
            .with_names(&self.names[..])
            .with_attr("terms", &self.terms.value)
            .with_attr("row.names", &self.row_names)
            .with_class("data.frame")
            .with_attr("na.action", &self.na_action)
    }

    pub fn rows(&self) -> usize {
        self.row_names.len()
    }

    /// The row names as text, which is what names residuals.
    pub fn row_labels(&self) -> Value {
        Value::labels(&self.row_names)
    }

    pub fn response(&self) -> Option<&Value> {
        self.columns.first().filter(|_| self.terms.has_response)
    }

    pub fn column(&self, name: &str) -> Option<&Value> {
        self.names.iter().position(|own| *own == name).map(|at| &self.columns[at])
    }

    /// The sum of the `offset()` terms and the `offset` argument.
    pub fn offset(&self) -> Result<Option<Vec<f64>>> {
        let mut total: Option<Vec<f64>> = None;
        for part in self.terms.calls_of("offset").map(|at| &self.columns[at]).chain(self.column("(offset)")) {
            if !part.is_numeric() || part.len() != self.rows() {
                bail!("'offset' must be numeric, with one value for each row");
            }
            let total = total.get_or_insert_with(|| vec![0.0; self.rows()]);
            total.iter_mut().zip(&*part.reals()?).for_each(|(sum, value)| *sum += value);
        }
        Ok(total)
    }

    /// Takes the rows of a table made from this frame. Columns get back attributes that indexing dropped.
    fn adopt(&mut self, table: &Value) -> Result<()> {
        let is_whole = table.items().iter().all(|column| column.is_atomic() && column.nrow() == table.nrow());
        if !table.is_data_frame() || table.len() != self.columns.len() || !is_whole {
            bail!("invalid result from na.action");
        }
        for (column, new) in self.columns.iter_mut().zip(table.items()) {
            let old = std::mem::replace(column, new.clone());
            for (name, value) in old.attributes().iter().filter(|_| !old.inherits("ts")) {
                if !matches!(name, "names" | "dim" | "dimnames" | "tsp") && column.attr(name).is_none() {
                    column.set_attr(name, value);
                }
            }
        }
        self.row_names = table.attr("row.names").into();
        self.na_action = table.attr("na.action").into();
        Ok(())
    }

    fn handle_missing(&mut self, r: &Interp, chosen: Option<&Value>) -> Result<()> {
        let action = chosen.cloned().unwrap_or_else(|| r.option("na.action"));
        let name = if let Value::Builtin(builtin) = &action { Some(builtin.name) } else { action.as_str() };
        if action.is_null() || name == Some("na.pass") {
            return Ok(());
        }
        self.is_finite = all_finite(&self.columns);
        if self.is_finite && matches!(name, Some("na.omit" | "na.exclude" | "na.fail")) {
            // Rows that have been through a selection keep their numbers as names, as `as.matrix` shows.
            if self.row_names.range_start() == Some(1) {
                self.row_names = Value::range(1, self.rows());
            }
            return Ok(());
        }
        self.is_finite = false;
        let function = match action.as_str() {
            Some(name) => r.find_function(Symbol::new(name), &self.terms.env())?,
            None => action,
        };
        self.adopt(&r.apply(&function, args![self.to_value()])?)
    }
}

/// The code that gives a variable for new rows: `scale(x)` must keep the centre that it found in the first ones.
fn prediction_code(r: &Interp, code: &Value, value: &Value) -> Result {
    let may_have_learned = code.as_call().is_some() && value.has_attributes() && !value.is_factor();
    if may_have_learned { r.call("makepredictcall", args![value, code]) } else { Ok(code.clone()) }
}

fn all_finite(columns: &[Value]) -> bool {
    let mut reals = Vec::with_capacity(columns.len());
    for column in columns {
        match column.view() {
            View::Real(values) => reals.push(values),
            View::Integer(values) | View::Logical(values) if !values.contains(&NA_INTEGER) => {}
            View::Text(values) if !values.iter().any(Text::is_na) => {}
            _ => return false,
        }
    }
    let is_finite = |values: &&[f64]| values.iter().fold(true, |all, value| all & value.is_finite());
    if reals.iter().map(|values| values.len()).sum::<usize>() < PARALLEL_CELLS {
        reals.iter().all(is_finite)
    } else {
        reals.par_iter().all(is_finite)
    }
}

/// The kind of a variable, which new data must share with the training data.
pub fn data_class(column: &Value) -> Text {
    match column.type_of() {
        Type::Logical => "logical".into(),
        Type::Text => "character".into(),
        _ if column.inherits("ordered") => "ordered".into(),
        _ if column.is_factor() => "factor".into(),
        _ if ["Date", "POSIXct", "difftime"].iter().any(|class| column.inherits(class)) => "other".into(),
        Type::Integer | Type::Real if column.is_matrix() => format!("nmatrix.{}", column.ncol()).into(),
        Type::Integer | Type::Real => "numeric".into(),
        _ => "other".into(),
    }
}
