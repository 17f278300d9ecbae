//! Saved bytes to values. Nothing in the file is evaluated.

use std::rc::Rc;

use super::input::{Input, damaged};
use super::write::builtin_named_by;
use super::{flag, kind};
use crate::files::{decode_text, decompress};
use crate::value::{
    Arg, Call, Complex, Data, Env, Error, Promise, Result, Symbol, Tagged, Text, Type, Value, check_length,
    check_stack, warn,
};

/// The builtin with this name, if there is one.
pub type FindBuiltin<'a> = &'a dyn Fn(&str) -> Option<Value>;

/// The first object in what `serialize` wrote, and how many bytes it takes.
pub fn read_value(bytes: &[u8], find_builtin: FindBuiltin) -> Result<(Value, usize)> {
    let mut reader = Reader::new(bytes, find_builtin)?;
    Ok((reader.value()?, bytes.len() - reader.input.unread()))
}

/// The named objects in an `.RData` file.
pub fn read_workspace(bytes: &[u8], find_builtin: FindBuiltin) -> Result<Vec<(Symbol, Value)>> {
    let bytes = decompress(bytes)?;
    let [b'R', b'D', b'X' | b'B' | b'A', b'2' | b'3', rest @ ..] = &*bytes else {
        let hint = match *bytes {
            [b'X' | b'B' | b'A', b'\n', ..] => "this file holds one object: use readRDS()",
            _ => "load() reads what save() wrote; a table needs read.csv() or read.table(), and a script source()",
        };
        let message = "bad restore file magic number (file may be corrupted) -- no data loaded";
        return Err(Error::new(message).with_hint(hint.to_string()));
    };
    let objects = Reader::new(rest.trim_ascii_start(), find_builtin)?.pairlist()?;
    let named =
        |object: Tagged| Ok((object.name.ok_or_else(|| damaged("an object has no name"))?, plain(object.value)?));
    objects.into_iter().map(named).collect()
}

/// Refuses what belongs only among a function's variables: a promise elsewhere would run code on being looked at.
pub(super) fn plain(value: Value) -> Result {
    match value {
        Value::Promise(_) | Value::Dots(_) => Err(damaged("they hold unevaluated code in place of an object")),
        value => Ok(value),
    }
}

/// A call whose parts have been read. Links to source text are dropped, as when `keep.source` is off.
pub(super) fn call_of(mut parts: Vec<Tagged>) -> Result {
    if parts.is_empty() {
        return Err(damaged("a call is empty"));
    }
    let mut call = Call::new(parts.remove(0).value, parts);
    if call.name() == Some("function") {
        call.args.truncate(2);
    }
    Ok(call.into())
}

pub(super) fn with_attributes(mut value: Value, attributes: Vec<Tagged>) -> Result {
    for attribute in attributes {
        if !matches!(attribute.label(), "" | "srcref" | "srcfile" | "wholeSrcref") {
            let set = value.set_attr_checked(attribute.label(), plain(attribute.value)?);
            set.map_err(|error| damaged(&error.to_string()))?;
        }
    }
    Ok(value)
}

fn all_plain(cells: Vec<Tagged>) -> Result<Vec<Tagged>> {
    cells.into_iter().map(|cell| Ok(Tagged { name: cell.name, value: plain(cell.value)? })).collect()
}

pub(super) struct Reader<'a> {
    pub input: Input<'a>,
    references: Vec<Value>,
    find_builtin: FindBuiltin<'a>,
}

impl<'a> Reader<'a> {
    fn new(bytes: &'a [u8], find_builtin: FindBuiltin<'a>) -> Result<Self> {
        Ok(Reader { input: Input::new(bytes)?, references: Vec::new(), find_builtin })
    }

    pub fn value(&mut self) -> Result {
        plain(self.item()?)
    }

    fn item(&mut self) -> Result {
        let word = self.input.integer()?;
        self.item_after(word)
    }

    fn item_after(&mut self, word: i32) -> Result {
        check_stack()?;
        Ok(match word & 0xff {
            kind::NULL => Value::Null,
            kind::MISSING | kind::UNBOUND => Value::Missing,
            kind::GLOBAL_ENV => Env::global().into(),
            kind::EMPTY_ENV => Env::empty().into(),
            kind::BASE_ENV | kind::BASE_NAMESPACE => Env::base().into(),
            kind::REFERENCE => self.reference(word)?,
            kind::SYMBOL => {
                let name = self.string()?;
                self.remember(Symbol::tag(&name).map_or(Value::Missing, Value::Symbol))
            }
            kind::PACKAGE | kind::NAMESPACE => {
                self.input.integer()?;
                self.strings()?;
                self.remember(Env::base().into())
            }
            kind::ENVIRONMENT => self.environment()?,
            kind::PAIRLIST | kind::CALL | kind::DOTS => self.linked(word)?,
            kind::CLOSURE => self.closure(word)?,
            kind::PROMISE => self.promise(word)?,
            kind::COMPACT => self.compact()?,
            _ => {
                let contents = self.contents(word & 0xff)?;
                let attributes = self.attributes(word)?;
                if matches!(contents, Value::Null | Value::Builtin(_)) {
                    return Ok(contents);
                }
                with_attributes(contents, attributes)?
            }
        })
    }

    /// An item whose attributes come after it.
    fn contents(&mut self, kind: i32) -> Result {
        let data = match kind {
            kind::LOGICAL => Data::Logical(self.counted(Input::integers)?),
            kind::INTEGER => Data::Integer(self.counted(Input::integers)?),
            kind::REAL => Data::Real(self.counted(Input::reals)?),
            kind::RAW => Data::Raw(self.counted(Input::raw)?),
            kind::COMPLEX => {
                let parts = self.counted(|input, len| input.reals(2 * len))?;
                Data::Complex(parts.as_chunks().0.iter().map(|&[re, im]| Complex::new(re, im)).collect())
            }
            kind::TEXT => Data::Text(self.strings()?),
            kind::LIST => Data::List(self.values()?),
            kind::EXPRESSION => Data::Expression(self.values()?),
            kind::BYTE_CODE => return self.byte_code_source(),
            kind::SPECIAL | kind::BUILTIN => return self.primitive(),
            kind::POINTER | kind::WEAK_REFERENCE => {
                self.remember(Value::Null);
                if kind == kind::POINTER {
                    let (_protected, _tag) = (self.item()?, self.item()?);
                }
                return Ok(Value::Null);
            }
            kind::S4 => {
                warn("yhat has no S4 objects: one was read as an empty list with its slots as attributes");
                Data::List(Vec::new())
            }
            _ => return Err(damaged(&format!("they hold an item of unknown kind {kind}"))),
        };
        Ok(data.into())
    }

    fn counted<T>(&mut self, read: fn(&mut Input<'a>, usize) -> Result<T>) -> Result<T> {
        let len = self.input.length()?;
        read(&mut self.input, len)
    }

    fn values(&mut self) -> Result<Vec<Value>> {
        (0..self.input.length()?).map(|_| self.value()).collect()
    }

    fn strings(&mut self) -> Result<Vec<Text>> {
        (0..check_length::<Text>(self.input.length()? as f64)?).map(|_| self.string()).collect()
    }

    fn string(&mut self) -> Result<Text> {
        let (word, len) = (self.input.integer()?, self.input.integer()?);
        if word & 0xff != kind::STRING {
            return Err(damaged("a string is missing"));
        } else if len == -1 {
            return Ok(Text::NA);
        }
        let bytes = self.input.string(self.input.plausible(len.into())?)?;
        Ok(if word & flag::LATIN1 != 0 {
            encoding_rs::WINDOWS_1252.decode_without_bom_handling(&bytes).0.as_ref().into()
        } else if word & (flag::ASCII | flag::UTF8) != 0 {
            String::from_utf8_lossy(&bytes).as_ref().into()
        } else {
            decode_text(&bytes).into()
        })
    }

    fn remember(&mut self, value: Value) -> Value {
        self.references.push(value.clone());
        value
    }

    fn reference(&mut self, word: i32) -> Result {
        let number = match word as u32 >> 8 {
            0 => self.input.integer()? as usize,
            packed => packed as usize,
        };
        self.references.get(number.wrapping_sub(1)).cloned().ok_or_else(|| damaged("a reference leads nowhere"))
    }

    fn attributes(&mut self, word: i32) -> Result<Vec<Tagged>> {
        if word & flag::ATTRIBUTES == 0 { Ok(Vec::new()) } else { self.pairlist() }
    }

    fn tag(&mut self, word: i32) -> Result {
        if word & flag::TAG == 0 { Ok(Value::Null) } else { self.value() }
    }

    /// The cells of a pairlist or of `NULL`.
    pub fn pairlist(&mut self) -> Result<Vec<Tagged>> {
        let word = self.input.integer()?;
        Ok(self.cells(word)?.0)
    }

    /// The cells of a linked list, and the attributes of the first. A tail that is no list counts as one more cell.
    fn cells(&mut self, mut word: i32) -> Result<(Vec<Tagged>, Vec<Tagged>)> {
        check_stack()?;
        let (mut cells, mut first_attributes) = (Vec::new(), None);
        while matches!(word & 0xff, kind::PAIRLIST | kind::CALL | kind::DOTS) {
            first_attributes.get_or_insert(self.attributes(word)?);
            cells.push(Tagged { name: self.tag(word)?.as_symbol(), value: self.item()? });
            word = self.input.integer()?;
        }
        cells.extend(self.item_after(word)?.non_null().map(Tagged::unnamed));
        Ok((cells, first_attributes.unwrap_or_default()))
    }

    fn linked(&mut self, word: i32) -> Result {
        let (cells, attributes) = self.cells(word)?;
        match word & 0xff {
            kind::DOTS => {
                let args = cells.into_iter().map(|cell| Arg::named(cell.label(), cell.value));
                Ok(Value::Dots(Rc::new(args.collect())))
            }
            kind::CALL => {
                // A call that `do.call` or dispatch made may hold its arguments as promises.
                let written = |cell: Tagged| match &cell.value {
                    Value::Promise(promise) => Tagged { name: cell.name, value: promise.expr().clone() },
                    _ => cell,
                };
                with_attributes(call_of(all_plain(cells.into_iter().map(written).collect())?)?, attributes)
            }
            _ => with_attributes(Tagged::to_list(&all_plain(cells)?), attributes),
        }
    }

    fn environment(&mut self) -> Result {
        let locked = self.input.integer()? != 0;
        let env = Env::new(&Env::empty());
        self.remember(env.clone().into());
        let parent = self.value()?.as_env().cloned().unwrap_or_else(Env::empty);
        if parent.ancestry().any(|ancestor| ancestor == env) {
            return Err(damaged("an environment encloses itself"));
        }
        env.set_parent(Some(parent));
        let mut variables = self.pairlist()?;
        let hash_table = self.input.integer()?;
        if hash_table & 0xff == kind::LIST {
            for _ in 0..self.input.length()? {
                variables.extend(self.pairlist()?);
            }
            self.attributes(hash_table)?;
        }
        for Tagged { name, value } in variables {
            env.set(name.ok_or_else(|| damaged("a variable has no name"))?, value);
        }
        if locked {
            env.lock();
        }
        with_attributes(env.into(), self.pairlist()?)
    }

    fn closure(&mut self, word: i32) -> Result {
        let attributes = self.attributes(word)?;
        let env = self.tag(word)?.as_env().cloned().unwrap_or_else(Env::base);
        let (parameters, body) = (all_plain(self.pairlist()?)?, self.value()?);
        if parameters.iter().any(|parameter| parameter.name.is_none()) {
            return Err(damaged("a parameter has no name"));
        }
        let function = Value::closure(parameters, body, env);
        match builtin_named_by(&function).and_then(self.find_builtin) {
            Some(builtin) => Ok(builtin),
            None => with_attributes(function, attributes),
        }
    }

    fn promise(&mut self, word: i32) -> Result {
        self.attributes(word)?;
        let (env, value, expr) = (self.tag(word)?, self.value()?, self.item()?);
        let expr = if let Value::Promise(inner) = &expr { inner.expr().clone() } else { plain(expr)? };
        Ok(match env {
            Value::Env(env) if value.is_missing() => Promise::delay(expr, env),
            _ => Promise::kept(expr, value),
        })
    }

    /// One that yhat lacks becomes a function that calls it by name, and so fails only if it is used.
    fn primitive(&mut self) -> Result {
        let name = self.counted(Input::string)?;
        let name = String::from_utf8_lossy(&name);
        Ok((self.find_builtin)(&name).unwrap_or_else(|| Value::forwarding_to("base", &name)))
    }

    /// A vector that R holds as a recipe (ALTREP).
    fn compact(&mut self) -> Result {
        let (about, state) = (self.value()?, self.value()?);
        let class = about.items().first().and_then(Value::as_symbol).map_or("", Symbol::as_str);
        let vector = match (class, state.items().first()) {
            ("compact_intseq", _) => sequence(&state, Type::Integer)?,
            ("compact_realseq", _) => sequence(&state, Type::Real)?,
            ("deferred_string", Some(numbers)) => numbers.texts()?.into_owned().into(),
            (_, Some(wrapped)) if class.starts_with("wrap_") && wrapped.type_of().is_vector() => {
                wrapped.clone().without_attributes()
            }
            _ => return Err(Error::new(format!("cannot read a vector of the add-on class '{class}'"))),
        };
        with_attributes(vector, self.pairlist()?)
    }
}

fn sequence(state: &Value, element: Type) -> Result {
    let [len, first, step] = *state.reals()? else { return Err(damaged("a sequence is incomplete")) };
    let fits = |end: f64| element == Type::Real || end.abs() <= f64::from(i32::MAX);
    if step.abs() != 1.0 || !fits(first) || !fits(first + (len - 1.0) * step) {
        return Err(damaged("a sequence is out of range"));
    }
    let len = check_length::<f64>(len)?;
    let numbers = move || (0..len).map(move |at| first + at as f64 * step);
    Ok(match element {
        Type::Integer if step > 0.0 => Value::range(first as i32, len),
        Type::Integer => Value::deferred(element, len, move || Data::Integer(numbers().map(|x| x as i32).collect())),
        _ => Value::deferred(element, len, move || Data::Real(numbers().collect())),
    })
}
