//! Departures from independence in a table: the association plot of Cohen (1980) and Friendly (1992), and Friendly's
//! (1994) fourfold display.

use std::f64::consts::FRAC_PI_2;

use super::Options;
use super::axes::axis;
use super::shapes::rectangles;
use super::window::{annotate, begin};
use crate::canvas::Side;
use crate::eval::prelude::*;
use crate::numeric::distributions::normal_quantile;
use crate::packages::grdevices::finite_range;

declare!(
    builtin(
        "assocplot",
        "x, col = c(\"black\", \"red\"), space = 0.3, main = NULL, xlab = NULL, ylab = NULL",
        assocplot
    )
    .invisible()
    .help("Plots the Pearson residuals of a two-way table.", "assocplot(margin.table(HairEyeColor, 1:2))"),
    builtin(
        "fourfoldplot",
        "x, color = c(\"#99CCFF\", \"#6699CC\"), conf.level = 0.95, std = c(\"margins\", \"ind.max\", \"all.max\"), \
         margin = c(1, 2), space = 0.2, main = NULL, mfrow = NULL, mfcol = NULL",
        fourfoldplot
    )
    .invisible()
    .help("Shows 2 x 2 tables as quarter circles.", "fourfoldplot(UCBAdmissions)"),
);

fn counts_of(table: &Value) -> Result<Vec<f64>> {
    let counts = table.reals()?.into_owned();
    if !counts.iter().all(|count| (0.0..f64::INFINITY).contains(count)) || !counts.iter().any(|&count| count > 0.0) {
        bail!("all entries of 'x' must be nonnegative and finite, and at least one positive");
    }
    Ok(counts)
}

fn title_of(table: &Value, dimension: usize) -> Option<&Text> {
    table.attr("dimnames")?.names()?.get(dimension)
}

/// Where slots of these sizes start when they are laid side by side, and where the last one ends.
fn starts(sizes: &[f64], space: f64) -> Vec<f64> {
    let gap = space * sizes.iter().sum::<f64>() / sizes.len() as f64;
    let ends = sizes.iter().scan(0.0, |end, size| {
        *end += size + gap;
        Some(*end)
    });
    std::iter::once(0.0).chain(ends).collect()
}

fn assocplot(r: &Interp, args: &mut Args) -> Result {
    let table = args.value("x")?;
    let Some((rows, columns)) = table.matrix_dim() else { bail!("'x' must be a 2-d contingency table") };
    let (counts, space, options) = (counts_of(table)?, args.real("space")?, Options::all(args));
    let total: f64 = counts.iter().sum();
    let row_sums: Vec<f64> = (0..rows).map(|row| counts.iter().skip(row).step_by(rows).sum()).collect();
    // The table's rows run across, and its first column is on top.
    let widths_and_heights = |column: &[f64]| -> (Vec<f64>, Vec<f64>) {
        let share = column.iter().sum::<f64>() / total;
        column
            .iter()
            .zip(&row_sums)
            .map(|(count, sum)| ((sum * share).sqrt(), count / (sum * share).sqrt() - (sum * share).sqrt()))
            .unzip()
    };
    let (widths, heights): (Vec<_>, Vec<_>) = counts.chunks(rows).rev().map(widths_and_heights).unzip();
    let widest: Vec<f64> = (0..rows).map(|row| finite_range(widths.iter().map(|line| &line[row]))[1]).collect();
    let reaches: Vec<[f64; 2]> = heights.iter().map(|line| finite_range(line.iter().chain(&[0.0]))).collect();
    let (lefts, bottoms) =
        (starts(&widest, space), starts(&reaches.iter().map(|[low, high]| high - low).collect::<Vec<_>>(), space));
    let middles: Vec<f64> = lefts.windows(2).map(|slot| (slot[0] + slot[1]) / 2.0).collect();
    let bases: Vec<f64> = bottoms.iter().zip(&reaches).map(|(bottom, [low, _])| bottom - low).collect();

    begin(r, &Options::default(), [[0.0, lefts[rows]], [0.0, bottoms[columns]]])?;
    let colours = Options::default().with("col", args.value("col")?);
    for ((widths, heights), base) in widths.iter().zip(&heights).zip(&bases) {
        for ((middle, width), height) in middles.iter().zip(widths).zip(heights) {
            let edges = [middle - width / 2.0, *base, middle + width / 2.0, base + height];
            rectangles(r, &colours.for_item("col", usize::from(*height < 0.0)), &[edges])?;
        }
    }
    r.call("abline", args!["h" => &bases[..], "lty" => 2])?;
    let labelled = |at: Vec<f64>, dimension| {
        Options::default().with("at", at).with("labels", table.dimnames_at(dimension)).with("tick", false)
    };
    axis(r, Side::Bottom, &labelled(middles, 0))?;
    axis(r, Side::Left, &labelled(bases.into_iter().rev().collect(), 1))?;
    annotate(r, &options.or("xlab", title_of(table, 0)).or("ylab", title_of(table, 1))).map(|()| Value::Null)
}

/// A 2 x 2 table by columns.
type Fourfold = [f64; 4];

/// The table with the margins of `[a, b, c, d]` and this odds ratio.
fn with_odds([a, b, c, d]: Fourfold, odds: f64) -> Fourfold {
    // The shift t solves (a + t)(d + t) = odds (b - t)(c - t).
    let (linear, constant) = (a + d + odds * (b + c), a * d - odds * b * c);
    let shift = -2.0 * constant / (linear + (linear * linear - 4.0 * (1.0 - odds) * constant).sqrt());
    [a + shift, b - shift, c - shift, d + shift]
}

/// The cells as shares of the area of a full quarter circle.
fn standardised(cells @ [a, b, c, d]: Fourfold, margins: &[f64], largest: Option<f64>) -> Fourfold {
    match (largest, margins) {
        (Some(largest), _) => cells.map(|count| count / largest),
        (None, [1.0]) => [a / (a + c), b / (b + d), c / (a + c), d / (b + d)],
        (None, [2.0]) => [a / (a + b), b / (a + b), c / (c + d), d / (c + d)],
        _ => {
            let diagonal = (a * d).sqrt() / ((a * d).sqrt() + (b * c).sqrt());
            [diagonal, 1.0 - diagonal, 1.0 - diagonal, diagonal]
        }
    }
}

/// The sector of a cell, with its tip last.
fn sector([x, y]: [f64; 2], cell: usize, share: f64) -> [Arg; 2] {
    const STEPS: u32 = 60;
    let first = [1.0, 2.0, 0.0, 3.0][cell] * FRAC_PI_2;
    let angles = || (0..=STEPS).map(|step| first + FRAC_PI_2 * f64::from(step) / f64::from(STEPS));
    let along = |centre: f64, part: fn(f64) -> f64| {
        Arg::new(angles().map(|angle| centre + share.sqrt() * part(angle)).chain([centre]).collect::<Value>())
    };
    [along(x, f64::cos), along(y, f64::sin)]
}

fn fourfoldplot(r: &Interp, args: &mut Args) -> Result {
    let (table, options) = (args.value("x")?, Options::all(args).or("color", args.value("color")?));
    if !matches!(table.dim().as_deref(), Some([2, 2] | [2, 2, _])) {
        bail!("table for each stratum must be 2 by 2");
    }
    let (counts, level, scaling) = (counts_of(table)?, args.real("conf.level")?, args.choice("std")?);
    let (strata, margins, reach) = (counts.len() / 4, args.reals("margin")?, 1.0 + 2.0 * args.real("space")?);
    let by_columns = options.get("mfcol").is_some();
    let (down, across) = match options.reals(if by_columns { "mfcol" } else { "mfrow" })?[..] {
        [down, across] if down >= 1.0 && across >= 1.0 && down * across >= strata as f64 => (down, across),
        [] => ((strata as f64).sqrt().ceil(), (strata as f64 / (strata as f64).sqrt().ceil()).ceil()),
        _ => bail!("incorrect geometry specification"),
    };
    let name = |dimension: usize, at: usize| {
        let level = table.dimnames_at(dimension).map_or_else(|| (at + 1).into(), |names| names.label_at(at));
        format!("{}: {level}", title_of(table, dimension).map_or(["Row", "Col", "Strata"][dimension], Text::as_str))
    };
    let size = 1.0 / down.max(across).sqrt();
    begin(r, &Options::default().with("asp", 1), [[0.0, 2.0 * reach * across], [-2.0 * reach * down, 0.0]])?;
    for (stratum, &cells) in counts.as_chunks::<4>().0.iter().enumerate() {
        let (at, line) = (stratum as f64, if by_columns { down } else { across });
        let [row, column] = super::window::oriented([(at / line).floor(), at % line], by_columns);
        let centre @ [x, y] = [(2.0 * column + 1.0) * reach, -(2.0 * row + 1.0) * reach];
        let largest =
            (scaling != "margins").then(|| finite_range(if scaling == "ind.max" { &cells[..] } else { &counts })[1]);
        let positive = if cells.contains(&0.0) { cells.map(|count| count + 0.5) } else { cells };
        let odds = positive[0] * positive[3] / (positive[1] * positive[2]);
        for (cell, share) in standardised(positive, &margins, largest).into_iter().enumerate() {
            let fill = options.item("color", usize::from(matches!(cell, 0 | 3) == (odds > 1.0)));
            Options::default().with("col", fill).call(r, "polygon", sector(centre, cell, share))?;
        }
        let spread =
            normal_quantile(0.5 + level / 2.0) * positive.iter().map(|count| count.recip()).sum::<f64>().sqrt();
        for limit in [-spread, spread].into_iter().filter(|_| level > 0.0) {
            let ring = standardised(with_odds(positive, odds * limit.exp()), &margins, largest);
            for (cell, share) in ring.into_iter().enumerate() {
                r.call("polygon", sector(centre, cell, share))?;
            }
        }
        r.call("rect", args![x - 1.0, y - 1.0, x + 1.0, y + 1.0])?;
        let write = |x: Value, y: Value, labels: Value, turn: f64| {
            r.call("text", args![x, y, labels, "srt" => turn, "cex" => size])
        };
        write(
            [-0.8, -0.8, 0.8, 0.8].map(|step| x + step).into(),
            [0.9, -0.9, 0.9, -0.9].map(|step| y + step).into(),
            cells.into(),
            0.0,
        )?;
        write([x, x].into(), [y + 1.1, y - 1.1].into(), vec![name(0, 0), name(0, 1)].into(), 0.0)?;
        write([x - 1.1, x + 1.1].into(), [y, y].into(), vec![name(1, 0), name(1, 1)].into(), 90.0)?;
        if strata > 1 {
            write(x.into(), (y + 1.3).into(), name(2, stratum).into(), 0.0)?;
        }
    }
    annotate(r, &options).map(|()| Value::Null)
}
