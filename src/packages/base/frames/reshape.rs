//! `reshape`: repeated measurements side by side (wide) or one below the other (long).

use super::bind::stack_parts;
use super::columns::{column_names, select_column_rows, select_rows};
use super::extract::{resolve_columns, select_columns};
use super::row_names::set_row_names;
use crate::eval::prelude::*;
use crate::value::NA_POSITION;
use crate::value::{Groups, match_values, unique};

declare!(
    builtin(
        "reshape",
        "data, varying = NULL, v.names = NULL, timevar = \"time\", idvar = \"id\", ids = 1L:NROW(data), times, \
         drop = NULL, direction, new.row.names = NULL, sep = \".\", split",
        reshape
    )
    .lacks("split")
    .help(
        "Turns repeated measurements from wide to long form, or back.",
        "reshape(Indometh, direction = \"wide\", idvar = \"Subject\", timevar = \"time\")"
    )
);

/// How the two forms correspond. A result remembers it, so that `reshape(result)` goes back.
struct Layout {
    /// For each variable of the long form, its columns in the wide form.
    varying: Vec<Vec<Text>>,
    long_names: Option<Vec<Text>>,
    time_name: Text,
    id_names: Vec<Text>,
    times: Option<Value>,
}

fn reshape(r: &Interp, args: &mut Args) -> Result {
    let original = args.value("data")?;
    let dropped = resolve_columns(original, args.value("drop")?)?;
    let kept = (0..original.len()).filter(|&at| !dropped.iter().any(|dropped| dropped == at));
    let data = select_columns(original, &Positions::Each(kept.collect()));
    let undo =
        |name: &str| original.attr(name).filter(|_| ["varying", "timevar", "idvar"].iter().all(|own| !args.has(own)));
    let to_long = match (args.has("direction"), undo("reshapeWide"), undo("reshapeLong")) {
        (true, ..) => args.choice_of("direction", &["wide", "long"])? == "long",
        (false, None, None) => bail!("argument \"direction\" is missing, with no default"),
        (false, wide, _) => wide.is_some(),
    };
    let layout = match undo(if to_long { "reshapeWide" } else { "reshapeLong" }) {
        Some(record) => Layout::recall(record, original)?,
        None => Layout::from_args(args, original, to_long)?,
    };
    let mut reshaped = if to_long {
        layout.lengthen(r, &data, args.value("ids")?)?
    } else {
        layout.widen(r, &data, args.text("sep")?)?
    };
    if let Some(names) = args.optional("new.row.names")? {
        let names = names.select(&Positions::Span(0..reshaped.nrow()));
        set_row_names(r, &mut reshaped, &names)?;
    }
    Ok(reshaped)
}

/// The sets of columns that `varying` lists, as a list or as the rows of a matrix. A plain vector is one set.
fn column_sets(varying: &Value, data: &Value) -> Result<Vec<Vec<Text>>> {
    let names = |set: &Value| {
        Ok(if set.is_text() { set.strings().to_vec() } else { resolve_columns(data, set)?.gather(&column_names(data)) })
    };
    match varying.matrix_dim() {
        Some((rows, _)) => (0..rows).map(|row| names(&varying.select_rows(&Positions::Span(row..row + 1)))).collect(),
        None if varying.is_list() || varying.is_null() => varying.items().iter().map(names).collect(),
        None => Ok(vec![names(varying)?]),
    }
}

/// `x.1` as `x` and `1`. Without a separator the name parts where a digit follows a letter.
fn split_name<'a>(name: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    if !separator.is_empty() {
        return name.split_once(separator).filter(|(_, time)| !time.contains(separator));
    }
    let at = name.as_bytes().windows(2).position(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit())?;
    Some(name.split_at(at + 1))
}

fn column<'a>(data: &'a Value, name: &Text) -> Result<&'a Value> {
    data.field(name)
        .ok_or_else(|| Error::new("undefined columns selected").with_hint(format!("there is no column '{name}'")))
}

impl Layout {
    fn from_args(args: &Args, data: &Value, to_long: bool) -> Result<Layout> {
        let varying = args.value("varying")?;
        let mut layout = Layout {
            varying: column_sets(varying, data)?,
            long_names: args.optional("v.names")?.map(|names| names.strings().to_vec()),
            time_name: args.text("timevar")?.into(),
            id_names: args.texts("idvar")?.to_vec(),
            times: args.given("times").cloned(),
        };
        if varying.is_atomic() && !varying.is_matrix() {
            let all = layout.varying.remove(0);
            match layout.long_names.as_ref().map(Vec::len) {
                None if to_long => layout.guess_from(&all, args.text("sep")?)?,
                count => {
                    let count = count.unwrap_or(1);
                    layout.varying =
                        (0..count).map(|first| all.iter().skip(first).step_by(count).cloned().collect()).collect();
                }
            }
        }
        Ok(layout)
    }

    fn guess_from(&mut self, names: &[Text], separator: &str) -> Result<()> {
        let parts: Option<(Vec<&str>, Vec<&str>)> = names.iter().map(|name| split_name(name, separator)).collect();
        let Some((stems, times)) = parts else { bail!("failed to guess time-varying variables from their names") };
        let long_names = unique(&stems.clone().into()).strings().to_vec();
        let set = |long: &Text| {
            names.iter().zip(&stems).filter(|(_, stem)| long == *stem).map(|(name, _)| name.clone()).collect()
        };
        self.varying = long_names.iter().map(set).collect();
        self.long_names = Some(long_names);
        let times = unique(&times.into());
        let numbers: Option<Value> =
            times.strings().iter().map(|time| crate::value::number_text::text_to_real(time)).collect();
        self.times.get_or_insert(numbers.unwrap_or(times));
        Ok(())
    }

    fn recall(record: &Value, data: &Value) -> Result<Layout> {
        Ok(Layout {
            varying: column_sets(record.require("varying")?, data)?,
            long_names: record.field("v.names").map(|names| names.strings().to_vec()),
            time_name: record.require("timevar")?.label_at(0),
            id_names: record.require("idvar")?.strings().to_vec(),
            times: record.field("times").cloned(),
        })
    }

    fn lengthen(self, r: &Interp, data: &Value, ids: &Value) -> Result {
        let Some(count) = self.varying.first().map(Vec::len).filter(|&count| count > 0) else {
            bail!("no 'reshapeWide' attribute, must specify 'varying'");
        };
        let times = self.times.clone().unwrap_or_else(|| Value::range(1, count));
        if self.varying.iter().any(|set| set.len() != count) {
            bail!("'varying' arguments must be the same length");
        } else if times.len() != count {
            bail!("'lengths(varying)' must all match 'length(times)'");
        }
        let (rows, names) = (data.nrow(), column_names(data));
        let constant = (0..data.len()).filter(|&at| !self.varying.iter().any(|set| set.contains(&names[at])));
        let each_row = Positions::Each((0..rows * count).map(|at| at % rows).collect());
        let mut long = select_rows(r, &select_columns(data, &Positions::Each(constant.collect())), &each_row)?;
        let times = select_column_rows(r, &times, &Positions::Each((0..rows * count).map(|at| at / rows).collect()))?;
        long.assign_field(&self.time_name, &times)?;
        for (at, set) in self.varying.iter().enumerate() {
            let parts: Vec<Value> = set.iter().map(|name| column(data, name).cloned()).collect::<Result<_>>()?;
            let name = self.long_names.as_ref().and_then(|names| names.get(at)).unwrap_or(&set[0]);
            long.assign_field(name, stack_parts(r, &parts[0], &parts)?)?;
        }
        if let [name] = &self.id_names[..]
            && long.field(name).is_none()
        {
            long.assign_field(name, select_column_rows(r, ids, &each_row)?)?;
        }
        let mut parts: Vec<Arg> =
            self.id_names.iter().map(|name| column(&long, name).map(Arg::new)).collect::<Result<_>>()?;
        parts.extend([Arg::new(times), Arg::named("sep", ".")]);
        set_row_names(r, &mut long, &r.call("paste", parts)?)?;
        let varying = Value::list(self.varying.into_iter().map(Value::from)).with_names(self.long_names.clone());
        let record = Record::new().with("varying", varying).with("v.names", self.long_names);
        Ok(long.with_attr("reshapeLong", record.with("idvar", self.id_names).with("timevar", self.time_name)))
    }

    fn widen(mut self, r: &Interp, data: &Value, separator: &str) -> Result {
        let time = column(data, &self.time_name)?;
        let times = select_column_rows(r, time, &Groups::of(time).firsts.into())?;
        let ids: Vec<Value> = self.id_names.iter().map(|name| column(data, name).cloned()).collect::<Result<_>>()?;
        let subjects = Groups::of_rows(&ids, data.nrow());
        let names = column_names(data);
        let others = names.iter().filter(|name| **name != self.time_name && !self.id_names.contains(name));
        let measured = self.long_names.clone().unwrap_or_else(|| others.cloned().collect());
        if self.varying.is_empty() {
            let labels = r.call("as.character", args![&times])?;
            let set =
                |name: &Text| labels.strings().iter().map(|time| format!("{name}{separator}{time}").into()).collect();
            self.varying = measured.iter().map(set).collect();
        } else if self.varying.len() != measured.len() || self.varying.iter().any(|set| set.len() != times.len()) {
            bail!("'varying' must name one column for each variable at each time");
        }

        let mut sources = vec![vec![NA_POSITION; subjects.firsts.len()]; times.len()];
        let mut has_repeats = false;
        for (row, (time, &subject)) in match_values(time, &times, 1)?.into_iter().zip(&subjects.ids).enumerate().rev() {
            has_repeats |= std::mem::replace(&mut sources[time as usize - 1][subject as usize], row) != NA_POSITION;
        }
        if has_repeats {
            warn(format!("multiple rows match for a value of {}: first taken", self.time_name));
        }
        let constant = (0..data.len()).filter(|&at| names[at] != self.time_name && !measured.contains(&names[at]));
        let mut wide =
            select_rows(r, &select_columns(data, &Positions::Each(constant.collect())), &subjects.firsts.into())?;
        let mut wide_names = Vec::new();
        for (at, rows) in sources.into_iter().map(Positions::Each).enumerate() {
            for (name, set) in measured.iter().zip(&self.varying) {
                wide.assign_field(&set[at], select_column_rows(r, column(data, name)?, &rows)?)?;
                wide_names.push(set[at].clone());
            }
        }
        let varying = Value::matrix(wide_names, measured.len(), times.len());
        let record =
            Record::new().with("v.names", self.long_names).with("timevar", self.time_name).with("idvar", self.id_names);
        Ok(wide.with_attr("reshapeWide", record.with("times", times).with("varying", varying)))
    }
}
