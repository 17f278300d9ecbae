//! Plane geometry: clipping, dashes, hatching and convex hulls.

use super::{Cap, Dashes, Pen, Point, Rect};

/// The part of a segment inside a rectangle (Liang and Barsky, 1984).
pub fn clip_segment(from: Point, to: Point, bounds: Rect) -> Option<(Point, Point)> {
    let (step, mut enter, mut leave) = (to - from, 0.0f64, 1.0f64);
    for (start, step, low, high) in
        [(from.x, step.x, bounds.left, bounds.right), (from.y, step.y, bounds.bottom, bounds.top)]
    {
        if step != 0.0 {
            let (a, b) = ((low - start) / step, (high - start) / step);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        } else if !(low..=high).contains(&start) {
            return None;
        }
    }
    (enter <= leave).then(|| (from.towards(to, enter), if leave < 1.0 { from.towards(to, leave) } else { to }))
}

/// The stretches of a line that lie inside a rectangle.
pub fn clip_line(points: &[Point], bounds: Rect) -> Vec<Vec<Point>> {
    let mut stretches: Vec<Vec<Point>> = Vec::new();
    for pair in points.windows(2) {
        let Some((from, to)) = clip_segment(pair[0], pair[1], bounds) else { continue };
        match stretches.last_mut() {
            Some(stretch) if stretch.last() == Some(&from) => stretch.push(to),
            _ => stretches.push(vec![from, to]),
        }
    }
    stretches
}

/// The edges of a polygon, the closing one included.
pub fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// The part of a polygon where `depth`, a linear function, is not negative (Sutherland and Hodgman, 1974).
pub fn cut_polygon(corners: &[Point], depth: &dyn Fn(Point) -> f64) -> Vec<Point> {
    let mut kept = Vec::with_capacity(corners.len() + 1);
    for (from, to) in edges(corners) {
        let (before, after) = (depth(from), depth(to));
        if before >= 0.0 {
            kept.push(from);
        }
        if (before >= 0.0) != (after >= 0.0) {
            kept.push(from.towards(to, before / (before - after)));
        }
    }
    kept
}

pub fn clip_polygon(corners: &[Point], bounds: Rect) -> Vec<Point> {
    let sides: [&dyn Fn(Point) -> f64; 4] =
        [&|p| p.x - bounds.left, &|p| bounds.right - p.x, &|p| p.y - bounds.bottom, &|p| bounds.top - p.y];
    sides.into_iter().fold(corners.to_vec(), |corners, depth| cut_polygon(&corners, depth))
}

/// Calls `draw` with each dash of a line.
pub fn dash(points: &[Point], pen: &Pen, draw: &mut dyn FnMut(&[Point])) {
    let (Dashes::Pattern(pattern), Some(&start)) = (pen.dashes, points.first()) else { return draw(points) };
    // A round or square end adds half a width to each end of a dash.
    let (unit, overhang) = (pen.width.max(1.0) / 96.0, if pen.cap == Cap::Butt { 0.0 } else { 0.99 });
    let lengths = pattern.iter().take_while(|&&length| length > 0).zip([-overhang, overhang].into_iter().cycle());
    let lengths: Vec<f64> = lengths.map(|(&length, change)| (f64::from(length) + change) * unit).collect();
    let (mut phase, mut left, mut current) = (0usize, lengths[0], vec![start]);
    for pair in points.windows(2) {
        let (length, mut done) = ((pair[1] - pair[0]).length(), 0.0);
        while length - done > left {
            done += left;
            let turn = pair[0].towards(pair[1], done / length);
            if phase.is_multiple_of(2) {
                current.push(turn);
                draw(&current);
            }
            current = vec![turn];
            phase += 1;
            left = lengths[phase % lengths.len()];
        }
        left -= length - done;
        current.push(pair[1]);
    }
    if phase.is_multiple_of(2) {
        draw(&current);
    }
}

/// Parallel lines, `spacing` apart, that shade a polygon.
pub fn hatch(corners: &[Point], spacing: f64, degrees: f64) -> Vec<[Point; 2]> {
    let level: Vec<Point> = corners.iter().map(|corner| corner.rotated(-degrees)).collect();
    let (bounds, mut lines) = (Rect::around(&level), Vec::new());
    for step in (bounds.bottom / spacing).ceil() as i64..=(bounds.top / spacing).floor() as i64 {
        let y = step as f64 * spacing;
        let crossing = edges(&level).filter(|(a, b)| (a.y <= y) != (b.y <= y));
        let mut crossings: Vec<Point> = crossing.map(|(a, b)| a.towards(b, (y - a.y) / (b.y - a.y))).collect();
        crossings.sort_by(|a, b| a.x.total_cmp(&b.x));
        lines.extend(crossings.chunks_exact(2).map(|ends| [ends[0].rotated(degrees), ends[1].rotated(degrees)]));
    }
    lines
}

/// The positions of the corners of the convex hull, clockwise from due east (Andrew's monotone chain, 1979).
pub fn convex_hull(points: &[Point]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by(|&a, &b| points[b].x.total_cmp(&points[a].x).then(points[b].y.total_cmp(&points[a].y)));
    order.dedup_by_key(|at| points[*at]);
    if order.len() < 3 {
        return order;
    }
    let mut hull = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<usize> = Vec::new();
        for &next in &order {
            while let [.., a, b] = chain[..] {
                let (first, second) = (points[b] - points[a], points[next] - points[b]);
                if first.x * second.y < first.y * second.x {
                    break;
                }
                chain.pop();
            }
            chain.push(next);
        }
        hull.extend(&chain[..chain.len() - 1]);
        order.reverse();
    }
    let centre = hull.iter().fold(Point::default(), |sum, &at| sum + points[at]) * (hull.len() as f64).recip();
    let turn = |at: usize| (-(points[at] - centre).angle()).rem_euclid(std::f64::consts::TAU);
    hull.sort_by(|&a, &b| turn(a).total_cmp(&turn(b)));
    hull
}
