//! `poly` and `polym`: polynomial bases that remember their training constants.

use super::with_argument;
use crate::eval::prelude::*;
use crate::numeric::orthogonal_polynomials::Recurrence;
use crate::value::Arithmetic;

declare!(
    builtin("poly", "x, ..., degree = 1, coefs = NULL, raw = FALSE, simple = FALSE", poly)
        .help("Orthogonal or raw polynomials of a variable.", "lm(dist ~ poly(speed, 2), cars)"),
    builtin("polym", "..., degree = 1, coefs = NULL, raw = FALSE", |_, args| {
        let variables =
            args.dots().iter().map(|arg| Ok(arg.value.reals()?.into_owned())).collect::<Result<Vec<_>>>()?;
        several(&variables, args.count("degree")?, args.value("coefs")?, args.flag("raw")?)
    })
    .help(
        "Polynomials of several variables up to a total degree.",
        "lm(Volume ~ polym(Girth, Height, degree = 2), trees)"
    ),
    builtin("predict.poly", "object, newdata, ...", |r, args| {
        let basis = args.value("object")?;
        let Some(newdata) = args.given("newdata") else { return Ok(basis.clone()) };
        let degree = basis.attr("degree").unwrap_or(&Value::Null).integers()?.iter().copied().max();
        let (coefs, raw) = (basis.attr("coefs"), basis.attr("coefs").is_none());
        r.call("poly", args![newdata, "degree" => degree, "coefs" => coefs, "raw" => raw, "simple" => true])
    }),
    builtin("makepredictcall.poly", "var, call", |_, args| {
        let (basis, code) = (args.value("var")?, args.value("call")?);
        let is_basis =
            |call: &&Call| matches!(call.function.deparsed().trim_start_matches("stats::"), "poly" | "polym");
        Ok(match (code.as_call().filter(is_basis), basis.attr("coefs")) {
            (Some(call), Some(coefs)) => with_argument(call.clone(), Tagged::named("coefs", coefs)).into(),
            _ => code.clone(),
        })
    }),
);

fn poly(_: &Interp, args: &mut Args) -> Result {
    let (x, coefs, raw) = (args.value("x")?, args.value("coefs")?, args.flag("raw")?);
    let (degree, others) = match args.dots() {
        [only] if only.value.len() == 1 && !args.has("degree") => {
            (only.value.as_real().unwrap_or(0.0) as usize, &[][..])
        }
        others => (args.count("degree")?, others),
    };
    if !x.type_of().is_number() || x.is_factor() {
        bail!("'x' must be numeric for poly, and {} is not", args.label("x"));
    }
    let values = x.reals()?;
    if x.ncol() > 1 || !others.is_empty() {
        let mut variables: Vec<Vec<f64>> = values.chunks(x.nrow().max(1)).map(<[f64]>::to_vec).collect();
        for other in others {
            variables.push(other.value.reals()?.into_owned());
        }
        return several(&variables, degree, coefs, raw);
    }
    let (basis, coefs) = basis(&values, degree, coefs, raw)?;
    let names: Value = (1..=degree).map(Text::from).collect();
    let matrix = Value::matrix(basis, values.len(), degree).with_dimnames(x.names_value().filter(|_| raw), names);
    if args.flag("simple")? {
        return Ok(matrix);
    }
    Ok(matrix.with_attr("coefs", coefs).with_attr("degree", Value::range(1, degree)).with_class(["poly", "matrix"]))
}

/// The columns of degree one and up, and the constants that repeat them for other values.
fn basis(x: &[f64], degree: usize, coefs: &Value, raw: bool) -> Result<(Vec<f64>, Value)> {
    check_length::<f64>(x.len().max(1) as f64 * degree as f64)?;
    if degree == 0 {
        bail!("'degree' must be at least 1");
    } else if raw {
        let power = |power: usize| x.iter().map(move |&x| Arithmetic::Power.on_reals(x, power as f64));
        return Ok(((1..=degree).flat_map(power).collect(), Value::Null));
    } else if !coefs.is_null() {
        let part = |name: &str| -> Result<Vec<f64>> { Ok(coefs.require(name)?.reals()?.into_owned()) };
        let recurrence = Recurrence { centres: part("alpha")?, squared_norms: part("norm2")? };
        let Some(values) = recurrence.evaluate(x, degree) else {
            bail!("'coefs' are for a lower degree than {degree}")
        };
        return Ok((values, coefs.clone()));
    } else if x.iter().any(|x| !x.is_finite()) {
        bail!("missing values are not allowed in 'poly'");
    }
    let Some((recurrence, values)) = Recurrence::fit(x, degree) else {
        bail!("'degree' must be less than number of unique points")
    };
    Ok((values, Record::new().with("alpha", recurrence.centres).with("norm2", recurrence.squared_norms).build()))
}

/// All products of the variables' own bases whose degrees sum to at most `degree`.
fn several(variables: &[Vec<f64>], degree: usize, coefs: &Value, raw: bool) -> Result {
    let Some(rows) = variables.first().map(Vec::len) else { bail!("must supply one or more vectors") };
    if variables.iter().any(|variable| variable.len() != rows) {
        bail!("arguments must have the same length");
    }
    // Each product with its name and its total degree; the first variable's degree varies fastest.
    let (mut products, mut learned) = (vec![(vec![1.0; rows], String::new(), 0)], Vec::new());
    for (at, variable) in variables.iter().enumerate() {
        let (columns, own) = basis(variable, degree, coefs.items().get(at).unwrap_or(&Value::Null), raw)?;
        let mut next = Vec::new();
        for power in 0..=degree {
            for (values, name, total) in products.iter().filter(|product| product.2 + power <= degree) {
                check_length::<f64>(next.len() as f64 * (rows + 16) as f64)?;
                let factor = |row: usize| if power == 0 { 1.0 } else { columns[(power - 1) * rows + row] };
                let values: Vec<f64> = values.iter().enumerate().map(|(row, value)| value * factor(row)).collect();
                next.push((values, format!("{name}{}{power}", if at == 0 { "" } else { "." }), total + power));
            }
        }
        products = next;
        learned.push(own);
    }
    let products = &products[1..];
    let values: Value = products.iter().flat_map(|product| product.0.iter().copied()).collect();
    Ok(Value::matrix(values, rows, products.len())
        .with_dimnames(Value::Null, products.iter().map(|product| product.1.as_str()).collect::<Value>())
        .with_attr("degree", products.iter().map(|product| product.2).collect::<Value>())
        .with_attr("coefs", (!raw).then_some(learned))
        .with_class(["poly", "matrix"]))
}
