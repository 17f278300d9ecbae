//! `lda` and `qda`.

mod fit;
mod methods;
mod plots;
mod training;
