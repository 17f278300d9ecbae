//! The subsets of each size that leave the least residual sum of squares (Miller 2002, *Subset Selection in Regression*).
//!
//! The exhaustive search is the branch and bound of Gatu and Kontoghiorghes (2006) on a tree of dropped columns.

mod factor;
#[cfg(test)]
mod tests;

pub use factor::Factor;

use super::{Failure, check_interrupt};

#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    Exhaustive,
    Forward,
    Backward,
    Replacement,
}

#[derive(Clone)]
pub struct Subset {
    pub squares: f64,
    /// In increasing order.
    pub members: Vec<usize>,
}

/// The best subsets so far: those of size `k` are at `k - 1`, best first.
struct Ranking {
    by_size: Vec<Vec<Subset>>,
    kept: usize,
}

impl Ranking {
    /// What a subset of this size must beat.
    fn bound(&self, size: usize) -> f64 {
        let Some(ranked) = self.by_size.get(size.wrapping_sub(1)) else { return f64::NEG_INFINITY };
        ranked.get(self.kept - 1).map_or(f64::INFINITY, |worst| worst.squares)
    }

    fn offer(&mut self, squares: f64, parts: [&[usize]; 2]) {
        let size = parts[0].len() + parts[1].len();
        if squares < self.bound(size) {
            let mut members = parts.concat();
            members.sort_unstable();
            let ranked = &mut self.by_size[size - 1];
            if ranked.iter().all(|known| known.members != members) {
                // Of subsets that differ only by rounding, the one found first stays ahead.
                let place = ranked.partition_point(|known| known.squares <= squares * (1.0 + 1e-12));
                ranked.insert(place, Subset { squares, members });
                ranked.truncate(self.kept);
            }
        }
    }

    /// Offers `chosen` with each run of leading columns that are independent, and returns the length of the longest.
    fn offer_leading(&mut self, chosen: &[usize], factor: &Factor) -> usize {
        let rank = (0..factor.size()).take_while(|&at| !factor.is_dependent(at)).count();
        let mut squares = factor.squares(rank);
        for count in (1..=rank).rev() {
            self.offer(squares, [chosen, &factor.order[..count]]);
            squares += factor.effect(count - 1).powi(2);
        }
        rank
    }
}

/// The `kept` best subsets of each size up to `largest`. If `nested`, a stepwise search keeps to its own path.
pub fn search(
    mut factor: Factor,
    method: Search,
    largest: usize,
    kept: usize,
    nested: bool,
) -> Result<Vec<Vec<Subset>>, Failure> {
    let mut ranking = Ranking { by_size: vec![Vec::new(); largest.min(factor.size())], kept };
    if !nested || method == Search::Exhaustive {
        ranking.offer_leading(&[], &factor);
    }
    match method {
        Search::Exhaustive => {
            let mut spare = vec![Factor::default(); factor.size()];
            let mut tree = Tree {
                ranking: &mut ranking,
                chosen: Vec::new(),
                sorts_from: factor.size() * 2 / 3,
                carried: Vec::new(),
            };
            tree.explore(&mut factor, &mut spare)?;
        }
        Search::Backward => eliminate(&mut factor, &mut ranking, nested)?,
        Search::Forward | Search::Replacement => {
            for count in 0..ranking.by_size.len() {
                check_interrupt()?;
                if !add_best(&mut factor, count, &mut ranking) {
                    break;
                }
                while method == Search::Replacement && replace_one(&mut factor, count + 1, &mut ranking) {}
            }
        }
    }
    Ok(ranking.by_size)
}

/// Puts the most useful of the later columns after the first `count`, unless all depend on those.
fn add_best(factor: &mut Factor, count: usize, ranking: &mut Ranking) -> bool {
    let (squares, mut best) = (factor.squares(count), None::<(usize, f64)>);
    for (at, gain) in (count..factor.size()).filter_map(|at| Some((at, factor.gain(count, at)?))) {
        ranking.offer((squares - gain).max(0.0), [&factor.order[..count], &factor.order[at..=at]]);
        if best.is_none_or(|(_, most)| gain > most * (1.0 + 1e-12)) {
            best = Some((at, gain));
        }
    }
    best.map(|(at, _)| factor.shift(at, count)).is_some()
}

/// Makes the best exchange of one of the first `count` columns for a later one, if that helps.
fn replace_one(factor: &mut Factor, count: usize, ranking: &mut Ranking) -> bool {
    let exchanges = (0..count).map(|at| {
        let mut trial = factor.clone();
        trial.shift(at, count - 1);
        add_best(&mut trial, count - 1, ranking);
        trial
    });
    let best = exchanges.min_by(|a, b| a.squares(count).total_cmp(&b.squares(count)));
    let better = best.filter(|best| best.squares(count) < factor.squares(count) - 1e-12 * factor.squares(0));
    better.map(|better| *factor = better).is_some()
}

fn eliminate(factor: &mut Factor, ranking: &mut Ranking, nested: bool) -> Result<(), Failure> {
    for count in (1..=factor.defer_dependent(factor.size())).rev() {
        check_interrupt()?;
        ranking.offer(factor.squares(count), [&factor.order[..count], &[]]);
        let losses = (0..count).map(|at| (at, factor.loss(count, at)));
        let least = losses.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(at, _)| at);
        factor.shift(least, count - 1);
        if !nested {
            ranking.offer_leading(&[], factor);
        }
    }
    Ok(())
}

struct Tree<'a> {
    ranking: &'a mut Ranking,
    /// The predictors that all subsets of this branch hold.
    chosen: Vec<usize>,
    /// Sorting a node's columns makes its large branches the hopeless ones. That pays from this many columns on.
    sorts_from: usize,
    carried: Vec<f64>,
}

impl Tree<'_> {
    fn explore(&mut self, factor: &mut Factor, spare: &mut [Factor]) -> Result<(), Failure> {
        let (size, held) = (factor.size(), self.chosen.len());
        let promises = |ranking: &Ranking, squares: f64, least: usize, most: usize| {
            (held + least..=held + most).any(|size| squares < ranking.bound(size))
        };
        if !promises(self.ranking, factor.remainder, 1, size) {
            return Ok(());
        }
        if size >= self.sorts_from {
            check_interrupt()?;
            let mut losses: Vec<(f64, usize)> = (0..size).map(|at| (factor.loss(size, at), factor.order[at])).collect();
            losses.sort_by(|a, b| b.0.total_cmp(&a.0));
            factor.arrange(&losses.iter().map(|&(_, predictor)| predictor).collect::<Vec<_>>());
        }
        let rank = self.ranking.offer_leading(&self.chosen, factor);
        let Some((child, spare)) = spare.split_first_mut() else { return Ok(()) };
        for at in (0..(size - 1).min(rank + 1)).rev() {
            if promises(self.ranking, factor.remainder, at + 1, size - 1) {
                factor.drop_into(at, child, &mut self.carried);
                self.chosen.extend_from_slice(&factor.order[..at]);
                self.explore(child, spare)?;
                self.chosen.truncate(held);
            }
        }
        Ok(())
    }
}
