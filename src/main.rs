//! The binary: tunes the allocator and hands over to the console.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Vector arithmetic frees a large block and at once wants another. Fresh pages cost more than the arithmetic, so a
    // freed block of under a gibibyte (the unit is KiB) waits a few seconds before it goes back to the system.
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_immediate_size, 1 << 20);
    #[cfg(target_os = "linux")]
    choose_page_sizes();
    yhat::console::main()
}

#[cfg(target_os = "linux")]
fn choose_page_sizes() {
    use nix::sys::prctl::{get_thp_disable, set_thp_disable};
    if get_thp_disable() == Ok(false) && set_thp_disable(true).is_ok() && !host_reclaims_huge_pages() {
        // A short script touches little of the first few mebibytes of the heap, but would pay for each as a huge page.
        // A stretch that is first touched with huge pages off keeps its small ones.
        let mut start = Vec::<u8>::with_capacity(8 << 20);
        start.spare_capacity_mut().iter_mut().step_by(1 << 20).for_each(|byte| _ = byte.write(1));
        std::hint::black_box(start);
        _ = set_thp_disable(false);
    }
}

/// Some virtual machines hand every free huge page back to their host, and getting one again costs twice as much as
/// the same memory in small pages.
#[cfg(target_os = "linux")]
fn host_reclaims_huge_pages() -> bool {
    const HUGE_PAGE_ORDER: u32 = 9;
    let order = std::fs::read_to_string("/sys/module/page_reporting/parameters/page_reporting_order");
    order.is_ok_and(|order| order.trim().parse().is_ok_and(|order: u32| order <= HUGE_PAGE_ORDER))
}
