//! Tests for correlated errors: Durbin and Watson's (1950, 1971), and Breusch's (1978) and Godfrey's (1978).

use super::tested::{Tested, chi_squared, finish, widening};
use crate::eval::prelude::*;
use crate::numeric::distributions::normal_cdf;
use crate::numeric::hypothesis::durbin_watson::{moments, probability_below, statistic, weights};
use crate::numeric::linalg::dot;
use crate::packages::stats::hypothesis::named;

declare!(
    builtin("vcov.bgtest", "object, ...", |_, args| args.value("object")?.require("vcov").cloned()),
    builtin("df.residual.bgtest", "object, ...", |_, args| {
        Ok(args.value("object")?.require("parameter")?.reals()?.get(1).copied().into())
    }),
    builtin(
        "dwtest",
        "formula, order.by = NULL, alternative = c(\"greater\", \"two.sided\", \"less\"), iterations = 15, exact = NULL, \
         tol = 1e-10, data = list()",
        durbin_watson
    )
    .help("The Durbin-Watson test, exact below 100 rows.", "dwtest(lm(dist ~ speed, cars))"),
    builtin("bgtest", "formula, order = 1, order.by = NULL, type = c(\"Chisq\", \"F\"), data = list(), fill = 0", breusch_godfrey)
        .help("The Breusch-Godfrey test for autocorrelation up to a lag.", "bgtest(lm(dist ~ speed, cars), order = 2)"),
);
fn durbin_watson(r: &Interp, args: &mut Args) -> Result {
    let regression = Tested::from_args(r, args)?.regression;
    let (observed, qr) = (statistic(&regression.fit()?.residuals, 1), regression.decompose());
    let is_exact = if args.optional("exact")?.is_some() { args.flag("exact")? } else { qr.rows < 100 };
    if qr.rows < qr.rank + 2 {
        bail!("not enough observations for computing a p value");
    } else if is_exact && qr.rows > 5000 {
        bail!("the exact p-value is for at most 5000 rows");
    }
    let (below, above) = if is_exact {
        let weights = weights(&qr)?;
        let side =
            |sign: f64| probability_below(&weights.iter().map(|weight| sign * (weight - observed)).collect::<Vec<_>>());
        (side(1.0), side(-1.0))
    } else {
        let (mean, variance) = moments(&qr);
        (normal_cdf((observed - mean) / variance.sqrt()), normal_cdf((mean - observed) / variance.sqrt()))
    };
    let (relation, p_value) = match args.choice("alternative")? {
        "greater" => ("greater than", below),
        "less" => ("less than", above),
        _ => ("not", 2.0 * below.min(above)),
    };
    let test = Record::new().with("statistic", named("DW", observed)).with("method", "Durbin-Watson test");
    finish(test.with("alternative", format!("true autocorrelation is {relation} 0")).with("p.value", p_value), args)
}

fn breusch_godfrey(r: &Interp, args: &mut Args) -> Result {
    let (Tested { model, regression, .. }, order, fill) =
        (Tested::from_args(r, args)?, args.count("order")?, args.real("fill")?);
    let residuals = regression.fit()?.residuals;
    if order == 0 || order + regression.columns() >= residuals.len() {
        bail!("'order' must be at least 1, and less than the residual degrees of freedom");
    }
    let lagged = |lag: usize| std::iter::repeat_n(fill, lag).chain(residuals[..residuals.len() - lag].iter().copied());
    let (rows, narrow) =
        (Positions::Span(if fill.is_nan() { order } else { 0 }..residuals.len()), regression.explaining(&residuals));
    let wide = narrow.clone().and(&(1..=order).flat_map(lagged).collect::<Vec<_>>()).on_rows(&rows);
    let method = format!("Breusch-Godfrey test for serial correlation of order up to {order}");
    let test = if args.choice("type")? == "F" {
        widening("LM test", &narrow.on_rows(&rows), &wide, &method)?
    } else {
        let explained = 1.0 - wide.fit()?.sum_of_squares / dot(&wide.y, &wide.y);
        chi_squared("LM test", rows.len() as f64 * explained, order as f64, &method)
    };
    let fit = wide.fit()?;
    let names = Value::from_iter(
        model.x.names.strings().iter().cloned().chain((1..=order).map(|lag| format!("lag(resid)_{lag}").into())),
    );
    let kept = names.select(&fit.triangle.independent().to_vec().into());
    let covariance = Value::from_iter(fit.triangle.unscaled_covariance().iter().map(|entry| entry * fit.variance()));
    let mut test = finish(test, args)?;
    test.assign_field("coefficients", Value::from(fit.coefficients).with_names(names))?;
    test.assign_field("vcov", Value::matrix(covariance, kept.len(), kept.len()).with_dimnames(&kept, &kept))?;
    Ok(test.with_class(["bgtest", "htest"]))
}
