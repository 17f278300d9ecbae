//! R's argument matching, for closures and builtins alike: exact names, then partial names, then positions.

use smallvec::SmallVec;

use super::did_you_mean;
use crate::value::{Arg, Call, Env, Error, Result, Symbol, Tagged, Value, bail};

const UNMATCHED: usize = usize::MAX;

pub(super) struct Parameters {
    pub(super) names: Vec<Symbol>,
    pub(super) dots: Option<usize>,
}

/// For each argument, the position of its parameter. Empty where all are matched by position, as most are.
#[derive(Default)]
pub(super) struct Slots(SmallVec<[usize; 8]>);

impl Parameters {
    pub(super) fn new(names: Vec<Symbol>) -> Parameters {
        Parameters { dots: names.iter().position(|name| name.is_dots()), names }
    }

    /// How many parameters take arguments by position or by partial name.
    #[inline]
    pub(super) fn before_dots(&self) -> usize {
        self.dots.unwrap_or(self.names.len())
    }

    /// Fills `slots`, for [`Parameters::slot`] to read.
    #[inline]
    pub(super) fn assign(&self, args: &[Arg], slots: &mut Slots) -> Result<()> {
        if args.iter().all(|arg| arg.name.is_none()) && (self.dots.is_some() || args.len() <= self.names.len()) {
            return Ok(());
        }
        slots.0.resize(args.len(), UNMATCHED);
        self.assign_by_name(args, &mut slots.0)
    }

    /// The position of the parameter that takes this argument.
    #[inline]
    pub(super) fn slot(&self, slots: &Slots, argument: usize) -> usize {
        slots.0.get(argument).copied().unwrap_or(argument.min(self.before_dots()))
    }

    #[inline]
    pub(super) fn arguments_of<'a>(
        &self,
        parameter: usize,
        args: &'a [Arg],
        slots: &Slots,
    ) -> impl Iterator<Item = &'a Arg> {
        args.iter().enumerate().filter(move |(at, _)| self.slot(slots, *at) == parameter).map(|(_, arg)| arg)
    }

    fn assign_by_name(&self, args: &[Arg], slots: &mut [usize]) -> Result<()> {
        for (position, arg) in args.iter().enumerate() {
            let own = arg.name.and_then(|name| self.names.iter().position(|&own| own == name));
            match own.filter(|&at| Some(at) != self.dots) {
                Some(at) if slots.contains(&at) => return Err(self.matched_twice(at)),
                Some(at) => slots[position] = at,
                None => {}
            }
        }
        for (position, arg) in args.iter().enumerate() {
            let Some(start) = arg.name.filter(|_| slots[position] == UNMATCHED) else { continue };
            let is_open = |name: &Symbol| args.iter().all(|arg| arg.name != Some(*name));
            let mut candidates = (0..self.before_dots())
                .filter(|&at| self.names[at].as_str().starts_with(start.as_str()) && is_open(&self.names[at]));
            match (candidates.next(), candidates.next()) {
                (Some(at), None) if slots.contains(&at) => return Err(self.matched_twice(at)),
                (Some(at), None) => slots[position] = at,
                (Some(_), Some(_)) => bail!("argument {} matches multiple formal arguments", position + 1),
                _ => {}
            }
        }
        let mut open = 0..self.before_dots();
        for (position, arg) in args.iter().enumerate() {
            if slots[position] == UNMATCHED {
                // `f(x = )` leaves x open to an argument by position.
                let is_free =
                    |at: &usize| args.iter().zip(&*slots).all(|(arg, slot)| slot != at || arg.value.is_missing());
                let by_position = if arg.name.is_none() { open.find(is_free) } else { None };
                slots[position] = by_position.or(self.dots).unwrap_or(UNMATCHED);
            }
        }
        if slots.contains(&UNMATCHED) { Err(self.unused(args, slots)) } else { Ok(()) }
    }

    fn matched_twice(&self, at: usize) -> Error {
        Error::new(format!("formal argument \"{}\" matched by multiple actual arguments", self.names[at]))
    }

    fn unused(&self, args: &[Arg], slots: &[usize]) -> Error {
        let unused: Vec<&Arg> =
            args.iter().zip(slots).filter(|(_, slot)| **slot == UNMATCHED).map(|(arg, _)| arg).collect();
        let describe = |arg: &&Arg| match arg.name {
            Some(name) => format!("{name} = {}", arg.expr().deparsed()),
            None => arg.expr().deparsed(),
        };
        let listed = unused.iter().map(describe).collect::<Vec<_>>().join(", ");
        let hint =
            unused.iter().find_map(|arg| did_you_mean(arg.name?.as_str(), self.names.iter().map(|name| name.as_str())));
        Error::new(format!("unused argument{} ({listed})", if unused.len() > 1 { "s" } else { "" })).with_hint(hint)
    }

    /// The position of the argument that a generic with these parameters dispatches on.
    pub(super) fn dispatch_position(&self, names: impl Iterator<Item = Option<Symbol>> + Clone) -> usize {
        let Some(first) = self.names.first().filter(|first| !first.is_dots()) else { return 0 };
        let is_partial = |name: Symbol| first.as_str().starts_with(name.as_str()) && !self.names.contains(&name);
        let by_name = names.clone().position(|name| name.is_some_and(|name| name == *first || is_partial(name)));
        by_name.or_else(|| names.clone().position(|name| name.is_none())).unwrap_or(0)
    }
}

/// R's `match.call`: `call` with its arguments named in full and in the order of `parameters`. Its `...` stands for
/// those of `caller`.
pub fn match_call(parameters: &[Symbol], call: &Call, caller: &Env, expand_dots: bool) -> Result {
    let mut args = Vec::new();
    for Tagged { name, value } in &call.args {
        if !value.as_symbol().is_some_and(Symbol::is_dots) {
            args.push(Arg { name: *name, ..Arg::new(value) });
        } else if let Some(Value::Dots(dots)) = caller.ancestry().find_map(|env| env.get("...")) {
            args.extend(dots.iter().enumerate().map(|(at, arg)| {
                let numbered = arg.expr().is_language().then(|| Value::symbol(&format!("..{}", at + 1)));
                Arg { name: arg.name, ..Arg::new(numbered.as_ref().unwrap_or(arg.expr())) }
            }));
        }
    }
    let (matcher, mut slots) = (Parameters::new(parameters.to_vec()), Slots::default());
    matcher.assign(&args, &mut slots)?;
    let mut matched = Vec::new();
    for (at, &parameter) in parameters.iter().enumerate() {
        let own = matcher.arguments_of(at, &args, &slots).filter(|arg| !arg.value.is_missing());
        let name = |arg: &Arg| if parameter.is_dots() { arg.name } else { Some(parameter) };
        let own: Vec<Tagged> = own.map(|arg| Tagged { name: name(arg), value: arg.value.clone() }).collect();
        if parameter.is_dots() && !expand_dots && !own.is_empty() {
            matched.push(Tagged::named("...", Tagged::to_list(&own)));
        } else {
            matched.extend(own);
        }
    }
    Ok(Call::new(call.function.clone(), matched).into())
}
