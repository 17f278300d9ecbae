//! Heap vectors: copy on write, and contents that are computed only when they are read.

use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;

use super::{Attributes, Data, Text, Type, Value, View};

/// Below this length, copying costs less than sharing or deferring.
const SHORT: usize = 32;

#[derive(Clone)]
pub struct Vector {
    pub(super) storage: Storage,
    pub attributes: Attributes,
}

#[derive(Clone)]
#[repr(usize)]
pub(super) enum Storage {
    Owned(Data),
    /// The elements of another vector, under other attributes.
    Borrowed(Rc<Vector>),
    Deferred(Rc<Deferred>),
}

pub(super) struct Deferred {
    element: Type,
    len: usize,
    recipe: Recipe,
    data: OnceCell<Data>,
}

enum Recipe {
    Range {
        first: i32,
    },
    /// `1:n` as the row names that nobody chose.
    RowNumbers,
    /// Integers as text.
    Labels(Value),
    Compute(Box<dyn Fn() -> Data>),
    /// Computed from a source that whoever made it can ask for again.
    Derive(Rc<dyn Any>, Box<dyn Fn() -> Data>),
}

impl Deferred {
    #[inline(never)]
    fn data(&self) -> &Data {
        let count_from = |first: i32| Data::Integer((0..self.len).map(|k| first.wrapping_add(k as i32)).collect());
        self.data.get_or_init(|| match &self.recipe {
            Recipe::Range { first } => count_from(*first),
            Recipe::RowNumbers => count_from(1),
            Recipe::Labels(numbers) => Data::Text(super::coerce::atomic_to_text(numbers.view())),
            Recipe::Compute(compute) | Recipe::Derive(_, compute) => compute(),
        })
    }
}

impl Vector {
    #[inline]
    pub fn data(&self) -> &Data {
        match &self.storage {
            Storage::Owned(data) => data,
            _ => self.indirect_data(),
        }
    }

    fn indirect_data(&self) -> &Data {
        match &self.storage {
            Storage::Owned(data) => data,
            Storage::Borrowed(owner) => owner.indirect_data(),
            Storage::Deferred(deferred) => deferred.data(),
        }
    }

    #[inline]
    pub fn data_mut(&mut self) -> &mut Data {
        if !matches!(self.storage, Storage::Owned(_)) {
            self.take_ownership();
        }
        let Storage::Owned(data) = &mut self.storage else { unreachable!("made owned above") };
        data
    }

    #[cold]
    fn take_ownership(&mut self) {
        let data = match &mut self.storage {
            Storage::Borrowed(owner) if Rc::strong_count(owner) == 1 => Rc::make_mut(owner).take_data(),
            _ => self.data().clone(),
        };
        self.storage = Storage::Owned(data);
    }

    fn take_data(&mut self) -> Data {
        std::mem::replace(self.data_mut(), Data::Raw(Vec::new()))
    }

    #[inline]
    pub fn len(&self) -> usize {
        match &self.storage {
            Storage::Deferred(deferred) => deferred.len,
            _ => self.data().len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn type_of(&self) -> Type {
        match &self.storage {
            Storage::Deferred(deferred) => deferred.element,
            _ => self.data().type_of(),
        }
    }

    fn recipe(&self) -> Option<&Recipe> {
        if let Storage::Deferred(deferred) = &self.storage { Some(&deferred.recipe) } else { None }
    }

    /// The vector with attributes that can be changed; a long shared one lends its elements instead of copying them.
    pub(super) fn unshare_attributes(this: &mut Rc<Vector>) -> &mut Vector {
        if Rc::strong_count(this) > 1 && matches!(&this.storage, Storage::Owned(data) if data.len() > SHORT) {
            *this = Rc::new(Vector { storage: Storage::Borrowed(this.clone()), attributes: this.attributes.clone() });
        }
        Rc::make_mut(this)
    }
}

impl Drop for Vector {
    /// Lists may nest deeper than any stack.
    #[inline]
    fn drop(&mut self) {
        if let Storage::Owned(Data::List(items)) = &mut self.storage {
            super::limits::with_enough_stack(|| items.clear());
        }
    }
}

impl Value {
    /// A vector with the given attributes, unboxed if it is a plain number.
    #[inline]
    pub fn new(data: Data, attributes: Attributes) -> Value {
        match &data {
            Data::Logical(x) if x.len() == 1 && attributes.is_empty() => Value::flag(x[0]),
            Data::Integer(x) if x.len() == 1 && attributes.is_empty() => x[0].into(),
            Data::Real(x) if x.len() == 1 && attributes.is_empty() => x[0].into(),
            _ => Value::boxed(Storage::Owned(data), attributes),
        }
    }

    /// As [`Value::new`], in line, for the operators that inner loops are made of.
    #[inline(always)]
    pub fn of_reals(numbers: Vec<f64>, attributes: Attributes) -> Value {
        match numbers[..] {
            [only] if attributes.is_empty() => only.into(),
            _ => Value::boxed(Storage::Owned(Data::Real(numbers)), attributes),
        }
    }

    #[inline(always)]
    fn boxed(storage: Storage, attributes: Attributes) -> Value {
        Value::Vector(Rc::new(Vector { storage, attributes }))
    }

    fn from_recipe(element: Type, len: usize, recipe: Recipe) -> Value {
        let deferred = Deferred { element, len, recipe, data: OnceCell::new() };
        Value::boxed(Storage::Deferred(Rc::new(deferred)), Attributes::default())
    }

    /// A vector whose elements are computed when they are first read. Its type, length and attributes cost nothing.
    pub fn deferred(element: Type, len: usize, compute: impl Fn() -> Data + 'static) -> Value {
        Value::from_recipe(element, len, Recipe::Compute(Box::new(compute)))
    }

    /// As [`Value::deferred`], and until the elements are changed [`Value::source`] gives `source` back.
    pub fn derived<T: Any>(element: Type, len: usize, source: Rc<T>, compute: fn(&T) -> Data) -> Value {
        Value::from_recipe(element, len, Recipe::Derive(source.clone(), Box::new(move || compute(&source))))
    }

    pub fn source<T: Any>(&self) -> Option<&T> {
        if let Recipe::Derive(source, _) = self.recipe()? { source.downcast_ref() } else { None }
    }

    /// `len` consecutive integers.
    pub fn range(first: i32, len: usize) -> Value {
        if len == 1 { first.into() } else { Value::from_recipe(Type::Integer, len, Recipe::Range { first }) }
    }

    /// The first element of a range that is not stored, which saves reading it.
    pub fn range_start(&self) -> Option<i32> {
        match self.recipe()? {
            Recipe::Range { first } => Some(*first),
            Recipe::RowNumbers => Some(1),
            _ => None,
        }
    }

    /// The `row.names` attribute of a data frame whose rows have no names.
    pub fn automatic_row_names(rows: usize) -> Value {
        Value::from_recipe(Type::Integer, rows, Recipe::RowNumbers)
    }

    /// Whether this data frame's rows have no names; `as.matrix` then gives none.
    pub fn has_automatic_row_names(&self) -> bool {
        self.attr("row.names").is_none_or(|names| matches!(names.recipe(), Some(Recipe::RowNumbers)))
    }

    /// Integer row names as the text that names residuals, converted only if it is read. Text stays as it is.
    pub fn labels(numbers: &Value) -> Value {
        if numbers.is_text() {
            return numbers.clone();
        }
        Value::from_recipe(Type::Text, numbers.len(), Recipe::Labels(numbers.clone()))
    }

    /// The integers behind [`Value::labels`].
    pub fn label_numbers(&self) -> Option<&Value> {
        if let Recipe::Labels(numbers) = self.recipe()? { Some(numbers) } else { None }
    }

    fn recipe(&self) -> Option<&Recipe> {
        if let Value::Vector(vector) = self { vector.recipe() } else { None }
    }

    /// Moves a scalar to the heap, so that it can change in place or take attributes. `NULL` becomes a list.
    pub(super) fn box_scalar(&mut self) {
        if matches!(self, Value::Null | Value::LogicalScalar(_) | Value::IntegerScalar(_) | Value::RealScalar(_)) {
            *self = Value::boxed(Storage::Owned(self.view().to_data()), Attributes::default());
        }
    }

    /// The elements for changing in place, copied first if they are shared. `None` if this is not a vector.
    pub fn data_mut(&mut self) -> Option<&mut Data> {
        self.box_scalar();
        if let Value::Vector(vector) = self { Some(Rc::make_mut(vector).data_mut()) } else { None }
    }

    /// The elements, if nothing else refers to them: a temporary whose memory can be reused.
    #[inline]
    pub fn unshared_data(&mut self) -> Option<&mut Data> {
        let Value::Vector(vector) = self else { return None };
        if let Storage::Owned(data) = &mut Rc::get_mut(vector)?.storage { Some(data) } else { None }
    }

    /// A list's elements for changing in place.
    pub fn items_mut(&mut self) -> Option<&mut Vec<Value>> {
        match self.data_mut()? {
            Data::List(items) | Data::Expression(items) => Some(items),
            _ => None,
        }
    }

    /// One element without attributes, counting from zero: the item itself for a list.
    pub fn element(&self, at: usize) -> Value {
        match self.view() {
            View::Other => self.clone(),
            view => view.element(at),
        }
    }

    /// The string at a position in a vector of names, without converting all of a [`Value::labels`].
    pub fn label_at(&self, at: usize) -> Text {
        match self.label_numbers() {
            Some(numbers) => match numbers.range_start() {
                Some(1) => (at + 1).into(),
                _ => super::coerce::atomic_to_text(numbers.element(at).view()).remove(0),
            },
            None => self.strings().get(at).cloned().unwrap_or(Text::NA),
        }
    }
}
