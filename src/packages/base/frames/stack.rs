//! `stack` and `unstack`: columns as one column and a factor, and back.

use super::aggregate::formula_variables;
use super::bind::end_to_end;
use super::convert::as_data_frame;
use crate::eval::prelude::*;
use crate::packages::base::factors::{drop_levels, factor_in_order_of_appearance};

declare!(
    builtin("stack", "x, select, drop = FALSE, ...", stack)
        .generic()
        .lazy("select")
        .help("The columns as one, beside a factor of their names.", "stack(list(a = 1:2, b = 3))"),
    builtin("unstack", "x, form, ...", unstack).generic().help("Reverses stack.", "unstack(PlantGrowth)"),
);

fn stack(r: &Interp, args: &mut Args) -> Result {
    let mut list = args.value("x")?.coerce(Type::List)?;
    if args.has("select") {
        list = list.select(&Positions::resolve(
            &super::subset::chosen_columns(r, args, &list)?,
            list.len(),
            list.names_value(),
        )?);
    }
    let is_vector = |item: &Value| item.attributes().iter().all(|(name, _)| name == "names");
    let (names, vectors): (Vec<&str>, Vec<Value>) =
        list.named_items().filter(|(_, item)| is_vector(item)).map(|(name, item)| (name, item.clone())).unzip();
    if vectors.is_empty() || list.names().is_none() {
        bail!("at least one named vector element is required");
    } else if vectors.len() < list.len() {
        warn("non-vector columns will be ignored");
    }
    let owners: Vec<usize> =
        vectors.iter().enumerate().flat_map(|(at, vector)| std::iter::repeat_n(at, vector.len())).collect();
    let origin = factor_in_order_of_appearance(&names.into())?.select(&owners.into());
    let origin = if args.flag("drop")? { drop_levels(&origin)? } else { origin };
    Ok(Record::new().with("values", end_to_end(&vectors)?).with("ind", origin).data_frame())
}

fn unstack(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let variables = args.given("form").map_or_else(|| Ok(x.clone()), |form| formula_variables(r, form, x))?;
    let [values, groups] = variables.items() else {
        bail!("'form' must be a two-sided formula with one term on each side")
    };
    let values = if values.is_factor() { values.texts()?.into_owned().into() } else { values.clone() };
    let parts = r.call("split", args![values, groups])?;
    if parts.items().windows(2).all(|pair| pair[0].len() == pair[1].len()) {
        as_data_frame(r, &parts)
    } else {
        Ok(parts)
    }
}
