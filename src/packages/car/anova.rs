//! `Anova`: each term tested after all that do not contain it (type II), or after all others (type III).

use super::sandwich::requested_covariance;
use crate::eval::prelude::*;
use crate::numeric::least_squares::{DEFAULT_TOLERANCE, Selection, Submodels};
use crate::packages::modelling::{AnovaTable, Estimated, Model, Regression, number_in, residual_df};
use crate::packages::stats::descriptive::closure;
use crate::packages::stats::glm::{Setup, dispersion_of};
use crate::packages::stats::linear::{LinearFit, chi_squared_test, f_test};

declare!(
    builtin(
        "Anova",
        "mod, error, type = \"II\", test.statistic, white.adjust = FALSE, vcov. = NULL, singular.ok, \
         error.estimate = c(\"pearson\", \"dispersion\", \"deviance\"), error.df, ...",
        anova
    )
    .generic()
    .help("Type II or type III tests of the terms of a model.", "Anova(lm(mpg ~ wt * factor(cyl), mtcars))"),
    // Without `test.statistic`, so that `t = 3` is the type.
    builtin("Anova.lm", "mod, error, type = \"II\", ...", |r, args| r.call_default("Anova", args.supplied())),
    builtin("Anova.glm", "mod, type = \"II\", test.statistic, ...", |r, args| r.call_default("Anova", args.supplied())),
);
fn anova(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&[])?;
    let fit = args.value("mod")?;
    let (tests, covariance) = (TermTests::new(r, args)?, requested_covariance(r, args, fit)?);
    let is_aliased = r.call("anyNA", args![r.call("coef", args![fit])?])?.is_true();
    if is_aliased && !args.given("singular.ok").map_or(tests.kind == "II", Value::is_true) {
        bail!("there are aliased coefficients in the model");
    }
    let is_least_squares = fit.inherits("lm") && !fit.inherits("glm");
    if fit.inherits("glm") {
        match args.choice_of("test.statistic", &["LR", "Wald", "F"])? {
            "Wald" => tests.wald(r, fit, covariance.as_ref(), None),
            test => tests.deviances(r, args, test == "F"),
        }
    } else if fit.inherits("multinom") || fit.inherits("polr") {
        tests.refitted_classes(r, fit)
    } else if is_least_squares && covariance.is_none() && !fit.inherits("rlm") {
        tests.sums_of_squares(args.given("error").unwrap_or(fit))
    } else {
        let test =
            args.choice_of("test.statistic", if is_least_squares { &["F", "Chisq"] } else { &["Chisq", "F"] })?;
        let df = if args.has("error.df") { Some(args.real("error.df")?) } else { residual_df(r, fit)? };
        let df = df.unwrap_or((tests.model.x.rows - tests.model.x.columns()) as f64);
        tests.wald(r, fit, covariance.as_ref(), (test == "F").then_some(df))
    }
}

/// A term is tested by leaving out the columns of `wider` in addition to those of `relatives`.
pub(super) struct TermTest {
    pub label: Text,
    pub relatives: Vec<usize>,
    pub wider: Vec<usize>,
}

pub(super) struct TermTests {
    pub model: Model,
    pub kind: &'static str,
    pub each: Vec<TermTest>,
}

/// What leaving out some columns costs, and how many degrees of freedom it frees, up to constants.
type Loss<'a> = &'a dyn Fn(&[usize]) -> Result<(f64, f64)>;

impl TermTests {
    pub fn new(r: &Interp, args: &Args) -> Result<Self> {
        let model = Model::of_fit(r, args.value("mod")?)?;
        let (terms, x) = (&model.frame.terms, &model.x);
        let kind = match args.texts("type")?.first().map(Text::as_str) {
            Some("II" | "2") if terms.terms.is_empty() => {
                warn("the model contains only an intercept: Type III test substituted");
                "III"
            }
            Some("II" | "2") => "II",
            Some("III" | "3") => "III",
            _ => bail!("'arg' should be one of ‘II’, ‘III’, ‘2’, ‘3’"),
        };
        let mut each = Vec::new();
        if kind == "III" && terms.has_intercept {
            each.push(TermTest { label: "(Intercept)".into(), relatives: Vec::new(), wider: vec![0] });
        }
        for (at, term) in terms.terms.iter().enumerate() {
            let contains =
                |other: usize| other != at && term.iter().all(|variable| terms.terms[other].contains(variable));
            let columns = |is_wanted: &dyn Fn(usize) -> bool| -> Vec<usize> {
                (0..x.columns()).filter(|&column| x.assign[column].checked_sub(1).is_some_and(is_wanted)).collect()
            };
            let is_relative = |other: usize| kind == "II" && contains(other);
            let wider = columns(&|other| other == at || is_relative(other));
            each.push(TermTest { label: terms.label(term), relatives: columns(&is_relative), wider });
        }
        Ok(TermTests { model, kind, each })
    }

    fn others(&self, left_out: &[usize]) -> Vec<usize> {
        (0..self.model.x.columns()).filter(|column| !left_out.contains(column)).collect()
    }

    /// Each term's statistic, which is `NA` without degrees of freedom, and those.
    fn changes(&self, loss: Loss) -> Result<(Vec<f64>, Vec<f64>)> {
        let full = loss(&[])?;
        let change = |test: &TermTest| {
            let (before, after) =
                (if test.relatives.is_empty() { full } else { loss(&test.relatives)? }, loss(&test.wider)?);
            let df = after.1 - before.1;
            Ok((if df > 0.0 { (after.0 - before.0).max(0.0) } else { NA_REAL }, df))
        };
        self.each.iter().map(change).collect()
    }

    fn table(&self, with_residuals: bool) -> AnovaTable {
        let labels = self.each.iter().map(|test| test.label.clone());
        AnovaTable::new(labels.chain(with_residuals.then(|| "Residuals".into())).collect::<Value>())
    }

    fn heading(&self, title: &str) -> Vec<String> {
        vec![format!("{title} Table (Type {} tests)\n", self.kind), format!("Response: {}", self.model.frame.names[0])]
    }

    fn without_intercept(mut self) -> Self {
        self.each.retain(|test| test.label != "(Intercept)");
        self
    }

    fn f_table(&self, (sums, df): (Vec<f64>, Vec<f64>), (error, error_df): (f64, f64), name: &str) -> AnovaTable {
        let tests = sums.iter().zip(&df).map(|(&sum, &df)| f_test(sum, df, error / error_df, error_df));
        let (ratios, p_values): (Vec<f64>, Vec<f64>) = tests.chain([(NA_REAL, NA_REAL)]).unzip();
        let table = if name == "F" {
            self.table(true)
        } else {
            self.table(true).column("Sum Sq", [sums, vec![error]].concat())
        };
        table.column("Df", [df, vec![error_df]].concat()).column(name, ratios).column("Pr(>F)", p_values)
    }

    fn likelihood_table(&self, (statistics, df): (Vec<f64>, Vec<f64>)) -> Value {
        let p_values = chi_squared_tests(&statistics, &df);
        let table = self.table(false).column("LR Chisq", statistics).column("Df", df).column("Pr(>Chisq)", p_values);
        table.finish(self.heading("Analysis of Deviance"))
    }

    fn sums_of_squares(&self, error: &Value) -> Result {
        let submodels =
            Regression::of(&self.model)?.with_problem(|problem| Submodels::new(&problem, DEFAULT_TOLERANCE));
        let changes = self.changes(&|left_out| {
            let (rank, sum) = submodels.fit(&self.others(left_out));
            Ok((sum, -(rank as f64)))
        })?;
        let error = LinearFit::read_single(error)?;
        if error.df == 0.0 {
            bail!("residual df = 0");
        }
        Ok(self.f_table(changes, (error.sum_of_squares(), error.df), "F value").finish(self.heading("Anova")))
    }

    /// F tests if there are residual degrees of freedom, else chi-squared tests.
    fn wald(&self, r: &Interp, fit: &Value, covariance: Option<&Value>, error_df: Option<f64>) -> Result {
        let estimated = Estimated::of(r, fit, covariance, &[])?;
        let (statistics, df) = self.changes(&|left_out| {
            let positions = estimated.positions(self.model.x.names.select(&left_out.to_vec().into()).strings());
            Ok((estimated.statistic(&positions)?, positions.len() as f64))
        })?;
        let table = match error_df {
            Some(error_df) => self.f_table((statistics, df), (error_df, error_df), "F"),
            None => {
                let p_values = chi_squared_tests(&statistics, &df);
                self.table(false).column("Df", df).column("Chisq", statistics).column("Pr(>Chisq)", p_values)
            }
        };
        Ok(table.finish(self.heading("Analysis of Deviance")))
    }

    fn deviances(self, r: &Interp, args: &Args, by_f: bool) -> Result {
        let (tests, fit) = (self.without_intercept(), args.value("mod")?);
        let (setup, blocks) = (Setup::of_fit(r, fit, &tests.model)?, tests.model.x.blocks());
        let (changes, df) = tests.changes(&|left_out| {
            let refit = setup.fit(&Selection { design: &blocks, columns: tests.others(left_out) })?;
            Ok((refit.deviance, -(refit.solution.triangle.rank as f64)))
        })?;
        let error = LinearFit::read_single(args.given("error").unwrap_or(fit))?;
        let dispersion = if fit.inherits("negbin") { 1.0 } else { dispersion_of(&error) };
        if !by_f {
            return Ok(tests.likelihood_table((changes.iter().map(|change| change / dispersion).collect(), df)));
        }
        let pearson = || r.call("residuals", args![error.value, "type" => "pearson"])?.into_reals();
        let (sum, source) = match args.choice("error.estimate")? {
            "pearson" => (
                pearson()?.iter().filter(|value| !value.is_nan()).map(|value| value * value).sum(),
                "Pearson residuals",
            ),
            "dispersion" => (dispersion * error.df, "dispersion"),
            _ => (number_in(error.value, "deviance")?, "deviance"),
        };
        let mut heading = tests.heading("Analysis of Deviance");
        heading.push(format!("Error estimate based on {source} \n"));
        Ok(tests
            .f_table((changes, df), (sum, error.df), if tests.kind == "II" { "F value" } else { "F values" })
            .finish(heading))
    }

    /// Likelihood ratios for `multinom` and `polr`, which are run again on fewer columns.
    fn refitted_classes(self, r: &Interp, fit: &Value) -> Result {
        let tests = self.without_intercept();
        let (x, weights) =
            (tests.model.x.to_value(), tests.model.weights.clone().unwrap_or_else(|| vec![1.0; tests.model.x.rows]));
        let changes = tests.changes(&|left_out| {
            let mut refit = fit.clone();
            if !left_out.is_empty() {
                let kept: Value = tests
                    .others(left_out)
                    .iter()
                    .filter(|&&at| tests.model.x.assign[at] > 0)
                    .map(|at| at + 1)
                    .collect();
                let mut right = if kept.is_empty() { "1" } else { "x" }.to_string();
                right += if tests.model.x.has_intercept { "" } else { " - 1" };
                right += if tests.model.offset.is_some() { " + offset(shift)" } else { "" };
                let code = match fit.inherits("polr") {
                    true => format!("MASS::polr(y ~ {right}, weights = w, method = method)"),
                    false => format!("nnet::multinom(y ~ {right}, weights = w, trace = FALSE)"),
                };
                let variables = Record::new()
                    .with("x", x.subset(&[Value::Missing, kept], false)?)
                    .with("y", tests.model.response()?);
                let variables = variables.with("w", &weights[..]).with("shift", tests.model.offset.clone());
                refit = closure(r, &code, variables.with("method", fit.field("method")))?;
            }
            Ok((number_in(&refit, "deviance")?, -number_in(&refit, "edf")?))
        })?;
        Ok(tests.likelihood_table(changes))
    }
}

fn chi_squared_tests(statistics: &[f64], df: &[f64]) -> Vec<f64> {
    statistics.iter().zip(df).map(|(&statistic, &df)| chi_squared_test(statistic, df)).collect()
}
