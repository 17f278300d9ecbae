//! The predictors that are moving, and the direction that keeps their correlations with the residual equal.

use super::Predictors;
use super::factor::GrowingFactor;

pub(super) struct ActiveSet<'a> {
    predictors: &'a Predictors,
    tolerance: f64,
    factor: GrowingFactor,
    pub members: Vec<usize>,
    /// Of each member's correlation with the residual.
    pub signs: Vec<f64>,
}

impl<'a> ActiveSet<'a> {
    pub fn new(predictors: &'a Predictors, tolerance: f64) -> Self {
        Self { predictors, tolerance, factor: GrowingFactor::default(), members: Vec::new(), signs: Vec::new() }
    }

    /// False if the predictor is a combination of the members.
    pub fn admit(&mut self, predictor: usize, sign: f64) -> bool {
        let products = self.members.iter().map(|&member| self.predictors.product(member, predictor)).collect();
        let admitted = self.factor.push(products, self.predictors.product(predictor, predictor), self.tolerance);
        if admitted {
            self.members.push(predictor);
            self.signs.push(sign);
        }
        admitted
    }

    pub fn dismiss(&mut self, position: usize) -> (usize, f64) {
        self.factor.remove(position);
        (self.members.remove(position), self.signs.remove(position))
    }

    /// The change of the members' coefficients that lowers each one's absolute correlation by one.
    pub fn equiangular(&self) -> Vec<f64> {
        self.factor.solve(&self.signs)
    }

    /// Stagewise regression moves no coefficient against its correlation. This projects the equiangular direction on
    /// that cone by the non-negative least squares of Lawson and Hanson (1974), and returns the members that must rest.
    pub fn restrict_to_cone(&mut self) -> Vec<usize> {
        let (original, mut resting) = (self.members.clone(), Vec::new());
        let mut feasible = self.signs.clone();
        for _ in 0..10 * original.len() {
            let direction = self.equiangular();
            let blocked = (0..direction.len()).filter(|&position| direction[position] * self.signs[position] < 0.0);
            let reach = |position: usize| (position, feasible[position] / (feasible[position] - direction[position]));
            if let Some((position, share)) = blocked.map(reach).min_by(|a, b| a.1.total_cmp(&b.1)) {
                feasible.iter_mut().zip(&direction).for_each(|(from, to)| *from += share * (to - *from));
                feasible.remove(position);
                resting.push(self.dismiss(position));
                continue;
            }
            let falls_behind = |&(predictor, sign): &(usize, f64)| {
                let products = self.members.iter().map(|&member| self.predictors.product(member, predictor));
                sign * products.zip(&direction).map(|(product, weight)| product * weight).sum::<f64>() < 1.0 - 1e-10
            };
            let Some(index) = resting.iter().position(falls_behind) else { break };
            let (predictor, sign) = resting.swap_remove(index);
            feasible = direction;
            if self.admit(predictor, sign) {
                feasible.push(0.0);
            }
        }
        original.into_iter().filter(|member| !self.members.contains(member)).collect()
    }
}
