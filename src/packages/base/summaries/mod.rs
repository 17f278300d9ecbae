//! `summary` of vectors, data frames and tables.

mod frames;
mod tables;
mod vectors;
