//! Giving errors, warnings and messages.

use crate::eval::prelude::*;
use crate::eval::{Warning, simple_condition};
use crate::value::Fault;

/// The one condition that was passed, or a simple one from the pasted arguments.
fn condition_of(r: &Interp, args: &Args, kind: &str, call: Value, ending: &str) -> Result {
    let mut message = String::new();
    for arg in args.dots() {
        if arg.value.inherits("condition") {
            return Ok(arg.value.clone());
        }
        message.extend(r.call("as.character", args![&arg.value])?.strings().iter().map(Text::as_str));
    }
    Ok(simple_condition(kind, message + ending, call))
}

fn blamed_call(r: &Interp, args: &Args) -> Result {
    Ok(if args.flag("call.")? { r.current_call() } else { Value::Null })
}

pub(super) fn message_of(r: &Interp, condition: &Value) -> Result<String> {
    Ok(r.call("conditionMessage", args![condition])?.as_str().unwrap_or("").into())
}

fn raise(r: &Interp, condition: &Value) -> Result {
    let (message, call) = (message_of(r, condition)?, condition.field("call").into());
    Err(r.raise(condition, Fault { message, call, ..Fault::default() }))
}

declare!(
    builtin("stop", "..., call. = TRUE, domain = NULL", |r, args| raise(
        r,
        &condition_of(r, args, "error", blamed_call(r, args)?, "")?
    ))
    .help("Gives an error.", "try(stop('no data'), silent = TRUE)"),
    builtin("warning", "..., call. = TRUE, immediate. = FALSE, noBreaks. = FALSE, domain = NULL", warning)
        .invisible()
        .help("Gives a warning.", "tryCatch(warning('careful'), warning = conditionMessage)"),
    builtin("message", "..., domain = NULL, appendLF = TRUE", message)
        .also("packageStartupMessage")
        .invisible()
        .help("Writes to standard error.", "message('done')"),
    builtin("signalCondition", "cond, call = NULL", |r, args| r.signal(args.value("cond")?).map(|()| Value::Null))
        .help("Offers a condition to the handlers.", "signalCondition(simpleCondition('hello'))"),
    builtin("warnings", "...", |r, args| {
        r.write_error(Warning::list(&r.last_warnings()));
        args.invisibly(Value::Null)
    })
    .help("Shows the last command's warnings.", "warnings()"),
);
fn warning(r: &Interp, args: &mut Args) -> Result {
    let condition = condition_of(r, args, "warning", blamed_call(r, args)?, "")?;
    r.signal_warning(&condition)?;
    message_of(r, &condition).map(Value::from)
}

fn message(r: &Interp, args: &mut Args) -> Result {
    let condition =
        condition_of(r, args, "message", args.call().clone(), if args.flag("appendLF")? { "\n" } else { "" })?;
    if r.signal_unless_muffled(&condition, "muffleMessage")? {
        r.write_error(message_of(r, &condition)?);
    }
    Ok(Value::Null)
}

declare!(
    builtin("stopifnot", "..., exprs, local = TRUE", stop_if_not)
        .lazy("... exprs")
        .invisible()
        .help("An error unless every argument is all TRUE.", "stopifnot(1 < 2, is.numeric(pi))")
);
fn stop_if_not(r: &Interp, args: &mut Args) -> Result {
    let block = args.expr("exprs");
    let statements = block.call_args("{").unwrap_or_default().iter();
    let statements =
        statements.map(|each| Arg::new(crate::value::Promise::delay(each.value.clone(), args.caller().clone())));
    for claim in args.dots().iter().cloned().chain(statements).filter(|claim| !claim.value.is_missing()) {
        let value = r.force(&claim.value)?;
        if matches!(value.view(), View::Logical(flags) if flags.iter().all(|&flag| flag == 1)) {
            continue;
        }
        let code = |expr: &Value| {
            let text = crate::format::deparse(expr);
            text.split_once('\n').map_or(text.clone(), |(first, _)| format!("{first} ..."))
        };
        let message = match (claim.name, claim.expr().call_args("all.equal")) {
            (Some(name), _) => name.to_string(),
            (_, Some([a, b, ..])) => {
                let reasons: Vec<&str> = value.strings().iter().map(Text::as_str).collect();
                format!("{} and {} are not equal:\n  {}", code(&a.value), code(&b.value), reasons.join("\n  "))
            }
            _ if value.type_of() == Type::Logical && value.len() > 1 => {
                format!("{} are not all TRUE", code(claim.expr()))
            }
            _ => format!("{} is not TRUE", code(claim.expr())),
        };
        return raise(r, &simple_condition("error", message, r.current_call()));
    }
    Ok(Value::Null)
}

declare!(
    builtin("simpleError", "message, call = NULL", |_, args| {
        Ok(simple_condition(
            &args.name()["simple".len()..].to_lowercase(),
            args.value("message")?,
            args.value("call")?.clone(),
        ))
    })
    .also("simpleWarning simpleMessage simpleCondition")
    .help("A condition.", "simpleError('no data')"),
    builtin("errorCondition", "message, ..., class = character(), call = NULL", custom_condition)
        .also("warningCondition")
        .help(
            "A condition of a class of your own.",
            "tryCatch(stop(errorCondition('x', class = 'mine')), mine = function(e) 'caught')"
        ),
    builtin("conditionMessage", "c", |_, args| args.value("c")?.dollar("message"))
        .generic()
        .help("A condition's text.", "conditionMessage(simpleError('no data'))"),
    builtin("conditionCall", "c", |_, args| args.value("c")?.dollar("call"))
        .generic()
        .help("The call that gave a condition.", "conditionCall(simpleError('x', quote(f(1))))"),
    builtin("print.condition", "x, ...", |r, args| {
        let condition = args.value("x")?;
        outln!(r, "<{}>", describe(r, condition, &condition.class()[0])?);
        args.invisibly(condition)
    }),
    builtin("as.character.condition", "x, ...", |r, args| {
        let condition = args.value("x")?;
        let class = if condition.inherits("error") { "Error".into() } else { condition.class().remove(0) };
        Ok((describe(r, condition, &class)? + "\n").into())
    }),
);
fn custom_condition(_: &Interp, args: &mut Args) -> Result {
    let mut fields = Record::new().with("message", args.value("message")?);
    args.dots().iter().for_each(|arg| fields.push(arg.label(), &arg.value));
    let classes =
        [&args.texts("class")?[..], &[args.name().trim_end_matches("Condition").into(), "condition".into()]].concat();
    Ok(fields.with("call", args.value("call")?).class(classes))
}

fn describe(r: &Interp, condition: &Value, class: &str) -> Result<String> {
    let place =
        condition.field("call").map_or(String::new(), |call| format!(" in {}", super::handlers::first_line(call)));
    Ok(format!("{class}{place}: {}", message_of(r, condition)?))
}
