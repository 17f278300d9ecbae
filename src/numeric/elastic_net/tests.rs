//! Every step of every path satisfies the conditions of Karush, Kuhn and Tucker.

use super::*;
use crate::numeric::random::Stream;

#[test]
fn slopes_balance_the_penalty() {
    let families = [Family::Gaussian, Family::Binomial, Family::Poisson, Family::Multinomial];
    for (seed, family) in (1..).zip(families) {
        for (rows, size, alpha) in [(40, 4, 1.0), (40, 4, 0.0), (15, 20, 0.5)] {
            let mut stream = Stream::seeded(seed);
            let (x, classes) = (stream.normals(rows * size), if family == Family::Multinomial { 3 } else { 1 });
            let weights: Vec<f64> = (0..rows).map(|_| 0.5 + stream.uniform()).collect();
            let offset: Vec<f64> = (0..rows * classes).map(|_| stream.uniform() / 2.0).collect();
            let observe = |at: usize| match family {
                Family::Gaussian | Family::Poisson => (at % 5) as f64,
                _ => f64::from(at % rows % 3 == at / rows),
            };
            let y: Vec<f64> = (0..rows * classes).map(observe).collect();
            let (x, y, offset) =
                (View::new(&x, rows, size), View::new(&y, rows, classes), View::new(&offset, rows, classes));
            let settings = Settings {
                family,
                alpha: if family == Family::Gaussian { 1.0 } else { alpha },
                lambdas: Lambdas::Grid { count: 5, ratio: Some(0.1) },
                standardize: false,
                intercept: true,
                penalty_factors: vec![1.0; size],
                limits: vec![[f64::NEG_INFINITY, f64::INFINITY]; size],
                threshold: 1e-15,
                most_passes: 100_000,
                most_nonzero: size,
                most_ever_active: size,
                screens: true,
            };
            let path = path(Sample { x, y, offset, weights: &weights }, &settings).unwrap();
            assert_eq!((path.stop, path.steps.len()), (None, 5));
            path.steps[1..].iter().for_each(|step| check(Sample { x, y, offset, weights: &weights }, &settings, step));
        }
    }
}

fn check(Sample { x, y, offset, weights }: Sample, settings: &Settings, step: &Step) {
    let means_of = |row: usize| {
        let predictor = |(class, (intercept, beta)): (usize, &Coefficients)| {
            intercept
                + offset.at(row, class)
                + beta.iter().map(|&(column, value)| value * x.at(row, column)).sum::<f64>()
        };
        let mut means: Vec<f64> = step.classes.iter().enumerate().map(predictor).collect();
        settings.family.invert_link(&mut means);
        means
    };
    let (means, total): (Vec<Vec<f64>>, f64) = ((0..x.rows()).map(means_of).collect(), weights.iter().sum());
    for (class, (_, beta)) in step.classes.iter().enumerate() {
        for column in 0..x.columns() {
            let term = |row: usize| weights[row] * x.at(row, column) * (y.at(row, class) - means[row][class]) / total;
            let value = beta.iter().find(|own| own.0 == column).map_or(0.0, |own| own.1);
            let slope = (0..x.rows()).map(term).sum::<f64>() - step.lambda * (1.0 - settings.alpha) * value;
            let lasso = step.lambda * settings.alpha;
            assert!(if value == 0.0 { slope.abs() - lasso } else { (slope - lasso.copysign(value)).abs() } < 1e-5);
        }
    }
}
