//! Coefficients of several fits side by side, and the delta method for functions of them.

use crate::eval::prelude::*;
use crate::format::{deparse_lines, numbers, p_values};
use crate::formula::symbols_in;
use crate::numeric::distributions::{normal_cdf, normal_quantile};
use crate::numeric::linalg::Matrix;
use crate::packages::modelling::{CoefficientTable, Estimated, interval_table, print_cells};

declare!(
    builtin("compareCoefs", "..., se = TRUE, zvals = FALSE, pvals = FALSE, vcov., print = TRUE, digits = 3", compare)
        .help(
            "The coefficients of several fits side by side.",
            "compareCoefs(lm(mpg ~ wt, mtcars), lm(mpg ~ wt + hp, mtcars))"
        ),
    builtin(
        "deltaMethod",
        "object, g., vcov. = NULL, func = g., constants = NULL, level = 0.95, rhs = NULL, parameterNames = NULL, ..., \
         envir = parent.frame()",
        delta_method
    )
    .generic()
    .help("The standard error of a function of coefficients.", "deltaMethod(lm(mpg ~ wt + hp, mtcars), \"wt / hp\")"),
    builtin("print.deltaMethod", "x, ...", |r, args| {
        CoefficientTable::new(r.digits().saturating_sub(2).max(3)).print(r, args.value("x")?)?;
        args.take("x")
    })
    .invisible(),
);
fn compare(r: &Interp, args: &mut Args) -> Result {
    let covariance = |at: usize| args.given("vcov.").map(|given| given.items().get(at).unwrap_or(given));
    let read = |(at, fit): (usize, &Arg)| Estimated::of(r, &fit.value, covariance(at), &[]);
    let fits: Vec<Estimated> = args.dots().iter().enumerate().map(read).collect::<Result<_>>()?;
    let names = crate::value::unique(&fits.iter().flat_map(|fit| fit.all_names.clone()).collect());
    let across = |name: &Text| -> (Vec<f64>, Vec<f64>) {
        let find = |fit: &Estimated| {
            fit.names.iter().position(|own| own == name).map(|at| (fit.estimates[at], fit.errors()[at]))
        };
        fits.iter().map(|fit| find(fit).unwrap_or((NA_REAL, NA_REAL))).unzip()
    };
    let rows: Vec<_> = names.strings().iter().map(across).collect();
    let table = Matrix::from_fn(rows.len(), 2 * fits.len(), |row, at| {
        if at.is_multiple_of(2) { rows[row].0[at / 2] } else { rows[row].1[at / 2] }
    });
    let headings: Value = (1..=fits.len()).flat_map(|at| [format!("Model {at}"), format!("SE {at}")]).collect();
    let table = Value::from(table).with_dimnames(&names, headings);
    if !args.flag("print")? {
        return Ok(table);
    }
    outln!(r, "Calls:");
    for (number, fit) in (1..).zip(args.dots()) {
        let call = deparse_lines(&r.call("getCall", args![&fit.value])?, 60)
            .iter()
            .map(|line| line.trim_start())
            .collect::<String>();
        let numbered = if fits.len() > 1 { format!("{number}: {call}") } else { call };
        outln!(r, "{}", crate::format::wrap(&numbered, r.width() * 9 / 10, 0, 2).join("\n"));
    }
    outln!(r, "");
    print_comparison(r, args, names.strings(), &rows)?;
    args.invisibly(table)
}

fn print_comparison(r: &Interp, args: &Args, names: &[Text], rows: &[(Vec<f64>, Vec<f64>)]) -> Result<()> {
    let (mut labels, mut lines) = (Vec::<Text>::new(), Vec::<Vec<String>>::new());
    let (count, digits, shows_errors) = (args.dots().len(), args.count("digits")?.clamp(1, 22), args.flag("se")?);
    let ratios: Vec<f64> =
        rows.iter().flat_map(|(estimates, errors)| estimates.iter().zip(errors)).map(|(b, error)| b / error).collect();
    let chances =
        p_values(&ratios.iter().map(|ratio| 2.0 * normal_cdf(-ratio.abs())).collect::<Vec<_>>(), 2, f64::EPSILON);
    for (row, (name, (estimates, errors))) in names.iter().zip(rows).enumerate() {
        let (ratios, chances) = (&ratios[row * count..][..count], &chances[row * count..][..count]);
        let texts = numbers(&[&estimates[..], if shows_errors { errors } else { &[] }].concat(), digits);
        let candidates = [
            (true, name.as_str(), texts[..count].to_vec()),
            (shows_errors, "SE", texts[count..].to_vec()),
            (args.flag("zvals")?, "z", ratios.iter().map(|ratio| format!("{ratio:.2}")).collect()),
            (args.flag("pvals")?, "Pr(>|z|)", chances.to_vec()),
            (shows_errors || args.flag("zvals")? || args.flag("pvals")?, "", vec![String::new(); count]),
        ];
        for (_, label, line) in candidates.into_iter().filter(|(is_wanted, ..)| *is_wanted) {
            labels.push(label.into());
            lines.push(
                line.into_iter()
                    .zip(estimates)
                    .map(|(text, estimate)| if estimate.is_nan() { String::new() } else { text })
                    .collect(),
            );
        }
    }
    let cells: Value = (0..count).flat_map(|at| lines.iter().map(move |line| line[at].clone())).collect();
    let headings: Value = (1..=count).map(|at| format!("Model {at}")).collect();
    print_cells(r, Value::matrix(cells, lines.len(), count).with_dimnames(labels, headings), true)
}

fn delta_method(r: &Interp, args: &mut Args) -> Result {
    let (object, covariance) = (args.value("object")?, args.optional("vcov.")?);
    let estimated = match covariance.filter(|_| object.is_numeric()) {
        Some(covariance) => Estimated::new(object, covariance)?,
        None => Estimated::of(r, object, covariance, args.dots())?,
    };
    let plain = |text: &str| text.replace("(Intercept)", "Intercept");
    let names: Vec<Text> = match args.optional("parameterNames")? {
        Some(names) => Positions::from(estimated.kept.clone()).gather(names.strings()),
        None => estimated.names.iter().map(|name| plain(name).into()).collect(),
    };
    let code = r.call("str2lang", args![plain(args.text("g.")?)])?;
    let env = Env::from_list(&r.call("as.list", args![args.value("constants")?])?, &args.env("envir")?);
    names.iter().zip(&estimated.estimates).for_each(|(name, &estimate)| env.set(name.as_str(), estimate));
    let value_of = |code: &Value| -> Result<f64> { Ok(r.eval(code, &env)?.real_or_na()) };
    let used = symbols_in(&code);
    let slope = |name: &Text| {
        if used.contains(&Symbol::new(name)) { value_of(&r.call("D", args![&code, name])?) } else { Ok(0.0) }
    };
    let gradient = Matrix::from_vec(1, names.len(), names.iter().map(slope).collect::<Result<_>>()?);
    let (estimate, error, level) =
        (value_of(&code)?, estimated.combined(&gradient).1[(0, 0)].sqrt(), args.real("level")?);
    let margin = error * normal_quantile((1.0 + level) / 2.0);
    let headings = interval_table(r, Value::Null, vec![0.0; 2], level)?.column_names().unwrap_or_default();
    let mut table = Record::new().with("Estimate", estimate).with("SE", error);
    table = table.with(headings.label_at(0), estimate - margin).with(headings.label_at(1), estimate + margin);
    if args.optional("rhs")?.is_some() {
        let ratio = (estimate - args.real("rhs")?) / error;
        table = table
            .with("Hypothesis", args.real("rhs")?)
            .with("z value", ratio)
            .with("Pr(>|z|)", 2.0 * normal_cdf(-ratio.abs()));
    }
    let name = if args.has("func") { args.text("func")?.into() } else { code.deparsed() };
    Ok(table.class(["deltaMethod", "data.frame"]).with_attr("row.names", name))
}
