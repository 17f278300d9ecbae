//! `combn`.

use super::objects::pick;
use crate::eval::prelude::*;
use crate::numeric::{check_interrupt, special::choose};
use crate::value::combine;

declare!(
    builtin("combn", "x, m, FUN = NULL, simplify = TRUE, ...", combn)
        .help("Every choice of m elements of x, or a function of each.", "combn(4, 2)")
);
fn combn(r: &Interp, args: &mut Args) -> Result {
    let (mut x, size) = (args.value("x")?.clone(), args.count("m")?);
    if x.is_numeric() && x.len() == 1 && x.as_real().is_some_and(|n| n > 0.0 && n.fract() == 0.0) {
        x = r.call("seq_len", args![x])?;
    }
    if x.len() < size {
        bail!("n < m");
    }
    let function = args.optional("FUN")?.map(|_| args.function("FUN")).transpose()?;
    let count = choose(x.len() as f64, size as f64);
    check_length::<Value>(count * (size as f64 + 8.0))?;
    let (mut chosen, mut results) = (Vec::from_iter(0..size), Vec::with_capacity(count as usize));
    loop {
        check_interrupt()?;
        let subset = pick(r, &x, Positions::Each(chosen.clone()))?;
        results.push(match &function {
            Some(function) => {
                r.apply(function, std::iter::once(Arg::new(subset)).chain(args.dots().iter().cloned()))?
            }
            None => subset,
        });
        // The next in lexical order: advance the last choice that can, and put the later ones right after it.
        let Some(moving) = (0..size).rfind(|&at| chosen[at] < x.len() - size + at) else { break };
        let next = chosen[moving] + 1;
        chosen[moving..].iter_mut().zip(next..).for_each(|(slot, position)| *slot = position);
    }
    if !args.flag("simplify")? {
        return Ok(results.into());
    }
    let first = &results[0];
    if results.iter().any(|result| result.len() != first.len()) {
        bail!("the results of 'FUN' differ in length: use simplify = FALSE");
    }
    let mut dim = first.dim().map_or_else(|| vec![first.len()], |dim| dim.to_vec());
    if function.is_some() && first.len() == 1 {
        dim.clear();
    }
    dim.push(results.len());
    let joined = combine(&results, None, false, false)?.with_dim(&dim);
    Ok(if first.is_factor() {
        joined.with_attr("levels", first.attr("levels")).with_class(first.attr("class"))
    } else {
        joined
    })
}
