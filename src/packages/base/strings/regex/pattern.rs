//! A compiled pattern, kept for the next call.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use fancy_regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::syntax::translate;
use crate::eval::prelude::*;
use crate::packages::base::strings::as_text;

const MOST_KEPT: usize = 256;

/// The bytes of a match, then those of each group that took part in it.
pub(super) type Groups = SmallVec<[Option<Range<usize>>; 3]>;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Dialect {
    pub fixed: bool,
    pub perl: bool,
    pub ignore_case: bool,
}

impl Dialect {
    pub fn from_args(args: &Args) -> Result<Dialect> {
        Ok(Dialect { fixed: args.flag("fixed")?, perl: args.flag("perl")?, ignore_case: args.flag("ignore.case")? })
    }
}

#[derive(Default)]
struct Compiled(RefCell<FxHashMap<(Text, Dialect), Rc<Regex>>>);

pub(super) enum Pattern {
    Literal(Text),
    Regex(Rc<Regex>),
}

fn gave_up(error: fancy_regex::Error) -> Error {
    Error::new(format!("the regular expression could not be matched: {error}"))
}

/// The one string that an argument should hold.
pub(super) fn single(r: &Interp, args: &Args, name: &str) -> Result<Text> {
    let texts = as_text(r, args.value(name)?)?;
    if texts.len() > 1 {
        warn(format!("argument '{name}' has length > 1 and only the first element will be used"));
    }
    texts.strings().first().cloned().ok_or_else(|| Error::new(format!("invalid '{name}' argument")))
}

impl Pattern {
    /// `None` if the argument `pattern` is `NA`.
    pub fn from_args(r: &Interp, args: &Args) -> Result<Option<Pattern>> {
        let dialect = Dialect::from_args(args)?;
        single(r, args, "pattern")?.get().map(|source| Pattern::new(r, source, dialect)).transpose()
    }

    pub fn new(r: &Interp, source: &str, dialect: Dialect) -> Result<Pattern> {
        if dialect.fixed && dialect.ignore_case {
            warn("argument 'ignore.case = TRUE' will be ignored");
        }
        if dialect.fixed || !dialect.ignore_case && !source.contains(|letter| "\\^$.|?*+()[{".contains(letter)) {
            return Ok(Pattern::Literal(source.into()));
        }
        let (compiled, key) = (r.state::<Compiled>(), (Text::from(source), dialect));
        let mut compiled = compiled.0.borrow_mut();
        if let Some(regex) = compiled.get(&key) {
            return Ok(Pattern::Regex(regex.clone()));
        }
        let is_lazy = ["*?", "+?", "??", "}?"].iter().any(|quantifier| source.contains(quantifier));
        let regex = RegexBuilder::new(&translate(source, dialect.perl))
            .case_insensitive(dialect.ignore_case)
            .dot_matches_new_line(!dialect.perl)
            .leftmost_longest(!dialect.perl && !is_lazy && source.contains('|'))
            .build()
            .map_err(|reason| {
                Error::new(format!("invalid regular expression '{source}'"))
                    .with_hint(format!("{reason}; to match the text as it stands, use fixed = TRUE"))
            })?;
        if compiled.len() >= MOST_KEPT {
            compiled.clear();
        }
        Ok(Pattern::Regex(compiled.entry(key).or_insert(Rc::new(regex)).clone()))
    }

    pub fn is_match(&self, text: &str) -> Result<bool> {
        match self {
            Pattern::Literal(literal) => Ok(text.contains(literal.as_str())),
            Pattern::Regex(regex) => regex.is_match(text).map_err(gave_up),
        }
    }

    pub fn find(&self, text: &str) -> Result<Option<Range<usize>>> {
        match self {
            Pattern::Literal(literal) => {
                let start = match literal.as_bytes() {
                    [] => Some(0),
                    &[byte] => memchr::memchr(byte, text.as_bytes()),
                    bytes => memchr::memmem::find(text.as_bytes(), bytes),
                };
                Ok(start.map(|at| at..at + literal.len()))
            }
            Pattern::Regex(regex) => Ok(regex.find(text).map_err(gave_up)?.map(|found| found.range())),
        }
    }

    /// The first match, or all of them.
    pub fn matches(&self, text: &str, all: bool) -> Result<Vec<Groups>> {
        let most = if all { usize::MAX } else { 1 };
        match self {
            Pattern::Literal(literal) => {
                let found = text.match_indices(literal.as_str()).take(most);
                Ok(found.map(|(at, _)| smallvec![Some(at..at + literal.len())]).collect())
            }
            // Without groups, the faster search that tracks none will do.
            Pattern::Regex(regex) if regex.captures_len() == 1 => regex
                .find_iter(text)
                .take(most)
                .map(|found| Ok(smallvec![Some(found.map_err(gave_up)?.range())]))
                .collect(),
            Pattern::Regex(regex) => {
                let found = regex.captures_iter(text).take(most).map(|captures| captures.map_err(gave_up));
                found
                    .map(|captures| Ok(captures?.iter().map(|group| group.map(|group| group.range())).collect()))
                    .collect()
            }
        }
    }

    /// The name of each group, or the empty string.
    pub fn group_names(&self) -> Vec<Text> {
        match self {
            Pattern::Literal(_) => Vec::new(),
            Pattern::Regex(regex) => regex.capture_names().skip(1).map(|name| name.unwrap_or("").into()).collect(),
        }
    }
}
