//! `neuralnet`: training, repeated from as many starts as asked for.

use super::functions::{self, Symbolic};
use super::variables;
use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::backpropagation::{Activation, Goal, Layers, Limits, Loss, Progress, Rule};
use crate::packages::base::random::with_stream;
use crate::packages::modelling::labelled;
use crate::value::Dense;

const ACTIVATIONS: [(&str, &str); 2] = [("logistic", "function(x) 1 / (1 + exp(-x))"), ("tanh", "function(x) tanh(x)")];
const ERRORS: [(&str, &str); 2] =
    [("sse", "function(x, y) 1 / 2 * (y - x)^2"), ("ce", "function(x, y) -(y * log(x) + (1 - y) * log(1 - x))")];

/// A repetition that reached the threshold.
struct Trained {
    start: Vec<f64>,
    weights: Vec<f64>,
    progress: Progress,
}

declare!(
    builtin(
        "neuralnet",
        "formula, data, hidden = 1, threshold = 0.01, stepmax = 1e+05, rep = 1, startweights = NULL, \
         learningrate.limit = NULL, learningrate.factor = list(minus = 0.5, plus = 1.2), learningrate = NULL, \
         lifesign = \"none\", lifesign.step = 1000, algorithm = \"rprop+\", err.fct = \"sse\", act.fct = \"logistic\", \
         linear.output = TRUE, exclude = NULL, constant.weights = NULL, likelihood = FALSE",
        neuralnet
    )
    .help(
        "Trains a network with any number of hidden layers.",
        "set.seed(1); neuralnet(am ~ wt, mtcars, hidden = 2, threshold = 0.1, linear.output = FALSE)$result.matrix"
    )
);
fn neuralnet(r: &Interp, args: &mut Args) -> Result {
    let data = r.call("as.data.frame", args![args.value("data")?])?;
    let (covariates, responses) = variables::read(r, &r.call("as.formula", args![args.value("formula")?])?, &data)?;
    let (x, targets) = (covariates.dense()?, responses.reals()?);
    let mut error = functions::resolve(r, args.value("err.fct")?, "err.fct", &ERRORS)?;
    if functions::kind(&error) == Some("ce") && targets.iter().any(|&target| target != 0.0 && target != 1.0) {
        warn("'err.fct' was automatically set to sum of squared error (sse), because the response is not binary");
        error = functions::resolve(r, &"sse".into(), "err.fct", &ERRORS)?;
    }
    let activation = functions::resolve(r, args.value("act.fct")?, "act.fct", &ACTIVATIONS)?;
    let symbolic = |function: &Value| {
        (functions::kind(function) == Some("function")).then(|| Symbolic::new(r, function)).transpose()
    };
    let (own_activation, own_error) = (symbolic(&activation)?, symbolic(&error)?);
    let own_activation = own_activation.as_ref().map(|own| move |x: &[f64], y: &[f64]| own.evaluate(x, y));
    let own_error = own_error.as_ref().map(|own| move |x: &[f64], y: &[f64]| own.evaluate(x, y));
    let layers = Layers {
        sizes: layer_sizes(args, x.rows, x.columns, responses.ncol())?,
        activation: match &own_activation {
            Some(function) => Activation::Custom(function),
            None if functions::kind(&activation) == Some("tanh") => Activation::Tanh,
            None => Activation::Logistic,
        },
        linear_output: args.flag("linear.output")?,
    };
    let loss = match &own_error {
        Some(function) => Loss::Custom(function),
        None if functions::kind(&error) == Some("ce") => Loss::CrossEntropy,
        None => Loss::Squares,
    };
    let (excluded, constants) = (excluded(args, &layers)?, args.reals("constant.weights")?);
    let free: Vec<usize> = (0..layers.weight_count()).filter(|index| !excluded.contains(index)).collect();
    let mut template = vec![0.0; layers.weight_count()];
    excluded.iter().zip(constants.iter()).for_each(|(&index, &constant)| template[index] = constant);
    let goal = Goal {
        targets: &targets,
        loss,
        threshold: args.real("threshold")?,
        max_steps: args.real("stepmax")?,
        free: &free,
    };
    let trained = repeat(r, args, &layers, &x, &goal, &template)?;

    let names =
        Record::new().with("response", responses.dimnames_at(1)).with("variables", covariates.dimnames_at(1)).build();
    let mut record = Record::new()
        .with("call", args.matched_call())
        .with("response", &responses)
        .with("covariate", &covariates)
        .with("model.list", &names)
        .with("err.fct", error)
        .with("act.fct", activation)
        .with("linear.output", layers.linear_output)
        .with("data", &data)
        .with("exclude", args.value("exclude")?);
    if trained.is_empty() {
        return Ok(record.class("nn"));
    }
    let as_matrices = |weights: &[f64]| {
        let mut shown = weights.to_vec();
        excluded.iter().skip(constants.len()).for_each(|&index| shown[index] = NA_REAL);
        Value::list(layers.split(&shown).into_iter().map(|layer| layer.to_matrix().into()))
    };
    let (mut outputs, mut generalized) = (Vec::new(), Vec::new());
    for one in &trained {
        let pass = layers.evaluate(&one.weights, x.view())?;
        let slopes =
            Value::matrix(layers.generalized_weights(&one.weights, &pass), x.rows, x.columns * responses.ncol());
        outputs.push(labelled(pass.outputs(), covariates.dimnames_at(0), Value::Null));
        generalized.push(labelled(slopes, covariates.dimnames_at(0), Value::Null));
    }
    record.push("net.result", outputs);
    record.push("weights", Value::list(trained.iter().map(|one| as_matrices(&one.weights))));
    record.push("generalized.weights", generalized);
    record.push("startweights", Value::list(trained.iter().map(|one| as_matrices(&one.start))));
    let penalties =
        args.flag("likelihood")?.then(|| [2.0, (x.rows as f64).ln()].map(|penalty| penalty * free.len() as f64));
    Ok(record.with("result.matrix", result_matrix(&trained, penalties, weight_names(&layers, &names)?)).class("nn"))
}

fn layer_sizes(args: &Args, rows: usize, inputs: usize, outputs: usize) -> Result<Vec<usize>> {
    let hidden = args.integers("hidden")?;
    if hidden.iter().any(|&size| size < i32::from(hidden.len() > 1)) {
        bail!("'hidden' must give a positive number of units for each layer, or be 0 for no layer");
    }
    let sizes =
        [vec![inputs], hidden.iter().filter(|&&size| size > 0).map(|&size| size as usize).collect(), vec![outputs]]
            .concat();
    check_length::<f64>(sizes.windows(2).map(|pair| 8.0 * (pair[0] + rows) as f64 * pair[1] as f64).sum())?;
    Ok(sizes)
}

/// The positions of the weights in `exclude`, which lists them or has a row (layer, from, to) for each.
fn excluded(args: &Args, layers: &Layers) -> Result<Vec<usize>> {
    let (numbers, sizes) = (args.integers("exclude")?, &layers.sizes);
    let within =
        |number: i32, count: usize| usize::try_from(number).ok()?.checked_sub(1).filter(|index| *index < count);
    let positions: Option<Vec<usize>> = match args.value("exclude")?.matrix_dim() {
        Some((rows, 3)) => (0..rows)
            .map(|row| {
                let layer = within(numbers[row], sizes.len() - 1)?;
                let before: usize = sizes.windows(2).take(layer).map(|pair| (pair[0] + 1) * pair[1]).sum();
                let (from, to) = (
                    within(numbers[rows + row], sizes[layer] + 1)?,
                    within(numbers[2 * rows + row], sizes[layer + 1])?,
                );
                Some(before + to * (sizes[layer] + 1) + from)
            })
            .collect(),
        _ => numbers.iter().map(|&number| within(number, layers.weight_count())).collect(),
    };
    positions.ok_or_else(|| Error::new("'exclude' names a weight that the network does not have"))
}

fn rule(r: &Interp, args: &Args) -> Result<Rule> {
    // Either pair may be a list or a vector, in order or by name.
    let pair = |parameter: &str, names: [&str; 2], default: [f64; 2]| -> Result<[f64; 2]> {
        let Some(given) = args.optional(parameter)? else { return Ok(default) };
        match r.call("unlist", args![given])?.reals()?[..] {
            [first, second] if given.position_of(names[0]) == Some(1) => Ok([second, first]),
            [first, second] => Ok([first, second]),
            _ => bail!("'{parameter}' must have two values, {} and {}", names[0], names[1]),
        }
    };
    let [least, most] = pair("learningrate.limit", ["min", "max"], [1e-10, 0.1])?;
    let [shrink, grow] = pair("learningrate.factor", ["minus", "plus"], [0.5, 1.2])?;
    let limits = Limits { least, most, shrink, grow };
    Ok(match args.choice_of("algorithm", &["rprop+", "rprop-", "sag", "slr", "backprop"])? {
        "rprop+" => Rule::Backtracking(limits),
        "rprop-" => Rule::Resilient(limits),
        "sag" => Rule::SmallestGradient(limits),
        "slr" => Rule::SmallestRate(limits),
        _ if args.optional("learningrate")?.is_some() => Rule::Plain(args.real("learningrate")?),
        _ => bail!("Argument 'learningrate' must be a numeric value, if the backpropagation algorithm is used."),
    })
}

/// Trains once for each repetition. `template` holds the weights that are not free.
fn repeat(r: &Interp, args: &Args, layers: &Layers, x: &Dense, goal: &Goal, template: &[f64]) -> Result<Vec<Trained>> {
    let (count, rule, given) =
        (args.repetitions("rep")?, rule(r, args)?, r.call("unlist", args![args.value("startweights")?])?.into_reals()?);
    let (lifesign, period) = (args.choice_of("lifesign", &["none", "minimal", "full"])?, args.count("lifesign.step")?);
    if !given.is_empty() && given.len() < count.saturating_mul(goal.free.len()) {
        warn("some weights were randomly generated, because 'startweights' did not contain enough values");
    }
    let (mut given, mut trained) = (given.into_iter(), Vec::new());
    for repetition in 1..=count {
        let mut start = template.to_vec();
        with_stream(r, |stream| {
            goal.free.iter().for_each(|&index| start[index] = given.next().unwrap_or_else(|| stream.normal()))
        })?;
        let (mut weights, mut least) = (start.clone(), f64::INFINITY);
        let progress = layers.train(&mut weights, x.view(), goal, rule, &mut |step, slope| {
            least = least.min(slope);
            if lifesign == "full" && step.is_multiple_of(period) {
                r.write_error(format!("{step:>8}\tmin thresh: {}\n", number(least, 7)));
            }
        })?;
        if lifesign != "none" {
            r.write_error(format!(
                "rep: {repetition}/{count}    steps: {:>7}\terror: {:.5}\n",
                progress.steps, progress.error
            ));
        }
        if progress.largest_slope <= goal.threshold {
            trained.push(Trained { start, weights, progress });
        }
    }
    if trained.len() < count {
        warn(format!(
            "Algorithm did not converge in {} of {count} repetition(s) within the stepmax.",
            count - trained.len()
        ));
    }
    Ok(trained)
}

/// Such as `Intercept.to.1layhid2`, for the second unit of the first hidden layer.
fn weight_names(layers: &Layers, names: &Value) -> Result<Vec<String>> {
    let (inputs, outputs, last) = (names.require("variables")?, names.require("response")?, layers.sizes.len() - 1);
    let unit = |layer: usize, index: usize| match layer {
        0 => inputs.label_at(index).to_string(),
        _ if layer == last => outputs.label_at(index).to_string(),
        _ => format!("{layer}layhid{}", index + 1),
    };
    let mut all = Vec::new();
    for (layer, pair) in layers.sizes.windows(2).enumerate() {
        for target in (0..pair[1]).map(|index| unit(layer + 1, index)) {
            let sources = ["Intercept".into()].into_iter().chain((0..pair[0]).map(|index| unit(layer, index)));
            all.extend(sources.map(|source| format!("{source}.to.{target}")));
        }
    }
    Ok(all)
}

/// A column for each repetition. The `penalties` are those of AIC and BIC.
fn result_matrix(trained: &[Trained], penalties: Option<[f64; 2]>, weight_names: Vec<String>) -> Value {
    let mut values = Vec::new();
    for Trained { weights, progress, .. } in trained {
        values.extend([progress.error, progress.largest_slope, progress.steps as f64]);
        values.extend(penalties.iter().flatten().map(|penalty| 2.0 * progress.error + penalty));
        values.extend(weights);
    }
    let headings = &["error", "reached.threshold", "steps", "aic", "bic"][..if penalties.is_some() { 5 } else { 3 }];
    let names: Value = headings.iter().map(|heading| heading.to_string()).chain(weight_names).collect();
    labelled(Value::matrix(values, names.len(), trained.len()), names, Value::Null)
}
