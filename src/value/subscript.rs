//! From an R subscript (numbers, exclusions, flags or names) to positions.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Element, NA_INTEGER, Result, Text, Value, View, bail, integer_to_real};
use crate::numeric::linalg::vectorised;

/// The position that an `NA` subscript, or a name that is not there, stands for.
pub const NA_POSITION: usize = usize::MAX;

/// Positions counting from zero. They may lie past the end.
#[derive(Clone, Debug)]
pub enum Positions {
    Span(Range<usize>),
    Each(Vec<usize>),
}

impl From<Vec<usize>> for Positions {
    fn from(positions: Vec<usize>) -> Self {
        Positions::Each(positions)
    }
}

impl Positions {
    /// What `index` selects among `extent` elements that have these names. An empty subscript selects all.
    pub fn resolve(index: &Value, extent: usize, names: Option<&Value>) -> Result<Positions> {
        if let Some(first) = index.range_start().filter(|&first| first > 0) {
            return Ok(Positions::Span(first as usize - 1..first as usize - 1 + index.len()));
        }
        match index.view() {
            View::Null => Ok(Positions::Span(0..0)),
            View::Logical(flags) => Ok(flagged(flags, extent).into()),
            View::Integer(numbers) => numbered(numbers.iter().map(|&number| integer_to_real(number)), extent),
            View::Real(numbers) => numbered(numbers.iter().copied(), extent),
            View::Text(wanted) => Ok(named(wanted, names.map_or(&[], Value::strings)).into()),
            _ if index.is_missing() => Ok(Positions::Span(0..extent)),
            _ => bail!("invalid subscript type '{}'", index.type_of().name()),
        }
    }

    /// As [`Positions::resolve`] for one dimension of an array, where nothing may lie outside.
    #[inline(always)]
    pub fn resolve_within(index: &Value, extent: usize, names: Option<&Value>) -> Result<Positions> {
        match *index {
            Value::Missing => Ok(Positions::Span(0..extent)),
            Value::IntegerScalar(number)
                if let at @ 1.. = number.whole()
                    && at as usize <= extent =>
            {
                Ok(Positions::Span(at as usize - 1..at as usize))
            }
            _ => Positions::resolve_and_check(index, extent, names),
        }
    }

    fn resolve_and_check(index: &Value, extent: usize, names: Option<&Value>) -> Result<Positions> {
        if index.type_of() == super::Type::Logical && index.len() > extent {
            bail!("(subscript) logical subscript too long");
        }
        let positions = Positions::resolve(index, extent, names)?;
        if positions.end() > extent || (index.is_text() && positions.has_na()) {
            bail!("subscript out of bounds");
        }
        Ok(positions)
    }

    /// As [`Positions::resolve`] for an assignment: unknown names get new positions, and are returned too.
    pub fn resolve_growing(index: &Value, extent: usize, names: Option<&Value>) -> Result<(Positions, Vec<Text>)> {
        let mut positions = Positions::resolve(index, extent, names)?;
        let mut new_names = Vec::new();
        if let (View::Text(wanted), Positions::Each(positions)) = (index.view(), &mut positions) {
            let mut added = FxHashMap::default();
            for (position, name) in positions.iter_mut().zip(wanted).filter(|(position, _)| **position == NA_POSITION) {
                let next = extent + new_names.len();
                *position = if name.is_empty() || name.is_na() { next } else { *added.entry(name).or_insert(next) };
                if *position == next {
                    new_names.push(name.clone());
                }
            }
        }
        Ok((positions, new_names))
    }

    pub fn len(&self) -> usize {
        match self {
            Positions::Span(span) => span.len(),
            Positions::Each(each) => each.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone {
        let (span, each) = match self {
            Positions::Span(span) => (span.clone(), &[][..]),
            Positions::Each(each) => (0..0, &each[..]),
        };
        span.chain(each.iter().copied())
    }

    pub fn has_na(&self) -> bool {
        matches!(self, Positions::Each(each) if each.contains(&NA_POSITION))
    }

    /// The length of the shortest vector that has all the positions.
    pub fn end(&self) -> usize {
        match self {
            Positions::Span(span) if span.is_empty() => 0,
            Positions::Span(span) => span.end,
            Positions::Each(each) => each.iter().map(|at| at.wrapping_add(1)).max().unwrap_or(0),
        }
    }

    /// The items at these positions, with `NA` for those past the end.
    pub fn gather<T: Element>(&self, items: &[T]) -> Vec<T> {
        let mut gathered = Vec::with_capacity(self.len());
        self.gather_into(items, &mut gathered);
        gathered
    }

    pub(super) fn gather_into<T: Element>(&self, items: &[T], gathered: &mut Vec<T>) {
        let item = |at: usize| items.get(at).cloned().unwrap_or(T::NA);
        match self {
            Positions::Span(span) if span.end <= items.len() => gathered.extend_from_slice(&items[span.clone()]),
            Positions::Span(span) => gathered.extend(span.clone().map(item)),
            Positions::Each(each) => gathered.extend(each.iter().map(|&at| item(at))),
        }
    }

    pub(super) fn scatter<T: Clone>(&self, target: &mut [T], source: &[T]) {
        match self {
            Positions::Span(span) if span.is_empty() => {}
            Positions::Span(span) if span.len() == source.len() => target[span.clone()].clone_from_slice(source),
            _ => {
                for (at, item) in self.iter().zip(source.iter().cycle()).filter(|(at, _)| *at != NA_POSITION) {
                    target[at] = item.clone();
                }
            }
        }
    }

    /// The positions in an array of the cells that one subscript for each dimension selects.
    pub(super) fn cells(subscripts: &[Positions], dim: &[usize]) -> Positions {
        if let [Positions::Span(rows), columns] = subscripts
            && let (1, Some(column)) = (columns.len(), columns.iter().next().filter(|&at| at != NA_POSITION))
        {
            return Positions::Span(column * dim[0] + rows.start..column * dim[0] + rows.end);
        }
        let (mut cells, mut stride) = (vec![0_usize], 1_usize);
        for (positions, extent) in subscripts.iter().zip(dim) {
            let mut wider = Vec::with_capacity(cells.len() * positions.len());
            for at in positions.iter() {
                wider.extend(cells.iter().map(|cell| cell.saturating_add(at.saturating_mul(stride))));
            }
            (cells, stride) = (wider, stride * extent);
        }
        cells.into()
    }
}

fn flagged(flags: &[i32], extent: usize) -> Vec<usize> {
    let (count, union) = vectorised(
        #[inline(always)]
        || flags.iter().fold((0, 0), |(count, union), &flag| (count + usize::from(flag != 0), union | flag)),
    );
    if flags.len() < extent || union & NA_INTEGER != 0 {
        let recycled = flags.iter().cycle().take(extent.max(flags.len())).enumerate();
        return recycled
            .filter(|(_, flag)| **flag != 0)
            .map(|(at, &flag)| if flag == 1 { at } else { NA_POSITION })
            .collect();
    }
    // Without a branch on each flag, which the processor could not predict.
    const BLOCK: usize = 32;
    let (mut positions, mut next) = (vec![0; count + 1], 0);
    let blocks = flags.chunks(BLOCK).enumerate().filter(|(_, block)| block.iter().fold(0, |any, flag| any | flag) != 0);
    for (index, block) in blocks {
        for (at, &flag) in block.iter().enumerate() {
            positions[next] = index * BLOCK + at;
            next += usize::from(flag != 0);
        }
    }
    positions.truncate(count);
    positions
}

fn numbered(numbers: impl ExactSizeIterator<Item = f64> + Clone, extent: usize) -> Result<Positions> {
    let position = |number: f64| if number.is_finite() { number as usize - 1 } else { NA_POSITION };
    if numbers.clone().all(|number| number >= 1.0) {
        return Ok(match numbers.clone().next().map(position) {
            Some(at) if numbers.len() == 1 && at != NA_POSITION => Positions::Span(at..at + 1),
            _ => Positions::Each(numbers.map(position).collect()),
        });
    }
    let non_zero = numbers.filter(|number| number.abs() >= 1.0 || number.is_nan());
    if !non_zero.clone().any(|number| number < 0.0 && number.is_finite()) {
        return Ok(Positions::Each(non_zero.map(position).collect()));
    }
    if let (Some(only), 1) = (non_zero.clone().next(), non_zero.clone().count()) {
        let gap = position(-only).min(extent);
        return Ok(match gap {
            0 => Positions::Span(extent.min(1)..extent),
            _ if gap + 1 >= extent => Positions::Span(0..gap),
            _ => Positions::Each((0..gap).chain(gap + 1..extent).collect()),
        });
    }
    let mut kept = vec![1; extent];
    for number in non_zero {
        if number > 0.0 || number.is_nan() {
            bail!("can't mix positive and negative subscripts");
        } else if let Some(flag) = kept.get_mut(position(-number)) {
            *flag = 0;
        }
    }
    Ok(flagged(&kept, extent).into())
}

fn named(wanted: &[Text], names: &[Text]) -> Vec<usize> {
    let usable = |name: &&Text| !name.is_na() && !name.is_empty();
    let find = |locate: &dyn Fn(&Text) -> Option<usize>| {
        wanted.iter().map(|name| Some(name).filter(usable).and_then(locate).unwrap_or(NA_POSITION)).collect()
    };
    if wanted.len().min(names.len()) < 16 {
        return find(&|name| names.iter().position(|own| own == name));
    }
    let first_positions: FxHashMap<&Text, usize> =
        names.iter().enumerate().rev().map(|(at, name)| (name, at)).collect();
    find(&|name| first_positions.get(name).copied())
}

/// The positions that a matrix subscript, with one column for each dimension of `array`, selects.
pub(super) fn matrix_subscript(array: &Value, index: &Value) -> Result<Option<Positions>> {
    let Some((count, columns)) = index.matrix_dim() else { return Ok(None) };
    let Some(dim) = array.dim() else { return Ok(None) };
    if columns != dim.len() || !(index.is_numeric() || index.is_text()) {
        return Ok(None);
    }
    let (mut cells, mut stride) = (vec![Some(0_usize); count], 1);
    for (dimension, &extent) in dim.iter().enumerate() {
        let column = Value::from(index.view().gather(&Positions::Span(dimension * count..(dimension + 1) * count)));
        let numbers: Vec<f64> = if index.is_text() {
            Positions::resolve_within(&column, extent, array.dimnames_at(dimension))?
                .iter()
                .map(|at| at as f64 + 1.0)
                .collect()
        } else {
            column.into_reals()?
        };
        for (cell, number) in cells.iter_mut().zip(numbers) {
            *cell = match number.trunc() {
                number if number.is_nan() => cell.and(Some(NA_POSITION)),
                number if number < 0.0 => bail!("negative values are not allowed in a matrix subscript"),
                number if number > extent as f64 => bail!("subscript out of bounds"),
                0.0 => None,
                number => cell.map(|cell| cell.saturating_add((number as usize - 1) * stride)),
            };
        }
        stride *= extent;
    }
    Ok(Some(Positions::Each(cells.into_iter().flatten().collect())))
}
