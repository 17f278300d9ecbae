//! The analysis of deviance.

use super::{Setup, dispersion_of, family_name, has_fixed_dispersion, score_statistic};
use crate::eval::prelude::*;
use crate::numeric::least_squares::Selection;
use crate::packages::modelling::{AnovaTable, Model, number_in};
use crate::packages::stats::linear::{Comparison, LinearFit, decreases, model_list};

declare!(builtin("anova.glm", "object, ..., dispersion = NULL, test = NULL", anova));

/// Nested models, with the score statistic for each step between them if that test was chosen.
struct Sequence {
    df: Vec<f64>,
    deviances: Vec<f64>,
    scores: Vec<f64>,
}

fn anova(r: &Interp, args: &mut Args) -> Result {
    let (fits, listing) = model_list(r, args)?;
    let fits = fits.into_iter().map(LinearFit::read_single).collect::<Result<Vec<_>>>()?;
    let largest = fits.iter().min_by(|a, b| a.df.total_cmp(&b.df)).unwrap_or(&fits[0]);
    let given = args.optional("dispersion")?.map(|_| args.real("dispersion")).transpose()?;
    let is_known = given.is_some() || has_fixed_dispersion(largest.value);
    let test = match args.value("test")? {
        Value::Null if is_known => "Chisq",
        Value::Null => "F",
        none if none.is_false() => "",
        _ => args.choice_of("test", &["Rao", "LRT", "Chisq", "F", "Cp"])?,
    };
    if test == "F" && is_known {
        warn(format!("using F test with a '{}' family is inappropriate", family_name(largest.value)));
    }
    let steps =
        if fits.len() == 1 { add_in_turn(r, largest, test == "Rao")? } else { compare(r, &fits, test == "Rao")? };
    let (df_changes, mut changes) = (decreases(&steps.df), decreases(&steps.deviances));
    let (mut table, headings) = if fits.len() == 1 {
        changes.iter_mut().filter(|change| **change < 0.0).for_each(|change| *change = 0.0);
        let terms = largest.value.require("terms")?;
        let labels = terms.attr("term.labels").map_or(&[][..], Value::strings).iter().map(Text::as_str);
        let table = AnovaTable::new(["NULL"].into_iter().chain(labels).collect::<Value>())
            .column("Df", Value::from(df_changes).coerce(Type::Integer)?)
            .column("Deviance", &changes[..])
            .column("Resid. Df", Value::from(&steps.df[..]).coerce(Type::Integer)?)
            .column("Resid. Dev", &steps.deviances[..]);
        (table, vec![heading(largest.value)?])
    } else {
        let table = AnovaTable::numbered(fits.len())
            .column("Resid. Df", &steps.df[..])
            .column("Resid. Dev", &steps.deviances[..]);
        (
            table.column("Df", df_changes).column("Deviance", &changes[..]),
            vec!["Analysis of Deviance Table\n".into(), listing],
        )
    };
    if test == "Rao" {
        table = table.column("Rao", &steps.scores[..]);
        changes = steps.scores;
    }
    let (variance, residual_df) =
        (given.unwrap_or_else(|| dispersion_of(largest)), if is_known { f64::INFINITY } else { largest.df });
    let comparison =
        Comparison { df: &steps.df, deviances: &steps.deviances, changes: &changes, variance, residual_df };
    Ok(if test.is_empty() { table } else { comparison.add_test(table, test, largest.rows) }.finish(headings))
}

fn heading(fit: &Value) -> Result<String> {
    let response = crate::formula::sides(fit.require("terms")?)?.0.map(Value::deparsed).unwrap_or_default();
    let (family, link) = (family_name(fit), fit.require("family")?.require("link")?.as_str().unwrap_or_default());
    Ok(format!(
        "Analysis of Deviance Table\n\nModel: {family}, link: {link}\n\nResponse: {response}\n\n\
         Terms added sequentially (first to last)\n\n"
    ))
}

fn add_in_turn(r: &Interp, fit: &LinearFit, with_scores: bool) -> Result<Sequence> {
    let model = Model::of_fit(r, fit.value)?;
    let (setup, design, count) =
        (Setup::of_fit(r, fit.value, &model)?, model.x.blocks(), model.frame.terms.terms.len());
    let up_to = |term: usize| Selection {
        design: &design,
        columns: (0..model.x.columns()).filter(|&at| model.x.assign[at] <= term).collect(),
    };
    let (df, deviance) = (number_in(fit.value, "df.null")?, number_in(fit.value, "null.deviance")?);
    let mut steps = Sequence { df: vec![df], deviances: vec![deviance], scores: vec![NA_REAL] };
    for term in usize::from(!with_scores)..count {
        let partial = setup.fit(&up_to(term))?;
        if with_scores {
            steps.scores.push(score_statistic(
                &up_to(term + 1),
                &setup.working_residuals(&partial)?,
                &partial.working_weights,
            ));
        }
        if term > 0 {
            steps.df.push((setup.used_rows() - partial.solution.triangle.rank) as f64);
            steps.deviances.push(partial.deviance);
        }
    }
    if count > 0 {
        steps.df.push(fit.df);
        steps.deviances.push(number_in(fit.value, "deviance")?);
    }
    Ok(steps)
}

fn compare(r: &Interp, fits: &[LinearFit], with_scores: bool) -> Result<Sequence> {
    let deviances = fits.iter().map(|fit| number_in(fit.value, "deviance")).collect::<Result<_>>()?;
    let mut steps = Sequence { df: fits.iter().map(|fit| fit.df).collect(), deviances, scores: vec![NA_REAL] };
    for pair in fits.windows(2).filter(|_| with_scores) {
        let (small, large, sign) =
            if pair[0].df >= pair[1].df { (&pair[0], &pair[1], 1.0) } else { (&pair[1], &pair[0], -1.0) };
        let (x, weights) = (Model::of_fit(r, large.value)?.x, (0..small.rows).map(|row| small.weight(row)));
        if x.rows != small.rows {
            bail!("models were not all fitted to the same size of dataset");
        }
        steps.scores.push(sign * score_statistic(&x.blocks(), &small.residuals, &weights.collect::<Vec<_>>()));
    }
    Ok(steps)
}
