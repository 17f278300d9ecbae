//! A network's shape, as the components of R's fit record it.

use crate::eval::prelude::*;
use crate::numeric::network::{Network, Output};

/// For each unit that has weights, the units that feed it. The bias is unit 0; then come inputs, hidden units and
/// outputs.
pub fn sources(network: &Network) -> Vec<Vec<usize>> {
    let inputs = 1..=network.inputs;
    let hidden = network.inputs + 1..=network.inputs + network.hidden;
    let into_output = [0].into_iter().chain(hidden).chain(inputs.filter(|_| network.skip)).collect();
    [vec![(0..=network.inputs).collect(); network.hidden], vec![into_output; network.outputs]].concat()
}

/// The components `n` to `nsunits`, the last of which counts the units up to the last logistic one.
pub fn describe(network: &Network) -> Record {
    let (sources, units) = (sources(network), 1 + network.inputs + network.hidden + network.outputs);
    let mut starts = vec![0.0; network.inputs + 2];
    sources.iter().for_each(|own| starts.push(starts[starts.len() - 1] + own.len() as f64));
    let is_logistic = matches!(network.output, Output::Logistic | Output::Entropy);
    Record::new()
        .with("n", [network.inputs, network.hidden, network.outputs].map(|count| count as f64))
        .with("nunits", units)
        .with("nconn", starts)
        .with("conn", Value::from_iter(sources.iter().flatten().map(|&unit| unit as f64)))
        .with("nsunits", if is_logistic { Value::from(units) } else { Value::from((units - network.outputs) as f64) })
}

/// The network of a fit, and its weights.
pub fn read(fit: &Value) -> Result<(Network, Vec<f64>)> {
    let (weights, is_set) =
        (fit.require("wts")?.reals()?.into_owned(), |name: &str| fit.field(name).is_some_and(Value::is_true));
    let output = match () {
        () if is_set("censored") => Output::Censored,
        () if is_set("softmax") => Output::Softmax,
        () if is_set("entropy") => Output::Entropy,
        () if fit.require("nsunits")?.as_real() < fit.require("nunits")?.as_real() => Output::Linear,
        () => Output::Logistic,
    };
    if let [inputs @ (1..), hidden @ (0..), outputs @ (1..)] = fit.require("n")?.integers()?[..] {
        for skip in [false, true] {
            let network =
                Network { inputs: inputs as usize, hidden: hidden as usize, outputs: outputs as usize, skip, output };
            if network.weight_count() == weights.len() {
                return Ok((network, weights));
            }
        }
    }
    bail!("the network's weights do not match its numbers of units")
}

/// Such as `b->h1`, `i2->h1` and `h1->o`.
pub fn weight_names(network: &Network) -> Vec<String> {
    let numbered = |letter: char, count: usize| (1..=count).map(move |number| format!("{letter}{number}"));
    let mut units: Vec<String> =
        ["b".into()].into_iter().chain(numbered('i', network.inputs)).chain(numbered('h', network.hidden)).collect();
    units.extend(if network.outputs == 1 { vec!["o".into()] } else { numbered('o', network.outputs).collect() });
    let into = |(sources, target): (Vec<usize>, &String)| {
        Vec::from_iter(sources.into_iter().map(|source| format!("{}->{target}", units[source])))
    };
    sources(network).into_iter().zip(&units[1 + network.inputs..]).flat_map(into).collect()
}
