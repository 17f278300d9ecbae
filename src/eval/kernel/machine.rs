//! The register machine that runs a loop on numbers. Every register holds a double; types were settled beforehand.

use crate::numeric::check_interrupt;
use crate::value::{Arithmetic, Comparison, NA_INTEGER};

pub(super) type Register = u8;
pub(super) type Registers = [f64; 1 << Register::BITS];

/// The most element writes that can be taken back.
const LONGEST_JOURNAL: usize = 1 << 20;

/// Adding this leaves an integer in the low bits of the sum, which is quicker than a checked conversion.
const INTO_LOW_BITS: f64 = (3_u64 << 51) as f64;

/// `x[row]`, or `x[row, column]`, by registers that hold integers.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Element {
    pub(super) array: u8,
    pub(super) row: Register,
    pub(super) column: Option<Register>,
}

impl Element {
    #[inline(always)]
    fn position(self, registers: &Registers, rows: usize) -> Option<usize> {
        let from_zero = |register: Register| {
            ((registers[usize::from(register)] + INTO_LOW_BITS).to_bits() as u32).wrapping_sub(1) as usize
        };
        let row = from_zero(self.row);
        self.column.map_or(Some(row), |column| (row < rows).then(|| from_zero(column) * rows + row))
    }
}

/// The register for the result comes first.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Instruction {
    Add(Register, Register, Register),
    Subtract(Register, Register, Register),
    Multiply(Register, Register, Register),
    Divide(Register, Register, Register),
    /// `a + b * c`, rounded twice as in R.
    AddProduct(Register, Register, Register, Register),
    SubtractProduct(Register, Register, Register, Register),
    Arithmetic(Register, Arithmetic, Register, Register),
    Compare(Register, Comparison, Register, Register),
    Map(Register, Register, fn(f64) -> f64),
    Choose(Register, Register, Register, fn(&[f64]) -> f64),
    Copy(Register, Register),
    /// Gives up unless the register holds one of R's integers.
    RequireInteger(Register),
    Load(Register, Element),
    Store(Element, Register),
    Jump(usize),
    JumpUnless(Register, usize),
    /// Unless the counter has reached the last value: adds one, copies it to the loop's variable, and jumps.
    Count {
        counter: Register,
        last: Register,
        variable: Register,
        start: usize,
    },
    GiveUp,
    Stop {
        is_break: bool,
    },
}

impl Instruction {
    /// The register that a calculation fills.
    pub(super) fn result(&mut self) -> Option<&mut Register> {
        use Instruction::*;
        match self {
            Add(result, ..) | Subtract(result, ..) | Multiply(result, ..) | Divide(result, ..) => Some(result),
            Arithmetic(result, ..) | Compare(result, ..) | Map(result, ..) | Load(result, _) => Some(result),
            AddProduct(result, ..) | SubtractProduct(result, ..) | Choose(result, ..) => Some(result),
            _ => None,
        }
    }
}

#[repr(u8)]
pub(super) enum Cells<'a> {
    Real(&'a [f64]),
    Whole(&'a [i32]),
    WritableReal(&'a mut [f64]),
    WritableWhole(&'a mut [i32]),
}

pub(super) struct Array<'a> {
    pub(super) cells: Cells<'a>,
    /// Zero if it is no matrix.
    pub(super) rows: usize,
}

impl Array<'_> {
    #[inline(always)]
    fn get(&self, at: usize) -> Option<f64> {
        let whole = |cell: &i32| (*cell != NA_INTEGER).then_some(f64::from(*cell));
        match &self.cells {
            Cells::Real(cells) => cells.get(at).copied(),
            Cells::WritableReal(cells) => cells.get(at).copied(),
            other => {
                std::hint::cold_path();
                match other {
                    Cells::Whole(cells) => whole(cells.get(at)?),
                    Cells::WritableWhole(cells) => whole(cells.get(at)?),
                    _ => None,
                }
            }
        }
    }

    /// Gives what was there. An integer's `NA` is a double like any other here, so it too can be put back.
    #[inline(always)]
    fn replace(&mut self, at: usize, number: f64) -> Option<f64> {
        match &mut self.cells {
            Cells::WritableReal(cells) => Some(std::mem::replace(cells.get_mut(at)?, number)),
            Cells::WritableWhole(cells) => Some(std::mem::replace(cells.get_mut(at)?, number as i32).into()),
            _ => None,
        }
    }
}

pub(super) struct Machine<'a> {
    pub(super) registers: Registers,
    pub(super) arrays: Vec<Array<'a>>,
    /// The array, position and earlier value of each write.
    pub(super) journal: Vec<(u8, usize, f64)>,
}

impl Machine<'_> {
    /// Runs the program, and tells whether it ended by `break`. If it gives up, it leaves everything as it was.
    pub(super) fn attempt(&mut self, program: &[Instruction]) -> Option<bool> {
        let before = self.registers;
        self.journal.clear();
        self.run(program).or_else(|| {
            self.registers = before;
            for &(array, at, earlier) in self.journal.iter().rev() {
                self.arrays[usize::from(array)].replace(at, earlier);
            }
            None
        })
    }

    #[inline(never)]
    fn run(&mut self, program: &[Instruction]) -> Option<bool> {
        let Machine { registers, arrays, journal } = self;
        let (arrays, mut rest) = (&mut arrays[..], program.iter());
        loop {
            let read = |register: Register| registers[usize::from(register)];
            let (target, number) = match *rest.next()? {
                Instruction::Add(target, a, b) => (target, read(a) + read(b)),
                Instruction::Subtract(target, a, b) => (target, read(a) - read(b)),
                Instruction::Multiply(target, a, b) => (target, read(a) * read(b)),
                Instruction::Divide(target, a, b) => (target, read(a) / read(b)),
                Instruction::AddProduct(target, a, b, c) => (target, read(a) + read(b) * read(c)),
                Instruction::SubtractProduct(target, a, b, c) => (target, read(a) - read(b) * read(c)),
                Instruction::Arithmetic(target, op, a, b) => (target, arithmetic(op, read(a), read(b))),
                Instruction::Compare(target, op, a, b) => {
                    (target, u8::from(op.holds(known(read(a))?, known(read(b))?)).into())
                }
                Instruction::Map(target, x, map) => (target, known(map(read(x)))?),
                Instruction::Choose(target, a, b, choose) => (target, known(choose(&[read(a), read(b)]))?),
                Instruction::Copy(target, x) => (target, read(x)),
                Instruction::RequireInteger(x) => {
                    let whole = read(x) as i32;
                    (x, Some(f64::from(whole)).filter(|&same| same == read(x) && whole != NA_INTEGER)?)
                }
                Instruction::Load(target, element) => {
                    let array = arrays.get(usize::from(element.array))?;
                    (target, array.get(element.position(registers, array.rows)?)?)
                }
                Instruction::Store(element, x) => {
                    let array =
                        arrays.get_mut(usize::from(element.array)).filter(|_| journal.len() < LONGEST_JOURNAL)?;
                    let at = element.position(registers, array.rows)?;
                    journal.push((element.array, at, array.replace(at, read(x))?));
                    continue;
                }
                Instruction::Jump(place) => {
                    check_interrupt().ok()?;
                    rest = program.get(place..)?.iter();
                    continue;
                }
                Instruction::JumpUnless(test, place) => {
                    if known(read(test))? == 0.0 {
                        rest = program.get(place..)?.iter();
                    }
                    continue;
                }
                Instruction::Count { counter, last, variable, start } => {
                    let number = read(counter) + 1.0;
                    if number > read(last) {
                        continue;
                    }
                    check_interrupt().ok()?;
                    (rest, registers[usize::from(counter)]) = (program.get(start..)?.iter(), number);
                    (variable, number)
                }
                Instruction::GiveUp => return None,
                Instruction::Stop { is_break } => return Some(is_break),
            };
            registers[usize::from(target)] = number;
        }
    }
}

/// Out of line, so that powers and remainders take none of the loop's registers.
#[inline(never)]
fn arithmetic(op: Arithmetic, x: f64, y: f64) -> f64 {
    op.on_reals(x, y)
}

#[inline(always)]
fn known(number: f64) -> Option<f64> {
    (!number.is_nan()).then_some(number)
}
