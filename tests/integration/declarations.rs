//! Walks the declarations of the builtins.

use std::collections::HashSet;

use crate::support::{check_all, run, with_session};

#[test]
fn every_declaration_is_whole_and_stands_once() {
    let complaints = with_session(|session| {
        let (mut seen, mut complaints) = (HashSet::new(), Vec::new());
        for entry in session.r.entries() {
            let (name, declaration) = (entry.name.as_str(), entry.declaration);
            let mut require = |holds: bool, what: &str| complaints.extend((!holds).then(|| format!("{name} {what}")));
            let owner = if entry.package.is_default { "base" } else { entry.package.name };
            require(seen.insert((owner, name)), "is declared twice");
            require(entry.signature().formals().is_ok(), "has formals that do not parse");
            require(
                declaration.lacking().all(|lacking| entry.signature().names().iter().any(|own| *own == lacking)),
                "lacks what is no parameter",
            );
            require(
                session.r.is_method(entry) || !declaration.summary.is_empty() && !declaration.example.is_empty(),
                "needs help and an example",
            );
        }
        complaints
    });
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

#[test]
fn every_example_runs() {
    let examples = with_session(|session| {
        let own = session.r.entries().iter().filter(|entry| entry.name == entry.declaration.name);
        own.map(|entry| (entry.package.name, entry.declaration.name, entry.declaration.example)).collect::<Vec<_>>()
    });
    let examples: Vec<_> = examples.into_iter().filter(|(_, _, example)| !example.is_empty()).collect();
    check_all(&examples, |(package, name, example)| {
        let ran = run(&format!("library({package})\n{example}\n"));
        (ran.status != Some(0))
            .then(|| format!("example of {name}: {}", ran.stderr.lines().next().unwrap_or("crashed")))
    });
}
