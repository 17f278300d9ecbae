//! When the observations of a series were made.

use crate::eval::prelude::*;

/// Times that differ by less than this part of a period are the same.
pub(super) const SLACK: f64 = 1e-5;

#[derive(Clone, Copy)]
pub(super) struct Calendar {
    pub start: f64,
    /// Observations in one unit of time.
    pub frequency: f64,
    pub len: usize,
}

impl Calendar {
    /// A plain vector counts from one.
    pub fn of(x: &Value) -> Result<Calendar> {
        let len = x.nrow();
        match x.attr("tsp").map(Value::reals).transpose()?.as_deref() {
            _ if !x.type_of().is_vector() || x.is_data_frame() => bail!("a series must be a vector or a matrix"),
            None => Ok(Calendar { start: 1.0, frequency: 1.0, len }),
            Some(&[start, end, frequency])
                if frequency > 0.0 && ((end - start) * frequency + 1.0 - len as f64).abs() < 0.01 =>
            {
                Ok(Calendar { start, frequency, len })
            }
            _ => bail!("invalid time series parameters specified"),
        }
    }

    /// The time of the observation so many steps from the first.
    pub fn time(&self, steps: f64) -> f64 {
        self.start + steps / self.frequency
    }

    pub fn end(&self) -> f64 {
        self.time(self.len as f64 - 1.0)
    }

    pub fn times(&self) -> Vec<f64> {
        (0..self.len).map(|at| self.time(at as f64)).collect()
    }

    pub fn steps_to(&self, time: f64) -> f64 {
        (time - self.start) * self.frequency
    }

    /// The calendar of `len` observations that begin so many steps from the first.
    pub fn part(&self, steps: f64, len: usize) -> Calendar {
        Calendar { start: self.time(steps), len, ..*self }
    }

    fn parameters(&self) -> Value {
        [self.start, self.end(), self.frequency].into()
    }

    /// Makes a series of one value, or one row, for each time.
    pub fn series(&self, values: Value) -> Result {
        if self.len == 0 || values.nrow() != self.len {
            bail!("'ts' object must have one or more observations");
        }
        let class: &[&str] = if values.ncol() > 1 { &["mts", "ts", "matrix", "array"] } else { &["ts"] };
        Ok(values.with_attr("tsp", self.parameters()).with_class(class))
    }

    /// Dates `values`, which become a series only if `model` is one.
    pub fn like(&self, model: &Value, values: Value) -> Result {
        if model.inherits("ts") { self.series(values) } else { Ok(values.with_attr("tsp", self.parameters())) }
    }

    /// A time as a year and a period, where it falls on one.
    fn as_period(&self, time: f64) -> Value {
        let periods = time * self.frequency;
        if self.frequency.fract() != 0.0 || (periods - periods.round()).abs() > SLACK * self.frequency {
            return time.into();
        }
        [periods.round().div_euclid(self.frequency), periods.round().rem_euclid(self.frequency) + 1.0].into()
    }
}

pub(super) fn undated(x: &Value) -> Value {
    x.clone().with_attributes(x.attributes().filtered(|name| !matches!(name, "tsp" | "class")))
}

/// An argument that is a time, or a year and a period.
pub(super) fn time_argument(args: &Args, name: &str, frequency: f64) -> Result<Option<f64>> {
    let time = match args.given(name).map(Value::reals).transpose()?.as_deref() {
        None | Some([]) => return Ok(None),
        Some(&[time]) => time,
        Some(&[year, period, ..]) => year + (period - 1.0) / frequency,
    };
    if !time.is_finite() {
        bail!("bad value for '{name}'");
    }
    Ok(Some(time))
}

/// The arguments `frequency` and `deltat`, either of which settles the other.
pub(super) fn frequency_argument(args: &Args) -> Result<Option<f64>> {
    let given = |name| args.given(name).and_then(Value::non_null).map(|_| args.real(name)).transpose();
    match given("frequency")?.or(given("deltat")?.map(f64::recip)) {
        Some(frequency) if frequency <= 0.0 || !frequency.is_finite() => bail!("bad value for 'frequency'"),
        Some(frequency) if frequency > 1.0 && (frequency - frequency.round()).abs() < SLACK => {
            Ok(Some(frequency.round()))
        }
        frequency => Ok(frequency),
    }
}

declare!(
    builtin("ts", "data = NA, start = 1, end = numeric(), frequency = 1, deltat = 1, ts.eps, class, names", make)
        .lacks("ts.eps class")
        .help("Observations at regular times.", "ts(1:6, start = c(2020, 3), frequency = 4)"),
    builtin("as.ts", "x, ...", |r, args| match args.take("x")? {
        x if x.attr("tsp").is_some() => Calendar::of(&x)?.series(x),
        x => r.call("ts", args![x]),
    })
    .generic()
    .help("A vector as a series that counts from one.", "as.ts(c(3, 1, 4))"),
    builtin("is.ts", "x", |_, args| Ok(args.value("x")?.inherits(&args.name()[3..]).into()))
        .also("is.mts")
        .help("Whether a value is a time series, or several side by side.", "is.ts(Nile)"),
    builtin("tsp", "x", |_, args| Ok(args.value("x")?.attr("tsp").into()))
        .help("The start, end and frequency of a series.", "tsp(Nile)"),
    builtin("tsp<-", "x, value", set_parameters).help("Sets or removes them.", "x <- Nile; tsp(x) <- NULL"),
);
fn make(r: &Interp, args: &mut Args) -> Result {
    let mut data = args.value("data")?.clone();
    if data.is_data_frame() {
        data = r.call("data.matrix", args![data])?;
    }
    let rows = Calendar::of(&undated(&data))?.len;
    let frequency = frequency_argument(args)?.unwrap_or(1.0);
    let (start, len) = match (time_argument(args, "start", frequency)?, time_argument(args, "end", frequency)?) {
        (Some(start), Some(end)) if start > end => bail!("'start' cannot be after 'end'"),
        (Some(start), Some(end)) => (start, ((end - start) * frequency + 1.01).floor()),
        (None, Some(end)) => (end - (rows as f64 - 1.0) / frequency, rows as f64),
        (start, None) => (start.unwrap_or(1.0), rows as f64),
    };
    check_length::<[f64; 3]>(len * data.ncol().max(1) as f64)?;
    let mut values = undated(&data);
    if len as usize != rows && rows > 0 {
        values = values.select_rows(&Positions::Each((0..len as usize).map(|at| at % rows).collect()));
    }
    if values.is_matrix() {
        let numbered = || (1..=values.ncol()).map(|number| format!("Series {number}")).collect();
        let names = args.given("names").or(data.dimnames_at(1)).cloned().unwrap_or_else(numbered);
        values.set_attr_checked("dimnames", Value::list([Value::Null, names]))?;
    }
    Calendar { start, frequency, len: len as usize }.series(values)
}

fn set_parameters(_: &Interp, args: &mut Args) -> Result {
    let (x, parameters) = (args.take("x")?, args.take("value")?);
    if parameters.is_null() {
        return Ok(if x.inherits("ts") { undated(&x) } else { x.with_attr("tsp", parameters) });
    }
    let x = x.with_attr("tsp", parameters.coerce(Type::Real)?);
    Calendar::of(&x).map(|_| x)
}

declare!(
    builtin("start", "x, ...", |_, args| Calendar::of(args.value("x")?).map(|all| all.as_period(all.start)))
        .generic()
        .help("The year and period of the first observation.", "start(AirPassengers)"),
    builtin("end", "x, ...", |_, args| Calendar::of(args.value("x")?).map(|all| all.as_period(all.end())))
        .generic()
        .help("The year and period of the last observation.", "end(AirPassengers)"),
    builtin("frequency", "x, ...", |_, args| Ok(Calendar::of(args.value("x")?)?.frequency.into()))
        .generic()
        .help("The number of observations in one unit of time.", "frequency(AirPassengers)"),
    builtin("deltat", "x, ...", |_, args| Ok(Calendar::of(args.value("x")?)?.frequency.recip().into()))
        .generic()
        .help("The time between observations.", "deltat(AirPassengers)"),
    builtin("time", "x, offset = 0, ...", time)
        .generic()
        .help("The time of each observation, as for a trend.", "coef(lm(Nile ~ time(Nile)))"),
    builtin("cycle", "x, ...", cycle)
        .generic()
        .help("The season of each observation.", "tapply(UKgas, cycle(UKgas), mean)"),
);
fn time(_: &Interp, args: &mut Args) -> Result {
    let (x, offset) = (args.value("x")?, args.real("offset")?);
    let calendar = Calendar::of(x)?;
    calendar.like(x, calendar.part(offset, calendar.len).times().into())
}

fn cycle(_: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let calendar = Calendar::of(x)?;
    let first = (calendar.start.rem_euclid(1.0) * calendar.frequency).round();
    calendar.like(x, (0..calendar.len).map(|at| (first + at as f64) % calendar.frequency + 1.0).collect())
}
