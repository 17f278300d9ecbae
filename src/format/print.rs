//! `print.default`: any value, with the items of lists and the attributes under their tags.

use std::cell::RefCell;

use super::array::{shown, write_array, write_omission};
use super::primitives::is_primitive;
use super::{Deparser, Style, backquoted};
use crate::value::{Builtin, Env, Result, Type, Value, bail, check_stack};

/// Each level repeats the path to it, so the output grows with the square of the depth.
const LONGEST_TAG: usize = 10_000;

/// Where printed text goes, and who prints the parts that have a class.
pub trait Output {
    fn write(&self, text: &str);

    /// Prints a part of a value by its S3 method, and tells whether it did.
    fn print_by_method(&self, part: &Value) -> Result<bool>;
}

impl Output for RefCell<String> {
    fn write(&self, text: &str) {
        self.borrow_mut().push_str(text);
    }

    fn print_by_method(&self, _: &Value) -> Result<bool> {
        Ok(false)
    }
}

pub fn print(x: &Value, style: &Style, output: &dyn Output) -> Result<()> {
    let mut printer = Printer { style, output, pending: String::new(), tag: String::new() };
    let outcome = printer.value(x);
    output.write(&printer.pending);
    outcome
}

/// What `print.default` shows, with no dispatch on the parts.
pub fn render(x: &Value, style: &Style) -> Result<String> {
    let text = RefCell::default();
    print(x, style, &text)?;
    Ok(text.into_inner())
}

/// `<environment: R_GlobalEnv>`.
pub fn environment_label(env: &Env) -> String {
    match env.special_name() {
        Some(name) => format!("<environment: {name}>"),
        None => format!("<environment: {:#014x}>", env.address()),
    }
}

struct Printer<'a> {
    style: &'a Style,
    output: &'a dyn Output,
    pending: String,
    /// The path to the part in hand, such as `$a[[2]]`.
    tag: String,
}

impl Printer<'_> {
    fn line(&mut self, text: &str) {
        self.pending.extend([text, "\n"]);
    }

    fn value(&mut self, x: &Value) -> Result<()> {
        check_stack()?;
        match x {
            Value::Null => self.line("NULL"),
            Value::Env(env) => self.line(&environment_label(env)),
            Value::Builtin(builtin) => self.line(&builtin_text(builtin)),
            Value::Closure(closure) => {
                self.code(x)?;
                if closure.env.address() != Env::global().address() {
                    self.line(&environment_label(&closure.env));
                }
            }
            _ if x.is_list() && x.dim().is_none_or(|dim| dim.len() < 2) => self.list(x)?,
            _ if x.is_list() || x.is_atomic() => write_array(&mut self.pending, x, self.style),
            _ => self.code(x)?,
        }
        self.attributes(x)
    }

    fn code(&mut self, x: &Value) -> Result<()> {
        let deparser = Deparser { attributes: false, backtick: true, ..Deparser::default() };
        deparser.lines(x)?.iter().for_each(|line| self.line(line));
        Ok(())
    }

    fn list(&mut self, x: &Value) -> Result<()> {
        if x.is_empty() {
            self.line(if x.attr("names").is_some() { "named list()" } else { "list()" });
        }
        let (names, count) = (x.names().unwrap_or_default(), shown(x.len(), self.style));
        for (at, item) in x.items()[..count].iter().enumerate() {
            let step = match names.get(at).map(|name| name.get()) {
                None | Some(Some("")) => format!("[[{}]]", at + 1),
                Some(Some(name)) => format!("${}", backquoted(name)),
                Some(None) => "$<NA>".into(),
            };
            self.part(&step, item)?;
            self.line("");
        }
        write_omission(&mut self.pending, &[(x.len() - count, "entry")]);
        Ok(())
    }

    fn part(&mut self, step: &str, part: &Value) -> Result<()> {
        let outer = self.tag.len();
        if outer > LONGEST_TAG {
            bail!("the list is nested too deeply to print");
        }
        self.tag.push_str(step);
        self.pending.extend([&self.tag, "\n"]);
        if part.is_object() {
            self.output.write(&std::mem::take(&mut self.pending));
            if !self.output.print_by_method(part)? {
                print(part, self.style, self.output)?;
            }
        } else {
            self.value(part)?;
        }
        self.tag.truncate(outer);
        Ok(())
    }

    fn attributes(&mut self, x: &Value) -> Result<()> {
        let is_hidden = |name: &str| match name {
            "names" => x.type_of().is_vector() && x.dim().is_none_or(|dim| dim.len() == 1),
            "dim" | "dimnames" => x.type_of() != Type::Expression,
            "levels" => x.is_factor(),
            "row.names" => x.is_data_frame(),
            _ => matches!(name, "comment" | "srcref" | crate::value::TRAINING),
        };
        // The tag of an attribute continues that of another attribute, but not the path through a list.
        let outer = if self.tag.ends_with(')') { self.tag.clone() } else { std::mem::take(&mut self.tag) };
        for (name, attribute) in x.attributes().iter().filter(|(name, _)| !is_hidden(name)) {
            self.part(&format!("attr(,\"{name}\")"), attribute)?;
        }
        self.tag = outer;
        Ok(())
    }
}

fn builtin_text(builtin: &Builtin) -> String {
    let Builtin { name, formals, package, .. } = builtin;
    match is_primitive(name) {
        true if name.starts_with(char::is_alphabetic) && !crate::syntax::is_reserved(name) => {
            format!("function ({formals})  .Primitive(\"{name}\")")
        }
        true => format!(".Primitive(\"{name}\")"),
        false => format!("function ({formals}) \n.Internal({name})\n<environment: namespace:{package}>"),
    }
}
