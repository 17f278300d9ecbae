//! The command line: script runner, REPL, check and report.
