//! The host of an interactive session: a terminal that shows a sign of life while a command is silent.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::console::streams::Streams;
use crate::eval::Host;

const SILENCE_BEFORE_PROGRESS: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const LONGEST_LABEL: usize = 50;

struct Screen {
    last_output: Instant,
    /// The spinner would overwrite an unfinished line, such as a script's own progress bar.
    is_mid_line: bool,
    spinner: Option<ProgressBar>,
}

impl Screen {
    fn clear_spinner(&mut self) {
        self.spinner.take().inspect(ProgressBar::finish_and_clear);
        self.last_output = Instant::now();
    }
}

pub struct Terminal {
    streams: Streams,
    screen: Arc<Mutex<Screen>>,
}

fn lock(screen: &Mutex<Screen>) -> MutexGuard<'_, Screen> {
    screen.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Terminal {
    pub fn new() -> Terminal {
        let screen = Screen { last_output: Instant::now(), is_mid_line: false, spinner: None };
        Terminal { streams: Streams::new(), screen: Arc::new(Mutex::new(screen)) }
    }

    /// Moves to a fresh line, since the prompt would erase an unfinished one.
    pub(super) fn end_line(&self) {
        let is_mid_line = lock(&self.screen).is_mid_line;
        self.write(if is_mid_line { "\n" } else { "" });
        self.flush();
    }

    pub(super) fn with_progress<T>(&self, code: &str, work: impl FnOnce() -> T) -> T {
        let label = crate::format::truncated(code.lines().next().unwrap_or(""), LONGEST_LABEL);
        let (screen, start) = (&*self.screen, Instant::now());
        let (running, finished) = mpsc::channel::<()>();
        lock(screen).last_output = start;
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    let mut screen = lock(screen);
                    if !screen.is_mid_line && screen.last_output.elapsed() > SILENCE_BEFORE_PROGRESS {
                        let spinner = screen.spinner.get_or_insert_with(|| {
                            ProgressBar::new_spinner().with_style(ProgressStyle::default_spinner())
                        });
                        spinner.set_message(format!("{label}  ({} s; Ctrl-C stops it)", start.elapsed().as_secs()));
                        spinner.tick();
                    }
                }
                lock(screen).clear_spinner();
            });
            let result = work();
            drop(running);
            result
        })
    }

    fn make_way_for(&self, text: &str) {
        let mut screen = lock(&self.screen);
        screen.clear_spinner();
        if !text.is_empty() {
            screen.is_mid_line = !text.ends_with('\n');
        }
    }
}

impl Host for Terminal {
    fn write(&self, text: &str) {
        self.make_way_for(text);
        self.streams.write(text);
    }

    fn write_error(&self, text: &str) {
        self.make_way_for(text);
        self.streams.write_error(text);
    }

    fn flush(&self) {
        self.streams.flush();
    }

    fn read_line(&self, prompt: &str) -> Option<String> {
        self.make_way_for("the user's typing");
        let line = self.streams.read_line(prompt);
        self.make_way_for("\n");
        line
    }

    fn is_interactive(&self) -> bool {
        true
    }
}
