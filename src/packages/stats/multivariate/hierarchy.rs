//! `hclust` and what is read from its tree.

use super::distances::{distances_of, size_of_distances};
use crate::eval::prelude::*;
use crate::numeric::clustering::distance::pair_count;
use crate::numeric::clustering::hierarchy::{Linkage, Node, Tree};

const LINKAGES: [(&str, Linkage); 8] = [
    ("ward.D", Linkage::Ward),
    ("single", Linkage::Single),
    ("complete", Linkage::Complete),
    ("average", Linkage::Average),
    ("mcquitty", Linkage::McQuitty),
    ("median", Linkage::Median),
    ("centroid", Linkage::Centroid),
    ("ward.D2", Linkage::Ward),
];

declare!(
    builtin("hclust", "d, method = \"complete\", members = NULL", hclust)
        .help("Hierarchical clustering of distances.", "hclust(dist(USArrests), \"average\")"),
    builtin("print.hclust", "x, ...", print).invisible(),
    builtin("cutree", "tree, k = NULL, h = NULL", cut_tree)
        .help("The groups in a tree, by their number or by a height.", "table(cutree(hclust(dist(USArrests)), k = 3))"),
    builtin("cophenetic", "x", |r, args| {
        let fit = r.call("as.hclust", args![args.value("x")?])?;
        let tree = tree_of(&fit)?;
        check_length::<f64>(pair_count(tree.leaf_count()) as f64)?;
        Ok(distances_of(tree.cophenetic(), tree.leaf_count(), fit.field("labels").cloned()).with_class("dist"))
    })
    .generic()
    .help("The heights at which observations first share a cluster.", "cophenetic(hclust(dist(1:3)))"),
    builtin("as.hclust", "x, ...", no_method)
        .generic()
        .help("A tree as hclust gives it.", "as.hclust(hclust(dist(1:3)))"),
    builtin("as.hclust.hclust", "x, ...", |_, args| args.take("x")),
);

fn hclust(r: &Interp, args: &mut Args) -> Result {
    let method = if args.text("method")? == "ward" {
        r.write_error("The \"ward\" method has been renamed to \"ward.D\"; note new \"ward.D2\"\n");
        "ward.D"
    } else {
        args.choice_of("method", &LINKAGES.map(|(name, _)| name))?
    };
    let linkage = LINKAGES.iter().find(|(name, _)| *name == method).map_or(Linkage::Complete, |&(_, linkage)| linkage);
    let given = args.value("d")?;
    let (size, squares) = (size_of_distances(given)?, method == "ward.D2");
    let distances: Vec<f64> =
        given.reals()?.iter().map(|&distance| if squares { distance * distance } else { distance }).collect();
    let sizes = args.optional("members")?.map_or(Ok(vec![1.0; size]), |members| members.clone().into_reals())?;
    if size < 2 {
        bail!("must have n >= 2 objects to cluster");
    } else if sizes.len() != size || !sizes.iter().all(|size| size.is_finite() && *size > 0.0) {
        bail!("invalid length of members");
    } else if !distances.iter().all(|distance| distance.is_finite()) {
        bail!("NA/NaN/Inf in the distances");
    }
    let mut tree = Tree::grow(distances, sizes, linkage)?;
    if squares {
        tree.heights.iter_mut().for_each(|height| *height = height.sqrt());
    }
    let record = tree_record(&tree).with("labels", given.attr("Labels")).with("method", method);
    Ok(record.with("call", args.matched_call()).with("dist.method", given.attr("method")).class("hclust"))
}

/// In `merge`, observations are negative and earlier steps positive.
pub(super) fn tree_record(tree: &Tree) -> Record {
    let code = |node: Node| match node {
        Node::Leaf(leaf) => -(leaf as i32 + 1),
        Node::Step(step) => step as i32 + 1,
    };
    let merge: Value = (0..2).flat_map(|side| tree.joins.iter().map(move |join| code(join[side]))).collect();
    let order: Value = tree.order().iter().map(|leaf| leaf + 1).collect();
    Record::new()
        .with("merge", Value::matrix(merge, tree.joins.len(), 2))
        .with("height", &tree.heights[..])
        .with("order", order)
}

/// The tree in a fit, which the user may have changed: each node must be joined once, after it is made.
pub(super) fn tree_of(fit: &Value) -> Result<Tree> {
    let invalid = || Error::new("invalid 'tree' ('merge' component)");
    let (merge, heights) =
        (fit.field("merge").ok_or_else(invalid)?.integers()?, fit.require("height")?.reals()?.into_owned());
    let steps = heights.len();
    if steps == 0 || merge.len() != 2 * steps {
        return Err(invalid());
    }
    let mut seen = std::collections::BTreeSet::new();
    let mut node = |step: usize, code: i32| {
        let at = (code.unsigned_abs() as usize).wrapping_sub(1);
        let (node, limit) = if code < 0 { (Node::Leaf(at), steps + 1) } else { (Node::Step(at), step) };
        if at < limit && seen.insert(node) { Ok(node) } else { Err(invalid()) }
    };
    let joins = (0..steps)
        .map(|step| Ok([node(step, merge[step])?, node(step, merge[steps + step])?]))
        .collect::<Result<_>>()?;
    Ok(Tree { joins, heights })
}

fn print(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    if let Some(call) = fit.field("call") {
        outln!(r, "\nCall:\n{}\n", crate::format::deparse_lines(call, 60).concat());
    }
    for (title, name) in [("Cluster method   :", "method"), ("Distance         :", "dist.method")] {
        if let Some(method) = fit.field(name).and_then(Value::as_str) {
            outln!(r, "{title} {method} ");
        }
    }
    outln!(r, "Number of objects: {} \n", fit.require("height")?.len() + 1);
    args.take("x")
}

/// The number of groups that are left when the tree is cut at a height.
pub(super) fn groups_at(tree: &Tree, height: f64) -> Result<usize> {
    if !tree.heights.is_sorted() {
        bail!("the 'height' component of 'tree' is not sorted (increasingly)");
    }
    Ok(tree.leaf_count() - tree.heights.partition_point(|&join| join <= height))
}

fn cut_tree(_: &Interp, args: &mut Args) -> Result {
    let fit = args.value("tree")?;
    let tree = tree_of(fit)?;
    let (counts, asked): (Vec<usize>, _) = match (args.optional("k")?, args.optional("h")?) {
        (Some(counts), _) => (counts.integers()?.iter().map(|&count| count as usize).collect(), counts),
        (None, Some(heights)) => {
            (heights.reals()?.iter().map(|&height| groups_at(&tree, height)).collect::<Result<_>>()?, heights)
        }
        (None, None) => bail!("either 'k' or 'h' must be specified"),
    };
    if !counts.iter().all(|count| (1..=tree.leaf_count()).contains(count)) {
        bail!("elements of 'k' must be between 1 and {}", tree.leaf_count());
    }
    let groups: Value = counts.iter().flat_map(|&count| tree.cut(count)).map(|group| group + 1).collect();
    let labels = fit.field("labels").map(|labels| labels.texts().map(|labels| labels.into_owned())).transpose()?;
    Ok(match counts.len() {
        1 => groups.with_names(labels),
        columns => Value::matrix(groups, tree.leaf_count(), columns).with_dimnames(labels, asked.texts()?.into_owned()),
    })
}
