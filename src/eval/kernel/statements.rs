//! Translates assignments, branches and loops.

use super::expressions::Context;
use super::machine::{Instruction, Register};
use super::{Loop, Operand, Translator};
use crate::eval::node::{Access, Kind, Node, Replacement, Step, Variable};
use crate::eval::scalar::Scalar;
use crate::value::{Comparison, Type};

impl Translator<'_> {
    /// The program for a stretch of the outermost loop. Gives the registers for its first and last count.
    pub(super) fn stretch(&mut self, kind: &Loop, body: &Node) -> Option<(Register, Register)> {
        let (counter, last) =
            (self.variables.temporary(Type::Integer)?, self.variables.temporary(Type::Integer)?.register);
        let breaks = match kind {
            Loop::For(variable, _) => self.count(Some(variable), counter, last, None, body)?,
            Loop::While(test) => self.count(None, counter, last, *test, body)?,
        };
        self.program.push(Instruction::Stop { is_break: false });
        breaks.into_iter().for_each(|jump| self.land(jump));
        self.program.push(Instruction::Stop { is_break: true });
        Some((counter.register, last))
    }

    /// Appends a jump, taken always or unless `test` holds, whose place [`Translator::land`] fills in.
    pub(super) fn jump_ahead(&mut self, test: Option<Operand>) -> usize {
        self.program.push(test.map_or(Instruction::Jump(0), |test| Instruction::JumpUnless(test.register, 0)));
        self.program.len() - 1
    }

    pub(super) fn land(&mut self, jump: usize) {
        let here = self.program.len();
        self.at_hand.clear();
        if let Instruction::Jump(place) | Instruction::JumpUnless(_, place) = &mut self.program[jump] {
            *place = here;
        }
    }

    fn value(&mut self, node: &Node) -> Option<Operand> {
        self.expression(node, &Context::of(self.env))
    }

    fn statement(&mut self, node: &Node) -> Option<()> {
        match &node.kind {
            Kind::Block(statements) => statements.iter().try_for_each(|statement| self.statement(statement))?,
            Kind::Assign(variable, value) => {
                let value = self.value(value)?;
                self.assign(variable, value)?;
            }
            Kind::Replace(replacement) => self.store(replacement)?,
            Kind::If(test, yes, no) => {
                let test = self.value(test)?;
                let mut pending = self.jump_ahead(Some(test));
                self.statement(yes)?;
                if let Some(no) = no {
                    let to_no = std::mem::replace(&mut pending, self.jump_ahead(None));
                    self.land(to_no);
                    self.statement(no)?;
                }
                self.land(pending);
            }
            Kind::For(variable, sequence, body) => {
                let (counter, last) = self.rising_range(sequence)?;
                self.count(Some(variable), counter, last, None, body)?.into_iter().for_each(|jump| self.land(jump));
            }
            Kind::While(test, body) => {
                self.repeatedly(test.as_deref(), body, &Instruction::Jump)?
                    .into_iter()
                    .for_each(|jump| self.land(jump));
            }
            Kind::Next | Kind::Break => {
                let jump = self.jump_ahead(None);
                self.exits.last_mut()?[usize::from(matches!(node.kind, Kind::Break))].push(jump);
            }
            _ => return None,
        }
        Some(())
    }

    /// A variable keeps its type.
    fn assign(&mut self, variable: &Variable, value: Operand) -> Option<()> {
        let target =
            self.variables.number(variable.name, self.env, true).filter(|target| target.element == value.element)?;
        let is_temporary = self.variables.numbers.iter().all(|number| number.operand.register != value.register);
        self.at_hand.retain(|(source, known)| !source.reads(target.register) && known.register != value.register);
        match self.program.last_mut().and_then(Instruction::result) {
            Some(result) if *result == value.register && is_temporary => *result = target.register,
            _ => self.program.push(Instruction::Copy(target.register, value.register)),
        }
        Some(())
    }

    fn store(&mut self, replacement: &Replacement) -> Option<()> {
        let Replacement { variable, is_outer: false, steps, value } = replacement else { return None };
        let [Step { access: Access::Index(_), args, .. }] = &steps[..] else { return None };
        let (value, array) = (self.value(value)?, self.variables.array(variable.name, self.env, true)?);
        let element = self.element(array, args, &Context::of(self.env))?;
        self.program.push(Instruction::Store(element, value.register));
        self.at_hand.clear();
        (value.element <= self.variables.arrays[usize::from(array)].value.type_of()).then_some(())
    }

    /// A loop up to a last count. Gives the jumps that leave it.
    fn count(
        &mut self,
        variable: Option<&Variable>,
        counter: Operand,
        last: Register,
        test: Option<&Node>,
        body: &Node,
    ) -> Option<Vec<usize>> {
        let own = variable.map_or(Some(counter), |variable| self.variables.number(variable.name, self.env, true));
        let (variable, counter) = (own.filter(|own| own.element == Type::Integer)?.register, counter.register);
        self.program.push(Instruction::Copy(variable, counter));
        self.repeatedly(test, body, &|start| Instruction::Count { counter, last, variable, start })
    }

    /// A loop that ends in `go_back`. Gives the jumps that leave it.
    fn repeatedly(
        &mut self,
        test: Option<&Node>,
        body: &Node,
        go_back: &dyn Fn(usize) -> Instruction,
    ) -> Option<Vec<usize>> {
        let (start, mut breaks) = (self.program.len(), Vec::new());
        self.at_hand.clear();
        if let Some(test) = test {
            let test = self.value(test)?;
            breaks.push(self.jump_ahead(Some(test)));
        }
        self.exits.push([Vec::new(), breaks]);
        self.statement(body)?;
        let [nexts, breaks] = self.exits.pop()?;
        nexts.into_iter().for_each(|jump| self.land(jump));
        self.program.push(go_back(start));
        Some(breaks)
    }

    /// The counter and last value of `a:b`, `seq_len(n)` or `seq_along(x)`. The machine gives up on one that falls.
    fn rising_range(&mut self, sequence: &Node) -> Option<(Operand, Register)> {
        let Kind::Call(site) = &sequence.kind else { return None };
        let function = site.function.expr.as_symbol().filter(|function| !function.ever_bound())?;
        let one = self.variables.constant(Scalar::real(1.0))?;
        let ends = match (function.as_str(), &site.args[..]) {
            _ if site.args.iter().any(|arg| arg.name.is_some()) => return None,
            (":", [first, last]) => [self.value(&first.node)?, self.value(&last.node)?],
            ("seq_len", [last]) => [one, self.value(&last.node)?],
            ("seq_along", [x]) => {
                let len = Context::of(self.env).place(&x.node).filter(|x| !x.is_object())?.len();
                [one, self.variables.constant(Scalar::real(len as f64))?]
            }
            _ => return None,
        };
        let [counter, last, falls] = [(); 3].map(|()| self.variables.temporary(Type::Integer));
        let (counter, last, falls) = (counter?, last?.register, falls?);
        for (copy, end) in [counter.register, last].into_iter().zip(ends) {
            self.program.extend([Instruction::Copy(copy, end.register), Instruction::RequireInteger(copy)]);
        }
        self.program.push(Instruction::Compare(falls.register, Comparison::Greater, counter.register, last));
        let jump = self.jump_ahead(Some(falls));
        self.program.push(Instruction::GiveUp);
        self.land(jump);
        Some((counter, last))
    }
}
