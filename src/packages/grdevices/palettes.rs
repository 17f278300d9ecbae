//! Functions that give a sequence of colours.

use super::colours::{colours, hex_strings};
use crate::canvas::colour_spaces::{from_hsv, from_lab, to_lab};
use crate::canvas::{Colour, palettes};
use crate::eval::prelude::*;
use crate::numeric::descriptive::even_grid;

fn wanted(args: &Args) -> Result<usize> {
    check_length::<[f64; 3]>(args.reals("n")?.first().map_or(f64::NAN, |count| count.max(0.0).trunc()))
}

fn finish(args: &Args, shares: &[[f64; 3]]) -> Result {
    let mut strings = hex_strings(shares, args, 1.0)?;
    if args.flag("rev")? {
        strings.reverse();
    }
    Ok(strings.into())
}

/// Evenly spaced colours between two in HSV space.
fn sweep(from: [f64; 3], to: [f64; 3], count: usize) -> Vec<[f64; 3]> {
    let [hue, saturation, value] = [0, 1, 2].map(|axis| even_grid(from[axis], to[axis], count));
    (0..count).map(|at| from_hsv([hue[at], saturation[at], value[at]])).collect()
}

declare!(
    builtin("rainbow", "n, s = 1, v = 1, start = 0, end = max(1, n - 1) / n, alpha, rev = FALSE", |_, args| {
        let (start, end, s, v) = (args.real("start")?, args.real("end")?, args.real("s")?, args.real("v")?);
        finish(args, &sweep([start, s, v], [end + f64::from(start > end), s, v], wanted(args)?))
    })
    .help("Colours around the circle of hues.", "rainbow(6)"),
    builtin("heat.colors", "n, alpha, rev = FALSE", |_, args| {
        let count = wanted(args)?;
        let (pale, edge) = (count / 4, 0.5 / (count / 4) as f64);
        let reds = sweep([0.0, 1.0, 1.0], [1.0 / 6.0, 1.0, 1.0], count - pale);
        finish(args, &[reds, sweep([1.0 / 6.0, 1.0 - edge, 1.0], [1.0 / 6.0, edge, 1.0], pale)].concat())
    })
    .help("Colours from red through yellow to white.", "heat.colors(5)"),
    builtin("terrain.colors", "n, alpha, rev = FALSE", |_, args| {
        let (count, sand) = (wanted(args)?, [1.0 / 6.0, 1.0, 0.9]);
        let highlands = sweep(sand, [0.0, 0.0, 0.95], count - count / 2 + 1);
        finish(args, &[&sweep([1.0 / 3.0, 1.0, 0.65], sand, count / 2), &highlands[1..]].concat())
    })
    .help("Colours from green through brown to white.", "terrain.colors(5)"),
    builtin("topo.colors", "n, alpha, rev = FALSE", |_, args| {
        let count = wanted(args)?;
        let band = |from: f64, to: f64, fade, count| sweep([from / 60.0, 1.0, 1.0], [to / 60.0, fade, 1.0], count);
        let third = count / 3;
        finish(
            args,
            &[band(43.0, 31.0, 1.0, count - 2 * third), band(23.0, 11.0, 1.0, third), band(10.0, 6.0, 0.3, third)]
                .concat(),
        )
    })
    .help("Colours from blue through green to yellow.", "topo.colors(5)"),
    builtin("cm.colors", "n, alpha, rev = FALSE", |_, args| {
        let colour = |place: f64| from_hsv([if place < 0.0 { 0.5 } else { 10.0 / 12.0 }, place.abs(), 1.0]);
        // An even number of colours leaves out the white in the middle.
        let count = wanted(args)?;
        let mut places = even_grid(-0.5, 0.5, count | 1);
        if count.is_multiple_of(2) {
            places.remove(count / 2);
        }
        finish(args, &places.into_iter().map(colour).collect::<Vec<_>>())
    })
    .help("Colours from cyan through white to magenta.", "cm.colors(5)"),
    builtin("gray.colors", "n, start = 0.3, end = 0.9, gamma = 2.2, alpha, rev = FALSE", |_, args| {
        let gamma = args.real("gamma")?;
        let levels = even_grid(args.real("start")?.powf(gamma), args.real("end")?.powf(gamma), wanted(args)?);
        finish(args, &levels.iter().map(|level| [level.powf(gamma.recip()); 3]).collect::<Vec<_>>())
    })
    .also("grey.colors")
    .help("Greys from dark to light.", "gray.colors(4)"),
    builtin("hcl.colors", "n, palette = \"viridis\", alpha = NULL, rev = FALSE, fixup = TRUE", |_, args| {
        let Some(path) = palettes::Path::named(args.text("palette")?) else {
            bail!("'palette' does not match any given palette")
        };
        finish(args, &path.sample(wanted(args)?))
    })
    .help("Colours along a named path through HCL space.", "hcl.colors(3, \"Blues\")"),
    builtin("hcl.pals", "type = NULL", |_, args| {
        let kinds = ["qualitative", "sequential", "diverging", "divergingx"];
        let kind = args.optional("type")?.map(|_| args.choice_of("type", &kinds)).transpose()?;
        Ok(palettes::Path::all()
            .filter(|path| kind.is_none_or(|kind| kind == path.kind))
            .map(|path| path.name)
            .collect())
    })
    .help("The names that hcl.colors knows.", "hcl.pals(\"qualitative\")"),
    builtin("palette.pals", "", |_, _| Ok(palettes::set_names().collect()))
        .help("The names that palette knows.", "palette.pals()"),
    builtin("palette.colors", "n = NULL, palette = \"Okabe-Ito\", alpha, recycle = FALSE, names = FALSE", |_, args| {
        let Some(set) = palettes::set(args.text("palette")?) else {
            bail!("'palette' does not match any given palette")
        };
        let mut count = if args.optional("n")?.is_some() { wanted(args)? } else { set.len() };
        if count > set.len() && !args.flag("recycle")? {
            count = set.len();
            warn(format!("'n' set to {count}, the maximum available for {} palette", args.text("palette")?));
        }
        let shares: Vec<_> = set.iter().cycle().take(count).map(|&colour| intensities(colour)).collect();
        Ok(hex_strings(&shares, args, 1.0)?.into())
    })
    .lacks("names")
    .help("The colours of a named palette.", "palette.colors(3)"),
);

fn intensities(colour: Colour) -> [f64; 3] {
    let [red, green, blue, _] = colour.shares();
    [red, green, blue]
}

declare!(
    builtin(
        "colorRamp",
        "colors, bias = 1, space = c(\"rgb\", \"Lab\"), interpolate = c(\"linear\", \"spline\"), alpha = FALSE",
        ramp
    )
    .also("colorRampPalette")
    .help("A function that interpolates between colours.", "colorRampPalette(c(\"red\", \"blue\"))(3)"),
    builtin(".rampLevels", "x, colors, bias, space, interpolate, alpha", ramp_levels)
        .help("The intensities at places from 0 to 1 on a colour ramp.", "colorRamp(1:2)(0.5)"),
);
fn ramp(r: &Interp, args: &mut Args) -> Result {
    if colours(r, args.value("colors")?)?.is_empty() {
        bail!("need at least two non-NA values to interpolate");
    }
    let body = match args.name() {
        "colorRamp" => "function(x) .rampLevels(x, colors, bias, space, interpolate, alpha)",
        _ => {
            "function(n) {
                x <- .rampLevels(seq.int(0, 1, length.out = n), colors, bias, space, interpolate, alpha)
                rgb(x[, 1], x[, 2], x[, 3], if (alpha) x[, 4], maxColorValue = 255)
            }"
        }
    };
    let maker = r.eval_text(&format!("function(colors, bias, space, interpolate, alpha) {body}"), args.caller())?;
    let (space, method) = (args.choice("space")?, args.choice("interpolate")?);
    r.apply(&maker, args![args.value("colors")?, args.real("bias")?, space, method, args.flag("alpha")?])
}

fn ramp_levels(r: &Interp, args: &mut Args) -> Result {
    let (mut stops, places) = (colours(r, args.value("colors")?)?, args.value("x")?);
    if let [only] = stops[..] {
        stops.push(only);
    }
    let (bias, in_lab) = (args.real("bias")?, args.text("space")? == "Lab");
    let knots: Value = even_grid(0.0, 1.0, stops.len()).iter().map(|place| place.powf(bias)).collect();
    let method = if args.text("interpolate")? == "linear" { "approx" } else { "spline" };
    let channel = |at: usize| {
        let level = |&stop: &Colour| if in_lab && at < 3 { to_lab(intensities(stop))[at] } else { stop.shares()[at] };
        let curve = r.call(method, args![&knots, stops.iter().map(level).collect::<Value>(), "xout" => places])?;
        curve.require("y")?.clone().into_reals()
    };
    let mut channels = (0..3 + usize::from(args.flag("alpha")?)).map(channel).collect::<Result<Vec<_>>>()?;
    for at in (0..places.len()).filter(|_| in_lab) {
        let rgb = from_lab([0, 1, 2].map(|axis| channels[axis][at]));
        channels.iter_mut().zip(rgb).for_each(|(channel, share)| channel[at] = share);
    }
    let levels: Vec<f64> = channels.iter().flatten().map(|share| 255.0 * share.clamp(0.0, 1.0)).collect();
    Ok(Value::matrix(levels, places.len(), channels.len()))
}
