//! `layout`: figures of unequal size on one page.

use super::Options;
use super::brushes::draw;
use crate::canvas::{Anchor, Clipping, Colour, Extent, Label, Layout};
use crate::eval::prelude::*;
use crate::packages::grdevices::{new_figure, with_canvas};

declare!(
    builtin("layout", "mat, widths = 1, heights = 1, respect = FALSE", layout)
        .invisible()
        .help("Divides the page as a matrix of figure numbers says.", "layout(matrix(c(1, 1, 2, 3), 2)); layout(1)"),
    builtin("lcm", "x", |r, args| r.call("paste", args![args.value("x")?, "cm"]))
        .help("A length in centimetres, for layout.", "lcm(5)"),
    builtin("layout.show", "n = 1", show).invisible().help("Outlines and numbers the next figures.", "layout.show(1)"),
);
fn layout(r: &Interp, args: &mut Args) -> Result {
    let table = args.value("mat")?;
    let cells: Vec<usize> = table.integers()?.iter().map(|&figure| figure.max(0) as usize).collect();
    let (rows, columns) = table.matrix_dim().unwrap_or((cells.len(), 1));
    let (widths, heights) = (extents(args, "widths", columns)?, extents(args, "heights", rows)?);
    let layout = Layout { widths, heights, cells, respect: args.reals("respect")?.iter().any(|&flag| flag != 0.0) };
    let figures = layout.figures();
    if figures == 0 || !(1..=figures).all(|figure| layout.cells.contains(&figure)) {
        bail!("layout matrix must contain at least one reference\nto each of the values {{1 ... {figures}}}");
    }
    with_canvas(r, |canvas| canvas.set_layout(layout))?;
    Ok(figures.into())
}

fn extents(args: &Args, name: &str, count: usize) -> Result<Vec<Extent>> {
    let read = |text: &Text| match text.strip_suffix("cm") {
        Some(length) => length.trim().parse().map(|centimetres: f64| Extent::Inches(centimetres / 2.54)),
        None => text.parse().map(Extent::Relative),
    };
    let given = args.value(name)?.texts()?;
    let extents: Result<_, _> =
        given.iter().map(read).chain(std::iter::repeat(Ok(Extent::Relative(1.0)))).take(count).collect();
    extents.map_err(|_| Error::new(format!("invalid '{name}' argument")))
}

fn show(r: &Interp, args: &mut Args) -> Result {
    super::with_par(r, args!["oma" => [2.1; 4], "mar" => [0.0; 4]], || {
        for figure in 1..=args.repetitions("n")? {
            crate::numeric::check_interrupt()?;
            new_figure(r)?;
            draw(r, &Options::default(), |canvas, brushes| {
                let (region, lettering) = (canvas.regions.figure, canvas.lettering(canvas.style.text()));
                canvas.unclipped(Clipping::Device, |canvas| {
                    canvas.polygon(&region.corners(), Colour::CLEAR, brushes.pen(0))
                });
                canvas.text(&Label::Plain(figure.to_string()), region.at(0.5, 0.5), Anchor::CENTRE, &lettering);
            })?;
        }
        Ok(Value::Null)
    })
}
