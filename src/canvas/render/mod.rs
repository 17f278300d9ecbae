//! Turns a page into pixels, SVG or PDF. All replay the same display list through plotters.

mod outline;
mod pdf;
mod raster;
mod replay;
mod svg;

pub use pdf::Document;
pub use raster::{Pixels, pixels};
pub use svg::svg;
