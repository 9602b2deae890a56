//! The shapes that are round about y. Each is all points within its rounding of a core.

use super::facet::{Facet, Form};
use crate::math::{Direction, Fx, Length, Point, Unit, V3, div, fx, mul};
use crate::{Real, Vec3};

/// A cylinder or a cone faces a direction with its cap beyond this cosine to its axis.
const CAP_COSINE: Unit = fx!(0.7);

/// The direction of `vector` away from the y axis.
pub(crate) fn radial<const F: u32>(vector: V3<F>) -> Direction {
    V3([vector[0], Fx::ZERO, vector[2]])
        .direction()
        .unwrap_or(Direction::X)
}

fn from_axis(point: Point) -> Length {
    V3([point[0], Fx::ZERO, point[2]]).length()
}

/// Its core is a line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capsule {
    pub radius: Length,
    /// Half of the line's length.
    pub half: Length,
}

impl Capsule {
    #[inline]
    pub fn end(self) -> Point {
        V3::on_axis(1, self.half)
    }

    /// The point of its core that is nearest to `point`.
    #[inline]
    pub fn foot(self, point: Point) -> Point {
        V3::on_axis(1, point[1].within(self.half))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cylinder {
    pub core_radius: Length,
    pub core_half: Length,
    pub rounding: Length,
}

impl Cylinder {
    #[inline]
    pub fn new(radius: Length, half: Length, rounding: Length) -> Self {
        Self {
            core_radius: radius - rounding,
            core_half: half - rounding,
            rounding,
        }
    }

    #[inline]
    pub fn shows_cap(direction: Direction) -> bool {
        direction[1].abs() >= CAP_COSINE
    }

    pub(super) fn support(self, direction: Direction) -> Point {
        radial(direction).reach(self.core_radius)
            + V3::on_axis(1, self.core_half.negated_if(direction[1].is_negative()))
    }

    /// The ends of the line on its side that faces `direction`.
    #[inline]
    pub(super) fn side(self, direction: Direction) -> [Point; 2] {
        let (middle, end) = (
            radial(direction).reach(self.core_radius),
            V3::on_axis(1, self.core_half),
        );
        [middle - end, middle + end]
    }

    pub(super) fn facet(self, direction: Direction) -> Facet {
        if !Self::shows_cap(direction) {
            return Facet::new(self.side(direction), Form::Line(self.core_radius));
        }
        let up = Direction::Y.negated_if(direction[1].is_negative());
        Facet::new([up.reach(self.core_half)], Form::Disc(up, self.core_radius))
    }

    pub(super) fn nearest(self, point: Point) -> (Direction, Length) {
        let (out, up) = (
            radial(point),
            Direction::Y.negated_if(point[1].is_negative()),
        );
        let past_side = from_axis(point) - self.core_radius;
        let past_cap = point[1].abs() - self.core_half;
        if !past_side.is_positive() || !past_cap.is_positive() {
            let normal = if past_side > past_cap { out } else { up };
            return (normal, past_side.max(past_cap));
        }
        from_rim(out, past_side, past_cap.negated_if(point[1].is_negative()))
    }

    /// The point of its side that faces `direction`, level with `point`. `None` if a cap faces it.
    pub(super) fn roll_to(self, point: Point, direction: Direction) -> Option<Point> {
        (!Self::shows_cap(direction)).then(|| {
            radial(direction).reach(self.core_radius)
                + V3::on_axis(1, point[1].within(self.core_half))
        })
    }
}

/// The direction and length of an offset that is `aside` along `out`, and `up` along y.
fn from_rim(out: Direction, aside: Length, up: Length) -> (Direction, Length) {
    let offset = V3([aside, up, Fx::ZERO]);
    (
        swung(offset.direction().unwrap_or(Direction::Y), out),
        offset.length(),
    )
}

/// Takes a direction in the xy plane to the one that holds y and `out`.
fn swung(flat: Direction, out: Direction) -> Direction {
    out.scaled(flat[0]) + V3::on_axis(1, flat[1])
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cone {
    /// The radius and half of the height of the sharp cone.
    pub radius: Length,
    pub half: Length,
    pub rounding: Length,
    /// The size of its core against that.
    pub scale: Unit,
}

impl Cone {
    /// The radius of the largest ball inside a cone.
    pub(super) fn inner_radius(radius: Real, height: Real) -> Real {
        let slant = Vec3::new(radius, height, Real::ZERO).length();
        div(mul(radius, height), radius + slant).unwrap_or_default()
    }

    /// A cone that is shrunk about the centre of that ball is the same distance inside its base and
    /// its side.
    pub(super) fn core_scale(radius: Real, height: Real, rounding: Real) -> Unit {
        (Unit::ONE - Unit::quotient(rounding, Self::inner_radius(radius, height))).max(Fx::ZERO)
    }

    /// The radius of its core, and the heights of that core's base and tip.
    #[inline]
    fn core(self) -> [Length; 3] {
        let base = self.rounding - self.half;
        [
            self.radius.scaled(self.scale),
            base,
            base + self.half.times(2).scaled(self.scale),
        ]
    }

    /// The normal of its side, in the xy plane.
    pub(super) fn slant_normal(self) -> Direction {
        V3([self.half.times(2), self.radius, Fx::ZERO])
            .direction()
            .unwrap_or(Direction::X)
    }

    /// The ends of the line on its side that faces `direction`: the rim, then the tip.
    fn side(self, direction: Direction) -> [Point; 2] {
        let [radius, base, tip] = self.core();
        [
            radial(direction).reach(radius) + V3::on_axis(1, base),
            V3::on_axis(1, tip),
        ]
    }

    fn shows_base(direction: Direction) -> bool {
        direction[1] <= -CAP_COSINE
    }

    pub(super) fn support(self, direction: Direction) -> Point {
        let [rim, tip] = self.side(direction);
        if tip.dot(direction) > rim.dot(direction) {
            tip
        } else {
            rim
        }
    }

    pub(super) fn facet(self, direction: Direction) -> Facet {
        let [radius, base, _] = self.core();
        if Self::shows_base(direction) {
            Facet::new([V3::on_axis(1, base)], Form::Disc(-Direction::Y, radius))
        } else {
            // It bends ever more sharply toward the tip.
            Facet::new(self.side(direction), Form::Line(Fx::ZERO))
        }
    }

    pub(super) fn nearest(self, point: Point) -> (Direction, Length) {
        let ([radius, base, tip], normal, out) = (self.core(), self.slant_normal(), radial(point));
        let (aside, y) = (from_axis(point), point[1]);
        let past_rim = aside - radius;
        let [under_base, over_tip] =
            [base.saturating_sub(y), y.saturating_sub(tip)].map(|part| part.max(-Fx::MAX));
        let past_side: Length =
            (past_rim * normal[0] + y * normal[1] - base * normal[1]).round_saturating();
        let is_under =
            !past_rim.is_positive() && (under_base.is_positive() || under_base > past_side);
        if is_under {
            return (-Direction::Y, under_base);
        }
        // These measure along the side, from the rim down and from the tip up.
        if (past_rim * normal[1] + under_base * normal[0]).is_positive() {
            from_rim(out, past_rim, -under_base)
        } else if (over_tip * normal[0] - aside * normal[1]).is_positive() {
            from_rim(out, aside, over_tip)
        } else {
            (swung(normal, out), past_side)
        }
    }

    /// The point of its side that faces `direction`, level with `point`. `None` if its base faces it.
    pub(super) fn roll_to(self, point: Point, direction: Direction) -> Option<Point> {
        let [rim, tip] = self.side(direction);
        let share: Unit = (point[1] - rim[1]).ratio(tip[1] - rim[1]);
        (!Self::shows_base(direction)).then(|| rim.lerp(tip, share.clamp(Fx::ZERO, Unit::ONE)))
    }
}
