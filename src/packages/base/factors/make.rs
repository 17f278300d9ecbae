//! `factor` and its relatives.

use rustc_hash::FxHashMap;

use crate::eval::prelude::*;
use crate::value::{Groups, match_values, sorted_groups};

declare!(
    builtin(
        "factor",
        "x = character(), levels, labels = levels, exclude = NA, ordered = is.ordered(x), nmax = NA",
        factor_builtin
    )
    .help("Categories, stored as codes for their sorted levels.", "factor(c(\"b\", \"a\", \"b\"))"),
    builtin("ordered", "x = character(), levels, labels = levels, exclude = NA, nmax = NA", factor_builtin)
        .help("A factor whose levels have an order.", "ordered(c(\"S\", \"L\"), levels = c(\"S\", \"M\", \"L\"))"),
    builtin("as.factor", "x", |r, args| as_factor(r, args.value("x")?))
        .help("x as a factor, unless it is one.", "as.factor(c(4, 6, 4))"),
    builtin("as.ordered", "x", |r, args| {
        let x = args.value("x")?;
        Ok(if x.inherits("ordered") { x.clone() } else { with_order(factor(r, x)?, true) })
    })
    .help("x as an ordered factor, unless it is one.", "as.ordered(1:3)"),
    builtin("is.factor", "x", |_, args| Ok(args.value("x")?.is_factor().into()))
        .help("Whether x is a factor.", "is.factor(iris$Species)"),
    builtin("is.ordered", "x", |_, args| Ok(args.value("x")?.inherits("ordered").into()))
        .help("Whether x is an ordered factor.", "is.ordered(iris$Species)"),
    builtin("gl", "n, k, length = n * k, labels = seq_len(n), ordered = FALSE", generate_levels)
        .help("A factor of n levels, each repeated k times.", "gl(2, 3, labels = c(\"control\", \"treated\"))"),
);

/// R's `factor(x)`: the levels are the sorted values that occur.
pub fn factor(r: &Interp, x: &Value) -> Result {
    sorted_factor(r, x, &[Text::NA])
}

/// R's `factor(x, exclude = NULL)`: `NA` is a level if it occurs.
pub fn factor_keeping_na(r: &Interp, x: &Value) -> Result {
    sorted_factor(r, x, &[])
}

/// R's `as.factor(x)`, which keeps the unused levels of a factor.
pub fn as_factor(r: &Interp, x: &Value) -> Result {
    if x.is_factor() { Ok(x.clone()) } else { factor(r, x) }
}

/// R's `factor(x, levels = unique(x))` for text.
pub fn factor_in_order_of_appearance(x: &Value) -> Result {
    let Groups { ids, firsts } = Groups::of(x);
    let labels = Positions::Each(firsts).gather(&x.texts()?);
    Ok(Recoding::merging(&labels, &[Text::NA]).of_ids(&ids))
}

pub(super) fn with_order(factor: Value, ordered: bool) -> Value {
    if ordered { factor.with_class(["ordered", "factor"]) } else { factor.with_class("factor") }
}

/// A map from old categories to new levels.
pub(super) struct Recoding {
    pub codes: Vec<i32>,
    pub levels: Vec<Text>,
}

impl Recoding {
    /// Categories with the same label become one level, and those with an excluded label become `NA`.
    pub fn merging(labels: &[Text], excluded: &[Text]) -> Recoding {
        let (mut levels, mut known) = (Vec::new(), FxHashMap::default());
        known.extend(excluded.iter().map(|label| (label, NA_INTEGER)));
        let code = |label| {
            *known.entry(label).or_insert_with(|| {
                levels.push(Text::clone(label));
                levels.len() as i32
            })
        };
        Recoding { codes: labels.iter().map(code).collect(), levels }
    }

    /// The factor for categories that count from zero.
    fn of_ids(self, ids: &[u32]) -> Value {
        Value::factor(ids.iter().map(|&id| self.codes[id as usize]).collect(), self.levels)
    }

    /// The factor with new codes and levels, and its other attributes.
    pub fn apply(self, factor: &Value) -> Result {
        let codes = look_up(&factor.integers()?, &self.codes);
        Ok(Value::from(codes).with_attributes(factor.attributes().clone()).with_attr("levels", self.levels))
    }
}

/// `table[codes]`.
pub(super) fn look_up(codes: &[i32], table: &[i32]) -> Vec<i32> {
    codes.iter().map(|&code| table.get((code as usize).wrapping_sub(1)).copied().unwrap_or(NA_INTEGER)).collect()
}

/// R's `as.character`, which for dates and the like is their method's.
fn labels_of(r: &Interp, x: &Value) -> Result<Vec<Text>> {
    let shown = if x.is_object() && !x.is_factor() { &r.call("as.character", args![x])? } else { x };
    Ok(shown.texts()?.into_owned())
}

/// The labels of some elements of `x` that have lost its class.
fn labels_like(r: &Interp, elements: Value, x: &Value) -> Result<Vec<Text>> {
    let class = x.attributes().filtered(|name| !matches!(name, "names" | "dim" | "dimnames" | "tsp"));
    labels_of(r, &elements.with_attributes(class))
}

fn as_categories(r: &Interp, x: &Value) -> Result {
    match x.type_of() {
        Type::Null => Ok(Vec::<Text>::new().into()),
        _ if x.is_atomic() => Ok(x.clone()),
        _ if x.inherits("POSIXlt") => r.call("as.POSIXct", args![x]),
        Type::List if x.items().iter().all(|item| item.len() == 1) => crate::value::unlist(x, true, true),
        _ if x.is_data_frame() => Err(Error::new("cannot make a factor of a data frame")
            .with_hint("take one column with d$name or d[[\"name\"]]".to_string())),
        _ => bail!("'x' must be atomic to make a factor"),
    }
}

fn sorted_factor(r: &Interp, x: &Value, excluded: &[Text]) -> Result {
    let x = as_categories(r, x)?;
    let (distinct, ids) = sorted_groups(&x)?;
    let made = Recoding::merging(&labels_like(r, distinct, &x)?, excluded).of_ids(&ids);
    Ok(with_order(made.with_names(x.names_value()), x.inherits("ordered")))
}

fn factor_with_levels(r: &Interp, x: &Value, levels: &Value, excluded: &[Text]) -> Result {
    let x = as_categories(r, x)?;
    let Groups { ids, firsts } = Groups::of(&x);
    let (present, labels) = (Value::from(x.view().gather(&firsts.into())), labels_of(r, levels)?);
    let kept = Positions::Each((0..labels.len()).filter(|&at| !excluded.contains(&labels[at])).collect());
    let labels = kept.gather(&labels);
    let mut codes = match_values(&labels_like(r, present.clone(), &x)?.into(), &labels.clone().into(), NA_INTEGER)?;
    if [&x, levels].iter().all(|side| side.type_of().is_number() && !side.is_object()) {
        // TRUE is 1 and 100000L is 1e5, though they are spelled differently.
        let by_value = match_values(&present, &levels.select(&kept), NA_INTEGER)?;
        codes.iter_mut().zip(by_value).for_each(|(code, other)| *code = other.max(*code));
    }
    Ok(Recoding { codes, levels: labels }.of_ids(&ids).with_names(x.names_value()))
}

pub(super) fn check_distinct(levels: &Value) -> Result<()> {
    match Groups::of(levels).duplicated(false).iter().position(|&repeated| repeated) {
        Some(at) => bail!("factor level [{}] is duplicated", at + 1),
        None => Ok(()),
    }
}

fn factor_builtin(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let excluded = args.given("exclude").map_or_else(|| Ok(vec![Text::NA]), |exclude| labels_of(r, exclude))?;
    let mut made = match args.given("levels") {
        Some(levels) => factor_with_levels(r, x, levels, &excluded)?,
        None => sorted_factor(r, x, &excluded)?,
    };
    if let Some(labels) = args.given("labels") {
        let count = made.levels().len();
        let labels = match labels_of(r, labels)? {
            labels if labels.len() == count => labels,
            stem if stem.len() == 1 => (1..=count).map(|number| format!("{}{number}", stem[0]).into()).collect(),
            labels => bail!("invalid 'labels'; length {} should be 1 or {count}", labels.len()),
        };
        made = Recoding::merging(&labels, &[]).apply(&made)?;
    } else if args.has("levels") {
        check_distinct(&made.attr("levels").into())?;
    }
    let ordered =
        args.name() == "ordered" || if args.has("ordered") { args.flag("ordered")? } else { x.inherits("ordered") };
    Ok(with_order(made, ordered))
}

fn generate_levels(r: &Interp, args: &mut Args) -> Result {
    let (count, run) = (args.count("n")?, args.count("k")?);
    let len = check_length::<i32>(args.real("length")?)?;
    let code = |at: usize| {
        at.checked_div(run).and_then(|block| block.checked_rem(count)).map_or(NA_INTEGER, |code| code as i32 + 1)
    };
    let made = Value::factor((0..len).map(code).collect(), labels_of(r, args.value("labels")?)?);
    Ok(with_order(made, args.flag("ordered")?))
}
