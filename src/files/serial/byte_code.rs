//! Byte-compiled code, of which only the source expression is kept: it is the first of the constants.

use rustc_hash::FxHashMap;

use super::input::damaged;
use super::kind;
use super::read::{Reader, call_of, with_attributes};
use crate::value::{Result, Tagged, Value, check_stack};

/// Calls and tails of calls that the constants use more than once, by their number.
type SharedCode = FxHashMap<i32, Value>;

fn is_code(kind: i32) -> bool {
    matches!(
        kind,
        kind::CALL
            | kind::PAIRLIST
            | kind::CALL_WITH_ATTRIBUTES
            | kind::PAIRLIST_WITH_ATTRIBUTES
            | kind::SHARED_CODE
            | kind::SHARED_CODE_USE
    )
}

impl Reader<'_> {
    pub fn byte_code_source(&mut self) -> Result {
        let _shared_count = self.input.integer()?;
        self.first_constant(&mut SharedCode::default())
    }

    fn first_constant(&mut self, shared: &mut SharedCode) -> Result {
        check_stack()?;
        let _instructions = self.value()?;
        let mut source = None;
        for _ in 0..self.input.length()? {
            source.get_or_insert(match self.input.integer()? {
                kind::BYTE_CODE => self.first_constant(shared)?,
                kind => self.code(kind, shared)?,
            });
        }
        source.ok_or_else(|| damaged("compiled code has lost its source"))
    }

    fn code(&mut self, kind: i32, shared: &mut SharedCode) -> Result {
        check_stack()?;
        match kind {
            _ if !is_code(kind) => self.value(),
            kind::SHARED_CODE_USE => {
                shared.get(&self.input.integer()?).cloned().ok_or_else(|| damaged("a reference leads nowhere"))
            }
            kind::SHARED_CODE => {
                let (number, kind) = (self.input.integer()?, self.input.integer()?);
                let code = self.code(kind, shared)?;
                shared.insert(number, code.clone());
                Ok(code)
            }
            _ => self.code_cells(kind, shared),
        }
    }

    fn code_cells(&mut self, first: i32, shared: &mut SharedCode) -> Result {
        let (mut kind, mut cells, mut attributes) = (first, Vec::new(), None);
        while is_code(kind) && !matches!(kind, kind::SHARED_CODE | kind::SHARED_CODE_USE) {
            let has_attributes = matches!(kind, kind::CALL_WITH_ATTRIBUTES | kind::PAIRLIST_WITH_ATTRIBUTES);
            attributes.get_or_insert(if has_attributes { self.pairlist()? } else { Vec::new() });
            let (name, head) = (self.value()?.as_symbol(), self.input.integer()?);
            cells.push(Tagged { name, value: self.code(head, shared)? });
            kind = self.input.integer()?;
        }
        let tail = self.code(kind, shared)?;
        cells.extend(Tagged::from_list(&tail.as_call().map_or_else(|| tail.clone(), |call| call.to_list())));
        let is_call = matches!(first, kind::CALL | kind::CALL_WITH_ATTRIBUTES);
        with_attributes(if is_call { call_of(cells)? } else { Tagged::to_list(&cells) }, attributes.unwrap_or_default())
    }
}
