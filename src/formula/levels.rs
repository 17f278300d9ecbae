//! The levels of a frame's factors: dropping the unused ones, and imposing those of the training data.

use rustc_hash::FxHashMap;

use crate::eval::prelude::*;
use crate::format::plural;
use crate::value::collate;

pub(super) fn drop_unused_levels(factor: &mut Value, name: &str) -> Result<()> {
    let mut is_used = vec![false; factor.levels().len()];
    for &code in factor.integers()?.iter() {
        if let Some(flag) = is_used.get_mut((code as usize).wrapping_sub(1)) {
            *flag = true;
        }
    }
    if is_used.contains(&false) {
        let used = factor.levels().iter().zip(is_used).filter(|(_, is_used)| *is_used);
        let levels: Vec<Text> = used.map(|(level, _)| level.clone()).collect();
        if factor.attr("contrasts").is_some() {
            warn(format!("contrasts dropped from factor {name} due to missing levels"));
        }
        impose_levels(factor, name, &levels)?;
    }
    Ok(())
}

/// Makes a factor or text column a factor with exactly these levels.
pub(super) fn impose_levels(column: &mut Value, name: &str, levels: &[Text]) -> Result<()> {
    if !column.is_factor() && !column.is_text() {
        warn(format!("variable '{name}' is not a factor"));
        return Ok(());
    } else if column.is_factor() && column.levels() == levels {
        return Ok(());
    }
    let known: FxHashMap<&Text, i32> = levels.iter().zip(1..).collect();
    let texts = column.texts()?;
    let mut unknown: Vec<&str> = texts.iter().filter(|text| !known.contains_key(text)).filter_map(Text::get).collect();
    if !unknown.is_empty() {
        unknown.sort_by(|a, b| collate(a, b));
        unknown.dedup();
        bail!("factor {name} has new level{} {}", plural(unknown.len()), unknown.join(", "));
    }
    let codes = texts.iter().map(|text| known.get(text).copied().unwrap_or(NA_INTEGER)).collect();
    let factor = Value::factor(codes, levels);
    *column = if column.inherits("ordered") { factor.with_class(["ordered", "factor"]) } else { factor };
    Ok(())
}
