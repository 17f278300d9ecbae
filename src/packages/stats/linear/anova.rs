//! `anova` of linear models: sequential sums of squares, and the comparison of nested fits.

use super::LinearFit;
use crate::eval::prelude::*;
use crate::format::deparse;
use crate::numeric::distributions::{Distribution, FisherF, Gamma};
use crate::numeric::linalg::dot;
use crate::numeric::summation::Sum;
use crate::packages::modelling::AnovaTable;
use crate::packages::stats::formulas::formula_of;

declare!(builtin("anova.lm", "object, ..., scale = 0, test = \"F\"", anova).also("anova.lmlist"));

/// What one term adds to those before it.
#[derive(Clone)]
pub struct TermSum {
    /// Its position in the formula; the intercept's is zero.
    pub index: usize,
    pub label: Text,
    pub df: usize,
    /// The sums of squares and products of the responses: one number if there is one response.
    pub products: Vec<f64>,
}

impl TermSum {
    /// `effects` are those of each response, and `columns` the term's positions among them.
    pub fn of_effects(index: usize, label: Text, effects: &[Vec<f64>], columns: &[usize]) -> TermSum {
        let pairs = effects.iter().flat_map(|a| effects.iter().map(move |b| (a, b)));
        let products = pairs.map(|(a, b)| columns.iter().map(|&at| a[at] * b[at]).collect::<Sum>().total()).collect();
        TermSum { index, label, df: columns.len(), products }
    }

    pub fn of_residuals(fit: &LinearFit) -> TermSum {
        let count = fit.responses();
        let products = (0..count * count).map(|at| fit.residual_product(at % count, at / count)).collect();
        TermSum { index: usize::MAX, label: "Residuals".into(), df: fit.df as usize, products }
    }
}

/// The terms that are not wholly aliased, the intercept among them.
pub fn term_sums(fit: &LinearFit) -> Result<Vec<TermSum>> {
    let labels = fit.value.require("terms")?.attr("term.labels").map_or(&[][..], Value::strings);
    let assign = fit.value.field("assign").unwrap_or(&Value::Null).integers()?;
    let terms = Positions::from(fit.triangle()?.independent().to_vec()).gather(&assign);
    let effects = (0..fit.responses()).map(|at| fit.leading_effects(at)).collect::<Result<Vec<_>>>()?;
    let mut start = 0;
    let sum = |columns: &[i32]| {
        let (index, own) = (columns[0].max(0) as usize, start..start + columns.len());
        start = own.end;
        let label = labels.get(index.wrapping_sub(1)).cloned().unwrap_or("(Intercept)".into());
        TermSum::of_effects(index, label, &effects, &own.collect::<Vec<_>>())
    };
    Ok(terms.chunk_by(|a, b| a == b).map(sum).collect())
}

/// The F statistic and p-value of a change in deviance and degrees of freedom, of either sign, against `variance`.
/// They are `NA` where there is nothing to test.
pub fn f_test(change: f64, df: f64, variance: f64, residual_df: f64) -> (f64, f64) {
    let statistic = change / df / variance;
    if df == 0.0 || df.is_nan() || statistic < 0.0 {
        return (NA_REAL, NA_REAL);
    }
    (statistic, FisherF { df1: df.abs(), df2: residual_df }.survival(statistic))
}

/// As [`f_test`] for a change in scaled deviance: its p-value.
pub fn chi_squared_test(change: f64, df: f64) -> f64 {
    if df == 0.0 || df.is_nan() || change * df < 0.0 {
        NA_REAL
    } else {
        Gamma::chi_squared(df.abs()).survival(change.abs())
    }
}

/// How much each value falls short of the one before it.
pub fn decreases(values: &[f64]) -> Vec<f64> {
    [NA_REAL].into_iter().chain(values.windows(2).map(|pair| pair[0] - pair[1])).collect()
}

/// The fits that `anova` was given and that can be compared, and the heading that lists their formulas.
pub fn model_list<'a>(r: &Interp, args: &'a Args) -> Result<(Vec<&'a Value>, String)> {
    let first = args.value("object")?;
    let (mut fits, mut lines) = (Vec::new(), Vec::new());
    let response =
        |fit: &Value| Ok::<_, Error>(fit.require("terms")?.as_call().map(|call| call.args[0].value.deparsed()));
    let rows = |fit: &Value| fit.require("residuals").map(Value::nrow);
    for fit in [first].into_iter().chain(args.dots().iter().map(|arg| &arg.value)) {
        if !fit.is_list() {
            bail!("anova compares fits, and {} is not one", fit.deparsed());
        } else if response(fit)? != response(first)? {
            let response = response(fit)?.unwrap_or_default();
            warn(format!("models with response ‘\"{response}\"’ removed because response differs from model 1"));
        } else if rows(fit)? != rows(first)? {
            bail!("models were not all fitted to the same size of dataset");
        } else {
            fits.push(fit);
        }
    }
    for (number, fit) in (1..).zip(&fits) {
        lines.push(format!(
            "Model {number:0$}: {1}",
            fits.len().to_string().len(),
            deparse(&formula_of(r, fit)?.without_attributes())
        ));
    }
    Ok((fits, lines.join("\n")))
}

fn anova(r: &Interp, args: &mut Args) -> Result {
    let (fits, heading) = model_list(r, args)?;
    let fits = fits.into_iter().map(LinearFit::read_single).collect::<Result<Vec<_>>>()?;
    match &fits[..] {
        [only] => sequential(only),
        several => Ok(compare(several, args)?.finish(["Analysis of Variance Table\n", &heading])),
    }
}

fn sequential(fit: &LinearFit) -> Result {
    let mut terms: Vec<TermSum> = term_sums(fit)?.into_iter().filter(|term| term.index > 0).collect();
    terms.push(TermSum::of_residuals(fit));
    let fitted = fit.value.require("fitted.values")?.reals()?;
    if fit.sum_of_squares() < 1e-10 * dot(&fitted, &fitted) {
        warn("ANOVA F-tests on an essentially perfect fit are unreliable");
    }
    let response = crate::formula::sides(fit.value.require("terms")?)?.0.map(Value::deparsed).unwrap_or_default();
    Ok(variance_table(&terms, 0, true).finish(["Analysis of Variance Table\n", &format!("Response: {response}")]))
}

/// The sums of squares at position `product` of each term. If the last term is the residuals, the others are tested.
pub fn variance_table(terms: &[TermSum], product: usize, ends_with_residuals: bool) -> AnovaTable {
    let mean_square = |term: &TermSum| term.products[product] / term.df as f64;
    let table = AnovaTable::new(terms.iter().map(|term| term.label.clone()).collect::<Value>())
        .column("Df", terms.iter().map(|term| term.df).collect::<Value>())
        .column("Sum Sq", terms.iter().map(|term| term.products[product]).collect::<Value>())
        .column("Mean Sq", terms.iter().map(mean_square).collect::<Value>());
    let Some((error, tested)) = terms.split_last().filter(|_| ends_with_residuals) else { return table };
    let test = |term: &TermSum| f_test(term.products[product], term.df as f64, mean_square(error), error.df as f64);
    let (statistics, p_values): (Vec<_>, Vec<_>) = tested.iter().map(test).chain([(NA_REAL, NA_REAL)]).unzip();
    table.column("F value", statistics).column("Pr(>F)", p_values)
}

fn compare(fits: &[LinearFit], args: &Args) -> Result<AnovaTable> {
    let (df, sums): (Vec<f64>, Vec<f64>) = fits.iter().map(|fit| (fit.df, fit.sum_of_squares())).unzip();
    let (df_changes, changes) = (decreases(&df), decreases(&sums));
    let table = AnovaTable::numbered(fits.len()).column("Res.Df", &df[..]).column("RSS", &sums[..]);
    let table = table.column("Df", &df_changes[..]).column("Sum of Sq", &changes[..]);
    let largest = (0..fits.len()).min_by(|&a, &b| df[a].total_cmp(&df[b])).unwrap_or(0);
    let variance = Some(args.real("scale")?).filter(|&scale| scale > 0.0).unwrap_or(sums[largest] / df[largest]);
    if args.value("test")?.is_null() {
        return Ok(table);
    }
    let comparison = Comparison { df: &df, deviances: &sums, changes: &changes, variance, residual_df: df[largest] };
    Ok(comparison.add_test(table, args.choice_of("test", &["Rao", "LRT", "Chisq", "F", "Cp"])?, fits[0].rows))
}

/// A sequence of models, each to be tested against the one before it.
pub struct Comparison<'a> {
    /// The residual degrees of freedom.
    pub df: &'a [f64],
    pub deviances: &'a [f64],
    /// The fall in deviance, or the score statistic.
    pub changes: &'a [f64],
    pub variance: f64,
    /// Those on which the variance was estimated.
    pub residual_df: f64,
}

impl Comparison<'_> {
    pub fn add_test(&self, table: AnovaTable, test: &str, rows: usize) -> AnovaTable {
        let steps = self.changes.iter().zip(decreases(self.df));
        match test {
            "F" => {
                let tests = steps.map(|(&change, df)| f_test(change, df, self.variance, self.residual_df));
                let (statistics, p_values): (Vec<_>, Vec<_>) = tests.unzip();
                table.column("F", statistics).column("Pr(>F)", p_values)
            }
            "Cp" => {
                let penalised = |(deviance, df): (&f64, &f64)| deviance + 2.0 * self.variance * (rows as f64 - df);
                table.column("Cp", self.deviances.iter().zip(self.df).map(penalised).collect::<Value>())
            }
            _ => table.column(
                "Pr(>Chi)",
                steps.map(|(change, df)| chi_squared_test(change / self.variance, df)).collect::<Value>(),
            ),
        }
    }
}
