//! Cross-validation along a path.

use super::fit::training_data;
use super::predict::Knots;
use crate::eval::prelude::*;
use crate::numeric::descriptive::variance;
use crate::numeric::summation::mean;
use crate::packages::base::random::with_stream;

/// The rows, shuffled and dealt out in turn.
fn folds(r: &Interp, rows: usize, count: usize) -> Result<Vec<Vec<usize>>> {
    check_length::<usize>(rows as f64)?;
    let shuffled = with_stream(r, |stream| stream.sample(rows, rows))?;
    Ok((0..count.min(rows)).map(|fold| shuffled[fold..].iter().step_by(count).copied().collect()).collect())
}

declare!(
    builtin("cv.folds", "n, folds = 10", |r, args| {
        let folds = folds(r, args.count("n")?, args.count("folds")?)?;
        let fold = |(index, rows): (usize, &Vec<usize>)| (index + 1, Value::from_iter(rows.iter().map(|row| row + 1)));
        Ok(Record::from_iter(folds.iter().enumerate().map(fold)).build())
    })
    .help("Deals the numbers 1 to n into folds at random.", "cv.folds(7, 3)"),
    builtin(
        "cv.lars",
        "x, y, K = 10, index, trace = FALSE, plot.it = TRUE, se = TRUE, \
         type = c(\"lasso\", \"lar\", \"forward.stagewise\", \"stepwise\"), mode = c(\"fraction\", \"step\"), ...",
        cross_validate
    )
    .invisible()
    .help("The cross-validated error along a path.", "cv.lars(as.matrix(swiss[-1]), swiss$Fertility, K = 5)")
);
fn cross_validate(r: &Interp, args: &mut Args) -> Result {
    let ((x, y), kind, count) = (training_data(r, args)?, args.choice("type")?, args.count("K")?);
    if !(2..=x.nrow()).contains(&count) {
        bail!("'K' must lie between 2 and the number of rows, {}", x.nrow());
    }
    let by_steps = !args.has("mode") && matches!(kind, "lar" | "stepwise");
    let (mode, is_traced) = (if by_steps { "step" } else { args.choice("mode")? }, args.flag("trace")?);
    let fit = |x: &Value, y: &Value, is_traced: bool| {
        r.call("lars", [args![x, y, "type" => kind, "trace" => is_traced], args.dots().to_vec()].concat())
    };
    let folds = folds(r, x.nrow(), count)?;
    let index = match args.given("index") {
        Some(index) => index.clone(),
        None if mode == "step" => Value::range(1, fit(&x, &y, false)?.require("beta")?.nrow()),
        None => (0..100).map(|point| f64::from(point) / 99.0).collect(),
    };
    let (points, range) = (index.reals()?, if mode == "step" { 1.0..=f64::INFINITY } else { 0.0..=1.0 });
    if !points.iter().all(|point| range.contains(point)) {
        bail!("'index' is out of range for mode = \"{mode}\"");
    }
    let mut errors = vec![Vec::new(); points.len()];
    for (number, fold) in (1..).zip(folds) {
        let mut is_held_out = vec![false; x.nrow()];
        fold.iter().for_each(|&row| is_held_out[row] = true);
        let (kept, held_out) =
            (Positions::Each((0..x.nrow()).filter(|&row| !is_held_out[row]).collect()), Positions::Each(fold));
        let path = fit(&x.select_rows(&kept), &y.select(&kept), is_traced)?;
        let knots = Knots::of(&path)?;
        let coefficients = knots.at(&knots.scale(mode)?.locate(&points))?;
        let fitted = knots.fitted(x.select_rows(&held_out).dense()?.into_matrix(), &coefficients)?;
        let truth = y.select(&held_out).into_reals()?;
        for (errors, fitted) in errors.iter_mut().zip(fitted.as_slice().chunks_exact(truth.len())) {
            errors.push(
                fitted.iter().zip(&truth).map(|(fitted, y)| (y - fitted).powi(2)).sum::<f64>() / truth.len() as f64,
            );
        }
        if is_traced {
            outln!(r, "\n CV Fold {number} \n");
        }
    }
    let curve = Record::new()
        .with("index", &index)
        .with("cv", Value::from_iter(errors.iter().map(|errors| mean(errors))))
        .with("cv.error", Value::from_iter(errors.iter().map(|errors| (variance(errors) / count as f64).sqrt())))
        .with("mode", mode)
        .build();
    if args.flag("plot.it")? {
        super::plot::error_curve(r, &curve, args.flag("se")?)?;
    }
    Ok(curve)
}
