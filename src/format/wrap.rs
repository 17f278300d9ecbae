//! Breaking text into lines.

use super::width;

/// R's `strwrap`: lines shorter than `limit`, with an empty one between paragraphs. A paragraph's first line is
/// indented by `indent` and its others by `exdent`.
pub fn wrap(text: &str, limit: usize, indent: usize, exdent: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let (mut line, mut previous) = (String::new(), "");
    for (space, word) in words(text) {
        let ends_sentence = previous.trim_end_matches([')', '"', '\'']).ends_with(['.', '?', '!']);
        let gap = if ends_sentence && space.len() > 1 { "  " } else { " " };
        if space.matches('\n').count() > 1 {
            lines.extend([std::mem::replace(&mut line, " ".repeat(indent)), String::new()]);
        } else if previous.is_empty() {
            line = " ".repeat(indent);
        } else if width(&line) + gap.len() + width(word) >= limit {
            lines.push(std::mem::replace(&mut line, " ".repeat(exdent)));
        } else {
            line.push_str(gap);
        }
        line.push_str(word);
        previous = word;
    }
    lines.push(line);
    lines
}

/// Each word with the white space before it.
fn words(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    const SPACES: [char; 3] = [' ', '\t', '\n'];
    std::iter::from_fn(move || {
        let (space, rest) = text.split_at(text.find(|character| !SPACES.contains(&character))?);
        let (word, rest) = rest.split_at(rest.find(SPACES).unwrap_or(rest.len()));
        text = rest;
        Some((space, word))
    })
}

/// R's `cat(items, sep = separator, fill = limit)`, with each line started by the next of `labels`, if there are any.
pub fn fill(items: &[impl AsRef<str>], separator: &str, limit: usize, labels: &[impl AsRef<str>]) -> String {
    let (mut out, mut labels, mut used) = (String::new(), labels.iter().cycle(), 0);
    for (at, item) in items.iter().map(AsRef::as_ref).enumerate() {
        let needed = width(item) + width(separator);
        out.push_str(if at > 0 { separator } else { "" });
        if at == 0 || used + needed > limit {
            out.extend((at > 0).then_some('\n'));
            let label = labels.next().map_or(String::new(), |label| format!("{} ", label.as_ref()));
            out.push_str(&label);
            used = width(&label);
        }
        out.push_str(item);
        used += needed;
    }
    out + "\n"
}
