//! Making, ordering, matching and testing vectors.

mod all_equal;
mod bins;
mod combinations;
mod combining;
mod duplicates;
mod logic;
mod matching;
mod missing;
pub mod objects;
mod ranks;
mod repeating;
mod runs;
mod sequences;
mod sets;
mod skeletons;
mod sorting;
mod which;
