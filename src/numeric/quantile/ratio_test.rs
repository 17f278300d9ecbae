//! The order in which residuals reach zero along an edge of the simplex.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::numeric::sorting::key;

/// Yields rows from the nearest to the farthest.
///
/// Ties decide which of several optima is found, so they fall as in Barrodale and Roberts (1974): the candidates stand
/// in a list, the first of the nearest is taken, and the last of the list fills its place.
pub(super) struct Nearest {
    heap: BinaryHeap<Reverse<(u64, usize)>>,
    list: Vec<usize>,
    place_of_row: Vec<usize>,
    /// Rows at the current distance, the next one last. Some may have been taken out of turn.
    tied: Vec<usize>,
    is_tied: Vec<bool>,
}

impl Nearest {
    /// `candidates` are pairs of a row below `rows` and its distance.
    pub fn new(rows: usize, candidates: impl Iterator<Item = (usize, f64)>) -> Self {
        let (mut entries, mut list) = (Vec::with_capacity(rows), Vec::with_capacity(rows));
        let mut place_of_row = vec![0; rows];
        for (row, distance) in candidates {
            place_of_row[row] = list.len();
            list.push(row);
            entries.push(Reverse((key(distance + 0.0), row)));
        }
        Self { heap: entries.into(), list, place_of_row, tied: Vec::new(), is_tied: vec![false; rows] }
    }

    fn gather_ties(&mut self) -> Option<()> {
        let Reverse((distance, _)) = *self.heap.peek()?;
        while let Some(&Reverse((_, row))) = self.heap.peek().filter(|next| next.0.0 == distance) {
            self.heap.pop();
            self.tied.push(row);
            self.is_tied[row] = true;
        }
        self.tied.sort_unstable_by_key(|&row| Reverse(self.place_of_row[row]));
        Some(())
    }
}

impl Iterator for Nearest {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let row = loop {
            match self.tied.pop() {
                Some(row) if self.is_tied[row] => break row,
                Some(_) => {}
                None => self.gather_ties()?,
            }
        };
        self.is_tied[row] = false;
        let place = self.place_of_row[row];
        self.list.swap_remove(place);
        if let Some(&moved) = self.list.get(place) {
            self.place_of_row[moved] = place;
            if self.is_tied[moved] {
                self.tied.push(moved);
            }
        }
        Some(row)
    }
}
