//! `printCoefmat` and the printing of "anova" tables.

use crate::eval::prelude::*;
use crate::packages::modelling::{CoefficientTable, print_anova};

declare!(
    builtin(
        "printCoefmat",
        "x, digits = max(3L, getOption(\"digits\") - 2L), signif.stars = getOption(\"show.signif.stars\"), \
         signif.legend = signif.stars, dig.tst = max(1L, min(5L, digits - 1L)), cs.ind = 1:k, tst.ind = k + 1, \
         zap.ind = integer(), P.values = NULL, has.Pvalue, eps.Pvalue = .Machine$double.eps, na.print = \"NA\", \
         quote = FALSE, right = TRUE, ...",
        print_coefficients
    )
    .lacks("quote")
    .invisible()
    .help("Prints a table of estimates and tests.", "printCoefmat(coef(summary(lm(dist ~ speed, cars))))"),
    builtin(
        "print.anova",
        "x, digits = max(getOption(\"digits\") - 2L, 3L), signif.stars = getOption(\"show.signif.stars\"), \
         signif.legend = signif.stars, dig.tst, eps.Pvalue, ...",
        |r, args| {
            print_anova(r, args.value("x")?, style(args)?)?;
            args.take("x")
        }
    )
    .invisible(),
);

fn style(args: &Args) -> Result<CoefficientTable> {
    let mut style = CoefficientTable::new(args.count("digits")?);
    style.stars = args.given("signif.stars").and_then(Value::as_flag);
    style.legend = args.given("signif.legend").is_none_or(Value::is_true);
    style.smallest_p_value = args.given("eps.Pvalue").and_then(Value::as_real).unwrap_or(f64::EPSILON);
    if args.has("dig.tst") {
        style.test_digits = args.count("dig.tst")?;
    }
    Ok(style)
}

fn print_coefficients(r: &Interp, args: &mut Args) -> Result {
    let table = args.value("x")?;
    let columns = |name: &str| -> Result<Option<Vec<usize>>> {
        args.given(name).map(|given| Ok(Positions::resolve(given, table.ncol(), None)?.iter().collect())).transpose()
    };
    let flag = |name: &str| args.given(name).and_then(Value::as_flag);
    let style = CoefficientTable {
        estimates: columns("cs.ind")?,
        statistics: columns("tst.ind")?,
        zapped: columns("zap.ind")?.unwrap_or_default(),
        has_p_values: flag("P.values").or(flag("has.Pvalue")),
        missing: args.text("na.print")?.into(),
        right: args.flag("right")?,
        ..style(args)?
    };
    style.print(r, table)?;
    args.take("x")
}
