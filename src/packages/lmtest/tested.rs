//! The regression under test, and the tests' results.

use crate::eval::prelude::*;
use crate::formula::Frame;
use crate::packages::modelling::{Model, Regression, Request};
use crate::packages::stats::diagnostics::frame_on_rows_of;
use crate::packages::stats::hypothesis::named;
use crate::packages::stats::linear::{chi_squared_test, f_test};
use crate::value::order;

pub(super) struct Tested {
    pub model: Model,
    /// With any weights multiplied in, and the rows sorted by `order.by`.
    pub regression: Regression,
    /// The fit, or as much of one as tells its rows.
    pub fit: Value,
}

impl Tested {
    /// Reads `formula`, which may be a fit, and `data` and `order.by`.
    pub fn from_args(r: &Interp, args: &Args) -> Result<Self> {
        let given = args.value("formula")?;
        let (model, fit) = if given.is_list() {
            (Model::of_fit(r, given)?, given.clone())
        } else {
            let model = Model::new(r, given, Request::from_args(args)?)?;
            let fit = Record::new().with("terms", &model.frame.terms.value).with("model", model.frame.to_value());
            (model, fit.build())
        };
        let response =
            if model.response()?.is_factor() { fit.require("y")?.reals()? } else { model.response_less_offset()? };
        let regression = Regression { x: model.x.to_vec(), y: response.into_owned(), weights: model.weights.clone() };
        let mut tested = Tested { model, regression, fit };
        if let Some(key) = args.given("order.by").and_then(Value::non_null) {
            let key =
                if key.inherits("formula") { tested.frame(r, args, key)?.columns.last().into() } else { key.clone() };
            if key.len() != tested.model.x.rows {
                bail!("'order.by' must have one value for each row of the model");
            }
            tested.regression = tested.regression.on_rows(&order(&[key])?.into());
        }
        tested.regression = tested.regression.unweighted();
        Ok(tested)
    }

    /// The variables of another formula on the model's rows.
    pub fn frame(&self, r: &Interp, args: &Args, formula: &Value) -> Result<Frame> {
        frame_on_rows_of(r, &self.fit, formula, args.given("data").unwrap_or(&Value::Null))
    }
}

/// A test by the chi-squared distribution.
pub(super) fn chi_squared(name: &str, statistic: f64, df: f64, method: &str) -> Record {
    let test = Record::new().with("statistic", named(name, statistic)).with("parameter", named("df", df));
    let p_value = Value::from(chi_squared_test(statistic.max(0.0), df)).with_names((name == "BP").then_some(name));
    test.with("method", method).with("p.value", p_value)
}

/// A test of the drop in the sum of squares from a regression to a wider one.
pub(super) fn widening(name: &str, narrow: &Regression, wide: &Regression, method: &str) -> Result<Record> {
    let (narrow, wide) = (narrow.fit()?, wide.fit()?);
    let df = [narrow.df - wide.df, wide.df];
    let (ratio, p_value) = f_test(narrow.sum_of_squares - wide.sum_of_squares, df[0], wide.variance(), df[1]);
    let test = Record::new()
        .with("statistic", named(name, ratio))
        .with("parameter", Value::from(df).with_names(["df1", "df2"]));
    Ok(test.with("method", method).with("p.value", p_value))
}

pub(super) fn finish(test: Record, args: &Args) -> Result {
    Ok(test.with("data.name", args.label("formula")).class("htest"))
}
