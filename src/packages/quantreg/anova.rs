//! Tests between quantile regressions: of nested models at one quantile, and of equal slopes across quantiles
//! (Koenker and Bassett 1982).

use super::covariance::{Estimate, Sandwich};
use super::sample::Sample;
use super::solver::Options;
use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::distributions::{Distribution, FisherF, Tail};
use crate::numeric::linalg::{self, Matrix, cholesky, cholesky_solve, dot};
use crate::numeric::quantile::vertex;
use crate::packages::modelling::AnovaTable;

/// A chi-squared statistic with its degrees of freedom, and those of the residuals.
struct Test {
    statistic: f64,
    df: usize,
    residual_df: usize,
}

declare!(
    builtin(
        "anova.rq",
        "object, ..., test = \"Wald\", joint = TRUE, score = \"tau\", se = \"nid\", iid = TRUE, R = 200, trim = NULL",
        anova
    )
    .also("anova.rqs")
    .lacks("score iid trim")
);
fn anova(r: &Interp, args: &mut Args) -> Result {
    let mut fits: Vec<&Value> =
        [args.value("object")?].into_iter().chain(args.dots().iter().map(|arg| &arg.value)).collect();
    if !fits.iter().all(|fit| fit.inherits("rq") || fit.inherits("rqs")) || (fits.len() == 1 && fits[0].inherits("rq"))
    {
        bail!("Anova is only defined (yet) for lists of rq objects");
    }
    fits.sort_by_key(|fit| std::cmp::Reverse(fit.field("coefficients").map_or(0, Value::nrow)));
    let samples: Vec<Sample> = fits.iter().map(|fit| Sample::of_fit(r, fit)).collect::<Result<_>>()?;
    if samples.iter().any(|sample| sample.y != samples[0].y) {
        bail!("Responses don't agree");
    }
    let mut estimates = Vec::new();
    for (fit, sample) in fits.iter().zip(&samples) {
        estimates.extend(Estimate::all_of(fit, sample)?);
    }
    let formulas: Vec<String> = fits.iter().map(|fit| Ok(fit.require("terms")?.deparsed())).collect::<Result<_>>()?;
    let mut row_names = None;
    let (tests, note) = if estimates.iter().all(|estimate| estimate.tau == estimates[0].tau) {
        let note: Vec<String> =
            (1..).zip(&formulas).map(|(index, formula)| format!("Model {index}: {formula}")).collect();
        (nested(r, args, &estimates)?, note.join("\n"))
    } else {
        if samples.iter().any(|sample| sample.x != samples[0].x) || samples[0].columns() < 2 {
            bail!("fits at different quantiles must have the same model, with at least one slope");
        }
        let is_joint = args.flag("joint")?;
        row_names = samples[0].names.strings().get(1..).filter(|_| !is_joint);
        let title = if is_joint { "Joint Test of Equality of Slopes" } else { "Tests of Equality of Distinct Slopes" };
        let taus: Vec<String> = estimates.iter().map(|estimate| number(estimate.tau, 15)).collect();
        (
            equal_slopes(r, args, &estimates)?,
            format!("Model: {}\n{title}: tau in {{  {}  }}\n", formulas[0], taus.join(" ")),
        )
    };
    let column = |value: &dyn Fn(&Test) -> f64| Value::from_iter(tests.iter().map(value));
    let ratio = |test: &Test| test.statistic / test.df as f64;
    let chance = |test: &Test| {
        FisherF { df1: test.df as f64, df2: test.residual_df as f64 }.probability(ratio(test), Tail::UPPER)
    };
    let table =
        Record::new().with("ndf", column(&|test| test.df as f64)).with("ddf", column(&|test| test.residual_df as f64));
    let mut table = table.with("Tn", column(&ratio)).with("pvalue", column(&chance)).data_frame();
    if let Some(names) = row_names {
        table.set_attr("row.names", names);
    }
    Ok(Record::new().with("table", table).with("topnote", note).class("anova.rq"))
}

/// `b' V^-1 b`.
fn quadratic_form(values: &[f64], covariance: &Matrix) -> Result<f64> {
    let factor = cholesky(linalg::View::of(covariance))
        .map_err(|_| Error::new("the covariance of the tested coefficients is singular"))?;
    let mut solved = values.to_vec();
    cholesky_solve(linalg::View::of(&factor), &mut solved);
    Ok(dot(values, &solved))
}

/// Tests each model against the first and largest.
fn nested(r: &Interp, args: &Args, estimates: &[Estimate]) -> Result<Vec<Test>> {
    let (full, tau, is_wald) =
        (estimates[0].sample, estimates[0].tau, args.choice_of("test", &["Wald", "rank"])? == "Wald");
    let covariance = match is_wald {
        true => estimates[0].covariance(r, args.text("se")?, true, Options(&args.supplied()))?.0,
        false => full.inverse_gram(None)?,
    };
    let test = |smaller: &Estimate| {
        let kept = smaller.sample.names.strings();
        let tested: Vec<usize> =
            (0..full.columns()).filter(|&column| !kept.contains(&full.names.label_at(column))).collect();
        if tested.is_empty() || tested.len() + kept.len() != full.columns() {
            bail!("Models aren't nested");
        }
        let block =
            Matrix::from_fn(tested.len(), tested.len(), |row, column| covariance[(tested[row], tested[column])]);
        let statistic = if is_wald {
            quadratic_form(&Vec::from_iter(tested.iter().map(|&column| estimates[0].coefficients[column])), &block)?
        } else {
            // Gutenbrunner, Jureckova, Koenker and Portnoy (1993), with the smaller model's rank scores.
            let scores: Vec<f64> =
                vertex(smaller.sample.view(), &full.y, tau)?.dual.iter().map(|score| score - (1.0 - tau)).collect();
            let sums = Matrix::from_fn(tested.len(), 1, |row, _| dot(full.view().column(tested[row]), &scores));
            dot(sums.as_slice(), linalg::product(&block, &sums).as_slice()) / (tau * (1.0 - tau))
        };
        Ok(Test { statistic, df: tested.len(), residual_df: full.residual_df() })
    };
    estimates[1..].iter().map(test).collect()
}

/// Tests that the slopes' differences between neighbouring quantiles are zero: all at once, or each slope's in turn.
fn equal_slopes(r: &Interp, args: &Args, estimates: &[Estimate]) -> Result<Vec<Test>> {
    let (sample, count, se) = (estimates[0].sample, estimates.len(), args.text("se")?);
    let sandwiches: Vec<Sandwich> =
        estimates.iter().map(|estimate| estimate.sandwich(r, se, true)).collect::<Result<_>>()?;
    let block = |index: usize| {
        let (first, second) = (estimates[index / count].tau, estimates[index % count].tau);
        sandwiches[index / count].between(&sandwiches[index % count]) * (first.min(second) - first * second)
    };
    let blocks: Vec<Matrix> = (0..count * count).map(block).collect();
    let test = |slopes: &[usize]| {
        let contrasts: Vec<(usize, usize)> =
            (1..count).flat_map(|later| slopes.iter().map(move |&slope| (later, slope))).collect();
        let difference = |&(later, slope): &(usize, usize)| {
            estimates[later].coefficients[slope] - estimates[later - 1].coefficients[slope]
        };
        let covariance = Matrix::from_fn(contrasts.len(), contrasts.len(), |row, column| {
            let ((a, first), (b, second)) = (contrasts[row], contrasts[column]);
            let entry = |a: usize, b: usize| blocks[a * count + b][(first, second)];
            entry(a, b) - entry(a - 1, b) - entry(a, b - 1) + entry(a - 1, b - 1)
        });
        let statistic = quadratic_form(&Vec::from_iter(contrasts.iter().map(difference)), &covariance)?;
        Ok(Test { statistic, df: contrasts.len(), residual_df: sample.rows() * count - contrasts.len() })
    };
    let slopes: Vec<usize> = (1..sample.columns()).collect();
    slopes.chunks(if args.flag("joint")? { slopes.len() } else { 1 }).map(test).collect()
}

declare!(builtin("print.anova.rq", "x, ...", |r, args| {
    let (x, table) = (args.value("x")?, args.value("x")?.require("table")?);
    let mut shown = AnovaTable::new(table.row_names().unwrap_or_default());
    for (heading, column) in ["Df", "Resid Df", "F value", "Pr(>F)"].into_iter().zip(table.items()) {
        shown = shown.column(heading, column.clone());
    }
    let note = x.require("topnote")?.as_str().unwrap_or_default();
    r.print(&shown.finish(["Quantile Regression Analysis of Deviance Table\n", note]))?;
    args.invisibly(x)
}));
