//! Covariances that allow for unequal error variances (White 1980; Long and Ervin 2000; Cribari-Neto 2004).

use crate::eval::prelude::*;
use crate::numeric::linalg::{View as MatrixView, gram};
use crate::packages::stats::diagnostics::Cases;
use crate::packages::stats::linear::{Estimates, LinearFit};

declare!(
    builtin(
        "hccm",
        "model, type = c(\"hc3\", \"hc0\", \"hc1\", \"hc2\", \"hc4\"), singular.ok = TRUE, ...",
        |r, args| {
            let fit = args.value("model")?;
            if !args.flag("singular.ok")? && LinearFit::read(fit).is_ok_and(|fit| fit.rank < fit.columns) {
                bail!("there are aliased coefficients in the model");
            }
            corrected_covariance(r, fit, args.choice("type")?)
        }
    )
    .help("The covariance of coefficients, corrected for heteroscedasticity.", "hccm(lm(dist ~ speed, cars))")
);

fn corrected_covariance(r: &Interp, value: &Value, kind: &str) -> Result {
    if !value.inherits("lm") || value.inherits("glm") {
        bail!("requires an lm object");
    }
    let (fit, cases) = (LinearFit::read_single(value)?, Cases::of(r, value)?);
    let (leverages, residuals) = (cases.measure("hatvalues")?, cases.measure_as("residuals", "pearson")?);
    if let Some(at) =
        leverages.iter().position(|&leverage| leverage > 1.0 - 1.5e-8).filter(|_| !matches!(kind, "hc0" | "hc1"))
    {
        bail!("hccm estimator is singular because of hatvalues equal to 1, as in case {}", cases.labels[at]);
    }
    let (qr, count) = (fit.qr()?, leverages.len() as f64);
    let (basis, triangle) = (qr.q(fit.rank), qr.triangle());
    let mut contributions = Vec::with_capacity(basis.len());
    for (row, (&leverage, residual)) in leverages.iter().zip(residuals).enumerate() {
        let shrinkage = match kind {
            "hc0" => 1.0,
            "hc1" => fit.df / count,
            "hc2" => 1.0 - leverage,
            "hc3" => (1.0 - leverage).powi(2),
            _ => (1.0 - leverage).powf((count * leverage / fit.rank as f64).min(4.0)),
        };
        let mut direction: Vec<f64> = basis.iter().skip(row).step_by(qr.rows).copied().collect();
        triangle.solve(&mut direction);
        contributions.extend(direction.iter().map(|step| step * residual / shrinkage.sqrt()));
    }
    let names = Estimates::of(&fit)?.names;
    Ok(Value::from(gram(MatrixView::new(&contributions, fit.rank, leverages.len()).t())).with_dimnames(&names, &names))
}

/// The covariance that `white.adjust` or `vcov.` asks for, if either does.
pub(super) fn requested_covariance(r: &Interp, args: &Args, fit: &Value) -> Result<Option<Value>> {
    let kind = match args.given("white.adjust") {
        Some(flag) if flag.is_true() => "hc3",
        Some(flag) if !flag.is_false() => args.choice_of("white.adjust", &["hc3", "hc0", "hc1", "hc2", "hc4"])?,
        _ => return Ok(args.optional("vcov.")?.cloned()),
    };
    corrected_covariance(r, fit, kind).map(Some)
}
