//! The many ways to give points to a plot, and small calculations on them.

use crate::canvas::{Point, geometry};
use crate::eval::prelude::*;

/// R's `xy.coords`.
pub struct Coordinates {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    pub labels: [Option<String>; 2],
    /// What the numbers came from, so that an axis can show dates.
    pub sources: [Value; 2],
}

/// The least and greatest finite number; infinite if there is none.
pub fn finite_range<'a>(numbers: impl IntoIterator<Item = &'a f64>) -> [f64; 2] {
    let finite = numbers.into_iter().filter(|number| number.is_finite());
    finite.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], &number| [low.min(number), high.max(number)])
}

/// Numbers to draw at, which may also come as text or as a row of a data frame.
pub fn positions(source: &Value) -> Result<Vec<f64>> {
    if source.is_text() || source.is_list() { source.coerce(Type::Real)? } else { source.clone() }.into_reals()
}

impl Coordinates {
    /// From the arguments `x` and `y`, labelled as they were written.
    pub fn of(r: &Interp, args: &Args) -> Result<Coordinates> {
        let labels = ["x", "y"].map(|name| args.has(name).then(|| args.label(name)));
        Coordinates::new(r, args.value("x")?, args.optional("y")?, labels)?.checked()
    }

    /// The lengths may differ.
    pub fn new(r: &Interp, x: &Value, y: Option<&Value>, labels: [Option<String>; 2]) -> Result<Coordinates> {
        let part =
            |suffixes: [&str; 2]| suffixes.map(|suffix| labels[0].as_ref().map(|name| format!("{name}{suffix}")));
        let (sources, labels) = match y {
            Some(y) => ([x.clone(), y.clone()], labels),
            None if x.inherits("formula") => {
                let frame = crate::formula::Frame::build(r, x, &Default::default())?;
                let ([y, x], [y_name, x_name]) = (&frame.columns[..], &frame.names[..]) else {
                    bail!("invalid first argument")
                };
                ([x.clone(), y.clone()], [Some(x_name.to_string()), Some(y_name.to_string())])
            }
            None if (x.is_matrix() || x.is_data_frame()) && x.ncol() > 1 => {
                let column = |at: i32| r.call("[", args![x, Value::Missing, at]);
                let names = x.column_names().map(|names| [0, 1].map(|at| Some(names.label_at(at).to_string())));
                ([column(1)?, column(2)?], names.unwrap_or_else(|| part(["[,1]", "[,2]"])))
            }
            None if x.is_data_frame() => {
                return Coordinates::new(r, x.items().first().unwrap_or(&Value::Null), None, labels);
            }
            None if x.is_list() => match (x.field("x"), x.field("y")) {
                (Some(x), Some(y)) => ([x.clone(), y.clone()], part(["$x", "$y"])),
                _ => bail!("'x' is a list, but does not have components 'x' and 'y'"),
            },
            None if x.type_of() == Type::Complex => {
                let named = |part: &str| labels[0].as_ref().map(|name| format!("{part}({name})"));
                ([r.call("Re", args![x])?, r.call("Im", args![x])?], [named("Re"), named("Im")])
            }
            None => {
                let ([name, _], times) = (labels, x.attr("tsp").map(Value::reals).transpose()?);
                match times.as_deref() {
                    Some(&[start, _, rate]) => (
                        [(0..x.len()).map(|at| start + at as f64 / rate).collect(), x.clone()],
                        [Some("Time".into()), name],
                    ),
                    _ => ([Value::range(1, x.len()), x.clone()], [Some("Index".into()), name]),
                }
            }
        };
        let numbers = |source: &Value| match source {
            _ if source.inherits("POSIXlt") => r.call("as.POSIXct", args![source])?.into_reals(),
            _ => positions(source),
        };
        Ok(Coordinates { x: numbers(&sources[0])?, y: numbers(&sources[1])?, labels, sources })
    }

    pub fn checked(self) -> Result<Coordinates> {
        if self.x.len() != self.y.len() {
            bail!("'x' and 'y' lengths differ");
        }
        Ok(self)
    }

    /// With the shorter repeated to the length of the longer.
    pub fn recycled(self) -> Coordinates {
        let count = if self.x.is_empty() || self.y.is_empty() { 0 } else { self.x.len().max(self.y.len()) };
        let [x, y] = [&self.x, &self.y].map(|numbers| numbers.iter().copied().cycle().take(count).collect());
        Coordinates { x, y, ..self }
    }

    /// Leaves out what the logarithmic axes named in `log` cannot show.
    pub fn omit_for_log(&mut self, log: &str) {
        for (letter, numbers) in [('x', &mut self.x), ('y', &mut self.y)] {
            let unfit = numbers.iter_mut().filter(|number| **number <= 0.0 && log.contains(letter));
            match unfit.map(|number| std::mem::replace(number, NA_REAL)).count() {
                0 => {}
                1 => warn(format!("1 {letter} value <= 0 omitted from logarithmic plot")),
                count => warn(format!("{count} {letter} values <= 0 omitted from logarithmic plot")),
            }
        }
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.x.iter().zip(&self.y).map(|(&x, &y)| Point::new(x, y))
    }
}

declare!(
    builtin(
        "xy.coords",
        "x, y = NULL, xlab = NULL, ylab = NULL, log = NULL, recycle = FALSE, setLab = TRUE",
        |r, args| {
            let labels = ["xlab", "ylab"].map(|name| args.given(name).and_then(Value::as_str).map(str::to_owned));
            let points = Coordinates::new(r, args.value("x")?, args.optional("y")?, labels)?;
            let mut points = if args.flag("recycle")? { points.recycled() } else { points.checked()? };
            points.omit_for_log(args.given("log").and_then(Value::as_str).unwrap_or(""));
            let labelled = args.flag("setLab")?;
            let [xlab, ylab] = points.labels.map(|label| label.filter(|_| labelled));
            Ok(Record::new().with("x", points.x).with("y", points.y).with("xlab", xlab).with("ylab", ylab).build())
        }
    )
    .help("The x and y that a plot would make of its arguments.", "xy.coords(cars)$xlab"),
    builtin("extendrange", "x, r = range(x, na.rm = TRUE), f = 0.05", |_, args| {
        let (&[low, high], &([below @ above] | [below, above])) = (&args.reals("r")?[..], &args.reals("f")?[..]) else {
            bail!("'r' must be a \"range\", hence of length 2");
        };
        Ok([low - below * (high - low), high + above * (high - low)].into())
    })
    .help("A range, widened by a fraction at each end.", "extendrange(1:10)"),
    builtin("chull", "x, y = NULL", |r, args| {
        let points: Vec<Point> = Coordinates::of(r, args)?.points().collect();
        if !points.iter().all(|point| point.is_finite()) {
            bail!("finite coordinates are needed");
        }
        Ok(geometry::convex_hull(&points).into_iter().map(|at| at as i32 + 1).collect())
    })
    .help("The points on the convex hull, clockwise.", "chull(cars)"),
    builtin("trans3d", "x, y, z, pmat", |r, args| {
        let points = r.call("cbind", args![args.value("x")?, args.value("y")?, args.value("z")?, 1.0])?;
        let seen = r.call("%*%", args![points, args.value("pmat")?])?;
        let (rows, seen) = (seen.nrow(), seen.reals()?);
        let projected = |column: usize| {
            seen.iter().skip(column * rows).zip(seen.iter().skip(3 * rows)).map(|(a, w)| a / w).collect::<Value>()
        };
        Ok(Record::new().with("x", projected(0)).with("y", projected(1)).build())
    })
    .help("Projects points as persp did.", "trans3d(0, 0, 100, persp(volcano))"),
    builtin("n2mfrow", "nr.plots, asp = 1", |_, args| {
        let (count, aspect) = (args.real("nr.plots")?, args.real("asp")?);
        let rows = (count / aspect).sqrt().ceil();
        let shape = match count {
            _ if aspect != 1.0 || count > 12.0 => [rows, (count / rows).ceil()],
            ..=3.0 => [count, 1.0],
            ..=6.0 => [(count / 2.0).ceil(), 2.0],
            _ => [(count / 3.0).ceil(), 3.0],
        };
        Ok(shape.map(|side| side as i32).into())
    })
    .help("Rows and columns for so many plots.", "n2mfrow(5)"),
);
