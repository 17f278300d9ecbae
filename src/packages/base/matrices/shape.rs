//! The numbers and names of rows and columns, of arrays and of data frames alike.

use crate::eval::prelude::*;
use crate::packages::base::vectors::objects::{dim_of, length_of};

declare!(
    builtin("nrow", "x", |r, args| Ok(extent(r, args.value("x")?, 0)?.into()))
        .count(|x| Some(x.nrow()).filter(|_| x.is_matrix() || x.is_data_frame()))
        .help("The number of rows.", "nrow(matrix(1:6, 2))"),
    builtin("ncol", "x", ncol)
        .count(|x| x.matrix_dim().map(|(_, columns)| columns))
        .help("The number of columns.", "ncol(matrix(1:6, 2))"),
    builtin("NROW", "x", |r, args| {
        let x = args.value("x")?;
        Ok(extent(r, x, 0)?.map_or_else(|| length_of(r, x), Ok)?.into())
    })
    .help("The number of rows, taking a vector as one column.", "NROW(1:3)"),
    builtin("NCOL", "x", |r, args| {
        let x = args.value("x")?;
        Ok(extent(r, x, 1)?.unwrap_or(usize::from(!x.is_null())).into())
    })
    .help("The number of columns, taking a vector as one.", "NCOL(1:3)"),
);

#[inline]
fn extent(r: &Interp, x: &Value, along: usize) -> Result<Option<usize>> {
    Ok(match x.attr("dim").map(Value::view) {
        Some(View::Integer(dim)) => dim.get(along).map(|&extent| extent as usize),
        _ if x.is_data_frame() => Some(if along == 0 { x.nrow() } else { x.len() }),
        _ => dim_of(r, x)?.and_then(|dim| dim.get(along).copied()),
    })
}

fn ncol(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    Ok(extent(r, x, 1)?.map_or_else(|| x.attr("dim").map(|_| NA_INTEGER).into(), Value::from))
}

declare!(
    builtin("rownames", "x, do.NULL = TRUE, prefix = \"row\"", |r, args| names_along(r, args, 0))
        .help("The names of the rows.", "rownames(matrix(1:2, dimnames = list(c('a', 'b'), NULL)))"),
    builtin("colnames", "x, do.NULL = TRUE, prefix = \"col\"", |r, args| names_along(r, args, 1))
        .help("The names of the columns.", "colnames(cbind(a = 1, b = 2))"),
    builtin("labels", "object, ...", labels)
        .generic()
        .help("An object's names or dimnames, with numbers where it has none.", "labels(cbind(a = 1:2))"),
    builtin("rownames<-", "x, value", |r, args| set_names_along(r, args, 0))
        .help("Names the rows.", "m <- diag(2); rownames(m) <- c('a', 'b'); m"),
    builtin("colnames<-", "x, value", |r, args| set_names_along(r, args, 1))
        .help("Names the columns.", "m <- diag(2); colnames(m) <- c('a', 'b'); m"),
);

fn names_along(r: &Interp, args: &Args, along: usize) -> Result {
    let x = args.value("x")?;
    let names = match along {
        _ if x.is_object() && !x.is_data_frame() => {
            r.call("dimnames", args![x])?.items().get(along).and_then(Value::non_null).cloned()
        }
        0 => x.row_names(),
        _ => x.column_names(),
    };
    if names.is_some() || args.flag("do.NULL")? {
        return Ok(names.into());
    }
    let prefix = args.text("prefix")?;
    Ok((1..=if along == 0 { x.nrow() } else { x.ncol() }).map(|at| format!("{prefix}{at}")).collect())
}

fn labels(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("object")?;
    let or_numbers =
        |names: Option<&Value>, len| names.cloned().unwrap_or_else(|| Value::labels(&Value::range(1, len)));
    let Some(dim) = dim_of(r, x)? else { return Ok(or_numbers(x.names_value(), x.len())) };
    let dimnames = r.call("dimnames", args![x])?;
    let along = |(at, len)| or_numbers(dimnames.items().get(at).and_then(Value::non_null), len);
    Ok(Value::list(dim.into_iter().enumerate().map(along)).with_names(dimnames.names_value()))
}

fn set_names_along(r: &Interp, args: &mut Args, along: usize) -> Result {
    let (mut x, names) = (args.take("x")?, args.take("value")?);
    if x.is_data_frame() {
        return r.call(["row.names<-", "names<-"][along], args![x, "value" => names]);
    }
    let rank = x.attr("dim").map_or(0, Value::len);
    if names.is_null() && x.attr("dimnames").is_none() {
        return Ok(x);
    } else if along >= rank {
        let lack =
            ["'rownames' on an object with no dimensions", "'colnames' on an object with less than two dimensions"];
        bail!("attempt to set {}", lack[along]);
    }
    let mut dimnames = x.attr("dimnames").cloned().unwrap_or_else(|| vec![Value::Null; rank].into());
    dimnames.assign_subset(&[(along + 1).into()], &Value::list([names]))?;
    x.set_attr_checked("dimnames", dimnames)?;
    Ok(x)
}
