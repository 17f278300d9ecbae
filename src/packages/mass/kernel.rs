//! Kernel density estimates in two dimensions. MASS measures a bandwidth in four standard deviations of the kernel.

use crate::eval::prelude::*;
use crate::numeric::descriptive::{even_grid, interquartile_range, standard_deviation};
use crate::numeric::distributions::normal_density;
use crate::numeric::linalg::{Matrix, View as Columns, product};

declare!(
    builtin("kde2d", "x, y, h, n = 25, lims = c(range(x), range(y))", density)
        .help("A density estimate of points in the plane, on a grid.", "contour(kde2d(cars$speed, cars$dist))"),
    builtin("bandwidth.nrd", "x", |_, args| Ok(reference_width(&finite(args, "x")?).into()))
        .help("The normal reference bandwidth for kde2d.", "bandwidth.nrd(precip)"),
    builtin("width.SJ", r#"x, nb = 1000, method = c("ste", "dpi")"#, |r, args| {
        Ok((4.0 * r.call("bw.SJ", args.supplied())?.real_or_na()).into())
    })
    .help("Sheather and Jones's bandwidth, for kde2d.", "width.SJ(precip)"),
);

fn finite(args: &Args, name: &str) -> Result<Vec<f64>> {
    let values = args.reals(name)?.into_owned();
    if values.is_empty() || !values.iter().all(|value| value.is_finite()) {
        bail!("missing or infinite values in the data are not allowed");
    }
    Ok(values)
}

fn reference_width(x: &[f64]) -> f64 {
    4.0 * 1.06 * standard_deviation(x).min(interquartile_range(x, 7) / 1.34) * (x.len() as f64).powf(-0.2)
}

fn density(_: &Interp, args: &mut Args) -> Result {
    let (x, y, limits, sizes) = (finite(args, "x")?, finite(args, "y")?, args.reals("lims")?, args.integers("n")?);
    let widths =
        if args.has("h") { args.reals("h")?.into_owned() } else { vec![reference_width(&x), reference_width(&y)] };
    if x.len() != y.len() {
        bail!("data vectors must be the same length");
    } else if limits.len() != 4 || !limits.iter().all(|limit| limit.is_finite()) {
        bail!("only finite values are allowed in 'lims'");
    } else if widths.is_empty() || !widths.iter().all(|&width| width > 0.0) {
        bail!("bandwidths must be strictly positive");
    } else if sizes.is_empty() || sizes.iter().any(|&size| size < 1) {
        bail!("'n' must be positive");
    }
    let size = |axis: usize| sizes[axis % sizes.len()] as usize;
    check_length::<f64>((size(0) + x.len()) as f64 * (size(1) + size(0)) as f64)?;
    let [(across, first), (up, second)] = [(0, &x), (1, &y)].map(|(axis, values)| {
        let (grid, spread) =
            (even_grid(limits[2 * axis], limits[2 * axis + 1], size(axis)), widths[axis % widths.len()] / 4.0);
        let kernels = Matrix::from_fn(grid.len(), values.len(), |at, row| {
            normal_density((grid[at] - values[row]) / spread) / spread
        });
        (grid, kernels)
    });
    let heights = product(&first, Columns::of(&second).t()) / x.len() as f64;
    Ok(Record::new().with("x", across).with("y", up).with("z", heights).build())
}
