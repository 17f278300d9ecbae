//! `View`, `edit` and `fix`. There is no window to open, so they show the start of the table on standard error.

use crate::eval::prelude::*;

const ROWS_SHOWN: usize = 20;

declare!(
    builtin("View", "x, title", |r, args| show(r, args, "x").map(|()| Value::Null))
        .invisible()
        .help("Shows the first rows of a table.", "View(cars)"),
    builtin("fix", "x, ...", |r, args| unedited(r, args, "x"))
        .invisible()
        .help("Shows a value; there is no editor.", "fix(cars)"),
    builtin("edit", "name = NULL, ...", |r, args| unedited(r, args, "name"))
        .help("Shows a value and returns it unchanged; there is no editor.", "same <- edit(cars)"),
);
fn unedited(r: &Interp, args: &mut Args, name: &str) -> Result {
    show(r, args, name)?;
    r.note(format!("{}() has no editor here, so the value is unchanged", args.name()));
    args.take(name)
}

fn show(r: &Interp, args: &Args, name: &str) -> Result<()> {
    let x = args.value(name)?;
    let text = if x.is_data_frame() || x.is_atomic() {
        let text = r.capture(|| r.print(&r.call("head", args![x, ROWS_SHOWN])?))?;
        if x.nrow() > ROWS_SHOWN { format!("{text}... and {} more rows\n", x.nrow() - ROWS_SHOWN) } else { text }
    } else {
        r.capture(|| r.call("str", args![x, "max.level" => 1]))?
    };
    r.write_error(text);
    Ok(())
}
