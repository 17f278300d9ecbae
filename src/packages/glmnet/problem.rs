//! The arguments of `glmnet`, checked.

use crate::eval::prelude::*;
use crate::numeric::elastic_net::{Family, Lambdas, Sample, Settings};
use crate::numeric::linalg::{Matrix, View};
use crate::packages::base::factors::as_factor;
use crate::packages::modelling::training_matrix;

pub const FORMALS: &str = "x, y, family = c(\"gaussian\", \"binomial\", \"poisson\", \"multinomial\", \"cox\", \"mgaussian\"), \
    weights = NULL, offset = NULL, alpha = 1, nlambda = 100, lambda.min.ratio = NULL, lambda = NULL, standardize = TRUE, \
    intercept = TRUE, thresh = 1e-07, dfmax = NULL, pmax = NULL, exclude = NULL, penalty.factor = NULL, \
    lower.limits = -Inf, upper.limits = Inf, maxit = 1e+05, type.gaussian = NULL, \
    type.logistic = c(\"Newton\", \"modified.Newton\"), standardize.response = FALSE, \
    type.multinomial = c(\"ungrouped\", \"grouped\"), relax = FALSE, trace.it = 0, control = list(), ...";

pub struct Problem {
    pub x: Value,
    y: Matrix,
    offset: Matrix,
    weights: Vec<f64>,
    pub has_offset: bool,
    /// `NULL` unless the response is a class.
    pub class_names: Value,
    pub settings: Settings,
}

impl Problem {
    pub fn from_args(r: &Interp, args: &Args) -> Result<Problem> {
        args.check_dots(&[])?;
        let x = training_matrix(r, args.value("x")?, "x")?;
        let (rows, given) = (x.nrow(), args.value("y")?);
        if x.ncol() < 2 {
            bail!("x should be a matrix with 2 or more columns");
        } else if given.nrow() != rows {
            bail!("number of observations in y ({}) not equal to the number of rows of x ({rows})", given.nrow());
        }
        let settings = settings(args, x.ncol())?;
        let mut weights =
            args.optional("weights")?.map_or(Ok(vec![1.0; rows]), |weights| weights.clone().into_reals())?;
        if weights.len() != rows {
            bail!("number of elements in weights ({}) not equal to the number of rows of x ({rows})", weights.len());
        } else if weights.iter().any(|weight| !(0.0..f64::INFINITY).contains(weight)) {
            bail!("weights must be finite and not negative");
        }
        let (y, class_names) = match settings.family {
            Family::Binomial | Family::Multinomial => classes(r, given, settings.family, &mut weights)?,
            _ => (training_matrix(r, given, "y")?.dense()?.into_matrix(), Value::Null),
        };
        if y.ncols() > 1 && settings.family != Family::Multinomial {
            bail!("'y' must have one column for this family");
        } else if settings.family == Family::Poisson && y.iter().any(|&count| count < 0.0) {
            bail!("negative responses encountered;  not permitted for Poisson family");
        }
        let offset = args.optional("offset")?.map(|offset| training_matrix(r, offset, "offset")).transpose()?;
        let has_offset = offset.is_some();
        let offset = offset
            .map_or(Ok(Matrix::zeros(rows, y.ncols())), |offset| offset.dense().map(|dense| dense.into_matrix()))?;
        if offset.shape() != y.shape() {
            bail!("'offset' must have {rows} rows and {} column(s)", y.ncols());
        }
        Ok(Problem { x, y, offset, weights, has_offset, class_names, settings })
    }

    /// R's fit forgets its data. An attribute keeps these for `fitted` and `residuals`, and the components stay R's.
    pub fn training(&self) -> Record {
        Record::new().with("x", &self.x).with("y", &self.y).with_some("offset", self.has_offset.then_some(&self.offset))
    }

    pub fn with_sample<T>(&self, work: impl FnOnce(Sample) -> Result<T>) -> Result<T> {
        let x = self.x.dense()?;
        work(Sample { x: x.view(), y: View::of(&self.y), offset: View::of(&self.offset), weights: &self.weights })
    }
}

/// Each class's share of each row (of two classes, only the second's), and their names. Counts multiply the weights.
fn classes(r: &Interp, y: &Value, family: Family, weights: &mut [f64]) -> Result<(Matrix, Value)> {
    let (mut shares, names) = if y.ncol() > 1 {
        let counts = training_matrix(r, y, "y")?;
        let names = counts.dimnames_at(1).cloned().unwrap_or_else(|| (1..=counts.ncol()).map(Text::from).collect());
        (counts.dense()?.into_matrix(), names)
    } else {
        let factor = as_factor(r, if y.is_data_frame() { &y.items()[0] } else { y })?;
        let (codes, count) = (factor.integers()?, factor.levels().len());
        if codes.contains(&NA_INTEGER) {
            bail!("missing values in 'y'");
        }
        check_length::<f64>(codes.len() as f64 * count as f64)?;
        let shares = Matrix::from_fn(codes.len(), count, |row, class| f64::from(codes[row] as usize == class + 1));
        match shares.row_sum().min() {
            ..2.0 => bail!("one multinomial or binomial class has 1 or 0 observations; not allowed"),
            ..8.0 => warn("one multinomial or binomial class has fewer than 8  observations; dangerous ground"),
            _ => {}
        }
        (shares, factor.levels().into())
    };
    if shares.ncols() < 2 || shares.min() < 0.0 {
        bail!("'y' needs at least two classes, and no negative counts");
    } else if family == Family::Binomial && shares.ncols() > 2 {
        bail!("More than two classes; use multinomial family instead in call to glmnet");
    }
    for (mut row, weight) in shares.row_iter_mut().zip(weights) {
        let total = row.sum();
        *weight *= total;
        row /= total.max(f64::MIN_POSITIVE);
    }
    Ok((if family == Family::Binomial { shares.remove_column(0) } else { shares }, names))
}

fn family(args: &Args) -> Result<Family> {
    let given = args.value("family")?;
    let name = match given.field("family").and_then(Value::as_str) {
        Some(name) => match (name, given.field("link").and_then(Value::as_str)) {
            ("gaussian", Some("identity")) | ("binomial", Some("logit")) | ("poisson", Some("log")) => name,
            _ => "",
        },
        None => args.choice("family")?,
    };
    Ok(match name {
        "gaussian" => Family::Gaussian,
        "binomial" => Family::Binomial,
        "poisson" => Family::Poisson,
        "multinomial" if args.choice("type.multinomial")? == "grouped" => {
            bail!("yhat does not support type.multinomial = \"grouped\"")
        }
        "multinomial" => Family::Multinomial,
        _ => {
            bail!("yhat's glmnet has the gaussian, binomial, poisson and multinomial families, with their usual links")
        }
    })
}

fn settings(args: &Args, size: usize) -> Result<Settings> {
    let control = args.value("control")?;
    if let Some((name, _)) =
        control.named_items().find(|(name, _)| !["thresh", "maxit", "dfmax", "pmax", "trace.it"].contains(name))
    {
        bail!("yhat does not support '{name}' in 'control'");
    } else if args.flag("relax")? {
        bail!("yhat does not support relax = TRUE");
    }
    let number = |name: &str| match control.field(name).or(args.optional(name)?).map(Value::as_real) {
        Some(Some(value)) if value >= 0.0 => Ok(Some(value)),
        Some(_) => bail!("'{name}' must be a number, zero or more"),
        None => Ok(None),
    };
    let per_column = |name: &str, default: f64| match args.optional(name)?.map(Value::reals).transpose()?.as_deref() {
        None => Ok(vec![default; size]),
        Some(values) if values.iter().any(|value| value.is_nan()) => bail!("missing values in '{name}'"),
        Some(&[only]) => Ok(vec![only; size]),
        Some(values) if values.len() == size => Ok(values.to_vec()),
        _ => bail!("the length of {name} does not match the number of variables"),
    };
    let mut penalty_factors: Vec<f64> =
        per_column("penalty.factor", 1.0)?.iter().map(|factor| factor.max(0.0)).collect();
    for &column in args.optional("exclude")?.map(Value::integers).transpose()?.iter().flat_map(|columns| columns.iter())
    {
        let factor = penalty_factors.get_mut((column as usize).wrapping_sub(1));
        *factor.ok_or_else(|| Error::new("Some excluded variables out of range"))? = f64::INFINITY;
    }
    let ends =
        per_column("lower.limits", f64::NEG_INFINITY)?.into_iter().zip(per_column("upper.limits", f64::INFINITY)?);
    let limits: Vec<[f64; 2]> = ends.map(<[f64; 2]>::from).collect();
    if limits.iter().any(|[lower, upper]| *lower > 0.0 || *upper < 0.0) {
        bail!("Lower limits should be non-positive, and upper limits non-negative");
    }
    let alpha = args.real("alpha")?;
    if alpha.is_nan() {
        bail!("'alpha' must be between 0 and 1");
    } else if !(0.0..=1.0).contains(&alpha) {
        warn(if alpha > 1.0 { "alpha >1; set to 1" } else { "alpha<0; set to 0" });
    }
    let most_nonzero = number("dfmax")?.map_or(size + 1, |most| most.min(size as f64) as usize);
    Ok(Settings {
        family: family(args)?,
        alpha: alpha.clamp(0.0, 1.0),
        lambdas: lambdas(args, number("lambda.min.ratio")?)?,
        standardize: args.flag("standardize")?,
        intercept: args.flag("intercept")?,
        penalty_factors,
        limits,
        threshold: number("thresh")?.unwrap_or(0.0),
        most_passes: number("maxit")?.unwrap_or(0.0) as usize,
        most_nonzero,
        most_ever_active: number("pmax")?.map_or(2 * most_nonzero + 20, |most| most as usize),
        screens: match args.optional("type.gaussian")? {
            Some(_) => args.choice_of("type.gaussian", &["covariance", "naive"])? == "naive",
            None => size >= 500,
        },
    })
}

fn lambdas(args: &Args, ratio: Option<f64>) -> Result<Lambdas> {
    let Some(given) = args.optional("lambda")? else {
        if ratio.is_some_and(|ratio| ratio >= 1.0) {
            bail!("lambda.min.ratio should be less than 1");
        }
        return Ok(Lambdas::Grid { count: args.count("nlambda")?.max(1), ratio });
    };
    let mut lambdas = given.reals()?.into_owned();
    if lambdas.is_empty() || lambdas.iter().any(|lambda| !(0.0..f64::INFINITY).contains(lambda)) {
        bail!("lambdas should be non-negative");
    }
    lambdas.sort_by(|a, b| b.total_cmp(a));
    Ok(Lambdas::Given(lambdas))
}
