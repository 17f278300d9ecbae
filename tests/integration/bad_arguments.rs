//! Whatever a builtin is given, it answers with a value or an R error: no panic, no crash and no endless wait.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::{Duration, Instant};

use yhat::eval::Entry;

use crate::support::{check_all, project, with_session, yhat_in};

/// Their proper work is to end the program, wait, loop, jump, leave the folder or start another program.
const NOT_CALLED: &str = "quit q Sys.sleep repeat while break next return setwd sink show.figure example";
const PATIENCE: Duration = Duration::from_secs(60);

/// The package, the name, the class of a method, and the example: what `bad_arguments.R` takes.
type Task = [&'static str; 4];

fn task(entry: &Entry) -> Task {
    let (name, declaration) = (entry.name.as_str(), entry.declaration);
    let class = name.split_once('.').filter(|_| declaration.example.is_empty()).map_or("", |(_, class)| class);
    [entry.package.name, name, class, declaration.example]
}

/// Each builtin has a process and a folder of its own. A failure gives the last attempt and what came of it.
fn complaint(task: &Task) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    let (work, log) = (folder.path().join("work"), folder.path().join("log"));
    fs::create_dir(&work).unwrap();
    let mut command = yhat_in(&work);
    command.arg(project("tests/integration/bad_arguments.R")).args(task).env("RUST_BACKTRACE", "0");
    let mut child = command.stdout(Stdio::null()).stderr(File::create(&log).unwrap()).spawn().unwrap();
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(2));
    }
    _ = child.kill();
    if child.wait().unwrap().success() {
        return None;
    }
    let log = String::from_utf8_lossy(&fs::read(log).unwrap()).into_owned();
    let last = log[log.rfind("\ntrying ").unwrap_or(0)..].lines().filter(|line| !line.is_empty());
    Some(format!("{}: {}", task[1], last.take(3).collect::<Vec<_>>().join(" | ")))
}

#[test]
fn no_builtin_panics_or_hangs() {
    let tasks: Vec<Task> = with_session(|session| {
        // Other names for the same body would only repeat the work.
        let is_called = |entry: &&Entry| {
            entry.declaration.is_function()
                && entry.name == entry.declaration.name
                && !NOT_CALLED.split(' ').any(|name| entry.name == name)
        };
        session.r.entries().iter().filter(is_called).map(task).collect()
    });
    check_all(&tasks, complaint);
}
