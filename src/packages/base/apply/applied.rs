//! A function on its way through `lapply`, `apply`, `tapply` and their kin.

use crate::eval::prelude::*;
use crate::numeric::check_interrupt;

/// A function with the further arguments that every call of it gets.
pub struct Applied<'a> {
    r: &'a Interp,
    function: Value,
    extra: &'a [Arg],
    /// What `substitute` gives for the first argument.
    written: Value,
    /// The call that a fit keeps; `NULL` for a function written in R.
    call: Value,
}

impl<'a> Applied<'a> {
    /// The function in `parameter`, with the arguments in `...`.
    pub fn new(r: &'a Interp, args: &'a Args, parameter: &str) -> Result<Self> {
        Ok(Applied::of(r, args.function(parameter)?, args.dots()))
    }

    pub fn of(r: &'a Interp, function: Value, extra: &'a [Arg]) -> Self {
        let element = Value::call("[[", [Value::symbol("X"), Value::symbol("i")]);
        Applied { r, function, extra, written: Value::Null, call: Value::Null }.written_as(element)
    }

    /// With the first argument labelled as the R function labels it, since tests and fits print that.
    pub fn written_as(self, written: Value) -> Self {
        let numbered = |(at, arg): (usize, &Arg)| {
            let value =
                if arg.expr().is_language() { Value::symbol(&format!("..{}", at + 1)) } else { arg.expr().clone() };
            Tagged { name: arg.name, value }
        };
        let all = std::iter::once(Tagged::unnamed(&written)).chain(self.extra.iter().enumerate().map(numbered));
        let call = matches!(self.function, Value::Builtin(_)).then(|| Call::new(Value::symbol("FUN"), all.collect()));
        Applied { written, call: call.into(), ..self }
    }

    #[inline]
    pub fn call(&self, x: Value) -> Result {
        check_interrupt()?;
        let mut args = Vec::with_capacity(1 + self.extra.len());
        Arg::push(&mut args, None, x, self.written.clone());
        args.extend_from_slice(self.extra);
        self.r.apply_in(&self.function, args, &self.call, &self.r.current_env())
    }

    /// The results for each element of a vector without a class.
    pub fn map(&self, items: &Value) -> Result<Vec<Value>> {
        let mut results = Vec::with_capacity(check_length::<Value>(items.len() as f64)?);
        let (start, len) = (items.range_start(), items.len());
        let view = if start.is_some() { View::Null } else { items.view() };
        for at in 0..len {
            results.push(self.call(start.map_or_else(|| view.element(at), |start| (start + at as i32).into()))?);
        }
        Ok(results)
    }
}
