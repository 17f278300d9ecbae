//! `txtProgressBar`.

use super::width_argument;
use crate::eval::prelude::*;
use crate::format::width;
use crate::packages::base::io::write_text;

/// The columns that style 3 needs beside the bar.
const FRAME_WIDTH: usize = 10;

declare!(
    builtin(
        "txtProgressBar",
        "min = 0, max = 1, initial = 0, char = \"=\", width = NA, title, label, style = 1, file = \"\"",
        new_bar
    )
    .help(
        "Starts a text progress bar.",
        "bar <- txtProgressBar(0, 3, style = 3); setTxtProgressBar(bar, 3); close(bar)"
    ),
    builtin("setTxtProgressBar", "pb, value, title = NULL, label = NULL", |r, args| {
        let bar = Bar::of(args.value("pb")?)?;
        let old = bar.state.get("value");
        bar.advance(r, args.real("value")?)?;
        Ok(old.into())
    })
    .invisible()
    .help("Moves a progress bar.", "bar <- txtProgressBar(); setTxtProgressBar(bar, 1); close(bar)"),
    builtin("getTxtProgressBar", "pb", |_, args| Ok(Bar::of(args.value("pb")?)?.state.get("value").into()))
        .help("The value of a progress bar.", "getTxtProgressBar(txtProgressBar())"),
    builtin("close.txtProgressBar", "con, ...", |r, args| {
        let bar = Bar::of(args.value("con")?)?;
        if bar.state.get("closed").is_none() {
            bar.state.set("closed", true);
            bar.write(r, "\n")?;
        }
        Ok(Value::Null)
    })
    .invisible(),
);
fn new_bar(r: &Interp, args: &mut Args) -> Result {
    let (style, symbol) = (args.count("style")?, args.text("char")?);
    if args.real("max")? <= args.real("min")? {
        bail!("must have 'max' > 'min'");
    } else if width(symbol) == 0 {
        bail!("'char' must have a non-zero width");
    }
    let cells = match args.real("width")?.is_nan() {
        true => Some(r.width().saturating_sub(if style == 3 { FRAME_WIDTH } else { 0 }) / width(symbol)),
        false => width_argument(args, "width")?,
    };
    let settings =
        ["min", "max", "char", "style", "file"].into_iter().map(|name| Ok((name, args.value(name)?.clone())));
    let state = Env::from_list(&settings.collect::<Result<Record>>()?.with("cells", cells).build(), &Env::empty());
    Bar { state: &state }.advance(r, args.real("initial")?)?;
    Ok(Record::new().with("state", state).class("txtProgressBar"))
}

/// A bar keeps its settings, and what it last drew, in an environment.
struct Bar<'a> {
    state: &'a Env,
}

impl Bar<'_> {
    fn of(bar: &Value) -> Result<Bar<'_>> {
        let state = bar.field("state").and_then(Value::as_env).filter(|_| bar.inherits("txtProgressBar"));
        state.map(|state| Bar { state }).ok_or_else(|| Error::new("'pb' is not from class “txtProgressBar”"))
    }

    fn number(&self, name: &str) -> f64 {
        self.state.get(name).and_then(|x| x.as_real()).unwrap_or(0.0)
    }

    fn write(&self, r: &Interp, text: &str) -> Result<()> {
        write_text(r, &self.state.get("file").into(), text, true)?;
        r.host().flush();
        Ok(())
    }

    fn advance(&self, r: &Interp, value: f64) -> Result<()> {
        let share = (value - self.number("min")) / (self.number("max") - self.number("min"));
        if !(0.0..=1.0).contains(&share) {
            return Ok(());
        }
        let (cells, drawn) = (self.number("cells"), self.number("drawn") as usize);
        let (filled, percent) = ((cells * share).round_ties_even() as usize, (100.0 * share).round_ties_even());
        let is_new = self.state.get("percent").is_none() || filled != drawn || percent != self.number("percent");
        let symbol = self.state.get("char").unwrap_or_default();
        let symbol = symbol.as_str().unwrap_or("=");
        let blank = |cells: usize| " ".repeat(cells * width(symbol));
        let text = match self.number("style") as usize {
            3 if is_new => {
                let (all, rest) = (blank(cells as usize), blank(cells as usize - filled));
                format!("\r  |{all}      \r  |{}{rest}| {percent:3}%", symbol.repeat(filled))
            }
            3 => String::new(),
            _ if filled < drawn => format!("\r{}\r{}", blank(drawn), symbol.repeat(filled)),
            2 => format!("\r{}", symbol.repeat(filled)),
            _ => symbol.repeat(filled - drawn),
        };
        self.state.set("value", value);
        self.state.set("drawn", filled);
        self.state.set("percent", percent);
        self.write(r, &text)
    }
}
