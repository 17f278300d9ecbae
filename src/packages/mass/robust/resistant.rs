//! `lqs`, `ltsreg` and `lmsreg`.

use super::search::search;
use crate::eval::prelude::*;
use crate::format::numbers;
use crate::numeric::linalg::{Matrix, dot};
use crate::numeric::robust::resistant::{Criterion, Resistant};
use crate::packages::mass::calls::{arguments_of, kept_call};
use crate::packages::modelling::*;

macro_rules! formals {
    ($leading:literal) => {
        concat!($leading, r#"method = c("lts", "lqs", "lms", "S"), quantile, control = list(), k0 = 1.548, seed, "#)
    };
}

declare!(
    builtin("lqs", concat!(formals!("x, y, intercept = TRUE, "), "..."), from_matrix)
        .generic()
        .lacks("seed")
        .help("Regression that fits the best half of the rows.", "lqs(stack.loss ~ ., stackloss)"),
    builtin(
        "lqs.formula",
        concat!(
            formals!("formula, data, ..., "),
            "subset, na.action, model = TRUE, x.ret = FALSE, y.ret = FALSE, contrasts = NULL"
        ),
        from_formula
    )
    .lazy("subset")
    .lacks("seed"),
    builtin("ltsreg", "...", |r, args| {
        let mut written = arguments_of(args.call());
        written.push(Tagged::named("method", &args.name()[..3]));
        args.take_dots();
        r.eval(&Call::new(Value::symbol("lqs"), written).into(), args.caller())
    })
    .also("lmsreg")
    .lazy("...")
    .help("lqs by least trimmed squares, or by least median of squares.", "ltsreg(dist ~ speed, cars)"),
    builtin("print.lqs", r#"x, digits = max(3, getOption("digits") - 3), ..."#, print).invisible(),
    builtin("predict.lqs", "object, newdata, ...", predict),
);

/// The fit of `y` on the columns of `x`, the first of which may be an intercept.
pub struct Task<'a> {
    pub x: &'a Matrix,
    pub y: &'a [f64],
    pub has_intercept: bool,
    pub criterion: Criterion,
    /// A list with any of `psamp`, `nsamp` and `adjust`.
    pub control: Value,
}

pub struct Found {
    pub coefficients: Vec<f64>,
    pub residuals: Vec<f64>,
    pub scales: Vec<f64>,
    criterion: f64,
    message: String,
    rows: Vec<usize>,
}

impl Task<'_> {
    pub fn run(&self, r: &Interp) -> Result<Found> {
        let (rows, columns) = self.x.shape();
        let size = self.control.field("psamp").and_then(Value::as_real).map_or(columns, |size| size as usize);
        if size < columns || size >= rows {
            bail!("'psamp' must be at least {columns}, the number of coefficients, and below the number of rows");
        }
        let adjusts_intercept = self.has_intercept && !self.control.field("adjust").is_some_and(Value::is_false);
        let problem = Resistant { x: self.x, y: self.y, criterion: self.criterion, adjusts_intercept };
        let nsamp = self.control.field("nsamp").cloned().unwrap_or("best".into());
        let (best, message) = search(r, &nsamp, [rows, size], &|how| problem.search(size, how))?;
        let (coefficients, scale) = match self.criterion {
            Criterion::BisquareScale(cut) => problem.refine(&best, cut),
            _ => (best.coefficients, problem.scale_from(best.criterion)),
        };
        let (residuals, mut scales) = (problem.residuals(&coefficients), vec![scale]);
        if !matches!(self.criterion, Criterion::BisquareScale(_)) {
            let near: Vec<f64> = residuals.iter().copied().filter(|residual| residual.abs() <= 2.5 * scale).collect();
            scales.push((dot(&near, &near) / (near.len() as f64 - columns as f64)).sqrt());
        }
        Ok(Found { coefficients, residuals, scales, criterion: best.criterion, message, rows: best.rows })
    }
}

/// The number of squares that least trimmed squares keeps unless told.
pub fn trimmed_count(x: &Matrix) -> usize {
    x.nrows() / 2 + x.ncols().div_ceil(2)
}

/// `table` is the design, with its names.
fn components(r: &Interp, args: &Args, table: &Value, y: &[f64], has_intercept: bool) -> Result<Record> {
    args.check_dots(&["psamp", "nsamp", "adjust"])?;
    let x = table.dense()?.into_matrix();
    let given = args.has("quantile").then(|| args.count("quantile")).transpose()?;
    let criterion = match args.choice("method")? {
        "lts" => Criterion::TrimmedSquares(given.unwrap_or(trimmed_count(&x))),
        "lqs" => Criterion::QuantileSquare(given.unwrap_or((x.nrows() + x.ncols()).div_ceil(2))),
        "lms" => Criterion::QuantileSquare(x.nrows().div_ceil(2)),
        _ => Criterion::BisquareScale(args.real("k0")?),
    };
    if given.is_some_and(|count| count == 0 || count >= x.nrows()) {
        bail!("'quantile' must be at least 1 and at most {}", x.nrows().saturating_sub(1));
    }
    let control = if args.has("control") { args.value("control")?.clone() } else { Arg::to_list(args.dots()) };
    let mut found = Task { x: &x, y, has_intercept, criterion, control }.run(r)?;
    found.rows.sort_unstable();
    let fitted: Value = y.iter().zip(&found.residuals).map(|(y, residual)| y - residual).collect();
    Ok(Record::new()
        .with("crit", found.criterion)
        .with("sing", found.message)
        .with("coefficients", Value::from(found.coefficients).with_names(table.dimnames_at(1)))
        .with("bestone", found.rows.iter().map(|row| row + 1).collect::<Value>())
        .with("fitted.values", fitted.with_names(table.dimnames_at(0)))
        .with("residuals", Value::from(found.residuals).with_names(table.dimnames_at(0)))
        .with("scale", found.scales))
}

/// A matrix `x` whose columns all have names, and a response `y` to go with it.
pub fn plain_problem(r: &Interp, args: &Args) -> Result<(Value, Vec<f64>)> {
    let (x, y) = (training_matrix(r, args.value("x")?, "x")?, training_matrix(r, args.value("y")?, "y")?);
    if x.nrow() != y.len() {
        bail!("'x' and 'y' must have the same number of rows");
    }
    let names = match x.dimnames_at(1) {
        Some(names) => names.clone(),
        None if !args.value("x")?.is_matrix() => args.label("x").into(),
        None => (1..=x.ncol()).map(|column| format!("x{column}")).collect(),
    };
    Ok((labelled(x.clone(), x.dimnames_at(0), names), y.into_reals()?))
}

fn from_matrix(r: &Interp, args: &mut Args) -> Result {
    let ((mut x, y), has_intercept) = (plain_problem(r, args)?, args.flag("intercept")?);
    if has_intercept {
        x = r.call("cbind", args!["(Intercept)" => 1.0, x])?;
    }
    Ok(components(r, args, &x, &y, has_intercept)?.class("lqs"))
}

fn from_formula(r: &Interp, args: &mut Args) -> Result {
    let model = Model::from_args(r, args)?;
    model.require_columns()?;
    if model.offset.is_some() {
        bail!("lqs takes no offset: subtract it from the response");
    }
    let (x, y) = (model.x.to_value(), model.response_less_offset()?);
    let call = kept_call(args, "lqs.formula", "formula data ... method subset na.action model x.ret y.ret contrasts")?;
    let fit = components(r, args, &x, &y, model.x.has_intercept)?
        .with("terms", &model.frame.terms.value)
        .with("call", call)
        .with_some("contrasts", &model.x.contrasts)
        .with_some("xlevels", model.xlevels())
        .with_some("na.action", &model.frame.na_action)
        .with_some("model", args.flag("model")?.then(|| model.frame.to_value()))
        .with_some("x", args.flag("x.ret")?.then_some(x))
        .with_some("y", args.flag("y.ret")?.then(|| Value::from(&y[..]).with_names(model.frame.row_labels())));
    Ok(fit.class("lqs"))
}

fn print(r: &Interp, args: &mut Args) -> Result {
    let (fit, digits) = (args.value("x")?, digits_of(r, args)?);
    if let Some(call) = fit.field("call") {
        print_call(r, "Call:", call);
        r.write("\n");
    }
    outln!(r, "Coefficients:");
    print_numbers(r, fit.require("coefficients")?, digits, 2)?;
    outln!(r, "\nScale estimates {} \n", numbers(&fit.require("scale")?.reals()?, digits).join(" "));
    args.take("x")
}

fn predict(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    let Some(new) = new_data(r, args)? else { return pad(fit, fit.dollar("fitted.values")?) };
    let model = Model::for_new_data(r, fit, &new, None)?;
    Ok(Value::from(model.linear_predictor(&fit.require("coefficients")?.reals()?)?)
        .with_names(model.frame.row_labels()))
}
