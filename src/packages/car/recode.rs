//! `recode` and `some`: small aids for handling data.

use crate::eval::prelude::*;
use crate::packages::stats::distributions::with_stream;
use crate::value::number_text::text_to_real;

declare!(
    builtin(
        "recode",
        "var, recodes, as.factor = is.factor(var), as.numeric = TRUE, levels, to.value = \"=\", interval = \":\", \
         separator = \";\"",
        recode
    )
    .also("Recode")
    .help("Replaces values by rules; the first that fits applies.", "recode(1:5, \"lo:2 = 'few'; else = 'many'\")"),
    builtin("some", "x, n = 10, cols = NULL, ...", some)
        .help("A few random rows or elements, in order.", "some(cars, 3)"),
);

/// Cuts at each `mark` that is outside quotes.
fn split_unquoted<'a>(text: &'a str, mark: &str) -> Vec<&'a str> {
    let (mut pieces, mut start, mut quote) = (Vec::new(), 0, None);
    for (at, letter) in text.char_indices() {
        match quote {
            Some(open) => quote = (letter != open).then_some(open),
            None if letter == '\'' || letter == '"' => quote = Some(letter),
            None if at >= start && !mark.is_empty() && text[at..].starts_with(mark) => {
                pieces.push(text[start..at].trim());
                start = at + mark.len();
            }
            None => {}
        }
    }
    pieces.push(text[start..].trim());
    pieces
}

fn recode(r: &Interp, args: &mut Args) -> Result {
    let given = args.value("var")?;
    let old = if given.is_factor() { r.call("as.character", args![given])? } else { given.clone() };
    let scope =
        Env::from_list(&Record::new().with("lo", f64::NEG_INFINITY).with("hi", f64::INFINITY).build(), args.caller());
    let (mut new, value_of) = (old.clone(), |code: &str| r.eval_text(code, &scope));
    // Later rules are applied first, so that earlier ones overwrite them.
    for rule in
        split_unquoted(args.text("recodes")?, args.text("separator")?).into_iter().rev().filter(|rule| !rule.is_empty())
    {
        let [from, to] = split_unquoted(rule, args.text("to.value")?)[..] else {
            bail!("in recode term: {rule}\n  write it as old = new")
        };
        let chosen = match split_unquoted(from, args.text("interval")?)[..] {
            ["else"] => true.into(),
            [low, high] if !from.starts_with("c(") => {
                let sides = [r.call(">=", args![&old, value_of(low)?])?, r.call("<=", args![&old, value_of(high)?])?];
                r.call("which", args![r.call("&", sides.map(Arg::new))?])?
            }
            _ => r.call("%in%", args![&old, value_of(from)?])?,
        };
        new.assign_subset(&[chosen], &value_of(to)?)?;
    }
    if args.flag("as.factor")? {
        return r.call("factor", [Arg::new(new)].into_iter().chain(args.arg("levels").cloned()));
    }
    let are_numbers =
        new.is_text() && new.strings().iter().filter_map(Text::get).all(|text| text_to_real(text).is_some());
    if are_numbers && args.flag("as.numeric")? { r.call("as.numeric", args![new]) } else { Ok(new) }
}

fn some(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let is_table = x.is_data_frame() || x.is_matrix();
    let (rows, wanted) = (if is_table { x.nrow() } else { x.len() }, args.count("n")?);
    let mut chosen = with_stream(r, |stream| stream.sample(rows, wanted.min(rows)))?;
    chosen.sort_unstable();
    let numbers: Value = chosen.iter().map(|at| at + 1).collect();
    if !is_table {
        return r.call("[", args![x, numbers]);
    }
    let table =
        r.call("[", args![x, &numbers, args.optional("cols")?.cloned().unwrap_or(Value::Missing), "drop" => false])?;
    if table.is_data_frame() || table.dimnames_at(0).is_some() {
        return Ok(table);
    }
    let (labels, headings) =
        (chosen.iter().map(|at| format!("[{},]", at + 1)).collect::<Value>(), table.column_names());
    Ok(table.with_dimnames(labels, headings))
}
