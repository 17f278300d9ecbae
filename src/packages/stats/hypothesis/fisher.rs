//! Fisher's exact test, with the conditional estimate of the odds ratio for a two by two table.

use super::counts::{Table, simulate};
use super::samples::*;
use crate::eval::prelude::*;
use crate::numeric::distributions::{Distribution, Hypergeometric, Tail};
use crate::numeric::hypothesis::contingency::{TIE, fisher_exact, random_table, surprise};
use crate::numeric::optimise::brent::{DEFAULT_TOLERANCE, root_between};

const METHOD: &str = "Fisher's Exact Test for Count Data";
const MOST_OBSERVATIONS: f64 = 1e8;

/// The distribution of the first cell given the margins, for any odds ratio.
struct FirstCell {
    observed: f64,
    /// Each possible count, and the logarithm of its probability under independence.
    outcomes: Vec<(f64, f64)>,
}

impl FirstCell {
    fn of(table: &Table) -> Self {
        let urn = Hypergeometric { white: table.columns[0], black: table.columns[1], drawn: table.rows[0] };
        let counts = (urn.support().0 as usize..=urn.support().1 as usize).map(|count| count as f64);
        Self { observed: table.counts[0], outcomes: counts.map(|count| (count, urn.ln_density(count))).collect() }
    }

    /// The logarithm of an outcome's probability, but for a constant.
    fn ln_weight(&self, (count, ln_mass): (f64, f64), odds: f64) -> f64 {
        ln_mass + (count - self.observed) * odds.max(f64::MIN_POSITIVE).ln()
    }

    /// The expectation of a function of the outcome.
    fn expect(&self, odds: f64, function: &dyn Fn((f64, f64)) -> f64) -> f64 {
        let peak = self.outcomes.iter().map(|&outcome| self.ln_weight(outcome, odds)).fold(f64::NEG_INFINITY, f64::max);
        let weighted =
            self.outcomes.iter().map(|&outcome| ((self.ln_weight(outcome, odds) - peak).exp(), function(outcome)));
        let (total, mass) =
            weighted.fold((0.0, 0.0), |(total, mass), (weight, value)| (total + weight * value, mass + weight));
        total / mass
    }

    /// The probability of the observed count or one further into this tail.
    fn tail(&self, odds: f64, tail: Tail) -> f64 {
        self.expect(odds, &|(count, _)| {
            f64::from(if tail.lower { count <= self.observed } else { count >= self.observed })
        })
    }

    fn p_value(&self, odds: f64, alternative: Alternative) -> f64 {
        if alternative != Alternative::TwoSided {
            return alternative.p_value(self.tail(odds, Tail::LOWER), self.tail(odds, Tail::UPPER));
        }
        let own = self.outcomes[(self.observed - self.outcomes[0].0) as usize].1;
        self.expect(odds, &|outcome| f64::from(self.ln_weight(outcome, odds) <= own + TIE))
    }

    fn is_extreme(&self, tail: Tail) -> bool {
        if tail.lower { self.outcomes.first() } else { self.outcomes.last() }.is_some_and(|end| end.0 == self.observed)
    }

    /// The odds ratio at which an increasing function is zero. Ratios above one are sought as reciprocals.
    fn solve(excess: &dyn Fn(f64) -> f64) -> f64 {
        if excess(1.0) >= 0.0 {
            root_between(excess, 0.0, 1.0, DEFAULT_TOLERANCE).unwrap_or(0.0)
        } else {
            1.0 / root_between(&|inverse| excess(1.0 / inverse), f64::EPSILON, 1.0, DEFAULT_TOLERANCE).unwrap_or(0.0)
        }
    }

    fn estimate(&self) -> f64 {
        match (self.is_extreme(Tail::LOWER), self.is_extreme(Tail::UPPER)) {
            (true, _) => 0.0,
            (_, true) => f64::INFINITY,
            _ => Self::solve(&|odds| self.expect(odds, &|(count, _)| count) - self.observed),
        }
    }

    fn limit(&self, risk: f64, side: Tail) -> f64 {
        match (side.lower, self.is_extreme(side)) {
            (true, true) => 0.0,
            (false, true) => f64::INFINITY,
            (true, false) => Self::solve(&|odds| self.tail(odds, Tail::UPPER) - risk),
            (false, false) => Self::solve(&|odds| risk - self.tail(odds, Tail::LOWER)),
        }
    }
}

declare!(
    builtin(
        "fisher.test",
        r#"x, y = NULL, workspace = 200000, hybrid = FALSE, hybridPars, control = list(), or = 1, alternative = "two.sided", conf.int = TRUE, conf.level = 0.95, simulate.p.value = FALSE, B = 2000"#,
        fisher_test
    )
    .lacks("hybrid hybridPars")
    .help("Fisher's exact test of independence in a table.", "fisher.test(matrix(c(3, 1, 1, 3), 2))")
);
fn fisher_test(r: &Interp, args: &mut Args) -> Result {
    let (mut table, alternative) = (Table::of(r, args)?, Alternative::of(args)?);
    if table.counts.iter().any(|count| count.fract() != 0.0) {
        warn("'x' has been rounded to integer");
        let rounded: Vec<f64> = table.counts.iter().map(|count| count.round_ties_even()).collect();
        table = Table::new(Value::matrix(rounded, table.rows.len(), table.columns.len()), table.name)?;
    }
    if table.rows.iter().sum::<f64>() > MOST_OBSERVATIONS {
        bail!("the exact test is limited to {MOST_OBSERVATIONS} observations: use chisq.test");
    }
    let (mut test, mut method, observed) = (Record::new(), METHOD.to_string(), surprise(&table.counts));
    if table.is_two_by_two() {
        let (cell, odds, level) = (FirstCell::of(&table), args.real("or")?, confidence_level(args)?);
        if !(0.0..f64::INFINITY).contains(&odds) {
            bail!("'or' must be a single number between 0 and Inf");
        }
        let interval = || alternative.interval(level, (0.0, f64::INFINITY), &|risk, side| cell.limit(risk, side));
        test = test
            .with("p.value", cell.p_value(odds, alternative))
            .with_some("conf.int", args.flag("conf.int")?.then(interval));
        test =
            test.with("estimate", named("odds ratio", cell.estimate())).with("null.value", named("odds ratio", odds));
    } else if args.flag("simulate.p.value")? {
        [&mut table.rows, &mut table.columns].into_iter().for_each(|totals| totals.retain(|&total| total > 0.0));
        let (p_value, note) = simulate(r, args, &|stream| {
            surprise(&random_table(stream, &table.rows, &table.columns)) >= observed - TIE
        })?;
        (test, method) = (test.with("p.value", p_value), format!("{METHOD} {note}"));
    } else {
        test.push("p.value", fisher_exact(&table.rows, &table.columns, observed)?);
    }
    Ok(test.with("alternative", alternative.name()).with("method", method).with("data.name", table.name).class("htest"))
}
