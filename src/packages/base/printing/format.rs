//! `format` for vectors, factors, lists and code.

use super::marks::Marks;
use super::print::without_class;
use super::{digits_argument, width_argument, with_first};
use crate::eval::prelude::*;
use crate::format::{self, Cells, Justify, Notation, Style, escaped, padded, truncated, width};
use crate::value::number_text::scipen;

/// A penalty that settles the notation whatever the numbers are.
const DECISIVE: i32 = 1000;
const MOST_DECIMALS: usize = 20;

/// The arguments of `format.default`.
#[derive(Clone)]
pub(super) struct Format {
    pub digits: usize,
    pub trim: bool,
    pub min_decimals: usize,
    pub justify: Option<Justify>,
    pub width: usize,
    pub encode_na: bool,
    pub penalty: i32,
    pub marks: Marks,
}

/// The argument `justify`; `None` is "none".
pub fn justification(args: &Args) -> Result<Option<Justify>> {
    Ok(match args.choice_of("justify", &["left", "right", "centre", "none"])? {
        "left" => Some(Justify::Left),
        "right" => Some(Justify::Right),
        "centre" => Some(Justify::Centre),
        _ => None,
    })
}

impl Format {
    pub fn new(digits: usize) -> Format {
        let (justify, marks) = (Some(Justify::Left), Marks::default());
        Format { digits, trim: false, min_decimals: 0, justify, width: 0, encode_na: true, penalty: scipen(), marks }
    }

    fn from_args(r: &Interp, args: &Args) -> Result<Format> {
        let scientific = args.value("scientific")?;
        let penalty = match scientific.as_real().filter(|x| !x.is_nan()) {
            None => scipen(),
            Some(_) if scientific.is_true() => -DECISIVE,
            Some(_) if scientific.is_false() => DECISIVE,
            Some(penalty) => penalty as i32,
        };
        let min_decimals = args.count("nsmall")?;
        if min_decimals > MOST_DECIMALS {
            bail!("invalid 'nsmall' argument");
        }
        Ok(Format {
            digits: digits_argument(r, args)?,
            trim: if args.has("trim") { args.flag("trim")? } else { args.value("x")?.is_list() },
            min_decimals,
            justify: justification(args)?,
            width: width_argument(args, "width")?.unwrap_or(0),
            encode_na: args.flag("na.encode")?,
            penalty,
            marks: Marks::from_args(args)?,
        })
    }

    /// One string for each element, or for each line of code.
    pub fn texts(&self, r: &Interp, x: &Value) -> Result<Vec<Text>> {
        check_stack()?;
        let fit = |numbers: &[f64]| Notation::fit_with(numbers, self.digits, self.min_decimals, self.penalty);
        let mut cells = match x.view() {
            View::Null => return Ok(vec!["NULL".into()]),
            View::Other => {
                let label = x.as_env().map(|env| vec![format::environment_label(env)]);
                let code = || format::Deparser { attributes: false, ..Default::default() }.lines(x);
                return Ok(label.map_or_else(code, Ok)?.into_iter().map(Text::from).collect());
            }
            View::Text(texts) => return Ok(self.justified(texts)),
            View::List(items) | View::Expression(items) => {
                let texts = items.iter().map(|item| self.item(r, item)).collect::<Result<Vec<_>>>()?;
                return Ok(if self.width > 0 { self.justified(&texts) } else { texts });
            }
            View::Real(numbers) => Cells::reals(numbers, fit(numbers), "NA"),
            View::Complex(numbers) if self.trim => Cells::new(
                Cells::complexes(numbers, fit, "NA").texts.iter().map(|text| text.replace(' ', "")).collect(),
            ),
            View::Complex(numbers) => Cells::complexes(numbers, fit, "NA"),
            view => Cells::of(view, 0..view.len(), &Style::default()),
        };
        cells.width = if self.trim { self.width } else { cells.width.max(self.width) };
        let mut texts: Vec<_> = cells.aligned().into_iter().map(|text| self.marks.apply(text)).collect();
        if self.marks.widens() && !self.trim {
            let widest = texts.iter().map(|text| width(text)).max().unwrap_or(0);
            texts = Cells { texts, width: widest }.aligned();
        }
        Ok(texts.into_iter().map(Text::from).collect())
    }

    /// An item of a list, with commas between its elements.
    fn item(&self, r: &Interp, item: &Value) -> Result<Text> {
        if item.is_language() {
            return Ok(format::deparse_line(item).into());
        }
        let flat = if item.is_list() { r.call("unlist", args![item])? } else { item.clone() };
        let texts = Format { width: 0, ..self.clone() }.texts(r, &flat)?;
        Ok(texts.iter().map(Text::as_str).collect::<Vec<_>>().join(", ").into())
    }

    /// Pads strings so that they are equally wide when printed, escapes and all.
    fn justified(&self, texts: &[Text]) -> Vec<Text> {
        let is_shown = |text: &Text| self.encode_na || !text.is_na();
        let printed_width = |text: &Text| width(&escaped(text));
        let columns = texts.iter().filter(|text| is_shown(text)).map(printed_width).fold(self.width, usize::max);
        let pad = |text: &Text| match self.justify {
            _ if !is_shown(text) => Text::NA,
            Some(justify) => padded(text, columns + width(text) - printed_width(text), justify).into(),
            None => text.as_str().into(),
        };
        texts.iter().map(pad).collect()
    }
}

declare!(
    builtin(
        "format",
        "x, trim = FALSE, digits = NULL, nsmall = 0L, justify = \"left\", width = NULL, na.encode = TRUE, \
         scientific = NA, big.mark = \"\", big.interval = 3L, small.mark = \"\", small.interval = 5L, \
         decimal.mark = \".\", zero.print = NULL, drop0trailing = FALSE, ...",
        format_default
    )
    .generic()
    .help("Values as text in one common format.", "format(c(1, 10.5, 1000), nsmall = 2, big.mark = \",\")"),
    builtin("format.factor", "x, ...", |r, args| {
        let x = args.value("x")?;
        let labels = Value::from(x.texts()?.into_owned()).with_attributes(x.attributes().shape());
        r.call_default("format", with_first(labels, args.dots()))
    }),
    builtin("format.AsIs", "x, width = 12L, ...", format_as_is),
);
fn format_default(r: &Interp, args: &mut Args) -> Result {
    args.dots();
    let x = args.value("x")?;
    let texts = Value::from(Format::from_args(r, args)?.texts(r, x)?);
    let is_kept = |name: &str| x.is_atomic() && matches!(name, "dim" | "dimnames") || name == "names";
    Ok(if x.type_of().is_vector() { texts.with_attributes(x.attributes().filtered(is_kept)) } else { texts })
}

fn format_as_is(r: &Interp, args: &mut Args) -> Result {
    let x = without_class(args.value("x")?, "AsIs");
    let formatted = r.call("format", with_first(&x, args.dots()))?;
    if !x.is_list() || x.is_object() {
        return Ok(formatted);
    }
    let columns = args.count("width")?;
    let short: Value = formatted.strings().iter().map(|text| shortened(text, columns)).collect();
    Ok(Value::from(Format { justify: Some(Justify::Right), ..Format::new(r.digits()) }.justified(short.strings()))
        .with_attributes(x.attributes().shape()))
}

/// The text, cut to end in four dots if it is wider than `columns`.
fn shortened(text: &str, columns: usize) -> String {
    if width(text) > columns { format!("{}....", truncated(text, columns.max(6) - 4)) } else { text.into() }
}

declare!(
    builtin("toString", "x, width = NULL, collapse = \", \", ...", |r, args| {
        args.dots();
        let joined = r.call("paste", args![args.value("x")?, "collapse" => args.text("collapse")?])?;
        let columns = width_argument(args, "width")?.filter(|&columns| columns > 0);
        Ok(shortened(joined.as_str().unwrap_or(""), columns.unwrap_or(usize::MAX)).into())
    })
    .generic()
    .help("The elements in one string, separated by commas.", "toString(1:5)"),
    builtin(
        "format.pval",
        "pv, digits = max(1, getOption(\"digits\") - 2), eps = .Machine$double.eps, na.form = \"NA\", ...",
        format_pval
    )
    .help("Formats p-values, showing tiny ones as below a limit.", "format.pval(c(0.1, 0.0001, 1e-27))"),
);
fn format_pval(r: &Interp, args: &mut Args) -> Result {
    let (p, digits, floor) = (args.reals("pv")?, digits_argument(r, args)?, args.real("eps")?);
    let mut texts = format::p_values(&p, digits, floor);
    if !args.dots().is_empty() {
        let (places, shown): (Vec<_>, Vec<_>) = p.iter().copied().enumerate().filter(|&(_, p)| p >= floor).unzip();
        let options = [args.dots(), &[Arg::named("digits", digits)]].concat();
        let formatted = r.call_default("format", with_first(shown, &options))?;
        places.into_iter().zip(formatted.strings()).for_each(|(at, text)| texts[at] = text.to_string());
    }
    let na = args.text("na.form")?;
    Ok(texts.iter().zip(p.iter()).map(|(text, p)| if p.is_nan() { na } else { text.as_str() }).collect())
}
