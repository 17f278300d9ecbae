//! `dist`: the distances between rows, and their lower triangle as an object.

use super::observations::Observations;
use crate::eval::prelude::*;
use crate::format::numbers;
use crate::numeric::clustering::Points;
use crate::numeric::clustering::distance::{Metric, pair_count, pair_index, pairwise};

declare!(
    builtin("dist", "x, method = \"euclidean\", diag = FALSE, upper = FALSE, p = 2", dist)
        .help("The distances between the rows of a table.", "dist(head(USArrests, 4))"),
    builtin("as.dist", "m, diag = FALSE, upper = FALSE", as_dist)
        .generic()
        .help("The lower triangle of a matrix as distances.", "as.dist(1 - cor(USArrests))"),
    builtin("as.matrix.dist", "x, ...", |_, args| {
        let distances = args.value("x")?;
        square(distances, distances.reals()?.into_owned(), 0.0)
    }),
    builtin("labels.dist", "object, ...", |_, args| Ok(args.value("object")?.attr("Labels").into())),
    builtin("print.dist", "x, diag = NULL, upper = NULL, digits = getOption(\"digits\"), ...", print).invisible(),
);

/// The number of observations.
pub(super) fn size_of_distances(distances: &Value) -> Result<usize> {
    match distances.attr("Size").and_then(Value::as_real).map(|size| size as u32 as usize) {
        Some(size) if pair_count(size) == distances.len() => Ok(size),
        _ => Err(Error::new("invalid dissimilarities").with_hint("make them with dist() or as.dist()".to_string())),
    }
}

pub(super) fn distances_of(values: Vec<f64>, size: usize, labels: Option<Value>) -> Value {
    Value::from(values)
        .with_attr("Size", size)
        .with_attr("Labels", labels)
        .with_attr("Diag", false)
        .with_attr("Upper", false)
}

fn dist(r: &Interp, args: &mut Args) -> Result {
    const METHODS: [&str; 6] = ["euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski"];
    let method =
        if args.text("method")?.starts_with("euclidi") { METHODS[0] } else { args.choice_of("method", &METHODS)? };
    let metric = match method {
        "euclidean" => Metric::Euclidean,
        "maximum" => Metric::Maximum,
        "manhattan" => Metric::Manhattan,
        "canberra" => Metric::Canberra,
        "binary" => Metric::Binary,
        _ if args.real("p")? > 0.0 => Metric::Minkowski(args.real("p")?),
        _ => bail!("distance(): invalid p"),
    };
    // As in R, text that is no number counts as missing, with a warning.
    let table = r.call("as.matrix", args![args.value("x")?])?.coerce(Type::Real)?;
    let x = Observations::new(r, &table)?;
    let count = check_length::<f64>(pair_count(x.rows()) as f64)?;
    let values = match x.columns() {
        0 => vec![NA_REAL; count],
        dimension => pairwise(Points { values: &x.by_row(), dimension }, metric, NA_REAL),
    };
    let distances = distances_of(values, x.rows(), x.row_names)
        .with_attr("Diag", args.flag("diag")?)
        .with_attr("Upper", args.flag("upper")?);
    let power = (method == "minkowski").then_some(args.value("p")?);
    Ok(distances
        .with_attr("method", method)
        .with_attr("p", power)
        .with_attr("call", args.matched_call())
        .with_class("dist"))
}

fn as_dist(r: &Interp, args: &mut Args) -> Result {
    let mut distances = args.value("m")?.clone();
    if !distances.inherits("dist") {
        let m = Observations::new(r, &distances)?;
        let size = m.rows();
        if m.columns() != size {
            bail!("non-square matrix");
        }
        let values = (0..size)
            .flat_map(|column| (column + 1..size).map(move |row| (row, column)))
            .map(|at| m.values[at])
            .collect();
        distances = distances_of(values, size, m.row_names.or(m.names))
            .with_attr("call", args.matched_call())
            .with_class("dist");
    }
    for (name, attribute) in [("diag", "Diag"), ("upper", "Upper")] {
        if let Some(flag) = args.given(name) {
            distances.set_attr(attribute, flag);
        }
    }
    Ok(distances)
}

/// The symmetric matrix with one of `cells` for each pair.
pub(super) fn square<T: Clone>(distances: &Value, cells: Vec<T>, diagonal: T) -> Result
where
    Value: FromIterator<T>,
{
    let size = size_of_distances(distances)?;
    let cell = |at: usize| {
        if at / size == at % size { &diagonal } else { &cells[pair_index(size, at / size, at % size)] }.clone()
    };
    let labels = distances.attr("Labels").cloned().unwrap_or_else(|| Value::range(1, size));
    let cells: Value = (0..check_length::<T>(size as f64 * size as f64)?).map(cell).collect();
    Ok(Value::matrix(cells, size, size).with_dimnames(Value::labels(&labels), Value::labels(&labels)))
}

fn print(r: &Interp, args: &mut Args) -> Result {
    let distances = args.value("x")?;
    if distances.is_empty() {
        outln!(r, "dist(0)");
        return args.take("x");
    }
    let shows = |name: &str, attribute: &str| {
        args.given(name).and_then(Value::non_null).or(distances.attr(attribute)).is_some_and(Value::is_true)
    };
    let (diagonal, upper, size) = (shows("diag", "Diag"), shows("upper", "Upper"), size_of_distances(distances)?);
    let mut texts = numbers(&[&distances.reals()?[..], &[0.0]].concat(), args.count("digits")?);
    let zero = texts.pop().filter(|_| diagonal).unwrap_or_default();
    let mut table = square(distances, texts, zero)?;
    if !upper {
        let above = (0..size * size).filter(|at| at % size < at / size).collect::<Vec<_>>();
        table.store(&above.into(), Vec::new(), &"".into())?;
    }
    if !upper && !diagonal {
        table = table.select_cells(&[Positions::Span(1..size), Positions::Span(0..size - 1)], false);
    }
    r.print_with(&table, &r.style().unquoted().right())?;
    args.take("x")
}
