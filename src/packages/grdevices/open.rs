//! Opening devices, and copying a page from one to another.

use super::device::{Destination, Device, FileName, Format, cannot_write};
use super::devices::{add, current, described, open_default, select};
use super::{colours, new_figure, with_canvas};
use crate::canvas::{Canvas, Colour, Item, Point, Rect};
use crate::eval::prelude::*;
use std::path::{Path, PathBuf};

const MOST_INCHES: f64 = 2000.0;
const MOST_PIXELS: f64 = 2.5e8;

/// Fails now if a file could not be written later. A file that is already there is left as it is.
fn check_writable(path: &Path) -> Result<()> {
    let existed = path.symlink_metadata().is_ok();
    std::fs::File::options().append(true).create(true).open(path).map_err(|cause| cannot_write(path, &cause))?;
    if !existed {
        std::fs::remove_file(path)?;
    }
    Ok(())
}

pub(super) fn one_file(path: PathBuf) -> Result<Destination> {
    // The file is made at once, so that the next device chooses another name.
    std::fs::File::options().append(true).create(true).open(&path).map_err(|cause| cannot_write(&path, &cause))?;
    Ok(Destination::OneFile(path, Box::default()))
}

fn file_name(r: &Interp, args: &Args, parameter: &str) -> Result<FileName> {
    let mut pattern = args.text(parameter)?.to_owned();
    if pattern.starts_with('~') {
        pattern = r.call("path.expand", args![pattern])?.as_str().unwrap_or_default().to_owned();
    }
    let name = FileName { folder: std::env::current_dir()?, pattern };
    check_writable(&name.numbered(1))?;
    Ok(name)
}

fn size(args: &Args, per_inch: f64) -> Result<[f64; 2]> {
    let size = [args.real("width")? / per_inch, args.real("height")? / per_inch];
    if !size.iter().all(|&side| side > 0.0 && side <= MOST_INCHES) {
        bail!("invalid width or height: a page's sides must be above 0 and at most {MOST_INCHES} inches");
    }
    Ok(size)
}

fn canvas(r: &Interp, args: &Args, per_inch: f64) -> Result<Canvas> {
    let ([width, height], point_size) = (size(args, per_inch)?, args.real("pointsize")?);
    if !(point_size > 0.0 && point_size.is_finite()) {
        bail!("invalid 'pointsize' argument");
    }
    if let Some(family) = args.given("family") {
        crate::packages::graphics::check_family(family);
    }
    let background = colours(r, args.value("bg")?)?.first().copied();
    Ok(Canvas::new(width, height, point_size, background.unwrap_or(Colour::CLEAR)))
}

declare!(
    builtin(
        "png",
        "filename = \"Rplot%03d.png\", width = 480, height = 480, units = \"px\", pointsize = 12, bg = \"white\", \
         res = NA, family, type, antialias",
        bitmap
    )
    .invisible()
    .help("Draws to PNG files.", "png(tempfile()); plot(cars); dev.off()"),
    builtin(
        "jpeg",
        "filename = \"Rplot%03d.jpeg\", width = 480, height = 480, units = \"px\", pointsize = 12, quality = 75, \
         bg = \"white\", res = NA, family, type, antialias",
        bitmap
    )
    .invisible()
    .help("Draws to JPEG files.", "jpeg(tempfile()); plot(cars); dev.off()"),
);
fn bitmap(r: &Interp, args: &mut Args) -> Result {
    let given = args.value("res")?.as_real().filter(|resolution| !resolution.is_nan());
    let resolution = given.unwrap_or(72.0);
    let per_inch = match args.choice_of("units", &["in", "px", "cm", "mm"])? {
        "px" => resolution,
        _ if given.is_none() => bail!("'res' must be specified unless 'units = \"px\"'"),
        "in" => 1.0,
        "cm" => 2.54,
        _ => 25.4,
    };
    let canvas = canvas(r, args, per_inch)?;
    let [width, height] = [canvas.regions.device.width(), canvas.regions.device.height()].map(|side| side * resolution);
    if !(width.min(height) >= 0.5 && width.max(height) < 32768.0 && width * height <= MOST_PIXELS) {
        bail!("invalid size: an image has from 1 to 32767 pixels on a side, and at most 250 million in all");
    }
    let format =
        if args.name() == "png" { Format::Png } else { Format::Jpeg(args.integer("quality")?.clamp(1, 100) as u8) };
    add(
        r,
        Device::new(args.name(), canvas, resolution, Destination::EachPage(file_name(r, args, "filename")?, format)),
    )?;
    Ok(Value::Null)
}

declare!(
    builtin(
        "svg",
        "filename = \"Rplot%03d.svg\", width = 7, height = 7, pointsize = 12, onefile = FALSE, family, \
         bg = \"white\", antialias",
        |r, args| {
            let destination = Destination::EachPage(file_name(r, args, "filename")?, Format::Svg);
            add(r, Device::new("svg", canvas(r, args, 1.0)?, 72.0, destination)).map(|()| Value::Null)
        }
    )
    .invisible()
    .help("Draws to SVG files.", "svg(tempfile()); plot(cars); dev.off()"),
    builtin(
        "pdf",
        "file = if (onefile) \"Rplots.pdf\" else \"Rplot%03d.pdf\", width = 7, height = 7, onefile = TRUE, family, \
         title, fonts, version, paper, encoding, bg = \"transparent\", fg, pointsize = 12, pagecentre, colormodel, \
         useDingbats, useKerning, fillOddEven, compress",
        |r, args| pdf(r, args, "file")
    )
    .invisible()
    .help("Draws to a PDF file of many pages.", "pdf(tempfile()); plot(cars); dev.off()"),
    builtin(
        "cairo_pdf",
        "filename = \"Rplots.pdf\", width = 7, height = 7, pointsize = 12, onefile = TRUE, family, bg = \"white\", \
         antialias",
        |r, args| pdf(r, args, "filename")
    )
    .invisible()
    .help("The same as pdf.", "cairo_pdf(tempfile()); plot(cars); dev.off()"),
);
fn pdf(r: &Interp, args: &Args, parameter: &str) -> Result {
    let mut canvas = canvas(r, args, 1.0)?;
    canvas.whole_points = true;
    let usual = |name: &str, value: &Value| name == "paper" && value.as_str() == Some("special");
    for arg in args.supplied().iter().filter(|arg| ["paper", "fg", "colormodel", "title"].contains(&arg.label())) {
        if !usual(arg.label(), &arg.value) {
            warn(format!("'{}' has no effect in yhat", arg.label()));
        }
    }
    let destination = match args.optional(parameter)? {
        None => Destination::Nowhere,
        Some(_) if args.flag("onefile")? => one_file(file_name(r, args, parameter)?.numbered(1))?,
        Some(_) => Destination::EachPage(file_name(r, args, parameter)?, Format::Pdf),
    };
    add(r, Device::new(args.name(), canvas, 72.0, destination))?;
    Ok(Value::Null)
}

declare!(
    builtin("dev.new", "width = 7, height = 7, ...", new_window)
        .also("windows win.graph")
        .invisible()
        .help("Opens another default device.", "dev.new(); dev.off()"),
    builtin("x11", "display = \"\", width = 7, height = 7, ...", new_window)
        .also("X11")
        .invisible()
        .help("Opens another default device.", "x11(); dev.off()"),
    builtin("quartz", "title = \"\", width = 7, height = 7, ...", new_window)
        .invisible()
        .help("Opens another default device.", "quartz(); dev.off()"),
);
fn new_window(r: &Interp, args: &mut Args) -> Result {
    // The rest describe a window, and there is none.
    args.take_dots();
    let mut names = (0..).map(|n| if n == 0 { "Rplots.pdf".to_owned() } else { format!("Rplots{n}.pdf") });
    let file = names.find(|name| !Path::new(name).exists()).unwrap_or_default();
    open_default(r, size(args, 1.0)?, &file)?;
    Ok(Value::Null)
}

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
