//! `scale`.

use super::margin_sums::of_column;
use crate::eval::prelude::*;
use crate::numeric::summation::Sum;
use crate::packages::base::vectors::objects::as_matrix;

declare!(
    builtin("scale", "x, center = TRUE, scale = TRUE", scale).generic().help(
        "Centres each column and divides it by its standard deviation.",
        "scale(cbind(a = 1:3, b = c(10, 20, 60)))"
    )
);
fn scale(r: &Interp, args: &mut Args) -> Result {
    let x = as_matrix(r, args.take("x")?)?;
    if !x.type_of().is_number() {
        bail!("'x' must be numeric or complex");
    }
    let (rows, columns) = (x.nrow(), x.ncol());
    let (mut attributes, names) = (x.attributes().clone(), x.column_names());
    let mut cells = x.into_reals()?;
    // The argument's own values, or else the statistic of each column.
    let amounts = |name: &str, cells: &[f64], statistic: fn(&[f64]) -> f64| {
        let given = args.value(name)?;
        match given.as_flag().filter(|_| given.type_of() == Type::Logical) {
            Some(wanted) => {
                let each = || (0..columns).map(|at| statistic(&cells[at * rows..][..rows])).collect::<Value>();
                Ok(wanted.then(|| each().with_names(names.clone())))
            }
            None if given.len() != columns => bail!("length of '{name}' must equal the number of columns of 'x'"),
            None if given.is_numeric() => Ok(Some(given.clone())),
            None => Ok(Some(given.coerce(Type::Real)?.without_attributes())),
        }
    };
    if let Some(centres) = amounts("center", &cells, |column| of_column(column, true, true))? {
        adjust(&mut cells, rows, &centres.reals()?, |x, centre| x - centre);
        attributes.set("scaled:center", centres);
    }
    if let Some(spreads) = amounts("scale", &cells, root_mean_square)? {
        adjust(&mut cells, rows, &spreads.reals()?, |x, spread| x / spread);
        attributes.set("scaled:scale", spreads);
    }
    Ok(Value::new(Data::Real(cells), attributes))
}

fn adjust(cells: &mut [f64], rows: usize, amounts: &[f64], operation: impl Fn(f64, f64) -> f64) {
    for (column, &amount) in cells.chunks_exact_mut(rows.max(1)).zip(amounts) {
        column.iter_mut().for_each(|x| *x = operation(*x, amount));
    }
}

/// With the divisor `n - 1`, so that a centred column gives its standard deviation.
fn root_mean_square(column: &[f64]) -> f64 {
    let present = || column.iter().filter(|x| !x.is_nan());
    (present().map(|x| x * x).collect::<Sum>().total() / (present().count().max(2) - 1) as f64).sqrt()
}
