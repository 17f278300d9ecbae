//! Nelder and Mead's (1965) search, in the form of Nash (1990), *Compact Numerical Methods for Computers*, Algorithm 19.

use super::bfgs::{Objective, Settings};
use crate::numeric::{Failure, check_interrupt};

/// Stands for a value that cannot be computed.
const HUGE: f64 = 1e35;

/// A shrink must leave the simplex smaller than the last one did; the first, smaller than this many initial simplexes.
const ROOM_TO_GROW: f64 = 10.0;

#[derive(Clone, Copy)]
pub struct Factors {
    pub reflection: f64,
    pub contraction: f64,
    pub expansion: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Converged,
    TooManyEvaluations,
    Degenerate,
}

#[derive(Clone)]
pub struct Vertex {
    pub point: Vec<f64>,
    pub value: f64,
}

/// The best vertex, the number of evaluations and why the search ended. `max_iterations` limits the evaluations.
pub fn minimise<O: Objective>(
    objective: &mut O,
    start: &[f64],
    settings: Settings,
    factors: Factors,
) -> Result<(Vertex, usize, Ending), O::Error> {
    let first = Vertex { point: start.to_vec(), value: objective.value(start)? };
    if settings.max_iterations == 0 {
        return Ok((first, 0, Ending::Converged));
    } else if !first.value.is_finite() {
        return Err(Failure::invalid("function cannot be evaluated at initial parameters").into());
    }
    let tolerance = settings.relative_tolerance * (first.value.abs() + settings.relative_tolerance);
    let evaluations = std::cell::Cell::new(1);
    let vertex = |objective: &mut O, point: Vec<f64>| {
        evaluations.set(evaluations.get() + 1);
        objective.value(&point).map(|value| Vertex { point, value: if value.is_finite() { value } else { HUGE } })
    };
    let mix = |a: f64, x: &[f64], b: f64, y: &[f64]| x.iter().zip(y).map(|(x, y)| a * x + b * y).collect::<Vec<f64>>();
    let step =
        Some(start.iter().fold(0.0, |step, x| f64::max(step, 0.1 * x.abs()))).filter(|&step| step > 0.0).unwrap_or(0.1);
    objective.trace(format_args!(
        "  Nelder-Mead direct search function minimizer\nfunction value for initial parameters = {:.6}\n  \
         Scaled convergence tolerance is {}\nStepsize computed as {step:.6}\n",
        first.value,
        fish_printf::sprintf!("%g", tolerance)
    ));
    let mut last_move = "BUILD";
    let (mut simplex, mut best, mut size) = (vec![first], 0, ROOM_TO_GROW * step * start.len() as f64);
    for axis in 0..start.len() {
        let mut point = start.to_vec();
        point[axis] += step;
        simplex.push(vertex(objective, point)?);
    }
    let ending = loop {
        check_interrupt()?;
        let mut worst = best;
        for (at, other) in simplex.iter().enumerate() {
            best = if other.value < simplex[best].value { at } else { best };
            worst = if other.value > simplex[worst].value { at } else { worst };
        }
        let (lowest, highest) = (simplex[best].value, simplex[worst].value);
        if highest <= lowest + tolerance || lowest <= settings.absolute_tolerance {
            break Ending::Converged;
        }
        objective.trace(format_args!("{last_move:16}{:4} {highest:.6} {lowest:.6}\n", evaluations.get()));
        let others =
            |axis: usize| simplex.iter().fold(-simplex[worst].point[axis], |total, vertex| total + vertex.point[axis]);
        let centre: Vec<f64> = (0..start.len()).map(|axis| others(axis) / start.len() as f64).collect();
        let reflected =
            vertex(objective, mix(1.0 + factors.reflection, &centre, -factors.reflection, &simplex[worst].point))?;
        if reflected.value < lowest {
            let expanded =
                vertex(objective, mix(factors.expansion, &reflected.point, 1.0 - factors.expansion, &centre))?;
            (simplex[worst], last_move) =
                if expanded.value < reflected.value { (expanded, "EXTENSION") } else { (reflected, "REFLECTION") };
        } else {
            let improved = reflected.value < highest;
            last_move = if improved { "LO-REDUCTION" } else { "HI-REDUCTION" };
            if improved {
                simplex[worst] = reflected;
            }
            let contracted =
                vertex(objective, mix(1.0 - factors.contraction, &simplex[worst].point, factors.contraction, &centre))?;
            if contracted.value < simplex[worst].value {
                simplex[worst] = contracted;
            } else if !improved {
                last_move = "SHRINK";
                let anchor = simplex[best].point.clone();
                let shrink = |point: &[f64]| {
                    point.iter().zip(&anchor).map(|(x, to)| factors.contraction * (x - to) + to).collect::<Vec<_>>()
                };
                let points: Vec<_> = simplex.iter().map(|vertex| shrink(&vertex.point)).collect();
                let new_size =
                    points.iter().flat_map(|point| point.iter().zip(&anchor).map(|(x, to)| (x - to).abs())).sum();
                if new_size >= std::mem::replace(&mut size, new_size) {
                    break Ending::Degenerate;
                } else if evaluations.get() <= settings.max_iterations {
                    for (at, point) in points.into_iter().enumerate().filter(|(at, _)| *at != best) {
                        simplex[at] = vertex(objective, point)?;
                    }
                    continue;
                }
            }
        }
        if evaluations.get() > settings.max_iterations {
            break Ending::TooManyEvaluations;
        }
    };
    objective.trace(format_args!(
        "Exiting from Nelder Mead minimizer\n    {} function evaluations used\n",
        evaluations.get()
    ));
    let ending = if evaluations.get() > settings.max_iterations { Ending::TooManyEvaluations } else { ending };
    Ok((simplex.swap_remove(best), evaluations.get(), ending))
}
