//! What `data()` lists.

use crate::eval::prelude::*;
use crate::value::collate;

/// A line for each object: its package, its name and its title.
const TITLES: &str = include_str!("../../../data/titles.tsv");

pub fn of_data_sets(packages: &[&str], were_named: bool) -> Value {
    let lines = TITLES.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let sets: Vec<_> = lines.filter(|fields| packages.contains(&fields[0])).collect();
    let column = |field: usize| sets.iter().map(move |fields| fields[field]);
    let cells: Value = column(0).chain(column(0).map(|_| "")).chain(column(1)).chain(column(2)).collect();
    let results =
        Value::matrix(cells, sets.len(), 4).with_dimnames(Value::Null, ["Package", "LibPath", "Item", "Title"]);
    let footer =
        "Use ‘data(package = .packages(all.available = TRUE))’\nto list the data sets in all *available* packages.";
    Record::new()
        .with("title", "Data sets")
        .with("header", Value::Null)
        .with("results", results)
        .with("footer", (!were_named).then_some(footer))
        .class("packageIQR")
}

declare!(builtin("print.packageIQR", "x, ...", print_catalogue).invisible());
fn print_catalogue(r: &Interp, args: &mut Args) -> Result {
    let catalogue = args.value("x")?;
    let results = catalogue.require("results")?;
    let [packages, _, items, titles] = results.strings().chunks(results.nrow().max(1)).collect::<Vec<_>>()[..] else {
        r.note("no data sets found");
        return args.take("x");
    };
    let mut names: Vec<&Text> = packages.iter().collect();
    names.sort_by(|a, b| collate(a, b));
    names.dedup();
    for &name in &names {
        let own = |column: &[Text]| -> Value {
            column.iter().zip(packages).filter(|(_, package)| *package == name).map(|(cell, _)| cell.clone()).collect()
        };
        outln!(r, "Data sets in package ‘{name}’:\n");
        r.call("formatDL", args![own(items), own(titles)])?.strings().iter().for_each(|entry| outln!(r, "{entry}"));
        r.write("\n");
    }
    if let Some(footer) = catalogue.field("footer").and_then(Value::as_str) {
        outln!(r, "\n{footer}\n");
    }
    args.take("x")
}
