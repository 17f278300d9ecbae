//! `object.size`: the memory that a value would take in 64-bit GNU R, so that scripts print the same figure.

use rustc_hash::FxHashSet;

use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::rounding::round;

const VECTOR_HEADER: usize = 48;
const NODE: usize = 56;

/// Small vectors come in a few fixed sizes.
fn vector_size(bytes: usize) -> usize {
    VECTOR_HEADER
        + [0, 8, 16, 32, 48, 64, 128].into_iter().find(|&size| size >= bytes).unwrap_or(bytes.next_multiple_of(8))
}

fn size(x: &Value) -> Result<usize> {
    check_stack()?;
    let tagged = |args: &[Tagged]| -> Result<usize> {
        args.iter().map(|arg| Ok(NODE + arg.name.map_or(0, |_| NODE) + size(&arg.value)?)).sum()
    };
    let own = match (x, x.type_of()) {
        (Value::Null, _) => 0,
        (Value::Call(call), _) => NODE + size(&call.function)? + tagged(&call.args)?,
        (Value::Closure(closure), _) => NODE + tagged(&closure.function.parameters)? + size(&closure.function.body)?,
        (_, Type::Raw) => vector_size(x.len()),
        (_, Type::Logical | Type::Integer) => vector_size(4 * x.len()),
        (_, Type::Complex) => vector_size(16 * x.len()),
        (_, Type::Real | Type::Text | Type::List | Type::Expression) => {
            let distinct: FxHashSet<_> = x.strings().iter().filter_map(Text::get).collect();
            let strings: usize = distinct.iter().map(|text| vector_size(text.len() + 1)).sum();
            vector_size(8 * x.len()) + strings + x.items().iter().map(size).sum::<Result<usize>>()?
        }
        _ => NODE,
    };
    let attribute = |(name, value): (&str, &Value)| {
        let is_compact = name == "row.names" && value.range_start() == Some(1);
        Ok(2 * NODE + if is_compact { vector_size(8) } else { size(value)? })
    };
    Ok(own + x.attributes().iter().map(attribute).sum::<Result<usize>>()?)
}

declare!(
    builtin("object.size", "x", |_, args| Ok(Value::from(size(args.value("x")?)? as f64).with_class("object_size")))
        .help("The bytes that a value takes in GNU R.", "object.size(1:100)"),
    builtin("format.object_size", "x, units = \"b\", standard = \"auto\", digits = 1L, ...", |_, args| Ok(size_text(
        args
    )?
    .into())),
    builtin(
        "print.object_size",
        "x, quote = FALSE, units = \"b\", standard = \"auto\", digits = 1L, ...",
        |r, args| {
            outln!(r, "{}", size_text(args)?);
            args.take("x")
        }
    )
    .invisible(),
);
fn size_text(args: &Args) -> Result<String> {
    let (bytes, unit) = (args.real("x")?, args.text("units")?);
    let (base, names): (f64, _) = match args.choice_of("standard", &["auto", "legacy", "IEC", "SI"])? {
        standard if standard == "IEC" || unit.ends_with("iB") => (1024.0, ["B", "KiB", "MiB", "GiB", "TiB"]),
        standard if standard == "SI" || unit == "kB" => (1000.0, ["B", "kB", "MB", "GB", "TB"]),
        _ => (1024.0, ["bytes", "Kb", "Mb", "Gb", "Tb"]),
    };
    let power = match unit {
        "auto" => (bytes.log(base) as usize).min(names.len() - 1),
        "b" | "B" => 0,
        _ => names
            .iter()
            .position(|name| name.eq_ignore_ascii_case(unit))
            .ok_or_else(|| Error::new(format!("unknown unit '{unit}'")))?,
    };
    Ok(format!("{} {}", number(round(bytes / base.powi(power as i32), args.real("digits")?), 15), names[power]))
}
