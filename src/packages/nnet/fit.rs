//! `nnet`, from matrices and from a formula.

use super::{classes, wiring};
use crate::eval::prelude::*;
use crate::numeric::network::{Cases, Network, Output, Training};
use crate::numeric::optimise::bfgs::{Settings, progress_report};
use crate::packages::base::random::with_stream;
use crate::packages::modelling::{Model, Request, labelled, training_matrix, with_defaults};

declare!(
    builtin(
        "nnet",
        "x, y, weights, size, Wts, mask, linout = FALSE, entropy = FALSE, softmax = FALSE, censored = FALSE, \
         skip = FALSE, rang = 0.7, decay = 0, maxit = 100, Hess = FALSE, trace = TRUE, MaxNWts = 1000, \
         abstol = 1e-04, reltol = 1e-08, ...",
        nnet
    )
    .generic()
    .help(
        "Fits a neural network with one hidden layer.",
        "set.seed(1); nnet(Species ~ ., iris, size = 2, decay = 0.1, maxit = 20)"
    )
);
fn nnet(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&[])?;
    let (x, y) = (training_matrix(r, args.value("x")?, "x")?, training_matrix(r, args.value("y")?, "y")?);
    let (inputs, targets) = (x.dense()?, y.dense()?);
    if inputs.rows != targets.rows {
        bail!("nrows of 'x' and 'y' must match");
    }
    let output = output_kind(r, args, &targets.values, targets.columns)?;
    let network = Network {
        inputs: inputs.columns,
        hidden: args.count("size")?,
        outputs: targets.columns,
        skip: args.flag("skip")?,
        output,
    };
    let mut weights = starting_weights(r, args, &network)?;
    let (count, decay) = (weights.len(), decay_of_each(args.value("decay")?, weights.len())?);
    let mask = args.given("mask").map_or(Ok(vec![1; count].into()), Value::logicals)?;
    if mask.len() != count {
        bail!("incorrect length of 'mask'");
    }
    let free: Vec<usize> = (0..count).filter(|&index| mask[index] != 0).collect();
    let case_weights = case_weights(args, inputs.rows)?;

    let is_traced = args.flag("trace")?;
    if is_traced {
        outln!(
            r,
            "# weights:  {count}{}",
            if free.len() < count { format!(" ({} variable)", free.len()) } else { String::new() }
        );
    }
    let settings = Settings {
        max_iterations: args.count("maxit")?,
        absolute_tolerance: args.real("abstol")?,
        relative_tolerance: args.real("reltol")?,
    };
    check_length::<f64>(inputs.rows as f64 * 3.0 * (network.inputs + network.hidden + network.outputs) as f64)?;
    let mut training =
        Training::new(network, Cases { x: inputs.view(), targets: targets.view(), weights: &case_weights }, &decay);
    let report = |iteration, value| {
        is_traced.then(|| progress_report(iteration, value, 10)).flatten().into_iter().for_each(|line| r.write(line))
    };
    let outcome = training.run(&mut weights, &free, settings, &report)?;
    if is_traced && settings.max_iterations > 0 {
        r.write(outcome.final_report());
    }

    let fitted = network.predict(&weights, inputs.view(), false);
    let residuals: Value = targets.values.iter().zip(&fitted).map(|(target, fitted)| target - fitted).collect();
    let hessian = args.flag("Hess")?.then(|| training.hessian(&weights)).transpose()?;
    let record = wiring::describe(&network)
        .with("decay", args.value("decay")?)
        .with("entropy", output == Output::Entropy)
        .with("softmax", matches!(output, Output::Softmax | Output::Censored))
        .with("censored", output == Output::Censored)
        .with("value", outcome.value)
        .with("wts", weights)
        .with("convergence", i32::from(!outcome.converged))
        .with("fitted.values", labelled(fitted, x.dimnames_at(0), y.dimnames_at(1)))
        .with(
            "residuals",
            labelled(Value::matrix(residuals, targets.rows, targets.columns), x.dimnames_at(0), y.dimnames_at(1)),
        );
    Ok(record.with("call", args.matched_call()).with_some("Hessian", hessian).class("nnet"))
}

fn output_kind(r: &Interp, args: &Args, targets: &[f64], outputs: usize) -> Result<Output> {
    let output = match (args.flag("linout")?, args.flag("entropy")?) {
        (true, true) => bail!("entropy fit only for logistic units"),
        _ if args.flag("censored")? => Output::Censored,
        _ if args.flag("softmax")? => Output::Softmax,
        (true, _) => Output::Linear,
        (_, true) => Output::Entropy,
        _ => Output::Logistic,
    };
    let is_outside = || targets.iter().any(|target| !(0.0..=1.0).contains(target));
    match output {
        Output::Softmax | Output::Censored if outputs < 2 => {
            bail!("'softmax = TRUE' requires at least two response categories")
        }
        Output::Entropy if is_outside() => bail!("an entropy fit needs a response between 0 and 1"),
        Output::Logistic if is_outside() => {
            r.note("the response has values outside [0, 1], which logistic outputs can't reach: use linout = TRUE");
        }
        _ => {}
    }
    Ok(output)
}

fn starting_weights(r: &Interp, args: &Args, network: &Network) -> Result<Vec<f64>> {
    check_length::<f64>(network.hidden as f64 * (network.inputs + network.outputs) as f64)?;
    let count = network.weight_count();
    if network.hidden == 0 && !network.skip {
        bail!("no weights to fit");
    } else if count > args.count("MaxNWts")? {
        return Err(
            Error::new(format!("too many ({count}) weights")).with_hint(format!("MaxNWts = {count} allows them"))
        );
    }
    check_length::<f64>((count as f64).powi(2))?;
    if args.has("Wts") {
        let given = args.reals("Wts")?;
        return if given.len() == count { Ok(given.into_owned()) } else { bail!("weights vector of incorrect length") };
    }
    let range = args.real("rang")?;
    if range > 0.0 {
        with_stream(r, |stream| (0..count).map(|_| 2.0 * range * stream.uniform() - range).collect())
    } else {
        Ok(vec![0.0; count])
    }
}

fn decay_of_each(decay: &Value, count: usize) -> Result<Vec<f64>> {
    let decay = decay.reals()?;
    if ![1, count].contains(&decay.len()) || !decay.iter().all(|decay| decay.is_finite()) {
        bail!("'decay' must be one number, or one for each weight");
    }
    Ok(decay.iter().copied().cycle().take(count).collect())
}

fn case_weights(args: &Args, rows: usize) -> Result<Vec<f64>> {
    let weights = args.optional("weights")?.map_or(Ok(vec![1.0; rows]), |weights| weights.clone().into_reals())?;
    if weights.len() != rows || !weights.iter().all(|weight| (0.0..f64::INFINITY).contains(weight)) {
        bail!("invalid weights vector");
    }
    Ok(weights)
}

declare!(
    builtin("nnet.formula", "formula, data, weights, ..., subset, na.action, contrasts = NULL", by_formula)
        .lazy("weights subset")
);
fn by_formula(r: &Interp, args: &mut Args) -> Result {
    let model = model_with_all_levels(r, args)?;
    let x = model.predictors()?;
    let response = model.response()?;
    let classes =
        (response.is_factor() || response.is_text()).then(|| classes::Targets::of(r, response)).transpose()?;
    let mut own = args!["x" => &x, "weights" => model.weights.clone()];
    own.extend(classes.as_ref().map_or(vec![Arg::named("y", response)], classes::Targets::arguments));
    let network = r.call("nnet.default", with_defaults(args![], args.dots(), own))?;
    let record = with_call(&network, classes.map(|classes| classes.levels), &model.call)
        .with("terms", &model.frame.terms.value)
        .with("coefnames", x.dimnames_at(1))
        .with_some("na.action", &model.frame.na_action)
        .with_some("contrasts", &model.x.contrasts)
        .with("xlevels", model.xlevels());
    Ok(record.class(["nnet.formula", "nnet"]))
}

/// A level that no case has keeps its input, so that the count of weights and the seeded start are R's.
pub fn model_with_all_levels(r: &Interp, args: &Args) -> Result<Model> {
    let mut request = Request::from_args(args)?;
    request.options.drop_unused_levels = false;
    let model = Model::new(r, args.value("formula")?, request)?;
    if model.offset.is_some() {
        bail!("yhat's {}() does not support an offset", args.generic());
    }
    Ok(model)
}

/// The components of a network, with the classes and the call of the function that asked for it.
pub fn with_call(network: &Value, levels: Option<Value>, call: &Value) -> Record {
    let mut record = Record::new();
    for (name, component) in network.named_items() {
        record = if name == "call" {
            record.with_some("lev", levels.clone()).with(name, call)
        } else {
            record.with(name, component)
        };
    }
    record
}

declare!(
    builtin("nnetHess", "net, x, y, weights", |r, args| {
        let (network, weights) = wiring::read(args.value("net")?)?;
        let (x, y) = (training_matrix(r, args.value("x")?, "x")?, training_matrix(r, args.value("y")?, "y")?);
        if (x.ncol(), y.ncol(), y.nrow()) != (network.inputs, network.outputs, x.nrow()) {
            bail!("the dimensions of 'x' and 'y' do not match the network");
        }
        let decay = decay_of_each(args.value("net")?.require("decay")?, weights.len())?;
        let (x, y, case_weights) = (x.dense()?, y.dense()?, case_weights(args, x.nrow())?);
        Ok(Training::new(network, Cases { x: x.view(), targets: y.view(), weights: &case_weights }, &decay)
            .hessian(&weights)?
            .into())
    })
    .help(
        "The Hessian of a network's training criterion.",
        "x <- cars$speed / 25; y <- cars$dist / 120; nnetHess(nnet(x, y, size = 1, trace = FALSE), x, y)"
    )
);
