//! What can be asked of a search for subsets.

use super::search::VACANT;
use crate::eval::prelude::*;
use crate::format::deparse;
use crate::numeric::least_squares::Qr;
use crate::numeric::linalg::{Matrix, dot};
use crate::numeric::rounding::signif;
use crate::numeric::sorting::order;
use crate::packages::graphics::{Options, with_par};
use crate::packages::modelling::{Model, labelled, matching_columns, number_in};

declare!(
    builtin("print.regsubsets", "x, ...", |r, args| print_search(r, args.value("x")?).and(args.take("x"))).invisible(),
    builtin(
        "summary.regsubsets",
        "object, all.best = TRUE, matrix = TRUE, matrix.logical = FALSE, df = NULL, ...",
        summary
    ),
    builtin("print.summary.regsubsets", "x, ...", |r, args| {
        let summary = args.value("x")?;
        print_search(r, summary.require("obj")?)?;
        summary.field("outmat").and_then(Value::non_null).map_or(Ok(()), |table| r.print(table))?;
        args.take("x")
    })
    .invisible(),
    builtin("coef.regsubsets", "object, id, vcov = FALSE, ...", |_, args| {
        let with_covariance = args.flag("vcov")?;
        for_each_id(args, &|estimates, covariance| {
            Ok(estimates.with_attr("vcov", with_covariance.then_some(covariance)))
        })
    }),
    builtin("vcov.regsubsets", "object, id, ...", |_, args| for_each_id(args, &|_, covariance| Ok(covariance))),
    builtin("predict.regsubsets", "object, newdata, id, ...", predict),
    builtin(
        "plot.regsubsets",
        "x, labels = x$xnames, main = NULL, scale = c(\"bic\", \"Cp\", \"adjr2\", \"r2\"), \
         col = gray(seq(0, 0.9, length.out = 10)), ...",
        plot
    )
    .invisible(),
);

struct Ranked {
    place: usize,
    squares: f64,
    members: Vec<usize>,
}

/// The subsets in the order of the summary's rows.
fn ranked(fit: &Value, all_best: bool) -> Result<Vec<Ranked>> {
    let (table, members, size) = (fit.require("ress")?.dense()?, fit.require("lopt")?, fit.require("xnames")?.len());
    let (height, members, mut all) = (members.nrow(), members.integers()?, Vec::new());
    for before in (number_in(fit, "first")? as usize).saturating_sub(1)..table.rows {
        for place in
            (0..table.columns).filter(|&place| table.view().at(before, place) != VACANT && (all_best || place == 0))
        {
            let own = members.iter().skip(place * height + before * (before + 1) / 2).take(before + 1);
            let members = own.map(|&at| (at as usize).wrapping_sub(1)).filter(|&at| at < size).collect();
            all.push(Ranked { place, squares: table.view().at(before, place), members });
        }
    }
    Ok(all)
}

fn print_search(r: &Interp, fit: &Value) -> Result<()> {
    r.write("Subset selection object\n");
    if let Some(call) = fit.field("call") {
        outln!(r, "Call: {}", deparse(call));
    }
    let (size, intercept) = (fit.require("xnames")?.len(), fit.require("intercept")?.is_true());
    outln!(
        r,
        "{} Variables {}",
        size.saturating_sub(intercept.into()),
        if intercept { " (and intercept)" } else { "" }
    );
    let forced =
        r.call("cbind", args!["Forced in" => fit.require("force.in")?, "Forced out" => fit.require("force.out")?])?;
    r.print(&r.call("[", args![forced, -1, true, "drop" => false])?)?;
    outln!(
        r,
        "{} subsets of each size up to {}",
        number_in(fit, "nbest")?,
        number_in(fit, "nvmax")? - f64::from(intercept)
    );
    outln!(r, "Selection Algorithm: {}", fit.require("method")?.as_str().unwrap_or_default());
    Ok(())
}

fn summary(_: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    let (subsets, names) = (ranked(fit, args.flag("all.best")?)?, fit.require("xnames")?);
    let lead = usize::from(fit.require("intercept")?.is_true());
    let rows = if args.optional("df")?.is_some() { args.real("df")? } else { number_in(fit, "nn")? };
    let (null, variance) = (number_in(fit, "nullrss")?, number_in(fit, "sserr")? / (rows - number_in(fit, "last")?));
    let each = |measure: &dyn Fn(f64, f64) -> f64| {
        Value::from_iter(subsets.iter().map(|own| measure(own.squares, own.members.len() as f64)))
    };
    let holds =
        |from: usize| (from..names.len()).flat_map(|at| subsets.iter().map(move |own| own.members.contains(&at)));
    let sizes = subsets.iter().map(|own| own.members.len().saturating_sub(lead));
    let labels = sizes.clone().zip(&subsets).map(|(size, own)| Text::from(format!("{size}  ( {} )", own.place + 1)));
    let predictors = Value::from_iter(names.strings().iter().skip(lead).cloned());
    let stars: Value = if args.flag("matrix.logical")? {
        holds(lead).collect()
    } else {
        holds(lead).map(|held| if held { "*" } else { " " }).collect()
    };
    let table =
        Value::matrix(stars, subsets.len(), predictors.len()).with_dimnames(Value::from_iter(labels), predictors);
    let which = Value::matrix(Value::from_iter(holds(0)), subsets.len(), names.len());
    Ok(Record::new()
        .with("which", which.with_dimnames(Value::from_iter(sizes.map(Text::from)), names))
        .with("rsq", each(&|squares, _| 1.0 - squares / null))
        .with("rss", each(&|squares, _| squares))
        .with("adjr2", each(&|squares, size| 1.0 - squares / null * (rows - lead as f64) / (rows - size)))
        .with("cp", each(&|squares, size| squares / variance - (rows - 2.0 * size)))
        .with("bic", each(&|squares, size| rows * (squares / null).ln() + size * rows.ln()))
        .with("outmat", args.flag("matrix")?.then_some(table))
        .with("obj", fit)
        .class("summary.regsubsets"))
}

/// The triangular factor of the predictors, beside the effects of the response.
fn triangle_of(fit: &Value) -> Result<Matrix> {
    let (squares, above, effects) =
        (fit.require("d")?.reals()?, fit.require("rbar")?.reals()?, fit.require("thetab")?.reals()?);
    let size = fit.require("xnames")?.len();
    if (squares.len(), effects.len(), 2 * above.len() + size) != (size, size, size * size) {
        bail!("'object' is not a result of regsubsets");
    }
    let entry = |row: usize, column: usize| match column {
        _ if column == size => effects[row],
        _ if column > row => above[row * size - row * (row + 1) / 2 + column - row - 1],
        _ => f64::from(column == row),
    };
    Ok(Matrix::from_fn(size, size + 1, |row, column| squares[row].sqrt() * entry(row, column)))
}

/// Fits the subsets that `id` numbers, and hands each one's coefficients and their covariance to `shape`.
fn for_each_id(args: &Args, shape: &dyn Fn(Value, Value) -> Result) -> Result {
    let fit = args.value("object")?;
    let (subsets, names, triangle) = (ranked(fit, true)?, fit.require("xnames")?, triangle_of(fit)?);
    let view = crate::numeric::linalg::View::of(&triangle);
    let results = args
        .integers("id")?
        .iter()
        .map(|&id| {
            let Some(Ranked { members, squares, .. }) = subsets.get((id as usize).wrapping_sub(1)) else {
                bail!("'id' must be between 1 and {}, the number of subsets", subsets.len());
            };
            let size = members.len();
            let qr = Qr::new(members.iter().flat_map(|&at| view.column(at).to_vec()).collect(), view.rows(), size, 0.0);
            let labels = Value::from_iter(members.iter().map(|&at| names.label_at(at)));
            let variance = squares / (number_in(fit, "nn")? - size as f64);
            let covariance = Matrix::from_vec(qr.rank, qr.rank, qr.triangle().unscaled_covariance()) * variance;
            let estimates = Value::from(qr.coefficients(view.column(names.len()), NA_REAL)).with_names(&labels);
            shape(estimates, labelled(covariance, &labels, &labels))
        })
        .collect::<Result<Vec<Value>>>()?;
    Ok(if let [only] = &results[..] { only.clone() } else { Value::list(results) })
}

fn predict(r: &Interp, args: &mut Args) -> Result {
    let (fit, new) = (args.value("object")?, args.value("newdata")?);
    let (x, offset) = match fit.attr("design") {
        Some(design) => Model::for_new_data(r, design, new, None).map(|model| (model.x.to_value(), model.offset))?,
        None => (new.clone(), None),
    };
    let lead = usize::from(fit.require("intercept")?.is_true());
    for_each_id(args, &|estimates, _| {
        let names = Value::from(estimates.names().and_then(|names| names.get(lead..)).unwrap_or_default());
        let (columns, estimates) = (matching_columns(r, &x, "newdata", Some(&names), names.len())?, estimates.reals()?);
        let dense = columns.dense()?;
        let fitted = (0..dense.rows).map(|row| {
            let values: Vec<f64> =
                std::iter::repeat_n(1.0, lead).chain((0..dense.columns).map(|at| dense.view().at(row, at))).collect();
            dot(&values, &estimates) + offset.as_ref().map_or(0.0, |offset| offset[row])
        });
        Ok(Value::from_iter(fitted).with_names(columns.dimnames_at(0).cloned()))
    })
}

/// One row for each subset, the best on top and darkest.
fn plot(r: &Interp, args: &mut Args) -> Result {
    let (summary, scale) = (r.call("summary.regsubsets", args![args.value("x")?])?, args.choice("scale")?);
    let (component, sign) = match scale {
        "bic" => ("bic", 1.0),
        "Cp" => ("cp", 1.0),
        "adjr2" => ("adjr2", -1.0),
        _ => ("rsq", -1.0),
    };
    let (scores, which) = (summary.require(component)?.reals()?, summary.require("which")?.dense()?);
    let worst_first = order(&Vec::from_iter(scores.iter().map(|score| -sign * score)));
    let shades = Matrix::from_fn(which.columns, which.rows, |at, row| {
        if which.view().at(worst_first[row], at) == 1.0 { sign * scores[worst_first[row]] } else { NA_REAL }
    });
    let (across, up) = (Value::range(1, which.columns), Value::range(1, which.rows));
    let labels = Value::from_iter(worst_first.iter().map(|&row| signif(scores[row], 2.0)));
    with_par(r, args!["mar" => [7.1, 5.1, 4.1, 2.1], "las" => 2], || {
        let options = Options::dots(args).or("xlab", "").or("ylab", scale).with("xaxt", "n").with("yaxt", "n");
        options.with("col", args.value("col")?).with("main", args.value("main")?).call(
            r,
            "image",
            args![&across, &up, shades],
        )?;
        r.call("axis", args![1, "at" => &across, "labels" => args.value("labels")?])?;
        r.call("axis", args![2, "at" => &up, "labels" => labels])?;
        r.call("box", args![])
    })
}
