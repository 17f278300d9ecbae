//! The table of distributions, each row of which declares a d, a p, a q and an r function.

use super::law::{Law, Question};
use super::laws::*;
use crate::eval::prelude::*;

/// A row has the name, the title, the parameters, values of them for an example, the name of the number of draws,
/// and a function that picks the law from the arguments.
macro_rules! families {
    ($($name:literal, $title:literal, $formals:literal, $example:literal, $count:literal, $law:expr;)*) => {$(
        declare!(
            builtin(concat!("d", $name), concat!("x, ", $formals, ", log = FALSE"), |_, args| {
                pick($law, args)?.answer(Question::density(args)?, args)
            })
            .help(concat!("The density of the ", $title, " distribution."), concat!("d", $name, "(1, ", $example, ")")),
            builtin(concat!("p", $name), concat!("q, ", $formals, ", lower.tail = TRUE, log.p = FALSE"), |_, args| {
                pick($law, args)?.answer(Question::probability(args)?, args)
            })
            .help(concat!("Probabilities of the ", $title, " distribution."), concat!("p", $name, "(1, ", $example, ")")),
            builtin(concat!("q", $name), concat!("p, ", $formals, ", lower.tail = TRUE, log.p = FALSE"), |_, args| {
                pick($law, args)?.answer(Question::quantile(args)?, args)
            })
            .help(concat!("Quantiles of the ", $title, " distribution."), concat!("q", $name, "(0.9, ", $example, ")")),
            builtin(concat!("r", $name), concat!($count, ", ", $formals), |r, args| pick($law, args)?.sample(r, args, $count))
                .help(concat!("Draws from the ", $title, " distribution."), concat!("r", $name, "(3, ", $example, ")")),
        );
    )*};
}

enum Choice {
    Only(&'static Law),
    /// The second law applies when `ncp` is given.
    OrNoncentral(&'static Law, &'static Law),
    RateOrScale,
    ProbOrMean,
}
use Choice::*;

families! {
    "norm", "normal", "mean = 0, sd = 1", "mean = 1, sd = 2", "n", Only(&NORMAL);
    "lnorm", "log-normal", "meanlog = 0, sdlog = 1", "sdlog = 2", "n", Only(&LOG_NORMAL);
    "unif", "uniform", "min = 0, max = 1", "0, 4", "n", Only(&UNIFORM);
    "exp", "exponential", "rate = 1", "rate = 2", "n", Only(&EXPONENTIAL);
    "weibull", "Weibull", "shape, scale = 1", "shape = 2", "n", Only(&WEIBULL);
    "cauchy", "Cauchy", "location = 0, scale = 1", "scale = 2", "n", Only(&CAUCHY);
    "logis", "logistic", "location = 0, scale = 1", "scale = 2", "n", Only(&LOGISTIC);
    "laplace", "Laplace", "location = 0, scale = 1", "scale = 2", "n", Only(&LAPLACE);
    "gamma", "gamma", "shape, rate = 1, scale = 1/rate", "shape = 2", "n", RateOrScale;
    "chisq", "chi-squared", "df, ncp = 0", "df = 3", "n", OrNoncentral(&CHI_SQUARED, &NONCENTRAL_CHI_SQUARED);
    "t", "Student t", "df, ncp", "df = 7", "n", OrNoncentral(&STUDENT, &NONCENTRAL_STUDENT);
    "f", "F", "df1, df2, ncp", "3, 20", "n", OrNoncentral(&FISHER, &NONCENTRAL_FISHER);
    "beta", "beta", "shape1, shape2, ncp = 0", "2, 1", "n", OrNoncentral(&BETA, &NONCENTRAL_BETA);
    "tukey", "studentized range", "nmeans, df, nranges = 1", "3, 20", "n", Only(&STUDENTIZED_RANGE);
    "binom", "binomial", "size, prob", "10, 0.3", "n", Only(&BINOMIAL);
    "pois", "Poisson", "lambda", "lambda = 2", "n", Only(&POISSON);
    "geom", "geometric", "prob", "prob = 0.2", "n", Only(&GEOMETRIC);
    "nbinom", "negative binomial", "size, prob, mu", "size = 3, mu = 2", "n", ProbOrMean;
    "hyper", "hypergeometric", "m, n, k", "5, 7, 4", "nn", Only(&HYPERGEOMETRIC);
    "wilcox", "rank sum", "m, n", "4, 6", "nn", Only(&RANK_SUM);
    "signrank", "signed rank", "n", "n = 8", "nn", Only(&SIGNED_RANK);
}

fn pick(choice: Choice, args: &Args) -> Result<&'static Law> {
    Ok(match choice {
        Only(law) => law,
        OrNoncentral(_, noncentral) if args.has("ncp") => noncentral,
        OrNoncentral(central, _) => central,
        RateOrScale if args.has("rate") && args.has("scale") => {
            if (args.real("rate")? * args.real("scale")? - 1.0).abs() >= 1e-15 {
                bail!("specify 'rate' or 'scale' but not both");
            }
            warn("specify 'rate' or 'scale' but not both");
            &GAMMA
        }
        RateOrScale => &GAMMA,
        ProbOrMean if args.has("mu") && args.has("prob") => bail!("'prob' and 'mu' both specified"),
        ProbOrMean if args.has("mu") => &NEGATIVE_BINOMIAL_BY_MEAN,
        ProbOrMean => &NEGATIVE_BINOMIAL,
    })
}
