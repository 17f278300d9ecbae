//! `symnum`: numbers as symbols, for correlations and p-values.

use crate::eval::prelude::*;
use crate::format::{abbreviate, number};

declare!(
    builtin(
        "symnum",
        "x, cutpoints = c(0.3, 0.6, 0.8, 0.9, 0.95), symbols = if (numeric.x) c(\" \", \".\", \",\", \"+\", \"*\", \"B\") \
         else c(\".\", \"|\"), legend = length(symbols) >= 3, na = \"?\", eps = 1e-5, numeric.x = is.numeric(x), corr, \
         show.max, show.min = NULL, abbr.colnames = TRUE, lower.triangular, diag.lower.tri",
        symnum
    )
    .help("Shows numbers as symbols, such as a correlation matrix at a glance.", "symnum(cor(mtcars))")
);
fn symnum(r: &Interp, args: &mut Args) -> Result {
    let flag_or = |name, default| if args.has(name) { args.flag(name) } else { Ok(default) };
    let (x, is_numeric, symbols) = (args.value("x")?, args.flag("numeric.x")?, args.texts("symbols")?);
    let is_correlation = flag_or("corr", is_numeric && !args.has("cutpoints"))?;
    let mut cuts = if is_numeric { args.reals("cutpoints")?.into_owned() } else { vec![0.0, 0.5, 1.0] };
    if is_correlation {
        cuts.extend([0.0, 1.0]);
    }
    cuts.sort_by(f64::total_cmp);
    cuts.dedup();
    if symbols.is_empty() || symbols.len() + 1 != cuts.len() {
        bail!("number of 'cutpoints' must be one more than number of symbols");
    }
    let (lowest, highest, slack) = (cuts[0], cuts[symbols.len()], args.real("eps")?);
    let extreme = |name, at: f64| {
        args.given(name)
            .and_then(|mark| if mark.is_true() { Some(number(at, 1)) } else { mark.as_str().map(String::from) })
    };
    let top = if args.has("show.max") { extreme("show.max", highest) } else { is_correlation.then(|| "1".into()) };
    let (bottom, na) = (extreme("show.min", lowest), args.value("na")?.as_str());
    let symbol = |&value: &f64| {
        let value = if is_correlation { value.abs() } else { value };
        Ok(match (&top, &bottom) {
            _ if value.is_nan() => na.unwrap_or(""),
            _ if value < lowest - slack || value > highest + slack => {
                bail!("'x' must be between {lowest} and {highest}")
            }
            (Some(mark), _) if value >= highest - slack => mark.as_str(),
            (_, Some(mark)) if value <= lowest + slack => mark.as_str(),
            _ => symbols[cuts[1..symbols.len()].partition_point(|&cut| cut < value)].as_str(),
        })
    };
    let numbers = args.reals("x")?;
    let mut cells = numbers.iter().map(symbol).collect::<Result<Vec<_>>>()?;
    if flag_or("lower.triangular", is_correlation && x.is_matrix())? {
        let (rows, diagonal) = (x.nrow().max(1), flag_or("diag.lower.tri", is_correlation && top.is_some())?);
        let above = cells.iter_mut().enumerate().filter(|(at, _)| at % rows + usize::from(diagonal) <= at / rows);
        above.for_each(|(_, cell)| *cell = "");
    }
    let mut result = Value::from(cells).with_attributes(x.attributes().shape());
    if let Some((_, columns)) = x.matrix_dim() {
        let names = match (x.dimnames_at(1), args.optional("abbr.colnames")?.and_then(Value::as_real)) {
            (Some(names), Some(length)) if length >= 1.0 => abbreviate(names.strings(), length as usize, false).into(),
            (Some(names), Some(_)) => names.clone(),
            _ => vec![""; columns].into(),
        };
        result = result.with_dimnames(x.dimnames_at(0), names);
    }
    if args.flag("legend")? {
        let steps =
            cuts.iter().zip(symbols.iter()).map(|(&cut, symbol)| format!("{} ‘{symbol}’ ", number(cut, r.digits())));
        let missing = na.filter(|_| numbers.iter().any(|x| x.is_nan())).map(|na| format!(" \t    ## NA: ‘{na}’"));
        result.set_attr("legend", steps.chain([number(highest, r.digits())]).chain(missing).collect::<String>());
    }
    Ok(result.with_class("noquote"))
}
