//! Location and scale together, by Huber's (1981) proposal 2.

use crate::eval::prelude::*;
use crate::numeric::descriptive::median;
use crate::numeric::distributions::{normal_cdf, normal_density};
use crate::numeric::summation::mean;

declare!(
    builtin("hubers", "y, k = 1.5, mu, s, initmu, tol = 1e-06", hubers)
        .help("Huber's robust mean and scale, estimated together.", "hubers(chem)"),
);

fn hubers(r: &Interp, args: &mut Args) -> Result {
    const MOST_ITERATIONS: usize = 30;
    let values: Vec<f64> = args.reals("y")?.iter().copied().filter(|value| !value.is_nan()).collect();
    let given = |name| args.has(name).then(|| args.real(name)).transpose();
    let (known_centre, known_scale, bend, tolerance) = (given("mu")?, given("s")?, args.real("k")?, args.real("tol")?);
    let mut centre = known_centre.or(given("initmu")?).unwrap_or_else(|| median(&values));
    let mut scale = known_scale.map_or_else(|| r.call("mad", args![&values[..]]).map(|mad| mad.real_or_na()), Ok)?;
    // The variance of a standard normal that is pulled in at the bends.
    let inside = 2.0 * normal_cdf(bend) - 1.0;
    let expected = inside + bend * bend * (1.0 - inside) - 2.0 * bend * normal_density(bend);
    let df = values.len() as f64 - f64::from(known_centre.is_none());
    for _ in 0..if scale == 0.0 { 0 } else { MOST_ITERATIONS } {
        let pulled: Vec<f64> =
            values.iter().map(|value| value.max(centre - bend * scale).min(centre + bend * scale)).collect();
        let next_centre = known_centre.unwrap_or_else(|| mean(&pulled));
        let squares = pulled.iter().map(|value| (value - next_centre).powi(2)).sum::<f64>();
        let next_scale = known_scale.unwrap_or((squares / df / expected).sqrt());
        if (next_centre - centre).abs().max((next_scale - scale).abs()) < tolerance * scale {
            break;
        }
        (centre, scale) = (next_centre, next_scale);
    }
    Ok(Record::new().with("mu", centre).with("s", scale).build())
}
