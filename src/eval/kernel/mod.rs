//! Loops that only compute with numbers run on a register machine.
//!
//! Once a loop has gone round, its variables show their types, and its body is translated for just those. The machine
//! runs a stretch of iterations at a time. Where R would do anything but plain arithmetic (warn, stop, give `NA`,
//! grow a vector), it takes the stretch back, and the general path runs it instead.

mod expressions;
mod machine;
mod statements;
mod variables;

use super::node::{Node, Variable};
use super::scalar::Scalar;
use crate::value::{Data, Env, Symbol, Type, Value, View};
use machine::{Array, Cells, Element, Instruction, Machine, Register};
use variables::Variables;

/// Shorter loops do not repay their translation.
const FEWEST_ITERATIONS: usize = 24;
const LONGEST_STRETCH: usize = 2048;
/// A stretch grows only while it has fewer writes than this to remember.
const FEW_WRITES: usize = 1 << 12;

pub(super) enum Loop<'a> {
    For(&'a Variable, i32),
    While(Option<&'a Node>),
}

/// Turns a loop's body into instructions. Each method gives `None` for code that the machine cannot run.
struct Translator<'a> {
    env: &'a Env,
    variables: Variables,
    program: Vec<Instruction>,
    /// What the instructions since the last jump have computed, and is still so.
    at_hand: Vec<(Source, Operand)>,
    /// For each loop that is open, the jumps of its `next` and its `break`.
    exits: Vec<[Vec<usize>; 2]>,
}

/// What formulas repeat most: `x[i]` and `x[i]^2`.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Element(Element),
    Square(Register),
}

impl Source {
    fn reads(self, register: Register) -> bool {
        match self {
            Source::Element(element) => element.row == register || element.column == Some(register),
            Source::Square(x) => x == register,
        }
    }
}

/// Decides when a running loop is next offered to the machine.
pub(super) struct Accelerator {
    next_try: usize,
}

impl Accelerator {
    pub(super) fn after(iterations: usize) -> Accelerator {
        Accelerator { next_try: iterations }
    }

    /// Runs what it can of the iterations from `done` up to `total`, and gives the number then done.
    #[inline(always)]
    pub(super) fn advance(&mut self, kind: &Loop, body: &Node, env: &Env, done: usize, total: usize) -> usize {
        if done != self.next_try || total - done < FEWEST_ITERATIONS {
            return done;
        }
        let reached = run(kind, body, env, done, total).unwrap_or(done);
        self.next_try =
            reached.saturating_add(if reached > done + LONGEST_STRETCH { LONGEST_STRETCH } else { 8 * reached + 64 });
        reached
    }
}

#[inline(never)]
fn run(kind: &Loop, body: &Node, env: &Env, mut done: usize, total: usize) -> Option<usize> {
    if Symbol::syntax_redefined() {
        return None;
    }
    let mut translator = Translator {
        env,
        variables: Variables::default(),
        program: Vec::new(),
        at_hand: Vec::new(),
        exits: Vec::new(),
    };
    let (counter, last) = translator.stretch(kind, body)?;
    let Translator { variables: Variables { initial, numbers, mut arrays, .. }, program, .. } = translator;
    // A vector that is written to leaves its variable meanwhile, so that it is not shared.
    arrays.iter().filter(|array| array.is_written).for_each(|array| env.set(array.name, Value::Null));
    let lent = arrays.iter_mut().map(|array| lend(&mut array.value, array.is_written)).collect();
    let mut machine = Machine { registers: [0.0; _], arrays: lent, journal: Vec::new() };
    machine.registers[..initial.len()].copy_from_slice(&initial);
    let (first, mut stretch) = (if let Loop::For(_, first) = kind { f64::from(*first) } else { 0.0 }, 4);
    while done < total {
        let end = total.min(done + stretch);
        machine.registers[usize::from(counter)] = first + done as f64;
        machine.registers[usize::from(last)] = first + (end - 1) as f64;
        match machine.attempt(&program) {
            Some(is_break) => done = if is_break { total } else { end },
            None => break,
        }
        stretch = if machine.journal.len() < FEW_WRITES { LONGEST_STRETCH.min(2 * stretch) } else { stretch };
    }
    for number in numbers.iter().filter(|number| number.is_written) {
        let scalar =
            Scalar { number: machine.registers[usize::from(number.operand.register)], element: number.operand.element };
        env.set(number.name, scalar.into_value());
    }
    arrays.into_iter().filter(|array| array.is_written).for_each(|array| env.set(array.name, array.value));
    Some(done)
}

fn lend(value: &mut Value, is_written: bool) -> Array<'_> {
    let rows = value.matrix_dim().map_or(0, |(rows, _)| rows);
    let cells = if is_written {
        match value.data_mut() {
            Some(Data::Real(cells)) => Cells::WritableReal(cells),
            Some(Data::Integer(cells) | Data::Logical(cells)) => Cells::WritableWhole(cells),
            _ => Cells::Real(&[]),
        }
    } else {
        match value.view() {
            View::Real(cells) => Cells::Real(cells),
            View::Integer(cells) | View::Logical(cells) => Cells::Whole(cells),
            _ => Cells::Real(&[]),
        }
    };
    Array { cells, rows }
}

/// A register and the R type of what it holds.
#[derive(Clone, Copy)]
struct Operand {
    register: Register,
    element: Type,
}
