//! The lines of the running script that follow the command in hand. As in R, they are what `scan()` and `stdin()` read,
//! which is how textbooks type data into a script.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::value::Source;

#[derive(Default)]
pub struct ScriptInput {
    source: RefCell<Option<Rc<Source>>>,
    position: Cell<usize>,
}

impl ScriptInput {
    pub fn start(&self, source: &Rc<Source>) {
        self.source.replace(Some(source.clone()));
        self.position.set(0);
    }

    /// Where the first line starts that has been neither run nor read.
    pub fn position(&self) -> usize {
        self.position.get()
    }

    pub fn skip_to(&self, position: usize) {
        self.position.set(self.position.get().max(position));
    }

    pub(super) fn next_line(&self) -> Option<String> {
        let source = self.source.borrow();
        let line = source.as_ref()?.text.get(self.position.get()..)?.split_inclusive('\n').next()?;
        self.position.set(self.position.get() + line.len());
        Some(line.trim_end_matches(['\n', '\r']).into())
    }
}
