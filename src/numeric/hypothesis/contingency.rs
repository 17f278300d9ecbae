//! Tables of counts with fixed margins: Fisher's exact test, and random tables.

use std::rc::Rc;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::numeric::distributions::{Distribution, Hypergeometric};
use crate::numeric::random::Stream;
use crate::numeric::special::ln_gamma;
use crate::numeric::{Failure, check_interrupt};

/// Probabilities this close, relatively, count as equal.
pub const TIE: f64 = 1e-7;
const MOST_STEPS: usize = 20_000_000;

/// The sum of `ln(count!)`. The smaller it is, the likelier the table.
pub fn surprise(counts: &[f64]) -> f64 {
    counts.iter().map(|count| ln_gamma(count + 1.0)).sum()
}

/// A table by columns, drawn from those with these margins: Patefield (1981), algorithm AS 159.
pub fn random_table(stream: &mut Stream, rows: &[f64], columns: &[f64]) -> Vec<f64> {
    let (mut table, mut unfilled) = (vec![0.0; rows.len() * columns.len()], columns.to_vec());
    for (row, &total) in rows.iter().enumerate() {
        let (mut drawn, mut black) = (total, unfilled.iter().sum::<f64>());
        for (column, white) in unfilled.iter_mut().enumerate() {
            black -= *white;
            let forced = row + 1 == rows.len() || column + 1 == columns.len() || *white + black == 0.0;
            let count = if forced {
                white.min(drawn)
            } else {
                invert_outwards(Hypergeometric { white: *white, black, drawn }, stream.uniform())
            };
            table[column * rows.len() + row] = count;
            (drawn, *white) = (drawn - count, *white - count);
        }
    }
    table
}

/// Inversion that visits the counts from the mean outwards, a step up and then a step down.
fn invert_outwards(urn: Hypergeometric, mut uniform: f64) -> f64 {
    let ((lowest, highest), centre) =
        (urn.support(), (urn.drawn * (urn.white / (urn.white + urn.black)) + 0.5).floor());
    let outwards = (1..=(highest - lowest) as usize).flat_map(|step| [centre + step as f64, centre - step as f64]);
    let reached = std::iter::once(centre).chain(outwards).find(|&count| {
        uniform -= urn.density(count);
        uniform <= 0.0
    });
    reached.unwrap_or(centre)
}

/// The row totals that remain after some columns, in ascending order.
type Margin = Vec<u32>;

/// A node of the network: the ways to fill the next column, and what holds for all ways to finish the table.
struct Node {
    /// The surprise of a column, and the node that it leads to.
    arcs: Vec<(f64, Rc<Node>)>,
    least: f64,
    most: f64,
    /// The logarithm of the sum of `exp(-surprise)`.
    ln_total: f64,
}

/// The network of Mehta and Patel (1983), in which each table is a path.
struct Network<'a> {
    columns: &'a [u32],
    nodes: FxHashMap<(usize, Margin), Rc<Node>>,
    steps: usize,
}

fn ln_factorials(counts: &[u32]) -> f64 {
    static KNOWN: LazyLock<Vec<f64>> = LazyLock::new(|| (1..=2048).map(|next| ln_gamma(next.into())).collect());
    let ln_factorial =
        |&count: &u32| KNOWN.get(count as usize).copied().unwrap_or_else(|| ln_gamma(f64::from(count) + 1.0));
    counts.iter().map(ln_factorial).sum()
}

impl Network<'_> {
    fn step(&mut self, cost: usize) -> Result<(), Failure> {
        self.steps += cost;
        if self.steps > MOST_STEPS {
            return Err(Failure::invalid("the table is too large for an exact test: use simulate.p.value = TRUE"));
        }
        check_interrupt()
    }

    fn node(&mut self, column: usize, mut margin: Margin) -> Result<Rc<Node>, Failure> {
        margin.sort_unstable();
        let key = (column, margin);
        if let Some(known) = self.nodes.get(&key) {
            return Ok(known.clone());
        }
        let (margin, mut arcs) = (&key.1, Vec::new());
        let ln_total =
            ln_factorials(&[margin.iter().sum()]) - ln_factorials(margin) - ln_factorials(&self.columns[column..]);
        let (mut least, mut most) = (-ln_total, -ln_total);
        if column + 1 < self.columns.len() {
            self.fill(column, margin, &mut Vec::new(), &mut arcs)?;
            least = arcs.iter().map(|(cost, next)| cost + next.least).fold(f64::INFINITY, f64::min);
            most = arcs.iter().map(|(cost, next)| cost + next.most).fold(0.0, f64::max);
        }
        let node = Rc::new(Node { arcs, least, most, ln_total });
        self.nodes.insert(key, node.clone());
        Ok(node)
    }

    /// Adds an arc for each way to complete the `cells` of a column.
    fn fill(
        &mut self,
        column: usize,
        margin: &[u32],
        cells: &mut Vec<u32>,
        arcs: &mut Vec<(f64, Rc<Node>)>,
    ) -> Result<(), Failure> {
        let Some((&room, later)) = margin[cells.len()..].split_first() else {
            self.step(2)?;
            let rest = margin.iter().zip(&*cells).map(|(total, cell)| total - cell).collect();
            arcs.push((ln_factorials(cells), self.node(column + 1, rest)?));
            return Ok(());
        };
        let needed = self.columns[column] - cells.iter().sum::<u32>();
        for cell in needed.saturating_sub(later.iter().sum())..=needed.min(room) {
            cells.push(cell);
            self.fill(column, margin, cells, arcs)?;
            cells.pop();
        }
        Ok(())
    }
}

/// The probability of a table with these margins that is at most as likely as one with the `observed` surprise.
pub fn fisher_exact(rows: &[f64], columns: &[f64], observed: f64) -> Result<f64, Failure> {
    const MOST_CLASSES: usize = 500;
    let whole = |totals: &[f64]| totals.iter().map(|&total| total as u32).collect::<Vec<_>>();
    let (rows, mut columns) =
        if rows.len() <= columns.len() { (whole(rows), whole(columns)) } else { (whole(columns), whole(rows)) };
    columns.sort_unstable();
    let mut network = Network { columns: &columns, nodes: FxHashMap::default(), steps: 0 };
    network.step(if columns.len() > MOST_CLASSES { MOST_STEPS + 1 } else { 0 })?;
    let root = network.node(0, rows)?;
    // Paths that reach a node with the same surprise go on together. A path ends once all its completions agree.
    let (mut paths, mut p_value) = (vec![(&*root, 0.0, 1.0)], 0.0);
    while !paths.is_empty() {
        let mut longer = FxHashMap::default();
        for (node, so_far, ways) in paths {
            if so_far + node.least >= observed - TIE {
                p_value += ways * f64::exp(node.ln_total - so_far - root.ln_total);
            } else if so_far + node.most >= observed - TIE {
                network.step(node.arcs.len())?;
                for (cost, next) in &node.arcs {
                    let key = (Rc::as_ptr(next), ((so_far + cost) * 1e9).round() as i64);
                    longer.entry(key).or_insert((&**next, so_far + cost, 0.0)).2 += ways;
                }
            }
        }
        paths = longer.into_values().collect();
        paths.sort_by(|a, b| (a.1 + a.0.ln_total).total_cmp(&(b.1 + b.0.ln_total)));
    }
    Ok(p_value.min(1.0))
}
