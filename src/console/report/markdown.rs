//! Markdown with LaTeX mathematics as HTML. Nothing in it can become a script.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use pulldown_cmark::{CowStr, Event, Options, Parser, Tag};

/// The tags that pass through, if they have no attributes. Any other HTML is shown as text.
const PLAIN_TAGS: [&str; 10] = ["br", "hr", "b", "i", "u", "em", "strong", "sub", "sup", "center"];

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn data_address(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", STANDARD.encode(bytes))
}

pub fn html(markdown: &str) -> String {
    let extensions =
        Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_FOOTNOTES | Options::ENABLE_STRIKETHROUGH;
    let markdown = prepared(markdown);
    let events = Parser::new_ext(&markdown, extensions).map(|event| match event {
        Event::InlineMath(latex) => mathematics(&latex, MathDisplay::Inline),
        Event::DisplayMath(latex) => mathematics(&latex, MathDisplay::Block),
        Event::Html(raw) | Event::InlineHtml(raw)
            if !PLAIN_TAGS.contains(&raw.trim().trim_matches(['<', '>', '/', ' '])) =>
        {
            Event::Text(raw)
        }
        Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
            Event::Start(Tag::Link { link_type, dest_url: safe_address(dest_url), title, id })
        }
        Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
            let dest_url = embedded_image(&dest_url).map_or_else(|| safe_address(dest_url), CowStr::from);
            Event::Start(Tag::Image { link_type, dest_url, title, id })
        }
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

/// Drops comments, and brings LaTeX's own displays to the `$$` form on one line, where Markdown leaves them whole.
fn prepared(markdown: &str) -> String {
    let (mut text, mut rest) = (String::new(), markdown);
    let displays = ["equation", "equation*", "align", "align*", "eqnarray", "eqnarray*"];
    let mut delimiters = vec![
        ("<!--".to_string(), "-->".to_string()),
        ("$$".into(), "$$".into()),
        ("\\[".into(), "\\]".into()),
        ("\\(".into(), "\\)".into()),
    ];
    delimiters.extend(displays.map(|name| (format!("\\begin{{{name}}}"), format!("\\end{{{name}}}"))));
    delimiters.push(("`".into(), "`".into()));
    while let Some((start, (open, close))) =
        delimiters.iter().filter_map(|pair| Some((rest.find(&pair.0)?, pair))).min()
        && let Some((inside, after)) = rest[start + open.len()..].split_once(close.as_str())
    {
        let latex = inside.replace('\n', " ");
        text += &rest[..start];
        text += &match open.as_str() {
            "<!--" => String::new(),
            "`" => format!("`{inside}`"),
            "\\(" => format!("${}$", latex.trim()),
            "$$" | "\\[" => format!("$${latex}$$"),
            _ => format!("$$\\begin{{aligned}}{latex}\\end{{aligned}}$$"),
        };
        rest = after;
    }
    text + rest
}

/// What cannot be typeset is shown as it was written.
fn mathematics(latex: &str, display: MathDisplay) -> Event<'static> {
    let converter = LatexToMathML::new(MathCoreConfig::default()).ok();
    match converter.and_then(|converter| converter.convert_with_local_state(latex, display).ok()) {
        Some(converted) => Event::InlineHtml(converted.mathml.into()),
        None => Event::Code(latex.to_string().into()),
    }
}

fn safe_address(address: CowStr) -> CowStr {
    let scheme = address.split_once(':').map(|(scheme, _)| scheme.to_lowercase());
    if scheme.is_none_or(|scheme| ["http", "https", "mailto"].contains(&scheme.as_str())) {
        address
    } else {
        "#".into()
    }
}

fn embedded_image(path: &str) -> Option<String> {
    let media_type = match path.rsplit_once('.')?.1.to_lowercase().as_str() {
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some(data_address(media_type, &std::fs::read(path).ok()?))
}
