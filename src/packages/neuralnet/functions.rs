//! Activation and error functions, which may be named or written in R.

use crate::eval::prelude::*;
use crate::numeric::Failure;

/// The R function for a name, or the user's own, with the attribute `type` that tells which it is.
pub fn resolve(r: &Interp, choice: &Value, parameter: &str, known: &[(&str, &str)]) -> Result {
    if choice.is_function() {
        return Ok(choice.clone().with_attr("type", kind(choice).unwrap_or("function")));
    }
    let Some((name, code)) = known.iter().find(|(name, _)| choice.as_str() == Some(name)) else {
        bail!("'{parameter}' must be \"{}\", \"{}\" or a differentiable function", known[0].0, known[1].0);
    };
    Ok(r.eval_text(code, &Env::base())?.with_attr("type", *name))
}

pub fn kind(function: &Value) -> Option<&str> {
    function.attr("type")?.as_str()
}

/// An R function of one or two vectors, and its symbolic derivative in the first.
pub struct Symbolic<'a> {
    r: &'a Interp,
    functions: [Value; 2],
}

impl<'a> Symbolic<'a> {
    pub fn new(r: &'a Interp, function: &Value) -> Result<Self> {
        let (formals, mut body) = (r.call("formals", args![function])?, r.call("body", args![function])?);
        while let Some([only]) = body.call_args("{").or(body.call_args("return")) {
            body = only.value.clone();
        }
        let Some(variable) = formals.names().and_then(<[Text]>::first) else {
            bail!("write the function out so that it can be differentiated, as in function(x) tanh(x)");
        };
        let definition = Record::from_iter(formals.named_items().map(|(name, default)| (name, default.clone())));
        let definition = definition.with("", r.call("D", args![body, variable])?);
        let derivative =
            r.call("as.function", args![definition, "envir" => r.call("environment", args![function])?])?;
        Ok(Self { r, functions: [function.clone(), derivative] })
    }

    pub fn evaluate(&self, first: &[f64], second: &[f64]) -> Result<[Vec<f64>; 2], Failure> {
        let apply = |function: &Value| {
            let arguments = [first, second].into_iter().filter(|values| !values.is_empty()).map(Arg::new);
            let result = self
                .r
                .apply(function, arguments)
                .and_then(Value::into_reals)
                .map_err(|error| Failure::invalid(error.to_string()))?;
            match result[..] {
                [constant] => Ok(vec![constant; first.len()]),
                _ if result.len() == first.len() => Ok(result),
                _ => Err(Failure::invalid("'act.fct' and 'err.fct' must give one value for each that they are given")),
            }
        };
        Ok([apply(&self.functions[0])?, apply(&self.functions[1])?])
    }
}
