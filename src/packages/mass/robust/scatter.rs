//! `cov.rob`: location and scatter of the bulk of the rows.

use super::search::search;
use crate::eval::prelude::*;
use crate::numeric::robust::scatter::{good_rows, most_compact};
use crate::packages::modelling::training_matrix;

declare!(
    builtin(
        "cov.rob",
        r#"x, cor = FALSE, quantile.used, method = c("mve", "mcd", "classical"), nsamp = "best", seed"#,
        robust_covariance
    )
    .also("cov.mve cov.mcd")
    .lacks("seed")
    .help("A mean and covariance that ignore outliers.", "cov.rob(stackloss)$center")
);
fn robust_covariance(r: &Interp, args: &mut Args) -> Result {
    let table = training_matrix(r, args.value("x")?, "x")?;
    let method = if args.name() == "cov.rob" { args.choice("method")? } else { &args.name()[4..] };
    let x = table.dense()?.into_matrix();
    let (rows, columns) = x.shape();
    let moments = |table: &Value| -> Result<Record> {
        Ok(Record::new().with("center", r.call("colMeans", args![table])?).with("cov", r.call("var", args![table])?))
    };
    let mut fit = if method == "classical" {
        moments(&table)?.build()
    } else {
        let kept = if args.has("quantile.used") { args.count("quantile.used")? } else { (rows + columns).div_ceil(2) };
        if kept <= columns || kept >= rows {
            bail!("'quantile.used' must be at least {} and at most {}", columns + 1, rows.saturating_sub(1));
        }
        let (core, message) =
            search(r, args.value("nsamp")?, [rows, columns + 1], &|how| most_compact(&x, kept, method == "mcd", how))?;
        let Some(good) = good_rows(&x, &core, kept) else { bail!("most of the rows lie in one hyperplane") };
        let best: Value = core.rows.iter().map(|row| row + 1).collect();
        let good = table.select_cells(&[good.into(), Positions::Span(0..columns)], false);
        moments(&good)?.with("msg", message).with("crit", core.criterion).with("best", best).build()
    };
    if args.flag("cor")? {
        fit.assign_field("cor", r.call("cov2cor", args![fit.require("cov")?])?)?;
    }
    fit.assign_field("n.obs", rows)?;
    Ok(fit)
}
