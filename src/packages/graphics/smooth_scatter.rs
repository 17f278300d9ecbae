//! `smoothScatter`: many points shown by their density, and the loneliest ones by themselves.

use super::Options;
use crate::eval::prelude::*;
use crate::numeric::descriptive::{even_grid, quantiles};
use crate::numeric::linalg::Matrix;
use crate::packages::grdevices::{Coordinates, finite_range};

const MOST_BINS: f64 = 1024.0;
/// ColorBrewer's nine blues.
const BLUES: [&str; 9] =
    ["#F7FBFF", "#DEEBF7", "#C6DBEF", "#9ECAE1", "#6BAED6", "#4292C6", "#2171B5", "#08519C", "#08306B"];

declare!(
    constant("blues9", || BLUES.into()).help("Nine shades of blue.", "blues9"),
    builtin(
        "smoothScatter",
        "x, y = NULL, nbin = 128, bandwidth, colramp = colorRampPalette(c(\"white\", blues9)), nrpoints = 100, \
         ret.selection = FALSE, pch = \".\", cex = 1, col = \"black\", transformation = function(x) x^0.25, \
         postPlotHook = box, ...",
        smooth_scatter
    )
    .invisible()
    .help("A scatter plot of very many points, shaded by their density.", "smoothScatter(faithful)"),
);

/// One direction of the grid.
struct Bins {
    centres: Vec<f64>,
    /// The bin of each point.
    members: Vec<usize>,
    /// The normal kernel between each two bins.
    kernel: Matrix,
}

impl Bins {
    fn new(values: &[f64], count: f64, bandwidth: f64) -> Result<Bins> {
        let ([low, high], bulk) = (finite_range(values), quantiles(values, &[0.05, 0.95], 7));
        let usual = Some((bulk[1] - bulk[0]) / 25.0).filter(|&width| width > 0.0).unwrap_or(1.0);
        let bandwidth = if bandwidth.is_nan() { usual } else { bandwidth };
        if !(2.0..=MOST_BINS).contains(&count) || !(f64::MIN_POSITIVE..f64::MAX).contains(&bandwidth) {
            bail!("'nbin' must be from 2 to {MOST_BINS}, and 'bandwidth' positive");
        }
        let centres = even_grid(low - 1.5 * bandwidth, high + 1.5 * bandwidth, count as usize);
        let (count, step) = (centres.len(), centres[1] - centres[0]);
        let members =
            values.iter().map(|value| (((value - centres[0]) / step).round() as usize).min(count - 1)).collect();
        let kernel = Matrix::from_fn(count, count, |a, b| {
            (-0.5 * ((centres[a] - centres[b]) / bandwidth).powi(2)).exp() / (bandwidth * std::f64::consts::TAU.sqrt())
        });
        Ok(Bins { centres, members, kernel })
    }
}

fn smooth_scatter(r: &Interp, args: &mut Args) -> Result {
    let (points, given) = (Coordinates::of(r, args)?, Options::all(args).or("nbin", 128.0));
    let kept: Vec<usize> = (0..points.x.len()).filter(|&at| (points.x[at] + points.y[at]).is_finite()).collect();
    if kept.is_empty() {
        bail!("there are no finite points");
    }
    let [x, y] = [&points.x, &points.y].map(|all| kept.iter().map(|&at| all[at]).collect::<Vec<f64>>());
    let setting =
        |name: &str, axis: usize| given.item(name, axis).and_then(|value| value.as_real()).unwrap_or(f64::NAN);
    let bins = |values: &[f64], axis: usize| Bins::new(values, setting("nbin", axis), setting("bandwidth", axis));
    let (across, up) = (bins(&x, 0)?, bins(&y, 1)?);
    let mut shares = Matrix::zeros(across.centres.len(), up.centres.len());
    across.members.iter().zip(&up.members).for_each(|(&a, &b)| shares[(a, b)] += 1.0 / x.len() as f64);
    let density = &across.kernel * shares * &up.kernel;

    let ([xlab, ylab], shades) = (points.labels, r.apply(&args.function("transformation")?, args![&density])?);
    let frame = Options::dots(args).or("xlab", xlab).or("ylab", ylab).or("xaxs", "r").or("yaxs", "r");
    let palette = r.apply(&args.function("colramp")?, args![256])?;
    let options = frame.or("xlim", finite_range(&x)).or("ylim", finite_range(&y)).with("col", palette);
    options.call(r, "image", args![&across.centres[..], &up.centres[..], shades])?;
    if args.optional("postPlotHook")?.is_some() {
        r.apply(&args.function("postPlotHook")?, [])?;
    }
    let (mut lonely, crowding): (Vec<usize>, _) =
        ((0..x.len()).collect(), |at: usize| density[(across.members[at], up.members[at])]);
    lonely.sort_by(|&a, &b| crowding(a).total_cmp(&crowding(b)));
    lonely.truncate(args.real("nrpoints")? as usize);
    let [x, y] = [&x, &y].map(|all| lonely.iter().map(|&at| all[at]).collect::<Value>());
    r.call(
        "points",
        args![x, y, "pch" => args.value("pch")?, "cex" => args.value("cex")?, "col" => args.value("col")?],
    )?;
    Ok(if args.flag("ret.selection")? { lonely.iter().map(|&at| kept[at] + 1).collect() } else { Value::Null })
}
