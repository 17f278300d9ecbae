//! The panels of `plot.lm` that show influence (Cook and Weisberg 1982, *Residuals and Influence in Regression*).

use super::Cloud;
use super::panels::Panels;
use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::descriptive::even_grid;
use crate::packages::graphics::Options;
use crate::packages::grdevices::finite_range;
use crate::packages::modelling::frame_of_fit;
use crate::value::{Groups, order};

impl Panels<'_> {
    pub(super) fn cook_by_row(&self) -> Result<()> {
        let y = self.cases.measure("cooks.distance")?;
        let is_padded = self.args.value("x")?.field("na.action").is_some_and(|omitted| omitted.inherits("exclude"));
        let x: Vec<f64> =
            (1..).zip(&self.cases.numbers).map(|(case, &row)| if is_padded { row } else { case } as f64).collect();
        let top = finite_range(&y)[1] * if self.labelled > 0 { 1.075 } else { 1.0 };
        let options = self.options.clone().or("xlab", "Obs. number").or("ylab", "Cook's distance");
        Cloud { x: &x, y: &y }.draw(self.r, "plot", &options.or("ylim", [0.0, top]).with("type", "h"))?;
        self.label(Cloud { x: &x, y: &y }, &y)
    }

    pub(super) fn has_constant_leverage(&self) -> bool {
        let [low, high] = finite_range(&self.leverages);
        high - low <= 1e-10 * high
    }

    /// In a balanced design the cells stand in for leverage. Draws nothing if there is no factor.
    pub(super) fn against_levels(&self) -> Result<bool> {
        let frame = frame_of_fit(self.r, &self.cases.fit)?;
        let is_factor = |at: &usize| frame.columns[*at].is_factor() || frame.columns[*at].is_text();
        let factors: Vec<usize> = frame.terms.predictors().filter(is_factor).collect();
        let columns: Vec<Value> =
            factors.iter().map(|&at| self.cases.keep(&frame.columns[at])).collect::<Result<_>>()?;
        let Some(first) = columns.first() else {
            self.r.note("the leverages are all equal and there are no factor predictors; no plot no. 5");
            return Ok(false);
        };
        let sorted = order(&columns)?;
        let positions = Positions::from(sorted.clone());
        let cells =
            Groups::of_rows(&columns.iter().map(|column| column.select(&positions)).collect::<Vec<_>>(), sorted.len());
        let mut x = vec![0.0; sorted.len()];
        sorted.iter().zip(&cells.ids).for_each(|(&row, &cell)| x[row] = f64::from(cell));
        let cloud = Cloud { x: &x, y: &self.residuals };
        let options = self.options.clone().or("xlab", "Factor Level Combinations").or("ylab", self.residual_name());
        let options = options.or("xlim", [-0.5, cells.firsts.len() as f64 - 0.5]).or("ylim", self.roomy(cloud)?);
        self.scatter(cloud, options.with("xaxt", "n"))?;
        let (levels, names) = (Groups::of(first), self.r.call("as.character", args![first])?);
        let middles = levels.firsts.iter().map(|&row| {
            let [low, high] =
                finite_range(x.iter().zip(&levels.ids).filter(|(_, id)| **id == levels.ids[row]).map(|(x, _)| x));
            (low + high) / 2.0
        });
        let names = names.select(&levels.firsts.clone().into());
        self.r.call("axis", args![1, "at" => middles.collect::<Value>(), "labels" => names])?;
        let heading = format!("{} :", frame.names[factors[0]]);
        self.r.call("mtext", args![heading, "side" => 1, "line" => 0.25, "adj" => -0.05])?;
        self.zero_line("h")?;
        self.label(cloud, &self.residuals).map(|()| true)
    }

    pub(super) fn against_leverage(&self) -> Result<()> {
        let x: Vec<f64> =
            self.leverages.iter().map(|&leverage| if leverage < 1.0 { leverage } else { NA_REAL }).collect();
        let cloud = Cloud { x: &x, y: &self.residuals };
        let options = self.options.clone().or("xlab", "Leverage").or("ylab", self.residual_name());
        self.scatter(cloud, options.or("xlim", [0.0, finite_range(&x)[1]]).or("ylim", self.roomy(cloud)?))?;
        self.zero_line("h")?;
        self.zero_line("v")?;
        self.contours()?;
        self.label(cloud, &self.cases.measure("cooks.distance")?)
    }

    fn contour_style(&self) -> Result<Options> {
        Ok(Options::default().with("col", self.args.value("cook.col")?).with("lty", self.args.value("cook.lty")?))
    }

    /// The curves on which Cook's distance `r^2 h / (p (1 - h))` is constant.
    fn contours(&self) -> Result<()> {
        let (r, style, levels) = (self.r, self.contour_style()?, self.args.reals("cook.levels")?);
        let limits = r.call("par", args!["usr"])?.into_reals()?;
        let right = limits[1].min(0.99);
        let grid = even_grid(right / 100.0, right, 101);
        for (&level, sign) in levels.iter().flat_map(|level| [(level, 1.0), (level, -1.0)]) {
            let height = |leverage: f64| sign * (level * self.cases.rank as f64 * (1.0 - leverage) / leverage).sqrt();
            Cloud { x: &grid, y: &grid.iter().copied().map(height).collect::<Vec<_>>() }.draw(r, "lines", &style)?;
            if (limits[2]..limits[3]).contains(&height(right)) {
                let place = args![number(level, 7), "side" => 4, "at" => height(right), "line" => 0.25, "las" => 2];
                style.without("lty").with("cex", self.args.value("cex.id")?).call(r, "mtext", place)?;
            }
        }
        if let Some(changes) = self.args.optional("cook.legendChanges")?.filter(|_| !levels.is_empty()) {
            let key = style.with("x", "bottomleft").with("legend", "Cook's distance").with("bty", "n");
            let key = key.with("text.col", self.args.value("cook.col")?);
            changes.named_items().fold(key, |key, (name, value)| key.with(name, value)).call(r, "legend", args![])?;
        }
        Ok(())
    }

    /// Against `h / (1 - h)`, equal standardised residuals lie on rays from the origin.
    pub(super) fn cook_against_leverage(&self) -> Result<()> {
        let (r, y) = (self.r, self.cases.measure("cooks.distance")?);
        let odds = |leverage: f64| leverage / (1.0 - leverage);
        let x: Vec<f64> = self.leverages.iter().copied().map(odds).collect();
        let name = r.eval_text("expression(\"Leverage  \" * h[ii])", &Env::base())?;
        let options = self.options.clone().or("xlab", name).or("ylab", "Cook's distance").with("xaxt", "n");
        let (right, top) = (finite_range(&x)[1], 1.025 * finite_range(&y)[1]);
        self.scatter(Cloud { x: &x, y: &y }, options.or("xlim", [0.0, right]).or("ylim", [0.0, top]))?;
        let ticks = r.call("pretty", args![&self.leverages[..]])?.into_reals()?;
        let ticks: Vec<f64> = ticks.into_iter().filter(|&tick| tick < 1.0).collect();
        r.call("axis", args![1, "at" => ticks.iter().copied().map(odds).collect::<Value>(), "labels" => ticks])?;
        let style = self.contour_style()?;
        let [low, high] = finite_range(&self.residuals);
        for size in r.call("pretty", args![[0.0, high.max(-low)]])?.into_reals()? {
            let slope = size * size / self.cases.rank as f64;
            let end = right.min(top / slope);
            style.call(r, "segments", args![0, 0, end, slope * end])?;
            let place = args![end, slope * end, number(size, 7), "pos" => if end < right { 3 } else { 4 }];
            style.without("lty").with("xpd", true).with("offset", 0.2).call(r, "text", place)?;
        }
        self.label(Cloud { x: &x, y: &y }, &y)
    }
}
