//! Turns a page into pixels, SVG, PDF or PostScript. All replay the same display list through plotters.

mod encode;
mod outline;
mod pdf;
mod postscript;
mod raster;
mod replay;
mod svg;

pub use pdf::Document;
pub use postscript::postscript;
pub use raster::{Pixels, pixels};
pub use svg::svg;
