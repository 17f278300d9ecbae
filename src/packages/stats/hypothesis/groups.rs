//! Tests that compare several groups: their locations or their spreads.

use super::samples::*;
use crate::eval::prelude::*;
use crate::numeric::descriptive::{Ranks, median, variance};
use crate::numeric::distributions::{Distribution, FisherF, normal_quantile};
use crate::numeric::summation::mean;

/// The samples in a list `x`, or in `x` split by `g`, and what to call them.
fn samples_of(r: &Interp, args: &Args) -> Result<(Vec<Vec<f64>>, String)> {
    let x = args.value("x")?;
    if !x.is_list() {
        let samples = Groups::split(r, x, args.value("g")?)?.samples;
        if samples.len() < 2 {
            bail!("all observations are in the same group");
        }
        return Ok((samples, data_name(args, &["x", "g"])));
    } else if x.len() < 2 {
        bail!("'x' must be a list with at least 2 elements");
    } else if args.has("g") {
        warn("'x' is a list, so ignoring argument 'g'");
    }
    let sample = |item: &Value| Ok(item.reals()?.iter().copied().filter(|x| !x.is_nan()).collect());
    let samples = x.items().iter().map(sample).collect::<Result<Vec<Vec<f64>>>>()?;
    if samples.iter().any(Vec::is_empty) {
        bail!("all groups must contain data");
    }
    Ok((samples, args.label("x")))
}

/// The sum of squares between groups over the variance of all `scores`, which follow the order of the samples.
fn separation(scores: &[f64], samples: &[Vec<f64>]) -> f64 {
    let (overall, mut start) = (mean(scores), 0);
    let between = samples.iter().map(|sample| {
        start += sample.len();
        sample.len() as f64 * (mean(&scores[start - sample.len()..start]) - overall).powi(2)
    });
    between.sum::<f64>() / variance(scores)
}

declare!(
    builtin("kruskal.test", "x, g, ...", kruskal_test)
        .generic()
        .help("The Kruskal-Wallis rank test of equal locations.", "kruskal.test(weight ~ group, PlantGrowth)"),
    builtin("bartlett.test", "x, g, ...", bartlett_test)
        .generic()
        .help("Bartlett's test of equal variances.", "bartlett.test(count ~ spray, InsectSprays)"),
    builtin("fligner.test", "x, g, ...", fligner_test)
        .generic()
        .help("The Fligner-Killeen rank test of equal variances.", "fligner.test(count ~ spray, InsectSprays)"),
    builtin("kruskal.test.formula", FORMULA_FORMALS, by_group)
        .also("bartlett.test.formula fligner.test.formula")
        .lazy("subset"),
);

fn by_group(r: &Interp, args: &mut Args) -> Result {
    let frame = frame_of(r, args, args.value("formula")?)?;
    if !frame.terms.has_response || frame.columns.len() != 2 {
        bail!("'formula' should be of the form response ~ group");
    }
    run_default(r, args, frame.columns, Vec::new(), joined(&frame.names, " by "))
}

fn kruskal_test(r: &Interp, args: &mut Args) -> Result {
    let (samples, name) = samples_of(r, args)?;
    let statistic = separation(&Ranks::of(&samples.concat()).ranks, &samples);
    let test = chi_squared_test("Kruskal-Wallis chi-squared", statistic, samples.len() - 1);
    Ok(test.with("method", "Kruskal-Wallis rank sum test").with("data.name", name).class("htest"))
}

fn fligner_test(r: &Interp, args: &mut Args) -> Result {
    let (samples, name) = samples_of(r, args)?;
    let centred = samples.iter().map(|sample| (sample, median(sample)));
    let distances: Vec<f64> =
        centred.flat_map(|(sample, centre)| sample.iter().map(move |x| (x - centre).abs())).collect();
    let score = |rank: &f64| normal_quantile(0.5 * (1.0 + rank / (distances.len() as f64 + 1.0)));
    let scores: Vec<f64> = Ranks::of(&distances).ranks.iter().map(score).collect();
    let test = chi_squared_test("Fligner-Killeen:med chi-squared", separation(&scores, &samples), samples.len() - 1);
    Ok(test.with("method", "Fligner-Killeen test of homogeneity of variances").with("data.name", name).class("htest"))
}

fn bartlett_test(r: &Interp, args: &mut Args) -> Result {
    let (samples, name) = samples_of(r, args)?;
    if samples.iter().any(|sample| sample.len() < 2) {
        bail!("there must be at least 2 observations in each group");
    }
    let total =
        |term: fn(f64, f64) -> f64| samples.iter().map(|x| term(x.len() as f64 - 1.0, variance(x))).sum::<f64>();
    let df = total(|df, _| df);
    let excess = df * (total(|df, variance| df * variance) / df).ln() - total(|df, variance| df * variance.ln());
    let correction = 1.0 + (total(|df, _| 1.0 / df) - 1.0 / df) / (3.0 * (samples.len() - 1) as f64);
    let test = chi_squared_test("Bartlett's K-squared", excess / correction, samples.len() - 1);
    Ok(test.with("data.name", name).with("method", "Bartlett test of homogeneity of variances").class("htest"))
}

declare!(
    builtin("oneway.test", "formula, data, subset, na.action, var.equal = FALSE", oneway_test).lazy("subset").help(
        "Tests for equal means, by default with Welch's allowance for unequal variances.",
        "oneway.test(weight ~ group, PlantGrowth)"
    )
);
fn oneway_test(r: &Interp, args: &mut Args) -> Result {
    let frame = frame_of(r, args, args.value("formula")?)?;
    let Some((response, factors)) =
        frame.columns.split_first().filter(|(_, rest)| frame.terms.has_response && !rest.is_empty())
    else {
        bail!("'formula' missing or incorrect");
    };
    let group = if let [only] = factors { only.clone() } else { r.call("interaction", factors.iter().map(Arg::new))? };
    let samples = Groups::split(r, response, &group)?.samples;
    if samples.len() < 2 {
        bail!("not enough groups");
    } else if samples.iter().any(|sample| sample.len() < 2) {
        bail!("not enough observations");
    }
    let (k, pooled) = (samples.len() as f64, args.flag("var.equal")?);
    let total = |term: &dyn Fn(&[f64], f64) -> f64| samples.iter().map(|x| term(x, x.len() as f64)).sum::<f64>();
    let weight = |x: &[f64], n: f64| if pooled { n } else { n / variance(x) };
    let all_weight = total(&weight);
    let centre = total(&|x, n| weight(x, n) * mean(x)) / all_weight;
    let between = total(&|x, n| weight(x, n) * (mean(x) - centre).powi(2)) / (k - 1.0);
    let (statistic, df2) = if pooled {
        (between * (all_weight - k) / total(&|x, n| (n - 1.0) * variance(x)), all_weight - k)
    } else {
        let imbalance = total(&|x, n| (1.0 - weight(x, n) / all_weight).powi(2) / (n - 1.0)) / (k * k - 1.0);
        (between / (1.0 + 2.0 * (k - 2.0) * imbalance), 1.0 / (3.0 * imbalance))
    };
    let sides = args.value("formula")?.as_call().map_or(&[][..], |formula| &formula.args[..]);
    Ok(Record::new()
        .with("statistic", named("F", statistic))
        .with("parameter", Value::from([k - 1.0, df2]).with_names(["num df", "denom df"]))
        .with("p.value", FisherF { df1: k - 1.0, df2 }.survival(statistic))
        .with(
            "method",
            format!("One-way analysis of means{}", if pooled { "" } else { " (not assuming equal variances)" }),
        )
        .with("data.name", sides.iter().map(|side| side.value.deparsed()).collect::<Vec<_>>().join(" and "))
        .class("htest"))
}

declare!(
    builtin("friedman.test", "y, groups, blocks, ...", friedman_test)
        .generic()
        .help("Friedman's rank test for treatments (columns) within blocks (rows).", "friedman.test(as.matrix(trees))"),
    builtin("friedman.test.formula", FORMULA_FORMALS, friedman_formula).lazy("subset"),
);
fn friedman_test(r: &Interp, args: &mut Args) -> Result {
    let y = args.value("y")?;
    let table = if y.is_matrix() {
        y.clone()
    } else {
        let layout = Value::list([
            r.call("factor", args![args.value("blocks")?])?,
            r.call("factor", args![args.value("groups")?])?,
        ]);
        let table = r.call("tapply", args![y, layout, "c"])?;
        if table.len() != y.len() || table.is_list() {
            bail!("not an unreplicated complete block design");
        }
        table
    };
    let (values, treatments) = (table.reals()?, table.ncol());
    let (mut excesses, mut squares) = (vec![0.0; treatments], 0.0);
    let blocks =
        (0..table.nrow()).map(|row| values.iter().skip(row).step_by(table.nrow()).copied().collect::<Vec<_>>());
    for block in blocks.filter(|block| !block.iter().any(|x| x.is_nan())) {
        for (excess, rank) in excesses.iter_mut().zip(Ranks::of(&block).ranks) {
            let centred = rank - 0.5 * (treatments as f64 + 1.0);
            (*excess, squares) = (*excess + centred, squares + centred * centred);
        }
    }
    let df = treatments.saturating_sub(1);
    let statistic = df as f64 * excesses.iter().map(|excess| excess * excess).sum::<f64>() / squares;
    let name = if y.is_matrix() {
        args.label("y")
    } else {
        format!("{}, {}", args.label("y"), data_name(args, &["groups", "blocks"]))
    };
    Ok(chi_squared_test("Friedman chi-squared", statistic, df)
        .with("method", "Friedman rank sum test")
        .with("data.name", name)
        .class("htest"))
}

fn friedman_formula(r: &Interp, args: &mut Args) -> Result {
    let formula = args.value("formula")?;
    let parts = formula.call_args("~").and_then(|sides| Some((sides.first()?, sides.get(1)?.value.call_args("|")?)));
    let Some((response, factors)) = parts else { bail!("incorrect specification for 'formula'") };
    let sum = Value::call("+", factors.iter().map(|factor| factor.value.clone()));
    let frame = frame_of(
        r,
        args,
        &Value::call("~", [response.value.clone(), sum]).with_attributes(formula.attributes().clone()),
    )?;
    run_default(r, args, frame.columns, Vec::new(), joined(&frame.names, " and "))
}
