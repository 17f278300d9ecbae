//! Heat maps with a tree along each side.

use super::component_plots::draw;
use super::observations::Observations;
use crate::eval::prelude::*;
use crate::packages::base::printing::with_first;
use crate::packages::graphics::with_par;

declare!(
    builtin(
        "heatmap",
        "x, Rowv = NULL, Colv = if (symm) \"Rowv\" else NULL, distfun, hclustfun, reorderfun, add.expr, symm = FALSE, \
         revC = identical(Colv, \"Rowv\"), scale = c(\"row\", \"column\", \"none\"), na.rm = TRUE, margins = c(5, 5), \
         ColSideColors, RowSideColors, cexRow = 0.2 + 1 / log10(nrow(x)), cexCol = 0.2 + 1 / log10(ncol(x)), \
         labRow = NULL, labCol = NULL, main = NULL, xlab = NULL, ylab = NULL, keep.dendro = FALSE, ...",
        heatmap
    )
    .lazy("add.expr")
    .invisible()
    .help(
        "A matrix in colours, with similar rows and columns side by side.",
        "heatmap(as.matrix(mtcars), scale = \"column\")"
    ),
);

/// The tree over the rows of `x`, with its branches in the order of `weights`: by default the means. `NA` asks for none.
fn margin_tree(r: &Interp, args: &Args, x: &Value, weights: &Value) -> Result<Option<Value>> {
    if weights.inherits("dendrogram") {
        return Ok(Some(weights.clone()));
    } else if weights.len() == 1 && weights.view().is_na_at(0) {
        return Ok(None);
    }
    let step = |name: &str, usual: &str, inputs: Vec<Arg>| {
        if args.has(name) { r.apply(&args.function(name)?, inputs) } else { r.call(usual, inputs) }
    };
    let distances = step("distfun", "dist", args![x])?;
    let tree = r.call("as.dendrogram", args![step("hclustfun", "hclust", args![distances])?])?;
    if weights.is_false() {
        return Ok(Some(tree));
    }
    let weights = if weights.is_numeric() {
        weights.clone()
    } else {
        r.call("rowMeans", args![x, "na.rm" => args.value("na.rm")?])?
    };
    step("reorderfun", "reorder", args![tree, weights]).map(Some)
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
    let trees = [share(&row_tree), share(&column_tree) + if title.is_some() { 0.2 } else { 0.0 }];
    let strips = [
        ("RowSideColors", &upwards, [1, rows], [below, 0.0, 0.0, 0.5]),
        ("ColSideColors", &column_order, [columns, 1], [0.5, 0.0, 0.0, beside]),
    ];

    with_par(r, args!["mfrow" => [1, 1], "mar" => [0.0; 4]], || {
        arrange(r, strips.map(|(name, ..)| args.has(name)), trees)?;
        for (name, order, shape, margins) in strips.into_iter().filter(|(name, ..)| args.has(name)) {
            let colours = args.value(name)?;
            if !colours.is_text() || colours.len() != order.len() {
                bail!("'{name}' must be a character vector of length {}", order.len());
            }
            let (cells, colours) =
                (Value::range(1, order.len()).with_dim(&shape), colours.subset(std::slice::from_ref(order), true)?);
            r.call("par", args!["mar" => margins])?;
            draw(r, "image", args![cells, "col" => colours, "axes" => false], &[])?;
        }
        r.call("par", args!["mar" => [below, 0.0, 0.0, beside]])?;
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
        args.given("add.expr").map(|code| r.force(code)).transpose()?;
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

/// Divides the page. The figures are drawn in this order: the strips of colours that there are, the cells, the trees.
fn arrange(r: &Interp, [has_left_strip, has_top_strip]: [bool; 2], [left_tree, top_tree]: [f64; 2]) -> Result {
    let sizes = |tree: f64, has_strip: bool| if has_strip { vec![tree, 0.2, 4.0] } else { vec![tree, 4.0] };
    let (widths, heights) = (sizes(left_tree, has_left_strip), sizes(top_tree, has_top_strip));
    let (rows, columns) = (heights.len(), widths.len());
    let strips = [has_left_strip.then_some((rows - 1, 1)), has_top_strip.then_some((1, columns - 1))];
    let places = strips.into_iter().flatten().chain([(rows - 1, columns - 1), (rows - 1, 0), (0, columns - 1)]);
    let mut figures = vec![0; rows * columns];
    places.zip(1..).for_each(|((row, column), figure): (_, i32)| figures[column * rows + row] = figure);
    let sizes = args!["widths" => widths, "heights" => heights, "respect" => true];
    r.call("layout", with_first(Value::matrix(figures, rows, columns), &sizes))
}
