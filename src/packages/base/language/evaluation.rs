//! Parsing and evaluating code.

use std::rc::Rc;

use super::call_stack::parent_frame;
use crate::eval::prelude::*;
use crate::packages::base::io::read_text;
use crate::value::{Source, note_survivor};

/// Where `eval(expr, data)` works: an environment, a list's components in front of `enclosing`, or a frame by number.
pub fn evaluation_env(r: &Interp, data: &Value, enclosing: &Env) -> Result<Env> {
    match data {
        Value::Env(env) => Ok(env.clone()),
        _ if data.is_list() || data.is_null() => Ok(Env::from_list(data, enclosing)),
        _ if data.is_numeric() && data.len() == 1 => match data.as_real().unwrap_or(0.0) {
            ..0.0 => Ok(enclosing.clone()),
            number => Ok(r
                .frames()
                .into_iter()
                .nth((number as usize).wrapping_sub(1))
                .map_or_else(Env::global, |frame| frame.env)),
        },
        _ if data.is_numeric() => bail!("numeric 'envir' arg not of length one"),
        _ => bail!("invalid 'envir' argument of type '{}'", data.type_of().name()),
    }
}

/// Evaluates code, or each part of an expression vector.
fn evaluate(r: &Interp, code: &Value, data: &Value, enclosing: &Env) -> Result {
    let env = evaluation_env(r, data, enclosing)?;
    let parts = if code.type_of() == Type::Expression { code.items() } else { std::slice::from_ref(code) };
    let result = parts.iter().try_fold(Value::Null, |_, part| r.eval_returning(part, &env));
    if data.is_list() && !env.is_reusable() {
        note_survivor(&env);
    } else if data.is_list() {
        env.clear();
    }
    result
}

declare!(
    builtin("eval", "expr, envir = parent.frame(), enclos = parent.frame()", eval)
        .transparent()
        .help("Evaluates code.", "eval(quote(a + 1), list(a = 2))"),
    builtin("evalq", "expr, envir = parent.frame(), enclos = parent.frame()", eval)
        .lazy("expr")
        .transparent()
        .help("Evaluates its argument elsewhere.", "evalq(a + 1, list(a = 2))"),
    builtin("eval.parent", "expr, n = 1", |r, args| {
        let env = parent_frame(r, args.caller(), args.count("n")?);
        evaluate(r, args.value("expr")?, &env.clone().into(), &env)
    })
    .transparent()
    .help("Evaluates code where the running function was called.", "eval.parent(quote(1 + 1))"),
    builtin("local", "expr, envir = new.env()", |r, args| {
        evaluate(r, &args.expr("expr"), args.given("envir").unwrap_or(&Value::list([])), args.caller())
    })
    .lazy("expr")
    .transparent()
    .help("Evaluates code with variables of its own.", "local({ a <- 2; a^2 })"),
    builtin("with", "data, expr, ...", |r, args| evaluate(r, &args.expr("expr"), args.value("data")?, args.caller()))
        .generic()
        .lazy("expr ...")
        .transparent()
        .help("Evaluates code with a table's columns as variables.", "with(cars, cor(speed, dist))"),
);
fn eval(r: &Interp, args: &mut Args) -> Result {
    let code = if args.name() == "evalq" { args.expr("expr") } else { args.take("expr")? };
    let enclosing = args.value("enclos")?.as_env().cloned().unwrap_or_else(Env::base);
    let data = args.value("envir")?;
    r.in_context(args.call().clone(), &|| evaluate(r, &code, data, &enclosing))
}

/// The commands in R text. With a name, they remember their place in it.
pub fn parse_code(text: String, name: Option<&str>) -> Result<Vec<Value>> {
    let source = Rc::new(Source { name: name.unwrap_or("<text>").into(), text });
    match crate::syntax::parse(&source.text) {
        Ok(commands) => commands.iter().map(|command| Value::from_syntax(command, name.and(Some(&source)))).collect(),
        Err(error) => {
            let before = &source.text[..error.span.range().start];
            let (line, column) =
                (before.matches('\n').count() + 1, before.chars().rev().take_while(|&c| c != '\n').count() + 1);
            Err(Error::new(format!("{}:{line}:{column}: {}", source.name, error.message)).with_hint(error.hint))
        }
    }
}

declare!(
    builtin("parse", "file = \"\", n = NULL, text = NULL, prompt = \"?\", keep.source = FALSE, srcfile = NULL, encoding = \"unknown\"", parse)
        .help("Text as code.", "eval(parse(text = '1 + 2'))"),
    builtin("str2expression", "text", parse).help("Text as an expression vector.", "str2expression(c('a', 'b + 1'))"),
    builtin("str2lang", "s", |_, args| match &parse_code(args.text("s")?.into(), None)?[..] {
        [only] => Ok(only.clone()),
        several => bail!("parsing result not of length one, but {}", several.len()),
    })
    .help("A string as one call or name.", "str2lang('y ~ x')"),
);
fn parse(r: &Interp, args: &mut Args) -> Result {
    let text = match args.optional("text")? {
        Some(lines) => lines.texts()?.iter().map(Text::as_str).collect::<Vec<_>>().join("\n"),
        None => read_text(r, args.value("file")?)?,
    };
    let mut commands = parse_code(text, None)?;
    commands.truncate(
        args.optional("n")?.and_then(Value::as_real).filter(|&n| n >= 0.0).map_or(usize::MAX, |n| n as usize),
    );
    Ok(Data::Expression(commands).into())
}

declare!(
    builtin(
        "source",
        "file, local = FALSE, echo = FALSE, print.eval = echo, exprs, spaced = TRUE, verbose = FALSE, prompt.echo = getOption(\"prompt\"), \
         max.deparse.length = 150, width.cutoff = 60L, chdir = FALSE, encoding = \"\", keep.source = FALSE",
        source
    )
    .lacks("verbose")
    .invisible()
    .help("Runs a script.", "path <- tempfile(); writeLines('a <- 1', path); source(path); a")
);
fn source(r: &Interp, args: &mut Args) -> Result {
    let commands = match args.given("exprs") {
        Some(exprs) => exprs.coerce(Type::Expression)?.items().to_vec(),
        None => parse_code(
            read_text(r, args.value("file")?)?,
            Some(args.value("file")?.as_str().unwrap_or("<connection>")),
        )?,
    };
    let env = match args.value("local")? {
        Value::Env(env) => env.clone(),
        _ if args.flag("local")? => args.caller().clone(),
        _ => Env::global(),
    };
    let folder = args.given("file").and_then(Value::as_str).and_then(|path| std::path::Path::new(path).parent());
    let home = std::env::current_dir()?;
    let folder = folder.filter(|folder| args.value("chdir").is_ok_and(Value::is_true) && folder.is_dir());
    folder.map_or(Ok(()), std::env::set_current_dir)?;
    let result = commands.iter().try_fold(Value::Null, |_, command| source_one(r, command, &env, args));
    folder.map_or(Ok(()), |_| std::env::set_current_dir(home))?;
    result
}

fn source_one(r: &Interp, command: &Value, env: &Env, args: &Args) -> Result {
    if args.flag("echo")? {
        let code = format!("{}{}", args.text("prompt.echo")?, crate::format::deparse(command).replace('\n', "\n+ "));
        let shown = crate::format::truncated(&code, args.real("max.deparse.length")? as usize);
        let (space, cut) = (
            if args.flag("spaced")? { "\n" } else { "" },
            if shown.len() < code.len() { " .... [TRUNCATED] " } else { "" },
        );
        outln!(r, "{space}{shown}{cut}");
    }
    let (value, visible) = (r.eval_returning(command, env)?, r.is_visible());
    if visible && args.flag("print.eval")? {
        r.call("print", args![&value])?;
    }
    Ok(Record::new().with("value", value).with("visible", visible).build())
}
