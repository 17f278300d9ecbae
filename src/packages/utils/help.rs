//! `?`, `help`, `example` and `apropos`, and the function reference.

use std::fmt::Write;

use crate::eval::prelude::*;
use crate::eval::{Entry, did_you_mean};
use crate::format::wrap;
use crate::packages::base::language::parse_code;
use crate::packages::datasets;
use crate::value::collate;

const FULL_PAGES: [(&str, &str); 6] = [
    ("lm", include_str!("../../../docs/help/lm.md")),
    ("rq", include_str!("../../../docs/help/rq.md")),
    ("lm.ridge", include_str!("../../../docs/help/lm.ridge.md")),
    ("lars", include_str!("../../../docs/help/lars.md")),
    ("nnet", include_str!("../../../docs/help/nnet.md")),
    ("qexp", include_str!("../../../docs/help/qexp.md")),
];

fn usage(entry: &Entry) -> String {
    let formals = entry.declaration.formals.split_whitespace().collect::<Vec<_>>().join(" ");
    let name = crate::format::backquoted(entry.name.as_str());
    if entry.declaration.is_function() { format!("{name}({formals})") } else { name.into() }
}

fn methods_of<'a>(r: &'a Interp, generic: &Entry) -> Vec<&'a Entry> {
    let names = if generic.declaration.is_generic() { generic.name.methods() } else { Vec::new() };
    let is_method = |entry: &&Entry| names.contains(&entry.name) && !entry.declaration.is_generic();
    let mut methods: Vec<&Entry> = r.entries().iter().filter(is_method).collect();
    methods.sort_by(|a, b| collate(a.name.as_str(), b.name.as_str()));
    methods
}

fn page(r: &Interp, entry: &Entry) -> String {
    let declaration = entry.declaration;
    let full = FULL_PAGES.iter().find(|(name, _)| entry.name == *name).and_then(|(_, text)| text.split_once("\n\n"));
    let indented = |text: &str, hanging: usize| wrap(text, r.width(), 2, 2 + hanging).join("\n");
    let mut page = format!("{} (package {})\n\n", entry.name, entry.package.name);
    if !declaration.summary.is_empty() {
        _ = writeln!(page, "{}\n", indented(declaration.summary, 0));
    }
    page += "Usage:\n";
    for shown in [entry].into_iter().chain(methods_of(r, entry)) {
        _ = writeln!(page, "{}", indented(&usage(shown), 4));
    }
    let lacking: Vec<&str> = declaration.lacking().collect();
    if !lacking.is_empty() {
        _ = writeln!(page, "\nNot supported:\n{}", indented(&lacking.join(", "), 0));
    }
    if let Some((_, text)) = full {
        _ = write!(page, "\n{text}");
    } else if !declaration.example.is_empty() {
        _ = writeln!(page, "\nExample:\n  {}", declaration.example.replace('\n', "\n  "));
    }
    page
}

fn topic(args: &Args) -> String {
    let mut code = args.expr(if args.has("subject") { "subject" } else { "topic" });
    if let Some([_, name]) = code.call_args("::") {
        code = name.value.clone();
    }
    let spelt = code.as_str().or(code.as_symbol().map(Symbol::as_str)).or(code.as_call().and_then(Call::name));
    spelt.unwrap_or("help").into()
}

fn entries_named<'a>(r: &'a Interp, name: &'a str) -> impl Iterator<Item = &'a Entry> {
    r.entries().iter().filter(move |entry| entry.name == name)
}

fn note_no_help(r: &Interp, topic: &str) {
    let hint = did_you_mean(topic, r.entries().iter().map(|entry| entry.name.as_str()));
    r.note(format!(
        "no help on \u{2018}{topic}\u{2019}; {}",
        hint.unwrap_or_else(|| "apropos() searches the names".into())
    ));
}

declare!(
    builtin("help", "topic, package = NULL", help)
        .lazy("topic package")
        .invisible()
        .help("Shows a function's or data set's help.", "help(lm)"),
    builtin("?", "topic, subject", help)
        .lazy("topic subject")
        .invisible()
        .help("Shows a function's or data set's help.", "?qexp"),
    builtin("example", "topic, package = NULL, echo = TRUE", example)
        .lazy("topic package")
        .invisible()
        .help("Runs a function's example.", "example(rev)"),
    builtin("apropos", "what, where = FALSE, ignore.case = TRUE, mode = \"any\"", apropos)
        .lacks("where mode")
        .help("The names of the builtins and variables that match a pattern.", "apropos('^qr')"),
    builtin("help.search", "pattern", |r, args| {
        search(r, args.text("pattern")?);
        Ok(Value::Null)
    })
    .invisible()
    .help("Lists the builtins whose name or help has this text; `??text` does the same.", "help.search('lasso')"),
);
fn help(r: &Interp, args: &mut Args) -> Result {
    if let Some([inner]) = args.expr("topic").call_args("?") {
        search(r, &inner.value.texts()?.first().cloned().unwrap_or_default());
        return Ok(Value::Null);
    }
    let topic = topic(args);
    let pages: Vec<String> = entries_named(r, &topic).map(|entry| page(r, entry)).collect();
    let dataset = datasets::packages_with(&topic)
        .into_iter()
        .find_map(|package| Some((package, datasets::find(package, &topic)?)));
    match dataset {
        _ if !pages.is_empty() => r.write(pages.join("\n")),
        Some((package, data)) => {
            outln!(r, "{topic} (data in package {package})\n");
            r.call("str", args![data])?;
        }
        None => {
            outln!(r, "No documentation for ‘{topic}’ in specified packages and libraries:\nyou could try ‘??{topic}’");
            note_no_help(r, &topic);
        }
    }
    Ok(Value::Null)
}

fn search(r: &Interp, text: &str) {
    let text = text.to_lowercase();
    for entry in documented(r) {
        let line = format!(
            "{}::{}  {}",
            entry.package.name,
            entry.declaration.names().collect::<Vec<_>>().join(", "),
            entry.declaration.summary
        );
        if line.to_lowercase().contains(&text) {
            outln!(r, "{line}");
        }
    }
}

fn example(r: &Interp, args: &mut Args) -> Result {
    let topic = topic(args);
    let Some(entry) = entries_named(r, &topic).find(|entry| !entry.declaration.example.is_empty()) else {
        note_no_help(r, &topic);
        return Ok(Value::Null);
    };
    r.attach(entry.package);
    let code = Data::Expression(parse_code(entry.declaration.example.into(), None)?);
    let prompt = format!("{topic}> ");
    r.call("source", args!["exprs" => code, "echo" => args.flag("echo")?, "print.eval" => true, "prompt.echo" => prompt, "max.deparse.length" => 1e4])
}

fn apropos(r: &Interp, args: &mut Args) -> Result {
    let attached = r.attached();
    let builtins = r.entries().iter().filter(|entry| attached.contains(&entry.package.name)).map(|entry| entry.name);
    let mut names: Vec<&str> = builtins.chain(Env::global().names()).map(Symbol::as_str).collect();
    names.sort_by(|a, b| collate(a, b));
    names.dedup();
    r.call("grep", args![args.text("what")?, names, "ignore.case" => args.flag("ignore.case")?, "value" => true])
}

/// Each declaration that has help, in alphabetical order.
fn documented(r: &Interp) -> Vec<&Entry> {
    let is_documented = |entry: &&Entry| entry.name == entry.declaration.name && !entry.declaration.summary.is_empty();
    let mut entries: Vec<&Entry> = r.entries().iter().filter(is_documented).collect();
    entries.sort_by(|a, b| collate(a.name.as_str(), b.name.as_str()));
    entries
}

/// The function reference in Markdown.
pub fn reference(r: &Interp) -> String {
    let mut text = String::from(
        "# Function reference\n\n`yhat reference` writes this page from the builtins' declarations. In the console, \
         `?name` adds the arguments, the\nmethods and an example. A package outside R's defaults needs its `library` call.\n",
    );
    let entries = documented(r);
    for package in r.packages() {
        let own: Vec<_> = entries.iter().filter(|entry| entry.package.name == package.name).collect();
        if !own.is_empty() {
            _ = writeln!(text, "\n## {}\n\n| Function | Does | Not supported |\n| --- | --- | --- |", package.name);
        }
        for declaration in own.iter().map(|entry| entry.declaration) {
            let code = |names: &mut dyn Iterator<Item = &str>| {
                names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(" ")
            };
            let cells = [code(&mut declaration.names()), declaration.summary.into(), code(&mut declaration.lacking())];
            _ = writeln!(text, "| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
        }
    }
    text
}
