//! Indexing, combining and converting factors.

use super::levels::drop_levels;
use super::make::{Recoding, look_up, with_order};
use crate::eval::prelude::*;
use crate::value::{combine, match_values};

declare!(
    builtin("[.factor", "x, ..., drop = FALSE", |_, args| {
        let part = args.value("x")?.subset(&subscripts(args), true)?;
        if args.flag("drop")? { drop_levels(&part) } else { Ok(part) }
    }),
    builtin("[<-.factor", "x, ..., value", replace).also("[[<-.factor").in_place(),
    // Unlike `x[i] <- NA`, this gives a missing code even where NA is a level.
    builtin("is.na<-.factor", "x, value", |_, args| {
        let mut factor = args.take("x")?;
        factor.assign_subset(&[args.take("value")?], &NA_INTEGER.into())?;
        Ok(factor)
    }),
    builtin("length<-.factor", "x, value", |_, args| {
        Ok(args.value("x")?.select(&Positions::Span(0..check_length::<i32>(args.real("value")?)?)))
    }),
    builtin("c.factor", "..., recursive = TRUE", combine_factors),
    builtin("as.character.factor", "x, ...", |_, args| Ok(args.value("x")?.texts()?.into_owned().into())),
    builtin("as.logical.factor", "x, ...", |_, args| {
        Value::from(args.value("x")?.texts()?.into_owned()).coerce(Type::Logical)
    }),
    builtin("as.list.factor", "x, ...", |_, args| Ok(as_list(args.value("x")?))),
    builtin("as.vector.factor", "x, mode = \"any\"", |_, args| {
        let factor = args.value("x")?;
        match Type::from_mode(args.text("mode")?) {
            Some(Type::List) => Ok(as_list(factor)),
            Some(number @ (Type::Integer | Type::Real)) => Ok(factor.view().convert(number)?.into()),
            other => Value::from(factor.texts()?.into_owned()).coerce(other.unwrap_or(Type::Text)),
        }
    }),
);

fn subscripts(args: &Args) -> Vec<Value> {
    args.dots().iter().map(|arg| arg.value.clone()).collect()
}

fn as_list(factor: &Value) -> Value {
    Value::list((0..factor.len()).map(|at| factor.item(at))).with_names(factor.names_value())
}

fn replace(_: &Interp, args: &mut Args) -> Result {
    let (subscripts, value) = (subscripts(args), args.take("value")?);
    let factor = args.value_mut("x")?;
    let codes = match_values(&value, &factor.attr("levels").into(), NA_INTEGER)?;
    if codes.iter().enumerate().any(|(at, &code)| code == NA_INTEGER && !value.view().is_na_at(at)) {
        warn("invalid factor level, NA generated");
    }
    factor.assign_subset(&subscripts, &codes.into())?;
    args.take("x")
}

/// The parts as one factor like `model`, with its levels and then any others that the parts bring.
pub fn concatenate_factors(model: &Value, parts: &[Value]) -> Result {
    let mut labels = model.levels().to_vec();
    for part in parts {
        // A number is a label here as well, where R would turn it into NA.
        labels.extend(if part.is_factor() {
            part.levels().to_vec()
        } else {
            part.texts()?.iter().filter(|label| !label.is_na()).cloned().collect()
        });
    }
    let levels = Value::from(Recoding::merging(&labels, &[]).levels);
    let mut codes = Vec::new();
    for part in parts {
        codes.extend(match part.attr("levels").filter(|_| part.is_factor()) {
            Some(own) => look_up(&part.integers()?, &match_values(own, &levels, NA_INTEGER)?),
            None => match_values(part, &levels, NA_INTEGER)?,
        });
    }
    let ordered = model.inherits("ordered") && parts.iter().all(|part| part.inherits("ordered") || !part.is_factor());
    Ok(with_order(Value::factor(codes, levels), ordered))
}

fn combine_factors(_: &Interp, args: &mut Args) -> Result {
    let list = Arg::to_list(args.dots());
    let plain = combine(list.items(), list.names(), args.flag("recursive")?, true)?;
    let parts: Vec<Value> = list.items().iter().filter(|part| !part.is_null()).cloned().collect();
    let Some(first) = parts.first().filter(|_| parts.iter().all(Value::is_factor)) else { return Ok(plain) };
    let ordered = parts.iter().all(|part| part.inherits("ordered") && part.levels() == first.levels());
    Ok(with_order(concatenate_factors(first, &parts)?, ordered).with_names(plain.names_value()))
}
