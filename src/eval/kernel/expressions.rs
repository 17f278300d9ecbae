//! Translates expressions. The user's own scalar functions are written out in line.

use super::machine::{Element, Instruction, Register};
use super::variables::find;
use super::{Operand, Source, Translator};
use crate::eval::call::Compiled;
use crate::eval::node::{Argument, Brackets, CallSite, Kind, Node};
use crate::eval::scalar::Scalar;
use crate::eval::shortcut::Shortcut;
use crate::eval::unboxed::{keeps_attributes, may_have_methods};
use crate::value::{Arithmetic, Closure, Comparison, Env, Logic, Symbol, Type, Value};

const DEEPEST_CALL: usize = 4;

/// Where names are looked up: among the parameters of a function being written out, then from `env`.
pub(super) struct Context<'a> {
    parameters: &'a [(Symbol, Operand)],
    env: &'a Env,
    depth: usize,
}

impl<'a> Context<'a> {
    pub(super) fn of(env: &'a Env) -> Self {
        Context { parameters: &[], env, depth: 0 }
    }

    fn parameter(&self, name: Symbol) -> Option<Operand> {
        self.parameters.iter().rfind(|(own, _)| *own == name).map(|&(_, operand)| operand)
    }

    /// The value of a variable or a component, which stays the same size while the machine runs.
    pub(super) fn place(&self, node: &Node) -> Option<Value> {
        match &node.kind {
            Kind::Variable(variable) if self.parameter(variable.name).is_none() => {
                Some(find(variable.name, self.env)?.1)
            }
            Kind::Field(list, name) => {
                self.place(list).filter(|list| !may_have_methods(list))?.field(name.as_str()).cloned()
            }
            _ => None,
        }
    }
}

/// The `x` of `x^2`.
fn squared(node: &Node) -> Option<&Node> {
    let Kind::Arithmetic(Arithmetic::Power, x, exponent) = &node.kind else { return None };
    matches!(exponent.kind, Kind::Number(Scalar { number: 2.0, .. })).then_some(x)
}

impl Translator<'_> {
    /// Appends an instruction that leaves its result in a register of its own.
    fn compute(&mut self, element: Type, instruction: impl FnOnce(Register) -> Instruction) -> Option<Operand> {
        let result = self.variables.temporary(element)?;
        self.program.push(instruction(result.register));
        Some(result)
    }

    fn recall_or_compute(&mut self, source: Source, element: Type) -> Option<Operand> {
        if let Some(&(_, known)) = self.at_hand.iter().find(|(known, _)| *known == source) {
            return Some(known);
        }
        let result = self.compute(element, |result| match source {
            Source::Element(element) => Instruction::Load(result, element),
            Source::Square(x) => Instruction::Multiply(result, x, x),
        })?;
        self.at_hand.push((source, result));
        Some(result)
    }

    pub(super) fn expression(&mut self, node: &Node, context: &Context) -> Option<Operand> {
        match &node.kind {
            _ if !node.may_be_scalar => None,
            Kind::Number(number) => self.variables.constant(*number),
            Kind::Variable(variable) => {
                context.parameter(variable.name).or_else(|| self.variables.number(variable.name, context.env, false))
            }
            Kind::Field(..) => self.variables.constant(Scalar::of(&context.place(node)?)?),
            Kind::Parentheses(inner) => self.expression(inner, context),
            Kind::Block(statements) => {
                let ((last, definitions), mut locals) = (statements.split_last()?, context.parameters.to_vec());
                for definition in definitions {
                    let Kind::Assign(variable, value) = &definition.kind else { return None };
                    locals.push((variable.name, self.expression(value, &Context { parameters: &locals, ..*context })?));
                }
                self.expression(last, &Context { parameters: &locals, ..*context })
            }
            _ if let Some(x) = squared(node) => {
                let x = self.expression(x, context)?.register;
                self.recall_or_compute(Source::Square(x), Type::Real)
            }
            Kind::Arithmetic(op @ (Arithmetic::Add | Arithmetic::Subtract), a, term) => {
                let a = self.expression(a, context)?;
                self.add_term(*op, a, term, context)
            }
            Kind::Arithmetic(op, a, b) => {
                let (a, b) = (self.expression(a, context)?, self.expression(b, context)?);
                self.arithmetic(*op, a, b)
            }
            Kind::Negate(x) => {
                let (x, minus_one) =
                    (self.expression(x, context)?, self.variables.constant(Scalar::whole(-1, Type::Integer)?)?);
                self.arithmetic(Arithmetic::Multiply, x, minus_one)
            }
            Kind::Comparison(op, a, b) => {
                let (a, b) = (self.expression(a, context)?.register, self.expression(b, context)?.register);
                self.compute(Type::Logical, |flag| Instruction::Compare(flag, *op, a, b))
            }
            Kind::Not(x) => self.against_zero(Comparison::Equal, x, context),
            Kind::Logic(op, a, b) => {
                let truth =
                    |this: &mut Self, side| Some(this.against_zero(Comparison::NotEqual, side, context)?.register);
                let (a, b, decisive) = (
                    truth(self, a)?,
                    truth(self, b)?,
                    self.variables.constant(Scalar::real((1 - op.decisive()).into()))?,
                );
                let sum = self.compute(Type::Real, |sum| Instruction::Add(sum, a, b))?.register;
                self.compute(Type::Logical, |flag| {
                    Instruction::Compare(flag, Comparison::Greater, sum, decisive.register)
                })
            }
            Kind::ShortCircuit(op, a, b) => {
                let decided = self.variables.constant(Scalar::flag(*op == Logic::Or))?;
                let (decided, second) = (
                    |_: &mut Self| Some(decided),
                    |this: &mut Self| this.against_zero(Comparison::NotEqual, b, context),
                );
                let first = self.expression(a, context)?;
                if *op == Logic::Or {
                    self.choose(first, &decided, &second)
                } else {
                    self.choose(first, &second, &decided)
                }
            }
            Kind::If(test, yes, Some(no)) => {
                let test = self.expression(test, context)?;
                self.choose(test, &|this| this.expression(yes, context), &|this| this.expression(no, context))
            }
            Kind::Index(brackets, site) => self.load(*brackets, site, context),
            Kind::Call(site) => self.call(site, context),
            _ => None,
        }
    }

    /// `a + term` or `a - term`, in one instruction with the product that the term often is.
    fn add_term(&mut self, op: Arithmetic, a: Operand, term: &Node, context: &Context) -> Option<Operand> {
        let (b, c) = if let Some(x) = squared(term) {
            self.expression(x, context).map(|x| (x, Operand { element: Type::Real, ..x }))?
        } else if let Kind::Arithmetic(Arithmetic::Multiply, b, c) = &term.kind {
            (self.expression(b, context)?, self.expression(c, context)?)
        } else {
            let term = self.expression(term, context)?;
            return self.arithmetic(op, a, term);
        };
        if b.element.max(c.element) != Type::Real {
            let product = self.arithmetic(Arithmetic::Multiply, b, c)?;
            return self.arithmetic(op, a, product);
        }
        let instruction = if op == Arithmetic::Add { Instruction::AddProduct } else { Instruction::SubtractProduct };
        self.compute(Type::Real, |result| instruction(result, a.register, b.register, c.register))
    }

    fn arithmetic(&mut self, op: Arithmetic, a: Operand, b: Operand) -> Option<Operand> {
        let element = if op.keeps_integers() { a.element.max(b.element).max(Type::Integer) } else { Type::Real };
        let result = self.compute(element, |result| match op {
            Arithmetic::Add => Instruction::Add(result, a.register, b.register),
            Arithmetic::Subtract => Instruction::Subtract(result, a.register, b.register),
            Arithmetic::Multiply => Instruction::Multiply(result, a.register, b.register),
            Arithmetic::Divide => Instruction::Divide(result, a.register, b.register),
            _ => Instruction::Arithmetic(result, op, a.register, b.register),
        })?;
        self.program.extend((element == Type::Integer).then_some(Instruction::RequireInteger(result.register)));
        Some(result)
    }

    fn against_zero(&mut self, op: Comparison, node: &Node, context: &Context) -> Option<Operand> {
        let (x, zero) = (self.expression(node, context)?.register, self.variables.temporary(Type::Real)?.register);
        self.compute(Type::Logical, |flag| Instruction::Compare(flag, op, x, zero))
    }

    /// Both branches must give one type.
    fn choose(
        &mut self,
        test: Operand,
        yes: &dyn Fn(&mut Self) -> Option<Operand>,
        no: &dyn Fn(&mut Self) -> Option<Operand>,
    ) -> Option<Operand> {
        let to_no = self.jump_ahead(Some(test));
        let first = yes(self)?;
        let result = self.compute(first.element, |result| Instruction::Copy(result, first.register))?;
        let to_end = self.jump_ahead(None);
        self.land(to_no);
        let second = no(self).filter(|second| second.element == first.element)?;
        self.program.push(Instruction::Copy(result.register, second.register));
        self.land(to_end);
        Some(result)
    }

    pub(super) fn element(&mut self, array: u8, subscripts: &[Argument], context: &Context) -> Option<Element> {
        let mut subscript = |at: usize| {
            let number =
                self.expression(&subscripts[at].node, context).filter(|number| number.element != Type::Logical)?;
            self.program.extend((number.element == Type::Real).then_some(Instruction::RequireInteger(number.register)));
            Some(number.register)
        };
        match subscripts.len() {
            1 => Some(Element { array, row: subscript(0)?, column: None }),
            2 => Some(Element { array, row: subscript(0)?, column: Some(subscript(1)?) }),
            _ => None,
        }
    }

    fn load(&mut self, brackets: Brackets, site: &CallSite, context: &Context) -> Option<Operand> {
        let (object, subscripts) = site.args.split_first()?;
        let value =
            context.place(&object.node).filter(|value| !keeps_attributes(value, subscripts.len() == 2, brackets))?;
        let element_type = value.type_of();
        let array = match &object.node.kind {
            Kind::Field(_, name) => self.variables.component(*name, value)?,
            _ => self.variables.array(object.node.expr.as_symbol()?, context.env, false)?,
        };
        let element = self.element(array, subscripts, context)?;
        self.recall_or_compute(Source::Element(element), element_type)
    }

    fn call(&mut self, site: &CallSite, context: &Context) -> Option<Operand> {
        let name = site.function.expr.as_symbol()?;
        match (site.shortcut?, &site.args[..]) {
            _ if name.ever_bound() => match find(name, context.env)?.1 {
                Value::Closure(closure) => self.inline(&closure, &site.args, context),
                _ => None,
            },
            (Shortcut::Map(map, narrowest), [x]) => {
                let x = self.expression(&x.node, context).filter(|x| x.element >= narrowest)?.register;
                self.compute(Type::Real, |y| Instruction::Map(y, x, map))
            }
            (Shortcut::Choice(choose), [a, b]) => {
                let (a, b) = (self.expression(&a.node, context)?, self.expression(&b.node, context)?);
                let element = a.element.max(b.element).max(Type::Integer);
                self.compute(element, |chosen| Instruction::Choose(chosen, a.register, b.register, choose))
            }
            (count @ Shortcut::Count(_), [x]) => self.variables.constant(count.of_value(&context.place(&x.node)?)?),
            _ => None,
        }
    }

    fn inline(&mut self, closure: &Closure, args: &[Argument], context: &Context) -> Option<Operand> {
        let compiled: &Compiled = closure.function.compiled.get()?.downcast_ref()?;
        if context.depth == DEEPEST_CALL || compiled.parameters.dots.is_some() || args.len() > compiled.defaults.len() {
            return None;
        }
        let mut parameters = Vec::new();
        for (at, (&name, default)) in compiled.parameters.names.iter().zip(&compiled.defaults).enumerate() {
            parameters.push((
                name,
                match args.get(at) {
                    Some(arg) => self.expression(&arg.node, context)?,
                    None => self.variables.constant(Scalar::of(&default.as_ref()?.expr)?)?,
                },
            ));
        }
        self.expression(
            &compiled.body,
            &Context { parameters: &parameters, env: &closure.env, depth: context.depth + 1 },
        )
    }
}
