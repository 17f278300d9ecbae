//! Properties of distances and clusterings on random points.

use rand::RngExt;
use rand_mt::Mt64;

use super::distance::{Metric, pair_index, pairwise};
use super::hierarchy::{Linkage, Tree};
use super::k_means::{Algorithm, Ending, Partition};
use super::{Points, squared_distance};

const COUNT: usize = 24;

fn for_random_points(check: impl Fn(Points)) {
    for seed in 0..20 {
        let mut random = Mt64::new(seed);
        let values: Vec<f64> = (0..3 * COUNT).map(|_| random.random_range(-1.0..1.0)).collect();
        check(Points { values: &values, dimension: 3 });
    }
}

#[test]
fn metrics_obey_the_triangle_inequality() {
    for_random_points(|points| {
        for metric in [Metric::Euclidean, Metric::Maximum, Metric::Manhattan, Metric::Canberra, Metric::Minkowski(3.0)]
        {
            let distances = pairwise(points, metric, f64::NAN);
            let between = |a, b| distances[pair_index(COUNT, a, b)];
            assert!((2..COUNT).all(|via| between(0, 1) <= between(0, via) + between(via, 1) + 1e-12));
        }
    });
}

#[test]
fn single_and_complete_linkage_bracket_every_distance() {
    for_random_points(|points| {
        let distances = pairwise(points, Metric::Euclidean, f64::NAN);
        let [single, complete] = [Linkage::Single, Linkage::Complete]
            .map(|linkage| Tree::grow(distances.clone(), vec![1.0; COUNT], linkage).unwrap());
        assert!(single.heights.is_sorted() && complete.heights.is_sorted());
        assert!(single.cophenetic().iter().zip(&distances).all(|(joined, distance)| joined <= distance));
        assert!(complete.cophenetic().iter().zip(&distances).all(|(joined, distance)| joined >= distance));
        assert!((1..=COUNT).all(|groups| complete.cut(groups).into_iter().max() == Some(groups - 1)));
    });
}

#[test]
fn k_means_leaves_each_point_nearest_to_its_own_centre() {
    for_random_points(|points| {
        for algorithm in [Algorithm::HartiganWong, Algorithm::Lloyd, Algorithm::MacQueen] {
            let fit = Partition::fit(points, points.values[..12].to_vec(), algorithm, 100).unwrap();
            let centres = Points { values: &fit.centres, dimension: 3 };
            assert_eq!(fit.ending, Ending::Converged);
            for (point, &own) in points.iter().zip(&fit.cluster) {
                let distance = squared_distance(point, centres.get(own));
                assert!(centres.iter().all(|centre| distance <= squared_distance(point, centre) + 1e-12));
            }
        }
    });
}
