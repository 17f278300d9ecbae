//! Which terms may leave or join a model while it keeps the margins of its interactions.

use crate::eval::prelude::*;
use crate::formula::{Terms, as_formula, update_formula};

declare!(
    builtin("drop.scope", "terms1, terms2", |r, args| {
        let lower = args.given("terms2").map(|lower| TermSet::of(r, lower)).transpose()?.unwrap_or_default();
        Ok(TermSet::of(r, args.value("terms1")?)?.droppable(&lower)?.into())
    })
    .help("The terms that can be dropped from a model.", "drop.scope(~ a * b + c)"),
    builtin("add.scope", "terms1, terms2", |r, args| {
        Ok(TermSet::of(r, args.value("terms1")?)?.addable(&TermSet::of(r, args.value("terms2")?)?)?.into())
    })
    .help("The terms that can be added to a model.", "add.scope(~ a + b, ~ (a + b + c)^2)"),
);

/// Terms that compare across formulas, in which `a:b` is `b:a`.
#[derive(Clone, Default)]
pub(super) struct TermSet {
    pub labels: Vec<Text>,
    members: Vec<Vec<Text>>,
}

impl TermSet {
    pub fn new(terms: &Terms) -> TermSet {
        let members = terms.terms.iter().map(|term| term.iter().map(|&at| terms.variable_labels[at].clone()).collect());
        TermSet { labels: terms.labels(), members: members.collect() }
    }

    /// Of a fit or a formula.
    pub fn of(r: &Interp, model: &Value) -> Result<TermSet> {
        Ok(TermSet::new(&terms_of(r, model)?))
    }

    /// Of a formula in which `.` is the right side of a fit's own.
    pub fn relative(r: &Interp, fit: &Value, scope: &Value) -> Result<TermSet> {
        TermSet::of(r, &update_formula(&terms_of(r, fit)?.value, &as_formula(r, scope, &Env::global())?)?)
    }

    /// Where this set has the term that `other` has at `at`.
    pub fn position(&self, other: &TermSet, at: usize) -> Option<usize> {
        let wanted = &other.members[at];
        self.members.iter().position(|own| own.len() == wanted.len() && is_within(own, wanted))
    }

    /// The terms that `smaller` lacks; it may have no others. `limit` names the scope for the error.
    fn beyond(&self, smaller: &TermSet, limit: &str) -> Result<Vec<usize>> {
        if let Some(at) = (0..smaller.labels.len()).find(|&at| self.position(smaller, at).is_none()) {
            bail!("{limit} scope has term ‘{}’ not included in model", smaller.labels[at]);
        }
        Ok((0..self.labels.len()).filter(|&at| smaller.position(self, at).is_none()).collect())
    }

    pub fn droppable(&self, lower: &TermSet) -> Result<Vec<Text>> {
        let free = self.beyond(lower, "lower")?;
        let is_margin =
            |at: usize| free.iter().any(|&other| other != at && is_within(&self.members[at], &self.members[other]));
        Ok(free.iter().filter(|&&at| !is_margin(at)).map(|&at| self.labels[at].clone()).collect())
    }

    pub fn addable(&self, upper: &TermSet) -> Result<Vec<Text>> {
        let absent = upper.beyond(self, "upper")?;
        let lacks_margin =
            |at: usize| absent.iter().any(|&other| other != at && is_within(&upper.members[other], &upper.members[at]));
        Ok(absent.iter().filter(|&&at| !lacks_margin(at)).map(|&at| upper.labels[at].clone()).collect())
    }
}

fn is_within(part: &[Text], whole: &[Text]) -> bool {
    part.iter().all(|variable| whole.contains(variable))
}

pub(super) fn terms_of(r: &Interp, model: &Value) -> Result<Terms> {
    Terms::of(&r.call("terms", args![model])?, &Value::Null)
}

/// A model's formula after a change such as `+ x + z` or `- x`.
pub(super) fn changed_formula(r: &Interp, terms: &Terms, change: &str) -> Result {
    update_formula(&terms.value, &as_formula(r, &format!("~ . {change}").into(), &terms.env())?)
}
