//! The power of one variable that best predicts another along a straight line (Cook and Weisberg 1994).

use super::marks::{Labels, PALETTE, complete, feature, numbered, paired, pen, scatter};
use super::page::Subject;
use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::descriptive::{even_grid, extremes};
use crate::numeric::optimise::brent;
use crate::numeric::rounding::round;
use crate::packages::car::powers::Family;
use crate::packages::graphics::Options;
use crate::packages::modelling::{Regression, Request};
use crate::packages::stats::diagnostics::Cloud;

declare!(
    builtin(
        "inverseResponsePlot",
        "model, lambda = c(-1, 0, 1), robust = FALSE, family = \"bcPower\", ...",
        inverse_response
    )
    .also("invResPlot")
    .lacks("robust")
    .help(
        "Plots fitted values against the response, with power curves.",
        "inverseResponsePlot(lm(dist ~ speed, cars))"
    ),
    builtin("invTranPlot", "x, y, lambda = c(-1, 0, 1), robust = FALSE, family = \"bcPower\", ...", |r, args| {
        let (x, y) = (args.reals("x")?, args.reals("y")?);
        let rows = Positions::from(complete(paired(&x, &y)?));
        let options = Options::dots(args).or("xlab", args.label("x")).or("ylab", args.label("y"));
        draw(r, args, options, Cloud { x: &rows.gather(&x), y: &rows.gather(&y) }, &rows.gather(&numbered(x.len())))
    })
    .generic()
    .lacks("robust")
    .help("Fits y to several powers of x, and to the best.", "invTranPlot(dist ~ speed, data = cars)"),
    builtin(
        "invTranPlot.formula",
        "x, data, subset, na.action, lambda = c(-1, 0, 1), robust = FALSE, family = \"bcPower\", ...",
        |r, args| {
            let frame = Request::from_args(args)?.frame(r, args.value("x")?)?;
            let [y, x] = &frame.columns[..] else { bail!("the formula must have one response and one predictor") };
            let options = Options::dots(args).or("xlab", &frame.names[1]).or("ylab", &frame.names[0]);
            draw(r, args, options, paired(&x.reals()?, &y.reals()?)?, &frame.row_labels().texts()?)
        }
    )
    .lazy("subset")
    .lacks("robust"),
);

fn inverse_response(r: &Interp, args: &mut Args) -> Result {
    let subject = Subject::of(r, args)?;
    let (x, y) = (subject.cases.keep(subject.model.response()?)?.into_reals()?, subject.cases.measure("fitted")?);
    let options = subject.options.clone().or("xlab", subject.response_name()).or("ylab", "yhat");
    draw(r, args, options, Cloud { x: &x, y: &y }, &subject.cases.labels)
}

fn line(family: Family, cloud: Cloud, power: f64) -> Result<Regression> {
    Ok(Regression::on_constant(cloud.y.to_vec()).and(&family.apply(cloud.x, power, false)?))
}

fn draw(r: &Interp, args: &Args, options: Options, cloud: Cloud, labels: &[Text]) -> Result {
    let (family, options) = (Family::named(args.text("family")?)?, options.or("col.lines", PALETTE));
    let squares = &mut |power| line(family, cloud, power)?.fit().map(|fit| fit.sum_of_squares);
    let best = brent::minimise(squares, (-10.0, 10.0), brent::DEFAULT_TOLERANCE)?;
    let (powers, (low, high)) = ([&[best.x][..], &args.reals("lambda")?].concat(), extremes(cloud.x));
    scatter(r, &options, cloud)?;
    let (grid, mut sums) = (even_grid(low, high, 100), Vec::new());
    for (at, &power) in powers.iter().enumerate() {
        let line = line(family, cloud, power)?.fit()?;
        let curve: Vec<f64> = family
            .apply(&grid, power, false)?
            .iter()
            .map(|x| line.coefficients[0] + line.coefficients[1] * x)
            .collect();
        Cloud { x: &grid, y: &curve }.draw(r, "lines", &pen(&options, at).with("lty", at + 1))?;
        sums.push(line.sum_of_squares);
    }
    let names: Value = powers.iter().map(|&power| number(round(power, 2.0), 7)).collect();
    let look =
        args!["lty" => Value::range(1, powers.len()), "lwd" => 2, "col" => options.get("col.lines"), "bty" => "n"];
    r.call("legend", args!["bottomright", "legend" => names, "title" => "\u{3bb}"].into_iter().chain(look))?;
    Labels::new(r, feature(&options, "id", false), labels, &["x"])?.show(r, cloud)?;
    Ok(Record::new().with("lambda", powers).with("RSS", sums).data_frame())
}
