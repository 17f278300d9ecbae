//! Drawing a dendrogram, whose nodes and edges may each have their own look.

use super::dendrogram::{is_leaf, label_of, measure};
use crate::eval::prelude::*;
use crate::packages::graphics::Options;

declare!(
    builtin(
        "plot.dendrogram",
        "x, type = c(\"rectangle\", \"triangle\"), center = FALSE, edge.root = is.leaf(x) || !is.null(attr(x, \"edgetext\")), \
         nodePar = NULL, edgePar = NULL, leaflab = c(\"perpendicular\", \"textlike\", \"none\"), dLeaf = 0, \
         horiz = FALSE, axes = TRUE, ...",
        plot
    )
    .invisible()
);

/// A position along the leaves, which stand at 1, 2 and so on, and a height.
type Place = (f64, f64);

pub(super) struct Placed<'a> {
    node: &'a Value,
    place: Place,
    /// For the root, its own place.
    parent: Place,
}

impl Placed<'_> {
    /// The line from the parent.
    pub fn edge(&self, slanted: bool) -> Vec<Place> {
        let corner = (!slanted).then_some((self.place.0, self.parent.1));
        [Some(self.parent), corner, Some(self.place)].into_iter().flatten().collect()
    }

    /// The node's own `nodePar` or `edgePar`, or else the call's. Of two values, the second is for leaves.
    fn look(&self, args: &Args, name: &str) -> Result<Options> {
        let settings = Options::from(Arg::from_list(self.node.attr(name).unwrap_or(args.value(name)?)));
        Ok(settings
            .for_item("pch cex col bg lty lwd lab.cex lab.col lab.font t.col t.cex", usize::from(is_leaf(self.node))))
    }
}

/// All nodes, the root first. A `centred` one stands over the middle of its leaves, and not between its branches.
pub(super) fn placed(root: &Value, centred: bool) -> Vec<Placed<'_>> {
    let (mut all, mut pending) = (Vec::new(), vec![(root, 1.0, None)]);
    while let Some((node, mut first_leaf, parent)) = pending.pop() {
        let offset = if centred { (measure(node, "members") - 1.0).max(0.0) / 2.0 } else { measure(node, "midpoint") };
        let place: Place = (first_leaf + offset, measure(node, "height"));
        all.push(Placed { node, place, parent: parent.unwrap_or(place) });
        for child in node.items().iter().filter(|_| !is_leaf(node)) {
            pending.push((child, first_leaf, Some(place)));
            first_leaf += measure(child, "members").max(1.0);
        }
    }
    all
}

fn plot(r: &Interp, args: &mut Args) -> Result {
    let (sideways, centred, slanted) = (args.flag("horiz")?, args.flag("center")?, args.choice("type")? == "triangle");
    let mut nodes = placed(args.value("x")?, centred);
    if args.flag("edge.root")? {
        nodes[0].parent.1 += if is_leaf(nodes[0].node) { 1.0 } else { nodes[0].place.1 / 16.0 };
    }
    let coordinates = |places: &[Place]| {
        let (along, heights): (Vec<f64>, Vec<f64>) = places.iter().copied().unzip();
        if sideways { [heights, along] } else { [along, heights] }.map(Arg::new)
    };
    let (count, spare) = (nodes.iter().filter(|at| is_leaf(at.node)).count() as f64, if centred { 1.0 } else { 0.5 });
    let (along, top) = ([1.0 - spare, count + spare], nodes[0].parent.1);
    let (xlim, ylim) = if sideways { ([top, 0.0], along) } else { (along, [0.0, top]) };
    let options = Options::dots(args).or("xlim", xlim).or("ylim", ylim).or("xlab", "").or("ylab", "");
    options.clone().with("type", "n").with("axes", false).call(r, "plot", args![0.0])?;
    if args.flag("axes")? {
        options.parameters_and("").call(r, "axis", args![if sideways { 1 } else { 2 }])?;
    }
    let (kind, gap) = (args.choice("leaflab")?, args.real("dLeaf")?);
    for at in &nodes {
        let (edge, mark) = (at.look(args, "edgePar")?, at.look(args, "nodePar")?);
        edge.parameters_and("col lty lwd").call(r, "lines", coordinates(&at.edge(slanted)))?;
        if let Some(text) = at.node.attr("edgetext") {
            let look =
                Options::default().with("labels", text).with("col", edge.get("t.col")).with("cex", edge.get("t.cex"));
            look.call(r, "text", coordinates(&[(at.place.0, (at.place.1 + at.parent.1) / 2.0)]))?;
        }
        if mark.iter().next().is_some() {
            let look = mark.parameters_and("pch cex col bg").or("pch", if is_leaf(at.node) { 2 } else { 1 });
            look.call(r, "points", coordinates(&[at.place]))?;
        }
        if is_leaf(at.node) && kind != "none" {
            let label = label_of(at.node)?;
            let (label, anchor, degrees) = match kind {
                _ if sideways => (format!(" {label}"), [0.0, 0.5], 0.0),
                "textlike" => (label.to_string(), [0.5, 1.5], 0.0),
                _ => (format!("{label} "), [1.0, 0.5], 90.0),
            };
            let look =
                Options::default().with("labels", label).with("adj", anchor).with("srt", degrees).with("xpd", true);
            let look = ["cex", "col", "font"].iter().fold(look, |look, name| match mark.get(&format!("lab.{name}")) {
                Some(value) => look.with(name, value),
                None => look,
            });
            look.call(r, "text", coordinates(&[(at.place.0, at.place.1 - gap)]))?;
        }
    }
    Ok(Value::Null)
}
