//! Titles and other text in the margins.

use super::Options;
use super::axes::side;
use super::brushes::{Brushes, cycled, draw};
use super::plotmath::labels;
use crate::canvas::{Anchor, Canvas, Clipping, Label, MarginPlace, Role, Side};
use crate::eval::prelude::*;

/// Writes whichever of `main`, `sub`, `xlab` and `ylab` are given.
pub fn titles(r: &Interp, options: &Options) -> Result<()> {
    for name in ["main", "sub", "xlab", "ylab"] {
        let Some(mut title) = options.get(name) else { continue };
        // A title may be a list of its text and its own cex, col and font.
        let mut own = Vec::new();
        if title.type_of() == Type::List {
            own = Arg::from_list(title);
            title = own.iter().find(|arg| arg.name.is_none()).map_or(&Value::Null, |arg| &arg.value);
        }
        let label = labels(r, title)?.into_iter().flatten().reduce(|above, below| match (above, below) {
            (Label::Plain(above), Label::Plain(below)) => Label::Plain(format!("{above}\n{below}")),
            (first, _) => first,
        });
        let own = Brushes::new(r, &own.into())?;
        draw(r, options, |canvas, _| label.iter().for_each(|label| write_title(canvas, name, label, &own, options)))?;
    }
    Ok(())
}

fn write_title(canvas: &mut Canvas, name: &str, label: &Label, own: &Brushes, options: &Options) {
    let (style, outer, line) = (canvas.style, options.flag("outer", false), canvas.regions.line());
    let (side, usual_line, role) = match name {
        "sub" => (Side::Bottom, style.axis_lines[0] + 1.0, style.sub),
        "xlab" => (Side::Bottom, style.axis_lines[0], style.label),
        "ylab" => (Side::Left, style.axis_lines[0], style.label),
        _ => (Side::Top, f64::NAN, style.main),
    };
    let (share, role) = (style.justification, own.role(0, role));
    if side != Side::Top {
        let line = options.real("line", usual_line);
        return canvas.margin_text(
            label,
            MarginPlace { side, line, share, outer, parallel: true, justification: [share, 0.0] },
            role,
        );
    }
    let regions = &canvas.regions;
    let (region, margins) =
        if outer { (regions.inner, regions.outer_margins) } else { (regions.plot, regions.margins) };
    let given = options.real("line", f64::NAN);
    let (height, across) = if given.is_nan() { (margins.inches(line)[2] / 2.0, 0.5) } else { (given * line, 0.0) };
    let (place, lettering) = (side.point(region, share, height), canvas.lettering(role));
    let clipping = if outer { Clipping::Device } else { Clipping::Figure };
    canvas.unclipped(clipping, |canvas| canvas.text(label, place, Anchor::new(share, across), &lettering));
}

declare!(
    builtin("title", "main = NULL, sub = NULL, xlab = NULL, ylab = NULL, line = NA, outer = FALSE, ...", |r, args| {
        titles(r, &Options::checked(args)).map(|()| Value::Null)
    })
    .invisible()
    .help("Adds titles to a plot.", "plot(cars); title(\"Stopping distance\")"),
    builtin(
        "mtext",
        "text, side = 3, line = 0, outer = FALSE, at = NA, adj = NA, padj = NA, cex = NA, col = NA, font = NA, ...",
        mtext
    )
    .invisible()
    .help("Writes in the margins.", "plot(cars); mtext(\"1920s\", side = 4)"),
);
fn mtext(r: &Interp, args: &mut Args) -> Result {
    let (words, mut options) = (labels(r, args.value("text")?)?, Options::checked(args).without("adj"));
    if words.is_empty() {
        bail!("zero-length 'text' specified");
    }
    if options.get("col").is_some_and(|colour| colour.len() == 1 && colour.view().is_na_at(0)) {
        options = options.without("col");
    }
    let sides = args.reals("side")?.iter().map(|&number| side(number)).collect::<Result<Vec<_>>>()?;
    let settings = ["line", "outer", "at", "adj", "padj"]
        .iter()
        .map(|name| args.value(name)?.reals())
        .collect::<Result<Vec<_>>>()?;
    let count = settings.iter().map(|numbers| numbers.len()).fold(words.len().max(sides.len()), usize::max);
    draw(r, &options, |canvas, brushes| {
        for (at, word) in words.iter().cycle().take(count).enumerate() {
            let (Some(word), Some(side)) = (word, cycled(&sides, at)) else { continue };
            let [line, outer, place, along, across] =
                [0, 1, 2, 3, 4].map(|setting| cycled(&settings[setting], at).unwrap_or(f64::NAN));
            let (outer, parallel) = (outer > 0.0, side.is_parallel(canvas.style.label_direction));
            let share = match place.is_finite() {
                true if outer => place,
                true => canvas.scales[side.direction()].share(place),
                false if parallel && along.is_finite() => along,
                false => 0.5,
            };
            // Here `cex` is absolute: it does not shrink with the figures of a page.
            let role = brushes.role(at, canvas.style.text());
            let role = Role { size: role.size / canvas.style.magnification, ..role };
            canvas.margin_text(
                word,
                MarginPlace { side, line, share, outer, parallel, justification: [along, across] },
                role,
            );
        }
        Value::Null
    })
}
