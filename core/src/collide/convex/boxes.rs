//! Box against box, by separating axes. A lies along the pair's axes and B at its origin.

use crate::collide::approach::{Gap, Reach};
use crate::collide::clip::{self, Polygon};
use crate::collide::manifold::{Candidates, Manifold};
use crate::math::{Direction, Fx, Length, Point, Unit, V3, fx};
use crate::shape::Placed;

/// Edges within this angle, in radians, are parallel: a face's axis then serves.
const PARALLEL: Unit = fx!(0.002);

/// What gave the axis. The numbers are axes of the boxes.
#[derive(Clone, Copy)]
pub(super) enum Feature {
    FaceOfA(usize),
    FaceOfB(usize),
    Edges(usize, usize),
}

/// The axis along which the boxes are farthest apart. In a near tie a face of A wins, then one of
/// B, so that a resting pair keeps its manifold.
pub(super) fn gap(a: &Placed, b: &Placed, slop: Length) -> Gap<Feature> {
    let (half_a, half_b, offset) = (a.shape.half_extents(), b.shape.half_extents(), -a.centre);

    let gaps = offset.abs() - half_a - b.axes.extent(half_b);
    let i = gaps.highest_axis();
    let normal = V3::on_axis(i, Unit::ONE.negated_if(offset[i].is_negative()));
    let mut best = Gap {
        normal,
        distance: gaps[i],
        feature: Feature::FaceOfA(i),
    };

    let offset_in_b = b.axes.inner_of(offset);
    let gaps = offset_in_b.abs() - half_b - V3(b.axes.0.map(|axis| half_a.along(axis.abs())));
    let j = gaps.highest_axis();
    if gaps[j] > best.distance + slop.over(8) {
        let normal = b.axes.0[j].negated_if(offset_in_b[j].is_negative());
        best = Gap {
            normal,
            distance: gaps[j],
            feature: Feature::FaceOfB(j),
        };
    }

    let mut to_beat = best.distance + slop.over(4);
    for (j, edge) in b.axes.0.iter().enumerate() {
        let (j1, j2) = ((j + 1) % 3, (j + 2) % 3);
        for i in 0..3 {
            let (i1, i2) = ((i + 1) % 3, (i + 2) % 3);
            // Along A's axis i crossed with B's axis j, which is shorter than 1.
            let centres: Length = (offset[i2] * edge[i1] - offset[i1] * edge[i2]).round();
            let radii = half_a[i1] * edge[i2].abs()
                + half_a[i2] * edge[i1].abs()
                + half_b[j1] * b.axes.0[j2][i].abs()
                + half_b[j2] * b.axes.0[j1][i].abs();
            let shrunk = centres.abs() - radii.round();
            if shrunk <= to_beat.min(Fx::ZERO) || edge[i1].abs().max(edge[i2].abs()) < PARALLEL {
                continue;
            }
            let axis = V3::on_axis(i2, edge[i1]) - V3::on_axis(i1, edge[i2]);
            let normal = axis
                .direction()
                .unwrap_or(Direction::Y)
                .negated_if(centres.is_negative());
            let radii = half_a.dot(normal.abs()) + half_b.dot(b.axes.inner_of(normal).abs());
            let distance = (offset.dot(normal) - radii).round();
            if distance > to_beat {
                to_beat = distance;
                best = Gap {
                    normal,
                    distance,
                    feature: Feature::Edges(i, j),
                };
            }
        }
    }
    best
}

pub(super) fn manifold(
    a: &Placed,
    b: &Placed,
    gap: &Gap<Feature>,
    lead: Point,
    reach: &Reach,
) -> Option<Manifold> {
    let normal = gap.normal;
    let mut candidates = Candidates::new(normal, lead);
    match gap.feature {
        Feature::FaceOfA(axis) => {
            let half = a.shape.half_extents();
            let mut polygon: Polygon = b
                .facing(-normal)
                .iter()
                .map(|&point| point - a.centre)
                .collect();
            clip::to_face(&mut polygon, half, axis);
            for point in polygon {
                let height = point[axis].negated_if(normal[axis].is_negative()) - half[axis];
                candidates.add(point + a.centre, height, reach);
            }
        }
        Feature::FaceOfB(axis) => {
            let half = b.shape.half_extents();
            let face = half[axis].negated_if(normal.dot(b.axes.0[axis]).is_positive());
            let mut polygon: Polygon = a
                .facing(normal)
                .iter()
                .map(|&point| b.inner_of(point))
                .collect();
            clip::to_face(&mut polygon, half, axis);
            for mut point in polygon {
                let height = (point[axis] - face).negated_if(face.is_negative());
                point[axis] = face;
                candidates.add(b.outer_of(point), height, reach);
            }
        }
        Feature::Edges(i, j) => {
            // B's edge meets the plane that holds A's edge and the normal.
            let across: Direction = Direction::on_axis(i, Fx::ONE).cross(normal).round();
            let mut corner = b.shape.core_support(b.axes.inner_of(-normal));
            corner[j] = Fx::ZERO;
            let to_plane = (a.support(normal) - b.outer_of(corner)).dot(across);
            let along: Length = to_plane.ratio(b.axes.0[j].dot(across));
            corner[j] = along.within(b.shape.half_extents()[j]);
            candidates.add(b.outer_of(corner), gap.distance, reach);
        }
    }
    candidates.finish()
}
