//! The order in which residuals reach zero along an edge of the simplex.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::numeric::sorting::key;

/// Yields rows from the nearest to the farthest.
///
/// Ties decide which of several optima is found, so they fall as in Barrodale and Roberts (1974): the candidates stand
/// in a list, the first of the nearest is taken, and the last of the list fills its place.
pub(super) struct Nearest {
    /// A distance above its row, in one number that compares without a branch.
    heap: BinaryHeap<Reverse<u128>>,
    list: Vec<usize>,
    place_of_row: Vec<usize>,
    /// Rows at the current distance, the next one last. Some may have been taken out of turn.
    tied: Vec<usize>,
    is_tied: Vec<bool>,
}

impl Nearest {
    /// Of the `rows`, those that `is_candidate` accepts.
    pub fn new(rows: Range<usize>, is_candidate: impl Fn(usize) -> bool, distance: impl Fn(usize) -> f64) -> Self {
        let (mut list, mut place_of_row, mut count) = (vec![0; rows.len()], vec![0; rows.end], 0);
        // Half of the rows qualify, at random, so a branch would be mispredicted all the time.
        for row in rows.clone() {
            (list[count], place_of_row[row]) = (row, count);
            count += usize::from(is_candidate(row));
        }
        list.truncate(count);
        let entries: Vec<_> =
            list.iter().map(|&row| Reverse(u128::from(key(distance(row))) << 64 | row as u128)).collect();
        Self { heap: entries.into(), list, place_of_row, tied: Vec::new(), is_tied: vec![false; rows.end] }
    }

    fn gather_ties(&mut self) -> Option<()> {
        let distance = self.heap.peek()?.0 >> 64;
        while let Some(row) = self.heap.peek().filter(|next| next.0 >> 64 == distance).map(|next| next.0 as usize) {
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
