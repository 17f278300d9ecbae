//! Copying a page to another device, or to the system's viewer.

use super::devices::{current, described, select};
use super::{new_figure, with_canvas};
use crate::canvas::{Colour, Item, Point, Rect};
use crate::eval::prelude::*;
use crate::packages::graphics::Options;

declare!(
    builtin("dev.copy", "device, ..., which = dev.next()", |r, args| {
        let open = args.has("device").then(|| args.function("device")).transpose()?;
        let which = args.count("which")?;
        copy(r, &|| {
            open.as_ref().map_or_else(|| Ok(select(r, which).into()), |open| r.apply(open, args.dots().to_vec()))
        })?;
        Ok(described(r, Some(current(r))))
    })
    .help("Copies the page to another device.", "plot(cars); dev.copy(png, tempfile()); dev.off()"),
    builtin("dev.print", "device = pdf, ...", |r, args| {
        copy_and_close(r, &|| r.apply(&args.function("device")?, args.dots().to_vec()))
    })
    .help("Copies the page to a file.", "plot(cars); dev.print(pdf, tempfile())"),
    builtin("dev.copy2pdf", "...", |r, args| copy_and_close(r, &|| r.call("pdf", args.dots().to_vec())))
        .help("Copies the page to a PDF file.", "plot(cars); dev.copy2pdf(file = tempfile())"),
    builtin("dev.copy2eps", "file = \"Rplot.eps\", ...", |r, args| {
        let ([width, height], given) = (
            with_canvas(r, |canvas| canvas.regions.device).map(|page| [page.width(), page.height()])?,
            Options::all(args),
        );
        let options = given.or("file", args.value("file")?).or("width", width).or("height", height);
        copy_and_close(r, &|| options.call(r, "postscript", []))
    })
    .help("Copies the page to an EPS file.", "plot(cars); dev.copy2eps(file = tempfile())"),
);
fn copy_and_close(r: &Interp, open: &dyn Fn() -> Result) -> Result {
    let source = current(r);
    copy(r, open)?;
    r.call("dev.off", [])?;
    Ok(described(r, select(r, source)))
}

/// Stretches the current page to fit the device that `open` makes current.
fn copy(r: &Interp, open: &dyn Fn() -> Result) -> Result<()> {
    if current(r) == 1 {
        bail!("cannot copy from the null device");
    }
    let source = with_canvas(r, |canvas| canvas.clone())?;
    open()?;
    let Some(page) = &source.page else { return Ok(()) };
    new_figure(r)?;
    with_canvas(r, |canvas| {
        let (from, to) = (page.bounds(), canvas.regions.device);
        let stretch = |point: &mut Point| *point = to.at(point.x / from.width(), point.y / from.height());
        let shrink = (to.width() / from.width()).min(to.height() / from.height());
        let mut items = page.items.clone();
        for item in &mut items {
            match item {
                Item::Clip(region) => *region = to.part(region.shares_of(from)),
                Item::Line { points, .. } | Item::Polygon { points, .. } => points.iter_mut().for_each(stretch),
                Item::Circle { centre, radius, .. } => {
                    stretch(centre);
                    *radius *= shrink;
                }
                Item::Text(run) => {
                    let half = Point::polar(run.font.width(&run.text) / 2.0, run.degrees.to_radians());
                    let mut middle = run.start + half;
                    stretch(&mut middle);
                    (run.start, run.font.size) = (middle - half * shrink, run.font.size * shrink);
                }
            }
        }
        let stretched = |region: Rect| to.part(region.shares_of(from));
        (canvas.regions.figure, canvas.regions.plot) =
            (stretched(source.regions.figure), stretched(source.regions.plot));
        canvas.scales = source.scales;
        canvas.page.iter_mut().for_each(|copy| copy.items.append(&mut items));
    })
}

declare!(builtin("show.figure", "", show_figure).invisible().help(
    "Opens the current page in the system's image viewer, and returns its file.",
    "if (interactive()) show.figure()"
));
fn show_figure(r: &Interp, _: &mut Args) -> Result {
    let Some(page) = with_canvas(r, |canvas| canvas.page.clone())? else { bail!("plot.new has not been called yet") };
    let file = tempfile::Builder::new().prefix("yhat-figure-").suffix(".png").disable_cleanup(true).tempfile()?;
    std::fs::write(file.path(), crate::canvas::render::pixels(&page, 120.0, Colour::WHITE)?.png()?)?;
    let viewer = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    if let Err(cause) = std::process::Command::new(viewer).arg(file.path()).spawn() {
        r.note(format!("The figure is in {}, but {viewer} could not be started: {cause}", file.path().display()));
    }
    Ok(file.path().display().to_string().into())
}
