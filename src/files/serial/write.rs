//! Values to saved bytes, in the big-endian spelling.

use rustc_hash::FxHashMap;

use super::{flag, kind};
use crate::numeric::check_interrupt;
use crate::value::{
    Call, Env, NA_INTEGER, Promise, Result, Symbol, Tagged, Text, Value, View, bail, check_length, check_stack,
};

/// R 4.5.0, packed a byte to each part.
const WRITER_VERSION: i32 = 0x04_05_00;
/// Larger numbers do not fit beside the kind in one word.
const MOST_PACKED_REFERENCE: i32 = i32::MAX >> 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Two,
    Three,
}

/// The contents of an `.rds` file before compression.
pub fn write_value(value: &Value, version: Version) -> Result<Vec<u8>> {
    let mut writer = Writer::new(b"", version);
    writer.item(value)?;
    Ok(writer.bytes)
}

/// The contents of an `.RData` file before compression.
pub fn write_workspace(objects: &[Tagged], version: Version) -> Result<Vec<u8>> {
    let mut writer = Writer::new(if version == Version::Two { b"RDX2\n" } else { b"RDX3\n" }, version);
    writer.pairlist(objects)?;
    Ok(writer.bytes)
}

/// The name, if this is what [`Value::forwarding_to`] makes. A builtin is saved so, which works in GNU R too.
pub(super) fn builtin_named_by(function: &Value) -> Option<&'static str> {
    let Value::Closure(closure) = function else { return None };
    let call = closure.function.body.as_call()?;
    let ([parameter], [argument]) = (&closure.function.parameters[..], &call.args[..]) else { return None };
    let passes_dots = parameter.name?.is_dots() && argument.value.as_symbol()?.is_dots();
    let name = call.function.call_args("::")?.last()?.value.as_symbol()?;
    (passes_dots && closure.env == Env::base()).then_some(name.as_str())
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Symbol(Symbol),
    Env(usize),
}

struct Writer {
    bytes: Vec<u8>,
    references: FxHashMap<Identity, i32>,
}

impl Writer {
    fn new(magic: &[u8], version: Version) -> Writer {
        let mut writer = Writer { bytes: [magic, b"X\n"].concat(), references: FxHashMap::default() };
        match version {
            Version::Two => writer.integers(&[2, WRITER_VERSION, 0x02_03_00]),
            Version::Three => {
                writer.integers(&[3, WRITER_VERSION, 0x03_05_00, 5]);
                writer.bytes.extend(b"UTF-8");
            }
        }
        writer
    }

    fn integer(&mut self, number: i32) {
        self.bytes.extend(number.to_be_bytes());
    }

    fn integers(&mut self, numbers: &[i32]) {
        self.bytes.extend(numbers.iter().flat_map(|number| number.to_be_bytes()));
    }

    fn first_word(&mut self, kind: i32, value: &Value) {
        let attributes = if value.has_attributes() { flag::ATTRIBUTES } else { 0 };
        self.integer(kind | attributes | if value.is_object() { flag::OBJECT } else { 0 });
    }

    fn item(&mut self, value: &Value) -> Result<()> {
        check_stack()?;
        match value {
            Value::Null => self.integer(kind::NULL),
            Value::Missing => self.integer(kind::MISSING),
            Value::Symbol(symbol) => self.symbol(*symbol),
            Value::Env(env) => self.environment(env)?,
            Value::Builtin(builtin) => self.item(&Value::forwarding_to(builtin.package, builtin.name))?,
            Value::Promise(promise) => self.promise(promise)?,
            Value::Call(call) => self.call(call, value)?,
            Value::Dots(args) if args.is_empty() => self.integer(kind::MISSING),
            Value::Dots(args) => {
                for (at, arg) in args.iter().enumerate() {
                    self.cell(if at == 0 { kind::DOTS } else { kind::PAIRLIST }, arg.name, &arg.value)?;
                }
                self.integer(kind::NULL);
            }
            Value::Closure(closure) => {
                self.first_word(kind::CLOSURE | flag::TAG, value);
                self.attributes_if_any(value)?;
                self.environment(&closure.env)?;
                self.pairlist(&closure.function.parameters)?;
                self.item(&closure.function.body)?;
            }
            _ => self.vector(value)?,
        }
        Ok(())
    }

    fn vector(&mut self, vector: &Value) -> Result<()> {
        check_interrupt()?;
        let Ok(len) = i32::try_from(vector.len()) else { bail!("cannot save a vector of 2^31 or more elements") };
        // A list can hold one large vector many times over, and each is written out.
        let needed = self.bytes.len() as f64 + 8.0 * f64::from(len);
        if needed > self.bytes.capacity() as f64 {
            self.bytes.reserve(check_length::<u8>(2.0 * needed)? - self.bytes.len());
        }
        let start = |writer: &mut Writer, kind| {
            writer.first_word(kind, vector);
            writer.integer(len);
        };
        match vector.view() {
            View::Logical(numbers) | View::Integer(numbers) => {
                start(self, if matches!(vector.view(), View::Logical(_)) { kind::LOGICAL } else { kind::INTEGER });
                self.integers(numbers);
            }
            View::Real(numbers) => {
                start(self, kind::REAL);
                self.bytes.extend(numbers.iter().flat_map(|number| number.to_be_bytes()));
            }
            View::Complex(numbers) => {
                start(self, kind::COMPLEX);
                self.bytes.extend(numbers.iter().flat_map(|z| [z.re, z.im]).flat_map(f64::to_be_bytes));
            }
            View::Raw(bytes) => {
                start(self, kind::RAW);
                self.bytes.extend(bytes);
            }
            View::Text(texts) => {
                start(self, kind::TEXT);
                texts.iter().map(Text::get).for_each(|text| self.string(text));
            }
            _ => {
                start(self, if vector.is_list() { kind::LIST } else { kind::EXPRESSION });
                vector.items().iter().try_for_each(|item| self.item(item))?;
            }
        }
        self.attributes_if_any(vector)
    }

    fn string(&mut self, text: Option<&str>) {
        let Some(text) = text else { return self.integers(&[kind::STRING, -1]) };
        self.integer(kind::STRING | if text.is_ascii() { flag::ASCII } else { flag::UTF8 });
        self.integer(text.len() as i32);
        self.bytes.extend(text.as_bytes());
    }

    /// Writes a reference to what has been written before, and tells whether it has.
    fn refer(&mut self, identity: Identity) -> bool {
        let next = self.references.len() as i32 + 1;
        match *self.references.entry(identity).or_insert(next) {
            number if number == next => return false,
            number if number > MOST_PACKED_REFERENCE => self.integers(&[kind::REFERENCE, number]),
            number => self.integer((number << 8) | kind::REFERENCE),
        }
        true
    }

    fn symbol(&mut self, symbol: Symbol) {
        if !self.refer(Identity::Symbol(symbol)) {
            self.integer(kind::SYMBOL);
            self.string(Some(symbol.as_str()));
        }
    }

    fn cell(&mut self, kind: i32, name: Option<Symbol>, value: &Value) -> Result<()> {
        self.integer(kind | name.map_or(0, |_| flag::TAG));
        name.into_iter().for_each(|name| self.symbol(name));
        self.item(value)
    }

    fn pairlist(&mut self, cells: &[Tagged]) -> Result<()> {
        cells.iter().try_for_each(|cell| self.cell(kind::PAIRLIST, cell.name, &cell.value))?;
        self.integer(kind::NULL);
        Ok(())
    }

    fn attributes_if_any(&mut self, owner: &Value) -> Result<()> {
        if owner.has_attributes() { self.attributes(owner) } else { Ok(()) }
    }

    fn attributes(&mut self, owner: &Value) -> Result<()> {
        let stored = |(name, value): (&str, &Value)| {
            if name != "row.names" || value.range_start() != Some(1) || value.is_empty() {
                return Tagged::named(name, value);
            }
            let rows = value.len() as i32;
            Tagged::named(name, [NA_INTEGER, if owner.has_automatic_row_names() { -rows } else { rows }])
        };
        self.pairlist(&owner.attributes().iter().map(stored).collect::<Vec<_>>())
    }

    fn call(&mut self, call: &Call, value: &Value) -> Result<()> {
        self.first_word(kind::CALL, value);
        self.attributes_if_any(value)?;
        self.item(&call.function)?;
        match (call.name(), &call.args[..]) {
            (Some("function"), [formals, body]) => {
                self.integer(kind::PAIRLIST);
                self.pairlist(&Tagged::from_list(&formals.value))?;
                self.pairlist(&[body.clone(), Tagged::unnamed(Value::Null)])
            }
            _ => self.pairlist(&call.args),
        }
    }

    fn environment(&mut self, env: &Env) -> Result<()> {
        check_stack()?;
        // From R's base namespace the attached packages are in reach, as they are from yhat's base environment.
        let special =
            [(Env::global(), kind::GLOBAL_ENV), (Env::base(), kind::BASE_NAMESPACE), (Env::empty(), kind::EMPTY_ENV)];
        if let Some(&(_, kind)) = special.iter().find(|(special, _)| special == env) {
            self.integer(kind);
        } else if !self.refer(Identity::Env(env.address())) {
            self.integers(&[kind::ENVIRONMENT, env.is_locked().into()]);
            self.environment(&env.parent().unwrap_or_else(Env::empty))?;
            self.pairlist(&Tagged::from_list(&env.to_record().build()))?;
            self.integer(kind::NULL);
            self.attributes(&env.clone().into())?;
        }
        Ok(())
    }

    fn promise(&mut self, promise: &Promise) -> Result<()> {
        match promise.env().filter(|_| promise.value().is_none()) {
            Some(env) => {
                self.integer(kind::PROMISE | flag::TAG);
                self.environment(&env)?;
                self.integer(kind::UNBOUND);
            }
            None => {
                self.integer(kind::PROMISE);
                self.item(promise.value().unwrap_or(&Value::Null))?;
            }
        }
        self.item(promise.expr())
    }
}
