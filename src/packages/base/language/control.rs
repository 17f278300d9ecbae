//! Control flow. Compiled code has its own nodes for the syntax; these serve `do.call("if", ...)` and the like.

use crate::eval::prelude::*;

const fn syntax(name: &'static str) -> Declaration {
    builtin(name, "...", run_as_syntax).lazy("...").transparent()
}

declare!(
    syntax("if").help("Chooses between two expressions.", "if (1 < 2) 'yes' else 'no'"),
    syntax("for").also("while repeat break next").help("Loops.", "for (i in 1:5) { if (i == 3) break; print(i) }"),
    syntax("{").also("(").help("Groups expressions.", "{ x <- 2; (x + 1) * 3 }"),
    syntax("<-").also("= <<-").help("Assigns; `<<-` assigns in an enclosing environment.", "x <- 1:3; x[2] <- 9; x"),
    syntax("&&").also("||").help("And, or, of single values; stops once the answer is known.", "FALSE && stop()"),
    syntax("function").also("return").help("Makes a function; leaves one.", "f <- function(x) return(x^2); f(3)"),
);
fn run_as_syntax(r: &Interp, args: &mut Args) -> Result {
    let parts = args.dots().iter().map(|arg| Tagged::unnamed(arg.expr())).collect();
    r.eval_syntax(Call::new(Value::symbol(args.name()), parts), args.caller())
}

declare!(
    builtin("switch", "EXPR, ...", switch)
        .lazy("...")
        .transparent()
        .help("Chooses an alternative by name or number.", "switch('b', a = 1, b = , c = 3, 0)")
);
fn switch(r: &Interp, args: &mut Args) -> Result {
    let (key, alternatives) = (args.value("EXPR")?, args.dots());
    if key.len() != 1 || !key.is_atomic() {
        bail!("EXPR must be a length 1 vector");
    } else if key.is_factor() {
        warn("EXPR is a \"factor\", treated as integer.\n Consider using 'switch(as.character(*), ...)' instead.");
    }
    let chosen = match key.strings() {
        [name] => {
            let mut from_match =
                alternatives.iter().skip_while(|arg| arg.name.is_none() || arg.label() != name.as_str()).peekable();
            match from_match.peek() {
                Some(_) => from_match.find(|arg| !arg.value.is_missing()),
                None => alternatives.iter().find(|arg| arg.name.is_none() && !arg.value.is_missing()),
            }
        }
        _ => key.as_real().filter(|&number| number >= 1.0).and_then(|number| alternatives.get(number as usize - 1)),
    };
    match chosen {
        Some(arg) if arg.value.is_missing() => bail!("empty alternative in numeric switch"),
        Some(arg) => r.force(&arg.value),
        None => args.invisibly(Value::Null),
    }
}

declare!(
    builtin("invisible", "x = NULL", |_, args| args.take("x"))
        .invisible()
        .help("A value that is not printed.", "invisible(1)"),
    builtin("identity", "x", |_, args| args.take("x")).also("force").help("Its argument, evaluated.", "identity(1:3)"),
    builtin("%||%", "x, y", |_, args| args.value(if args.value("x")?.is_null() { "y" } else { "x" }).cloned())
        .lazy("y")
        .help("x unless it is NULL, else y.", "NULL %||% 2"),
    builtin("withVisible", "x", with_visible)
        .lazy("x")
        .help("A value and whether it prints.", "withVisible(invisible(1))"),
);
fn with_visible(r: &Interp, args: &mut Args) -> Result {
    Ok(Record::new().with("value", args.value("x")?).with("visible", r.is_visible()).build())
}
