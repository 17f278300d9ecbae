//! Conversions between vector types.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::number_text::{real_to_text, text_to_real};
use super::{Complex, Data, Element, NA_INTEGER, NA_REAL, Result, Text, Type, Value, View, bail, is_na_real, warn};

static DEPARSER: OnceLock<fn(&Value) -> String> = OnceLock::new();

/// Hands this layer the deparser, which `as.character` needs for calls and for lists of vectors.
pub fn set_deparser(deparser: fn(&Value) -> String) {
    DEPARSER.get_or_init(|| deparser);
}

pub(super) fn deparse(value: &Value) -> String {
    DEPARSER.get().map_or_else(|| format!("<{}>", value.type_of().name()), |deparser| deparser(value))
}

#[inline]
pub fn integer_to_real(x: i32) -> f64 {
    if x == NA_INTEGER { NA_REAL } else { x.into() }
}

/// Truncates; what does not fit is `NA`.
#[inline]
pub fn real_to_integer(x: f64) -> i32 {
    if x.abs() < 2_147_483_648.0 { x as i32 } else { NA_INTEGER }
}

fn real_to_logical(x: f64) -> i32 {
    if x.is_nan() { NA_INTEGER } else { (x != 0.0).into() }
}

fn text_to_logical(text: &Text) -> i32 {
    match text.get() {
        Some("TRUE" | "true" | "True" | "T") => 1,
        Some("FALSE" | "false" | "False" | "F") => 0,
        _ => NA_INTEGER,
    }
}

fn text_to_complex(text: &str) -> Option<Complex> {
    let Some(parts) = text.trim().strip_suffix('i') else { return text_to_real(text).map(Complex::from) };
    let sign = parts.rmatch_indices(['+', '-']).find(|&(at, _)| at > 0 && !parts[..at].ends_with(['e', 'E']));
    match sign {
        Some((at, _)) => Some(Complex::new(text_to_real(&parts[..at])?, text_to_real(&parts[at..])?)),
        None => Some(Complex::new(0.0, text_to_real(parts)?)),
    }
}

/// Parses each string, with R's one warning for all that are not numbers.
fn parse_each<T: Element>(texts: &[Text], parse: fn(&str) -> Option<T>) -> Vec<T> {
    let mut failed = false;
    let parse_one = |text: &Text| match text.trim() {
        "NA" | "" => T::NA,
        text => parse(text).unwrap_or_else(|| {
            failed = true;
            T::NA
        }),
    };
    let parsed = texts.iter().map(parse_one).collect();
    if failed {
        warn("NAs introduced by coercion");
    }
    parsed
}

fn to_reals(view: View) -> Vec<f64> {
    match view {
        View::Raw(x) => x.iter().map(|&x| x.into()).collect(),
        View::Logical(x) | View::Integer(x) => x.iter().map(|&x| integer_to_real(x)).collect(),
        View::Real(x) => x.to_vec(),
        View::Complex(x) => {
            if x.iter().any(|z| z.im != 0.0 && !z.is_nan()) {
                warn("imaginary parts discarded in coercion");
            }
            x.iter().map(|z| z.re).collect()
        }
        View::Text(x) => parse_each(x, text_to_real),
        _ => Vec::new(),
    }
}

fn to_integers(view: View) -> Vec<i32> {
    match view {
        View::Logical(x) | View::Integer(x) => x.to_vec(),
        View::Real(x) => {
            if x.iter().any(|x| x.abs() >= 2_147_483_648.0) {
                warn("NAs introduced by coercion to integer range");
            }
            x.iter().map(|&x| real_to_integer(x)).collect()
        }
        _ => to_integers(View::Real(&to_reals(view))),
    }
}

fn to_logicals(view: View) -> Vec<i32> {
    match view {
        View::Logical(x) => x.to_vec(),
        View::Integer(x) => x.iter().map(|&x| if x == NA_INTEGER { x } else { (x != 0).into() }).collect(),
        View::Real(x) => x.iter().map(|&x| real_to_logical(x)).collect(),
        View::Complex(x) => x.iter().map(|z| real_to_logical(z.norm_sqr())).collect(),
        View::Text(x) => x.iter().map(text_to_logical).collect(),
        _ => to_logicals(View::Real(&to_reals(view))),
    }
}

fn to_complexes(view: View) -> Vec<Complex> {
    match view {
        View::Complex(x) => x.to_vec(),
        View::Text(x) => parse_each(x, text_to_complex),
        _ => to_reals(view).into_iter().map(Complex::from).collect(),
    }
}

fn to_bytes(view: View) -> Vec<u8> {
    let integers = to_integers(view);
    if integers.iter().any(|&x| u8::try_from(x).is_err()) {
        warn("out-of-range values treated as 0 in coercion to raw");
    }
    integers.into_iter().map(|x| x.try_into().unwrap_or(0)).collect()
}

fn complex_to_text(z: &Complex) -> Text {
    if is_na_real(z.re) || is_na_real(z.im) {
        return Text::NA;
    }
    let sign = if z.im < 0.0 { '-' } else { '+' };
    format!("{}{sign}{}i", real_to_text(z.re), real_to_text(z.im.abs())).into()
}

pub(super) fn atomic_to_text(view: View) -> Vec<Text> {
    fn each<T: Element>(items: &[T], convert: impl Fn(&T) -> Text) -> Vec<Text> {
        items.iter().map(|item| if item.is_na() { Text::NA } else { convert(item) }).collect()
    }
    match view {
        View::Raw(x) => each(x, |byte| format!("{byte:02x}").into()),
        View::Logical(x) => each(x, |&flag| if flag == 0 { "FALSE" } else { "TRUE" }.into()),
        View::Integer(x) => each(x, |&number| itoa::Buffer::new().format(number).into()),
        View::Real(x) => x.iter().map(|&x| if is_na_real(x) { Text::NA } else { real_to_text(x).into() }).collect(),
        View::Complex(x) => x.iter().map(complex_to_text).collect(),
        View::Text(x) => x.to_vec(),
        _ => Vec::new(),
    }
}

/// One item of `as.character(list(...))`.
fn item_to_text(item: &Value) -> Text {
    match item {
        Value::Symbol(symbol) => (*symbol).into(),
        _ if item.is_text() && item.len() == 1 => item.strings()[0].clone(),
        _ if item.is_atomic() && item.len() == 1 && item.attr("names").is_none() => {
            atomic_to_text(item.view())[0].as_str().into()
        }
        Value::Call(_) => deparse(item).into(),
        _ => deparse(&item.clone().with_attributes(item.attributes().filtered(|name| name == "names"))).into(),
    }
}

impl View<'_> {
    /// The elements as another vector type. Text that is no number gives `NA` and a warning.
    pub fn convert(self, to: Type) -> Result<Data> {
        if let View::List(items) | View::Expression(items) = self {
            return convert_items(items, to);
        }
        Ok(match to {
            Type::Raw => Data::Raw(to_bytes(self)),
            Type::Logical => Data::Logical(to_logicals(self)),
            Type::Integer => Data::Integer(to_integers(self)),
            Type::Real => Data::Real(to_reals(self)),
            Type::Complex => Data::Complex(to_complexes(self)),
            Type::Text => Data::Text(atomic_to_text(self)),
            Type::Expression => Data::Expression((0..self.len()).map(|at| self.element(at)).collect()),
            _ => Data::List((0..self.len()).map(|at| self.element(at)).collect()),
        })
    }
}

fn convert_items(items: &[Value], to: Type) -> Result<Data> {
    match to {
        Type::Text => Ok(Data::Text(items.iter().map(item_to_text).collect())),
        Type::Expression => Ok(Data::Expression(items.to_vec())),
        _ if to.is_atomic() => {
            let mut data = Data::zeros(to, 0);
            for item in items {
                if !item.is_atomic() || item.len() > 1 {
                    bail!("'list' object cannot be coerced to type '{}'", to.name());
                }
                data.extend(item.view().convert(to)?.view().recycle(1).view());
            }
            Ok(data)
        }
        _ => Ok(Data::List(items.to_vec())),
    }
}

impl Value {
    /// The value as another vector type, keeping its attributes, as `storage.mode<-` does.
    pub fn coerce(&self, to: Type) -> Result<Value> {
        let from = self.type_of();
        match self {
            _ if from == to => Ok(self.clone()),
            _ if from <= Type::Expression => Ok(Value::new(self.view().convert(to)?, self.attributes().clone())),
            Value::Call(call) if matches!(to, Type::List | Type::Text) => call.to_list().coerce(to),
            Value::Symbol(symbol) if to == Type::Text => Ok(symbol.as_str().into()),
            Value::Missing if to == Type::Text => Ok("".into()),
            _ if to >= Type::List => Ok(convert_items(std::slice::from_ref(self), to)?.into()),
            _ => bail!("cannot coerce type '{}' to vector of type '{}'", from.name(), to.name()),
        }
    }

    fn expect_numbers(&self) -> Result<View<'_>> {
        if !self.type_of().is_number() && !self.is_null() {
            let kind = if self.is_data_frame() { "data.frame" } else { self.type_of().name() };
            bail!("invalid 'type' ({kind}) of argument: numbers are needed");
        }
        Ok(self.view())
    }

    /// The numbers of a logical, integer or double vector (a factor's codes; none for `NULL`), borrowed if they are
    /// doubles. Anything else is an error: use [`Value::coerce`] to parse text.
    #[inline]
    pub fn reals(&self) -> Result<Cow<'_, [f64]>> {
        Ok(match self.view() {
            View::Real(x) => Cow::Borrowed(x),
            _ => Cow::Owned(to_reals(self.expect_numbers()?)),
        })
    }

    /// As [`Value::reals`], without a copy if this is an unshared vector of doubles.
    pub fn into_reals(mut self) -> Result<Vec<f64>> {
        match self.unshared_data() {
            Some(Data::Real(x)) => Ok(std::mem::take(x)),
            _ => self.reals().map(Cow::into_owned),
        }
    }

    /// As [`Value::reals`], truncated to integers.
    pub fn integers(&self) -> Result<Cow<'_, [i32]>> {
        Ok(match self.expect_numbers()? {
            View::Logical(x) | View::Integer(x) => Cow::Borrowed(x),
            view => Cow::Owned(to_integers(view)),
        })
    }

    /// R's `as.logical`: 0, 1 or `NA_LOGICAL`.
    pub fn logicals(&self) -> Result<Cow<'_, [i32]>> {
        Ok(match self.view() {
            View::Logical(x) => Cow::Borrowed(x),
            _ => Cow::Owned(to_logicals(self.coerce(Type::Logical)?.view())),
        })
    }

    pub fn complexes(&self) -> Result<Cow<'_, [Complex]>> {
        Ok(match self.view() {
            View::Complex(x) => Cow::Borrowed(x),
            _ => Cow::Owned(to_complexes(self.expect_numbers()?)),
        })
    }

    /// R's `as.character` without dispatch, except that a factor gives its labels.
    pub fn texts(&self) -> Result<Cow<'_, [Text]>> {
        Ok(match self.view() {
            View::Text(x) => Cow::Borrowed(x),
            View::Integer(codes) if self.is_factor() => {
                let levels = self.attr("levels").map(Value::texts).transpose()?.unwrap_or_default();
                let label = |code: i32| levels.get((code as usize).wrapping_sub(1)).cloned().unwrap_or(Text::NA);
                codes.iter().map(|&code| label(code)).collect()
            }
            view if self.is_atomic() => Cow::Owned(atomic_to_text(view)),
            _ => Cow::Owned(self.coerce(Type::Text)?.strings().to_vec()),
        })
    }

    /// The first number of a logical, integer or double vector.
    #[inline]
    pub fn as_real(&self) -> Option<f64> {
        match self.view() {
            View::Real(x) => x.first().copied(),
            View::Logical(x) | View::Integer(x) => x.first().map(|&x| integer_to_real(x)),
            _ => None,
        }
    }

    /// [`Value::as_real`], with `NA` where that has no number.
    pub fn real_or_na(&self) -> f64 {
        self.as_real().unwrap_or(NA_REAL)
    }

    /// The first element as `TRUE` or `FALSE`; `None` for `NA` and for what has no such reading.
    pub fn as_flag(&self) -> Option<bool> {
        let flag = match self.view() {
            View::Text(x) => text_to_logical(x.first()?),
            _ => real_to_logical(self.as_real()?),
        };
        (flag != NA_INTEGER).then_some(flag != 0)
    }

    /// R's `isTRUE`.
    pub fn is_true(&self) -> bool {
        matches!(self.view(), View::Logical([1]))
    }

    /// R's `isFALSE`.
    pub fn is_false(&self) -> bool {
        matches!(self.view(), View::Logical([0]))
    }
}
