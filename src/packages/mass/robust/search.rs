//! How many subsets `lqs` and `cov.rob` try.

use crate::eval::prelude::*;
use crate::numeric::Failure;
use crate::numeric::robust::{Search, Tally};
use crate::numeric::special::choose;
use crate::packages::stats::distributions::with_stream;

type Searcher<'a, T> = &'a dyn Fn(Search) -> std::result::Result<(Option<T>, Tally), Failure>;

/// Runs the search that `nsamp` asks for; gives the best find, and R's line about singular subsets.
pub fn search<T>(r: &Interp, nsamp: &Value, [rows, size]: [usize; 2], searcher: Searcher<T>) -> Result<(T, String)> {
    let all = choose(rows as f64, size as f64);
    let count = match (nsamp.as_str(), nsamp.as_real()) {
        (Some("exact"), _) | (None, Some(2_147_483_648.0..)) if all > f64::from(i32::MAX) => {
            bail!("too many subsets to try: give 'nsamp' a smaller number")
        }
        (Some("exact"), _) => None,
        (Some("best"), _) if all < 5000.0 => None,
        (Some("best" | "sample"), _) => Some((500 * size).min(3000)),
        (None, Some(count)) if count > all => {
            warn(format!("only {all} sets, so all sets will be tried"));
            None
        }
        (None, Some(count)) if count >= 1.0 => Some(count as usize),
        _ => bail!("'nsamp' must be a positive number, \"best\", \"exact\" or \"sample\""),
    };
    let (best, Tally { size, tried, singular }) = match count {
        None => searcher(Search::Exhaustive)?,
        Some(count) => with_stream(r, |stream| searcher(Search::Random { count, stream }))??,
    };
    let Some(best) = best else { bail!("all the samples were singular: are the columns collinear?") };
    Ok((best, format!("{singular} singular samples of size {size} out of {tried}")))
}
