//! The gamma function and its relatives, and modified Bessel functions.

use super::mapping::{each_pair, each_real};
use crate::eval::prelude::*;
use crate::numeric::special::{
    beta, choose, digamma, gamma, ln_beta, ln_choose, ln_gamma, polygamma, scaled_bessel_i, scaled_bessel_k, trigamma,
};

declare!(
    builtin("gamma", "x", |_, args| each_real(args, gamma))
        .group("Math")
        .scalar(gamma)
        .help("The gamma function.", "gamma(5)"),
    builtin("lgamma", "x", |_, args| each_real(args, ln_gamma))
        .group("Math")
        .scalar(ln_gamma)
        .help("The logarithm of the gamma function's absolute value.", "lgamma(200)"),
    builtin("digamma", "x", |_, args| each_real(args, digamma))
        .group("Math")
        .help("The derivative of lgamma.", "digamma(1)"),
    builtin("trigamma", "x", |_, args| each_real(args, trigamma))
        .group("Math")
        .help("The second derivative of lgamma.", "trigamma(1)"),
    builtin("psigamma", "x, deriv = 0L", |_, args| each_pair(args.value("x")?, args.value("deriv")?, &psigamma))
        .help("A derivative of digamma.", "psigamma(2, deriv = 2)"),
    builtin("factorial", "x", |_, args| each_real(args, |x| gamma(x + 1.0)))
        .help("x!, which is gamma(x + 1).", "factorial(0:5)"),
    builtin("lfactorial", "x", |_, args| each_real(args, |x| ln_gamma(x + 1.0)))
        .help("The logarithm of x!.", "lfactorial(200)"),
    builtin("beta", "a, b", |_, args| each_pair(args.value("a")?, args.value("b")?, &beta))
        .help("The beta function.", "beta(2, 3)"),
    builtin("lbeta", "a, b", |_, args| each_pair(args.value("a")?, args.value("b")?, &ln_beta))
        .help("The logarithm of the beta function.", "lbeta(200, 300)"),
    builtin("choose", "n, k", |_, args| binomial(args, choose)).help("The binomial coefficient.", "choose(5, 0:5)"),
    builtin("lchoose", "n, k", |_, args| binomial(args, ln_choose))
        .help("The logarithm of the binomial coefficient.", "lchoose(1000, 500)"),
);

fn psigamma(x: f64, order: f64) -> f64 {
    if (0.0..=100.0).contains(&order.round()) { polygamma(x, order.round() as u32) } else { f64::NAN }
}

fn binomial(args: &Args, function: fn(f64, f64) -> f64) -> Result {
    each_pair(args.value("n")?, args.value("k")?, &|n, k| {
        let whole = k.round_ties_even();
        if (k - whole).abs() > 1e-7 {
            warn(format!("'k' ({k:.2}) must be integer, rounded to {whole:.0}"));
        }
        function(n, whole)
    })
}

declare!(
    builtin("besselI", "x, nu, expon.scaled = FALSE", |_, args| bessel(args, scaled_bessel_i, 1.0))
        .help("The modified Bessel function of the first kind, for x and nu up to 100,000.", "besselI(1:3, 0)"),
    builtin("besselK", "x, nu, expon.scaled = FALSE", |_, args| bessel(args, scaled_bessel_k, -1.0))
        .help("That of the second kind, as in the Matern kernel.", "besselK(1:3, 1.5)"),
);
fn bessel(args: &Args, scaled: fn(f64, f64) -> f64, growth: f64) -> Result {
    let growth = if args.flag("expon.scaled")? { 0.0 } else { growth };
    each_pair(args.value("x")?, args.value("nu")?, &|x, order| scaled(x, order) * (growth * x).exp())
}
