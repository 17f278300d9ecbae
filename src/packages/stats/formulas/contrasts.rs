//! Contrast matrices, and setting them on a factor.

use crate::eval::prelude::*;
use crate::formula::{contrast_matrix, default_contrast};
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Qr};
use crate::numeric::orthogonal_polynomials::Recurrence;

declare!(
    builtin("contr.treatment", "n, base = 1, contrasts = TRUE, sparse = FALSE", |_, args| {
        let base = args.count("base")?;
        treatment(args, Some(base))
    })
    .lacks("sparse")
    .help("Contrasts of each level with a baseline.", "contr.treatment(3)"),
    builtin("contr.SAS", "n, contrasts = TRUE, sparse = FALSE", |_, args| treatment(args, None))
        .lacks("sparse")
        .help("Contrasts of each level with the last.", "contr.SAS(3)"),
    builtin("contr.sum", "n, contrasts = TRUE, sparse = FALSE", |_, args| {
        unnamed(args, |row, column, count| if row + 1 == count { -1.0 } else { f64::from(row == column) })
    })
    .lacks("sparse")
    .help("Contrasts whose effects sum to zero.", "contr.sum(3)"),
    builtin("contr.helmert", "n, contrasts = TRUE, sparse = FALSE", |_, args| {
        unnamed(args, |row, column, _| if row == column + 1 { row as f64 } else { 0.0 - f64::from(row <= column) })
    })
    .lacks("sparse")
    .help("Contrasts of each level with the mean of those before it.", "contr.helmert(3)"),
    builtin("contr.poly", "n, scores = 1:n, contrasts = TRUE, sparse = FALSE", polynomial)
        .lacks("sparse")
        .help("Orthogonal polynomial contrasts, for ordered factors.", "round(contr.poly(3), 3)"),
    builtin("contrasts", "x, contrasts = TRUE, sparse = FALSE", contrasts)
        .lacks("sparse")
        .help("The contrast matrix of a factor.", "contrasts(iris$Species)"),
    builtin("contrasts<-", "x, how.many = NULL, value", |r, args| {
        let wanted = args.optional("how.many")?.is_some().then(|| args.count("how.many")).transpose()?;
        with_contrasts(r, args.value("x")?, args.value("value")?, wanted)
    })
    .help("Sets the contrasts of a factor.", "f <- gl(3, 2); contrasts(f) <- contr.sum(3)"),
    builtin("C", "object, contr, how.many, ...", set_in_formula)
        .lazy("contr")
        .help("A factor with these contrasts, for use in a formula.", "lm(breaks ~ C(tension, sum), warpbreaks)"),
);

/// The levels that `n` counts or lists.
fn levels_in(args: &Args) -> Result<Vec<Text>> {
    let n = args.value("n")?;
    let count = if n.len() == 1 && n.is_numeric() { args.count("n")? } else { n.len() };
    if count < 2 {
        bail!("contrasts not defined for {} degrees of freedom", count as isize - 1);
    }
    check_length::<f64>(count as f64 * count as f64)?;
    Ok(if n.len() == 1 { (1..=count).map(Text::from).collect() } else { n.texts()?.into_owned() })
}

fn tabulate(rows: usize, columns: usize, cell: &dyn Fn(usize, usize) -> f64) -> Value {
    Value::matrix((0..rows * columns).map(|at| cell(at % rows, at / rows)).collect::<Value>(), rows, columns)
}

fn dummies(levels: &[Text]) -> Value {
    tabulate(levels.len(), levels.len(), &|row, column| f64::from(row == column)).with_dimnames(levels, levels)
}

/// `base` counts from one; `None` is the last level.
fn treatment(args: &Args, base: Option<usize>) -> Result {
    let levels = levels_in(args)?;
    let base = base.unwrap_or(levels.len());
    if !args.flag("contrasts")? {
        return Ok(dummies(&levels));
    } else if !(1..=levels.len()).contains(&base) {
        bail!("baseline group number out of range");
    }
    let others: Vec<usize> = (0..levels.len()).filter(|at| at + 1 != base).collect();
    Ok(dummies(&levels).select_cells(&[Positions::Span(0..levels.len()), others.into()], false))
}

fn unnamed(args: &Args, cell: fn(usize, usize, usize) -> f64) -> Result {
    let levels = levels_in(args)?;
    let count = levels.len();
    if !args.flag("contrasts")? {
        return Ok(dummies(&levels));
    }
    Ok(tabulate(count, count - 1, &|row, column| cell(row, column, count)).with_dimnames(levels, Value::Null))
}

fn polynomial(_: &Interp, args: &mut Args) -> Result {
    let count = levels_in(args)?.len();
    let scores =
        if args.has("scores") { args.reals("scores")?.to_vec() } else { (1..=count).map(|at| at as f64).collect() };
    if count > 95 {
        bail!("orthogonal polynomials cannot be represented accurately enough for {} degrees of freedom", count - 1);
    } else if scores.len() != count {
        bail!("'scores' argument is of the wrong length");
    }
    let Some((_, mut values)) = Recurrence::fit(&scores, count - 1) else {
        bail!("'scores' must all be different numbers")
    };
    let name = |degree: usize| [".L", ".Q", ".C"].get(degree - 1).map_or(format!("^{degree}"), |name| name.to_string());
    let mut names: Vec<String> = (1..count).map(name).collect();
    if !args.flag("contrasts")? {
        values.splice(0..0, vec![1.0; count]);
        names.insert(0, "^0".to_string());
    }
    Ok(Value::matrix(values, count, names.len()).with_dimnames(Value::Null, names))
}

fn as_factor(x: &Value) -> Result {
    if x.type_of() == Type::Logical {
        let codes = x.logicals()?.iter().map(|&flag| if flag == NA_LOGICAL { flag } else { flag + 1 }).collect();
        return Ok(Value::factor(codes, ["FALSE", "TRUE"]));
    } else if !x.is_factor() {
        return Err(Error::new("contrasts apply only to factors").with_hint("convert text with factor()".to_string()));
    }
    Ok(x.clone())
}

fn contrasts(r: &Interp, args: &mut Args) -> Result {
    let factor = as_factor(args.value("x")?)?;
    if !args.flag("contrasts")? {
        return Ok(dummies(factor.levels()));
    }
    contrast_matrix(r, &factor, &factor.attr("contrasts").cloned().unwrap_or_else(|| default_contrast(r, &factor)))
}

/// Too few columns are completed to `wanted` by ones that are orthogonal to them and to the constant.
fn with_contrasts(r: &Interp, x: &Value, given: &Value, wanted: Option<usize>) -> Result {
    let factor = as_factor(x)?;
    let count = factor.levels().len();
    if count < 2 {
        bail!("contrasts can be applied only to factors with 2 or more levels");
    } else if given.is_null() || given.is_text() {
        return Ok(factor.with_attr("contrasts", given));
    }
    let given = if given.is_function() { r.apply(given, args![count])? } else { given.clone() };
    if !given.is_numeric() {
        bail!("numeric contrasts or contrast name expected");
    } else if given.nrow() != count {
        bail!("wrong number of contrast matrix rows");
    }
    let (columns, wanted) = (given.ncol(), wanted.unwrap_or(count - 1).min(count.max(given.ncol() + 1) - 1));
    let mut values = given.reals()?.into_owned();
    if columns < wanted {
        let qr = Qr::new([vec![1.0; count], values.clone()].concat(), count, columns + 1, DEFAULT_TOLERANCE);
        if qr.rank <= columns {
            bail!("singular contrast matrix");
        }
        values.extend_from_slice(&qr.q(count)[(columns + 1) * count..]);
    }
    values.truncate(wanted * count);
    let name = |names: &Value, at: usize| if at < columns { names.label_at(at) } else { Text::EMPTY };
    let names = given.dimnames_at(1).map(|names| (0..wanted).map(|at| name(names, at)).collect::<Value>());
    let matrix = Value::matrix(values, count, wanted).with_dimnames(factor.levels(), names);
    Ok(factor.with_attr("contrasts", matrix))
}

fn set_in_formula(r: &Interp, args: &mut Args) -> Result {
    let factor = args.value("object")?;
    let mut contrast = match args.expr("contr").as_symbol().map(Symbol::as_str) {
        _ if !args.has("contr") => default_contrast(r, factor),
        Some(short @ ("poly" | "helmert" | "sum" | "treatment" | "SAS")) => format!("contr.{short}").into(),
        _ => args.value("contr")?.clone(),
    };
    if let Some(name) = contrast.as_str().filter(|_| args.has("how.many") || !args.dots().is_empty()) {
        contrast = r.find_function(Symbol::new(name), args.caller())?;
    }
    if contrast.is_function() {
        contrast =
            r.apply(&contrast, [Arg::new(factor.levels().len())].into_iter().chain(args.dots().iter().cloned()))?;
    }
    with_contrasts(r, factor, &contrast, args.has("how.many").then(|| args.count("how.many")).transpose()?)
}
