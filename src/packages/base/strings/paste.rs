//! `paste`, `paste0` and `strrep`.

use super::as_text;
use super::vectorise::{cyclic, map_text, recycled, recycled_length};
use crate::eval::prelude::*;

declare!(
    builtin("paste", "..., sep = \" \", collapse = NULL, recycle0 = FALSE", |r, args| paste(
        r,
        args,
        args.text("sep")?
    ))
    .help("Joins vectors as text, element by element.", "paste(\"x\", 1:3, collapse = \" + \")"),
    builtin("paste0", "..., collapse = NULL, recycle0 = FALSE", |r, args| paste(r, args, ""))
        .help("As paste, with nothing between the parts.", "paste0(\"x\", 1:3)"),
);
fn paste(r: &Interp, args: &Args, separator: &str) -> Result {
    let parts = args.dots().iter().map(|arg| as_text(r, &arg.value)).collect::<Result<Vec<_>>>()?;
    let parts: Vec<_> = parts.iter().map(Value::strings).collect();
    let lengths = parts.iter().map(|part| part.len());
    let len = if args.flag("recycle0")? { recycled_length(lengths) } else { lengths.max().unwrap_or(0) };
    let push_row = |out: &mut String, at: usize| {
        for (position, part) in parts.iter().enumerate() {
            out.push_str(if position > 0 { separator } else { "" });
            out.push_str(if part.is_empty() { "" } else { cyclic(part, at).as_str() });
        }
    };
    let mut text = String::new();
    if args.optional("collapse")?.is_none() {
        let row = |at| {
            text.clear();
            push_row(&mut text, at);
            Text::from(&text)
        };
        return Ok((0..len).map(row).collect());
    }
    let joint = args.text("collapse")?;
    for at in 0..len {
        text.push_str(if at > 0 { joint } else { "" });
        push_row(&mut text, at);
    }
    Ok(text.into())
}

declare!(builtin("strrep", "x, times", strrep).help("Repeats each string.", "strrep(\"-\", 20)"));
fn strrep(r: &Interp, args: &mut Args) -> Result {
    let (x, times) = (as_text(r, args.value("x")?)?, args.integers("times")?);
    let len = recycled_length([x.len(), times.len()]);
    map_text(&recycled(x, len), &mut |at, text| match *cyclic(&times, at) {
        NA_INTEGER => Ok(Text::NA),
        times if times < 0 => bail!("invalid 'times' value"),
        times => check_length::<u16>(text.len() as f64 * f64::from(times)).map(|_| text.repeat(times as usize).into()),
    })
}
