//! Smoothers that pass along ordered data: running medians, kernel means and isotonic regression.

use crate::numeric::descriptive::median;

/// The median of each full window of odd `width`, which is at most the length. The ends keep their values.
pub fn running_medians(y: &[f64], width: usize) -> Vec<f64> {
    let (mut smooth, mut window) = (y.to_vec(), y[..width - 1].to_vec());
    window.sort_by(f64::total_cmp);
    let place = |window: &[f64], value: f64| window.partition_point(|other| other.total_cmp(&value).is_lt());
    for (start, &entering) in y[width - 1..].iter().enumerate() {
        window.insert(place(&window, entering), entering);
        smooth[start + width / 2] = window[width / 2];
        window.remove(place(&window, y[start]));
    }
    smooth
}

/// Smooths the `width / 2` values at each end by ever shorter medians, and the very ends by Tukey's rule.
pub fn smooth_ends(y: &[f64], width: usize) -> Vec<f64> {
    let (mut smooth, n) = (y.to_vec(), y.len());
    if width < 3 || n < 3 {
        return smooth;
    }
    for inset in (1..width / 2).take_while(|inset| 2 * inset < n) {
        smooth[inset] = median(&y[..=2 * inset]);
        smooth[n - 1 - inset] = median(&y[n - 1 - 2 * inset..]);
    }
    for [end, next, third] in [[0, 1, 2], [n - 1, n - 2, n - 3]] {
        smooth[end] = median(&[y[end], smooth[next], 3.0 * smooth[next] - 2.0 * smooth[third]]);
    }
    smooth
}

/// The Nadaraya-Watson mean at `centre`, with a kernel whose quartiles are a quarter of `bandwidth` from it. `None`
/// where no point of the ascending `x` is within reach.
pub fn kernel_mean(x: &[f64], y: &[f64], centre: f64, bandwidth: f64, normal: bool) -> Option<f64> {
    let scale = bandwidth * if normal { 0.370_650_6 } else { 0.5 };
    let reach = if normal { 4.0 * scale } else { scale };
    let near = x.partition_point(|&x| x < centre - reach)..x.partition_point(|&x| x <= centre + reach);
    let (total, mass) = near.fold((0.0, 0.0), |(total, mass), at| {
        let weight = if normal { (-0.5 * ((x[at] - centre) / scale).powi(2)).exp() } else { 1.0 };
        (total + weight * y[at], mass + weight)
    });
    (mass > 0.0).then(|| total / mass)
}

/// The closest non-decreasing sequence, by pooling adjacent violators: each level with the length of its run.
pub fn isotonic(y: &[f64]) -> Vec<(f64, usize)> {
    let mut runs: Vec<(f64, usize)> = Vec::new();
    for &value in y {
        let (mut total, mut count) = (value, 1);
        while let Some((earlier, length)) =
            runs.pop_if(|(earlier, length)| *earlier / *length as f64 > total / count as f64)
        {
            (total, count) = (total + earlier, count + length);
        }
        runs.push((total, count));
    }
    runs.into_iter().map(|(total, count)| (total / count as f64, count)).collect()
}
