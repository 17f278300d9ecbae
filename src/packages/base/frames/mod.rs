//! Data frames: making, indexing, combining and reshaping them.

mod aggregate;
mod bind;
mod columns;
mod construct;
mod convert;
mod extract;
mod grid;
mod groups;
mod head;
mod matrices;
mod merge;
mod missing;
mod operators;
mod replace;
mod reshape;
mod row_names;
mod split;
mod stack;
mod subset;

pub use bind::bind_rows;
pub use columns::{frame_of, select_column_rows, select_rows};
pub use convert::as_data_frame;
pub use grid::grid_positions;
pub use matrices::as_matrix;
pub use missing::complete_cases;
