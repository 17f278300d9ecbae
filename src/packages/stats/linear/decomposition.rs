//! The `qr` and `effects` of a fit. They are as large as the model matrix and few scripts read them, so they are
//! computed on first use; inference needs only the triangular factor, which stays behind them.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::eval::prelude::*;
use crate::formula::ModelMatrix;
use crate::numeric::least_squares::{Problem, Qr, TriangularFactor};

pub struct Decomposition {
    pub x: Rc<ModelMatrix>,
    /// One column for each response, less any offset.
    pub responses: Vec<f64>,
    pub weights: Option<Vec<f64>>,
    pub tolerance: f64,
    pub triangle: TriangularFactor,
    /// Already there unless the problem was tall.
    pub qr: OnceCell<Qr<'static>>,
}

impl Decomposition {
    pub fn qr(&self) -> &Qr<'static> {
        self.qr.get_or_init(|| {
            let (design, response) = (self.x.blocks(), &self.responses[..self.x.rows]);
            Problem { design: &design, response, weights: self.weights.as_deref() }.decompose(self.tolerance)
        })
    }

    /// The rows whose weight is not zero.
    fn used_rows(&self) -> Positions {
        match self.weights.as_ref().filter(|weights| weights.contains(&0.0)) {
            Some(weights) => (0..weights.len()).filter(|&row| weights[row] > 0.0).collect::<Vec<_>>().into(),
            None => Positions::Span(0..self.x.rows),
        }
    }

    fn pivoted_names(&self) -> Option<Value> {
        self.x.names.non_null().map(|names| names.select(&self.triangle.pivot.clone().into()))
    }

    /// The `qr` component of a fit, with its own components in the order that `names` gives.
    pub fn to_value(self: &Rc<Self>, names: [&str; 5]) -> Value {
        let (used, columns) = (self.used_rows(), self.x.columns());
        let labels = self.x.row_labels.non_null();
        let labels = labels.map(|labels| if used.len() == self.x.rows { labels.clone() } else { labels.select(&used) });
        let component = |name: &str| match name {
            "qr" => self
                .derive(used.len() * columns, |this| Data::Real(this.qr().factors.to_vec()))
                .with_dim(&[used.len(), columns])
                .with_dimnames(labels.clone(), self.pivoted_names())
                .with_attr("assign", (!self.x.assign.is_empty()).then_some(&self.x.assign[..]))
                .with_attr("contrasts", &self.x.contrasts),
            "qraux" => self.derive(columns, |this| Data::Real(this.qr().qraux.to_vec())),
            "pivot" => self.triangle.pivot.iter().map(|at| at + 1).collect(),
            "tol" => self.tolerance.into(),
            _ => self.triangle.rank.into(),
        };
        names.into_iter().map(|name| (name, component(name))).collect::<Record>().class("qr")
    }

    fn derive(self: &Rc<Self>, len: usize, compute: fn(&Self) -> Data) -> Value {
        Value::derived(Type::Real, len, self.clone(), compute)
    }

    /// `Q'y`: a named vector, or a matrix if there are several responses, which have these names.
    pub fn effects(self: &Rc<Self>, response_names: &Value) -> Value {
        let (rows, count) = (self.used_rows().len(), self.responses.len() / self.x.rows);
        let effects = self.derive(rows * count, |this| {
            let design = this.x.blocks();
            let weighted =
                |response| Problem { design: &design, response, weights: this.weights.as_deref() }.weighted_response();
            let mut effects: Vec<f64> = this.responses.chunks_exact(this.x.rows).flat_map(weighted).collect();
            this.qr().qty(&mut effects);
            Data::Real(effects)
        });
        let names = self.x.names.non_null().map(|_| {
            Value::derived(Type::Text, rows, self.clone(), |this| {
                let mut names: Vec<Text> =
                    this.triangle.independent().iter().map(|&at| this.x.names.label_at(at)).collect();
                names.resize(this.used_rows().len(), Text::EMPTY);
                Data::Text(names)
            })
        });
        if count == 1 {
            effects.with_names(names)
        } else {
            effects.with_dim(&[rows, count]).with_dimnames(names, response_names)
        }
    }

    /// The square upper triangle of the decomposition, which `glm` calls `R`.
    pub fn square_factor(self: &Rc<Self>) -> Value {
        let columns = self.x.columns();
        let factor = self.derive(columns * columns, |this| {
            let (qr, columns) = (this.qr(), this.x.columns());
            let entry = |(row, column): (usize, usize)| match row {
                _ if row >= qr.rows => f64::from(row == column),
                _ if row <= column => qr.factors[column * qr.rows + row],
                _ => 0.0,
            };
            Data::Real((0..columns * columns).map(|at| entry((at % columns, at / columns))).collect())
        });
        factor.with_dim(&[columns, columns]).with_dimnames(self.pivoted_names(), self.pivoted_names())
    }
}
