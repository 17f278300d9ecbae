//! The code that `deriv` writes: each subexpression that is needed twice is computed once.

use super::rules::{derivative, with_parentheses};
use crate::eval::prelude::*;
use crate::packages::base::language::{all_names, identical, substitute};

/// Every distinct call met so far, with its operands replaced by the names of theirs.
struct Subexpressions<'a> {
    tag: &'a str,
    calls: Vec<Value>,
}

impl Subexpressions<'_> {
    fn name(&self, at: usize) -> Symbol {
        Symbol::new(&format!("{}{}", self.tag, at + 1))
    }

    /// The name that stands for `expr`; a constant or variable stands for itself.
    fn add(&mut self, expr: &Value) -> Result {
        check_stack()?;
        let Value::Call(call) = expr else { return Ok(expr.clone()) };
        let operands = call.args.iter().map(|arg| Ok(Tagged { name: arg.name, value: self.add(&arg.value)? }));
        let flat: Value = Call::new(call.function.clone(), operands.collect::<Result<_>>()?).into();
        if let Some([only]) = flat.call_args("(") {
            return Ok(only.value.clone());
        }
        let known = self.calls.iter().position(|known| identical(known, &flat).unwrap_or(false));
        self.calls.extend(known.is_none().then_some(flat));
        Ok(self.name(known.unwrap_or(self.calls.len() - 1)).into())
    }

    /// The assignments of the shared subexpressions, followed by `statements` with the others written out.
    fn resolve(&self, statements: Vec<Value>) -> Result<Vec<Value>> {
        let mentions: Vec<Symbol> =
            self.calls.iter().chain(&statements).flat_map(|code| all_names(code, false)).collect();
        let (written_out, mut program) = (Env::new(&Env::empty()), Vec::new());
        for (at, call) in self.calls.iter().enumerate() {
            let (name, code) = (self.name(at), substitute(call, &written_out)?);
            if mentions.iter().filter(|&&mention| mention == name).count() < 2 {
                written_out.set(name, code);
            } else {
                program.push(assign(name.into(), code));
            }
        }
        for statement in &statements {
            program.push(substitute(statement, &written_out)?);
        }
        program.iter().map(with_parentheses).collect()
    }
}

fn assign(target: Value, value: Value) -> Value {
    Value::call("<-", [target, value])
}

fn cell(array: &str, names: &[&Text]) -> Value {
    Value::call("[", [Value::symbol(array), Value::Missing].into_iter().chain(names.iter().map(|&name| name.into())))
}

/// `.grad <- array(0, c(length(.value), 2L), list(NULL, c("a", "b")))`, or the same with one more dimension.
fn allocate(array: &str, names: &[Text], order: usize) -> Value {
    let labels = Value::call("c", names.iter().map(Value::from));
    let rows = Value::call("length", [Value::symbol(".value")]);
    let extents = Value::call("c", [rows].into_iter().chain(vec![names.len().into(); order]));
    let dimnames = Value::call("list", [Value::Null].into_iter().chain(vec![labels; order]));
    assign(Value::symbol(array), Value::call("array", [0.0.into(), extents, dimnames]))
}

pub(super) fn program(expr: &Value, names: &[Text], tag: &str, with_hessian: bool) -> Result {
    let mut shared = Subexpressions { tag, calls: Vec::new() };
    let mut statements = vec![assign(Value::symbol(".value"), shared.add(expr)?), allocate(".grad", names, 1)];
    statements.extend(with_hessian.then(|| allocate(".hessian", names, 2)));
    for (at, first) in names.iter().enumerate() {
        let slope = derivative(expr, Symbol::new(first))?;
        statements.push(assign(cell(".grad", &[first]), shared.add(&slope)?));
        for second in names[at..].iter().filter(|_| with_hessian) {
            let curvature = shared.add(&derivative(&slope, Symbol::new(second))?)?;
            let mirrored =
                if first == second { curvature } else { assign(cell(".hessian", &[second, first]), curvature) };
            statements.push(assign(cell(".hessian", &[first, second]), mirrored));
        }
    }
    for (attribute, array) in
        [("gradient", ".grad"), ("hessian", ".hessian")].into_iter().take(1 + usize::from(with_hessian))
    {
        statements.push(assign(Value::call("attr", [Value::symbol(".value"), attribute.into()]), Value::symbol(array)));
    }
    statements.push(Value::symbol(".value"));
    Ok(Value::call("{", shared.resolve(statements)?))
}
