//! Cutting an array along some of its dimensions.

use crate::eval::prelude::*;

/// Where the slices of an array lie. There is one for each combination of indices along the margins, with the first
/// margin running fastest.
pub struct Slices {
    starts: Vec<usize>,
    /// The positions of the first slice.
    offsets: Vec<usize>,
}

/// The positions reached by every combination of indices along these dimensions.
pub(super) fn positions_along(dim: &[usize], dimensions: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut positions = vec![0];
    for along in dimensions {
        let stride: usize = dim[..along].iter().product();
        let mut wider = Vec::with_capacity(positions.len() * dim[along]);
        (0..dim[along]).for_each(|index| wider.extend(positions.iter().map(|at| at + index * stride)));
        positions = wider;
    }
    positions
}

impl Slices {
    pub fn new(dim: &[usize], margins: &[usize]) -> Slices {
        Slices {
            starts: positions_along(dim, margins.iter().copied()),
            offsets: positions_along(dim, (0..dim.len()).filter(|along| !margins.contains(along))),
        }
    }

    /// The dimensions, from zero, that a `MARGIN` argument gives by number, by exclusion or by title.
    pub fn margins(array: &Value, margin: &Value) -> Result<Vec<usize>> {
        let (rank, titles) =
            (array.attr("dim").map_or(1, Value::len), array.attr("dimnames").and_then(Value::names_value));
        if margin.is_text() && titles.is_none() {
            bail!("'X' must have named dimnames");
        }
        let margins: Vec<usize> = Positions::resolve(margin, rank, titles)?.iter().collect();
        if margins.iter().enumerate().any(|(at, along)| *along >= rank || margins[..at].contains(along))
            || margins.is_empty()
        {
            bail!(
                "{}",
                if margin.is_text() {
                    "not all elements of 'MARGIN' are names of dimensions"
                } else {
                    "'MARGIN' does not match dim(X)"
                }
            );
        }
        Ok(margins)
    }

    /// `values` with the extents, names and titles that `array` has along these dimensions.
    pub fn shaped_by_margins(values: Value, array: &Value, margins: &[usize]) -> Value {
        let Some(dim) = array.dim() else { return values };
        let titles = array.attr("dimnames").and_then(Value::names);
        let titles = titles.map(|titles| margins.iter().map(|&along| titles[along].clone()).collect::<Value>());
        let labels = Value::list(margins.iter().map(|&along| array.dimnames_at(along).into())).with_names(titles);
        let labelled = labels.names_value().is_some() || labels.items().iter().any(|names| !names.is_null());
        values
            .with_dim(&margins.iter().map(|&along| dim[along]).collect::<Vec<_>>())
            .with_attr("dimnames", labelled.then_some(labels))
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// The number of cells in each slice.
    pub fn size(&self) -> usize {
        self.offsets.len()
    }

    pub fn positions(&self, slice: usize) -> impl Iterator<Item = usize> {
        let start = self.starts[slice];
        self.offsets.iter().map(move |offset| start + offset)
    }

    pub fn gather<T: Clone>(&self, cells: &[T], slice: usize) -> Vec<T> {
        self.positions(slice).map(|at| cells[at].clone()).collect()
    }
}
