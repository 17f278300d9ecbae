//! Looking inside a fit: its effects, its aliased columns and its coefficients for every level.

use super::LinearFit;
use crate::eval::prelude::*;
use crate::format::numbers;
use crate::formula::{Frame, ModelMatrix};
use crate::numeric::least_squares::RowBlocks;
use crate::numeric::rounding::zap_small;
use crate::packages::modelling::{Model, print_cells};
use crate::packages::stats::formulas::formula_of;

declare!(
    builtin("effects", "object, ...", no_method)
        .generic()
        .help("The response in the orthogonal basis of a fit.", "effects(lm(dist ~ speed, cars))[1:2]"),
    builtin("effects.lm", "object, set.sign = FALSE, ...", effects),
    builtin("alias", "object, complete = TRUE, partial = FALSE, partial.pattern = FALSE, ...", alias)
        .generic()
        .lacks("partial partial.pattern")
        .help("How the aliased columns depend on the others.", "alias(lm(mpg ~ wt + I(2 * wt), mtcars))"),
    builtin("alias.formula", "object, data, ...", |r, args| {
        r.call("alias", args![r.call("aov", args![args.value("object")?, "data" => args.given("data")])?])
    }),
    builtin("dummy.coef", "object, use.na = FALSE, ...", dummy_coefficients)
        .generic()
        .lacks("use.na")
        .help("The coefficients for every level of each factor.", "dummy.coef(lm(breaks ~ tension, warpbreaks))"),
    builtin("print.dummy_coef", "x, ..., title", print_dummy_coefficients).invisible(),
);

fn effects(_: &Interp, args: &mut Args) -> Result {
    let fit = LinearFit::read(args.value("object")?)?;
    let mut effects = fit.value.require("effects")?.clone();
    let (rows, triangle) = (effects.nrow(), fit.triangle()?);
    if let Some(Data::Real(values)) = effects.data_mut().filter(|_| args.value("set.sign").is_ok_and(Value::is_true)) {
        for (own, coefficients) in values.chunks_mut(rows.max(1)).zip(fit.coefficients.chunks(fit.columns.max(1))) {
            own.iter_mut()
                .zip(triangle.independent())
                .for_each(|(effect, &at)| *effect = effect.copysign(coefficients[at]));
        }
    }
    Ok(effects.with_attr("assign", fit.value.field("assign")).with_class("coef"))
}

fn alias(r: &Interp, args: &mut Args) -> Result {
    let fit = LinearFit::read(args.value("object")?)?;
    let mut report = Record::new().with("Model", formula_of(r, fit.value)?.without_attributes());
    if args.flag("complete")? && fit.rank < fit.columns {
        let (dependencies, pivot) = (fit.dependencies()?, fit.triangle()?.pivot.clone());
        let cells: Vec<f64> = (0..fit.rank).flat_map(|at| dependencies.iter().map(move |row| row[at])).collect();
        let names = |columns: &[usize]| fit.names().select(&columns.to_vec().into());
        let table = Value::matrix(zap_small(&cells, 12.0), dependencies.len(), fit.rank);
        let table = table.with_dimnames(names(&pivot[fit.rank..]), names(&pivot[..fit.rank]));
        report.push("Complete", table.with_class(["fractions", "matrix", "array"]));
    }
    Ok(report.class("listof"))
}

/// Each term is evaluated at every combination of its factors' levels, with its numeric variables at one.
fn dummy_coefficients(r: &Interp, args: &mut Args) -> Result {
    let fit = LinearFit::read_single(args.value("object")?)?;
    let model = Model::of_fit(r, fit.value)?;
    let (frame, mut all) = (&model.frame, Record::new());
    if model.x.has_intercept {
        all.push("(Intercept)", fit.value.require("coefficients")?.select(&Positions::Span(0..1)));
    }
    for (index, term) in (1..).zip(&frame.terms.terms) {
        let own = model.x.columns_of(index);
        let factors: Vec<(usize, &Value)> = term.iter().filter_map(|&at| Some((at, model.x.levels_of(at)?))).collect();
        if factors.is_empty() || term.iter().any(|&at| frame.columns[at].ncol() > 1) {
            all.push(frame.terms.label(term), fit.value.require("coefficients")?.select(&own.into()));
            continue;
        }
        let (grid, labels) = level_grid(&model, &factors)?;
        let weight = |at: usize| fit.coefficients.get(at).filter(|value| own.contains(&at) && !value.is_nan());
        let weights: Vec<f64> = (0..model.x.columns()).map(|at| *weight(at).unwrap_or(&0.0)).collect();
        let values = ModelMatrix::new(r, &grid, &model.x.contrasts)?.blocks().times(&weights);
        all.push(frame.terms.label(term), Value::from(values).with_names(labels));
    }
    Ok(all.class("dummy_coef").with_attr("matrix", false))
}

/// A frame with a row for each combination of the levels of `factors`, and the names of those rows.
fn level_grid(model: &Model, factors: &[(usize, &Value)]) -> Result<(Frame, Vec<String>)> {
    let rows = check_length::<String>(factors.iter().map(|(_, levels)| levels.len() as f64).product())?;
    let mut grid = Frame { row_names: Value::automatic_row_names(rows), ..model.frame.clone() };
    for (at, column) in grid.columns.iter_mut().enumerate() {
        *column = match model.x.levels_of(at) {
            Some(levels) => Value::factor(vec![1; rows], levels),
            None => Value::matrix(vec![1.0; rows * column.ncol()], rows, column.ncol()),
        };
    }
    let (mut labels, mut stride) = (vec![Vec::new(); rows], 1);
    for &(at, levels) in factors {
        let codes: Vec<usize> = (0..rows).map(|row| row / stride % levels.len()).collect();
        labels.iter_mut().zip(&codes).for_each(|(label, &code)| label.push(levels.strings()[code].as_str()));
        grid.columns[at] = Value::factor(codes.iter().map(|&code| code as i32 + 1).collect(), levels);
        stride *= levels.len();
    }
    Ok((grid, labels.iter().map(|parts| parts.join(":")).collect()))
}

fn print_dummy_coefficients(r: &Interp, args: &mut Args) -> Result {
    let terms = args.value("x")?;
    let width = terms.items().iter().map(Value::len).max().unwrap_or(0);
    let (mut row_names, mut lines): (Vec<String>, Vec<Vec<String>>) = (Vec::new(), Vec::new());
    for (label, values) in terms.named_items() {
        row_names.push(format!("{label}:   "));
        if let Some(names) = values.names().filter(|names| names.len() > 1) {
            lines.push(names.iter().map(Text::to_string).collect());
            row_names.push(String::new());
        }
        lines.push(numbers(&values.reals()?, r.digits()));
    }
    let cells: Value =
        (0..width).flat_map(|at| lines.iter().map(move |line| line.get(at).map_or("", String::as_str))).collect();
    outln!(r, "{} ", args.given("title").and_then(Value::as_str).unwrap_or("Full coefficients are"));
    print_cells(r, cells.with_dim(&[lines.len(), width]).with_dimnames(row_names, vec![""; width]), true)?;
    args.take("x")
}
