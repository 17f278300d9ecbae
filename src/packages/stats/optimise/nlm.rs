//! `nlm`.

use super::objective::{Callback, finite_or_largest, per_parameter};
use crate::eval::prelude::*;
use crate::numeric::linalg::Matrix;
use crate::numeric::optimise::newton::{Evaluation, Iterate, Newton, Stop};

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
    let (detail, mut seen, mut last) = (args.count("print.level")?, 0, start.to_vec());
    let (best, stop, iterations) = method.minimise(&start, &mut |point| {
        if detail > 1 || (detail == 1 && seen == 0) {
            print_point(r, seen, Some(point.x.iter().zip(&last).map(|(now, before)| now - before).collect()), point)?;
        }
        seen += 1;
        last.copy_from_slice(point.x.as_slice());
        Ok(())
    })?;
    if detail > 0 {
        print_point(r, iterations, None, &best)?;
        outln!(r, "{}\n", explanation(stop));
    }
    Ok(Record::new()
        .with("minimum", best.value)
        .with("estimate", best.x.as_slice())
        .with("gradient", best.gradient.as_slice())
        .with_some("hessian", args.flag("hessian")?.then(|| method.hessian(&best)).transpose()?)
        .with("code", stop as i32)
        .with("iterations", iterations)
        .build())
}

fn print_point(r: &Interp, iteration: usize, step: Option<Value>, point: &Iterate) -> Result<()> {
    outln!(r, "iteration = {iteration}");
    let parts = Record::new().with_some("Step:", step).with("Parameter:", point.x.as_slice());
    let parts = parts.with("Function Value", point.value).with("Gradient:", point.gradient.as_slice()).build();
    for (heading, values) in parts.named_items() {
        outln!(r, "{heading}");
        r.print(values)?;
    }
    r.write("\n");
    Ok(())
}

fn explanation(stop: Stop) -> &'static str {
    match stop {
        Stop::FlatGradient => "Relative gradient close to zero.\nCurrent iterate is probably solution.",
        Stop::ShortStep => "Successive iterates within tolerance.\nCurrent iterate is probably solution.",
        Stop::NoDescent => {
            "Last global step failed to locate a point lower than x.\n\
             Either x is an approximate local minimum of the function,\n\
             the function is too non-linear for this algorithm,\nor steptol is too large."
        }
        Stop::IterationLimit => "Iteration limit exceeded.  Algorithm failed.",
        Stop::Unbounded => {
            "Maximum step size exceeded 5 consecutive times.\nEither the function is unbounded below,\n\
             becomes asymptotic to a finite value\nfrom above in some direction,\nor stepmx is too small."
        }
    }
}
