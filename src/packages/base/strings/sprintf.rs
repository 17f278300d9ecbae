//! `sprintf`.

use std::cell::OnceCell;

use super::as_text;
use super::vectorise::{cyclic, recycled_length};
use crate::eval::prelude::*;
use crate::format::Conversion;
use crate::value::{integer_to_real, real_to_integer};

enum Piece<'a> {
    Literal(&'a str),
    Field(Field<'a>),
}

/// A conversion such as `%2$*1$d`, with the positions of the arguments that it reads.
struct Field<'a> {
    source: &'a str,
    conversion: Conversion,
    argument: usize,
    width: Option<usize>,
    precision: Option<usize>,
}

/// An argument, and its text once `%s` has asked for that.
struct Operand<'a> {
    value: &'a Value,
    text: OnceCell<Value>,
}

/// Splits `2$` off the start of the text, as a position counting from zero.
fn split_position(text: &str) -> (Option<usize>, &str) {
    let numbered =
        text.split_once('$').and_then(|(number, rest)| Some((number.parse::<usize>().ok()?.checked_sub(1)?, rest)));
    numbered.map_or((None, text), |(position, rest)| (Some(position), rest))
}

fn parse(mut format: &str, arguments: usize) -> Result<Vec<Piece<'_>>> {
    let (mut pieces, mut unnumbered) = (Vec::new(), 0..);
    while let Some(start) = format.find('%') {
        let (literal, rest) = format.split_at(start);
        let end = rest[1..].find(|letter| "disfeEgGxXoaA%".contains(letter)).map_or(rest.len(), |at| at + 2);
        let source;
        (source, format) = rest.split_at(end);
        pieces.push(Piece::Literal(literal));
        if source == "%%" {
            pieces.push(Piece::Literal("%"));
            continue;
        }
        let mut claim = |position: Option<usize>| match position.or_else(|| unnumbered.next()) {
            Some(position) if position < arguments => Ok(position),
            _ => Err(Error::new("too few arguments")),
        };
        let (position, body) = split_position(&source[1..]);
        let (mut plain, mut width, mut precision) = (body.to_owned(), None, None);
        if let Some((before, after)) = body.split_once('*') {
            let (star, after) = split_position(after);
            *(if before.ends_with('.') { &mut precision } else { &mut width }) = Some(claim(star)?);
            plain = format!("{before}{after}");
        }
        let Some(conversion) = Conversion::parse(&plain).filter(|found| "disfeEgGxXoaA".contains(found.kind)) else {
            bail!("unrecognised format specification '{source}'");
        };
        pieces.push(Piece::Field(Field { source, conversion, argument: claim(position)?, width, precision }));
    }
    pieces.push(Piece::Literal(format));
    Ok(pieces)
}

impl Field<'_> {
    /// The conversion for one row, with the size that a `*` stands for.
    fn conversion_at(&self, operands: &[Operand], at: usize) -> Result<Conversion> {
        let Some(star) = self.width.or(self.precision).map(|position| operands[position].value) else {
            return Ok(self.conversion);
        };
        let Some(size) = star.element(at % star.len()).as_real().filter(|size| size.abs() <= Conversion::LIMIT as f64)
        else {
            bail!("argument for '*' conversion specification must be a number of length 1");
        };
        Ok(match self.width {
            Some(_) => {
                Conversion { width: size.abs() as usize, left: self.conversion.left || size < 0.0, ..self.conversion }
            }
            None => Conversion { precision: (size >= 0.0).then_some(size as usize), ..self.conversion },
        })
    }

    fn push(&self, r: &Interp, out: &mut String, operands: &[Operand], at: usize) -> Result<()> {
        let (conversion, operand) = (self.conversion_at(operands, at)?, &operands[self.argument]);
        let push_whole = |out: &mut String, x: i32| match x {
            NA_INTEGER => conversion.push_word(out, "NA"),
            _ => conversion.push_integer(out, x),
        };
        match (conversion.kind, operand.value.view()) {
            ('s', _) => {
                if operand.text.get().is_none() {
                    let _ = operand.text.set(as_text(r, operand.value)?);
                }
                let texts = operand.text.get().map_or(&[][..], Value::strings);
                conversion.push_text(out, if texts.is_empty() { "" } else { cyclic(texts, at).as_str() });
            }
            ('d' | 'i' | 'o' | 'x' | 'X', View::Logical(x) | View::Integer(x)) => push_whole(out, *cyclic(x, at)),
            ('d' | 'i' | 'o' | 'x' | 'X', View::Real(x)) => match *cyclic(x, at) {
                x if x.is_nan() || f64::from(real_to_integer(x)) == x => push_whole(out, real_to_integer(x)),
                _ => bail!("invalid format '{}'; use format %f, %e, %g or %a for numeric objects", self.source),
            },
            (_, View::Logical(x) | View::Integer(x)) => conversion.push_real(out, integer_to_real(*cyclic(x, at))),
            (_, View::Real(x)) => conversion.push_real(out, *cyclic(x, at)),
            (_, View::Text(_)) => bail!("invalid format '{}'; use format %s for character objects", self.source),
            ('f' | 'e' | 'E' | 'g' | 'G', View::List(items)) => match *cyclic(items, at).reals()? {
                [x] => conversion.push_real(out, x),
                _ => bail!("unsupported type"),
            },
            _ => bail!("unsupported type"),
        }
        Ok(())
    }
}

declare!(
    builtin("sprintf", "fmt, ...", sprintf)
        .help("Formats values by a template, as in C.", "sprintf(\"%s = %.2f\", \"pi\", pi)"),
    builtin("gettextf", "fmt, ..., domain = NULL, trim = TRUE", sprintf)
        .help("As sprintf: messages are not translated.", "gettextf(\"%d rows\", 3L)"),
    builtin("gettext", "..., domain = NULL, trim = TRUE", |r, args| {
        let texts = args.dots().iter().map(|arg| Ok(as_text(r, &arg.value)?.strings().to_vec()));
        Ok(texts.collect::<Result<Vec<_>>>()?.concat().into())
    })
    .help("Its arguments as text: messages are not translated.", "gettext(\"done\")"),
    builtin("ngettext", "n, msg1, msg2, domain = NULL", |_, args| args.take(if args.real("n")? == 1.0 {
        "msg1"
    } else {
        "msg2"
    }))
    .help("The singular or the plural message.", "ngettext(2, \"row\", \"rows\")"),
);
fn sprintf(r: &Interp, args: &mut Args) -> Result {
    let templates = args.value("fmt")?;
    if !templates.is_text() {
        bail!("'fmt' is not a character vector");
    }
    let operands: Vec<_> = args.dots().iter().map(|arg| Operand { value: &arg.value, text: OnceCell::new() }).collect();
    let len = recycled_length(operands.iter().map(|operand| operand.value.len()).chain([templates.len()]));
    let formats =
        templates.strings().iter().take(len).map(|format| parse(format, operands.len())).collect::<Result<Vec<_>>>()?;
    let (mut texts, mut text) = (Vec::with_capacity(len), String::new());
    for at in 0..len {
        text.clear();
        for piece in cyclic(&formats, at) {
            match piece {
                Piece::Literal(literal) => text.push_str(literal),
                Piece::Field(field) => field.push(r, &mut text, &operands, at)?,
            }
        }
        texts.push(Text::from(&text));
    }
    let texts = Value::from(texts);
    Ok(if len == templates.len() { texts.with_attributes(templates.attributes().clone()) } else { texts })
}
