//! Segments of the rows, and the errors of predicting each from the others.

use super::fit::{cube, model_labels};
use crate::eval::prelude::*;
use crate::numeric::components::{Components, Recipe};
use crate::numeric::descriptive::variance;
use crate::numeric::linalg::{Matrix, View};
use crate::packages::stats::distributions::with_stream;
use rayon::prelude::*;

declare!(
    builtin(
        "cvsegments",
        "N, k, length.seg = ceiling(N/k), nrep = 1, type = c(\"random\", \"consecutive\", \"interleaved\"), stratify = NULL",
        draw_segments
    )
    .lacks("nrep stratify")
    .help("Splits the numbers 1 to N into k segments.", "cvsegments(10, 3, type = \"interleaved\")")
);
fn draw_segments(r: &Interp, args: &mut Args) -> Result {
    let (rows, kind) = (check_length::<f64>(args.real("N")?)?, args.choice("type")?);
    let count = if args.has("length.seg") { rows.div_ceil(args.count("length.seg")?.max(1)) } else { args.count("k")? };
    if !(1..=rows).contains(&count) {
        bail!("More segments than observations requested, or none");
    }
    let order =
        if kind == "random" { with_stream(r, |stream| stream.sample(rows, rows))? } else { (0..rows).collect() };
    let start = |segment: usize| segment * (rows / count) + segment.min(rows % count);
    let segment = |at: usize| match kind {
        "consecutive" => Value::from_iter(start(at) + 1..=start(at + 1)),
        _ => order.iter().skip(at).step_by(count).map(|row| row + 1).collect(),
    };
    Ok(Value::list((0..count).map(segment))
        .with_names(Value::from_iter((1..=count).map(|at| format!("V{at}"))))
        .with_attr("incomplete", (rows.next_multiple_of(count) - rows) as f64)
        .with_attr("type", if count == rows { "leave-one-out" } else { kind }))
}

/// The segments that a fit's arguments ask for, if any.
pub fn segments_of(r: &Interp, args: &Args, rows: usize) -> Result<Option<Value>> {
    Ok(Some(match (args.choice("validation")?, args.dot("segments")) {
        ("none", _) => return Ok(None),
        ("LOO", _) => Value::list((1..=rows as i32).map(Value::from)).with_attr("type", "leave-one-out"),
        (_, Some(given)) if given.is_list() => {
            given.clone().with_attr("type", given.attr("type").cloned().unwrap_or("user supplied".into()))
        }
        (_, count) => {
            let size = args.dot("length.seg").map(|length| Arg::named("length.seg", length));
            let size = size.unwrap_or(Arg::named("k", count.cloned().unwrap_or(10.into())));
            let kind = args.dot("segment.type").map(|kind| Arg::named("type", kind));
            r.call("cvsegments", [Arg::new(rows as f64), size].into_iter().chain(kind))?
        }
    }))
}

/// `labels` are those of the predictors, the rows and the responses.
pub fn validate(
    args: &Args,
    (x, y): (&Matrix, &Matrix),
    recipe: Recipe,
    segments: Value,
    labels: [&Value; 3],
) -> Result {
    let rows = x.nrows();
    let members = |segment: &Value| Ok(segment.integers()?.iter().map(|&row| (row as usize).wrapping_sub(1)).collect());
    let left_out: Vec<Vec<usize>> = segments.items().iter().map(members).collect::<Result<_>>()?;
    if left_out.iter().flatten().any(|&row| row >= rows) {
        bail!("'segments' must hold row numbers from 1 to {rows}");
    }
    let keeps_coefficients = args.dot("jackknife").is_some_and(Value::is_true);
    let without = |segment: &Vec<usize>| {
        let kept: Vec<usize> = (0..rows).filter(|row| !segment.contains(row)).collect();
        let fit = Components::fit(x.select_rows(&kept), y.select_rows(&kept), recipe)?;
        let predicted = fit.predictions(x);
        let held_out: Vec<f64> = predicted.chunks(rows).flat_map(|own| segment.iter().map(|&row| own[row])).collect();
        Ok([held_out, squared_errors(&predicted, y), if keeps_coefficients { fit.coefficients() } else { Vec::new() }])
    };
    let results: Vec<[Vec<f64>; 3]> =
        left_out.par_iter().map(without).collect::<Result<_, crate::numeric::Failure>>()?;
    let (mut predicted, mut adjustment) = (vec![0.0; y.len() * recipe.count], vec![0.0; y.ncols() * recipe.count]);
    for (segment, [held_out, squares, _]) in left_out.iter().zip(&results) {
        for (all, own) in predicted.chunks_mut(rows).zip(held_out.chunks(segment.len().max(1))) {
            segment.iter().zip(own).for_each(|(&row, value)| all[row] = *value);
        }
        crate::numeric::linalg::axpy(segment.len() as f64 / (rows as f64).powi(2), squares, &mut adjustment);
    }
    let ([names, row_labels, responses], models) = (labels, model_labels(1..=recipe.count));
    let table = |values: Vec<f64>| Value::matrix(values, y.ncols(), recipe.count).with_dimnames(responses, &models);
    let of_mean =
        (0..y.ncols()).map(|at| variance(View::of(y).column(at)) * (rows as f64).powi(2) / (rows as f64 - 1.0));
    let coefficients = keeps_coefficients.then(|| {
        let labels = [
            names.clone(),
            responses.clone(),
            models.clone(),
            (1..=results.len()).map(|at| format!("Seg {at}")).collect(),
        ];
        let values = Value::from_iter(results.iter().flat_map(|[_, _, own]| own.iter().copied()));
        values.with_dim(&labels.each_ref().map(Value::len)).with_attr("dimnames", Value::list(labels))
    });
    let squares = squared_errors(&predicted, y);
    Ok(Record::new()
        .with("method", "CV")
        .with("pred", cube(predicted, [row_labels, responses, &models]))
        .with("coefficients", coefficients)
        .with("gammas", Value::Null)
        .with("PRESS0", Value::from_iter(of_mean).with_names(responses))
        .with("PRESS", table(squares))
        .with("adj", table(adjustment))
        .with("segments", &segments)
        .with("ncomp", recipe.count as f64)
        .build())
}

/// The sum of squared errors of each column of predictions, which go through the responses in turn.
pub fn squared_errors(predicted: &[f64], y: &Matrix) -> Vec<f64> {
    let columns = predicted.chunks(y.nrows().max(1)).zip(y.as_slice().chunks(y.nrows().max(1)).cycle());
    columns.map(|(own, y)| own.iter().zip(y).map(|(own, y)| (own - y) * (own - y)).sum()).collect()
}
