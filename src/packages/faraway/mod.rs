//! The functions of the faraway package, which goes with Faraway (2014), *Linear Models with R*.

mod plots;
mod summaries;
