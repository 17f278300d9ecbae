//! The expanded formula, both as Rust data and as R's `terms` object.

use rustc_hash::FxHashSet;

use super::algebra::{Expansion, Term, label_of};
use super::rewrite::{environment_of, has_dot, make_formula, replace_dot, sides, sum_of, symbols_in};
use crate::eval::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct TermsOptions<'a> {
    /// Functions whose calls are to be listed in the `specials` attribute.
    pub specials: &'a [Text],
    /// Leaves the terms as written, where they are otherwise sorted by their order.
    pub keep_order: bool,
    pub allow_dot_as_name: bool,
}

#[derive(Clone)]
pub struct Terms {
    /// R's `terms` object.
    pub value: Value,
    /// The response first, if there is one.
    pub variables: Vec<Value>,
    /// The variables as they are written in term labels.
    pub variable_labels: Vec<Text>,
    pub terms: Vec<Term>,
    pub has_intercept: bool,
    pub has_response: bool,
}

impl Terms {
    /// Expands a formula; `.` stands for the columns of `data` that the response does not use.
    pub fn new(formula: &Value, data: &Value, options: TermsOptions) -> Result<Terms> {
        let (response, right) = sides(formula)?;
        let mut expansion = Expansion::default();
        if let Some(response) = response {
            if !response.is_language() && !response.type_of().is_number() {
                let hint = "write the response's name without quotes".to_string();
                return Err(Error::new("invalid term in model formula").with_hint(hint));
            }
            expansion.variable(response);
        }
        let mut right = right.clone();
        if has_dot(&right) && (data.is_list() || !options.allow_dot_as_name) {
            right = replace_dot(&right, &other_columns(data, response)?, false)?;
        }
        let mut terms = expansion.expand(&right)?;
        let Expansion { variables, labels, drops_intercept, .. } = expansion;
        terms.retain(|term| term.iter().all(|&at| variables[at].call_args("offset").is_none()));
        if !options.keep_order {
            terms.sort_by_key(Term::len);
        }
        let mut expanded = Terms {
            value: Value::call("~", response.cloned().into_iter().chain([right])),
            variables,
            variable_labels: labels,
            terms,
            has_intercept: !drops_intercept,
            has_response: response.is_some(),
        };
        let attributes = expanded.attributes(options.specials, environment_of(formula))?;
        expanded.value.update_attributes(|none| *none = attributes);
        Ok(expanded)
    }

    /// Reads a `terms` object, or expands a plain formula.
    pub fn of(formula: &Value, data: &Value) -> Result<Terms> {
        if !formula.inherits("terms") {
            return Terms::new(formula, data, TermsOptions::default());
        }
        let Some(listed) = formula.attr("variables").and_then(Value::as_call) else { bail!("invalid terms object") };
        let variables: Vec<Value> = listed.args.iter().map(|arg| arg.value.clone()).collect();
        let factors = formula.attr("factors").unwrap_or(&Value::Null);
        if !factors.is_empty() && factors.nrow() != variables.len() {
            bail!("invalid terms object");
        }
        let members = |column: &[i32]| (0..column.len()).filter(|&at| column[at] > 0).collect();
        let terms = factors.integers()?.chunks(variables.len().max(1)).map(members).collect();
        let variable_labels = match factors.dimnames_at(0) {
            Some(labels) => labels.strings().to_vec(),
            None => variables.iter().map(label_of).collect(),
        };
        let is_set = |name: &str| formula.attr(name).and_then(Value::as_flag).unwrap_or(false);
        let (has_intercept, has_response) = (is_set("intercept"), is_set("response") && !variables.is_empty());
        Ok(Terms { value: formula.clone(), variables, variable_labels, terms, has_intercept, has_response })
    }

    fn attributes(&self, specials: &[Text], env: Env) -> Result<Attributes> {
        let labels: Value = self.terms.iter().map(|term| self.label(term)).collect();
        let calls_of = |function: &str| {
            let positions: Vec<usize> = self.calls_of(function).map(|at| at + 1).collect();
            Value::from((!positions.is_empty()).then_some(positions))
        };
        let mut attributes = Attributes::default();
        attributes.set("variables", Value::call("list", self.variables.iter().cloned()));
        attributes.set("offset", calls_of("offset"));
        attributes.set("factors", self.factors(&labels)?);
        attributes.set("term.labels", labels);
        if !specials.is_empty() {
            attributes.set("specials", specials.iter().map(|name| (name, calls_of(name))).collect::<Record>().build());
        }
        attributes.set("order", self.terms.iter().map(Term::len).collect());
        attributes.set("intercept", i32::from(self.has_intercept).into());
        attributes.set("response", i32::from(self.has_response).into());
        attributes.set("class", ["terms", "formula"].into());
        attributes.set(".Environment", env.into());
        Ok(attributes)
    }

    /// A variable is coded by contrasts (1) where the rest of its term is already in the model, else by dummies (2).
    fn factors(&self, labels: &Value) -> Result {
        let (rows, columns) = (self.variables.len(), self.terms.len());
        if columns == 0 {
            return Ok(Vec::<i32>::new().into());
        }
        let mut codes = vec![0; check_length::<i32>(rows as f64 * columns as f64)?];
        for (index, (term, column)) in self.terms.iter().zip(codes.chunks_exact_mut(rows)).enumerate() {
            for &variable in term {
                let holds_rest = |earlier: &Term| term.iter().all(|at| *at == variable || earlier.contains(at));
                column[variable] = if term.len() == 1 || self.terms[..index].iter().any(holds_rest) { 1 } else { 2 };
            }
        }
        Ok(Value::matrix(codes, rows, columns).with_dimnames(&self.variable_labels[..], labels))
    }

    /// The positions of the variables that are calls of a function.
    pub fn calls_of<'a>(&'a self, function: &'a str) -> impl Iterator<Item = usize> + 'a {
        (0..self.variables.len()).filter(move |&at| self.variables[at].call_args(function).is_some())
    }

    pub fn label(&self, term: &Term) -> Text {
        match term[..] {
            [only] => self.variable_labels[only].clone(),
            _ => term.iter().map(|&at| self.variable_labels[at].as_str()).collect::<Vec<_>>().join(":").into(),
        }
    }

    pub fn labels(&self) -> Vec<Text> {
        self.terms.iter().map(|term| self.label(term)).collect()
    }

    /// The name of a variable's column in a model frame.
    pub fn column_name(&self, variable: usize) -> Text {
        self.variables[variable].as_symbol().map_or_else(|| self.variable_labels[variable].clone(), Text::from)
    }

    pub fn response(&self) -> Option<&Value> {
        self.variables.first().filter(|_| self.has_response)
    }

    /// The positions of the variables other than the response.
    pub fn predictors(&self) -> std::ops::Range<usize> {
        usize::from(self.has_response)..self.variables.len()
    }

    /// Whether any term has this variable.
    pub fn uses(&self, variable: usize) -> bool {
        self.terms.iter().any(|term| term.contains(&variable))
    }

    pub fn env(&self) -> Env {
        environment_of(&self.value)
    }

    /// A term as code: `a:b`.
    pub fn code(&self, term: &Term) -> Value {
        let operand = |&at: &usize| match self.variables[at].clone() {
            bar if bar.call_args("|").or(bar.call_args("||")).is_some() => Value::call("(", [bar]),
            other => other,
        };
        term.iter().map(operand).reduce(|product, next| Value::call(":", [product, next])).unwrap_or_default()
    }

    /// The formula as a plain sum of its terms.
    pub fn simplified(&self) -> Value {
        self.formula_of(self.terms.iter().map(|term| self.code(term)))
    }

    /// A formula with these terms, and this one's response, offsets and intercept.
    pub fn formula_of(&self, terms: impl IntoIterator<Item = Value>) -> Value {
        let mut summands: Vec<Value> = terms.into_iter().collect();
        summands.extend(self.calls_of("offset").map(|at| self.variables[at].clone()));
        let sum = sum_of(summands).unwrap_or(1.0.into());
        let right = if self.has_intercept { sum } else { Value::call("-", [sum, 1.0.into()]) };
        make_formula(self.response(), right, &self.env())
    }

    /// R's `delete.response`.
    pub fn without_response(&self) -> Result<Terms> {
        if !self.has_response {
            return Ok(self.clone());
        }
        let without_first = |call: &Value| {
            call.as_call()
                .map(|call| Value::from(Call::new(call.function.clone(), call.args.iter().skip(1).cloned().collect())))
        };
        let shifted = |positions: &Value| -> Result {
            Ok(if positions.is_null() { Value::Null } else { positions.integers()?.iter().map(|at| at - 1).collect() })
        };
        let mut value = without_first(&self.value).unwrap_or_default();
        for (name, old) in self.value.attributes().iter() {
            let new = match name {
                "variables" | "predvars" => without_first(old).into(),
                "factors" if !old.is_empty() => old.select_rows(&Positions::Span(self.predictors())),
                "offset" => shifted(old)?,
                "specials" => Value::from(old.items().iter().map(shifted).collect::<Result<Vec<_>>>()?)
                    .with_names(old.names_value()),
                "response" => 0.into(),
                _ => old.clone(),
            };
            value.set_attr(name, new);
        }
        Terms::of(&value, &Value::Null)
    }
}

/// The sum that `.` stands for.
fn other_columns(data: &Value, response: Option<&Value>) -> Result {
    if !data.is_list() {
        bail!("'.' in formula and no 'data' argument");
    }
    let names = data.names().unwrap_or_default();
    let mut seen = FxHashSet::default();
    if let Some(name) = names.iter().find(|name| !seen.insert(*name)) {
        bail!("duplicated name '{name}' in data frame using '.'");
    } else if seen.contains(&Text::EMPTY) {
        bail!("attempt to use zero-length variable name");
    }
    let used = response.map(symbols_in).unwrap_or_default();
    let columns = names.iter().map(|name| Symbol::new(name)).filter(|name| !used.contains(name));
    Ok(sum_of(columns.map(Value::from)).unwrap_or(1.0.into()))
}
