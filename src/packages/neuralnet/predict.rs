//! Running a trained network, and printing it.

use super::functions;
use crate::eval::prelude::*;
use crate::format::deparse;
use crate::numeric::Failure;
use crate::numeric::backpropagation::{Activation, Layers};
use crate::numeric::linalg;
use crate::packages::modelling::{labelled, matching_columns, new_data};

/// The numbers of units of one repetition, counted from 1, and its weights with the excluded ones as `NA`.
pub fn repetition(fit: &Value, number: usize) -> Result<(Vec<usize>, Vec<f64>)> {
    let Some(repetitions) = fit.field("weights") else {
        bail!(
            "the network has no weights, as its training did not converge: raise 'stepmax' or 'threshold', or scale the data"
        );
    };
    let layers = repetitions.items().get(number.wrapping_sub(1)).map_or(&[][..], Value::items);
    let Some(first) = layers.first() else { bail!("'rep' must lie between 1 and {}", repetitions.len()) };
    let (mut sizes, mut weights) = (vec![first.nrow().saturating_sub(1)], Vec::new());
    for layer in layers {
        if layer.nrow() != sizes[sizes.len() - 1] + 1 {
            bail!("the network's layers of weights do not fit together");
        }
        sizes.push(layer.ncol());
        weights.extend(layer.reals()?.iter());
    }
    Ok((sizes, weights))
}

/// The values of every layer, from the inputs to the outputs. `with_ones` keeps the column that feeds the biases.
fn all_units(r: &Interp, fit: &Value, new: &Value, number: usize, with_ones: bool) -> Result<Vec<Value>> {
    let (sizes, mut weights) = repetition(fit, number)?;
    weights.iter_mut().filter(|weight| weight.is_nan()).for_each(|weight| *weight = 0.0);
    let x = matching_columns(
        r,
        new,
        "newdata",
        fit.field("model.list").and_then(|names| names.field("variables")),
        sizes[0],
    )?;
    check_length::<f64>(2.0 * x.nrow() as f64 * sizes.iter().sum::<usize>() as f64)?;
    let function = fit.require("act.fct")?;
    let custom = |sums: &[f64], _: &[f64]| {
        let values =
            r.apply(function, args![sums]).and_then(Value::into_reals).ok().filter(|values| values.len() == sums.len());
        let values =
            values.ok_or_else(|| Failure::invalid("the network's 'act.fct' did not give one value for each unit"))?;
        Ok([values, vec![f64::NAN; sums.len()]])
    };
    let activation = match functions::kind(function) {
        Some("logistic") => Activation::Logistic,
        Some("tanh") => Activation::Tanh,
        _ => Activation::Custom(&custom),
    };
    let layers = Layers { sizes, activation, linear_output: fit.require("linear.output")?.is_true() };
    let pass = layers.evaluate(&weights, x.dense()?.view())?;
    let shown = |(layer, values): (usize, &linalg::Matrix)| {
        let first = if with_ones { 0 } else { values.ncols() - layers.sizes[layer] };
        let names = x
            .dimnames_at(1)
            .filter(|_| layer == 0)
            .map(|names| [&[Text::from("")], names.strings()].concat().split_off(first));
        labelled(linalg::View::of(values).column_block(first..values.ncols()).to_matrix(), x.dimnames_at(0), names)
    };
    Ok(pass.values.iter().enumerate().map(shown).collect())
}

declare!(builtin(
    "predict.nn",
    "object, newdata, rep = 1, all.units = FALSE, type = c(\"raw\", \"hidden\"), ...",
    predict
));
fn predict(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("object")?;
    let new = new_data(r, args)?.map_or_else(|| fit.require("covariate").cloned(), Ok)?;
    args.check_dots(&[])?;
    let mut units = all_units(r, fit, &new, args.count("rep")?, false)?;
    Ok(match args.choice("type")? {
        _ if args.flag("all.units")? => units.into(),
        "hidden" => units.swap_remove(units.len() - 2),
        _ => units.swap_remove(units.len() - 1),
    })
}

declare!(
    builtin("compute", "x, covariate, rep = 1", |r, args| {
        let mut units = all_units(r, args.value("x")?, args.value("covariate")?, args.count("rep")?, true)?;
        let outputs = units.pop();
        Ok(Record::new().with("neurons", units).with("net.result", outputs).build())
    })
    .help(
        "The values of all units of a neuralnet fit.",
        "set.seed(1); compute(neuralnet(am ~ wt, mtcars, threshold = 0.1), mtcars[1:2, ])"
    ),
    builtin("fitted.nn", "object, rep = 1, ...", |r, args| {
        let fit = args.value("object")?;
        let outputs =
            all_units(r, fit, fit.require("covariate")?, args.count("rep")?, false)?.pop().unwrap_or_default();
        if args.name() == "fitted.nn" { Ok(outputs) } else { r.call("-", args![fit.require("response")?, outputs]) }
    })
    .also("residuals.nn"),
    builtin("coef.nn", "object, rep = 1, ...", |_, args| {
        let (fit, weights) = (args.value("object")?, repetition(args.value("object")?, args.count("rep")?)?.1);
        let names = fit.require("result.matrix")?.dimnames_at(0).map_or(&[][..], Value::strings);
        Ok(Value::from(&weights[..]).with_names(names.len().checked_sub(weights.len()).map(|first| &names[first..])))
    }),
    builtin("print.nn", "x, ...", print)
);
fn print(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    outln!(r, "Call: {}\n", deparse(fit.require("call")?));
    match fit.field("result.matrix") {
        Some(results) => {
            r.print(&r.call("t", args![results.subset(&[Value::range(1, 3), Value::Missing], false)?])?).map(drop)?
        }
        None => r.write("No repetition converged.\n"),
    }
    args.invisibly(fit)
}
