//! Splits an .Rmd file, or a script with `#'` comments, into prose and chunks of code.

use std::path::Path;

#[derive(Default)]
pub struct Chunk {
    /// As written: `label, echo = FALSE`.
    pub options: String,
    pub code: String,
    pub lines_before: usize,
}

pub enum Part {
    Prose(String),
    Chunk(Chunk),
}

#[derive(Default)]
pub struct Document {
    front_matter: String,
    pub parts: Vec<Part>,
}

pub fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["rmd", "qmd"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// The chunks that are meant to run, each line where it stands in the file.
pub fn code_of(markdown: &str) -> String {
    let (mut code, mut lines) = (String::new(), 0);
    for part in Document::from_markdown(markdown).parts {
        let Part::Chunk(chunk) = part else { continue };
        if !chunk.options.replace(' ', "").split(',').any(|option| matches!(option, "eval=FALSE" | "eval=F")) {
            code += &("\n".repeat(chunk.lines_before - lines) + &chunk.code);
            lines = chunk.lines_before + chunk.code.matches('\n').count();
        }
    }
    code
}

/// The options of a line such as ```` ```{r label, echo = FALSE} ````.
fn chunk_header(line: &str) -> Option<&str> {
    let braces = line.trim().strip_prefix("```")?.trim_start_matches(['`', ' ']);
    let options = braces.strip_prefix('{')?.strip_suffix('}')?.trim().strip_prefix(['r', 'R'])?;
    (options.is_empty() || options.starts_with([' ', ','])).then_some(options)
}

impl Document {
    pub fn from_markdown(text: &str) -> Document {
        let (mut document, mut in_chunk) = (Document::default(), false);
        for (at, line) in text.lines().enumerate() {
            match chunk_header(line) {
                Some(options) => {
                    document.parts.push(Part::Chunk(Chunk {
                        options: options.into(),
                        code: String::new(),
                        lines_before: at + 1,
                    }));
                    in_chunk = true;
                }
                None if in_chunk && line.trim().starts_with("```") => in_chunk = false,
                None if in_chunk => document.push_code(line, at),
                None => document.push_prose(line),
            }
        }
        document.without_front_matter()
    }

    pub fn from_script(text: &str) -> Document {
        let mut document = Document::default();
        let comments: Vec<usize> = crate::syntax::tokens(text).iter().map(|(_, span)| span.range().start).collect();
        let mut start = 0;
        for (at, line) in text.split_inclusive('\n').enumerate() {
            // A line of a long string may look like a comment, and a comment inside a function belongs to its code.
            let is_marked = line.starts_with("#'") || line.starts_with("#+");
            let stands_alone = is_marked && comments.binary_search(&start).is_ok() && !document.ends_in_open_code();
            start += line.len();
            let line = line.trim_end_matches(['\n', '\r']);
            match (line.strip_prefix("#'"), line.strip_prefix("#+")) {
                (Some(prose), _) if stands_alone => document.push_prose(prose.strip_prefix(' ').unwrap_or(prose)),
                (_, Some(options)) if stands_alone => {
                    document.parts.push(Part::Chunk(Chunk {
                        options: options.into(),
                        code: String::new(),
                        lines_before: at + 1,
                    }));
                }
                _ if document.parts.is_empty() && (line.starts_with("#!") || line.trim().is_empty()) => {}
                _ => document.push_code(line, at),
            }
        }
        document.without_front_matter()
    }

    fn ends_in_open_code(&self) -> bool {
        matches!(self.parts.last(), Some(Part::Chunk(chunk)) if crate::syntax::parse(&chunk.code).is_err_and(|error| error.incomplete))
    }

    fn push_prose(&mut self, line: &str) {
        match self.parts.last_mut() {
            Some(Part::Prose(text)) => text.extend([line, "\n"]),
            _ => self.parts.push(Part::Prose(format!("{line}\n"))),
        }
    }

    fn push_code(&mut self, line: &str, at: usize) {
        let Some(Part::Chunk(chunk)) = self.parts.last_mut() else {
            return self.parts.push(Part::Chunk(Chunk {
                code: format!("{line}\n"),
                lines_before: at,
                ..Chunk::default()
            }));
        };
        match line.strip_prefix("#|").and_then(|option| option.split_once(':')).filter(|_| chunk.code.is_empty()) {
            Some((name, value)) => {
                let value = match value.trim() {
                    flag @ ("true" | "false") => flag.to_uppercase(),
                    literal if literal.starts_with(|first: char| first.is_ascii_digit() || "\"'".contains(first)) => {
                        literal.into()
                    }
                    words => crate::format::quoted(words, '"'),
                };
                chunk.options += &format!(", {}={value}", name.trim().replace('-', "."));
                chunk.lines_before += 1;
            }
            None => chunk.code.extend([line, "\n"]),
        }
    }

    fn without_front_matter(mut self) -> Document {
        if let Some(Part::Prose(text)) = self.parts.first_mut()
            && let Some((front_matter, rest)) =
                text.trim_start().strip_prefix("---").and_then(|inside| inside.split_once("\n---"))
        {
            (self.front_matter, *text) = (front_matter.into(), rest.into());
        }
        self
    }

    /// The title, author or the like from the front matter.
    pub fn heading(&self, key: &str) -> Option<&str> {
        let value = self.front_matter.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?.trim();
        let unquoted = ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
        Some(unquoted.unwrap_or(value)).filter(|value| !value.is_empty())
    }
}
