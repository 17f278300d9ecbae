//! Sums and proportions over the margins of a table.

use super::convert::as_table;
use crate::eval::prelude::*;
use crate::numeric::summation::Sum;
use crate::packages::base::frames::grid_positions;

declare!(
    builtin("marginSums", "x, margin = NULL", margin_sums)
        .also("margin.table")
        .help("A table summed over all dimensions but the given ones.", "marginSums(Titanic, \"Class\")"),
    builtin("proportions", "x, margin = NULL", proportions).also("prop.table").help(
        "A table as fractions of its total, or of the totals of a margin.",
        "proportions(table(mtcars$cyl, mtcars$am), 1)"
    ),
    builtin("addmargins", "A, margin = seq_along(dim(A)), FUN = sum, quiet = FALSE", add_margins)
        .help("A table with its sums, or other summaries, around it.", "addmargins(table(mtcars$cyl, mtcars$am))"),
);

/// The dimensions that `margin` gives by number or by name, counting from zero.
pub(super) fn chosen_dimensions(table: &Value, margin: &Value) -> Result<Vec<usize>> {
    let Some(dim) = table.dim() else { bail!("'x' is not an array") };
    let chosen = Positions::resolve(margin, dim.len(), table.attr("dimnames").and_then(Value::names_value))?;
    if chosen.has_na() || chosen.end() > dim.len() {
        bail!("'margin' does not match the dimensions of the table");
    }
    Ok(chosen.iter().collect())
}

/// For each cell of the table, its place in the array that has only the `kept` dimensions, in that order.
pub(super) fn projection(dim: &[usize], kept: &[usize]) -> Result<Vec<usize>> {
    let grid = grid_positions(dim)?;
    let (mut places, mut stride) = (vec![0; dim.iter().product()], 1);
    for &at in kept {
        places.iter_mut().zip(grid[at].iter()).for_each(|(place, along)| *place += along * stride);
        stride *= dim[at];
    }
    Ok(places)
}

/// The table summed down to the `kept` dimensions, and the place of each of its cells in that.
fn collapse(table: &Value, kept: &[usize]) -> Result<(Vec<f64>, Vec<usize>)> {
    let dim = table.dim().map_or_else(|| vec![table.len()], |dim| dim.to_vec());
    let places = projection(&dim, kept)?;
    let mut sums = vec![Sum::default(); check_length::<Sum>(kept.iter().map(|&at| dim[at] as f64).product())?];
    places.iter().zip(table.reals()?.iter()).for_each(|(&place, &cell)| sums[place].add(cell));
    Ok((sums.iter().map(|sum| sum.total()).collect(), places))
}

/// R's `marginSums`.
pub(super) fn sum_to_margin(table: &Value, kept: &[usize]) -> Result {
    let sums = Value::from(collapse(table, kept)?.0).coerce(table.type_of().max(Type::Integer))?;
    if kept.is_empty() {
        return Ok(sums);
    }
    let (dim, positions) = (table.dim().unwrap_or_default(), Positions::Each(kept.to_vec()));
    let sums = sums.with_dim(&kept.iter().map(|&at| dim[at]).collect::<Vec<_>>());
    Ok(sums
        .with_attr("dimnames", table.attr("dimnames").map(|all| all.select(&positions)))
        .with_class(table.attr("class")))
}

fn margin_sums(_: &Interp, args: &mut Args) -> Result {
    let table = args.value("x")?;
    sum_to_margin(table, &chosen_dimensions(table, args.value("margin")?)?)
}

fn proportions(r: &Interp, args: &mut Args) -> Result {
    let table = args.value("x")?;
    let Some(margin) = args.optional("margin")? else { return r.call("/", args![table, r.call("sum", args![table])?]) };
    let (sums, places) = collapse(table, &chosen_dimensions(table, margin)?)?;
    let fractions: Value = table.reals()?.iter().zip(places).map(|(cell, place)| cell / sums[place]).collect();
    Ok(fractions.with_attributes(table.attributes().clone()))
}

/// The functions in `given` with their labels: a name in the list, or else the code that stands there.
fn labelled_functions(given: &Value, code: &Value, name: &str) -> Vec<(Text, Value)> {
    if !given.is_list() {
        let label = if name.is_empty() { code.as_symbol().map_or("", Symbol::as_str) } else { name };
        return vec![(label.into(), given.clone())];
    }
    let written = code.call_args("list").unwrap_or_default();
    let inner = |(at, (name, item))| {
        labelled_functions(item, written.get(at).map_or(&Value::Null, |arg: &Tagged| &arg.value), name)
    };
    given.named_items().enumerate().flat_map(inner).collect()
}

fn add_margins(r: &Interp, args: &mut Args) -> Result {
    let original = args.value("A")?;
    if original.dim().is_none() {
        bail!("'A' must be an array or table");
    }
    let margins = chosen_dimensions(original, args.value("margin")?)?;
    let (given, code) = (args.value("FUN")?, args.expr("FUN"));
    if given.is_list() && given.len() != margins.len() && margins.len() > 1 {
        bail!("length of FUN, {},\n does not match the length of the margins, {}", given.len(), margins.len());
    }
    let mut table = original.clone();
    for (nth, &margin) in margins.iter().enumerate() {
        let functions = match given.named_items().nth(nth).filter(|_| margins.len() > 1) {
            _ if !args.has("FUN") => vec![("Sum".into(), given.clone())],
            Some((name, own)) => labelled_functions(
                own,
                code.call_args("list").and_then(|all| all.get(nth)).map_or(own, |arg| &arg.value),
                name,
            ),
            None => labelled_functions(given, &code, ""),
        };
        table = extend(r, &table, margin, &functions)?;
    }
    if args.has("FUN") && margins.len() > 1 && !args.flag("quiet")? {
        outln!(r, "Margins computed over dimensions\nin the following order:");
        let titles = Value::from(original.attr("dimnames").and_then(Value::names_value));
        for (nth, &margin) in margins.iter().enumerate() {
            outln!(r, "{}: {}", nth + 1, titles.strings().get(margin).map_or("", Text::as_str));
        }
    }
    if original.inherits("table") { as_table(&table) } else { Ok(table) }
}

/// The array with one more slice along `margin` for each function.
fn extend(r: &Interp, table: &Value, margin: usize, functions: &[(Text, Value)]) -> Result {
    let mut dim = table.dim().unwrap_or_default();
    let (cells, extent, inner) = (table.reals()?, dim[margin], dim[..margin].iter().product::<usize>());
    let mut extended = Vec::new();
    for outer in 0..dim[margin + 1..].iter().product() {
        let block = &cells[outer * inner * extent..][..inner * extent];
        extended.extend_from_slice(block);
        for (_, function) in functions {
            for start in 0..inner {
                let line: Value = block.iter().skip(start).step_by(inner).copied().collect();
                extended.push(r.apply(function, args![line])?.real_or_na());
            }
        }
    }
    let mut dimnames: Vec<Value> = (0..dim.len()).map(|at| table.dimnames_at(at).into()).collect();
    let own = (0..extent).map(|at| dimnames[margin].strings().get(at).cloned().unwrap_or_default());
    dimnames[margin] = own.chain(functions.iter().map(|(label, _)| label.clone())).collect();
    dim[margin] += functions.len();
    let titles = table.attr("dimnames").and_then(Value::names_value);
    Ok(Value::from(extended).with_dim(&dim).with_attr("dimnames", Value::from(dimnames).with_names(titles)))
}
