//! Generalised inverses, null spaces, fractions and contrasts of successive levels.

use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Qr};
use crate::numeric::linalg::{Matrix, Vectors, View as Columns, product, svd};
use crate::packages::modelling::print_cells;
use crate::value::Dense;

declare!(
    builtin("ginv", "X, tol = sqrt(.Machine$double.eps)", pseudo_inverse)
        .help("The Moore-Penrose inverse.", "ginv(cbind(1:3, 2 * 1:3))"),
    builtin("Null", "M", null_space).help("A basis of the vectors orthogonal to the columns.", "Null(cbind(1, 1:3))"),
    builtin("fractions", "x, cycles = 10, max.denominator = 2000, ...", |_, args| {
        as_fractions(args.value("x")?, args.count("cycles")?, args.real("max.denominator")?)
    })
    .also("as.fractions")
    .help("Numbers shown as ratios of small whole numbers.", "fractions(solve(diag(2) + 1))"),
    builtin("as.character.fractions", "x, ...", |_, args| texts_of(args.value("x")?)),
    builtin("print.fractions", "x, ...", print_fractions).invisible(),
    builtin("[.fractions", "x, ...", |r, args| {
        let numbers = Arg::new(plain(args.value("x")?));
        with_usual_limits(&r.call("[", [numbers].into_iter().chain(args.take_dots()))?)
    }),
    builtin("Ops.fractions", "e1, e2", |r, args| {
        let operands = ["e1", "e2"].into_iter().filter_map(|name| args.given(name)).map(|given| Arg::new(plain(given)));
        let result = r.call(args.generic(), operands.collect::<Vec<_>>())?;
        if result.is_numeric() { with_usual_limits(&result) } else { Ok(result) }
    }),
    builtin("Summary.fractions", "x, ..., na.rm = FALSE", |r, args| {
        let numbers = args.supplied().into_iter().map(|arg| Arg { value: plain(&arg.value), ..arg });
        let numbers = numbers.map(|arg| if arg.label() == "x" { Arg::new(arg.value) } else { arg });
        with_usual_limits(&r.call(args.generic(), numbers.collect::<Vec<_>>())?)
    }),
    builtin("Math.fractions", "x, ...", |r, args| {
        with_usual_limits(
            &r.call(args.generic(), [Arg::new(plain(args.value("x")?))].into_iter().chain(args.take_dots()))?,
        )
    }),
    builtin("contr.sdif", "n, contrasts = TRUE, sparse = FALSE", successive_differences)
        .lacks("sparse")
        .help("Contrasts of each level with the one before.", "contr.sdif(4)"),
);

fn finite_matrix<'a>(args: &'a Args, name: &str) -> Result<Dense<'a>> {
    let given = args.value(name)?;
    if !given.is_numeric() || given.dim().is_some_and(|dim| dim.len() > 2) {
        bail!("'{name}' must be a numeric matrix");
    }
    let matrix = given.dense()?;
    if !matrix.is_finite() || matrix.values.is_empty() {
        bail!("infinite or missing values in '{name}'");
    }
    Ok(matrix)
}

fn pseudo_inverse(_: &Interp, args: &mut Args) -> Result {
    let mut parts = svd(finite_matrix(args, "X")?.view(), Vectors::Thin)?;
    let least = (args.real("tol")? * parts.values[0]).max(0.0);
    for (mut axis, &value) in parts.u.column_iter_mut().zip(&parts.values) {
        axis *= if value > least { value.recip() } else { 0.0 };
    }
    Ok(product(&parts.v, Columns::of(&parts.u).t()).into())
}

fn null_space(_: &Interp, args: &mut Args) -> Result {
    let matrix = finite_matrix(args, "M")?;
    check_length::<f64>((matrix.rows as f64).powi(2))?;
    let qr = Qr::new(matrix.values.to_vec(), matrix.rows, matrix.columns, DEFAULT_TOLERANCE);
    Ok(Value::matrix(&qr.q(matrix.rows)[qr.rank * matrix.rows..], matrix.rows, matrix.rows - qr.rank))
}

fn plain(x: &Value) -> Value {
    if x.inherits("fractions") { x.clone().with_attributes(x.attributes().shape()) } else { x.clone() }
}

/// The convergent of the continued fraction, short of any term above `largest_term`.
fn fraction(value: f64, most_terms: usize, largest_term: f64) -> String {
    let (mut current, mut previous, mut rest) = ((value.floor(), 1.0), (1.0, 0.0), value - value.floor());
    for _ in 0..most_terms {
        if rest <= largest_term.recip() || rest.is_nan() {
            break;
        }
        let term = rest.recip().floor();
        (current, previous, rest) =
            ((term * current.0 + previous.0, term * current.1 + previous.1), current, rest.recip() - term);
    }
    if current.1 == 1.0 { number(current.0, 15) } else { format!("{}/{}", number(current.0, 15), current.1) }
}

fn as_fractions(x: &Value, most_terms: usize, largest_term: f64) -> Result {
    let texts: Value = x.reals()?.iter().map(|&value| fraction(value, most_terms, largest_term)).collect();
    let numbers = plain(x);
    let classes = [vec![Text::from("fractions")], numbers.class()].concat();
    Ok(numbers.with_attr("fracs", texts).with_class(classes))
}

fn with_usual_limits(x: &Value) -> Result {
    as_fractions(x, 10, 2000.0)
}

fn texts_of(x: &Value) -> Result {
    let texts = match x.attr("fracs").filter(|texts| texts.len() == x.len()) {
        Some(texts) => texts.clone(),
        None => with_usual_limits(x)?.attr("fracs").into(),
    };
    Ok(texts.with_attributes(x.attributes().shape()))
}

fn print_fractions(r: &Interp, args: &mut Args) -> Result {
    let texts = texts_of(args.value("x")?)?;
    print_cells(r, r.call("format", args![texts, "justify" => "right"])?, false)?;
    args.take("x")
}

fn successive_differences(_: &Interp, args: &mut Args) -> Result {
    let given = args.value("n")?;
    let count = if given.len() == 1 && given.is_numeric() { args.count("n")? } else { given.len() };
    check_length::<f64>((count as f64).powi(2))?;
    let levels: Vec<Text> =
        if given.len() == count { given.texts()?.to_vec() } else { (1..=count).map(Text::from).collect() };
    if count < 2 {
        bail!("invalid number of levels");
    } else if !args.flag("contrasts")? {
        return Ok(Value::from(Matrix::identity(count, count)).with_dimnames(&levels[..], &levels[..]));
    }
    let entry = |level: usize, step: usize| (step + 1) as f64 / count as f64 - f64::from(level <= step);
    let names: Value = levels.windows(2).map(|pair| format!("{}-{}", pair[1], pair[0])).collect();
    Ok(Value::from(Matrix::from_fn(count, count - 1, entry)).with_dimnames(levels, names))
}
