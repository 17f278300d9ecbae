//! As much of the Matrix package as glmnet's results need. Its matrices are ordinary ones with a class, zeros and all.

use crate::eval::prelude::*;
use crate::format::numbers;
use crate::numeric::linalg::{Vectors, svd};
use crate::packages::modelling::{print_cells, training_matrix};

const SPARSE: &str = "dgCMatrix";
const LOGICAL: &str = "lgCMatrix";
const DENSE: &str = "dgeMatrix";

declare!(
    builtin("print.dgCMatrix", "x, digits = NULL, ...", print).also("print.lgCMatrix print.dgeMatrix").invisible(),
    builtin("as.matrix.dgCMatrix", "x, ...", |_, args| Ok(plain(args.value("x")?)))
        .also("as.matrix.lgCMatrix as.matrix.dgeMatrix as.array.dgCMatrix"),
    builtin("as.data.frame.dgCMatrix", "x, ...", |r, args| r.call("as.data.frame", args![plain(args.value("x")?)]))
        .also("as.data.frame.dgeMatrix"),
    builtin("[.dgCMatrix", "...", |r, args| through_plain(r, args, "[")).also("[.lgCMatrix [.dgeMatrix"),
    builtin("cbind.dgCMatrix", "...", |r, args| through_plain(r, args, "cbind")),
    builtin("rbind.dgCMatrix", "...", |r, args| through_plain(r, args, "rbind")),
    builtin("%*%.dgCMatrix", "...", |r, args| Ok(classed(through_plain(r, args, "%*%")?, DENSE))).also("%*%.dgeMatrix"),
    builtin("Ops.dgCMatrix", "...", elementwise).also("Ops.lgCMatrix Ops.dgeMatrix Math.dgCMatrix Math.dgeMatrix"),
    builtin("summary.glmnet", "object, ...", |r, args| {
        let (fit, mut table) = (args.value("object")?, r.call_default("summary", args![args.value("object")?])?);
        let is_sparse = Value::from_iter(fit.items().iter().map(|part| part.inherits(SPARSE)));
        table.assign_subset(&[is_sparse, "Mode".into()], &"S4".into())?;
        Ok(table)
    }),
    builtin("summary.dgCMatrix", "object, ...", summary),
    builtin("print.sparseSummary", "x, ...", |r, args| {
        let table = args.value("x")?;
        outln!(r, "{}", table.attr("header").and_then(Value::as_str).unwrap_or_default());
        r.call("print.data.frame", args![table])
    })
    .invisible(),
    builtin("@", "object, name", slot)
        .lazy("name")
        .help("A slot of a sparse matrix: i, p, x, Dim or Dimnames.", "Matrix(diag(2), sparse = TRUE)@i"),
    builtin("Matrix", "data = NA, nrow = 1, ncol = 1, byrow = FALSE, dimnames = NULL, sparse = NULL", make).help(
        "A matrix that prints its zeros as dots, if it is sparse.",
        "Matrix(c(1, 0, 0, 0, 2, 0), 2, sparse = TRUE)"
    ),
    builtin("rankMatrix", "x, tol = NULL, method = \"tolNorm2\"", rank)
        .lacks("method")
        .help("The numerical rank, from the singular values.", "rankMatrix(cbind(1:3, 2:4, 3:5))"),
);

fn classed(matrix: Value, class: &str) -> Value {
    matrix.with_class(Value::from(class).with_attr("package", "Matrix"))
}

pub fn sparse(matrix: Value) -> Value {
    let class = if matrix.type_of() == Type::Logical { LOGICAL } else { SPARSE };
    classed(matrix, class)
}

fn is_sparse(x: &Value) -> bool {
    x.inherits(SPARSE) || x.inherits(LOGICAL)
}

fn plain(x: &Value) -> Value {
    if is_sparse(x) || x.inherits(DENSE) { x.clone().with_class(Value::Null) } else { x.clone() }
}

/// Calls a function on the plain matrices, and gives a matrix that results the class of its sources.
fn through_plain(r: &Interp, args: &Args, function: &str) -> Result {
    let result =
        r.call(function, args.dots().iter().map(|arg| Arg { name: arg.name, ..Arg::new(plain(&arg.value)) }))?;
    Ok(match result.is_matrix() && !result.is_text() {
        true if args.dots().iter().any(|arg| is_sparse(&arg.value)) => sparse(result),
        true if result.is_numeric() => classed(result, DENSE),
        _ => result,
    })
}

fn elementwise(r: &Interp, args: &mut Args) -> Result {
    let (function, operands) = (args.generic(), args.dots());
    let result = through_plain(r, args, function)?;
    let adds_dense = matches!(function, "+" | "-") && operands.iter().any(|arg| !is_sparse(&arg.value));
    let fills_zeros = adds_dense || matches!(function, "exp" | "log" | "log10" | "log2" | "cos");
    Ok(if fills_zeros && result.is_matrix() { classed(result, DENSE) } else { result })
}

fn heading(x: &Value) -> String {
    let kind = if is_sparse(x) { "sparse " } else { "" };
    format!("{} x {} {kind}Matrix of class \"{}\"", x.nrow(), x.ncol(), x.old_class().first().map_or("", Text::as_str))
}

fn print(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    outln!(r, "{}", heading(x));
    let digits = if args.optional("digits")?.is_some() { args.count("digits")?.clamp(1, 22) } else { r.digits() };
    if !is_sparse(x) || x.is_empty() {
        return r.print_with(&plain(x), &r.style().digits(digits)).and(args.take("x"));
    }
    let (values, mut cells) = (x.reals()?, Vec::new());
    for column in values.chunks(x.nrow()) {
        cells.extend(numbers(column, digits).into_iter().zip(column).map(|(text, &value)| match value {
            0.0 => {
                let point = text.find('0').unwrap_or(0);
                format!("{:point$}{:<rest$}", "", ".", rest = text.len() - point)
            }
            1.0 if x.inherits(LOGICAL) => "|".into(),
            _ => text,
        }));
    }
    let names = x.dimnames_at(1).filter(|names| names.len() < 10);
    if names.is_none() && x.dimnames_at(1).is_some() {
        r.write_error(format!("  [[ suppressing {} column names ]]\n", x.ncol()));
    }
    let names = names.cloned().unwrap_or_else(|| vec![""; x.ncol()].into());
    print_cells(r, Value::matrix(cells, x.nrow(), x.ncol()).with_dimnames(x.dimnames_at(0), names), true)?;
    args.take("x")
}

/// The positions that a compressed matrix would store.
fn stored(x: &Value) -> Result<Vec<usize>> {
    Ok(x.reals()?.iter().enumerate().filter(|(_, value)| **value != 0.0 || !is_sparse(x)).map(|(at, _)| at).collect())
}

fn stored_values(x: &Value, cells: Vec<usize>) -> Value {
    x.clone().without_attributes().select(&cells.into())
}

fn summary(_: &Interp, args: &mut Args) -> Result {
    let x = args.value("object")?;
    let cells = stored(x)?;
    let header = format!("{}, with {} entries", heading(x), cells.len());
    let table = Record::new()
        .with("i", Value::from_iter(cells.iter().map(|cell| cell % x.nrow() + 1)))
        .with("j", Value::from_iter(cells.iter().map(|cell| cell / x.nrow() + 1)))
        .with("x", stored_values(x, cells));
    Ok(table.data_frame().with_attr("header", header).with_class(["sparseSummary", "data.frame"]))
}

fn slot(_: &Interp, args: &mut Args) -> Result {
    let x = args.value("object")?;
    if !is_sparse(x) && !x.inherits(DENSE) {
        bail!("yhat does not support S4 classes: '@' reads only the slots of a Matrix");
    }
    let (cells, rows) = (stored(x)?, x.nrow());
    Ok(match args.label("name").trim_matches('"') {
        "i" => cells.iter().map(|cell| cell % rows).collect(),
        "p" => (0..=x.ncol()).map(|column| cells.partition_point(|&cell| cell < column * rows)).collect(),
        "x" => stored_values(x, cells),
        "Dim" => [rows, x.ncol()].into(),
        "Dimnames" => Value::list([0, 1].map(|dimension| x.dimnames_at(dimension).into())),
        other => bail!("no slot of name \"{other}\" for this matrix"),
    })
}

fn make(r: &Interp, args: &mut Args) -> Result {
    let data = args.value("data")?;
    let shape = args.supplied().into_iter().filter(|arg| arg.label() != "sparse");
    let matrix =
        if data.is_matrix() && !args.has("nrow") && !args.has("ncol") { plain(data) } else { r.call("matrix", shape)? };
    if !matrix.is_numeric() {
        bail!("'data' must be numeric");
    }
    let is_mostly_zero = 2 * matrix.reals()?.iter().filter(|&&value| value == 0.0).count() > matrix.len();
    Ok(if args.value("sparse")?.as_flag().unwrap_or(is_mostly_zero) { sparse(matrix) } else { classed(matrix, DENSE) })
}

fn rank(r: &Interp, args: &mut Args) -> Result {
    let x = training_matrix(r, args.value("x")?, "x")?;
    let tolerance = args.value("tol")?.as_real().unwrap_or(x.nrow().max(x.ncol()) as f64 * f64::EPSILON);
    let values = svd(x.dense()?.view(), Vectors::None)?.values;
    let rank = values.iter().filter(|&&value| value > 0.0 && value >= tolerance * values[0]).count();
    Ok(Value::from(rank as i32).with_attr("method", "tolNorm2").with_attr("useGrad", false).with_attr("tol", tolerance))
}
