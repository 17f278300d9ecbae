//! Smooth curves and surfaces through data.

mod loess;
mod loess_report;
mod resistant;
mod scatter;
mod spline;
