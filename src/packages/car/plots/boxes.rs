//! `Boxplot`: box plots that name their outliers.

use super::marks::{Labels, feature, members, numbered, shown_if_any};
use crate::eval::prelude::*;
use crate::packages::graphics::Options;
use crate::packages::modelling::Request;
use crate::packages::stats::diagnostics::{Cloud, largest};

declare!(
    builtin("Boxplot", "y, g, id = TRUE, xlab, ylab, ...", boxes)
        .generic()
        .help("Box plots with labelled outliers; gives their labels.", "Boxplot(mpg ~ cyl, data = mtcars)"),
    builtin("Boxplot.formula", "formula, data = NULL, subset, na.action, ...", |r, args| {
        let frame = Request::from_args(args)?.frame(r, args.value("formula")?)?;
        let [y, factors @ ..] = &frame.columns[..] else { bail!("the formula has no variable") };
        let options = Options::dots(args)
            .or("ylab", &frame.names[0])
            .or("xlab", frame.names[1..].iter().map(Text::as_str).collect::<Vec<_>>().join(":"));
        let groups = (!factors.is_empty()).then(|| r.call("interaction", factors.iter().map(Arg::new))).transpose()?;
        let samples = labelled_boxes(r, &options, y, groups.as_ref(), frame.row_labels().texts()?.as_ref())?;
        shown_if_any(args, samples)
    })
    .lazy("subset"),
);
fn boxes(r: &Interp, args: &mut Args) -> Result {
    let (y, options) = (args.value("y")?, Options::all(args).without("y g"));
    let outliers = if y.is_data_frame() || y.is_matrix() {
        let (table, rows) =
            (r.call("as.matrix", args![y])?, y.row_names().unwrap_or_else(|| numbered(y.nrow()).into()));
        let codes = (0..table.len()).map(|at| (at / y.nrow()) as i32 + 1).collect();
        let columns = Value::factor(codes, y.column_names().unwrap_or_else(|| numbered(y.ncol()).into()));
        labelled_boxes(
            r,
            &options,
            &table,
            Some(&columns),
            &(0..table.len()).map(|at| rows.label_at(at % y.nrow())).collect::<Vec<_>>(),
        )?
    } else {
        let options = options.or("ylab", args.label("y")).or("xlab", args.has("g").then(|| args.label("g")));
        let outliers = labelled_boxes(r, &options, y, args.given("g"), &numbered(y.len()))?;
        let are_numbers = !args.has("g") && feature(&options, "id", true).is_some_and(|id| id.get("labels").is_none());
        if are_numbers && !outliers.is_null() { outliers.coerce(Type::Integer)? } else { outliers }
    };
    shown_if_any(args, outliers)
}

/// Gives the labels of the outliers: group by group, the low ones before the high.
pub(super) fn labelled_boxes(
    r: &Interp,
    options: &Options,
    y: &Value,
    groups: Option<&Value>,
    names: &[Text],
) -> Result {
    let (y, groups) = (y.reals()?, members(r, groups, y.len())?);
    let samples: Record = groups.iter().map(|(name, rows)| (name, rows.gather(&y).into())).collect();
    let drawn = options.without("id").call(r, "boxplot", args![samples])?;
    let labels = Labels::new(r, feature(options, "id", true).map(|id| id.or("n", 10)), names, &[])?;
    let mut outliers = Vec::new();
    for (((_, rows), summary), place) in groups.iter().zip(drawn.require("stats")?.reals()?.chunks_exact(5)).zip(1..) {
        let (y, labels) = (rows.gather(&y), labels.on_rows(rows));
        for (side, whisker) in [(-1.0, summary[0]), (1.0, summary[4])] {
            let excess: Vec<f64> = y
                .iter()
                .map(|y| side * (y - whisker))
                .map(|excess| if excess > 0.0 { excess } else { NA_REAL })
                .collect();
            let mut chosen = largest(&excess, labels.count);
            if excess.iter().filter(|excess| excess.is_finite()).count() <= labels.count {
                chosen.sort_unstable();
            }
            let places = vec![f64::from(place); y.len()];
            labels.write(
                r,
                if options.flag("horizontal", false) {
                    Cloud { x: &y, y: &places }
                } else {
                    Cloud { x: &places, y: &y }
                },
                &chosen,
            )?;
            outliers.extend(Positions::from(chosen).gather(&labels.names));
        }
    }
    Ok((!outliers.is_empty()).then_some(outliers).into())
}
