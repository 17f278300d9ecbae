//! Choosing by a condition, summaries of logical vectors, and bitwise operations.

use crate::eval::prelude::*;
use crate::value::{Logic, logic, not};

declare!(
    builtin("ifelse", "test, yes, no", ifelse).lazy("yes no").help(
        "The element of yes where the test is TRUE, and of no where it is FALSE.",
        "ifelse(1:4 > 2, 'high', 'low')"
    )
);
fn ifelse(_: &Interp, args: &mut Args) -> Result {
    let test = args.value("test")?;
    if test.is_factor() {
        bail!("invalid to change the storage mode of a factor");
    }
    if let (View::Logical(&[flag @ (0 | 1)]), false) = (test.view(), test.has_attributes()) {
        let branch = args.value(if flag == 1 { "yes" } else { "no" })?;
        if branch.is_function() || branch.is_atomic() && branch.len() == 1 && !branch.has_attributes() {
            return Ok(branch.clone());
        }
    }
    let flags = test.logicals()?;
    let attributes = test.attributes().filtered(|_| test.is_atomic());
    // A branch that no element takes is never evaluated, and does not decide the type.
    let branch = |name: &str, flag: i32| match flags.contains(&flag).then(|| args.value(name)).transpose()? {
        Some(branch) if branch.is_null() => bail!("replacement has length zero"),
        Some(branch) if !branch.type_of().is_vector() => {
            bail!("attempt to replicate an object of type '{}'", branch.type_of().name())
        }
        Some(branch) if !branch.is_empty() => Ok(branch.clone()),
        Some(empty) => Ok(empty.view().recycle(1).into()),
        None => Ok(Value::NA),
    };
    let (yes, no) = (branch("yes", 1)?, branch("no", 0)?);
    let element = yes.type_of().max(no.type_of());
    let data = match element {
        Type::Logical => Data::Logical(choose(&flags, &yes.integers()?, &no.integers()?)),
        Type::Integer => Data::Integer(choose(&flags, &yes.integers()?, &no.integers()?)),
        Type::Real => Data::Real(choose(&flags, &yes.reals()?, &no.reals()?)),
        _ => {
            let mut pool = Data::with_capacity(element, 0)?;
            [&yes, &no, &Value::NA].into_iter().try_for_each(|part| pool.append(part))?;
            let source = |(at, &flag): (usize, &i32)| match flag {
                1 => at % yes.len(),
                0 => yes.len() + at % no.len(),
                _ => yes.len() + no.len(),
            };
            pool.view().gather(&Positions::Each(flags.iter().enumerate().map(source).collect()))
        }
    };
    Ok(Value::new(data, attributes))
}

/// One loop for each usual pair of lengths, so that each vectorises.
fn choose<T: Element + Copy>(flags: &[i32], yes: &[T], no: &[T]) -> Vec<T> {
    let one = |flag: i32, yes: T, no: T| {
        let chosen = std::hint::select_unpredictable(flag == 1, yes, no);
        std::hint::select_unpredictable(flag == NA_LOGICAL, T::NA, chosen)
    };
    let full = |side: &[T]| side.len() >= flags.len();
    match (yes, no) {
        (&[yes], &[no]) => flags.iter().map(|&flag| one(flag, yes, no)).collect(),
        (&[yes], _) if full(no) => flags.iter().zip(no).map(|(&flag, &no)| one(flag, yes, no)).collect(),
        (_, &[no]) if full(yes) => flags.iter().zip(yes).map(|(&flag, &yes)| one(flag, yes, no)).collect(),
        _ if full(yes) && full(no) => {
            flags.iter().zip(yes).zip(no).map(|((&flag, &yes), &no)| one(flag, yes, no)).collect()
        }
        _ => flags.iter().enumerate().map(|(at, &flag)| one(flag, yes[at % yes.len()], no[at % no.len()])).collect(),
    }
}

declare!(
    builtin("any", "..., na.rm = FALSE", |_, args| decide(args, Logic::Or))
        .group("Summary")
        .help("Whether at least one value is TRUE.", "any(c(1, 5) > 3)"),
    builtin("all", "..., na.rm = FALSE", |_, args| decide(args, Logic::And))
        .group("Summary")
        .help("Whether every value is TRUE.", "all(c(1, 5) > 3)"),
    builtin("xor", "x, y", xor).help("Whether exactly one of two values is TRUE.", "xor(c(TRUE, FALSE), TRUE)"),
    builtin("isTRUE", "x", |_, args| Ok(args.value("x")?.is_true().into()))
        .help("Whether x is a single TRUE.", "isTRUE(all.equal(1, 1 + 1e-10))"),
    builtin("isFALSE", "x", |_, args| Ok(args.value("x")?.is_false().into()))
        .help("Whether x is a single FALSE.", "isFALSE(NA)"),
);

fn decide(args: &Args, connective: Logic) -> Result {
    let (decisive, mut unknown) = (connective.decisive(), false);
    for x in args.dots().iter().map(|arg| &arg.value).filter(|x| !x.is_empty()) {
        if !matches!(x.type_of(), Type::Logical | Type::Integer) {
            warn(format!("coercing argument of type '{}' to logical", x.type_of().name()));
        }
        let flags = x.logicals()?;
        if flags.contains(&decisive) {
            return Ok(Value::flag(decisive));
        }
        unknown |= flags.contains(&NA_LOGICAL);
    }
    Ok(if unknown && !args.flag("na.rm")? { Value::NA } else { Value::flag(1 - decisive) })
}

fn xor(_: &Interp, args: &mut Args) -> Result {
    let (x, y) = (args.value("x")?, args.value("y")?);
    logic(Logic::And, &logic(Logic::Or, x, y)?, &not(&logic(Logic::And, x, y)?)?)
}

declare!(
    builtin("bitwAnd", "a, b", |_, args| bitwise(args, "b", |a, b| Some(a & b)))
        .help("Bitwise and.", "bitwAnd(12L, 5L)"),
    builtin("bitwOr", "a, b", |_, args| bitwise(args, "b", |a, b| Some(a | b))).help("Bitwise or.", "bitwOr(12L, 5L)"),
    builtin("bitwXor", "a, b", |_, args| bitwise(args, "b", |a, b| Some(a ^ b)))
        .help("Bitwise exclusive or.", "bitwXor(12L, 5L)"),
    builtin("bitwNot", "a", |_, args| bitwise(args, "a", |a, _| Some(!a))).help("Bitwise negation.", "bitwNot(12L)"),
    builtin("bitwShiftL", "a, n", |_, args| bitwise(args, "n", u32::checked_shl))
        .help("Shifts bits left.", "bitwShiftL(1L, 4L)"),
    builtin("bitwShiftR", "a, n", |_, args| bitwise(args, "n", u32::checked_shr))
        .help("Shifts bits right.", "bitwShiftR(16L, 2L)"),
    builtin("intToBits", "x", |_, args| {
        Ok(Data::Raw(args.integers("x")?.iter().flat_map(|&x| (0..32).map(move |bit| (x >> bit & 1) as u8)).collect())
            .into())
    })
    .help("The 32 bits of each integer, lowest first.", "as.integer(intToBits(5))[1:4]"),
);

fn bitwise(args: &Args, second: &str, operation: fn(u32, u32) -> Option<u32>) -> Result {
    let (a, b) = (args.integers("a")?, args.integers(second)?);
    let one = |(&a, &b): (&i32, &i32)| {
        operation(a as u32, b as u32)
            .filter(|_| a != NA_INTEGER && b != NA_INTEGER)
            .map_or(NA_INTEGER, |bits| bits as i32)
    };
    Ok(a.iter().cycle().zip(b.iter().cycle()).take(a.len().max(b.len())).map(one).collect())
}
