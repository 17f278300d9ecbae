//! Each distribution in R's parametrisation, with the recipe that gives R's draws.

use std::f64::consts::PI;

use super::law::{Law, Point, Visitor};
use crate::eval::prelude::Result;
use crate::numeric::Failure;
use crate::numeric::distributions::*;
use crate::numeric::random::Stream;

const fn continuous(
    names: &'static [&'static str],
    visit: fn(Point, Visitor) -> Result<(), Failure>,
    draw: fn(&mut Stream, Point) -> f64,
) -> Law {
    Law { names, visit, draw, complete: None, draw_many: |_, _, _| None, counts: false }
}

const fn discrete(
    names: &'static [&'static str],
    visit: fn(Point, Visitor) -> Result<(), Failure>,
    draw: fn(&mut Stream, Point) -> f64,
) -> Law {
    Law { counts: true, ..continuous(names, visit, draw) }
}

fn show(distribution: &dyn Distribution, visitor: Visitor) -> Result<(), Failure> {
    visitor(distribution);
    Ok(())
}

fn when(valid: bool, draw: impl FnOnce() -> f64) -> f64 {
    if valid { draw() } else { f64::NAN }
}

fn is_size(x: f64) -> bool {
    x >= 0.0 && x.is_finite()
}

/// A standard draw moved and stretched. Where the result is certain, nothing is taken from the stream.
fn located(location: f64, scale: f64, standard: impl FnOnce() -> f64) -> f64 {
    when(
        is_size(scale),
        || if scale == 0.0 || !location.is_finite() { location } else { location + scale * standard() },
    )
}

fn draw_gamma(stream: &mut Stream, shape: f64, scale: f64) -> f64 {
    when(shape >= 0.0 && scale >= 0.0, || match shape * scale {
        mean if mean == 0.0 || !mean.is_finite() => mean,
        _ => scale * stream.gamma(shape),
    })
}

fn draw_poisson(stream: &mut Stream, mean: f64) -> f64 {
    when(is_size(mean), || stream.poisson(mean))
}

fn draw_mean_square(stream: &mut Stream, df: f64) -> f64 {
    when(df > 0.0, || stream.mean_square(df))
}

fn draw_noncentral(stream: &mut Stream, df: f64, ncp: f64) -> f64 {
    when(is_size(df) && is_size(ncp), || stream.noncentral_chi_squared(df, ncp))
}

pub(super) const NORMAL: Law = Law {
    draw_many: |stream, [mean, sd, _], count| {
        (count > 1 && mean.is_finite() && sd > 0.0 && sd.is_finite()).then(|| {
            let mut draws = stream.normals(count);
            if (mean, sd) != (0.0, 1.0) {
                draws.iter_mut().for_each(|z| *z = mean + sd * *z);
            }
            draws
        })
    },
    ..continuous(
        &["mean", "sd"],
        |[mean, sd, _], to| show(&Normal { mean, sd }, to),
        |stream, [mean, sd, _]| located(mean, sd, || stream.normal()),
    )
};

pub(super) const LOG_NORMAL: Law = continuous(
    &["meanlog", "sdlog"],
    |[mean, sd, _], to| show(&LogNormal(Normal { mean, sd }), to),
    |stream, [mean, sd, _]| located(mean, sd, || stream.normal()).exp(),
);

pub(super) const UNIFORM: Law = Law {
    draw_many: |stream, [min, max, _], count| {
        (min < max && is_size(max - min)).then(|| (0..count).map(|_| min + (max - min) * stream.uniform()).collect())
    },
    ..continuous(
        &["min", "max"],
        |[min, max, _], to| show(&Uniform { min, max }, to),
        |stream, [min, max, _]| located(min, max - min, || stream.uniform()),
    )
};

pub(super) const EXPONENTIAL: Law = continuous(
    &["rate"],
    |[rate, ..], to| show(&Exponential { scale: 1.0 / rate }, to),
    |stream, [rate, ..]| located(0.0, 1.0 / rate, || stream.exponential()),
);

pub(super) const WEIBULL: Law = continuous(
    &["shape", "scale"],
    |[shape, scale, _], to| show(&Weibull { shape, scale }, to),
    |stream, [shape, scale, _]| {
        when(shape > 0.0, || located(0.0, scale, || (-stream.uniform().ln()).powf(1.0 / shape)))
    },
);

pub(super) const CAUCHY: Law = continuous(
    &["location", "scale"],
    |[location, scale, _], to| show(&Cauchy::new(location, scale), to),
    |stream, [location, scale, _]| located(location, scale, || (PI * stream.uniform()).tan()),
);

pub(super) const LOGISTIC: Law = continuous(
    &["location", "scale"],
    |[location, scale, _], to| show(&Logistic::new(location, scale), to),
    |stream, [location, scale, _]| located(location, scale, || statrs::function::logistic::logit(stream.uniform())),
);

pub(super) const LAPLACE: Law = continuous(
    &["location", "scale"],
    |[location, scale, _], to| show(&Laplace::new(location, scale), to),
    |stream, [location, scale, _]| {
        located(location, scale, || Laplace::new(0.0, 1.0).quantile(stream.uniform(), Tail::LOWER))
    },
);

pub(super) const GAMMA: Law = continuous(
    &["shape", "scale"],
    |[shape, scale, _], to| show(&Gamma { shape, scale }, to),
    |stream, [shape, scale, _]| draw_gamma(stream, shape, scale),
);

pub(super) const CHI_SQUARED: Law = continuous(
    &["df"],
    |[df, ..], to| show(&Gamma::chi_squared(df), to),
    |stream, [df, ..]| when(is_size(df), || stream.chi_squared(df)),
);

pub(super) const NONCENTRAL_CHI_SQUARED: Law = continuous(
    &["df", "ncp"],
    |[df, ncp, _], to| show(&NoncentralChiSquared { central: Gamma::chi_squared(df), ncp }, to),
    |stream, [df, ncp, _]| draw_noncentral(stream, df, ncp),
);

pub(super) const STUDENT: Law = continuous(
    &["df"],
    |[df, ..], to| show(&Student::new(df), to),
    |stream, [df, ..]| when(df > 0.0, || stream.student(df)),
);

pub(super) const NONCENTRAL_STUDENT: Law = Law {
    complete: Some(|stream, numerator, [df, ..]| numerator / draw_mean_square(stream, df).sqrt()),
    ..continuous(
        &["df", "ncp"],
        |[df, ncp, _], to| show(&NoncentralStudent { df, ncp }, to),
        |stream, [_, ncp, _]| located(ncp, 1.0, || stream.normal()),
    )
};

pub(super) const FISHER: Law = continuous(
    &["df1", "df2"],
    |[df1, df2, _], to| show(&FisherF { df1, df2 }, to),
    |stream, [df1, df2, _]| when(df1 > 0.0 && df2 > 0.0, || stream.mean_square(df1) / stream.mean_square(df2)),
);

pub(super) const NONCENTRAL_FISHER: Law = Law {
    complete: Some(|stream, numerator, [_, df2, _]| numerator / draw_mean_square(stream, df2)),
    ..continuous(
        &["df1", "df2", "ncp"],
        |[df1, df2, ncp], to| show(&NoncentralF { central: FisherF { df1, df2 }, ncp }, to),
        |stream, [df1, _, ncp]| draw_noncentral(stream, df1, ncp) / df1,
    )
};

pub(super) const BETA: Law = continuous(
    &["shape1", "shape2"],
    |[a, b, _], to| show(&Beta { a, b }, to),
    |stream, [a, b, _]| {
        when(a >= 0.0 && b >= 0.0, || match (Beta { a, b }).atoms() {
            Some((low, high)) if low == high || stream.uniform() < 0.5 => low,
            Some((_, high)) => high,
            None => stream.beta(a, b),
        })
    },
);

pub(super) const NONCENTRAL_BETA: Law = Law {
    complete: Some(|stream, share, [_, b, _]| share / (share + draw_gamma(stream, b, 2.0))),
    ..continuous(
        &["shape1", "shape2", "ncp"],
        |[a, b, ncp], to| show(&NoncentralBeta { central: Beta { a, b }, ncp }, to),
        |stream, [a, _, ncp]| draw_noncentral(stream, 2.0 * a, ncp),
    )
};

pub(super) const STUDENTIZED_RANGE: Law = continuous(
    &["nranges", "nmeans", "df"],
    |[ranges, means, df], to| show(&StudentizedRange { means, df, ranges }, to),
    |stream, [ranges, means, df]| StudentizedRange { means, df, ranges }.quantile(stream.uniform(), Tail::LOWER),
);

pub(super) const BINOMIAL: Law = discrete(
    &["size", "prob"],
    |[size, prob, _], to| show(&Binomial { size, prob }, to),
    |stream, [size, prob, _]| when(Binomial { size, prob }.is_valid(), || stream.binomial(size.round(), prob)),
);

pub(super) const POISSON: Law = discrete(
    &["lambda"],
    |[mean, ..], to| show(&Poisson { mean }, to),
    |stream, [mean, ..]| draw_poisson(stream, mean),
);

pub(super) const GEOMETRIC: Law = discrete(
    &["prob"],
    |[prob, ..], to| show(&NegativeBinomial::with_prob(1.0, prob), to),
    |stream, [prob, ..]| {
        let mean = when(prob > 0.0 && prob <= 1.0, || stream.exponential() * ((1.0 - prob) / prob));
        draw_poisson(stream, mean)
    },
);

pub(super) const NEGATIVE_BINOMIAL: Law = discrete(
    &["size", "prob"],
    |[size, prob, _], to| show(&NegativeBinomial::with_prob(size, prob), to),
    |stream, [size, prob, _]| {
        let mean = when(size > 0.0, || draw_gamma(stream, size, (1.0 - prob) / prob));
        draw_poisson(stream, mean)
    },
);

pub(super) const NEGATIVE_BINOMIAL_BY_MEAN: Law = discrete(
    &["size", "mu"],
    |[size, mean, _], to| show(&NegativeBinomial::with_mean(size, mean), to),
    |stream, [size, mean, _]| {
        let mean = if size.is_infinite() { mean } else { when(size > 0.0, || draw_gamma(stream, size, mean / size)) };
        draw_poisson(stream, mean)
    },
);

pub(super) const HYPERGEOMETRIC: Law = discrete(
    &["m", "n", "k"],
    |[white, black, drawn], to| show(&Hypergeometric { white, black, drawn }, to),
    |stream, [white, black, drawn]| {
        let urn = Hypergeometric { white: white.round(), black: black.round(), drawn: drawn.round() };
        when(urn.is_valid(), || stream.hypergeometric(urn))
    },
);

/// Samples beyond this size are refused by the samplers of rank statistics, which take time in proportion.
const MOST_RANKS: f64 = 1e8;

pub(super) const RANK_SUM: Law = discrete(
    &["m", "n"],
    |[m, n, _], to| show(&RankStatistic::rank_sum(m, n)?, to),
    |stream, [m, n, _]| {
        let (m, n) = (m.round(), n.round());
        when(m >= 0.0 && n >= 0.0 && m + n <= MOST_RANKS, || {
            let ranks = if m * n == 0.0 {
                (0..n as usize).collect()
            } else {
                stream.sample_by_swapping((m + n) as usize, n as usize)
            };
            ranks.iter().sum::<usize>() as f64 - n * (n - 1.0) / 2.0
        })
    },
);

pub(super) const SIGNED_RANK: Law = discrete(
    &["n"],
    |[n, ..], to| show(&RankStatistic::signed_rank(n)?, to),
    |stream, [n, ..]| {
        when((0.0..=MOST_RANKS).contains(&n), || {
            (1..=n.round() as u32).filter(|_| stream.uniform() >= 0.5).map(f64::from).sum::<f64>() + 0.0
        })
    },
);
