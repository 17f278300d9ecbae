//! `cut`: numbers as the intervals that they fall in.

use super::make::{Recoding, with_order};
use crate::eval::prelude::*;
use crate::format::c_format;
use crate::numeric::descriptive::{even_grid, extremes};

declare!(
    builtin(
        "cut",
        "x, breaks, labels = NULL, include.lowest = FALSE, right = TRUE, dig.lab = 3L, ordered_result = FALSE, ...",
        cut
    )
    .generic()
    .help("A factor of the intervals that numbers fall in.", "table(cut(cars$speed, c(0, 10, 20, 30)))")
);

struct Intervals {
    breaks: Vec<f64>,
    closed_on_right: bool,
    /// Whether the outermost break that would be left out is taken in.
    include_end: bool,
}

impl Intervals {
    fn code(&self, x: f64) -> i32 {
        let (count, right) = (self.breaks.len(), self.closed_on_right);
        match self.breaks.partition_point(|&edge| if right { edge < x } else { edge <= x }) {
            0 if self.include_end && right && x == self.breaks[0] => 1,
            past if past == count && self.include_end && !right && x == self.breaks[count - 1] => count as i32 - 1,
            outside if outside == 0 || outside == count => NA_INTEGER,
            code => code as i32,
        }
    }

    /// `(a,b]`, with the fewest digits from `least_digits` on that tell the breaks apart.
    fn labels(&self, least_digits: usize) -> Vec<Text> {
        let shown = |digits: usize| -> Vec<String> {
            let show = |&edge: &f64| match edge {
                f64::NEG_INFINITY => "-Inf".into(),
                f64::INFINITY if self.breaks[0].is_infinite() => " Inf".into(),
                f64::INFINITY => "Inf".into(),
                _ => c_format(&format!("%.{digits}g"), edge + 0.0),
            };
            self.breaks.iter().map(show).collect()
        };
        let last = self.breaks.len() - 2;
        let Some(edges) = (least_digits..=least_digits.max(12))
            .map(shown)
            .find(|edges| edges.windows(2).all(|pair| pair[0] != pair[1]))
        else {
            return (0..=last).map(|at| format!("Range_{}", at + 1).into()).collect();
        };
        let label = |at: usize| {
            let open = if !self.closed_on_right || (self.include_end && at == 0) { '[' } else { '(' };
            let close = if self.closed_on_right || (self.include_end && at == last) { ']' } else { ')' };
            format!("{open}{},{}{close}", edges[at], edges[at + 1]).into()
        };
        (0..=last).map(label).collect()
    }
}

/// Intervals of equal length, with the outer two widened by a thousandth of the range to take in the extremes.
fn equal_intervals(x: &[f64], count: f64) -> Result<Vec<f64>> {
    if count.is_nan() || count < 2.0 {
        bail!("invalid number of intervals");
    }
    let edges = check_length::<Text>(count + 1.0)?;
    let (least, most) = extremes(&x.iter().copied().filter(|x| !x.is_nan()).collect::<Vec<_>>());
    if !least.is_finite() || !most.is_finite() {
        bail!("'x' must have a finite range to be cut into equal intervals");
    } else if least == most {
        let margin = if least == 0.0 { 1.0 } else { least.abs() } / 1000.0;
        return Ok(even_grid(least - margin, most + margin, edges));
    }
    let (mut breaks, margin) = (even_grid(least, most, edges), (most - least) / 1000.0);
    (breaks[0], breaks[edges - 1]) = (least - margin, most + margin);
    Ok(breaks)
}

fn cut(_: &Interp, args: &mut Args) -> Result {
    if !args.value("x")?.is_numeric() {
        bail!("'x' must be numeric");
    }
    let x = args.reals("x")?;
    let mut breaks = match *args.reals("breaks")? {
        [count] => equal_intervals(&x, count)?,
        ref given => given.iter().copied().filter(|edge| !edge.is_nan()).collect(),
    };
    breaks.sort_by(f64::total_cmp);
    if breaks.len() < 2 {
        bail!("invalid number of intervals");
    } else if breaks.windows(2).any(|pair| pair[0] == pair[1]) {
        bail!("'breaks' are not unique");
    }
    let intervals =
        Intervals { breaks, closed_on_right: args.flag("right")?, include_end: args.flag("include.lowest")? };
    let codes: Vec<i32> = x.iter().map(|&x| intervals.code(x)).collect();
    let labels = match args.optional("labels")? {
        None => intervals.labels(args.count("dig.lab")?.min(22)),
        Some(labels) if labels.is_false() => return Ok(codes.into()),
        Some(labels) if labels.len() + 1 == intervals.breaks.len() => labels.texts()?.into_owned(),
        Some(_) => bail!("number of intervals and length of 'labels' differ"),
    };
    let made = Recoding::merging(&labels, &[]).apply(&Value::factor(codes, labels.clone()))?;
    Ok(with_order(made, args.flag("ordered_result")?))
}
