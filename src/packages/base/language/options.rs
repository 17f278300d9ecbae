//! `options` and `getOption`.

use crate::eval::prelude::*;

pub fn set_default_options(r: &Interp) {
    let contrasts = Value::from(["contr.treatment", "contr.poly"]).with_names(["unordered", "ordered"]);
    let defaults = [
        ("OutDec", ".".into()),
        ("continue", "+ ".into()),
        ("contrasts", contrasts),
        ("digits", 7.into()),
        ("encoding", "native.enc".into()),
        ("expressions", 5000.into()),
        ("keep.source", false.into()),
        ("max.print", 99_999.into()),
        ("na.action", "na.omit".into()),
        ("prompt", "> ".into()),
        ("scipen", 0.into()),
        ("show.coef.Pvalues", true.into()),
        ("show.error.messages", true.into()),
        ("show.signif.stars", true.into()),
        ("timeout", 60.into()),
        ("ts.eps", 1e-5.into()),
        ("useFancyQuotes", true.into()),
        ("verbose", false.into()),
        ("warn", 0.into()),
        ("width", Value::from(80)),
    ];
    defaults.into_iter().for_each(|(name, value)| r.set_option(name, value));
}

declare!(
    builtin("options", "...", options)
        .help("Sets options, or gives them.", "old <- options(digits = 3); pi; options(old)")
);
fn options(r: &Interp, args: &mut Args) -> Result {
    let requests = match args.dots() {
        [] => return Ok(r.options().build()),
        [only] if only.name.is_none() && !only.value.is_text() => Arg::from_list(&only.value),
        several => several.to_vec(),
    };
    let mut old = Record::new();
    for request in &requests {
        match (request.name, request.value.as_str()) {
            (Some(name), _) => {
                old.push(name, r.option(name.as_str()));
                r.set_option(name.as_str(), checked(name.as_str(), &request.value)?);
            }
            (None, Some(name)) => old.push(name, r.option(name)),
            (None, None) => bail!("invalid argument"),
        }
    }
    if requests.iter().any(|request| request.name.is_none()) { Ok(old.build()) } else { args.invisibly(old) }
}

fn checked(name: &str, value: &Value) -> Result {
    let (least, most) = match name {
        "digits" => (0, 22),
        "width" => (10, 10_000),
        "max.print" => (1, i32::MAX),
        "scipen" | "warn" => (-i32::MAX, i32::MAX),
        "OutDec" if value.as_str() != Some(".") => bail!("yhat does not support the option 'OutDec'"),
        "error" | "keep.source" if !value.is_null() && !value.is_false() => {
            warn(format!("the option '{name}' has no effect in yhat"));
            return Ok(value.clone());
        }
        _ => return Ok(value.clone()),
    };
    match value.as_real() {
        Some(number) if (least.into()..=most.into()).contains(&number.trunc()) => Ok((number as i32).into()),
        _ => bail!("invalid '{name}' parameter, allowed {least}...{most}"),
    }
}

declare!(builtin("getOption", "x, default = NULL", get_option).help("One option.", "getOption('digits')"));
fn get_option(r: &Interp, args: &mut Args) -> Result {
    Ok(r.option(args.text("x")?).non_null().unwrap_or(args.value("default")?).clone())
}
