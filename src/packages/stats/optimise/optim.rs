//! `optim` and its six methods, `optimHess` and `nlminb`.

use std::cell::RefCell;
use std::f64::consts::E;

use rcompat_lbfgsb::{Bounds, OptimControl, optim_lbfgsb_with_gradient};

use super::objective::{Callback, Scaled, finite_or_largest, per_parameter};
use crate::eval::prelude::*;
use crate::numeric::check_interrupt;
use crate::numeric::optimise::bfgs::{self, Objective, Outcome, Settings};
use crate::numeric::optimise::brent;
use crate::numeric::optimise::conjugate::{self, Update};
use crate::numeric::optimise::simplex::{self, Ending, Factors};
use crate::packages::stats::distributions::with_stream;

const OPTIM_SETTINGS: &str = "trace fnscale parscale ndeps maxit abstol reltol alpha beta gamma REPORT warn.1d.NelderMead type lmm factr pgtol tmax temp";

/// A list of settings.
struct Control<'a>(&'a Value);

impl<'a> Control<'a> {
    fn new(args: &'a Args, known: &str) -> Result<Self> {
        let list = args.value("control")?;
        let names = list.names().unwrap_or_default().iter().map(Text::as_str);
        let unknown: Vec<&str> = names.filter(|name| !known.split(' ').any(|own| own == *name)).collect();
        if !unknown.is_empty() {
            warn(format!("unknown names in control: {}", unknown.join(", ")));
        }
        Ok(Self(list))
    }

    fn get(&self, name: &str) -> Option<Value> {
        self.0.position_of(name).map(|at| self.0.item(at))
    }

    fn real(&self, name: &str, default: f64) -> f64 {
        self.get(name).and_then(|value| value.as_real()).filter(|value| !value.is_nan()).unwrap_or(default)
    }

    fn count(&self, name: &str, default: usize) -> usize {
        self.real(name, default as f64) as usize
    }

    fn each(&self, name: &str, default: f64, count: usize) -> Result<Vec<f64>> {
        match self.get(name) {
            Some(values) if values.len() != count => bail!("'{name}' is of the wrong length"),
            values => per_parameter(&values.unwrap_or(default.into()), count),
        }
    }

    fn settings(&self, max_iterations: usize) -> Settings {
        Settings {
            max_iterations: self.count("maxit", max_iterations),
            absolute_tolerance: self.real("abstol", f64::NEG_INFINITY),
            relative_tolerance: self.real("reltol", f64::EPSILON.sqrt()),
        }
    }
}

/// Where a method ended, in scaled units.
struct Found {
    point: Vec<f64>,
    value: f64,
    counts: [Option<usize>; 2],
    code: i32,
    message: Option<String>,
}

impl Found {
    fn by_gradient(point: Vec<f64>, outcome: Outcome) -> Self {
        let counts = [Some(outcome.value_count), Some(outcome.gradient_count)];
        Self { point, value: outcome.value, counts, code: i32::from(!outcome.converged), message: None }
    }

    fn counts(&self) -> Value {
        Value::from(self.counts.map(|count| count.map_or(NA_INTEGER, |count| count as i32)))
            .with_names(["function", "gradient"])
    }
}

fn parameters(args: &Args, name: &str) -> Result<Vec<f64>> {
    let start = args.reals(name)?.into_owned();
    check_length::<f64>((start.len() as f64).powi(2).min(1e8))?;
    if start.is_empty() {
        bail!("'{name}' must hold at least one parameter");
    }
    Ok(start)
}

fn objective_of<'a>(r: &'a Interp, args: &'a Args, control: &Control, count: usize) -> Result<Scaled<'a>> {
    let names = args.value("par")?.names_value();
    Ok(Scaled {
        function: Callback::new(r, args, "fn", names)?,
        gradient: Callback::optional(r, args, "gr", names)?,
        units: control.each("parscale", 1.0, count)?,
        value_unit: control.real("fnscale", 1.0),
        steps: control.each("ndeps", 1e-3, count)?,
        bounds: vec![(f64::NEG_INFINITY, f64::INFINITY); count],
        report_every: (control.count("trace", 0) > 0).then(|| control.count("REPORT", 10).max(1)),
    })
}

fn set_bounds(objective: &mut Scaled, args: &Args) -> Result<()> {
    let side = |name: &str| Ok::<_, Error>(objective.scaled(&per_parameter(args.value(name)?, objective.units.len())?));
    objective.bounds = side("lower")?.into_iter().zip(side("upper")?).collect();
    Ok(())
}

fn hessian_at(objective: &mut Scaled, parameters: &Value) -> Result {
    check_length::<f64>((parameters.len() as f64).powi(2))?;
    Ok(Value::from(objective.hessian(&parameters.reals()?)?)
        .with_dimnames(parameters.names_value(), parameters.names_value()))
}

declare!(
    builtin(
        "optim",
        r#"par, fn, gr = NULL, ..., method = c("Nelder-Mead", "BFGS", "CG", "L-BFGS-B", "SANN", "Brent"), lower = -Inf, upper = Inf, control = list(), hessian = FALSE"#,
        optim
    )
    .help("Minimises a function of several parameters.", r#"optim(c(0, 0), function(p) sum((p - 1:2)^2), method = "BFGS")$par"#),
    builtin("optimHess", "par, fn, gr = NULL, ..., control = list()", |r, args| {
        let mut objective = objective_of(r, args, &Control::new(args, OPTIM_SETTINGS)?, parameters(args, "par")?.len())?;
        hessian_at(&mut objective, args.value("par")?)
    })
    .help("A Hessian by finite differences.", "optimHess(c(1, 2), function(p) sum(p^2))"),
);
fn optim(r: &Interp, args: &mut Args) -> Result {
    let (start, control, mut method) =
        (parameters(args, "par")?, Control::new(args, OPTIM_SETTINGS)?, args.choice("method")?);
    let mut objective = objective_of(r, args, &control, start.len())?;
    set_bounds(&mut objective, args)?;
    if objective.bounds.iter().any(|(low, high)| low.is_finite() || high.is_finite())
        && !matches!(method, "L-BFGS-B" | "Brent")
    {
        warn("bounds can only be used with method L-BFGS-B (or Brent)");
        method = "L-BFGS-B";
    }
    if objective.report_every.is_some() && method == "L-BFGS-B" {
        warn("yhat traces only the end of method \"L-BFGS-B\"");
    }
    if matches!(method, "Nelder-Mead" | "BFGS") {
        check_length::<f64>((start.len() as f64).powi(2))?;
    }
    let mut point = objective.scaled(&start);
    let found = match method {
        "Nelder-Mead" => nelder_mead(&mut objective, &point, &control)?,
        "BFGS" => {
            let outcome = bfgs::minimise(&mut objective, &mut point, control.settings(100))?;
            objective.trace(format_args!("{}", outcome.final_report()));
            Found::by_gradient(point, outcome)
        }
        "CG" => {
            let updates = [Update::FletcherReeves, Update::PolakRibiere, Update::BealeSorenson];
            let Some(&update) = updates.get(control.count("type", 1).wrapping_sub(1)) else {
                bail!("unknown 'type' in \"CG\" method")
            };
            let outcome = conjugate::minimise(&mut objective, &mut point, control.settings(100), update)?;
            Found::by_gradient(point, outcome)
        }
        "L-BFGS-B" => {
            let settings = OptimControl {
                maxit: control.count("maxit", 100),
                factr: control.real("factr", 1e7),
                pgtol: control.real("pgtol", 0.0),
                lmm: control.count("lmm", 5).min(1000),
                ..OptimControl::default_for_dimension(point.len())
            };
            let (iterations, found) = (settings.maxit + 1, within_bounds(&mut objective, point, settings)?);
            let outcome =
                Outcome { value: found.value, value_count: 0, gradient_count: iterations, converged: found.code == 0 };
            objective.trace(format_args!("{}", outcome.final_report()));
            found
        }
        "SANN" => anneal(r, &mut objective, point, &control)?,
        _ => along_line(&mut objective, &control)?,
    };
    let best = Value::from(objective.unscaled(&found.point));
    let best = if method == "Brent" { best } else { best.with_attributes(args.value("par")?.attributes().shape()) };
    Ok(Record::new()
        .with("par", &best)
        .with("value", found.value * objective.value_unit)
        .with("counts", found.counts())
        .with("convergence", found.code)
        .with("message", found.message)
        .with_some("hessian", args.flag("hessian")?.then(|| hessian_at(&mut objective, &best)).transpose()?)
        .build())
}

fn nelder_mead(objective: &mut Scaled, start: &[f64], control: &Control) -> Result<Found> {
    if start.len() == 1 && control.count("warn.1d.NelderMead", 1) > 0 {
        warn("one-dimensional optimization by Nelder-Mead is unreliable:\nuse \"Brent\" or optimize() directly");
    }
    let factors = Factors {
        reflection: control.real("alpha", 1.0),
        contraction: control.real("beta", 0.5),
        expansion: control.real("gamma", 2.0),
    };
    let (best, evaluations, ending) = simplex::minimise(objective, start, control.settings(500), factors)?;
    let code = match ending {
        Ending::Converged => 0,
        Ending::TooManyEvaluations => 1,
        Ending::Degenerate => 10,
    };
    Ok(Found { point: best.point, value: best.value, counts: [Some(evaluations), None], code, message: None })
}

fn along_line(objective: &mut Scaled, control: &Control) -> Result<Found> {
    let [range] = objective.bounds[..] else {
        bail!("method = \"Brent\" is only available for one-dimensional optimization")
    };
    if !(range.1 - range.0).is_finite() {
        bail!("'lower' and 'upper' must be finite values");
    }
    let tolerance = control.settings(0).relative_tolerance.max(f64::MIN_POSITIVE);
    let best = brent::minimise(&mut |x| objective.value(&[x]).map(finite_or_largest), range, tolerance)?;
    Ok(Found { point: vec![best.x], value: best.y, counts: [None; 2], code: 0, message: None })
}

/// L-BFGS-B (Byrd, Lu, Nocedal and Zhu 1995). An R error waits here while a NaN ends the search.
fn within_bounds(objective: &mut Scaled, start: Vec<f64>, settings: OptimControl) -> Result<Found> {
    let (lower, upper) = objective.bounds.iter().copied().unzip();
    let (objective, failure) = (RefCell::new(objective), RefCell::new(None));
    let fail = |error: Error| {
        failure.borrow_mut().get_or_insert(error);
        f64::NAN
    };
    let value = |point: &[f64]| match objective.borrow_mut().value(point) {
        Ok(value) if value.is_finite() => value,
        Ok(_) => fail(Error::new("L-BFGS-B needs finite values of 'fn'")),
        Err(error) => fail(error),
    };
    let gradient = |point: &[f64]| {
        let mut slopes = vec![0.0; point.len()];
        objective
            .borrow_mut()
            .gradient(point, &mut slopes)
            .map_or_else(|error| vec![fail(error); point.len()], |()| slopes)
    };
    let result = Bounds::new(lower, upper)
        .and_then(|bounds| optim_lbfgsb_with_gradient(start, bounds, value, gradient, settings));
    if let Some(error) = failure.take() {
        return Err(error);
    }
    let result = result.map_err(|error| Error::new(error.to_string()))?;
    let counts = [Some(result.counts.function), Some(result.counts.gradient)];
    Ok(Found {
        point: result.par,
        value: result.value,
        counts,
        code: result.convergence,
        message: Some(result.message),
    })
}

/// Simulated annealing with logarithmic cooling (Bélisle 1992). `gr`, if there is one, proposes the moves.
fn anneal(r: &Interp, objective: &mut Scaled, mut point: Vec<f64>, control: &Control) -> Result<Found> {
    let (steps, hottest, stage) =
        (control.count("maxit", 10_000), control.real("temp", 10.0), control.count("tmax", 10).max(1));
    let height = |objective: &mut Scaled, point: &[f64]| {
        objective.value(point).map(|value| if value.is_finite() { value } else { 1e35 })
    };
    let mut value = height(objective, &point)?;
    let mut best = Found { point: point.clone(), value, counts: [Some(steps), None], code: 0, message: None };
    let period = control.count("REPORT", 100);
    objective.trace(format_args!("sann objective function values\ninitial       value {value:.6}\n"));
    for step in 1..steps {
        check_interrupt()?;
        let temperature = hottest / (((step - 1) / stage * stage) as f64 + E).ln();
        let proposal = match &objective.gradient {
            Some(propose) => objective.scaled(&per_parameter(&propose.call(objective.unscaled(&point))?, point.len())?),
            None => {
                with_stream(r, |stream| point.iter().map(|x| x + temperature / hottest * stream.normal()).collect())?
            }
        };
        let proposed = height(objective, &proposal)?;
        if proposed <= value || with_stream(r, |stream| stream.uniform())? < ((value - proposed) / temperature).exp() {
            (point, value) = (proposal, proposed);
            if value <= best.value {
                (best.point, best.value) = (point.clone(), value);
            }
        }
        let ends_stage = step.is_multiple_of(stage) || step + 1 == steps;
        if ends_stage && step.div_ceil(stage).is_multiple_of(period) {
            objective.trace(format_args!("iter {step:8} value {:.6}\n", best.value));
        }
    }
    let taken = steps.saturating_sub(1);
    objective.trace(format_args!("final         value {:.6}\nsann stopped after {taken} iterations\n", best.value));
    Ok(best)
}

declare!(
    builtin("nlminb", "start, objective, gradient = NULL, hessian = NULL, ..., scale = 1, control = list(), lower = -Inf, upper = Inf", nlminb)
        .help("Minimises a function within bounds.", "round(nlminb(c(1, 1), function(p) sum((p - 2:3)^2), upper = 2.5)$par, 4)")
);
fn nlminb(r: &Interp, args: &mut Args) -> Result {
    let (start, names) = (parameters(args, "start")?, args.value("start")?.names_value());
    let control = Control::new(args, "iter.max rel.tol")?;
    let units: Vec<f64> = per_parameter(args.value("scale")?, start.len())?.iter().map(|scale| 1.0 / scale).collect();
    let mut objective = Scaled {
        function: Callback::new(r, args, "objective", names)?,
        gradient: Callback::optional(r, args, "gradient", names)?,
        steps: start.iter().zip(&units).map(|(x, unit)| 1e-6 * (x / unit).abs().max(1.0)).collect(),
        units,
        value_unit: 1.0,
        bounds: Vec::new(),
        report_every: None,
    };
    set_bounds(&mut objective, args)?;
    let settings = OptimControl {
        maxit: control.count("iter.max", 1000),
        factr: 1e-4 * control.real("rel.tol", 1e-10) / f64::EPSILON,
        lmm: 20,
        ..OptimControl::default_for_dimension(start.len())
    };
    let point = objective.scaled(&start);
    let found = within_bounds(&mut objective, point, settings)?;
    let message = match &found.message {
        Some(reason) if reason.contains("REL_REDUCTION") => Some("relative convergence (4)"),
        _ if found.code == 1 => Some("iteration limit reached without convergence (10)"),
        other => other.as_deref(),
    };
    Ok(Record::new()
        .with("par", Value::from(objective.unscaled(&found.point)).with_names(names))
        .with("objective", found.value)
        .with("convergence", i32::from(found.code != 0))
        .with("iterations", found.counts[1])
        .with("evaluations", found.counts())
        .with("message", message)
        .build())
}
