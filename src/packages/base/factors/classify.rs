//! Rows classified by one or more factors: what `table`, `tapply`, `split` and `by` share.

use super::levels::drop_levels;
use super::make::{Recoding, as_factor};
use crate::eval::prelude::*;
use crate::packages::base::apply::Applied;
use crate::packages::base::frames::select_column_rows;
use crate::value::concatenate;

declare!(
    builtin("interaction", "..., drop = FALSE, sep = \".\", lex.order = FALSE", |r, args| {
        let factors = match args.dots() {
            [only] if only.value.is_list() => only.value.clone(),
            all => Arg::to_list(all),
        };
        let crossed = interaction(r, factors.items(), args.text("sep")?, args.flag("lex.order")?)?;
        if args.flag("drop")? { drop_levels(&crossed) } else { Ok(crossed) }
    })
    .help("A factor of the combinations of other factors.", "interaction(c(\"a\", \"b\"), c(\"x\", \"y\"))")
);

/// The cell of an array that each row falls in, where each factor is a dimension.
pub struct Classification {
    /// Counting from one, with `NA` where any factor is.
    pub cells: Vec<i32>,
    /// The levels of each factor, named as the factors are.
    pub dimnames: Value,
}

impl Classification {
    /// `by` is a vector or a list of vectors of one length. Those that are not factors yet become so.
    pub fn new(r: &Interp, by: &Value) -> Result<Classification> {
        let is_list = by.is_list() && !by.inherits("POSIXlt");
        let variables = if is_list { by.items() } else { std::slice::from_ref(by) };
        let (mut cells, mut levels, mut stride) = (Vec::new(), Vec::new(), 1_i32);
        for variable in variables {
            let factor = as_factor(r, variable)?;
            let (codes, count) = (factor.integers()?, factor.levels().len() as i32);
            if levels.is_empty() {
                cells = vec![1; codes.len()];
            } else if codes.len() != cells.len() {
                bail!("all arguments must have the same length");
            }
            let Some(size) = stride.checked_mul(count) else { bail!("attempt to make a table with >= 2^31 elements") };
            for (cell, &code) in cells.iter_mut().zip(codes.iter()) {
                *cell = if *cell > 0 && (1..=count).contains(&code) { *cell + (code - 1) * stride } else { NA_INTEGER };
            }
            levels.push(Value::from(factor.attr("levels").filter(|levels| !levels.is_empty())));
            stride = size;
        }
        if levels.is_empty() {
            bail!("nothing to tabulate");
        }
        check_length::<Vec<usize>>(stride.into())?;
        Ok(Classification { cells, dimnames: Value::from(levels).with_names(by.names_value().filter(|_| is_list)) })
    }

    pub fn extents(&self) -> Vec<usize> {
        self.dimnames.items().iter().map(Value::len).collect()
    }

    /// Each classified row and its cell, counting from zero.
    pub fn rows(&self) -> impl Iterator<Item = (usize, usize)> {
        self.cells.iter().enumerate().filter(|(_, cell)| **cell > 0).map(|(row, &cell)| (row, cell as usize - 1))
    }

    pub fn counts(&self) -> Vec<i32> {
        let mut counts = vec![0; self.extents().iter().product()];
        self.rows().for_each(|(_, cell)| counts[cell] += 1);
        counts
    }

    /// The rows in each cell.
    pub fn members(&self) -> Vec<Positions> {
        let mut members: Vec<Vec<usize>> =
            self.counts().iter().map(|&count| Vec::with_capacity(count as usize)).collect();
        self.rows().for_each(|(row, cell)| members[cell].push(row));
        members.into_iter().map(Positions::Each).collect()
    }

    /// The function's result for the part of `x` in each cell that is not empty.
    pub fn apply(&self, r: &Interp, x: &Value, function: &Applied) -> Result<Vec<Option<Value>>> {
        if x.nrow() != self.cells.len() {
            bail!("arguments must have same length");
        }
        let summarise = |rows: &Positions| function.call(select_column_rows(r, x, rows)?);
        self.members().iter().map(|rows| (!rows.is_empty()).then(|| summarise(rows)).transpose()).collect()
    }

    /// The results of [`Classification::apply`] as an array of lists; or, given what to put in empty cells, as a plain
    /// array if each is a single value.
    pub fn to_array(&self, results: Vec<Option<Value>>, empty: Option<&Value>) -> Result {
        let are_single = results.iter().flatten().all(|result| result.len() == 1);
        let cells = match empty.filter(|_| are_single) {
            Some(empty) => {
                let cell = |result: Option<Value>| result.unwrap_or_else(|| empty.clone()).without_attributes();
                concatenate(&results.into_iter().map(cell).collect::<Vec<_>>())?
            }
            None => Value::list(results.into_iter().map(Value::from)),
        };
        Ok(self.shaped(if cells.is_null() { Value::logical(Vec::new()) } else { cells }))
    }

    /// One value for each cell as an array.
    pub fn shaped(&self, cells: Value) -> Value {
        cells.with_dim(&self.extents()).with_attr("dimnames", &self.dimnames)
    }
}

/// Every pair of labels, with the first varying fastest.
pub fn combine_labels(first: &[Text], second: &[Text], separator: &str) -> Result<Vec<Text>> {
    check_length::<Text>(first.len() as f64 * second.len() as f64)?;
    Ok(second.iter().flat_map(|b| first.iter().map(move |a| format!("{a}{separator}{b}").into())).collect())
}

/// R's `interaction`. Shorter variables are recycled, and with `lexical` the last varies fastest.
pub fn interaction(r: &Interp, variables: &[Value], separator: &str, lexical: bool) -> Result {
    let len = variables.iter().map(Value::len).max().unwrap_or(0);
    let recycled = |variable: &Value| {
        let factor = as_factor(r, variable)?;
        Ok(Value::from(factor.view().recycle(len)).with_attr("levels", factor.levels()).with_class("factor"))
    };
    let mut factors: Vec<Value> = variables.iter().map(recycled).collect::<Result<_>>()?;
    let Some((first, rest)) = factors.split_first() else { bail!("No factors specified") };
    let mut labels = first.levels().to_vec();
    for next in rest.iter().map(Value::levels) {
        let (crossed, count) = (combine_labels(&labels, next, separator)?, labels.len());
        let transposed = |at: usize| crossed[at / next.len() + at % next.len() * count].clone();
        labels = if lexical { (0..crossed.len()).map(transposed).collect() } else { crossed };
    }
    if lexical {
        factors.reverse();
    }
    // Two combinations can spell one label, as "a.b" + "c" and "a" + "b.c" do. They are different groups all the same.
    let levels = Recoding::merging(&labels, &[]).levels;
    let levels = if levels.len() == labels.len() { levels } else { crate::format::make_unique(&labels, ".") };
    Ok(Value::factor(Classification::new(r, &factors.into())?.cells, levels))
}
