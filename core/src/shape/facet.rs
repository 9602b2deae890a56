//! The part of a convex shape's core that faces a direction.

use super::polygon;
use super::round::radial;
use crate::math::{Direction, Fx, Length, Point, Unit, V3, fx, per_axis};

/// The most corners of a facet. A hull's face that has more is thinned evenly.
pub(super) const MAX_CORNERS: usize = 32;

/// A face is level if its tilt, in radians, is under this, and lowers its rim by less than so many metres.
const LEVEL_TILT: Unit = fx!(0.005);
const LEVEL_DROP: Length = fx!(0.001);

/// A tilted disc's front feet are where its rim is this much above its lowest point, in metres: about what
/// a body falls in a step. They are at most 20° from that point, and its back feet are 125° from it.
const FRONT_SAG: Length = fx!(0.001);
const FRONT_COSINE: Unit = fx!(0.94);
const BACK_COSINE: Unit = fx!(-0.57);

pub(crate) type Corners = heapless::Vec<Point, MAX_CORNERS>;

#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// One corner or two, with the radius that the core bends by across the line.
    Line(Length),
    /// With its outward normal. The corners run either way round, and the first two are the side that
    /// is farthest toward the direction, unless the face is level.
    Polygon(Direction),
    /// With its outward normal, which is along y, and its radius. The only corner is its centre.
    Disc(Direction, Length),
}

/// It holds the point of the core that is farthest toward the direction.
pub(crate) struct Facet {
    pub corners: Corners,
    pub form: Form,
}

impl Facet {
    #[inline]
    pub(super) fn new<const N: usize>(corners: [Point; N], form: Form) -> Self {
        Self {
            corners: Corners::from_array(corners),
            form,
        }
    }

    pub(super) fn of_box(half: Point, direction: Direction) -> Self {
        let face = direction.major_axis();
        let (mut side, mut other) = ((face + 1) % 3, (face + 2) % 3);
        if direction[other].abs() < direction[side].abs() {
            (side, other) = (other, side);
        }
        let first = V3(per_axis!(i => half[i].negated_if(direction[i].is_negative())));
        let across = |mut corner: Point, axis: usize| {
            corner[axis] = -corner[axis];
            corner
        };
        let second = across(first, side);
        let normal = V3::on_axis(face, Unit::ONE.negated_if(direction[face].is_negative()));
        Self::new(
            [first, second, across(second, other), across(first, other)],
            Form::Polygon(normal),
        )
    }

    pub(super) fn of_triangle(corners: &[Point; 3], direction: Direction) -> Self {
        let (index, first) = polygon::farthest(corners.iter().copied(), direction);
        let (mut second, mut third) = (corners[(index + 1) % 3], corners[(index + 2) % 3]);
        if polygon::rise(first, third, direction) > polygon::rise(first, second, direction) {
            (second, third) = (third, second);
        }
        let normal = polygon::triangle_normal(corners);
        let normal = normal.negated_if(!normal.dot(direction).is_positive());
        Self::new([first, second, third], Form::Polygon(normal))
    }

    /// Four points in order around the rim of a disc about y, that hold it against a face in `direction`.
    ///
    /// On a slightly tilted disc the lowest point races around the rim. A contact there would lag, and feed
    /// the wobble without end. So a point to either side of it is taken, each lowered to its level.
    pub fn feet(radius: Length, direction: Direction) -> [Point; 4] {
        let tilt = V3([direction[0], Fx::ZERO, direction[2]]).length();
        if is_level(radius, tilt) {
            return [Direction::X, Direction::Z, -Direction::X, -Direction::Z]
                .map(|way| way.reach(radius));
        }
        let (ahead, depth) = (radial(direction), radius.scaled(tilt));
        let aside = V3([-ahead[2], Fx::ZERO, ahead[0]]);
        let pair = |cosine: Unit| {
            let sine = (Unit::ONE * Unit::ONE - cosine * cosine).root();
            [sine, -sine]
                .map(|sine| Direction::reach((ahead * cosine + aside * sine).round(), radius))
        };
        let cosine = (Unit::ONE - FRONT_SAG.ratio(depth)).max(FRONT_COSINE);
        let lowering = direction.reach(depth.scaled(Unit::ONE - cosine));
        let (front, back) = (pair(cosine), pair(BACK_COSINE));
        [front[0] + lowering, back[0], back[1], front[1] + lowering]
    }
}

/// Which of `count` corners is the `index`th of the `kept` that stand for them. The first two stay.
pub(super) fn thinned(index: usize, count: usize, kept: usize) -> usize {
    if count <= kept || index < 2 {
        index
    } else {
        index * count / kept
    }
}

/// The lowest point of a level face is noise. If the contact points followed it, they would shake a stack.
pub(super) fn is_level(radius: Length, tilt: Unit) -> bool {
    tilt < LEVEL_TILT && radius.scaled(tilt) < LEVEL_DROP
}
