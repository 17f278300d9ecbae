//! `cat`.

use std::borrow::Cow;

use crate::eval::prelude::*;
use crate::format::{Cells, Style, fill};
use crate::packages::base::io::write_text;
use crate::value::number_text::push_real;

declare!(
    builtin("cat", "..., file = \"\", sep = \" \", fill = FALSE, labels = NULL, append = FALSE", cat)
        .invisible()
        .help("Writes values as plain text.", "cat(\"mean:\", 1 / 3, \"\\n\")"),
);
fn cat(r: &Interp, args: &mut Args) -> Result {
    let separators = args.value("sep")?;
    if !separators.is_text() {
        bail!("invalid 'sep' specification");
    }
    let (separators, style) = (separators.strings(), Style::default().digits(r.digits()));
    let limit = match args.value("fill")? {
        flag if flag.is_true() => Some(r.width()),
        width => width.as_real().filter(|width| *width > 0.0).map(|width| width as usize),
    };
    let (mut text, mut filled, mut gaps) = (String::new(), Vec::new(), separators.iter().cycle());
    for (position, arg) in args.dots().iter().enumerate().filter(|(_, arg)| !arg.value.is_null()) {
        // An empty vector writes nothing, but is set off from its neighbours all the same.
        for at in 0..arg.value.view().len().max(1) {
            if limit.is_none() && position + at > 0 {
                text.extend(gaps.next().map(Text::as_str));
            }
            if !push_element(&mut text, &arg.value, at, &style) {
                bail!("argument {} (type '{}') cannot be handled by 'cat'", position + 1, arg.value.type_of().name());
            }
            if limit.is_some() {
                filled.push(std::mem::take(&mut text));
            }
        }
    }
    if let Some(limit) = limit {
        let labels: Cow<[Text]> = args.texts("labels").unwrap_or_default();
        text = fill(&filled, separators.first().map_or("", Text::as_str), limit, &labels);
    } else if separators.iter().any(|separator| separator.contains('\n')) {
        text.push('\n');
    }
    write_text(r, args.value("file")?, &text, args.flag("append")?)?;
    Ok(Value::Null)
}

/// Appends one element, and tells whether it is of a kind that can be written.
fn push_element(out: &mut String, x: &Value, at: usize, style: &Style) -> bool {
    match x.view() {
        View::Other => return x.as_symbol().map(|name| out.push_str(name.as_str())).is_some(),
        view if view.is_empty() => {}
        View::Text(texts) => out.push_str(&texts[at]),
        View::Real(numbers) => push_real(out, numbers[at], style.digits),

        View::List(items) | View::Expression(items) => {
            return items[at].len() == 1 && items[at].items().is_empty() && push_element(out, &items[at], 0, style);
        }
        view => out.extend(Cells::of(view, at..at + 1, style).texts),
    }
    true
}
