//! The profile likelihood of a power or a shifted log of the response: Box and Cox (1964), JRSS B 26.

use crate::eval::prelude::*;
use crate::numeric::descriptive::extremes;
use crate::numeric::distributions::normal_quantile;
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Problem};
use crate::numeric::linalg::dot;
use crate::numeric::summation::mean;
use crate::packages::modelling::{Model, Request};

declare!(
    builtin(
        "boxcox",
        r#"object, lambda = seq(-2, 2, 1/10), plotit = TRUE, interp = plotit && length(lambda) < 100, eps = 1/50,
           xlab = expression(lambda), ylab = "log-Likelihood", ..., data, subset, weights, na.action"#,
        box_cox
    )
    .lazy("subset weights")
    .help("The likelihood of each power of the response.", "boxcox(Volume ~ log(Girth), data = trees)"),
    builtin(
        "logtrans",
        r#"object, ..., alpha = seq(0.5, 6, by = 0.25) - min(y), plotit = TRUE, interp, xlab = "alpha",
           ylab = "log Likelihood", data, subset, weights, na.action"#,
        box_cox
    )
    .lazy("subset weights")
    .help("The likelihood of each shift in log(y + alpha).", "logtrans(Days ~ Age, data = quine)"),
);
fn box_cox(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&[])?;
    let model = match args.value("object")? {
        fit if fit.inherits("lm") => Model::of_fit(r, fit)?,
        formula => Model::new(r, formula, Request::from_args(args)?)?,
    };
    let name = if args.name() == "boxcox" { "lambda" } else { "alpha" };
    let given = if name == "alpha" && !args.has(name) {
        let least = extremes(&model.numeric_response()?).0;
        (2..=24).map(|quarters| f64::from(quarters) / 4.0 - least).collect()
    } else {
        args.value(name)?.clone()
    };
    let grid = given.reals()?;
    if grid.is_empty() || !grid.iter().all(|point| point.is_finite()) {
        bail!("'{name}' must be one or more finite numbers");
    }
    let heights = match name {
        "lambda" => log_likelihoods(&model, 0.0, &grid)?,
        _ => grid.iter().map(|&shift| shifted_likelihood(&model, shift)).collect::<Result<_>>()?,
    };
    let mut profile = Record::new().with("x", &given).with("y", heights).build();
    if args.given("interp").map_or(args.flag("plotit")? && grid.len() < 100, Value::is_true) {
        profile = r.call("spline", args![profile, "n" => 100])?;
    }
    if !args.flag("plotit")? {
        return if name == "alpha" { args.invisibly(profile) } else { Ok(profile) };
    }
    draw(r, args, &profile.require("x")?.reals()?, &profile.require("y")?.reals()?)?;
    args.invisibly(profile)
}

fn log_likelihoods(model: &Model, shift: f64, powers: &[f64]) -> Result<Vec<f64>> {
    let response = Vec::from_iter(model.numeric_response()?.iter().map(|value| value + shift));
    if response.len() != model.x.rows || model.offset.is_some() {
        bail!("boxcox needs a model with one response and no offset");
    } else if response.iter().any(|&value| value <= 0.0) {
        bail!("response variable must be positive");
    }
    let weights = model.weights.clone().unwrap_or_else(|| vec![1.0; response.len()]);
    let used = response.iter().zip(&weights).filter(|(_, weight)| **weight > 0.0);
    let (logs, roots): (Vec<f64>, Vec<f64>) = used.map(|(value, weight)| (value.ln(), weight.sqrt())).unzip();
    let qr = Problem { design: &model.x.blocks(), response: &response, weights: Some(&weights) }
        .decompose(DEFAULT_TOLERANCE);
    // In units of the geometric mean the Jacobian is one.
    let centre = mean(&logs);
    let at = |&power: &f64| {
        let transform = |log: f64| if power == 0.0 { log } else { (power * log).exp_m1() / power };
        let mut residuals: Vec<f64> =
            logs.iter().zip(&roots).map(|(log, root)| root * transform(log - centre)).collect();
        qr.residuals(&mut residuals);
        -(logs.len() as f64) / 2.0 * dot(&residuals, &residuals).ln()
    };
    Ok(powers.iter().map(at).collect())
}

/// The likelihood of `log(y + shift)`, with its Jacobian.
fn shifted_likelihood(model: &Model, shift: f64) -> Result<f64> {
    let jacobian: f64 = model.numeric_response()?.iter().map(|value| (value + shift).ln()).sum();
    Ok(log_likelihoods(model, shift, &[0.0])?[0] - jacobian)
}

/// The curve, with its peak and its 95% interval marked.
fn draw(r: &Interp, args: &Args, powers: &[f64], heights: &[f64]) -> Result<()> {
    let (lowest, peak) = extremes(heights);
    let level = peak - normal_quantile(0.975).powi(2) / 2.0;
    let labels = args!["xlab" => args.value("xlab")?, "ylab" => args.value("ylab")?];
    r.call(
        "plot",
        args![powers, heights, "type" => "l", "ylim" => [lowest.min(level), peak]].into_iter().chain(labels),
    )?;
    let corners = r.call("par", args!["usr"])?.into_reals()?;
    r.call("abline", args!["h" => level, "lty" => 3])?;
    r.call("text", args![corners[0], level, " 95%", "adj" => [0.0, -0.4]])?;
    for at in 1..heights.len() {
        let (before, after) = (heights[at - 1] - level, heights[at] - level);
        let crossing =
            (before * after < 0.0).then(|| powers[at - 1] + (powers[at] - powers[at - 1]) * before / (before - after));
        let summit = (heights[at] == peak && at + 1 < heights.len()).then_some((powers[at], peak));
        for (power, height) in crossing.map(|power| (power, level)).into_iter().chain(summit) {
            r.call("segments", args![power, corners[2], power, height, "lty" => 3])?;
        }
    }
    Ok(())
}
