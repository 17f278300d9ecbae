//! The vector functions under which dates, instants and durations keep their class.

use super::arithmetic::on_scale_of;
use super::durations::{duration, unit_of};
use super::times::{dressed_as, undressed};
use crate::eval::prelude::*;
use crate::packages::base::printing::with_first;

/// The generic of which the method under way is one.
fn generic(args: &Args) -> &'static str {
    args.name().rsplit_once('.').map_or("", |(generic, _)| generic)
}

declare!(
    builtin("[.Date", "x, ...", |r, args| {
        let x = args.value("x")?;
        Ok(dressed_as(r.call(generic(args), with_first(undressed(x), args.dots()))?, x))
    })
    .also(
        "[.POSIXct [.difftime [[.Date [[.POSIXct [[.difftime rep.Date rep.POSIXct rep.difftime mean.Date mean.POSIXct \
         mean.difftime median.Date median.POSIXct median.difftime quantile.Date quantile.POSIXct quantile.difftime \
         weighted.mean.Date weighted.mean.POSIXct weighted.mean.difftime length<-.Date length<-.POSIXct"
    ),
    builtin("[<-.Date", "x, ..., value", replace).also("[<-.POSIXct [<-.difftime [[<-.Date [[<-.POSIXct"),
    builtin("c.Date", "..., recursive = FALSE", concatenate).also("c.POSIXct c.difftime"),
    builtin("as.list.Date", "x, ...", |_, args| {
        let x = args.value("x")?;
        Ok(Value::list((0..x.len()).map(|at| dressed_as(x.element(at), x))).with_names(x.names_value()))
    })
    .also("as.list.POSIXct as.list.difftime"),
);
fn replace(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let mut request = with_first(undressed(x), args.dots());
    request.push(Arg::named("value", on_scale_of(r, args.value("value")?, x)?));
    Ok(dressed_as(r.call(generic(args), request)?, x))
}

fn concatenate(r: &Interp, args: &mut Args) -> Result {
    let parts = args.dots();
    let mut model = parts.first().map(|first| first.value.clone()).unwrap_or_default();
    if parts.iter().any(|part| part.value.inherits("difftime") && unit_of(&part.value) != unit_of(&model)) {
        model = duration(0.0.into(), "secs");
    } else if parts
        .iter()
        .any(|part| part.value.attr("tzone").map(Value::as_str) != model.attr("tzone").map(Value::as_str))
    {
        model.set_attr("tzone", Value::Null);
    }
    let numbers = parts.iter().map(|part| Ok(Arg::named(part.label(), on_scale_of(r, &part.value, &model)?)));
    Ok(dressed_as(r.call("c", numbers.collect::<Result<Vec<_>>>()?)?, &model))
}
