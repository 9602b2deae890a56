//! Where each form's nodes are, and its threads, bends and faces, with the stiffness that makes them stand for
//! the same material at any resolution.

use super::{SoftDef, SoftForm};
use crate::math::{Scaled, V3};
use crate::soft::swarm::{Node, Place};
use crate::soft::tuning::WEAK_SHEAR;
use crate::{Real, Vec3, math};

/// A thread, in SI units.
pub(super) struct Strand {
    pub ends: [u32; 2],
    pub length: Scaled,
    /// [`Scaled::HUGE`] if it does not stretch.
    pub stiffness: Scaled,
    pub strength: Scaled,
}

/// A bend, whose energy is half its stiffness times the square of Σ shareᵢ placeᵢ, less what that is at rest.
pub(super) struct Crease {
    pub nodes: [u32; 4],
    pub shares: [Scaled; 4],
    pub stiffness: Scaled,
    pub is_flat: bool,
}

pub(super) struct Weave<'a> {
    pub def: &'a SoftDef<'a>,
    pub nodes: &'a [Node],
    pub mass: Scaled,
    /// For each side of a sheet's triangles, in order: its ends, and the corner that faces it.
    pub sides: &'a [u64],
}

pub(super) fn length_of(offset: Place) -> Scaled {
    Scaled::from(offset.square()).root()
}

/// Twice the area between two offsets.
pub(super) fn span_between(a: Place, b: Place) -> Scaled {
    let squares = a
        .cross(b)
        .0
        .into_iter()
        .map(|part| Scaled::from(part).square());
    squares.sum::<Scaled>().root()
}

pub(super) fn rope_length(points: impl Iterator<Item = Vec3> + Clone) -> Real {
    let legs = points.clone().zip(points.skip(1));
    legs.fold(Real::ZERO, |sum, (from, to)| {
        sum.saturating_add((to - from).length())
    })
}

/// Fills `sides` for a sheet.
pub(super) fn list_sides(triangles: impl Iterator<Item = [u32; 3]>, sides: &mut [u64]) {
    for ([a, b, c], sides) in triangles.zip(sides.chunks_exact_mut(3)) {
        for (side, [from, to, facing]) in sides.iter_mut().zip([[a, b, c], [b, c, a], [c, a, b]]) {
            *side = u64::from(from.min(to) << 16 | from.max(to)) << 16 | u64::from(facing);
        }
    }
    sides.sort_unstable();
}

/// The sides that are one edge.
pub(super) fn edges_of(sides: &[u64]) -> impl Iterator<Item = &[u64]> {
    sides.chunk_by(|a, b| a >> 16 == b >> 16)
}

fn corners_of(side: u64) -> [u32; 3] {
    [32, 16, 0].map(|shift| (side >> shift) as u32 & 0xffff)
}

impl SoftForm<'_> {
    /// Visits where each node starts, in order. The form is valid.
    pub(super) fn for_each_node(&self, visit: &mut dyn FnMut(Vec3)) {
        let part = |whole: Real, top: u32, bottom: u32| {
            math::mul_div(whole, Real::from_num(top), Real::from_num(bottom)).unwrap_or_default()
        };
        match *self {
            Self::Rope { points, segments } => {
                let (length, mut leg, mut passed) = (rope_length(points.iter()), 0, Real::ZERO);
                let way_of = |leg: usize| points.at(leg + 1) - points.at(leg);
                for node in 0..=segments {
                    let along = part(length, node, segments);
                    while leg + 2 < points.len() && along - passed > way_of(leg).length() {
                        (leg, passed) = (leg + 1, passed + way_of(leg).length());
                    }
                    let share = math::div(along - passed, way_of(leg).length());
                    visit(points.at(leg) + way_of(leg) * share.unwrap_or_default());
                }
            }
            Self::Grid { edges, nodes } => {
                let along =
                    |side: usize, node| edges[side].map(|edge| part(edge, node, nodes[side] - 1));
                for row in 0..nodes[1] {
                    (0..nodes[0]).for_each(|column| visit(along(0, column) + along(1, row)));
                }
            }
            Self::Sheet {
                vertices: nodes, ..
            }
            | Self::Springs { nodes, .. } => nodes.iter().for_each(visit),
            Self::Solid(lattice) => lattice.nodes.iter().for_each(visit),
        }
    }

    /// Visits the nodes of each triangle, or of each segment with its second twice.
    pub(super) fn for_each_face(&self, visit: &mut dyn FnMut([u32; 3])) {
        match *self {
            Self::Rope { segments, .. } => {
                (0..segments).for_each(|node| visit([node, node + 1, node + 1]))
            }
            Self::Grid { nodes, .. } => {
                for [a, b, c, d] in squares(nodes) {
                    visit([a, b, d]);
                    visit([a, d, c]);
                }
            }
            Self::Sheet { triangles, .. } => triangles.iter().for_each(visit),
            Self::Springs { .. } => {}
            Self::Solid(lattice) => lattice.faces.iter().for_each(visit),
        }
    }
}

/// The corners of each square of a grid: two of one row, and two of the next.
fn squares([columns, rows]: [u32; 2]) -> impl Iterator<Item = [u32; 4]> {
    let firsts = (0..columns * (rows - 1)).filter(move |node| node % columns != columns - 1);
    firsts.map(move |node| [node, node + 1, node + columns, node + columns + 1])
}

impl Weave<'_> {
    fn offset(&self, from: u32, to: u32) -> Place {
        self.nodes[to as usize].place - self.nodes[from as usize].place
    }

    /// A thread that stands for a strip of some width.
    fn strand(&self, ends: [u32; 2], length: Scaled, width: Scaled) -> Strand {
        let over_width = |each: Option<Real>| each.map_or(Scaled::HUGE, |each| width * each);
        Strand {
            ends,
            length,
            stiffness: (self.def.stretch).map_or(Scaled::HUGE, |stretch| width * stretch / length),
            strength: over_width(self.def.tear),
        }
    }

    /// Visits each line of a rope or a grid: its first node, the step to the next, its nodes, the distance between
    /// them, and the width that it stands for.
    fn for_each_line(&self, visit: &mut dyn FnMut([u32; 3], Scaled, Scaled)) {
        match self.def.form {
            SoftForm::Rope { points, segments } => {
                let length = Scaled::from(rope_length(points.iter())) / segments as i32;
                visit([0, 1, segments + 1], length, Scaled::ONE);
            }
            SoftForm::Grid { edges, nodes } => {
                let steps = [1, nodes[0]];
                let area = span_between(self.offset(0, 1), self.offset(0, nodes[0]));
                for (side, other) in [(0, 1), (1, 0)] {
                    let length = Scaled::from(edges[side].length()) / (nodes[side] as i32 - 1);
                    for line in 0..nodes[other] {
                        let is_hem = line == 0 || line == nodes[other] - 1;
                        let width = area / length / (1 + i32::from(is_hem));
                        visit(
                            [line * steps[other], steps[side], nodes[side]],
                            length,
                            width,
                        );
                    }
                }
            }
            _ => {}
        }
    }

    /// Those that stretch least come first.
    pub fn for_each_strand(&self, visit: &mut dyn FnMut(Strand)) {
        self.for_each_line(&mut |[first, step, count], length, width| {
            for node in (1..count).map(|node| first + node * step) {
                visit(self.strand([node - step, node], length, width));
            }
        });
        match self.def.form {
            SoftForm::Grid { nodes, .. } => {
                let area = span_between(self.offset(0, 1), self.offset(0, nodes[0]));
                let weak = self.mass / area / ((nodes[0] - 1) * (nodes[1] - 1)) as i32 * WEAK_SHEAR;
                let shear = self.def.shear.map_or(weak, Scaled::from);
                let count = self.def.diagonals();
                let diagonals = |[a, b, c, d]: [u32; 4]| {
                    // A lone one leans each way by turns.
                    let is_odd = (a % nodes[0] + a / nodes[0]) % 2 == 1;
                    let both = if is_odd {
                        [[b, c], [a, d]]
                    } else {
                        [[a, d], [b, c]]
                    };
                    both.into_iter().take(count as usize)
                };
                for ends in squares(nodes).flat_map(diagonals) {
                    let length = length_of(self.offset(ends[0], ends[1]));
                    let stiffness = shear * length.square() / area / count as i32;
                    visit(Strand {
                        stiffness,
                        ..self.strand(ends, length, area / length)
                    });
                }
            }
            // Van Gelder, "Approximate Simulation of Elastic Membranes by Triangulated Spring Meshes", 1998.
            SoftForm::Sheet { .. } => {
                for sides in edges_of(self.sides) {
                    let [from, to, _] = corners_of(sides[0]);
                    let edge = self.offset(from, to);
                    let span =
                        |&side: &u64| span_between(edge, self.offset(from, corners_of(side)[2]));
                    let (length, area) =
                        (length_of(edge), sides.iter().map(span).sum::<Scaled>() / 2);
                    visit(self.strand([from, to], length, area / length));
                }
            }
            SoftForm::Springs { springs, .. } => {
                for spring in springs.iter() {
                    let length = match spring.rest_length.to_bits() {
                        0 => length_of(self.offset(spring.nodes[0], spring.nodes[1])),
                        _ => spring.rest_length.into(),
                    };
                    let stiffness = spring.stiffness.into();
                    visit(Strand {
                        stiffness,
                        ..self.strand(spring.nodes, length, Scaled::ONE)
                    });
                }
            }
            _ => {}
        }
    }

    pub fn for_each_crease(&self, visit: &mut dyn FnMut(Crease)) {
        let bending = Scaled::from(self.def.bending);
        if !bending.is_positive() {
            return;
        }
        // The second difference along a line is its curvature times the square of the spacing.
        self.for_each_line(&mut |[first, step, count], length, width| {
            for node in (2..count).map(|node| first + (node - 1) * step) {
                visit(Crease {
                    nodes: [node, node - step, node + step, node],
                    shares: [2, -1, -1, 0].map(Scaled::from),
                    stiffness: bending * width / length.square() / length,
                    is_flat: true,
                });
            }
        });
        for sides in edges_of(self.sides) {
            if let [first, second, ..] = *sides {
                visit(self.hinge(corners_of(first), corners_of(second)[2], bending));
            }
        }
    }

    /// Bergou and others, "A Quadratic Bending Model for Inextensible Surfaces", 2006.
    fn hinge(&self, [from, to, left]: [u32; 3], right: u32, bending: Scaled) -> Crease {
        let edge = self.offset(from, to);
        let square = Scaled::from(edge.square());
        let [left_wing, right_wing] = [left, right].map(|tip| {
            let offset: V3<23> = self.offset(from, tip);
            // A sliver counts as a hundredth as high as it is long.
            let span = span_between(edge, offset).max(square / 100);
            (square / span, Scaled::from(offset.dot(edge)) / square, span)
        });
        let at_end = left_wing.0 * left_wing.1 + right_wing.0 * right_wing.1;
        Crease {
            nodes: [from, to, left, right],
            shares: [
                at_end - left_wing.0 - right_wing.0,
                -at_end,
                left_wing.0,
                right_wing.0,
            ],
            stiffness: bending * 2 / (left_wing.2 + right_wing.2),
            is_flat: false,
        }
    }
}
