//! `rbind` of data frames, with lists, vectors and matrices as further rows.

use super::columns::{assign_column_rows, column_names, frame_of, recycle_column, resize_column, row_names_of};
use super::construct::Construction;
use super::convert::{Conversion, convert};
use super::row_names::repeated;
use crate::eval::prelude::*;
use crate::format::make_unique;
use crate::packages::base::factors::concatenate_factors;

declare!(
    builtin(
        "rbind.data.frame",
        "..., deparse.level = 1, make.row.names = TRUE, stringsAsFactors = FALSE, factor.exclude = TRUE",
        |r, args| {
            let bound = bind(r, args.dots(), args.flag("stringsAsFactors")?)?;
            let rows = bound.nrow();
            Ok(if args.flag("make.row.names")? {
                bound
            } else {
                bound.with_attr("row.names", Value::automatic_row_names(rows))
            })
        }
    )
    .lacks("factor.exclude")
);

/// R's `rbind` of these data frames.
pub fn bind_rows(r: &Interp, frames: &[Value]) -> Result {
    bind(r, &frames.iter().map(Arg::new).collect::<Vec<_>>(), false)
}

/// One argument of `rbind`.
struct Block {
    label: &'static str,
    source: Value,
    rows: usize,
}

fn bind(r: &Interp, arguments: &[Arg], strings_as_factors: bool) -> Result {
    let conversion = Conversion { optional: false, strings_as_factors };
    let mut blocks = Vec::with_capacity(arguments.len());
    for argument in arguments.iter().filter(|argument| !argument.value.is_empty()) {
        let source = match &argument.value {
            matrix if matrix.is_matrix() => convert(r, &matrix.clone().with_class(Value::Null), conversion)?,
            other => other.clone(),
        };
        let rows = match source.items() {
            _ if source.is_data_frame() => source.nrow(),
            [] => 1,
            items => items.iter().map(Value::nrow).max().unwrap_or(0),
        };
        blocks.push(Block { label: argument.label(), source, rows });
    }
    let first = blocks.first().map(|block| block.source.clone()).filter(Value::is_data_frame);
    blocks.retain(|block| block.rows > 0);
    let Some(template) = blocks.iter().find(|block| block.source.is_data_frame()).or(blocks.first()) else {
        return first.map_or_else(|| Construction::DEFAULT.build(r, &[]), Ok);
    };
    let template = &template.source;
    let names = template.names().filter(|_| template.is_list());

    let mut parts = vec![Vec::with_capacity(blocks.len()); template.len()];
    for block in &blocks {
        parts.iter_mut().zip(block.columns(r, template.len(), names)?).for_each(|(parts, part)| parts.push(part));
    }
    let model = |at: usize| template.items().get(at).filter(|_| template.is_data_frame());
    let columns = parts.iter().enumerate().map(|(at, parts)| stack_parts(r, model(at).unwrap_or(&parts[0]), parts));
    let columns: Vec<Value> = columns.collect::<Result<_>>()?;
    let row_names = bound_row_names(&blocks)?;
    if template.is_data_frame() {
        return Ok(Value::from(columns)
            .with_attributes(template.attributes().clone())
            .with_attr("row.names", row_names));
    }
    let named = Arg::from_list(&Value::from(columns).with_names(names));
    let bound = Construction { strings_as_factors, ..Construction::DEFAULT }.build(r, &named)?;
    Ok(frame_of(bound.items().to_vec(), column_names(&bound), row_names))
}

impl Block {
    /// This block's part of each column of the result.
    fn columns(&self, r: &Interp, count: usize, names: Option<&[Text]>) -> Result<Vec<Value>> {
        let source = &self.source;
        if source.is_atomic() {
            if !count.is_multiple_of(source.len()) {
                warn(format!(
                    "number of columns of result, {count}, is not a multiple of vector length {}",
                    source.len()
                ));
            }
            return Ok((0..count).map(|at| source.item(at % source.len())).collect());
        } else if !source.is_list() {
            bail!("cannot bind a value of type '{}' to a data frame", source.type_of().name());
        } else if source.len() != count && source.is_data_frame() {
            bail!("numbers of columns of arguments do not match");
        } else if source.len() != count {
            bail!("invalid list argument: all variables should have the same length");
        }
        let order: Vec<usize> = match (names, source.names()) {
            (Some(wanted), Some(own)) if wanted != own => {
                let found: Option<_> = wanted.iter().map(|name| own.iter().position(|own| own == name)).collect();
                found.ok_or_else(|| Error::new("names do not match previous names"))?
            }
            _ => (0..count).collect(),
        };
        let part = |at: usize| match recycle_column(r, &source.items()[at], self.rows)? {
            Some(part) => Ok(part),
            None => bail!("invalid list argument: all variables should have the same length"),
        };
        order.into_iter().map(part).collect()
    }
}

/// The parts one after the other, as a column of the same class as `model`.
pub(super) fn stack_parts(r: &Interp, model: &Value, parts: &[Value]) -> Result {
    if model.is_factor() {
        return concatenate_factors(model, parts);
    } else if model.is_data_frame() {
        check_stack()?;
        return bind_rows(r, parts);
    }
    let rows = parts.iter().map(Value::nrow).sum();
    let unfactored = |part: &Value| {
        if part.is_factor() { part.texts().map(|labels| labels.into_owned().into()) } else { Ok(part.clone()) }
    };
    let parts: Vec<Value> = parts.iter().map(unfactored).collect::<Result<_>>()?;
    let is_alike =
        |part: &Value| part.old_class() == model.old_class() && part.dim().is_none() && part.attr("units").is_none();
    if model.is_object() && parts.iter().all(is_alike) {
        return Ok(
            end_to_end(&parts)?.with_attributes(model.attributes().filtered(|name| !matches!(name, "names" | "tsp")))
        );
    } else if model.is_object() || model.is_matrix() {
        let (mut column, mut start) = (resize_column(r, model, rows)?, 0);
        for part in &parts {
            assign_column_rows(r, &mut column, &Positions::Span(start..start + part.nrow()), part)?;
            start += part.nrow();
        }
        let column_labels = column.dimnames_at(1).cloned();
        return Ok(if column.is_matrix() { column.with_dimnames(Value::Null, column_labels) } else { column });
    }
    end_to_end(&parts)
}

/// The elements of the vectors in their common type, without attributes.
pub(super) fn end_to_end(parts: &[Value]) -> Result {
    let element = parts.iter().map(Value::type_of).max().unwrap_or(Type::Logical).clamp(Type::Raw, Type::List);
    let mut data = Data::with_capacity(element, parts.iter().map(Value::len).sum())?;
    parts.iter().try_for_each(|part| data.append(part))?;
    Ok(data.into())
}

/// Numbered blocks count on from each other until one has names of its own.
fn bound_row_names(blocks: &[Block]) -> Result {
    let (mut labels, mut rows, mut all_numbered) = (Vec::with_capacity(blocks.len()), 0, true);
    for block in blocks {
        let own = block.source.is_data_frame().then(|| row_names_of(&block.source));
        let counts_from_one = |own: &Value| {
            own.range_start() == Some(1)
                || matches!(own.view(), View::Integer(numbers) if numbers.iter().copied().eq(1..=block.rows as i32))
        };
        let numbered = own.as_ref().is_none_or(|own| all_numbered && counts_from_one(own));
        labels.push(match own {
            _ if !block.label.is_empty() && block.rows == 1 => block.label.into(),
            _ if !block.label.is_empty() => {
                let inner = own.unwrap_or_else(|| Value::range(1, block.rows));
                inner.texts()?.iter().map(|inner| format!("{}.{inner}", block.label)).collect()
            }
            Some(own) if !numbered => own,
            _ => Value::range(rows as i32 + 1, block.rows),
        });
        all_numbered &= numbered && block.label.is_empty();
        rows += block.rows;
    }
    if all_numbered {
        return Ok(Value::automatic_row_names(rows));
    }
    let labels = end_to_end(&labels)?;
    let texts = labels.texts()?;
    Ok(if repeated(&texts).is_empty() { labels.clone() } else { make_unique(&texts, "").into() })
}
