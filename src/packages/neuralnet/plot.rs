//! A diagram of a network with its weights.

use super::predict::repetition;
use crate::eval::prelude::*;
use crate::format::number;
use crate::packages::graphics::with_par;

/// Beyond this many weights between two layers, their values would cover one another.
const MOST_LABELS: usize = 80;

declare!(
    builtin(
        "plot.nn",
        "x, rep = NULL, x.entry = NULL, x.out = NULL, radius = 0.15, arrow.length = 0.2, intercept = TRUE, \
         intercept.factor = 0.4, information = TRUE, information.pos = 0.1, col.entry.synapse = \"black\", \
         col.entry = \"black\", col.hidden = \"black\", col.hidden.synapse = \"black\", col.out = \"black\", \
         col.out.synapse = \"black\", col.intercept = \"blue\", fontsize = 12, dimension = 6, show.weights = TRUE, \
         file = NULL, ...",
        plot
    )
    .lacks("file")
    .invisible()
);
fn plot(r: &Interp, args: &mut Args) -> Result {
    let fit = args.value("x")?;
    repetition(fit, 1)?;
    for name in ["x.entry", "x.out", "arrow.length", "intercept.factor", "information.pos", "dimension"] {
        if args.has(name) {
            warn(format!("plot.nn() lays the diagram out itself and does not use '{name}'"));
        }
    }
    let results = fit.require("result.matrix")?.dense()?;
    let entry = |row: usize, number: usize| {
        results.values.get((number - 1) * results.rows + row).map_or(NA_REAL, |value| *value)
    };
    let chosen: Vec<usize> = match args.optional("rep")? {
        None => (1..=results.columns).collect(),
        Some(rep) if rep.as_str() == Some("best") => {
            Vec::from_iter((1..=results.columns).min_by(|&a, &b| entry(0, a).total_cmp(&entry(0, b))))
        }
        Some(_) => vec![args.count("rep")?],
    };
    let draw = |chosen: usize| {
        let (sizes, weights) = repetition(fit, chosen)?;
        Diagram::new(r, args, sizes)?.draw(&weights)?;
        if args.flag("information")? {
            let caption = format!("Error: {}   Steps: {}", number(entry(0, chosen), 7), entry(2, chosen));
            r.call("mtext", args![caption, "side" => 1, "cex" => args.real("fontsize")? / 14.0])?;
        }
        Ok(())
    };
    with_par(r, args!["mar" => [1.5, 0.5, 0.5, 0.5]], || chosen.into_iter().try_for_each(draw))?;
    Ok(Value::Null)
}

/// Layers stand side by side in the unit square, with the biases along the top.
struct Diagram<'a> {
    r: &'a Interp,
    args: &'a Args<'a>,
    sizes: Vec<usize>,
    names: [&'a Value; 2],
    text_size: f64,
    /// Where the first and the last layer stand.
    span: [f64; 2],
    /// The page's width and height in inches, and a unit's radius.
    inches: [f64; 2],
    radius: f64,
}

impl<'a> Diagram<'a> {
    fn new(r: &'a Interp, args: &'a Args<'a>, sizes: Vec<usize>) -> Result<Self> {
        r.call("plot.new", [])?;
        r.call("plot.window", args![[0.0, 1.0], [0.0, 1.0], "xaxs" => "i", "yaxs" => "i"])?;
        let (names, text_size) = (args.value("x")?.require("model.list")?, args.real("fontsize")? / 14.0);
        let names = [names.require("variables")?, names.require("response")?];
        let [width, height] = r.call("par", args!["pin"])?.into_reals()?[..] else { bail!("invalid graphics state") };
        let radius = args.real("radius")?.min(0.3 * height / sizes.iter().fold(1, |most, &size| size.max(most)) as f64);
        let room = |names: &Value| -> Result<f64> {
            let widest =
                r.call("strwidth", args![names, "cex" => text_size])?.reals()?.iter().copied().fold(0.0, f64::max);
            Ok((widest + 2.0 * radius / width).min(0.35))
        };
        Ok(Self {
            r,
            args,
            sizes,
            names,
            text_size,
            span: [room(names[0])?, 1.0 - room(names[1])?],
            inches: [width, height],
            radius,
        })
    }

    fn across(&self, layer: f64) -> f64 {
        self.span[0] + (self.span[1] - self.span[0]) * layer / (self.sizes.len() - 1) as f64
    }

    fn unit(&self, layer: usize, index: usize) -> [f64; 2] {
        [self.across(layer as f64), 0.88 * (1.0 - (index as f64 + 0.5) / self.sizes[layer] as f64)]
    }

    /// How far from a layer to the next its lines are furthest apart, short of those from the bias.
    fn roomiest_share(&self, layer: usize) -> f64 {
        let least_gap = |share: f64| {
            let height = |from, to| (1.0 - share) * self.unit(layer, from)[1] + share * self.unit(layer + 1, to)[1];
            let lines = (0..self.sizes[layer]).flat_map(|from| (0..self.sizes[layer + 1]).map(move |to| (from, to)));
            let mut heights: Vec<f64> = lines.map(|(from, to)| height(from, to)).collect();
            heights.sort_by(f64::total_cmp);
            heights.windows(2).map(|pair| pair[1] - pair[0]).fold(1.0, f64::min)
        };
        (18..=70)
            .map(|percent| f64::from(percent) / 100.0)
            .max_by(|&a, &b| least_gap(a).total_cmp(&least_gap(b)))
            .unwrap_or(0.3)
    }

    fn draw(&self, weights: &[f64]) -> Result<()> {
        let (args, last, mut weights) = (self.args, self.sizes.len() - 1, weights.iter());
        let (with_biases, bias_colour) = (args.flag("intercept")?, args.value("col.intercept")?);
        for (layer, pair) in self.sizes.windows(2).enumerate() {
            let (bias, with_labels) = (
                [self.across(layer as f64 + 0.75), 0.95],
                args.flag("show.weights")? && pair[0] * pair[1] <= MOST_LABELS,
            );
            let along = with_labels.then(|| self.roomiest_share(layer));
            for target in (0..pair[1]).map(|index| self.unit(layer + 1, index)) {
                if let Some(&weight) = weights.next().filter(|_| with_biases) {
                    self.connect(bias, target, weight, bias_colour, with_labels.then_some(0.8))?;
                }
                for (source, &weight) in (0..pair[0]).zip(&mut weights) {
                    self.connect(self.unit(layer, source), target, weight, args.value("col.hidden.synapse")?, along)?;
                }
            }
            if with_biases {
                self.circle(bias, bias_colour)?;
                self.r.call("text", args![bias[0], bias[1], "1", "col" => bias_colour, "cex" => self.text_size])?;
            }
        }
        for (layer, &size) in self.sizes.iter().enumerate() {
            let colour = args.value(if layer == 0 {
                "col.entry"
            } else if layer == last {
                "col.out"
            } else {
                "col.hidden"
            })?;
            (0..size).try_for_each(|index| self.circle(self.unit(layer, index), colour))?;
        }
        for (layer, names, side, colour) in
            [(0, self.names[0], -1.0, "col.entry.synapse"), (last, self.names[1], 1.0, "col.out.synapse")]
        {
            let heights: Value = (0..self.sizes[layer]).map(|index| self.unit(layer, index)[1]).collect();
            let across = self.across(layer as f64) + side * 1.5 * self.radius / self.inches[0];
            let style =
                args!["adj" => [(1.0 - side) / 2.0, 0.5], "cex" => self.text_size, "col" => args.value(colour)?];
            self.r.call("text", args![vec![across; heights.len()], heights, names].into_iter().chain(style))?;
        }
        Ok(())
    }

    fn circle(&self, [x, y]: [f64; 2], colour: &Value) -> Result<()> {
        let angles = (0..48).map(|step| f64::from(step) * std::f64::consts::TAU / 48.0);
        let xs: Value = angles.clone().map(|angle| x + angle.cos() * self.radius / self.inches[0]).collect();
        let ys: Value = angles.map(|angle| y + angle.sin() * self.radius / self.inches[1]).collect();
        self.r.call("polygon", args![xs, ys, "col" => "white", "border" => colour]).map(drop)
    }

    /// An arrow to the rim of a unit, with its weight written the share `along` of the way.
    fn connect(&self, from: [f64; 2], to: [f64; 2], weight: f64, colour: &Value, along: Option<f64>) -> Result<()> {
        if weight.is_nan() {
            return Ok(());
        }
        let (run, rise) = ((to[0] - from[0]) * self.inches[0], (to[1] - from[1]) * self.inches[1]);
        let at = |share: f64| [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
        let tip = at(1.0 - self.radius / run.hypot(rise));
        self.r.call(
            "arrows",
            args![from[0], from[1], tip[0], tip[1], "length" => 0.06, "angle" => 20, "col" => colour],
        )?;
        if let Some([x, y]) = along.map(at) {
            let style = args!["srt" => rise.atan2(run).to_degrees(), "adj" => [0.5, -0.3], "cex" => 0.8 * self.text_size, "col" => colour];
            self.r.call("text", args![x, y, format!("{weight:.3}")].into_iter().chain(style))?;
        }
        Ok(())
    }
}
