//! Triangles that stand for the surface of a convex shape in water.

use crate::math::{Direction, Fx, Point, Unit, V3, fx, per_axis};
use crate::shape::{Convex, radial};

/// The sine at each sixteenth of a turn, up to a quarter.
const SINES: [Unit; 5] = [
    Fx::ZERO,
    fx!(0.38268343236),
    fx!(0.70710678119),
    fx!(0.92387953251),
    Unit::ONE,
];
const SIDES: usize = 16;
/// A polygon of that many sides has the area of a circle if its corners are this far out.
const SAME_AREA: Unit = fx!(1.013002);
/// Shares of the way between two directions at a right angle, that cut it into equal turns.
const ARC: [Unit; 5] = [fx!(0.001), fx!(0.2929), fx!(0.5), fx!(0.7071), Unit::ONE];

fn sine(sixteenths: usize) -> Unit {
    let in_half = sixteenths % 8;
    SINES[in_half.min(8 - in_half)].negated_if(sixteenths % SIDES >= 8)
}

fn cosine(sixteenths: usize) -> Unit {
    sine(sixteenths + 4)
}

/// Calls `visit` with triangles that are anticlockwise from outside. Their volume is only about right.
///
/// A round shape is cut the same on both sides of `up`, so that it has no side that it prefers to float on.
pub(super) fn for_each_triangle(
    shape: Convex<'_>,
    up: Direction,
    visit: &mut dyn FnMut([Point; 3]),
) {
    match shape {
        _ if shape.is_left_out() => {}
        Convex::Triangle(_) => {}
        Convex::Box(_) | Convex::RoundedBox { .. } => of_box(shape.half_extents(), visit),
        Convex::Hull(hull) if shape.rounding().is_positive() => {
            let (centre, rounding) = (
                Point::from_vec3(hull.mass_properties().centre),
                shape.rounding(),
            );
            let grown =
                |point: Point| point + (point - centre).direction().unwrap_or(up).reach(rounding);
            hull.for_each_triangle(|corners| visit(corners.map(grown)));
        }
        Convex::Hull(hull) => hull.for_each_triangle(visit),
        _ => of_round(shape, radial(up), visit),
    }
}

fn of_box(half: Point, visit: &mut dyn FnMut([Point; 3])) {
    for (axis, is_low) in (0..3).flat_map(|axis| [(axis, false), (axis, true)]) {
        let centre = V3::on_axis(axis, half[axis].negated_if(is_low));
        let [u, v] = [(axis + 1) % 3, (axis + 2) % 3].map(|other| V3::on_axis(other, half[other]));
        let v = v.negated_if(is_low);
        visit([centre - u - v, centre + u - v, centre + u + v]);
        visit([centre - u - v, centre + u + v, centre - u + v]);
    }
}

fn of_round(shape: Convex<'_>, first: Direction, visit: &mut dyn FnMut([Point; 3])) {
    let second = V3([first[2], Fx::ZERO, -first[0]]);
    let spokes: [Direction; SIDES] = core::array::from_fn(|side| {
        Direction::scaled(
            (first * cosine(side) + second * sine(side)).round(),
            SAME_AREA,
        )
    });
    // A point of the profile has its distance from the axis for x. The side's own normal is passed from just
    // under and from just over, to get both of its ends.
    let side = shape.side_normal();
    let profile = [-Direction::Y, Direction::Y].into_iter().flat_map(|pole| {
        (0..ARC.len()).map(move |step| {
            let step = if pole[1].is_negative() {
                ARC.len() - 1 - step
            } else {
                step
            };
            let direction = side
                .half()
                .lerp(pole.half(), ARC[step])
                .direction()
                .unwrap_or(pole);
            shape.core_support(direction) + direction.reach(shape.rounding())
        })
    });
    let pole = |way: Direction| {
        V3::on_axis(
            1,
            shape.core_support(way)[1] + shape.rounding().scaled(way[1]),
        )
    };
    let mut low = pole(-Direction::Y);
    for high in profile.chain([pole(Direction::Y)]) {
        let at = |point: Point, side: usize| {
            let aside = spokes[side % SIDES].reach(point[0]);
            V3(per_axis!(i => if i == 1 { point[1] } else { aside[i] }))
        };
        for side in (0..SIDES).filter(|_| low != high) {
            // Each diagonal mirrors the one across `first`.
            let (near, far) = if side < SIDES / 2 {
                (side, side + 1)
            } else {
                (side + 1, side)
            };
            let mut add =
                |[a, b, c]: [Point; 3]| visit(if near < far { [a, b, c] } else { [a, c, b] });
            if low[0].is_positive() {
                add([at(low, near), at(low, far), at(high, far)]);
            }
            if high[0].is_positive() {
                add([at(low, near), at(high, far), at(high, near)]);
            }
        }
        low = high;
    }
}
