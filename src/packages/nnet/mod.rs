//! The nnet package: networks with one hidden layer, and multinomial regression.

mod classes;
mod fit;
mod methods;
mod multinomial;
mod multinomial_summary;
mod selection;
mod wiring;
