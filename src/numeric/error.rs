//! Why a numerical routine stopped, and the interrupt flag that long loops poll.

use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// The problem cannot be solved; the text is shown to the user.
    Invalid(String),
    Interrupted,
}

impl Failure {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }
}

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Asks running work to stop (Ctrl-C), or withdraws the request once it has.
pub fn set_interrupted(interrupted: bool) {
    INTERRUPTED.store(interrupted, Ordering::Relaxed);
}

/// Call this once per iteration of anything that can run for a second.
#[inline]
pub fn check_interrupt() -> Result<(), Failure> {
    if INTERRUPTED.load(Ordering::Relaxed) { Err(Failure::Interrupted) } else { Ok(()) }
}
