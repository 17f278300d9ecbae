//! Family and link objects, and the way from one of them to the functions that fit it.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::catalogue::{FAMILIES, LINKS, POWER_LINK, VARIANCES, VarianceCode};
use crate::eval::prelude::*;
use crate::numeric::glm::{Family, Standard};
use crate::numeric::rounding::round;

macro_rules! family {
    ($name:literal, $link:literal, $summary:literal) => {
        builtin($name, concat!("link = \"", $link, "\""), standard_family)
            .lazy("link")
            .help($summary, concat!($name, "()"))
    };
}

declare!(
    family!("gaussian", "identity", "The glm family for normal errors."),
    family!("binomial", "logit", "The glm family for yes-or-no outcomes and proportions."),
    family!("quasibinomial", "logit", "As binomial, with an estimated dispersion."),
    family!("poisson", "log", "The glm family for counts."),
    family!("quasipoisson", "log", "As poisson, with an estimated dispersion."),
    family!("Gamma", "inverse", "The glm family for a constant coefficient of variation."),
    family!("inverse.gaussian", "1/mu^2", "The glm family whose variance is the cube of the mean."),
    builtin("quasi", "link = \"identity\", variance = \"constant\"", quasi)
        .lazy("link variance")
        .help("A glm family with any link and variance function.", "quasi(log, 'mu^2')"),
    builtin("make.link", "link", |r, args| named_link(r, args.text("link")?))
        .help("The functions of a link.", "make.link('logit')$linkinv(0)"),
    builtin("power", "lambda = 1", power).help("The link mu^lambda.", "power(1/3)$name"),
    builtin("family", "object, ...", no_method)
        .generic()
        .help("The family of a fit.", "family(glm(am ~ wt, binomial, mtcars))"),
    builtin("family.glm", "object, ...", |_, args| args.value("object")?.dollar("family")),
    builtin("print.family", "x, ...", |r, args| {
        let part = |name: &str| args.value("x")?.dollar(name).map(|part| part.as_str().unwrap_or_default().to_string());
        outln!(r, "\nFamily: {} \nLink function: {} \n", part("family")?, part("link")?);
        args.take("x")
    })
    .invisible(),
);

const LINK_PARTS: [(&str, &str); 4] = [("linkfun", "mu"), ("linkinv", "eta"), ("mu.eta", "eta"), ("valideta", "eta")];
const VARIANCE_PARTS: [(&str, &str); 3] = [("variance", "mu"), ("dev.resids", "y, mu, wt"), ("validmu", "mu")];

#[derive(Default)]
struct Snippets(RefCell<FxHashMap<String, Value>>);

/// The value of code from the catalogue, which is parsed once.
fn snippet(r: &Interp, code: String) -> Result {
    let snippets = r.state::<Snippets>();
    if let Some(known) = snippets.0.borrow().get(&code) {
        return Ok(known.clone());
    }
    let value = r.eval_text(&code, &Env::base())?;
    snippets.0.borrow_mut().insert(code, value.clone());
    Ok(value)
}

fn function(r: &Interp, parameters: &str, body: &str) -> Result {
    snippet(r, format!("function({parameters}) {body}"))
}

fn named_link(r: &Interp, name: &str) -> Result {
    let Some(code) = LINKS.iter().find(|link| link.name == name) else { bail!("‘{name}’ link not recognised") };
    let parts =
        LINK_PARTS.iter().zip(code.bodies).map(|((part, parameter), body)| Ok((*part, function(r, parameter, body)?)));
    Ok(parts.collect::<Result<Record>>()?.with("name", name).class("link-glm"))
}

fn power(r: &Interp, args: &mut Args) -> Result {
    let lambda = args.real("lambda")?;
    if lambda.is_nan() {
        bail!("invalid argument 'lambda'");
    } else if lambda <= 0.0 || lambda == 1.0 {
        return named_link(r, if lambda == 1.0 { "identity" } else { "log" });
    }
    let env = Env::new(&Env::base());
    env.set("lambda", lambda);
    let part = |((part, parameter), body): (&(&'static str, &str), &str)| {
        Ok((*part, r.eval_text(&format!("function({parameter}) {body}"), &env)?))
    };
    let parts = LINK_PARTS.iter().zip(POWER_LINK).map(part).collect::<Result<Record>>()?;
    Ok(parts.with("name", format!("mu^{}", round(lambda, 3.0))).class("link-glm"))
}

/// A link's name may be written without quotes.
fn link_in(r: &Interp, args: &Args) -> Result {
    let written = args.label("link");
    if LINKS.iter().any(|link| link.name == written) {
        return named_link(r, &written);
    }
    match args.value("link")? {
        link if link.inherits("link-glm") => Ok(link.clone()),
        name if name.is_text() => named_link(r, args.text("link")?),
        _ => bail!("link \"{written}\" not available for {} family", args.name()),
    }
}

/// The components that all families have, in R's order.
fn assemble(r: &Interp, name: &str, link: &Value, variance: &VarianceCode, start: &str, aic: &str) -> Result<Record> {
    let of_variance = |at: usize| function(r, VARIANCE_PARTS[at].1, variance.bodies[at]);
    Ok(Record::new()
        .with("family", name)
        .with("link", link.field("name"))
        .with("linkfun", link.require("linkfun")?)
        .with("linkinv", link.require("linkinv")?)
        .with("variance", of_variance(0)?)
        .with("dev.resids", of_variance(1)?)
        .with("aic", function(r, "y, n, mu, wt, dev", aic)?)
        .with("mu.eta", link.require("mu.eta")?)
        .with("initialize", snippet(r, format!("expression({{ n <- rep(1, nobs); {start} }})"))?)
        .with("validmu", of_variance(2)?)
        .with("valideta", link.field("valideta")))
}

fn standard_family(r: &Interp, args: &mut Args) -> Result {
    let Some(code) = FAMILIES.iter().find(|family| family.name == args.name()) else {
        bail!("'family' not recognized")
    };
    let family =
        assemble(r, code.name, &link_in(r, args)?, &VARIANCES[code.variance as usize], code.initialize, code.aic)?;
    let sampler = (!code.simulate.is_empty()).then(|| function(r, "object, nsim", code.simulate)).transpose()?;
    let dispersion = if code.has_unit_dispersion { 1.0 } else { NA_REAL };
    Ok(family.with_some("simulate", sampler).with("dispersion", dispersion).class("family"))
}

fn quasi(r: &Interp, args: &mut Args) -> Result {
    let find = |name: &str| VARIANCES.iter().find(|variance| variance.name == name.replace(' ', ""));
    let variance = match find(&args.label("variance")) {
        Some(written) => Some(written),
        None => args.value("variance")?.as_str().and_then(find),
    };
    let Some(variance) = variance else {
        bail!("'variance' is invalid: possible values are \"mu(1-mu)\", \"mu\", \"mu^2\", \"mu^3\" and \"constant\"")
    };
    let family = assemble(r, "quasi", &link_in(r, args)?, variance, variance.start, "NA")?;
    Ok(family.with("varfun", variance.name).with("dispersion", NA_REAL).class("family"))
}

/// The family object that an argument names, makes or is.
pub fn family_of(r: &Interp, given: &Value, env: &Env) -> Result {
    let named = given.as_str().map(|name| r.find_function(name, env)).transpose()?;
    let family = named.as_ref().unwrap_or(given);
    let family = if family.is_function() { r.apply(family, args![])? } else { family.clone() };
    if family.field("family").is_none_or(|name| !name.is_text()) {
        let hint = given
            .is_data_frame()
            .then(|| "the second argument of glm is the family: name the data, as data = d".to_string());
        return Err(Error::new("'family' not recognized").with_hint(hint));
    }
    Ok(family)
}

/// The name of a fit's family.
pub fn family_name(fit: &Value) -> &str {
    fit.field("family").and_then(|family| family.field("family")?.as_str()).unwrap_or_default()
}

/// A family's functions, in Rust unless the user wrote any of them.
pub fn functions_of<'a>(r: &'a Interp, family: &Value) -> Box<dyn Family<Error> + 'a> {
    let text = |name: &str| family.field(name).and_then(Value::as_str);
    let link = LINKS.iter().find(|link| Some(link.name) == text("link")).map(|link| link.native);
    let of_family = FAMILIES.iter().find(|code| Some(code.name) == text("family")).map(|code| code.variance);
    let variance =
        of_family.or(VARIANCES.iter().find(|code| Some(code.name) == text("varfun")).map(|code| code.native));
    let is_provided = |(part, _): &(&str, &str)| match family.field(part) {
        Some(Value::Closure(closure)) => closure.env.ancestry().all(|env| env != Env::global()),
        _ => false,
    };
    match link.zip(variance).filter(|_| LINK_PARTS.iter().chain(&VARIANCE_PARTS).all(is_provided)) {
        Some((link, variance)) => Box::new(Standard { link, variance }),
        None => Box::new(Scripted { r, family: family.clone() }),
    }
}

struct Scripted<'a> {
    r: &'a Interp,
    family: Value,
}

impl Scripted<'_> {
    fn call(&self, name: &str, columns: &[&[f64]]) -> Result<Vec<f64>> {
        let result = self.r.apply(self.family.require(name)?, columns.iter().map(|&column| Arg::new(column)))?;
        match result.into_reals()? {
            values if values.len() == columns[0].len() => Ok(values),
            values if values.len() == 1 => Ok(vec![values[0]; columns[0].len()]),
            _ => bail!("the family's '{name}' must give one value for each row"),
        }
    }

    fn accepts(&self, name: &str, values: &[f64]) -> Result<bool> {
        self.family.field(name).map_or(Ok(true), |test| Ok(self.r.apply(test, args![values])?.is_true()))
    }
}

impl Family<Error> for Scripted<'_> {
    fn link(&self, means: &[f64]) -> Result<Vec<f64>> {
        self.call("linkfun", &[means])
    }

    fn means(&self, predictors: &[f64]) -> Result<Vec<f64>> {
        self.call("linkinv", &[predictors])
    }

    fn slopes(&self, predictors: &[f64]) -> Result<Vec<f64>> {
        self.call("mu.eta", &[predictors])
    }

    fn variances(&self, means: &[f64]) -> Result<Vec<f64>> {
        self.call("variance", &[means])
    }

    fn deviances(&self, response: &[f64], means: &[f64], weights: &[f64]) -> Result<Vec<f64>> {
        self.call("dev.resids", &[response, means, weights])
    }

    fn is_valid(&self, predictors: &[f64], means: &[f64]) -> Result<bool> {
        Ok(self.accepts("valideta", predictors)? && self.accepts("validmu", means)?)
    }
}
