//! Refusals that keep a huge request from ending the process.

use std::sync::OnceLock;

use super::{Result, bail};

const STACK_RESERVE: usize = 256 << 10;
/// Smaller requests are not worth a question to the system.
const SMALL_BYTES: f64 = (256 << 20) as f64;

/// Fails when recursion nears the end of the stack. Call it in every function that recurses over a user's value.
#[inline]
pub fn check_stack() -> Result<()> {
    if stacker::remaining_stack().is_some_and(|left| left < STACK_RESERVE) {
        bail!("evaluation nested too deeply: infinite recursion, or a list or expression with too many levels");
    }
    Ok(())
}

/// For recursion that cannot fail, such as freeing a list.
pub(super) fn with_enough_stack(work: impl FnOnce()) {
    stacker::maybe_grow(STACK_RESERVE / 4, 8 << 20, work);
}

/// Checks, before a vector is made, that `len` elements of type `T` fit in memory. `len` is a double so that a
/// product of extents cannot overflow.
#[inline]
pub fn check_length<T>(len: f64) -> Result<usize> {
    if len.is_nan() || len < 0.0 {
        bail!("invalid length: it must be zero or more");
    }
    let bytes = len * size_of::<T>() as f64;
    if bytes > SMALL_BYTES && (bytes > memory_size() || !can_reserve(bytes as usize)) {
        bail!("cannot allocate vector of size {:.1} Gb", bytes / f64::from(1 << 30));
    }
    Ok(len as usize)
}

fn can_reserve(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let granted = probe.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(probe);
    granted
}

/// The machine's memory, where the system tells: it would promise far more, and end the process on its use.
fn memory_size() -> f64 {
    static BYTES: OnceLock<f64> = OnceLock::new();
    let read = || {
        let report = std::fs::read_to_string("/proc/meminfo").ok()?;
        Some(1024.0 * report.strip_prefix("MemTotal:")?.split_whitespace().next()?.parse::<f64>().ok()?)
    };
    *BYTES.get_or_init(|| read().unwrap_or(64e9))
}
