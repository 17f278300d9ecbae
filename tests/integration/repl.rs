//! Drives the real console through a pseudo-terminal.
#![cfg(unix)]

use rexpect::session::{PtySession, spawn_command};

use crate::support::yhat_in;

/// The console turns bracketed paste on each time that it starts to read.
const READY: &str = "\x1b[?2004h";

struct Console(PtySession);

impl Console {
    fn start(home: &tempfile::TempDir, graphics: &str) -> Console {
        let mut command = yhat_in(home.path());
        command
            .stdin(std::process::Stdio::inherit())
            .env("TERM", "xterm")
            .env("NO_COLOR", "1")
            .env("YHAT_GRAPHICS", graphics);
        let mut session = spawn_command(command, Some(60_000)).unwrap();
        session.exp_string(READY).unwrap();
        Console(session)
    }

    fn press(&mut self, keys: &str) {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
    }

    /// Types the keys and Enter, and gives all that is shown up to the next prompt.
    fn enter(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\r"));
        self.0.exp_string(READY).unwrap()
    }
}

#[test]
fn edits_completes_pastes_and_remembers() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("measurements.txt"), "17\n").unwrap();
    let mut console = Console::start(&home, "text");
    console.enter("square <- function(x) {\rx^2\r}");
    assert!(console.enter("squar\t(12)").contains("[1] 144"));
    console.enter("fit <- lm(dist ~ speed, data = cars)");
    assert!(console.enter("fit$df.r\t").contains("[1] 48"));
    assert!(console.enter("mean(c(1, NA), na.r\tTRUE)").contains("[1] 1"));
    assert!(console.enter("scan('measu\t')").contains("[1] 17"));
    console.enter("d <- data.frame(height = 1:3, y = c(2, 4, 6))");
    assert!(console.enter("names(coef(lm(y ~ hei\t, d)))").contains("\"height\""));
    assert!(
        console.enter(&format!("\x1b[200~n <- 0\n{}n * 3\x1b[201~", "n <- n + 1\n".repeat(200))).contains("[1] 600")
    );
    console.enter("twice <- function(x) {\r2 * x\r}; twice(21)");
    console.press("q()\r");
    console.0.exp_eof().unwrap();
    assert!(Console::start(&home, "text").enter("\x12twice(2").contains("[1] 42"));
}

#[test]
fn keeps_the_workspace_after_an_error_and_after_ctrl_c() {
    let home = tempfile::tempdir().unwrap();
    let mut console = Console::start(&home, "text");
    console.enter("kept <- 1:3");
    assert!(console.enter("kept[[9]] <- stop('no good')").contains("no good"));
    console.press("repeat {}\r");
    console.0.exp_string("Ctrl-C stops it").unwrap();
    console.press("\x03");
    assert!(console.0.exp_string(READY).unwrap().contains("Interrupted"));
    assert!(console.enter("sum(kept)").contains("[1] 6"));
    console.press("toupper(readline(paste0('Na', 'me? ')))\r");
    console.0.exp_string("Name? ").unwrap();
    assert!(console.enter("ada").contains("ADA"));
    assert!(console.enter("?lm.ridge").contains("fit$coef"));
}

#[test]
fn shows_a_figure_and_shows_it_again_when_it_changes() {
    for (graphics, sign) in [("text", "speed"), ("kitty", "\x1b_Ga=T"), ("iterm2", "1337;File"), ("sixel", "\x1bPq")] {
        let home = tempfile::tempdir().unwrap();
        let mut console = Console::start(&home, graphics);
        assert!(console.enter("plot(cars)").contains(sign));
        assert!(!console.enter("1 + 1").contains(sign));
        assert!(console.enter("lines(lowess(cars))").contains(sign));
    }
}
