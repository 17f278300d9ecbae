//! Adaptive Gauss-Kronrod quadrature with Wynn's extrapolation: the methods QAGS and QAGI of Piessens, de
//! Doncker-Kapenga, Überhuber and Kahaner (1983), "QUADPACK".

use super::extrapolation::EpsilonTable;

/// Gives the function's values at many points at once.
pub type Integrand<'a, E> = &'a mut dyn FnMut(&[f64]) -> Result<Vec<f64>, E>;

/// A symmetric rule: each node from the centre outwards, with its Kronrod and its Gauss weight.
type Rule = &'static [(f64, f64, f64)];

const KRONROD_21: Rule = &[
    (0.0, 0.1494455540029169, 0.0),
    (0.14887433898163122, 0.14773910490133849, 0.29552422471475287),
    (0.2943928627014602, 0.14277593857706009, 0.0),
    (0.4333953941292472, 0.13470921731147334, 0.26926671930999635),
    (0.5627571346686047, 0.12349197626206584, 0.0),
    (0.6794095682990244, 0.10938715880229764, 0.21908636251598204),
    (0.7808177265864169, 0.0931254545836976, 0.0),
    (0.8650633666889845, 0.07503967481091996, 0.1494513491505806),
    (0.9301574913557082, 0.054755896574351995, 0.0),
    (0.9739065285171717, 0.032558162307964725, 0.06667134430868814),
    (0.9956571630258081, 0.011694638867371874, 0.0),
];

const KRONROD_15: Rule = &[
    (0.0, 0.20948214108472782, 0.4179591836734694),
    (0.20778495500789848, 0.20443294007529889, 0.0),
    (0.4058451513773972, 0.19035057806478542, 0.3818300505051189),
    (0.5860872354676911, 0.1690047266392679, 0.0),
    (0.7415311855993945, 0.14065325971552592, 0.27970539148927664),
    (0.8648644233597691, 0.10479001032225019, 0.0),
    (0.9491079123427585, 0.06309209262997856, 0.1294849661688697),
    (0.9914553711208126, 0.022935322010529224, 0.0),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    TooManySubdivisions,
    Roundoff,
    BadIntegrand,
    RoundoffInExtrapolation,
    Divergent,
}

#[derive(Clone, Copy)]
pub struct Goal {
    pub absolute: f64,
    pub relative: f64,
    pub most_subdivisions: usize,
}

impl Goal {
    fn error_allowed(&self, value: f64) -> f64 {
        self.absolute.max(self.relative * value.abs())
    }
}

pub struct Integral {
    pub value: f64,
    pub error: f64,
    pub subdivisions: usize,
    pub trouble: Option<Trouble>,
}

#[derive(Clone, Copy)]
struct Piece {
    from: f64,
    to: f64,
    value: f64,
    error: f64,
    /// The integrals of the function's magnitude, and of its distance from its mean.
    magnitude: f64,
    variation: f64,
}

impl Piece {
    fn new<E>(integrand: Integrand<E>, rule: Rule, from: f64, to: f64) -> Result<Self, E> {
        let (centre, radius) = (0.5 * (from + to), 0.5 * (to - from));
        let outer =
            rule[1..].iter().flat_map(|&(node, kronrod, gauss)| [(-node, kronrod, gauss), (node, kronrod, gauss)]);
        let nodes: Vec<_> = std::iter::once(rule[0]).chain(outer).collect();
        let values = integrand(&nodes.iter().map(|node| centre + radius * node.0).collect::<Vec<_>>())?;
        let by_kronrod =
            |term: &dyn Fn(f64) -> f64| nodes.iter().zip(&values).map(|(node, &y)| node.1 * term(y)).sum::<f64>();
        let (fine, coarse) = (by_kronrod(&|y| y), nodes.iter().zip(&values).map(|(node, y)| node.2 * y).sum::<f64>());
        let magnitude = radius.abs() * by_kronrod(&f64::abs);
        let variation = radius.abs() * by_kronrod(&|y| (y - 0.5 * fine).abs());
        let mut error = ((fine - coarse) * radius).abs();
        if variation != 0.0 {
            error = variation * (200.0 * error / variation).powf(1.5).min(1.0);
        }
        Ok(Self {
            from,
            to,
            value: fine * radius,
            error: error.max(50.0 * f64::EPSILON * magnitude),
            magnitude,
            variation,
        })
    }

    fn width(&self) -> f64 {
        (self.to - self.from).abs()
    }
}

/// The integral from `from` to `to`. An infinite range is mapped onto `(0, 1]`.
pub fn integrate<E>(integrand: Integrand<E>, from: f64, to: f64, goal: Goal) -> Result<Integral, E> {
    if from.is_finite() && to.is_finite() {
        return adapt(integrand, KRONROD_21, (from, to), goal);
    } else if from >= to {
        let forwards =
            if from == to { integrate(integrand, 0.0, 0.0, goal) } else { integrate(integrand, to, from, goal) }?;
        return Ok(Integral { value: 0.0 - forwards.value, ..forwards });
    }
    let origin = [from, to].into_iter().find(|end| end.is_finite()).unwrap_or(0.0);
    let mut mapped = |points: &[f64]| {
        let mut totals = vec![0.0; points.len()];
        for direction in [to, from].into_iter().filter(|end| end.is_infinite()).map(f64::signum) {
            let values = integrand(&points.iter().map(|t| origin + direction * (1.0 - t) / t).collect::<Vec<_>>())?;
            totals.iter_mut().zip(values).for_each(|(total, y)| *total += y);
        }
        Ok(totals.iter().zip(points).map(|(total, t)| total / t / t).collect())
    };
    adapt(&mut mapped, KRONROD_15, (0.0, 1.0), goal)
}

/// The pieces of the range, largest error first, with counts of the bisections that did not help.
struct Partition {
    pieces: Vec<Piece>,
    value: f64,
    error: f64,
    futile: usize,
    harmful: usize,
}

impl Partition {
    fn bisect<E>(&mut self, integrand: Integrand<E>, rule: Rule, at: usize) -> Result<Option<Trouble>, E> {
        let whole = self.pieces.remove(at);
        let middle = 0.5 * (whole.from + whole.to);
        let halves = [Piece::new(integrand, rule, whole.from, middle)?, Piece::new(integrand, rule, middle, whole.to)?];
        let (value, error) = (halves[0].value + halves[1].value, halves[0].error + halves[1].error);
        self.value = self.value + value - whole.value;
        self.error = self.error + error - whole.error;
        if halves.iter().all(|half| half.variation != half.error) {
            self.futile +=
                usize::from((whole.value - value).abs() <= 1e-5 * value.abs() && error >= 0.99 * whole.error);
            self.harmful += usize::from(self.pieces.len() > 8 && error > whole.error);
        }
        for half in halves {
            self.pieces.insert(self.pieces.partition_point(|piece| piece.error >= half.error), half);
        }
        let resolution = (1.0 + 100.0 * f64::EPSILON) * (middle.abs() + 1000.0 * f64::MIN_POSITIVE);
        Ok(if whole.from.abs().max(whole.to.abs()) <= resolution {
            Some(Trouble::BadIntegrand)
        } else {
            (self.futile >= 10 || self.harmful >= 20).then_some(Trouble::Roundoff)
        })
    }

    fn integral(&self, trouble: Option<Trouble>) -> Integral {
        let value = self.pieces.iter().map(|piece| piece.value).sum();
        Integral { value, error: self.error, subdivisions: self.pieces.len(), trouble }
    }
}

/// Bisects the worst piece until that is a narrow one, which hints at a singularity. Then it refines the wide pieces
/// until they are accurate, extrapolates the totals so far, and halves its idea of narrow.
fn adapt<E>(integrand: Integrand<E>, rule: Rule, (from, to): (f64, f64), goal: Goal) -> Result<Integral, E> {
    let whole = Piece::new(integrand, rule, from, to)?;
    let mut partition =
        Partition { pieces: vec![whole], value: whole.value, error: whole.error, futile: 0, harmful: 0 };
    let accurate = whole.error <= goal.error_allowed(whole.value);
    if goal.most_subdivisions == 1 {
        return Ok(partition.integral(Some(Trouble::TooManySubdivisions)));
    } else if whole.error == 0.0 || (accurate && whole.error != whole.variation) {
        return Ok(partition.integral(None));
    } else if !accurate && whole.error <= 100.0 * f64::EPSILON * whole.magnitude {
        return Ok(partition.integral(Some(Trouble::Roundoff)));
    }
    let mut table = EpsilonTable::starting_with(whole.value);
    let (mut limit, mut limit_error, mut stalls) = (whole.value, f64::MAX, 0);
    let (mut narrow, mut allowed, mut next, mut refining) = (0.375 * whole.width(), 0.0, 0, false);
    let trouble = loop {
        let trouble = partition.bisect(integrand, rule, next)?;
        if partition.error <= goal.error_allowed(partition.value) {
            return Ok(partition.integral(None));
        } else if trouble.is_some() || partition.pieces.len() >= goal.most_subdivisions {
            break trouble.or(Some(Trouble::TooManySubdivisions));
        } else if partition.pieces.len() == 2 {
            allowed = goal.error_allowed(partition.value);
            table.push(partition.value);
            continue;
        }
        let is_wide = |piece: &Piece| piece.width() > narrow;
        let wide_error: f64 = partition.pieces.iter().filter(|piece| is_wide(piece)).map(|piece| piece.error).sum();
        refining |= !is_wide(&partition.pieces[0]);
        if let Some(wide) = partition.pieces.iter().position(is_wide).filter(|_| !refining || wide_error > allowed) {
            next = wide;
            continue;
        }
        let (estimate, error) = table.extrapolate(partition.value);
        stalls += 1;
        let stalled = stalls > 5 && limit_error < 1e-3 * partition.error;
        if error < limit_error {
            (limit, limit_error, stalls, allowed) = (estimate, error, 0, goal.error_allowed(estimate));
        }
        if stalled || limit_error <= allowed {
            break stalled.then_some(Trouble::RoundoffInExtrapolation);
        }
        (narrow, next, refining) = (0.5 * narrow, 0, false);
    };
    if limit_error == f64::MAX
        || (trouble.is_some() && limit_error / limit.abs() > partition.error / partition.value.abs())
    {
        return Ok(partition.integral(trouble));
    }
    let changes_sign = whole.value.abs() < (1.0 - 50.0 * f64::EPSILON) * whole.magnitude;
    let cancels = changes_sign && limit.abs().max(partition.value.abs()) <= 0.01 * whole.magnitude;
    let divergent =
        !cancels && (!(0.01..=100.0).contains(&(limit / partition.value)) || partition.error > partition.value.abs());
    let trouble = if divergent { Some(Trouble::Divergent) } else { trouble };
    Ok(Integral { value: limit, error: limit_error, subdivisions: partition.pieces.len(), trouble })
}
