//! `x[i]`, `x[[i]]` and `x$name`, with dispatch.

use smallvec::SmallVec;

use super::call::Invocation;
use super::node::{Brackets, CallSite, Node};
use super::{Interp, args, did_you_mean};
use crate::value::{Arg, Env, Error, Result, Symbol, Value};

impl Interp {
    pub(super) fn index(&self, brackets: Brackets, site: &CallSite, call: &Value, env: &Env) -> Result {
        let object = self.execute(&site.args[0].node, env)?;
        if object.is_object()
            && let Some(method) = self.find_method(self.syntax.brackets(brackets), None, &object, env)
        {
            return self.call_method_at(&method, object, site, &Invocation::new(call, env));
        }
        let mut subscripts = SmallVec::<[Value; 2]>::new();
        for subscript in &site.args[1..] {
            subscripts.push(self.execute_or_missing(&subscript.node, env)?);
        }
        self.subscript(brackets, &object, &subscripts)
    }

    pub(super) fn subscript(&self, brackets: Brackets, object: &Value, subscripts: &[Value]) -> Result {
        match brackets {
            Brackets::Single => object.subset(subscripts, true),
            Brackets::Double => object.subset2(subscripts, true).and_then(|item| self.force_owned(item)),
        }
        .map_err(|error| with_shape_hint(error, object, subscripts))
    }

    pub(super) fn field(&self, object: &Node, name: Symbol, call: &Value, env: &Env) -> Result {
        let value = self.execute(object, env)?;
        if value.is_object()
            && let Some(method) = self.find_method(self.syntax.field, None, &value, env)
        {
            let mut args = args![name.as_str()];
            args.insert(0, Arg::new(value).written_as(object.expr.clone()));
            return self.call_method(&method, args, &Invocation::new(call, env));
        }
        self.force_owned(value.dollar(name.as_str())?)
    }
}

#[cold]
fn with_shape_hint(error: Error, object: &Value, subscripts: &[Value]) -> Error {
    if error.fault().is_none_or(|fault| fault.raised) || !object.type_of().is_vector() {
        return error;
    }
    let names = object.attr("dimnames").map_or(&[][..], Value::items).iter().chain(object.names_value());
    let names: Vec<&str> = names.flat_map(Value::strings).map(|name| name.as_str()).collect();
    let mut unknown = subscripts.iter().flat_map(Value::strings).filter(|name| !names.contains(&name.as_str()));
    let shape = || match object.dim() {
        Some(dim) => format!("the array is {}", dim.iter().map(usize::to_string).collect::<Vec<_>>().join(" x ")),
        None => format!("this is a vector of length {}", object.len()),
    };
    error.with_hint(unknown.find_map(|name| did_you_mean(name, names.iter().copied())).unwrap_or_else(shape))
}
