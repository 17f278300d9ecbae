//! Indented lines that break once they have passed a cutoff.

/// Deeper levels are indented by two spaces instead of four.
const WIDE_LEVELS: usize = 4;

pub(super) struct Lines {
    done: Vec<String>,
    current: String,
    cutoff: usize,
    pub indent: usize,
}

impl Lines {
    pub fn new(cutoff: usize) -> Lines {
        Lines { done: Vec::new(), current: String::new(), cutoff, indent: 0 }
    }

    pub fn put(&mut self, text: &str) {
        if self.current.is_empty() {
            crate::format::push_spaces(&mut self.current, 2 * (self.indent + self.indent.min(WIDE_LEVELS)));
        }
        self.current.push_str(text);
    }

    pub fn end_line(&mut self) {
        self.done.push(std::mem::take(&mut self.current));
    }

    pub fn is_full(&self) -> bool {
        self.current.len() > self.cutoff && crate::format::width(&self.current) > self.cutoff
    }

    /// Breaks a full line, to go on one level deeper than `outer`. The caller restores the indent.
    pub fn break_if_full(&mut self, outer: usize) {
        if self.is_full() {
            self.indent = outer + 1;
            self.end_line();
        }
    }

    pub fn finish(mut self) -> Vec<String> {
        self.end_line();
        self.done
    }
}
