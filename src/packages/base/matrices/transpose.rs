//! Exchanging and dropping dimensions.

use std::cell::RefCell;
use std::rc::Rc;

use super::Slices;
use super::slices::positions_along;
use crate::eval::prelude::*;
use crate::numeric::linalg::transpose_values;
use crate::value::map_view;

declare!(
    builtin("t", "x", |_, args| transposed(args.value("x")?)).generic().help("The transpose.", "t(matrix(1:6, 2))"),
    builtin("aperm", "a, perm = NULL, resize = TRUE, keep.class = TRUE, ...", aperm)
        .generic()
        .help("An array with its dimensions in another order.", "dim(aperm(array(1:24, 2:4), c(2, 1, 3)))"),
    builtin("drop", "x", drop_dimensions).help("Removes the dimensions of extent one.", "drop(matrix(1:3, 1))"),
);

/// A large matrix is transposed only when its cells are read, as `t(X) %*% y` never needs them.
pub struct Transposition(RefCell<Value>);

impl Transposition {
    const FEWEST_CELLS: usize = 1024;

    /// The matrix whose transpose `x` is, while that is still to be made.
    pub fn behind(x: &Value) -> Option<Value> {
        let original = x.source::<Transposition>()?.0.borrow();
        let (rows, columns) = original.matrix_dim()?;
        (x.matrix_dim() == Some((columns, rows))).then(|| original.clone())
    }

    fn carry_out(&self) -> Data {
        let original = self.0.take();
        map_view!(original.view(), |cells| transpose_values(cells, original.nrow(), original.ncol()))
    }
}

fn is_shape(name: &str) -> bool {
    matches!(name, "dim" | "dimnames" | "names")
}

fn transposed(x: &Value) -> Result {
    let (rows, columns) = match x.dim().as_deref() {
        Some(&[rows, columns]) => (rows, columns),
        None | Some([_]) if x.type_of().is_vector() => (x.len(), 1),
        _ => bail!("argument is not a matrix"),
    };
    let mut attributes = Attributes::of_matrix(columns, rows);
    let labels = x.attr("dimnames").cloned().or_else(|| x.attr("names").map(|names| Value::list([names.clone()])));
    if let Some(labels) = labels {
        let mut swapped = labels.select(&Positions::Each(vec![1, 0]));
        if let (Some([title]), 1) = (labels.names(), labels.len()) {
            swapped.set_attr("names", [Text::EMPTY, title.clone()]);
        }
        attributes.set("dimnames", swapped);
    }
    x.attributes()
        .iter()
        .filter(|(name, _)| !is_shape(name))
        .for_each(|(name, value)| attributes.set(name, value.clone()));
    if rows == 1 || columns == 1 {
        return Ok(x.clone().with_attributes(attributes));
    }
    if x.type_of() == Type::Real && x.len() >= Transposition::FEWEST_CELLS && x.source::<Transposition>().is_none() {
        let source = Rc::new(Transposition(RefCell::new(x.clone())));
        return Ok(Value::derived(Type::Real, x.len(), source, Transposition::carry_out).with_attributes(attributes));
    }
    Ok(Value::new(map_view!(x.view(), |cells| transpose_values(cells, rows, columns)), attributes))
}

/// R's `aperm`, for an `order` of all the array's dimensions, counting from zero.
pub fn permuted(array: &Value, order: &[usize]) -> Value {
    let sources = positions_along(&array.dim().unwrap_or_default(), order.iter().copied());
    Slices::shaped_by_margins(array.view().gather(&sources.into()).into(), array, order)
}

fn aperm(_: &Interp, args: &mut Args) -> Result {
    let array = args.value("a")?;
    let Some(dim) = array.dim() else { bail!("invalid first argument, must be an array") };
    let order = match args.optional("perm")? {
        None => (0..dim.len()).rev().collect(),
        Some(order) if order.len() != dim.len() => {
            bail!("'perm' is of wrong length {} (!= {})", order.len(), dim.len())
        }
        Some(order) => Slices::margins(array, order)
            .ok()
            .filter(|order| order.len() == dim.len())
            .ok_or_else(|| Error::new("invalid 'perm' argument"))?,
    };
    let result = permuted(array, &order);
    let result = if args.flag("resize")? { result } else { result.without_attributes().with_dim(&dim) };
    let keep_class = array.inherits("table") && args.flag("keep.class")?;
    Ok(result.with_class(array.attr("class").filter(|_| keep_class)))
}

fn drop_dimensions(_: &Interp, args: &mut Args) -> Result {
    let x = args.take("x")?;
    let Some(dim) = x.dim().filter(|dim| dim.contains(&1)) else { return Ok(x) };
    let kept: Vec<usize> = (0..dim.len()).filter(|&along| dim[along] != 1).collect();
    let bare = x.clone().with_attributes(x.attributes().filtered(|name| !is_shape(name)));
    let mut labelled = (0..dim.len()).filter_map(|along| x.dimnames_at(along));
    Ok(match kept[..] {
        [] => bare.with_names(labelled.next().filter(|_| labelled.next().is_none())),
        [only] => bare.with_names(x.dimnames_at(only)),
        _ => Slices::shaped_by_margins(bare, &x, &kept),
    })
}
