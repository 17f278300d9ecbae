//! Regular time series as data for regression: their calendar, windows, lags and plots, but no models.

mod alignment;
mod calendar;
mod methods;
mod plots;
mod windows;
