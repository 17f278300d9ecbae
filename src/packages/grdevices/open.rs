//! Opening devices.

use super::colours;
use super::device::{Destination, Device, FileName, Format, cannot_write};
use super::devices::{add, open_default};
use crate::canvas::{Canvas, Colour};
use crate::eval::prelude::*;
use crate::packages::graphics::Options;
use std::cell::Cell;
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

fn file_named(r: &Interp, pattern: &str) -> Result<FileName> {
    let mut pattern = pattern.to_owned();
    if pattern.starts_with('~') {
        pattern = r.call("path.expand", args![pattern])?.as_str().unwrap_or_default().to_owned();
    }
    let name = FileName { folder: std::env::current_dir()?, pattern };
    check_writable(&name.numbered(1))?;
    Ok(name)
}

fn size(args: &Args, per_inch: f64) -> Result<[f64; 2]> {
    checked([args.real("width")? / per_inch, args.real("height")? / per_inch])
}

fn checked(size: [f64; 2]) -> Result<[f64; 2]> {
    if !size.iter().all(|&side| side > 0.0 && side <= MOST_INCHES) {
        bail!("invalid width or height: a page's sides must be above 0 and at most {MOST_INCHES} inches");
    }
    Ok(size)
}

fn canvas(r: &Interp, args: &Args, [width, height]: [f64; 2]) -> Result<Canvas> {
    let point_size = args.real("pointsize")?;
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
    builtin(
        "bmp",
        "filename = \"Rplot%03d.bmp\", width = 480, height = 480, units = \"px\", pointsize = 12, bg = \"white\", \
         res = NA, family, type, antialias",
        bitmap
    )
    .invisible()
    .help("Draws to Windows bitmap files.", "bmp(tempfile()); plot(cars); dev.off()"),
    builtin(
        "tiff",
        "filename = \"Rplot%03d.tiff\", width = 480, height = 480, units = \"px\", pointsize = 12, \
         compression = \"none\", bg = \"white\", res = NA, family, type, antialias",
        bitmap
    )
    .invisible()
    .help("Draws to TIFF files.", "tiff(tempfile()); plot(cars); dev.off()"),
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
    let canvas = canvas(r, args, size(args, per_inch)?)?;
    let [width, height] = [canvas.regions.device.width(), canvas.regions.device.height()].map(|side| side * resolution);
    if !(width.min(height) >= 0.5 && width.max(height) < 32768.0 && width * height <= MOST_PIXELS) {
        bail!("invalid size: an image has from 1 to 32767 pixels on a side, and at most 250 million in all");
    }
    let format = match args.name() {
        "png" => Format::Png,
        "bmp" => Format::Bmp,
        "tiff" => Format::Tiff(args.text("compression")? != "none"),
        _ => Format::Jpeg(args.integer("quality")?.clamp(1, 100) as u8),
    };
    add(
        r,
        Device::new(
            args.name(),
            canvas,
            resolution,
            Destination::EachPage(file_named(r, args.text("filename")?)?, format),
        ),
    )?;
    Ok(Value::Null)
}

declare!(
    builtin(
        "svg",
        "filename = \"Rplot%03d.svg\", width = 7, height = 7, pointsize = 12, onefile = FALSE, family, \
         bg = \"white\", antialias",
        |r, args| {
            let destination = Destination::EachPage(file_named(r, args.text("filename")?)?, Format::Svg);
            add(r, Device::new("svg", canvas(r, args, size(args, 1.0)?)?, 72.0, destination)).map(|()| Value::Null)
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
    let mut canvas = canvas(r, args, size(args, 1.0)?)?;
    canvas.whole_points = true;
    warn_of_print_settings(args);
    let destination = match args.optional(parameter)? {
        None => Destination::Nowhere,
        Some(_) if args.flag("onefile")? => one_file(file_named(r, args.text(parameter)?)?.numbered(1))?,
        Some(_) => Destination::EachPage(file_named(r, args.text(parameter)?)?, Format::Pdf),
    };
    add(r, Device::new(args.name(), canvas, 72.0, destination))?;
    Ok(Value::Null)
}

fn warn_of_print_settings(args: &Args) {
    let usual = |name: &str, value: &Value| name == "paper" && value.as_str() == Some("special");
    for arg in args.supplied().iter().filter(|arg| ["paper", "fg", "colormodel", "title"].contains(&arg.label())) {
        if !usual(arg.label(), &arg.value) {
            warn(format!("'{}' has no effect in yhat", arg.label()));
        }
    }
}

/// Whether `setEPS` has made single square pages the default of `postscript`.
#[derive(Default)]
struct Encapsulated(Cell<bool>);

declare!(
    builtin(
        "postscript",
        "file, onefile, family, title, fonts, encoding, bg = \"transparent\", fg, width = 0, height = 0, horizontal, \
         pointsize = 12, paper, pagecentre, colormodel, useKerning, fillOddEven",
        postscript
    )
    .invisible()
    .help("Draws to a PostScript file.", "postscript(tempfile()); plot(cars); dev.off()"),
    builtin("setEPS", "", |r, args| {
        r.state::<Encapsulated>().0.set(args.name() == "setEPS");
        Ok(Value::Null)
    })
    .also("setPS")
    .invisible()
    .help("Chooses the defaults of postscript: figures to place in a document, or pages to print.", "setPS()"),
    builtin(
        "win.metafile",
        "filename = \"Rplot%03d.wmf\", width = 7, height = 7, pointsize = 12, family",
        |r, args| {
            let asked = Some(args.text("filename")?).filter(|name| !name.is_empty()).unwrap_or("Rplot%03d");
            let file = format!("{asked}.svg");
            r.note(format!("yhat writes no metafiles. The figure goes to {file}, which Word and PowerPoint can place"));
            Options::all(args).with("filename", file).call(r, "svg", [])
        }
    )
    .invisible()
    .help("Draws to SVG files, in place of Windows metafiles.", "win.metafile(tempfile()); plot(cars); dev.off()"),
);
fn postscript(r: &Interp, args: &mut Args) -> Result {
    const WITHIN_A4: [f64; 2] = [210.0 / 25.4 - 0.5, 297.0 / 25.4 - 0.5];
    let (is_figure, options) = (r.state::<Encapsulated>().0.get(), Options::all(args));
    let [width, height] = match WITHIN_A4 {
        _ if is_figure => [7.0; 2],
        [short, long] if options.flag("horizontal", true) => [long, short],
        upright => upright,
    };
    let side = |name: &str, usual: f64| args.real(name).map(|given| if given == 0.0 { usual } else { given });
    let mut canvas = canvas(r, args, checked([side("width", width)?, side("height", height)?])?)?;
    canvas.whole_points = true;
    warn_of_print_settings(args);
    let is_one_file = options.flag("onefile", !is_figure);
    let usual = if is_one_file { "Rplots.ps" } else { "Rplot%03d.ps" };
    let name = file_named(r, if args.has("file") { args.text("file")? } else { usual })?;
    let destination = if is_one_file {
        Destination::PostScript(name.numbered(1), Vec::new())
    } else {
        Destination::EachPage(name, Format::PostScript)
    };
    add(r, Device::new("postscript", canvas, 72.0, destination)).map(|()| Value::Null)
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
