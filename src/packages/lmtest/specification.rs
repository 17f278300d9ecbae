//! Tests of constant variance (Breusch and Pagan 1979; Koenker 1981; Goldfeld and Quandt 1965) and of form (Ramsey 1969).

use super::tested::{Tested, chi_squared, finish, widening};
use crate::eval::prelude::*;
use crate::formula::ModelMatrix;
use crate::numeric::distributions::{Distribution, FisherF};
use crate::numeric::summation::mean;
use crate::packages::modelling::Regression;
use crate::packages::stats::hypothesis::named;

declare!(
    builtin("bptest", "formula, varformula = NULL, studentize = TRUE, data = list(), weights = NULL", breusch_pagan)
        .lazy("weights")
        .help("The Breusch-Pagan test of constant variance.", "bptest(lm(dist ~ speed, cars))"),
    builtin(
        "gqtest",
        "formula, point = 0.5, fraction = 0, alternative = c(\"greater\", \"two.sided\", \"less\"), order.by = NULL, data = list()",
        goldfeld_quandt
    )
    .help("Compares the error variances of the early and the late rows.", "gqtest(dist ~ speed, data = cars)"),
    builtin(
        "resettest",
        "formula, power = 2:3, type = c(\"fitted\", \"regressor\", \"princomp\"), data = list(), vcov = NULL, ...",
        reset
    )
    .also("reset")
    .lacks("vcov")
    .help("Ramsey's test for a wrong functional form.", "resettest(lm(dist ~ speed, cars))"),
);
fn breusch_pagan(r: &Interp, args: &mut Args) -> Result {
    let tested = Tested::from_args(r, args)?;
    let x = match args.optional("varformula")? {
        Some(formula) => ModelMatrix::new(r, &tested.frame(r, args, formula)?, &Value::Null)?.to_vec(),
        None => tested.model.x.to_vec(),
    };
    let squares: Vec<f64> = tested.regression.fit()?.residuals.iter().map(|residual| residual * residual).collect();
    let (rows, variance) = (tested.model.x.rows, mean(&squares));
    let used: Vec<usize> =
        (0..rows).filter(|&row| tested.model.weights.as_ref().is_none_or(|weights| weights[row] > 0.0)).collect();
    let x = Regression { x, y: vec![0.0; rows], weights: None }.on_rows(&used.into()).x;
    let excess = Regression { x, y: squares.iter().map(|square| square - variance).collect(), weights: None };
    let (total, fit) = (excess.y.iter().map(|y| y * y).sum::<f64>(), excess.fit()?);
    let (explained, df) = (total - fit.sum_of_squares, fit.triangle.rank as f64 - 1.0);
    if df < 1.0 {
        bail!("the auxiliary variance regression requires at least an intercept and a regressor");
    }
    let test = match args.flag("studentize")? {
        true => chi_squared("BP", squares.len() as f64 * explained / total, df, "studentized Breusch-Pagan test"),
        false => chi_squared("BP", explained / (2.0 * variance * variance), df, "Breusch-Pagan test"),
    };
    finish(test, args)
}

fn goldfeld_quandt(r: &Interp, args: &mut Args) -> Result {
    let regression = Tested::from_args(r, args)?.regression;
    let (rows, (point, fraction)) = (regression.y.len(), (args.real("point")?, args.real("fraction")?));
    let (middle, gap) = (
        if point > 1.0 { point } else { point * rows as f64 },
        if fraction >= 1.0 { fraction } else { fraction * rows as f64 },
    );
    let (end, start) = ((middle - gap / 2.0).floor() as usize, (middle + gap / 2.0 + 0.01).floor() as usize);
    if end <= regression.columns() || start < end || start.saturating_add(regression.columns()) >= rows {
        bail!("inadmissable breakpoint/too many central observations omitted");
    }
    let (early, late) =
        (regression.on_rows(&Positions::Span(0..end)).fit()?, regression.on_rows(&Positions::Span(start..rows)).fit()?);
    let (ratio, null) = (late.variance() / early.variance(), FisherF { df1: late.df, df2: early.df });
    let (change, p_value) = match args.choice("alternative")? {
        "greater" => ("increases", null.survival(ratio)),
        "less" => ("decreases", null.cdf(ratio)),
        _ => ("changes", 2.0 * null.cdf(ratio).min(null.survival(ratio))),
    };
    let test = Record::new()
        .with("statistic", named("GQ", ratio))
        .with("parameter", Value::from([late.df, early.df]).with_names(["df1", "df2"]));
    let test = test
        .with("method", "Goldfeld-Quandt test")
        .with("alternative", format!("variance {change} from segment 1 to 2"));
    finish(test.with("p.value", p_value), args)
}

fn reset(r: &Interp, args: &mut Args) -> Result {
    let Tested { model, .. } = Tested::from_args(r, args)?;
    let (regression, frame) = (Regression::of(&model)?, &model.frame);
    let numeric = || {
        frame.columns[frame.terms.predictors()].iter().filter(|column| column.is_numeric()).cloned().collect::<Vec<_>>()
    };
    let bases = match args.choice("type")? {
        "fitted" => regression.y.iter().zip(regression.fit()?.residuals).map(|(y, residual)| y - residual).collect(),
        "regressor" => crate::value::concatenate(&numeric())?.into_reals()?,
        _ => {
            let table = r.call("cbind", numeric().into_iter().map(Arg::new))?;
            let axis = r
                .call("eigen", args![r.call("cov", args![&table])?])?
                .dollar("vectors")?
                .subset(&[Value::Missing, 1.into()], true)?;
            r.call("%*%", args![table, axis])?.into_reals()?
        }
    };
    let powers: Vec<f64> =
        args.reals("power")?.iter().flat_map(|&power| bases.iter().map(move |base| base.powf(power))).collect();
    finish(widening("RESET", &regression, &regression.clone().and(&powers), "RESET test")?, args)
}
