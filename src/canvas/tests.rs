//! Properties of the geometry, on seeded random input, and of what the devices write.

use super::contour::Surface;
use super::geometry::*;
use super::*;
use rand::{RngExt, SeedableRng, rngs::StdRng};

fn scatter(random: &mut StdRng, count: usize) -> Vec<Point> {
    (0..count).map(|_| Point::new(random.random_range(-1.0..2.0), random.random_range(-1.0..2.0))).collect()
}

fn area(corners: &[Point]) -> f64 {
    edges(corners).map(|(a, b)| a.x * b.y - a.y * b.x).sum::<f64>().abs() / 2.0
}

fn length(points: &[Point]) -> f64 {
    points.windows(2).map(|pair| (pair[1] - pair[0]).length()).sum()
}

fn blank() -> Canvas {
    let mut canvas = Canvas::new(7.0, 7.0, 12.0, Colour::WHITE);
    canvas.next_figure();
    canvas
}

#[test]
fn clipping_keeps_exactly_the_part_of_a_segment_that_is_inside() {
    let mut random = StdRng::seed_from_u64(1);
    for _ in 0..300 {
        let ends = scatter(&mut random, 2);
        let inside = (0..1000).filter(|&step| Rect::UNIT.contains(ends[0].towards(ends[1], f64::from(step) / 1000.0)));
        let kept: f64 = clip_line(&ends, Rect::UNIT).iter().map(|stretch| length(stretch)).sum();
        assert!((kept / length(&ends) - inside.count() as f64 / 1000.0).abs() < 0.003);
    }
}

#[test]
fn the_parts_of_a_clipped_polygon_add_up_to_it() {
    let mut random = StdRng::seed_from_u64(2);
    for _ in 0..200 {
        let triangle = scatter(&mut random, 3);
        let part = |left, right| area(&clip_polygon(&triangle, Rect::new([left, right, -5.0, 5.0])));
        assert!((part(-5.0, 0.3) + part(0.3, 5.0) - area(&triangle)).abs() < 1e-12);
    }
}

#[test]
fn dashes_and_hatching_cover_their_share() {
    let mut random = StdRng::seed_from_u64(3);
    let (line, mut drawn) = (scatter(&mut random, 40), 0.0);
    dash(&line, &Pen { dashes: Dashes::numbered(5), cap: Cap::Butt, ..Pen::NONE }, &mut |dash| drawn += length(dash));
    assert!((drawn / length(&line) - 0.7).abs() < 0.002);
    let shaded: f64 = hatch(&line[..3], 0.001, 30.0).iter().map(|line| length(line) * 0.001).sum();
    assert!((shaded - area(&line[..3])).abs() < 1e-3);
}

#[test]
fn every_point_is_on_the_right_of_every_edge_of_the_hull() {
    let mut random = StdRng::seed_from_u64(4);
    for count in 3..60 {
        let points = scatter(&mut random, count);
        for (a, b) in edges(&convex_hull(&points)).map(|(a, b)| (points[a], points[b])) {
            assert!(points.iter().all(|p| (b.x - a.x) * (p.y - a.y) <= (b.y - a.y) * (p.x - a.x) + 1e-12));
        }
    }
}

#[test]
fn ticks_lie_within_the_limits() {
    let mut random = StdRng::seed_from_u64(5);
    for _ in 0..2000 {
        let size = 10f64.powf(random.random_range(-20.0..20.0));
        let range = [0; 2].map(|_| size * random.random_range(-1.0..1.0));
        let scale = Scale::covering(range, false, true, 5);
        let ticks = scale.tick_values(5);
        assert!((2..=10).contains(&ticks.len()), "{range:?}");
        assert!(ticks.iter().all(|&tick| (-1e-9..=1.0 + 1e-9).contains(&scale.share(tick))), "{range:?}");
    }
}

#[test]
fn the_level_curve_of_a_bowl_is_a_circle_and_its_band_a_disc() {
    let axis: Vec<f64> = (-30..=30).map(|step| f64::from(step) / 20.0).collect();
    let z = axis.iter().flat_map(|y| axis.iter().map(move |x| x * x + y * y)).collect();
    let bowl = Surface { x: axis.clone(), y: axis.clone(), z };
    let curves = bowl.curves(1.01);
    assert_eq!((curves.len(), curves[0].first()), (1, curves[0].last()));
    assert!(curves[0].iter().all(|point| (point.length() - 1.01f64.sqrt()).abs() < 1e-3));
    let disc: f64 = bowl.cells().flat_map(|cell| bowl.band(cell, -1.0, 1.0)).map(|polygon| area(&polygon)).sum();
    assert!((disc - std::f64::consts::PI).abs() < 0.01);
}

#[test]
fn colour_spaces_convert_there_and_back() {
    use colour_spaces::*;
    let mut random = StdRng::seed_from_u64(6);
    for _ in 0..500 {
        let rgb = [0; 3].map(|_| random.random_range(0.0..1.0));
        for back in [from_hsv(to_hsv(rgb)), from_lab(to_lab(rgb))] {
            assert!(back.iter().zip(rgb).all(|(a, b)| (a - b).abs() < 1e-3));
        }
    }
}

#[test]
fn a_line_that_leaves_the_plot_is_cut_and_not_bent() {
    let mut canvas = blank();
    canvas.set_window([[0.0, 1.0]; 2], [false; 2], f64::NAN);
    canvas.line(&[canvas.place(0.0, 0.0), canvas.place(1e6, 2e6)], Pen { width: 4.0, ..canvas.style.pen() });
    let image = render::pixels(canvas.page.as_ref().unwrap(), 72.0, Colour::WHITE).unwrap();
    let red_at = |x, y| {
        let place = canvas.place(x, y) * 72.0;
        image.rgba[4 * ((504.0 - place.y) as usize * 504 + place.x as usize)]
    };
    assert_eq!([red_at(0.25, 0.5), red_at(0.5, 1.0), red_at(0.5, 0.5), red_at(0.53, 1.06)], [0, 0, 255, 255]);
}

#[test]
fn markup_in_a_label_stays_text() {
    let mut canvas = blank();
    canvas.text(
        &"</text><a href=\"x\">&".into(),
        Point::new(3.0, 3.0),
        Anchor::CENTRE,
        &canvas.lettering(canvas.style.text()),
    );
    assert!(
        render::svg(canvas.page.as_ref().unwrap()).contains(">&lt;/text&gt;&lt;a href=&quot;x&quot;&gt;&amp;</text>")
    );
}
