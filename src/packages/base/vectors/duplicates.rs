//! `unique`, `duplicated` and `anyDuplicated`, of a vector's elements or an array's slices.

use crate::eval::prelude::*;
use crate::packages::base::matrices::Slices;
use crate::value::{Groups, match_values};

const VECTOR_FORMALS: &str = "x, incomparables = FALSE, fromLast = FALSE, nmax = NA, ...";
const ARRAY_FORMALS: &str = "x, incomparables = FALSE, MARGIN = 1, fromLast = FALSE, ...";

declare!(
    builtin("unique", VECTOR_FORMALS, unique).generic().help("The distinct elements, in order.", "unique(c(2, 1, 2))"),
    builtin("duplicated", VECTOR_FORMALS, |_, args| Ok(repeated_elements(args)?.into()))
        .generic()
        .help("Whether each element equals an earlier one.", "duplicated(c(2, 1, 2))"),
    builtin("anyDuplicated", VECTOR_FORMALS, |_, args| first_repeat(&repeated_elements(args)?, args))
        .generic()
        .help("The position of the first repeat, or 0.", "anyDuplicated(c(2, 1, 2))"),
    builtin("unique.array", ARRAY_FORMALS, unique_slices).also("unique.matrix").lacks("incomparables"),
    builtin("duplicated.array", ARRAY_FORMALS, duplicated_slices).also("duplicated.matrix").lacks("incomparables"),
    builtin("anyDuplicated.array", ARRAY_FORMALS, |_, args| first_repeat(&repeated_slices(args)?.1, args))
        .also("anyDuplicated.matrix")
        .lacks("incomparables"),
);

fn repeated_elements(args: &Args) -> Result<Vec<bool>> {
    let x = args.value("x")?;
    if x.type_of() > Type::Expression {
        bail!("{}() applies only to vectors", args.name().trim_end_matches(".default"));
    }
    let mut repeated = Groups::of(x).duplicated(args.flag("fromLast")?);
    if let Some(excluded) = args.given("incomparables").filter(|excluded| !excluded.is_false()) {
        repeated.iter_mut().zip(match_values(x, excluded, 0)?).for_each(|(repeated, at)| *repeated &= at == 0);
    }
    Ok(repeated)
}

fn unrepeated(repeated: &[bool]) -> Positions {
    Positions::Each((0..repeated.len()).filter(|&at| !repeated[at]).collect())
}

fn first_repeat(repeated: &[bool], args: &Args) -> Result {
    let mut positions = (0..repeated.len()).filter(|&at| repeated[at]);
    let found = if args.flag("fromLast")? { positions.next_back() } else { positions.next() };
    Ok(found.map_or(0, |at| at + 1).into())
}

fn unique(_: &Interp, args: &mut Args) -> Result {
    let (kept, x) = (unrepeated(&repeated_elements(args)?), args.value("x")?);
    if x.is_null() {
        return Ok(Value::Null);
    }
    let keeps_class = ["factor", "Date", "POSIXct", "difftime"].iter().any(|class| x.inherits(class));
    let meaning = x.attributes().filtered(|name| keeps_class && matches!(name, "levels" | "class" | "tzone" | "units"));
    Ok(Value::new(x.view().gather(&kept), meaning))
}

/// The margins, from zero, and which slices along them repeat another. Margin 0 stands for all.
fn repeated_slices(args: &Args) -> Result<(Vec<usize>, Vec<bool>)> {
    let x = args.value("x")?;
    let Some(dim) = x.dim() else { bail!("'x' must be an array") };
    let margins = match *args.integers("MARGIN")? {
        [0] => (0..dim.len()).collect(),
        _ => Slices::margins(x, args.value("MARGIN")?)?,
    };
    let slices = Slices::new(&dim, &margins);
    let ids = Groups::of(x).ids;
    let groups = Groups::of_keys((0..slices.count()).map(|at| slices.gather(&ids, at)));
    Ok((margins, groups.duplicated(args.flag("fromLast")?)))
}

fn unique_slices(_: &Interp, args: &mut Args) -> Result {
    let ((margins, repeated), x) = (repeated_slices(args)?, args.value("x")?);
    let (&[margin], Some(dim)) = (&margins[..], x.dim()) else { bail!("'MARGIN' must be one dimension of an array") };
    let along = |at: usize| if at == margin { unrepeated(&repeated) } else { Positions::Span(0..dim[at]) };
    Ok(x.select_cells(&(0..dim.len()).map(along).collect::<Vec<_>>(), false))
}

fn duplicated_slices(_: &Interp, args: &mut Args) -> Result {
    let (margins, repeated) = repeated_slices(args)?;
    Ok(Slices::shaped_by_margins(repeated.into(), args.value("x")?, &margins))
}
