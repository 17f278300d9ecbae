//! The binary: tunes the allocator and hands over to the console.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Vector arithmetic frees a large block and at once wants another. Fresh pages cost more than the arithmetic, so a
    // freed block of under a gibibyte (the unit is KiB) waits a few seconds before it goes back to the system.
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_immediate_size, 1 << 20);
    #[cfg(target_os = "linux")]
    start_on_small_pages();
    yhat::console::main()
}

/// A short script touches little of the first few mebibytes of the heap, but would pay for each as a huge page. A stretch
/// that is first touched with huge pages off keeps its small ones.
#[cfg(target_os = "linux")]
fn start_on_small_pages() {
    use nix::sys::prctl::{get_thp_disable, set_thp_disable};
    if get_thp_disable() == Ok(false) && set_thp_disable(true).is_ok() {
        let mut start = Vec::<u8>::with_capacity(8 << 20);
        start.spare_capacity_mut().iter_mut().step_by(1 << 20).for_each(|byte| _ = byte.write(1));
        std::hint::black_box(start);
        _ = set_thp_disable(false);
    }
}
