//! `lprq`: a quantile curve from locally linear fits (Yu and Jones 1998).

use crate::eval::prelude::*;
use crate::numeric::descriptive::{even_grid, extremes};
use crate::numeric::distributions::normal_density;
use crate::numeric::linalg::View as Columns;
use crate::numeric::quantile;

declare!(
    builtin("lprq", "x, y, h, tau = 0.5, m = 50", local_fits)
        .help("A smooth quantile curve and its slope, on a grid.", "lprq(cars$speed, cars$dist, h = 3, m = 5)")
);
fn local_fits(_: &Interp, args: &mut Args) -> Result {
    let (x, y, width, tau) = (args.reals("x")?, args.reals("y")?, args.real("h")?, args.real("tau")?);
    if x.len() != y.len() || x.len() < 2 || !x.iter().chain(y.iter()).all(|value| value.is_finite()) {
        bail!("'x' and 'y' must be two or more finite pairs");
    } else if !(width > 0.0 && tau > 0.0 && tau < 1.0) {
        bail!("'h' must be positive, and 'tau' between 0 and 1");
    }
    let ((low, high), count) = (extremes(&x), check_length::<f64>(args.repetitions("m")? as f64)?);
    let grid = even_grid(low, high, count);
    let fit = |centre: &f64| -> Result<(f64, f64)> {
        let weights = Vec::from_iter(x.iter().map(|x| normal_density((x - centre) / width)));
        let slopes = x.iter().zip(&weights).map(|(x, weight)| (x - centre) * weight);
        let (design, y) = (Vec::from_iter(weights.iter().copied().chain(slopes)), y.iter().zip(&weights));
        let line =
            quantile::vertex(Columns::new(&design, x.len(), 2), &Vec::from_iter(y.map(|(y, weight)| y * weight)), tau)?;
        Ok((line.coefficients[0], line.coefficients[1]))
    };
    let (heights, slopes): (Vec<f64>, Vec<f64>) = grid.iter().map(fit).collect::<Result<_>>()?;
    Ok(Record::new().with("xx", grid).with("fv", heights).with("dv", slopes).build())
}
