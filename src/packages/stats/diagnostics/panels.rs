//! `plot.lm`: six views of the residuals of a fit.

use super::{Cases, Cloud, largest};
use crate::eval::prelude::*;
use crate::numeric::descriptive::quantiles;
use crate::numeric::distributions::normal_quantile;
use crate::packages::graphics::Options;
use crate::packages::grdevices::finite_range;
use crate::packages::stats::descriptive::plotting_positions;

declare!(
    builtin(
        "plot.lm",
        "x, which = c(1, 2, 3, 5), caption = list(\"Residuals vs Fitted\", \"Q-Q Residuals\", \"Scale-Location\", \
         \"Cook's distance\", \"Residuals vs Leverage\", expression(\"Cook's dist vs Leverage* \" * h[ii]/(1 - h[ii]))), \
         panel, sub.caption = NULL, main = \"\", ask, ..., id.n = 3, labels.id, cex.id = 0.75, qqline = TRUE, \
         cook.levels = c(0.5, 1), cook.col = 8, cook.lty = 2, cook.legendChanges = list(), add.smooth = TRUE, \
         iter.smooth, label.pos, cex.caption = 1, cex.oma.main = 1.25, extend.ylim.f = 0.08",
        plot_fit
    )
    .invisible(),
    builtin("plot.mlm", "x, ...", |_, _| bail!("'plot.mlm' is not implemented yet")),
);
fn plot_fit(r: &Interp, args: &mut Args) -> Result {
    let which = args.reals("which")?;
    if !which.iter().all(|panel| (1.0..=6.0).contains(panel)) {
        bail!("'which' must be in 1:6");
    }
    let panels = Panels::new(r, args)?;
    let subtitle = args.optional("sub.caption")?.cloned().unwrap_or_else(|| short_call(&panels.cases.fit).into());
    let is_alone = r.call("par", args!["mfcol"])?.reals()?.iter().all(|&count| count == 1.0);
    let captions = r.call("as.list", args![args.value("caption")?])?;
    for panel in (1..=6).filter(|&panel| which.contains(&(panel as f64))) {
        let mut caption = captions.items().get(panel - 1).cloned();
        match panel {
            1 => panels.against_fitted()?,
            2 => panels.quantiles()?,
            3 => panels.scale_location()?,
            4 => panels.cook_by_row()?,
            5 if panels.has_constant_leverage() => {
                caption = panels.against_levels()?.then(|| "Constant Leverage:\n Residuals vs Factor Levels".into());
            }
            5 => panels.against_leverage()?,
            _ => panels.cook_against_leverage()?,
        }
        if let Some(caption) = caption.filter(|caption| !caption.is_empty()) {
            r.call("mtext", args![caption, "side" => 3, "line" => 0.25, "cex" => args.value("cex.caption")?])?;
            if is_alone {
                r.call("title", args!["sub" => &subtitle])?;
            }
        }
    }
    if !is_alone && r.call("par", args!["oma"])?.reals()?.get(2).is_some_and(|&lines| lines >= 1.0) {
        r.call("mtext", args![subtitle, "outer" => true, "cex" => args.value("cex.oma.main")?])?;
    }
    Ok(Value::Null)
}

/// `lm(y ~ x)`, cut short if it is long.
fn short_call(fit: &Value) -> String {
    let Some(call) = fit.field("call").and_then(Value::as_call) else { return String::new() };
    let formula = call.arg("formula").map(Tagged::unnamed);
    let text = Value::from(Call::new(call.function.clone(), formula.into_iter().collect())).deparsed();
    match text.char_indices().nth(75) {
        Some((end, _)) => format!("{} ...", &text[..end]),
        None => text,
    }
}

pub(super) struct Panels<'a> {
    pub r: &'a Interp,
    pub args: &'a Args<'a>,
    pub cases: Cases<'a>,
    pub options: Options,
    pub leverages: Vec<f64>,
    /// Standardised; for a `glm`, the Pearson residuals.
    pub residuals: Vec<f64>,
    pub labelled: usize,
    labels: Vec<Text>,
}

impl<'a> Panels<'a> {
    fn new(r: &'a Interp, args: &'a Args<'a>) -> Result<Self> {
        let cases = Cases::of(r, args.value("x")?)?;
        let labelled = if args.optional("id.n")?.is_some() { args.count("id.n")? } else { 0 };
        if labelled > cases.labels.len() && args.has("id.n") {
            bail!("'id.n' must be in {{1,..,{}}}", cases.labels.len());
        }
        let labels = match args.optional("labels.id")? {
            Some(labels) => r.call("as.character", args![labels])?.strings().to_vec(),
            None => cases.labels.clone(),
        };
        let leverages = cases.measure("hatvalues")?;
        let exact: Vec<String> =
            (1..).zip(&leverages).filter(|(_, h)| **h >= 1.0).map(|(row, _)| format!("{row}")).collect();
        if !exact.is_empty() {
            warn(format!("not plotting observations with leverage one:\n  {}", exact.join(", ")));
        }
        let residuals = cases.measure_as("rstandard", if cases.is_glm() { "pearson" } else { "sd.1" })?;
        let options = Options::dots(args).with("main", args.value("main")?);
        Ok(Panels { r, args, cases, options, leverages, residuals, labelled, labels })
    }

    pub fn residual_name(&self) -> &'static str {
        if self.cases.is_glm() { "Std. Pearson resid." } else { "Standardized residuals" }
    }

    /// Starts a plot, and fills it with the user's panel or with points and a smooth curve.
    pub fn scatter(&self, cloud: Cloud, frame: Options) -> Result<()> {
        cloud.draw(self.r, "plot", &frame.with("type", "n"))?;
        let marks = self.options.parameters_and("col bg pch cex lwd");
        if self.args.has("panel") {
            return marks.apply(self.r, &self.args.function("panel")?, args![cloud.x, cloud.y]).map(drop);
        } else if !self.args.flag("add.smooth")? {
            return cloud.draw(self.r, "points", &marks);
        }
        let iterations =
            self.args.given("iter.smooth").cloned().unwrap_or(if self.cases.is_glm() { 0 } else { 3 }.into());
        cloud.draw(self.r, "panel.smooth", &marks.with("iter", iterations))
    }

    pub fn label(&self, cloud: Cloud, scores: &[f64]) -> Result<()> {
        let options = Options::default().with("cex", self.args.value("cex.id")?);
        cloud.label(self.r, &options, &largest(scores, self.labelled), &self.labels)
    }

    /// A dotted line through zero, across (`h`) or upright (`v`).
    pub fn zero_line(&self, direction: &str) -> Result<()> {
        self.r.call("abline", args![direction => 0, "lty" => 3, "col" => "gray"]).map(drop)
    }

    /// The range of `y` with room for labels.
    pub fn roomy(&self, cloud: Cloud) -> Result<[f64; 2]> {
        let share = if self.labelled > 0 { self.args.real("extend.ylim.f")? } else { 0.0 };
        Ok(cloud.widened(share, share))
    }

    fn predictions(&self) -> Result<(Vec<f64>, Options)> {
        let (part, name) = match self.cases.is_glm() {
            true => ("linear.predictors", "Predicted values"),
            false => ("fitted.values", "Fitted values"),
        };
        Ok((self.cases.keep(self.cases.fit.require(part)?)?.into_reals()?, self.options.clone().or("xlab", name)))
    }

    fn against_fitted(&self) -> Result<()> {
        let (kind, name) =
            if self.cases.is_glm() { ("pearson", "Pearson Residuals") } else { ("working", "Residuals") };
        let ((x, options), y) = (self.predictions()?, self.cases.measure_as("residuals", kind)?);
        let cloud = Cloud { x: &x, y: &y };
        self.scatter(cloud, options.or("ylab", name).or("ylim", self.roomy(cloud)?))?;
        self.zero_line("h")?;
        self.label(cloud, &y)
    }

    /// A normal plot; for a `glm`, a half-normal plot of the deviance residuals.
    fn quantiles(&self) -> Result<()> {
        let is_folded = self.cases.is_glm();
        let (y, name) = match is_folded {
            true => (self.cases.measure("rstandard")?.into_iter().map(f64::abs).collect(), "|Std. Deviance resid.|"),
            false => (self.residuals.clone(), self.residual_name()),
        };
        let expected = |share: f64| normal_quantile(if is_folded { (1.0 + share) / 2.0 } else { share });
        let mut order: Vec<usize> = (0..y.len()).filter(|&at| y[at].is_finite()).collect();
        order.sort_by(|&a, &b| y[a].total_cmp(&y[b]));
        let mut x = vec![NA_REAL; y.len()];
        order.iter().zip(plotting_positions(order.len(), None)).for_each(|(&at, share)| x[at] = expected(share));
        let cloud = Cloud { x: &x, y: &y };
        let options = self.options.clone().or("xlab", "Theoretical Quantiles").or("ylab", name);
        let limits = if is_folded { [0.0, 1.075 * finite_range(&y)[1]] } else { cloud.widened(0.0, 0.075) };
        cloud.draw(self.r, "plot", &options.or("ylim", limits))?;
        if self.args.flag("qqline")? {
            let quartiles = quantiles(&Positions::from(order).gather(&y), &[0.25, 0.75], 7);
            let slope = (quartiles[1] - quartiles[0]) / (expected(0.75) - expected(0.25));
            self.r
                .call("abline", args![quartiles[0] - slope * expected(0.25), slope, "lty" => 3, "col" => "gray50"])?;
        }
        self.label(cloud, &y)
    }

    fn scale_location(&self) -> Result<()> {
        let (x, options) = self.predictions()?;
        let y: Vec<f64> = self.residuals.iter().map(|residual| residual.abs().sqrt()).collect();
        let name = Value::call("sqrt", [Value::call("abs", [self.residual_name().into()])]);
        let name = self.r.call("as.expression", args![name])?;
        self.scatter(Cloud { x: &x, y: &y }, options.or("ylab", name).or("ylim", [0.0, finite_range(&y)[1]]))?;
        self.label(Cloud { x: &x, y: &y }, &y)
    }
}
