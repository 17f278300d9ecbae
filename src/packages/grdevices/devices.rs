//! The list of open devices, and the default one.

use super::device::{Destination, Device, cannot_write};
use crate::canvas::{Canvas, Colour, Page};
use crate::eval::prelude::*;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Where figures go when a program opens no device of its own.
#[derive(Clone, Default)]
pub enum DefaultDevice {
    /// `Rplots.pdf`.
    #[default]
    Pdf,
    /// `plot001.png` and so on, in this folder.
    Folder(PathBuf),
    /// Nothing is written; [`take_figures`] gives the pages.
    Recording,
}

/// A page of a recording device.
pub struct Figure {
    /// Counted from 1.
    pub number: usize,
    /// False if an earlier state of this page has been taken before.
    pub is_new: bool,
    pub page: Page,
}

const NULL_DEVICE: usize = 1;
const MOST_DEVICES: usize = 64;
const FOLDER_RESOLUTION: f64 = 120.0;

#[derive(Default)]
struct Devices {
    open: BTreeMap<usize, Device>,
    current: Option<usize>,
    default: DefaultDevice,
    default_size: Option<[f64; 2]>,
    /// How many pages the default devices have begun.
    figures: usize,
    recorded: Vec<Figure>,
    closes_at_exit: bool,
}

fn with_devices<T>(r: &Interp, work: impl FnOnce(&mut Devices) -> T) -> T {
    work(&mut r.state::<RefCell<Devices>>().borrow_mut())
}

pub fn set_default_device(r: &Interp, default: DefaultDevice) {
    with_devices(r, |devices| devices.default = default);
}

/// Sets the width and height, in inches, of default devices that open from now on.
pub fn set_default_size(r: &Interp, size: [f64; 2]) {
    with_devices(r, |devices| devices.default_size = Some(size));
}

/// The pages of recording devices that are new or have changed since the last call, in order.
pub fn take_figures(r: &Interp) -> Vec<Figure> {
    with_devices(r, |Devices { open, recorded, .. }| {
        recorded.extend(open.values_mut().filter_map(untaken_figure));
        recorded.sort_by_key(|figure| figure.number);
        std::mem::take(recorded)
    })
}

fn untaken_figure(device: &mut Device) -> Option<Figure> {
    let page = device.canvas.page.as_ref().filter(|_| matches!(device.destination, Destination::Console))?;
    let before = device.items_taken.replace(page.items.len());
    (before != device.items_taken).then(|| Figure {
        number: device.page_number,
        is_new: before.is_none(),
        page: page.clone(),
    })
}

/// Works on the current device, opening the default one if there is none. `work` must not call back into R.
pub fn with_device<T>(r: &Interp, work: impl FnOnce(&mut Device) -> T) -> Result<T> {
    if current(r) == NULL_DEVICE {
        open_default(r, with_devices(r, |devices| devices.default_size.unwrap_or([7.0; 2])), "Rplots.pdf")?;
    }
    let result = with_devices(r, |devices| devices.open.get_mut(&devices.current?).map(work));
    result.ok_or_else(|| Error::new("no active device"))
}

pub fn with_canvas<T>(r: &Interp, work: impl FnOnce(&mut Canvas) -> T) -> Result<T> {
    with_device(r, |device| work(&mut device.canvas))
}

/// R's `plot.new`.
pub fn new_figure(r: &Interp) -> Result<()> {
    if with_canvas(r, |canvas| canvas.next_figure_starts_page())? {
        with_devices(r, Devices::turn_page)?;
    } else {
        with_canvas(r, Canvas::next_figure)?;
    }
    with_canvas(r, |canvas| canvas.regions.fault())?.map_or(Ok(()), |fault| Err(Error::new(fault)))
}

impl Devices {
    fn turn_page(&mut self) -> Result<()> {
        let Some(device) = self.current.and_then(|number| self.open.get_mut(&number)) else { return Ok(()) };
        self.recorded.extend(untaken_figure(device));
        let saved = device.canvas.next_figure().map_or(Ok(()), |page| device.save(&page));
        let is_default = matches!(device.destination, Destination::Console | Destination::Folder(_));
        self.figures += usize::from(is_default);
        device.page_number = if is_default { self.figures } else { device.page_number + 1 };
        device.items_taken = None;
        saved
    }

    fn after(&self, number: usize) -> Option<usize> {
        self.open.keys().find(|&&other| other > number).or(self.open.keys().next()).copied()
    }

    fn before(&self, number: usize) -> Option<usize> {
        self.open.keys().rfind(|&&other| other < number).or(self.open.keys().next_back()).copied()
    }

    fn close(&mut self, number: usize) -> Result<()> {
        let Some(mut device) = self.open.remove(&number) else { return Ok(()) };
        self.recorded.extend(untaken_figure(&mut device));
        if self.current == Some(number) {
            self.current = self.after(number);
        }
        device.close()
    }
}

pub(super) fn current(r: &Interp) -> usize {
    with_devices(r, |devices| devices.current.unwrap_or(NULL_DEVICE))
}

pub(super) fn add(r: &Interp, device: Device) -> Result<()> {
    with_devices(r, |devices| {
        let Some(number) = (2..=MOST_DEVICES).find(|number| !devices.open.contains_key(number)) else {
            bail!("too many open devices");
        };
        devices.open.insert(number, device);
        devices.current = Some(number);
        if !std::mem::replace(&mut devices.closes_at_exit, true) {
            r.at_exit(close_all);
        }
        Ok(())
    })
}

/// Opens a default device of this size, which writes to `file` if it is a PDF.
pub(super) fn open_default(r: &Interp, [width, height]: [f64; 2], file: &str) -> Result<()> {
    let (destination, resolution) = match with_devices(r, |devices| devices.default.clone()) {
        DefaultDevice::Pdf => (super::open::one_file(std::path::absolute(file)?)?, 72.0),
        DefaultDevice::Recording => (Destination::Console, 72.0),
        DefaultDevice::Folder(folder) => {
            std::fs::create_dir_all(&folder).map_err(|cause| cannot_write(&folder, &cause))?;
            (Destination::Folder(std::path::absolute(folder)?), FOLDER_RESOLUTION)
        }
    };
    // Whatever it writes, it measures text as the PDF device does, so that a script prints the same.
    let mut canvas = Canvas::new(width, height, 12.0, Colour::CLEAR);
    canvas.whole_points = true;
    add(r, Device::new("pdf", canvas, resolution, destination))
}

/// Closes every device, even if one of them cannot be saved.
fn close_all(r: &Interp) -> Result<()> {
    with_devices(r, |devices| (2..=MOST_DEVICES).map(|number| devices.close(number)).fold(Ok(()), Result::and))
}

/// A device's number, named after its kind.
pub(super) fn described(r: &Interp, number: Option<usize>) -> Value {
    let name = with_devices(r, |devices| devices.open.get(&number?).map(|device| device.name));
    Value::from(number.unwrap_or(NULL_DEVICE)).with_names(name.unwrap_or("null device"))
}

pub(super) fn select(r: &Interp, number: usize) -> Option<usize> {
    with_devices(r, |devices| {
        devices.current = devices.after(number.saturating_sub(1));
        devices.current
    })
}

declare!(
    builtin("dev.cur", "", |r, _| Ok(described(r, Some(current(r)))))
        .help("The number of the current device.", "dev.cur()"),
    builtin("dev.list", "", |r, _| {
        let (numbers, names): (Vec<i32>, Vec<&str>) = with_devices(r, |devices| {
            devices.open.iter().map(|(&number, device)| (number as i32, device.name)).unzip()
        });
        Ok(if numbers.is_empty() { Value::Null } else { Value::from(numbers).with_names(names) })
    })
    .help("The numbers of the open devices.", "dev.list()"),
    builtin("dev.next", "which = dev.cur()", |r, args| {
        let (from, step) =
            (args.count("which")?, if args.name() == "dev.next" { Devices::after } else { Devices::before });
        Ok(described(r, with_devices(r, |devices| step(devices, from))))
    })
    .also("dev.prev")
    .help("The open device after or before another.", "dev.next()"),
    builtin("dev.set", "which = dev.next()", |r, args| Ok(described(r, select(r, args.count("which")?))))
        .help("Makes a device the current one.", "pdf(NULL); dev.set(2); dev.off()"),
    builtin("dev.off", "which = dev.cur()", |r, args| {
        let number = args.count("which")?;
        if number == NULL_DEVICE {
            bail!("cannot shut down device 1 (the null device)");
        }
        with_devices(r, |devices| devices.close(number))?;
        Ok(described(r, Some(current(r))))
    })
    .help("Closes a device and finishes its file.", "pdf(NULL); plot(1:3); dev.off()"),
    builtin("graphics.off", "", |r, _| close_all(r).map(|()| Value::Null))
        .invisible()
        .help("Closes all devices.", "graphics.off()"),
    builtin("dev.size", "units = c(\"in\", \"cm\", \"px\")", |r, args| {
        let (size, resolution) = with_device(r, |device| (device.canvas.regions.device, device.resolution))?;
        let per_inch = match args.choice("units")? {
            "in" => 1.0,
            "cm" => 2.54,
            _ => resolution,
        };
        Ok([size.width() * per_inch, size.height() * per_inch].into())
    })
    .help("The width and height of the current device.", "dev.size()"),
    builtin("dev.interactive", "orNone = FALSE", |_, _| Ok(false.into()))
        .help("Whether the device is a window, which it never is.", "dev.interactive()"),
    builtin("dev.hold", "level = 1L", |_, _| Ok(0.into()))
        .also("dev.flush")
        .invisible()
        .help("The level of holding, which is 0 on devices that write files.", "dev.hold()"),
);
