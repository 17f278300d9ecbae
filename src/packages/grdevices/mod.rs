//! R's grDevices: devices, colours, and the calculations that plots share.

mod colours;
mod coordinates;
mod copy;
mod device;
mod devices;
mod open;
mod palettes;
mod summaries;

pub use colours::colours;
pub use coordinates::{Coordinates, finite_range, positions};
pub use device::Device;
pub use devices::{
    DefaultDevice, Figure, new_figure, set_default_device, set_default_size, take_figures, with_canvas, with_device,
};
pub use summaries::{BoxSummary, class_count};
