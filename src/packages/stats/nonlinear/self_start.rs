//! Models that find their own starting values.
//!
//! Each is linear in some of its parameters. The others are searched on a grid that suits the range of the input,
//! and then refined, with the linear ones solved for at every point (Golub and Pereyra 1973).

use crate::eval::prelude::*;
use crate::numeric::descriptive::{even_grid, extremes};
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Qr};
use crate::numeric::linalg::dot;
use crate::numeric::optimise::bfgs::{Objective, Settings};
use crate::numeric::optimise::simplex::{self, Factors};

/// What a parameter means, which tells where to look for it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Linear,
    /// A value of the input.
    Place,
    /// A distance along the input, of either sign.
    Distance,
    LogRate,
    /// What is left after one unit of input.
    Retention,
    Positive,
}
use Role::*;

struct SelfStart {
    name: &'static str,
    /// After the input, in the order of the formals.
    parameters: &'static [(&'static str, Role)],
    mean: fn(f64, &[f64]) -> f64,
}

const MODELS: [SelfStart; 6] = [
    SelfStart {
        name: "SSlogis",
        parameters: &[("Asym", Linear), ("xmid", Place), ("scal", Distance)],
        mean: |x, p| p[0] / (1.0 + ((p[1] - x) / p[2]).exp()),
    },
    SelfStart {
        name: "SSfpl",
        parameters: &[("A", Linear), ("B", Linear), ("xmid", Place), ("scal", Distance)],
        mean: |x, p| p[0] + (p[1] - p[0]) / (1.0 + ((p[2] - x) / p[3]).exp()),
    },
    SelfStart { name: "SSmicmen", parameters: &[("Vm", Linear), ("K", Distance)], mean: |x, p| p[0] * x / (p[1] + x) },
    SelfStart {
        name: "SSasymp",
        parameters: &[("Asym", Linear), ("R0", Linear), ("lrc", LogRate)],
        mean: |x, p| p[0] + (p[1] - p[0]) * (-p[2].exp() * x).exp(),
    },
    SelfStart {
        name: "SSasympOrig",
        parameters: &[("Asym", Linear), ("lrc", LogRate)],
        mean: |x, p| -p[0] * (-p[1].exp() * x).exp_m1(),
    },
    SelfStart {
        name: "SSgompertz",
        parameters: &[("Asym", Linear), ("b2", Positive), ("b3", Retention)],
        mean: |x, p| p[0] * (-p[1] * p[2].powf(x)).exp(),
    },
];

declare!(
    builtin("SSlogis", "input, Asym, xmid, scal", curve)
        .help("A logistic curve that starts itself in nls.", "SSlogis(1:3, 10, 2, 1)"),
    builtin("SSfpl", "input, A, B, xmid, scal", curve)
        .help("A four-parameter logistic that starts itself in nls.", "SSfpl(1:3, 1, 10, 2, 1)"),
    builtin("SSmicmen", "input, Vm, K", curve)
        .help("The Michaelis-Menten curve, which starts itself in nls.", "SSmicmen(1:3, 10, 2)"),
    builtin("SSasymp", "input, Asym, R0, lrc", curve)
        .help("An approach to an asymptote that starts itself in nls.", "SSasymp(1:3, 10, 2, -1)"),
    builtin("SSasympOrig", "input, Asym, lrc", curve).help("SSasymp through the origin.", "SSasympOrig(1:3, 10, -1)"),
    builtin("SSgompertz", "input, Asym, b2, b3", curve)
        .help("The Gompertz curve, which starts itself in nls.", "SSgompertz(1:3, 10, 2, 0.5)"),
);
fn curve(_: &Interp, args: &mut Args) -> Result {
    let (model, input) =
        (MODELS.iter().find(|model| model.name == args.name()).unwrap_or(&MODELS[0]), args.reals("input")?);
    let columns = model.parameters.iter().map(|(name, _)| args.reals(name)).collect::<Result<Vec<_>>>()?;
    let lengths = || columns.iter().chain([&input]).map(|column| column.len());
    let value = |at: usize| {
        (model.mean)(
            input[at % input.len()],
            &columns.iter().map(|column| column[at % column.len()]).collect::<Vec<_>>(),
        )
    };
    Ok((0..lengths().max().filter(|_| lengths().all(|len| len > 0)).unwrap_or(0)).map(value).collect())
}

/// The model that `mean` calls, its input, and what the call names its parameters.
fn recognise(mean: &Value) -> Option<(&'static SelfStart, &Value, Vec<&'static str>)> {
    let call = mean.as_call()?;
    let model = MODELS.iter().find(|model| Some(model.name) == call.name())?;
    let mut positional = call.args.iter().filter(|arg| arg.name.is_none()).map(|arg| &arg.value);
    let input = call.arg("input").or_else(|| positional.next())?;
    let name = |(formal, _): &(&str, Role)| Some(call.arg(formal).or_else(|| positional.next())?.as_symbol()?.as_str());
    Some((model, input, model.parameters.iter().map(name).collect::<Option<_>>()?))
}

/// A list with the names of the parameters, if `mean` is a self-starting model.
pub(super) fn parameter_names(mean: &Value) -> Option<Value> {
    Some(recognise(mean)?.2.into_iter().map(|name| (name, Value::Null)).collect::<Record>().build())
}

struct Separable<'a> {
    model: &'a SelfStart,
    x: &'a [f64],
    y: &'a [f64],
}

impl Separable<'_> {
    /// All the parameters, and the sum of squares, given those that are not linear.
    fn complete(&self, nonlinear: &[f64]) -> (Vec<f64>, f64) {
        let linear = self.model.parameters.len() - nonlinear.len();
        let unit = |own: usize| {
            (0..linear).map(|at| f64::from(at == own)).chain(nonlinear.iter().copied()).collect::<Vec<_>>()
        };
        let design: Vec<f64> =
            (0..linear).map(unit).flat_map(|point| self.x.iter().map(move |&x| (self.model.mean)(x, &point))).collect();
        if !design.iter().all(|value| value.is_finite()) {
            return (unit(0), f64::INFINITY);
        }
        let (qr, mut residuals) = (Qr::new(design, self.x.len(), linear, DEFAULT_TOLERANCE), self.y.to_vec());
        qr.residuals(&mut residuals);
        ([&qr.coefficients(self.y, 0.0), nonlinear].concat(), dot(&residuals, &residuals))
    }

    fn grid(&self) -> Vec<Vec<f64>> {
        let (low, high) = extremes(self.x);
        let distances = || (-7..=3).map(|power| (high - low) * 2f64.powi(power));
        let candidates = |role: Role| match role {
            Place => even_grid(low - 0.25 * (high - low), high + 0.25 * (high - low), 13),
            // The four-parameter logistic is the same curve with its asymptotes swapped and its scale negated.
            Distance => distances()
                .chain(distances().map(|distance| -distance).filter(|_| self.model.name == "SSlogis"))
                .collect(),
            LogRate => distances().map(|distance| -distance.ln()).collect(),
            Retention => distances().map(|distance| (-1.0 / distance).exp()).collect(),
            Positive | Linear => (-4..=12).map(|power| 2f64.powi(power)).collect::<Vec<f64>>(),
        };
        let axes = self.model.parameters.iter().filter(|(_, role)| *role != Linear).map(|&(_, role)| candidates(role));
        axes.fold(vec![Vec::new()], |points, axis| {
            points.iter().flat_map(|point| axis.iter().map(move |&next| [point, &[next][..]].concat())).collect()
        })
    }
}

impl Objective for Separable<'_> {
    type Error = Error;

    fn value(&mut self, point: &[f64]) -> Result<f64> {
        Ok(self.complete(point).1)
    }

    fn gradient(&mut self, _: &[f64], _: &mut [f64]) -> Result<()> {
        bail!("the search for starting values has no gradient")
    }
}

/// The starting values of a self-starting model, by name.
pub(super) fn initial_values(r: &Interp, mean: &Value, env: &Env, y: &[f64]) -> Result {
    let Some((model, input, names)) = recognise(mean) else { bail!("no starting values supplied") };
    let x = r.eval(input, env)?.into_reals()?;
    if x.len() != y.len() || x.len() <= names.len() || !y.iter().all(|y| y.is_finite()) {
        bail!("too few finite observations to start {}", model.name);
    }
    let mut problem = Separable { model, x: &x, y };
    let scored = problem.grid().into_iter().map(|point| (problem.complete(&point).1, point));
    let rough = scored.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1;
    let settings = Settings { max_iterations: 2000, absolute_tolerance: 0.0, relative_tolerance: 1e-15 };
    let (best, ..) = simplex::minimise(
        &mut problem,
        &rough,
        settings,
        Factors { reflection: 1.0, contraction: 0.5, expansion: 2.0 },
    )?;
    Ok(names.into_iter().zip(problem.complete(&best.point).0.into_iter().map(Value::from)).collect::<Record>().build())
}
