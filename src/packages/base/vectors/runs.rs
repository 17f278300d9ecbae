//! Comparing neighbours: runs of equal values, and differences.

use crate::eval::prelude::*;
use crate::value::{Arithmetic, Groups, arithmetic};

declare!(
    builtin("rle", "x", rle).help("The lengths and values of the runs of equal elements.", "rle(c(1, 1, 2, 2, 2))"),
    builtin("inverse.rle", "x, ...", |r, args| {
        let runs = args.value("x")?;
        r.call("rep", args![runs.require("values")?, runs.require("lengths")?])
    })
    .help("The vector that has these runs.", "inverse.rle(rle(c(1, 1, 2)))"),
    builtin("print.rle", "x, digits = getOption(\"digits\"), prefix = \"\", ...", print_rle).invisible(),
);

fn rle(_: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    if !x.is_atomic() || x.attributes().iter().any(|(name, _)| name != "names") {
        bail!("'x' must be a vector of an atomic type");
    }
    let (ids, view) = (Groups::of(x).ids, x.view());
    let ends: Vec<usize> =
        (0..ids.len()).filter(|&at| ids.get(at + 1) != Some(&ids[at]) || view.is_na_at(at)).collect();
    let lengths: Value = ends.iter().scan(0, |start, &end| Some(end + 1 - std::mem::replace(start, end + 1))).collect();
    // R names each length after the element that follows its run.
    let names = x
        .names()
        .map(|names| ends.iter().map(|end| names.get(end + 1).cloned().unwrap_or_default()).collect::<Value>());
    Ok(Record::new().with("lengths", lengths.with_names(names)).with("values", x.select(&ends.into())).class("rle"))
}

fn print_rle(r: &Interp, args: &mut Args) -> Result {
    let (runs, prefix) = (args.value("x")?, args.text("prefix")?);
    outln!(r, "{prefix}Run Length Encoding");
    for name in ["lengths", "values"] {
        let options = args![runs.require(name)?, "give.attr" => false, "digits.d" => args.value("digits")?];
        let line = r.capture(|| r.call("str", options).map(drop))?;
        out!(r, "{prefix}  {name:7}:{line}");
    }
    Ok(runs.clone())
}

declare!(
    builtin("diff", "x, lag = 1L, differences = 1L, ...", diff)
        .generic()
        .help("Each element, or row, less the one `lag` before it.", "diff(c(1, 4, 9, 16))")
);
fn diff(_: &Interp, args: &mut Args) -> Result {
    let (lag, differences) = (args.real("lag")?, args.real("differences")?);
    if lag < 1.0 || differences < 1.0 || (lag + differences).is_nan() {
        bail!("'lag' and 'differences' must be integers >= 1");
    }
    let x = args.take("x")?;
    let mut rows = x.matrix_dim().map_or(x.len(), |(rows, _)| rows);
    if lag * differences >= rows as f64 {
        return x.subset(&[0.into()], true);
    }
    let (class, lag) = (x.attr("class").cloned(), lag as usize);
    let mut x = x.with_class(Value::Null);
    for _ in 0..differences as usize {
        let (later, earlier) =
            (x.select_rows(&Positions::Span(lag..rows)), x.select_rows(&Positions::Span(0..rows - lag)));
        x = arithmetic(Arithmetic::Subtract, later, earlier)?;
        rows -= lag;
    }
    Ok(x.with_class(class))
}
