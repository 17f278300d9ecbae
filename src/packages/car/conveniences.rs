//! Base R's tools with a formula, or with clearer labels.

use crate::eval::prelude::*;
use crate::packages::modelling::{Request, with_defaults};

declare!(
    builtin("Tapply", "formula, fun, data, na.action = na.pass, ..., targs = list()", by_formula)
        .lacks("targs")
        .help("tapply with a formula.", "Tapply(len ~ supp + dose, mean, ToothGrowth)"),
    builtin("whichNames", "names, object, ...", |r, args| {
        let (names, object) = (args.value("names")?, args.value("object")?);
        let all = if object.is_data_frame() { r.call("rownames", args![object])? } else { object.clone() };
        Ok(r.call("match", args![names, all])?.with_names(names))
    })
    .also("which.names")
    .help("The numbers of the rows that have these names.", "whichNames(\"Valiant\", mtcars)"),
    builtin("contr.Treatment", "n, base = 1, contrasts = TRUE", labelled_contrasts)
        .help("contr.treatment, with labels such as [T.b].", "contr.Treatment(c(\"a\", \"b\"))"),
    builtin("contr.Sum", "n, contrasts = TRUE", labelled_contrasts)
        .also("contr.Helmert")
        .help("contr.sum and contr.helmert, with labels such as [S.a].", "contr.Sum(c(\"a\", \"b\"))"),
);

fn by_formula(r: &Interp, args: &mut Args) -> Result {
    let mut request = Request::from_args(args)?;
    request.options.na_action = Some(args.value("na.action")?.clone());
    let frame = request.frame(r, args.value("formula")?)?;
    let Some(response) = frame.response().filter(|_| frame.columns.len() > 1) else {
        bail!("the formula must have a response and the factors that group it");
    };
    let factors = Value::list(frame.columns[1..].iter().cloned()).with_names(&frame.names[1..]);
    let table =
        r.call("tapply", with_defaults(args![response, factors, args.function("fun")?], args.dots(), args![]))?;
    if frame.columns.len() == 2 { r.call("c", args![table]) } else { Ok(table) }
}

fn labelled_contrasts(r: &Interp, args: &mut Args) -> Result {
    let matrix = r.call(&args.name().to_lowercase(), args.supplied())?;
    let numbered = |count: usize| Value::from_iter((1..=count).map(Text::from));
    let levels = matrix.row_names().unwrap_or_else(|| numbered(matrix.nrow()));
    let (mark, names) = match args.name() {
        _ if !args.flag("contrasts")? => ("", levels.clone()),
        "contr.Treatment" => ("T.", matrix.column_names().unwrap_or_default()),
        "contr.Sum" => ("S.", levels.clone()),
        _ => ("H.", numbered(matrix.ncol())),
    };
    let labels = Value::from_iter((0..matrix.ncol()).map(|at| format!("[{mark}{}]", names.label_at(at))));
    Ok(matrix.with_dimnames(levels, labels))
}
