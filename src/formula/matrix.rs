//! The model matrix as a description of its columns. The numbers exist only while a block of them is read.

use smallvec::smallvec;

use super::Frame;
use super::blocks::{Blocks, Column, Part, Reading};
use super::coding::Coded;
use crate::eval::prelude::*;
use crate::numeric::least_squares::RowBlocks;

const MOST_COLUMNS: usize = 1 << 20;

#[derive(Clone)]
pub struct ModelMatrix {
    pub rows: usize,
    /// The names of the columns, or `NULL` for a plain matrix without any.
    pub names: Value,
    pub row_labels: Value,
    /// The term of each column, counting from one; the intercept's is zero.
    pub assign: Vec<usize>,
    pub has_intercept: bool,
    /// The contrasts of each factor, or `NULL` without any.
    pub contrasts: Value,
    /// One for each variable of the frame: numbers, a factor, or `NULL` for the response.
    variables: Vec<Value>,
    columns: Vec<Column>,
}

impl ModelMatrix {
    /// `contrasts` is `NULL` or a list that overrides the coding of the factors that it names.
    pub fn new(r: &Interp, frame: &Frame, contrasts: &Value) -> Result<ModelMatrix> {
        let terms = &frame.terms;
        let mut coded = Vec::with_capacity(terms.variables.len());
        if terms.has_response {
            coded.push(Coded { values: Value::Null, contrast: Value::Null });
        }
        for at in terms.predictors() {
            coded.push(Coded::new(r, &frame.columns[at], &frame.names[at], contrasts.field(&frame.names[at]))?);
        }
        let codes = terms.value.attr("factors").unwrap_or(&Value::Null).integers()?;
        let (mut columns, mut names, mut assign) = (Vec::new(), Vec::<Text>::new(), Vec::new());
        if terms.has_intercept {
            columns.push(Column::new());
            names.push("(Intercept)".into());
            assign.push(0);
        }
        let mut spans_constant = terms.has_intercept;
        for (index, term) in terms.terms.iter().enumerate() {
            if term.is_empty() || (terms.has_response && term[0] == 0) {
                warn("the response appeared on the right-hand side and was dropped");
                continue;
            }
            let mut products: Vec<(Column, Text)> = vec![(Column::new(), Text::EMPTY)];
            for &at in term {
                // Without an intercept, the first factor stands in for it with all its dummies.
                let stands_in = coded[at].values.is_factor() && !std::mem::replace(&mut spans_constant, true);
                let by_contrasts = codes[index * coded.len() + at] == 1 && !stands_in;
                let parts = coded[at].parts(r, at, &frame.names[at], by_contrasts)?;
                if columns.len() + products.len() * parts.len() > MOST_COLUMNS {
                    bail!("term {} would make the model matrix wider than {MOST_COLUMNS} columns", terms.label(term));
                }
                products = multiply(&products, &parts, &terms.variable_labels[at]);
            }
            assign.resize(assign.len() + products.len(), index + 1);
            for (column, name) in products {
                columns.push(column);
                names.push(name);
            }
        }
        let factors = coded.iter().zip(&frame.names).filter(|(coded, _)| coded.values.is_factor());
        let contrasts = factors.map(|(coded, name)| (name, coded.contrast.clone())).collect::<Record>().build();
        Ok(ModelMatrix {
            rows: frame.rows(),
            names: names.into(),
            row_labels: frame.row_labels(),
            assign,
            has_intercept: terms.has_intercept,
            contrasts: if contrasts.is_empty() { Value::Null } else { contrasts },
            variables: coded.into_iter().map(|coded| coded.values).collect(),
            columns,
        })
    }

    /// A ready matrix, for the fitters that take one in place of a formula.
    pub fn from_value(matrix: &Value) -> Result<ModelMatrix> {
        if !matrix.type_of().is_number() {
            bail!("'x' must be a numeric matrix");
        }
        let column = |at: usize| smallvec![Part { source: 0, reading: Reading::Column(at) }];
        let assign = matrix.attr("assign").filter(|assign| assign.len() == matrix.ncol()).unwrap_or(&Value::Null);
        Ok(ModelMatrix {
            rows: matrix.nrow(),
            names: matrix.dimnames_at(1).into(),
            row_labels: matrix.dimnames_at(0).into(),
            assign: assign.integers()?.iter().map(|&term| term.max(0) as usize).collect(),
            has_intercept: false,
            contrasts: matrix.attr("contrasts").into(),
            variables: vec![matrix.clone()],
            columns: (0..matrix.ncol()).map(column).collect(),
        })
    }

    pub fn columns(&self) -> usize {
        self.columns.len()
    }

    /// The positions of the columns of a term, which counts from one.
    pub fn columns_of(&self, term: usize) -> Vec<usize> {
        (0..self.assign.len()).filter(|&at| self.assign[at] == term).collect()
    }

    /// The levels of a variable, which for text are those found in it.
    pub fn levels_of(&self, variable: usize) -> Option<&Value> {
        self.variables.get(variable)?.attr("levels")
    }

    pub fn blocks(&self) -> Blocks<'_> {
        Blocks::new(self.rows, &self.variables, &self.columns)
    }

    /// Fails if the whole matrix would not fit in memory.
    pub fn check_size(&self) -> Result<usize> {
        check_length::<f64>(self.rows as f64 * self.columns() as f64)
    }

    /// The whole matrix, in column order.
    pub fn to_vec(&self) -> Vec<f64> {
        self.blocks().to_vec()
    }

    /// R's `model.matrix`.
    pub fn to_value(&self) -> Value {
        Value::matrix(self.to_vec(), self.rows, self.columns())
            .with_dimnames((self.rows > 0).then_some(&self.row_labels), (self.columns() > 0).then_some(&self.names))
            .with_attr("assign", &self.assign[..])
            .with_attr("contrasts", &self.contrasts)
    }
}

/// Every product so far times every part of the next variable. The earlier variable varies fastest.
fn multiply(products: &[(Column, Text)], parts: &[(Part, Text)], label: &Text) -> Vec<(Column, Text)> {
    let mut next = Vec::with_capacity(products.len() * parts.len());
    for (part, suffix) in parts {
        for (column, prefix) in products {
            let name = match (column.is_empty(), suffix.is_empty()) {
                (true, true) => label.clone(),
                (true, false) => format!("{label}{suffix}").into(),
                (false, _) => format!("{prefix}:{label}{suffix}").into(),
            };
            next.push((column.iter().chain([part]).cloned().collect(), name));
        }
    }
    next
}
