//! The one line that describes a vector, a function or a piece of code.

use super::tree::Outline;
use crate::eval::prelude::*;
use crate::format::{Cells, Deparser, Style, environment_label, number, quoted, truncated, width};
use crate::numeric::rounding::signif;
use crate::packages::base::printing::format::Format;
use crate::packages::base::printing::marks::Marks;

/// The columns given to a factor's levels.
const LEVELS_WIDTH: usize = 13;
const CUT_MARK: &str = "| __truncated__";

impl Outline<'_> {
    pub const USUALLY_SHOWN: f64 = 4.0;

    fn scaled(&self, factor: f64) -> usize {
        (factor * self.shown.unwrap_or(Self::USUALLY_SHOWN)).round_ties_even() as usize
    }

    pub fn vector(&self, x: &Value) -> Result<String> {
        let head = if x.is_factor() { factor_head(x) } else { self.head(x)? };
        let count = match x.view() {
            View::Text(texts) => self.strings_shown(texts, width(&head)),
            View::Logical(_) => self.scaled(1.5),
            View::Complex(_) => self.scaled(0.75),
            View::Real(numbers) if !numbers.iter().take(self.scaled(2.5)).all(|&x| self.is_short(x)) => {
                self.scaled(1.25)
            }
            View::Raw(_) => self.scaled(1.0),
            _ => self.scaled(2.5),
        };
        let elements = self.elements(x, count)?;
        Ok(if self.with_head { format!("{head} {elements}") } else { elements })
    }

    /// Whether the digits that are shown tell the whole number.
    fn is_short(&self, x: f64) -> bool {
        let is_round = (x - signif(x, self.digits as f64)).abs() <= 9e-16 * x.abs();
        x.is_nan() || x == 0.0 || is_round && (1e-10..1e10).contains(&x.abs())
    }

    fn strings_shown(&self, texts: &[Text], head_width: usize) -> usize {
        let mut used = head_width + 4;
        let fits = |text: &&Text| {
            used += width(text) + 3;
            used < self.width
        };
        if self.shown.is_some() { self.scaled(1.0) } else { texts.iter().take_while(fits).count().max(1) }
    }

    /// Such as ` Named num [1:5]`.
    fn head(&self, x: &Value) -> Result<String> {
        let extent = |len: usize| match len {
            0 => "0 ".into(),
            1 => "1".into(),
            _ => format!("1:{len}"),
        };
        let size = match (x.dim().as_deref(), x.len()) {
            (Some(&[len]), _) => format!(" [{}(1d)]", extent(len)),
            (Some(dim), len) => {
                let extents: Vec<_> = dim.iter().map(|&len| extent(len)).collect();
                format!("{}[{}]", if len > 0 { " " } else { "" }, extents.join(", "))
            }
            (None, 0) if self.with_length => "(0)".into(),
            (None, 0 | 1) => String::new(),
            (None, len) if self.with_length => format!(" [1:{len}]"),
            (None, _) => " ".into(),
        };
        if let Some(&[start, end, _]) = x.attr("tsp").map(Value::reals).transpose()?.as_deref() {
            return Ok(format!(
                " Time-Series{size} from {} to {}:",
                number(start, self.digits),
                number(end, self.digits)
            ));
        }
        let kind = match x.type_of() {
            Type::Logical => "logi",
            Type::Integer => "int",
            Type::Real => "num",
            Type::Complex => "cplx",
            Type::Text => "chr",
            other => other.name(),
        };
        let class = x.old_class().first().map_or(String::new(), |class| format!(" '{class}'"));
        Ok(format!("{class}{} {kind}{size}", if x.attr("names").is_some() { " Named" } else { "" }))
    }

    /// The first `count` elements, and an ellipsis if there are more.
    fn elements(&self, x: &Value, count: usize) -> Result<String> {
        let first = Value::from(x.view().recycle(count.min(x.len())));
        let mut texts = if first.is_text() {
            Cells::of(first.view(), 0..first.len(), &Style::default())
                .texts
                .into_iter()
                .map(|text| self.cut(text, "\""))
                .collect()
        } else {
            let format = Format { trim: true, marks: Marks::dropping_zeros(), ..Format::new(self.digits) };
            format.texts(self.r, &first)?.iter().map(Text::to_string).collect::<Vec<_>>()
        };
        texts.extend((x.len() > count).then(|| "...".into()));
        Ok(texts.join(" "))
    }

    fn cut(&self, text: String, closing: &str) -> String {
        let room = self.longest_string.saturating_sub(CUT_MARK.len() + closing.len());
        if width(&text) > self.longest_string { format!("{}{closing}{CUT_MARK}", truncated(&text, room)) } else { text }
    }

    pub fn dates(&self, x: &Value) -> Result<String> {
        const MOST_FORMATTED: usize = 1000;
        let len = self.r.call("length", args![x])?.as_real().unwrap_or(0.0) as usize;
        let class = &x.old_class()[0];
        if len == 0 {
            return Ok(format!(" '{class}' num(0) "));
        }
        let first = self.r.call("[", args![x, Value::range(1, len.min(MOST_FORMATTED))])?;
        let texts = self.r.call("format", args![first])?;
        let count = if self.depth > 0 || self.shown.is_some() {
            self.scaled(0.5)
        } else {
            self.strings_shown(texts.strings(), 3)
        };
        let size = if self.with_length { format!("[1:{len}]") } else { String::new() };
        Ok(format!(" {class}{size}, format: {}", self.elements(&texts, count)?))
    }

    pub fn code(&self, x: &Value) -> Result<String> {
        let lines = |x: &Value| Deparser { attributes: false, cutoff: 500, ..Deparser::default() }.lines(x);
        Ok(match x {
            Value::Null => " NULL".into(),
            Value::Env(env) => format!("{} ", environment_label(env)),
            Value::Builtin(builtin) => format!("function ({})  ", builtin.formals),
            Value::Closure(closure) => {
                let header = Value::closure(closure.function.parameters.clone(), Value::Null, Env::empty());
                let header = Deparser::default().lines(&header)?;
                format!("{} ", header[..header.len() - 1].join("\n"))
            }
            Value::Call(call) => {
                let text = match call.name() {
                    Some("{") => {
                        let statements = call.args.iter().map(|statement| Ok(lines(&statement.value)?.join(" ")));
                        format!("{{  {} }}", statements.collect::<Result<Vec<_>>>()?.join("; "))
                    }
                    _ => lines(x)?.join(" "),
                };
                format!(
                    " language{} {}",
                    if call.name() == Some("(") { ", mode \"(\":" } else { "" },
                    self.cut(text, "")
                )
            }
            _ if x.type_of() == Type::Expression => format!("  {}", self.cut(lines(x)?.join(" "), "")),
            _ => format!(" symbol {}", lines(x)?.concat()),
        })
    }
}

/// Such as ` Factor w/ 3 levels "a","b",..:`.
fn factor_head(x: &Value) -> String {
    let (kind, separator) = if x.inherits("ordered") { ("Ord.factor", "<") } else { ("Factor", ",") };
    let (mut shown, mut used, count) = (Vec::new(), 0, x.levels().len());
    for level in x.levels() {
        if used > LEVELS_WIDTH {
            shown.push("..".into());
            break;
        }
        used += width(level) + 3;
        shown.push(level.get().map_or("NA".into(), |level| quoted(level, '"')));
    }
    let noun = ["levels", "level ", "levels "][count.min(2)];
    format!(" {kind} w/ {count} {noun}{}:", shown.join(separator))
}
