//! `x[...]`, `x[[...]]` and `x$name`, without dispatch.

use smallvec::SmallVec;

use super::subscript::matrix_subscript;
use super::{Attributes, Call, Element, NA_POSITION, Positions, Result, Text, Type, Value, View};
use super::{bail, check_length, map_view};

impl Value {
    /// R's `x[indices]`. An empty subscript is `Value::Missing`.
    pub fn subset(&self, indices: &[Value], drop: bool) -> Result {
        match (self, indices) {
            (Value::Null, _) => Ok(Value::Null),
            (Value::Call(call), _) => {
                let parts = call.to_list().subset(indices, drop)?;
                let kept = call.attributes.filtered(|name| matches!(name, "class" | ".Environment"));
                Ok(if parts.is_empty() {
                    Value::Null
                } else {
                    Value::from(Call::from_list(&parts)?).with_attributes(kept)
                })
            }
            _ if !self.type_of().is_vector() => Err(self.not_subsettable()),
            (_, [] | [Value::Missing]) => Ok(self.clone()),
            (_, [index]) => self.subset_vector(index, drop),
            (_, [rows, columns])
                if let Some((height, width)) = self.matrix_dim()
                    && self.attr("dimnames").is_none()
                    && !self.is_object() =>
            {
                let rows = Positions::resolve_within(rows, height, None)?;
                let columns = Positions::resolve_within(columns, width, None)?;
                check_length::<f64>(rows.len() as f64 * columns.len() as f64)?;
                let is_vector = drop && (rows.len() == 1 || columns.len() == 1);
                let shape =
                    if is_vector { Attributes::default() } else { Attributes::of_matrix(rows.len(), columns.len()) };
                Ok(Value::new(map_view!(self.view(), |cells| gather_block(cells, height, &rows, &columns)), shape))
            }
            _ => {
                let subscripts = self.array_subscripts(indices, "incorrect number of dimensions")?;
                check_length::<f64>(subscripts.iter().map(|positions| positions.len() as f64).product())?;
                Ok(self.select_cells(&subscripts, drop))
            }
        }
    }

    pub(super) fn not_subsettable(&self) -> super::Error {
        let kind = if self.is_function() { "closure" } else { self.type_of().name() };
        super::Error::new(format!("object of type '{kind}' is not subsettable"))
    }

    fn subset_vector(&self, index: &Value, drop: bool) -> Result {
        let positions = match matrix_subscript(self, index)? {
            Some(positions) => positions,
            None => Positions::resolve(index, self.len(), self.names_value())?,
        };
        if self.attr("dim").is_some_and(|dim| dim.len() == 1) && (positions.len() > 1 || !drop) {
            return Ok(self.select_cells(&[positions], false));
        }
        Ok(self.select(&positions))
    }

    pub(super) fn array_subscripts(&self, indices: &[Value], complaint: &str) -> Result<SmallVec<[Positions; 2]>> {
        let Some(dim) = self.dim().filter(|dim| dim.len() == indices.len()) else { bail!("{complaint}") };
        let mut subscripts = SmallVec::new();
        for (at, index) in indices.iter().enumerate() {
            subscripts.push(Positions::resolve_within(index, dim[at], self.dimnames_at(at))?);
        }
        Ok(subscripts)
    }

    /// The elements of a vector at these positions, with their names, and its levels if it is a factor.
    pub fn select(&self, positions: &Positions) -> Value {
        let data = match self.range_start() {
            Some(first) if positions.end() <= self.len() && !positions.has_na() => {
                super::Data::Integer(positions.iter().map(|at| first + at as i32).collect())
            }
            _ => self.view().gather(positions),
        };
        let mut attributes = Attributes::default();
        if let Some(names) = self.names_value() {
            attributes.set("names", select_names(names, positions));
        }
        self.keep_levels(&mut attributes);
        Value::new(data, attributes)
    }

    fn keep_levels(&self, attributes: &mut Attributes) {
        if self.is_factor() {
            for (name, value) in
                self.attributes().iter().filter(|(name, _)| matches!(*name, "levels" | "class" | "contrasts"))
            {
                attributes.set(name, value.clone());
            }
        }
    }

    /// The rows of a matrix, or the elements of a vector: one column of `frame[rows, ]`, without dispatch.
    pub fn select_rows(&self, rows: &Positions) -> Value {
        match self.matrix_dim() {
            Some((_, columns)) => self.select_cells(&[rows.clone(), Positions::Span(0..columns)], false),
            None => self.select(rows),
        }
    }

    /// The part of an array that one subscript for each dimension selects.
    pub fn select_cells(&self, subscripts: &[Positions], drop: bool) -> Value {
        let dim = self.dim().unwrap_or_default();
        let data = match subscripts {
            [rows, columns] => map_view!(self.view(), |cells| gather_block(cells, dim[0], rows, columns)),
            _ => self.view().gather(&Positions::cells(subscripts, &dim)),
        };
        let extents: SmallVec<[usize; 4]> = subscripts.iter().map(Positions::len).collect();
        let names_along = |at: usize| {
            self.dimnames_at(at).filter(|_| extents[at] > 0).map(|names| select_names(names, &subscripts[at]))
        };
        let kept: SmallVec<[usize; 4]> = (0..dim.len()).filter(|&at| !drop || extents[at] != 1).collect();
        let mut attributes = Attributes::default();
        match kept[..] {
            [] => {
                let mut named = (0..dim.len()).filter(|&at| self.dimnames_at(at).is_some());
                if let (Some(only), None) = (named.next(), named.next()) {
                    attributes.set("names", names_along(only).into());
                }
            }
            [only] if drop => attributes.set("names", names_along(only).into()),
            _ => {
                attributes.set("dim", kept.iter().map(|&at| extents[at]).collect());
                if let Some(dimnames) = self.attr("dimnames") {
                    let names = Value::list(kept.iter().map(|&at| names_along(at).into()));
                    let titles =
                        dimnames.names().map(|titles| kept.iter().map(|&at| titles[at].clone()).collect::<Value>());
                    if titles.is_some() || names.items().iter().any(|names| !names.is_null()) {
                        attributes.set("dimnames", names.with_names(titles));
                    }
                }
            }
        }
        self.keep_levels(&mut attributes);
        if self.inherits("table") && attributes.get("dim").is_some() {
            attributes.set("class", self.attr("class").into());
        }
        Value::new(data, attributes)
    }

    /// R's `x[[indices]]`. An environment's variable comes as it is stored, perhaps as a promise.
    pub fn subset2(&self, indices: &[Value], exact: bool) -> Result {
        match (self, indices) {
            (Value::Null, _) => Ok(Value::Null),
            (Value::Env(env), [name]) => match name.as_str() {
                Some(name) => Ok(env.get(name).into()),
                None => bail!("wrong arguments for subsetting an environment"),
            },
            (Value::Call(call), _) => call.to_list().subset2(indices, exact),
            _ if !self.type_of().is_vector() => Err(self.not_subsettable()),
            (_, [path]) if path.len() > 1 && path.is_atomic() && !self.is_atomic() => {
                (0..path.len()).try_fold(self.clone(), |inner, step| inner.subset2(&[path.element(step)], exact))
            }
            (_, [index]) => {
                let partial = || index.as_str().filter(|_| !exact).and_then(|name| self.partial_position(name));
                let at = self.one_position(index)?;
                match partial().unwrap_or(at) {
                    at if at < self.len() => Ok(self.item(at)),
                    NA_POSITION if !self.is_atomic() => Ok(Value::Null),
                    NA_POSITION if !index.is_text() => Ok(self.view().gather(&vec![NA_POSITION].into()).into()),
                    _ => bail!("subscript out of bounds"),
                }
            }
            _ => Ok(self.item(self.one_cell(indices)?)),
        }
    }

    /// `x[[at + 1]]`: an item of a list, or an element that is still a factor if the vector is.
    pub fn item(&self, at: usize) -> Value {
        if self.is_factor() {
            self.select(&Positions::Span(at..at + 1)).with_names(Value::Null)
        } else {
            self.element(at)
        }
    }

    /// The one position that a `[[` subscript names.
    pub(super) fn one_position(&self, index: &Value) -> Result<usize> {
        if index.is_missing() {
            bail!("invalid subscript type 'symbol'");
        }
        let positions = match index.view() {
            View::Logical(&[flag]) => Positions::resolve(&flag.into(), self.len(), None)?,
            _ => Positions::resolve(index, self.len(), self.names_value())?,
        };
        match positions.iter().next() {
            None => bail!("attempt to select less than one element in get1index"),
            Some(at) if positions.len() == 1 && index.len() == 1 => Ok(at),
            _ if index.len() == 1 => bail!("invalid negative subscript in get1index <real>"),
            _ => bail!("attempt to select more than one element in vectorIndex"),
        }
    }

    pub(super) fn one_cell(&self, indices: &[Value]) -> Result<usize> {
        let subscripts = self.array_subscripts(indices, "incorrect number of subscripts")?;
        let cells = Positions::cells(&subscripts, &self.dim().unwrap_or_default());
        match cells.iter().next() {
            Some(at) if cells.len() == 1 && at != NA_POSITION => Ok(at),
            _ => bail!("subscript out of bounds"),
        }
    }

    /// R's `x$name`, which also accepts the start of exactly one name.
    pub fn dollar(&self, name: &str) -> Result {
        match self {
            Value::Null => Ok(Value::Null),
            Value::Env(env) => Ok(env.get(name).into()),
            Value::Call(call) => call.to_list().dollar(name),
            _ => match self.type_of() {
                Type::List | Type::Expression => Ok(self.partial_position(name).map(|at| &self.items()[at]).into()),
                element if element.is_atomic() => bail!("$ operator is invalid for atomic vectors"),
                _ => Err(self.not_subsettable()),
            },
        }
    }

    fn partial_position(&self, start: &str) -> Option<usize> {
        self.position_of(start).or_else(|| {
            let mut matches = self.names()?.iter().enumerate().filter(|(_, name)| name.starts_with(start));
            matches.next().filter(|_| matches.next().is_none()).map(|(at, _)| at)
        })
    }
}

fn select_names(names: &Value, positions: &Positions) -> Value {
    match (positions, names.label_numbers()) {
        (Positions::Span(span), _) if *span == (0..names.len()) => names.clone(),
        (_, Some(numbers)) => Value::labels(&numbers.select(positions)),
        _ => positions.gather::<Text>(names.strings()).into(),
    }
}

fn gather_block<T: Element>(cells: &[T], height: usize, rows: &Positions, columns: &Positions) -> Vec<T> {
    if let (Positions::Span(rows), Positions::Span(columns)) = (rows, columns)
        && rows.len() == 1
        && rows.end <= height
    {
        return columns.clone().map(|column| cells[column * height + rows.start].clone()).collect();
    }
    let mut block = Vec::with_capacity(rows.len() * columns.len());
    if let (Positions::Span(rows), Positions::Each(columns), false) = (rows, columns, columns.has_na())
        && *rows == (0..height)
    {
        for run in columns.chunk_by(|column, next| column + 1 == *next) {
            block.extend_from_slice(&cells[run[0] * height..][..run.len() * height]);
        }
        return block;
    }
    for column in columns.iter() {
        let cells = if column == NA_POSITION { &[] } else { &cells[column * height..][..height] };
        rows.gather_into(cells, &mut block);
    }
    block
}
