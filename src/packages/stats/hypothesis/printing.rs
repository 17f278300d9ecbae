//! How the results of tests print.

use crate::eval::prelude::*;
use crate::format::{number, numbers, p_values, wrap};

pub(super) fn text_of(test: &Value, name: &str) -> Result<String> {
    let Some(text) = test.field(name) else { return Ok(String::new()) };
    Ok(text.texts()?.iter().map(Text::as_str).collect())
}

fn write_lines(r: &Interp, text: &str, prefix: &str) {
    for line in wrap(text, (r.width() * 9).div_ceil(10), 0, 0) {
        outln!(r, "{prefix}{line}");
    }
}

declare!(builtin("print.htest", r#"x, digits = getOption("digits"), prefix = "\t", ..."#, print_test).invisible());
fn print_test(r: &Interp, args: &mut Args) -> Result {
    let (test, digits) = (args.value("x")?, args.count("digits")?);
    r.write("\n");
    if let Some(method) = test.field("method") {
        method.texts()?.iter().for_each(|paragraph| write_lines(r, paragraph, args.text("prefix").unwrap_or("\t")));
    }
    outln!(r, "\ndata:  {}", text_of(test, "data.name")?);
    let mut facts = Vec::new();
    for values in ["statistic", "parameter"].into_iter().filter_map(|name| test.field(name)) {
        let shown = r.call("format", args![values, "digits" => digits.saturating_sub(2).max(1)])?;
        let name = |at: usize| values.names().map_or("", |names| names[at].as_str());
        facts.extend(
            shown.strings().iter().enumerate().take(values.len()).map(|(at, value)| format!("{} = {value}", name(at))),
        );
    }
    if let Some(p) = test.field("p.value") {
        let shown = p_values(&p.reals()?, digits.saturating_sub(3).max(1), f64::EPSILON);
        facts.extend(
            shown.iter().map(|p| if p.starts_with('<') { format!("p-value {p}") } else { format!("p-value = {p}") }),
        );
    }
    write_lines(r, &facts.join(", "), "");
    print_alternative(r, test, digits)?;
    if let Some(interval) = test.field("conf.int") {
        let level = interval.attr("conf.level").and_then(Value::as_real).map(|level| number(100.0 * level, r.digits()));
        outln!(
            r,
            "{} percent confidence interval:\n {}",
            level.unwrap_or_default(),
            numbers(&interval.reals()?, digits).join(" ")
        );
    }
    if let Some(estimate) = test.field("estimate") {
        r.write("sample estimates:\n");
        r.print_with(estimate, &r.style().digits(digits))?;
    }
    r.write("\n");
    Ok(test.clone())
}

fn print_alternative(r: &Interp, test: &Value, digits: usize) -> Result<()> {
    if test.field("alternative").is_none() {
        return Ok(());
    }
    let alternative = text_of(test, "alternative")?;
    r.write("alternative hypothesis: ");
    match test.field("null.value") {
        Some(null) if null.len() == 1 => {
            let relation = match alternative.as_str() {
                "two.sided" => "not equal to",
                "less" => "less than",
                "greater" => "greater than",
                _ => "",
            };
            let value = null
                .as_real()
                .filter(|_| !null.is_text())
                .map_or(text_of(test, "null.value")?, |x| number(x, r.digits()));
            outln!(r, "true {} is {relation} {value}", null.names().map_or("", |names| names[0].as_str()));
        }
        Some(null) => {
            outln!(r, "{alternative}\nnull values:");
            r.print_with(null, &r.style().digits(digits))?;
        }
        None => outln!(r, "{alternative}"),
    }
    Ok(())
}

declare!(
    builtin("print.pairwise.htest", r#"x, digits = max(1L, getOption("digits") - 5L), ..."#, print_pairwise)
        .invisible()
);
fn print_pairwise(r: &Interp, args: &mut Args) -> Result {
    let test = args.value("x")?;
    outln!(
        r,
        "\n\tPairwise comparisons using {} \n\ndata:  {} \n",
        text_of(test, "method")?,
        text_of(test, "data.name")?
    );
    let table = test.require("p.value")?;
    let p = table.reals()?;
    let shown = p_values(&p, args.count("digits")?, f64::EPSILON).into_iter().zip(p.iter());
    let cells: Value = shown.map(|(text, p)| if p.is_nan() { "-".into() } else { text }).collect();
    r.print_with(&cells.with_attributes(table.attributes().clone()), &r.style().unquoted())?;
    outln!(r, "\nP value adjustment method: {} ", text_of(test, "p.adjust.method")?);
    Ok(test.clone())
}

declare!(builtin("print.power.htest", r#"x, digits = getOption("digits"), ..."#, print_power).invisible());
fn print_power(r: &Interp, args: &mut Args) -> Result {
    let test = args.value("x")?;
    outln!(r, "\n     {} \n", text_of(test, "method")?);
    for (name, value) in test.named_items().filter(|(name, _)| !matches!(*name, "method" | "note")) {
        let shown = r.call("format", args![value, "digits" => args.value("digits")?])?;
        outln!(r, "{name:>15} = {}", shown.strings().iter().map(|text| text.trim()).collect::<Vec<_>>().join(", "));
    }
    if test.field("note").is_some() {
        outln!(r, "\nNOTE: {}", text_of(test, "note")?);
    }
    r.write("\n");
    Ok(test.clone())
}
