//! A builtin's arguments as Rust types, with errors that name the argument.

use std::borrow::Cow;

use super::Args;
use crate::value::{Env, Error, Result, Symbol, Text, bail, real_to_integer};

fn invalid(name: &str, wanted: &str) -> Error {
    Error::new(format!("invalid '{name}' argument")).with_hint(format!("'{name}' must be {wanted}"))
}

/// The choice that `wanted` is, or else the only one that it starts.
pub fn abbreviated<'c>(wanted: &str, choices: &[&'c str]) -> Option<&'c str> {
    let mut partial = choices.iter().filter(|choice| !wanted.is_empty() && choice.starts_with(wanted));
    choices
        .iter()
        .find(|choice| **choice == wanted)
        .or_else(|| partial.next().filter(|_| partial.next().is_none()))
        .copied()
}

impl Args<'_> {
    pub fn flag(&self, name: &str) -> Result<bool> {
        self.value(name)?.as_flag().ok_or_else(|| invalid(name, "TRUE or FALSE"))
    }

    /// The first number, which may be `NA`.
    pub fn real(&self, name: &str) -> Result<f64> {
        let value = self.value(name)?;
        let spelt = || crate::value::number_text::text_to_real(value.as_str()?);
        let listed = || value.items().first()?.as_real().filter(|_| value.len() == 1);
        value.as_real().or_else(spelt).or_else(listed).ok_or_else(|| invalid(name, "a number"))
    }

    pub fn integer(&self, name: &str) -> Result<i32> {
        let number = real_to_integer(self.real(name)?);
        if number == crate::value::NA_INTEGER { Err(invalid(name, "a whole number")) } else { Ok(number) }
    }

    pub fn count(&self, name: &str) -> Result<usize> {
        let number = self.real(name)?;
        if number > -1.0 && number < 4.5e15 {
            Ok(number as usize)
        } else {
            Err(invalid(name, "a number, zero or more"))
        }
    }

    /// A count of repetitions, which unlike a length must fit in an integer.
    pub fn repetitions(&self, name: &str) -> Result<usize> {
        self.integer(name).and_then(|_| self.count(name))
    }

    pub fn text(&self, name: &str) -> Result<&str> {
        self.value(name)?.as_str().ok_or_else(|| invalid(name, "a character string"))
    }

    pub fn reals(&self, name: &str) -> Result<Cow<'_, [f64]>> {
        self.value(name)?.reals().map_err(|_| Error::new(format!("'{name}' must be numeric")))
    }

    pub fn integers(&self, name: &str) -> Result<Cow<'_, [i32]>> {
        self.value(name)?.integers().map_err(|_| Error::new(format!("'{name}' must be numeric")))
    }

    pub fn texts(&self, name: &str) -> Result<Cow<'_, [Text]>> {
        self.value(name)?.texts()
    }

    /// R's `match.arg`, among the strings of the default.
    pub fn choice(&self, name: &str) -> Result<&'static str> {
        let choices = self.default(name)?.strings().iter().map(|choice| Symbol::new(choice).as_str());
        self.choice_of(name, &choices.collect::<smallvec::SmallVec<[&str; 8]>>())
    }

    /// R's `match.arg`. `NULL` or the whole default stands for the first choice.
    pub fn choice_of<'c>(&self, name: &str, choices: &[&'c str]) -> Result<&'c str> {
        let wanted = match self.optional(name)? {
            Some(value) => value.as_str(),
            None => choices.first().copied(),
        };
        wanted.and_then(|wanted| abbreviated(wanted, choices)).ok_or_else(|| {
            let quoted: Vec<String> = choices.iter().map(|choice| format!("\u{2018}{choice}\u{2019}")).collect();
            Error::new(format!("'arg' should be one of {}", quoted.join(", ")))
                .with_hint(format!("check the argument '{name}'"))
        })
    }

    /// R's `match.fun`: a function, or the one that a string or the argument's own name refers to.
    pub fn function(&self, name: &str) -> Result {
        let value = self.value(name)?;
        if value.is_function() {
            return Ok(value.clone());
        }
        let spelt = value.as_str().filter(|_| value.len() == 1).map(Symbol::new);
        match spelt.or(value.as_symbol()).or(self.expr(name).as_symbol()) {
            Some(function) => self.r.find_function(function, self.caller()),
            None => bail!("'{}' is not a function, character or symbol", self.label(name)),
        }
    }

    pub fn env(&self, name: &str) -> Result<Env> {
        self.value(name)?.as_env().cloned().ok_or_else(|| invalid(name, "an environment"))
    }
}
