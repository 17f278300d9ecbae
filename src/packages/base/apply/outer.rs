//! A function of every pair of elements: `outer` and `kronecker`.

use crate::eval::prelude::*;
use crate::packages::base::matrices::permuted;
use crate::packages::base::vectors::objects::frame_as_matrix;

declare!(
    builtin("outer", "X, Y, FUN = \"*\", ...", |r, args| outer(
        r,
        args.value("X")?,
        args.value("Y")?,
        function(args)?,
        args.dots()
    ))
    .help("The array of a function's values for every pair of elements.", "outer(1:2, 1:3, `+`)"),
    builtin("%o%", "X, Y", |r, args| outer(r, args.value("X")?, args.value("Y")?, None, &[]))
        .help("The outer product.", "1:2 %o% 1:3"),
    builtin("kronecker", "X, Y, FUN = \"*\", make.dimnames = FALSE, ...", |r, args| {
        kronecker(r, args, function(args)?, args.dots(), args.flag("make.dimnames")?)
    })
    .help("The Kronecker product.", "kronecker(diag(2), matrix(1:4, 2))"),
    builtin("%x%", "X, Y", |r, args| kronecker(r, args, None, &[], false))
        .help("The Kronecker product.", "diag(2) %x% matrix(1:4, 2)"),
);

/// `None` stands for the product, which is computed as one of matrices and so in doubles.
fn function(args: &Args) -> Result<Option<Value>> {
    (args.value("FUN")?.as_str() != Some("*")).then(|| args.function("FUN")).transpose()
}

fn extents(x: &Value) -> Vec<usize> {
    x.dim().map_or_else(|| vec![x.len()], |dim| dim.to_vec())
}

fn outer(r: &Interp, x: &Value, y: &Value, function: Option<Value>, extra: &[Arg]) -> Result {
    let len = check_length::<f64>(x.len() as f64 * y.len() as f64)?;
    let mut result = match function {
        None => r.call("tcrossprod", [x, y].map(|side| Arg::new(side.clone().without_attributes())))?,
        Some(function) => {
            let first = r.call("rep", args![x, "length.out" => len])?;
            let second = r.call("rep", args![y, "each" => x.len()])?;
            r.apply(&function, [first, second].map(Arg::new).into_iter().chain(extra.iter().cloned()))?
        }
    };
    if result.len() != len {
        let hint = "outer calls FUN once, on whole vectors: wrap a function of single values in Vectorize()";
        return Err(Error::new(format!("dims [product {len}] do not match the length of object [{}]", result.len()))
            .with_hint(hint.to_string()));
    }
    result.set_attr("names", Value::Null);
    result.set_attr_checked("dim", [extents(x), extents(y)].concat().into())?;
    let labels = [x, y].map(|side| match side.attr("dim") {
        Some(dim) => side.attr("dimnames").cloned().unwrap_or_else(|| vec![Value::Null; dim.len()].into()),
        None => Value::list([side.names_value().into()]),
    });
    let labels = crate::value::concatenate(&labels)?;
    let labelled = labels.items().iter().any(|names| !names.is_null());
    Ok(result.with_attr("dimnames", labelled.then_some(labels)))
}

fn kronecker(r: &Interp, args: &Args, function: Option<Value>, extra: &[Arg], make_dimnames: bool) -> Result {
    let (x, y) = (frame_as_matrix(r, args.value("X")?.clone())?, frame_as_matrix(r, args.value("Y")?.clone())?);
    let rank = extents(&x).len().max(extents(&y).len());
    let [x_dim, y_dim] =
        [&x, &y].map(|side| extents(side).into_iter().chain(std::iter::repeat(1)).take(rank).collect::<Vec<_>>());
    let pairs = outer(r, &x, &y, function, extra)?.without_attributes().with_dim(&[&x_dim[..], &y_dim].concat());
    // Along each dimension, the index into Y runs faster than that into X.
    let interleaved: Vec<usize> = (0..rank).flat_map(|at| [rank + at, at]).collect();
    let dim: Vec<usize> = x_dim.iter().zip(&y_dim).map(|(a, b)| a * b).collect();
    let result = permuted(&pairs, &interleaved).with_dim(&dim);
    let label = |side: &Value, along: usize, at: usize| {
        let names = if side.attr("dim").is_some() {
            side.dimnames_at(along)
        } else {
            side.names_value().filter(|_| along == 0)
        };
        names.map_or(Text::EMPTY, |names| names.label_at(at))
    };
    let names_along = |along: usize| -> Value {
        let inner = y_dim[along];
        (0..dim[along]).map(|at| format!("{}:{}", label(&x, along, at / inner), label(&y, along, at % inner))).collect()
    };
    let labelled = make_dimnames && [&x, &y].iter().any(|side| side.attr("dimnames").or(side.names_value()).is_some());
    Ok(result.with_attr("dimnames", labelled.then(|| Value::list((0..rank).map(names_along)))))
}
