//! `kmeans`, from R's random starts.

use super::observations::Observations;
use super::prcomp::print_part;
use crate::eval::prelude::*;
use crate::format::counted;
use crate::numeric::clustering::Points;
use crate::numeric::clustering::k_means::{Algorithm, Ending, Partition};
use crate::numeric::linalg::{dot, transpose_values};
use crate::packages::base::random::with_stream;
use crate::value::Groups;

declare!(
    builtin(
        "kmeans",
        "x, centers, iter.max = 10L, nstart = 1L, algorithm = c(\"Hartigan-Wong\", \"Lloyd\", \"Forgy\", \"MacQueen\"), trace = FALSE",
        k_means
    )
    .lacks("trace")
    .help("Splits the rows into clusters around their means.", "kmeans(iris[1:4], 3, nstart = 5)$size"),
    builtin("print.kmeans", "x, ...", print).invisible(),
    builtin("fitted.kmeans", "object, method = c(\"centers\", \"classes\"), ...", |_, args| {
        let fit = args.value("object")?;
        match (args.choice("method")?, fit.require("cluster")?) {
            ("classes", cluster) => Ok(cluster.clone()),
            (_, cluster) => fit.require("centers")?.subset(&[cluster.clone(), Value::Missing], false),
        }
    }),
);

/// The first of each set of equal points.
fn distinct(points: Points) -> Vec<usize> {
    Groups::of_keys(points.iter().map(|point| point.iter().map(|x| (x + 0.0).to_bits()).collect::<Vec<_>>())).firsts
}

/// The starting centres of each run.
fn starts(r: &Interp, args: &Args, points: Points) -> Result<Vec<Vec<f64>>> {
    let are_distinct = |values: &[f64]| distinct(Points { values, ..points }).len() * points.dimension == values.len();
    if args.value("centers")?.len() != 1 {
        let given = Observations::new(r, args.value("centers")?)?.require_finite()?;
        if given.columns() != points.dimension {
            bail!("must have same number of columns in 'x' and 'centers'");
        } else if !are_distinct(&given.by_row()) {
            bail!("initial centers are not distinct");
        } else if given.rows() > points.count() {
            bail!("more cluster centers than data points");
        }
        return Ok(vec![given.by_row()]);
    }
    let (clusters, runs) = (args.count("centers")?, check_length::<Vec<f64>>(args.real("nstart")?)?.max(1));
    let draw = |pool: &[usize]| {
        if clusters == 0 {
            bail!("number of cluster centres must lie between 1 and nrow(x)");
        } else if clusters > pool.len() {
            bail!("more cluster centers than distinct data points.");
        }
        let chosen = with_stream(r, |stream| stream.sample(pool.len(), clusters))?;
        Ok(chosen.iter().flat_map(|&at| points.get(pool[at])).copied().collect::<Vec<f64>>())
    };
    if runs == 1 {
        let centres = draw(&(0..points.count()).collect::<Vec<_>>())?;
        if are_distinct(&centres) {
            return Ok(vec![centres]);
        }
    }
    let pool = distinct(points);
    (0..runs).map(|_| draw(&pool)).collect()
}

fn k_means(r: &Interp, args: &mut Args) -> Result {
    let mut x = Observations::new(r, args.value("x")?)?.require_finite()?;
    let (values, most) = (x.by_row(), args.count("iter.max")?);
    let points = Points { values: &values, dimension: x.columns() };
    if most == 0 {
        bail!("'iter.max' must be positive");
    }
    let mut best: Option<(f64, Partition)> = None;
    let mut algorithm = match args.choice("algorithm")? {
        "Hartigan-Wong" => Algorithm::HartiganWong,
        "MacQueen" => Algorithm::MacQueen,
        _ => Algorithm::Lloyd,
    };
    for centres in starts(r, args, points)? {
        if centres.len() == points.dimension {
            algorithm = Algorithm::MacQueen;
        }
        let fit = Partition::fit(points, centres, algorithm, most)?;
        match fit.ending {
            Ending::TooManyIterations => warn(format!("did not converge in {}", counted(most, "iteration"))),
            Ending::TooManyTransfers => {
                warn(format!("Quick-TRANSfer stage steps exceeded maximum (= {})", 50 * x.rows()))
            }
            Ending::Converged if fit.sizes.contains(&0) => warn("empty cluster: try a better set of initial centers"),
            Ending::Converged => {}
        }
        let within = crate::numeric::summation::sum(&fit.within());
        if best.as_ref().is_none_or(|(least, _)| within < *least) {
            best = Some((within, fit));
        }
    }
    let Some((within, fit)) = best else { bail!("'nstart' must be positive") };
    x.centre()?;
    let (total, clusters) = (dot(x.values.as_slice(), x.values.as_slice()), fit.sizes.len());
    let centres = Value::matrix(transpose_values(&fit.centres, x.columns(), clusters), clusters, x.columns());
    let fault = match fit.ending {
        Ending::Converged => (algorithm == Algorithm::HartiganWong).then_some(0),
        Ending::TooManyIterations => Some(2),
        Ending::TooManyTransfers => Some(4),
    };
    Ok(Record::new()
        .with("cluster", fit.cluster.iter().map(|cluster| cluster + 1).collect::<Value>().with_names(x.row_names))
        .with("centers", centres.with_dimnames(Value::labels(&Value::range(1, clusters)), x.names))
        .with("totss", total)
        .with("withinss", fit.within())
        .with("tot.withinss", within)
        .with("betweenss", total - within)
        .with("size", fit.sizes)
        .with("iter", fit.iterations)
        .with("ifault", fault)
        .class("kmeans"))
}

fn print(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    let figure = |name: &str| fit.field(name).and_then(Value::as_real).unwrap_or(NA_REAL);
    let sizes: Vec<String> = fit.require("size")?.texts()?.iter().map(Text::to_string).collect();
    outln!(r, "K-means clustering with {} clusters of sizes {}", sizes.len(), sizes.join(", "));
    for (title, name) in [
        ("Cluster means", "centers"),
        ("Clustering vector", "cluster"),
        ("Within cluster sum of squares by cluster", "withinss"),
    ] {
        outln!(r, "\n{title}:");
        print_part(r, args, fit.require(name)?)?;
    }
    outln!(
        r,
        " (between_SS / total_SS = {:5.1} %)\n\nAvailable components:\n",
        100.0 * figure("betweenss") / figure("totss")
    );
    r.print(&fit.names_value().into())?;
    if figure("ifault") == 2.0 {
        outln!(r, "Warning: did *not* converge in specified number of iterations");
    }
    args.take("x")
}
