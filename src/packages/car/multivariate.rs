//! `Anova` and `linearHypothesis` for several responses: matrices of sums of squares and products take the place of sums.

use super::anova::TermTests;
use super::equations::Equations;
use crate::eval::prelude::*;
use crate::format::plural;
use crate::numeric::linalg::{Matrix, View as MatrixView, product};
use crate::packages::modelling::{AnovaTable, CoefficientTable, inverse_form, number_in, print_anova};
use crate::packages::stats::linear::{Estimates, LinearFit};
use crate::packages::stats::variance::{MULTIVARIATE_TESTS, multivariate_test, relative_eigenvalues};

declare!(
    builtin("Manova", "mod, ...", |r, args| r.call("Anova", args.supplied()))
        .help("Type II or III tests for several responses.", "Manova(lm(cbind(mpg, qsec) ~ wt + hp, mtcars))"),
    builtin("Anova.mlm", "mod, type = \"II\", SSPE, error.df, idata, idesign, icontrasts, imatrix, test.statistic, ...", anova)
        .also("Anova.manova")
        .lacks("SSPE error.df idata idesign icontrasts imatrix"),
    builtin("print.Anova.mlm", "x, ...", print_terms).invisible(),
    builtin("summary.Anova.mlm", "object, test.statistic, univariate = FALSE, multivariate = TRUE, p.adjust.method, ...", summarise)
        .lacks("univariate multivariate p.adjust.method"),
    builtin("print.summary.Anova.mlm", "x, digits = getOption(\"digits\"), SSP = TRUE, SSPE = SSP, ...", print_summary).invisible(),
    builtin(
        "linearHypothesis.mlm",
        "model, hypothesis.matrix, rhs = NULL, SSPE, V, test, idata, icontrasts, idesign, iterms, P = NULL, title = \"\", \
         verbose = FALSE, ...",
        hypothesis
    )
    .lacks("SSPE V idata icontrasts idesign iterms verbose"),
    builtin("print.linearHypothesis.mlm", "x, SSP = TRUE, SSPE = SSP, digits = getOption(\"digits\"), ...", |r, args| {
        print_hypothesis(r, args, args.value("x")?, args.flag("SSPE")?)?;
        args.take("x")
    })
    .invisible(),
);

/// The coefficients of a fit, with one column for each response.
struct Responses {
    coefficients: Matrix,
    unscaled: Matrix,
    error: Matrix,
    df: f64,
    names: Value,
    coefficient_names: Value,
}

impl Responses {
    fn of(value: &Value) -> Result<Self> {
        let fit = LinearFit::read(value)?;
        if fit.rank < fit.columns {
            bail!("there are aliased coefficients in the model");
        }
        let count = fit.responses();
        Ok(Responses {
            coefficients: Matrix::from_vec(fit.rank, count, fit.coefficients.to_vec()),
            unscaled: Matrix::from_vec(fit.rank, fit.rank, Estimates::of(&fit)?.unscaled),
            error: Matrix::from_fn(count, count, |first, second| fit.residual_product(first, second)),
            df: fit.df,
            names: value.require("coefficients")?.dimnames_at(1).into(),
            coefficient_names: fit.names(),
        })
    }

    /// The sums of squares and products for `L B = targets`, which are recycled.
    fn products(&self, weights: &Matrix, targets: &[f64]) -> Result<Matrix> {
        let mut deviations = product(weights, &self.coefficients).as_slice().to_vec();
        deviations.iter_mut().zip(targets.iter().cycle()).for_each(|(value, target)| *value -= target);
        inverse_form(&deviations, &product(&product(weights, &self.unscaled), MatrixView::of(weights).t()))
    }

    /// The same for the hypothesis that some rows of the coefficients are zero.
    fn products_of_rows(&self, rows: &[usize]) -> Result<Vec<f64>> {
        if rows.is_empty() {
            return Ok(vec![0.0; self.error.len()]);
        }
        let weights = Matrix::from_fn(rows.len(), self.unscaled.nrows(), |row, column| f64::from(rows[row] == column));
        Ok(self.products(&weights, &[])?.as_slice().to_vec())
    }

    fn square(&self, cells: &[f64]) -> Value {
        Value::matrix(cells, self.error.nrows(), self.error.nrows()).with_dimnames(&self.names, &self.names)
    }
}

fn anova(r: &Interp, args: &mut Args) -> Result {
    args.check_dots(&[])?;
    let (tests, responses) = (TermTests::new(r, args)?, Responses::of(args.value("mod")?)?);
    let (mut products, mut df) = (Record::new(), Vec::new());
    for test in &tests.each {
        let (wider, relatives) =
            (responses.products_of_rows(&test.wider)?, responses.products_of_rows(&test.relatives)?);
        products
            .push(&test.label, responses.square(&wider.iter().zip(relatives).map(|(a, b)| a - b).collect::<Vec<_>>()));
        df.push((test.wider.len() - test.relatives.len()) as f64);
    }
    let labels: Value = tests.each.iter().map(|test| test.label.clone()).collect();
    let result = Record::new().with("SSP", products).with("SSPE", responses.square(responses.error.as_slice()));
    let result =
        result.with("df", Value::from(df).with_names(&labels)).with("error.df", responses.df).with("terms", labels);
    let test = args.choice_of("test.statistic", &MULTIVARIATE_TESTS)?;
    Ok(result.with("repeated", false).with("type", tests.kind).with("test", test).class("Anova.mlm"))
}

/// The degrees of freedom, the statistic, its F with two degrees of freedom, and the p-value.
fn test_row(test: &str, hypothesis: &Value, error: &Value, df: f64, error_df: f64) -> Result<Vec<f64>> {
    if hypothesis.len() != error.len() || error.len() != error.nrow().pow(2) {
        bail!("the matrices of sums of squares and products do not belong together");
    }
    let eigenvalues = relative_eigenvalues(&hypothesis.reals()?, &error.reals()?, error.nrow())?;
    Ok([&[df][..], &multivariate_test(test, &eigenvalues, df, error_df)].concat())
}

fn print_tests(r: &Interp, labels: &Value, rows: &[Vec<f64>], heading: String, digits: usize) -> Result<()> {
    let names = ["Df", "test stat", "approx F", "num Df", "den Df", "Pr(>F)"].into_iter().enumerate();
    let table = names.fold(AnovaTable::new(labels), |table, (at, name)| {
        table.column(name, rows.iter().map(|row| row[at]).collect::<Value>())
    });
    print_anova(r, &table.finish(heading), CoefficientTable::new(digits))
}

fn print_terms(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let (test, kind) = (x.require("test")?.label_at(0), x.require("type")?.label_at(0));
    let row =
        |(products, &df): (&Value, &f64)| test_row(&test, products, x.require("SSPE")?, df, number_in(x, "error.df")?);
    let rows: Vec<_> =
        x.require("SSP")?.items().iter().zip(x.require("df")?.reals()?.iter()).map(row).collect::<Result<_>>()?;
    let heading = format!("\nType {kind} MANOVA Tests: {test} test statistic");
    print_tests(r, x.require("terms")?, &rows, heading, r.digits().saturating_sub(2).max(3))?;
    args.take("x")
}

/// The tests that an argument names, or all four.
fn chosen_tests(given: Option<&Value>) -> Result {
    let full = |name: &Text| match crate::eval::abbreviated(name, &MULTIVARIATE_TESTS) {
        Some(test) => Ok(Text::from(test)),
        None => bail!("there is no multivariate test '{name}'"),
    };
    given.map_or(Ok(MULTIVARIATE_TESTS.into()), |names| names.strings().iter().map(full).collect())
}

fn hypothesis_result(
    products: [Value; 2],
    [df, error_df]: [f64; 2],
    transformation: Value,
    title: &str,
    tests: Value,
) -> Value {
    let [hypothesis, error] = products;
    let count = error.nrow();
    let result = Record::new().with("SSPH", hypothesis).with("SSPE", error).with("df", df).with("r", count);
    let result =
        result.with("df.residual", error_df).with("P", transformation).with("title", title).with("test", tests);
    result.with("singular", false).class("linearHypothesis.mlm")
}

fn summarise(_: &Interp, args: &mut Args) -> Result {
    let (x, tests) = (args.value("object")?, chosen_tests(args.given("test.statistic"))?);
    let (error, error_df, mut terms) = (x.require("SSPE")?, number_in(x, "error.df")?, Record::new());
    for ((term, products), &df) in x.require("SSP")?.named_items().zip(x.require("df")?.reals()?.iter()) {
        terms.push(
            term,
            hypothesis_result([products.clone(), error.clone()], [df, error_df], Value::Null, term, tests.clone()),
        );
    }
    let summary =
        Record::new().with("type", x.require("type")?).with("repeated", false).with("multivariate.tests", terms);
    Ok(summary.with("SSPE", error).class("summary.Anova.mlm"))
}

fn print_summary(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    outln!(r, "\nType {} MANOVA Tests:", x.require("type")?.label_at(0));
    if args.flag("SSPE")? {
        print_products(r, args, "error", x.require("SSPE")?)?;
    }
    for (term, hypothesis) in x.require("multivariate.tests")?.named_items() {
        outln!(r, "\n{}\n \nTerm: {term} ", "-".repeat(42));
        print_hypothesis(r, args, hypothesis, false)?;
    }
    args.take("x")
}

fn print_products(r: &Interp, args: &Args, source: &str, products: &Value) -> Result<()> {
    outln!(r, "\nSum of squares and products for {source}:");
    r.print_with(products, &r.style().digits(args.count("digits")?))
}

fn print_hypothesis(r: &Interp, args: &Args, x: &Value, with_error: bool) -> Result<()> {
    let (hypothesis, error, tests) = (x.require("SSPH")?, x.require("SSPE")?, x.require("test")?);
    if args.flag("SSP")? {
        if let Some(transformation) = x.field("P").and_then(Value::non_null) {
            outln!(r, "\n Response transformation matrix:");
            r.print(transformation)?;
        }
        print_products(r, args, "the hypothesis", hypothesis)?;
    }
    if with_error {
        print_products(r, args, "error", error)?;
    }
    let row = |test: &Text| test_row(test, hypothesis, error, number_in(x, "df")?, number_in(x, "df.residual")?);
    let rows: Vec<_> = tests.strings().iter().map(row).collect::<Result<_>>()?;
    let heading = format!("\nMultivariate Test{}: {}", plural(rows.len()), x.require("title")?.label_at(0));
    print_tests(r, tests, &rows, heading, args.count("digits")?)
}

fn hypothesis(_: &Interp, args: &mut Args) -> Result {
    args.check_dots(&[])?;
    let mut responses = Responses::of(args.value("model")?)?;
    if let Some(given) = args.optional("P")? {
        let transformation = given.dense()?.into_matrix();
        if transformation.nrows() != responses.error.nrows() {
            bail!("'P' must have one row for each response");
        }
        responses.coefficients = product(&responses.coefficients, &transformation);
        responses.error = product(MatrixView::of(&transformation).t(), &product(&responses.error, &transformation));
        responses.names = given.dimnames_at(1).into();
    }
    let equations = Equations::new(args.value("hypothesis.matrix")?, None, responses.coefficient_names.strings())?;
    let targets = args.optional("rhs")?.cloned().map_or(Ok(equations.targets), Value::into_reals)?;
    let products = [&responses.products(&equations.weights, &targets)?, &responses.error]
        .map(|cells| responses.square(cells.as_slice()));
    let df = [equations.weights.nrows() as f64, responses.df];
    Ok(hypothesis_result(
        products,
        df,
        args.value("P")?.clone(),
        args.text("title")?,
        chosen_tests(args.given("test"))?,
    ))
}
