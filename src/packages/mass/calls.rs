//! The calls that MASS's fits keep.

use crate::eval::match_call;
use crate::eval::prelude::*;

/// The call under the name `function`, matched to R's `formals`. R leaves in `...`, and so in the order written, many
/// arguments that yhat declares.
pub fn kept_call(args: &Args, function: &str, formals: &str) -> Result {
    let formals: Vec<Symbol> = formals.split(' ').map(Symbol::new).collect();
    match_call(&formals, &Call::new(Value::symbol(function), arguments_of(args.call())), args.caller(), true)
}

pub fn arguments_of(call: &Value) -> Vec<Tagged> {
    call.as_call().map(|call| call.args.clone()).unwrap_or_default()
}
