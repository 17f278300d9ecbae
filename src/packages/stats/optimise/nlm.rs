//! `nlm`.

use super::objective::{Callback, finite_or_largest, per_parameter};
use crate::eval::prelude::*;
use crate::numeric::linalg::Matrix;
use crate::numeric::optimise::newton::{Evaluation, Newton};

declare!(
    builtin(
        "nlm",
        "f, p, ..., hessian = FALSE, typsize = rep(1, length(p)), fscale = 1, print.level = 0, ndigit = 12, gradtol = 1e-6, stepmax = max(1000 * sqrt(sum((p/typsize)^2)), 1000), steptol = 1e-6, iterlim = 100, check.analyticals = TRUE",
        nlm
    )
    .help("Minimises a function by a Newton-type method.", "nlm(function(p) sum((p - 2)^2), c(10, 10))$estimate")
);
fn nlm(r: &Interp, args: &mut Args) -> Result {
    let (function, start) = (Callback::new(r, args, "f", None)?, args.reals("p")?);
    let count = start.len();
    check_length::<f64>(4.0 * (count as f64).powi(2))?;
    if count == 0 || !start.iter().all(|x| x.is_finite()) {
        bail!("missing value in parameter");
    } else if args.count("print.level")? > 0 {
        warn("yhat prints no trace for nlm");
    }
    let evaluate = |x: &[f64]| {
        if !x.iter().all(|x| x.is_finite()) {
            bail!("non-finite value supplied by 'nlm'");
        }
        let result = function.call(x)?;
        let Some(value) = result.as_real().filter(|_| result.len() == 1 && !result.is_text()) else {
            bail!("invalid function value in 'nlm' optimizer");
        };
        let derivative = |name: &str, len: usize| {
            result.attr(name).filter(|known| known.len() == len).map(|known| known.clone().into_reals())
        };
        Ok(Evaluation {
            value: finite_or_largest(value),
            gradient: derivative("gradient", count).transpose()?,
            hessian: derivative("hessian", count * count)
                .transpose()?
                .map(|values| Matrix::from_vec(count, count, values)),
        })
    };
    let typical: Vec<f64> = per_parameter(args.value("typsize")?, count)?
        .iter()
        .map(|&size| if size == 0.0 { 1.0 } else { size.abs() })
        .collect();
    let method = Newton {
        function: &evaluate,
        typical: &typical,
        typical_value: args.real("fscale")?,
        noise: 10f64.powf(-args.real("ndigit")?).max(f64::EPSILON),
        gradient_tolerance: args.real("gradtol")?,
        step_tolerance: args.real("steptol")?,
        longest_step: args.real("stepmax")?,
        most_iterations: args.count("iterlim")?,
    };
    let (best, stop, iterations) = method.minimise(&start)?;
    Ok(Record::new()
        .with("minimum", best.value)
        .with("estimate", best.x.as_slice())
        .with("gradient", best.gradient.as_slice())
        .with_some("hessian", args.flag("hessian")?.then(|| method.hessian(&best)).transpose()?)
        .with("code", stop as i32)
        .with("iterations", iterations)
        .build())
}
