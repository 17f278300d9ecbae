//! `yhat check`: what a script needs that yhat lacks, found without running it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::command_line::read_code;
use crate::eval::{Entry, Interp, did_you_mean, nearest, outln};
use crate::syntax::parse;
use crate::value::{Call, Error, Fault, Location, Result, Signal, Source, Symbol, Value};

/// Their arguments are notation, not calls to be made.
const QUOTING: [&str; 7] = ["expression", "quote", "bquote", "substitute", "alist", "?", "help"];
/// Terms of a formula that are no functions.
const FORMULA_WORDS: [&str; 1] = ["Error"];

struct Checker<'a> {
    r: &'a Interp,
    defined: FxHashSet<Symbol>,
    read: Vec<PathBuf>,
}

/// Prints a line for each finding, and gives their number.
pub fn check(r: &Interp, path: &Path) -> Result<usize> {
    let mut checker = Checker { r, defined: FxHashSet::default(), read: Vec::new() };
    let calls = checker.read(path)?;
    let mut findings = BTreeSet::new();
    for call in calls.iter().filter_map(Value::as_call) {
        let line = call.location.as_ref().map_or(0, Location::line);
        findings.extend(checker.findings(call).into_iter().map(|finding| (line, finding)));
    }
    for (line, finding) in &findings {
        outln!(r, "{}:{line}: {finding}", path.display());
    }
    if findings.is_empty() {
        outln!(r, "{}: yhat has everything that this script names", path.display());
    }
    Ok(findings.len())
}

fn name_in(expr: &Value) -> Option<Symbol> {
    expr.as_symbol().or_else(|| Symbol::tag(expr.as_str()?))
}

impl Checker<'_> {
    /// The calls in a file. Notes the names that it, and the files that it sources, define.
    fn read(&mut self, path: &Path) -> Result<Vec<Value>> {
        self.read.extend(path.canonicalize());
        let source = Rc::new(Source { name: path.display().to_string(), text: read_code(path)? });
        let commands = parse(&source.text).map_err(|error| {
            let location = Some(Location { source: source.clone(), span: error.span });
            Error::from(Signal::Fault(Fault { message: error.message, hint: error.hint, location, ..Fault::default() }))
        })?;
        let mut pending =
            commands.iter().map(|command| Value::from_syntax(command, Some(&source))).collect::<Result<Vec<_>>>()?;
        let mut calls = Vec::new();
        while let Some(expr) = pending.pop() {
            pending.extend_from_slice(expr.items());
            let Value::Call(call) = &expr else { continue };
            let first = call.args.first().map(|arg| &arg.value);
            match (call.name().unwrap_or(""), first) {
                ("<-" | "=" | "<<-" | "assign" | "for", Some(target)) => self.defined.extend(name_in(target)),
                ("function", Some(parameters)) => {
                    self.defined.extend(parameters.named_items().map(|(name, _)| Symbol::new(name)))
                }
                ("source", Some(file)) => self.read_sourced(path, file),
                _ => {}
            }
            if !call.name().is_some_and(|name| QUOTING.contains(&name)) {
                pending.extend(call.args.iter().map(|arg| &arg.value).chain([&call.function]).cloned());
            }
            calls.push(expr);
        }
        Ok(calls)
    }

    fn read_sourced(&mut self, script: &Path, file: &Value) {
        let candidates = file.as_str().into_iter().flat_map(|file| [script.with_file_name(file), file.into()]);
        if let Some(path) =
            candidates.filter_map(|path| path.canonicalize().ok()).find(|path| !self.read.contains(path))
        {
            // A file that cannot be read defines nothing, and the calls that need it are then listed.
            _ = self.read(&path);
        }
    }

    fn findings(&self, call: &Call) -> Vec<String> {
        let name_at = |at: usize| name_in(&call.args.get(at)?.value);
        let no_package =
            |name: Symbol| self.r.package(name.as_str()).is_none().then(|| format!("there is no package {name}"));
        match call.name() {
            Some("library" | "require") if call.arg("character.only").is_none() => {
                return Vec::from_iter(name_at(0).and_then(no_package));
            }
            Some("::" | ":::") if let (Some(package), Some(name)) = (name_at(0), name_at(1)) => {
                let is_absent =
                    self.r.package(package.as_str()).is_some_and(|package| self.r.exported(package, name).is_none());
                return Vec::from_iter(
                    no_package(package).or(is_absent.then(|| format!("the package {package} has no {name}"))),
                );
            }
            _ => {}
        }
        let qualified =
            || name_in(&call.function.call_args("::")?.get(1)?.value).filter(|&name| self.r.builtin(name).is_some());
        let Some(name) = name_in(&call.function).or_else(qualified) else { return Vec::new() };
        let setter = Symbol::new(&format!("{name}<-"));
        match self.r.builtin(name) {
            _ if self.defined.contains(&name)
                || self.defined.contains(&setter)
                || FORMULA_WORDS.contains(&name.as_str()) =>
            {
                Vec::new()
            }
            Some(Value::Builtin(builtin)) => call
                .args
                .iter()
                .filter_map(|arg| self.argument_finding(self.r.entry(builtin), arg.name?.as_str(), &arg.value))
                .collect(),
            _ if self.r.builtin(setter).is_some() => Vec::new(),
            _ => {
                let known = self.r.entries().iter().map(|entry| entry.name).chain(self.defined.iter().copied());
                let hint = (crate::packages::LIBRARY.explain_absence)(name.as_str())
                    .or_else(|| did_you_mean(name.as_str(), known.map(Symbol::as_str)));
                vec![format!("there is no function {name}(){}", hint.map_or(String::new(), |hint| format!(": {hint}")))]
            }
        }
    }

    /// Holds a named argument against a builtin and, since the class is not known yet, all its methods.
    fn argument_finding(&self, entry: &Entry, name: &str, value: &Value) -> Option<String> {
        let methods = if entry.declaration.is_generic() { entry.name.methods() } else { Vec::new() };
        let family =
            || self.r.entries().iter().filter(|other| other.name == entry.name || methods.contains(&other.name));
        let parameters =
            || family().flat_map(|member| member.signature().names().iter().map(move |own| (member, own.as_str())));
        let is_exact = parameters().any(|(_, own)| own == name);
        let mut takers =
            parameters().filter(|(_, own)| if is_exact { *own == name } else { own.starts_with(name) }).peekable();
        if takers.peek().is_some() {
            let is_lacking = takers.all(|(member, own)| member.signature().refuses(own, value));
            return is_lacking.then(|| format!("{}() does not support the argument {name}", entry.name));
        }
        let meant = nearest(name, parameters().map(|(_, own)| own));
        let has = |parameter: &str| parameters().any(|(_, own)| own == parameter);
        let is_fitter = has("formula") && entry.package.name != "graphics" && entry.package.name != "base";
        let hint = meant.map_or(String::new(), |meant| format!(": did you mean `{meant}`?"));
        (!has("...") || (is_fitter && meant.is_some()))
            .then(|| format!("{}() has no argument {name}{hint}", entry.name))
    }
}
