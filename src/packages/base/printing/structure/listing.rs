//! `ls.str`: the structure of each variable.

use crate::eval::prelude::*;

declare!(
    builtin("ls.str", "pos = -1, name, envir, all.names = FALSE, pattern, mode = \"any\"", list_structures)
        .help("The variables of an environment, printed with their structure.", "x <- 1:3; ls.str()"),
    builtin("lsf.str", "pos = -1, envir, all.names = FALSE, pattern, mode = \"function\"", list_structures)
        .help("The functions of an environment, printed with their parameters.", "f <- function(x, n) x^n; lsf.str()"),
    builtin("print.ls_str", "x, max.level = 1, give.attr = FALSE, ...", print_structures).invisible(),
);
fn list_structures(r: &Interp, args: &mut Args) -> Result {
    let env = match ["envir", "name", "pos"].into_iter().find_map(|name| args.given(name)) {
        Some(place) if place.as_real() != Some(-1.0) => r.call("as.environment", args![place])?,
        _ => args.caller().clone().into(),
    };
    let mut request = args!["envir" => &env, "all.names" => args.flag("all.names")?];
    request.extend(args.given("pattern").map(|pattern| Arg::named("pattern", pattern)));
    let (mode, mut names) = (args.text("mode")?, Vec::new());
    for name in r.call("ls", request)?.strings() {
        if mode == "any" || r.call("get", args![name, "envir" => &env])?.type_of().mode() == mode {
            names.push(name.clone());
        }
    }
    Ok(Value::from(names).with_attr("envir", env).with_attr("mode", mode).with_class("ls_str"))
}

fn print_structures(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("x")?;
    for name in x.strings() {
        out!(r, "{name} : ");
        let value = r.call("get", args![name, "envir" => x.attr("envir")])?;
        let request = args![value, "max.level" => args.value("max.level")?, "give.attr" => args.value("give.attr")?];
        r.call("str", [&request, args.dots()].concat())?;
    }
    args.take("x")
}
