//! Rounding.

use super::mapping::{each_complex, each_pair, lanes, transform};
use crate::eval::prelude::*;
use crate::numeric::rounding::{round, signif, zap_small};

declare!(
    builtin("floor", "x", |_, args| transform(args.take("x")?, &lanes(f64::floor)))
        .group("Math")
        .scalar_double(f64::floor)
        .help("Rounds down.", "floor(c(-1.5, 1.5))"),
    builtin("ceiling", "x", |_, args| transform(args.take("x")?, &lanes(f64::ceil)))
        .group("Math")
        .scalar_double(f64::ceil)
        .help("Rounds up.", "ceiling(c(-1.5, 1.5))"),
    builtin("trunc", "x, ...", |_, args| transform(args.take("x")?, &lanes(f64::trunc)))
        .group("Math")
        .scalar_double(f64::trunc)
        .help("Rounds towards zero.", "trunc(c(-1.5, 1.5))"),
    builtin("round", "x, digits = 0, ...", round_places)
        .group("Math")
        .scalar_double(f64::round_ties_even)
        .help("Rounds to a number of decimal places; a half goes to the even side.", "round(c(0.5, 1.5, pi), 2)"),
    builtin("signif", "x, digits = 6", round_significant)
        .group("Math")
        .help("Rounds to a number of significant digits.", "signif(123456, 2)"),
    builtin("zapsmall", "x, digits = getOption(\"digits\"), mFUN, zero.digits = 0L", zap)
        .lacks("mFUN zero.digits")
        .help("Rounds so that numbers tiny beside the largest become zero.", "zapsmall(c(1, 1e-20))"),
);

fn rounded(x: Value, digits: &Value, rule: impl Fn(f64, f64) -> f64 + Sync) -> Result {
    match digits.as_real().filter(|_| digits.len() == 1) {
        Some(digits) if x.type_of() == Type::Complex => {
            each_complex(&x, &|z| Complex::new(rule(z.re, digits), rule(z.im, digits)))
        }
        Some(digits) => transform(x, &lanes(|x| rule(x, digits))),
        None => each_pair(&x, digits, &rule),
    }
}

fn round_places(_: &Interp, args: &mut Args) -> Result {
    let x = args.take("x")?;
    if !args.has("digits") && x.type_of() != Type::Complex {
        return transform(x, &lanes(f64::round_ties_even));
    }
    rounded(x, args.value("digits")?, round)
}

fn round_significant(_: &Interp, args: &mut Args) -> Result {
    let x = args.take("x")?;
    if x.type_of() != Type::Complex {
        return rounded(x, args.value("digits")?, signif);
    }
    // Both parts are rounded at the place that the larger decides.
    let digits = args.real("digits")?.round().max(1.0);
    each_complex(&x, &|z| {
        let places = digits - 1.0 - z.re.abs().max(z.im.abs()).log10().floor();
        Complex::new(round(z.re, places), round(z.im, places))
    })
}

fn zap(r: &Interp, args: &mut Args) -> Result {
    let (x, digits) = (args.value("x")?, args.real("digits")?);
    if x.is_data_frame() {
        let cells = r.call("zapsmall", args![r.call("as.matrix", args![x])?, digits])?;
        return r.call("[<-", args![x, Value::Missing, "value" => cells]);
    }
    let data = match x.view() {
        View::Complex(z) => {
            let parts = zap_small(&z.iter().flat_map(|z| [z.re, z.im]).collect::<Vec<_>>(), digits);
            Data::Complex(parts.chunks_exact(2).map(|pair| Complex::new(pair[0], pair[1])).collect())
        }
        _ => Data::Real(zap_small(&args.reals("x")?, digits)),
    };
    Ok(Value::new(data, x.attributes().clone()))
}
