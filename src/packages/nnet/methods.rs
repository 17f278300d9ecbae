//! Printing and prediction for networks.

use super::wiring;
use crate::eval::prelude::*;
use crate::format::{formatted, number};
use crate::numeric::network::{Network, Output};
use crate::packages::modelling::{Model, labelled, matching_columns, new_data, pad};

fn print_shape(r: &Interp, network: &Network) {
    outln!(
        r,
        "a {}-{}-{} network with {} weights",
        network.inputs,
        network.hidden,
        network.outputs,
        network.weight_count()
    );
}

fn print_options(r: &Interp, fit: &Value, network: &Network) -> Result<()> {
    let output = match network.output {
        Output::Linear => " linear output units ",
        Output::Logistic => "",
        Output::Entropy => " entropy fitting ",
        Output::Softmax | Output::Censored => " softmax modelling ",
    };
    let decay = fit.require("decay")?.as_real().filter(|decay| *decay > 0.0);
    let decay = decay.map_or(String::new(), |decay| format!(" decay={}", number(decay, r.digits())));
    outln!(r, "options were -{}{output}{decay}", if network.skip { " skip-layer connections " } else { "" });
    Ok(())
}

declare!(builtin("print.nnet", "x, ...", print));
fn print(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    let network = wiring::read(fit)?.0;
    print_shape(r, &network);
    if let (Some(names), Some([response, _])) =
        (fit.field("coefnames"), fit.field("terms").and_then(|terms| terms.call_args("~")))
    {
        let names: Vec<&str> = names.strings().iter().map(Text::as_str).collect();
        outln!(r, "inputs: {} \noutput(s): {} ", names.join(" "), response.value.deparsed());
    }
    print_options(r, fit, &network)?;
    args.invisibly(fit)
}

declare!(
    builtin("coef.nnet", "object, ...", |_, args| {
        let (network, weights) = wiring::read(args.value("object")?)?;
        Ok(Value::from(weights).with_names(wiring::weight_names(&network)))
    }),
    builtin("summary.nnet", "object, ...", |_, args| {
        let fit = args.value("object")?;
        Ok(fit.clone().with_class([&["summary.nnet".into()], fit.old_class()].concat()))
    }),
    builtin("print.summary.nnet", "x, ...", print_summary)
);
fn print_summary(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    let (network, weights) = wiring::read(fit)?;
    print_shape(r, &network);
    print_options(r, fit, &network)?;
    let shown = formatted(&r.call("round", args![weights, 2])?, r.digits()).with_names(wiring::weight_names(&network));
    let mut start = 0;
    for sources in wiring::sources(&network) {
        r.print_with(&shown.select(&Positions::Span(start..start + sources.len())), &r.style().unquoted())?;
        start += sources.len();
    }
    args.invisibly(fit)
}

declare!(builtin("predict.nnet", "object, newdata, type = c(\"raw\", \"class\", \"hidden\"), ...", predict));
fn predict(r: &Interp, args: &mut Args) -> Result {
    let (fit, kind, new) = (args.value("object")?, args.choice("type")?, new_data(r, args)?);
    args.check_dots(&[])?;
    let ((network, weights), fitted) = (wiring::read(fit)?, fit.require("fitted.values")?);
    let x = match &new {
        Some(new) if fit.inherits("nnet.formula") => Some(Model::for_new_data(r, fit, new, None)?.predictors()?),
        Some(new) => Some(matching_columns(r, new, "newdata", None, network.inputs)?),
        None if kind == "hidden" => bail!("type = \"hidden\" needs 'newdata', as a network does not keep its inputs"),
        None => None,
    };
    let values = match x {
        Some(x) if x.ncol() != network.inputs => bail!("the network's inputs do not match its formula"),
        Some(x) if kind == "hidden" => {
            let names: Value = (1..=network.hidden).map(|unit| format!("h{unit}")).collect();
            labelled(network.predict(&weights, x.dense()?.view(), true), x.dimnames_at(0), names)
        }
        Some(x) => {
            labelled(network.predict(&weights, x.dense()?.view(), false), x.dimnames_at(0), fitted.dimnames_at(1))
        }
        None => pad(fit, fitted.clone())?,
    };
    if kind != "class" {
        return Ok(values);
    }
    let Some(levels) = fit.field("lev").or(fitted.dimnames_at(1).filter(|_| network.outputs > 1)) else {
        bail!("inappropriate fit for class");
    };
    let codes =
        if network.outputs > 1 { r.call("max.col", args![values])? } else { binary_codes(&values.reals()?).into() };
    levels.subset(&[codes], true)
}

/// The second class where its probability is above a half, and otherwise the first.
pub fn binary_codes(probabilities: &[f64]) -> Vec<i32> {
    probabilities.iter().map(|&value| if value.is_nan() { NA_INTEGER } else { 1 + i32::from(value > 0.5) }).collect()
}
