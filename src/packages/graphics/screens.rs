//! `split.screen` and its companions.

use crate::canvas::{Clipping, Colour, Pen, Rect};
use crate::eval::prelude::*;
use crate::packages::grdevices::{colours, new_figure, with_canvas, with_device};

const MOST_SCREENS: f64 = 1000.0;

declare!(
    builtin("split.screen", "figs, screen, erase = TRUE", split).help(
        "Divides the page, or a screen, into screens.",
        "split.screen(c(1, 2)); close.screen(all.screens = TRUE)"
    ),
    builtin("screen", "n, new = TRUE", |r, args| {
        let Some(current) = current(r)? else { return Ok(false.into()) };
        if !args.has("n") && !args.has("new") {
            return Ok(current.into());
        }
        let number = chosen(args, "n", current)?;
        select(r, number, args.flag("new")?)?;
        args.invisibly(number)
    })
    .help("Chooses the screen to draw on.", "split.screen(c(1, 2)); screen(2); close.screen(all.screens = TRUE)"),
    builtin("erase.screen", "n", |r, args| {
        let Some(current) = current(r)? else { return Ok(false.into()) };
        select(r, chosen(args, "n", current)?, true)?;
        select(r, current, false)?;
        args.invisibly(Value::Null)
    })
    .help("Paints a screen with the background colour.", "erase.screen()"),
    builtin("close.screen", "n, all.screens = FALSE", close)
        .help("Removes screens.", "close.screen(all.screens = TRUE)"),
);

fn current(r: &Interp) -> Result<Option<usize>> {
    with_device(r, |device| device.screens.current)
}

fn chosen(args: &Args, name: &str, current: usize) -> Result<usize> {
    if args.has(name) { args.count(name) } else { Ok(current) }
}

fn open_screens(r: &Interp) -> Result {
    let numbers = with_device(r, |device| device.screens.numbers())?;
    Ok(if numbers.is_empty() { false.into() } else { numbers.into() })
}

fn select(r: &Interp, number: usize, erase: bool) -> Result<()> {
    if !with_device(r, |device| device.screens.select(&mut device.canvas, number))? {
        bail!("invalid screen number");
    }
    let background = colours(r, &r.call("par", args!["bg"])?)?.first().copied().filter(|_| erase);
    with_canvas(r, |canvas| {
        let (corners, fill) = (canvas.regions.figure.corners(), background.unwrap_or(Colour::CLEAR));
        canvas.unclipped(Clipping::Device, |canvas| canvas.polygon(&corners, fill, Pen::NONE));
        canvas.overlay = true;
    })
}

/// From numbers of rows and columns, or from a matrix with the edges of a screen in each row.
fn parts(figures: &Value) -> Result<Vec<Rect>> {
    match (&figures.reals()?[..], figures.matrix_dim()) {
        (edges, Some((count @ 1.., 4))) if edges.iter().all(|edge| (0.0..=1.0).contains(edge)) => {
            Ok((0..count).map(|row| Rect::new(std::array::from_fn(|side| edges[side * count + row]))).collect())
        }
        (&[rows, columns], None) if rows >= 1.0 && columns >= 1.0 && rows * columns <= MOST_SCREENS => {
            let (rows, columns) = (rows as usize, columns as usize);
            let cell = |at: usize| {
                let (across, up) = (|at| at as f64 / columns as f64, |at| 1.0 - at as f64 / rows as f64);
                Rect::new([across(at % columns), across(at % columns + 1), up(at / columns + 1), up(at / columns)])
            };
            Ok((0..rows * columns).map(cell).collect())
        }
        _ => bail!("'figs' must be two counts, or a matrix with 4 columns of numbers between 0 and 1"),
    }
}

fn split(r: &Interp, args: &mut Args) -> Result {
    let Some(figures) = args.given("figs") else { return open_screens(r) };
    let (parts, erase) = (parts(figures)?, args.flag("erase")?);
    match current(r)? {
        Some(current) => select(r, chosen(args, "screen", current)?, erase)?,
        None if erase || with_canvas(r, |canvas| canvas.page.is_none())? => new_figure(r)?,
        None => {}
    }
    Ok(with_device(r, |device| device.screens.split(&mut device.canvas, &parts))?.into())
}

fn close(r: &Interp, args: &mut Args) -> Result {
    if current(r)?.is_none() {
        return Ok(false.into());
    }
    let numbers = match args.given("n") {
        _ if args.flag("all.screens")? => with_device(r, |device| device.screens.numbers())?,
        Some(numbers) => numbers.integers()?.iter().map(|&number| number.max(0) as usize).collect(),
        None => Vec::new(),
    };
    with_device(r, |device| device.screens.close(&mut device.canvas, &numbers))?;
    if current(r)?.is_some() { open_screens(r) } else { args.invisibly(Value::Null) }
}
