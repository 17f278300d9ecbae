//! Catching conditions.

use std::cell::RefCell;

use super::signals::message_of;
use crate::eval::Handler;
use crate::eval::prelude::*;

/// R breaks the line of an error whose call and message are wider than this together.
const WIDEST_ERROR: usize = 61;

#[derive(Default)]
struct LastError(RefCell<String>);

pub(super) fn first_line(call: &Value) -> String {
    crate::format::deparse(call).lines().next().unwrap_or("").into()
}

fn handlers(args: &Args) -> Vec<Handler> {
    args.dots().iter().map(|arg| Handler { class: arg.label().into(), function: arg.value.clone() }).collect()
}

fn guarded(args: &Args) -> Result {
    if args.has("expr") { args.value("expr").cloned() } else { Ok(Value::Null) }
}

declare!(
    builtin("tryCatch", "expr, ..., finally", try_catch).lazy("expr finally").transparent().help(
        "Evaluates code, and leaves it for a handler if it signals.",
        "tryCatch(log(-1), warning = function(w) NA)"
    ),
    builtin("withCallingHandlers", "expr, ...", |r, args| {
        r.with_calling_handlers(handlers(args), &|| r.in_context(args.call().clone(), &|| guarded(args)))
    })
    .lazy("expr")
    .transparent()
    .help(
        "Evaluates code, calling handlers where it signals.",
        "withCallingHandlers(sqrt(-1), warning = function(w) invokeRestart('muffleWarning'))"
    ),
);
fn try_catch(r: &Interp, args: &mut Args) -> Result {
    // The frame that R's messages name.
    let parts = ["name", "parentenv", "handler"].map(Value::symbol);
    let context = Value::call("doTryCatch", [Value::call("return", [Value::symbol("expr")])].into_iter().chain(parts));
    let caught = r.with_exiting_handlers(handlers(args), &|| r.in_context(context.clone(), &|| guarded(args)));
    let result = caught.and_then(|outcome| outcome.or_else(|jump| r.apply(&jump.element(0), args![jump.element(1)])));
    if args.has("finally") {
        let visible = r.is_visible();
        args.value("finally")?;
        r.set_visible(visible);
    }
    result
}

declare!(
    builtin("try", "expr, silent = FALSE, outFile", attempt).lazy("expr").transparent().help(
        "Evaluates code, and gives a \"try-error\" in place of stopping.",
        "inherits(try(log('a'), silent = TRUE), 'try-error')"
    ),
    builtin("geterrmessage", "", |r, _| Ok((&*r.state::<LastError>().0.borrow()).into()))
        .help("The last error that `try` caught.", "geterrmessage()"),
    builtin("traceback", "x = NULL, max.lines", |r, args| {
        outln!(r, "No traceback available ");
        args.invisibly(Value::Null)
    })
    .help("In yhat the chain of calls comes with the error itself.", "traceback()"),
);
fn attempt(r: &Interp, args: &mut Args) -> Result {
    let condition = match r.catch_error(&|| r.in_context(args.call().clone(), &|| guarded(args)))? {
        Ok(value) => return Ok(value),
        Err(condition) => condition,
    };
    let message = message_of(r, &condition)?;
    let text = match condition.field("call").map(first_line) {
        Some(call) if call.len() + message.lines().next().map_or(0, str::len) > WIDEST_ERROR => {
            format!("Error in {call} : \n  {message}\n")
        }
        Some(call) => format!("Error in {call} : {message}\n"),
        None => format!("Error : {message}\n"),
    };
    match args.given("outFile") {
        _ if args.flag("silent")? || r.option("show.error.messages").is_false() => {}
        Some(file) => _ = r.call("cat", args![&text, "file" => file])?,
        None => r.write_error(&text),
    }
    r.state::<LastError>().0.replace(text.clone());
    args.invisibly(Value::from(text).with_class("try-error").with_attr("condition", condition))
}

declare!(
    builtin("suppressWarnings", "expr, classes = \"warning\"", suppress)
        .lazy("expr")
        .transparent()
        .help("Evaluates code without its warnings.", "suppressWarnings(as.numeric('a'))"),
    builtin("suppressMessages", "expr, classes = \"message\"", suppress)
        .also("suppressPackageStartupMessages")
        .lazy("expr")
        .transparent()
        .help("Evaluates code without its messages.", "suppressMessages(message('hello'))"),
);
fn suppress(r: &Interp, args: &mut Args) -> Result {
    let restart = if args.name() == "suppressWarnings" { "muffleWarning" } else { "muffleMessage" };
    let muffle = Value::closure(
        vec![Tagged::named("condition", Value::Missing)],
        Value::call("tryInvokeRestart", [restart.into()]),
        Env::base(),
    );
    let handlers =
        args.texts("classes")?.iter().map(|class| Handler { class: class.clone(), function: muffle.clone() }).collect();
    r.with_calling_handlers(handlers, &|| guarded(args))
}

declare!(
    builtin("invokeRestart", "r, ...", invoke_restart)
        .also("tryInvokeRestart")
        .help("Jumps to a restart.", "withRestarts(invokeRestart('skip', 1), skip = function(x) x)"),
    builtin("withRestarts", "expr, ...", |r, args| with_restarts(r, args.dots(), &|| guarded(args)))
        .lazy("expr")
        .transparent()
        .help(
            "Evaluates code with places to jump to.",
            "withRestarts(invokeRestart('skip'), skip = function() 'skipped')"
        ),
);
fn invoke_restart(r: &Interp, args: &mut Args) -> Result {
    match r.restart(args.text("r")?, Arg::to_list(args.dots())) {
        Some(jump) => Err(jump),
        None if args.name() == "tryInvokeRestart" => args.invisibly(Value::Null),
        None => bail!("no 'restart' '{}' found", args.text("r")?),
    }
}

fn with_restarts(r: &Interp, restarts: &[Arg], work: &dyn Fn() -> Result) -> Result {
    let Some((outermost, others)) = restarts.split_last() else { return work() };
    let outcome = r.with_restart(outermost.label(), &|| with_restarts(r, others, work))?;
    outcome.or_else(|arguments| r.apply(&outermost.value, Arg::from_list(&arguments)))
}
