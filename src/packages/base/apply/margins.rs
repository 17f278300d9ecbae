//! Applying a function along the margins of an array: `apply`, `asplit` and `sweep`.

use super::Applied;
use crate::eval::prelude::*;
use crate::packages::base::matrices::Slices;
use crate::packages::base::vectors::objects::{dim_of, frame_as_matrix};
use crate::value::{map_view, unlist};

/// An array's slices along the margins that the user gave, each with the shape and names of the other dimensions.
struct Cut {
    array: Value,
    margins: Vec<usize>,
    slices: Slices,
    shape: Attributes,
}

impl Cut {
    fn new(array: Value, margins: &Value) -> Result<Cut> {
        let Some(dim) = array.dim() else { bail!("dim(X) must have a positive length") };
        let margins = Slices::margins(&array, margins)?;
        let within: Vec<usize> = (0..dim.len()).filter(|at| !margins.contains(at)).collect();
        let shape = match within[..] {
            [] => Attributes::default(),
            [only] => Value::list([]).with_names(array.dimnames_at(only)).attributes().clone(),
            _ => Slices::shaped_by_margins(Value::list([]), &array, &within).attributes().clone(),
        };
        let array = match array.is_factor() {
            true => Value::new(Data::Text(array.texts()?.into_owned()), array.attributes().shape()),
            false => array,
        };
        Ok(Cut { slices: Slices::new(&dim, &margins), array, margins, shape })
    }

    fn slice(&self, at: usize) -> Value {
        Value::new(map_view!(self.array.view(), |cells| self.slices.gather(cells, at)), self.shape.clone())
    }

    /// One result for each slice: a named vector along one margin, and an array along several.
    fn by_slice(&self, results: Value) -> Value {
        match self.margins[..] {
            [only] => results.with_names(self.array.dimnames_at(only)),
            _ => Slices::shaped_by_margins(results, &self.array, &self.margins),
        }
    }

    /// Results of `len` elements each, along a new first dimension.
    fn stacked(&self, joined: Value, len: usize, labels: Option<&Value>) -> Value {
        let margins = Slices::shaped_by_margins(Value::list([]), &self.array, &self.margins);
        let dim = [&[len], &margins.dim().unwrap_or_default()[..]].concat();
        let along_margins = (0..self.margins.len()).map(|at| margins.dimnames_at(at).into());
        let dimnames: Vec<Value> = std::iter::once(labels.into()).chain(along_margins).collect();
        let titles =
            margins.attr("dimnames").and_then(Value::names).map(|titles| [&[self.title(labels)], titles].concat());
        let labelled = titles.is_some() || dimnames.iter().any(|names| !names.is_null());
        joined.with_dim(&dim).with_attr("dimnames", labelled.then(|| Value::from(dimnames).with_names(titles)))
    }

    /// Named results as long as the slices take the title of the dimension that the slices run along.
    fn title(&self, labels: Option<&Value>) -> Text {
        let titles = self.array.attr("dimnames").and_then(Value::names).unwrap_or_default();
        let mut within = (0..titles.len()).filter(|at| !self.margins.contains(at));
        match (within.next(), within.next()) {
            (Some(only), None) if self.array.dimnames_at(only).map(Value::len) == labels.map(Value::len) => {
                titles[only].clone()
            }
            _ => Text::EMPTY,
        }
    }
}

declare!(
    builtin("apply", "X, MARGIN, FUN, ..., simplify = TRUE", apply)
        .lazy("...")
        .help("Applies a function to each row (1), column (2) or other slice.", "apply(matrix(1:6, 2), 1, max)")
);
fn apply(r: &Interp, args: &mut Args) -> Result {
    let cut = Cut::new(frame_as_matrix(r, args.take("X")?)?, args.value("MARGIN")?)?;
    let slice = Value::call("[", [Value::symbol("newX"), Value::Missing, Value::symbol("i")]);
    let applied = Applied::new(r, args, "FUN")?.written_as(slice);
    if cut.slices.count() == 0 {
        // One call on a slice of zeros tells the type of the empty result.
        let sample =
            applied.call(Value::new(Data::zeros(cut.array.type_of(), cut.slices.size()), cut.shape.clone()))?;
        return Ok(if sample.is_null() { sample } else { cut.by_slice(sample.view().recycle(0).into()) });
    }
    let mut results = Vec::with_capacity(check_length::<Value>(cut.slices.count() as f64)?);
    for at in 0..cut.slices.count() {
        results.push(applied.call(cut.slice(at))?);
    }
    let results = Value::from(results);
    let (items, first) = (results.items(), &results.items()[0]);
    if !args.flag("simplify")? || first.type_of() > Type::Text || items.iter().any(|item| item.len() != first.len()) {
        return Ok(cut.by_slice(results));
    }
    let joined = unlist(&results, false, false)?;
    let labels = first.names_value().filter(|names| items.iter().all(|item| item.names() == Some(names.strings())));
    let as_array = first.len() > 1 || cut.margins.len() > 1;
    let joined = if joined.is_factor() && as_array { joined.texts()?.into_owned().into() } else { joined };
    Ok(match first.len() {
        0 => joined,
        1 => cut.by_slice(joined),
        len => cut.stacked(joined, len, labels),
    })
}

declare!(
    builtin("asplit", "x, MARGIN, drop = FALSE", asplit)
        .help("The rows (1), columns (2) or other slices of an array, as a list.", "asplit(matrix(1:4, 2), 1)")
);
fn asplit(r: &Interp, args: &mut Args) -> Result {
    let mut cut = Cut::new(frame_as_matrix(r, args.take("x")?)?, args.value("MARGIN")?)?;
    let within: Vec<usize> =
        (0..cut.array.dim().unwrap_or_default().len()).filter(|at| !cut.margins.contains(at)).collect();
    if !args.flag("drop")? && !within.is_empty() {
        cut.shape = Slices::shaped_by_margins(Value::list([]), &cut.array, &within).attributes().clone();
    }
    Ok(Slices::shaped_by_margins((0..cut.slices.count()).map(|at| cut.slice(at)).collect(), &cut.array, &cut.margins))
}

declare!(
    builtin("sweep", "x, MARGIN, STATS, FUN = \"-\", check.margin = TRUE, ...", sweep)
        .help("Takes a statistic out of each row or column.", "m <- matrix(1:4, 2); sweep(m, 2, colMeans(m))")
);
fn sweep(r: &Interp, args: &mut Args) -> Result {
    let x = args.take("x")?;
    let Some(dim) = dim_of(r, &x)? else { bail!("'x' must be an array or a data frame") };
    let frame = Value::list([]).with_dim(&dim).with_attr("dimnames", x.attr("dimnames"));
    let margins = Slices::margins(&frame, args.value("MARGIN")?)?;
    let (slices, statistics) = (Slices::new(&dim, &margins), args.value("STATS")?);
    if args.flag("check.margin")? {
        check_margin(statistics, &margins.iter().map(|&at| dim[at]).collect::<Vec<_>>());
    }
    // The statistics are recycled along the margins first, and then along the other dimensions.
    let (count, len) = (slices.count(), statistics.len().max(1));
    let mut sources = vec![0; count * slices.size()];
    for slice in 0..count {
        match count % len {
            0 => slices.positions(slice).for_each(|cell| sources[cell] = slice % len),
            _ => slices.positions(slice).enumerate().for_each(|(at, cell)| sources[cell] = (slice + at * count) % len),
        }
    }
    let spread = Value::from(statistics.view().gather(&Positions::Each(sources))).with_dim(&dim);
    r.apply(&args.function("FUN")?, [x, spread].map(Arg::new).into_iter().chain(args.dots().iter().cloned()))
}

fn check_margin(statistics: &Value, extents: &[usize]) {
    let len = statistics.len();
    let beyond_one = |dim: &[usize]| dim.iter().copied().filter(|&extent| extent > 1).collect::<Vec<_>>();
    let blocks: Vec<usize> = (0..=extents.len()).map(|count| extents[..count].iter().product()).collect();
    if len > blocks[extents.len()] {
        warn("STATS is longer than the extent of 'dim(x)[MARGIN]'");
    } else if let Some(dim) = statistics.dim() {
        if beyond_one(&dim) != beyond_one(extents) {
            warn("length(STATS) or dim(STATS) do not match dim(x)[MARGIN]");
        }
    } else if len > 1 && !blocks.windows(2).any(|pair| len.is_multiple_of(pair[0]) && pair[1].is_multiple_of(len)) {
        warn("STATS does not recycle exactly across MARGIN");
    }
}
