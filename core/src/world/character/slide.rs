//! The part of a motion that a few planes allow.

use crate::math::{Direction, Fx, Length, Point, Unit, V3, fx};

/// How far a motion may seem to enter a plane through rounding: 2 µm.
const ROUNDING: Length = Fx(2);
/// A shorter motion is none, so that a character that is held in a corner is exactly still: 8 µm.
const LEAST_MOTION: Length = Fx(8);

/// A surface whose normal is this near to level is an upright wall.
pub(super) const UPRIGHT: Unit = fx!(0.005);

/// The most surfaces that one motion is turned aside by.
pub(super) const MAX_SLIDES: usize = 8;

/// The normals of what a character has run into in one move.
pub(super) type Normals = heapless::Vec<Direction, MAX_SLIDES>;

/// The nearest motion to `wanted` that enters none of the planes: along one, along the crease of two,
/// or none. It is solved outright, since clipping against each in turn is what jitters in corners.
pub(super) fn allowed(wanted: Point, normals: &[Direction]) -> Point {
    let mut best = V3::ZERO;
    let mut consider = |motion: Point| {
        // Each is a projection of `wanted`, so the longest is the nearest.
        let is_free = normals.iter().all(|&n| motion.along(n) >= -ROUNDING);
        if is_free && motion.square() > best.square() {
            best = motion;
        }
    };
    consider(wanted);
    for (i, &first) in normals.iter().enumerate() {
        consider(wanted.across(first));
        for &second in &normals[..i] {
            if let Some(crease) = first.cross(second).direction() {
                consider(crease.reach(wanted.along(crease)));
            }
        }
    }
    if best.largest() < LEAST_MOTION {
        V3::ZERO
    } else {
        best
    }
}

/// A level motion, raised or lowered to lie along the floor.
pub(super) fn along_floor(level: Point, floor: Direction, up: Direction) -> Point {
    let rise: Length = (-level.along(floor)).ratio(floor.along(up));
    level + up.reach(rise)
}

/// The upright plane that holds a level motion back as `normal` does once that motion lies along the
/// floor. A steep slope is a wall this way, and so is a ceiling over a ramp.
pub(super) fn as_wall(normal: Direction, floor: Direction, up: Direction) -> Option<Direction> {
    let level = (normal * floor.along(up) - floor * normal.along(up)).round::<29>();
    (level.largest() > Fx(1 << 19)).then(|| level.direction())?
}

/// Whether two normals are within a degree, and so of one surface.
pub(super) fn is_like(a: Direction, b: Direction) -> bool {
    a.along(b) > fx!(0.9999)
}
