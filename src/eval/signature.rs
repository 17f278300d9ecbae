//! A builtin's parameters, read from its declaration when it is first called.

use std::cell::OnceCell;

use super::Declaration;
use super::declaration::listed;
use super::matching::Parameters;
use crate::value::{Error, Result, Symbol, Tagged, Value};

/// Generics that R dispatches internally, so only on a `class` attribute.
const INTERNAL_GENERICS: &str = "c length names dim dimnames rep unlist is.na anyNA nchar xtfrm is.numeric is.matrix \
    is.array as.character as.numeric as.double as.integer as.logical as.vector lengths [ [[ $";

pub struct Signature {
    pub(super) parameters: Parameters,
    pub(super) details: Vec<Parameter>,
    pub(super) has_lazy: bool,
    pub(super) dispatches_on_plain_values: bool,
    pub(super) group: Option<Symbol>,
    /// Empty arguments in `...` mean something, as in `x[, 1]`.
    pub(super) keeps_gaps: bool,
}

pub(super) struct Parameter {
    pub(super) is_lazy: bool,
    pub(super) is_lacking: bool,
    pub(super) default_text: Option<&'static str>,
    default: OnceCell<Value>,
    /// The default's value, if it is the same in every call.
    pub(super) fixed_default: OnceCell<Value>,
}

impl Signature {
    pub(super) fn new(name: &str, declaration: &Declaration) -> Signature {
        let (mut names, mut details) = (Vec::new(), Vec::new());
        for formal in split_formals(declaration.formals) {
            let (name, default) = formal.split_once('=').map_or((formal, None), |(name, text)| (name, Some(text)));
            let name = name.trim().trim_matches('`');
            names.push(Symbol::from_static(name));
            details.push(Parameter {
                is_lazy: listed(declaration.lazy).any(|lazy| lazy == name),
                is_lacking: declaration.lacking().any(|lacking| lacking == name),
                default_text: default.map(str::trim),
                default: OnceCell::new(),
                fixed_default: OnceCell::new(),
            });
        }
        let is_internal =
            declaration.group.is_some() || name.ends_with("<-") || listed(INTERNAL_GENERICS).any(|own| own == name);
        Signature {
            parameters: Parameters::new(names),
            details,
            has_lazy: !declaration.lazy.is_empty(),
            dispatches_on_plain_values: !is_internal,
            group: declaration.group.map(Symbol::from_static),
            keeps_gaps: name.starts_with('[') || listed(declaration.lazy).any(|lazy| lazy == "..."),
        }
    }

    pub fn names(&self) -> &[Symbol] {
        &self.parameters.names
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.names().iter().position(|own| *own == name)
    }

    /// Whether passing this argument for a parameter would stop the call.
    pub fn refuses(&self, parameter: &str, argument: &Value) -> bool {
        self.position(parameter)
            .map(|at| &self.details[at])
            .is_some_and(|own| own.is_lacking && !own.is_default(argument))
    }

    /// The parameters with their defaults, as a closure has them.
    pub fn formals(&self) -> Result<Vec<Tagged>> {
        let formal =
            |(name, detail): (&Symbol, &Parameter)| Ok(Tagged { name: Some(*name), value: detail.default()?.clone() });
        self.names().iter().zip(&self.details).map(formal).collect()
    }
}

impl Parameter {
    /// Whether an argument only spells out a constant default.
    pub(super) fn is_default(&self, argument: &Value) -> bool {
        self.default().is_ok_and(|default| {
            !default.is_language() && argument.len() <= 1 && default.deparsed() == argument.deparsed()
        })
    }

    /// The default as code, or `Value::Missing`.
    pub(super) fn default(&self) -> Result<&Value> {
        if let Some(default) = self.default.get() {
            return Ok(default);
        }
        let default = match self.default_text {
            None => Value::Missing,
            Some("NULL") => Value::Null,
            Some("TRUE") => true.into(),
            Some("FALSE") => false.into(),
            Some(text) => parse_one(text)?,
        };
        Ok(self.default.get_or_init(|| default))
    }
}

/// The code that a snippet of R stands for.
pub(super) fn parse_one(text: &str) -> Result {
    let exprs = crate::syntax::parse(text).map_err(|error| Error::new(format!("{} in `{text}`", error.message)))?;
    let mut code = exprs.iter().map(|expr| Value::from_syntax(expr, None)).collect::<Result<Vec<_>>>()?;
    Ok(if code.len() == 1 { code.remove(0) } else { Value::call("{", code) })
}

/// Splits at the commas outside brackets and quotes; most calls then need no parser.
fn split_formals(formals: &'static str) -> impl Iterator<Item = &'static str> {
    let (mut depth, mut quote, mut escaped) = (0, None, false);
    let is_separator = move |character| {
        match (quote, character) {
            _ if std::mem::take(&mut escaped) => {}
            (Some(_), '\\') => escaped = true,
            (Some(open), _) if open == character => quote = None,
            (None, '"' | '\'') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            (None, ',') => return depth == 0,
            _ => {}
        }
        false
    };
    formals.split(is_separator).filter(|formal| !formal.trim().is_empty())
}
