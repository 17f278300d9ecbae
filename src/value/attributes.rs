//! Attributes, and the ones with a meaning of their own: names, dimensions, classes and levels.

use std::cell::RefCell;
use std::rc::Rc;

use smallvec::SmallVec;

use super::{Symbol, Text, Type, Value, Vector, View};

/// Attributes in the order that they were set. Copies share one list until either changes.
#[derive(Clone, Default)]
pub struct Attributes(pub(super) Option<Rc<Entries>>);

type Entries = SmallVec<[(&'static str, Value); 3]>;

/// The attribute in which a fit keeps what R's lacks and our further methods need. `print`, `str` and `attributes`
/// leave it out, so that they show what R shows.
pub const TRAINING: &str = ".training";

impl Attributes {
    /// Only `dim`. Loops make matrices of a few shapes again and again, so the latest are kept.
    pub fn of_matrix(rows: usize, columns: usize) -> Attributes {
        RECENT_SHAPES.with_borrow_mut(|recent| {
            let (shape, attributes) = &mut recent[rows.wrapping_mul(7).wrapping_add(columns) % recent.len()];
            if *shape != (rows, columns) || attributes.is_empty() {
                *shape = (rows, columns);
                attributes.set("dim", [rows, columns].into());
            }
            attributes.clone()
        })
    }

    #[inline(always)]
    fn entries(&self) -> &[(&'static str, Value)] {
        self.0.as_ref().map_or(&[], |entries| entries)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.entries().len()
    }

    /// Whether both are empty, or copies of one list.
    #[inline]
    pub fn is_shared_with(&self, other: &Attributes) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }

    #[inline(always)]
    pub fn get(&self, name: &str) -> Option<&Value> {
        // In line, a constant name compares as one or two words.
        for (key, value) in self.entries() {
            if *key == name {
                return Some(value);
            }
        }
        None
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Value> {
        let at = self.entries().iter().position(|(key, _)| *key == name)?;
        Some(&mut Rc::make_mut(self.0.as_mut()?)[at].1)
    }

    /// Sets an attribute unchecked; `NULL` removes it.
    pub fn set(&mut self, name: &str, value: Value) {
        if value.is_null() {
            *self = self.filtered(|own| own != name);
        } else if let Some(old) = self.get_mut(name) {
            *old = value;
        } else {
            let common = ["names", "dim", "dimnames", "class"].into_iter().find(|common| *common == name);
            let name = common.unwrap_or_else(|| Symbol::new(name).as_str());
            Rc::make_mut(self.0.get_or_insert_default()).push((name, value));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.entries().iter().map(|(name, value)| (*name, value))
    }

    /// The attributes whose names pass the test.
    pub fn filtered(&self, keep: impl Fn(&str) -> bool) -> Attributes {
        if self.iter().all(|(name, _)| keep(name)) {
            return self.clone();
        }
        let kept: Entries = self.entries().iter().filter(|(name, _)| keep(name)).cloned().collect();
        Attributes((!kept.is_empty()).then(|| Rc::new(kept)))
    }

    /// Names, dimensions and their names: what comparisons and `is.na` keep.
    pub fn shape(&self) -> Attributes {
        self.filtered(|name| matches!(name, "names" | "dim" | "dimnames"))
    }
}

thread_local! {
    static RECENT_SHAPES: RefCell<[((usize, usize), Attributes); 32]> = RefCell::default();
}

impl Value {
    #[inline]
    fn stored_attributes(&self) -> Option<&Attributes> {
        match self {
            Value::Vector(vector) => Some(&vector.attributes),
            Value::Call(call) => Some(&call.attributes),
            Value::Closure(closure) => Some(&closure.attributes),
            Value::Env(env) => env.attributes(),
            _ => None,
        }
    }

    #[inline]
    pub fn attributes(&self) -> &Attributes {
        self.stored_attributes().unwrap_or(&Attributes(None))
    }

    #[inline]
    pub fn has_attributes(&self) -> bool {
        self.stored_attributes().is_some_and(|attributes| !attributes.is_empty())
    }

    #[inline]
    pub fn attr(&self, name: &str) -> Option<&Value> {
        self.stored_attributes()?.get(name)
    }

    /// Changes the attributes. Symbols and builtins have none, and stay as they are.
    pub fn update_attributes(&mut self, update: impl FnOnce(&mut Attributes)) {
        self.box_scalar();
        match self {
            Value::Vector(vector) => update(&mut Vector::unshare_attributes(vector).attributes),
            Value::Call(call) => update(&mut Rc::make_mut(call).attributes),
            Value::Closure(closure) => update(&mut Rc::make_mut(closure).attributes),
            Value::Env(env) => env.update_attributes(update),
            _ => {}
        }
    }

    /// Sets an attribute unchecked; `NULL` or `None` removes it. For a user's value see [`Value::set_attr_checked`].
    pub fn set_attr(&mut self, name: &str, value: impl Into<Value>) {
        self.store_attr(name, value.into());
    }

    fn store_attr(&mut self, name: &str, value: Value) {
        if !value.is_null() || self.attr(name).is_some() {
            self.update_attributes(|attributes| attributes.set(name, value));
        }
    }

    pub fn with_attr(mut self, name: &str, value: impl Into<Value>) -> Value {
        self.store_attr(name, value.into());
        self
    }

    /// Replaces all the attributes.
    pub fn with_attributes(mut self, attributes: Attributes) -> Value {
        if self.has_attributes() || !attributes.is_empty() {
            self.update_attributes(|old| *old = attributes);
        }
        self
    }

    pub fn without_attributes(self) -> Value {
        match self.type_of() {
            element if element.is_number() && self.len() == 1 => self.element(0),
            _ => self.with_attributes(Attributes::default()),
        }
    }

    pub fn with_names(self, names: impl Into<Value>) -> Value {
        self.with_attr("names", names)
    }

    /// `with_class("lm")` or `with_class(["glm", "lm"])`.
    pub fn with_class(self, class: impl Into<Value>) -> Value {
        self.with_attr("class", class)
    }

    pub fn with_dim(self, dim: &[usize]) -> Value {
        match *dim {
            [rows, columns] if !self.has_attributes() => self.with_attributes(Attributes::of_matrix(rows, columns)),
            _ => self.with_attr("dim", dim),
        }
    }

    /// Names a matrix's rows and columns; either may be `NULL` or `None`.
    pub fn with_dimnames(self, rows: impl Into<Value>, columns: impl Into<Value>) -> Value {
        let both = [rows.into(), columns.into()];
        let any = both.iter().any(|names| !names.is_null());
        self.with_attr("dimnames", any.then_some(both))
    }

    /// R's `names` of a vector, as a value that can be shared: a one-way table's come from its `dimnames`.
    #[inline]
    pub fn names_value(&self) -> Option<&Value> {
        let attributes = self.stored_attributes()?;
        attributes.get("names").or_else(|| match attributes.get("dimnames")?.items() {
            [names] => names.non_null(),
            _ => None,
        })
    }

    pub fn names(&self) -> Option<&[Text]> {
        self.names_value().map(Value::strings)
    }

    /// The `dim` attribute. A data frame has none: see [`Value::nrow`].
    #[inline]
    pub fn dim(&self) -> Option<SmallVec<[usize; 4]>> {
        match self.attr("dim")?.view() {
            View::Integer(&[rows, columns]) => {
                Some(SmallVec::from_buf_and_len([rows as usize, columns as usize, 0, 0], 2))
            }
            View::Integer(dim) => Some(dim.iter().map(|&extent| extent as usize).collect()),
            _ => None,
        }
    }

    /// The rows and columns of a matrix.
    #[inline(always)]
    pub fn matrix_dim(&self) -> Option<(usize, usize)> {
        let Value::Vector(vector) = self else { return None };
        let Value::Vector(dim) = vector.attributes.get("dim")? else { return None };
        match dim.data() {
            super::Data::Integer(dim) if dim.len() == 2 => Some((dim[0] as usize, dim[1] as usize)),
            _ => None,
        }
    }

    pub fn is_matrix(&self) -> bool {
        self.matrix_dim().is_some()
    }

    /// R's `NROW`.
    pub fn nrow(&self) -> usize {
        match self.attr("row.names") {
            Some(names) if self.is_data_frame() => names.len(),
            _ => self.dim().and_then(|dim| dim.first().copied()).unwrap_or_else(|| self.len()),
        }
    }

    /// R's `NCOL`.
    pub fn ncol(&self) -> usize {
        if self.is_data_frame() { self.len() } else { self.dim().and_then(|dim| dim.get(1).copied()).unwrap_or(1) }
    }

    /// The names along one dimension of an array, counting from zero.
    pub fn dimnames_at(&self, dimension: usize) -> Option<&Value> {
        self.attr("dimnames")?.items().get(dimension)?.non_null()
    }

    /// R's `rownames` of a matrix or data frame.
    pub fn row_names(&self) -> Option<Value> {
        if self.is_data_frame() { self.attr("row.names").map(Value::labels) } else { self.dimnames_at(0).cloned() }
    }

    /// R's `colnames` of a matrix or data frame.
    pub fn column_names(&self) -> Option<Value> {
        if self.is_data_frame() { self.attr("names").cloned() } else { self.dimnames_at(1).cloned() }
    }

    /// Whether it has a `class` attribute.
    #[inline]
    pub fn is_object(&self) -> bool {
        self.attr("class").is_some()
    }

    /// The `class` attribute; empty without one.
    pub fn old_class(&self) -> &[Text] {
        self.attr("class").map_or(&[], Value::strings)
    }

    /// Whether the `class` attribute has this class.
    pub fn inherits(&self, class: &str) -> bool {
        self.old_class().iter().any(|own| *own == class)
    }

    pub fn is_factor(&self) -> bool {
        self.inherits("factor")
    }

    pub fn is_data_frame(&self) -> bool {
        self.inherits("data.frame")
    }

    /// A factor's levels; empty for anything else.
    pub fn levels(&self) -> &[Text] {
        self.attr("levels").map_or(&[], Value::strings)
    }

    /// R's `class`.
    pub fn class(&self) -> Vec<Text> {
        if self.is_object() {
            return self.old_class().to_vec();
        }
        match self.array_classes() {
            [] if self.type_of() == Type::Integer => vec!["integer".into()],
            [] => vec![self.basic_class().into()],
            classes => classes.iter().map(|&class| class.into()).collect(),
        }
    }

    /// The classes that S3 dispatch tries for a value without a `class` attribute.
    pub fn implicit_classes(&self) -> SmallVec<[&'static str; 4]> {
        let mut classes = SmallVec::from_slice(self.array_classes());
        if matches!(self.type_of(), Type::Integer | Type::Real) {
            classes.push(self.type_of().name());
        }
        classes.push(self.basic_class());
        classes
    }

    fn array_classes(&self) -> &'static [&'static str] {
        match self.attr("dim").map(Value::len) {
            Some(2) => &["matrix", "array"],
            Some(_) => &["array"],
            None => &[],
        }
    }

    fn basic_class(&self) -> &'static str {
        match self.as_call().and_then(|call| call.name()) {
            Some(name @ ("if" | "for" | "while" | "(" | "{" | "<-" | "=")) => name,
            _ => self.type_of().mode(),
        }
    }
}
