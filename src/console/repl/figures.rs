//! Shows figures in the terminal, by its own image protocol where it has one.

use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::text_figure;
use crate::canvas::render::{Pixels, pixels};
use crate::canvas::{Colour, Page};
use crate::console::diagnostics::colour_is_allowed;
use crate::eval::Interp;
use crate::packages::grdevices::take_figures;
use crate::value::Result;

const DOTS_PER_INCH: f64 = 80.0;
/// A loop that draws hundreds of figures would bury everything else.
const MOST_SHOWN: usize = 12;
const KITTY_CHUNK: usize = 4096;
/// Sixel colours come from a cube with this many levels of red, green and blue.
const LEVELS: usize = 6;

/// `YHAT_GRAPHICS` names the protocol; otherwise the terminal's name tells.
fn protocol() -> String {
    let variable = |name| std::env::var(name).unwrap_or_default().to_lowercase();
    let terminal = variable("TERM") + " " + &variable("TERM_PROGRAM");
    let is_any = |names: &[&str]| names.iter().any(|name| terminal.contains(name));
    match variable("YHAT_GRAPHICS") {
        chosen if !chosen.is_empty() => chosen,
        _ if is_any(&["tmux", "screen"]) => "text".into(),
        _ if is_any(&["kitty", "ghostty"]) => "kitty".into(),
        _ if is_any(&["iterm", "wezterm", "mintty"]) => "iterm2".into(),
        _ if is_any(&["sixel", "foot", "mlterm", "contour"]) => "sixel".into(),
        _ => "text".into(),
    }
}

pub fn show_changed(r: &Interp, columns: usize) {
    let figures = take_figures(r);
    for figure in &figures[figures.len().saturating_sub(MOST_SHOWN)..] {
        match encode(&figure.page, columns) {
            Ok(figure) => r.host().write(&figure),
            Err(error) => r.note(format!("cannot show the figure: {error}")),
        }
    }
}

fn encode(page: &Page, columns: usize) -> Result<String> {
    let png = || -> Result<String> { Ok(STANDARD.encode(pixels(page, DOTS_PER_INCH, Colour::WHITE)?.png()?)) };
    Ok(match protocol().as_str() {
        "none" => String::new(),
        "kitty" => kitty(&png()?),
        "iterm2" => format!("\x1b]1337;File=inline=1:{}\x07\n", png()?),
        "sixel" => sixel(&pixels(page, DOTS_PER_INCH, Colour::WHITE)?),
        _ => text_figure::draw(page, columns, colour_is_allowed()),
    })
}

fn kitty(png: &str) -> String {
    let mut escapes = String::new();
    for start in (0..png.len()).step_by(KITTY_CHUNK) {
        let end = png.len().min(start + KITTY_CHUNK);
        let keys = if start == 0 { "a=T,f=100,q=2," } else { "" };
        _ = write!(escapes, "\x1b_G{keys}m={};{}\x1b\\", u8::from(end < png.len()), &png[start..end]);
    }
    escapes + "\n"
}

/// Bands of six rows, each drawn once for every colour in it.
fn sixel(image: &Pixels) -> String {
    let level = |channel: u8| (usize::from(channel) * (LEVELS - 1) + 127) / 255;
    let colours: Vec<usize> = image
        .rgba
        .chunks(4)
        .map(|rgba| rgba[..3].iter().fold(0, |index, &channel| index * LEVELS + level(channel)))
        .collect();
    let width = image.width as usize;
    let mut escapes = format!("\x1bPq\"1;1;{width};{}", image.height);
    for index in 0..LEVELS.pow(3) {
        let [red, green, blue] = [2, 1, 0].map(|digit| index / LEVELS.pow(digit) % LEVELS * 100 / (LEVELS - 1));
        _ = write!(escapes, "#{index};2;{red};{green};{blue}");
    }
    for band in colours.chunks(6 * width) {
        let mut layers = std::collections::BTreeMap::new();
        for (at, colour) in band.iter().enumerate() {
            layers.entry(colour).or_insert_with(|| vec![0_u8; width])[at % width] |= 1 << (at / width);
        }
        for (colour, layer) in layers {
            _ = write!(escapes, "#{colour}");
            layer.chunk_by(u8::eq).for_each(|run| _ = write!(escapes, "!{}{}", run.len(), char::from(b'?' + run[0])));
            escapes.push('$');
        }
        escapes.push('-');
    }
    escapes + "\x1b\\\n"
}
