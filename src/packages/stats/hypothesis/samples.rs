//! What the tests share: alternatives, intervals, and reading samples from vectors and formulas.

use crate::eval::prelude::*;
use crate::formula::{Frame, FrameOptions};
use crate::numeric::distributions::{Distribution, Gamma, Tail};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alternative {
    TwoSided,
    Less,
    Greater,
}

impl Alternative {
    pub fn of(args: &Args) -> Result<Self> {
        Ok(match args.choice_of("alternative", &["two.sided", "less", "greater"])? {
            "less" => Self::Less,
            "greater" => Self::Greater,
            _ => Self::TwoSided,
        })
    }

    pub fn name(self) -> &'static str {
        ["two.sided", "less", "greater"][self as usize]
    }

    /// From the probabilities of a statistic at most, and at least, as large as the one observed.
    pub fn p_value(self, at_most: f64, at_least: f64) -> f64 {
        match self {
            Self::Less => at_most,
            Self::Greater => at_least,
            Self::TwoSided if at_most.is_nan() => at_most,
            Self::TwoSided => (2.0 * at_most.min(at_least)).min(1.0),
        }
    }

    pub fn continuous_p_value(self, null: &dyn Distribution, statistic: f64) -> f64 {
        self.p_value(null.cdf(statistic), null.survival(statistic))
    }

    /// The chance that each limit of an interval may miss.
    pub fn risk(self, level: f64) -> f64 {
        if self == Self::TwoSided { 0.5 * (1.0 - level) } else { 1.0 - level }
    }

    /// A confidence interval within `range`. `limit(risk, tail)` is the limit with that risk beyond it in that tail.
    pub fn interval(self, level: f64, range: (f64, f64), limit: &dyn Fn(f64, Tail) -> f64) -> Value {
        let lower = if self == Self::Less { range.0 } else { limit(self.risk(level), Tail::LOWER) };
        let upper = if self == Self::Greater { range.1 } else { limit(self.risk(level), Tail::UPPER) };
        Value::from([lower, upper]).with_attr("conf.level", level)
    }
}

pub(super) const ANY_NUMBER: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

pub(super) fn confidence_level(args: &Args) -> Result<f64> {
    match args.value("conf.level")?.reals()?[..] {
        [level] if (0.0..=1.0).contains(&level) => Ok(level),
        _ => bail!("'conf.level' must be a single number between 0 and 1"),
    }
}

/// One number with a name, as the statistic of a test is.
pub fn named(name: &str, value: impl Into<Value>) -> Value {
    value.into().with_names(name)
}

/// The first components of a test whose statistic is chi-squared.
pub(super) fn chi_squared_test(name: &str, statistic: f64, df: usize) -> Record {
    Record::new()
        .with("statistic", named(name, statistic))
        .with("parameter", named("df", df))
        .with("p.value", Gamma::chi_squared(df as f64).survival(statistic))
}

pub(super) fn numeric(args: &Args, name: &str) -> Result<Vec<f64>> {
    let x = args.value(name)?;
    let is_numeric_frame = x.is_data_frame() && x.items().iter().all(Value::is_numeric);
    if !(x.is_numeric() || x.type_of() == Type::Logical || x.is_null() || is_numeric_frame) {
        return Err(Error::new(format!("'{name}' must be a numeric vector"))
            .with_hint(format!("it has class {}", x.class()[0])));
    }
    if is_numeric_frame { crate::value::concatenate(x.items())?.into_reals() } else { Ok(x.reals()?.into_owned()) }
}

/// The values of an argument that are not missing.
pub(super) fn observed(args: &Args, name: &str) -> Result<Vec<f64>> {
    Ok(numeric(args, name)?.into_iter().filter(|x| !x.is_nan()).collect())
}

/// The pairs of `x` and `y` in which neither is missing.
pub(super) fn complete_pairs(args: &Args) -> Result<(Vec<f64>, Vec<f64>)> {
    let (x, y) = (numeric(args, "x")?, numeric(args, "y")?);
    if x.len() != y.len() {
        bail!("'x' and 'y' must have the same length");
    }
    Ok(x.into_iter().zip(y).filter(|(x, y)| !x.is_nan() && !y.is_nan()).unzip())
}

/// `x` and `y`, or else the one sample that is tested: `x`, or the differences within pairs.
pub(super) fn one_or_two_samples(args: &Args) -> Result<(Vec<f64>, Option<Vec<f64>>)> {
    match (args.optional("y")?, args.flag("paired")?) {
        (None, true) => bail!("'y' is missing for paired test"),
        (None, false) => Ok((observed(args, "x")?, None)),
        (Some(_), true) => complete_pairs(args).map(|(x, y)| (x.iter().zip(y).map(|(x, y)| x - y).collect(), None)),
        (Some(_), false) => Ok((observed(args, "x")?, Some(observed(args, "y")?))),
    }
}

/// The code of those of these arguments that were given: `x and y`.
pub(super) fn data_name(args: &Args, names: &[&str]) -> String {
    let given = names.iter().filter(|name| args.given(name).is_some_and(|value| !value.is_null()));
    given.map(|name| args.label(name)).collect::<Vec<_>>().join(" and ")
}

/// The values of a variable in each level of a factor, without the missing ones.
pub(super) struct Groups {
    pub levels: Vec<Text>,
    pub samples: Vec<Vec<f64>>,
}

impl Groups {
    pub fn split(r: &Interp, values: &Value, by: &Value) -> Result<Self> {
        if values.len() != by.len() {
            bail!("'x' and 'g' must have the same length");
        } else if values.is_text() || values.is_list() {
            bail!("the response must be numeric, and has class {}", values.class()[0]);
        }
        let factor = r.call("factor", args![by])?;
        let mut samples = vec![Vec::new(); factor.levels().len()];
        for (&value, &code) in
            values.reals()?.iter().zip(factor.integers()?.iter()).filter(|(x, code)| !x.is_nan() && **code > 0)
        {
            samples[code as usize - 1].push(value);
        }
        let (levels, samples) =
            factor.levels().iter().cloned().zip(samples).filter(|(_, sample)| !sample.is_empty()).unzip();
        Ok(Self { levels, samples })
    }
}

pub(super) const FORMULA_FORMALS: &str = "formula, data, subset, na.action, ...";

pub(super) fn frame_of(r: &Interp, args: &Args, formula: &Value) -> Result<Frame> {
    let options = FrameOptions {
        data: Frame::checked_data(r, &args.given("data").into())?,
        subset: args.has("subset").then(|| args.expr("subset")).into(),
        na_action: args.given("na.action").cloned(),
        ..FrameOptions::default()
    };
    Frame::build(r, formula, &options)
}

pub(super) fn joined(names: &[Text], separator: &str) -> String {
    names.iter().map(Text::as_str).collect::<Vec<_>>().join(separator)
}

/// Runs the default method of the test under way on data taken from a formula.
pub(super) fn run_default(r: &Interp, args: &Args, data: Vec<Value>, options: Vec<Arg>, data_name: String) -> Result {
    let data = data.into_iter().map(|column| Arg::new(column).written_as(Value::symbol("x")));
    let generic = args.name().trim_end_matches(".formula");
    let mut test = r.call_default(generic, data.chain(options).chain(args.dots().iter().cloned()))?;
    change(&mut test, "data.name", |_| data_name.into());
    Ok(test)
}

pub(super) fn change(test: &mut Value, name: &str, new: impl FnOnce(Value) -> Value) {
    if let (Some(at), Some(items)) = (test.position_of(name), test.items_mut()) {
        items[at] = new(std::mem::take(&mut items[at]));
    }
}

/// A test of `y ~ group`, `y ~ 1` or `Pair(x, y) ~ 1`, with the names of the two groups if there are any.
pub(super) fn two_sample_formula(r: &Interp, args: &Args) -> Result<(Value, Vec<Text>)> {
    let frame = frame_of(r, args, args.value("formula")?)?;
    let name = joined(&frame.names, " by ");
    match &frame.columns[..] {
        _ if !frame.terms.has_response => bail!("'formula' missing or incorrect"),
        [pairs] if pairs.ncol() == 2 => {
            let sides = pairs.reals()?.chunks(pairs.nrow().max(1)).map(Value::from).collect();
            Ok((run_default(r, args, sides, vec![Arg::named("paired", true)], name)?, Vec::new()))
        }
        [response] => Ok((run_default(r, args, vec![response.clone()], Vec::new(), name)?, Vec::new())),
        _ if args.dots().iter().any(|arg| arg.label().starts_with("pa") && "paired".starts_with(arg.label())) => {
            Err(Error::new("cannot use 'paired' in formula method")
                .with_hint(String::from("write Pair(first, second) ~ 1")))
        }
        [response, group] => {
            let Groups { levels, samples } = Groups::split(r, response, group)?;
            if levels.len() != 2 {
                bail!("grouping factor must have exactly 2 levels");
            }
            Ok((run_default(r, args, samples.into_iter().map(Value::from).collect(), Vec::new(), name)?, levels))
        }
        _ => bail!("'formula' missing or incorrect"),
    }
}

declare!(
    builtin("var.test.formula", FORMULA_FORMALS, |r, args| Ok(two_sample_formula(r, args)?.0))
        .also("wilcox.test.formula ks.test.formula")
        .lazy("subset"),
    builtin("Pair", "x, y", |r, args| Ok(r.call("cbind", args.supplied())?.with_class("Pair")))
        .help("Paired samples, for the formula of a test.", "t.test(Pair(speed, dist) ~ 1, cars)"),
);
