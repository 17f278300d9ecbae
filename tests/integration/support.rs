//! Running yhat as a user would, or in this process.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::sync::Mutex;

use yhat::console::Session;
use yhat::eval::Host;

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files under a folder whose names end so, in order.
pub fn files(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let all = paths.into_iter().flat_map(|path| if path.is_dir() { files(&path, ending) } else { vec![path] });
    all.filter(|path| path.to_string_lossy().ends_with(ending)).collect()
}

pub fn copy_folder(from: &Path, to: &Path) {
    for file in files(from, "") {
        let copy = to.join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(&file, copy).unwrap();
    }
}

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The binary, set to work in `folder`.
pub fn yhat_in(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_yhat"));
    command.current_dir(folder).env("HOME", folder).stdin(Stdio::null());
    command
}

pub fn outcome(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Outcome { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// Runs code as a script in a folder of its own.
pub fn run(code: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("script.R"), code).unwrap();
    outcome(yhat_in(folder.path()).arg("script.R"))
}

/// Checks the items on all cores, and fails with every complaint.
pub fn check_all<T: Sync>(items: &[T], complaint: impl Fn(&T) -> Option<String> + Sync) {
    assert!(!items.is_empty());
    let (queue, complaints) = (Mutex::new(items.iter()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                let found: Vec<String> = std::iter::from_fn(next).filter_map(&complaint).collect();
                complaints.lock().unwrap().extend(found);
            });
        }
    });
    let complaints = complaints.into_inner().unwrap();
    assert!(complaints.is_empty(), "{} of {} failed:\n{}", complaints.len(), items.len(), complaints.join("\n"));
}

struct Silence;

impl Host for Silence {
    fn write(&self, _: &str) {}

    fn write_error(&self, _: &str) {}
}

/// Works with a session on a thread of its own.
pub fn with_session<T: Send>(work: impl FnOnce(&Session) -> T + Send) -> T {
    let thread = std::thread::Builder::new().stack_size(64 << 20);
    std::thread::scope(|scope| {
        thread.spawn_scoped(scope, || work(&Session::new(Rc::new(Silence)))).unwrap().join().unwrap()
    })
}
