//! How a gradient changes the weights. The resilient rules use only its signs, with a step size for each weight that
//! grows while the sign holds and shrinks when it turns.

/// The bounds on a step size, and the factors that change it.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub least: f64,
    pub most: f64,
    pub shrink: f64,
    pub grow: f64,
}

#[derive(Clone, Copy, Debug)]
pub enum Rule {
    /// Gradient descent at this learning rate.
    Plain(f64),
    /// Riedmiller and Braun (1993): a step that turns the sign is taken back.
    Backtracking(Limits),
    /// Riedmiller (1994): it is not.
    Resilient(Limits),
    /// Anastasiadis, Magoulas and Vrahatis (2005) set one step size so that the whole step descends: that of the
    /// smallest absolute gradient, or the smallest.
    SmallestGradient(Limits),
    SmallestRate(Limits),
}

pub(super) struct Learner {
    rule: Rule,
    rates: Vec<f64>,
    signs: Vec<f64>,
}

impl Learner {
    pub fn new(rule: Rule, size: usize) -> Self {
        Self { rule, rates: vec![0.1; size], signs: vec![0.0; size] }
    }

    /// Calls `change(position, amount)` for each weight.
    pub fn step(&mut self, gradient: &[f64], change: &mut dyn FnMut(usize, f64)) {
        let limits = match self.rule {
            Rule::Plain(rate) => {
                return gradient.iter().enumerate().for_each(|(index, slope)| change(index, -rate * slope));
            }
            Rule::Backtracking(limits)
            | Rule::Resilient(limits)
            | Rule::SmallestGradient(limits)
            | Rule::SmallestRate(limits) => limits,
        };
        for (index, ((rate, sign), &slope)) in self.rates.iter_mut().zip(&mut self.signs).zip(gradient).enumerate() {
            let previous = std::mem::replace(sign, f64::from(slope > 0.0) - f64::from(slope < 0.0));
            if previous * *sign > 0.0 {
                *rate = (*rate * limits.grow).min(limits.most);
            } else if previous * *sign < 0.0 {
                if matches!(self.rule, Rule::Backtracking(_)) {
                    change(index, previous * *rate);
                    *sign = 0.0;
                }
                *rate = (*rate * limits.shrink).max(limits.least);
            }
        }
        let size = |index: usize| {
            if matches!(self.rule, Rule::SmallestRate(_)) { self.rates[index] } else { gradient[index].abs() }
        };
        if matches!(self.rule, Rule::SmallestGradient(_) | Rule::SmallestRate(_))
            && let Some(chosen) =
                (0..gradient.len()).filter(|&index| gradient[index] != 0.0).min_by(|&a, &b| size(a).total_cmp(&size(b)))
        {
            let others =
                (0..gradient.len()).filter(|&index| index != chosen).map(|index| self.rates[index] * gradient[index]);
            self.rates[chosen] = (-(others.sum::<f64>() + 1e-6) / gradient[chosen]).max(limits.least).min(limits.most);
        }
        self.rates.iter().zip(&self.signs).enumerate().for_each(|(index, (rate, sign))| change(index, -sign * rate));
    }
}
