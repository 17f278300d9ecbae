//! The searches against fitting every subset.

use super::*;
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Qr};
use crate::numeric::linalg::{View, dot};
use crate::numeric::random::Stream;

#[test]
fn branch_and_bound_finds_what_enumeration_finds_and_stepwise_searches_do_no_better() {
    let (rows, size) = (20, 7);
    for seed in 0..6 {
        let mut stream = Stream::seeded(seed);
        let (x, y) = (stream.normals(rows * size), stream.normals(rows));
        let view = View::new(&x, rows, size);
        let squares = |members: &[usize]| {
            let (columns, mut left) = (members.iter().flat_map(|&at| view.column(at).to_vec()).collect(), y.clone());
            Qr::new(columns, rows, members.len(), DEFAULT_TOLERANCE).residuals(&mut left);
            dot(&left, &left)
        };
        let mut all = vec![Vec::new(); size];
        for mask in 1..1usize << size {
            let members: Vec<usize> = (0..size).filter(|at| (mask >> at) & 1 == 1).collect();
            all[members.len() - 1].push(squares(&members));
        }
        all.iter_mut().for_each(|of_size| of_size.sort_by(f64::total_cmp));
        for method in [Search::Exhaustive, Search::Forward, Search::Backward, Search::Replacement] {
            for (found, truth) in search(Factor::new(view, &y), method, size, 3, false).unwrap().iter().zip(&all) {
                assert!(!found.is_empty());
                for (subset, best) in found.iter().zip(truth) {
                    assert!((subset.squares - squares(&subset.members)).abs() < 1e-9);
                    assert!(subset.squares > best - 1e-9);
                    assert!(method != Search::Exhaustive || subset.squares < best + 1e-9);
                }
            }
        }
    }
}
