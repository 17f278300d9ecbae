//! Deparsing vectors, lists and functions, with their attributes.

use super::Writer;
use crate::format::{Conversion, backquoted, complex_number, quoted};
use crate::syntax::is_syntactic_name;
use crate::value::number_text::{FULL_DIGITS, real_to_text, text_to_real};
use crate::value::{NA_INTEGER, Result, Text, Type, Value, View, check_stack, is_na_real};

/// The ends of integers that count up or down by one.
pub(super) fn as_range(x: &Value) -> Option<(i32, i32)> {
    let View::Integer(numbers @ &[first, second, ..]) = x.view() else { return None };
    let step = second.checked_sub(first).filter(|step| matches!(step, 1 | -1))?;
    let steady = numbers.windows(2).all(|pair| pair[0].checked_add(step) == Some(pair[1]));
    (steady && !numbers.contains(&NA_INTEGER)).then(|| (first, numbers[numbers.len() - 1]))
}

impl Writer {
    pub(super) fn value(&mut self, x: &Value) -> Result<()> {
        check_stack()?;
        let is_formula = x.call_args("~").is_some();
        let tags = self.tags(x);
        let is_shown = |name: &str| name != "srcref" && (name != "names" || tags.is_none());
        let attributes: Vec<_> = match self.options.attributes && !is_formula && x.as_env().is_none() {
            true => x.attributes().iter().filter(|(name, _)| is_shown(name)).collect(),
            false => Vec::new(),
        };
        if attributes.is_empty() {
            return self.contents(x, tags);
        }
        self.out.put("structure(");
        self.contents(x, tags)?;
        for (name, attribute) in attributes {
            let tag = if is_syntactic_name(name) { name.into() } else { quoted(name, '"') };
            self.out.put(&format!(", {tag} = "));
            match name {
                "row.names" if attribute.range_start() == Some(1) && !attribute.is_empty() => {
                    let rows = attribute.len() as i32;
                    self.value(&[NA_INTEGER, if x.has_automatic_row_names() { -rows } else { rows }].into())?;
                }
                _ => self.value(attribute)?,
            }
        }
        self.out.put(")");
        Ok(())
    }

    /// The names, if they can be written beside the elements.
    fn tags<'a>(&self, x: &'a Value) -> Option<&'a [Text]> {
        let names =
            x.names_value().filter(|_| !x.is_language() && (self.options.names || self.options.attributes))?.strings();
        let is_reserved = |name: &Text| x.is_atomic() && matches!(name.as_str(), "recursive" | "use.names");
        let usable = names.iter().any(|name| !name.is_empty())
            && !names.iter().any(|name| name.is_na() || is_reserved(name))
            && (as_range(x).is_none() || !self.options.attributes);
        usable.then_some(names)
    }

    fn contents(&mut self, x: &Value, tags: Option<&[Text]>) -> Result<()> {
        match x {
            Value::Symbol(_) | Value::Call(_) if self.options.quote_code && x.call_args("~").is_none() => {
                self.out.put("quote(");
                self.unquoted(|writer| writer.contents(x, None))?;
                self.out.put(")");
            }
            Value::Null => self.out.put("NULL"),
            Value::Missing => self.out.put(""),
            Value::Symbol(name) => self.out.put(&backquoted(name.as_str())),
            Value::Call(call) => self.unquoted(|writer| writer.call(call, 0))?,
            Value::Env(_) => self.out.put("<environment>"),
            Value::Dots(_) => self.out.put("<...>"),
            Value::Promise(promise) => self.value(promise.expr())?,
            Value::Builtin(builtin) => self.out.put(&format!(".Primitive({})", quoted(builtin.name, '"'))),
            Value::Closure(closure) => self.unquoted(|writer| {
                writer.out.put("function (");
                writer.arguments(&closure.function.parameters, true)?;
                writer.out.put(") ");
                writer.out.end_line();
                writer.value(&closure.function.body)
            })?,
            _ if x.is_atomic() => self.atomic(x, tags),
            _ if x.is_list() => self.list("list(", x.items(), tags)?,
            _ => self.unquoted(|writer| writer.list("expression(", x.items(), tags))?,
        }
        Ok(())
    }

    /// Writes what is code already, and so needs no `quote` inside.
    fn unquoted(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let outer = std::mem::take(&mut self.options.quote_code);
        write(self)?;
        self.options.quote_code = outer;
        Ok(())
    }

    fn tag(&mut self, tags: Option<&[Text]>, at: usize) {
        if let Some(name) = tags.and_then(|tags| tags.get(at)).filter(|name| !name.is_empty()) {
            self.out.put(&format!("{} = ", backquoted(name)));
        }
    }

    fn list(&mut self, opening: &str, items: &[Value], tags: Option<&[Text]>) -> Result<()> {
        self.out.put(opening);
        let outer = self.out.indent;
        for (at, item) in items.iter().enumerate() {
            self.out.put(if at > 0 { ", " } else { "" });
            self.out.break_if_full(outer);
            self.tag(tags, at);
            self.value(item)?;
        }
        self.out.indent = outer;
        self.out.put(")");
        Ok(())
    }

    fn atomic(&mut self, x: &Value, tags: Option<&[Text]>) {
        let (view, len) = (x.view(), x.len());
        if len == 0 {
            let kind = if x.type_of() == Type::Real { "numeric" } else { x.type_of().name() };
            return self.out.put(&format!("{kind}(0)"));
        } else if let (Some((first, last)), None) = (as_range(x), tags) {
            return self.out.put(&format!("{first}:{last}"));
        }
        let is_na = |at: usize| if let View::Real(x) = view { is_na_real(x[at]) } else { view.is_na_at(at) };
        let typed_na = self.options.types && (0..len).all(is_na);
        let wrappers = [(x.type_of() == Type::Raw, "as.raw("), (len > 1 || tags.is_some(), "c(")];
        wrappers.iter().filter(|(needed, _)| *needed).for_each(|(_, opening)| self.out.put(opening));
        for at in 0..len {
            self.tag(tags, at);
            self.out.put(&self.element(view, at, typed_na));
            self.out.put(if at + 1 < len { ", " } else { "" });
            if len > 1 && self.out.is_full() {
                self.out.end_line();
            }
        }
        wrappers.iter().filter(|(needed, _)| *needed).for_each(|_| self.out.put(")"));
    }

    fn element(&self, view: View, at: usize, typed_na: bool) -> String {
        let na = |typed: &str| if typed_na { typed } else { "NA" }.into();
        match view {
            View::Logical(x) if x[at] != NA_INTEGER => if x[at] == 0 { "FALSE" } else { "TRUE" }.into(),
            View::Integer(x) if x[at] == NA_INTEGER => na("NA_integer_"),
            View::Integer(x) => format!("{}{}", x[at], if self.options.types { "L" } else { "" }),
            View::Real(x) if is_na_real(x[at]) => na("NA_real_"),
            View::Real(x) => self.real(x[at]),
            View::Complex(x) if is_na_real(x[at].re) && is_na_real(x[at].im) => na("NA_complex_"),
            View::Complex(x) if x[at].is_finite() => complex_number(x[at], FULL_DIGITS),
            View::Complex(x) => format!("complex(real={}, imaginary={})", self.real(x[at].re), self.real(x[at].im)),
            View::Text(x) => x[at].get().map_or_else(|| na("NA_character_"), |text| quoted(text, '"')),
            View::Raw(x) => format!("{:#04x}", x[at]),
            _ => "NA".into(),
        }
    }

    fn real(&self, x: f64) -> String {
        let mut text = real_to_text(x);
        if self.options.exact && x.is_finite() && text_to_real(&text) != Some(x) {
            text.clear();
            Conversion { kind: 'g', precision: Some(17), ..Conversion::default() }.push_real(&mut text, x);
        }
        text
    }
}
