//! Tests on several responses at once, with their F approximations (Anderson 1984, *An Introduction to Multivariate
//! Statistical Analysis*, chapter 8): `summary.manova` and `anova.mlm`.

use crate::eval::prelude::*;
use crate::numeric::distributions::{Distribution, FisherF};
use crate::numeric::linalg::{self, Lu, Triangle, cholesky, solve_triangular, symmetric_eigen, transpose_values};
use crate::packages::modelling::AnovaTable;
use crate::packages::stats::linear::{LinearFit, TermSum, decreases, model_list, term_sums};

declare!(
    builtin("summary.manova", "object, test = \"Pillai\", intercept = FALSE, ...", summarise),
    builtin("print.summary.manova", "x, digits = getOption(\"digits\"), ...", |r, args| {
        r.print(&args.value("x")?.require("stats")?.clone().with_class("anova"))?;
        args.take("x")
    })
    .lacks("digits")
    .invisible(),
    builtin("anova.mlm", "object, ..., test = \"Pillai\", Sigma, T, M, X, idata", anova).lacks("Sigma T M X idata"),
);

pub const MULTIVARIATE_TESTS: [&str; 4] = ["Pillai", "Wilks", "Hotelling-Lawley", "Roy"];

/// The eigenvalues of `E^-1 H`, largest first, for sums of squares and products of `count` responses.
pub fn relative_eigenvalues(hypothesis: &[f64], error: &[f64], count: usize) -> Result<Vec<f64>> {
    let is_regular =
        |root: &linalg::Matrix| (0..count).all(|at| root[(at, at)].powi(2) > 1e-12 * error[at * (count + 1)]);
    let Some(root) = cholesky(linalg::View::new(error, count, count)).ok().filter(is_regular) else {
        bail!("residuals have rank below {count}: a response is a combination of the others, or there are too few rows")
    };
    let mut whitened = hypothesis.to_vec();
    for _ in 0..2 {
        solve_triangular((&root).into(), Triangle::Upper, true, &mut whitened);
        whitened = transpose_values(&whitened, count, count);
    }
    Ok(symmetric_eigen(linalg::View::new(&whitened, count, count), false)?.values)
}

/// The statistic, its approximate F, the two degrees of freedom of that, and the p-value.
pub fn multivariate_test(test: &str, eigenvalues: &[f64], df: f64, residual_df: f64) -> [f64; 5] {
    let responses = eigenvalues.len() as f64;
    let (smaller, larger) = (responses.min(df), responses.max(df));
    let (statistic, ratio, df1, df2) = match test {
        "Pillai" => {
            let trace: f64 = eigenvalues.iter().map(|value| value / (1.0 + value)).sum();
            (trace, trace / (smaller - trace), responses * df, smaller * (residual_df - responses + smaller))
        }
        "Wilks" => {
            let lambda: f64 = eigenvalues.iter().map(|value| 1.0 / (1.0 + value)).product();
            let (cells, spread) = (responses * df, responses * responses + df * df - 5.0);
            let root = if spread > 0.0 { ((cells * cells - 4.0) / spread).sqrt() } else { 1.0 };
            let df2 = (residual_df - (responses - df + 1.0) / 2.0) * root - cells / 2.0 + 1.0;
            (lambda, lambda.powf(-1.0 / root) - 1.0, cells, df2)
        }
        "Hotelling-Lawley" => {
            let trace: f64 = eigenvalues.iter().sum();
            (trace, trace / smaller, responses * df, smaller * (residual_df - responses - 1.0) + 2.0)
        }
        _ => (eigenvalues[0], eigenvalues[0], larger, residual_df - larger + df),
    };
    let approximate = ratio * df2 / df1;
    [statistic, approximate, df1, df2, FisherF { df1, df2 }.survival(approximate)]
}

fn with_tests(table: AnovaTable, test: &str, rows: &[[f64; 5]]) -> AnovaTable {
    let names = [test, "approx F", "num Df", "den Df", "Pr(>F)"].into_iter().enumerate();
    names.fold(table, |table, (at, name)| table.column(name, rows.iter().map(|row| row[at]).collect::<Value>()))
}

/// The table of sequential tests, and the eigenvalues of each term. `terms` ends with the residuals.
fn test_terms(fit: &LinearFit, terms: &[TermSum], test: &str) -> Result<(AnovaTable, Vec<Vec<f64>>)> {
    let (tested, error) = (&terms[..terms.len() - 1], &terms[terms.len() - 1].products);
    let eigenvalues = tested
        .iter()
        .map(|term| relative_eigenvalues(&term.products, error, fit.responses()))
        .collect::<Result<Vec<_>>>()?;
    let rows = tested.iter().zip(&eigenvalues).map(|(term, own)| multivariate_test(test, own, term.df as f64, fit.df));
    let table = AnovaTable::new(terms.iter().map(|term| term.label.clone()).collect::<Value>());
    let table = table.column("Df", terms.iter().map(|term| term.df as f64).collect::<Value>());
    Ok((with_tests(table, test, &rows.chain([[NA_REAL; 5]]).collect::<Vec<_>>()), eigenvalues))
}

fn summarise(r: &Interp, args: &mut Args) -> Result {
    let (fit, with_intercept) = (LinearFit::read(args.value("object")?)?, args.flag("intercept")?);
    let mut terms = term_sums(&fit)?;
    terms.retain(|term| with_intercept || term.index > 0);
    terms.push(TermSum::of_residuals(&fit));
    let (table, eigenvalues) = test_terms(&fit, &terms, args.choice_of("test", &MULTIVARIATE_TESTS)?)?;
    let (count, names) = (fit.responses(), fit.value.require("residuals")?.dimnames_at(1));
    let square = |term: &TermSum| {
        (term.label.clone(), Value::matrix(&term.products[..], count, count).with_dimnames(names, names))
    };
    let labels: Vec<Text> = terms.iter().map(|term| term.label.clone()).collect();
    let by_term =
        Value::matrix(transpose_values(&eigenvalues.concat(), count, eigenvalues.len()), eigenvalues.len(), count);
    Ok(Record::new()
        .with("row.names", &labels[..])
        .with("SS", terms.iter().map(square).collect::<Record>())
        .with("Eigenvalues", by_term.with_dimnames(&labels[..eigenvalues.len()], Value::Null))
        .with("stats", r.call("as.matrix", args![table.finish(Value::Null)])?)
        .class("summary.manova"))
}

fn anova(r: &Interp, args: &mut Args) -> Result {
    let ((fits, listing), test) = (model_list(r, args)?, args.choice_of("test", &MULTIVARIATE_TESTS)?);
    let fits = fits.into_iter().map(LinearFit::read).collect::<Result<Vec<_>>>()?;
    let (count, mut errors): (usize, Vec<TermSum>) =
        (fits[0].responses(), fits.iter().map(TermSum::of_residuals).collect());
    if let [only] = &fits[..] {
        errors.splice(0..0, term_sums(only)?);
        return Ok(test_terms(only, &errors, test)?.0.finish("Analysis of Variance Table\n"));
    }
    let df: Vec<f64> = fits.iter().map(|fit| fit.df).collect();
    let largest = errors.iter().min_by_key(|error| error.df).unwrap_or(&errors[0]);
    let mut rows = vec![[NA_REAL; 5]];
    for (pair, change) in errors.windows(2).zip(&decreases(&df)[1..]) {
        let explained: Vec<f64> =
            pair[0].products.iter().zip(&pair[1].products).map(|(a, b)| (a - b) * change.signum()).collect();
        let eigenvalues = relative_eigenvalues(&explained, &largest.products, count)?;
        rows.push(if *change == 0.0 {
            [NA_REAL; 5]
        } else {
            multivariate_test(test, &eigenvalues, change.abs(), largest.df as f64)
        });
    }
    let generalised_variance = |error: &TermSum| {
        (Lu::new(linalg::View::new(&error.products, count, count)).log_determinant().0 / count as f64).exp()
            / error.df as f64
    };
    let table = AnovaTable::numbered(fits.len())
        .column("Res.Df", &df[..])
        .column("Df", decreases(&df).into_iter().map(|change| 0.0 - change).collect::<Value>())
        .column("Gen.var.", errors.iter().map(generalised_variance).collect::<Value>());
    Ok(with_tests(table, test, &rows).finish(["Analysis of Variance Table\n", &listing]))
}
