//! What the packages supply: builtins by name, data sets, and which packages are attached.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::declaration::Definition;
use super::{DECLARATIONS, Declaration, Interp, Signature};
use crate::value::{Builtin, Symbol, Value};

pub struct Package {
    pub name: &'static str,
    /// The folder under `packages/` that declares its builtins.
    pub module: &'static str,
    /// Attached from the start.
    pub is_default: bool,
    /// Attached along with it.
    pub depends: &'static [&'static str],
}

/// What the evaluator needs to know of the layer of packages.
pub struct Library {
    /// In the order of the search path. Builtins outside these modules belong to `base`.
    pub packages: &'static [Package],
    /// The data object of a package that has this name.
    pub dataset: fn(&str, &str) -> Option<Value>,
    /// Why a function that R users know is not here.
    pub explain_absence: fn(&str) -> Option<String>,
}

/// One name of a declaration.
pub struct Entry {
    pub name: Symbol,
    pub package: &'static Package,
    pub declaration: &'static Declaration,
    signature: OnceCell<Box<Signature>>,
    /// The function, and the same as its own default method.
    handles: [OnceCell<&'static Builtin>; 2],
}

impl Entry {
    #[inline]
    pub fn signature(&self) -> &Signature {
        self.signature.get_or_init(|| Box::new(Signature::new(self.name.as_str(), self.declaration)))
    }
}

pub(super) struct Registry {
    pub(super) library: &'static Library,
    entries: Vec<Entry>,
    by_name: FxHashMap<Symbol, SmallVec<[u32; 2]>>,
    attached: RefCell<Vec<&'static str>>,
    /// The symbols that remember what the attached packages supply.
    resolved: RefCell<Vec<Symbol>>,
}

impl Registry {
    pub(super) fn new(library: &'static Library) -> Registry {
        let capacity = 3 * DECLARATIONS.len();
        let mut entries = Vec::with_capacity(capacity);
        let mut by_name = FxHashMap::<_, SmallVec<_>>::with_capacity_and_hasher(capacity, Default::default());
        for declarations in DECLARATIONS {
            let package = package_of(library, declarations.module);
            for declaration in declarations.each {
                for name in declaration.names().map(Symbol::from_static) {
                    name.register_as_method();
                    by_name.entry(name).or_default().push(entries.len() as u32);
                    entries.push(Entry {
                        name,
                        package,
                        declaration,
                        signature: OnceCell::new(),
                        handles: Default::default(),
                    });
                }
            }
        }
        let attached = library.packages.iter().filter(|package| package.is_default).map(|package| package.name);
        Registry { library, entries, by_name, attached: RefCell::new(attached.collect()), resolved: RefCell::default() }
    }

    fn value(&self, id: usize, is_default_method: bool) -> Value {
        let entry = &self.entries[id];
        if let Definition::Constant(make) = entry.declaration.definition {
            return make();
        }
        Value::Builtin(entry.handles[usize::from(is_default_method)].get_or_init(|| {
            let (name, package, formals) = (entry.name.as_str(), entry.package.name, entry.declaration.formals);
            Box::leak(Box::new(Builtin { name, package, formals, id, is_default_method }))
        }))
    }

    fn find(&self, name: Symbol, accept: &dyn Fn(&Entry) -> bool) -> Option<Value> {
        let first =
            |name: Symbol| self.by_name.get(&name)?.iter().map(|&id| id as usize).find(|&id| accept(&self.entries[id]));
        first(name).map(|id| self.value(id, false)).or_else(|| {
            let generic = first(Symbol::existing(name.as_str().strip_suffix(".default")?)?)?;
            self.entries[generic].declaration.is_generic.then(|| self.value(generic, true))
        })
    }

    fn forget_resolved(&self) {
        self.resolved.take().into_iter().for_each(|name| name.set_provided(None));
    }
}

fn package_of(library: &'static Library, module: &str) -> &'static Package {
    let folder = module.strip_prefix("yhat::packages::").and_then(|path| path.split(':').next()).unwrap_or("");
    let own = library.packages.iter().find(|package| package.module == folder);
    own.unwrap_or_else(|| {
        library.packages.iter().find(|package| package.name == "base").unwrap_or(&library.packages[0])
    })
}

impl Interp {
    /// Every builtin, under each of its names.
    pub fn entries(&self) -> &[Entry] {
        &self.registry.entries
    }

    #[inline]
    pub fn entry(&self, builtin: &Builtin) -> &Entry {
        &self.registry.entries[builtin.id]
    }

    /// Whether the entry is named `generic.class` after a generic builtin or a group of them.
    pub fn is_method(&self, entry: &Entry) -> bool {
        let name = entry.name.as_str();
        name.match_indices('.').map(|(dot, _)| &name[..dot]).any(|stem| {
            let is_generic = |id: &u32| self.registry.entries[*id as usize].declaration.is_generic;
            let declared = Symbol::existing(stem).and_then(|stem| self.registry.by_name.get(&stem));
            matches!(stem, "Ops" | "Math" | "Summary" | "cbind" | "rbind")
                || declared.is_some_and(|ids| ids.iter().any(is_generic))
        })
    }

    pub fn packages(&self) -> &'static [Package] {
        self.registry.library.packages
    }

    pub fn package(&self, name: &str) -> Option<&'static Package> {
        self.packages().iter().find(|package| package.name == name)
    }

    /// The attached packages, nearest first.
    pub fn attached(&self) -> Vec<&'static str> {
        self.registry.attached.borrow().clone()
    }

    pub fn attach(&self, package: &'static Package) {
        if !self.attached().contains(&package.name) {
            package.depends.iter().filter_map(|name| self.package(name)).for_each(|needed| self.attach(needed));
            self.registry.attached.borrow_mut().insert(0, package.name);
            self.registry.forget_resolved();
        }
    }

    pub fn detach(&self, package: &str) {
        self.registry.attached.borrow_mut().retain(|name| *name != package);
        self.registry.forget_resolved();
    }

    /// A builtin of any package, attached or not. One of R's default packages comes first.
    pub fn builtin(&self, name: impl Into<Symbol>) -> Option<Value> {
        let name = name.into();
        self.registry.find(name, &|entry| entry.package.is_default).or_else(|| self.registry.find(name, &|_| true))
    }

    /// R's `package::name`. The default packages count as one.
    pub fn exported(&self, package: &Package, name: Symbol) -> Option<Value> {
        let is_own =
            |entry: &Entry| entry.package.name == package.name || (package.is_default && entry.package.is_default);
        self.registry.find(name, &is_own).or_else(|| (self.registry.library.dataset)(package.name, name.as_str()))
    }

    /// What the attached packages supply under this name.
    #[inline]
    pub(super) fn provided(&self, name: Symbol) -> Option<Value> {
        name.provided().or_else(|| self.resolve(name))
    }

    #[cold]
    fn resolve(&self, name: Symbol) -> Option<Value> {
        // A data set is looked for only where no default package has a builtin of that name.
        let is_builtin = self.registry.find(name, &|entry| entry.package.is_default).is_some();
        let value = self.attached().into_iter().find_map(|package| {
            let dataset = || if is_builtin { None } else { (self.registry.library.dataset)(package, name.as_str()) };
            self.registry.find(name, &|entry| entry.package.name == package).or_else(dataset)
        })?;
        name.set_provided(Some(value.clone()));
        self.registry.resolved.borrow_mut().push(name);
        Some(value)
    }
}
