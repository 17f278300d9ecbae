//! The summary of a vector, a factor or a list, and how it is shown.

use crate::eval::prelude::*;
use crate::format::{Justify, numbers, padded, width};
use crate::numeric::descriptive::quantiles;
use crate::numeric::rounding::{signif, zap_small};
use crate::numeric::summation::mean;
use crate::packages::base::factors::Classification;
use crate::packages::base::printing::digits_argument;

const CLASS: [&str; 2] = ["summaryDefault", "table"];
const MISSING: &str = "NA's";
const TIME_CLASSES: [&str; 3] = ["Date", "POSIXct", "difftime"];

declare!(
    builtin("summary", "object, ..., digits, quantile.type = 7, maxsum = 100L", summary)
        .generic()
        .help("A short account of data or of a fit.", "summary(cars)"),
    builtin("summary.factor", "object, maxsum = 100L, ...", |r, args| {
        args.dots();
        count_levels(r, args.value("object")?, args.count("maxsum")?)
    }),
    builtin(
        "format.summaryDefault",
        "x, digits = max(3L, getOption(\"digits\") - 3L), zdigits = 4L, ...",
        |r, args| { format_summary(r, args.value("x")?, digits_argument(r, args)?, args.count("zdigits")?) }
    ),
    builtin(
        "print.summaryDefault",
        "x, digits = max(3L, getOption(\"digits\") - 3L), quote = FALSE, zdigits = 4L, ...",
        print_summary
    )
    .invisible(),
    builtin("[.summaryDefault", "x, ...", |_, args| {
        let (x, subscripts) = (args.value("x")?, Arg::to_list(args.dots()));
        let part = x.subset(subscripts.items(), true)?;
        Ok(match part.type_of() {
            _ if is_time(x) => part.with_attributes(time_attributes(x)),
            // Text goes on printing without quotes.
            Type::Text => part.with_class(CLASS),
            _ => part,
        })
    }),
);

fn is_time(x: &Value) -> bool {
    TIME_CLASSES.iter().any(|class| x.inherits(class))
}

/// What makes numbers dates, instants or durations.
fn time_attributes(x: &Value) -> Attributes {
    let mut attributes = x.attributes().filtered(|name| matches!(name, "tzone" | "units"));
    attributes.set("class", x.old_class().iter().filter(|class| **class != CLASS[0]).cloned().collect());
    attributes
}

fn summary(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("object")?;
    match x.type_of() {
        _ if x.inherits("POSIXlt") => r.call("summary", args![r.call("as.POSIXct", args![x])?]),
        _ if x.is_factor() => count_levels(r, x, args.count("maxsum")?),
        // A matrix with a class of its own, as from `I` or `poly`, is not dispatched on as a matrix.
        _ if x.is_matrix() && x.is_object() => r.call("summary.matrix", args.supplied()),
        Type::Logical => count_flags(x),
        Type::Integer | Type::Real => {
            let digits = (args.has("digits") && !is_time(x)).then(|| args.real("digits")).transpose()?;
            summarise_numbers(x, digits, args.count("quantile.type")?)
        }
        Type::List if !x.is_empty() => Ok(describe_items(x)),
        _ => {
            let facts = [Text::from(x.len()), x.class()[0].clone(), x.type_of().mode().into()];
            Ok(Value::from(facts).with_names(["Length", "Class", "Mode"]).with_class(CLASS))
        }
    }
}

fn summarise_numbers(x: &Value, digits: Option<f64>, definition: usize) -> Result {
    if !(1..=9).contains(&definition) {
        bail!("'quantile.type' must be an integer in 1..9");
    }
    let present: Vec<f64> = x.reals()?.iter().copied().filter(|x| !x.is_nan()).collect();
    let mut values = if present.is_empty() {
        vec![NA_REAL; 5]
    } else {
        quantiles(&present, &[0.0, 0.25, 0.5, 0.75, 1.0], definition)
    };
    values.insert(3, if present.is_empty() { f64::NAN } else { mean(&present) });
    if let Some(digits) = digits {
        values.iter_mut().for_each(|value| *value = signif(*value, digits));
    }
    let mut names = vec!["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."];
    let missing = x.len() - present.len();
    if is_time(x) {
        let class: Value = std::iter::once(CLASS[0].into()).chain(x.old_class().iter().cloned()).collect();
        let times = Value::from(values).with_attributes(time_attributes(x)).with_names(names);
        return Ok(times.with_class(class).with_attr("NAs", (missing > 0).then_some(missing)));
    } else if missing > 0 {
        values.push(missing as f64);
        names.push(MISSING);
    }
    Ok(Value::from(values).with_names(names).with_class(CLASS))
}

fn count_flags(x: &Value) -> Result {
    let (mut names, mut facts) = (vec!["Mode"], vec![Text::from("logical")]);
    for (name, flag) in [("FALSE", 0), ("TRUE", 1), (MISSING, NA_LOGICAL)] {
        let count = x.logicals()?.iter().filter(|&&own| own == flag).count();
        if count > 0 {
            names.push(name);
            facts.push(count.into());
        }
    }
    Ok(Value::from(facts).with_names(names).with_class(CLASS))
}

/// The count of each level, with the rarest together as `(Other)` where there would be more than `most` counts.
fn count_levels(r: &Interp, factor: &Value, most: usize) -> Result {
    let classes = Classification::new(r, factor)?;
    let mut counts: Vec<(Text, i32)> =
        classes.dimnames.items()[0].strings().iter().cloned().zip(classes.counts()).collect();
    let missing = classes.cells.len() - classes.rows().count();
    let room = most.saturating_sub((missing > 0).into()).max(1);
    if counts.len() > room {
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let others = counts.drain(room - 1..).map(|(_, count)| count).sum();
        counts.push(("(Other)".into(), others));
    }
    counts.extend((missing > 0).then(|| (MISSING.into(), missing as i32)));
    let (names, counts): (Vec<Text>, Vec<i32>) = counts.into_iter().unzip();
    Ok(Value::from(counts).with_names(names))
}

fn describe_items(list: &Value) -> Value {
    let items = list.items();
    let widest = items.iter().map(|item| item.len().to_string().len()).max().unwrap_or(0);
    let lengths = items.iter().map(|item| format!("{:widest$}", item.len()).into());
    let classes = items.iter().map(|item| item.old_class().first().cloned().unwrap_or_else(|| "-none-".into()));
    let cells: Value =
        lengths.chain(classes).chain(items.iter().map(|item| Text::from(item.type_of().mode()))).collect();
    Value::matrix(cells, items.len(), 3)
        .with_dimnames(list.names_value(), ["Length", "Class", "Mode"])
        .with_class(CLASS)
}

pub(super) fn left_aligned(texts: &[Text]) -> Vec<String> {
    let widest = texts.iter().map(|text| width(text)).max().unwrap_or(0);
    texts.iter().map(|text| padded(text, widest, Justify::Left)).collect()
}

/// The numbers in one notation, after those that are negligible beside the largest are rounded away.
fn format_numbers(values: &[f64], digits: usize, spare_digits: usize) -> Vec<String> {
    let finite: Vec<f64> = values.iter().map(|&value| if value.is_finite() { value } else { 0.0 }).collect();
    let zapped = zap_small(&finite, (digits + spare_digits) as f64).into_iter().zip(values);
    numbers(&zapped.map(|(zapped, &value)| if value.is_finite() { zapped } else { value }).collect::<Vec<_>>(), digits)
}

fn format_summary(r: &Interp, x: &Value, digits: usize, spare_digits: usize) -> Result {
    if x.is_text() {
        return Ok(Value::from(left_aligned(x.strings())).with_attributes(x.attributes().shape()));
    }
    let (values, mut names) = (x.reals()?, x.names().unwrap_or_default().to_vec());
    let counted = usize::from(names.last().is_some_and(|last| *last == MISSING));
    let (statistics, count) = values.split_at(values.len() - counted);
    let mut cells = if is_time(x) {
        let times = Value::from(statistics).with_attributes(time_attributes(x));
        let shown = r.call("format", args![times, "digits" => x.inherits("difftime").then_some(digits)])?;
        shown.strings().iter().map(Text::to_string).collect()
    } else {
        format_numbers(statistics, digits, spare_digits)
    };
    cells.extend(count.iter().map(f64::to_string));
    if let Some(count) = x.attr("NAs").and_then(Value::as_real) {
        cells.push(count.to_string());
        names.push(MISSING.into());
    }
    Ok(Value::from(cells).with_attributes(x.attributes().shape()).with_names((!names.is_empty()).then_some(names)))
}

fn print_summary(r: &Interp, args: &mut Args) -> Result {
    let (x, digits, spare_digits) = (args.value("x")?, digits_argument(r, args)?, args.count("zdigits")?);
    let mut shown = match x.attr("units").and_then(Value::as_str) {
        _ if x.is_text() => x.clone().with_class(Value::Null),
        Some(units) => {
            outln!(r, "Time differences in {units}");
            format_summary(r, &x.clone().with_class(CLASS), digits, spare_digits)?
        }
        None => format_summary(r, x, digits, spare_digits)?,
    };
    if (x.is_text() || x.position_of(MISSING).is_none()) && !is_time(x) {
        let gaps = Positions::Each((0..x.len()).filter(|&at| x.view().is_na_at(at)).collect());
        shown.store(&gaps, Vec::new(), &"".into())?;
    }
    let quote = args.flag("quote")? || x.inherits("Date") || x.inherits("POSIXct");
    r.call("print", args![shown, "quote" => quote, "right" => !x.is_text()])?;
    args.take("x")
}
