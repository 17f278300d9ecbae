//! `print`, and its methods for small classes.

use super::console::Dispatcher;
use super::{digits_argument, width_argument, with_first};
use crate::eval::prelude::*;
use crate::format::{self, Style};

declare!(
    builtin(
        "print",
        "x, digits = NULL, quote = TRUE, na.print = NULL, print.gap = NULL, right = FALSE, max = NULL, width = NULL, \
         useSource = TRUE, ...",
        print
    )
    .generic()
    .invisible()
    .help("Prints a value and returns it invisibly.", "print(pi, digits = 3)")
);
fn print(r: &Interp, args: &mut Args) -> Result {
    let usual = r.style();
    let style = Style {
        digits: digits_argument(r, args)?,
        width: width_argument(args, "width")?.unwrap_or(usual.width),
        quote: args.flag("quote")?,
        right: args.flag("right")?,
        na: args.optional("na.print")?.map(|_| args.text("na.print").map(Text::from)).transpose()?,
        gap: width_argument(args, "print.gap")?.unwrap_or(usual.gap),
        max: args.optional("max")?.and_then(Value::as_real).map_or(usual.max, |max| max as usize),
    };
    let passed_on = args.supplied().into_iter().filter(|arg| arg.label() != "x").collect::<Vec<_>>();
    args.dots();
    format::print(&with_objects_described(r, args.value("x")?)?, &style, &Dispatcher { r, passed_on: &passed_on })?;
    args.take("x")
}

/// In a matrix of lists, an object that has a short text of its own, such as a date or a formula, is shown by it.
fn with_objects_described(r: &Interp, x: &Value) -> Result {
    let mut described = x.clone();
    if !x.is_atomic()
        && x.dim().is_some_and(|dim| dim.len() > 1)
        && let Some(items) = described.items_mut()
    {
        for item in items.iter_mut().filter(|item| item.is_object() && (item.is_language() || item.len() == 1)) {
            if !item.is_data_frame()
                && let [text] = r.call("format", args![&*item])?.strings()
            {
                *item = Value::from(text).with_class("noquote");
            }
        }
    }
    Ok(described)
}

declare!(
    builtin("prmatrix", "x, rowlab, collab, quote = TRUE, right = FALSE, na.print = NULL", |r, args| {
        let x = r.call("as.matrix", args![args.value("x")?])?;
        let labels = |name, dimension| args.given(name).or(x.dimnames_at(dimension)).into();
        let shown = r.call("dimnames<-", args![&x, Value::list([labels("rowlab", 0), labels("collab", 1)])])?;
        let layout =
            ["quote", "right", "na.print"].into_iter().filter_map(|name| Some(Arg::named(name, args.given(name)?)));
        r.call_default("print", with_first(shown, &layout.collect::<Vec<_>>()))?;
        args.take("x")
    })
    .invisible()
    .help("Prints a matrix under other labels.", "prmatrix(diag(2), rowlab = c('', ''))")
);

/// The value without one of its classes.
pub(super) fn without_class(x: &Value, class: &str) -> Value {
    let others: Vec<_> = x.old_class().iter().filter(|own| **own != class).cloned().collect();
    x.clone().with_attr("class", (!others.is_empty()).then_some(others))
}

declare!(
    builtin("noquote", "obj, right = FALSE", noquote)
        .help("Marks text to be printed without quotes.", "noquote(letters)"),
    builtin("print.noquote", "x, quote = FALSE, right = FALSE, ...", print_noquote).invisible(),
    builtin("[.noquote", "x, ...", |r, args| {
        let x = args.value("x")?;
        Ok(r.call("[", with_first(without_class(x, "noquote"), args.dots()))?.with_attr("class", x.attr("class")))
    }),
    builtin("c.noquote", "...", |r, args| Ok(r.call_default("c", args.dots().to_vec())?.with_class("noquote"))),
);
fn noquote(_: &Interp, args: &mut Args) -> Result {
    let x = args.take("obj")?;
    if x.inherits("noquote") || x.is_null() {
        return Ok(x);
    }
    let classes = [x.old_class(), &["noquote".into()]].concat();
    let tags = args
        .flag("right")?
        .then(|| classes.iter().map(|class| if *class == "noquote" { "right" } else { "" }).collect::<Value>());
    Ok(x.with_class(Value::from(classes).with_names(tags)))
}

fn print_noquote(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let right = args.flag("right")? || x.attr("class").is_some_and(|class| class.position_of("right").is_some());
    let mut passed = with_first(without_class(x, "noquote"), args.dots());
    passed.extend(args!["quote" => args.flag("quote")?, "right" => right]);
    r.call("print", passed)?;
    args.take("x")
}

declare!(
    builtin("print.AsIs", "x, ...", |r, args| {
        r.call("print", with_first(without_class(args.value("x")?, "AsIs"), args.dots()))?;
        args.take("x")
    })
    .invisible(),
    builtin("print.function", "x, useSource = TRUE, ...", |r, args| {
        r.call_default("print", with_first(args.value("x")?, args.dots()))
    })
    .invisible(),
    builtin("print.formula", "x, showEnv = NULL, ...", print_formula).invisible(),
    builtin("print.listof", "x, ...", print_listof).invisible(),
    builtin("print.simple.list", "x, ...", print_simple_list).invisible(),
);
fn print_formula(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let bare = x.clone().with_attr("class", Value::Null).with_attr(".Environment", Value::Null);
    r.call_default("print", with_first(bare, args.dots()))?;
    if let Some(env) = x.attr(".Environment").and_then(Value::as_env)
        && args.optional("showEnv")?.map_or(env.address() != Env::global().address(), Value::is_true)
    {
        outln!(r, "{}", format::environment_label(env));
    }
    args.take("x")
}

fn print_listof(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    for (at, (name, item)) in x.named_items().enumerate() {
        match x.names() {
            Some(_) => outln!(r, "{name} :"),
            None => outln!(r, "Component {} :", at + 1),
        }
        r.call("print", with_first(item, args.dots()))?;
        r.write("\n");
    }
    args.take("x")
}

fn print_simple_list(r: &Interp, args: &mut Args) -> Result {
    let entries = r.call("unlist", args![without_class(args.value("x")?, "simple.list")])?;
    let column =
        Value::matrix(entries.view().to_data(), entries.view().len(), 1).with_dimnames(entries.names_value(), "_");
    r.call("print", with_first(column.with_class("noquote"), args.dots()))?;
    args.take("x")
}
