//! Drawing the result of `hclust`.

use super::component_plots::draw;
use super::dendrogram::{from_tree, label_of, leaves, measure};
use super::dendrogram_plot::placed;
use super::hierarchy::{groups_at, tree_of};
use crate::eval::prelude::*;
use crate::numeric::descriptive::extremes;

declare!(
    builtin(
        "plot.hclust",
        "x, labels = NULL, hang = 0.1, check = TRUE, axes = TRUE, frame.plot = FALSE, ann = TRUE, \
         main = \"Cluster Dendrogram\", sub = NULL, xlab = NULL, ylab = \"Height\", ...",
        plot_hclust
    )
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
);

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
    let (x, y): (Vec<f64>, Vec<f64>) =
        placed(&root, false).iter().flat_map(|node| node.edge(false).into_iter().chain([(NA_REAL, NA_REAL)])).unzip();
    draw(r, "lines", args![x, y], &dots_named(args, &["col", "lwd", "lty"]))?;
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
        let border = nth.checked_rem(borders.len()).map(|at| borders.element(at)).unwrap_or_default();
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
