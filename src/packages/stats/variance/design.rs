//! `proj` and `replications`: what each term of a design explains, and how often its cells occur.

use super::means::projections;
use crate::eval::prelude::*;
use crate::formula::{Frame, FrameOptions};
use crate::packages::modelling::Model;
use crate::packages::stats::linear::LinearFit;

declare!(
    builtin("proj", "object, onedf, unweighted.scale, ...", proj)
        .generic()
        .lacks("onedf unweighted.scale")
        .help("The response split by the terms of a linear fit.", "head(proj(aov(yield ~ N + P, npk)))"),
    builtin("replications", "formula, data = NULL, na.action", replications)
        .help("How often each cell of each term occurs.", "replications(~ N * P, npk)"),
);

fn proj(r: &Interp, args: &mut Args) -> Result {
    let fit = LinearFit::read_single(args.value("object")?)?;
    let (model, qr) = (Model::of_fit(r, fit.value)?, fit.qr()?);
    let labels = [Text::from("(Intercept)")].into_iter().chain(model.frame.terms.labels());
    let (mut columns, mut names, mut dfs) = (Vec::new(), Vec::new(), Vec::new());
    let terms = projections(&fit, &model)?.into_iter().zip(labels).enumerate().map(|(term, (column, label))| {
        (column, label, qr.pivot[..qr.rank].iter().filter(|&&at| model.x.assign[at] == term).count() as f64)
    });
    let residuals = (fit.value.require("residuals")?.reals()?.into_owned(), "Residuals".into(), fit.df);
    for (column, label, df) in terms.chain([residuals]).filter(|&(.., df)| df > 0.0) {
        columns.extend(column);
        names.push(label);
        dfs.push(df);
    }
    let table = Value::matrix(columns, fit.rows, names.len()).with_dimnames(model.frame.row_labels(), &names[..]);
    let table = table.with_attr("df", Value::from(dfs).with_names(names));
    Ok(table
        .with_attr("formula", fit.value.field("call").and_then(|call| call.as_call()?.arg("formula")))
        .with_attr("onedf", false))
}

fn replications(r: &Interp, args: &mut Args) -> Result {
    let options = FrameOptions {
        data: args.value("data")?.clone(),
        na_action: args.given("na.action").cloned(),
        ..FrameOptions::default()
    };
    let (frame, mut counts) = (Frame::build(r, args.value("formula")?, &options)?, Record::new());
    for term in &frame.terms.terms {
        if !term.iter().all(|&at| frame.columns[at].is_factor() || frame.columns[at].is_text()) {
            warn(format!("non-factors ignored: {}", frame.terms.label(term)));
            continue;
        }
        let table = r.call("table", term.iter().map(|&at| Arg::named(&frame.names[at], &frame.columns[at])))?;
        let is_even = table.integers()?.windows(2).all(|pair| pair[0] == pair[1]) && !table.is_empty();
        counts.push(frame.terms.label(term), if is_even { table.element(0) } else { table.with_class(Value::Null) });
    }
    let counts = counts.build();
    if counts.items().iter().all(|count| count.len() == 1) {
        crate::value::unlist(&counts, true, true)
    } else {
        Ok(counts)
    }
}
