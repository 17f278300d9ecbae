//! R's two dialects of regular expression, rewritten in the syntax of the engine.

/// Classes that R's extended syntax takes to cover all of Unicode.
const CLASSES: [(&str, &str); 4] = [
    ("[:alpha:]", r"\p{Alphabetic}"),
    ("[:alnum:]", r"\p{Alphabetic}0-9"),
    ("[:upper:]", r"\p{Lu}"),
    ("[:lower:]", r"\p{Ll}"),
];

const HORIZONTAL_SPACE: &str = r"\t\p{Zs}";
const VERTICAL_SPACE: &str = r"\n-\r\x{85}\x{2028}\x{2029}";

pub(super) fn translate(pattern: &str, perl: bool) -> String {
    let (mut out, mut rest) = (String::new(), pattern);
    while let Some(next) = take(&mut rest) {
        match next {
            '[' => bracket(&mut out, &mut rest, perl),
            '\\' => match take(&mut rest) {
                Some('Q') => {
                    let literal;
                    (literal, rest) = rest.split_once("\\E").unwrap_or((rest, ""));
                    out.push_str(&fancy_regex::escape(literal));
                }
                Some('h') if perl => out.push_str(&format!("[{HORIZONTAL_SPACE}]")),
                Some(mark @ ('<' | '>')) if perl => out.push(mark),
                escaped => out.extend(std::iter::once('\\').chain(escaped)),
            },
            // With nothing to repeat, as in "*.csv", a quantifier is passed over.
            '*' | '+' | '?' if !perl && matches!(out.as_str(), "" | "^") => {}
            ')' if !perl && !out.contains('(') => out.push_str("\\)"),
            _ => out.push(next),
        }
    }
    out
}

fn take(rest: &mut &str) -> Option<char> {
    let mut characters = rest.chars();
    let first = characters.next()?;
    *rest = characters.as_str();
    Some(first)
}

/// Copies a bracket expression whose `[` has been read. In the extended syntax a backslash in it is no escape.
fn bracket(out: &mut String, rest: &mut &str, perl: bool) {
    out.push('[');
    if rest.starts_with('^') {
        out.extend(take(rest));
    }
    let start = out.len();
    loop {
        if let Some(end) = rest.find(":]").filter(|_| rest.starts_with("[:")) {
            let class;
            (class, *rest) = rest.split_at(end + 2);
            out.push_str(CLASSES.iter().find(|(name, _)| !perl && *name == class).map_or(class, |(_, wide)| wide));
            continue;
        }
        match take(rest) {
            None => return,
            Some(']') if out.len() > start => return out.push(']'),
            Some('\\') if perl => match take(rest) {
                Some('h') => out.push_str(HORIZONTAL_SPACE),
                Some('v') => out.push_str(VERTICAL_SPACE),
                escaped => out.extend(std::iter::once('\\').chain(escaped)),
            },
            Some('-') if out.len() == start || out.ends_with('-') || rest.starts_with(']') => out.push_str("\\x2d"),
            Some(special @ ('\\' | '[' | ']' | '&' | '~' | '^')) => out.extend(['\\', special]),
            Some(plain) => out.push(plain),
        }
    }
}
