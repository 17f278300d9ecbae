//! Making R values from Rust ones, and the named lists that results are made of.

use super::{Attributes, Complex, Data, Env, Result, Symbol, Text, Value, Word, bail};

impl From<Data> for Value {
    #[inline]
    fn from(data: Data) -> Self {
        Value::new(data, Attributes::default())
    }
}

impl From<f64> for Value {
    #[inline]
    fn from(x: f64) -> Self {
        Value::RealScalar(Word::of_real(x))
    }
}

impl From<i32> for Value {
    #[inline]
    fn from(x: i32) -> Self {
        Value::IntegerScalar(Word::of_whole(x))
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(x: bool) -> Self {
        Value::flag(x.into())
    }
}

/// A count: an integer, or a double where it is too large for one.
impl From<usize> for Value {
    fn from(count: usize) -> Self {
        i32::try_from(count).map_or((count as f64).into(), Value::from)
    }
}

impl From<Symbol> for Value {
    fn from(symbol: Symbol) -> Self {
        Value::Symbol(symbol)
    }
}

impl From<Env> for Value {
    fn from(env: Env) -> Self {
        Value::Env(env)
    }
}

impl From<&Value> for Value {
    fn from(value: &Value) -> Self {
        value.clone()
    }
}

/// `None` is `NULL`.
impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Value::Null, Into::into)
    }
}

/// A `Vec`, slice, array or iterator of each of these types converts to the R vector named beside it.
macro_rules! vectors_from {
    ($($item:ty => $variant:ident($convert:expr),)*) => {$(
        impl<'a> FromIterator<$item> for Value {
            fn from_iter<I: IntoIterator<Item = $item>>(items: I) -> Self {
                Data::$variant(items.into_iter().map($convert).collect()).into()
            }
        }

        impl<'a> From<Vec<$item>> for Value {
            fn from(items: Vec<$item>) -> Self {
                items.into_iter().collect()
            }
        }

        impl<'a> From<&[$item]> for Value {
            fn from(items: &[$item]) -> Self {
                items.iter().cloned().collect()
            }
        }

        impl<'a, const N: usize> From<[$item; N]> for Value {
            fn from(items: [$item; N]) -> Self {
                items.into_iter().collect()
            }
        }
    )*};
}

vectors_from! {
    bool => Logical(i32::from),
    i32 => Integer(std::convert::identity),
    usize => Integer(|count| count as i32),
    f64 => Real(std::convert::identity),
    Complex => Complex(std::convert::identity),
    Text => Text(std::convert::identity),
    String => Text(Text::from),
    &'a str => Text(Text::from),
    Value => List(std::convert::identity),
}

macro_rules! one_element_from {
    ($($item:ty => $variant:ident,)*) => {$(
        impl From<$item> for Value {
            fn from(item: $item) -> Self {
                Data::$variant(vec![item.into()]).into()
            }
        }
    )*};
}

one_element_from! {
    Complex => Complex,
    Text => Text,
    &Text => Text,
    String => Text,
    &String => Text,
    &str => Text,
}

impl Value {
    /// A logical vector from 0, 1 and `NA_LOGICAL`.
    pub fn logical(flags: Vec<i32>) -> Value {
        Data::Logical(flags).into()
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        items.into_iter().collect()
    }

    pub fn symbol(name: &str) -> Value {
        Value::Symbol(Symbol::new(name))
    }

    /// A matrix from its elements by column.
    pub fn matrix(elements: impl Into<Value>, rows: usize, columns: usize) -> Value {
        elements.into().with_dim(&[rows, columns])
    }

    /// A factor from codes that count from one.
    pub fn factor(codes: Vec<i32>, levels: impl Into<Value>) -> Value {
        Value::from(codes).with_attr("levels", levels).with_class("factor")
    }

    /// The component with exactly this name, unless it is `NULL`.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.items().get(self.position_of(name)?)?.non_null()
    }

    /// A component that the caller cannot do without, such as a fit's coefficients.
    pub fn require(&self, name: &str) -> Result<&Value> {
        match self.field(name) {
            Some(component) => Ok(component),
            None => bail!("the '{}' object has no '{name}' component", self.class()[0]),
        }
    }

    /// Where exactly this name first stands, counting from zero.
    pub fn position_of(&self, name: &str) -> Option<usize> {
        self.names()?.iter().position(|own| *own == name)
    }

    /// A list's items with their names, which are empty where it has none.
    pub fn named_items(&self) -> impl Iterator<Item = (&str, &Value)> {
        let names = self.names().unwrap_or_default();
        self.items().iter().enumerate().map(|(at, item)| (names.get(at).map_or("", Text::as_str), item))
    }
}

/// A named list in the making: `Record::new().with("rank", 2).with("call", call).class("lm")`.
#[derive(Clone, Default)]
pub struct Record {
    names: Vec<Text>,
    items: Vec<Value>,
}

impl Record {
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends a component, even a `NULL` one.
    pub fn push(&mut self, name: impl Into<Text>, item: impl Into<Value>) {
        self.names.push(name.into());
        self.items.push(item.into());
    }

    pub fn with(mut self, name: impl Into<Text>, item: impl Into<Value>) -> Self {
        self.push(name, item);
        self
    }

    /// Appends a component unless it is `NULL` or `None`.
    pub fn with_some(self, name: impl Into<Text>, item: impl Into<Value>) -> Self {
        let item = item.into();
        if item.is_null() { self } else { self.with(name, item) }
    }

    pub fn build(self) -> Value {
        Value::from(self.items).with_names(self.names)
    }

    pub fn class(self, class: impl Into<Value>) -> Value {
        self.build().with_class(class)
    }

    /// The components, of equal length, as the columns of a data frame without row names.
    pub fn data_frame(self) -> Value {
        let rows = self.items.first().map_or(0, Value::nrow);
        self.class("data.frame").with_attr("row.names", Value::automatic_row_names(rows))
    }
}

impl From<Record> for Value {
    fn from(record: Record) -> Self {
        record.build()
    }
}

impl<N: Into<Text>> FromIterator<(N, Value)> for Record {
    fn from_iter<I: IntoIterator<Item = (N, Value)>>(components: I) -> Self {
        let (names, items) = components.into_iter().map(|(name, item)| (name.into(), item)).unzip();
        Record { names, items }
    }
}
