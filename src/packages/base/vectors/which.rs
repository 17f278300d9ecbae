//! The positions of true elements and of extremes.

use super::objects::one_based;
use crate::eval::prelude::*;

declare!(
    builtin("which", "x, arr.ind = FALSE, useNames = TRUE", which)
        .help("The positions of the TRUE elements.", "which(c(5, 1, 7) > 4)"),
    builtin("which.max", "x", |_, args| extreme(args.value("x")?, |x, best| x > best))
        .help("The position of the first largest element.", "which.max(c(5, 1, 7))"),
    builtin("which.min", "x", |_, args| extreme(args.value("x")?, |x, best| x < best))
        .help("The position of the first smallest element.", "which.min(c(5, 1, 7))"),
    builtin("arrayInd", "ind, .dim, .dimnames = NULL, useNames = FALSE", |_, args| {
        let dimnames = args.flag("useNames")?.then_some(args.value(".dimnames")?);
        array_indices(&args.integers("ind")?, &args.integers(".dim")?, dimnames)
    })
    .help("The row, column and further indices of positions in an array.", "arrayInd(5, c(2, 3))"),
);

fn which(_: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let View::Logical(flags) = x.view() else { bail!("argument to 'which' is not logical") };
    // Written without a branch on each flag, which the processor could not predict.
    let count = flags.iter().filter(|&&flag| flag == 1).count();
    let (mut found, mut next) = (vec![0; count + 1], 0);
    for (position, &flag) in (1..).zip(flags) {
        found[next] = position;
        next += usize::from(flag == 1);
    }
    found.truncate(count);
    let use_names = args.flag("useNames")?;
    if let Some(dim) = x.attr("dim")
        && args.flag("arr.ind")?
    {
        return array_indices(
            &found,
            &dim.integers()?,
            use_names.then_some(x.attr("dimnames").unwrap_or(&Value::Null)),
        );
    }
    let names = x.names_value().filter(|_| use_names);
    let names = names.map(|names| found.iter().map(|&at: &i32| names.label_at(at as usize - 1)).collect::<Value>());
    Ok(Value::from(found).with_names(names))
}

/// With `dimnames`, even if they are `NULL`, the result is labelled.
fn array_indices(positions: &[i32], dim: &[i32], dimnames: Option<&Value>) -> Result {
    if dim.iter().any(|&extent| extent < 0) {
        bail!("invalid '.dim' argument");
    }
    let (mut indices, mut stride) = (Vec::new(), 1_i64);
    for extent in dim.iter().map(|&extent| i64::from(extent).max(1)) {
        let index =
            |&at: &i32| if at == NA_INTEGER { at } else { (i64::from(at - 1) / stride).rem_euclid(extent) as i32 + 1 };
        indices.extend(positions.iter().map(index));
        stride = stride.saturating_mul(extent);
    }
    let rows =
        Positions::Each(indices.iter().take(positions.len()).map(|&row| (row as usize).wrapping_sub(1)).collect());
    let matrix = Value::matrix(indices, positions.len(), dim.len());
    let Some(dimnames) = dimnames else { return Ok(matrix) };
    let row_names = dimnames.items().first().filter(|names| !names.is_empty() && !rows.is_empty());
    let titles = match dimnames.names().filter(|titles| titles.iter().any(|title| !title.is_empty())) {
        Some(titles) if titles.len() == dim.len() => Value::from(titles),
        _ if dim.len() == 2 => ["row", "col"].into(),
        _ => (1..=dim.len()).map(|at| format!("dim{at}")).collect(),
    };
    Ok(matrix.with_dimnames(row_names.map(|names| Value::from(names.view().gather(&rows))), titles))
}

fn extreme(x: &Value, beats: impl Fn(f64, f64) -> bool) -> Result {
    let numbers = x.coerce(Type::Real)?;
    let numbers = numbers.reals()?;
    let Some(first) = numbers.iter().position(|x| !x.is_nan()) else { return Ok(one_based([])) };
    let better = |best: (usize, f64), (at, &x): (usize, &f64)| if beats(x, best.1) { (at, x) } else { best };
    let (at, _) = numbers.iter().enumerate().skip(first).fold((first, numbers[first]), better);
    Ok(Value::from(at + 1).with_names(x.names_value().map(|names| names.label_at(at))))
}
