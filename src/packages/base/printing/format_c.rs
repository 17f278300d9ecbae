//! `formatC`: each number formatted alone, by the rules of C.

use super::marks::Marks;
use crate::eval::prelude::*;
use crate::format::{Conversion, Notation};
use crate::value::number_text::{exponent_and_digits, special_name};

declare!(
    builtin(
        "formatC",
        "x, digits = NULL, width = NULL, format = NULL, flag = \"\", mode = NULL, big.mark = \"\", big.interval = 3L, \
         small.mark = \"\", small.interval = 5L, decimal.mark = \".\", preserve.width, zero.print = NULL, \
         replace.zero, drop0trailing = FALSE",
        format_c
    )
    .lacks("preserve.width replace.zero")
    .help("Formats each number by a conversion of C.", "formatC(c(1.5, 1234.5678), format = \"f\", digits = 2)")
);
fn format_c(_: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let number = |name| -> Result<Option<i32>> { args.optional(name)?.map(|_| args.integer(name)).transpose() };
    let (digits, width) = (number("digits")?.and_then(|digits| usize::try_from(digits).ok()), number("width")?);
    if digits.max(width.map(|width| width.unsigned_abs() as usize)) > Some(Conversion::LIMIT) {
        bail!("'width' and 'digits' must be at most {}", Conversion::LIMIT);
    }
    let flags = Conversion::with_flags(args.text("flag")?);
    let mut conversion = Conversion { left: flags.left || width.is_some_and(|width| width < 0), ..flags };
    conversion.width = width.map_or(0, |width| width.unsigned_abs() as usize);
    let is_whole = match args.optional("mode")?.and_then(Value::as_str) {
        Some(mode) => mode == "integer",
        None => x.type_of() != Type::Real,
    };
    let format = args.optional("format")?.and_then(Value::as_str).unwrap_or(if is_whole { "d" } else { "g" });
    let texts = if x.is_text() || x.is_factor() || format == "s" {
        words(&x.texts()?, conversion)
    } else {
        if conversion.width == 0 {
            conversion.width = digits.map_or(0, |digits| digits + usize::from(width.is_none()));
        }
        let (marks, numbers) = (Marks::from_args(args)?, x.reals()?);
        let widest_name = numbers.iter().filter_map(|&x| special_name(x)).map(str::len).max().unwrap_or(0);
        let text = |&x: &f64| {
            let mut text = String::new();
            match special_name(x) {
                Some(name) => {
                    Conversion { width: conversion.width.max(widest_name), ..conversion }.push_word(&mut text, name)
                }
                None => push_number(&mut text, x, format, digits, conversion)?,
            }
            Ok(marks.apply_in_place(text))
        };
        numbers.iter().map(text).collect::<Result<_>>()?
    };
    Ok(Value::from(texts).with_attributes(x.attributes().filtered(|name| name != "class")))
}

fn words(texts: &[Text], conversion: Conversion) -> Vec<String> {
    let widest = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0);
    let conversion = Conversion { width: if conversion.width == 0 { widest } else { conversion.width }, ..conversion };
    let pad = |text: &Text| {
        let mut out = String::new();
        conversion.push_word(&mut out, text);
        out
    };
    texts.iter().map(pad).collect()
}

fn push_number(out: &mut String, x: f64, format: &str, digits: Option<usize>, conversion: Conversion) -> Result<()> {
    const USUAL_DIGITS: usize = 4;
    let fixed = |decimals| Conversion { kind: 'f', precision: Some(decimals), ..conversion };
    let (kind, digits) = (format.chars().next().unwrap_or_default(), digits.unwrap_or(USUAL_DIGITS));
    match format {
        "d" => fixed(0).push_real(out, x.trunc() + 0.0),
        "o" | "x" | "X" => Conversion { kind, ..conversion }.push_integer(out, x as i32),
        "f" | "e" | "E" | "g" | "G" => Conversion { kind, precision: Some(digits), ..conversion }.push_real(out, x),
        "fg" if x == 0.0 => out.push('0'),
        "fg" if conversion.alternate => {
            fixed((digits as i32 - 1 - exponent_and_digits(x, digits.max(1)).0).max(0) as usize).push_real(out, x);
        }
        "fg" => fixed(Notation::fit_with(&[x], digits, 0, i32::MAX).decimals).push_real(out, x),
        _ => bail!(
            "'format' must be one of (\"f\", \"e\", \"E\", \"g\", \"G\", \"fg\", \"d\", \"o\", \"x\", \"X\", \"s\")"
        ),
    }
    Ok(())
}
