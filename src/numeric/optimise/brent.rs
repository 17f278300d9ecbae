//! Roots and minima of functions of one variable, from Brent (1973), "Algorithms for Minimization without
//! Derivatives", chapters 4 and 5.

/// A function that may fail, as one written in R can.
pub type Curve<'a, E> = &'a mut dyn FnMut(f64) -> Result<f64, E>;

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn on<E>(curve: Curve<E>, x: f64) -> Result<Self, E> {
        Ok(Self { x, y: curve(x)? })
    }
}

pub struct Root {
    pub at: Point,
    /// `None` if the limit was reached first.
    pub iterations: Option<usize>,
    /// The width of the last bracket.
    pub precision: f64,
}

/// A root between two points with values of opposite signs, by bisection and inverse interpolation.
pub fn find_root<E>(curve: Curve<E>, ends: [Point; 2], tolerance: f64, most_iterations: usize) -> Result<Root, E> {
    if let Some(&at) = ends.iter().find(|end| end.y == 0.0) {
        return Ok(Root { at, iterations: Some(0), precision: 0.0 });
    }
    let [mut previous, mut best] = ends;
    let mut opposite = previous;
    for iteration in 0..=most_iterations {
        let last_step = best.x - previous.x;
        if opposite.y.abs() < best.y.abs() {
            (previous, best, opposite) = (best, opposite, best);
        }
        let (least_step, span) = (2.0 * f64::EPSILON * best.x.abs() + 0.5 * tolerance, opposite.x - best.x);
        let mut step = 0.5 * span;
        if step.abs() <= least_step || best.y == 0.0 {
            return Ok(Root { at: best, iterations: Some(iteration), precision: span.abs() });
        }
        if last_step.abs() >= least_step && previous.y.abs() > best.y.abs() {
            let (above, below) = interpolated_step(previous, best, opposite);
            if above < 0.75 * span * below - 0.5 * (least_step * below).abs() && above < (0.5 * last_step * below).abs()
            {
                step = above / below;
            }
        }
        previous = best;
        best = Point::on(curve, best.x + step.abs().max(least_step).copysign(step))?;
        if best.y != 0.0 && (best.y > 0.0) == (opposite.y > 0.0) {
            opposite = previous;
        }
    }
    Ok(Root { at: best, iterations: None, precision: f64::NAN })
}

/// The secant or inverse quadratic step from `best`, as a fraction with a positive numerator.
fn interpolated_step(previous: Point, best: Point, opposite: Point) -> (f64, f64) {
    let (span, s) = (opposite.x - best.x, best.y / previous.y);
    let (above, below) = if previous.x == opposite.x {
        (span * s, 1.0 - s)
    } else {
        let (q, r) = (previous.y / opposite.y, best.y / opposite.y);
        (s * (span * q * (q - r) - (best.x - previous.x) * (r - 1.0)), (q - 1.0) * (r - 1.0) * (s - 1.0))
    };
    if above > 0.0 { (above, -below) } else { (-above, below) }
}

/// The root of a function that cannot fail; `None` unless its sign differs at the two ends.
pub fn root_between(function: &dyn Fn(f64) -> f64, low: f64, high: f64, tolerance: f64) -> Option<f64> {
    let ends = [low, high].map(|x| Point { x, y: function(x) });
    let bracketed = ends[0].y * ends[1].y <= 0.0;
    bracketed
        .then(|| find_root::<()>(&mut |x| Ok(function(x)), ends, tolerance, 1000).ok())
        .flatten()
        .map(|root| root.at.x)
}

/// R's default tolerance for both searches: the fourth root of the machine's precision.
pub const DEFAULT_TOLERANCE: f64 = 1.0 / 8192.0;

/// A local minimum within an interval, by golden sections and parabolas.
pub fn minimise<E>(curve: Curve<E>, (mut low, mut high): (f64, f64), tolerance: f64) -> Result<Point, E> {
    let golden = 0.5 * (3.0 - 5f64.sqrt());
    let mut best = Point::on(curve, low + golden * (high - low))?;
    let (mut second, mut third) = (best, best);
    let (mut step, mut earlier_step) = (0.0f64, 0.0f64);
    loop {
        let (middle, least_step) = (0.5 * (low + high), f64::EPSILON.sqrt() * best.x.abs() + tolerance / 3.0);
        if (best.x - middle).abs() <= 2.0 * least_step - 0.5 * (high - low) {
            return Ok(best);
        }
        let parabolic = (earlier_step.abs() > least_step).then(|| vertex_step(best, second, third));
        match parabolic.filter(|to| to.abs() < 0.5 * earlier_step.abs() && *to > low - best.x && *to < high - best.x) {
            Some(to_vertex) => {
                let near_end = (best.x + to_vertex - low).min(high - (best.x + to_vertex)) < 2.0 * least_step;
                let inwards = if best.x < middle { least_step } else { -least_step };
                (earlier_step, step) = (step, if near_end { inwards } else { to_vertex });
            }
            None => {
                earlier_step = if best.x < middle { high - best.x } else { low - best.x };
                step = golden * earlier_step;
            }
        }
        let length = step.abs().max(least_step);
        let trial = Point::on(curve, if step > 0.0 { best.x + length } else { best.x - length })?;
        if trial.y <= best.y {
            *if trial.x < best.x { &mut high } else { &mut low } = best.x;
            (best, second, third) = (trial, best, second);
        } else {
            *if trial.x < best.x { &mut low } else { &mut high } = trial.x;
            if trial.y <= second.y || second.x == best.x {
                (second, third) = (trial, second);
            } else if trial.y <= third.y || third.x == best.x || third.x == second.x {
                third = trial;
            }
        }
    }
}

/// From `best` to the vertex of the parabola through three points; not finite if they lie on a line.
fn vertex_step(best: Point, second: Point, third: Point) -> f64 {
    let (r, q) = ((best.x - second.x) * (best.y - third.y), (best.x - third.x) * (best.y - second.y));
    -((best.x - third.x) * q - (best.x - second.x) * r) / (2.0 * (q - r))
}
