//! `loess`: fitting and prediction.

use crate::eval::prelude::*;
use crate::formula::{Frame, FrameOptions, Terms};
use crate::numeric::descriptive::{extremes, standard_deviation};
use crate::numeric::linalg::View as MatrixView;
use crate::numeric::smoothers::local_regression::{Loess, Role, pseudovalues, robustness_weights};
use crate::numeric::smoothers::partition::Partition;
use crate::numeric::sorting::sort;
use crate::packages::modelling::{Request, new_data, number_in, pad};
use crate::packages::stats::descriptive::Points;

const MOST_FOR_EXACT_STATISTICS: usize = 5000;

pub(super) struct Settings {
    span: f64,
    degree: usize,
    /// The share of a neighbourhood that a cell may hold; `None` for no cells.
    cell: Option<f64>,
    iterations: usize,
    roles: [Role; 4],
}

impl Settings {
    /// `control` is a result of `loess.control`, or `NULL` for its defaults.
    pub fn from_args(args: &Args, control: &Value) -> Result<Self> {
        Self::new(args.real("span")?, args.real("degree")?, args.choice("family")? == "symmetric", control)
    }

    fn new(span: f64, degree: f64, robust: bool, control: &Value) -> Result<Self> {
        if ![0.0, 1.0, 2.0].contains(&degree) {
            bail!("'degree' must be 0, 1 or 2");
        } else if span <= 0.0 || !span.is_finite() {
            bail!("invalid argument 'span'");
        }
        let number = |name: &str, default: f64| control.field(name).and_then(Value::as_real).unwrap_or(default);
        let cell = (control.field("surface").and_then(Value::as_str) != Some("direct")).then(|| number("cell", 0.2));
        Ok(Self {
            span,
            degree: degree as usize,
            cell,
            iterations: if robust { number("iterations", 4.0) as usize } else { 1 },
            roles: Default::default(),
        })
    }

    /// Each choice is of predictors by name, number or flag.
    fn with_roles(mut self, names: &Value, parametric: &Value, drop_square: &Value) -> Result<Self> {
        let positions = Value::range(0, names.len()).with_names(names);
        let chosen = |choice: &Value| {
            Ok::<_, Error>(positions.subset(std::slice::from_ref(choice), false)?.integers()?.into_owned())
        };
        let (parametric, squareless) = (chosen(parametric)?, chosen(drop_square)?);
        if parametric.contains(&NA_INTEGER) || squareless.contains(&NA_INTEGER) {
            bail!("'parametric' and 'drop.square' must choose among the predictors");
        } else if !squareless.is_empty() && self.degree < 2 {
            bail!("specified the square of a factor predictor to be dropped when degree = 1");
        } else if !squareless.is_empty() && names.len() == 1 {
            bail!("specified the square of a predictor to be dropped with only one numeric predictor");
        }
        for (role, axis) in self.roles.iter_mut().zip(0..) {
            *role = Role { is_parametric: parametric.contains(&axis), drops_square: squareless.contains(&axis) };
        }
        Ok(self)
    }

    fn model<'a>(&'a self, x: &'a [f64], rows: usize) -> Result<Loess<'a>> {
        if rows == 0 || !x.len().is_multiple_of(rows) || !x.iter().all(|x| x.is_finite()) {
            bail!("invalid 'x'");
        } else if !(1..=4).contains(&(x.len() / rows)) {
            bail!("only 1-4 predictors are allowed");
        }
        let x = MatrixView::new(x, rows, x.len() / rows);
        let local: Vec<usize> = (0..x.columns()).filter(|&axis| !self.roles[axis].is_parametric).collect();
        if local.is_empty() {
            bail!("specified parametric for all predictors");
        }
        let partition = self.cell.map(|cell| Partition::new(x, &local, (rows as f64 * (self.span * cell)) as usize));
        let model = Loess { x, span: self.span, degree: self.degree, roles: &self.roles, partition };
        if (rows as f64 * self.span).floor() <= model.term_count() as f64 {
            warn("span too small.   fewer data values than degrees of freedom.");
        }
        Ok(model)
    }

    /// The robustness weights of the last iteration.
    fn robustness(&self, model: &Loess, y: &[f64], weights: &[f64]) -> Result<Vec<f64>> {
        let mut robustness = vec![1.0; y.len()];
        for _ in 1..self.iterations {
            let fitted = model.fit(y, &products(weights, &robustness))?.fitted()?.0;
            robustness = robustness_weights(&differences(y, &fitted));
        }
        Ok(robustness)
    }
}

fn products(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a * b).collect()
}

fn differences(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

/// The smooth of a scatter plot at the points of a grid.
pub(super) fn curve(points: &Points, settings: &Settings, grid: &[f64]) -> Result<Vec<f64>> {
    let model = settings.model(&points.x, points.y.len())?;
    let weights = settings.robustness(&model, &points.y, &vec![1.0; points.y.len()])?;
    let surface = model.fit(&points.y, &weights)?;
    grid.iter().map(|&x| Ok(surface.evaluate(&[x], 0..0)?.0)).collect()
}

/// The standard deviation without the outer tenths.
fn trimmed_spread(column: &[f64]) -> f64 {
    let (mut sorted, trim) = (column.to_vec(), column.len().div_ceil(10));
    sort(&mut sorted);
    standard_deviation(sorted.get(trim..column.len() - trim).unwrap_or_default())
}

fn divided(x: &[f64], divisors: &[f64]) -> Vec<f64> {
    x.chunks((x.len() / divisors.len().max(1)).max(1))
        .zip(divisors)
        .flat_map(|(column, divisor)| column.iter().map(move |x| x / divisor))
        .collect()
}

/// The predictors of a frame, column after column.
fn predictors(frame: &Frame) -> Result<Vec<f64>> {
    let mut x = Vec::new();
    for (column, name) in frame.terms.predictors().map(|at| (&frame.columns[at], &frame.names[at])) {
        if !column.is_numeric() {
            return Err(Error::new("predictors must all be numeric")
                .with_hint(format!("'{name}' has class {}", column.class()[0])));
        }
        x.extend_from_slice(&column.reals()?);
    }
    Ok(x)
}

declare!(
    builtin(
        "loess",
        r#"formula, data, weights, subset, na.action, model = FALSE, span = 0.75, enp.target, degree = 2L, parametric = FALSE, drop.square = FALSE, normalize = TRUE, family = c("gaussian", "symmetric"), method, control, ..."#,
        loess
    )
    .lazy("weights subset")
    .lacks("method")
    .help("Local polynomial regression on one to four predictors.", "loess(dist ~ speed, cars, span = 0.8)"),
    builtin(
        "loess.control",
        r#"surface = c("interpolate", "direct"), statistics = c("approximate", "exact", "none"), trace.hat = c("exact", "approximate"), cell = 0.2, iterations = 4L, ..."#,
        loess_control
    )
    .help("The settings of loess.", r#"loess.control(surface = "direct")$surface"#),
);
fn loess_control(_: &Interp, args: &mut Args) -> Result {
    let mut control = Record::new();
    for name in ["surface", "statistics", "trace.hat"] {
        control.push(name, args.choice(name)?);
    }
    Ok(control.with("cell", args.real("cell")?).with("iterations", args.count("iterations")?).build())
}

fn loess(r: &Interp, args: &mut Args) -> Result {
    const CONTROLS: [&str; 5] = ["surface", "statistics", "trace.hat", "cell", "iterations"];
    args.check_dots(&CONTROLS)?;
    let controls = args.dots().iter().filter(|arg| CONTROLS.contains(&arg.label())).cloned();
    let control =
        r.call("loess.control", args.given("control").map(Arg::from_list).unwrap_or_else(|| controls.collect()))?;
    let request = Request::from_args(args)?;
    let frame = request.frame(r, args.value("formula")?)?;
    let Some(response) = frame.response().filter(|y| y.ncol() == 1 && !y.is_factor() && !y.is_text()) else {
        bail!("invalid 'y'")
    };
    let (x, y, rows) = (predictors(&frame)?, response.reals()?, frame.rows());
    let weights = frame.column("(weights)").map_or(Ok(vec![1.0; rows]), |weights| weights.clone().into_reals())?;
    if rows == 0
        || !y.iter().all(|y| y.is_finite())
        || !weights.iter().all(|weight| (0.0..f64::INFINITY).contains(weight))
    {
        bail!("the response must be finite, and the weights finite and not negative");
    }
    let (axes, names): (_, Value) =
        (x.len() / rows, frame.terms.predictors().map(|at| frame.names[at].clone()).collect());
    let mut settings = Settings::from_args(args, &control)?.with_roles(
        &names,
        args.value("parametric")?,
        args.value("drop.square")?,
    )?;
    if args.has("enp.target") && !args.has("span") {
        settings.span =
            1.2 * [1, 1 + axes, (axes + 1) * (axes + 2) / 2][settings.degree] as f64 / args.real("enp.target")?;
    }
    let normalise = args.flag("normalize")?;
    let divisors: Vec<f64> =
        x.chunks(rows).map(|column| if normalise && axes > 1 { trimmed_spread(column) } else { 1.0 }).collect();
    let scaled = divided(&x, &divisors);
    let model = settings.model(&scaled, rows)?;
    let plain = model.fit(&y, &weights)?;
    let (mut fitted, trace) = plain.fitted()?;
    let traces = match model
        .approximate_traces(trace)
        .filter(|_| control.require("statistics").is_ok_and(|kind| kind.as_str() != Some("exact")))
    {
        Some(traces) => traces,
        None if rows <= MOST_FOR_EXACT_STATISTICS => plain.exact_traces()?,
        None => {
            bail!("exact statistics, which degree 0 needs, are limited to {MOST_FOR_EXACT_STATISTICS} observations")
        }
    };
    let (robustness, mut noise) = (settings.robustness(&model, &y, &weights)?, differences(&y, &fitted));
    if settings.iterations > 1 {
        fitted = model.fit(&y, &products(&weights, &robustness))?.fitted()?.0;
        let pseudovalues = pseudovalues(&fitted, &differences(&y, &fitted), &weights, &robustness);
        noise = differences(&pseudovalues, &model.fit(&pseudovalues, &weights)?.fitted()?.0);
    }
    let squares: f64 = noise.iter().zip(&weights).map(|(noise, weight)| weight * noise * noise).sum();
    let parameters = Record::new()
        .with("span", settings.span)
        .with("degree", settings.degree)
        .with("normalize", normalise)
        .with("parametric", &settings.roles.map(|role| role.is_parametric)[..axes])
        .with("drop.square", &settings.roles.map(|role| role.drops_square)[..axes])
        .with("surface", control.require("surface")?)
        .with("cell", control.require("cell")?)
        .with("family", args.choice("family")?)
        .with("trace.hat", "exact")
        .with("iterations", settings.iterations);
    Ok(Record::new()
        .with("n", rows)
        .with("fitted", &fitted[..])
        .with("residuals", Value::from(differences(&y, &fitted)).with_names(frame.row_labels()))
        .with("enp", traces[0] + 2.0 * trace - rows as f64)
        .with("s", (squares / traces[0]).sqrt())
        .with("one.delta", traces[0])
        .with("two.delta", traces[1])
        .with("trace.hat", trace)
        .with(
            "divisor",
            Value::from(divisors).with_names((normalise && axes > 1 && names.len() == axes).then_some(&names)),
        )
        .with("robust", robustness)
        .with("pars", parameters)
        .with("call", request.call)
        .with("terms", &frame.terms.value)
        .with("xnames", names.clone().with_names(&names))
        .with(
            "x",
            Value::matrix(x, rows, axes).with_dimnames(frame.row_labels(), (names.len() == axes).then_some(names)),
        )
        .with("y", Value::from(&y[..]).with_names(frame.row_labels()))
        .with("weights", weights)
        .with_some("model", args.flag("model")?.then(|| frame.to_value()))
        .with_some("na.action", &frame.na_action)
        .class("loess"))
}

/// The predictors at which a fit is wanted, and the names of their rows.
fn wanted_points(r: &Interp, args: &Args, fit: &Value) -> Result<Option<(Vec<f64>, Value)>> {
    if let Some(points) = args.optional("newdata")?.filter(|points| points.is_atomic()) {
        let names = if points.is_matrix() { points.row_names().into() } else { points.names_value().into() };
        return Ok(Some((points.reals()?.into_owned(), names)));
    }
    let Some(data) = new_data(r, args)? else { return Ok(None) };
    let terms = Terms::of(fit.require("terms")?, &Value::Null)?.without_response()?;
    let options =
        FrameOptions { data: data.clone(), na_action: Some(args.given("na.action").into()), ..FrameOptions::default() };
    let frame = Frame::build(r, &terms.value, &options)?;
    if data.is_data_frame() && frame.rows() + frame.na_action.len() != data.nrow() {
        bail!(
            "'newdata' lacks a predictor: it needs the columns {}",
            fit.require("xnames")?.clone().without_attributes().deparsed()
        );
    }
    // R names the results after the rows, unless these are exactly two and have no names of their own.
    let is_named = frame.rows() != 2 || (data.is_data_frame() && !data.has_automatic_row_names());
    Ok(Some((predictors(&frame)?, is_named.then(|| frame.row_labels()).into())))
}

declare!(builtin("predict.loess", "object, newdata = NULL, se = FALSE, na.action, ...", predict));
fn predict(r: &Interp, args: &mut Args) -> Result {
    let (fit, with_errors) =
        (args.value("object")?, args.flag("se")? || args.dot("se.fit").is_some_and(Value::is_true));
    let reals = |name: &str| fit.require(name)?.reals();
    let (x, y, weights, divisors, parameters) =
        (reals("x")?, reals("y")?, reals("weights")?, reals("divisor")?, fit.require("pars")?);
    let (points, names) = match wanted_points(r, args, fit)? {
        Some(wanted) => wanted,
        None if with_errors => (x.to_vec(), fit.require("y")?.names_value().into()),
        None => return pad(fit, fit.require("fitted")?.clone()),
    };
    let (x, points, robust_weights) =
        (divided(&x, &divisors), divided(&points, &divisors), products(&weights, &reals("robust")?));
    let settings = Settings::new(number_in(parameters, "span")?, number_in(parameters, "degree")?, false, parameters)?
        .with_roles(fit.require("xnames")?, parameters.require("parametric")?, parameters.require("drop.square")?)?;
    let model = settings.model(&x, y.len())?;
    if robust_weights.len() != y.len() || !points.len().is_multiple_of(model.x.columns()) {
        bail!("'newdata' must have one column for each predictor");
    }
    let (surface, count) = (model.fit(&y, &robust_weights)?, points.len() / model.x.columns());
    let plain = with_errors.then(|| model.fit(&y, &weights)).transpose()?;
    let limits: Vec<_> = x
        .chunks(y.len())
        .map(|column| if model.partition.is_some() { extremes(column) } else { (f64::MIN, f64::MAX) })
        .collect();
    let (scale, weights) = (number_in(fit, "s")?, &weights[..]);
    let results = model.map(count, &|row| {
        let point: Vec<f64> = points[row..].iter().step_by(count).copied().collect();
        if !point.iter().zip(&limits).all(|(x, (low, high))| (low..=high).contains(&x)) {
            return Ok((NA_REAL, NA_REAL));
        }
        let influences =
            plain.as_ref().map(|plain| plain.evaluate(&point, 0..weights.len())).transpose()?.unwrap_or_default().1;
        let variance: f64 = influences
            .iter()
            .zip(weights)
            .filter(|(_, weight)| **weight > 0.0)
            .map(|(share, weight)| share * share / weight)
            .sum();
        Ok((surface.evaluate(&point, 0..0)?.0, scale * variance.sqrt()))
    })?;
    let (values, errors): (Vec<f64>, Vec<f64>) = results.into_iter().unzip();
    let grid = args.optional("newdata")?.and_then(|data| data.attr("out.attrs")).filter(|_| model.x.columns() > 1);
    let shaped = |values: Vec<f64>| {
        let mut values = Value::from(values);
        match grid {
            Some(grid) => grid
                .named_items()
                .try_for_each(|(name, shape)| values.set_attr_checked(name, shape.clone()))
                .map(|()| values),
            None => Ok(values.with_names(&names)),
        }
    };
    if !with_errors {
        return shaped(values);
    }
    let result =
        Record::new().with("fit", shaped(values)?).with("se.fit", shaped(errors)?).with("residual.scale", scale);
    Ok(result.with("df", number_in(fit, "one.delta")?.powi(2) / number_in(fit, "two.delta")?).build())
}
