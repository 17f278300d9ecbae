//! Colours as R writes them, the current palette, and the functions that make one colour from numbers.

use super::{devices, with_canvas};
use crate::canvas::{Colour, colour_spaces, palettes};
use crate::eval::prelude::*;
use std::cell::RefCell;

struct Palette(RefCell<Vec<Colour>>);

impl Default for Palette {
    fn default() -> Palette {
        Palette(RefCell::new(palettes::set("R4").unwrap_or_default()))
    }
}

/// Reads names, hexadecimal strings, and numbers in the palette, where 0 is the background.
pub fn colours(r: &Interp, value: &Value) -> Result<Vec<Colour>> {
    let palette = r.state::<Palette>();
    let palette = palette.0.borrow();
    let numbered = |number: f64| match number {
        _ if !number.is_finite() => Ok(Colour::CLEAR),
        1.0.. => Ok(palette[(number as usize - 1) % palette.len()]),
        ..=-1.0 => Err(Error::new(format!("numerical color values must be >= 0, found {}", number.trunc()))),
        _ if devices::current(r) == 1 => Ok(Colour::CLEAR),
        _ => with_canvas(r, |canvas| canvas.style.background),
    };
    if value.is_list() {
        return Ok(value.items().iter().map(|item| colours(r, item)).collect::<Result<Vec<_>>>()?.concat());
    }
    if !value.is_text() {
        return value.reals()?.iter().map(|&number| numbered(number)).collect();
    }
    let mut known = rustc_hash::FxHashMap::default();
    let named = |text: &'_ Text| match (text.get(), text.parse::<f64>()) {
        (None, _) => Ok(Colour::CLEAR),
        (Some(text), Ok(number)) if text.starts_with(|first: char| first.is_ascii_digit()) => numbered(number),
        (Some(text), _) if text.starts_with('#') => {
            Colour::parse(text).ok_or_else(|| Error::new("invalid RGB specification"))
        }
        (Some(text), _) => Colour::parse(text).ok_or_else(|| Error::new(format!("invalid color name '{text}'"))),
    };
    let mut read = Vec::with_capacity(value.len());
    for text in value.strings() {
        let colour = known.get(text.as_str()).map_or_else(|| named(text), |&colour| Ok(colour))?;
        known.insert(text.as_str(), colour);
        read.push(colour);
    }
    Ok(read)
}

/// Hexadecimal strings for intensities, with the opacities in `alpha` if it was given.
pub(super) fn hex_strings(shares: &[[f64; 3]], args: &Args, full: f64) -> Result<Vec<Text>> {
    let alpha = args.given("alpha").and_then(Value::non_null).map(Value::reals).transpose()?.unwrap_or_default();
    if let Some(level) = alpha.iter().find(|level| !(0.0..=full).contains(*level)) {
        bail!("alpha level {level}, not in [0,{full}]");
    }
    let count = if shares.is_empty() { 0 } else { shares.len().max(alpha.len()) };
    let opacities = alpha.iter().map(|&alpha| Some(alpha / full)).cycle().chain(std::iter::repeat(None));
    let hex = |(&rgb, alpha): (&[f64; 3], Option<f64>)| {
        Colour::from_shares(rgb, alpha.unwrap_or(1.0)).hex(alpha.is_some()).into()
    };
    Ok(shares.iter().cycle().zip(opacities).take(count).map(hex).collect())
}

/// Three arguments, recycled to one length.
fn triples(args: &Args, [a, b, c]: [&str; 3]) -> Result<Vec<[f64; 3]>> {
    let (a, b, c) = (args.reals(a)?, args.reals(b)?, args.reals(c)?);
    let recycled = a.iter().cycle().zip(b.iter().cycle()).zip(c.iter().cycle());
    Ok(recycled.take(a.len().max(b.len()).max(c.len())).map(|((&a, &b), &c)| [a, b, c]).collect())
}

declare!(
    builtin("rgb", "red, green, blue, alpha, names = NULL, maxColorValue = 1", rgb)
        .help("Colours from their red, green and blue intensities.", "rgb(1, 0, 0, 0.5)")
);
fn rgb(r: &Interp, args: &mut Args) -> Result {
    let full = args.real("maxColorValue")?;
    let levels = if args.has("green") || args.has("blue") {
        triples(args, ["red", "green", "blue"])?
    } else {
        let table = r.call("as.matrix", args![args.value("red")?])?;
        let (rows, cells) = (table.nrow(), table.reals()?);
        if table.ncol() < 3 {
            bail!("at least 3 columns needed");
        }
        (0..rows).map(|row| [0, 1, 2].map(|column| cells[row + column * rows])).collect()
    };
    let levels: Vec<[f64; 3]> =
        levels.into_iter().map(|rgb| if full == 255.0 { rgb.map(f64::trunc) } else { rgb }).collect();
    if let Some(&level) = levels.iter().flatten().find(|level| !(0.0..=full).contains(*level)) {
        let range = if full == 255.0 { "0:255" } else { "[0,1]" };
        bail!("color intensity {}, not in {range}", crate::format::number(level, 6));
    }
    let shares: Vec<[f64; 3]> = levels.into_iter().map(|rgb| rgb.map(|level| level / full)).collect();
    let mut result = Value::from(hex_strings(&shares, args, full)?);
    result.set_names(args.value("names")?)?;
    Ok(result)
}

declare!(
    builtin("hsv", "h = 1, s = 1, v = 1, alpha", |_, args| {
        let colours = triples(args, ["h", "s", "v"])?;
        if !colours.iter().flatten().all(|share| (0.0..=1.0).contains(share)) {
            bail!("invalid hsv color");
        }
        Ok(hex_strings(&colours.into_iter().map(colour_spaces::from_hsv).collect::<Vec<_>>(), args, 1.0)?.into())
    })
    .help("Colours from hue, saturation and value.", "hsv(0.5, 0.5, 0.5)"),
    builtin("hcl", "h = 0, c = 35, l = 85, alpha, fixup = TRUE", |_, args| {
        let shares: Vec<_> = triples(args, ["h", "c", "l"])?.into_iter().map(colour_spaces::from_hcl).collect();
        let fixes = args.flag("fixup")?;
        let shows = |rgb: &[f64; 3]| fixes || rgb.iter().all(|share| (-0.5..255.5).contains(&(255.0 * share)));
        let strings = hex_strings(&shares, args, 1.0)?.into_iter().zip(shares.iter().cycle());
        Ok(strings.map(|(hex, rgb)| if shows(rgb) { hex } else { Text::NA }).collect())
    })
    .help("Colours from hue, chroma and luminance.", "hcl(120, 35, 85)"),
    builtin("gray", "level, alpha", |_, args| {
        let levels = args.reals("level")?;
        if !levels.iter().all(|level| (0.0..=1.0).contains(level)) {
            bail!("invalid gray level, must be in [0,1].");
        }
        Ok(hex_strings(&levels.iter().map(|&level| [level; 3]).collect::<Vec<_>>(), args, 1.0)?.into())
    })
    .also("grey")
    .help("Greys, from black at 0 to white at 1.", "gray(0:4 / 4)"),
    builtin("colors", "distinct = FALSE", |_, args| {
        let distinct = args.flag("distinct")?;
        let is_first = |name: &&str| Colour::parse(name).is_some_and(|colour| colour.name() == *name);
        Ok(Colour::names().filter(|name| !distinct || is_first(name)).collect())
    })
    .also("colours")
    .help("The names of the colours.", "head(colors())"),
    builtin("col2rgb", "col, alpha = FALSE", |r, args| {
        let (given, channels) = (args.value("col")?, 3 + usize::from(args.flag("alpha")?));
        let read = colours(r, &if given.is_factor() { r.call("as.character", args![given])? } else { given.clone() })?;
        let levels: Vec<i32> =
            read.iter().flat_map(|colour| colour.0.into_iter().take(channels).map(i32::from)).collect();
        Ok(Value::matrix(levels, channels, read.len())
            .with_dimnames(&["red", "green", "blue", "alpha"][..channels], given.names_value()))
    })
    .help("The red, green and blue of colours.", "col2rgb(\"orange\")"),
    builtin("rgb2hsv", "r, g = NULL, b = NULL, maxColorValue = 255", |_, args| {
        let (full, first) = (args.real("maxColorValue")?, args.value("r")?);
        let levels =
            if args.has("g") { triples(args, ["r", "g", "b"])? } else { first.reals()?.as_chunks().0.to_vec() };
        let cells: Vec<f64> =
            levels.iter().flat_map(|rgb| colour_spaces::to_hsv(rgb.map(|level| level / full))).collect();
        Ok(Value::matrix(cells, 3, levels.len()).with_dimnames(["h", "s", "v"], first.dimnames_at(1)))
    })
    .help("Hue, saturation and value from red, green and blue.", "rgb2hsv(60, 120, 180)"),
    builtin(
        "adjustcolor",
        "col, alpha.f = 1, red.f = 1, green.f = 1, blue.f = 1, offset = c(0, 0, 0, 0), transform",
        adjust
    )
    .lacks("transform")
    .help("Scales the opacity or intensities of colours.", "adjustcolor(\"red\", 0.3)"),
);
fn adjust(r: &Interp, args: &mut Args) -> Result {
    let factors = [args.real("red.f")?, args.real("green.f")?, args.real("blue.f")?, args.real("alpha.f")?];
    let offset = args.reals("offset")?;
    let adjusted = |colour: Colour| {
        let shift = |channel| offset.iter().cycle().nth(channel).unwrap_or(&0.0);
        let [red, green, blue, alpha] =
            [0, 1, 2, 3].map(|channel| colour.shares()[channel] * factors[channel] + shift(channel));
        Text::from(Colour::from_shares([red, green, blue], alpha).hex(true))
    };
    Ok(colours(r, args.value("col")?)?.into_iter().map(adjusted).collect())
}

declare!(builtin("palette", "value", palette).help("Gets or sets the colours that numbers stand for.", "palette()"));
fn palette(r: &Interp, args: &mut Args) -> Result {
    let palette = r.state::<Palette>();
    let before: Value = palette.0.borrow().iter().map(|colour| Text::from(colour.name())).collect();
    let Some(value) = args.optional("value")?.filter(|value| !value.is_empty()) else { return Ok(before) };
    let chosen = match value.strings() {
        [] => bail!("invalid argument type"),
        [name] => palettes::set(if name == "default" { "R4" } else { name })
            .ok_or_else(|| Error::new("unknown palette (need >= 2 colors)"))?,
        _ => colours(r, value)?,
    };
    palette.0.replace(chosen);
    args.invisibly(before)
}
