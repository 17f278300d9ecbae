//! Assignment to a part of a variable, as in `names(x$a)[2] <- v`, and `<<-`.
//!
//! The value is moved out of its variable while it changes, so that an unshared one changes in place. It is put back
//! even after an error.

use std::cell::Cell;

use smallvec::SmallVec;

use super::call::Invocation;
use super::node::{Access, Brackets, Replacement, Step, Variable};
use super::scalar::Scalar;
use super::unboxed::Scope;
use super::{Args, Interp};
use crate::value::{Arg, Data, Env, Result, Symbol, Value, bail};

/// A step with its arguments evaluated.
struct Part<'a> {
    step: &'a Step,
    args: Vec<Arg>,
}

impl Part<'_> {
    fn subscripts(&self) -> SmallVec<[Value; 2]> {
        self.args.iter().map(|arg| arg.value.clone()).collect()
    }

    fn args_after(&self, object: Value) -> Vec<Arg> {
        let mut args = Vec::with_capacity(self.args.len() + 3);
        args.push(Arg::new(object));
        args.extend_from_slice(&self.args);
        if let Access::Field(name) = self.step.access {
            args.push(Arg::new(name.as_str()));
        }
        args
    }

    /// The position of the existing element that a single name or number selects.
    fn position_in(&self, object: &Value) -> Option<usize> {
        match (self.step.access, &self.args[..]) {
            (Access::Field(name), _) => object.position_of(name.as_str()),
            (Access::Index(_), [only]) if only.value.len() == 1 => match only.value.as_str() {
                Some(name) => object.position_of(name),
                None => Scalar::of(&only.value)?.position().filter(|&at| at < object.len()),
            },
            _ => None,
        }
    }
}

impl Interp {
    pub(super) fn replace(&self, replacement: &Replacement, env: &Env) -> Result {
        let Replacement { variable, is_outer, steps, value } = replacement;
        let value = self.execute(value, env)?;
        let outer = is_outer.then(|| {
            env.ancestry()
                .skip(1)
                .find(|env| env.slot_near(variable.name, &variable.slot).is_some())
                .unwrap_or_else(Env::global)
        });
        let home = outer.as_ref().unwrap_or(env);
        if steps.is_empty() {
            home.assign(variable.name, &variable.slot, value.clone())?;
        } else if Scalar::of(&value).and_then(|number| store_scalar(variable, home, steps, number, env)).is_none() {
            let mut parts = SmallVec::<[Part; 2]>::new();
            for step in steps {
                parts.push(self.prepare(step, env)?);
            }
            self.replace_variable(variable, home, &parts, value.clone(), env)?;
        }
        Ok(value)
    }

    fn prepare<'a>(&self, step: &'a Step, env: &Env) -> Result<Part<'a>> {
        let mut args = Vec::with_capacity(step.args.len());
        if step.access == Access::Call {
            self.push_promises(&mut args, &step.args, env)?;
            if !step.setter.ever_bound() {
                args.iter_mut().try_for_each(|arg| self.evaluate_arg(arg))?;
            }
        } else {
            self.push_evaluated(&mut args, &step.args, env)?;
        }
        Ok(Part { step, args })
    }

    fn replace_variable(&self, variable: &Variable, home: &Env, parts: &[Part], value: Value, env: &Env) -> Result<()> {
        let Variable { name, slot } = variable;
        let mut target = self.variable(variable, home)?;
        // The user's own code, which may read the variable meanwhile, must find it whole.
        let is_users = |name: Symbol| name.ever_bound() || name.has_bound_methods();
        let may_dispatch = target.is_object() || parts.len() > 1 || parts[0].step.access == Access::Call;
        let runs_code =
            may_dispatch && parts.iter().any(|part| is_users(part.step.getter) || is_users(part.step.setter));
        let vacated = home.slot_near(*name, slot).filter(|_| !runs_code);
        if let Some(at) = vacated {
            if home.bindings()[at].locked {
                bail!("cannot change value of locked binding for '{name}'");
            }
            home.change_slot(at, |binding| std::mem::take(&mut binding.value));
        }
        let outcome = self.replace_part(&mut target, parts, value, env);
        if outcome.is_ok() || vacated.is_some() {
            home.assign(*name, slot, target)?;
        }
        outcome
    }

    fn replace_part(&self, target: &mut Value, parts: &[Part], value: Value, env: &Env) -> Result<()> {
        let [part, rest @ ..] = parts else { return Ok(()) };
        if rest.is_empty() {
            return self.set_part(target, part, value, env);
        }
        let selects_item = !matches!(part.step.access, Access::Call | Access::Index(Brackets::Single));
        if let (Value::Env(home), Access::Field(name)) = (&*target, part.step.access)
            && home.slot_of(name).is_some()
            && !part.step.setter.has_bound_methods()
        {
            return self.replace_variable(&Variable { name, slot: Cell::default() }, home, rest, value, env);
        } else if selects_item
            && target.is_list()
            && let Some(at) = part.position_in(target)
            && self.may_change_in_place(target, part, at, rest, env)
            && let Some(items) = target.items_mut()
        {
            return self.replace_part(&mut items[at], rest, value, env);
        }
        let mut inner = self.get_part(target, part, env)?;
        self.replace_part(&mut inner, rest, value, env)?;
        self.set_part(target, part, inner, env)
    }

    /// Whether no method needs to see a list's item change. A data frame's method only guards the column's length.
    fn may_change_in_place(&self, list: &Value, part: &Part, at: usize, rest: &[Part], env: &Env) -> bool {
        let Step { getter, setter, .. } = *part.step;
        if list.is_data_frame() && !getter.has_bound_methods() && !setter.has_bound_methods() {
            let column = &list.items()[at];
            return matches!(rest, [cell] if cell.step.access == Access::Index(Brackets::Single) && column.is_atomic() && cell.position_in(column).is_some());
        }
        !list.is_object()
            || [getter, setter].iter().all(|&generic| self.find_method(generic, None, list, env).is_none())
    }

    fn is_direct(&self, part: &Part, generic: Symbol, object: &Value, env: &Env) -> bool {
        part.step.access != Access::Call
            && !generic.ever_bound()
            && (!object.is_object() || self.find_method(generic, None, object, env).is_none())
    }

    fn get_part(&self, object: &Value, part: &Part, env: &Env) -> Result {
        match (self.is_direct(part, part.step.getter, object, env), part.step.access) {
            (true, Access::Field(name)) => self.force_owned(object.dollar(name.as_str())?),
            (true, Access::Index(brackets)) => self.subscript(brackets, object, &part.subscripts()),
            _ => self.apply_in(
                &self.find_function(part.step.getter, env)?,
                part.args_after(object.clone()),
                &Value::Null,
                env,
            ),
        }
    }

    fn set_part(&self, target: &mut Value, part: &Part, value: Value, env: &Env) -> Result<()> {
        match (self.is_direct(part, part.step.setter, target, env), part.step.access) {
            (true, Access::Field(name)) => target.assign_field(name.as_str(), value),
            (true, Access::Index(Brackets::Single)) => target.assign_subset(&part.subscripts(), &value),
            (true, Access::Index(Brackets::Double)) => target.assign_element(&part.subscripts(), value),
            _ => self.call_setter(target, part, value, env),
        }
    }

    fn call_setter(&self, target: &mut Value, part: &Part, value: Value, env: &Env) -> Result<()> {
        let setter = self.find_function(part.step.setter, env)?;
        let method = match setter {
            Value::Builtin(builtin) if self.entry(builtin).declaration.is_generic => {
                self.builtin_method(self.entry(builtin), target, env)
            }
            _ => None,
        };
        let function = method.as_ref().map_or(&setter, |method| &method.function);
        let dispatch = method.as_ref().map(|method| &method.dispatch);
        let mut args = part.args_after(Value::Null);
        args.push(Arg::named("value", value));
        match function {
            Value::Builtin(builtin) if self.entry(builtin).declaration.is_in_place => {
                args[0].value = std::mem::take(target);
                let invocation = Invocation { call: &Value::Null, caller: env, dispatch };
                let mut args = Args::new(self, self.entry(builtin), &invocation, args);
                let changed =
                    self.run_body(&mut args).inspect_err(|_| *target = args.first().cloned().unwrap_or_default());
                *target = changed?;
            }
            _ => {
                args[0].value = target.clone();
                let call = Value::call(part.step.setter.as_str(), [Value::symbol("*tmp*"), Value::symbol("value")]);
                *target = self.invoke(function, args, &Invocation { call: &call, caller: env, dispatch })?;
            }
        }
        Ok(())
    }
}

/// `x[i] <- number`, `m[i, j] <- number`, `fit$x[i] <- number` and `fit$x <- number`, where nothing else changes.
#[inline]
pub(super) fn store_scalar(variable: &Variable, home: &Env, steps: &[Step], number: Scalar, env: &Env) -> Option<()> {
    let (fields, cell) = match steps.split_last()? {
        (Step { access: Access::Index(_), args, .. }, fields) => {
            (fields, Some(Scope::enter(env, |scope| scope.cell(args))?))
        }
        _ if Symbol::syntax_redefined() => return None,
        _ => (steps, None),
    };
    home.change_slot(home.slot_near(variable.name, &variable.slot)?, |binding| {
        let mut target = Some(&mut binding.value).filter(|value| !binding.locked && !value.is_object())?;
        for step in fields {
            let Access::Field(name) = step.access else { return None };
            let at = target.position_of(name.as_str())?;
            let Data::List(items) = target.unshared_data()? else { return None };
            target = items.get_mut(at).filter(|item| !item.is_object())?;
        }
        let Some(cell) = cell else {
            number.overwrite(target);
            return Some(());
        };
        let at = cell.position_in(target)?;
        number.store(target.unshared_data()?, at)
    })
}
