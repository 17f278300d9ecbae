//! From R code to a tree of nodes.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use super::Interp;
use super::node::{Access, Argument, Brackets, CallSite, Kind, Node, Replacement, Step, Variable};
use super::scalar::Scalar;
use super::shortcut::Shortcut;
use super::unboxed::{Evaluator, evaluator};
use crate::value::{Arithmetic, Call, Comparison, Function, Logic, Result, Symbol, Tagged, Value, check_stack};

/// The functions whose meaning compiled code assumes, until the user binds one of these names.
const SYNTAX: &str = "+ - * / ^ %% %/% == != < <= > >= & | && || ! ( { [ [[ $ if for while repeat break next return \
    function <- = <<- [<- [[<- $<-";

/// Names that the evaluator needs often.
pub(super) struct SyntaxNames {
    pub(super) dots: Symbol,
    pub(super) operators: Symbol,
    pub(super) field: Symbol,
    brackets: [Symbol; 2],
}

impl SyntaxNames {
    pub(super) fn mark() -> SyntaxNames {
        SYNTAX.split_ascii_whitespace().for_each(|name| Symbol::from_static(name).mark_as_syntax());
        let [dots, operators, field, single, double] = ["...", "Ops", "$", "[", "[["].map(Symbol::from_static);
        SyntaxNames { dots, operators, field, brackets: [single, double] }
    }

    pub(super) fn brackets(&self, brackets: Brackets) -> Symbol {
        self.brackets[brackets as usize]
    }
}

impl Interp {
    pub(super) fn compile(&self, expr: &Value) -> Result<Node> {
        self.compile_at(expr, false)
    }

    /// In tail position, `return(x)` is just `x`.
    pub(super) fn compile_at(&self, expr: &Value, is_tail: bool) -> Result<Node> {
        let kind = match expr {
            Value::Symbol(name) if *name == self.syntax.dots => Kind::Dots,
            Value::Symbol(name) => name.dots_position().map_or(Kind::Variable(Variable::new(*name)), Kind::DotsElement),
            Value::Call(call) => {
                check_stack()?;
                match self.compile_syntax(call, is_tail)? {
                    Some(Kind::Return(Some(value))) if is_tail => return Ok(*value),
                    Some(kind) => kind,
                    None => Kind::Call(self.compile_call(call)?),
                }
            }
            _ => Scalar::of(expr).map_or(Kind::Constant, Kind::Number),
        };
        let (may_be_scalar, unboxed) =
            evaluator(&kind, is_tail).map_or((false, (|_, _| None) as Evaluator), |known| (true, known));
        Ok(Node { may_be_scalar, unboxed, kind, expr: expr.clone(), misses: Cell::new(0) })
    }

    fn compile_syntax(&self, call: &Call, is_tail: bool) -> Result<Option<Kind>> {
        let Some(name) = call.name() else { return Ok(None) };
        let child = |arg: &Tagged| self.compile(&arg.value).map(Box::new);
        let branch = |arg: &Tagged| self.compile_at(&arg.value, is_tail).map(Box::new);
        let operand =
            |arg: &Tagged| child(arg).map(|node| if let Kind::Parentheses(inner) = node.kind { inner } else { node });
        let is_plain = call.args.iter().all(|arg| arg.name.is_none() && !self.is_dots(&arg.value));
        Ok(Some(match (name, &call.args[..]) {
            ("{", statements) => {
                let statements = if is_tail { without_early_return(statements) } else { statements.to_vec() };
                let is_last = |at: usize| is_tail && at + 1 == statements.len();
                let nodes = statements.iter().enumerate().map(|(at, each)| self.compile_at(&each.value, is_last(at)));
                Kind::Block(nodes.collect::<Result<_>>()?)
            }
            ("function", [parameters, body, ..]) => {
                let (parameters, body) = (Tagged::from_list(&parameters.value), body.value.clone());
                let location = call.location.clone();
                Kind::Function(Rc::new(Function { parameters, body, location, compiled: OnceCell::new() }))
            }
            ("return", []) => Kind::Return(None),
            ("return", [value]) => Kind::Return(Some(branch(value)?)),
            ("return", _) => Kind::Invalid("multi-argument returns are not permitted"),
            _ if !is_plain => return Ok(None),
            ("(", [inner]) => Kind::Parentheses(child(inner)?),
            ("if", [test, yes]) => Kind::If(child(test)?, branch(yes)?, None),
            ("if", [test, yes, no]) => Kind::If(child(test)?, branch(yes)?, Some(branch(no)?)),
            ("for", [Tagged { value: Value::Symbol(name), .. }, sequence, body]) => {
                Kind::For(Variable::new(*name), operand(sequence)?, child(body)?)
            }
            ("while", [test, body]) => Kind::While(Some(child(test)?), child(body)?),
            ("repeat", [body]) => Kind::While(None, child(body)?),
            ("break", []) => Kind::Break,
            ("next", []) => Kind::Next,
            ("<-" | "=" | "<<-", [target, value]) => {
                self.compile_assignment(&target.value, &value.value, name == "<<-")?
            }
            ("&&", [a, b]) => Kind::ShortCircuit(Logic::And, operand(a)?, operand(b)?),
            ("||", [a, b]) => Kind::ShortCircuit(Logic::Or, operand(a)?, operand(b)?),
            ("&", [a, b]) => Kind::Logic(Logic::And, operand(a)?, operand(b)?),
            ("|", [a, b]) => Kind::Logic(Logic::Or, operand(a)?, operand(b)?),
            ("-", [x]) => Kind::Negate(operand(x)?),
            ("!", [x]) => Kind::Not(operand(x)?),
            ("[", [_, ..]) => Kind::Index(Brackets::Single, self.compile_call(call)?),
            ("[[", [_, ..]) => Kind::Index(Brackets::Double, self.compile_call(call)?),
            ("$", [object, field]) => match name_in(&field.value) {
                Some(field) => Kind::Field(child(object)?, field),
                None => Kind::Invalid("invalid subscript type 'language'"),
            },
            (_, [a, b]) => match (Arithmetic::from_name(name), Comparison::from_name(name)) {
                (Some(op), _) => Kind::Arithmetic(op, operand(a)?, operand(b)?),
                (_, Some(op)) => Kind::Comparison(op, operand(a)?, operand(b)?),
                _ => return Ok(None),
            },
            _ => return Ok(None),
        }))
    }

    fn is_dots(&self, expr: &Value) -> bool {
        expr.as_symbol() == Some(self.syntax.dots)
    }

    pub(super) fn compile_call(&self, call: &Call) -> Result<Box<CallSite>> {
        let name = name_in(&call.function);
        Ok(Box::new(CallSite {
            function: self.compile(&name.map_or_else(|| call.function.clone(), Value::Symbol))?,
            args: self.compile_arguments(&call.args)?,
            has_dots: call.args.iter().any(|arg| self.is_dots(&arg.value)),
            shortcut: name.and_then(|name| self.shortcut(name)),
        }))
    }

    fn shortcut(&self, name: Symbol) -> Option<Shortcut> {
        match (!name.ever_bound()).then(|| self.provided(name)).flatten() {
            Some(Value::Builtin(builtin)) => self.entry(builtin).declaration.shortcut,
            _ => Some(Shortcut::Closure),
        }
    }

    fn compile_arguments(&self, args: &[Tagged]) -> Result<Vec<Argument>> {
        args.iter().map(|arg| Ok(Argument { name: arg.name, node: Rc::new(self.compile(&arg.value)?) })).collect()
    }

    fn compile_assignment(&self, mut target: &Value, value: &Value, is_outer: bool) -> Result<Kind> {
        let mut steps = Vec::new();
        while let Value::Call(call) = target {
            let qualified = || name_in(&call.function.call_args("::")?.get(1)?.value);
            let (Some(getter), Some((object, args))) =
                (name_in(&call.function).or_else(qualified), call.args.split_first())
            else {
                return Ok(Kind::Invalid("invalid function in complex assignment"));
            };
            let is_plain = args.iter().all(|arg| arg.name.is_none() && !self.is_dots(&arg.value));
            let access = match (getter.as_str(), args.first().and_then(|field| name_in(&field.value))) {
                ("[", _) if is_plain => Access::Index(Brackets::Single),
                ("[[", _) if is_plain => Access::Index(Brackets::Double),
                ("$", Some(field)) => Access::Field(field),
                _ => Access::Call,
            };
            let args = if matches!(access, Access::Field(_)) { Vec::new() } else { self.compile_arguments(args)? };
            steps.push(Step { access, getter, setter: Symbol::new(&format!("{getter}<-")), args });
            target = &object.value;
        }
        steps.reverse();
        let (name, value) = (name_in(target), self.compile(value)?);
        Ok(match name.map(Variable::new) {
            Some(variable) if steps.is_empty() && !is_outer => Kind::Assign(variable, Box::new(value)),
            Some(variable) => Kind::Replace(Box::new(Replacement { variable, is_outer, steps, value })),
            None if steps.is_empty() => Kind::Invalid("invalid (do_set) left-hand side to assignment"),
            None => Kind::Invalid("target of assignment expands to non-language object"),
        })
    }
}

/// Rewrites `if (test) return(a); rest` as `if (test) return(a) else { rest }`, where `return` needs no jump.
fn without_early_return(statements: &[Tagged]) -> Vec<Tagged> {
    let returns = |branch: &Value| {
        branch
            .call_args("{")
            .and_then(<[Tagged]>::last)
            .map_or(branch, |last| &last.value)
            .call_args("return")
            .is_some()
    };
    let is_guard =
        |statement: &Tagged| matches!(statement.value.call_args("if"), Some([_, yes]) if returns(&yes.value));
    let mut kept = statements.to_vec();
    if let Some(at) = statements.iter().position(is_guard).filter(|at| at + 1 < statements.len()) {
        let rest = Call::new(Value::symbol("{"), kept.split_off(at + 1));
        if let Value::Call(guard) = &mut kept[at].value {
            Rc::make_mut(guard).args.push(Tagged::unnamed(rest));
        }
    }
    kept
}

/// A name may be written as a string: `"f"(x)`, `x$"a"`, `"x" <- 1`.
fn name_in(expr: &Value) -> Option<Symbol> {
    expr.as_symbol().or_else(|| Symbol::tag(expr.as_str()?))
}
