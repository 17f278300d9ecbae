//! Quantile-quantile plots.

use super::Options;
use crate::eval::prelude::*;
use crate::numeric::descriptive::{even_grid, quantiles};

declare!(
    builtin(
        "qqnorm",
        "y, ylim, main = \"Normal Q-Q Plot\", xlab = \"Theoretical Quantiles\", ylab = \"Sample Quantiles\", \
         plot.it = TRUE, datax = FALSE, ...",
        qqnorm
    )
    .generic()
    .invisible()
    .help("Plots a sample against the quantiles of the normal distribution.", "qqnorm(precip); qqline(precip)"),
    builtin("qqline", "y, datax = FALSE, distribution = qnorm, probs = c(0.25, 0.75), qtype = 7, ...", qqline)
        .invisible()
        .help("Adds the line through the quartiles to a Q-Q plot.", "qqnorm(precip); qqline(precip, col = 2)"),
    builtin("qqplot", "x, y, plot.it = TRUE, xlab, ylab, ..., conf.level = NULL, conf.args", qqplot)
        .lacks("conf.level conf.args")
        .invisible()
        .help("Plots the quantiles of two samples against each other.", "qqplot(cars$speed, precip)"),
);
fn qqnorm(r: &Interp, args: &mut Args) -> Result {
    let sample = args.value("y")?;
    let values = sample.reals()?;
    let mut order: Vec<usize> = (0..values.len()).filter(|&at| !values[at].is_nan()).collect();
    if order.is_empty() {
        bail!("y is empty or has only NAs");
    }
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let scores = r.call("qnorm", args![r.call("ppoints", args![order.len()])?])?;
    let mut expected = vec![NA_REAL; values.len()];
    order.iter().zip(scores.reals()?.iter()).for_each(|(&at, &score)| expected[at] = score);
    let (mut sides, mut names) = ([expected.into(), sample.clone()], [("xlab", "xlim"), ("ylab", "ylim")]);
    if args.flag("datax")? {
        sides.reverse();
        names.reverse();
    }
    let options = Options::dots(args).with("main", args.value("main")?).with(names[0].0, args.value("xlab")?);
    let (options, [x, y]) = (options.with(names[1].0, args.value("ylab")?).or(names[1].1, args.given("ylim")), sides);
    if args.flag("plot.it")? {
        options.call(r, "plot", args![x.reals()?.into_owned(), y.reals()?.into_owned()])?;
    }
    Ok(Record::new().with("x", x).with("y", y).build())
}

fn known(sample: &Value) -> Result<Vec<f64>> {
    Ok(sample.reals()?.iter().copied().filter(|value| !value.is_nan()).collect())
}

fn qqline(r: &Interp, args: &mut Args) -> Result {
    let (probabilities, definition) = (args.reals("probs")?, args.count("qtype")?);
    if !probabilities.iter().all(|share| (0.0..=1.0).contains(share)) || !(1..=9).contains(&definition) {
        bail!("invalid 'probs' or 'qtype'");
    }
    let expected = r.apply(&args.function("distribution")?, args![&probabilities[..]])?.into_reals()?;
    let sample = known(args.value("y")?)?;
    if sample.is_empty() {
        bail!("y is empty or has only NAs");
    }
    let observed = quantiles(&sample, &probabilities, definition);
    let (x, y) = if args.flag("datax")? { (observed, expected) } else { (expected, observed) };
    let (&[x0, x1], &[y0, y1]) = (&x[..], &y[..]) else { bail!("length(probs) == 2 is not TRUE") };
    let slope = (y1 - y0) / (x1 - x0);
    Options::dots(args).call(r, "abline", args![y0 - slope * x0, slope])
}

fn qqplot(r: &Interp, args: &mut Args) -> Result {
    let (x, y) = (r.call("sort", args![args.value("x")?])?, r.call("sort", args![args.value("y")?])?);
    let count = x.len().min(y.len());
    let thinned = |sorted: Value| -> Result {
        if sorted.len() == count {
            return Ok(sorted);
        }
        let values = sorted.reals()?;
        let between = |place: f64| {
            values[place as usize] + place.fract() * (values[place.ceil() as usize] - values[place as usize])
        };
        Ok(even_grid(0.0, values.len() as f64 - 1.0, count).into_iter().map(between).collect())
    };
    let (x, y) = (thinned(x)?, thinned(y)?);
    let options = Options::all(args).without("x y plot.it").or("xlab", args.label("x")).or("ylab", args.label("y"));
    if args.flag("plot.it")? {
        options.call(r, "plot", args![&x, &y])?;
    }
    Ok(Record::new().with("x", x).with("y", y).build())
}
