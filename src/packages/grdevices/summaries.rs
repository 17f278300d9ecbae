//! The numbers behind box plots and histograms.

use super::finite_range;
use crate::eval::prelude::*;
use crate::numeric::descriptive::{five_numbers, quantiles, standard_deviation};
use crate::numeric::rounding::signif;

pub struct BoxSummary {
    /// The ends of the whiskers, the hinges and the median, from below.
    pub stats: Vec<f64>,
    pub count: usize,
    pub notch: [f64; 2],
    pub outliers: Value,
}

impl BoxSummary {
    /// Whiskers reach up to `reach` times the height of the box; 0 lets them reach the extremes.
    pub fn of(x: &Value, reach: f64) -> Result<BoxSummary> {
        if x.is_text() || x.is_list() {
            bail!("non-numeric argument to binary operator");
        }
        if reach < 0.0 {
            bail!("'coef' must not be negative");
        }
        let numbers = x.reals()?;
        let known: Vec<f64> = numbers.iter().copied().filter(|number| !number.is_nan()).collect();
        let mut stats = if known.is_empty() { vec![NA_REAL; 5] } else { five_numbers(&known) };
        let (low, high, spread) = (stats[1], stats[3], stats[3] - stats[1]);
        let is_out = |number: f64| reach > 0.0 && (number < low - reach * spread || number > high + reach * spread);
        let outlying: Vec<bool> = numbers.iter().map(|&number| is_out(number)).collect();
        if outlying.contains(&true) {
            [stats[0], stats[4]] = finite_range(known.iter().filter(|&&number| !is_out(number)));
        }
        let notch = [-1.58, 1.58].map(|side| stats[2] + side * spread / (known.len() as f64).sqrt());
        Ok(BoxSummary { stats, count: known.len(), notch, outliers: x.subset(&[outlying.into()], true)? })
    }
}

/// The number of classes for a histogram by the rule of Sturges, Scott, or Freedman and Diaconis.
pub fn class_count(x: &[f64], rule: &str) -> f64 {
    let (count, [low, high]) = (x.len() as f64, finite_range(x));
    let width = match rule {
        "sturges" => return (count.log2() + 1.0).ceil(),
        _ if x.len() < 2 => 0.0,
        "scott" => 3.5 * standard_deviation(x),
        _ => {
            // Where the quartiles are tied, quantiles further out stand in for them.
            let rounded: Vec<f64> = x.iter().map(|&number| signif(number, 5.0)).collect();
            let spread = |tail: f64| {
                let ends = quantiles(&rounded, &[tail, 1.0 - tail], 7);
                (ends[1] - ends[0]) / (1.0 - 2.0 * tail)
            };
            (2..=9)
                .map(|power| spread(0.5f64.powi(power)))
                .find(|&width| width > 0.0)
                .unwrap_or(3.5 * standard_deviation(x))
        }
    };
    if width > 0.0 { ((high - low) / width * count.powf(1.0 / 3.0)).ceil().max(1.0) } else { 1.0 }
}

declare!(
    builtin("boxplot.stats", "x, coef = 1.5, do.conf = TRUE, do.out = TRUE", |_, args| {
        let summary = BoxSummary::of(args.value("x")?, args.real("coef")?)?;
        let outliers = if args.flag("do.out")? { summary.outliers } else { Vec::<f64>::new().into() };
        let notch = args.flag("do.conf")?.then_some(summary.notch);
        Ok(Record::new()
            .with("stats", summary.stats)
            .with("n", summary.count)
            .with("conf", notch)
            .with("out", outliers)
            .build())
    })
    .help("The numbers that a box plot shows.", "boxplot.stats(c(1:9, 30))"),
    builtin("nclass.Sturges", "x", |_, args| Ok(
        class_count(&args.reals("x")?, &args.name()[7..].to_lowercase()).into()
    ))
    .also("nclass.scott nclass.FD")
    .help("A number of classes for a histogram.", "nclass.Sturges(precip)"),
);
