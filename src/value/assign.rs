//! `x[...] <- v`, `x[[...]] <- v` and `x$name <- v`, without dispatch.
//!
//! Each changes an unshared value in place, and checks everything first, so that an error leaves it as it was.

use std::cell::Cell;

use super::subscript::matrix_subscript;
use super::{
    Call, Data, NA_POSITION, Positions, Result, Symbol, Text, Type, Value, bail, check_length, check_stack, warn,
};

impl Value {
    /// R's `x[indices] <- value`.
    pub fn assign_subset(&mut self, indices: &[Value], value: &Value) -> Result<()> {
        match self {
            Value::Call(_) => return self.change_call(|parts| parts.assign_subset(indices, value)),
            Value::Null if value.is_empty() => return Ok(()),
            _ if self.type_of() > Type::Expression => return Err(self.not_subsettable()),
            _ => {}
        }
        if indices.len() > 1 {
            return self.assign_cells(indices, value);
        }
        let index = indices.first().unwrap_or(&Value::Missing);
        let (positions, new_names) = match matrix_subscript(self, index)? {
            Some(positions) => (positions, Vec::new()),
            None => Positions::resolve_growing(index, self.len(), self.names_value())?,
        };
        if value.is_null() && !self.is_atomic() {
            self.delete(&positions);
            return Ok(());
        }
        let value = as_vector(value);
        check_replacement(&positions, &value)?;
        if !positions.len().is_multiple_of(value.len().max(1)) {
            warn("number of items to replace is not a multiple of replacement length");
        }
        self.store(&positions, new_names, &value)?;
        // Flags past the end lengthen the vector even where they are false.
        if index.type_of() == Type::Logical && index.len() > self.len() && !self.is_null() {
            self.lengthen(index.len(), Vec::new());
        }
        Ok(())
    }

    fn assign_cells(&mut self, indices: &[Value], value: &Value) -> Result<()> {
        let complaint = ["incorrect number of subscripts", "incorrect number of subscripts on matrix"];
        let subscripts = self.array_subscripts(indices, complaint[usize::from(indices.len() == 2)])?;
        check_length::<usize>(subscripts.iter().map(|positions| positions.len() as f64).product())?;
        let cells = Positions::cells(&subscripts, &self.dim().unwrap_or_default());
        let value = as_vector(value);
        check_replacement(&cells, &value)?;
        if !cells.len().is_multiple_of(value.len().max(1)) {
            bail!("number of items to replace is not a multiple of replacement length");
        }
        self.store(&cells, Vec::new(), &value)
    }

    /// Writes `value`, recycled, to `positions`, widening the type and lengthening the vector as needed.
    pub fn store(&mut self, positions: &Positions, new_names: Vec<Text>, value: &Value) -> Result<()> {
        let (own, other) = (self.type_of(), value.type_of());
        if own != other && own.min(other) == Type::Raw && own.max(other).is_atomic() {
            bail!("incompatible types (from {} to {}) in subassignment type fix", other.name(), own.name());
        }
        let element = own.max(other);
        let end = check_length::<f64>(positions.end() as f64)?;
        let converted = (other != element).then(|| value.view().convert(element)).transpose()?;
        if own != element {
            *self = self.coerce(element)?;
        }
        if end > self.len() {
            self.lengthen(end, new_names);
        }
        if !positions.is_empty()
            && let Some(data) = self.data_mut()
        {
            data.scatter(positions, converted.as_ref().map_or(value.view(), Data::view));
        }
        Ok(())
    }

    /// Pads with `NA`. The new elements take `new_names`, or blank names if the others have names.
    fn lengthen(&mut self, len: usize, new_names: Vec<Text>) {
        let old_len = self.len();
        if self.attr("dim").is_some() {
            let names = self.names_value().cloned();
            self.set_attr("dim", Value::Null);
            self.set_attr("dimnames", Value::Null);
            self.set_attr("names", names);
        }
        if let Some(data) = self.data_mut() {
            data.resize(len);
        }
        if self.attr("names").is_none() && !new_names.is_empty() {
            self.set_attr("names", vec![Text::EMPTY; old_len]);
        }
        if self.attr("names").is_some() {
            self.update_attributes(|attributes| {
                if let Some(Data::Text(names)) = attributes.get_mut("names").and_then(Value::data_mut) {
                    names.extend(new_names);
                    names.resize(len, Text::EMPTY);
                }
            });
        }
    }

    fn delete(&mut self, positions: &Positions) {
        let mut keep = vec![true; self.len()];
        positions.iter().filter(|&at| at < self.len()).for_each(|at| keep[at] = false);
        if keep.contains(&false) {
            let rest = self.select(&Positions::Each((0..keep.len()).filter(|&at| keep[at]).collect()));
            let mut attributes = self.attributes().filtered(|name| !matches!(name, "dim" | "dimnames"));
            attributes.set("names", rest.attr("names").into());
            *self = rest.with_attributes(attributes);
        }
    }

    /// R's `x[[indices]] <- value`.
    pub fn assign_element(&mut self, indices: &[Value], value: Value) -> Result<()> {
        match (&*self, indices) {
            (Value::Env(env), [name]) => match name.as_str() {
                Some(name) => env.assign(Symbol::new(name), &Cell::default(), value),
                None => bail!("wrong args for environment subassignment"),
            },
            (Value::Call(_), _) => self.change_call(|parts| parts.assign_element(indices, value)),
            (Value::Null, _) if value.is_null() => Ok(()),
            _ if self.type_of() > Type::Expression => Err(self.not_subsettable()),
            (_, [] | [Value::Missing]) => bail!("[[ ]] with missing subscript"),
            (_, [path]) if path.len() > 1 && path.is_atomic() && !self.is_atomic() => {
                check_stack()?;
                let (first, rest) = ([path.element(0)], [path.select(&Positions::Span(1..path.len()))]);
                let mut inner = self.subset2(&first, true)?;
                inner.assign_element(&rest, value)?;
                self.assign_element(&first, inner)
            }
            (_, [index]) => match self.one_position(index)? {
                NA_POSITION if index.is_text() => self.put(self.len(), index.strings().to_vec(), value),
                NA_POSITION => bail!("[[ ]] with missing subscript"),
                at => self.put(at, Vec::new(), value),
            },
            _ => self.put(self.one_cell(indices)?, Vec::new(), value),
        }
    }

    fn put(&mut self, at: usize, new_names: Vec<Text>, value: Value) -> Result<()> {
        let position = Positions::Span(at..at + 1);
        if self.is_atomic() && (value.is_atomic() || value.is_null()) {
            return match value.len() {
                0 => bail!("replacement has length zero"),
                1 => self.store(&position, new_names, &value),
                _ => bail!("more elements supplied than there are to replace"),
            };
        } else if value.is_null() {
            self.delete(&position);
        } else if !self.is_atomic()
            && at < self.len()
            && let Some(items) = self.items_mut()
        {
            items[at] = value;
        } else {
            self.store(&position, new_names, &Value::list([value]))?;
        }
        Ok(())
    }

    /// R's `x$name <- value`: adds or replaces a component, or removes it if the value is `NULL`.
    pub fn assign_field(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        self.put_field(name, value.into())
    }

    fn put_field(&mut self, name: &str, value: Value) -> Result<()> {
        if self.is_atomic() {
            if !self.is_empty() {
                warn("Coercing LHS to a list");
            }
            *self = self.coerce(Type::List)?;
        }
        match self.position_of(name) {
            Some(at) if self.is_list() => self.put(at, Vec::new(), value),
            _ => self.assign_element(&[name.into()], value),
        }
    }

    fn change_call(&mut self, change: impl FnOnce(&mut Value) -> Result<()>) -> Result<()> {
        let mut parts = self.coerce(Type::List)?;
        change(&mut parts)?;
        *self = Value::from(Call::from_list(&parts)?).with_attributes(self.attributes().clone());
        Ok(())
    }
}

/// A function or a call can only be stored as a list's item.
fn as_vector(value: &Value) -> Value {
    if value.type_of() > Type::Expression { Value::list([value.clone()]) } else { value.clone() }
}

fn check_replacement(positions: &Positions, value: &Value) -> Result<()> {
    if value.is_empty() && !positions.is_empty() {
        bail!("replacement has length zero");
    } else if value.len() > 1 && positions.has_na() {
        bail!("NAs are not allowed in subscripted assignments");
    }
    Ok(())
}
