//! Student's and Welch's t tests, and the F test of two variances.

use super::samples::*;
use crate::eval::prelude::*;
use crate::numeric::descriptive::variance;
use crate::numeric::distributions::{Distribution, FisherF, Student};
use crate::numeric::summation::mean;
use crate::packages::modelling::number_in;

/// The standard error of a mean or a difference of means, and its degrees of freedom.
fn standard_error(x: &[f64], y: Option<&[f64]>, pooled: bool) -> Result<(f64, f64)> {
    let least = if pooled && y.is_some() { 1 } else { 2 };
    let m = x.len() as f64;
    if x.len() < least {
        bail!("not enough 'x' observations");
    }
    let Some(y) = y else { return Ok(((variance(x) / m).sqrt(), m - 1.0)) };
    let n = y.len() as f64;
    if y.len() < least {
        bail!("not enough 'y' observations");
    } else if m + n < 3.0 {
        bail!("not enough observations");
    } else if pooled {
        let squares =
            |sample: &[f64]| if sample.len() > 1 { (sample.len() - 1) as f64 * variance(sample) } else { 0.0 };
        return Ok((((squares(x) + squares(y)) / (m + n - 2.0) * (1.0 / m + 1.0 / n)).sqrt(), m + n - 2.0));
    }
    let (of_x, of_y) = (variance(x) / m, variance(y) / n);
    Ok(((of_x + of_y).sqrt(), (of_x + of_y).powi(2) / (of_x * of_x / (m - 1.0) + of_y * of_y / (n - 1.0))))
}

declare!(
    builtin(
        "t.test",
        r#"x, y = NULL, alternative = c("two.sided", "less", "greater"), mu = 0, paired = FALSE, var.equal = FALSE, conf.level = 0.95, ..."#,
        t_test
    )
    .generic()
    .help("Tests one mean, or the difference of two.", "t.test(extra ~ group, data = sleep)"),
    builtin("t.test.formula", FORMULA_FORMALS, t_test_formula).lazy("subset"),
);
fn t_test(_: &Interp, args: &mut Args) -> Result {
    let (alternative, level, null) = (Alternative::of(args)?, confidence_level(args)?, args.real("mu")?);
    let ((x, y), pooled) = (one_or_two_samples(args)?, args.flag("var.equal")?);
    let (error, df) = standard_error(&x, y.as_deref(), pooled)?;
    let means = [mean(&x), y.as_deref().map_or(0.0, mean)];
    if error < 10.0 * f64::EPSILON * means[0].abs().max(means[1].abs()) {
        bail!("data are essentially constant");
    }
    let both = || Value::from(means).with_names(["mean of x", "mean of y"]);
    let (method, subject, estimate) = match y {
        None if args.flag("paired")? => ("Paired t-test", "mean difference", named("mean difference", means[0])),
        None => ("One Sample t-test", "mean", named("mean of x", means[0])),
        Some(_) if pooled => (" Two Sample t-test", "difference in means", both()),
        Some(_) => ("Welch Two Sample t-test", "difference in means", both()),
    };
    let (t, student) = ((means[0] - means[1] - null) / error, Student::new(df));
    Ok(Record::new()
        .with("statistic", named("t", t))
        .with("parameter", named("df", df))
        .with("p.value", alternative.continuous_p_value(&student, t))
        .with(
            "conf.int",
            alternative.interval(level, ANY_NUMBER, &|risk, tail| null + (t + student.quantile(risk, tail)) * error),
        )
        .with("estimate", estimate)
        .with("null.value", named(subject, null))
        .with("stderr", error)
        .with("alternative", alternative.name())
        .with("method", method)
        .with("data.name", data_name(args, &["x", "y"]))
        .class("htest"))
}

fn t_test_formula(r: &Interp, args: &mut Args) -> Result {
    let (mut test, levels) = two_sample_formula(r, args)?;
    if let [first, second] = &levels[..] {
        change(&mut test, "estimate", |means| {
            means.with_names([first, second].map(|level| format!("mean in group {level}")))
        });
        change(&mut test, "null.value", |null| {
            null.with_names(format!("difference in means between group {first} and group {second}"))
        });
    }
    Ok(test)
}

/// The variance of a sample or of the residuals of a linear model, and its degrees of freedom.
fn variance_estimate(r: &Interp, args: &Args, name: &str) -> Result<(f64, f64)> {
    let source = args.value(name)?;
    if source.inherits("lm") {
        let df = number_in(source, "df.residual")?;
        return Ok((r.call("deviance", args![source])?.real_or_na() / df, df));
    }
    let sample: Vec<f64> = numeric(args, name)?.into_iter().filter(|x| x.is_finite()).collect();
    if sample.len() < 2 {
        bail!("not enough '{name}' observations");
    }
    Ok((variance(&sample), sample.len() as f64 - 1.0))
}

declare!(
    builtin(
        "var.test",
        r#"x, y, ratio = 1, alternative = c("two.sided", "less", "greater"), conf.level = 0.95, ..."#,
        var_test
    )
    .generic()
    .help("The F test of the ratio of two variances.", "var.test(extra ~ group, data = sleep)")
);
fn var_test(r: &Interp, args: &mut Args) -> Result {
    let (alternative, level, null) = (Alternative::of(args)?, confidence_level(args)?, args.real("ratio")?);
    if null <= 0.0 {
        bail!("'ratio' must be a single positive number");
    }
    let ((above, df1), (below, df2)) = (variance_estimate(r, args, "x")?, variance_estimate(r, args, "y")?);
    let (ratio, fisher) = (above / below, FisherF { df1, df2 });
    Ok(Record::new()
        .with("statistic", named("F", ratio / null))
        .with("parameter", Value::from([df1 as i32, df2 as i32]).with_names(["num df", "denom df"]))
        .with("p.value", alternative.continuous_p_value(&fisher, ratio / null))
        .with(
            "conf.int",
            alternative
                .interval(level, (0.0, f64::INFINITY), &|risk, tail| ratio / fisher.quantile(risk, tail.opposite())),
        )
        .with("estimate", named("ratio of variances", ratio))
        .with("null.value", named("ratio of variances", null))
        .with("alternative", alternative.name())
        .with("method", "F test to compare two variances")
        .with("data.name", data_name(args, &["x", "y"]))
        .class("htest"))
}
