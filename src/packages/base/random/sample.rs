//! `sample` and `sample.int`.

use super::with_stream;
use crate::eval::prelude::*;
use crate::numeric::summation::sum;

/// Doubles count exactly up to about here.
const LARGEST_POPULATION: f64 = 4.5e15;

declare!(
    builtin("sample", "x, size, replace = FALSE, prob = NULL", sample)
        .help("A random sample or permutation of x, or of 1:x for one number.", "sample(10, 3)"),
    builtin("sample.int", "n, size = n, replace = FALSE, prob = NULL, useHash", sample_int)
        .help("A random sample from 1:n.", "sample.int(10, 3)"),
);

fn sample(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    if x.len() == 1
        && x.is_numeric()
        && let Some(population) = x.as_real().filter(|x| x.is_finite() && *x >= 1.0)
    {
        return Ok(numbered(draw(r, args, population, None)?, population));
    }
    let population = x.len() as f64;
    let positions = draw(r, args, population, None)?;
    if x.is_object() || x.attr("dim").is_some() {
        r.call("[", args![x, numbered(positions, population)])
    } else {
        Ok(x.select(&positions.into()))
    }
}

fn sample_int(r: &Interp, args: &mut Args) -> Result {
    let population = args.real("n")?;
    let by_hashing = args.has("useHash").then(|| args.flag("useHash")).transpose()?;
    Ok(numbered(draw(r, args, population, by_hashing)?, population))
}

fn numbered(positions: Vec<usize>, population: f64) -> Value {
    if population <= f64::from(i32::MAX) {
        positions.into_iter().map(|at| at + 1).collect()
    } else {
        positions.into_iter().map(|at| at as f64 + 1.0).collect()
    }
}

fn draw(r: &Interp, args: &Args, population: f64, by_hashing: Option<bool>) -> Result<Vec<usize>> {
    let size = match args.given("size") {
        None => population,
        Some(size) => match size.as_real() {
            Some(wanted) if size.len() == 1 && wanted >= 0.0 && wanted.is_finite() => wanted,
            _ => bail!("invalid 'size' argument"),
        },
    };
    if !(0.0..=LARGEST_POPULATION).contains(&population) || (population < 1.0 && size >= 1.0) {
        bail!("invalid first argument");
    }
    let (size, replace) = (check_length::<usize>(size)?, args.flag("replace")?);
    if !replace && size as f64 > population {
        bail!("cannot take a sample larger than the population when 'replace = FALSE'");
    }
    let Some(weights) = args.optional("prob")? else {
        return with_stream(r, |stream| match by_hashing {
            _ if replace => stream.sample_with_replacement(population as usize, size),
            Some(true) => stream.sample_rejecting_repeats(population as usize, size),
            Some(false) => stream.sample_by_swapping(population as usize, size),
            None => stream.sample(population as usize, size),
        });
    };
    if weights.len() != population as usize {
        bail!("incorrect number of probabilities");
    }
    let probabilities = normalised(&weights.reals()?)?;
    if !replace && probabilities.iter().filter(|&&p| p > 0.0).count() < size {
        bail!("too few positive probabilities");
    }
    with_stream(r, |stream| {
        if replace {
            stream.weighted_with_replacement(&probabilities, size)
        } else {
            stream.weighted(&probabilities, size)
        }
    })
}

/// Weights scaled to sum to one.
pub fn normalised(weights: &[f64]) -> Result<Vec<f64>> {
    let total = sum(weights);
    if !total.is_finite() {
        bail!("NA in probability vector");
    } else if weights.iter().any(|&weight| weight < 0.0) {
        bail!("negative probability");
    } else if total == 0.0 {
        bail!("no positive probabilities");
    }
    Ok(weights.iter().map(|weight| weight / total).collect())
}
