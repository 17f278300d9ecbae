//! `pcr`, `plsr` and `mvr`: the fit as R's list.

use super::cross_validation::{segments_of, validate};
use crate::eval::prelude::*;
use crate::numeric::components::{Components, Method, Recipe};
use crate::numeric::linalg::Matrix;
use crate::packages::modelling::{Model, training_matrix};

const FORMALS: &str = "formula, ncomp, Y.add, data, subset, na.action, method = NULL, scale = FALSE, center = TRUE, \
    validation = c(\"none\", \"CV\", \"LOO\"), model = TRUE, x = FALSE, y = FALSE, ...";

declare!(
    builtin("pcr", FORMALS, fit).lazy("subset").lacks("Y.add").help(
        "Regression on principal components.",
        "summary(pcr(Fertility ~ ., data = swiss, scale = TRUE, validation = \"CV\"))"
    ),
    builtin("plsr", FORMALS, fit).also("mvr").lazy("subset").lacks("Y.add").help(
        "Partial least squares regression.",
        "summary(plsr(Fertility ~ ., data = swiss, scale = TRUE, validation = \"LOO\"))"
    ),
);

/// The design without its intercept. A lone matrix in the formula keeps its own column names.
pub fn predictors(model: &Model) -> Result<(Matrix, Value)> {
    let lead = usize::from(model.x.has_intercept);
    model.x.check_size()?;
    let x = Matrix::from_vec(model.x.rows, model.x.columns(), model.x.to_vec()).remove_columns(0, lead);
    let own_names = match &model.frame.columns[..] {
        [_, only] if only.ncol() == x.ncols() => only.dimnames_at(1).cloned(),
        _ => None,
    };
    Ok((x, own_names.unwrap_or_else(|| model.x.names.strings()[lead..].into())))
}

pub fn model_labels(counts: impl Iterator<Item = usize>) -> Value {
    counts.map(|count| if count == 0 { "(Intercept)".into() } else { format!("{count} comps") }).collect()
}

pub fn component_labels(numbers: impl Iterator<Item = usize>) -> Value {
    numbers.map(|number| format!("Comp {number}")).collect()
}

/// A three-way array, whose extents are those of its labels.
pub fn cube(values: Vec<f64>, labels: [&Value; 3]) -> Value {
    Value::from(values).with_dim(&labels.map(Value::len)).with_attr("dimnames", Value::list(labels.map(Value::clone)))
}

fn method_of(args: &Args) -> Result<(Method, &'static str)> {
    let choices: &[&'static str] = match args.name() {
        "pcr" => &["svdpc"],
        "plsr" => &["kernelpls", "widekernelpls", "simpls", "oscorespls"],
        _ => &["kernelpls", "widekernelpls", "simpls", "oscorespls", "svdpc"],
    };
    Ok(match if args.optional("method")?.is_some() { args.choice_of("method", choices)? } else { choices[0] } {
        "svdpc" => (Method::Principal, "svdpc"),
        "simpls" => (Method::Simpls, "simpls"),
        same_model => (Method::Kernel, same_model),
    })
}

fn fit(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&["segments", "segment.type", "length.seg", "jackknife"])?;
    let model = Model::from_args(r, args)?;
    let (response, (mut x, names)) = (training_matrix(r, model.response()?, "response")?, predictors(&model)?);
    let (y, rows, (method, method_name)) =
        (response.dense()?.into_matrix(), model.frame.row_labels(), method_of(args)?);
    let responses = match response.dimnames_at(1) {
        Some(names) => names.clone(),
        None if y.ncols() == 1 => model.frame.names[0].clone().into(),
        None => (1..=y.ncols()).map(|at| format!("Y{at}")).collect(),
    };
    let most = x.ncols().min(x.nrows().saturating_sub(1));
    let mut count = if args.has("ncomp") { args.count("ncomp")? } else { most };
    if !(1..=most).contains(&count) {
        bail!("Invalid number of components, ncomp");
    } else if model.offset.is_some() {
        bail!("{} does not take an offset", args.name());
    }
    let divisors = args.given("scale").filter(|scale| scale.is_numeric());
    if let Some(divisors) = divisors.map(Value::reals).transpose()? {
        if divisors.len() != x.ncols() || divisors.iter().any(|divisor| !divisor.is_normal()) {
            bail!("'scale' must be TRUE, FALSE or a number other than zero for each predictor");
        }
        x.column_iter_mut().zip(divisors.iter()).for_each(|(mut column, &divisor)| column /= divisor);
    }
    let segments = segments_of(r, args, x.nrows())?;
    if let Some(segments) = &segments {
        let room = (x.nrows() - 1).saturating_sub(segments.items().iter().map(Value::len).max().unwrap_or(0));
        if room == 0 {
            bail!("the segments leave too few rows to fit");
        } else if room < count && args.has("ncomp") {
            warn(format!("`ncomp' reduced to {room} due to cross-validation"));
        }
        count = count.min(room);
    }
    check_length::<f64>(y.len() as f64 * count as f64)?;
    let recipe =
        Recipe { method, count, centres: args.flag("center")?, scales: divisors.is_none() && args.flag("scale")? };
    let (models, components) = (model_labels(1..=count), component_labels(1..=count));
    let by_row = [&rows, &responses, &models];
    let validation =
        segments.map(|segments| validate(args, (&x, &y), recipe, segments, [&names, &rows, &responses])).transpose()?;
    let start = std::time::Instant::now();
    let fit = Components::fit(x.clone(), y.clone(), recipe)?;
    let fitted = fit.predictions(&x);
    let residuals = fitted.iter().zip(y.iter().cycle()).map(|(fitted, y)| y - fitted).collect();
    let table = |values: &Matrix, labels: &Value| Value::from(values).with_dimnames(labels, &components);
    let explained = (0..count).map(|at| fit.loadings.column(at).norm_squared() * fit.scores.column(at).norm_squared());
    let function = Value::call("::", [Value::symbol("pls"), Value::symbol(args.name())]);
    let call = model.call.as_call().map(|call| Call::new(function, call.args.to_vec()));
    let scales = recipe.scales.then(|| Value::from(&fit.scales[..]).with_names(&names));
    let is_partial = method != Method::Principal;
    Ok(Record::new()
        .with("coefficients", cube(fit.coefficients(), [&names, &responses, &models]))
        .with("scores", table(&fit.scores, &rows).with_class("scores"))
        .with("loadings", table(&fit.loadings, &names).with_class("loadings"))
        .with_some(
            "loading.weights",
            (method == Method::Kernel).then(|| table(&fit.weights, &names).with_class("loadings")),
        )
        .with_some("Yscores", is_partial.then(|| table(&fit.response_scores(&y, method), &rows).with_class("scores")))
        .with("Yloadings", table(&fit.y_loadings, &responses).with_class("loadings"))
        .with("projection", table(&fit.projection, &names))
        .with("Xmeans", Value::from(&fit.x_means[..]).with_names(&names))
        .with("Ymeans", Value::from(&fit.y_means[..]).with_names(&responses))
        .with("fitted.values", cube(fitted, by_row))
        .with("residuals", cube(residuals, by_row))
        .with("Xvar", Value::from_iter(explained).with_names(&components))
        .with("Xtotvar", fit.total_squares)
        .with("fit.time", Value::from(start.elapsed().as_secs_f64()).with_names("elapsed"))
        .with_some("na.action", &model.frame.na_action)
        .with("ncomp", count as f64)
        .with("method", method_name)
        .with("center", recipe.centres)
        .with_some("scale", scales.or(divisors.cloned()))
        .with_some("validation", validation)
        .with("call", call)
        .with("terms", &model.frame.terms.value)
        .with_some("model", args.flag("model")?.then(|| model.frame.to_value()))
        .with_some("x", args.flag("x")?.then(|| Value::from(&x).with_dimnames(&rows, &names)))
        .with_some("y", args.flag("y")?.then(|| Value::from(&y).with_dimnames(&rows, &responses)))
        .with("nobjOrig", (x.nrows() + model.frame.na_action.len()) as i32)
        .with("nobj", x.nrows() as i32)
        .class("mvr")
        .with_attr("design", model.describe(Record::new())))
}
