//! Printing factors and contingency tables.

use super::format::Format;
use super::{digits_argument, with_first};
use crate::eval::prelude::*;
use crate::format::{Cells, Justify, Style, width};

declare!(
    builtin("print.factor", "x, quote = FALSE, max.levels = NULL, width = getOption(\"width\"), ...", print_factor)
        .invisible()
);
fn print_factor(r: &Interp, args: &mut Args) -> Result {
    let (x, quote) = (args.value("x")?, args.flag("quote")?);
    let ordered = x.inherits("ordered");
    if x.is_empty() {
        r.write(if ordered { "ordered()\n" } else { "factor()\n" });
    } else {
        let labels = Value::from(x.texts()?.into_owned())
            .with_attributes(x.attributes().filtered(|name| !matches!(name, "class" | "levels")));
        let mut passed = with_first(labels, args.dots());
        passed.push(Arg::named("quote", quote));
        r.call_default("print", passed)?;
    }
    let levels = Value::from(x.attr("levels").map(Value::texts).transpose()?.unwrap_or_default().into_owned());
    let levels = Cells::of(levels.view(), 0..levels.len(), &Style { quote, ..Style::default() }).texts;
    let separator = if ordered { " < " } else { " " };
    let most = match args.optional("max.levels")? {
        Some(limit) if limit.is_false() || limit.as_real() == Some(0.0) => return args.take("x"),
        Some(limit) if !limit.is_true() => args.count("max.levels")?,
        _ => fitting(&levels, separator, args.count("width")?.saturating_sub("nn Levels:  ...".len())),
    };
    match levels.last() {
        Some(last) if levels.len() > most => {
            let ending = if most > 1 { format!("{separator}{last}") } else { String::new() };
            outln!(r, "{} Levels: {}{separator}...{ending}", levels.len(), levels[..most.max(2) - 1].join(separator));
        }
        _ => outln!(r, "Levels: {}", levels.join(separator)),
    }
    args.take("x")
}

/// How many levels fit in so many columns; at least one.
fn fitting(levels: &[String], separator: &str, columns: usize) -> usize {
    let mut used = 0;
    let fits = |level: &&String| {
        used += width(level) + separator.len();
        used <= columns
    };
    levels.iter().take_while(fits).count().max(1)
}

declare!(
    builtin(
        "print.table",
        "x, digits = getOption(\"digits\"), quote = FALSE, na.print = \"\", zero.print = \"0\", right = NULL, \
         justify = \"none\", ...",
        print_table
    )
    .invisible()
);
fn print_table(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    if let Some(dim) = x.dim().filter(|dim| dim.contains(&0)) {
        outln!(r, "< table of extent {} >", dim.iter().map(usize::to_string).collect::<Vec<_>>().join(" x "));
        return args.take("x");
    }
    let justify: Option<Justify> = super::format::justification(args)?;
    let mut cells =
        Format { justify, ..Format::new(digits_argument(r, args)?) }.texts(r, &x.clone().without_attributes())?;
    let (na, zero) = (args.optional("na.print")?.and_then(Value::as_str).unwrap_or("NA"), args.text("zero.print")?);
    for (at, cell) in cells.iter_mut().enumerate() {
        if x.view().is_na_at(at) {
            *cell = na.into();
        } else if zero != "0" && x.element(at).as_real() == Some(0.0) {
            *cell = zero.into();
        }
    }
    let right = args.optional("right")?.map_or(x.is_numeric() || x.type_of() == Type::Complex, Value::is_true);
    let attributes = x.attributes().filtered(|name| !matches!(name, "class" | "call"));
    let mut passed = with_first(Value::from(cells).with_attributes(attributes), args.dots());
    passed.extend(args!["quote" => args.flag("quote")?, "right" => right]);
    r.call_default("print", passed)?;
    args.take("x")
}
