//! Agglomerative clustering: the two nearest clusters are joined until one is left.
//!
//! Distances to a new cluster follow the recurrence of Lance and Williams (1967). Each cluster remembers its nearest
//! neighbour among the later ones, as in Murtagh (1985), "Multidimensional Clustering Algorithms".

use super::distance::{pair_count, pair_index};
use crate::numeric::{Failure, check_interrupt};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Linkage {
    /// Ward's criterion, if the distances are squares.
    Ward,
    Single,
    Complete,
    Average,
    McQuitty,
    Median,
    Centroid,
}

impl Linkage {
    /// The distance from the union of `a` and `b`, which are `gap` apart, to another cluster. Each of `a` and `b` is its
    /// size and its distance from that cluster.
    fn update(self, (size_a, to_a): (f64, f64), (size_b, to_b): (f64, f64), gap: f64, size: f64) -> f64 {
        let joint = size_a + size_b;
        match self {
            Linkage::Ward => ((size_a + size) * to_a + (size_b + size) * to_b - size * gap) / (joint + size),
            Linkage::Single => to_a.min(to_b),
            Linkage::Complete => to_a.max(to_b),
            Linkage::Average => (size_a * to_a + size_b * to_b) / joint,
            Linkage::McQuitty => (to_a + to_b) / 2.0,
            Linkage::Median => (to_a + to_b - gap / 2.0) / 2.0,
            Linkage::Centroid => (size_a * to_a + size_b * to_b - size_a * size_b * gap / joint) / joint,
        }
    }
}

/// One side of a join, counting from zero. An observation stands to the left of a cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Node {
    Leaf(usize),
    /// The cluster that an earlier step made.
    Step(usize),
}

pub struct Tree {
    pub joins: Vec<[Node; 2]>,
    pub heights: Vec<f64>,
}

impl Tree {
    /// `sizes` has one entry for each of at least two observations, and `distances` are finite.
    pub fn grow(mut distances: Vec<f64>, mut sizes: Vec<f64>, linkage: Linkage) -> Result<Tree, Failure> {
        let count = sizes.len();
        let mut active: Vec<usize> = (0..count).collect();
        let mut nodes: Vec<Node> = (0..count).map(Node::Leaf).collect();
        let nearest_later = |distances: &[f64], active: &[usize], from: usize| {
            let later = active[active.partition_point(|&other| other <= from)..].iter();
            let candidates = later.map(|&other| (distances[pair_index(count, from, other)], other));
            candidates.reduce(|best, next| if next.0 < best.0 { next } else { best }).unwrap_or((f64::INFINITY, from))
        };
        let mut nearest: Vec<(f64, usize)> = (0..count).map(|from| nearest_later(&distances, &active, from)).collect();
        let mut tree = Tree { joins: Vec::new(), heights: Vec::new() };
        for step in 0..count - 1 {
            check_interrupt()?;
            let a = active
                .iter()
                .fold(active[0], |best, &next| if nearest[next].0 < nearest[best].0 { next } else { best });
            let (gap, b) = nearest[a];
            tree.joins.push([nodes[a].min(nodes[b]), nodes[a].max(nodes[b])]);
            tree.heights.push(gap);
            nodes[a] = Node::Step(step);
            active.retain(|&cluster| cluster != b);
            for &other in active.iter().filter(|&&other| other != a) {
                let (to_a, to_b) = (pair_index(count, a, other), pair_index(count, b, other));
                distances[to_a] =
                    linkage.update((sizes[a], distances[to_a]), (sizes[b], distances[to_b]), gap, sizes[other]);
                if other < a && distances[to_a] < nearest[other].0 {
                    nearest[other] = (distances[to_a], a);
                }
            }
            sizes[a] += sizes[b];
            for &cluster in &active {
                if nearest[cluster].1 == a || nearest[cluster].1 == b {
                    nearest[cluster] = nearest_later(&distances, &active, cluster);
                }
            }
        }
        Ok(tree)
    }

    pub fn leaf_count(&self) -> usize {
        self.joins.len() + 1
    }

    /// The observations under a node, from left to right.
    pub fn leaves(&self, node: Node) -> Vec<usize> {
        let (mut leaves, mut pending) = (Vec::new(), vec![node]);
        while let Some(node) = pending.pop() {
            match node {
                Node::Leaf(leaf) => leaves.push(leaf),
                Node::Step(step) => pending.extend(self.joins[step].iter().rev()),
            }
        }
        leaves
    }

    /// An order of the observations in which no branches cross.
    pub fn order(&self) -> Vec<usize> {
        self.leaves(Node::Step(self.joins.len() - 1))
    }

    /// Each observation's group when `groups` are left. They are numbered from zero as they first appear.
    pub fn cut(&self, groups: usize) -> Vec<usize> {
        let count = self.leaf_count();
        let mut root_of_leaf: Vec<usize> = (0..count).collect();
        let mut root_of_step: Vec<usize> = (count..2 * count).collect();
        for step in (0..count - groups).rev() {
            for node in self.joins[step] {
                match node {
                    Node::Leaf(leaf) => root_of_leaf[leaf] = root_of_step[step],
                    Node::Step(earlier) => root_of_step[earlier] = root_of_step[step],
                }
            }
        }
        let (mut numbers, mut next) = (vec![None; 2 * count], 0..);
        root_of_leaf.iter().map(|&root| *numbers[root].get_or_insert_with(|| next.next().unwrap_or(0))).collect()
    }

    /// For each pair of observations, the height at which they first share a cluster.
    pub fn cophenetic(&self) -> Vec<f64> {
        let count = self.leaf_count();
        let mut distances = vec![0.0; pair_count(count)];
        for (&[left, right], &height) in self.joins.iter().zip(&self.heights) {
            let right = self.leaves(right);
            for a in self.leaves(left) {
                right.iter().for_each(|&b| distances[pair_index(count, a, b)] = height);
            }
        }
        distances
    }
}
