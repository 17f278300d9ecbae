//! `factanal`, and the rotations `varimax` and `promax`.

use super::covariance::correlation_of;
use super::observations::{Observations, numbered};
use super::prcomp::padded;
use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::factor_analysis::{FactorModel, Problem, conventional_order, inverse, promax, varimax};
use crate::numeric::linalg::{Matrix, View as MatrixView, dot, gram};
use crate::numeric::rounding::{round, signif};
use crate::packages::base::printing::with_first;

declare!(
    builtin(
        "factanal",
        "x, factors, data = NULL, covmat = NULL, n.obs = NA, subset, na.action, start = NULL, \
         scores = c(\"none\", \"regression\", \"Bartlett\"), rotation = \"varimax\", control = NULL, lower = 0.005, ...",
        factanal
    )
    .lazy("subset")
    .lacks("control")
    .help("Factor analysis by maximum likelihood.", "factanal(mtcars[1:6], 2)"),
    builtin("print.factanal", "x, digits = 3, ...", print).invisible(),
    builtin("varimax", "x, normalize = TRUE, eps = 1e-05", |_, args| {
        rotated(args.value("x")?, &|x| Ok(varimax(x, args.flag("normalize")?, args.real("eps")?)?))
    })
    .help("Rotates loadings so that each is large or near zero.", "varimax(prcomp(USArrests, scale. = TRUE)$rotation[, 1:2])"),
    builtin("promax", "x, m = 4", |_, args| rotated(args.value("x")?, &|x| Ok(promax(x, args.real("m")?)?)))
        .help("As varimax, but the factors may correlate.", "promax(prcomp(USArrests, scale. = TRUE)$rotation[, 1:2])"),
);

fn rotated(loadings: &Value, find: &dyn Fn(&Matrix) -> Result<Matrix>) -> Result {
    if loadings.ncol() < 2 {
        return Ok(loadings.clone());
    }
    let x = loadings.dense()?.into_matrix();
    let rotation = find(&x)?;
    let new = Value::from(x * &rotation).with_attr("dimnames", loadings.attr("dimnames")).with_class("loadings");
    Ok(Record::new().with("loadings", new).with("rotmat", rotation).build())
}

/// The standardised data, if there are any; the correlations; and the number of observations.
fn inputs(r: &Interp, args: &Args) -> Result<(Option<Observations>, Observations, Value)> {
    let (mut data, mut count) = (None, args.value("n.obs")?.clone());
    let mut covariance = match args.optional("covmat")? {
        Some(list) if list.is_list() => {
            count = list.require("n.obs")?.clone();
            Observations::new(r, list.require("cov")?)?
        }
        Some(matrix) => Observations::new(r, matrix)?,
        None => {
            let x = data.insert(Observations::from_args(r, args, "x")?.require_finite()?);
            x.centre()?;
            x.sweep(
                &x.by_column(|column| (dot(column, column) / (column.len() - 1) as f64).sqrt()),
                |value, scale| value / scale,
            )?;
            count = x.rows().into();
            Observations::square(gram(MatrixView::of(&x.values)), x.names.clone())
        }
    };
    if covariance.rows() != covariance.columns() {
        bail!("'covmat' must be a square matrix");
    }
    covariance.values = correlation_of(&covariance.values);
    Ok((data, covariance.require_finite()?, count))
}

/// The best of the fits from each start.
fn fit(args: &Args, problem: &Problem) -> Result<FactorModel> {
    let size = problem.correlation.nrows();
    let starts = match args.optional("start")? {
        Some(given) if given.nrow() != size => bail!("'start' must have {size} rows"),
        Some(given) => given.reals()?.into_owned(),
        None => problem.usual_start()?,
    };
    let fits = starts.chunks(size).filter_map(|start| problem.solve(start.to_vec()).ok()).filter(|fit| fit.converged);
    fits.min_by(|a, b| a.discrepancy.total_cmp(&b.discrepancy))
        .ok_or_else(|| Error::new("unable to optimize from this starting value"))
}

fn factanal(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&[])?;
    let (data, correlation, count) = inputs(r, args)?;
    let (size, factors) = (correlation.columns() as f64, args.count("factors")?);
    let freedom = ((size - factors as f64).powi(2) - size - factors as f64) / 2.0;
    if size < 3.0 {
        bail!("factor analysis requires at least three variables");
    } else if factors == 0 {
        bail!("'factors' must be at least 1");
    } else if freedom < 0.0 || factors as f64 > size {
        bail!("{factors} {} too many for {size} variables", if factors == 1 { "factor is" } else { "factors are" });
    }
    let model =
        fit(args, &Problem { correlation: &correlation.values, factors, least_uniqueness: args.real("lower")? })?;
    let (mut loadings, mut rotation) = (&model.loadings * conventional_order(&model.loadings), None);
    if factors > 1 && args.text("rotation")? != "none" {
        let turned = r.apply(&args.function("rotation")?, args![loadings.clone()])?;
        let turn = turned.require("rotmat")?.dense()?.into_matrix();
        if turn.shape() != (factors, factors) {
            bail!("the rotation must give a {factors} by {factors} 'rotmat'");
        }
        let turn = &turn * conventional_order(&(&loadings * &turn));
        loadings *= &turn;
        rotation = Some(turn);
    }
    let names = numbered("Factor", factors);
    let scores = match (args.choice("scores")?, &data) {
        ("none", _) => None,
        (_, None) => bail!("requested scores without an 'x' matrix"),
        (kind, Some(x)) => {
            let weights = if kind == "regression" {
                inverse(&correlation.values)? * &loadings
            } else {
                let scaled = loadings.map_with_location(|row, _, value| value / model.uniquenesses[row]);
                &scaled * inverse(&loadings.tr_mul(&scaled))?
            };
            Some(padded(r, x, Value::from(&x.values * weights).with_dimnames(x.row_names.clone(), &names))?)
        }
    };
    let criteria = Value::from([model.discrepancy, model.evaluations[0] as f64, model.evaluations[1] as f64]);
    let mut record = Record::new()
        .with("converged", model.converged)
        .with("loadings", Value::from(loadings).with_dimnames(correlation.names.clone(), names).with_class("loadings"))
        .with("uniquenesses", correlation.named(model.uniquenesses))
        .with(
            "correlation",
            Value::from(correlation.values).with_dimnames(correlation.names.clone(), correlation.names),
        )
        .with("criteria", criteria.with_names(["objective", "counts.function", "counts.gradient"]))
        .with("factors", args.value("factors")?)
        .with("dof", freedom)
        .with("method", "mle")
        .with_some("rotmat", rotation)
        .with_some("scores", scores);
    if let Some(count) = count.as_real().filter(|count| !count.is_nan() && freedom > 0.0) {
        // Bartlett's correction.
        let multiple = count - 1.0 - (2.0 * size + 5.0) / 6.0 - 2.0 * factors as f64 / 3.0;
        let statistic = Value::from(multiple * model.discrepancy).with_names("objective");
        record.push("STATISTIC", &statistic);
        record.push("PVAL", r.call("pchisq", args![statistic, freedom, "lower.tail" => false])?);
    }
    Ok(record.with("n.obs", count).with("call", args.matched_call()).class("factanal"))
}

fn print(r: &Interp, args: &mut Args) -> Result {
    let (fit, digits) = (args.value("x")?, args.value("digits")?);
    let figure = |name: &str| fit.field(name).and_then(Value::as_real).unwrap_or(NA_REAL);
    outln!(r, "\nCall:\n{}\n\nUniquenesses:", crate::format::deparse(fit.require("call")?));
    r.print(&r.call("round", args![fit.require("uniquenesses")?, digits])?)?;
    r.call("print", [with_first(fit.require("loadings")?, args.dots()), vec![Arg::named("digits", digits)]].concat())?;
    if let Some(rotation) = fit.field("rotmat").filter(|rotation| rotation.nrow() == rotation.ncol()) {
        let back = inverse(&rotation.dense()?.into_matrix())?;
        let correlations = &back * back.transpose();
        if !correlations.is_identity(1e-8) {
            let names = numbered("Factor", correlations.nrows());
            outln!(r, "\nFactor Correlations:");
            r.call("print", args![Value::from(correlations).with_dimnames(&names, &names), "digits" => digits])?;
        }
    }
    let (factors, freedom, show) = (figure("factors"), figure("dof"), |x: f64| number(x, 7));
    if fit.field("STATISTIC").is_some() {
        outln!(
            r,
            "\nTest of the hypothesis that {factors} {} sufficient.",
            if factors == 1.0 { "factor is" } else { "factors are" }
        );
        let degrees = if freedom == 1.0 { "degree" } else { "degrees" };
        outln!(
            r,
            "The chi square statistic is {} on {freedom} {degrees} of freedom.",
            show(round(figure("STATISTIC"), 2.0))
        );
        outln!(r, "The p-value is {} ", show(signif(figure("PVAL"), 3.0)));
    } else {
        outln!(
            r,
            "\nThe degrees of freedom for the model is {freedom} and the fit was {} ",
            show(round(figure("criteria"), 4.0))
        );
    }
    args.take("x")
}
