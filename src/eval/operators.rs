//! Unary and binary operators, with their dispatch on either side.

use super::Interp;
use super::call::Invocation;
use super::dispatch::Method;
use super::node::Node;
use super::scalar::Scalar;
use crate::value::{
    Arg, Arithmetic, Comparison, Env, Logic, NA_LOGICAL, Result, Symbol, Type, Value, arithmetic, bail, check_length,
    compare, logic, warn,
};

#[derive(Clone, Copy)]
pub enum Operator {
    Arithmetic(Arithmetic),
    Comparison(Comparison),
    Logic(Logic),
}

impl Operator {
    pub fn from_name(name: &str) -> Option<Operator> {
        match name {
            "&" => Some(Operator::Logic(Logic::And)),
            "|" => Some(Operator::Logic(Logic::Or)),
            _ => Arithmetic::from_name(name)
                .map(Operator::Arithmetic)
                .or(Comparison::from_name(name).map(Operator::Comparison)),
        }
    }

    /// `a op b` without dispatch.
    #[inline]
    pub fn apply(self, a: Value, b: Value) -> Result {
        let unboxed = Scalar::of(&a).zip(Scalar::of(&b)).and_then(|(x, y)| match self {
            Operator::Arithmetic(op) => x.arithmetic(op, y),
            Operator::Comparison(op) => x.compare(op, y),
            Operator::Logic(_) => None,
        });
        match (unboxed, self) {
            (Some(scalar), _) => Ok(scalar.into_value()),
            (_, Operator::Arithmetic(op)) => arithmetic(op, a, b),
            (_, Operator::Comparison(op)) => compare(op, &a, &b),
            (_, Operator::Logic(op)) => logic(op, &a, &b),
        }
    }
}

impl Interp {
    #[inline(never)]
    pub(super) fn binary(&self, op: Operator, sides: [&Node; 2], node: &Node, env: &Env) -> Result {
        let (a, b) = (self.execute(sides[0], env)?, self.execute(sides[1], env)?);
        if (a.is_object() || b.is_object())
            && let Some(method) = self.operator_method(name_of(node), &[&a, &b], env)
        {
            let args =
                vec![Arg::new(a).written_as(sides[0].expr.clone()), Arg::new(b).written_as(sides[1].expr.clone())];
            let value = self.call_method(&method, args, &Invocation::new(&node.expr, env));
            self.visible.set(true);
            return value;
        }
        self.visible.set(true);
        op.apply(a, b)
    }

    pub(super) fn unary(&self, apply: fn(Value) -> Result, operand: &Node, node: &Node, env: &Env) -> Result {
        let x = self.execute(operand, env)?;
        match x.is_object().then(|| self.operator_method(name_of(node), &[&x], env)).flatten() {
            Some(method) => self.call_method(&method, vec![Arg::new(x)], &Invocation::new(&node.expr, env)),
            None => apply(x),
        }
    }

    /// The method of the `Ops` group that the operands agree on.
    pub(super) fn operator_method(&self, operator: Symbol, operands: &[&Value], env: &Env) -> Option<Method> {
        let mut methods = operands
            .iter()
            .filter(|operand| operand.is_object())
            .filter_map(|operand| self.find_method(operator, Some(self.syntax.operators), operand, env));
        let (left, right) = (methods.next()?, methods.next());
        let is_duration = |method: &Method| method.dispatch.method.as_str().ends_with(".difftime");
        match right {
            Some(right) if right.dispatch.method != left.dispatch.method && !right.is_same_function(&left) => {
                let is_time = |method: &Method| matches!(method.dispatch.method.as_str(), "Ops.Date" | "Ops.POSIXt");
                if is_duration(&left) != is_duration(&right) || is_time(&left) && is_time(&right) {
                    return Some(if is_duration(&left) { right } else { left });
                }
                let (left, right) = (left.dispatch.method, right.dispatch.method);
                warn(format!("Incompatible methods (\"{left}\", \"{right}\") for \"{operator}\""));
                None
            }
            _ => Some(left),
        }
    }

    pub(super) fn short_circuit(&self, op: Logic, sides: [&Node; 2], env: &Env) -> Result {
        let flag = |side: usize| {
            let value = self.execute(sides[side], env)?;
            let (name, operator) = (["x", "y"][side], if op == Logic::And { "&&" } else { "||" });
            if value.len() > 1 && value.is_atomic() {
                bail!("'length = {}' in coercion to 'logical(1)'", value.len());
            } else if !value.type_of().is_number() && value.as_flag().is_none() {
                bail!("invalid '{name}' type in 'x {operator} y'");
            } else if value.is_empty() {
                bail!("invalid '{name}' of length 0");
            }
            Ok(value.as_flag().map_or(NA_LOGICAL, i32::from))
        };
        let first = flag(0)?;
        Ok(Value::flag(if first == op.decisive() { first } else { op.on_flags(first, flag(1)?) }))
    }
}

fn name_of(node: &Node) -> Symbol {
    node.expr.as_call().and_then(|call| call.function.as_symbol()).unwrap_or_else(|| Symbol::new(""))
}

/// R's `from:to`.
pub fn range(from: f64, to: f64) -> Result {
    if from.is_nan() || to.is_nan() {
        bail!("NA/NaN argument");
    }
    let steps = ((to - from).abs() + 1e-10).floor();
    let step = if from <= to { 1.0 } else { -1.0 };
    let fits = |x: f64| x.abs() <= i32::MAX.into();
    let is_integer = from.fract() == 0.0 && fits(from) && fits(from + step * steps);
    if is_integer && step > 0.0 {
        return Ok(Value::range(from as i32, steps as usize + 1));
    }
    let numbers = (0..check_length::<f64>(steps + 1.0)?).map(|at| from + step * at as f64);
    numbers.collect::<Value>().coerce(if is_integer { Type::Integer } else { Type::Real })
}
