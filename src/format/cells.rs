//! The elements of a vector as text in one common format.

use std::ops::Range;

use super::{Justify, Notation, Style, escaped, number, padded, quoted, width};
use crate::value::{Complex, NA_INTEGER, Text, Value, View, is_na_real};

/// The most bytes of a string that a cell of a list matrix shows.
const LONGEST_ITEM: usize = 99;

/// Elements without padding, and the width of the column that holds them.
pub struct Cells {
    pub texts: Vec<String>,
    pub width: usize,
}

impl Cells {
    pub fn new(texts: Vec<String>) -> Cells {
        Cells { width: texts.iter().map(|text| width(text)).max().unwrap_or(0), texts }
    }

    /// The elements in `range` as `print` shows them.
    pub fn of(view: View, range: Range<usize>, style: &Style) -> Cells {
        let na = style.na.as_deref().unwrap_or("NA");
        let whole = |items: &[i32], text: fn(i32) -> String| {
            Cells::new(items.iter().map(|&x| if x == NA_INTEGER { na.into() } else { text(x) }).collect())
        };
        match view {
            View::Logical(x) => whole(&x[range], |flag| if flag == 0 { "FALSE" } else { "TRUE" }.into()),
            View::Integer(x) => whole(&x[range], |number| itoa::Buffer::new().format(number).into()),
            View::Real(x) => Cells::reals(&x[range.clone()], Notation::fit(&x[range], style.digits), na),
            View::Complex(x) => Cells::complexes(&x[range], |parts| Notation::fit(parts, style.digits), na),
            View::Raw(x) => Cells::new(x[range].iter().map(|byte| format!("{byte:02x}")).collect()),
            View::Text(x) => Cells::new(x[range].iter().map(|text| string(text, style)).collect()),
            View::List(x) | View::Expression(x) => Cells::new(x[range].iter().map(|x| synopsis(x, style)).collect()),
            View::Null | View::Other => Cells::new(Vec::new()),
        }
    }

    pub fn reals(numbers: &[f64], notation: Notation, na: &str) -> Cells {
        let cells =
            Cells::new(numbers.iter().map(|&x| if is_na_real(x) { na.into() } else { notation.text(x) }).collect());
        Cells { width: cells.width.max(notation.width), ..cells }
    }

    /// The real parts share one notation, and the imaginary parts another.
    pub fn complexes(numbers: &[Complex], fit: impl Fn(&[f64]) -> Notation, na: &str) -> Cells {
        let is_known = |z: &&Complex| !is_na_real(z.re) && !is_na_real(z.im);
        let (real, imaginary): (Vec<_>, Vec<_>) = numbers.iter().filter(is_known).map(|z| (z.re, z.im.abs())).unzip();
        let [real, imaginary] = [real, imaginary].map(|parts| Cells::reals(&parts, fit(&parts), na).aligned());
        let mut parts = real.iter().zip(&imaginary);
        let text = |z| match Some(z).filter(is_known).and_then(|_| parts.next()) {
            Some((real, imaginary)) => format!("{real}{}{imaginary}i", if z.im < 0.0 { '-' } else { '+' }),
            None => na.into(),
        };
        Cells::new(numbers.iter().map(text).collect())
    }

    /// The texts, padded on the left to the common width.
    pub fn aligned(self) -> Vec<String> {
        let pad =
            |text: String| if width(&text) < self.width { padded(&text, self.width, Justify::Right) } else { text };
        self.texts.into_iter().map(pad).collect()
    }
}

pub fn complex_number(z: Complex, digits: usize) -> String {
    Cells::complexes(&[z], |parts| Notation::fit(parts, digits), "NA").texts.concat()
}

fn string(text: &Text, style: &Style) -> String {
    match text.get() {
        Some(text) if style.quote => quoted(text, '"'),
        Some(text) => escaped(text).into(),
        None => style.na.as_deref().unwrap_or(if style.quote { "NA" } else { "<NA>" }).into(),
    }
}

/// A name along the edge of a vector or matrix.
pub(super) fn label(text: &Text) -> String {
    text.get().map_or("<NA>".into(), escaped).into()
}

/// One cell of a list with dimensions: a single value, or the kind and length of anything longer.
fn synopsis(item: &Value, style: &Style) -> String {
    let kind = match item.view() {
        View::Null => return "NULL".into(),
        View::Text([text]) if item.inherits("noquote") => return label(text),
        _ if item.is_object() && item.as_env().is_none() => return format!("{},{}", item.class()[0], item.len()),
        View::Other if item.as_call().is_some() => return "expression".into(),
        View::Other => return item.as_env().map_or("?", |_| "<environment>").into(),
        View::Real(&[x]) => return number(x, style.digits),
        View::Text([text]) if text.len() > LONGEST_ITEM => {
            return format!("{} [truncated]", string(&text[..text.floor_char_boundary(LONGEST_ITEM)].into(), style));
        }
        View::Logical([_]) | View::Integer([_]) | View::Complex([_]) | View::Text([_]) => {
            return Cells::of(item.view(), 0..1, style).texts.concat();
        }
        View::Integer(_) => "integer",
        _ => item.type_of().mode(),
    };
    format!("{kind},{}", item.len())
}
