//! What Tab offers. Nothing is evaluated to find out.

use crate::eval::Interp;
use crate::format::backquoted;
use crate::packages::datasets;
use crate::syntax::{Token, parse, tokens};
use crate::value::{Env, Symbol, Value, collate};

pub fn is_in_string(before: &str) -> bool {
    let last = tokens(before).pop().filter(|(token, _)| *token == Token::String);
    last.is_some_and(|(_, span)| parse(&before[span.range()]).is_err_and(|error| error.incomplete))
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '.' | '_')
}

/// Where the word before the cursor starts, and the ways to finish it.
pub fn names_at(r: &Interp, line: &str, cursor: usize) -> (usize, Vec<String>) {
    let before = line[..cursor].trim_end_matches(is_name_character);
    let word = &line[before.len()..cursor];
    let last_name = |text: &'_ str| text[text.trim_end_matches(is_name_character).len()..].to_string();
    let mut names = if let Some(path) = before.strip_suffix('$') {
        let start = path.trim_end_matches(|character| is_name_character(character) || character == '$').len();
        components(r, &path[start..])
    } else if let Some(package) = before.strip_suffix("::") {
        exports(r, &[&last_name(package)])
    } else {
        match enclosing_function(before).as_deref() {
            Some("library" | "require") => r.packages().iter().map(|package| package.name.into()).collect(),
            function => {
                let starts_argument = before.trim_end().ends_with(['(', ',']);
                let mut names = function.filter(|_| starts_argument).map_or(Vec::new(), |name| parameters(r, name));
                names.extend(columns(r, line, before));
                // Columns and parameters are the likelier, so they are not buried under every other name.
                let is_column = before.contains('~') && names.iter().any(|name| name.starts_with(word));
                if !word.is_empty() && !is_column {
                    names.extend(Env::global().ancestry().flat_map(|env| env.names()).map(|name| name.to_string()));
                    names.extend(exports(r, &r.attached()));
                }
                names
            }
        }
    };
    names.retain(|name| name.starts_with(word));
    names.sort_by(|a, b| collate(a, b));
    names.dedup();
    (before.len(), names)
}

fn exports(r: &Interp, packages: &[&str]) -> Vec<String> {
    let builtins = r
        .entries()
        .iter()
        .filter(|entry| packages.contains(&entry.package.name) && !entry.declaration.summary.is_empty());
    let data = packages.iter().flat_map(|package| datasets::names(package));
    builtins
        .map(|entry| entry.name.as_str())
        .chain(data)
        .filter(|name| !name.ends_with("<-"))
        .map(String::from)
        .collect()
}

/// A variable, unless reading it would run code.
fn variable(r: &Interp, name: &str) -> Option<Value> {
    let name = Symbol::tag(name)?;
    match Env::global().ancestry().find_map(|env| env.get(name)) {
        Some(stored) => stored.forced().cloned(),
        None => r.get(name, &Env::base()).ok()?,
    }
}

/// The names inside `fit$model`.
fn components(r: &Interp, path: &str) -> Vec<String> {
    let mut steps = path.split('$');
    let object = steps.next().and_then(|name| variable(r, name));
    match object.and_then(|object| steps.try_fold(object, |object, step| object.dollar(step).ok())) {
        Some(Value::Env(env)) => env.names().iter().map(Symbol::to_string).collect(),
        Some(list) => list.named_items().map(|(name, _)| backquoted(name).into_owned()).collect(),
        None => Vec::new(),
    }
}

/// The columns of the tables that the line names. In a formula whose table is yet to be typed, those of all tables.
fn columns(r: &Interp, line: &str, before: &str) -> Vec<String> {
    let is_table = |name: &String| variable(r, name).is_some_and(|value| value.is_data_frame());
    let named = tokens(line)
        .into_iter()
        .filter(|(token, _)| *token == Token::Name)
        .map(|(_, span)| line[span.range()].to_string());
    let mut tables: Vec<String> = named.filter(is_table).collect();
    if tables.is_empty() && before.contains('~') {
        tables = Env::global().names().iter().map(Symbol::to_string).filter(is_table).collect();
    }
    tables.iter().flat_map(|table| components(r, table)).collect()
}

/// The function whose parentheses are still open.
fn enclosing_function(before: &str) -> Option<String> {
    let (all, mut open) = (tokens(before), Vec::new());
    for (at, (token, _)) in all.iter().enumerate() {
        match token {
            Token::Open => open.push(at),
            Token::Close => _ = open.pop(),
            _ => {}
        }
    }
    let [(Token::Name, name), (_, bracket)] = all.get(open.pop()?.checked_sub(1)?..)?.first_chunk()? else {
        return None;
    };
    (&before[bracket.range()] == "(").then(|| before[name.range()].to_string())
}

/// A function's parameters, and those of its methods.
fn parameters(r: &Interp, function: &str) -> Vec<String> {
    let is_generic =
        matches!(variable(r, function), Some(Value::Builtin(builtin)) if r.entry(builtin).declaration.is_generic());
    let methods = if is_generic { Symbol::new(function).methods() } else { Vec::new() };
    let family = variable(r, function)
        .into_iter()
        .chain(methods.into_iter().filter_map(|name| r.method_named(name, &Env::global())));
    let names = family.flat_map(|function| match function {
        Value::Closure(closure) => closure.function.parameters.iter().filter_map(|parameter| parameter.name).collect(),
        Value::Builtin(builtin) => r.entry(builtin).signature().names().to_vec(),
        _ => Vec::new(),
    });
    names.filter(|name| !name.is_dots()).map(|name| format!("{name} = ")).collect()
}
