//! Shapes as lines, for a debug view.

use super::{Bounds, Piece};
use crate::math::{Direction, V3, far, sin_cos};
use crate::shape::Convex;
use crate::{Real, Vec3};

/// The sides of a circle.
const SIDES: i64 = 24;
/// The lines each way on an endless plane.
const GRID_LINES: i64 = 8;

type Line<'a> = &'a mut dyn FnMut(Vec3, Vec3);

/// Bits 0, 1 and 2 of a corner's number say its side along each edge.
pub(crate) fn of_box(corner: impl Fn(usize) -> Vec3, line: Line<'_>) {
    for (from, bit) in (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, bit))) {
        if from & bit == 0 {
            line(corner(from), corner(from | bit));
        }
    }
}

/// A plane is a grid over the part of it that `region` spans.
pub(crate) fn of_piece(piece: &Piece<'_>, region: &Bounds, line: Line<'_>) {
    match *piece {
        Piece::Triangle([a, b, c]) => closed([a, b, c].into_iter(), line),
        Piece::Convex(shape, origin, axes) => {
            let place = |point| origin + far::outer_of(&axes, point);
            of_convex(shape, &mut |from, to| line(place(from), place(to)));
        }
        Piece::Plane(point, normal) => {
            let centre = region.centre();
            let foot = centre - normal.to_vec3() * far::along(centre - point, normal);
            let first = normal.perpendicular();
            let sides = [first, normal.cross(first).round()];
            let [a, b] = sides.map(|side| side.to_vec3() * region.half().largest());
            for step in 0..=GRID_LINES {
                let share = Real::from_num(2 * step) / GRID_LINES - Real::ONE;
                for (across, along) in [(a, b), (b, a)] {
                    line(foot + across * share - along, foot + across * share + along);
                }
            }
        }
    }
}

fn of_convex(shape: Convex<'_>, line: Line<'_>) {
    let half = shape.half_extents().to_vec3();
    let circle = || (0..SIDES).map(|side| sin_cos(Real::TAU * side / SIDES));
    match shape {
        Convex::Box(_) => {
            let sign = |bits: usize, i: usize| (bits >> i & 1) as i64 * 2 - 1;
            of_box(
                |bits| Vec3::from([0, 1, 2].map(|i| half.to_array()[i] * sign(bits, i))),
                line,
            );
        }
        Convex::Hull(hull) => {
            for face in hull.faces() {
                closed(face.corners().filter_map(|index| hull.vertex(index)), line);
            }
        }
        _ => {
            let support = |direction: Vec3| {
                let direction: Direction = V3::from_vec3(direction);
                (shape.core_support(direction) + direction.reach(shape.rounding())).to_vec3()
            };
            for (a, b) in [(Vec3::X, Vec3::Y), (Vec3::Z, Vec3::Y)] {
                closed(circle().map(|(sin, cos)| support(a * cos + b * sin)), line);
            }
            // Leaning each way finds both rims of a cylinder.
            for lean in [Real::DELTA << 24, -Real::DELTA << 24] {
                closed(
                    circle().map(|(sin, cos)| support(Vec3::new(cos, lean, sin))),
                    line,
                );
            }
        }
    }
}

fn closed(mut corners: impl Iterator<Item = Vec3>, line: Line<'_>) {
    let Some(first) = corners.next() else { return };
    let mut last = first;
    for next in corners.chain([first]) {
        if next != last {
            line(core::mem::replace(&mut last, next), next);
        }
    }
}
