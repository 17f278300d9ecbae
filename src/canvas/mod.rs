//! Pages, their layout and the devices that show them. Lengths are inches from the bottom left corner of the page.
//!
//! A [`Canvas`] holds the graphical parameters and records what is drawn as a [`Page`]; [`render`] replays a page.

mod annotate;
mod colour;
pub mod colour_spaces;
pub mod contour;
mod draw;
mod font;
pub mod geometry;
mod layout;
mod math;
mod page;
pub mod palettes;
mod regions;
pub mod render;
mod scale;
mod screens;
mod style;
mod symbols;
#[cfg(test)]
mod tests;
mod text;

pub use annotate::{Axis, MarginPlace, Side};
pub use colour::Colour;
pub use draw::{Canvas, Unit};
pub use font::{Face, Font, symbol_character};
pub use layout::{Extent, Layout};
pub use math::{Accent, Math};
pub use page::{Cap, Dashes, Item, Page, Pen, Point, Rect, Run};
pub use regions::{Margins, PlotSize, Regions};
pub use scale::Scale;
pub use screens::Screens;
pub use style::{Clipping, Role, Style};
pub use symbols::Mark;
pub use text::{Anchor, Label, Lettering, Typeset};
