//! `step`: a greedy search that drops or adds one term at a time while the criterion falls.

use super::Dialect;
use super::candidates::{criterion, refit, rows_of};
use super::scope::{TermSet, terms_of};
use crate::eval::prelude::*;
use crate::format::deparse;
use crate::numeric::rounding::round;
use crate::packages::modelling::{AnovaTable, shown};
use crate::packages::stats::formulas::{call_of, formula_of, with_argument};
use crate::packages::stats::linear::decreases;

declare!(
    builtin(
        "step",
        "object, scope, scale = 0, direction = c(\"both\", \"backward\", \"forward\"), trace = 1, keep = NULL, \
         steps = 1000, k = 2, ...",
        |r, args| stepwise(r, args, Dialect::Stats)
    )
    .help("Chooses terms one at a time by AIC.", "step(lm(mpg ~ wt + qsec + hp, mtcars))")
);

struct Search<'a> {
    r: &'a Interp,
    /// The generics that tabulate the possible drops and additions.
    tabulators: [&'static str; 2],
    /// The terms that must stay, unless nothing may be dropped.
    lower: Option<TermSet>,
    /// The terms that may join, unless nothing may be added.
    upper: Option<TermSet>,
    scale: f64,
    penalty: f64,
    test: Option<Arg>,
    traces: bool,
}

/// A model on the path.
struct Stop {
    change: Text,
    fit: Value,
    size: f64,
    criterion: f64,
}

/// Reads the arguments of `step`.
pub fn stepwise(r: &Interp, args: &Args, dialect: Dialect) -> Result {
    args.check_dots(&["test"])?;
    let mut fit = args.value("object")?.clone();
    let terms = terms_of(r, &fit)?.value;
    fit.assign_field("call", with_argument(call_of(r, &fit)?, Tagged::named("formula", &terms)))?;
    fit.assign_field("formula", terms)?;
    let search = Search::new(r, args, &fit, dialect)?;
    let mut path = vec![search.visit("Start", Text::EMPTY, fit.clone())?];
    if !path[0].criterion.is_finite() {
        let problem = if path[0].criterion.is_nan() { "not defined" } else { "-infinity" };
        bail!("AIC is {problem} for this model, so '{}' cannot proceed", args.name());
    }
    for _ in 0..args.count("steps")? {
        let Some(change) = search.best_change(&fit)? else { break };
        fit = refit(r, &fit, &change, args.caller())?;
        let stop = search.visit("\nStep", change, fit.clone())?;
        if path.last().is_some_and(|last| stop.criterion >= last.criterion + 1e-7) {
            break;
        }
        path.push(stop);
    }
    fit.assign_field("anova", search.tabulate_path(&path, &fit, dialect)?)?;
    if let Some(keep) = args.optional("keep")? {
        let kept = path.iter().map(|stop| r.apply(keep, args![&stop.fit, stop.criterion]).map(Arg::new));
        fit.assign_field("keep", r.call("cbind", kept.collect::<Result<Vec<_>>>()?)?)?;
    }
    Ok(fit)
}

impl<'a> Search<'a> {
    fn new(r: &'a Interp, args: &Args, fit: &Value, dialect: Dialect) -> Result<Self> {
        let relative = |scope: Option<&Value>| scope.map(|scope| TermSet::relative(r, fit, scope)).transpose();
        let (lower, upper) = match args.given("scope") {
            None => (None, args.has("direction").then(|| TermSet::of(r, fit)).transpose()?),
            Some(limits) if limits.is_list() => {
                (relative(limits.dollar("lower")?.non_null())?, relative(limits.dollar("upper")?.non_null())?)
            }
            Some(upper) => (None, relative(upper.non_null())?),
        };
        let direction = args.choice("direction")?;
        Ok(Search {
            r,
            tabulators: if dialect == Dialect::Mass { ["dropterm", "addterm"] } else { ["drop1", "add1"] },
            lower: (direction != "forward").then(|| lower.unwrap_or_default()),
            upper: upper.filter(|_| direction != "backward"),
            scale: args.real("scale")?,
            penalty: args.real("k")?,
            test: args.dot("test").map(|test| Arg::named("test", test)),
            traces: args.real("trace")? > 0.0,
        })
    }

    fn formula_text(&self, fit: &Value) -> Result<String> {
        Ok(deparse(&formula_of(self.r, fit)?.without_attributes()))
    }

    fn visit(&self, heading: &str, change: Text, fit: Value) -> Result<Stop> {
        let (size, criterion) = criterion(self.r, &fit, self.scale, self.penalty)?;
        if self.traces && criterion.is_finite() {
            outln!(self.r, "{heading}:  AIC={}\n{}\n", shown(self.r, round(criterion, 2.0)), self.formula_text(&fit)?);
        }
        Ok(Stop { change, fit, size, criterion })
    }

    /// The table of drops or additions, with rows named like "- x"; `None` if there are none.
    fn tabulate(&self, fit: &Value, labels: Option<Vec<Text>>, is_adding: bool) -> Result<Option<Value>> {
        let Some(labels) = labels.filter(|labels| !labels.is_empty()) else { return Ok(None) };
        let sign = if is_adding { '+' } else { '-' };
        let rows = labels.len() + 1;
        let arguments = args![fit, labels, "scale" => self.scale, "k" => self.penalty, "trace" => self.traces];
        let arguments = arguments.into_iter().chain(self.test.clone());
        let table = self.r.call(self.tabulators[usize::from(is_adding)], arguments)?;
        if !table.is_data_frame() || table.nrow() != rows {
            bail!("the table of changes must have a row for the model and one for each term");
        }
        let labels = table.row_names().unwrap_or_default();
        let changes = (1..rows).map(|row| format!("{sign} {}", labels.label_at(row)));
        let names: Value = ["<none>".to_string()].into_iter().chain(changes).collect();
        Ok(Some(table.with_attr("row.names", names).with_attr("heading", Value::Null)))
    }

    fn best_change(&self, fit: &Value) -> Result<Option<Text>> {
        let (r, current) = (self.r, TermSet::of(self.r, fit)?);
        let drops =
            self.tabulate(fit, self.lower.as_ref().map(|lower| current.droppable(lower)).transpose()?, false)?;
        // A term that is wholly aliased goes first, and without a table.
        if let Some(drops) = &drops
            && let Some(at) = drops.require("Df")?.reals()?.iter().rposition(|&df| df == 0.0)
        {
            return Ok(drops.row_names().map(|names| names.label_at(at)));
        }
        let additions =
            self.tabulate(fit, self.upper.as_ref().map(|upper| current.addable(upper)).transpose()?, true)?;
        let table = match (drops, additions) {
            (Some(drops), Some(additions)) => {
                r.call("rbind", args![drops, r.call("[", args![additions, -1, Value::Missing])?])?
            }
            (Some(only), None) | (None, Some(only)) => only,
            (None, None) => return Ok(None),
        };
        let (df, criteria) =
            (table.require("Df")?.reals()?, table.require("Cp").or_else(|_| table.require("AIC"))?.reals()?);
        let mut rows: Vec<usize> = (0..criteria.len()).filter(|&row| df.get(row) != Some(&0.0)).collect();
        let key = |row: usize| if criteria[row].is_nan() { f64::INFINITY } else { criteria[row] };
        rows.sort_by(|&a, &b| key(a).total_cmp(&key(b)));
        if self.traces {
            r.print(&r.call("[", args![&table, rows.iter().map(|row| row + 1).collect::<Value>(), Value::Missing])?)?;
        }
        Ok(rows.first().filter(|&&best| best > 0).and_then(|&best| Some(table.row_names()?.label_at(best))))
    }

    /// The `anova` component of the result.
    fn tabulate_path(&self, path: &[Stop], last: &Value, dialect: Dialect) -> Result {
        let (r, rows) = (self.r, rows_of(self.r, last)?);
        let deviance = |stop: &Stop| match r.call("deviance", args![&stop.fit])?.as_real() {
            Some(deviance) => Ok(deviance),
            None => criterion(r, &stop.fit, 0.0, 0.0).map(|(_, misfit)| misfit),
        };
        let deviances = path.iter().map(deviance).collect::<Result<Vec<f64>>>()?;
        let (df, sizes): (Vec<f64>, Vec<f64>) = path.iter().map(|stop| (rows - stop.size, stop.size)).unzip();
        let magnitudes = |values: &[f64]| decreases(values).into_iter().map(f64::abs).collect::<Value>();
        let (initial, last) = (self.formula_text(&path[0].fit)?, self.formula_text(last)?);
        let changes: Value = path.iter().map(|stop| stop.change.clone()).collect();
        let table = AnovaTable::new(Value::automatic_row_names(path.len()))
            .column("Step", if dialect == Dialect::Mass { changes } else { changes.with_class("AsIs") })
            .column("Df", if dialect == Dialect::Mass { magnitudes(&df) } else { decreases(&sizes).into() })
            .column("Deviance", magnitudes(&deviances))
            .column("Resid. Df", df)
            .column("Resid. Dev", deviances)
            .column(
                if self.scale > 0.0 { "Cp" } else { "AIC" },
                path.iter().map(|stop| stop.criterion).collect::<Value>(),
            )
            .finish([
                "Stepwise Model Path \nAnalysis of Deviance Table",
                "\nInitial Model:",
                &initial,
                "\nFinal Model:",
                &last,
                "\n",
            ]);
        Ok(if dialect == Dialect::Mass {
            table.with_class(["Anova", "data.frame"])
        } else {
            table.with_class("data.frame")
        })
    }
}
