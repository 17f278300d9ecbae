//! `lag.plot`: a series against its own past.

use crate::eval::prelude::*;
use crate::packages::graphics::{Options, with_par};

const MOST_PANELS: usize = 100;

declare!(
    builtin(
        "lag.plot",
        r#"x, lags = 1, layout = NULL, set.lags = 1:lags, main = NULL, asp = 1, diag = TRUE, diag.col = "gray",
           type = "p", oma = NULL, ask = NULL, do.lines = length(x) <= 150, labels = do.lines, ..."#,
        lag_plot
    )
    .invisible()
    .help("Plots a series against its earlier values.", "lag.plot(resid(lm(dist ~ speed, cars)), do.lines = FALSE)")
);
fn lag_plot(r: &Interp, args: &mut Args) -> Result {
    if args.value("x")?.ncol() > 1 || args.value("set.lags")?.len() > MOST_PANELS {
        bail!("lag.plot takes one series, and at most {MOST_PANELS} lags");
    }
    let (x, lags) = (args.reals("x")?, args.integers("set.lags")?);
    let (is_joined, is_numbered) = (args.flag("do.lines")?, args.flag("labels")?);
    let panel = |&lag: &i32| {
        let Some(lag) = usize::try_from(lag).ok().filter(|&lag| lag < x.len()) else { bail!("invalid lag") };
        let points = || args![&x[lag..], &x[..x.len() - lag]];
        let options = Options::dots(args).with("xlab", format!("lag {lag}")).with("ylab", args.label("x"));
        let options = options.with("asp", args.value("asp")?).with("main", args.value("main")?);
        options.with("type", if is_numbered { "n" } else { args.text("type")? }).call(r, "plot", points())?;
        if is_numbered {
            Options::default().with("cex", 0.8).call(r, "text", points())?;
        }
        if is_joined {
            Options::default().with("type", "c").call(r, "lines", points())?;
        }
        if args.flag("diag")? {
            r.call("abline", args![0, 1, "lty" => 2, "col" => args.value("diag.col")?])?;
        }
        Ok(())
    };
    let draw = || lags.iter().try_for_each(panel).map(|()| Value::Null);
    match args.optional("layout")? {
        None if lags.len() == 1 => draw(),
        layout => with_par(
            r,
            args!["mfrow" => layout.cloned().map_or_else(|| r.call("n2mfrow", args![lags.len()]), Ok)?],
            draw,
        ),
    }
}
