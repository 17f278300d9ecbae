//! Coefficients, predictions and the parts of a fit.

use super::fit::{component_labels, cube, model_labels, predictors};
use crate::eval::prelude::*;
use crate::numeric::linalg::{Matrix, View, dot, product};
use crate::packages::modelling::{Model, labelled, matching_columns, new_data, number_in, pad};

declare!(
    builtin("model.matrix.mvr", "object, ...", |r, args| {
        let model = Model::of_fit(r, args.value("object")?)?;
        predictors(&model).map(|(x, names)| labelled(x, model.frame.row_labels(), names))
    }),
    builtin("coef.mvr", "object, ncomp = object$ncomp, comps, intercept = FALSE, ...", coefficients),
    builtin(
        "predict.mvr",
        "object, newdata, ncomp = 1:object$ncomp, comps, type = c(\"response\", \"scores\"), na.action = na.pass, ...",
        predict
    ),
    builtin("fitted.mvr", "object, ...", |_, args| args.value("object")?.require("fitted.values").cloned()),
    builtin("residuals.mvr", "object, ...", |_, args| args.value("object")?.require("residuals").cloned()),
    builtin("explvar", "object", |_, args| explained(args.value("object")?))
        .help("The percentage of the predictors' variance in each component.", "explvar(pcr(mpg ~ ., data = mtcars))"),
    builtin("scores", "object, ...", |_, args| {
        let fit = args.value("object")?;
        Ok(fit.field("scores").map_or_else(|| fit.require("x"), Ok)?.clone().with_attr("explvar", explained(fit)?))
    })
    .generic()
    .help("The rows' values on each component.", "scores(pcr(mpg ~ wt + hp, data = mtcars))"),
    builtin("Yscores", "object", |_, args| args.value("object")?.dollar(args.name()))
        .also("Yloadings loading.weights")
        .help("The component of a fit that has this name.", "Yloadings(plsr(mpg ~ wt + hp, data = mtcars))"),
);

pub fn explained(fit: &Value) -> Result {
    if let Some(deviations) = fit.field("sdev").map(Value::reals).transpose()? {
        return Ok(deviations.iter().map(|own| 100.0 * own * own / dot(&deviations, &deviations)).collect());
    }
    let (parts, total) = (fit.require("Xvar")?, number_in(fit, "Xtotvar")?);
    Ok(Value::from_iter(parts.reals()?.iter().map(|part| 100.0 * part / total)).with_names(parts.names_value()))
}

/// A fit's numbers, checked to be of one shape.
pub struct Fitted<'a> {
    fit: &'a Value,
    coefficients: Vec<f64>,
    x_means: Vec<f64>,
    pub y_means: Vec<f64>,
    pub names: Value,
    pub responses: Value,
    pub count: usize,
}

impl<'a> Fitted<'a> {
    pub fn of(fit: &'a Value) -> Result<Self> {
        let numbers = |name: &str| fit.require(name)?.clone().into_reals();
        let (all, x_means, y_means) = (fit.require("coefficients")?, numbers("Xmeans")?, numbers("Ymeans")?);
        let [names, responses, models] = [0, 1, 2].map(|dimension| Value::from(all.dimnames_at(dimension)));
        if all.is_empty()
            || (names.len(), responses.len()) != (x_means.len(), y_means.len())
            || all.len() != x_means.len() * y_means.len() * models.len()
        {
            bail!("'object' is not a result of pcr or plsr");
        }
        Ok(Self {
            fit,
            coefficients: numbers("coefficients")?,
            x_means,
            y_means,
            names,
            responses,
            count: models.len(),
        })
    }

    /// An argument that counts or numbers components.
    pub fn chosen(&self, numbers: &Value) -> Result<Vec<usize>> {
        let numbers: Vec<usize> = numbers.integers()?.iter().map(|&number| number as usize).collect();
        if numbers.iter().any(|&number| number > self.count) {
            bail!("the fit has only {} components", self.count);
        }
        Ok(numbers)
    }

    /// The slopes of the model with this many components, one column for each response.
    pub fn slopes(&self, count: usize) -> Matrix {
        let (size, responses) = (self.x_means.len(), self.y_means.len());
        let own = count.checked_sub(1).and_then(|at| self.coefficients.chunks(size * responses).nth(at));
        own.map_or_else(|| Matrix::zeros(size, responses), |own| Matrix::from_column_slice(size, responses, own))
    }

    /// What one component adds to the slopes.
    fn contribution(&self, number: usize) -> Matrix {
        self.slopes(number) - self.slopes(number.saturating_sub(1))
    }

    /// The scaled and centred predictors of new rows, or of the training rows, and their labels.
    pub fn rows(&self, r: &Interp, new: Option<&Value>, na_action: Option<Value>) -> Result<(Matrix, Value)> {
        let size = self.x_means.len();
        let table = match new {
            Some(matrix) if matrix.is_matrix() => matrix.clone(),
            _ => {
                let design = self.fit.attr("design").unwrap_or(self.fit);
                let model = new
                    .map_or_else(|| Model::of_fit(r, self.fit), |new| Model::for_new_data(r, design, new, na_action))?;
                labelled(predictors(&model)?.0, model.frame.row_labels(), Value::Null)
            }
        };
        let table = matching_columns(r, &table, "newdata", Some(&self.names), size)?;
        let (x, scales) = (table.dense()?, self.fit.field("scale").map(Value::reals).transpose()?);
        let scale = |at: usize| scales.as_ref().and_then(|scales| scales.get(at).copied()).unwrap_or(1.0);
        let centred = Matrix::from_fn(x.rows, size, |row, at| x.view().at(row, at) / scale(at) - self.x_means[at]);
        Ok((centred, table.dimnames_at(0).into()))
    }

    pub fn predictions(&self, centred: &Matrix, slopes: &Matrix) -> Vec<f64> {
        let mut values = product(centred, slopes);
        values.column_iter_mut().zip(&self.y_means).for_each(|(mut column, &mean)| column.add_scalar_mut(mean));
        values.data.into()
    }
}

fn coefficients(_: &Interp, args: &mut Args) -> Result {
    let fit = Fitted::of(args.value("object")?)?;
    if let Some(numbers) = args.given("comps").and_then(Value::non_null) {
        let numbers = fit.chosen(numbers)?;
        let values = numbers.iter().flat_map(|&number| Vec::<f64>::from(fit.contribution(number).data));
        return Ok(cube(values.collect(), [&fit.names, &fit.responses, &component_labels(numbers.iter().copied())]));
    }
    let (counts, with_intercept, mut values) = (fit.chosen(args.value("ncomp")?)?, args.flag("intercept")?, Vec::new());
    for slopes in counts.iter().map(|&count| fit.slopes(count)) {
        for (at, mean) in fit.y_means.iter().enumerate() {
            let own = View::of(&slopes).column(at);
            values.extend(with_intercept.then(|| mean - dot(own, &fit.x_means)).iter().chain(own));
        }
    }
    let names =
        Value::from_iter(with_intercept.then(|| Text::from("(Intercept)")).iter().chain(fit.names.strings()).cloned());
    Ok(cube(values, [&names, &fit.responses, &model_labels(counts.into_iter())]))
}

fn predict(r: &Interp, args: &mut Args) -> Result {
    let (object, new) = (args.value("object")?, new_data(r, args)?);
    let fit = Fitted::of(object)?;
    let new = args.given("newdata").filter(|given| given.is_matrix()).or(new.as_ref());
    let (x, labels) = fit.rows(r, new, args.given("na.action").cloned())?;
    let components = args.given("comps").and_then(Value::non_null);
    let numbers = fit.chosen(components.unwrap_or(args.value("ncomp")?))?;
    let restored = |values: Value| if new.is_none() { pad(object, values) } else { Ok(values) };
    if args.choice("type")? == "scores" {
        let projection = r.call("[", args![object.require("projection")?, true, &numbers[..], "drop" => false])?;
        return restored(r.call("%*%", args![labelled(x, labels, Value::Null), projection])?);
    } else if components.is_some() {
        let slopes = numbers.iter().fold(fit.slopes(0), |total, &number| total + fit.contribution(number));
        return restored(labelled(
            Value::matrix(fit.predictions(&x, &slopes), x.nrows(), fit.y_means.len()),
            labels,
            &fit.responses,
        ));
    }
    let values = Value::from_iter(numbers.iter().flat_map(|&count| fit.predictions(&x, &fit.slopes(count))));
    let dimnames = Value::list([labels, fit.responses.clone(), model_labels(numbers.iter().copied())]);
    Ok(values.with_dim(&[x.nrows(), fit.y_means.len(), numbers.len()]).with_attr("dimnames", dimnames))
}
