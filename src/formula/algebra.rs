//! The algebra of `+ - : * ^ / %in%` on sets of terms (Wilkinson and Rogers 1973; Chambers and Hastie 1992, 2.3).

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::syntax::is_syntactic_name;
use crate::value::{Result, Text, Value, bail, check_stack};

/// The positions of the variables that a term multiplies, in rising order.
pub type Term = SmallVec<[usize; 4]>;

const MOST_TERMS: usize = 100_000;

/// The variables met so far, and what the formula has said about the intercept.
#[derive(Default)]
pub(super) struct Expansion {
    pub variables: Vec<Value>,
    pub labels: Vec<Text>,
    pub drops_intercept: bool,
    positions: FxHashMap<Text, usize>,
    is_subtracting: bool,
}

impl Expansion {
    /// The position of a variable, which is added if it is new.
    pub fn variable(&mut self, expr: &Value) -> usize {
        let label = label_of(expr);
        *self.positions.entry(label.clone()).or_insert_with(|| {
            self.variables.push(expr.clone());
            self.labels.push(label);
            self.variables.len() - 1
        })
    }

    pub fn expand(&mut self, expr: &Value) -> Result<Vec<Term>> {
        check_stack()?;
        let call = match expr {
            Value::Null => return Ok(Vec::new()),
            Value::Symbol(_) => return Ok(vec![smallvec![self.variable(expr)]]),
            Value::Call(call) => call,
            _ => return self.constant(expr),
        };
        let terms = match (call.name().unwrap_or_default(), &call.args[..]) {
            ("(" | "+" | "~", [only]) => return self.expand(&only.value),
            ("+", [_, _]) => self.sum(expr)?,
            ("-", [removed]) => self.subtract(Vec::new(), &removed.value)?,
            ("-", [left, removed]) => {
                let left = self.expand(&left.value)?;
                self.subtract(left, &removed.value)?
            }
            ("^", [base, exponent]) => power(&self.expand(&base.value)?, &exponent.value)?,
            (operator @ (":" | "*" | "/" | "%in%"), [left, right]) => {
                let (left, right) = (self.expand(&left.value)?, self.expand(&right.value)?);
                match operator {
                    ":" => interact(&left, &right)?,
                    "*" => [&left[..], &right, &interact(&left, &right)?].concat(),
                    "/" => [&left[..], &interact(&[union(&left)], &right)?].concat(),
                    _ => interact(&left, &[union(&right)])?,
                }
            }
            ("~", _) => bail!("invalid model formula"),
            _ => return Ok(vec![smallvec![self.variable(expr)]]),
        };
        Ok(distinct(terms))
    }

    /// `0` and `1`.
    fn constant(&mut self, expr: &Value) -> Result<Vec<Term>> {
        match expr.as_real().filter(|_| expr.len() == 1) {
            Some(0.0) => self.drops_intercept = !self.is_subtracting,
            Some(1.0) => self.drops_intercept = self.is_subtracting,
            _ => bail!("invalid model formula in ExtractVars"),
        }
        Ok(Vec::new())
    }

    /// `a + b + c`, which may have thousands of summands and so is walked without recursion.
    fn sum(&mut self, mut expr: &Value) -> Result<Vec<Term>> {
        let mut summands = Vec::new();
        while let Some([left, right]) = expr.call_args("+") {
            summands.push(&right.value);
            expr = &left.value;
        }
        let mut terms = self.expand(expr)?;
        for summand in summands.into_iter().rev() {
            terms.extend(self.expand(summand)?);
        }
        Ok(terms)
    }

    fn subtract(&mut self, mut terms: Vec<Term>, removed: &Value) -> Result<Vec<Term>> {
        self.is_subtracting ^= true;
        let removed: FxHashSet<Term> = self.expand(removed)?.into_iter().collect();
        self.is_subtracting ^= true;
        terms.retain(|term| !removed.contains(term));
        Ok(terms)
    }
}

/// A variable as it is written in term labels.
pub(super) fn label_of(expr: &Value) -> Text {
    match expr.as_symbol() {
        Some(name) if is_syntactic_name(name.as_str()) => name.into(),
        Some(name) => format!("`{name}`").into(),
        None => expr.deparsed().into(),
    }
}

fn distinct(mut terms: Vec<Term>) -> Vec<Term> {
    let mut seen = FxHashSet::with_capacity_and_hasher(terms.len(), Default::default());
    terms.retain(|term| seen.insert(term.clone()));
    terms
}

fn union<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Term {
    let mut all: Term = terms.into_iter().flatten().copied().collect();
    all.sort_unstable();
    all.dedup();
    all
}

fn interact(left: &[Term], right: &[Term]) -> Result<Vec<Term>> {
    let mut seen = FxHashSet::default();
    let products = left.iter().flat_map(|a| right.iter().map(move |b| union([a, b])));
    let terms: Vec<Term> = products.filter(|term| seen.insert(term.clone())).take(MOST_TERMS + 1).collect();
    if terms.len() > MOST_TERMS {
        bail!("the formula expands to more than {MOST_TERMS} terms");
    }
    Ok(terms)
}

fn power(base: &[Term], exponent: &Value) -> Result<Vec<Term>> {
    let Some(exponent) = exponent.as_real().filter(|&exponent| exponent >= 2.0) else {
        bail!("invalid power in formula")
    };
    (1..base.len().min(exponent as usize)).try_fold(base.to_vec(), |terms, _| interact(base, &terms))
}
