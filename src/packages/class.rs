//! The class package: nearest-neighbour classifiers.

use crate::eval::prelude::*;
use crate::numeric::check_interrupt;
use crate::numeric::neighbours::{nearest, thin, very_nearest, winner};
use crate::packages::base::factors::as_factor;
use crate::packages::modelling::{matching_columns, numeric_matrix};
use crate::packages::stats::distributions::with_stream;
use rayon::prelude::*;

declare!(
    builtin("knn", "train, test, cl, k = 1, l = 0, prob = FALSE, use.all = TRUE", classify).help(
        "Classifies each row of test by a vote of its k nearest rows of train.",
        "knn(iris[-1, 1:4], iris[1, 1:4], iris$Species[-1], k = 3)"
    ),
    builtin("knn.cv", "train, cl, k = 1, l = 0, prob = FALSE, use.all = TRUE", classify)
        .help("Classifies each row by its k nearest other rows.", "table(knn.cv(iris[1:4], iris$Species, k = 3))"),
    builtin("knn1", "train, test, cl", classify).help(
        "Classifies each row of test as its nearest row of train.",
        "knn1(iris[-1, 1:4], iris[1, 1:4], iris$Species[-1])"
    ),
);

fn classify(r: &Interp, args: &mut Args) -> Result {
    let (leaves_out, is_single) = (args.name() == "knn.cv", args.name() == "knn1");
    let train = numeric_matrix(r, args.value("train")?, "train")?;
    let mut test = if leaves_out { train.clone() } else { args.value("test")?.clone() };
    let is_table = test.is_matrix() || test.is_data_frame();
    if train.ncol() != if is_table { test.ncol() } else { test.len() } {
        bail!("dims of 'test' and 'train' differ");
    }
    test = matching_columns(r, &test, "test", train.dimnames_at(1), train.ncol())?;
    let (train, test) = (train.dense()?, test.dense()?);
    if args.value("cl")?.len() != train.rows {
        bail!("'train' and 'class' have different lengths");
    }
    let classes = as_factor(r, args.value("cl")?)?;
    let (codes, count) = (classes.integers()?, classes.levels().len());
    if !train.is_finite() || !test.is_finite() || codes.iter().any(|&code| code < 1 || code as usize > count) {
        bail!("no missing values are allowed");
    }
    let (mut k, needed, uses_all) =
        if is_single { (1, 0, true) } else { (args.count("k")?, args.count("l")?, args.flag("use.all")?) };
    let available = train.rows.saturating_sub(leaves_out.into());
    if k > available {
        warn(format!("k = {k} exceeds number {available} of patterns"));
        k = available;
    }
    if k < 1 {
        bail!("k = {k} must be at least 1");
    }
    let (train, test) = (train.view(), test.view());
    let neighbours: Vec<_> = (0..test.rows())
        .into_par_iter()
        .with_min_len(32)
        .map(|row| {
            let point: Vec<f64> = (0..test.columns()).map(|column| test.at(row, column)).collect();
            check_interrupt().map(|()| {
                if is_single {
                    very_nearest(train, &point)
                } else {
                    nearest(train, &point, k, leaves_out.then_some(row))
                }
            })
        })
        .collect::<Result<_, _>>()?;
    let (chosen, shares): (Vec<i32>, Vec<f64>) = with_stream(r, |stream| {
        let decide = |mut found: Vec<(f64, usize)>| {
            if !uses_all {
                thin(&mut found, k, stream);
            }
            let mut votes = vec![0; count];
            found.iter().for_each(|&(_, row)| votes[codes[row] as usize - 1] += 1);
            let chosen = match found[..] {
                [(_, only)] if is_single => Some(codes[only] as usize - 1),
                _ if is_single => Some(winner(&votes[1..], votes[0], true, stream).map_or(0, |later| later + 1)),
                _ if needed == 0 => winner(&votes, 0, true, stream),
                // Tied neighbours raise the majority that is needed, so that the dissent allowed stays the same.
                _ => winner(&votes, needed + found.len().saturating_sub(k), false, stream),
            };
            let share = votes.iter().max().map_or(0.0, |&most| most as f64 / found.len() as f64);
            (chosen.map_or(NA_INTEGER, |class| class as i32 + 1), share)
        };
        neighbours.into_iter().map(decide).unzip()
    })?;
    Ok(Value::factor(chosen, classes.levels()).with_attr("prob", (!is_single && args.flag("prob")?).then_some(shares)))
}
