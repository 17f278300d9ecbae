//! The covariates and responses that a formula names. Unlike other fitters, `a + b ~ x` has two responses.

use crate::eval::prelude::*;
use crate::formula::Terms;
use crate::packages::modelling::{labelled, matching_columns, training_matrix};

/// Both as matrices with column names. A factor or text response has a logical column for each class.
pub fn read(r: &Interp, formula: &Value, data: &Value) -> Result<(Value, Value)> {
    let terms = Terms::of(formula, data)?;
    let Some(left) = terms.response() else { bail!("the formula has no response") };
    let code: Vec<Value> = terms.terms.iter().map(|term| terms.code(term)).collect();
    if let Some(other) = code.iter().find(|term| term.as_symbol().is_none()) {
        bail!("neuralnet() takes plain columns: add {} to the data as one", other.deparsed());
    }
    if code.is_empty() {
        bail!("the formula has no covariates");
    }
    let names: Value = code.iter().filter_map(Value::as_symbol).map(Text::from).collect();
    if let Some(absent) = names.strings().iter().find(|name| data.position_of(name).is_none()) {
        bail!("'data' has no column '{absent}'");
    }
    let covariates = training_matrix(r, &matching_columns(r, data, "data", Some(&names), names.len())?, "data")?;

    let mut responses = Vec::new();
    for part in summands(left) {
        let column = r.call("eval", args![part, data, terms.env()])?;
        if column.len() != covariates.nrow() {
            bail!("the response {} must have one value for each row of the data", part.deparsed());
        } else if column.is_factor() || column.is_text() {
            let classes = r.call("as.factor", args![column])?;
            for level in classes.levels() {
                responses.push(Arg::named(level, r.call("==", args![&classes, level])?));
            }
        } else {
            responses
                .push(Arg::named(&part.as_symbol().map_or_else(|| part.deparsed(), |name| name.to_string()), column));
        }
    }
    let responses = training_matrix(r, &r.call("cbind", responses)?, &left.deparsed())?;
    let labels = responses.dimnames_at(1).cloned();
    Ok((covariates, labelled(responses, data.row_names(), labels)))
}

fn summands(mut code: &Value) -> Vec<&Value> {
    fn bare(mut code: &Value) -> &Value {
        while let Some([inner]) = code.call_args("(") {
            code = &inner.value;
        }
        code
    }
    let mut parts = Vec::new();
    while let Some([left, right]) = bare(code).call_args("+") {
        parts.push(bare(&right.value));
        code = &left.value;
    }
    parts.push(bare(code));
    parts.reverse();
    parts
}
