//! Derivatives against central differences.

use super::*;
use crate::numeric::random::Stream;

const STEP: f64 = 1e-6;

#[test]
fn the_gradient_and_hessian_are_the_derivatives_of_the_criterion() {
    let mut stream = Stream::seeded(1);
    let kinds = [Output::Linear, Output::Logistic, Output::Entropy, Output::Softmax, Output::Censored];
    for (trial, output) in kinds.into_iter().cycle().take(30).enumerate() {
        let (inputs, hidden, outputs, skip) = [
            (2, 2, 3, false),
            (4, 16, 3, true),
            (1, 0, 3, true),
            (1, 16, 1, false),
            (1, 16, 1, true),
            (2, 16, 2, false),
        ][trial / 5];
        let output = if outputs == 1 { kinds[trial % 3] } else { output };
        let (rows, network) = (if trial % 5 == 0 { 300 } else { 7 }, Network { inputs, hidden, outputs, skip, output });
        let x = Matrix::from_fn(rows, inputs, |_, _| stream.normal());
        let targets =
            Matrix::from_fn(rows, outputs, |row, column| if row % 3 == column { 0.0 } else { stream.uniform() });
        let (case_weights, decay) =
            (Vec::from_iter((0..rows).map(|_| stream.uniform())), vec![0.1; network.weight_count()]);
        let mut training = Training::new(
            network,
            Cases { x: View::of(&x), targets: View::of(&targets), weights: &case_weights },
            &decay,
        );
        let weights: Vec<f64> = decay.iter().map(|_| stream.uniform() - 0.5).collect();
        let (hessian, gradient) = (training.hessian(&weights).unwrap(), training.gradient(&weights));
        for index in 0..weights.len() {
            let [(low, before), (high, after)] = [-STEP, STEP].map(|shift| {
                let mut moved = weights.clone();
                moved[index] += shift;
                (training.value(&moved), training.gradient(&moved))
            });
            assert!(((high - low) / (2.0 * STEP) - gradient[index]).abs() < 1e-6, "{output:?}");
            for (other, (before, after)) in before.iter().zip(after).enumerate() {
                assert!(((after - before) / (2.0 * STEP) - hessian[(other, index)]).abs() < 1e-6, "{output:?}");
            }
        }
    }
}

#[test]
fn the_sigmoid_is_accurate_until_it_saturates() {
    let sums: Vec<f64> = (-1500..=1500).map(|step| f64::from(step) / 100.0).collect();
    let mut values = [&sums[..], &[-15.01, 15.01, f64::INFINITY, -1e300]].concat();
    sigmoid::sigmoid_in_place(&mut values, false);
    assert!(sums.iter().zip(&values).all(|(sum, value)| (value * (1.0 + (-sum).exp()) - 1.0).abs() < 2e-15));
    assert_eq!(values[sums.len()..], [0.0, 1.0, 1.0, 0.0]);
}
