//! `qqPlot`: quantile comparisons with pointwise confidence envelopes (Atkinson 1985).

use super::marks::{
    Labels, feature, line_through, members, numbered, open, pen, points, shade, shown_if_any, translucent,
};
use super::page::grid_for;
use crate::eval::prelude::*;
use crate::numeric::descriptive::quantiles;
use crate::numeric::distributions::normal_quantile;
use crate::numeric::linalg::dot;
use crate::packages::graphics::{Options, with_par};
use crate::packages::grdevices::finite_range;
use crate::packages::modelling::Request;
use crate::packages::stats::descriptive::plotting_positions;
use crate::packages::stats::diagnostics::{Cases, Cloud};
use crate::packages::stats::distributions::with_stream;
use crate::packages::stats::linear::LinearFit;

declare!(
    builtin(
        "qqPlot",
        "x, distribution = \"norm\", groups, layout, ylim, ylab, xlab, glab, main = NULL, las, envelope = TRUE, col, \
         col.lines, lwd = 2, pch = 1, cex, line = c(\"quartiles\", \"robust\", \"none\"), id = TRUE, grid = TRUE, ...",
        sample_plot
    )
    .generic()
    .help("A quantile plot with a confidence band; gives the most extreme rows.", "qqPlot(precip)"),
    builtin("qqp", "x, ...", |r, args| shown_if_any(args, r.call("qqPlot", args.supplied())?))
        .help("Short for qqPlot.", "qqp(precip)"),
    builtin("qqPlot.formula", "formula, data, subset, ...", |r, args| {
        let frame = Request::from_args(args)?.frame(r, args.value("formula")?)?;
        let (Some(x), ..=2) = (frame.columns.first(), frame.columns.len()) else {
            bail!("the formula must be ~ x or x ~ group")
        };
        let options = Options::dots(args)
            .or("ylab", &frame.names[0])
            .or("groups", frame.columns.get(1))
            .or("glab", frame.names.get(1));
        shown_if_any(args, options.call(r, "qqPlot", args![x.clone().with_names(frame.row_labels())])?)
    })
    .lazy("subset"),
    builtin(
        "qqPlot.lm",
        "x, xlab, ylab, main = NULL, distribution = c(\"t\", \"norm\"), line = c(\"robust\", \"quartiles\", \"none\"), las, \
         simulate = TRUE, envelope = TRUE, reps = 100, col, col.lines, lwd = 2, pch = 1, cex, id = TRUE, grid = TRUE, ...",
        residual_plot
    ),
    builtin("qqPlot.glm", "x, ...", |_, _| bail!("QQ plot for studentized residuals not available for glm")),
);

/// The lower and upper edge of an envelope.
type Band = [Vec<f64>; 2];

struct Comparison<'a> {
    r: &'a Interp,
    options: Options,
    line: &'a str,
    /// The quantile and density functions, and their further arguments.
    functions: [Value; 2],
    parameters: Options,
}

impl<'a> Comparison<'a> {
    fn new(r: &'a Interp, args: &Args, distribution: &str, parameters: Options) -> Result<Self> {
        let function = |letter: char| r.find_function(format!("{letter}{distribution}").as_str(), args.caller());
        let functions = [function('q')?, function('d')?];
        Ok(Comparison { r, options: Options::all(args), line: args.choice("line")?, functions, parameters })
    }

    fn evaluate(&self, function: usize, at: &[f64]) -> Result<Vec<f64>> {
        match self.parameters.apply(self.r, &self.functions[function], args![at])?.into_reals()? {
            values if values.len() == at.len() => Ok(values),
            _ => bail!("the distribution's functions must give one value for each argument"),
        }
    }

    fn level(&self) -> Option<f64> {
        let given = self.options.get("envelope").filter(|level| level.is_numeric()).and_then(Value::as_real);
        feature(&self.options, "envelope", true).map(|settings| given.unwrap_or(settings.real("level", 0.95)))
    }

    /// Draws the plot, with the envelope of normal theory unless one is given, and gives the positions that it labels.
    fn draw(&self, options: &Options, sample: &[f64], labels: &Labels, simulated: Option<Band>) -> Result<Vec<usize>> {
        let mut order: Vec<usize> = (0..sample.len()).filter(|&at| sample[at].is_finite()).collect();
        if order.is_empty() {
            bail!("there are no finite values to plot");
        }
        order.sort_by(|&a, &b| sample[a].total_cmp(&sample[b]));
        let (r, rows, shares) = (self.r, Positions::from(order.clone()), plotting_positions(order.len(), None));
        let (x, y, pen) = (self.evaluate(0, &shares)?, rows.gather(sample), pen(options, 0));
        let cloud = Cloud { x: &x, y: &y };
        open(r, options, cloud)?;
        let [intercept, slope] = if self.line == "robust" {
            line_through(r, cloud, true)?
        } else {
            let (expected, observed) = (self.evaluate(0, &[0.25, 0.75])?, quantiles(&y, &[0.25, 0.75], 7));
            let slope = (observed[1] - observed[0]) / (expected[1] - expected[0]);
            [observed[0] - slope * expected[0], slope]
        };
        if let Some(level) = self.level() {
            let densities = self.evaluate(1, &x)?;
            let error = |at: usize| slope / densities[at] * (shares[at] * (1.0 - shares[at]) / x.len() as f64).sqrt();
            let edge = |tail: f64| {
                (0..x.len()).map(|at| intercept + slope * x[at] + normal_quantile(tail) * error(at)).collect()
            };
            let band = simulated.unwrap_or_else(|| [edge((1.0 - level) / 2.0), edge((1.0 + level) / 2.0)]);
            let is_filled =
                feature(options, "envelope", true).is_some_and(|settings| settings.text("style") != Some("lines"));
            if is_filled {
                shade(r, &x, [&band[0], &band[1]], translucent(r, pen.get("col"), 0.15)?)?;
            }
            let border = if is_filled { pen.clone().with("lwd", 1) } else { pen.clone().with("lty", 2) };
            band.iter().try_for_each(|edge| Cloud { x: &x, y: edge }.draw(r, "lines", &border))?;
        }
        if self.line != "none" {
            pen.call(r, "abline", args![intercept, slope])?;
        }
        points(r, options, cloud)?;
        Ok(labels.on_rows(&rows).show(r, cloud)?.into_iter().map(|at| order[at]).collect())
    }
}

fn sample_plot(r: &Interp, args: &mut Args) -> Result {
    let (sample, distribution) = (args.reals("x")?, args.text("distribution")?);
    let drawn = Options::dots(args).parameters_and("xlim sub log asp axes bg");
    let parameters = args.dots().iter().filter(|arg| drawn.get(arg.label()).is_none() && arg.label() != "simulate");
    let comparison = Comparison::new(r, args, distribution, parameters.cloned().collect::<Vec<_>>().into())?;
    let options =
        comparison.options.clone().or("xlab", format!("{distribution} quantiles")).or("ylab", args.label("x"));
    let names = args.value("x")?.names().map_or_else(|| numbered(sample.len()), <[Text]>::to_vec);
    let labels = Labels::new(r, feature(&options, "id", true), &names, &["y"])?;
    if options.get("groups").is_none() {
        return shown_if_any(args, labels.named(&comparison.draw(&options, &sample, &labels, None)?));
    }
    let (groups, factor) = (
        members(r, options.get("groups"), sample.len())?,
        options.text("glab").map_or_else(|| args.label("groups"), String::from),
    );
    let layout = options.get("layout").cloned().unwrap_or_else(|| grid_for(groups.len()).into());
    with_par(r, args!["mfrow" => layout], || {
        for (name, rows) in &groups {
            let options =
                options.clone().or("ylim", finite_range(sample.iter())).with("main", format!("{factor} = {name}"));
            comparison.draw(&options, &rows.gather(&sample), &labels.on_rows(rows), None)?;
        }
        args.invisibly(Value::Null)
    })
}

fn residual_plot(r: &Interp, args: &mut Args) -> Result {
    let (cases, distribution) = (Cases::of(r, args.value("x")?)?, args.choice("distribution")?);
    let parameters =
        if distribution == "t" { Options::default().with("df", cases.df - 1.0) } else { Options::default() };
    let comparison = Comparison::new(r, args, distribution, parameters)?;
    let options = comparison.options.clone().or("xlab", format!("{distribution} Quantiles"));
    let options = options.or("ylab", format!("Studentized Residuals({})", args.label("x")));
    let simulated = match comparison.level() {
        Some(level) if args.flag("simulate")? => Some(simulate(r, &cases, args.repetitions("reps")?.max(1), level)?),
        _ => None,
    };
    let labels = Labels::new(r, feature(&options, "id", true), &cases.labels, &["y"])?;
    let mut chosen = comparison.draw(&options, &cases.measure("rstudent")?, &labels, simulated)?;
    chosen.sort_unstable();
    shown_if_any(args, labels.named_as(&chosen, &|at| cases.numbers[at]))
}

/// Quantiles of each order statistic of the studentised residuals, over fits to normal errors.
fn simulate(r: &Interp, cases: &Cases, repeats: usize, level: f64) -> Result<Band> {
    let (fit, leverages) = (LinearFit::read(&cases.fit)?, cases.measure("hatvalues")?);
    let (qr, free) = (fit.qr()?, leverages.iter().filter(|&&leverage| leverage < 1.0).count());
    check_length::<f64>(repeats as f64 * free as f64)?;
    let mut by_rank = vec![Vec::with_capacity(repeats); free];
    for _ in 0..repeats {
        let mut errors = with_stream(r, |stream| stream.normals(qr.rows))?;
        qr.residuals(&mut errors);
        let total = dot(&errors, &errors);
        let studentised = |(error, leverage): (&f64, &f64)| {
            error / ((total * (1.0 - leverage) - error * error) / (fit.df - 1.0)).sqrt()
        };
        let mut sample: Vec<f64> =
            errors.iter().zip(&leverages).filter(|(_, leverage)| **leverage < 1.0).map(studentised).collect();
        sample.sort_by(f64::total_cmp);
        by_rank.iter_mut().zip(sample).for_each(|(all, value)| all.push(value));
    }
    let tails = [(1.0 - level) / 2.0, (1.0 + level) / 2.0];
    Ok(tails.map(|tail| by_rank.iter().map(|all| quantiles(all, &[tail.clamp(0.0, 1.0)], 7)[0]).collect()))
}
