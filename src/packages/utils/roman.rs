//! Roman numerals: integers from 1 to 3999 that print in letters.

use crate::eval::prelude::*;
use crate::packages::base::printing::with_first;

const LARGEST: i32 = 3999;
const LETTERS: [&str; 13] = ["M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"];
const WORTH: [i32; 13] = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];

fn spelt(mut number: i32) -> Text {
    if !(1..=LARGEST).contains(&number) {
        return Text::NA;
    }
    let letters = LETTERS.iter().zip(WORTH).map(|(letters, worth)| {
        let count = number / worth;
        number %= worth;
        letters.repeat(count as usize)
    });
    letters.collect::<String>().into()
}

fn roman(x: &Value) -> Result {
    let read = |text: &Text| {
        let capitals = text.get()?.to_uppercase();
        capitals.parse().ok().or_else(|| (1..=LARGEST).find(|&number| spelt(number) == capitals.as_str()))
    };
    let numbers = match x.is_text() {
        true => x.strings().iter().map(|text| read(text).unwrap_or(NA_INTEGER)).collect(),
        false => x.integers()?.into_owned(),
    };
    let checked = numbers.into_iter().map(|number| if (1..=LARGEST).contains(&number) { number } else { NA_INTEGER });
    Ok(checked.collect::<Value>().with_class("roman"))
}

fn letters(args: &Args) -> Result {
    Ok(args.integers("x")?.iter().map(|&number| spelt(number)).collect())
}

declare!(
    builtin("as.roman", "x", |_, args| roman(args.value("x")?)).help("Roman numerals.", "as.roman(1:4)"),
    builtin("as.character.roman", "x, ...", |_, args| letters(args)),
    builtin("format.roman", "x, ...", |r, args| r.call("format", with_first(letters(args)?, args.dots()))),
    builtin("print.roman", "x, ...", |r, args| {
        r.print_with(&letters(args)?, &r.style().unquoted())?;
        args.take("x")
    })
    .invisible(),
    builtin("[.roman", "x, ...", |r, args| {
        roman(&r.call_default(args.name().trim_end_matches(".roman"), with_first(args.value("x")?, args.dots()))?)
    })
    .also("rep.roman"),
    builtin("Ops.roman", "e1, e2", |r, args| {
        let plain = |name| roman(args.value(name)?).map(Value::without_attributes);
        let result = r.call(args.generic(), args![plain("e1")?, plain("e2")?])?;
        if result.type_of() == Type::Logical { Ok(result) } else { roman(&result) }
    }),
);
