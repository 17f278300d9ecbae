//! `termplot`: each term's part of the linear predictor against its variable.

use super::Cloud;
use crate::eval::prelude::*;
use crate::formula::{Frame, symbols_in};
use crate::packages::graphics::Options;
use crate::packages::grdevices::finite_range;
use crate::packages::modelling::frame_of_fit;
use crate::value::{Groups, order};

declare!(
    builtin(
        "termplot",
        "model, data = NULL, envir, partial.resid = FALSE, rug = FALSE, terms = NULL, se = FALSE, xlabs = NULL, \
         ylabs = NULL, main = NULL, col.term = 2, lwd.term = 1.5, col.se = \"orange\", lty.se = 2, lwd.se = 1, \
         col.res = \"gray\", cex = 1, pch = 1, col.smth = \"darkred\", lty.smth = 2, span.smth = 2/3, ask, \
         use.factor.levels = TRUE, smooth = NULL, ylim = \"common\", plot = TRUE, transform.x = FALSE, ...",
        termplot
    )
    .lacks("envir")
    .help("Plots each term of a fit against its predictor.", "termplot(lm(mpg ~ wt + hp, mtcars), se = TRUE)")
);

/// One term, on all rows.
struct Effect {
    name: Text,
    variable_name: Text,
    variable: Value,
    values: Vec<f64>,
    errors: Option<Vec<f64>>,
    partial_residuals: Option<Vec<f64>>,
}

fn termplot(r: &Interp, args: &mut Args) -> Result {
    let mut fit = args.value("model")?.clone();
    let frame = frame_of_fit(r, &fit)?;
    fit.assign_field("na.action", Value::Null)?;
    let prediction = r.call("predict", args![&fit, "type" => "terms", "se.fit" => true])?;
    let (values, errors) = (prediction.require("fit")?, prediction.require("se.fit")?);
    let (residuals, labels) =
        (r.call("residuals", args![&fit, "type" => "working"])?.into_reals()?, frame.terms.labels());
    let chosen = match args.optional("terms")? {
        Some(terms) => Positions::resolve_within(terms, labels.len(), Some(&labels.clone().into()))?,
        None => Positions::Span(0..labels.len()),
    };
    let mut effects = Vec::new();
    for at in chosen.iter() {
        let Some(&[variable]) = frame.terms.terms.get(at).map(|term| &term[..]) else {
            warn("'model' appears to involve interactions: see the help page");
            continue;
        };
        let column = |table: &Value| table.subset(&[Value::Missing, (at + 1).into()], true)?.into_reals();
        let (variable_name, variable) = carrier(r, args, &frame, variable)?;
        let values = column(values)?;
        let partial = values.iter().zip(&residuals).map(|(value, residual)| value + residual).collect();
        let (errors, partial_residuals) =
            (args.flag("se")?.then_some(column(errors)?), args.flag("partial.resid")?.then_some(partial));
        effects.push(Effect { name: labels[at].clone(), variable_name, variable, values, errors, partial_residuals });
    }
    if !args.flag("plot")? {
        let tables = effects.iter().map(|effect| Ok((&effect.variable_name, effect.table()?)));
        return Ok(tables.collect::<Result<Record>>()?.build().with_attr("constant", values.attr("constant")));
    }
    let common = finite_range(&effects.iter().flat_map(Effect::range).collect::<Vec<_>>());
    for (at, effect) in effects.iter().enumerate() {
        let limits = match args.value("ylim")? {
            given if given.is_numeric() => given.clone(),
            _ if args.choice_of("ylim", &["common", "free"])? == "common" => common.into(),
            _ => effect.range().into(),
        };
        let given = Options::all(args);
        let options = Options::dots(args)
            .or("ylim", limits)
            .or("xlab", given.item("xlabs", at))
            .or("ylab", given.item("ylabs", at));
        let options =
            options.or("xlab", effect.variable_name.clone()).or("ylab", format!("Partial for {}", effect.name));
        effect.draw(
            r,
            args,
            options.or("main", given.item("main", at).filter(|main| main.type_of() != Type::Logical)),
        )?;
    }
    args.invisibly(effects.len())
}

/// What a term is drawn against: `x` for `log(x)` or `poly(x, 2)`, and a factor as it is.
fn carrier(r: &Interp, args: &Args, frame: &Frame, at: usize) -> Result<(Text, Value)> {
    let (code, column) = (&frame.terms.variables[at], &frame.columns[at]);
    let name = symbols_in(code).first().copied();
    let label = name.map_or_else(|| frame.names[at].clone(), Text::from);
    if column.is_factor() || column.is_text() || column.type_of() == Type::Logical {
        return Ok((label, r.call("factor", args![column])?));
    }
    let Some(name) = name.filter(|_| code.as_call().is_some()) else { return Ok((label, column.clone())) };
    if args.flag("transform.x")? && !column.is_matrix() {
        return Ok((frame.names[at].clone(), column.clone()));
    }
    let original = super::variable_of_fit(r, args.value("model")?, &name.into(), args.value("data")?)?;
    Ok((label, original))
}

impl Effect {
    /// One row for each distinct value of the variable, in order.
    fn distinct_rows(&self) -> Result<Positions> {
        let firsts = Groups::of(&self.variable).firsts;
        let sorted = order(&[self.variable.select(&firsts.clone().into())])?;
        Ok(sorted.into_iter().map(|at| firsts[at]).collect::<Vec<_>>().into())
    }

    fn table(&self) -> Result {
        let rows = self.distinct_rows()?;
        let x = self
            .variable
            .select(&rows)
            .with_attributes(self.variable.attributes().filtered(|name| matches!(name, "levels" | "class")));
        let table = Record::new().with("x", x).with("y", rows.gather(&self.values));
        Ok(table.with_some("se", self.errors.as_ref().map(|errors| rows.gather(errors))).data_frame())
    }

    /// The values moved by a number of standard errors.
    fn band(&self, multiple: f64) -> Option<Vec<f64>> {
        Some(self.values.iter().zip(self.errors.as_ref()?).map(|(value, error)| value + multiple * error).collect())
    }

    fn range(&self) -> [f64; 2] {
        let extras = [self.band(-2.1), self.band(2.1), self.partial_residuals.clone()];
        finite_range(self.values.iter().chain(extras.iter().flatten().flatten()))
    }

    fn draw(&self, r: &Interp, args: &Args, mut frame: Options) -> Result<()> {
        let (rows, levels, mut x) =
            (self.distinct_rows()?, self.variable.levels(), self.variable.reals()?.into_owned());
        let shows_levels = !levels.is_empty() && args.flag("use.factor.levels")?;
        if !levels.is_empty() {
            frame = frame.or("xlim", [0.5, levels.len() as f64 + 0.5]).or("xaxt", if shows_levels { "n" } else { "s" });
        }
        Cloud { x: &x, y: &self.values }.draw(r, "plot", &frame.with("type", "n"))?;
        if shows_levels {
            r.call("axis", args![1, "at" => Value::range(1, levels.len()), "labels" => levels])?;
        }
        let pen = |colour: &str, width: &str| -> Result<Options> {
            Ok(Options::default().with("col", args.value(colour)?).with("lwd", args.value(width)?))
        };
        let (dashed, places) = (pen("col.se", "lwd.se")?.with("lty", args.value("lty.se")?), rows.gather(&x));
        let curves = [
            (Some(self.values.clone()), &pen("col.term", "lwd.term")?),
            (self.band(-2.0), &dashed),
            (self.band(2.0), &dashed),
        ];
        for (y, pen) in curves.iter().filter_map(|(y, pen)| Some((rows.gather(y.as_ref()?), pen))) {
            let shifted = |shift: f64| places.iter().map(|place| place + shift).collect::<Value>();
            match levels {
                [] => pen.call(r, "lines", args![&places[..], y])?,
                _ => pen.call(r, "segments", args![shifted(-0.4), &y[..], shifted(0.4), &y[..]])?,
            };
        }
        if !levels.is_empty() {
            // Rows of one level are spread over its width in their order.
            let count = x.len() as f64;
            x.iter_mut().enumerate().for_each(|(row, x)| *x += 0.8 * (row as f64 / count - 0.5));
        }
        if let Some(y) = &self.partial_residuals {
            let marks = Options::all(args).parameters_and("cex pch").with("col", args.value("col.res")?);
            if args.optional("smooth")?.is_some() && levels.is_empty() {
                let marks = marks.with("col.smooth", args.value("col.smth")?).with("span", args.value("span.smth")?);
                marks.with("lty", args.value("lty.smth")?).apply(
                    r,
                    &args.function("smooth")?,
                    args![&x[..], &y[..]],
                )?;
            } else {
                Cloud { x: &x, y }.draw(r, "points", &marks)?;
            }
        }
        if args.flag("rug")? {
            r.call("rug", args![x])?;
        }
        Ok(())
    }
}
