//! The running program and its surroundings: time, the command line, variables of the system, and constants.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::eval::prelude::*;
use crate::numeric::check_interrupt;
use crate::value::{Signal, collect_cycles};

/// What `commandArgs` gives: the words before `--args`, and the script's own.
#[derive(Default)]
pub struct CommandLine(pub RefCell<(Vec<String>, Vec<String>)>);

/// Variables that R code has set or, with `None`, removed. The process's own cannot safely change under threads.
#[derive(Default)]
struct Overrides(RefCell<BTreeMap<String, Option<String>>>);

fn times() -> [f64; 2] {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    let processor = cpu_time::ProcessTime::try_now().map_or(NA_REAL, |time| time.as_duration().as_secs_f64());
    [processor, START.elapsed().as_secs_f64()]
}

fn as_proc_time([processor, elapsed]: [f64; 2]) -> Value {
    let names = ["user.self", "sys.self", "elapsed", "user.child", "sys.child"];
    Value::from([processor, 0.0, elapsed, 0.0, 0.0].map(|seconds| (seconds * 1e4).round() / 1e4))
        .with_names(names)
        .with_class("proc_time")
}

declare!(
    builtin("proc.time", "", |_, _| Ok(as_proc_time(times())))
        .help("Processor and elapsed seconds.", "start <- proc.time(); names(proc.time() - start)"),
    builtin("system.time", "expr, gcFirst = TRUE", |_, args| {
        let start = times();
        args.value("expr")?;
        let end = times();
        Ok(as_proc_time([end[0] - start[0], end[1] - start[1]]))
    })
    .lazy("expr")
    .help("How long code takes.", "system.time(sum(1:1000))[['elapsed']] >= 0"),
    builtin("print.proc_time", "x, ...", |r, args| {
        let seconds: Value = args.reals("x")?.iter().take(3).map(|seconds| (seconds * 1e3).round() / 1e3).collect();
        r.call("print", args![seconds.with_names(["user", "system", "elapsed"]).select(&Positions::Span(0..3))])?;
        args.invisibly(args.value("x")?)
    }),
    builtin("Sys.sleep", "time", sleep).invisible().help("Waits for some seconds.", "Sys.sleep(0.01)"),
    builtin("gc", "verbose = FALSE, reset = FALSE, full = TRUE", |_, args| {
        collect_cycles();
        args.invisibly(Value::Null)
    })
    .help("Frees unreachable environments now.", "gc()"),
);
fn sleep(r: &Interp, args: &mut Args) -> Result {
    let Ok(duration) = Duration::try_from_secs_f64(args.real("time")?) else { bail!("invalid 'time' value") };
    r.host().flush();
    let start = Instant::now();
    while let Some(left) = duration.checked_sub(start.elapsed()) {
        check_interrupt()?;
        std::thread::sleep(left.min(Duration::from_millis(50)));
    }
    Ok(Value::Null)
}

declare!(
    builtin("commandArgs", "trailingOnly = FALSE", command_args)
        .help("The words of the command line.", "commandArgs(trailingOnly = TRUE)"),
    builtin("quit", "save = \"default\", status = 0, runLast = TRUE", quit)
        .also("q")
        .help("Ends the program.", "if (FALSE) quit(status = 1)"),
    builtin("interactive", "", |r, _| Ok(r.host().is_interactive().into()))
        .help("Whether a person is typing.", "interactive()"),
    builtin("readline", "prompt = \"\"", read_line)
        .help("A line typed by the user; empty in a script.", "readline('Name? ')"),
);
fn command_args(r: &Interp, args: &mut Args) -> Result {
    let (program, own) = r.state::<CommandLine>().0.borrow().clone();
    let separator = (!own.is_empty()).then(|| "--args".to_string());
    Ok(if args.flag("trailingOnly")? { own.into() } else { program.into_iter().chain(separator).chain(own).collect() })
}

fn quit(r: &Interp, args: &mut Args) -> Result {
    if args.choice_of("save", &["default", "no", "yes", "ask"])? == "yes" {
        r.call("save.image", args![])?;
    }
    Err(Signal::Quit(args.integer("status")?).into())
}

fn read_line(r: &Interp, args: &mut Args) -> Result {
    let prompt = args.texts("prompt")?.first().cloned().unwrap_or_default();
    if !r.host().is_interactive() {
        outln!(r, "{prompt}");
        return Ok("".into());
    }
    Ok(r.host().read_line(&prompt).unwrap_or_default().trim().into())
}

declare!(
    builtin("Sys.getenv", "x = NULL, unset = \"\", names = NA", get_variables)
        .help("Variables of the system.", "Sys.getenv('NO_SUCH_VARIABLE', 'none')"),
    builtin("Sys.setenv", "...", |r, args| {
        for arg in args.dots() {
            r.state::<Overrides>()
                .0
                .borrow_mut()
                .insert(arg.label().into(), arg.value.texts()?.first().map(Text::to_string));
        }
        args.invisibly(vec![true; args.dots().len()])
    })
    .help("Sets variables that `Sys.getenv` reads.", "Sys.setenv(COURSE = 'regression'); Sys.getenv('COURSE')"),
    builtin("Sys.unsetenv", "x", |r, args| {
        r.state::<Overrides>().0.borrow_mut().extend(args.texts("x")?.iter().map(|name| (name.to_string(), None)));
        Ok(vec![true; args.value("x")?.len()].into())
    })
    .help("Removes variables that `Sys.getenv` reads.", "Sys.unsetenv('COURSE')"),
    builtin("Sys.getlocale", "category = \"LC_ALL\"", |_, _| Ok("en_US.UTF-8".into()))
        .help("The one locale that yhat has.", "Sys.getlocale()"),
    builtin("Sys.setlocale", "category = \"LC_ALL\", locale = \"\"", |_, args| {
        // These ask for English dates and a decimal point, which is what yhat has.
        if matches!(args.text("category")?, "LC_TIME" | "LC_NUMERIC" | "LC_MESSAGES") && args.text("locale")? == "C" {
            return Ok("C".into());
        }
        warn("the locale cannot be changed: yhat always works in English and UTF-8");
        Ok("".into())
    })
    .help("Warns: yhat has one locale.", "suppressWarnings(Sys.setlocale('LC_ALL', 'C'))"),
    builtin("Sys.getpid", "", |_, _| Ok((std::process::id() as usize).into()))
        .help("The number of this process.", "is.numeric(Sys.getpid())"),
    builtin("Sys.info", "", |_, _| {
        let system = match std::env::consts::OS {
            "linux" => "Linux",
            "macos" => "Darwin",
            "windows" => "Windows",
            other => other,
        };
        Ok(Value::from([system, std::env::consts::ARCH]).with_names(["sysname", "machine"]))
    })
    .help("The operating system and processor.", "names(Sys.info())"),
    builtin("sessionInfo", "package = NULL, locale = TRUE", |r, _| {
        let is_default = |name: &&str| r.package(name).is_some_and(|package| package.is_default);
        let (usual, others): (Vec<_>, Vec<_>) = r.attached().into_iter().partition(is_default);
        let described: Record =
            others.iter().map(|&name| (name, Record::new().with("Package", name).build())).collect();
        let others = (!others.is_empty()).then(|| described.build());
        Ok(Record::new()
            .with("R.version", version())
            .with("basePkgs", usual)
            .with_some("otherPkgs", others)
            .class("sessionInfo"))
    })
    .help("yhat's version and the attached packages.", "sessionInfo()"),
    builtin("print.sessionInfo", "x, ...", |r, args| {
        let session = args.value("x")?;
        let others = session.field("otherPkgs").and_then(Value::names).unwrap_or_default();
        let all: Vec<&str> = others.iter().chain(session.require("basePkgs")?.strings()).map(Text::as_str).collect();
        outln!(r, "{VERSION}\nattached packages: {}", all.join(", "));
        args.take("x")
    })
    .invisible(),
    builtin("memory.limit", "size = NA", |_, args| {
        warn(format!("'{}()' is Windows-specific", args.name()));
        Ok(f64::INFINITY.into())
    })
    .also("memory.size")
    .help("Infinity: yhat sets no limit to memory.", "suppressWarnings(memory.limit())"),
);
fn get_variables(r: &Interp, args: &mut Args) -> Result {
    let system =
        std::env::vars_os().map(|(name, value)| (name.to_string_lossy().into(), Some(value.to_string_lossy().into())));
    let mut all: BTreeMap<String, Option<String>> = system.collect();
    all.extend(r.state::<Overrides>().0.borrow().clone());
    let names = args.optional("x")?.map_or_else(|| all.keys().cloned().collect(), Value::clone);
    let unset = args.texts("unset")?.first().cloned().unwrap_or_default();
    let lookup = |name: &Text| all.get(name.as_str()).and_then(Option::as_ref).map_or(unset.clone(), Text::from);
    let is_named = args.value("names")?.as_flag().unwrap_or(names.len() > 1);
    Ok(names.strings().iter().map(lookup).collect::<Value>().with_names(is_named.then_some(&names)))
}

const VERSION: &str = concat!("yhat ", env!("CARGO_PKG_VERSION"), ", following R version 4.5");

declare!(
    constant("R.version.string", || VERSION.into())
        .help("yhat's version, and the R that it follows.", "R.version.string"),
    constant("R.version", version).also("version").help("The version of R that yhat follows.", "R.version$major"),
    builtin("R.Version", "", |_, _| Ok(version().with_class(Value::Null)))
        .help("The version of R that yhat follows.", "R.Version()$major"),
    constant(".Platform", platform).help("Facts about the operating system.", ".Platform$file.sep"),
    constant(".Machine", machine).help("The limits of numbers.", ".Machine$double.eps"),
    constant("T", || true.into()).help("TRUE, unless a variable hides it.", "T"),
    constant("F", || false.into()).help("FALSE, unless a variable hides it.", "F"),
    constant("pi", || std::f64::consts::PI.into()).help("The ratio of a circle's circumference to its diameter.", "pi"),
    constant("letters", || ('a'..='z').map(String::from).collect()).help("The small letters.", "letters[1:3]"),
    constant("LETTERS", || ('A'..='Z').map(String::from).collect()).help("The capital letters.", "LETTERS[1:3]"),
);
fn version() -> Value {
    let numbers = Record::new().with("major", "4").with("minor", "5.0").with("language", "R");
    numbers
        .with("arch", std::env::consts::ARCH)
        .with("os", std::env::consts::OS)
        .with("version.string", VERSION)
        .class("simple.list")
}

fn platform() -> Value {
    let (system, separator) = if cfg!(windows) { ("windows", ";") } else { ("unix", ":") };
    Record::new()
        .with("OS.type", system)
        .with("file.sep", "/")
        .with("GUI", "unknown")
        .with("endian", "little")
        .with("path.sep", separator)
        .build()
}

fn machine() -> Value {
    let reals =
        [("eps", f64::EPSILON), ("neg.eps", f64::EPSILON / 2.0), ("xmin", f64::MIN_POSITIVE), ("xmax", f64::MAX)];
    let integers = [
        ("base", 2),
        ("digits", 53),
        ("rounding", 5),
        ("guard", 0),
        ("ulp.digits", -52),
        ("neg.ulp.digits", -53),
        ("exponent", 11),
        ("min.exp", -1022),
        ("max.exp", 1024),
    ];
    let limits = reals
        .into_iter()
        .map(|(name, x)| (name, Value::from(x)))
        .chain(integers.into_iter().map(|(name, x)| (name, Value::from(x))));
    let record: Record = limits.map(|(name, limit)| (format!("double.{name}"), limit)).collect();
    record.with("integer.max", i32::MAX).with("sizeof.pointer", size_of::<usize>()).build()
}
