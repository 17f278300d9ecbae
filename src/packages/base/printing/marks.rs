//! Thousands separators and other touches on numbers that are text already.

use super::format::Format;
use super::with_first;
use crate::eval::prelude::*;
use crate::format::{Cells, Justify, padded, width};

#[derive(Clone, Default)]
pub(super) struct Marks {
    /// Each with the number of digits in a group.
    big: Option<(Text, usize)>,
    small: Option<(Text, usize)>,
    decimal: Option<Text>,
    zero: Option<Text>,
    drop_zeros: bool,
}

impl Marks {
    pub fn from_args(args: &Args) -> Result<Marks> {
        let text = |name| args.given(name).and_then(Value::as_str).map(Text::from);
        let grouping = |mark, interval| -> Result<_> {
            text(mark).filter(|mark| !mark.is_empty()).map(|mark| Ok((mark, args.count(interval)?.max(1)))).transpose()
        };
        Ok(Marks {
            big: grouping("big.mark", "big.interval")?,
            small: grouping("small.mark", "small.interval")?,
            decimal: text("decimal.mark"),
            zero: text("zero.print"),
            drop_zeros: args.flag("drop0trailing")?,
        })
    }

    pub fn dropping_zeros() -> Marks {
        Marks { drop_zeros: true, ..Marks::default() }
    }

    pub fn widens(&self) -> bool {
        self.big.is_some() || self.small.is_some()
    }

    pub fn apply(&self, text: String) -> String {
        let is_plain = !self.widens() && self.decimal.is_none() && self.zero.is_none() && !self.drop_zeros;
        let Some(start) = text.find(|digit: char| digit.is_ascii_digit()).filter(|_| !is_plain) else { return text };
        let (lead, number) = text.split_at(start);
        if let Some(zero) = self.zero.as_ref().filter(|_| number.trim_end().parse() == Ok(0.0)) {
            let indent = " ".repeat(lead.len().min(text.len().saturating_sub(width(zero))));
            return padded(&format!("{indent}{zero}"), text.len(), Justify::Left);
        }
        let (whole, rest) = split_digits(number);
        let (mut fraction, mut suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        if self.drop_zeros && !suffix.starts_with('e') {
            fraction = fraction.trim_end_matches('0');
        } else if self.drop_zeros && !fraction.is_empty() {
            suffix = suffix.trim_start_matches("e+00");
        }
        let point = if fraction.is_empty() { "" } else { self.decimal.as_deref().unwrap_or(".") };
        let first_group = self.big.as_ref().map_or(0, |(_, size)| whole.len() % size);
        format!("{lead}{}{point}{}{suffix}", grouped(whole, first_group, &self.big), grouped(fraction, 0, &self.small))
    }

    /// As [`Marks::apply`], taking the room for the marks from the leading spaces.
    pub fn apply_in_place(&self, text: String) -> String {
        let columns = width(&text);
        let marked = self.apply(text);
        if width(&marked) > columns { padded(marked.trim_start(), columns, Justify::Right) } else { marked }
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|digit: char| !digit.is_ascii_digit()).unwrap_or(text.len()))
}

/// The digits with a mark before each full group that starts at `offset` or later, but none at the very start.
fn grouped(digits: &str, offset: usize, grouping: &Option<(Text, usize)>) -> String {
    let mut out = String::new();
    for (at, digit) in digits.char_indices() {
        out.extend(grouping.iter().filter(|(_, size)| at > 0 && at % size == offset).map(|(mark, _)| mark.as_str()));
        out.push(digit);
    }
    out
}

declare!(
    builtin(
        "prettyNum",
        "x, big.mark = \"\", big.interval = 3L, small.mark = \"\", small.interval = 5L, decimal.mark = \".\", \
         input.d.mark, preserve.width = c(\"none\", \"common\", \"individual\"), zero.print = NULL, \
         drop0trailing = FALSE, ...",
        pretty_num
    )
    .lacks("input.d.mark")
    .help("Formats each number alone, with marks between its digits.", "prettyNum(1234567, big.mark = \",\")")
);
fn pretty_num(r: &Interp, args: &mut Args) -> Result {
    let (x, marks, preserve) = (args.value("x")?, Marks::from_args(args)?, args.choice("preserve.width")?);
    let mut texts = Vec::new();
    for element in (0..x.view().len()).map(|at| x.element(at)) {
        let text = match args.dots() {
            [] => Format::new(r.digits()).texts(r, &element)?,
            options => r.call("format", with_first(element, options))?.strings().to_vec(),
        };
        let text = text.iter().map(Text::as_str).collect();
        texts.push(if preserve == "individual" { marks.apply_in_place(text) } else { marks.apply(text) });
    }
    if preserve == "common" {
        texts = Cells::new(texts).aligned();
    }
    Ok(Value::from(texts).with_attributes(x.attributes().shape()))
}
