//! The gradient against central differences.

use super::*;
use crate::numeric::random::Stream;

#[test]
fn a_plain_step_at_rate_one_subtracts_the_derivative_of_the_error() {
    let mut stream = Stream::seeded(1);
    let cases = [
        (Activation::Tanh, Loss::Squares, true),
        (Activation::Logistic, Loss::Squares, false),
        (Activation::Logistic, Loss::CrossEntropy, false),
    ];
    for (activation, loss, linear_output) in cases {
        let layers = Layers { sizes: vec![2, 3, 2, 2], activation, linear_output };
        let (x, start) = (Matrix::from_fn(5, 2, |_, _| stream.normal()), stream.normals(layers.weight_count()));
        let (targets, free) = (Vec::from_iter((0..10).map(|_| stream.index(2) as f64)), Vec::from_iter(0..start.len()));
        let goal = Goal { targets: &targets, loss, threshold: 0.0, max_steps: 2.0, free: &free };
        let mut stepped = start.clone();
        layers.train(&mut stepped, View::of(&x), &goal, Rule::Plain(1.0), &mut |_, _| {}).unwrap();
        for index in 0..start.len() {
            let [low, high] = [-1e-6, 1e-6].map(|shift| {
                let mut moved = start.clone();
                moved[index] += shift;
                goal.error(layers.evaluate(&moved, View::of(&x)).unwrap().outputs().as_slice()).unwrap()
            });
            assert!(((high - low) / 2e-6 - (start[index] - stepped[index])).abs() < 1e-7);
        }
    }
}
