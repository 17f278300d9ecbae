//! What the devices write to disk.

use crate::support::{Outcome, outcome, yhat_in};
use std::fs;
use tempfile::TempDir;

fn draw(code: &str) -> (TempDir, Outcome) {
    let folder = tempfile::tempdir().unwrap();
    let result = outcome(yhat_in(folder.path()).args(["-e", code]));
    (folder, result)
}

fn text(folder: &TempDir, name: &str) -> String {
    String::from_utf8_lossy(&fs::read(folder.path().join(name)).unwrap()).into_owned()
}

#[test]
fn pages_are_saved_as_real_text_when_a_script_fails() {
    let (folder, result) = draw("plot(1, main = 'one'); plot(2, main = 'second'); stop('no')");
    let document = text(&folder, "Rplots.pdf");
    assert_eq!(result.status, Some(1));
    assert!(document.contains("/Count 2") && document.contains("(second)"));
}

#[test]
fn a_png_has_the_size_asked_for_even_without_dev_off() {
    let (folder, _) = draw("png('a.png', 3, 2.5, 'in', res = 100); plot(1)");
    assert_eq!(fs::read(folder.path().join("a.png")).unwrap()[16..24], [0, 0, 1, 44, 0, 0, 0, 250]);
}

#[test]
fn a_point_lies_at_the_middle_of_the_plot_region() {
    // With R's margins of 1.02, 0.82, 0.82 and 0.42 inches, that is 3.7 inches from the left and 3.4 from the top.
    let (folder, _) = draw("svg('a.svg'); plot(1, main = 'a < b & c')");
    let image = text(&folder, "a.svg");
    assert!(image.contains(r#"<circle cx="266.4" cy="244.8" r="2.7""#));
    assert!(image.contains(">a &lt; b &amp; c</text>"));
}

#[test]
fn a_path_that_cannot_be_written_stops_the_call_that_opens_the_device() {
    let (_, result) = draw("png('absent/a.png'); cat('opened')");
    assert!(result.stdout.is_empty() && result.stderr.contains("cannot open file"));
}

#[test]
fn abline_notes_a_fit_that_is_not_a_line_in_x() {
    let note = |formula: &str| draw(&format!("plot(cars); abline(lm({formula}, cars))")).1.stderr;
    assert!(note("dist ~ I(speed^2)").contains("I(speed^2)"));
    assert_eq!(note("dist ~ speed"), "");
}
