//! Hierarchical log-linear models of a contingency table, by iterative proportional fitting (Deming and Stephan 1940).

use super::{Failure, check_interrupt};

/// The table that is left when all dimensions but some are summed over.
pub struct Margin {
    /// Where each cell of the whole table falls.
    cells: Vec<usize>,
    size: usize,
}

impl Margin {
    pub fn new(extents: &[usize], dimensions: &[usize]) -> Margin {
        let (mut cells, mut size) = (vec![0; extents.iter().product()], 1);
        for &dimension in dimensions {
            let stride: usize = extents[..dimension].iter().product();
            cells.iter_mut().enumerate().for_each(|(at, cell)| *cell += size * (at / stride % extents[dimension]));
            size *= extents[dimension];
        }
        Margin { cells, size }
    }

    fn sums(&self, table: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.size];
        self.cells.iter().zip(table).for_each(|(&cell, value)| sums[cell] += value);
        sums
    }

    /// Takes this margin's means out of `table`, and gives them.
    pub fn sweep(&self, table: &mut [f64]) -> Vec<f64> {
        let means: Vec<f64> = self.sums(table).iter().map(|sum| sum / (table.len() / self.size) as f64).collect();
        self.cells.iter().zip(table).for_each(|(&cell, value)| *value -= means[cell]);
        means
    }
}

/// Scales `fit` to each of the table's margins in turn. Gives the largest gap that it met in any of them.
pub fn cycle(table: &[f64], margins: &[Margin], fit: &mut [f64]) -> Result<f64, Failure> {
    let mut gap: f64 = 0.0;
    for margin in margins {
        check_interrupt()?;
        let (wanted, found) = (margin.sums(table), margin.sums(fit));
        gap = wanted.iter().zip(&found).fold(gap, |gap, (wanted, found)| gap.max((wanted - found).abs()));
        for (&cell, value) in margin.cells.iter().zip(&mut *fit) {
            *value = if found[cell] > 0.0 { *value * wanted[cell] / found[cell] } else { 0.0 };
        }
    }
    Ok(gap)
}
