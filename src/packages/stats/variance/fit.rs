//! `aov` and `manova`. With an `Error` term the rows are rotated into strata, and the model is fitted in each
//! (Chambers and Hastie 1992, *Statistical Models in S*, 5.2).

use std::rc::Rc;

use crate::eval::prelude::*;
use crate::formula::{Frame, ModelMatrix, Terms, as_formula, make_formula};
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Qr};
use crate::numeric::linalg::dot;
use crate::packages::modelling::{Model, Request};
use crate::packages::stats::linear::{LeastSquares, fit_model};

const FORMALS: &str =
    "formula, data = NULL, projections = FALSE, qr = TRUE, contrasts = NULL, ..., subset, weights, na.action, offset";

declare!(
    builtin("aov", FORMALS, aov)
        .lazy("subset weights offset")
        .lacks("projections qr")
        .help("Fits an analysis of variance.", "summary(aov(breaks ~ wool * tension, warpbreaks))"),
    builtin("manova", FORMALS, |r, args| {
        let mut fit = aov(r, args)?;
        if fit.inherits("aovlist") {
            let strata = fit.named_items().map(|(name, stratum)| Ok((name, as_manova(stratum.clone())?)));
            let strata = strata.collect::<Result<Record>>()?.build().with_attributes(fit.attributes().clone());
            return Ok(strata.with_attr("call", args.call()));
        }

        fit.assign_field("call", args.call())?;
        as_manova(fit)
    })
    .lazy("subset weights offset")
    .lacks("projections qr")
    .help("An analysis of variance of several responses.", "summary(manova(cbind(mpg, hp) ~ wt, mtcars))"),
    builtin("coef.listof", "object, ...", |r, args| {
        let coefficients =
            args.value("object")?.named_items().map(|(name, fit)| Ok((name, r.call("coef", args![fit])?)));
        Ok(coefficients.collect::<Result<Record>>()?.class("listof"))
    }),
);

/// A column belongs to a stratum if it has this sum of squares there.
const LEAST_PRESENCE: f64 = 1e-5;

fn with_class_of_aov(fit: Value) -> Value {
    let has_several = fit.field("residuals").is_some_and(Value::is_matrix);
    if has_several { fit.with_class(["maov", "aov", "mlm", "lm"]) } else { fit.with_class(["aov", "lm"]) }
}

fn as_manova(fit: Value) -> Result {
    if !fit.inherits("maov") {
        bail!("need multiple responses");
    }
    Ok(fit.with_class(["manova", "maov", "aov", "mlm", "lm"]))
}

fn aov(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&[])?;
    let terms = Terms::of(&as_formula(r, args.value("formula")?, args.caller())?, args.value("data")?)?;
    match terms.calls_of("Error").collect::<Vec<_>>()[..] {
        [] => Ok(with_class_of_aov(fit_model(r, &Model::from_args(r, args)?, DEFAULT_TOLERANCE, true)?)),
        [error] => fit_strata(r, &terms, error, Request::from_args(args)?),
        ref several => bail!("there are {} Error terms: only 1 is allowed", several.len()),
    }
}

/// `error` is the position of the variable `Error(..)`.
fn fit_strata(r: &Interp, terms: &Terms, error: usize, request: Request) -> Result {
    let Some([grouping]) = terms.variables[error].call_args("Error") else { bail!("Error() takes one formula term") };
    let fixed = terms.terms.iter().filter(|term| !term.contains(&error)).map(|term| terms.code(term));
    let whole = Model::new(r, &terms.formula_of(fixed.clone().chain([grouping.value.clone()])), request)?;
    if whole.weights.is_some() || whole.offset.is_some() {
        bail!("weights and offsets are not supported in a multistratum aov() fit");
    }
    let part = |formula: Value| {
        let frame = Frame::from_value(&whole.frame.to_value(), Terms::of(&formula, &Value::Null)?)?;
        let model = Model::from_frame(r, frame, &whole.x.contrasts, Value::Null)?;
        model.x.check_size().map(|_| model)
    };
    let (model, groups) =
        (part(terms.formula_of(fixed))?, part(make_formula(terms.response(), grouping.value.clone(), &terms.env()))?);
    let (rows, basis) =
        (model.x.rows, Qr::new(groups.x.to_vec(), groups.x.rows, groups.x.columns(), DEFAULT_TOLERANCE));
    if basis.rank < basis.columns() {
        warn("Error() model is singular");
    }
    let (mut x, mut y) = (model.x.to_vec(), model.numeric_response()?.into_owned());
    basis.qty(&mut x);
    basis.qty(&mut y);
    let labels = [&[Text::from("(Intercept)")], &groups.frame.terms.labels()[..], &["Within".into()]].concat();
    let mut strata: Vec<usize> = basis.pivot[..basis.rank].iter().map(|&column| groups.x.assign[column]).collect();
    strata.resize(rows, labels.len() - 1);
    let (mut fits, mut start) = (Record::new(), 0);
    for stratum in strata.chunk_by(|a, b| a == b) {
        let own = start..start + stratum.len();
        start = own.end;
        fits.push(&labels[stratum[0]], fit_stratum(r, &model, [&x, &y], own)?);
    }
    Ok(fits
        .class(["aovlist", "listof"])
        .with_attr("call", &whole.call)
        .with_attr("terms", &terms.value)
        .with_attr("contrasts", &model.x.contrasts)
        .with_attr("xlevels", model.xlevels()))
}

/// Fits some rows of the rotated design and responses.
fn fit_stratum(r: &Interp, model: &Model, [x, y]: [&[f64]; 2], own: std::ops::Range<usize>) -> Result {
    let column = |at: usize| &x[at * model.x.rows..][own.clone()];
    let present: Vec<usize> =
        (0..model.x.columns()).filter(|&at| dot(column(at), column(at)) > LEAST_PRESENCE).collect();
    let design =
        Value::matrix(present.iter().flat_map(|&at| column(at)).copied().collect::<Value>(), own.len(), present.len())
            .with_attr("assign", present.iter().map(|&at| model.x.assign[at]).collect::<Value>())
            .with_dimnames(Value::Null, model.x.names.select(&present.into()));
    let responses: Vec<f64> =
        y.chunks_exact(model.x.rows).flat_map(|response| &response[own.clone()]).copied().collect();
    let problem = LeastSquares {
        x: Rc::new(ModelMatrix::from_value(&design)?),
        responses: &responses,
        response_names: model.response()?.dimnames_at(1).into(),
        row_labels: own.map(|row| Text::from(row + 1)).collect(),
        weights: None,
        offset: None,
        tolerance: DEFAULT_TOLERANCE,
    };
    Ok(with_class_of_aov(problem.fit(r, true)?.with("terms", &model.frame.terms.value).build()))
}
