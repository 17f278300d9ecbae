//! Whether and where a pattern matches: `grep`, `regexpr` and their kin.

use std::ops::Range;

use super::pattern::{Groups, Pattern};
use crate::eval::prelude::*;
use crate::packages::base::strings::as_text;

declare!(
    builtin("grepl", "pattern, x, ignore.case = FALSE, perl = FALSE, fixed = FALSE, useBytes = FALSE", |r, args| {
        let (x, pattern) = (as_text(r, args.value("x")?)?, Pattern::from_args(r, args)?);
        let Some(pattern) = pattern else { return Ok(Value::logical(vec![NA_LOGICAL; x.len()])) };
        x.strings().iter().map(|text| text.get().map_or(Ok(false), |text| pattern.is_match(text))).collect()
    })
    .help("Whether each string matches a regular expression.", "grepl(\"^x\", c(\"x1\", \"y\"))"),
    builtin(
        "grep",
        "pattern, x, ignore.case = FALSE, perl = FALSE, value = FALSE, fixed = FALSE, useBytes = FALSE, invert = FALSE",
        grep
    )
    .help("The positions or values of the strings that match.", "grep(\"Sepal\", names(iris), value = TRUE)"),
);
fn grep(r: &Interp, args: &mut Args) -> Result {
    let (x, invert, as_values) = (as_text(r, args.value("x")?)?, args.flag("invert")?, args.flag("value")?);
    let Some(pattern) = Pattern::from_args(r, args)? else {
        return Ok(if as_values { vec![Text::NA; x.len()].into() } else { vec![NA_INTEGER; x.len()].into() });
    };
    let mut found = Vec::new();
    for (at, text) in x.strings().iter().enumerate() {
        if (!text.is_na() && pattern.is_match(text)?) != invert {
            found.push(at + 1);
        }
    }
    if as_values { x.subset(&[found.into()], true) } else { Ok(found.into()) }
}

/// The first character of a match, counting from one, and its length.
type Place = (i32, i32);
const NO_MATCH: Place = (-1, -1);
const UNKNOWN: Place = (NA_INTEGER, NA_INTEGER);

/// The matches in some strings, on their way to R's vectors of positions.
struct Search {
    texts: Value,
    pattern: Option<Pattern>,
    in_bytes: bool,
    /// Only Perl's syntax reports groups in `regexpr`.
    group_names: Vec<Text>,
}

impl Search {
    fn new(r: &Interp, args: &Args) -> Result<Search> {
        let (texts, pattern) = (as_text(r, args.value("text")?)?, Pattern::from_args(r, args)?);
        let is_ascii = texts.strings().iter().chain(args.value("pattern")?.strings()).all(|text| text.is_ascii());
        let perl = args.flag("perl")?;
        let group_names = pattern.as_ref().filter(|_| perl).map(Pattern::group_names).unwrap_or_default();
        Ok(Search { texts, pattern, in_bytes: is_ascii || args.flag("useBytes")?, group_names })
    }

    /// For each match, its place and those of its groups. A string without any gives one that says so.
    fn places(&self, text: &Text, all: bool) -> Result<Vec<Vec<Place>>> {
        let Some((pattern, text)) = self.pattern.as_ref().zip(text.get()) else { return Ok(vec![vec![UNKNOWN]]) };
        let count = |part: &str| if self.in_bytes { part.len() } else { part.chars().count() } as i32;
        // Each start is counted from the one before, so that many matches in a long string take linear time.
        let (mut latest, mut position) = (0_usize, 1);
        let mut place = |bytes: Range<usize>| {
            let between = count(&text[latest.min(bytes.start)..latest.max(bytes.start)]);
            position += if bytes.start < latest { -between } else { between };
            latest = bytes.start;
            (position, count(&text[bytes]))
        };
        let places = |groups: Groups| groups.into_iter().map(|group| group.map_or((0, 0), &mut place)).collect();
        let found = pattern.matches(text, all)?;
        Ok(if found.is_empty() { vec![vec![NO_MATCH]] } else { found.into_iter().map(places).collect() })
    }

    fn positions(&self, places: &[Place]) -> Value {
        let (starts, lengths): (Vec<_>, Vec<_>) = places.iter().copied().unzip();
        let positions = Value::from(starts).with_attr("match.length", lengths);
        if self.in_bytes { positions.with_attr("index.type", "chars").with_attr("useBytes", true) } else { positions }
    }

    fn positions_with_groups(&self, matches: &[Vec<Place>]) -> Value {
        let positions = self.positions(&matches.iter().map(|places| places[0]).collect::<Vec<_>>());
        let names = &self.group_names;
        if names.is_empty() {
            return positions;
        }
        let column = |group: usize| matches.iter().map(move |places| *places.get(group).unwrap_or(&places[0]));
        let (starts, lengths): (Vec<_>, Vec<_>) = (1..=names.len()).flat_map(column).unzip();
        let table = |cells| Value::matrix(cells, matches.len(), names.len()).with_dimnames(Value::Null, names.clone());
        let positions = positions.with_attr("capture.start", table(starts)).with_attr("capture.length", table(lengths));
        positions.with_attr("capture.names", names.clone())
    }
}

const FORMALS: &str = "pattern, text, ignore.case = FALSE, perl = FALSE, fixed = FALSE, useBytes = FALSE";

declare!(
    builtin("regexpr", FORMALS, |r, args| {
        let search = Search::new(r, args)?;
        let firsts =
            search.texts.strings().iter().map(|text| search.places(text, false)).collect::<Result<Vec<_>>>()?;
        Ok(search.positions_with_groups(&firsts.concat()))
    })
    .help("Where a pattern first matches in each string.", "regexpr(\"[0-9]+\", \"x12\")"),
    builtin("gregexpr", FORMALS, |r, args| {
        let search = Search::new(r, args)?;
        search
            .texts
            .strings()
            .iter()
            .map(|text| Ok(search.positions_with_groups(&search.places(text, true)?)))
            .collect()
    })
    .help("Every place where a pattern matches in each string.", "gregexpr(\"a\", \"banana\")"),
    builtin("regexec", FORMALS, |r, args| {
        let search = Search::new(r, args)?;
        let each =
            search.texts.strings().iter().map(|text| Ok(search.positions(&search.places(text, false)?.concat())));
        Ok(each.collect::<Result>()?.with_names(search.texts.names_value()))
    })
    .help("Where a pattern and its groups first match.", "regexec(\"([a-z])([0-9])\", \"x1\")"),
);
