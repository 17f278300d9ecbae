//! Flat vectors put back into the shape of a model.

use crate::eval::prelude::*;

declare!(
    builtin("relist", "flesh, skeleton", |_, args| {
        let (flesh, mut used) = (args.value("flesh")?, 0);
        let rebuilt = fill(flesh, args.value("skeleton")?, &mut used)?;
        if used != flesh.len() {
            bail!("'flesh' has {} values, but 'skeleton' holds {used}", flesh.len());
        }
        Ok(rebuilt)
    })
    .help("Undoes unlist, as for the parameters in optim.", "relist(1:3, list(intercept = 0, slopes = c(0, 0)))"),
    builtin("strcapture", "pattern, x, proto, perl = FALSE, useBytes = FALSE", capture).help(
        "The groups of a pattern as columns, of the types in proto.",
        "strcapture('([0-9]+)-(.)', '12-a', data.frame(n = integer(), code = character()))"
    ),
    builtin("hasName", "x, name", |r, args| {
        r.call("%in%", args![args.value("name")?, r.call("names", args![args.value("x")?])?])
    })
    .help("Whether a value has elements of these names.", "hasName(cars, 'dist')"),
);

fn fill(flesh: &Value, skeleton: &Value, used: &mut usize) -> Result {
    check_stack()?;
    if !skeleton.type_of().is_vector() || !flesh.type_of().is_vector() {
        bail!("'flesh' and the parts of 'skeleton' must be vectors");
    }
    let filled = if skeleton.is_list() {
        Value::list(skeleton.items().iter().map(|part| fill(flesh, part, used)).collect::<Result<Vec<_>>>()?)
    } else {
        *used += skeleton.len();
        flesh.view().gather(&Positions::Span(*used - skeleton.len()..*used)).into()
    };
    Ok(filled.with_attributes(skeleton.attributes().shape()))
}

fn capture(r: &Interp, args: &mut Args) -> Result {
    let (x, model) = (args.value("x")?, args.value("proto")?);
    let places = r.call("regexec", args![args.value("pattern")?, x, "perl" => args.flag("perl")?])?;
    let found = r.call("regmatches", args![x, places])?;
    if !model.is_list() || found.items().iter().any(|groups| !groups.is_empty() && groups.len() != model.len() + 1) {
        bail!("number of captures in 'pattern' != 'length(proto)'");
    }
    let column = |(at, (name, like)): (usize, (&str, &Value))| {
        let group = |groups: &Value| groups.strings().get(at + 1).cloned().unwrap_or(Text::NA);
        Ok((
            name.to_string(),
            r.call("as", args![found.items().iter().map(group).collect::<Value>(), like.class().remove(0)])?,
        ))
    };
    Ok(model.named_items().enumerate().map(column).collect::<Result<Record>>()?.data_frame())
}
