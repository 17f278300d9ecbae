//! Classical tests. Each result is a list of class `htest`.

mod association;
mod counts;
mod fisher;
mod goodness;
mod groups;
mod means;
mod multiple;
mod power;
mod printing;
mod proportions;
mod samples;
mod scale;
mod strata;
mod wilcoxon;

pub use samples::named;
