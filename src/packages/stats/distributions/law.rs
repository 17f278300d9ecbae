//! What the d, p, q and r functions of every distribution share: recycling, missing values and attributes.

use std::borrow::Cow;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::with_stream;
use crate::eval::prelude::*;
use crate::numeric::distributions::{Distribution, Tail, is_count};
use crate::numeric::random::Stream;
use crate::numeric::{Failure, check_interrupt};

/// The values of a distribution's parameters, in the order of [`Law::names`].
pub(super) type Point = [f64; 3];
pub(super) type Visitor<'a> = &'a mut dyn FnMut(&dyn Distribution);

/// Values handled between checks for an interrupt, and by one thread at a time.
const PIECE: usize = 4096;

/// One parametrisation of a distribution.
pub(super) struct Law {
    pub names: &'static [&'static str],
    /// Shows the visitor the distribution with these parameters.
    pub visit: fn(Point, Visitor) -> Result<(), Failure>,
    /// Gives NaN, without touching the stream, for parameters out of range.
    pub draw: fn(&mut Stream, Point) -> f64,
    /// A second pass over the draws, where R takes all numerators from the stream before any denominator.
    pub complete: Option<fn(&mut Stream, f64, Point) -> f64>,
    /// All draws at once for one set of parameters, where that is faster.
    pub draw_many: fn(&mut Stream, Point, usize) -> Option<Vec<f64>>,
    pub counts: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Question {
    Density { log: bool },
    Probability(Tail),
    Quantile(Tail),
}

impl Question {
    pub fn density(args: &Args) -> Result<Self> {
        Ok(Self::Density { log: args.flag("log")? })
    }

    pub fn probability(args: &Args) -> Result<Self> {
        Ok(Self::Probability(tail(args)?))
    }

    pub fn quantile(args: &Args) -> Result<Self> {
        Ok(Self::Quantile(tail(args)?))
    }

    fn argument(self) -> &'static str {
        match self {
            Self::Density { .. } => "x",
            Self::Probability(_) => "q",
            Self::Quantile(_) => "p",
        }
    }

    fn ask(self, distribution: &dyn Distribution, values: &mut [f64]) {
        for x in values.iter_mut().filter(|x| !x.is_nan()) {
            *x = match self {
                Self::Density { log: true } => distribution.ln_density(*x),
                Self::Density { log: false } => distribution.density(*x),
                Self::Probability(tail) => distribution.probability(*x, tail),
                Self::Quantile(tail) => distribution.quantile(*x, tail),
            };
        }
    }
}

fn tail(args: &Args) -> Result<Tail> {
    Ok(Tail { lower: args.flag("lower.tail")?, log: args.flag("log.p")? })
}

/// The vectors given for a law's parameters.
struct Parameters<'a>(SmallVec<[Cow<'a, [f64]>; 3]>);

impl Parameters<'_> {
    fn any_empty(&self) -> bool {
        self.0.iter().any(|values| values.is_empty())
    }

    fn longest(&self) -> usize {
        self.0.iter().map(|values| values.len()).max().unwrap_or(1)
    }

    #[inline]
    fn at(&self, index: usize) -> Point {
        let mut point = Point::default();
        for (slot, values) in point.iter_mut().zip(&self.0) {
            *slot = values.get(index).copied().unwrap_or_else(|| values[index % values.len()]);
        }
        point
    }
}

fn numbers<'a>(args: &'a Args, name: &str, complaint: &str) -> Result<Cow<'a, [f64]>> {
    let value = args.value(name)?;
    if !value.is_numeric() && value.type_of() != Type::Logical {
        return Err(Error::new(complaint).with_hint(format!("'{name}' has class {}", value.class()[0])));
    }
    value.reals()
}

impl Law {
    fn parameters<'a>(&self, args: &'a Args, complaint: &str) -> Result<Parameters<'a>> {
        let mut parameters = Parameters(SmallVec::new());
        for name in self.names {
            parameters.0.push(numbers(args, name, complaint)?);
        }
        Ok(parameters)
    }

    /// The parameters, if each is one plain number.
    fn single_point(&self, args: &Args) -> Option<Point> {
        let mut point = Point::default();
        for (slot, name) in point.iter_mut().zip(self.names) {
            *slot = args.value(name).ok().filter(|value| !matches!(value, Value::Vector(_)))?.as_real()?;
        }
        Some(point)
    }

    /// The body of a d, p or q function.
    pub fn answer(&self, question: Question, args: &Args) -> Result {
        const COMPLAINT: &str = "Non-numeric argument to mathematical function";
        let (at, parameters) = (numbers(args, question.argument(), COMPLAINT)?, self.parameters(args, COMPLAINT)?);
        if at.is_empty() || parameters.any_empty() {
            return Ok(Vec::<f64>::new().into());
        }
        if self.counts && matches!(question, Question::Density { .. }) {
            let fractions = at.iter().filter(|x| x.is_finite() && !is_count(**x));
            fractions.take(50).for_each(|x| warn(format!("non-integer x = {x:.6}")));
        }
        let len = at.len().max(parameters.longest());
        let mut values = if len == at.len() { at.to_vec() } else { at.iter().copied().cycle().take(len).collect() };
        let fill = |(piece, values): (usize, &mut [f64])| self.fill(question, &parameters, piece * PIECE, values);
        if len > 4 * PIECE {
            values.par_chunks_mut(PIECE).enumerate().try_for_each(fill)?;
        } else {
            values.chunks_mut(PIECE).enumerate().try_for_each(fill)?;
        }
        let was_missing =
            |index: usize| at[index % at.len()].is_nan() || parameters.at(index).iter().any(|x| x.is_nan());
        if values.iter().enumerate().any(|(index, value)| value.is_nan() && !was_missing(index)) {
            warn("NaNs produced");
        }
        let mut inputs = [question.argument()].into_iter().chain(self.names.iter().copied());
        let model = inputs.find_map(|name| args.given(name).filter(|input| input.len() == len));
        Ok(Value::new(Data::Real(values), model.map(|input| input.attributes().clone()).unwrap_or_default()))
    }

    /// Answers for `values`, which start at `offset`. A run with equal parameters shares one distribution.
    fn fill(
        &self,
        question: Question,
        parameters: &Parameters,
        offset: usize,
        values: &mut [f64],
    ) -> Result<(), Failure> {
        check_interrupt()?;
        let run = if parameters.longest() == 1 { values.len() } else { 1 };
        for (index, values) in values.chunks_mut(run).enumerate() {
            let point = parameters.at(offset + index);
            match point.into_iter().find(|x| x.is_nan()) {
                Some(missing) => values.fill(missing),
                None => (self.visit)(point, &mut |distribution| question.ask(distribution, values))?,
            }
        }
        Ok(())
    }

    /// The body of an r function, whose parameter `count` says how many to draw.
    pub fn sample(&self, r: &Interp, args: &Args, count: &str) -> Result {
        let count = draw_count(args.value(count)?)?;
        if let (1, None, Some(point)) = (count, self.complete, self.single_point(args)) {
            let draw = with_stream(r, |stream| (self.draw)(stream, point))?;
            return Ok(if self.counts || draw.is_nan() { self.finished(vec![draw], false) } else { draw.into() });
        }
        let parameters = self.parameters(args, "invalid arguments")?;
        let draws = match parameters.any_empty() {
            true => vec![NA_REAL; count],
            false => with_stream(r, |stream| self.draw_all(stream, &parameters, count))?,
        };
        Ok(self.finished(draws, parameters.any_empty()))
    }

    fn finished(&self, mut draws: Vec<f64>, lacks_parameter: bool) -> Value {
        if draws.iter().fold(false, |any, x| any | x.is_nan()) {
            warn("NAs produced");
            let missing = if self.counts || lacks_parameter { NA_REAL } else { f64::NAN };
            draws.iter_mut().filter(|x| x.is_nan()).for_each(|x| *x = missing);
        }
        if self.counts && !draws.iter().any(|&x| x > f64::from(i32::MAX)) {
            return draws.into_iter().map(|x| if x.is_nan() { NA_INTEGER } else { x as i32 }).collect();
        }
        Value::of_reals(draws, Attributes::default())
    }

    fn draw_all(&self, stream: &mut Stream, parameters: &Parameters, count: usize) -> Vec<f64> {
        let mut draws = if parameters.longest() == 1 {
            let point = parameters.at(0);
            (self.draw_many)(stream, point, count)
                .unwrap_or_else(|| (0..count).map(|_| (self.draw)(stream, point)).collect())
        } else {
            (0..count).map(|index| (self.draw)(stream, parameters.at(index))).collect()
        };
        if let Some(complete) = self.complete {
            draws.iter_mut().enumerate().for_each(|(index, x)| *x = complete(stream, *x, parameters.at(index)));
        }
        draws
    }
}

/// One number is a count; any other vector stands for its length.
fn draw_count(n: &Value) -> Result<usize> {
    match n.as_real() {
        _ if n.len() != 1 && !n.is_null() => Ok(n.len()),
        Some(count) if count >= 0.0 && count.is_finite() => check_length::<f64>(count),
        _ => bail!("invalid arguments"),
    }
}
