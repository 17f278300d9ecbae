//! Frees the cycles that reference counting cannot, by trial deletion (Bacon and Rajan, 2001).
//!
//! Every cycle passes through an environment, since nothing else changes while it is shared. So only environments
//! that outlive their call are watched, and calls that capture nothing pay nothing. From the watched ones the
//! collector counts the references that it can see. An object with more references than that is held from outside;
//! environments that no such object reaches are emptied. A reference that it cannot see only keeps things alive.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

use super::environment::Environment;
use super::function::PromiseCode;
use super::vector::Storage;
use super::{Attributes, Data, Env, Value};

/// The memory that watched environments may gain before a collection, unless more than that was found alive.
const LEAST_BUDGET: usize = 2 << 20;
const BYTES_PER_OBJECT: usize = 256;

#[derive(Default)]
struct Watchlist {
    environments: Vec<Weak<Environment>>,
    bytes_gained: usize,
    bytes_traced: usize,
}

thread_local! {
    static WATCHLIST: RefCell<Watchlist> = RefCell::default();
}

/// Takes note of an environment that may be part of a cycle: a frame whose call has ended, or one that R code made.
pub fn note_survivor(env: &Env) {
    let bytes: usize = env.bindings().iter().map(|binding| rough_size(&binding.value, 2)).sum();
    let due = WATCHLIST.with_borrow_mut(|list| {
        if !env.0.watched.replace(true) {
            list.environments.push(Rc::downgrade(&env.0));
        }
        list.bytes_gained += bytes + BYTES_PER_OBJECT;
        list.bytes_gained > LEAST_BUDGET.max(list.bytes_traced)
    });
    if due {
        collect_cycles();
    }
}

fn rough_size(value: &Value, depth: usize) -> usize {
    let Value::Vector(vector) = value else { return 0 };
    match &vector.storage {
        Storage::Owned(Data::List(items)) if depth > 0 && items.len() < 100 => {
            items.iter().map(|item| BYTES_PER_OBJECT + rough_size(item, depth - 1)).sum()
        }
        _ => 8 * vector.len(),
    }
}

/// Empties the watched environments that only cycles keep alive.
pub fn collect_cycles() {
    let watched = WATCHLIST.with_borrow_mut(|list| std::mem::take(&mut list.environments));
    let mut graph = Graph::default();
    for env in watched.iter().filter_map(Weak::upgrade) {
        graph.intern(Shared::Value(Value::Env(Env(env))));
    }
    graph.explore();
    let alive = graph.alive();
    for (object, _) in graph.objects.iter().zip(&alive).filter(|(_, alive)| !**alive) {
        if let Shared::Value(Value::Env(env)) = &object.value {
            env.clear();
        }
    }
    let bytes_traced = BYTES_PER_OBJECT * alive.iter().filter(|&&alive| alive).count();
    drop(graph);
    let environments = watched.into_iter().filter(|env| env.strong_count() > 0).collect();
    WATCHLIST.set(Watchlist { environments, bytes_gained: 0, bytes_traced });
}

/// What has a reference count.
enum Shared {
    Value(Value),
    Attributes(Attributes),
}

struct Object {
    value: Shared,
    references_seen: usize,
    children: std::ops::Range<usize>,
}

#[derive(Default)]
struct Graph {
    objects: Vec<Object>,
    by_address: FxHashMap<usize, usize>,
    edges: Vec<usize>,
}

impl Graph {
    fn intern(&mut self, value: Shared) -> Option<usize> {
        let (address, _) = identity(&value)?;
        Some(*self.by_address.entry(address).or_insert_with(|| {
            self.objects.push(Object { value, references_seen: 0, children: 0..0 });
            self.objects.len() - 1
        }))
    }

    fn explore(&mut self) {
        let (mut next, mut children) = (0, Vec::new());
        while let Some(object) = self.objects.get(next) {
            let first_edge = self.edges.len();
            push_children(&object.value, &mut children);
            for child in children.drain(..) {
                if let Some(child) = self.intern(child) {
                    self.objects[child].references_seen += 1;
                    self.edges.push(child);
                }
            }
            self.objects[next].children = first_edge..self.edges.len();
            next += 1;
        }
    }

    fn alive(&self) -> Vec<bool> {
        // The graph itself holds one reference to each object.
        let held_outside =
            |object: &Object| identity(&object.value).is_none_or(|(_, count)| count > object.references_seen + 1);
        let mut alive: Vec<bool> = self.objects.iter().map(held_outside).collect();
        let mut pending: Vec<usize> = (0..alive.len()).filter(|&at| alive[at]).collect();
        while let Some(at) = pending.pop() {
            for &child in &self.edges[self.objects[at].children.clone()] {
                if !std::mem::replace(&mut alive[child], true) {
                    pending.push(child);
                }
            }
        }
        alive
    }
}

fn address_and_count<T>(shared: &Rc<T>) -> (usize, usize) {
    (Rc::as_ptr(shared) as usize, Rc::strong_count(shared))
}

fn identity(shared: &Shared) -> Option<(usize, usize)> {
    match shared {
        Shared::Value(value) => value_identity(value),
        Shared::Attributes(attributes) => attributes.0.as_ref().map(address_and_count),
    }
}

/// The address and reference count of a value that could lead to an environment that is not a root.
fn value_identity(value: &Value) -> Option<(usize, usize)> {
    Some(match value {
        Value::Vector(vector) if !vector.type_of().is_atomic() || may_lead_on(&vector.attributes) => {
            address_and_count(vector)
        }
        Value::Call(call) => address_and_count(call),
        Value::Closure(closure) => address_and_count(closure),
        Value::Env(env) if env.special_name().is_none() => address_and_count(&env.0),
        Value::Promise(promise) => address_and_count(promise),
        Value::Dots(dots) => address_and_count(dots),
        _ => return None,
    })
}

fn may_lead_on(attributes: &Attributes) -> bool {
    attributes.iter().any(|(name, value)| name != "dimnames" && (!value.is_atomic() || value.has_attributes()))
}

/// Appends what it holds a counted reference to, once for each reference.
fn push_children(shared: &Shared, found: &mut Vec<Shared>) {
    if let Shared::Value(value) = shared
        && may_lead_on(value.attributes())
    {
        found.push(Shared::Attributes(value.attributes().clone()));
    }
    let mut note = |child: &Value| found.extend(value_identity(child).map(|_| Shared::Value(child.clone())));
    match shared {
        Shared::Attributes(attributes) => attributes.iter().for_each(|(_, value)| note(value)),
        Shared::Value(Value::Vector(vector)) => match &vector.storage {
            Storage::Owned(Data::List(items) | Data::Expression(items)) => items.iter().for_each(note),
            Storage::Borrowed(owner) => note(&Value::Vector(owner.clone())),
            _ => {}
        },
        Shared::Value(Value::Call(call)) => {
            call.args.iter().map(|arg| &arg.value).chain([&call.function]).for_each(note)
        }
        Shared::Value(Value::Closure(closure)) => note(&closure.env.clone().into()),
        Shared::Value(Value::Env(env)) => {
            env.bindings().iter().for_each(|binding| note(&binding.value));
            note(&env.parent().into());
        }
        Shared::Value(Value::Promise(promise)) => {
            note(&promise.env().into());
            note(&promise.value().into());
            if let PromiseCode::Plain(expr) = &promise.code {
                note(expr);
            }
        }
        Shared::Value(Value::Dots(dots)) => dots.iter().flat_map(|arg| [&arg.value, &arg.written]).for_each(note),
        Shared::Value(_) => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame_holding_its_own_closure() -> (Env, Value) {
        let env = Env::new(&Env::global());
        let closure = Value::closure(Vec::new(), Value::Null, env.clone());
        env.set("fit", Value::list([closure.clone()]));
        note_survivor(&env);
        (env, closure)
    }

    #[test]
    fn frees_a_cycle_only_once_nothing_reaches_it() {
        let (env, closure) = frame_holding_its_own_closure();
        let weak = Rc::downgrade(&env.0);
        drop(env);
        collect_cycles();
        assert!(Env(weak.upgrade().unwrap()).get("fit").is_some());
        drop(closure);
        assert_eq!(weak.strong_count(), 1);
        collect_cycles();
        assert_eq!(weak.strong_count(), 0);
    }

    #[test]
    fn attributes_that_two_values_share_count_once() {
        let env = Env::new(&Env::global());
        let formula = Value::from([1.0, 2.0]).with_attr(".Environment", env.clone());
        env.set("copy", Value::from([3.0, 4.0]).with_attributes(formula.attributes().clone()));
        env.set("formula", formula);
        note_survivor(&env);
        collect_cycles();
        assert_eq!(env.len(), 2);
        let weak = Rc::downgrade(&env.0);
        drop(env);
        collect_cycles();
        assert_eq!(weak.strong_count(), 0);
    }
}
