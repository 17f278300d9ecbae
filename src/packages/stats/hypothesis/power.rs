//! The power of a test, or whichever quantity gives a wanted power.

use crate::eval::prelude::*;
use crate::numeric::distributions::{Distribution, NoncentralStudent, Normal, Student, Tail, normal_cdf};
use crate::numeric::optimise::brent::root_between;

type Quantities = [f64; 4];

/// Reads four quantities and the power, and finds the one that is `NULL` within its `range`. Vectors are recycled.
fn solve(
    args: &Args,
    names: [&str; 4],
    range: fn(usize, Quantities) -> (f64, f64),
    power: &dyn Fn(Quantities) -> f64,
) -> Result<Record> {
    let names = [names[0], names[1], names[2], names[3], "power"];
    let given = names.iter().map(|name| args.reals(name)).collect::<Result<Vec<_>>>()?;
    let [unknown] = (0..5).filter(|&at| given[at].is_empty()).collect::<Vec<_>>()[..] else {
        bail!(
            "exactly one of '{}', '{}', '{}', 'power', and '{}' must be NULL",
            names[0],
            names[1],
            names[2],
            names[3]
        );
    };
    let tolerance = args.real("tol")?;
    let case = |index: usize| {
        let value = |at: usize| given[at].get(index % given[at].len().max(1)).copied().unwrap_or(f64::NAN);
        let known: Quantities = std::array::from_fn(value);
        if unknown == 4 {
            return Ok(power(known));
        }
        let excess = |x: f64| power(std::array::from_fn(|at| if at == unknown { x } else { known[at] })) - value(4);
        let (low, high) = range(unknown, known);
        root_between(&excess, low, high, tolerance)
            .ok_or_else(|| Error::new(format!("no value of '{}' gives that power", names[unknown])))
    };
    let found =
        (0..given.iter().map(|values| values.len()).max().unwrap_or(0)).map(case).collect::<Result<Vec<f64>>>()?;
    Ok((0..5).map(|at| (names[at], Value::from(if at == unknown { &found[..] } else { &given[at][..] }))).collect())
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
