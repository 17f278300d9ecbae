#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Vector arithmetic frees a large block and at once wants another. Fresh pages cost more than the arithmetic, so a
    // freed block of under a gibibyte (the unit is KiB) waits a few seconds before it goes back to the system.
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_immediate_size, 1 << 20);
    yhat::console::main()
}
