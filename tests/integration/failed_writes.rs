//! Writes that cannot finish.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use crate::support::{outcome, run};

#[test]
fn a_full_disk_is_an_error() {
    for write in ["write.csv(cars, full)", "saveRDS(cars, full)", "cat(1, file = full)", "sink(full); 1; sink()"] {
        let run = run(&format!("full <- '/dev/full'; {write}"));
        assert!(run.status == Some(1) && run.stderr.contains("No space left"), "{write}: {}", run.stderr);
    }
}

#[test]
fn a_write_that_stops_half_way_leaves_the_old_file() {
    for write in ["save(x, file = 'kept')", "write.csv(x, 'kept')"] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("kept"), "old").unwrap();
        fs::write(folder.path().join("script.R"), format!("x <- sqrt(1:20000); {write}")).unwrap();
        let limited = ["-c", "trap '' XFSZ; ulimit -f 8; exec \"$0\" script.R", env!("CARGO_BIN_EXE_yhat")];
        let run = outcome(Command::new("sh").args(limited).current_dir(folder.path()));
        assert!(run.stderr.contains("File too large"), "{write}: {}", run.stderr);
        assert_eq!(fs::read_to_string(folder.path().join("kept")).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "a draft was left behind");
    }
}
