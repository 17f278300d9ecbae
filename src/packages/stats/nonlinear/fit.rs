//! `nls`: from a formula and starting values to a fit.

use super::gauss_newton::{Control, GaussNewton, Linearised, Outcome};
use super::model::{Model, root_weights, sides};
use super::self_start::initial_values;
use crate::eval::prelude::*;
use crate::format::c_format;
use crate::formula::{Frame, data_class};
use crate::numeric::least_squares::Qr;
use crate::numeric::linalg::Matrix;
use crate::packages::modelling::Request;
use crate::packages::stats::descriptive::closure;

const CONTROLS: [&str; 7] = ["maxiter", "tol", "minFactor", "printEval", "warnOnly", "scaleOffset", "nDcentral"];

/// The functions of a fit's component `m`, which read the variables of [`accessors`].
const ACCESSORS: &str = "list(resid = function() resid, fitted = function() rhs, formula = function() form,
    deviance = function() dev, lhs = function() lhs, gradient = function() gradient, conv = function() conv,
    getPars = function() pars, getAllPars = function() pars, getStart = function() start, getEnv = function() env,
    getLower = function() lower, getUpper = function() upper, getMean = function() mean, Rmat = function() R,
    predict = function(newdata = list()) eval(mean, as.list(newdata), env))";

declare!(
    builtin(
        "nls.control",
        "maxiter = 50, tol = 1e-5, minFactor = 1/1024, printEval = FALSE, warnOnly = FALSE, scaleOffset = 0, nDcentral = FALSE",
        |_, args| Ok(CONTROLS.iter().map(|&name| Ok((name, args.value(name)?.clone()))).collect::<Result<Record>>()?.build())
    )
    .help("The settings of nls.", "nls.control(maxiter = 200)$maxiter"),
    builtin("nls", r#"formula, data, start, control, algorithm = "default", trace = FALSE, subset, weights, na.action, model = FALSE, lower = -Inf, upper = Inf, ..."#, nls)
        .lazy("subset weights")
        .help("Nonlinear least squares.", "coef(nls(mpg ~ a + b / wt, mtcars, list(a = 1, b = 10)))"),
);

/// The variables of a formula: those with a value for each observation, and the other ones that the data hold.
struct Variables {
    frame: Option<Frame>,
    env: Env,
    /// Names that are neither parameters nor to be found.
    unknown: Vec<Text>,
}

impl Variables {
    fn find(r: &Interp, request: &Request, formula: &Value, parameters: &[Text]) -> Result<Self> {
        let home = formula.attr(".Environment").and_then(Value::as_env).unwrap_or(&request.caller);
        let data = Frame::checked_data(r, &request.options.data)?;
        let env = Env::new(&data.as_env().cloned().unwrap_or_else(|| Env::from_list(&data, home)));
        let (rows, mut per_row, mut unknown) = (r.eval(&sides(formula)?.0, &env)?.nrow(), Vec::new(), Vec::new());
        for name in r.call("all.vars", args![formula])?.strings().iter().filter(|name| !parameters.contains(name)) {
            match r.get(name.as_str(), &env)? {
                Some(value) if value.is_atomic() && value.nrow() > 1 && (value.nrow() == rows || rows == 1) => {
                    per_row.push(Value::symbol(name))
                }
                Some(value) if !value.is_function() => env.set(name.as_str(), value),
                _ => unknown.push(name.clone()),
            }
        }
        let sum = per_row.into_iter().reduce(|sum, variable| Value::call("+", [sum, variable]));
        let frame = sum
            .map(|sum| request.frame(r, &Value::call("~", [sum]).with_attributes(formula.attributes().clone())))
            .transpose()?;
        for (name, column) in frame.iter().flat_map(|frame| frame.names.iter().zip(&frame.columns)) {
            env.set(name.as_str(), column);
        }
        Ok(Self { frame, env, unknown })
    }
}

fn nls(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&[])?;
    let (request, formula) = (
        Request::from_args(args)?,
        r.call("as.formula", args![args.value("formula")?, "env" => args.caller().clone()])?,
    );
    let (left, mean) = sides(&formula)?;
    let control = r.call("nls.control", args.given("control").map(Arg::from_list).unwrap_or_default())?;
    let given = args.optional("start")?.map(|start| r.call("as.list", args![start])).transpose()?;
    let declared = given.clone().or_else(|| super::self_start::parameter_names(&mean)).unwrap_or_default();
    if !declared.is_empty() && declared.names().is_none_or(|names| names.iter().any(|name| name.is_empty())) {
        bail!("'start' must be a named list or named numeric vector");
    }
    let Variables { frame, env, unknown } =
        Variables::find(r, &request, &formula, declared.names().unwrap_or_default())?;
    let (response, listed) = (r.eval(&left, &env)?, unknown.iter().map(Text::as_str).collect::<Vec<_>>().join(", "));
    let layout = match given {
        _ if !declared.is_empty() && !unknown.is_empty() => {
            bail!("parameters without starting value in 'data': {listed}")
        }
        Some(start) => start,
        None if !declared.is_empty() => initial_values(r, &mean, &env, &response.reals()?)?,
        None => {
            warn(format!("No starting values specified for some parameters.\nInitializing {listed} to '1.'."));
            unknown.iter().map(|name| (name, Value::from(1.0))).collect::<Record>().build()
        }
    };
    let weights = frame.as_ref().and_then(|frame| frame.column("(weights)"));
    let bounds = [args.reals("lower")?.into_owned(), args.reals("upper")?.into_owned()];
    let mut model = Model {
        r,
        mean,
        basis: None,
        env,
        layout,
        response: response.reals()?.into_owned(),
        root_weights: root_weights(weights)?,
        bounds,
    };
    let algorithm = args.choice_of("algorithm", &["default", "plinear", "port"])?;
    if algorithm == "plinear" {
        model.make_partially_linear()?;
    }
    let start = crate::value::unlist(&model.layout, true, true)?;
    let is_within = |(at, value): (usize, &f64)| (model.bounds_of(at).0..=model.bounds_of(at).1).contains(value);
    if !start.reals()?.iter().enumerate().all(is_within) {
        bail!("the starting values must be numbers between 'lower' and 'upper'");
    }
    if start.is_empty() {
        bail!("no parameters to fit");
    } else if !model.response.iter().chain(model.root_weights.iter().flatten()).all(|value| value.is_finite()) {
        bail!("the response must be finite, and the weights finite and not negative");
    }
    let tracing = args.flag("trace")?;
    let trace = |point: &Linearised, offset: f64| {
        if tracing {
            let (digits, shown) = (r.digits(), |x: &f64| c_format(&format!("%.{}g", r.digits()), *x));
            let parameters = point.parameters.iter().map(shown).collect::<Vec<_>>().join(" ");
            let deviance = c_format(&format!("%#-{}.{digits}g", digits + 4), point.deviance);
            outln!(r, "{deviance} ({}): par = ({parameters})", c_format("%.2e", offset));
        }
    };
    let solver = GaussNewton { model: &model, free: (0..start.len()).collect(), control: Control::of(&control) };
    let run = if algorithm == "port" { GaussNewton::run_damped } else { GaussNewton::run };
    let outcome = run(&solver, start.reals()?.into_owned(), &trace)?;
    match &outcome.failure {
        Some((_, message)) if control.require("warnOnly")?.is_true() => warn(message),
        Some((_, message)) => bail!("{message}"),
        None => {}
    }
    let success = if algorithm == "port" { (4, "relative convergence (4)") } else { (0, "converged") };
    let (code, message) = outcome.failure.clone().unwrap_or((success.0, success.1.into()));
    let convergence = Record::new()
        .with("isConv", outcome.failure.is_none())
        .with("finIter", outcome.iterations)
        .with("finTol", outcome.offset);
    let classes = frame.as_ref().map(|frame| predictor_classes(r, frame, &model.mean)).transpose()?;
    Ok(Record::new()
        .with("m", accessors(&model, &formula, outcome, start.names_value())?)
        .with("convInfo", convergence.with("stopCode", code).with("stopMessage", message))
        .with("data", if args.has("data") { args.expr("data") } else { Value::call("parent.frame", []) })
        .with("call", &request.call)
        .with_some("na.action", frame.as_ref().map(|frame| &frame.na_action))
        .with("dataClasses", classes)
        .with_some(
            "model",
            frame.as_ref().filter(|_| args.given("model").is_some_and(Value::is_true)).map(Frame::to_value),
        )
        .with_some("weights", weights)
        .with("control", control)
        .class("nls"))
}

fn predictor_classes(r: &Interp, frame: &Frame, mean: &Value) -> Result {
    let used = r.call("all.vars", args![mean])?;
    let predictors = frame.names.iter().zip(&frame.columns).filter(|(name, _)| used.strings().contains(name));
    let (names, classes): (Vec<Text>, Vec<Text>) =
        predictors.map(|(name, column)| (name.clone(), data_class(column))).unzip();
    Ok(Value::from(classes).with_names(names))
}

fn accessors(model: &Model, formula: &Value, outcome: Outcome, names: Option<&Value>) -> Result {
    let Linearised { parameters, fitted, residuals, gradient, deviance, .. } = outcome.point;
    // This leaves the estimates in the model's environment.
    model.values(&parameters)?;
    let (rows, count) = (residuals.len(), parameters.len());
    let qr = Qr::new(gradient.clone(), rows, count, 0.0);
    let triangle =
        Matrix::from_fn(
            count,
            count,
            |row, column| if row <= column && row < rows { qr.factors[column * rows + row] } else { 0.0 },
        );
    let variables = Record::new()
        .with("resid", residuals)
        .with("rhs", fitted)
        .with("form", formula)
        .with("mean", &model.mean)
        .with("dev", deviance)
        .with("lhs", &model.response[..])
        .with("gradient", Value::matrix(gradient, rows, count))
        .with("conv", outcome.offset)
        .with("pars", Value::from(parameters).with_names(names))
        .with("lower", &model.bounds[0][..])
        .with("upper", &model.bounds[1][..])
        .with("start", &model.layout)
        .with("env", model.env.clone())
        .with("R", triangle);
    Ok(closure(model.r, ACCESSORS, variables)?.with_class("nlsModel"))
}
