//! Setting attributes on a script's behalf: those with a meaning are checked and coerced first.

use std::rc::Rc;

use super::{NA_INTEGER, Result, Symbol, Type, Value, bail};

impl Value {
    /// R's `attr(x, name) <- value`, which checks and coerces the attributes that have a meaning.
    pub fn set_attr_checked(&mut self, name: &str, value: Value) -> Result<()> {
        if value.is_null() {
            if name == "dim" {
                self.set_attr("dimnames", Value::Null);
            }
            self.set_attr(name, value);
            return Ok(());
        }
        match self {
            Value::Null => bail!("attempt to set an attribute on NULL"),
            Value::Symbol(_) | Value::Builtin(_) => bail!("cannot set an attribute on a '{}'", self.type_of().name()),
            _ => {}
        }
        let value = match name {
            "names" => return self.set_names(&value),
            "dim" => self.checked_dim(&value)?,
            "dimnames" => self.checked_dimnames(value)?,
            "row.names" => checked_row_names(value)?,
            "class" if value.is_empty() => Value::Null,
            "class" if !value.is_text() => bail!("attempt to set invalid 'class' attribute"),
            "class" if self.type_of() != Type::Integer && value.strings().iter().any(|class| *class == "factor") => {
                bail!("adding class \"factor\" to an invalid object")
            }
            _ => value,
        };
        if name == "dim" {
            self.set_attr("dimnames", Value::Null);
        }
        self.set_attr(name, value);
        Ok(())
    }

    /// R's `names(x) <- names`.
    pub fn set_names(&mut self, names: &Value) -> Result<()> {
        if names.len() > self.len() {
            bail!("'names' attribute [{}] must be the same length as the vector [{}]", names.len(), self.len());
        }
        let mut names = if names.is_null() { Value::Null } else { as_labels(names)? };
        if !names.is_null()
            && names.len() < self.len()
            && let Some(data) = names.data_mut()
        {
            data.resize(self.len());
        }
        match self {
            Value::Call(call) => {
                let tags = names.strings().iter().skip(1).map(|name| Symbol::tag(name)).chain(std::iter::repeat(None));
                Rc::make_mut(call).args.iter_mut().zip(tags).for_each(|(arg, tag)| arg.name = tag);
            }
            Value::Null => {}
            _ if !self.type_of().is_vector() => bail!("names() applied to a non-vector"),
            _ if self.attr("dim").is_some_and(|dim| dim.len() == 1) => {
                let titles = self.attr("dimnames").and_then(Value::names_value).cloned();
                self.set_attr(
                    "dimnames",
                    names.non_null().map(|names| Value::list([names.clone()]).with_names(titles)),
                );
            }
            _ => self.set_attr("names", names),
        }
        Ok(())
    }

    fn checked_dim(&self, dim: &Value) -> Result<Value> {
        let extents = dim.integers()?;
        if !self.type_of().is_vector() {
            bail!("invalid first argument, must be vector (list or atomic)");
        } else if extents.is_empty() {
            bail!("length-0 vector is invalid as dimensions");
        } else if extents.iter().any(|&extent| extent < 0) {
            bail!("the dims contain missing or negative values");
        }
        let product: f64 = extents.iter().map(|&extent| f64::from(extent)).product();
        if product != self.len() as f64 {
            bail!("dims [product {product}] do not match the length of object [{}]", self.len());
        }
        Ok(Value::from(extents.into_owned()).with_names(dim.attr("names").cloned()))
    }

    fn checked_dimnames(&self, dimnames: Value) -> Result<Value> {
        let Some(dim) = self.dim() else { bail!("'dimnames' applied to non-array") };
        if !dimnames.is_list() {
            bail!("'dimnames' must be a list");
        } else if dimnames.len() > dim.len() {
            bail!("length of 'dimnames' [{}] must match that of 'dims' [{}]", dimnames.len(), dim.len());
        }
        let mut checked = vec![Value::Null; dim.len()];
        for (at, names) in dimnames.items().iter().enumerate().filter(|(_, names)| !names.is_empty()) {
            if names.len() != dim[at] {
                bail!("length of 'dimnames' [{}] not equal to array extent", at + 1);
            }
            checked[at] = if names.is_text() { names.clone() } else { as_labels(names)? };
        }
        let titles = dimnames
            .names()
            .map(|titles| (0..dim.len()).map(|at| titles.get(at).cloned().unwrap_or_default()).collect::<Value>());
        let says_nothing = titles.is_none() && checked.iter().all(Value::is_null);
        Ok(if says_nothing { Value::Null } else { Value::from(checked).with_names(titles) })
    }
}

fn as_labels(names: &Value) -> Result<Value> {
    Ok(if names.is_text() { names.clone().without_attributes() } else { names.texts()?.into_owned().into() })
}

fn checked_row_names(names: Value) -> Result<Value> {
    if names.is_text() {
        return Ok(names);
    } else if names.range_start() == Some(1) {
        return Ok(Value::automatic_row_names(names.len()));
    } else if !names.type_of().is_number() {
        bail!("row names must be 'character' or 'integer', not '{}'", names.type_of().name());
    }
    Ok(match *names.integers()? {
        [NA_INTEGER, rows] if rows > 0 => Value::range(1, rows as usize),
        [NA_INTEGER, rows] if rows != NA_INTEGER => Value::automatic_row_names(rows.unsigned_abs() as usize),
        ref numbers if numbers.iter().copied().eq(1..=numbers.len() as i32) => {
            Value::automatic_row_names(numbers.len())
        }
        ref numbers => numbers.to_vec().into(),
    })
}
