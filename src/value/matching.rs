//! Finding equal elements by hashing: `match`, `unique`, `duplicated` and grouping.
//!
//! `NA` equals `NA` and `NaN` equals `NaN`, but not each other.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Complex, Positions, Result, Text, Type, Value, View, bail, check_stack, is_na_real};

/// The elements of a vector, or the rows of a table, in groups of equals. Groups are numbered from zero in the order
/// that they first appear.
#[derive(Clone, Debug, Default)]
pub struct Groups {
    /// The group of each element.
    pub ids: Vec<u32>,
    /// The position of each group's first element.
    pub firsts: Vec<usize>,
}

impl Groups {
    /// Groups a vector's elements; a factor's by their codes, and a list's by being identical.
    pub fn of(x: &Value) -> Groups {
        match x.view() {
            View::Raw(x) => Groups::of_keys(x.iter()),
            View::Logical(x) | View::Integer(x) => Groups::of_integers(x),
            View::Real(x) => Groups::of_keys(x.iter().map(|&x| real_key(x))),
            View::Complex(x) => Groups::of_keys(x.iter().map(complex_key)),
            View::Text(x) => Groups::of_keys(x.iter().map(text_key)),
            View::List(items) | View::Expression(items) => Groups::of_keys(items.iter().map(fingerprint)),
            View::Null | View::Other => Groups::default(),
        }
    }

    /// Groups the rows of columns that each have `rows` elements, or are matrices with that many rows.
    pub fn of_rows(columns: &[Value], rows: usize) -> Groups {
        let mut groups = Groups { ids: vec![0; rows], firsts: (0..rows.min(1)).collect() };
        for column in columns {
            for ids in Groups::of(column).ids.chunks_exact(rows.max(1)) {
                let pairs = groups.ids.iter().zip(ids).map(|(&so_far, &id)| u64::from(so_far) << 32 | u64::from(id));
                groups = Groups::of_keys(pairs);
            }
        }
        groups
    }

    pub fn of_keys<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> Groups {
        let (mut seen, mut firsts) = (FxHashMap::<K, u32>::default(), Vec::new());
        let id = |(at, key): (usize, K)| {
            // Unlike `entry`, a plain lookup is inlined, and most keys have been seen.
            seen.get(&key).copied().unwrap_or_else(|| {
                seen.insert(key, firsts.len() as u32);
                firsts.push(at);
                firsts.len() as u32 - 1
            })
        };
        Groups { ids: keys.enumerate().map(id).collect(), firsts }
    }

    /// Integers in a narrow range, such as codes, index a table instead of being hashed.
    fn of_integers(x: &[i32]) -> Groups {
        let (least, most) = x.iter().fold((i32::MAX, i32::MIN), |(least, most), &x| (least.min(x), most.max(x)));
        let span = most.abs_diff(least) as usize;
        if span > 4 * x.len() {
            return Groups::of_keys(x.iter().copied());
        }
        let (mut seen, mut firsts) = (vec![u32::MAX; span + 1], Vec::new());
        let id = |(at, &number): (usize, &i32)| {
            let id = &mut seen[number.abs_diff(least) as usize];
            if *id == u32::MAX {
                *id = firsts.len() as u32;
                firsts.push(at);
            }
            *id
        };
        Groups { ids: x.iter().enumerate().map(id).collect(), firsts }
    }

    /// Where each group last appears, by group.
    pub fn lasts(&self) -> Vec<usize> {
        let mut lasts = self.firsts.clone();
        self.ids.iter().enumerate().for_each(|(at, &id)| lasts[id as usize] = at);
        lasts
    }

    /// R's `duplicated`.
    pub fn duplicated(&self, from_last: bool) -> Vec<bool> {
        let mut repeated = vec![true; self.ids.len()];
        let kept = if from_last { &self.lasts() } else { &self.firsts };
        kept.iter().for_each(|&at| repeated[at] = false);
        repeated
    }
}

/// The halves are mixed because a whole number's low bits are all zero, which would crowd a hash table.
fn real_key(x: f64) -> u64 {
    let bits = (x + 0.0).to_bits();
    match x {
        _ if !x.is_nan() => bits ^ bits >> 32,
        _ if is_na_real(x) => u64::MAX,
        _ => u64::MAX - 1,
    }
}

/// Most labels fit in a word, which hashes and compares far quicker than a string.
#[inline]
fn text_key(text: &Text) -> Result<u64, &Text> {
    match text.get().map(str::as_bytes) {
        Some(bytes) if bytes.len() < 8 => Ok(bytes.iter().fold(1, |word, &byte| word << 8 | u64::from(byte))),
        _ => Err(text),
    }
}

fn complex_key(z: &Complex) -> (u64, u64) {
    if is_na_real(z.re) || is_na_real(z.im) { (u64::MAX, u64::MAX) } else { (real_key(z.re), real_key(z.im)) }
}

/// Bytes that are the same exactly for identical values.
fn fingerprint(value: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    push_fingerprint(&mut bytes, value);
    bytes
}

fn push_fingerprint(bytes: &mut Vec<u8>, value: &Value) {
    fn push_text(bytes: &mut Vec<u8>, text: Option<&str>) {
        bytes.extend(text.map_or(&[0xFE][..], str::as_bytes));
        bytes.push(0xFF);
    }
    bytes.push(value.type_of() as u8);
    bytes.extend(value.len().to_le_bytes());
    match value.view() {
        View::Raw(x) => bytes.extend(x),
        View::Logical(x) | View::Integer(x) => bytes.extend(x.iter().flat_map(|x| x.to_le_bytes())),
        View::Real(x) => bytes.extend(x.iter().flat_map(|&x| real_key(x).to_le_bytes())),
        View::Complex(x) => bytes.extend(x.iter().flat_map(|z| [z.re, z.im]).flat_map(|x| real_key(x).to_le_bytes())),
        View::Text(x) => x.iter().for_each(|text| push_text(bytes, text.get())),
        View::List(items) | View::Expression(items) if check_stack().is_ok() => {
            items.iter().for_each(|item| push_fingerprint(bytes, item));
        }
        _ => match value {
            Value::Env(env) => bytes.extend(env.address().to_le_bytes()),
            Value::Vector(too_deep) => bytes.extend(std::rc::Rc::as_ptr(too_deep).addr().to_le_bytes()),
            Value::Closure(closure) => {
                bytes.extend(closure.env.address().to_le_bytes());
                push_text(bytes, Some(&value.deparsed()));
            }
            _ => push_text(bytes, Some(&value.deparsed())),
        },
    }
    let mut attributes: Vec<_> = value.attributes().iter().filter(|_| value.as_env().is_none()).collect();
    attributes.sort_by_key(|(name, _)| *name);
    for (name, attribute) in attributes {
        push_text(bytes, Some(name));
        push_fingerprint(bytes, attribute);
    }
    bytes.push(0xFF);
}

/// R's `unique` of a vector without dispatch. It drops names, and a factor stays one.
pub fn unique(x: &Value) -> Value {
    x.select(&Positions::Each(Groups::of(x).firsts)).with_names(Value::Null)
}

/// R's `match`: where each element of `x` first stands in `table`, counting from one, or else `absent`. Both are
/// coerced to one type, and a factor is matched by its labels.
pub fn match_values(x: &Value, table: &Value, absent: i32) -> Result<Vec<i32>> {
    if x.type_of().max(table.type_of()) > Type::Expression {
        bail!("'match' requires vector arguments");
    }
    if let View::Integer(codes) = x.view()
        && x.is_factor()
    {
        let labels = Value::from([x.levels(), &[Text::NA]].concat());
        let found = match_values(&labels, table, absent)?;
        return Ok(codes.iter().map(|&code| found[(code as usize).wrapping_sub(1).min(found.len() - 1)]).collect());
    }
    Ok(match x.type_of().max(table.type_of()) {
        _ if table.is_factor() || x.type_of() == Type::Raw || table.type_of() == Type::Raw => {
            find(&x.texts()?, &table.texts()?, absent, |text| text)
        }
        Type::Null | Type::Logical | Type::Integer => find(&x.integers()?, &table.integers()?, absent, |&x| x),
        Type::Real => find(&x.reals()?, &table.reals()?, absent, |&x| real_key(x)),
        Type::Complex => find(&x.complexes()?, &table.complexes()?, absent, complex_key),
        _ => find(&x.texts()?, &table.texts()?, absent, |text| text),
    })
}

fn find<'a, T, K: Hash + Eq>(wanted: &'a [T], table: &'a [T], absent: i32, key: impl Fn(&'a T) -> K) -> Vec<i32> {
    if wanted.len().min(table.len()) <= 4 || wanted.len() * table.len() <= 256 {
        let scan = |sought: K| table.iter().position(|item| key(item) == sought).map_or(absent, |at| at as i32 + 1);
        return wanted.iter().map(&key).map(scan).collect();
    }
    let positions: FxHashMap<K, i32> =
        table.iter().enumerate().rev().map(|(at, item)| (key(item), at as i32 + 1)).collect();
    wanted.iter().map(|item| positions.get(&key(item)).copied().unwrap_or(absent)).collect()
}
