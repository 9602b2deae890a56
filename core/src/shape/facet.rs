//! The part of a convex shape's core that faces a direction.

use super::polygon;
use super::round::radial;
use crate::math::{Direction, Fx, Length, Point, Unit, V3, fx, per_axis};

/// The most corners of a facet. A hull's face that has more is thinned evenly.
pub(super) const MAX_CORNERS: usize = 32;

/// A disc that is tilted less than this, in radians, has no lowest point worth following.
const LEVEL_DISC: Unit = fx!(0.0005);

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

    /// Two radii at a right angle, of a disc about y. The first is the farthest toward `direction`.
    pub fn spokes(radius: Length, direction: Direction) -> [Point; 2] {
        let is_level = direction[0].abs().max(direction[2].abs()) < LEVEL_DISC;
        let first = if is_level {
            Direction::X
        } else {
            radial(direction)
        }
        .reach(radius);
        [first, V3([-first[2], Fx::ZERO, first[0]])]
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
