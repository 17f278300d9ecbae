//! Version numbers, as scripts compare them to learn what they can use.

use std::cmp::Ordering;

use crate::eval::prelude::*;
use crate::packages::base::printing::with_first;

const FOLLOWED: &str = "4.5.0";
const CLASSES: [&str; 3] = ["R_system_version", "package_version", "numeric_version"];

fn parts(text: &str) -> Result<Vec<i32>> {
    let numbers = text.split(['.', '-']).map(|part| part.parse().ok()).collect::<Option<_>>();
    numbers.ok_or_else(|| Error::new(format!("invalid version specification ‘{text}’")))
}

fn each_version(x: &Value) -> Result<Vec<Vec<i32>>> {
    match x.is_list() {
        true => x.items().iter().map(|version| Ok(version.integers()?.into_owned())).collect(),
        false => x.texts()?.iter().map(|text| parts(text)).collect(),
    }
}

fn versions(x: &Value, classes: &[&str]) -> Result {
    Ok(Value::list(each_version(x)?.into_iter().map(Value::from)).with_class(classes))
}

fn spelt(x: &Value) -> Result<Vec<String>> {
    let spell = |version: &Vec<i32>| version.iter().map(i32::to_string).collect::<Vec<_>>().join(".");
    Ok(each_version(x)?.iter().map(spell).collect())
}

/// Missing parts count as zero.
fn compare(a: &[i32], b: &[i32]) -> Ordering {
    let padded = |version: &[i32]| [version, &vec![0; a.len().max(b.len()) - version.len()]].concat();
    padded(a).cmp(&padded(b))
}

declare!(
    builtin("numeric_version", "x", |_, args| versions(args.value("x")?, &CLASSES[2..]))
        .also("as.numeric_version")
        .help("Version numbers that compare part by part.", "numeric_version('1.10') > '1.9'"),
    builtin("package_version", "x", |_, args| versions(args.value("x")?, &CLASSES[1..]))
        .also("as.package_version")
        .help("Version numbers with a major and a minor part.", "package_version('7.3-65')$minor"),
    builtin("getRversion", "", |_, _| versions(&FOLLOWED.into(), &CLASSES))
        .help("The version of R that yhat follows.", "getRversion() >= '3.6.0'"),
    builtin("packageVersion", "pkg, lib.loc = NULL", |r, args| {
        let package = super::search_path::package_named(r, args.text("pkg")?)?;
        versions(&if package.is_default { FOLLOWED } else { env!("CARGO_PKG_VERSION") }.into(), &CLASSES[1..])
    })
    .help("The version of R for one of its own packages, and else yhat's.", "packageVersion('stats')"),
    builtin("compareVersion", "a, b", |_, args| {
        Ok(f64::from(parts(args.text("a")?)?.cmp(&parts(args.text("b")?)?) as i8).into())
    })
    .help("-1, 0 or 1 as version a is before, at or after b.", "compareVersion('1.9', '1.10')"),
    builtin("format.numeric_version", "x, ...", |_, args| {
        args.dots();
        Ok(spelt(args.value("x")?)?.into())
    })
    .also("as.character.numeric_version"),
    builtin("print.numeric_version", "x, ...", |r, args| {
        let quoted: Value = spelt(args.value("x")?)?.iter().map(|text| format!("‘{text}’")).collect();
        r.print_with(&quoted, &r.style().unquoted())?;
        args.take("x")
    })
    .invisible(),
    builtin("[.numeric_version", "x, i", |r, args| {
        let x = args.value("x")?;
        Ok(r.call_default("[", with_first(x, &args![args.value("i")?]))?.with_class(x.attr("class")))
    }),
    builtin("$.package_version", "x, name", part),
    builtin("Ops.numeric_version", "e1, e2", operate),
);

fn part(_: &Interp, args: &mut Args) -> Result {
    let name = args.choice_of("name", &["major", "minor", "patchlevel"])?;
    let at = usize::from(name != "major") + usize::from(name == "patchlevel");
    Ok(each_version(args.value("x")?)?.iter().map(|version| version.get(at).copied().unwrap_or(NA_INTEGER)).collect())
}

fn operate(r: &Interp, args: &mut Args) -> Result {
    if crate::value::Comparison::from_name(args.generic()).is_none() {
        bail!("{} not defined for \"numeric_version\" objects", args.generic());
    }
    let (a, b) = (each_version(args.value("e1")?)?, each_version(args.value("e2")?)?);
    let pairs = a.iter().cycle().zip(b.iter().cycle()).take(a.len().max(b.len()));
    r.call(args.generic(), args![pairs.map(|(a, b)| compare(a, b) as i32).collect::<Value>(), 0])
}
