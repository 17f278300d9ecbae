//! The arguments that all formula fitters have in common.

use crate::eval::prelude::*;
use crate::formula::{Frame, FrameOptions, as_formula};

/// Arguments that, like the formula's variables, are looked for in the data and have one value for each row.
const PER_ROW: [&str; 4] = ["weights", "etastart", "mustart", "offset"];

pub struct Request {
    /// The matched call.
    pub call: Value,
    pub options: FrameOptions,
    pub contrasts: Value,
    /// Where a formula that is given as text finds its variables.
    pub caller: Env,
}

impl Request {
    /// Reads whichever of `data`, `subset`, `weights`, `offset`, `na.action` and `contrasts` the caller gave.
    /// `subset`, `weights` and `offset` must be declared lazy.
    pub fn from_args(args: &Args) -> Result<Request> {
        let (call, caller) = (args.matched_call(), args.caller().clone());
        Request::new(call, caller, &mut |name, _| Ok(args.given(name).into()))
    }

    /// The request that a stored call made, with its arguments evaluated again in `env`.
    pub fn from_call(r: &Interp, call: &Value, env: &Env) -> Result<Request> {
        Request::new(call.clone(), env.clone(), &mut |_, code| r.eval(code, env))
    }

    fn new(call: Value, caller: Env, value_of: &mut dyn FnMut(&str, &Value) -> Result) -> Result<Request> {
        let mut options = FrameOptions { drop_unused_levels: true, ..FrameOptions::default() };
        let mut contrasts = Value::Null;
        for arg in call.as_call().map_or(&[][..], |call| &call.args) {
            match arg.label() {
                "data" => options.data = value_of("data", &arg.value)?,
                "na.action" => options.na_action = Some(value_of("na.action", &arg.value)?),
                "contrasts" => contrasts = value_of("contrasts", &arg.value)?,
                "subset" => options.subset = arg.value.clone(),
                name if PER_ROW.contains(&name) => options.extras.push(arg.clone()),
                _ => {}
            }
        }
        Ok(Request { call, options, contrasts, caller })
    }

    /// `formula` may also be text, a `terms` object, a model frame or a fit, as in `aov(fit)`.
    pub fn frame(&self, r: &Interp, formula: &Value) -> Result<Frame> {
        if let Some(terms) = formula.field("terms").filter(|_| !formula.is_data_frame()) {
            return self.amended_frame(r, formula, terms);
        } else if formula.is_data_frame() && self.options.data.is_null() {
            let options = FrameOptions { data: formula.clone(), ..self.options.clone() };
            return match formula.attr("terms") {
                Some(terms) => Frame::from_value(formula, crate::formula::Terms::of(terms, &Value::Null)?),
                None => Frame::build(r, &as_formula(r, formula, &self.caller)?, &options),
            };
        }
        Frame::build(r, &as_formula(r, formula, &self.caller)?, &self.options)
    }

    /// The frame of a fit, with whatever this request gives in place of what the fit's own call gave.
    fn amended_frame(&self, r: &Interp, fit: &Value, terms: &Value) -> Result<Frame> {
        let FrameOptions { data, subset, na_action, extras, .. } = &self.options;
        if data.is_null() && subset.is_null() && na_action.is_none() && extras.is_empty() {
            return super::frame_of_fit(r, fit);
        }
        let mut request = Request::from_call(r, fit.require("call")?, &crate::formula::environment_of(terms))?;
        let own = &mut request.options;
        own.data = data.non_null().unwrap_or(&own.data).clone();
        own.subset = subset.non_null().unwrap_or(&own.subset).clone();
        own.na_action = na_action.clone().or(own.na_action.take());
        own.extras.retain(|old| extras.iter().all(|new| new.name != old.name));
        own.extras.extend_from_slice(extras);
        own.levels = fit.field("xlevels").into();
        request.frame(r, terms)
    }
}
