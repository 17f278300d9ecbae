//! What car's plots have in common: colours, the gridded frame, fitted lines, and the labelling of unusual points.

use crate::eval::prelude::*;
use crate::formula::{Frame, environment_of, make_formula, sides};
use crate::numeric::descriptive::{correlation, standard_deviation};
use crate::numeric::summation::mean;
use crate::packages::graphics::Options;
use crate::packages::modelling::{Regression, Request};
use crate::packages::stats::diagnostics::{Cloud, largest};

pub(super) const PALETTE: [&str; 8] = ["black", "blue", "magenta", "cyan", "orange", "gray", "green3", "red"];

declare!(
    builtin("carPalette", "palette", |_, _| Ok(PALETTE.into()))
        .lacks("palette")
        .help("The colours of car's plots.", "carPalette()"),
    builtin(
        "showLabels",
        "x, y, labels = NULL, method = \"mahal\", n = length(x), cex = 1, col = 1, location, ...",
        |r, args| {
            let (x, y) = (args.reals("x")?, args.reals("y")?);
            let settings = Options::all(args).with("n", args.value("n")?);
            let labels = Labels::new(r, Some(settings), &numbered(x.len()), &["mahal"])?;
            Ok(labels.named(&labels.show(r, paired(&x, &y)?)?))
        }
    )
    .help("Labels the most unusual points of a plot.", "plot(cars); showLabels(cars$speed, cars$dist, n = 2)"),
);

pub(super) fn paired<'a>(x: &'a [f64], y: &'a [f64]) -> Result<Cloud<'a>> {
    if x.len() != y.len() {
        bail!("'x' and 'y' lengths differ");
    }
    Ok(Cloud { x, y })
}

pub(super) fn numbered(count: usize) -> Vec<Text> {
    (1..=count).map(Text::from).collect()
}

/// The rows in which both coordinates are known.
pub(super) fn complete(cloud: Cloud) -> Vec<usize> {
    (0..cloud.x.len()).filter(|&at| cloud.x[at].is_finite() && cloud.y[at].is_finite()).collect()
}

/// The coordinates after `scale`, such as `f64::ln`, on the axes that `log` names.
pub(super) fn rescaled(cloud: Cloud, log: &str, scale: fn(f64) -> f64) -> [Vec<f64>; 2] {
    [(cloud.x, 'x'), (cloud.y, 'y')].map(|(values, axis)| {
        if log.contains(axis) { values.iter().copied().map(scale).collect() } else { values.to_vec() }
    })
}

/// A feature that is switched by `TRUE`, `FALSE`, or a list of its settings.
pub(super) fn feature(options: &Options, name: &str, is_default: bool) -> Option<Options> {
    match options.get(name) {
        Some(settings) if settings.is_list() => Some(Arg::from_list(settings).into()),
        given => given.map_or(is_default, |flag| !flag.is_false()).then(Options::default),
    }
}

/// Starts a plot that has room for the points, with a grid unless the user declined it.
pub(super) fn open(r: &Interp, options: &Options, cloud: Cloud) -> Result<()> {
    let frame = options.parameters_and("xlim ylim log main sub xlab ylab asp axes frame.plot");
    cloud.draw(r, "plot", &frame.with("type", "n"))?;
    if options.flag("grid", true) {
        r.call("grid", args!["lty" => 1, "col" => "gray90"])?;
        r.call("box", args![])?;
    }
    Ok(())
}

pub(super) fn points(r: &Interp, options: &Options, cloud: Cloud) -> Result<()> {
    cloud.draw(r, "points", &options.parameters_and("col pch cex bg"))
}

pub(super) fn scatter(r: &Interp, options: &Options, cloud: Cloud) -> Result<()> {
    open(r, options, cloud).and_then(|()| points(r, options, cloud))
}

/// The pen for the line of this number, from `col.lines` and `lwd`.
pub(super) fn pen(options: &Options, number: usize) -> Options {
    let colour = options.item("col.lines", number).unwrap_or_else(|| PALETTE[1 + number % 7].into());
    Options::default().with("col", colour).with("lwd", options.real("lwd", 2.0))
}

pub(super) fn translucent(r: &Interp, colour: Option<&Value>, opacity: f64) -> Result {
    r.call("adjustcolor", args![colour, "alpha.f" => opacity])
}

/// Shades the band between two curves.
pub(super) fn shade(r: &Interp, x: &[f64], [lower, upper]: [&[f64]; 2], colour: Value) -> Result<()> {
    let around = |out: &[f64], back: &[f64]| out.iter().chain(back.iter().rev()).copied().collect::<Value>();
    r.call("polygon", args![around(x, x), around(lower, upper), "col" => colour, "border" => Value::NA]).map(drop)
}

/// The intercept and slope of the line through the complete points: by least squares, or by Huber's M-estimator.
pub(super) fn line_through(r: &Interp, cloud: Cloud, is_robust: bool) -> Result<[f64; 2]> {
    let rows = Positions::from(complete(cloud));
    let problem = Regression::on_constant(rows.gather(cloud.y)).and(&rows.gather(cloud.x));
    let coefficients = match is_robust {
        true => r
            .call("rlm", args![Value::matrix(problem.x, rows.len(), 2), problem.y])?
            .dollar("coefficients")?
            .into_reals()?,
        false => problem.fit()?.coefficients,
    };
    Ok([coefficients[0], if coefficients[1].is_nan() { 0.0 } else { coefficients[1] }])
}

/// The variables of `y ~ x | group`, and the groups, for which all after the bar are crossed.
pub(super) fn grouped_frame(r: &Interp, args: &Args, formula: &Value) -> Result<(Frame, Option<Value>)> {
    let ((response, right), request) = (sides(formula)?, Request::from_args(args)?);
    let Some([variables, groups]) = right.call_args("|") else { return Ok((request.frame(r, formula)?, None)) };
    let whole = Value::call("+", [variables.value.clone(), groups.value.clone()]);
    let mut frame = request.frame(r, &make_formula(response, whole, &environment_of(formula)))?;
    let own = crate::formula::Terms::of(
        &make_formula(response, variables.value.clone(), &Env::base()),
        &request.options.data,
    )?;
    let count = own.variables.len().min(frame.terms.variables.len());
    let factors: Vec<Value> = frame.columns.drain(count..frame.terms.variables.len()).collect();
    let groups = r.call("interaction", factors.iter().map(Arg::new).chain(args!["drop" => true, "sep" => ":"]))?;
    Ok((frame, Some(groups)))
}

/// The name and the rows of each group; without groups, all rows under no name.
pub(super) fn members(r: &Interp, groups: Option<&Value>, rows: usize) -> Result<Vec<(Text, Positions)>> {
    let Some(groups) = groups else { return Ok(vec![(Text::EMPTY, Positions::Span(0..rows))]) };
    if groups.len() != rows {
        bail!("'groups' must have one value for each point");
    }
    let factor = r.call("factor", args![groups])?;
    let codes = factor.integers()?;
    let rows_of = |code: i32| (0..rows).filter(|&row| codes[row] == code).collect::<Vec<_>>().into();
    Ok(factor.levels().iter().zip(1..).map(|(level, code)| (level.clone(), rows_of(code))).collect())
}

/// The `id` argument: which points to label, and how.
pub(super) struct Labels {
    pub settings: Options,
    pub names: Vec<Text>,
    pub count: usize,
    methods: Vec<Value>,
}

impl Labels {
    pub fn new(r: &Interp, settings: Option<Options>, names: &[Text], methods: &[&str]) -> Result<Self> {
        let count = settings.as_ref().map_or(0, |settings| settings.real("n", 2.0) as usize);
        let settings = settings.unwrap_or_default();
        let names = match settings.get("labels") {
            Some(given) => r.call("as.character", args![given])?.strings().to_vec(),
            None => names.to_vec(),
        };
        let methods = match settings.get("method") {
            Some(given) if given.is_list() => given.items().to_vec(),
            Some(given) => vec![given.clone()],
            None => methods.iter().map(|&method| method.into()).collect(),
        };
        Ok(Labels { settings, names, count, methods })
    }

    pub fn on_rows(&self, rows: &Positions) -> Labels {
        Labels {
            settings: self.settings.clone(),
            names: rows.gather(&self.names),
            count: self.count,
            methods: self.methods.clone(),
        }
    }

    /// Labels the points that each method finds most unusual, and gives their positions.
    pub fn show(&self, r: &Interp, cloud: Cloud) -> Result<Vec<usize>> {
        let chosen = self.choose(cloud)?;
        self.write(r, cloud, &chosen).map(|()| chosen)
    }

    pub fn choose(&self, cloud: Cloud) -> Result<Vec<usize>> {
        let mut chosen = Vec::new();
        for method in self.methods.iter().filter(|_| self.count > 0) {
            let found = match method.as_str() {
                Some("identify" | "none") => Vec::new(),
                Some(name) => largest(&unusualness(name, cloud)?, self.count),
                None if method.len() == cloud.x.len() => largest(&method.reals()?, self.count),
                None => {
                    let points = cloud.x.len();
                    Positions::resolve_within(method, points, None)?.iter().filter(|&at| at < points).collect()
                }
            };
            chosen.extend(found.into_iter().filter(|at| !chosen.contains(at)).collect::<Vec<_>>());
        }
        Ok(chosen)
    }

    pub fn write(&self, r: &Interp, cloud: Cloud, chosen: &[usize]) -> Result<()> {
        cloud.label(r, &self.settings.parameters_and("cex col font"), chosen, &self.names)
    }

    /// Row numbers, named by their labels unless those say the same; `NULL` for none.
    pub fn named(&self, chosen: &[usize]) -> Value {
        self.named_as(chosen, &|at| at + 1)
    }

    /// The same where a point's number is not its position.
    pub fn named_as(&self, chosen: &[usize], number: &dyn Fn(usize) -> usize) -> Value {
        let names = Positions::from(chosen.to_vec()).gather(&self.names);
        let are_numbers = chosen.iter().zip(&names).all(|(&at, name)| *name == Text::from(number(at)));
        let numbers =
            chosen.iter().map(|&at| number(at)).collect::<Value>().with_names((!are_numbers).then_some(names));
        if chosen.is_empty() { Value::Null } else { numbers }
    }
}

fn unusualness(method: &str, cloud: Cloud) -> Result<Vec<f64>> {
    let rows = Positions::from(complete(cloud));
    let (x, y) = (rows.gather(cloud.x), rows.gather(cloud.y));
    let standardised = |all: &[f64], known: &[f64]| {
        let (middle, spread) = (mean(known), standard_deviation(known));
        all.iter().map(|value| (value - middle) / spread).collect::<Vec<_>>()
    };
    let (across, up, link) = (standardised(cloud.x, &x), standardised(cloud.y, &y), correlation(&x, &y));
    Ok(match method {
        "x" => across,
        "y" => up,
        "r" => cloud.y.to_vec(),
        "mahal" => across.iter().zip(up).map(|(a, b)| a * a - 2.0 * link * a * b + b * b).collect(),
        _ => bail!("the method of labelling points must be \"x\", \"y\", \"r\", \"mahal\", or numbers"),
    })
}

/// A result that prints unless it is `NULL`.
pub(super) fn shown_if_any(args: &Args, result: Value) -> Result {
    if result.is_null() { args.invisibly(result) } else { Ok(result) }
}
