//! A k-d tree over the predictors, and the surface that blends values and slopes known at its vertices: Cleveland
//! and Grosse (1991), "Computational methods for local regression".

use crate::numeric::descriptive::extremes;
use crate::numeric::linalg::View;

struct Cut {
    axis: usize,
    at: f64,
    /// The cell below the cut; the next one is above it.
    below: usize,
}

struct Cell {
    /// Bit `k` of a corner's position is set if it is on the upper side along axis `k`.
    corners: Vec<usize>,
    cut: Option<Cut>,
}

pub struct Partition {
    cells: Vec<Cell>,
    pub vertices: Vec<Vec<f64>>,
}

/// A vertex, and the weights of the value and of each slope there.
pub type Contribution = (usize, Vec<f64>);

impl Partition {
    /// Halves a box around the rows of `x` until no cell holds more than `capacity` of them. Only `axes` are cut.
    pub fn new(x: View, axes: &[usize], capacity: usize) -> Self {
        let widened = |(low, high): (f64, f64)| {
            let margin = 0.005 * (high - low).max(1e-10 * low.abs().max(high.abs()) + 1e-30);
            [low - margin, high + margin]
        };
        let sides: Vec<[f64; 2]> = (0..x.columns()).map(|axis| widened(extremes(x.column(axis)))).collect();
        let corner = |bits: usize| sides.iter().enumerate().map(|(axis, side)| side[bits >> axis & 1]).collect();
        let corners: Vec<usize> = (0..1 << x.columns()).collect();
        let mut partition =
            Self { vertices: corners.iter().copied().map(corner).collect(), cells: vec![Cell { corners, cut: None }] };
        let mut waiting = vec![(0, (0..x.rows()).collect::<Vec<_>>())];
        while let Some((cell, mut rows)) = waiting.pop() {
            if rows.len() > capacity.max(1)
                && let Some((axis, at, count)) = partition.choose_cut(x, axes, cell, &mut rows)
            {
                let below = partition.split(cell, axis, at);
                waiting.extend([(below + 1, rows.split_off(count)), (below, rows)]);
            }
        }
        partition
    }

    /// The widest axis, where to cut it, and how many of the rows, now in order, lie below. The cut is the gap
    /// between distinct values that is nearest to the median.
    fn choose_cut(&self, x: View, axes: &[usize], cell: usize, rows: &mut [usize]) -> Option<(usize, f64, usize)> {
        let spread = |axis: usize| {
            let (low, high) = extremes(&rows.iter().map(|&row| x.at(row, axis)).collect::<Vec<_>>());
            high - low
        };
        let axis = axes.iter().copied().rev().max_by(|&a, &b| spread(a).total_cmp(&spread(b)))?;
        rows.sort_by(|&a, &b| x.at(a, axis).total_cmp(&x.at(b, axis)));
        let (value, middle) = (|rank: usize| x.at(rows[rank], axis), (rows.len() - 1) / 2);
        let outwards = (0..=middle).flat_map(|offset| [middle + offset, middle - offset]);
        let mut candidates = outwards.take_while(|&rank| rank + 1 < rows.len());
        let last = candidates.find(|&rank| value(rank) != value(rank + 1)).unwrap_or(middle);
        let on_face = self.span(cell, axis).contains(&value(last));
        (!on_face).then(|| (axis, value(last), last + 1))
    }

    fn split(&mut self, cell: usize, axis: usize, at: f64) -> usize {
        let (mut lower, mut upper) = (self.cells[cell].corners.clone(), self.cells[cell].corners.clone());
        for corner in (0..lower.len()).filter(|corner| corner >> axis & 1 == 0) {
            let mut place = self.vertices[lower[corner]].clone();
            place[axis] = at;
            let vertex = self.vertices.iter().position(|known| *known == place).unwrap_or_else(|| {
                self.vertices.push(place);
                self.vertices.len() - 1
            });
            (lower[corner | 1 << axis], upper[corner]) = (vertex, vertex);
        }
        let below = self.cells.len();
        self.cells[cell].cut = Some(Cut { axis, at, below });
        self.cells.extend([lower, upper].map(|corners| Cell { corners, cut: None }));
        below
    }

    fn span(&self, cell: usize, axis: usize) -> [f64; 2] {
        [0, 1 << axis].map(|corner| self.vertices[self.cells[cell].corners[corner]][axis])
    }

    fn leaf(&self, point: &[f64]) -> usize {
        let mut cell = 0;
        while let Some(cut) = &self.cells[cell].cut {
            cell = cut.below + usize::from(point[cut.axis] > cut.at);
        }
        cell
    }

    /// How the surface at `point` depends on the vertices. It is cubic within a cell; in two dimensions each edge also
    /// follows the vertices that finer neighbours put on it, so that the surface has no creases.
    pub fn blend(&self, point: &[f64]) -> Vec<Contribution> {
        let cell = self.leaf(point);
        let (corners, spans) =
            (&self.cells[cell].corners, (0..point.len()).map(|axis| self.span(cell, axis)).collect::<Vec<_>>());
        let sign = if point.len() == 2 { -1.0 } else { 1.0 };
        let mut parts: Vec<Contribution> =
            corners.iter().enumerate().map(|(bits, &vertex)| (vertex, hermite(point, &spans, bits, sign))).collect();
        let edges = if point.len() == 2 { &[(0, 0), (0, 1), (1, 0), (1, 1)][..] } else { &[] };
        for &(across, side) in edges {
            let (along, mut beyond, mut spans) = (1 - across, [point[0], point[1]], spans.clone());
            beyond[across] = if side == 0 { spans[across][0] } else { spans[across][1].next_up() };
            let neighbour = self.leaf(&beyond);
            let mut ends = [0, 1].map(|end| corners[side << across | end << along]);
            for (end, reach) in self.span(neighbour, along).into_iter().enumerate() {
                if spans[along][0] < reach && reach < spans[along][1] {
                    (spans[along][end], ends[end]) =
                        (reach, self.cells[neighbour].corners[(1 - side) << across | end << along]);
                }
            }
            parts.extend([0, 1].map(|end| (ends[end], hermite(point, &spans, side << across | end << along, 1.0))));
        }
        parts
    }
}

/// The weights of the value and the slopes at one corner of a box in the product of cubic Hermite interpolants.
fn hermite(point: &[f64], spans: &[[f64; 2]], corner: usize, sign: f64) -> Vec<f64> {
    let mut weights = vec![sign; point.len() + 1];
    for (axis, (x, span)) in point.iter().zip(spans).enumerate() {
        let offset = x - span[corner >> axis & 1];
        let distance = (offset / (span[1] - span[0])).abs();
        for (at, weight) in weights.iter_mut().enumerate() {
            *weight *= (1.0 - distance).powi(2) * if at == axis + 1 { offset } else { 1.0 + 2.0 * distance };
        }
    }
    weights
}
