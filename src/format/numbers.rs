//! Numbers as the printed summaries of fits need them.

use super::{Cells, Notation, Style};
use crate::value::Value;
use crate::value::number_text::push_real;

/// R's `format(x, digits = digits)` of one number, which is also how `cat` shows it.
pub fn number(x: f64, digits: usize) -> String {
    let mut text = String::new();
    push_real(&mut text, x, digits);
    text
}

/// R's `format(x, digits = digits)`: one notation and one width for all.
pub fn numbers(x: &[f64], digits: usize) -> Vec<String> {
    Cells::reals(x, Notation::fit(x, digits), "NA").aligned()
}

/// As [`numbers`] for a numeric vector or matrix, keeping its names and dimensions.
pub fn formatted(x: &Value, digits: usize) -> Value {
    let cells = Cells::of(x.view(), 0..x.view().len(), &Style::default().digits(digits).unquoted());
    Value::from(cells.aligned()).with_attributes(x.attributes().shape())
}

/// R's `format.pval`. Values below `floor` show as `< floor`, and missing ones as `NA`.
pub fn p_values(p: &[f64], digits: usize, floor: f64) -> Vec<String> {
    let mut texts = vec![String::from("NA"); p.len()];
    let smallest_fixed = if digits > 1 { -4.0 } else { -3.0 };
    let mut widest = None;
    // Tiny values get a format of their own, so that they do not drag the others into scientific notation.
    for fixed in [true, false] {
        let belongs = |p: f64| p >= floor && (p > 0.0 && p.log10().floor() >= smallest_fixed) == fixed;
        let (places, group): (Vec<_>, Vec<_>) = p.iter().copied().enumerate().filter(|&(_, p)| belongs(p)).unzip();
        for (at, text) in places.into_iter().zip(numbers(&group, digits)) {
            widest = widest.max(Some(text.len()));
            texts[at] = text;
        }
    }
    let mut digits = digits.saturating_sub(2).max(1);
    if let Some(widest) = widest.filter(|&widest| digits + 6 > widest) {
        digits = widest.saturating_sub(7).max(1);
    }
    let space = if digits == 1 && widest.is_none_or(|widest| widest <= 6) { "" } else { " " };
    for (text, _) in texts.iter_mut().zip(p).filter(|(_, p)| **p < floor) {
        *text = format!("<{space}{}", number(floor, digits));
    }
    texts
}

/// The mark beside a p-value in a table of coefficients; empty for a missing one.
pub fn significance_stars(p: f64) -> &'static str {
    let marks = [(0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."), (f64::INFINITY, " ")];
    marks.into_iter().find(|&(level, _)| p <= level).map_or("", |(_, mark)| mark)
}
