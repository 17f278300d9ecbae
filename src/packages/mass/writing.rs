//! `write.matrix`.

use crate::eval::prelude::*;
use crate::packages::base::io::write_text;

declare!(
    builtin("write.matrix", r#"x, file = "", sep = " ""#, write_matrix)
        .invisible()
        .help("Writes a matrix in columns of equal width.", "write.matrix(head(cars))")
);
fn write_matrix(r: &Interp, args: &mut Args) -> Result {
    let (x, separator) = (r.call("as.matrix", args![args.value("x")?])?, args.text("sep")?);
    let cells = r.call("format", args![r.call("t", args![&x])?])?;
    let lines = x.dimnames_at(1).map(Value::strings).into_iter().chain(cells.strings().chunks(x.ncol().max(1)));
    let text: String =
        lines.map(|line| line.iter().map(Text::as_str).collect::<Vec<_>>().join(separator) + "\n").collect();
    write_text(r, args.value("file")?, &text, false).map(|_| Value::Null)
}
