//! Which functions are primitives in R. They print differently, and so does an `if` among their arguments.

const NAMED: &str = "\
    abs acos acosh all any anyNA Arg as.call as.character as.complex as.double as.environment as.integer as.logical
    as.numeric as.raw asin asinh atan atanh attr attributes baseenv break browser c call ceiling class Conj cos
    cosh cospi crossprod cummax cummin cumprod cumsum declare digamma dim dimnames emptyenv enc2native enc2utf8
    Exec exp expm1 expression floor for forceAndCall function gamma gc.time globalenv if Im interactive invisible
    is.array is.atomic is.call is.character is.complex is.double is.environment is.expression is.finite is.function
    is.infinite is.integer is.language is.list is.logical is.matrix is.na is.name is.nan is.null is.numeric
    is.object is.pairlist is.raw is.recursive is.single is.symbol isS4 lazyLoadDBfetch length lgamma list log log10
    log1p log2 max min missing Mod names nargs next nzchar oldClass on.exit pos.to.env proc.time prod quote range
    Re rep repeat retracemem return round seq_along seq_len seq.int sign signif sin sinh sinpi sqrt standardGeneric
    substitute sum switch Tailcall tan tanh tanpi tcrossprod tracemem trigamma trunc unCfillPOSIXlt unclass
    untracemem UseMethod while xtfrm";

pub fn is_primitive(name: &str) -> bool {
    !name.starts_with(|first: char| first.is_alphabetic() || first == '.') && !name.starts_with('%')
        || NAMED.split_ascii_whitespace().any(|primitive| primitive == name)
}
