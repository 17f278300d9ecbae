//! An error as the user sees it.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::value::{Fault, Location, Value};

const MOST_CALLS: usize = 8;
/// A longer line is no help to show.
const LONGEST_SOURCE: usize = 2000;

pub fn colour_is_allowed() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty())
}

/// The message, the source line with the place marked, the chain of calls and the likely fix.
pub fn describe_error(fault: &Fault, is_coloured: bool) -> String {
    let name = fault.call.as_call().and_then(|call| call.name()).filter(|name| crate::syntax::is_syntactic_name(name));
    let heading = name.map_or("Error".into(), |name| format!("Error in {name}()"));
    let mut report =
        annotate_snippets::Group::with_title(Level::ERROR.with_name(&*heading).primary_title(&fault.message));
    if let Some(location) = &fault.location {
        let (text, range) = (&location.source.text, location.span.range());
        let marked = location.text().lines().next().unwrap_or("");
        if marked.len() < LONGEST_SOURCE {
            let mark = AnnotationKind::Primary.span(range.start..range.start + marked.len());
            report = report.element(Snippet::source(text).path(&location.source.name).annotation(mark));
        }
    }
    if !fault.trace.is_empty() {
        report = report.element(Level::NOTE.with_name("calls").message(chain(&fault.trace)));
    }
    if let Some(hint) = &fault.hint {
        report = report.element(Level::HELP.message(hint));
    }
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[report]) + "\n"
}

fn chain(trace: &[Value]) -> String {
    let describe = |call: &Value| {
        let name = call.as_call().and_then(|call| call.name()).unwrap_or("<anonymous>");
        let line = call.location().map(Location::line);
        line.map_or(name.into(), |line| format!("{name} (line {line})"))
    };
    let (outer, inner) = trace.split_at(trace.len().min(MOST_CALLS / 2));
    let (skipped, inner) = inner.split_at(inner.len().saturating_sub(MOST_CALLS / 2));
    let gap = (!skipped.is_empty()).then(|| format!("{} more", skipped.len()));
    outer.iter().map(describe).chain(gap).chain(inner.iter().map(describe)).collect::<Vec<_>>().join(" -> ")
}
