//! How the result of `model.tables` prints.

use crate::eval::prelude::*;
use crate::format::numbers;
use crate::numeric::rounding::zap_small;
use crate::packages::modelling::print_cells;

declare!(
    builtin("print.tables_aov", "x, digits = 4L, ...", print_tables).invisible(),
    builtin("print.mtable", "x, ..., digits = getOption(\"digits\")", |r, args| {
        print_table(r, args.value("x")?, args.count("digits")?)?;
        args.take("x")
    })
    .invisible(),
);

fn print_tables(r: &Interp, args: &mut Args) -> Result {
    let (result, digits) = (args.value("x")?, args.count("digits")?.clamp(1, 22));
    let (kind, counts) = (result.attr("type").and_then(Value::as_str).unwrap_or("effects"), result.require("n")?);
    outln!(r, "Tables of {kind}");
    for (label, table) in result.require("tables")?.named_items() {
        if label == "Grand mean" {
            outln!(r, "{label}");
            r.print(&table.clone().with_names(""))?;
            continue;
        }
        outln!(r, "\n {label} ");

        match counts.field(label).filter(|counts| !counts.is_empty()) {
            Some(counts) => {
                print_with_counts(r, table, &Value::from(counts.view().recycle(table.len())).reals()?, digits)?
            }
            None => print_table(r, table, digits)?,
        }
    }
    if let Some(errors) = result.field("se").filter(|errors| errors.len() == counts.len()) {
        outln!(r, "\nStandard errors {}", if kind == "means" { "for differences of means" } else { "of effects" });
        let errors: Vec<f64> = errors.items().iter().map(|error| error.real_or_na()).collect();
        let cells = numbers(&errors, digits)
            .into_iter()
            .zip(numbers(&counts.reals()?, r.digits()))
            .flat_map(<[String; 2]>::from);
        print_cells(
            r,
            cells.collect::<Value>().with_dim(&[2, errors.len()]).with_dimnames(["", "replic."], counts.names_value()),
            true,
        )?;
    }
    args.take("x")
}

/// The largest value gets about `digits` digits. An empty cell shows as nothing.
fn print_table(r: &Interp, table: &Value, digits: usize) -> Result<()> {
    let values = zap_small(&table.reals()?, digits as f64);
    let cell = |(text, value): (String, &f64)| if value.is_nan() { String::new() } else { text };
    let cells: Value = numbers(&values, r.digits()).into_iter().zip(&values).map(cell).collect();
    print_cells(r, cells.with_attributes(table.attributes().shape()), false)
}

/// An unbalanced table has the number of rows in each cell below its value.
fn print_with_counts(r: &Interp, table: &Value, counts: &[f64], digits: usize) -> Result<()> {
    let cells: Value = table.reals()?.iter().zip(counts).flat_map(|(&value, &count)| [value, count]).collect();
    let (mut dim, mut dimnames) = (table.dim().unwrap_or_default(), Value::from(table.attr("dimnames")));
    if dim.len() < 2 {
        return r.print_with(
            &cells.with_dim(&[2, counts.len()]).with_dimnames(["", "rep"], table.dimnames_at(0)),
            &r.style().digits(digits),
        );
    }
    dim[0] *= 2;
    if let Some(first) = dimnames.items_mut().and_then(|all| all.first_mut()) {
        *first = first.strings().iter().flat_map(|level| [level.as_str(), "rep"]).collect();
    }
    print_table(r, &cells.with_dim(&dim).with_attr("dimnames", dimnames), digits)
}
