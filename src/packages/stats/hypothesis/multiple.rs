//! Adjusting p-values for multiple comparisons, and comparing every pair of groups.

use super::printing::text_of;
use super::samples::*;
use crate::eval::prelude::*;
use crate::numeric::check_interrupt;
use crate::numeric::descriptive::variance;
use crate::numeric::distributions::Student;
use crate::numeric::sorting::order;
use crate::numeric::summation::mean;

const METHODS: [&str; 8] = ["holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none"];

/// Adjusts the values that are not missing, as the smallest of `count` p-values; by default there are no others.
fn adjust(all: &mut [f64], method: &str, count: Option<usize>) -> Result<()> {
    let places: Vec<usize> = order(all).into_iter().filter(|&at| !all[at].is_nan()).collect();
    let (mut p, count) = (places.iter().map(|&at| all[at]).collect::<Vec<_>>(), count.unwrap_or(places.len()));
    if count < p.len() {
        bail!("n >= lp is not TRUE");
    }
    let (n, harmonic) = (count as f64, if method == "BY" { (1..=count).map(|k| 1.0 / k as f64).sum() } else { 1.0 });
    let factor = |rank: usize| {
        if matches!(method, "holm" | "hochberg") { n - rank as f64 } else { harmonic * n / (rank + 1) as f64 }
    };
    match method {
        "none" => return Ok(()),
        "bonferroni" => p.iter_mut().for_each(|p| *p *= n),
        "hommel" => p = hommel(&p, count)?,
        "holm" => (0..p.len())
            .for_each(|rank| p[rank] = (factor(rank) * p[rank]).max(if rank > 0 { p[rank - 1] } else { 0.0 })),
        _ => (0..p.len())
            .rev()
            .for_each(|rank| p[rank] = (factor(rank) * p[rank]).min(p.get(rank + 1).copied().unwrap_or(1.0))),
    }
    places.iter().zip(p).for_each(|(&at, adjusted)| all[at] = adjusted.min(1.0));
    Ok(())
}

/// For each ascending p-value, the largest Simes p-value of any set that holds it (Wright 1992).
fn hommel(ascending: &[f64], count: usize) -> Result<Vec<f64>> {
    let mut adjusted = ascending.to_vec();
    for size in 2..=count {
        check_interrupt()?;
        let largest = (2..=size)
            .map(|rank| ascending.get(count - size + rank - 1).unwrap_or(&1.0) / rank as f64)
            .fold(1.0, f64::min);
        for (rank, adjusted) in adjusted.iter_mut().enumerate() {
            *adjusted = adjusted.max(size as f64 * ascending[rank.min(count - size)].min(largest));
        }
    }
    Ok(adjusted)
}

declare!(
    constant("p.adjust.methods", || METHODS.into()).help("The methods of p.adjust.", "p.adjust.methods"),
    builtin("p.adjust", "p, method = p.adjust.methods, n = length(p)", p_adjust)
        .help("Adjusts p-values for multiple comparisons.", r#"p.adjust(c(0.01, 0.02, 0.04), "BH")"#),
);
fn p_adjust(_: &Interp, args: &mut Args) -> Result {
    let mut p = args.reals("p")?.into_owned();
    adjust(&mut p, args.choice_of("method", &METHODS)?, args.has("n").then(|| args.count("n")).transpose()?)?;
    Ok(Value::from(p).with_names(args.value("p")?.names_value()))
}

type Comparison<'a> = &'a mut dyn FnMut(&[f64], &[f64]) -> Result<f64>;

/// The lower triangle of adjusted p-values.
fn compare_pairs(args: &Args, groups: &Groups, compare: Comparison) -> Result {
    let Some(size) = groups.levels.len().checked_sub(1).filter(|&size| size > 0) else {
        bail!("'g' must have at least 2 levels")
    };
    let mut table = vec![NA_REAL; check_length::<f64>((size as f64).powi(2))?];
    for (row, column) in (0..size).flat_map(|column| (column..size).map(move |row| (row, column))) {
        table[column * size + row] = compare(&groups.samples[row + 1], &groups.samples[column])?;
    }
    adjust(&mut table, args.choice_of("p.adjust.method", &METHODS)?, None)?;
    Ok(Value::matrix(table, size, size).with_dimnames(&groups.levels[1..], &groups.levels[..size]))
}

fn pairwise_result(args: &Args, method: &str, table: Value) -> Result {
    let test =
        Record::new().with("method", method).with("data.name", data_name(args, &["x", "g"])).with("p.value", table);
    Ok(test.with("p.adjust.method", args.choice_of("p.adjust.method", &METHODS)?).class("pairwise.htest"))
}

fn run_test(r: &Interp, args: &Args, test: &str, samples: [&[f64]; 2], options: &[Arg]) -> Result {
    let data = samples.map(|sample| Arg::new(sample).written_as(Value::symbol("x")));
    r.call(test, data.into_iter().chain(options.iter().chain(args.dots()).cloned()))
}

fn p_value_of(test: &Value) -> f64 {
    test.field("p.value").and_then(Value::as_real).unwrap_or(NA_REAL)
}

/// Missing values would put the members of pairs out of step.
fn groups_of(r: &Interp, args: &Args) -> Result<Groups> {
    if args.flag("paired")? && args.reals("x")?.iter().any(|x| x.is_nan()) {
        bail!("'x' has missing values: drop the incomplete pairs first");
    }
    Groups::split(r, args.value("x")?, args.value("g")?)
}

declare!(
    builtin(
        "pairwise.t.test",
        r#"x, g, p.adjust.method = p.adjust.methods, pool.sd = !paired, paired = FALSE, alternative = c("two.sided", "less", "greater"), ..."#,
        pairwise_t_test
    )
    .help("t tests between all pairs of groups, with adjusted p-values.", "pairwise.t.test(PlantGrowth$weight, PlantGrowth$group)")
);
fn pairwise_t_test(r: &Interp, args: &mut Args) -> Result {
    let (groups, alternative, paired) = (groups_of(r, args)?, Alternative::of(args)?, args.flag("paired")?);
    if !args.flag("pool.sd")? {
        let options = [Arg::named("paired", paired), Arg::named("alternative", alternative.name())];
        let table =
            compare_pairs(args, &groups, &mut |x, y| Ok(p_value_of(&run_test(r, args, "t.test", [x, y], &options)?)))?;
        return pairwise_result(args, if paired { "paired t tests" } else { "t tests with non-pooled SD" }, table);
    } else if paired {
        bail!("pooling of SD is incompatible with paired tests");
    }
    let df: f64 = groups.samples.iter().map(|x| x.len() as f64 - 1.0).sum();
    let pooled =
        groups.samples.iter().filter(|x| x.len() > 1).map(|x| (x.len() as f64 - 1.0) * variance(x)).sum::<f64>() / df;
    let table = compare_pairs(args, &groups, &mut |x, y| {
        let t = (mean(x) - mean(y)) / (pooled * (1.0 / x.len() as f64 + 1.0 / y.len() as f64)).sqrt();
        Ok(alternative.continuous_p_value(&Student::new(df), t))
    })?;
    pairwise_result(args, "t tests with pooled SD", table)
}

declare!(
    builtin(
        "pairwise.wilcox.test",
        "x, g, p.adjust.method = p.adjust.methods, paired = FALSE, ...",
        pairwise_wilcox_test
    )
    .help("Wilcoxon tests between all pairs of groups.", "pairwise.wilcox.test(iris$Sepal.Width, iris$Species)")
);
fn pairwise_wilcox_test(r: &Interp, args: &mut Args) -> Result {
    let (options, mut first) = ([Arg::named("paired", args.flag("paired")?)], None);
    let table = compare_pairs(args, &groups_of(r, args)?, &mut |x, y| {
        let test = run_test(r, args, "wilcox.test", [x, y], &options)?;
        first.get_or_insert_with(|| test.clone());
        Ok(p_value_of(&test))
    })?;
    pairwise_result(args, &text_of(&first.into(), "method")?, table)
}

declare!(builtin("pairwise.prop.test", "x, n, p.adjust.method = p.adjust.methods, ...", pairwise_prop_test).help(
    "Tests of equal proportions between all pairs of groups.",
    "pairwise.prop.test(c(15, 25, 30), c(50, 50, 50))"
));
fn pairwise_prop_test(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let (counts, size) = (x.reals()?, x.nrow());
    let trials = match x.matrix_dim() {
        Some((_, 2)) => (0..size).map(|row| counts[row] + counts[size + row]).collect(),
        None if args.value("n")?.len() == x.len() => args.reals("n")?.into_owned(),
        _ => bail!("'x' must have 2 columns, or the same length as 'n'"),
    };
    let labels = if x.is_matrix() { x.dimnames_at(0) } else { x.names_value() };
    let groups = Groups {
        levels: labels.map_or_else(|| (1..=size).map(Text::from).collect(), |labels| labels.strings().to_vec()),
        samples: counts.iter().zip(trials).map(|(&events, trials)| vec![events, trials]).collect(),
    };
    let table = compare_pairs(args, &groups, &mut |a, b| {
        Ok(p_value_of(&run_test(r, args, "prop.test", [&[a[0], b[0]], &[a[1], b[1]]], &[])?))
    })?;
    let mut result = pairwise_result(args, "Pairwise comparison of proportions", table)?;
    if !x.is_matrix() {
        change(&mut result, "data.name", |_| format!("{} out of {}", args.label("x"), args.label("n")).into());
    }
    Ok(result)
}
