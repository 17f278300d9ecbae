//! The graphical parameters that make up a [`Style`], by their R names.

use crate::canvas::{Cap, Clipping, Colour, Dashes, Mark, Style};
use crate::eval::prelude::*;
use crate::packages::grdevices::colours;

/// In a drawing call these may be vectors, with an element for each thing drawn.
pub const PER_ITEM: [&str; 7] = ["col", "bg", "cex", "lty", "lwd", "pch", "font"];
const CAPS: [(&str, Cap); 3] = [("round", Cap::Round), ("butt", Cap::Butt), ("square", Cap::Square)];

enum Field<'a> {
    Reals(&'a mut [f64]),
    Positive(&'a mut f64),
    Integers(&'a mut [i32]),
    Flag(&'a mut bool),
    Letter(&'a mut char),
    Colour(&'a mut Colour),
    Dashes(&'a mut Dashes),
    Cap(&'a mut Cap),
    Mark(&'a mut Mark),
    Clipping(&'a mut Clipping),
}

fn field<'a>(style: &'a mut Style, name: &str) -> Option<Field<'a>> {
    use std::slice::from_mut;
    if let Some((property, role)) = name.split_once('.') {
        let role = match role {
            "axis" => &mut style.axis,
            "lab" => &mut style.label,
            "main" => &mut style.main,
            "sub" => &mut style.sub,
            _ => return None,
        };
        return match property {
            "cex" => Some(Field::Positive(&mut role.size)),
            "col" => Some(Field::Colour(&mut role.colour)),
            "font" => Some(Field::Integers(from_mut(&mut role.font))),
            _ => None,
        };
    }
    Some(match name {
        "adj" => Field::Reals(from_mut(&mut style.justification)),
        "ann" => Field::Flag(&mut style.annotate),
        "bg" => Field::Colour(&mut style.background),
        "bty" => Field::Letter(&mut style.frame),
        "cex" => Field::Positive(&mut style.magnification),
        "col" => Field::Colour(&mut style.colour),
        "fg" => Field::Colour(&mut style.foreground),
        "font" => Field::Integers(from_mut(&mut style.font)),
        "lab" => Field::Integers(&mut style.intervals),
        "las" => Field::Integers(from_mut(&mut style.label_direction)),
        "lend" => Field::Cap(&mut style.cap),
        "lheight" => Field::Positive(&mut style.line_spacing),
        "lty" => Field::Dashes(&mut style.dashes),
        "lwd" => Field::Reals(from_mut(&mut style.line_width)),
        "mgp" => Field::Reals(&mut style.axis_lines),
        "pch" => Field::Mark(&mut style.mark),
        "ps" => Field::Positive(&mut style.point_size),
        "srt" => Field::Reals(from_mut(&mut style.text_degrees)),
        "tck" => Field::Reals(from_mut(&mut style.tick_share)),
        "tcl" => Field::Reals(from_mut(&mut style.tick_lines)),
        "xaxs" | "yaxs" => Field::Letter(&mut style.axis_fit[usize::from(name == "yaxs")]),
        "xaxt" | "yaxt" => Field::Letter(&mut style.axis_kind[usize::from(name == "yaxt")]),
        "xpd" => Field::Clipping(&mut style.clipping),
        "ylbias" => Field::Reals(from_mut(&mut style.baseline_bias)),
        _ => return None,
    })
}

/// Whether a drawing call may be given this parameter, to hold for the whole call.
pub fn is_inline(name: &str) -> bool {
    !PER_ITEM.contains(&name) && super::par::NAMES.split(' ').any(|known| known == name)
}

pub fn check_family(family: &Value) {
    if let Some(name) = family.as_str().filter(|name| !["", "sans", "Helvetica", "Arial", "ArialMT"].contains(name)) {
        warn(format!("font family '{name}' is not available: yhat draws all text in sans serif"));
    }
}

pub fn get(mut style: Style, name: &str) -> Option<Value> {
    Some(match field(&mut style, name)? {
        Field::Reals(numbers) => numbers.iter().map(|&number| if number.is_nan() { NA_REAL } else { number }).collect(),
        Field::Positive(&mut size) if name == "ps" => (size as i32).into(),
        Field::Positive(&mut number) => number.into(),
        Field::Integers(numbers) => numbers.to_vec().into(),
        Field::Flag(&mut flag) => flag.into(),
        Field::Letter(letter) | Field::Mark(Mark::Character(letter)) => letter.to_string().into(),
        Field::Colour(colour) => colour.name().into(),
        Field::Dashes(dashes) => dashes.name().into(),
        Field::Cap(&mut cap) => CAPS[cap as usize].0.into(),
        Field::Mark(&mut Mark::Shape(shape)) => i32::from(shape).into(),
        Field::Mark(Mark::None) => NA_INTEGER.into(),
        Field::Clipping(Clipping::Device) => Value::NA,
        Field::Clipping(&mut clipping) => (clipping == Clipping::Figure).into(),
    })
}

pub fn invalid(name: &str) -> Error {
    Error::new(format!("invalid value specified for graphical parameter \"{name}\""))
}

pub fn wrong_length(name: &str) -> Error {
    Error::new(format!("graphical parameter \"{name}\" has the wrong length"))
}

/// Returns false if the parameter is not part of a style.
pub fn set(r: &Interp, style: &mut Style, name: &str, value: &Value) -> Result<bool> {
    let Some(field) = field(style, name) else { return Ok(false) };
    if value.is_empty() {
        return Err(wrong_length(name));
    }
    let numbers = |count: usize| match value.reals()? {
        numbers if numbers.len() < count => Err(wrong_length(name)),
        numbers => Ok(numbers[..count].to_vec()),
    };
    match field {
        Field::Reals(slots) => slots.copy_from_slice(&numbers(slots.len())?),
        Field::Positive(slot) => {
            *slot = numbers(1)?.pop().filter(|size| size.is_finite() && *size >= 0.0).ok_or_else(|| invalid(name))?
        }
        Field::Integers(slots) => {
            numbers(slots.len())?.iter().zip(slots).for_each(|(&number, slot)| *slot = number as i32)
        }
        Field::Flag(slot) => *slot = value.as_flag().ok_or_else(|| invalid(name))?,
        Field::Letter(slot) => {
            *slot = value.as_str().and_then(|text| text.chars().next()).ok_or_else(|| invalid(name))?
        }
        Field::Colour(slot) => *slot = *colours(r, value)?.first().ok_or_else(|| invalid(name))?,
        Field::Dashes(slot) => *slot = line_types(value)?[0],
        Field::Mark(slot) => *slot = marks(value)?[0],
        Field::Cap(slot) => {
            let chosen = |(cap_name, cap): &(&str, Cap)| match value.as_str() {
                Some(text) => *cap_name == text,
                None => value.as_real() == Some(f64::from(*cap as u8)),
            };
            *slot = CAPS.into_iter().find(chosen).ok_or_else(|| invalid(name))?.1;
        }
        Field::Clipping(slot) => {
            *slot =
                value.as_flag().map_or(Clipping::Device, |free| if free { Clipping::Figure } else { Clipping::Plot });
        }
    }
    // Of the two ways to give the length of a tick, the later wins.
    match name {
        "tcl" if !style.tick_lines.is_nan() => style.tick_share = f64::NAN,
        "tcl" if style.tick_share.is_nan() => style.tick_share = -0.01,
        "tck" if !style.tick_share.is_nan() => style.tick_lines = f64::NAN,
        "tck" if style.tick_lines.is_nan() => style.tick_lines = -0.5,
        _ => {}
    }
    Ok(true)
}

pub fn line_types(value: &Value) -> Result<Vec<Dashes>> {
    if !value.is_text() {
        return Ok(value.reals()?.iter().map(|&number| Dashes::numbered(number as usize)).collect());
    }
    let read = |text: &Text| text.get().map_or(Some(Dashes::Blank), Dashes::parse);
    let types: Option<Vec<Dashes>> = value.strings().iter().map(read).collect();
    types.ok_or_else(|| Error::new("invalid line type: must be length 2, 4, 6 or 8 which are non-zero"))
}

pub fn marks(value: &Value) -> Result<Vec<Mark>> {
    if value.is_text() {
        let first = |text: &Text| text.get().and_then(|text| text.chars().next());
        return Ok(value.strings().iter().map(|text| first(text).map_or(Mark::None, Mark::Character)).collect());
    }
    let mark = |&number: &i32| match number {
        0..=25 => Mark::Shape(number as u8),
        26..=31 => Mark::None,
        _ => char::from_u32(number.unsigned_abs()).map_or(Mark::None, Mark::Character),
    };
    Ok(value.integers()?.iter().map(mark).collect())
}
