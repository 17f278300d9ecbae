//! Tests that read the rows in order: of linearity (Utts 1982; Harvey and Collier 1977), of constant variance (Harrison
//! and McCabe 1979), and of whether one series helps to predict another (Granger 1969).

use super::tested::{Tested, finish, widening};
use crate::eval::prelude::*;
use crate::numeric::check_interrupt;
use crate::numeric::descriptive::standard_deviation;
use crate::numeric::linalg::dot;
use crate::numeric::summation::mean;
use crate::packages::modelling::{AnovaTable, Regression, Request};
use crate::packages::stats::distributions::with_stream;
use crate::packages::stats::hypothesis::named;
use crate::packages::stats::linear::f_test;

declare!(
    builtin("raintest", "formula, fraction = 0.5, order.by = NULL, center = NULL, data = list()", rainbow)
        .help("Tests whether the middle rows alone fit better than all.", "raintest(dist ~ speed, data = cars)"),
    builtin("harvtest", "formula, order.by = NULL, data = list()", harvey_collier).help(
        "Tests linearity by the mean of the recursive residuals.",
        "harvtest(mpg ~ wt, order.by = ~wt, data = mtcars)"
    ),
    builtin(
        "hmctest",
        "formula, point = 0.5, order.by = NULL, simulate.p = TRUE, nsim = 1000, plot = FALSE, data = list()",
        harrison_mccabe
    )
    .lacks("plot")
    .help("Tests whether the early rows have too little of the error.", "hmctest(dist ~ speed, data = cars)"),
    builtin("grangertest", "x, y, order = 1, ...", |_, args| {
        granger([&args.reals("y")?, &args.reals("x")?], [args.label("y"), args.label("x")], args.count("order")?)
    })
    .generic()
    .help("Tests whether the past of x helps to predict y.", "grangertest(GNP ~ Employed, data = longley)"),
    builtin("grangertest.formula", "formula, data = list(), order = 1, ...", |r, args| {
        let mut request = Request::from_args(args)?;
        request.options.na_action = r.builtin("na.pass");
        let frame = request.frame(r, args.value("formula")?)?;
        let [y, x] = &frame.columns[..] else { bail!("the formula must have one response and one predictor") };
        granger([&y.reals()?, &x.reals()?], [0, 1].map(|at| frame.names[at].to_string()), args.count("order")?)
    }),
);

fn rainbow(r: &Interp, args: &mut Args) -> Result {
    let whole = Tested::from_args(r, args)?.regression;
    let (rows, fraction) = (whole.y.len() as f64, args.real("fraction")?);
    let centre = args.optional("center")?.map_or(0.5, Value::real_or_na);
    let lowest = if centre > 1.0 { centre / rows } else { centre } - fraction / 2.0;
    let (first, count) = ((lowest * (rows - 1.0)).ceil() as usize, (fraction * rows) as usize);
    if !(0.0..1.0).contains(&lowest) || count <= whole.columns() || first.saturating_add(count) > whole.y.len() {
        bail!("'fraction' and 'center' must pick more rows than there are coefficients, within the data");
    }
    finish(widening("Rain", &whole, &whole.on_rows(&Positions::Span(first..first + count)), "Rainbow test")?, args)
}

/// Each row's standardised error when predicted from those before it, by plane rotations into a growing triangle.
fn recursive_residuals(regression: &Regression) -> Vec<f64> {
    let size = regression.columns();
    let (mut triangle, mut residuals) = (vec![vec![0.0_f64; size + 1]; size], Vec::new());
    'rows: for (at, &y) in regression.y.iter().enumerate() {
        let original = Vec::from_iter((0..size).map(|column| regression.column(column)[at]).chain([y]));
        let mut row = original.clone();
        for (column, upper) in triangle.iter_mut().enumerate() {
            if upper[column] == 0.0 && row[column].abs() <= 1e-7 * original[column].abs().max(f64::MIN_POSITIVE) {
                continue;
            }
            let (length, is_new) = (upper[column].hypot(row[column]), upper[column] == 0.0);
            let (cos, sin) = (upper[column] / length, row[column] / length);
            upper.iter_mut().zip(&mut row).for_each(|(a, b)| (*a, *b) = (cos * *a + sin * *b, cos * *b - sin * *a));
            if is_new {
                continue 'rows;
            }
        }
        residuals.push(row[size]);
    }
    residuals
}

fn harvey_collier(r: &Interp, args: &mut Args) -> Result {
    let residuals = recursive_residuals(&Tested::from_args(r, args)?.regression);
    let count = residuals.len() as f64;
    let ratio = mean(&residuals).abs() * count.sqrt() / standard_deviation(&residuals);
    let test = Record::new().with("statistic", named("HC", ratio)).with("parameter", named("df", count - 1.0));
    finish(
        test.with("method", "Harvey-Collier test").with("p.value", f_test(ratio * ratio, 1.0, 1.0, count - 1.0).1),
        args,
    )
}

fn harrison_mccabe(r: &Interp, args: &mut Args) -> Result {
    let (regression, point) = (Tested::from_args(r, args)?.regression, args.real("point")?);
    let rows = regression.y.len();
    let early = if point < 1.0 { point * rows as f64 } else { point } as usize;
    if early < regression.columns() || early.saturating_add(regression.columns()) > rows {
        bail!("inadmissable breakpoint");
    }
    let share = |errors: &[f64]| dot(&errors[..early], &errors[..early]) / dot(errors, errors);
    let (statistic, mut below) = (share(&regression.fit()?.residuals), 0.0);
    let trials = if args.flag("simulate.p")? { args.repetitions("nsim")? } else { 0 };
    for _ in 0..trials {
        check_interrupt()?;
        let draws = with_stream(r, |stream| stream.normals(rows))?;
        let centre = mean(&draws);
        below += f64::from(share(&Vec::from_iter(draws.iter().map(|draw| draw - centre))) <= statistic);
    }
    let test = Record::new().with("statistic", named("HMC", statistic)).with("method", "Harrison-McCabe test");
    finish(test.with("p.value", if trials > 0 { below / trials as f64 } else { NA_REAL }), args)
}

fn granger([y, x]: [&[f64]; 2], [effect, cause]: [String; 2], order: usize) -> Result {
    if x.len() != y.len() || order == 0 || order >= y.len() / 3 {
        bail!("the series must have one length, of more than three times 'order'");
    }
    let is_complete = |&row: &usize| (row - order..=row).all(|at| !x[at].is_nan() && !y[at].is_nan());
    let rows = Vec::from_iter((order..y.len()).filter(is_complete));
    let lags =
        |series: &[f64]| Vec::from_iter((1..=order).flat_map(|lag| rows.iter().map(move |row| series[row - lag])));
    let own = Regression::on_constant(rows.iter().map(|&row| y[row]).collect()).and(&lags(y));
    let (narrow, wide) = (own.fit()?, own.and(&lags(x)).fit()?);
    let (ratio, p_value) =
        f_test(narrow.sum_of_squares - wide.sum_of_squares, narrow.df - wide.df, wide.variance(), wide.df);
    let table =
        AnovaTable::numbered(2).column("Res.Df", [wide.df, narrow.df]).column("Df", [NA_REAL, wide.df - narrow.df]);
    let model = format!("{effect} ~ Lags({effect}, 1:{order})");
    let heading = format!("Model 1: {model} + Lags({cause}, 1:{order})\nModel 2: {model}");
    let table = table.column("F", [NA_REAL, ratio]).column("Pr(>F)", [NA_REAL, p_value]);
    Ok(table.finish(vec!["Granger causality test\n".to_string(), heading]))
}
