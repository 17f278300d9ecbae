//! Random contingency tables.

use super::with_stream;
use crate::eval::prelude::*;
use crate::numeric::check_interrupt;
use crate::numeric::hypothesis::contingency::random_table;

declare!(
    builtin("r2dtable", "n, r, c", random_tables)
        .help("Random two-way tables with these row and column totals.", "r2dtable(1, c(3, 2), c(1, 4))")
);
fn random_tables(r: &Interp, args: &mut Args) -> Result {
    let totals = |name| Ok::<Vec<f64>, Error>(args.integers(name)?.iter().copied().map(f64::from).collect());
    let (count, rows, columns) = (args.repetitions("n")?, totals("r")?, totals("c")?);
    if rows.len() < 2 || columns.len() < 2 || rows.iter().chain(&columns).any(|&total| total < 0.0) {
        bail!("'r' and 'c' must each be at least two counts");
    } else if rows.iter().sum::<f64>() != columns.iter().sum::<f64>() {
        bail!("arguments 'r' and 'c' must have the same sums");
    }
    check_length::<f64>(count as f64 * rows.len() as f64 * columns.len() as f64)?;
    let draw = |_| {
        check_interrupt()?;
        let cells = with_stream(r, |stream| random_table(stream, &rows, &columns))?;
        Ok(Value::matrix(Value::from(cells).coerce(Type::Integer)?, rows.len(), columns.len()))
    };
    (0..count).map(draw).collect()
}
