//! A page with one panel for each term of a model.

use crate::eval::prelude::*;
use crate::formula::{Terms, update_formula};
use crate::packages::graphics::{Options, with_par};
use crate::packages::modelling::Model;
use crate::packages::stats::diagnostics::{Cases, variable_of_fit};

/// A fit as its plots see it.
pub(super) struct Subject<'a> {
    pub r: &'a Interp,
    pub cases: Cases<'a>,
    pub model: Model,
    pub options: Options,
}

impl<'a> Subject<'a> {
    pub fn of(r: &'a Interp, args: &Args) -> Result<Self> {
        let fit = args.value("model")?;
        let options = Options::all(args).without("model");
        Ok(Subject { r, cases: Cases::of(r, fit)?, model: Model::of_fit(r, fit)?, options })
    }

    pub fn labels(&self) -> Vec<Text> {
        self.model.frame.terms.labels()
    }

    pub fn response_name(&self) -> &Text {
        &self.model.frame.names[0]
    }

    /// The terms that the `terms` argument, a formula or names, picks.
    pub fn chosen_terms(&self) -> Result<Vec<usize>> {
        let wanted = match self.options.get("terms") {
            Some(names) if names.is_text() => names.strings().to_vec(),
            Some(formula) => {
                Terms::of(&update_formula(&self.model.frame.terms.simplified(), formula)?, &Value::Null)?.labels()
            }
            None => self.labels(),
        };
        wanted.iter().map(|label| self.term_named(label)).collect()
    }

    pub fn term_named(&self, label: &str) -> Result<usize> {
        self.labels()
            .iter()
            .position(|own| *own == label)
            .ok_or_else(|| Error::new(format!("{label} is not in the model.")))
    }

    pub fn columns_of(&self, term: usize) -> Vec<usize> {
        (0..self.model.x.columns()).filter(|&at| self.model.x.assign[at] == term + 1).collect()
    }

    /// What to plot a term against, if it is no interaction: its variable, or the `x` of `poly(x, 2)`.
    pub fn variable(&self, term: usize) -> Result<Option<Value>> {
        let frame = &self.model.frame;
        let [at] = frame.terms.terms[term][..] else { return Ok(None) };
        let column = match (&frame.columns[at], frame.terms.variables[at].as_call().and_then(|call| call.args.first()))
        {
            (basis, Some(inner)) if basis.ncol() > 1 => {
                variable_of_fit(self.r, &self.cases.fit, &inner.value, &Value::Null)?
            }
            (basis, None) if basis.ncol() > 1 => return Ok(None),
            (column, _) if column.is_numeric() => column.clone(),
            (column, _) => self.r.call("factor", args![column])?,
        };
        self.cases.keep(&column).map(Some)
    }

    pub fn page(&self, title: &str, count: usize, panel: &dyn Fn(usize, &Options) -> Result) -> Result<Vec<Value>> {
        page(self.r, &self.options, title, count, panel)
    }
}

/// Draws `count` panels in a grid under one title, and gives what each returns.
pub fn page(
    r: &Interp,
    whole: &Options,
    title: &str,
    count: usize,
    panel: &dyn Fn(usize, &Options) -> Result,
) -> Result<Vec<Value>> {
    let options = whole.clone().with("main", "");
    let draw = || (0..count).map(|at| panel(at, &options)).collect::<Result<Vec<Value>>>();
    let layout = whole.reals("layout")?;
    if count == 0 {
        bail!("No plots specified");
    } else if count == 1 || layout.iter().any(|side| side.is_nan()) {
        return draw();
    }
    let grid = if layout.is_empty() { grid_for(count).to_vec() } else { layout };
    with_par(r, args!["mfrow" => grid, "oma" => [0.0, 0.0, 1.5, 0.0], "mar" => [5.1, 4.1, 1.1, 2.1]], || {
        let results = draw()?;
        let title = whole.get("main").cloned().unwrap_or_else(|| title.into());
        r.call("mtext", args![title, "outer" => true, "cex" => 1.2]).map(|_| results)
    })
}

pub(super) fn grid_for(panels: usize) -> [f64; 2] {
    match panels {
        ..=2 => [1.0, panels as f64],
        3..=4 => [2.0, 2.0],
        5..=6 => [3.0, 2.0],
        _ => [3.0, 3.0],
    }
}

/// A name that was given in quotes or without.
pub(super) fn name_given(args: &Args, parameter: &str) -> Result<Text> {
    match args.value(parameter) {
        Ok(name) if name.is_text() => Ok(name.label_at(0)),
        Err(missing) if !args.has(parameter) => Err(missing),
        _ => Ok(args.label(parameter).into()),
    }
}
