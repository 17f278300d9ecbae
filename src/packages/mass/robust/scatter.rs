//! `cov.rob` and `cov.trob`: location and scatter of the bulk of the rows.

use super::search::search;
use crate::eval::prelude::*;
use crate::numeric::robust::scatter::{HeavyTailed, good_rows, most_compact};
use crate::packages::modelling::{labelled, training_matrix};

declare!(
    builtin(
        "cov.rob",
        r#"x, cor = FALSE, quantile.used, method = c("mve", "mcd", "classical"), nsamp = "best", seed"#,
        robust_covariance
    )
    .also("cov.mve cov.mcd")
    .lacks("seed")
    .help("A mean and covariance that ignore outliers.", "cov.rob(stackloss)$center")
);
fn robust_covariance(r: &Interp, args: &mut Args) -> Result {
    let table = training_matrix(r, args.value("x")?, "x")?;
    let method = if args.name() == "cov.rob" { args.choice("method")? } else { &args.name()[4..] };
    let x = table.dense()?.into_matrix();
    let (rows, columns) = x.shape();
    let moments = |table: &Value| -> Result<Record> {
        Ok(Record::new().with("center", r.call("colMeans", args![table])?).with("cov", r.call("var", args![table])?))
    };
    let mut fit = if method == "classical" {
        moments(&table)?.build()
    } else {
        let kept = if args.has("quantile.used") { args.count("quantile.used")? } else { (rows + columns).div_ceil(2) };
        if kept <= columns || kept >= rows {
            bail!("'quantile.used' must be at least {} and at most {}", columns + 1, rows.saturating_sub(1));
        }
        let (core, message) =
            search(r, args.value("nsamp")?, [rows, columns + 1], &|how| most_compact(&x, kept, method == "mcd", how))?;
        let Some(good) = good_rows(&x, &core, kept) else { bail!("most of the rows lie in one hyperplane") };
        let best: Value = core.rows.iter().map(|row| row + 1).collect();
        let good = table.select_cells(&[good.into(), Positions::Span(0..columns)], false);
        moments(&good)?.with("msg", message).with("crit", core.criterion).with("best", best).build()
    };
    if args.flag("cor")? {
        fit.assign_field("cor", r.call("cov2cor", args![fit.require("cov")?])?)?;
    }
    fit.assign_field("n.obs", rows)?;
    Ok(fit)
}

declare!(
    builtin("cov.trob", "x, wt, cor = FALSE, center = TRUE, nu = 5, maxit = 25, tol = 0.01", heavy_tailed)
        .help("The centre and scatter of a multivariate t.", "cov.trob(stackloss)$center")
);
fn heavy_tailed(r: &Interp, args: &mut Args) -> Result {
    let table = training_matrix(r, args.value("x")?, "x")?;
    let (x, names, given) = (table.dense()?.into_matrix(), table.dimnames_at(1), args.value("center")?);
    let cases = if args.has("wt") { args.reals("wt")?.into_owned() } else { vec![1.0; x.nrows()] };
    let known_centre = match given.type_of() {
        Type::Logical => (!args.flag("center")?).then(|| vec![0.0; x.ncols()]),
        _ => Some(given.reals()?.into_owned()),
    };
    if cases.len() != x.nrows() || !cases.iter().all(|&count| count >= 0.0) {
        bail!("'wt' must be one number for each row, and none negative");
    } else if known_centre.as_ref().is_some_and(|centre| centre.len() != x.ncols()) {
        bail!("'center' is not the right length");
    }
    let problem = HeavyTailed { x: &x, cases: &cases, df: args.real("nu")?, known_centre };
    let Some((centre, scatter, steps)) = problem.fit(args.count("maxit")?, args.real("tol")?) else {
        bail!("the columns of 'x' are collinear");
    };
    if steps.is_none() {
        warn("Probable convergence failure");
    }
    let scatter = labelled(scatter, names, names);
    let fit = Record::new()
        .with("cov", &scatter)
        .with("center", Value::from(centre).with_names(names))
        .with("n.obs", x.nrows())
        .with_some("wt", args.given("wt"))
        .with_some("cor", args.flag("cor")?.then(|| r.call("cov2cor", args![&scatter])).transpose()?);
    Ok(fit.with("call", args.matched_call()).with("iter", steps.map_or(args.count("maxit")?, |last| last - 1)).build())
}
