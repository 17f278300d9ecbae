//! `rep` and its simpler forms.

use crate::eval::prelude::*;
use crate::value::map_view;

/// How to repeat: each element `each` times, then the whole or each of those `times`, or else up to `length`.
struct Repetition<'a> {
    each: usize,
    times: &'a [f64],
    length: Option<usize>,
}

impl Repetition<'_> {
    fn result_length(&self, len: usize) -> Result<usize> {
        let stretched = len as f64 * self.each as f64;
        let valid = self.times.iter().all(|&times| times >= 0.0);
        check_length::<Text>(match (self.length, self.times) {
            (Some(length), _) if length > 0 && self.each == 0 => bail!("invalid 'each' argument"),
            (Some(length), _) => length as f64,
            (None, [times]) if valid => stretched * times.trunc(),
            (None, times) if valid && times.len() as f64 == stretched => times.iter().map(|times| times.trunc()).sum(),
            _ => bail!("invalid 'times' argument"),
        })
    }

    fn repeat<T: Element>(&self, items: &[T], total: usize) -> Vec<T> {
        if items.len() <= 1 {
            return vec![items.first().cloned().unwrap_or(T::NA); total];
        }
        let mut repeated = Vec::with_capacity(total);
        if self.length.is_none() && self.times.len() != 1 {
            for (item, times) in items.iter().zip(self.times.chunks(self.each.max(1))) {
                repeated.extend(std::iter::repeat_n(item.clone(), times.iter().map(|&times| times as usize).sum()));
            }
        } else if self.each == 1 {
            repeated.extend_from_slice(&items[..items.len().min(total)]);
        } else {
            items
                .iter()
                .for_each(|item| repeated.resize(total.min(repeated.len().saturating_add(self.each)), item.clone()));
        }
        while repeated.len() < total {
            repeated.extend_from_within(..repeated.len().min(total - repeated.len()));
        }
        repeated
    }

    /// The repeated vector, which is still a factor if it was one.
    fn apply(&self, x: &Value, keep_names: bool) -> Result {
        if x.is_null() {
            return Ok(Value::Null);
        } else if !x.type_of().is_vector() {
            bail!("attempt to replicate an object of type '{}'", x.type_of().name());
        }
        let total = self.result_length(x.len())?;
        let names = x.names().filter(|_| keep_names).map(|names| self.repeat(names, total));
        let repeated = Value::from(map_view!(x.view(), |items| self.repeat(items, total))).with_names(names);
        Ok(if x.is_factor() {
            repeated.with_class(x.attr("class")).with_attr("levels", x.attr("levels"))
        } else {
            repeated
        })
    }
}

/// The first number of a count, or `None` if it is absent or `NA`.
fn first_count(args: &Args, name: &str) -> Result<Option<usize>> {
    let Some(count) = args.given(name) else { return Ok(None) };
    if count.len() != 1 {
        warn(format!("first element used of '{name}' argument"));
    }
    match count.coerce(Type::Real)?.as_real().filter(|count| !count.is_nan()) {
        Some(count) if count <= -1.0 => bail!("invalid '{name}' argument"),
        count => Ok(count.map(|count| count as usize)),
    }
}

declare!(
    builtin("rep", "x, times = 1, length.out = NA, each = 1, ...", rep)
        .generic()
        .help("Repeats the elements of a vector.", "rep(1:2, times = 2, each = 3)"),
    builtin("rep.int", "x, times", |_, args| {
        Repetition { each: 1, times: &args.reals("times")?, length: None }.apply(args.value("x")?, false)
    })
    .help("Repeats a vector, or each of its elements, without names.", "rep.int(1:2, 3)"),
    builtin("rep_len", "x, length.out", |_, args| {
        Repetition { each: 1, times: &[], length: Some(args.count("length.out")?) }.apply(args.value("x")?, false)
    })
    .help("Recycles a vector to a length, without names.", "rep_len(1:3, 7)"),
);

fn rep(_: &Interp, args: &mut Args) -> Result {
    let (each, length) = (first_count(args, "each")?.unwrap_or(1), first_count(args, "length.out")?);
    let times = args.given("times").map_or(Ok(1.0.into()), |times| times.coerce(Type::Real))?;
    let x = args.value("x")?;
    if x.is_empty() && length.is_none() && x.type_of().is_vector() {
        return Ok(x.clone());
    }
    Repetition { each, times: &times.reals()?, length }.apply(x, true)
}
