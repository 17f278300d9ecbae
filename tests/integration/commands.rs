//! The command line: scripts, errors, `check` and `report`.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use crate::support::{Outcome, outcome, run, yhat_in};

/// Runs yhat with these words in a folder that holds these files.
fn with_files(files: &[(&str, &str)], words: &[&str]) -> (Outcome, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    (outcome(yhat_in(folder.path()).args(words)), folder)
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

#[test]
fn takes_rscript_s_habits() {
    let script = "#!/usr/bin/env yhat\ncat(commandArgs(TRUE), round(runif(1), 4))\nquit(status = 3)\n";
    let (ran, _) = with_files(&[("a.R", script)], &["--vanilla", "--seed", "1", "a.R", "one", "--two", "-e"]);
    assert_eq!((ran.stdout.as_str(), ran.status), ("one --two -e 0.2655", Some(3)));
    assert_eq!(with_files(&[], &["-e", "x <- 2", "-e", "-x"]).0.stdout, "[1] -2\n");
}

#[test]
fn runs_piped_input() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = yhat_in(folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"\xEF\xBB\xBFx <- c(1,\r\n2)\r\nsum(x)\r\n").unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"[1] 3\n");
}

#[test]
fn an_error_shows_its_place_its_calls_and_the_likely_fix() {
    let ran =
        run("inner <- function(speed) sped + 1\nouter <- function() inner(1)\ncat('before')\nouter()\ncat('after')");
    assert_eq!((ran.stdout.as_str(), ran.status), ("before", Some(1)));
    assert_has(
        &ran.stderr,
        &["object 'sped' not found", "script.R:1:26", "^^^", "outer (line 4) -> inner (line 2)", "`speed`"],
    );
    assert_has(&run("rq(dist ~ speed, data = cars)").stderr, &["library(quantreg)"]);
    assert_has(&run("setClass('a')").stderr, &["S4"]);
    assert_has(&run("library(ggplot2)").stderr, &["no package called", "quantreg"]);
    assert_has(&run("diag(2) %*% diag(3)").stderr, &["2 x 2", "3 x 3"]);
    assert_has(&run("rnorm(3, men = 1)").stderr, &["unused argument", "`mean`"]);
}

#[test]
fn limits_are_ordinary_errors() {
    let ran = run(r#"
        depth <- function(n) if (n == 0) 0 else 1 + depth(n - 1)
        fails <- function(code) inherits(try(code, silent = TRUE), "try-error")
        deep <- list(); for (i in 1:1e5) deep <- list(deep)
        cat(depth(4000), fails(depth(Inf)), fails(numeric(1e11)), fails(1:1e10 + 0), fails(outer(1:1e6, 1:1e6)),
            fails(matrix(0, 1e6, 1e6)), fails(parse(text = paste0(strrep("(", 1e5), 1, strrep(")", 1e5)))),
            fails(capture.output(deep)))
        rm(deep)
    "#);
    assert_eq!(ran.stdout, "4000 TRUE TRUE TRUE TRUE TRUE TRUE TRUE", "{}", ran.stderr);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = yhat_in(folder.path());
    let mut child =
        command.args(["-e", "repeat print(1)"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait_with_output().unwrap().stderr, b"");
}

#[test]
fn check_lists_what_is_lacking_and_runs_nothing() {
    let script =
        "source('own.R')\nlibrary(ggplot2)\nfile.create('ran')\nhelper(arima(1))\nlm(y ~ x, wieghts = w)\nrev(x = 1)\n";
    let (ran, folder) = with_files(&[("a.R", script), ("own.R", "helper <- function(x) x")], &["check", "a.R"]);
    assert_eq!((ran.stdout.lines().count(), ran.status), (3, Some(1)), "{}", ran.stdout);
    assert_has(
        &ran.stdout,
        &[
            "a.R:2: there is no package ggplot2",
            "a.R:4: there is no function arima()",
            "a.R:5: lm() has no argument wieghts",
        ],
    );
    assert!(!folder.path().join("ran").exists());
    assert_eq!(with_files(&[("a.R", "plot(1, main = expression(hat(y)))")], &["check", "a.R"]).0.status, Some(0));
}

const DOCUMENT: &str = r#"---
title: "Cars <b>"
---
```{r setup, include=FALSE}
knitr::opts_chunk$set(fig.width = 5); secret <- 6
```
The answer is `r secret * 7`, as $\hat\beta^2$ shows. <script>alert(1)</script> [link](javascript:alert(1))

```{r}
cat("<i>", 1 < 2)
plot(cars)
abline(h = 50)
knitr::kable(head(cars, 2))
```

```{r, eval=FALSE}
stop("not run")
```
"#;

#[test]
fn a_report_holds_code_output_figures_tables_and_mathematics() {
    let (ran, folder) = with_files(&[("a.Rmd", DOCUMENT)], &["report", "a.Rmd"]);
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    let page = fs::read_to_string(folder.path().join("a.html")).unwrap();
    assert_has(
        &page,
        &["Cars &lt;b&gt;", "The answer is 42", "<math", "&lt;i&gt; TRUE", "<table>", "not run", "width: 480px"],
    );
    assert_eq!(page.matches("<figure>").count(), 1);
    assert!(["<script", "javascript:", "secret", "<i>"].iter().all(|unwanted| !page.contains(unwanted)), "{page}");
}

#[test]
fn a_script_s_comments_become_prose() {
    let (_, folder) = with_files(&[("a.R", "#' # Heading\n#+ echo=FALSE\nsqrt(1764)\n")], &["report", "a.R"]);
    let page = fs::read_to_string(folder.path().join("a.html")).unwrap();
    assert_has(&page, &["<h1>Heading</h1>", "[1] 42"]);
    assert!(!page.contains("sqrt"));
}

#[test]
fn an_rmd_file_runs_its_chunks() {
    let (ran, _) = with_files(&[("a.Rmd", DOCUMENT)], &["a.Rmd"]);
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    assert!(ran.stdout.starts_with("<i> TRUE"));
}

#[test]
fn a_figure_left_open_in_the_temporary_folder_ends_quietly() {
    let ran = run("plot(1); png(tempfile()); plot(2)");
    assert_eq!((ran.status, ran.stderr.contains("Error")), (Some(0), false), "{}", ran.stderr);
}
