//! Trees as nested lists, whose nodes carry their height, size and horizontal position as attributes.

use super::hierarchy::{tree_of, tree_record};
use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::clustering::hierarchy::{Node, Tree};
use crate::packages::base::printing::with_first;

const CLASS: &str = "dendrogram";

declare!(
    builtin("as.dendrogram", "object, ...", no_method)
        .generic()
        .help("A tree as nested lists.", "as.dendrogram(hclust(dist(USArrests)))"),
    builtin("as.dendrogram.dendrogram", "object, ...", |_, args| args.take("object")),
    builtin("as.dendrogram.hclust", "object, hang = -1, check = TRUE, ...", |_, args| {
        // Leaves hang below their join by a share of the tree's height, or stand at zero if that is negative.
        let (fit, hang) = (args.value("object")?, args.real("hang")?);
        let drop = hang * fit.require("height")?.reals()?.last().unwrap_or(&0.0);
        from_tree(fit, &|join| if hang < 0.0 { 0.0 } else { (join - drop).max(0.0) })
    }),
    builtin("as.hclust.dendrogram", "x, ...", to_tree),
    builtin("[[.dendrogram", "x, ...", |_, args| {
        let branch = args.value("x")?.subset2(Arg::to_list(args.dots()).items(), true)?;
        Ok(if branch.is_null() { branch } else { branch.with_class(CLASS) })
    }),
    builtin("print.dendrogram", "x, digits = getOption(\"digits\"), ...", print).invisible(),
    builtin(
        "str.dendrogram",
        "object, max.level = NA, digits.d = 3L, last.str = getOption(\"str.dendrogram.last\", \"`\"), ...",
        |r, args| outline(r, args, args.value("object")?, "", args.real("max.level")?).map(|()| Value::Null)
    )
    .invisible(),
    builtin("is.leaf", "object", |_, args| Ok(is_leaf(args.value("object")?).into()))
        .help("Whether a dendrogram is a single leaf.", "is.leaf(as.dendrogram(hclust(dist(1:2)))[[1]])"),
    builtin("order.dendrogram", "x", |_, args| crate::value::unlist(args.value("x")?, true, false)).help(
        "The observations in a dendrogram, from left to right.",
        "order.dendrogram(as.dendrogram(hclust(dist(c(1, 9, 2)))))"
    ),
    builtin("labels.dendrogram", "object, ...", |_, args| {
        crate::value::concatenate(
            &leaves(args.value("object")?).iter().map(|leaf| leaf.attr("label").into()).collect::<Vec<_>>(),
        )
    }),
    builtin("nobs.dendrogram", "object, ...", |_, args| Ok(args.value("object")?.attr("members").into())),
    builtin("rev.dendrogram", "x", |_, args| Ok(reversed(args.value("x")?)?.with_class(CLASS))),
    builtin("reorder.dendrogram", "x, wts, agglo.FUN = sum, ...", |r, args| {
        Ok(reordered(r, args.value("x")?, &args.reals("wts")?, &args.function("agglo.FUN")?)?.with_class(CLASS))
    }),
    builtin("cut.dendrogram", "x, h, ...", |_, args| {
        let mut lower = Vec::new();
        let upper = pruned(args.value("x")?, args.real("h")?, &mut lower)?.with_class(CLASS);
        Ok(Record::new().with("upper", upper).with("lower", lower).build())
    }),
    builtin("merge.dendrogram", "x, y, ..., height, adjust = c(\"auto\", \"add.max\", \"none\")", merge),
    builtin("dendrapply", "X, FUN, ...", |r, args| map_nodes(r, args.value("X")?, &args.function("FUN")?, args.dots()))
        .help(
            "Applies a function to each node of a dendrogram.",
            "dendrapply(as.dendrogram(hclust(dist(1:3))), identity)"
        ),
);

pub(super) fn is_leaf(node: &Value) -> bool {
    node.attr("leaf").is_some_and(Value::is_true)
}

/// A numeric attribute of a node; zero if it has none.
pub(super) fn measure(node: &Value, name: &str) -> f64 {
    node.attr(name).and_then(Value::as_real).unwrap_or(0.0)
}

pub(super) fn leaves(root: &Value) -> Vec<&Value> {
    let (mut leaves, mut pending) = (Vec::new(), vec![root]);
    while let Some(node) = pending.pop() {
        if is_leaf(node) { leaves.push(node) } else { pending.extend(node.items().iter().rev()) }
    }
    leaves
}

/// A node stands midway between its outer branches; `midpoint` counts from its first leaf.
fn branch(children: Vec<Value>, height: f64) -> Value {
    let members: f64 = children.iter().map(|child| measure(child, "members")).sum();
    let ends = children.first().zip(children.last());
    let midpoint = ends.map(|(first, last)| {
        (measure(first, "midpoint") + members - measure(last, "members") + measure(last, "midpoint")) / 2.0
    });
    Value::from(children)
        .with_attr("members", members as usize)
        .with_attr("midpoint", midpoint)
        .with_attr("height", height)
}

fn leaf(number: usize, label: Value, height: f64) -> Value {
    Value::from(number)
        .with_attr("label", label)
        .with_attr("members", 1)
        .with_attr("height", height)
        .with_attr("leaf", true)
}

/// `leaf_height` places a leaf, given the height at which it joins.
pub(super) fn from_tree(fit: &Value, leaf_height: &dyn Fn(f64) -> f64) -> Result {
    let tree = tree_of(fit)?;
    let labels = fit.field("labels").filter(|labels| labels.len() == tree.leaf_count());
    let mut made: Vec<Value> = Vec::with_capacity(tree.joins.len());
    for (join, &height) in tree.joins.iter().zip(&tree.heights) {
        let children = join.map(|node| match node {
            Node::Step(step) => std::mem::take(&mut made[step]),
            Node::Leaf(at) => {
                let label = labels.map_or_else(|| (at + 1).into(), |labels| labels.element(at));
                leaf(at + 1, label, leaf_height(height))
            }
        });
        made.push(branch(children.into(), height));
    }
    Ok(made.pop().unwrap_or_default().with_class(CLASS))
}

/// Joins trees under a new root. Trees that all count their leaves from 1 are renumbered in turn.
fn merge(_: &Interp, args: &mut Args) -> Result {
    let mut trees = vec![args.value("x")?.clone(), args.value("y")?.clone()];
    trees.extend(args.dots().iter().map(|arg| arg.value.clone()));
    if !trees.iter().all(|tree| tree.inherits(CLASS)) {
        bail!("only dendrograms can be merged with a dendrogram");
    }
    let tallest = trees.iter().map(|tree| measure(tree, "height")).fold(0.0, f64::max);
    let height = if args.has("height") { args.real("height")? } else { 1.1 * tallest };
    if height < tallest {
        bail!("'height' must be at least {tallest}, the maximal height of its components");
    }
    let numbers = |tree: &Value| leaves(tree).into_iter().filter_map(Value::as_real).collect::<Vec<f64>>();
    let renumbers = match args.choice("adjust")? {
        "auto" => trees.iter().all(|tree| numbers(tree).contains(&1.0)),
        choice => choice == "add.max",
    };
    let mut taken = 0.0;
    for tree in trees.iter_mut().filter(|_| renumbers) {
        let mut pending = vec![&mut *tree];
        while let Some(node) = pending.pop() {
            match node.as_real().filter(|_| is_leaf(node)) {
                Some(number) => *node = Value::from((number + taken) as i32).with_attributes(node.attributes().clone()),
                None => pending.extend(node.items_mut().into_iter().flatten()),
            }
        }
        taken = numbers(tree).into_iter().fold(taken, f64::max);
    }
    Ok(branch(trees.into_iter().map(|tree| tree.with_class(Value::Null)).collect(), height).with_class(CLASS))
}

fn to_tree(_: &Interp, args: &mut Args) -> Result {
    let root = args.value("x")?;
    let mut all = leaves(root);
    all.sort_by_key(|leaf| leaf.as_real().map(|number| number as usize));
    if all.len() < 2 || !all.iter().zip(1..).all(|(leaf, number)| leaf.as_real() == Some(f64::from(number))) {
        bail!("dendrogram entries must be 1,2,..,{} (in any order), to be coercible to \"hclust\"", all.len());
    }
    // Parents are listed before their children, and each knows its children's places in the list.
    let (mut inner, mut joins) = (vec![root], Vec::new());
    while let Some(&node) = inner.get(joins.len()) {
        let [left, right] = node.items() else { bail!("as.hclust() needs a binary dendrogram") };
        joins.push([left, right].map(|child| match child.as_real().filter(|_| is_leaf(child)) {
            Some(number) => Node::Leaf(number as usize - 1),
            None => {
                inner.push(child);
                Node::Step(inner.len() - 1)
            }
        }));
    }
    let mut by_height: Vec<usize> = (0..inner.len()).rev().collect();
    by_height.sort_by(|&a, &b| measure(inner[a], "height").total_cmp(&measure(inner[b], "height")));
    let mut step_of = vec![0; inner.len()];
    by_height.iter().enumerate().for_each(|(step, &place)| step_of[place] = step);
    let renumbered = |node| if let Node::Step(place) = node { Node::Step(step_of[place]) } else { node };
    let tree = Tree {
        joins: by_height.iter().map(|&place| joins[place].map(renumbered)).collect(),
        heights: by_height.iter().map(|&place| measure(inner[place], "height")).collect(),
    };
    let labels = crate::value::concatenate(&all.iter().map(|leaf| leaf.attr("label").into()).collect::<Vec<_>>())?;
    let record = tree_record(&tree).with("labels", labels).with("call", args.matched_call());
    Ok(record.with("method", Text::NA).with("dist.method", Text::NA).class("hclust"))
}

pub(super) fn label_of(leaf: &Value) -> Result<Text> {
    Ok(leaf.attr("label").unwrap_or(leaf).texts()?.first().cloned().unwrap_or_default())
}

fn print(r: &Interp, args: &mut Args) -> Result {
    let node = args.value("x")?;
    let height = number(measure(node, "height"), args.count("digits")?);
    if is_leaf(node) {
        outln!(r, "'dendrogram' leaf '{}', at height {height} ", label_of(node)?);
    } else {
        outln!(
            r,
            "'dendrogram' with {} branches and {} members total, at height {height} ",
            node.len(),
            measure(node, "members")
        );
    }
    args.take("x")
}

/// One line for each node. `stem` ends in `|` if more branches follow this one, and else in a space.
fn outline(r: &Interp, args: &Args, node: &Value, stem: &str, levels_left: f64) -> Result<()> {
    check_stack()?;
    let (digits, corner) = (args.count("digits.d")?, args.text("last.str")?);
    let fork = stem.strip_suffix(' ').map_or_else(|| stem.to_string(), |rest| format!("{rest}{corner}"));
    let height = number(measure(node, "height"), digits);
    if is_leaf(node) {
        let label = if node.attr("label").is_some_and(Value::is_text) {
            format!("\"{}\"", label_of(node)?)
        } else {
            label_of(node)?.to_string()
        };
        outln!(
            r,
            "{fork}--leaf {label} {}",
            if measure(node, "height") == 0.0 { String::new() } else { format!("(h= {height}  )") }
        );
        return Ok(());
    }
    let more = if levels_left < 1.0 { " .." } else { "" };
    outln!(
        r,
        "{fork}--[dendrogram w/ {} branches and {} members at h = {height}]{more}",
        node.len(),
        measure(node, "members")
    );
    for (at, child) in node.items().iter().enumerate().filter(|_| more.is_empty()) {
        outline(
            r,
            args,
            child,
            &format!("{stem}  {}", if at + 1 < node.len() { '|' } else { ' ' }),
            levels_left - 1.0,
        )?;
    }
    Ok(())
}

fn reversed(node: &Value) -> Result {
    check_stack()?;
    if is_leaf(node) {
        return Ok(node.clone());
    }
    Ok(branch(node.items().iter().rev().map(reversed).collect::<Result<_>>()?, measure(node, "height")))
}

/// Puts the lighter branch of each node first.
fn reordered(r: &Interp, node: &Value, weights: &[f64], combine: &Value) -> Result {
    check_stack()?;
    if is_leaf(node) {
        let weight = node.as_real().and_then(|number| weights.get((number as usize).wrapping_sub(1)));
        return Ok(node.clone().with_attr("value", weight.copied().unwrap_or(NA_REAL)));
    }
    let mut children: Vec<Value> =
        node.items().iter().map(|child| reordered(r, child, weights, combine)).collect::<Result<_>>()?;
    children.sort_by(|a, b| measure(a, "value").total_cmp(&measure(b, "value")));
    let weight = r.apply(combine, args![children.iter().map(|child| measure(child, "value")).collect::<Value>()])?;
    Ok(branch(children, measure(node, "height")).with_attr("value", weight))
}

/// The tree above a height, with a leaf for each branch that goes to `lower`.
fn pruned(node: &Value, height: f64, lower: &mut Vec<Value>) -> Result {
    check_stack()?;
    let mut children = Vec::new();
    for child in node.items() {
        children.push(if is_leaf(child) || measure(child, "height") <= height {
            lower.push(child.clone().with_class(CLASS));
            leaf(lower.len(), format!("Branch {}", lower.len()).into(), measure(child, "height"))
        } else {
            pruned(child, height, lower)?
        });
    }
    Ok(branch(children, measure(node, "height")))
}

fn map_nodes(r: &Interp, node: &Value, function: &Value, extra: &[Arg]) -> Result {
    check_stack()?;
    let changed = r.apply(function, with_first(node.clone().with_class(CLASS), extra))?;
    if is_leaf(node) {
        return Ok(changed);
    }
    let children: Value =
        node.items().iter().map(|child| map_nodes(r, child, function, extra)).collect::<Result<_>>()?;
    Ok(if changed.is_list() && changed.len() == children.len() {
        children.with_attributes(changed.attributes().clone())
    } else {
        children
    })
}
