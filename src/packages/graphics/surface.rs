//! The ways to give a surface on a grid.

use crate::canvas::contour::Surface;
use crate::eval::prelude::*;
use crate::numeric::descriptive::even_grid;
use crate::numeric::pretty;

const MOST_LEVELS: f64 = 1000.0;

/// Reads `x`, `y` and `z`, or a list of them, or `z` alone.
/// With `edges`, `x` and `y` may be one longer than `z`'s sides.
pub fn surface(args: &Args, edges: bool) -> Result<(Surface, [usize; 2])> {
    let (mut x, mut y, mut z) = (args.given("x"), args.given("y"), args.given("z"));
    if let Some(list) = x.filter(|x| x.is_list() && !x.is_data_frame()) {
        (x, y, z) = (list.field("x"), list.field("y"), z.or(list.field("z")));
    } else if z.is_none() {
        z = x.take();
    }
    let Some(z) = z else { bail!("no 'z' matrix specified") };
    let Some((rows, columns)) = z.matrix_dim().filter(|_| z.is_atomic()) else { bail!("'z' must be a matrix") };
    if z.is_text() {
        bail!("'z' must be numeric or logical");
    }
    let axis = |given: Option<&Value>, count: usize| {
        let places = given.map_or_else(|| Ok(even_grid(0.0, 1.0, count)), |given| given.clone().into_reals())?;
        if !places.iter().all(|place| place.is_finite()) || places.windows(2).any(|pair| pair[0] >= pair[1]) {
            bail!("increasing 'x' and 'y' values expected");
        }
        match places.len().checked_sub(count) {
            Some(0) if count > usize::from(!edges) => Ok(places),
            Some(1) if edges => Ok(places),
            _ if edges => bail!("dimensions of z are not length(x)(-1) times length(y)(-1)"),
            _ => bail!("dimensions of 'x', 'y' and 'z' do not match"),
        }
    };
    Ok((Surface { x: axis(x, rows)?, y: axis(y, columns)?, z: z.reals()?.into_owned() }, [rows, columns]))
}

/// The levels asked for, or about `nlevels` round ones that cover `zlim`.
pub fn levels(options: &super::Options, surface: &Surface, usual_count: f64) -> Result<Vec<f64>> {
    if options.get("levels").is_some() {
        return options.reals("levels");
    }
    let limits = options.reals("zlim")?;
    let [low, high] = crate::packages::grdevices::finite_range(if limits.is_empty() { &surface.z } else { &limits });
    if low > high {
        bail!("no finite 'z' values");
    }
    let count = options.real("nlevels", usual_count);
    if count > MOST_LEVELS {
        bail!("'nlevels' must be at most {MOST_LEVELS}: for more, give the 'levels' themselves");
    }
    Ok(pretty::pretty(low, high, &pretty::Options::new(count as usize)))
}
