//! The power of a test, or whichever quantity gives a wanted power.

use crate::eval::prelude::*;
use crate::numeric::distributions::{
    Distribution, FisherF, NoncentralF, NoncentralStudent, Normal, Student, Tail, normal_cdf,
};
use crate::numeric::optimise::brent::root_between;

type Quantities = [f64; 4];

/// Reads some quantities and the power, and finds the one that is `NULL` within its `range`. Vectors are recycled.
fn solve<const N: usize>(
    args: &Args,
    names: [&str; N],
    range: fn(usize, [f64; N]) -> (f64, f64),
    power: &dyn Fn([f64; N]) -> f64,
) -> Result<Record> {
    let names = [&names[..], &["power"]].concat();
    let given = names.iter().map(|name| args.reals(name)).collect::<Result<Vec<_>>>()?;
    let [unknown] = (0..=N).filter(|&at| given[at].is_empty()).collect::<Vec<_>>()[..] else {
        bail!("exactly one of '{}', 'power', and '{}' must be NULL", names[..N - 1].join("', '"), names[N - 1]);
    };
    let tolerance = args.real("tol")?;
    let case = |index: usize| {
        let value = |at: usize| given[at].get(index % given[at].len().max(1)).copied().unwrap_or(f64::NAN);
        let known: [f64; N] = std::array::from_fn(value);
        if unknown == N {
            return Ok(power(known));
        }
        let excess = |x: f64| power(std::array::from_fn(|at| if at == unknown { x } else { known[at] })) - value(N);
        let (low, high) = range(unknown, known);
        root_between(&excess, low, high, tolerance)
            .ok_or_else(|| Error::new(format!("no value of '{}' gives that power", names[unknown])))
    };
    let found =
        (0..given.iter().map(|values| values.len()).max().unwrap_or(0)).map(case).collect::<Result<Vec<f64>>>()?;
    Ok((0..=N).map(|at| (names[at], Value::from(if at == unknown { &found[..] } else { &given[at][..] }))).collect())
}

const ANY_LEVEL: (f64, f64) = (1e-10, 1.0 - 1e-10);
const PER_GROUP: &str = "n is number in *each* group";

/// The number of sides, and whether rejection on the wrong side counts.
fn sides(args: &Args) -> Result<(f64, bool)> {
    Ok(if args.choice("alternative")? == "two.sided" { (2.0, args.flag("strict")?) } else { (1.0, false) })
}

declare!(
    builtin(
        "power.t.test",
        r#"n = NULL, delta = NULL, sd = 1, sig.level = 0.05, power = NULL, type = c("two.sample", "one.sample", "paired"), alternative = c("two.sided", "one.sided"), strict = FALSE, tol = .Machine$double.eps^0.25"#,
        power_t_test
    )
    .help("The power of a t test, or the sample size or effect for a given power.", "power.t.test(delta = 1, power = 0.9)")
);
fn power_t_test(_: &Interp, args: &mut Args) -> Result {
    let (sides, strict) = sides(args)?;
    let (samples, kind, note) = match args.choice("type")? {
        "two.sample" => (2.0, "Two-sample", Some(PER_GROUP)),
        "one.sample" => (1.0, "One-sample", None),
        _ => (1.0, "Paired", Some("n is number of *pairs*, sd is std.dev. of *differences* within pairs")),
    };
    let power = |[n, delta, sd, level]: Quantities| {
        let (df, effect) = ((n - 1.0).max(1e-7) * samples, if sides == 2.0 { delta.abs() } else { delta });
        let (critical, t) = (
            Student::new(df).quantile(level / sides, Tail::UPPER),
            NoncentralStudent { df, ncp: (n / samples).sqrt() * effect / sd },
        );
        t.survival(critical) + if strict { t.cdf(-critical) } else { 0.0 }
    };
    let range = |unknown: usize, [_, delta, sd, _]: Quantities| {
        [(2.0, 1e7), (1e-7 * sd, 1e7 * sd), (1e-7 * delta.abs(), 1e7 * delta.abs()), ANY_LEVEL][unknown]
    };
    let result =
        solve(args, ["n", "delta", "sd", "sig.level"], range, &power)?.with("alternative", args.choice("alternative")?);
    Ok(result.with("note", note).with("method", format!("{kind} t test power calculation")).class("power.htest"))
}

declare!(
    builtin(
        "power.prop.test",
        r#"n = NULL, p1 = NULL, p2 = NULL, sig.level = 0.05, power = NULL, alternative = c("two.sided", "one.sided"), strict = FALSE, tol = .Machine$double.eps^0.25"#,
        power_prop_test
    )
    .help("The power of a test of two proportions, or the sample size for a given power.", "power.prop.test(n = 50, p1 = 0.5, p2 = 0.75)")
);
fn power_prop_test(_: &Interp, args: &mut Args) -> Result {
    let (sides, strict) = sides(args)?;
    let power = |[n, p1, p2, level]: Quantities| {
        let critical =
            Normal::STANDARD.quantile(level / sides, Tail::UPPER) * ((p1 + p2) * (1.0 - 0.5 * (p1 + p2))).sqrt();
        let (signal, spread) = (n.sqrt() * (p1 - p2).abs(), (p1 * (1.0 - p1) + p2 * (1.0 - p2)).sqrt());
        normal_cdf((signal - critical) / spread) + if strict { normal_cdf(-(signal + critical) / spread) } else { 0.0 }
    };
    let range = |unknown: usize, [_, p1, p2, _]: Quantities| [(1.0, 1e7), (0.0, p2), (p1, 1.0), ANY_LEVEL][unknown];
    let result =
        solve(args, ["n", "p1", "p2", "sig.level"], range, &power)?.with("alternative", args.choice("alternative")?);
    Ok(result
        .with("note", PER_GROUP)
        .with("method", "Two-sample comparison of proportions power calculation")
        .class("power.htest"))
}

declare!(
    builtin(
        "power.anova.test",
        "groups = NULL, n = NULL, between.var = NULL, within.var = NULL, sig.level = 0.05, power = NULL, tol = .Machine$double.eps^0.25",
        power_anova_test
    )
    .help(
        "The power of a balanced one-way F test, or the group size for a given power.",
        "power.anova.test(groups = 4, between.var = 1, within.var = 3, power = 0.8)"
    )
);
fn power_anova_test(_: &Interp, args: &mut Args) -> Result {
    let power = |[groups, n, between, within, level]: [f64; 5]| {
        let central = FisherF { df1: groups - 1.0, df2: (n - 1.0) * groups };
        let shifted = NoncentralF { central, ncp: (groups - 1.0) * n * between / within };
        if shifted.is_valid() { shifted.survival(central.quantile(level, Tail::UPPER)) } else { f64::NAN }
    };
    let range = |unknown: usize, [_, _, between, within, _]: [f64; 5]| {
        [(2.0, 100.0), (2.0, 1e5), (1e-7 * within, 1e7 * within), (1e-7 * between, 1e7 * between), ANY_LEVEL][unknown]
    };
    Ok(solve(args, ["groups", "n", "between.var", "within.var", "sig.level"], range, &power)?
        .with("note", "n is number in each group")
        .with("method", "Balanced one-way analysis of variance power calculation")
        .class("power.htest"))
}
