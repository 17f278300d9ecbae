//! The psi functions of M-estimation. Each gives the weight `psi(u) / u`, or with `deriv = 1` the slope of psi.

use crate::eval::prelude::*;
use crate::numeric::robust::bisquare_weight;

declare!(
    builtin("psi.huber", "u, k = 1.345, deriv = 0", |_, args| {
        let bend = args.real("k")?;
        of_sizes(args, &|size| ((bend / size).min(1.0), f64::from(size <= bend)))
    })
    .help("Huber's weights for rlm.", "psi.huber(0:3)"),
    builtin("psi.bisquare", "u, c = 4.685, deriv = 0", |_, args| {
        let cut = args.real("c")?;
        of_sizes(args, &|size| {
            let square = (size / cut).min(1.0).powi(2);
            (bisquare_weight(size / cut), (1.0 - square) * (1.0 - 5.0 * square) + 0.0)
        })
    })
    .help("Tukey's weights for rlm, which fall to zero.", "psi.bisquare(0:5)"),
    builtin("psi.hampel", "u, a = 2, b = 4, c = 8, deriv = 0", |_, args| {
        let (level, fall, cut) = (args.real("a")?, args.real("b")?, args.real("c")?);
        of_sizes(args, &|size| match size {
            _ if size <= level => (1.0, 1.0),
            _ if size <= fall => (level / size, 0.0),
            _ if size <= cut => (level * (cut - size) / (cut - fall) / size, -level / (cut - fall)),
            _ => (0.0, 0.0),
        })
    })
    .help("Hampel's weights for rlm, in three straight parts.", "psi.hampel(0:9)"),
);

fn of_sizes(args: &Args, weight_and_slope: &dyn Fn(f64) -> (f64, f64)) -> Result {
    let wants_slope = args.flag("deriv")?;
    let at = |&u: &f64| match weight_and_slope(u.abs()) {
        _ if u.is_nan() => u,
        (_, slope) if wants_slope => slope,
        (weight, _) => weight,
    };
    Ok(args.reals("u")?.iter().map(at).collect())
}
