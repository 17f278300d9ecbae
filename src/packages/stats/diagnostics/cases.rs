//! The rows of a fit as points to draw.

use std::collections::HashSet;

use crate::eval::prelude::*;
use crate::formula::{Frame, FrameOptions, make_formula};
use crate::packages::graphics::{Options, label_points};
use crate::packages::grdevices::finite_range;
use crate::packages::modelling::frame_of_fit;
use crate::packages::stats::linear::LinearFit;
use crate::value::match_values;

/// The rows that took part in a fit: neither missing nor of weight zero.
pub struct Cases<'a> {
    r: &'a Interp,
    /// The fit, made to forget its missing rows so that nothing is padded.
    pub fit: Value,
    pub labels: Vec<Text>,
    /// Where each case stands in the data, counting from one and counting the missing rows.
    pub numbers: Vec<usize>,
    pub rank: usize,
    pub df: f64,
    used: Positions,
    rows: usize,
}

impl<'a> Cases<'a> {
    pub fn of(r: &'a Interp, value: &Value) -> Result<Self> {
        let (read, mut fit) = (LinearFit::read_single(value)?, value.clone());
        fit.assign_field("na.action", Value::Null)?;
        let (used, names) = (read.used_rows(), read.row_labels());
        let label = |&row: &usize| names.non_null().map_or_else(|| (row + 1).into(), |names| names.label_at(row));
        let labels = used.iter().map(label).collect();
        let omitted: HashSet<i32> =
            value.field("na.action").unwrap_or(&Value::Null).integers()?.iter().copied().collect();
        let present: Vec<usize> = (1..).filter(|&row| !omitted.contains(&(row as i32))).take(read.rows).collect();
        let numbers = used.iter().map(|&row| present[row]).collect();
        Ok(Cases { r, fit, labels, numbers, rank: read.rank, df: read.df, used: used.into(), rows: read.rows })
    }

    pub fn is_glm(&self) -> bool {
        self.fit.inherits("glm")
    }

    /// What a function such as `rstudent` gives for each case.
    pub fn measure(&self, function: &str) -> Result<Vec<f64>> {
        self.keep(&self.r.call(function, args![&self.fit])?)?.into_reals()
    }

    /// The same with a `type` argument.
    pub fn measure_as(&self, function: &str, kind: &str) -> Result<Vec<f64>> {
        self.keep(&self.r.call(function, args![&self.fit, "type" => kind])?)?.into_reals()
    }

    /// Cuts a vector or matrix over the rows of the fit down to the cases.
    pub fn keep(&self, values: &Value) -> Result {
        match values.nrow() {
            rows if rows == self.labels.len() => Ok(values.clone()),
            rows if rows == self.rows => Ok(values.select_rows(&self.used)),
            rows => bail!("there are {rows} values for the {} rows of the fit", self.rows),
        }
    }
}

/// The variables of another formula on the rows that a fit used. `data` stands in for the fit's own unless `NULL`.
pub fn frame_on_rows_of(r: &Interp, fit: &Value, formula: &Value, data: &Value) -> Result<Frame> {
    let fitted = frame_of_fit(r, fit)?;
    let written = |name: &str| fit.field("call").and_then(Value::as_call).and_then(|call| call.arg(name));
    let data = match written("data").filter(|_| data.is_empty()) {
        Some(code) => r.eval(code, &fitted.terms.env())?,
        None => data.non_null().filter(|data| !data.is_empty()).into(),
    };
    let options = FrameOptions { data, na_action: Some(Value::Null), ..FrameOptions::default() };
    let whole = Frame::build(r, formula, &options)?;
    if whole.rows() == fitted.rows() && written("subset").is_none() {
        return Ok(whole);
    }
    let rows = match_values(&fitted.row_labels(), &whole.row_labels(), NA_INTEGER)?;
    if rows.contains(&NA_INTEGER) {
        bail!("the variables of {} lack rows that the fit used", formula.deparsed());
    }
    Frame::build(r, formula, &FrameOptions { subset: rows.into(), drop_unused_levels: true, ..options })
}

/// The value of `code` on the rows that a fit used.
pub fn variable_of_fit(r: &Interp, fit: &Value, code: &Value, data: &Value) -> Result {
    let formula = make_formula(None, code.clone(), &frame_of_fit(r, fit)?.terms.env());
    Ok(frame_on_rows_of(r, fit, &formula, data)?.columns.first().into())
}

/// The positions of the `count` scores that are largest in size, largest first.
pub fn largest(scores: &[f64], count: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).filter(|&at| scores[at].is_finite()).collect();
    order.sort_by(|&a, &b| scores[b].abs().total_cmp(&scores[a].abs()));
    order.truncate(count);
    order
}

/// Points, with as many `x` as `y`.
#[derive(Clone, Copy)]
pub struct Cloud<'a> {
    pub x: &'a [f64],
    pub y: &'a [f64],
}

impl Cloud<'_> {
    /// Calls a drawing function such as `plot` or `lines` on the points.
    pub fn draw(self, r: &Interp, function: &str, options: &Options) -> Result<()> {
        options.call(r, function, args![self.x, self.y]).map(drop)
    }

    pub fn label(self, r: &Interp, options: &Options, chosen: &[usize], names: &[Text]) -> Result<()> {
        let chosen = Positions::from(chosen.to_vec());
        label_points(r, options, &chosen.gather(self.x), &chosen.gather(self.y), &chosen.gather(names))
    }

    /// The range of `y`, widened by shares of its length below and above.
    pub fn widened(self, below: f64, above: f64) -> [f64; 2] {
        let [low, high] = finite_range(self.y);
        [low - below * (high - low), high + above * (high - low)]
    }
}
