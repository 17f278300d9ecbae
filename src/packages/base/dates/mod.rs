//! Dates, instants (`POSIXct` and `POSIXlt`) and durations (`difftime`).

mod arithmetic;
mod convert;
mod durations;
mod fields;
mod parse;
mod periods;
mod spellings;
mod text;
mod times;
mod vectors;
