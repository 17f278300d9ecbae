//! Handing a method's `...` on to the function that does the work.

use crate::value::Arg;

/// The `leading` arguments, the user's `dots`, and those `defaults` that the user did not name.
pub fn with_defaults(mut leading: Vec<Arg>, dots: &[Arg], defaults: Vec<Arg>) -> Vec<Arg> {
    leading.extend_from_slice(dots);
    leading.extend(defaults.into_iter().filter(|default| dots.iter().all(|arg| arg.name != default.name)));
    leading
}
