//! `rlm`: M-estimates and MM-estimates of regression.

use std::rc::Rc;

use super::resistant::{Task, plain_problem, trimmed_count};
use crate::eval::prelude::*;
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Problem, RowBlocks};
use crate::numeric::linalg::{Matrix, View as Columns};
use crate::numeric::robust::resistant::Criterion;
use crate::numeric::robust::reweighting::{self, Scale, Settings};
use crate::packages::mass::calls::kept_call;
use crate::packages::modelling::Model;
use crate::packages::stats::linear::{LeastSquares, checked_matrix};

macro_rules! formals {
    ($leading:literal) => {
        concat!(
            $leading,
            r#"w, init = "ls", psi = MASS::psi.huber, scale.est = c("MAD", "Huber", "proposal 2"), k2 = 1.345,
            method = c("M", "MM"), wt.method = c("inv.var", "case"), maxit = 20, acc = 1e-4,
            test.vec = c("resid", "coef"), lqs.control = NULL"#
        )
    };
}

declare!(
    builtin("rlm", formals!("x, y, weights, ..., "), from_matrix)
        .generic()
        .lazy("weights")
        .help("Regression that gives less weight to large residuals.", "summary(rlm(stack.loss ~ ., stackloss))"),
    builtin(
        "rlm.formula",
        formals!("formula, data, weights, ..., subset, na.action, model = TRUE, x.ret = TRUE, y.ret = FALSE, contrasts = NULL, "),
        from_formula
    )
    .lazy("weights subset"),
);

const FORMULA_CALL: &str = "formula data weights ... subset na.action method wt.method model x.ret y.ret contrasts";

/// The cut-off at which the S-estimate that starts an MM-estimate has breakdown point one half.
const HALF_BREAKDOWN: f64 = 1.548;

fn from_matrix(r: &Interp, args: &mut Args) -> Result {
    let (x, y) = plain_problem(r, args)?;
    let weights = args.optional("weights")?.map(|_| per_row(args, "weights", y.len())).transpose()?;
    let fit = components(r, args, &x, &y, weights.as_deref(), None)?;
    Ok(fit
        .with("x", x)
        .with(
            "call",
            kept_call(args, "rlm", "x y weights ... w init psi scale.est k2 method wt.method maxit acc test.vec")?,
        )
        .class(["rlm", "lm"]))
}

fn from_formula(r: &Interp, args: &mut Args) -> Result {
    let model = Model::from_args(r, args)?;
    model.require_columns()?;
    let (x, weights) = (model.x.to_value(), model.weights.clone().unwrap_or_else(|| vec![1.0; model.x.rows]));
    let fit = components(r, args, &x, &model.response_less_offset()?, Some(&weights), model.offset.as_deref())?
        .with_some("x", args.flag("x.ret")?.then_some(x))
        .with("call", kept_call(args, "rlm", FORMULA_CALL)?)
        .with("terms", &model.frame.terms.value)
        .with_some("contrasts", &model.x.contrasts)
        .with_some("xlevels", model.xlevels())
        .with_some("na.action", &model.frame.na_action)
        .with_some("model", args.flag("model")?.then(|| model.frame.to_value()))
        .with_some("y", args.flag("y.ret")?.then_some(model.response()?))
        .with_some("offset", model.offset.as_deref());
    Ok(fit.class(["rlm", "lm"]))
}

fn per_row(args: &Args, name: &str, rows: usize) -> Result<Vec<f64>> {
    let values = args.reals(name)?.into_owned();
    if values.len() != rows || !values.iter().all(|&value| value >= 0.0 && value.is_finite()) {
        bail!("'{name}' must be one number for each row, and none negative");
    }
    Ok(values)
}

/// The psi function, with the tuning constants of `...` filled in.
fn tuned_psi(r: &Interp, args: &Args, is_mm: bool) -> Result {
    let psi = if is_mm { r.builtin("psi.bisquare").into() } else { args.function("psi")? };
    let formals = r.call("formals", args![r.call("args", args![&psi])?])?;
    let known: Vec<&str> = formals.named_items().map(|(name, _)| name).collect();
    args.check_dots(&known)?;
    let constants: Vec<Arg> = args.dots().iter().filter(|arg| known.contains(&arg.label())).cloned().collect();
    if constants.is_empty() {
        return Ok(psi);
    }
    let env = Env::from_list(
        &Record::new().with("psi", psi).with("constants", Arg::to_list(&constants)).build(),
        &Env::base(),
    );
    r.eval_text("function(u, deriv = 0) do.call(psi, c(list(u, deriv = deriv), constants))", &env)
}

/// The first coefficients, and how the scale is to be estimated.
fn start(r: &Interp, args: &Args, x: &Matrix, problem: Problem, is_mm: bool) -> Result<(Vec<f64>, Scale)> {
    let resistant =
        |criterion, control| Task { x, y: problem.response, has_intercept: false, criterion, control }.run(r);
    if is_mm {
        let found = resistant(Criterion::BisquareScale(HALF_BREAKDOWN), args.value("lqs.control")?.clone())?;
        return Ok((found.coefficients, Scale::Fixed(found.scales[0])));
    }
    let given = args.value("init")?;
    let coefficients = match given.as_str() {
        Some("ls") => {
            let mut weights = if args.has("w") { per_row(args, "w", x.nrows())? } else { vec![1.0; x.nrows()] };
            weights.iter_mut().zip(problem.weights.into_iter().flatten()).for_each(|(weight, count)| *weight *= count);
            let solution = Problem { weights: Some(&weights), ..problem }.fit(DEFAULT_TOLERANCE).0;
            solution.triangle.unpivot(&solution.coefficients, 0.0)
        }
        Some("lts") => {
            let control =
                args.optional("lqs.control")?.cloned().unwrap_or_else(|| Record::new().with("nsamp", 200).build());
            resistant(Criterion::TrimmedSquares(trimmed_count(x)), control)?.coefficients
        }
        Some(_) => bail!("'init' method is unknown"),
        None if given.is_list() => given.dollar("coef")?.into_reals()?,
        None => given.reals()?.into_owned(),
    };
    if coefficients.len() != x.ncols() || !coefficients.iter().all(|value| value.is_finite()) {
        bail!("'init' must give {} finite coefficients", x.ncols());
    }
    let scale =
        if args.choice("scale.est")? == "MAD" { Scale::MedianDeviation } else { Scale::Clipped(args.real("k2")?) };
    Ok((coefficients, scale))
}

/// `y` is the response less any offset.
fn components(
    r: &Interp,
    args: &Args,
    table: &Value,
    y: &[f64],
    weights: Option<&[f64]>,
    offset: Option<&[f64]>,
) -> Result<Record> {
    let (is_mm, mut x, mut scaled_y) = (args.choice("method")? == "MM", table.dense()?.into_matrix(), y.to_vec());
    let cases = if args.choice("wt.method")? == "case" { weights } else { None };
    for (row, weight) in weights.filter(|_| cases.is_none()).into_iter().flatten().enumerate() {
        x.row_mut(row).scale_mut(weight.sqrt());
        scaled_y[row] *= weight.sqrt();
    }
    let problem = Problem { design: &Columns::of(&x), response: &scaled_y, weights: cases };
    if is_mm && cases.is_some() {
        bail!("case weights are not supported for method = \"MM\"");
    } else if problem.solve(DEFAULT_TOLERANCE).triangle.rank < x.ncols() {
        bail!("'x' is singular: singular fits are not implemented in 'rlm'");
    }
    let (psi, (first, scale)) = (tuned_psi(r, args, is_mm)?, start(r, args, &x, problem, is_mm)?);
    let weigh = |sizes: Vec<f64>| match r.apply(&psi, args![sizes])?.into_reals()? {
        weights if weights.len() == y.len() && weights.iter().all(|&weight| weight >= 0.0 && weight.is_finite()) => {
            Ok(weights)
        }
        _ => Err(Error::new("'psi' must give a finite weight for each residual, and none negative")),
    };
    let (most_iterations, watches_coefficients) = (args.count("maxit")?, args.choice("test.vec")? == "coef");
    let settings = Settings { scale, most_iterations, tolerance: args.real("acc")?, watches_coefficients };
    let residuals = scaled_y.iter().zip(problem.design.times(&first)).map(|(y, fitted)| y - fitted).collect();
    let fit = reweighting::fit(problem, (first, residuals), &weigh, &settings)?;
    if !fit.has_converged {
        warn(format!("'rlm' failed to converge in {most_iterations} steps"));
    }

    let design = Value::from(&x).with_attributes(table.attributes().shape());
    let last_step = LeastSquares {
        x: Rc::new(checked_matrix(&design, &Value::from(y))?),
        responses: &scaled_y,
        response_names: Value::Null,
        row_labels: table.dimnames_at(0).into(),
        weights: Some(&fit.weights),
        offset: None,
        tolerance: DEFAULT_TOLERANCE,
    };
    let last_step = last_step.fit(r, true)?.build();
    let named = |values: Vec<f64>| Value::from(values).with_names(table.dimnames_at(0));
    let mut fitted = table.dense()?.view().times(&fit.coefficients);
    let residuals = y.iter().zip(&fitted).map(|(y, fitted)| y - fitted).collect();
    fitted.iter_mut().zip(offset.into_iter().flatten()).for_each(|(fitted, offset)| *fitted += offset);
    Ok(Record::new()
        .with("coefficients", Value::from(fit.coefficients).with_names(table.dimnames_at(1)))
        .with("residuals", named(residuals))
        .with("wresid", named(fit.residuals))
        .with("effects", last_step.field("effects"))
        .with("rank", last_step.field("rank"))
        .with("fitted.values", named(fitted))
        .with("assign", table.attr("assign"))
        .with("qr", last_step.field("qr"))
        .with("df.residual", Value::NA)
        .with("w", fit.weights)
        .with("s", fit.scale)
        .with("psi", psi)
        .with("k2", args.value("k2")?)
        .with("weights", weights)
        .with("conv", (!fit.changes.is_empty()).then_some(fit.changes))
        .with("converged", fit.has_converged))
}
