//! Folding, filtering and searching with a function.

use crate::eval::prelude::*;
use crate::numeric::check_interrupt;
use crate::packages::base::vectors::objects::{iterable, pick};
use crate::value::unlist;

declare!(
    builtin("Reduce", "f, x, init, right = FALSE, accumulate = FALSE, simplify = TRUE", reduce)
        .help("Combines the elements one after another with a function of two.", "Reduce(`+`, 1:4, accumulate = TRUE)"),
    builtin("Filter", "f, x", filter).help("The elements that pass a test.", "Filter(is.numeric, list(1, 'a', 2))"),
    builtin("Position", "f, x, right = FALSE, nomatch = NA_integer_", |r, args| match search(r, args)? {
        Some((at, _)) => Ok((at + 1).into()),
        None => args.take("nomatch"),
    })
    .help("The position of the first element that passes a test.", "Position(is.character, list(1, 'a'))"),
    builtin("Find", "f, x, right = FALSE, nomatch = NULL", |r, args| match search(r, args)? {
        Some((_, item)) => Ok(item),
        None => args.take("nomatch"),
    })
    .help("The first element that passes a test.", "Find(function(x) x > 2, 1:5)"),
    builtin("Negate", "f", negate).help("A function that gives the opposite of f.", "Negate(is.null)(1)"),
);

fn reduce(r: &Interp, args: &mut Args) -> Result {
    let (function, items) = (args.function("f")?, iterable(r, args.take("x")?)?);
    let (from_right, accumulate) = (args.flag("right")?, args.flag("accumulate")?);
    let mut remaining = (0..items.len()).map(|at| items.element(if from_right { items.len() - 1 - at } else { at }));
    let Some(mut so_far) = args.given("init").cloned().or_else(|| remaining.next()) else { return Ok(Value::Null) };
    let mut steps = Vec::new();
    for item in remaining {
        check_interrupt()?;
        steps.extend(accumulate.then(|| so_far.clone()));
        let pair = if from_right { [item, so_far] } else { [so_far, item] };
        so_far = r.apply(&function, pair.map(Arg::new))?;
    }
    if !accumulate {
        return Ok(so_far);
    }
    steps.push(so_far);
    if from_right {
        steps.reverse();
    }
    let flatten = args.flag("simplify")? && steps.iter().all(|step| step.len() == 1);
    if flatten { unlist(&steps.into(), false, true) } else { Ok(steps.into()) }
}

fn filter(r: &Interp, args: &mut Args) -> Result {
    let x = args.take("x")?;
    let verdicts = unlist(&r.call("lapply", args![&x, args.function("f")?])?, true, false)?;
    let kept = verdicts.logicals()?.iter().enumerate().filter(|(_, flag)| **flag == 1).map(|(at, _)| at).collect();
    if x.is_null() { Ok(x) } else { pick(r, &x, Positions::Each(kept)) }
}

fn search(r: &Interp, args: &Args) -> Result<Option<(usize, Value)>> {
    let (function, items, from_right) =
        (args.function("f")?, iterable(r, args.value("x")?.clone())?, args.flag("right")?);
    for at in (0..items.len()).map(|at| if from_right { items.len() - 1 - at } else { at }) {
        let verdict = r.apply(&function, [Arg::new(items.element(at))])?;
        match verdict.as_flag().filter(|_| verdict.len() == 1) {
            Some(true) => return Ok(Some((at, items.element(at)))),
            Some(false) => {}
            None => bail!("'f' must give a single TRUE or FALSE, and does not for element {}", at + 1),
        }
    }
    Ok(None)
}

fn negate(r: &Interp, args: &mut Args) -> Result {
    let env = Env::new(&Env::base());
    env.set("f", args.function("f")?);
    r.eval_text("function(...) !f(...)", &env)
}
