//! Vectors as sets.

use super::matching::positions_in;
use super::objects::{join, pick, plain_vector};
use crate::eval::prelude::*;
use crate::value::Groups;

declare!(
    builtin("union", "x, y", |r, args| distinct(r, &join(r, &operands(r, args)?)?, &|_| true))
        .help("The distinct values that are in x or in y.", "union(1:3, 2:5)"),
    builtin("intersect", "x, y", intersect).help("The distinct values that are in both.", "intersect(1:3, 2:5)"),
    builtin("setdiff", "x, y", setdiff).help("The distinct values of x that are not in y.", "setdiff(1:5, c(2, 4))"),
    builtin("setequal", "x, y", setequal).help("Whether x and y have the same values.", "setequal(1:3, c(3, 1, 2, 1))"),
);

/// Two operands of one class keep it; others are taken as plain vectors.
fn operands(r: &Interp, args: &Args) -> Result<[Value; 2]> {
    let (x, y) = (args.value("x")?.clone(), args.value("y")?.clone());
    if x.is_object() && x.is_atomic() && x.old_class() == y.old_class() {
        return Ok([x, y]);
    }
    Ok([plain_vector(r, x)?.without_attributes(), plain_vector(r, y)?.without_attributes()])
}

fn distinct(r: &Interp, x: &Value, keep: &dyn Fn(usize) -> bool) -> Result {
    let kept = Groups::of(x).firsts.into_iter().filter(|&at| keep(at));
    Ok(pick(r, x, Positions::Each(kept.collect()))?.with_names(Value::Null))
}

fn intersect(r: &Interp, args: &mut Args) -> Result {
    let [x, y] = operands(r, args)?;
    if x.is_null() || y.is_null() {
        return Ok(Value::Null);
    }
    let found = positions_in(r, &x, &y, 0)?;
    // Joining nothing of y gives the type, or the levels, of both.
    join(r, &[distinct(r, &x, &|at| found[at] > 0)?, pick(r, &y, Positions::Span(0..0))?])
}

fn setdiff(r: &Interp, args: &mut Args) -> Result {
    let [x, y] = operands(r, args)?;
    let found = positions_in(r, &x, &y, 0)?;
    distinct(r, &x, &|at| found[at] == 0)
}

fn setequal(r: &Interp, args: &mut Args) -> Result {
    let [x, y] = operands(r, args)?;
    Ok((!positions_in(r, &x, &y, 0)?.contains(&0) && !positions_in(r, &y, &x, 0)?.contains(&0)).into())
}
