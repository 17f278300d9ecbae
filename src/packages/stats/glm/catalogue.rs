//! The R functions in family objects. Scripts call them, and a saved fit takes them along; fitting itself uses their
//! twins in `numeric::glm`, and a test holds the two equal.

use crate::numeric::glm::{Link, Variance};

pub(super) struct LinkCode {
    pub name: &'static str,
    pub native: Link,
    /// The bodies of `linkfun(mu)`, `linkinv(eta)`, `mu.eta(eta)` and `valideta(eta)`.
    pub bodies: [&'static str; 4],
}

const fn link(name: &'static str, native: Link, bodies: [&'static str; 4]) -> LinkCode {
    LinkCode { name, native, bodies }
}

const POSITIVE: &str = "all(is.finite(eta) & eta > 0)";

/// 2^-52 is the relative spacing of doubles.
pub(super) const LINKS: [LinkCode; 9] = [
    link("identity", Link::Identity, ["mu", "eta", "rep(1, length(eta))", "TRUE"]),
    link("log", Link::Log, ["log(mu)", "pmax(exp(eta), 2^-52)", "pmax(exp(eta), 2^-52)", "TRUE"]),
    link(
        "logit",
        Link::Logit,
        ["qlogis(mu)", "pmin(pmax(plogis(eta), 2^-52), 1 - 2^-52)", "pmax(dlogis(eta), 2^-52)", "TRUE"],
    ),
    link(
        "probit",
        Link::Probit,
        ["qnorm(mu)", "pmin(pmax(pnorm(eta), 2^-52), 1 - 2^-52)", "pmax(dnorm(eta), 2^-52)", "TRUE"],
    ),
    link(
        "cauchit",
        Link::Cauchit,
        ["qcauchy(mu)", "pmin(pmax(pcauchy(eta), 2^-52), 1 - 2^-52)", "pmax(dcauchy(eta), 2^-52)", "TRUE"],
    ),
    link(
        "cloglog",
        Link::ComplementaryLogLog,
        [
            "log(-log1p(-mu))",
            "pmin(pmax(-expm1(-exp(eta)), 2^-52), 1 - 2^-52)",
            "pmax(exp(eta - exp(eta)), 2^-52)",
            "TRUE",
        ],
    ),
    link("sqrt", Link::SquareRoot, ["sqrt(mu)", "eta^2", "2 * eta", POSITIVE]),
    link("inverse", Link::Inverse, ["1/mu", "1/eta", "-1/eta^2", "all(is.finite(eta) & eta != 0)"]),
    link("1/mu^2", Link::InverseSquare, ["1/mu^2", "1/sqrt(eta)", "-0.5/eta^1.5", POSITIVE]),
];

/// The link `mu^lambda`, with `lambda` in the functions' environment.
pub(super) const POWER_LINK: [&str; 4] =
    ["mu^lambda", "pmax(eta^(1/lambda), 2^-52)", "pmax(eta^(1/lambda - 1)/lambda, 2^-52)", POSITIVE];

pub(super) struct VarianceCode {
    /// As `quasi` spells it.
    pub name: &'static str,
    pub native: Variance,
    /// The bodies of `variance(mu)`, `dev.resids(y, mu, wt)` and `validmu(mu)`.
    pub bodies: [&'static str; 3],
    /// Where `quasi` starts.
    pub start: &'static str,
}

const POSITIVE_MEAN: &str = "all(is.finite(mu) & mu > 0)";
const OFF_ZERO: &str = "mustart <- y + 0.1 * (y == 0)";

/// In the order of [`Variance`].
pub(super) const VARIANCES: [VarianceCode; 5] = [
    VarianceCode {
        name: "constant",
        native: Variance::Constant,
        bodies: ["rep(1, length(mu))", "wt * (y - mu)^2", "TRUE"],
        start: "mustart <- y",
    },
    VarianceCode {
        name: "mu(1-mu)",
        native: Variance::Binomial,
        bodies: [
            "mu * (1 - mu)",
            "2 * wt * (y * log((y + (y == 0))/mu) + (1 - y) * log((1 - y + (y == 1))/(1 - mu)))",
            "all(is.finite(mu) & mu > 0 & mu < 1)",
        ],
        start: "mustart <- pmin(pmax(y, 0.001), 0.999)",
    },
    VarianceCode {
        name: "mu",
        native: Variance::Linear,
        bodies: ["mu", "2 * wt * (y * log((y + (y == 0))/mu) - (y - mu))", POSITIVE_MEAN],
        start: OFF_ZERO,
    },
    VarianceCode {
        name: "mu^2",
        native: Variance::Quadratic,
        bodies: ["mu^2", "pmax(2 * wt * ((y - mu)/mu - log((y + (y == 0))/mu)), 0)", POSITIVE_MEAN],
        start: OFF_ZERO,
    },
    VarianceCode {
        name: "mu^3",
        native: Variance::Cubic,
        bodies: ["mu^3", "wt * (y - mu)^2/(y * mu^2)", "TRUE"],
        start: OFF_ZERO,
    },
];

pub(super) struct FamilyCode {
    pub name: &'static str,
    pub variance: Variance,
    /// Checks `y` and sets `mustart`. It may change `y`, `weights` and the numbers of trials `n`.
    pub initialize: &'static str,
    /// The body of `aic(y, n, mu, wt, dev)`: minus twice the log-likelihood, plus two for an estimated dispersion.
    pub aic: &'static str,
    /// The body of `simulate(object, nsim)`, or nothing.
    pub simulate: &'static str,
    pub has_unit_dispersion: bool,
}

const BINOMIAL_START: &str = r#"
    is_whole <- function(x) family$family != "binomial" || max(abs(x - round(x))) <= 0.001
    if (NCOL(y) > 2) stop("for the 'binomial' family, y must be a vector of 0 and 1's or a 2 column matrix")
    if (NCOL(y) == 2) {
        if (!is_whole(y)) warning("non-integer counts in a binomial glm!", call. = FALSE)
        trials <- n <- y[, 1] + y[, 2]
        y <- y[, 1]/pmax(n, 2^-52)
        weights <- weights * n
    } else {
        y <- (if (is.factor(y)) as.integer(y) > 1 else y) * (weights > 0)
        trials <- weights
    }
    if (min(y) < 0 || max(y) > 1) stop("y values must be 0 <= y <= 1")
    if (identical(trials, weights) && !is_whole(trials * y))
        warning("non-integer #successes in a binomial glm!", call. = FALSE)
    mustart <- (trials * y + 0.5)/(trials + 1)"#;

const POISSON_START: &str = r#"
    if (min(y) < 0) stop("negative values not allowed for the 'Poisson' family")
    mustart <- y + 0.1"#;

pub(super) const FAMILIES: [FamilyCode; 7] = [
    FamilyCode {
        name: "gaussian",
        variance: Variance::Constant,
        initialize: "mustart <- y",
        aic: "length(y) * (1 + log(2 * pi * dev/length(y))) - sum(log(wt)) + 2",
        simulate: "",
        has_unit_dispersion: false,
    },
    FamilyCode {
        name: "binomial",
        variance: Variance::Binomial,
        initialize: BINOMIAL_START,
        // With one trial in each row the saturated likelihood is one.
        aic: "{
            if (all(wt == 1 & n == 1 & (y == 0 | y == 1))) return(dev)
            trials <- if (max(n) > 1) n else wt
            -2 * sum(wt/pmax(trials, 2^-52) * dbinom(round(trials * y), round(trials), mu, log = TRUE))
        }",
        simulate: r#"{
            y <- object$model[[1]]
            trials <- object$prior.weights
            if (any(trials != round(trials))) stop("cannot simulate from non-integer prior.weights")
            lapply(seq_len(nsim), function(draw) {
                hits <- rbinom(length(trials), trials, object$fitted.values)
                if (is.factor(y)) factor(1 + hits, 1:2, levels(y)[1:2])
                else if (NCOL(y) == 2) matrix(c(hits, trials - hits), ncol = 2, dimnames = list(NULL, colnames(y)))
                else hits/trials
            })
        }"#,
        has_unit_dispersion: true,
    },
    FamilyCode {
        name: "quasibinomial",
        variance: Variance::Binomial,
        initialize: BINOMIAL_START,
        aic: "NA",
        simulate: "",
        has_unit_dispersion: false,
    },
    FamilyCode {
        name: "poisson",
        variance: Variance::Linear,
        initialize: POISSON_START,
        aic: "-2 * sum(wt * dpois(y, mu, log = TRUE))",
        simulate: "rpois(nsim * length(object$fitted.values), object$fitted.values)",
        has_unit_dispersion: true,
    },
    FamilyCode {
        name: "quasipoisson",
        variance: Variance::Linear,
        initialize: POISSON_START,
        aic: "NA",
        simulate: "",
        has_unit_dispersion: false,
    },
    FamilyCode {
        name: "Gamma",
        variance: Variance::Quadratic,
        initialize: r#"
            if (min(y) <= 0) stop("non-positive values not allowed for the 'Gamma' family")
            mustart <- y"#,
        aic: "2 - 2 * sum(wt * dgamma(y, sum(wt)/dev, scale = mu * dev/sum(wt), log = TRUE))",
        simulate: "",
        has_unit_dispersion: false,
    },
    FamilyCode {
        name: "inverse.gaussian",
        variance: Variance::Cubic,
        initialize: r#"
            if (min(y) <= 0) stop("positive values only are allowed for the 'inverse.gaussian' family")
            mustart <- y"#,
        aic: "2 + sum(wt * (1 + log(2 * pi * y^3 * dev/sum(wt))))",
        simulate: "",
        has_unit_dispersion: false,
    },
];
