//! The packages that yhat has.

use super::{absent, datasets};
use crate::eval::{Library, Package};

const fn attached(name: &'static str, module: &'static str) -> Package {
    Package { name, module, is_default: true, depends: &[] }
}

const fn optional(name: &'static str, module: &'static str, depends: &'static [&'static str]) -> Package {
    Package { name, module, is_default: false, depends }
}

pub static LIBRARY: Library = Library {
    packages: &[
        attached("stats", "stats"),
        attached("graphics", "graphics"),
        attached("grDevices", "grdevices"),
        attached("utils", "utils"),
        attached("datasets", "datasets"),
        attached("methods", "methods"),
        attached("base", "base"),
        optional("MASS", "mass", &[]),
        optional("quantreg", "quantreg", &[]),
        optional("lars", "lars", &[]),
        optional("nnet", "nnet", &[]),
        optional("car", "car", &["carData"]),
        optional("carData", "cardata", &[]),
        optional("neuralnet", "neuralnet", &[]),
        optional("glmnet", "glmnet", &["Matrix"]),
        optional("Matrix", "matrix", &[]),
        optional("leaps", "leaps", &[]),
        optional("splines", "splines", &[]),
        optional("pls", "pls", &[]),
        optional("boot", "boot", &[]),
        optional("class", "class", &[]),
        optional("mvtnorm", "mvtnorm", &[]),
        optional("lmtest", "lmtest", &[]),
        optional("faraway", "faraway", &[]),
        optional("ISLR", "islr", &[]),
        optional("ISLR2", "islr2", &[]),
        optional("readxl", "readxl", &[]),
        optional("knitr", "knitr", &[]),
        optional("tools", "tools", &[]),
    ],
    dataset: datasets::find,
    explain_absence: absent::explain,
};
