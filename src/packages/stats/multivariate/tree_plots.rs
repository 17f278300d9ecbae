//! Drawing trees, and heat maps with a tree along each side.

use super::component_plots::draw;
use super::dendrogram::{from_tree, is_leaf, label_of, leaves, measure};
use super::hierarchy::{groups_at, tree_of};
use super::observations::Observations;
use crate::eval::prelude::*;
use crate::numeric::descriptive::extremes;
use crate::packages::base::printing::with_first;
use crate::packages::graphics::with_par;

declare!(
    builtin(
        "plot.hclust",
        "x, labels = NULL, hang = 0.1, check = TRUE, axes = TRUE, frame.plot = FALSE, ann = TRUE, \
         main = \"Cluster Dendrogram\", sub = NULL, xlab = NULL, ylab = \"Height\", ...",
        plot_hclust
    )
    .invisible(),
    builtin(
        "plot.dendrogram",
        "x, type = c(\"rectangle\", \"triangle\"), center = FALSE, nodePar = NULL, edgePar = NULL, \
         leaflab = c(\"perpendicular\", \"textlike\", \"none\"), horiz = FALSE, axes = TRUE, ...",
        plot_dendrogram
    )
    .lacks("center nodePar")
    .invisible(),
    builtin(
        "rect.hclust",
        "tree, k = NULL, which = NULL, x = NULL, h = NULL, border = 2, cluster = NULL",
        frame_clusters
    )
    .lacks("x cluster")
    .invisible()
    .help(
        "Frames the clusters in a plotted tree.",
        "tree <- hclust(dist(USArrests)); plot(tree); rect.hclust(tree, k = 3)"
    ),
    builtin(
        "heatmap",
        "x, Rowv = NULL, Colv = if (symm) \"Rowv\" else NULL, distfun, hclustfun, reorderfun, add.expr, symm = FALSE, \
         revC = identical(Colv, \"Rowv\"), scale = c(\"row\", \"column\", \"none\"), na.rm = TRUE, margins = c(5, 5), \
         ColSideColors, RowSideColors, cexRow = 0.2 + 1 / log10(nrow(x)), cexCol = 0.2 + 1 / log10(ncol(x)), \
         labRow = NULL, labCol = NULL, main = NULL, xlab = NULL, ylab = NULL, keep.dendro = FALSE, ...",
        heatmap
    )
    .lacks("reorderfun add.expr ColSideColors RowSideColors")
    .invisible()
    .help(
        "A matrix in colours, with similar rows and columns side by side.",
        "heatmap(as.matrix(mtcars), scale = \"column\")"
    ),
);

/// The lines of a tree whose leaves stand at 1, 2, ...: the position and height of their starts, then of their ends.
fn branches(root: &Value, slanted: bool) -> [Vec<f64>; 4] {
    let mut lines: [Vec<f64>; 4] = Default::default();
    let mut add = |line: [f64; 4]| lines.iter_mut().zip(line).for_each(|(all, one)| all.push(one));
    let mut pending = vec![(root, 1.0)];
    while let Some((node, mut first_leaf)) = pending.pop() {
        let (x, y) = (first_leaf + measure(node, "midpoint"), measure(node, "height"));
        for child in node.items().iter().filter(|_| !is_leaf(node)) {
            let (child_x, child_y) = (first_leaf + measure(child, "midpoint"), measure(child, "height"));
            if !slanted {
                add([x, y, child_x, y]);
            }
            add([if slanted { x } else { child_x }, y, child_x, child_y]);
            pending.push((child, first_leaf));
            first_leaf += measure(child, "members");
        }
    }
    lines
}

/// The leaves' heights and labels, from left to right.
fn tips(root: &Value) -> Result<(Vec<f64>, Vec<Text>)> {
    leaves(root).into_iter().map(|leaf| Ok((measure(leaf, "height"), label_of(leaf)?))).collect()
}

fn dots_named(args: &Args, names: &[&str]) -> Vec<Arg> {
    args.dots().iter().filter(|arg| names.contains(&arg.label())).cloned().collect()
}

fn plot_hclust(r: &Interp, args: &mut Args) -> Result {
    let mut fit = args.take("x")?;
    let (heights, hang) = (fit.require("height")?.reals()?.into_owned(), args.real("hang")?);
    let ((lowest, highest), count) = (extremes(&heights), heights.len() + 1);
    match args.optional("labels")? {
        Some(labels) if labels.is_false() => fit.assign_field("labels", vec![Text::EMPTY; count])?,
        Some(labels) if labels.len() != count => bail!("invalid dendrogram input"),
        Some(labels) => fit.assign_field("labels", labels.texts()?.into_owned())?,
        None => {}
    }
    let root = from_tree(&fit, &|join| if hang < 0.0 { 0.0 } else { join - hang * (highest - lowest) })?;
    let (feet, labels) = tips(&root)?;
    let labels: Value = labels.iter().map(|label| format!("{label} ")).collect();

    // The scale leaves room for each label below its leaf.
    r.call("plot.new", [])?;
    let text_style = dots_named(args, &["cex", "col", "font"]);
    let lengths = r.call("strwidth", [args![&labels, "units" => "inches"], dots_named(args, &["cex"])].concat())?;
    let inches = r.call("par", args!["pin"])?.reals()?.last().copied().unwrap_or(1.0);
    let depths = feet
        .iter()
        .zip(lengths.reals()?.iter())
        .map(|(foot, length)| (highest - foot) / (1.0 - (length / inches).min(0.5)))
        .fold(0.0, f64::max);
    draw(r, "plot.window", args![[1.0, count as f64], [highest - depths, highest]], &[])?;
    draw(r, "segments", branches(&root, false).map(Arg::new), &dots_named(args, &["col", "lwd", "lty"]))?;
    draw(
        r,
        "text",
        args![Value::range(1, count), feet, labels, "srt" => 90.0, "adj" => [1.0, 0.5], "xpd" => true],
        &text_style,
    )?;
    if args.flag("axes")? {
        draw(
            r,
            "axis",
            args![2, "at" => r.call("pretty", args![[lowest, highest]])?],
            &dots_named(args, &["las", "cex.axis"]),
        )?;
    }
    if args.flag("frame.plot")? {
        r.call("box", [])?;
    }
    if args.flag("ann")? {
        let call = fit.field("call").and_then(Value::as_call);
        let source = call.and_then(|call| call.args.first()).map(|arg| arg.value.deparsed());
        let method = call.map(|call| {
            format!(
                "{} (*, \"{}\")",
                call.function.deparsed(),
                fit.field("method").and_then(Value::as_str).unwrap_or("NA")
            )
        });
        let (below, across) = (
            args.optional("sub")?.cloned().unwrap_or(method.into()),
            args.optional("xlab")?.cloned().unwrap_or(source.into()),
        );
        let own = args!["main" => args.value("main")?, "sub" => below, "xlab" => across, "ylab" => args.value("ylab")?];
        draw(r, "title", own, &dots_named(args, &["cex.main", "cex.lab", "cex.sub", "col.main"]))?;
    }
    Ok(Value::Null)
}

fn plot_dendrogram(r: &Interp, args: &mut Args) -> Result {
    let (root, sideways) = (args.value("x")?, args.flag("horiz")?);
    let ((feet, labels), top) = (tips(root)?, measure(root, "height"));
    let (along, [x0, y0, x1, y1]) =
        ([0.5, feet.len() as f64 + 0.5], branches(root, args.choice("type")? == "triangle"));
    let (x, y, lines) =
        if sideways { ([top, 0.0], along, [y0, x0, y1, x1]) } else { (along, [0.0, top], [x0, y0, x1, y1]) };
    draw(
        r,
        "plot",
        args![0.0, "type" => "n", "xlim" => x, "ylim" => y, "xlab" => "", "ylab" => "", "axes" => false],
        args.dots(),
    )?;
    if args.flag("axes")? {
        draw(r, "axis", args![if sideways { 1 } else { 2 }], &[])?;
    }
    draw(r, "segments", lines.map(Arg::new), &Arg::from_list(args.value("edgePar")?))?;
    let at = Value::range(1, feet.len());
    let spaced =
        |before: &str, after: &str| labels.iter().map(|label| format!("{before}{label}{after}")).collect::<Value>();
    let own = match args.choice("leaflab")? {
        "none" => return Ok(Value::Null),
        _ if sideways => args![feet, at, spaced(" ", ""), "adj" => [0.0, 0.5], "srt" => 0.0],
        "textlike" => args![at, feet, spaced("", ""), "adj" => [0.5, 1.5], "srt" => 0.0],
        _ => args![at, feet, spaced("", " "), "adj" => [1.0, 0.5], "srt" => 90.0],
    };
    draw(r, "text", own, &[Arg::named("xpd", true)]).map(|()| Value::Null)
}

fn frame_clusters(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("tree")?;
    let (tree, count) = (tree_of(fit)?, fit.require("height")?.len() + 1);
    let groups = match (args.optional("k")?, args.optional("h")?) {
        (Some(_), None) => args.count("k")?,
        (None, Some(_)) => groups_at(&tree, args.real("h")?)?.max(2),
        _ => bail!("specify exactly one of 'k' and 'h'"),
    };
    if !(2..count).contains(&groups) {
        bail!("k must be between 2 and {}", count - 1);
    }
    let (group_of, order) = (tree.cut(groups), tree.order());
    let runs: Vec<&[usize]> = order.chunk_by(|&a, &b| group_of[a] == group_of[b]).collect();
    let top = (tree.heights[count - groups - 1] + tree.heights[count - groups]) / 2.0;
    let (bottom, borders) = (r.call("par", args!["usr"])?.element(2), args.value("border")?);
    let chosen = Positions::resolve_within(args.optional("which")?.unwrap_or(&Value::Missing), groups, None)?;
    let numbers = Value::range(1, count).with_names(fit.field("labels"));
    let mut members = Vec::new();
    for (nth, run) in chosen.iter().filter(|&run| run < groups).enumerate() {
        let left = runs[..run].iter().map(|run| run.len()).sum::<usize>() as f64;
        let border = borders.element(nth % borders.len().max(1));
        draw(
            r,
            "rect",
            args![left + 0.66, &bottom, left + runs[run].len() as f64 + 0.33, top, "border" => border],
            &[],
        )?;
        members.push(
            numbers.select(&Positions::Each(
                (0..count).filter(|&leaf| group_of[leaf] == group_of[runs[run][0]]).collect(),
            )),
        );
    }
    Ok(members.into())
}

/// The tree over the rows of `x`, with its branches in the order of `weights`: by default the means. `NA` asks for none.
fn margin_tree(r: &Interp, args: &Args, x: &Value, weights: &Value) -> Result<Option<Value>> {
    if weights.inherits("dendrogram") {
        return Ok(Some(weights.clone()));
    } else if weights.len() == 1 && weights.view().is_na_at(0) {
        return Ok(None);
    }
    let step = |name: &str, usual: &str, input: Value| {
        if args.has(name) { r.apply(&args.function(name)?, args![input]) } else { r.call(usual, args![input]) }
    };
    let tree = r.call("as.dendrogram", args![step("hclustfun", "hclust", step("distfun", "dist", x.clone())?)?])?;
    if weights.is_false() {
        return Ok(Some(tree));
    }
    let weights = if weights.is_numeric() {
        weights.clone()
    } else {
        r.call("rowMeans", args![x, "na.rm" => args.value("na.rm")?])?
    };
    r.call("reorder", args![tree, weights]).map(Some)
}

fn heatmap(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    let (Some((rows, columns)), true) = (x.matrix_dim(), x.is_numeric()) else { bail!("'x' must be a numeric matrix") };
    let &[below, beside] = &args.reals("margins")?[..] else { bail!("'margins' must be a numeric vector of length 2") };
    if rows < 2 || columns < 2 {
        bail!("'x' must have at least 2 rows and 2 columns");
    }
    let transposed = r.call("t", args![x])?;
    let row_tree = margin_tree(r, args, x, args.value("Rowv")?)?;
    let column_tree = match args.value("Colv")? {
        same if same.as_str() == Some("Rowv") && rows == columns => row_tree.clone(),
        weights => margin_tree(r, args, &transposed, weights)?,
    };
    let order = |tree: &Option<Value>, count: usize| {
        tree.as_ref().map_or(Ok(Value::range(1, count)), |tree| r.call("order.dendrogram", args![tree]))
    };
    let (row_order, column_order, top_down) =
        (order(&row_tree, rows)?, order(&column_tree, columns)?, args.flag("revC")?);
    let cells = match if args.flag("symm")? && !args.has("scale") { "none" } else { args.choice("scale")? } {
        "row" => r.call("scale", args![transposed])?,
        "column" => r.call("t", args![r.call("scale", args![x])?])?,
        _ => transposed,
    };
    let upwards = if top_down { r.call("rev", args![&row_order])? } else { row_order.clone() };
    let cells = Observations::new(r, &cells.subset(&[column_order.clone(), upwards.clone()], false)?)?;
    let title = args.optional("main")?;
    let share = |tree: &Option<Value>| if tree.is_some() { 1.0 } else { 0.05 };
    let heights = [share(&column_tree) + if title.is_some() { 0.2 } else { 0.0 }, 4.0];

    with_par(r, args!["mfrow" => [1, 1], "mar" => [below, 0.0, 0.0, beside]], || {
        let sizes = args!["widths" => [share(&row_tree), 4.0], "heights" => heights, "respect" => true];
        r.call("layout", with_first(Value::matrix([0, 2, 3, 1], 2, 2), &sizes))?;
        let (across, up) = (Value::range(1, columns), Value::range(1, rows));
        draw(
            r,
            "image",
            args![&across, &up, cells.values.clone(), "axes" => false, "xlab" => "", "ylab" => ""],
            args.dots(),
        )?;
        let sides = [
            (1, ["labCol", "cexCol", "xlab"], across, &column_order, &cells.row_names, below),
            (4, ["labRow", "cexRow", "ylab"], up, &upwards, &cells.names, beside),
        ];
        for (side, [labels, size, caption], at, order, names, margin) in sides {
            let given =
                args.optional(labels)?.map(|labels| labels.subset(std::slice::from_ref(order), true)).transpose()?;
            let labels = given.or_else(|| names.clone()).unwrap_or_else(|| order.clone());
            draw(
                r,
                "axis",
                args![side, at, "labels" => labels, "las" => 2, "line" => -0.5, "tick" => false, "cex.axis" => args.value(size)?],
                &[],
            )?;
            if let Some(caption) = args.optional(caption)? {
                draw(r, "mtext", args![caption, "side" => side, "line" => margin - 1.25], &[])?;
            }
        }
        let left_tree = row_tree
            .as_ref()
            .map(|tree| if top_down { r.call("rev", args![tree]) } else { Ok(tree.clone()) })
            .transpose()?;
        let top = if title.is_some() { 1.0 } else { 0.0 };
        for (tree, margins, axis) in
            [(&left_tree, [below, 0.0, 0.0, 0.0], "yaxs"), (&column_tree, [0.0, 0.0, top, beside], "xaxs")]
        {
            r.call("par", args!["mar" => margins])?;
            match tree {
                Some(tree) => draw(
                    r,
                    "plot",
                    args![tree, "horiz" => axis == "yaxs", "axes" => false, "leaflab" => "none"],
                    &[Arg::named(axis, "i")],
                )?,
                None => draw(r, "plot.new", [], &[])?,
            }
        }
        title.map_or(Ok(()), |title| draw(r, "title", args![title, "cex.main" => 1.8, "xpd" => Value::NA], &[]))
    })?;
    let keep = args.flag("keep.dendro")?;
    let record = Record::new().with("rowInd", row_order).with("colInd", column_order);
    Ok(record.with("Rowv", row_tree.filter(|_| keep)).with("Colv", column_tree.filter(|_| keep)).build())
}
