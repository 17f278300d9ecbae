//! `par`: asking for and setting the graphical parameters of the current device.

use super::parameters::{self, check_family, invalid, wrong_length};
use crate::canvas::{Canvas, Layout, Margins, PlotSize, Rect, Scale};
use crate::eval::prelude::*;
use crate::packages::grdevices::{Device, with_canvas, with_device};

pub const NAMES: &str = "\
    xlog ylog adj ann ask bg bty cex cex.axis cex.lab cex.main cex.sub cin col col.axis col.lab col.main col.sub cra \
    crt csi cxy din err family fg fig fin font font.axis font.lab font.main font.sub lab las lend lheight ljoin \
    lmitre lty lwd mai mar mex mfcol mfg mfrow mgp mkh new oma omd omi page pch pin plt ps pty smo srt tck tcl usr \
    xaxp xaxs xaxt xpd yaxp yaxs yaxt ylbias";
const READ_ONLY: [&str; 6] = ["cin", "cra", "csi", "cxy", "din", "page"];
const MOST_FIGURES_ON_A_SIDE: f64 = 200.0;

/// The first value of a parameter that is kept but changes nothing.
fn inert(name: &str) -> Option<Value> {
    Some(match name {
        "ask" => false.into(),
        "crt" => 0.0.into(),
        "err" => 0.into(),
        "family" => "".into(),
        "ljoin" => "round".into(),
        "lmitre" => 10.0.into(),
        "mkh" => 0.001.into(),
        "smo" => 1.0.into(),
        _ => return None,
    })
}

fn get(device: &Device, name: &str) -> Option<Value> {
    let Canvas { regions, scales, character_height, .. } = &device.canvas;
    let (size, direction) =
        (|region: Rect| Value::from([region.width(), region.height()]), usize::from(name.starts_with('y')));
    let character = crate::canvas::Point::new(0.75, 1.0) * *character_height;
    let shape = [regions.layout.heights.len() as i32, regions.layout.widths.len() as i32];
    Some(match name {
        "xlog" | "ylog" => scales[direction].log.into(),
        "xaxp" | "yaxp" => scales[direction].ticks.into(),
        "usr" => [scales[0].limits, scales[1].limits].concat().into(),
        "cin" => [character.x, character.y].into(),
        "cra" => [character.x * device.resolution, character.y * device.resolution].into(),
        "csi" => regions.text_line.into(),
        "cxy" => {
            let size = device.canvas.user_size(character);
            [size.x.abs(), size.y.abs()].into()
        }
        "din" => size(regions.device),
        "fin" => size(regions.figure),
        "pin" => size(regions.plot),
        "omd" => regions.inner.shares_of(regions.device).edges().into(),
        "fig" => regions
            .figure
            .shares_of(regions.inner)
            .edges()
            .map(|share| if share < 1e-12 { 0.0 } else { share.min(1.0) })
            .into(),
        "plt" => regions.plot.shares_of(regions.figure).edges().into(),
        "mai" => regions.margins.inches(regions.line()).into(),
        "mar" => regions.margins.lines(regions.line()).into(),
        "omi" => regions.outer_margins.inches(regions.line()).into(),
        "oma" => regions.outer_margins.lines(regions.line()).into(),
        "mex" => regions.line_factor.into(),
        "mfrow" | "mfcol" => shape.into(),
        "mfg" => {
            let (row, column) = regions.layout.cells_of(regions.current).next()?;
            [row as i32 + 1, column as i32 + 1, shape[0], shape[1]].into()
        }
        "new" => device.canvas.overlay.into(),
        "page" => device.canvas.next_figure_starts_page().into(),
        "pty" => if regions.square { "s" } else { "m" }.into(),
        _ => {
            let kept = || device.inert_parameters.get(name).cloned().or_else(|| inert(name));
            return parameters::get(device.canvas.style, name).or_else(kept);
        }
    })
}

fn numbers<const N: usize>(name: &str, value: &Value) -> Result<[f64; N]> {
    let numbers = <[f64; N]>::try_from(&value.reals()?[..]).map_err(|_| wrong_length(name))?;
    if numbers.iter().all(|number| number.is_finite()) { Ok(numbers) } else { Err(invalid(name)) }
}

fn set_coordinates(canvas: &mut Canvas, name: &str, value: &Value) -> Result<()> {
    let direction = usize::from(name.starts_with('y'));
    match name {
        "xlog" | "ylog" => canvas.scales[direction].log = value.as_flag().ok_or_else(|| invalid(name))?,
        "xaxp" | "yaxp" => canvas.scales[direction].ticks = numbers(name, value)?,
        _ => {
            let [left, right, bottom, top] = numbers(name, value)?;
            if left == right || bottom == top {
                return Err(invalid(name));
            }
            for (at, limits) in [[left, right], [bottom, top]].into_iter().enumerate() {
                canvas.scales[at] = Scale::between(limits, canvas.scales[at].log, canvas.style.intervals(at));
            }
        }
    }
    Ok(())
}

fn set_regions(canvas: &mut Canvas, name: &str, value: &Value) -> Result<()> {
    let regions = &mut canvas.regions;
    let margins = || match numbers(name, value)? {
        sides if sides.iter().any(|&side| side < 0.0) => Err(invalid(name)),
        sides => Ok(if name.ends_with('i') { Margins::Inches(sides) } else { Margins::Lines(sides) }),
    };
    match name {
        "mar" | "mai" => (regions.margins, regions.plot_size) = (margins()?, PlotSize::WithinMargins),
        "oma" | "omi" => (regions.outer_margins, regions.current) = (margins()?, regions.layout.figures()),
        "omd" => {
            let (inner, device) = (regions.device.part(Rect::new(numbers(name, value)?)), regions.device);
            regions.outer_margins =
                Margins::Inches([inner.bottom, inner.left, device.top - inner.top, device.right - inner.right]);
            regions.current = regions.layout.figures();
        }
        "mex" => [regions.line_factor] = numbers(name, value)?,
        "pty" => {
            (regions.square, regions.plot_size) =
                (value.as_str().is_some_and(|kind| kind.starts_with('s')), PlotSize::WithinMargins)
        }
        "plt" => regions.plot_size = PlotSize::Shares(Rect::new(numbers(name, value)?)),
        "pin" => regions.plot_size = numbers(name, value).map(|[width, height]| PlotSize::Inches(width, height))?,
        "fig" | "fin" => {
            let centred = |[width, height]: [f64; 2]| regions.inner.centred(width, height).shares_of(regions.inner);
            let shares = if name == "fig" { Rect::new(numbers(name, value)?) } else { centred(numbers(name, value)?) };
            (regions.layout, regions.current, regions.fixed_figure) = (Layout::grid(1, 1, true), 1, Some(shares));
        }
        "mfg" => {
            let &[row, column, ..] = &value.integers()?[..] else { return Err(wrong_length(name)) };
            let (rows, columns) = (regions.layout.heights.len() as i32, regions.layout.widths.len() as i32);
            if !(1..=rows).contains(&row) || !(1..=columns).contains(&column) {
                bail!("parameter \"{}\" in \"mfg\" is out of range", if (1..=rows).contains(&row) { "j" } else { "i" });
            }
            regions.current = regions.layout.cells[((column - 1) * rows + row - 1) as usize].max(1);
            canvas.overlay = true;
        }
        _ => {
            let [rows, columns] = numbers(name, value)?;
            if ![rows, columns].iter().all(|side| (1.0..=MOST_FIGURES_ON_A_SIDE).contains(side)) {
                return Err(invalid(name));
            }
            canvas.set_layout(Layout::grid(rows as usize, columns as usize, name == "mfrow"));
        }
    }
    canvas.arrange();
    Ok(())
}

fn set(r: &Interp, name: &str, value: &Value) -> Result<()> {
    let mut style = with_canvas(r, |canvas| canvas.style)?;
    if parameters::set(r, &mut style, name, value)? {
        if name == "fg" {
            style.colour = style.foreground;
        }
        return with_canvas(r, |canvas| canvas.style = style);
    }
    with_device(r, |device| {
        match name {
            "xlog" | "ylog" | "xaxp" | "yaxp" | "usr" => set_coordinates(&mut device.canvas, name, value)?,
            "new" if value.as_flag() == Some(true) && device.canvas.page.is_none() => {
                warn("calling par(new=TRUE) with no plot")
            }
            "new" => device.canvas.overlay = value.as_flag().ok_or_else(|| invalid(name))?,
            _ if READ_ONLY.contains(&name) => warn(format!("graphical parameter \"{name}\" cannot be set")),
            _ if inert(name).is_some() => device.inert_parameters.set(name, value.clone()),
            _ if NAMES.split(' ').any(|known| known == name) => set_regions(&mut device.canvas, name, value)?,
            _ => warn(format!("\"{name}\" is not a graphical parameter")),
        }
        match name {
            "family" => check_family(value),
            "ljoin" if value.as_str() != Some("round") => warn("'ljoin' has no effect in yhat"),
            _ => {}
        }
        Ok(())
    })?
}

/// Draws with some parameters changed, and restores them afterwards even if drawing fails.
pub fn with_par<T>(r: &Interp, changes: impl IntoIterator<Item = Arg>, draw: impl FnOnce() -> Result<T>) -> Result<T> {
    let before = r.call("par", changes)?;
    let result = draw();
    r.call("par", args![before])?;
    result
}

declare!(
    builtin("par", "..., no.readonly = FALSE", par)
        .help("Gets or sets graphical parameters.", "old <- par(mfrow = c(1, 2)); par(old)"),
    builtin("devAskNewPage", "ask = NULL", |r, args| {
        let before = r.call("par", args!["ask"])?;
        let Some(ask) = args.optional("ask")? else { return Ok(before) };
        set(r, "ask", ask)?;
        args.invisibly(before)
    })
    .help("Gets or sets par(\"ask\"). Devices that write files never ask.", "devAskNewPage()"),
);
fn par(r: &Interp, args: &mut Args) -> Result {
    let query = |name: &str| with_device(r, |device| Value::from(get(device, name)));
    let mut requests = args.take_dots();
    match &requests[..] {
        [] => {
            let settable_only = args.flag("no.readonly")?;
            let names = NAMES.split(' ').filter(|name| !(settable_only && READ_ONLY.contains(name)));
            return names.map(|name| Ok((name, query(name)?))).collect::<Result<Record>>().map(Record::build);
        }
        [Arg { name: None, value, .. }] if value.is_list() || value.is_null() => requests = Arg::from_list(value),
        [Arg { name: None, value, .. }] if value.strings().len() == 1 => return query(&value.strings()[0]),
        _ => {}
    }
    let mut before = Record::new();
    for request in &requests {
        if request.name.is_some() {
            before.push(request.label(), query(request.label())?);
            set(r, request.label(), &request.value)?;
        } else if request.value.is_text() {
            request.value.strings().iter().try_for_each(|name| query(name).map(|value| before.push(name, value)))?;
        } else {
            warn("argument does not name a graphical parameter");
            before.push("", Value::Null);
        }
    }
    match &requests[..] {
        _ if requests.iter().any(|request| request.name.is_some()) => args.invisibly(before),
        [only] if !only.value.is_text() => Ok(Value::Null),
        _ => Ok(before.build()),
    }
}
