//! Level curves of a surface known on a grid, by marching squares, and the bands between them.

use super::Point;
use super::geometry::{cut_polygon, edges};
use rustc_hash::FxHashMap;

/// Heights `z`, by columns, with a row for each `x` and a column for each `y`.
#[derive(Clone, Debug)]
pub struct Surface {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    pub z: Vec<f64>,
}

/// An edge of the grid, as the positions in `z` of its ends, lowest first.
type Edge = (usize, usize);

impl Surface {
    pub fn point(&self, node: usize) -> Point {
        Point::new(self.x[node % self.x.len()], self.y[node / self.x.len()])
    }

    /// The four corners of each cell, anticlockwise.
    pub fn cells(&self) -> impl Iterator<Item = [usize; 4]> {
        let (rows, columns) = (self.x.len(), self.y.len());
        let corners = move |node| [node, node + 1, node + 1 + rows, node + rows];
        (1..rows).flat_map(move |row| (1..columns).map(move |column| corners(row - 1 + (column - 1) * rows)))
    }

    /// The curves at one level. A closed curve ends with its first point.
    pub fn curves(&self, level: f64) -> Vec<Vec<Point>> {
        let pieces = self.pieces(level);
        let mut touching: FxHashMap<Edge, Vec<usize>> = FxHashMap::default();
        for (index, piece) in pieces.iter().enumerate() {
            piece.iter().for_each(|edge| touching.entry(*edge).or_default().push(index));
        }
        let (mut used, mut curves) = (vec![false; pieces.len()], Vec::new());
        for (first, piece) in pieces.iter().enumerate() {
            if std::mem::replace(&mut used[first], true) {
                continue;
            }
            let mut curve = piece.to_vec();
            for _ in 0..2 {
                while let Some(&next) = touching[&curve[curve.len() - 1]].iter().find(|&&next| !used[next]) {
                    used[next] = true;
                    curve.push(pieces[next][usize::from(pieces[next][0] == curve[curve.len() - 1])]);
                }
                curve.reverse();
            }
            curves.push(curve.into_iter().map(|edge| self.crossing(edge, level)).collect());
        }
        curves
    }

    fn crossing(&self, (from, to): Edge, level: f64) -> Point {
        self.point(from).towards(self.point(to), (level - self.z[from]) / (self.z[to] - self.z[from]))
    }

    /// The pairs of edges that the level joins within a cell. A cell that lacks one corner is a triangle.
    fn pieces(&self, level: f64) -> Vec<[Edge; 2]> {
        let (mut pieces, above) = (Vec::new(), |node: usize| self.z[node] >= level);
        for cell in self.cells().filter(|cell| cell.iter().any(|&node| above(node) != above(cell[0]))) {
            let known: Vec<usize> = cell.into_iter().filter(|&node| self.z[node].is_finite()).collect();
            let crossed = edges(&known).filter(|&(a, b)| known.len() > 2 && above(a) != above(b));
            match crossed.map(|(a, b)| (a.min(b), a.max(b))).collect::<Vec<_>>()[..] {
                [a, b] => pieces.push([a, b]),
                // At a saddle, the curves must not cross: the one from the left side ends at the nearer crossing.
                [bottom, right, top, left] if self.crossing(bottom, level).x < self.crossing(top, level).x => {
                    pieces.extend([[bottom, left], [top, right]]);
                }
                [bottom, right, top, left] => pieces.extend([[top, left], [bottom, right]]),
                _ => {}
            }
        }
        pieces
    }

    /// The polygons that make up the part of a cell between two levels.
    pub fn band(&self, cell: [usize; 4], low: f64, high: f64) -> Vec<Vec<Point>> {
        let heights = cell.map(|node| self.z[node]);
        if heights.iter().any(|z| !z.is_finite())
            || heights.iter().all(|&z| z < low)
            || heights.iter().all(|&z| z > high)
        {
            return Vec::new();
        }
        let [a, b, c, d] = cell.map(|node| self.point(node));
        if heights.iter().all(|z| (low..=high).contains(z)) {
            return vec![vec![a, b, c, d]];
        }
        let [za, zb, zc, zd] = heights;
        let triangles = [([a, b, c], zb - za, zc - zb), ([a, c, d], zc - zd, zd - za)];
        let cut = |(corners, across, up): ([Point; 3], f64, f64)| {
            let height = |p: Point| za + across * (p.x - a.x) / (c.x - a.x) + up * (p.y - a.y) / (c.y - a.y);
            cut_polygon(&cut_polygon(&corners, &|p| height(p) - low), &|p| high - height(p))
        };
        triangles.into_iter().map(cut).filter(|polygon| polygon.len() > 2).collect()
    }
}
