//! Each R script prints what stands beside it in `NAME.out`. `YHAT_CASES=text` runs only those with it in their path.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{check_all, copy_folder, files, outcome, project, run, yhat_in};

fn scripts_with_output(folder: &str) -> Vec<PathBuf> {
    let wanted = std::env::var("YHAT_CASES").unwrap_or_default();
    let scripts = files(&project(folder), ".R").into_iter();
    scripts
        .filter(|script| script.with_extension("out").exists() && script.to_string_lossy().contains(&wanted))
        .collect()
}

/// Runs the script in a copy of `root`.
fn complaint(script: &Path, root: &Path) -> Option<String> {
    let scratch = tempfile::tempdir().unwrap();
    copy_folder(root, scratch.path());
    let copy = scratch.path().join(script.strip_prefix(root).unwrap());
    let ran = outcome(yhat_in(copy.parent().unwrap()).arg(copy.file_name().unwrap()));
    let expected = fs::read_to_string(script.with_extension("out")).unwrap();
    if ran.status != Some(0) {
        return Some(format!("{}: stopped\n{}", script.display(), ran.stderr));
    }
    let lines = |text: &'_ str| text.split('\n').map(String::from).chain(["<end>".into()]).collect::<Vec<_>>();
    let (at, (want, got)) =
        lines(&expected).into_iter().zip(lines(&ran.stdout)).enumerate().find(|(_, (a, b))| a != b)?;
    Some(format!("{}: line {}\n  expected: {want}\n  printed:  {got}", script.display(), at + 1))
}

#[test]
fn cases_print_their_recorded_output() {
    check_all(&scripts_with_output("tests/cases"), |script| complaint(script, script.parent().unwrap()));
}

#[test]
fn shipped_scripts_print_what_gnu_r_prints() {
    check_all(&scripts_with_output("scripts"), |script| complaint(script, &project("scripts")));
}

#[test]
fn the_examples_in_the_docs_run() {
    let pages = files(&project("docs"), ".md").into_iter().chain([project("README.md")]);
    check_all(&pages.collect::<Vec<_>>(), |page| {
        let text = fs::read_to_string(page).unwrap();
        let code: String = text.split("```r\n").skip(1).map(|block| block.split("```").next().unwrap()).collect();
        let ran = run(&code);
        (ran.status != Some(0)).then(|| format!("{}: {}", page.display(), ran.stderr))
    });
}
