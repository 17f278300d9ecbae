//! The multinomial and Wishart distributions.

use super::with_stream;
use crate::eval::prelude::*;
use crate::numeric::linalg::{self, Matrix, cholesky, gram, product};
use crate::numeric::special::ln_gamma;
use crate::packages::base::random::normalised;

declare!(
    builtin("rmultinom", "n, size, prob", rmultinom)
        .help("Multinomial counts, one column per draw.", "rmultinom(2, 10, c(0.2, 0.3, 0.5))")
);
fn rmultinom(r: &Interp, args: &mut Args) -> Result {
    let (draws, size) = (args.count("n")?, f64::from(args.integer("size")?));
    if size < 0.0 {
        bail!("invalid second argument 'size'");
    }
    let probabilities = normalised(&args.reals("prob")?)?;
    check_length::<i32>(draws as f64 * probabilities.len() as f64)?;
    let counts: Value = with_stream(r, |stream| {
        (0..draws).flat_map(|_| stream.multinomial(size, &probabilities)).map(|count| count as i32).collect()
    })?;
    Ok(Value::matrix(counts, probabilities.len(), draws).with_dimnames(args.value("prob")?.names_value(), Value::Null))
}

declare!(
    builtin("dmultinom", "x, size = NULL, prob, log = FALSE", dmultinom)
        .help("The probability of multinomial counts.", "dmultinom(c(1, 2, 1), prob = c(1, 3, 1))")
);
fn dmultinom(_: &Interp, args: &mut Args) -> Result {
    let counts: Vec<f64> = args.reals("x")?.iter().map(|x| x.round()).collect();
    let probabilities = normalised(&args.reals("prob")?)?;
    let size: f64 = counts.iter().sum();
    if counts.len() != probabilities.len() {
        bail!("x[] and prob[] must be equal length vectors.");
    } else if counts.iter().any(|&count| count < 0.0) {
        bail!("'x' must be non-negative");
    } else if args.optional("size")?.is_some() && args.real("size")? != size {
        bail!("size != sum(x), i.e. one is wrong");
    }
    let observed = counts.iter().zip(&probabilities).filter(|(count, _)| **count != 0.0);
    let ln_mass = ln_gamma(size + 1.0) + observed.map(|(count, p)| count * p.ln() - ln_gamma(count + 1.0)).sum::<f64>();
    Ok(if args.flag("log")? { ln_mass } else { ln_mass.exp() }.into())
}

declare!(
    builtin("rWishart", "n, df, Sigma", r_wishart)
        .help("Draws of Wishart matrices, as an array.", "rWishart(1, 4, diag(2))")
);
/// Bartlett's decomposition: a triangle of normals with roots of chi-squareds on its diagonal.
fn r_wishart(r: &Interp, args: &mut Args) -> Result {
    let (draws, df, sigma) = (args.count("n")?.max(1), args.real("df")?, args.value("Sigma")?);
    let Some((order, _)) = sigma.matrix_dim().filter(|(rows, columns)| rows == columns) else {
        bail!("'scal' must be a square, real matrix");
    };
    if !df.is_finite() || df < order as f64 || order == 0 {
        bail!("inconsistent degrees of freedom and dimension");
    }
    let Ok(root) = cholesky(linalg::View::new(&sigma.reals()?, order, order)) else {
        bail!("'scal' matrix is not positive-definite");
    };
    let mut values = Vec::with_capacity(check_length::<f64>(draws as f64 * sigma.len() as f64)?);
    let mut triangle = Matrix::zeros(order, order);
    with_stream(r, |stream| {
        for _ in 0..draws {
            for column in 0..order {
                triangle[(column, column)] = stream.chi_squared(df - column as f64).sqrt();
                (0..column).for_each(|row| triangle[(row, column)] = stream.normal());
            }
            let factor = product(linalg::View::of(&triangle), linalg::View::of(&root));
            values.extend_from_slice(gram(linalg::View::of(&factor)).as_slice());
        }
    })?;
    Ok(Value::from(values).with_dim(&[order, order, draws]))
}
