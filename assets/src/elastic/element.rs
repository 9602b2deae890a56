//! The stiffness of one bar or one cell.

use std::array::from_fn;

use super::{Bar, Cells};
use crate::point::{self, Point};

/// A square matrix with a row for each axis of each node, in newtons a metre.
pub(super) struct Element {
    width: usize,
    entries: Vec<f64>,
}

impl Element {
    /// `entry` takes the node and axis of a row, and those of a column.
    fn new(nodes: usize, entry: impl Fn([usize; 2], [usize; 2]) -> f64) -> Self {
        let width = 3 * nodes;
        let split = |freedom: usize| [freedom / 3, freedom % 3];
        let entries = (0..width * width).map(|at| entry(split(at / width), split(at % width)));
        let entries = entries.collect();
        Self { width, entries }
    }

    pub(super) fn at(&self, row: usize, column: usize) -> f64 {
        self.entries[row * self.width + column]
    }

    /// EA/L along `span`, and nothing across it.
    pub(super) fn bar(bar: &Bar, span: Point) -> Self {
        let length = point::length(span);
        let (stiffness, along) = (
            bar.young * bar.area / length,
            span.map(|part| part / length),
        );
        Self::new(2, |[a, i], [b, j]| {
            along[i] * along[j] * if a == b { stiffness } else { -stiffness }
        })
    }

    /// A trilinear box, integrated at 2 × 2 × 2 Gauss points. With N the shape functions, the entry for
    /// axis i of corner a and axis j of corner b is ∫ λ ∂ᵢNa ∂ⱼNb + μ ∂ⱼNa ∂ᵢNb + μ δᵢⱼ ∇Na·∇Nb.
    pub(super) fn cell(cells: &Cells) -> Self {
        let mu = cells.shear_modulus();
        let lambda = 2.0 * mu * cells.poisson / (1.0 - 2.0 * cells.poisson);
        let weight = cells.edges.iter().product::<f64>() / 8.0;
        let gradients: [[Point; 8]; 8] =
            from_fn(|sample| from_fn(|corner| gradient(corner, sample, cells.edges)));
        Self::new(8, |[a, i], [b, j]| {
            let at_sample = |of: &[Point; 8]| {
                let same_axis = if i == j {
                    point::dot(of[a], of[b])
                } else {
                    0.0
                };
                lambda * of[a][i] * of[b][j] + mu * (of[a][j] * of[b][i] + same_axis)
            };
            weight * gradients.iter().map(at_sample).sum::<f64>()
        })
    }
}

/// Of a corner's shape function, at the Gauss point nearest to the corner `sample`.
fn gradient(corner: usize, sample: usize, edges: Point) -> Point {
    let side = |of: usize, axis: usize| if of >> axis & 1 == 1 { 1.0 } else { -1.0 };
    let factor = |axis| (1.0 + side(corner, axis) * side(sample, axis) / 3.0_f64.sqrt()) / 2.0;
    from_fn(|axis| {
        side(corner, axis) / edges[axis] * factor((axis + 1) % 3) * factor((axis + 2) % 3)
    })
}
