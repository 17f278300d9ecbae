//! The birthday problem. For more than two of a kind it is the approximation of Diaconis and Mosteller (1989),
//! JASA 84, equation 7.5.

use crate::eval::prelude::*;
use crate::numeric::special::ln_gamma;

/// The chance that `alike` of `people` fall in one of `classes`.
fn chance(people: f64, classes: f64, alike: f64) -> f64 {
    if alike < 2.0 || people > classes * (alike - 1.0) {
        1.0
    } else if alike > people {
        0.0
    } else if alike == 2.0 {
        // Once the chance of all being different underflows, further people change nothing.
        let apart = (1..people.min(40.0 * classes.sqrt() + 1.0) as u64).map(|taken| (classes - taken as f64) / classes);
        1.0 - apart.product::<f64>()
    } else {
        let crowding = alike * people.ln() - people / classes - (-people / (classes * (alike + 1.0))).ln_1p();
        -(-(crowding - (alike - 1.0) * classes.ln() - ln_gamma(alike + 1.0)).exp()).exp_m1()
    }
}

fn setting(args: &Args) -> Result<(f64, f64)> {
    match (args.real("classes")?, args.real("coincident")?) {
        (classes @ 1.0..=1e12, alike @ 0.0..=1e12) => Ok((classes, alike)),
        _ => bail!("'classes' and 'coincident' must be positive, and at most 1e12"),
    }
}

declare!(
    builtin("pbirthday", "n, classes = 365, coincident = 2", |_, args| {
        let (classes, alike) = setting(args)?;
        Ok(chance(args.real("n")?, classes, alike).into())
    })
    .help("The chance that some of n people share a birthday.", "pbirthday(23)"),
    builtin("qbirthday", "prob = 0.5, classes = 365, coincident = 2", fewest_people)
        .help("The fewest people for whom a shared birthday has this chance.", "qbirthday(0.5)"),
);
fn fewest_people(_: &Interp, args: &mut Args) -> Result {
    let ((classes, alike), wanted) = (setting(args)?, args.real("prob")?);
    let (mut too_few, mut enough) = (0.0, (classes * (alike - 1.0) + 1.0).max(1.0));
    while wanted < 1.0 && enough - too_few > 1.0_f64.max(enough * f64::EPSILON) {
        let middle = ((too_few + enough) / 2.0).floor().max(too_few + 1.0);
        if chance(middle, classes, alike) >= wanted { enough = middle } else { too_few = middle }
    }
    Ok(enough.into())
}
