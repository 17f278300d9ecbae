//! Regular time series as data for regression: their calendar, windows, lags and plots, and correlated errors.

mod alignment;
mod autoregression;
mod calendar;
mod lag_plot;
mod methods;
mod plots;
mod processes;
mod seasons;
mod windows;
