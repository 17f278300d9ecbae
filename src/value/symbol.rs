//! Interned names. Each carries the few facts that let the evaluator skip a lookup.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use super::{Text, Value};

const IMPLICIT_CLASSES: [&str; 18] = [
    "default",
    "matrix",
    "array",
    "integer",
    "double",
    "numeric",
    "character",
    "logical",
    "complex",
    "raw",
    "list",
    "function",
    "NULL",
    "name",
    "call",
    "expression",
    "environment",
    "(",
];

/// A name that compares by address. Symbols live as long as the process, and belong to one thread.
#[derive(Clone, Copy)]
pub struct Symbol(&'static Entry);

struct Entry {
    name: &'static str,
    filter_bit: u64,
    ever_bound: Cell<bool>,
    is_syntax: Cell<bool>,
    has_bound_methods: Cell<bool>,
    has_methods_for_plain_values: Cell<bool>,
    provided: RefCell<Option<Value>>,
    methods: RefCell<Vec<(&'static str, Symbol)>>,
}

thread_local! {
    static TABLE: RefCell<FxHashMap<&'static str, Symbol>> =
        RefCell::new(FxHashMap::with_capacity_and_hasher(3000, Default::default()));
    static SYNTAX_REDEFINED: Cell<bool> = const { Cell::new(false) };
}

impl Symbol {
    pub fn new(name: &str) -> Symbol {
        Self::existing(name).unwrap_or_else(|| Self::create(Box::leak(name.into())))
    }

    pub fn from_static(name: &'static str) -> Symbol {
        Self::existing(name).unwrap_or_else(|| Self::create(name))
    }

    /// The symbol, if anything has used this name yet.
    pub fn existing(name: &str) -> Option<Symbol> {
        TABLE.with_borrow(|table| table.get(name).copied())
    }

    fn create(name: &'static str) -> Symbol {
        TABLE.with_borrow_mut(|table| {
            let symbol = Symbol(Box::leak(Box::new(Entry {
                name,
                filter_bit: 1 << (table.len() % 64),
                ever_bound: Cell::new(false),
                is_syntax: Cell::new(false),
                has_bound_methods: Cell::new(false),
                has_methods_for_plain_values: Cell::new(false),
                provided: RefCell::new(None),
                methods: RefCell::default(),
            })));
            table.insert(name, symbol);
            symbol
        })
    }

    /// The name of an argument, where the empty string means none.
    pub fn tag(name: &str) -> Option<Symbol> {
        (!name.is_empty()).then(|| Symbol::new(name))
    }

    #[inline]
    pub fn as_str(self) -> &'static str {
        self.0.name
    }

    pub fn is_dots(self) -> bool {
        self.0.name == "..."
    }

    /// The 2 of `..2`.
    pub fn dots_position(self) -> Option<usize> {
        self.0.name.strip_prefix("..")?.parse().ok()
    }

    /// One of 64 bits, by which an environment knows at once most of the names that it lacks.
    #[inline]
    pub(super) fn filter_bit(self) -> u64 {
        self.0.filter_bit
    }

    /// False while no environment has ever held this name, so that only a package can supply it.
    #[inline]
    pub fn ever_bound(self) -> bool {
        self.0.ever_bound.get()
    }

    #[inline]
    pub(super) fn note_bound(self) {
        if !self.0.ever_bound.replace(true) {
            self.register_as_method();
            if self.0.is_syntax.get() {
                SYNTAX_REDEFINED.set(true);
            }
        }
    }

    /// Marks a name such as `if` or `+`, whose meaning compiled code assumes.
    pub fn mark_as_syntax(self) {
        self.0.is_syntax.set(true);
    }

    /// Whether the user has bound any name marked as syntax.
    #[inline]
    pub fn syntax_redefined() -> bool {
        SYNTAX_REDEFINED.get()
    }

    /// What the attached packages were last found to supply under this name.
    #[inline]
    pub fn provided(self) -> Option<Value> {
        self.0.provided.borrow().clone()
    }

    pub fn set_provided(self, value: Option<Value>) {
        *self.0.provided.borrow_mut() = value;
    }

    /// Files `print.summary.lm` under `print` and under `print.summary`, so that dispatch builds no strings.
    #[cold]
    pub fn register_as_method(self) {
        let name = self.as_str();
        for (dot, _) in name.match_indices('.').filter(|&(dot, _)| dot > 0 && !name.starts_with("..")) {
            let generic = Symbol::from_static(&name[..dot]);
            let class = &name[dot + 1..];
            generic.0.methods.borrow_mut().push((class, self));
            generic.0.has_bound_methods.update(|has| has || self.ever_bound());
            generic.0.has_methods_for_plain_values.update(|has| has || IMPLICIT_CLASSES.contains(&class));
        }
    }

    /// Whether R code has ever bound a name that could be a method of this generic.
    #[inline]
    pub fn has_bound_methods(self) -> bool {
        self.0.has_bound_methods.get()
    }

    /// False while a value without a `class` attribute cannot reach a method of this generic.
    #[inline]
    pub fn has_methods_for_plain_values(self) -> bool {
        self.0.has_methods_for_plain_values.get()
    }

    /// The name `generic.class`, if a variable or builtin has ever had it.
    #[inline]
    pub fn method_for(self, class: &str) -> Option<Symbol> {
        self.0.methods.borrow().iter().find(|(suffix, _)| *suffix == class).map(|&(_, method)| method)
    }

    /// Every name that could be a method of this generic.
    pub fn methods(self) -> Vec<Symbol> {
        self.0.methods.borrow().iter().map(|&(_, method)| method).collect()
    }
}

impl PartialEq for Symbol {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Symbol {}

impl PartialEq<&str> for Symbol {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        // Names are too short to repay a call of `memcmp`.
        self.0.name.len() == other.len() && self.0.name.bytes().zip(other.bytes()).all(|(a, b)| a == b)
    }
}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl From<&str> for Symbol {
    fn from(name: &str) -> Self {
        Symbol::new(name)
    }
}

impl From<Symbol> for Text {
    fn from(symbol: Symbol) -> Self {
        smol_str::SmolStr::new_static(symbol.as_str()).into()
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
