//! Joining values into one vector, with the names that `c` and `unlist` make.

use super::{Data, Groups, Positions, Result, Text, Type, Value, View, check_length, check_stack, match_values};

/// What one pass over the parts learns about the result.
struct Survey {
    element: Type,
    len: usize,
    named: bool,
}

impl Survey {
    fn add(&mut self, part: &Value, recursive: bool) -> Result<()> {
        self.named |= part.names_value().is_some();
        match part.type_of() {
            Type::List | Type::Expression if recursive => {
                check_stack()?;
                part.items().iter().try_for_each(|item| self.add(item, true))?;
            }
            element if element <= Type::Expression => {
                self.element = self.element.max(element);
                self.len += part.len();
            }
            _ => {
                self.element = self.element.max(Type::List);
                self.len += 1;
            }
        }
        Ok(())
    }
}

impl Data {
    /// An empty vector with room for `len` elements. A type that is no vector gives a list.
    pub fn with_capacity(element: Type, len: usize) -> Result<Data> {
        fn room<T>(len: usize) -> Result<Vec<T>> {
            check_length::<T>(len as f64).map(Vec::with_capacity)
        }
        Ok(match element {
            Type::Raw => Data::Raw(room(len)?),
            Type::Logical => Data::Logical(room(len)?),
            Type::Integer => Data::Integer(room(len)?),
            Type::Real => Data::Real(room(len)?),
            Type::Complex => Data::Complex(room(len)?),
            Type::Text => Data::Text(room(len)?),
            Type::Expression => Data::Expression(room(len)?),
            _ => Data::List(room(len)?),
        })
    }

    /// Appends the elements of a value of this type or a narrower one. A list also takes what is no vector.
    #[inline]
    pub fn append(&mut self, part: &Value) -> Result<()> {
        match (self, part.view()) {
            (Data::Real(target), View::Real(&[only])) => target.push(only),
            (Data::Real(target), View::Logical(x) | View::Integer(x)) => {
                target.extend(x.iter().map(|&x| super::integer_to_real(x)));
            }
            (Data::List(target) | Data::Expression(target), View::Other) => target.push(part.clone()),
            (data, view) if data.type_of() == part.type_of() => data.extend(view),
            (data, view) => data.extend(view.convert(data.type_of())?.view()),
        }
        Ok(())
    }

    fn append_leaves(&mut self, part: &Value) -> Result<()> {
        match part.view() {
            View::List(items) | View::Expression(items) => items.iter().try_for_each(|item| self.append_leaves(item)),
            _ => self.append(part),
        }
    }
}

/// Names the elements that lie under one chain of tags, such as `a.b`.
struct Stem {
    text: Text,
    /// A lone element is named by the stem itself, and others are numbered.
    lone: bool,
    /// Where this stem's elements start in the result.
    start: usize,
}

impl Stem {
    fn extended(&self, tag: &Text) -> Text {
        if self.text.is_empty() { tag.clone() } else { format!("{}.{tag}", self.text).into() }
    }

    fn name(&self, own: &Text, position: usize) -> Text {
        match (self.text.is_empty(), own.is_empty()) {
            (true, _) => own.clone(),
            (false, false) => self.extended(own),
            (false, true) if self.lone => self.text.clone(),
            (false, true) => format!("{}{}", self.text, position - self.start + 1).into(),
        }
    }
}

fn name_at(names: Option<&[Text]>, at: usize) -> &Text {
    static NONE: Text = Text::EMPTY;
    names.and_then(|names| names.get(at)).unwrap_or(&NONE)
}

/// The elements of a part that no deeper tag claims.
fn untagged_count(part: &Value, recursive: bool) -> usize {
    match part.view() {
        View::List(_) | View::Expression(_) if recursive => {
            part.named_items().filter(|(tag, _)| tag.is_empty()).map(|(_, item)| untagged_count(item, true)).sum()
        }
        View::Other => 1,
        _ => part.len(),
    }
}

fn push_names(names: &mut Vec<Text>, stem: &Stem, tag: &Text, part: &Value, recursive: bool) {
    if !tag.is_empty() {
        let stem = Stem { text: stem.extended(tag), lone: untagged_count(part, recursive) == 1, start: names.len() };
        return push_names(names, &stem, &Text::EMPTY, part, recursive);
    }
    let own = part.names();
    match part.view() {
        View::List(items) | View::Expression(items) if recursive => {
            items.iter().enumerate().for_each(|(at, item)| push_names(names, stem, name_at(own, at), item, true));
        }
        View::Other => names.push(stem.name(&Text::EMPTY, names.len())),
        view => (0..view.len()).for_each(|at| names.push(stem.name(name_at(own, at), names.len()))),
    }
}

/// R's `c` of `parts` that are tagged with `tags`, without dispatch: a factor gives its codes.
pub fn combine(parts: &[Value], tags: Option<&[Text]>, recursive: bool, use_names: bool) -> Result {
    let mut survey = Survey { element: Type::Null, len: 0, named: tags.is_some() };
    parts.iter().try_for_each(|part| survey.add(part, recursive))?;
    if survey.element == Type::Null {
        return Ok(Value::Null);
    }
    let mut data = Data::with_capacity(survey.element, survey.len)?;
    parts.iter().try_for_each(|part| if recursive { data.append_leaves(part) } else { data.append(part) })?;
    if !(use_names && survey.named && survey.len > 0) {
        return Ok(data.into());
    }
    let mut names = Vec::with_capacity(check_length::<Text>(survey.len as f64)?);
    let root = Stem { text: Text::EMPTY, lone: false, start: 0 };
    parts.iter().enumerate().for_each(|(at, part)| push_names(&mut names, &root, name_at(tags, at), part, recursive));
    Ok(Value::from(data).with_names(names))
}

/// R's `c(a, b, ...)` without tags or dispatch. The parts' own names are kept.
pub fn concatenate(parts: &[Value]) -> Result {
    combine(parts, None, false, true)
}

/// R's `unlist`. A list of nothing but factors gives a factor with all their levels.
pub fn unlist(list: &Value, recursive: bool, use_names: bool) -> Result {
    if !matches!(list.type_of(), Type::List | Type::Expression) {
        return Ok(list.clone());
    }
    let joined = combine(list.items(), list.names(), recursive, use_names)?;
    if joined.is_list() {
        return joined.coerce(list.type_of());
    }
    let mut factors = Vec::new();
    if joined.type_of() != Type::Integer || !collect_factors(list, recursive, &mut factors) {
        return Ok(joined);
    }
    let all_levels = Value::from_iter(factors.iter().flat_map(|factor| factor.levels()).cloned());
    let levels = all_levels.select(&Positions::Each(Groups::of(&all_levels).firsts));
    let mut codes = Vec::with_capacity(joined.len());
    for factor in factors {
        let recoded = match_values(&factor.levels().into(), &levels, super::NA_INTEGER)?;
        let recode = |&code: &i32| recoded.get((code as usize).wrapping_sub(1)).copied().unwrap_or(super::NA_INTEGER);
        codes.extend(factor.integers()?.iter().map(recode));
    }
    Ok(Value::factor(codes, levels).with_names(joined.names_value()))
}

/// Whether every leaf is a factor.
fn collect_factors<'a>(list: &'a Value, recursive: bool, factors: &mut Vec<&'a Value>) -> bool {
    list.items().iter().all(|item| {
        if recursive && item.is_list() {
            return collect_factors(item, true, factors);
        }
        factors.push(item);
        item.is_factor()
    })
}

/// R's `simplify2array`: a list of results of one length as a vector or a matrix, and otherwise unchanged. With
/// `higher`, results that are arrays of one shape are stacked along a new dimension.
pub fn simplify(list: Value, higher: bool) -> Result {
    let items = list.items();
    let Some(first) = items.first() else { return Ok(list) };
    let len = first.len();
    if len == 0 || items.iter().any(|item| item.len() != len) {
        return Ok(list);
    }
    let joined = unlist(&list, false, len == 1)?;
    if joined.len() != len * items.len() {
        return Ok(list);
    } else if len == 1 {
        return Ok(joined);
    }
    let joined = if joined.is_factor() { joined.texts()?.into_owned().into() } else { joined };
    match first.dim().filter(|_| higher) {
        Some(mut dim) if items.iter().all(|item| item.dim().as_ref() == Some(&dim)) => {
            let dimnames = first.attr("dimnames");
            let mut labels = dimnames.map_or_else(|| vec![Value::Null; dim.len()], |names| names.items().to_vec());
            labels.push(list.names_value().into());
            let titles = dimnames.and_then(Value::names).map(|titles| [titles, &[Text::EMPTY]].concat());
            let labelled = labels.iter().any(|names| !names.is_null());
            dim.push(items.len());
            Ok(joined.with_dim(&dim).with_attr("dimnames", labelled.then(|| Value::from(labels).with_names(titles))))
        }
        _ => Ok(joined.with_dim(&[len, items.len()]).with_dimnames(first.names_value(), list.names_value())),
    }
}
