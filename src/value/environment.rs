//! Environments: variables in numbered slots.
//!
//! Compiled code remembers the slot where it last found a variable, and checks the slot's name before it trusts
//! it. So one piece of code runs in any environment, and `assign`, `rm` and `eval` need no special care.

use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Attributes, Record, Result, Symbol, Value, bail, with_room};

/// With more variables than this, an environment keeps a hash index.
const MOST_SCANNED: usize = 16;

pub struct Binding {
    pub name: Symbol,
    pub value: Value,
    /// The parameter was not supplied: R's `missing`.
    pub defaulted: bool,
    pub locked: bool,
}

#[derive(Clone)]
pub struct Env(pub(super) Rc<Environment>);

#[derive(Default)]
pub(super) struct Environment {
    bindings: RefCell<Vec<Binding>>,
    /// The union of the names' filter bits.
    filter: Cell<u64>,
    index: RefCell<FxHashMap<Symbol, usize>>,
    parent: RefCell<Option<Env>>,
    attributes: AttributeVersions,
    locked: Cell<bool>,
    pub(super) watched: Cell<bool>,
}

/// An environment's attributes change through shared references, so earlier versions stay for whoever borrowed them.
#[derive(Default)]
struct AttributeVersions(OnceCell<Box<(Attributes, AttributeVersions)>>);

thread_local! {
    static EMPTY: Env = Env(Rc::default());
    static BASE: Env = Env::new(&Env::empty());
    static GLOBAL: Env = Env::new(&Env::base());
}

impl Env {
    pub fn new(parent: &Env) -> Env {
        let env = Env(Rc::default());
        env.set_parent(Some(parent.clone()));
        env
    }

    pub fn empty() -> Env {
        EMPTY.with(Env::clone)
    }

    /// The end of the search path, where the evaluator asks the attached packages. It stands for their namespaces too.
    pub fn base() -> Env {
        BASE.with(Env::clone)
    }

    pub fn global() -> Env {
        GLOBAL.with(Env::clone)
    }

    /// An environment with the named items of a list or data frame; the first of two with one name wins.
    pub fn from_list(list: &Value, parent: &Env) -> Env {
        let env = Env::new(parent);
        for (name, item) in list.named_items().filter(|(name, _)| !name.is_empty()) {
            let name = Symbol::new(name);
            if env.slot_of(name).is_none() {
                env.push(name, item.clone(), false);
            }
        }
        env
    }

    /// `R_GlobalEnv`, `base` or `R_EmptyEnv`.
    pub fn special_name(&self) -> Option<&'static str> {
        [(&GLOBAL, "R_GlobalEnv"), (&BASE, "base"), (&EMPTY, "R_EmptyEnv")]
            .into_iter()
            .find_map(|(special, name)| special.with(|env| env == self).then_some(name))
    }

    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0) as usize
    }

    #[inline]
    pub fn parent(&self) -> Option<Env> {
        self.0.parent.borrow().clone()
    }

    #[inline]
    pub fn set_parent(&self, parent: Option<Env>) {
        self.0.parent.replace(parent);
    }

    /// This environment, then each that encloses it.
    pub fn ancestry(&self) -> impl Iterator<Item = Env> + use<> {
        std::iter::successors(Some(self.clone()), Env::parent)
    }

    pub fn len(&self) -> usize {
        self.bindings().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The variables in the order of their making. Evaluate nothing while this is held.
    #[inline]
    pub fn bindings(&self) -> Ref<'_, Vec<Binding>> {
        self.0.bindings.borrow()
    }

    pub fn names(&self) -> Vec<Symbol> {
        self.bindings().iter().map(|binding| binding.name).collect()
    }

    /// The variables as they are stored: arguments are still promises.
    pub fn to_record(&self) -> Record {
        self.bindings().iter().map(|binding| (binding.name, binding.value.clone())).collect()
    }

    #[inline]
    pub fn slot_of(&self, name: Symbol) -> Option<usize> {
        if self.0.filter.get() & name.filter_bit() == 0 {
            return None;
        }
        let bindings = self.bindings();
        if bindings.len() > MOST_SCANNED {
            self.0.index.borrow().get(&name).copied()
        } else {
            bindings.iter().position(|binding| binding.name == name)
        }
    }

    /// The slot of a variable, trying first the one in `hint`, which it updates.
    #[inline]
    pub fn slot_near(&self, name: Symbol, hint: &Cell<usize>) -> Option<usize> {
        if self.bindings().get(hint.get()).is_some_and(|binding| binding.name == name) {
            return Some(hint.get());
        }
        self.slot_of(name).inspect(|&slot| hint.set(slot))
    }

    /// Reads the nearest variable of this name, here or in an enclosing environment.
    #[inline]
    pub fn read_inherited<T>(&self, name: Symbol, hint: &Cell<usize>, read: impl FnOnce(&Value) -> T) -> Option<T> {
        match self.slot_near(name, hint) {
            Some(slot) => Some(read(&self.bindings()[slot].value)),
            None => self.read_enclosing(name, hint, read),
        }
    }

    fn read_enclosing<T>(&self, name: Symbol, hint: &Cell<usize>, read: impl FnOnce(&Value) -> T) -> Option<T> {
        self.0.parent.borrow().as_ref()?.read_inherited(name, hint, read)
    }

    /// The variable in this environment alone, as it is stored: an argument is still a promise.
    pub fn get(&self, name: impl Into<Symbol>) -> Option<Value> {
        self.slot_of(name.into()).map(|slot| self.bindings()[slot].value.clone())
    }

    /// Changes a slot. Evaluate nothing inside `change`.
    #[inline]
    pub fn change_slot<T>(&self, slot: usize, change: impl FnOnce(&mut Binding) -> T) -> T {
        change(&mut self.0.bindings.borrow_mut()[slot])
    }

    /// Sets a variable regardless of locks.
    pub fn set(&self, name: impl Into<Symbol>, value: impl Into<Value>) {
        let (name, value) = (name.into(), value.into());
        match self.slot_of(name) {
            Some(slot) => self.overwrite(slot, value),
            None => self.push(name, value, false),
        }
    }

    /// R's assignment, which respects locks.
    #[inline]
    pub fn assign(&self, name: Symbol, hint: &Cell<usize>, value: Value) -> Result<()> {
        match self.slot_near(name, hint) {
            Some(slot) if self.bindings()[slot].locked => bail!("cannot change value of locked binding for '{name}'"),
            Some(slot) => self.overwrite(slot, value),
            None if self.is_locked() => bail!("cannot add binding of '{name}' to the locked environment"),
            None => self.push(name, value, false),
        }
        Ok(())
    }

    /// Changes a variable if it is in this slot and not locked, and tells whether it was.
    #[inline(always)]
    pub fn change_near(&self, name: Symbol, slot: usize, change: impl FnOnce(&mut Value)) -> bool {
        let mut bindings = self.0.bindings.borrow_mut();
        let Some(binding) = bindings.get_mut(slot).filter(|binding| binding.name == name && !binding.locked) else {
            return false;
        };
        binding.defaulted = false;
        change(&mut binding.value);
        true
    }

    #[inline]
    fn overwrite(&self, slot: usize, value: Value) {
        self.change_slot(slot, |binding| {
            binding.defaulted = false;
            std::mem::replace(&mut binding.value, value)
        });
    }

    /// Adds a variable that is not there yet.
    #[inline]
    pub fn push(&self, name: Symbol, value: Value, defaulted: bool) {
        name.note_bound();
        self.0.filter.set(self.0.filter.get() | name.filter_bit());
        let mut bindings = self.0.bindings.borrow_mut();
        with_room(&mut bindings).push(Binding { name, value, defaulted, locked: false });
        if bindings.len() > MOST_SCANNED {
            self.extend_index(&bindings);
        }
    }

    fn extend_index(&self, bindings: &[Binding]) {
        let mut index = self.0.index.borrow_mut();
        let indexed = index.len();
        index.extend(bindings.iter().enumerate().skip(indexed).map(|(slot, binding)| (binding.name, slot)));
    }

    /// Removes a variable, and tells whether it was there.
    pub fn remove(&self, name: Symbol) -> bool {
        let Some(slot) = self.slot_of(name) else { return false };
        let (mut bindings, mut index) = (self.0.bindings.borrow_mut(), self.0.index.borrow_mut());
        // A small environment keeps its order, which `within` shows; a large one is a table, where speed matters.
        if bindings.len() <= MOST_SCANNED {
            bindings.remove(slot);
        } else {
            bindings.swap_remove(slot);
        }
        index.remove(&name);
        if bindings.len() <= MOST_SCANNED {
            index.clear();
        } else if let Some(moved) = bindings.get(slot) {
            index.insert(moved.name, slot);
        }
        true
    }

    /// Drops the variables and the parent, keeping the memory for reuse.
    #[inline]
    pub fn clear(&self) {
        let mut bindings = self.0.bindings.borrow_mut();
        if bindings.len() > MOST_SCANNED {
            self.0.index.borrow_mut().clear();
        }
        bindings.clear();
        self.0.filter.set(0);
        self.set_parent(None);
    }

    /// Whether a finished call's frame can serve another call: nothing else refers to it or has marked it.
    #[inline]
    pub fn is_reusable(&self) -> bool {
        let others = Rc::strong_count(&self.0) - 1;
        (others == 0 || others == self.references_from_within())
            && !self.0.watched.get()
            && !self.is_locked()
            && self.attributes().is_none()
    }

    /// The references held by unused defaults and local functions that nothing else refers to.
    fn references_from_within(&self) -> usize {
        let refers_back = |binding: &&Binding| match &binding.value {
            Value::Promise(promise) => Rc::strong_count(promise) == 1 && promise.env.borrow().as_ref() == Some(self),
            Value::Closure(closure) => Rc::strong_count(closure) == 1 && closure.env == *self,
            _ => false,
        };
        self.bindings().iter().filter(refers_back).count()
    }

    #[inline]
    pub fn is_locked(&self) -> bool {
        self.0.locked.get()
    }

    pub fn lock(&self) {
        self.0.locked.set(true);
    }

    fn attribute_versions(&self) -> impl Iterator<Item = &(Attributes, AttributeVersions)> {
        std::iter::successors(self.0.attributes.0.get(), |version| version.1.0.get()).map(|version| &**version)
    }

    #[inline]
    pub fn attributes(&self) -> Option<&Attributes> {
        self.attribute_versions().last().map(|version| &version.0)
    }

    pub fn update_attributes(&self, update: impl FnOnce(&mut Attributes)) {
        let mut attributes = self.attributes().cloned().unwrap_or_default();
        update(&mut attributes);
        let end = self.attribute_versions().last().map_or(&self.0.attributes, |version| &version.1);
        end.0.get_or_init(|| Box::new((attributes, AttributeVersions::default())));
    }
}

impl Drop for Environment {
    /// Environments may be chained deeper than any stack.
    fn drop(&mut self) {
        super::limits::with_enough_stack(|| {
            self.bindings.get_mut().clear();
            self.parent.get_mut().take();
        });
    }
}

impl PartialEq for Env {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Env {}
