//! The neuralnet package: networks of any depth, trained by resilient backpropagation.

mod fit;
mod functions;
mod plot;
mod predict;
mod variables;
