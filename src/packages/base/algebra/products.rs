//! `%*%`, `crossprod` and `tcrossprod`.

use crate::eval::prelude::*;
use crate::numeric::linalg::{Factor, View as MatrixView, gram, product};
use crate::packages::base::matrices::Transposition;

declare!(
    builtin("%*%", "x, y", |r, args| match args.value("y")? {
        y if y.is_object()
            && let Some(method) = r.method_for("%*%", y) =>
            r.apply(&method, args![args.value("x")?, y]),
        y => multiply(Side::plain(args.value("x")?), Side::plain(y)),
    })
    .generic()
    .help("The matrix product.", "matrix(1:4, 2) %*% c(1, 1)"),
    builtin("crossprod", "x, y = NULL", |_, args| {
        let x = args.value("x")?;
        multiply(Side::transposed(x), Side::plain(args.optional("y")?.unwrap_or(x)))
    })
    .help("t(x) %*% y, faster.", "crossprod(matrix(1:6, 3))"),
    builtin("tcrossprod", "x, y = NULL", |_, args| {
        let x = args.value("x")?;
        multiply(Side::plain(x), Side::transposed(args.optional("y")?.unwrap_or(x)))
    })
    .help("x %*% t(y), faster.", "tcrossprod(1:3)"),
);

/// An operand, with the shape that it has in the product.
#[derive(Clone, Copy)]
struct Side<'a> {
    value: &'a Value,
    transposed: bool,
    rows: usize,
    columns: usize,
}

impl<'a> Side<'a> {
    #[inline(always)]
    fn plain(value: &'a Value) -> Self {
        let (rows, columns) = value.matrix_dim().unwrap_or((value.len(), 1));
        Side { value, transposed: false, rows, columns }
    }

    fn transposed(value: &'a Value) -> Self {
        Side { transposed: true, ..Side::plain(value).turned() }
    }

    /// A vector as a row instead of a column, or the reverse.
    fn turned(self) -> Self {
        Side { rows: self.columns, columns: self.rows, ..self }
    }

    /// The same operand, from the cells of the matrix that it is the transpose of, if there is one.
    fn reading(self, original: &'a Option<Value>) -> Self {
        original.as_ref().map_or(self, |value| Side { value, transposed: !self.transposed, ..self })
    }

    fn factor<'b>(self, cells: &'b [f64]) -> Factor<'b> {
        if self.transposed {
            MatrixView::new(cells, self.columns, self.rows).t()
        } else {
            MatrixView::new(cells, self.rows, self.columns).into()
        }
    }

    /// The names and title of the dimension that survives: 0 for the left operand and 1 for the right.
    fn labels(self, outer: usize) -> (Option<&'a Value>, Option<&'a Text>) {
        let along = if self.transposed { 1 - outer } else { outer };
        let Some(dimnames) = self.value.attr("dimnames") else { return (None, None) };
        let along = match dimnames.len() {
            2 => along,
            // A one-way table keeps its names if it is not summed over.
            1 if [self.rows, self.columns][outer] == self.value.len() => 0,
            _ => return (None, None),
        };
        (self.value.dimnames_at(along), dimnames.names().map(|titles| &titles[along]))
    }

    fn described(self) -> String {
        if self.value.is_matrix() {
            format!("{} x {}", self.rows, self.columns)
        } else {
            format!("a vector of {}", self.value.len())
        }
    }
}

/// Takes a vector as a row or as a column, whichever conforms.
#[inline(always)]
fn conformed<'a>(left: Side<'a>, right: Side<'a>) -> Result<(Side<'a>, Side<'a>)> {
    let (left, right) = match (left.value.is_matrix(), right.value.is_matrix()) {
        (false, false) if right.transposed => (left, right),
        (false, false) => {
            let row = if left.transposed { left } else { left.turned() };
            (row, if row.columns == 1 { right.turned() } else { right })
        }
        (false, true) if left.columns != right.rows && !left.transposed => (left.turned(), right),
        (true, false) if left.columns != right.rows && !right.transposed => (left, right.turned()),
        _ => (left, right),
    };
    if left.columns != right.rows {
        let hint = format!("the left side is {} and the right side is {}", left.described(), right.described());
        return Err(Error::new("non-conformable arguments").with_hint(hint));
    }
    Ok((left, right))
}

fn multiply(left: Side, right: Side) -> Result {
    for side in [left.value, right.value] {
        if !(Type::Logical..=Type::Complex).contains(&side.type_of()) || side.is_factor() {
            let hint = side.is_data_frame().then(|| "a data frame is not a matrix: use as.matrix() on it".to_string());
            return Err(Error::new("requires numeric/complex matrix/vector arguments").with_hint(hint));
        }
    }
    let (left, right) = conformed(left, right)?;
    check_length::<f64>(left.rows as f64 * right.columns as f64)?;
    let result = match left.value.type_of().max(right.value.type_of()) {
        Type::Complex => Value::matrix(complex_product(left, right)?, left.rows, right.columns),
        _ => Value::of_reals(real_product(left, right)?, Attributes::of_matrix(left.rows, right.columns)),
    };
    let ((row_names, row_title), (column_names, column_title)) = (left.labels(0), right.labels(1));
    if row_names.is_none() && column_names.is_none() {
        return Ok(result);
    }
    let titles =
        row_title.or(column_title).map(|_| [row_title, column_title].map(|title| title.cloned().unwrap_or_default()));
    Ok(result.with_attr("dimnames", Value::list([row_names.into(), column_names.into()]).with_names(titles)))
}

fn real_product(left: Side, right: Side) -> Result<Vec<f64>> {
    let originals = [left, right].map(|side| Transposition::behind(side.value));
    let (left, right) = (left.reading(&originals[0]), right.reading(&originals[1]));
    let (a, b) = (left.value.reals()?, right.value.reals()?);
    let symmetric = std::ptr::eq(&*a, &*b) && left.transposed != right.transposed && left.rows == right.columns;
    let result = if symmetric { gram(right.factor(&b)) } else { product(left.factor(&a), right.factor(&b)) };
    Ok(result.data.into())
}

fn complex_product(left: Side, right: Side) -> Result<Vec<Complex>> {
    let parts =
        |side: Side| Ok::<(Vec<f64>, Vec<f64>), Error>(side.value.complexes()?.iter().map(|z| (z.re, z.im)).unzip());
    let ((a, b), (c, d)) = (parts(left)?, parts(right)?);
    let times = |x: &[f64], y: &[f64]| product(left.factor(x), right.factor(y));
    let (real, imaginary) = (times(&a, &c) - times(&b, &d), times(&a, &d) + times(&b, &c));
    Ok(real.iter().zip(&imaginary).map(|(&re, &im)| Complex::new(re, im)).collect())
}
