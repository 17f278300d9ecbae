//! Renaming, dropping and reordering a factor's levels.

use super::classify::Classification;
use super::make::{Recoding, as_factor, factor, factor_keeping_na, with_order};
use crate::eval::prelude::*;
use crate::packages::base::apply::Applied;
use crate::value::{NaPlace, SortKey, order_by};

declare!(
    builtin("nlevels", "x", |_, args| Ok(args.value("x")?.attr("levels").map_or(0, Value::len).into()))
        .help("The number of levels of a factor.", "nlevels(iris$Species)"),
    builtin("levels<-.factor", "x, value", rename_levels),
    builtin("droplevels", "x, except = NULL, exclude, ...", drop_levels_builtin)
        .generic()
        .help("Drops the levels that do not occur, in a factor or a data frame.", "droplevels(iris$Species[1:3])"),
    builtin("relevel", "x, ref, ...", relevel)
        .generic()
        .help("Makes ref the first level, and so the baseline of a model.", "relevel(gl(3, 1), ref = \"2\")"),
    builtin("reorder", "x, X, FUN = mean, ..., order = is.ordered(x), decreasing = FALSE", reorder)
        .generic()
        .help("Orders the levels by a summary of another variable.", "levels(reorder(chickwts$feed, chickwts$weight))"),
    builtin("addNA", "x, ifany = FALSE", |r, args| add_na_level(&as_factor(r, args.value("x")?)?, args.flag("ifany")?))
        .help("Makes NA a level.", "addNA(c(1, NA))"),
);

/// The factor without its unused levels.
pub fn drop_levels(factor: &Value) -> Result {
    let mut used = vec![false; factor.levels().len()];
    for &code in factor.integers()?.iter() {
        if let Some(used) = used.get_mut((code as usize).wrapping_sub(1)) {
            *used = true;
        }
    }
    let unused = factor.levels().iter().zip(used).filter(|(_, used)| !used);
    let dropped = exclude_levels(factor, &unused.map(|(level, _)| level.clone()).collect::<Vec<_>>())?;
    Ok(dropped.with_attr("contrasts", Value::Null))
}

/// The factor without these levels; elements that had one become `NA`.
pub fn exclude_levels(factor: &Value, excluded: &[Text]) -> Result {
    if excluded.is_empty() { Ok(factor.clone()) } else { Recoding::merging(factor.levels(), excluded).apply(factor) }
}

/// R's `addNA(factor, ifany)`.
pub fn add_na_level(factor: &Value, only_if_any: bool) -> Result {
    let codes = factor.integers()?;
    if only_if_any && !codes.contains(&NA_INTEGER) {
        return Ok(factor.clone());
    }
    let mut levels = factor.levels().to_vec();
    let missing = levels.iter().position(Text::is_na).unwrap_or_else(|| {
        levels.push(Text::NA);
        levels.len() - 1
    });
    let codes: Value = codes.iter().map(|&code| if code == NA_INTEGER { missing as i32 + 1 } else { code }).collect();
    Ok(codes.with_attributes(factor.attributes().clone()).with_attr("levels", levels))
}

fn rename_levels(_: &Interp, args: &mut Args) -> Result {
    let (factor, value) = (args.value("x")?, args.value("value")?);
    let recoding = if value.is_list() {
        // list(new = c("old", "older"))
        let mut codes = vec![NA_INTEGER; factor.levels().len()];
        let Recoding { codes: new_codes, levels } = Recoding::merging(value.names().unwrap_or_default(), &[]);
        for (olds, new) in value.items().iter().zip(new_codes) {
            let olds = olds.texts()?;
            codes
                .iter_mut()
                .zip(factor.levels())
                .filter(|(_, old)| olds.contains(old))
                .for_each(|(code, _)| *code = new);
        }
        Recoding { codes, levels }
    } else if value.len() < factor.levels().len() {
        bail!("number of levels differs");
    } else {
        Recoding::merging(&value.texts()?, &[Text::NA])
    };
    recoding.apply(factor)
}

fn drop_levels_builtin(r: &Interp, args: &mut Args) -> Result {
    let mut x = args.take("x")?;
    let excluded = args.given("exclude").or(args.given("except").filter(|_| x.is_factor()));
    let drop = |factor: &Value| match excluded {
        Some(excluded) => exclude_levels(&factor_keeping_na(r, factor)?, &excluded.texts()?),
        None => drop_levels(factor),
    };
    if x.is_factor() {
        return drop(&x);
    } else if !x.is_data_frame() {
        bail!("no applicable method for 'droplevels' applied to an object of class \"{}\"", x.class()[0]);
    }
    let spared = Positions::resolve(args.value("except")?, x.len(), x.names_value())?;
    for (at, column) in x.items_mut().into_iter().flatten().enumerate() {
        if column.is_factor() && !spared.iter().any(|spared| spared == at) {
            *column = drop(column)?;
        }
    }
    Ok(x)
}

/// The factor with its levels in this order.
fn permute_levels(factor: &Value, order: &[usize]) -> Result {
    let mut codes = vec![NA_INTEGER; order.len()];
    order.iter().zip(1..).for_each(|(&old, new)| codes[old] = new);
    let levels = order.iter().map(|&old| factor.levels()[old].clone()).collect();
    Ok(Recoding { codes, levels }.apply(factor)?.with_attr("contrasts", Value::Null))
}

fn relevel(_: &Interp, args: &mut Args) -> Result {
    let (factor, reference) = (args.value("x")?, args.value("ref")?);
    let count = factor.levels().len();
    if factor.inherits("ordered") {
        bail!("'relevel' only for unordered factors");
    } else if !factor.is_factor() {
        bail!("'relevel' only for (unordered) factors");
    } else if reference.len() != 1 {
        bail!("'ref' must be of length one");
    }
    let first = match reference.as_real().filter(|_| !reference.is_factor()) {
        Some(number) if (1.0..=count as f64).contains(&number) => number as usize - 1,
        Some(number) => bail!("ref = {number} must be in 1L:{count}"),
        None => {
            let name = &reference.texts()?[0];
            let found = factor.levels().iter().position(|level| level == name);
            found.ok_or_else(|| {
                Error::new("'ref' must be an existing level").with_hint(format!("there is no level '{name}'"))
            })?
        }
    };
    permute_levels(factor, &std::iter::once(first).chain((0..count).filter(|&at| at != first)).collect::<Vec<_>>())
}

fn reorder(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let groups = if x.is_factor() { x.clone() } else { factor(r, x)? };
    let function = Applied::new(r, args, "FUN")?;
    let classes = Classification::new(r, &groups)?;
    let scores = classes.to_array(classes.apply(r, args.value("X")?, &function)?, Some(&Value::NA))?;
    let order = order_by(&[SortKey::of(&scores)?.directed(args.flag("decreasing")?)], NaPlace::Last)?;
    Ok(with_order(permute_levels(&groups, &order)?, args.flag("order")?).with_attr("scores", scores))
}
