//! Bar plots.

use super::Options;
use super::axes::axis;
use super::formulas::Variables;
use super::shapes::rectangles;
use super::window::{annotate, begin, oriented};
use crate::canvas::Side;
use crate::eval::prelude::*;
use crate::numeric::summation::mean;
use crate::packages::grdevices::finite_range;

declare!(
    builtin(
        "barplot",
        "height, width = 1, space = NULL, names.arg = NULL, legend.text = NULL, beside = FALSE, horiz = FALSE, \
         density = NULL, angle = 45, col = NULL, border, main = NULL, sub = NULL, xlab = NULL, ylab = NULL, \
         xlim = NULL, ylim = NULL, xpd = TRUE, log = \"\", axes = TRUE, axisnames = TRUE, cex.axis, cex.names, \
         inside = TRUE, plot = TRUE, axis.lty = 0, offset = 0, add = FALSE, ann, args.legend = NULL, ...",
        barplot
    )
    .generic()
    .help("Draws bars, and returns where their middles are.", "barplot(VADeaths, beside = TRUE, legend.text = TRUE)"),
    builtin("barplot.formula", "formula, data, subset, na.action, ...", from_formula).lazy("subset ...").invisible(),
);

struct Bars<'a> {
    heights: &'a Value,
    /// How many values make one group or stack.
    group: usize,
    is_matrix: bool,
    is_stacked: bool,
    /// The left and right of each bar.
    spans: Vec<[f64; 2]>,
}

fn barplot(r: &Interp, args: &mut Args) -> Result {
    let (heights, options) = (args.value("height")?, Options::checked(args));
    if !heights.is_atomic() || heights.is_factor() || heights.dim().is_some_and(|extents| extents.len() > 2) {
        bail!("'height' must be a vector or a matrix");
    }
    let is_matrix = heights.is_matrix();
    let (group, is_stacked) = (if is_matrix { heights.nrow().max(1) } else { 1 }, is_matrix && !args.flag("beside")?);
    let (widths, mut spaces) = (args.reals("width")?, options.reals("space")?);
    if spaces.is_empty() {
        spaces = if is_matrix && !is_stacked { vec![0.0, 1.0] } else { vec![0.2] };
    }
    if let (&[within, between], false) = (&spaces[..], is_stacked) {
        spaces = (0..group).map(|at| if at == 0 { between } else { within }).collect();
    }
    let (unit, mut right) = (mean(&widths), 0.0);
    let spans = widths.iter().cycle().zip(spaces.iter().cycle()).map(|(width, space)| {
        right += space * unit + width;
        [right - width, right]
    });
    let spans = spans.take(heights.len() / if is_stacked { group } else { 1 }).collect();
    let bars = Bars { heights, group, is_matrix, is_stacked, spans };
    let groups = if is_matrix { heights.ncol() } else { 1 };
    let middles = Value::from(bars.middles());
    let middles = if is_stacked { middles } else { Value::matrix(&middles, middles.len() / groups.max(1), groups) };
    if !args.flag("plot")? {
        return Ok(middles);
    }
    bars.draw(r, &options)?;
    args.invisibly(middles)
}

impl Bars<'_> {
    fn middles(&self) -> Vec<f64> {
        self.spans.iter().map(|[left, right]| (left + right) / 2.0).collect()
    }

    /// The bottom and top of each value's rectangle.
    fn extents(&self, offsets: &[f64], base: f64) -> Result<Vec<[f64; 2]>> {
        let (heights, mut extents) = (self.heights.reals()?, Vec::new());
        for (stack, offset) in heights
            .chunks(if self.is_stacked { self.group } else { 1 })
            .zip(offsets.iter().chain(&[0.0]).take(offsets.len().max(1)).cycle())
        {
            let (mut bottom, mut total) = (offset + base, *offset);
            for height in stack {
                total += height;
                extents.push([std::mem::replace(&mut bottom, total), total]);
            }
        }
        Ok(extents)
    }

    fn draw(&self, r: &Interp, options: &Options) -> Result<()> {
        let lying = options.flag("horiz", false);
        let ([_, limits], [_, fit], [_, letter]) =
            (oriented(["xlim", "ylim"], lying), oriented(["xaxs", "yaxs"], lying), oriented(['x', 'y'], lying));
        let (is_log, lowest) = (
            options.text("log").is_some_and(|log| log.contains(letter)),
            finite_range(self.heights.reals()?.iter())[0],
        );
        if is_log && lowest <= 0.0 {
            bail!("log scale error: at least one 'height + offset' value <= 0");
        }
        let extents =
            self.extents(&options.reals("offset")?, if is_log { options.real(limits, 0.9 * lowest) } else { 0.0 })?;
        // A sliver of room beyond the base keeps the bars' outline in view.
        let reach: Vec<f64> = extents
            .iter()
            .flat_map(|&[bottom, top]| [bottom, top, if is_log { top } else { bottom - 0.01 * (top - bottom) }])
            .collect();
        let reach = if self.is_stacked && !is_log {
            extents.iter().flat_map(|&[bottom, top]| [bottom, top, -0.01 * top]).collect()
        } else {
            reach
        };
        begin(
            r,
            &options.clone().or(fit, "i"),
            oriented([finite_range(self.spans.as_flattened()), finite_range(&reach)], lying),
        )?;
        let usual = if self.is_matrix { r.call("gray.colors", args![self.group])? } else { "grey".into() };
        let look = options.parameters_and("col border density angle").or("col", usual).or("xpd", true);
        let look = look.or("border", r.call("par", args!["fg"])?);
        let boxes = extents.iter().enumerate().map(|(at, &extent)| {
            let [[left, right], [bottom, top]] = oriented(
                [
                    self.spans.get(at / if self.is_stacked { self.group } else { 1 }).copied().unwrap_or([f64::NAN; 2]),
                    extent,
                ],
                lying,
            );
            [left, bottom, right, top]
        });
        for stack in boxes.collect::<Vec<_>>().chunks(if self.is_stacked { self.group } else { usize::MAX }) {
            rectangles(r, &look, stack)?;
        }
        let [name_side, value_side] = oriented([Side::Bottom, Side::Left], lying);
        self.name(r, options, name_side)?;
        self.explain(r, options, &look, self.is_stacked != lying)?;
        annotate(r, &options.clone().or("ann", options.flag("add", false).then_some(false)))?;
        if options.flag("axes", true) {
            axis(r, value_side, &options.parameters_and("font lwd"))?;
        }
        Ok(())
    }

    fn name(&self, r: &Interp, options: &Options, side: Side) -> Result<()> {
        let own = if self.is_matrix {
            self.heights.dimnames_at(1)
        } else {
            self.heights.names_value().or(self.heights.dimnames_at(0))
        };
        let Some(names) = options.get("names.arg").or(own).filter(|_| options.flag("axisnames", true)) else {
            return Ok(());
        };
        let places = match self.middles() {
            middles if middles.len() == names.len() => middles,
            middles if !self.is_stacked && middles.len() == names.len() * self.group => {
                middles.chunks(self.group).map(mean).collect()
            }
            _ => bail!("incorrect number of names"),
        };
        let look = options
            .parameters_and("font")
            .with("cex.axis", options.get("cex.names"))
            .with("lty", options.get("axis.lty"))
            .or("lty", 0);
        axis(r, side, &look.with("at", places).with("labels", names)).map(drop)
    }

    /// Draws the legend, in the order in which the bars appear from the top.
    fn explain(&self, r: &Interp, options: &Options, look: &Options, reversed: bool) -> Result<()> {
        let entries = options.get("legend.text").filter(|entries| !entries.is_false());
        let Some(entries) =
            entries.and_then(|entries| if entries.is_true() { self.heights.dimnames_at(0) } else { Some(entries) })
        else {
            return Ok(());
        };
        let mut legend = Options::from(Arg::from_list(options.get("args.legend").unwrap_or(&Value::Null)));
        for (name, value) in [
            ("legend", Some(entries)),
            ("fill", look.get("col")),
            ("density", look.get("density")),
            ("angle", look.get("angle")),
        ] {
            let Some(value) = value else { continue };
            let recycled = r.call("rep_len", args![value, entries.len()])?;
            legend = legend.or(name, if reversed { r.call("rev", args![recycled])? } else { recycled });
        }
        if legend.get("x").is_none() {
            legend = legend.with("x", "topright").or("inset", 0.02);
        }
        legend.or("xjust", 1).call(r, "legend", []).map(drop)
    }
}

fn from_formula(r: &Interp, args: &mut Args) -> Result {
    let variables = Variables::of(r, args, "formula")?;
    let ((name, heights), factors) = (variables.require_response()?, &variables.predictors);
    let (Some((last, _)), 1 | 2) = (factors.last(), factors.len()) else {
        bail!("formula must specify one or two categorical variables")
    };
    let index = Value::list(factors.iter().map(|(_, column)| column.clone()));
    if r.call("table", args![&index])?.integers()?.iter().any(|&count| count > 1) {
        bail!("duplicated categorical values - try using another formula or subset");
    }
    let table = match heights.is_matrix() {
        true => r.call("t", args![r.call("rowsum", args![heights, &factors[0].1])?])?,
        false => r.call("tapply", args![heights, index, "c"])?,
    };
    let [groups, values] = oriented(["xlab", "ylab"], variables.options.flag("horiz", false));
    variables.options.clone().or(groups, last).or(values, (!heights.is_matrix()).then_some(name)).call(
        r,
        "barplot",
        args![table],
    )
}
