//! When two shapes that move and turn first touch, by Mirtich's conservative advancement.

use super::pieces::Piece;
use super::sweep::TOUCH;
use super::{Beam, Gap, Posed, Separation, Sweep};
use crate::limits::{self, QUERY_LENGTH, QUERY_TIME, SPEED, SPIN};
use crate::math::{Rotation, div, far, mul};
use crate::{Error, Quat, Real, Vec3, real};

/// Shapes that turn have met when they are this near, in metres.
const NEAR: Real = real!(0.0001);
/// The most advances. Only a fast spin that keeps nearly touching uses them up.
const MAX_ADVANCES: u32 = 2000;
/// No advance begins after this many pairs of pieces. Two large meshes have thousands in each.
const MAX_PAIRS: u32 = 200_000;
/// Pieces that are this far beyond the nearest two, in metres, are looked at in each advance.
const LOOK_AROUND: Real = real!(0.25);

/// A shape with a steady velocity, and a steady spin about a point that moves with it: its origin,
/// unless [`about`](Self::about) names another.
#[derive(Clone, Copy, Debug)]
pub struct Moving<'a> {
    start: Posed<'a>,
    pivot: Vec3,
    velocity: Vec3,
    spin: Vec3,
}

/// The first touch of two moving shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TimeOfImpact {
    /// In seconds. They do not overlap before it.
    pub time: Real,
    /// How they lie then: at most 0.1 mm apart, or overlapping if they start so.
    pub separation: Separation,
    /// False if the search gave up, as it may on a fast spin that keeps nearly touching, or between large
    /// meshes. They are then still apart at `time`, and may or may not meet later.
    pub is_touching: bool,
}

impl<'a> Moving<'a> {
    /// A shape that leaves a pose, in metres and radians a second about the world's axes.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] beyond [`SPEED`] or [`SPIN`].
    pub fn new(start: Posed<'a>, velocity: Vec3, spin: Vec3) -> Result<Self, Error> {
        limits::check_length("velocity", velocity, SPEED)?;
        limits::check_length("spin", spin, SPIN)?;
        Ok(Self {
            velocity,
            spin,
            ..Self::still(start)
        })
    }

    /// A shape that stays where it is.
    #[must_use]
    pub const fn still(start: Posed<'a>) -> Self {
        Self {
            start,
            pivot: start.origin,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
        }
    }

    /// The same motion with its spin about a point of the world, such as a centre of mass or a hinge.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if that is farther from its origin than [`QUERY_LENGTH`].
    pub fn about(mut self, pivot: Vec3) -> Result<Self, Error> {
        limits::check_length("pivot", pivot - self.start.origin, QUERY_LENGTH)?;
        self.pivot = pivot;
        Ok(self)
    }

    /// When it first touches another within `duration` seconds, if it does. Shapes that touch at the
    /// start meet at time zero.
    ///
    /// ```
    /// use truestep::query::{Moving, Posed};
    /// use truestep::{Shape, Vec3, math::PI, real, vec3};
    ///
    /// // A bat that turns at a radian a second reaches a ball a quarter turn away.
    /// let bat = Posed::at(Shape::cuboid(vec3!(4, 0.002, 0.002)), Vec3::ZERO)?;
    /// let ball = Posed::at(Shape::sphere(real!(0.001)), vec3!(0, 1, 0))?;
    /// let swing = Moving::new(bat, Vec3::ZERO, Vec3::Z)?;
    /// let impact = swing.impact(&Moving::still(ball), real!(10))?.unwrap();
    /// assert!(impact.time.dist(PI / 2 - real!(0.002)) < real!(0.0002));
    /// # Ok::<(), truestep::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfRange`] beyond [`QUERY_TIME`].
    pub fn impact(
        &self,
        other: &Moving<'_>,
        duration: Real,
    ) -> Result<Option<TimeOfImpact>, Error> {
        limits::check("duration", duration, QUERY_TIME)?;
        if (self.spin, other.spin) == (Vec3::ZERO, Vec3::ZERO) {
            return Ok(self.impact_without_turning(other, duration));
        }
        let (mut time, mut pairs) = (Real::ZERO, 0);
        for advances in 0..=MAX_ADVANCES {
            let (first, second) = (self.after(time), other.after(time));
            let pair = Pair::new([&first, &second], duration - time);
            let Some(separation) = pair.nearest() else {
                break;
            };
            let is_touching = separation.distance <= NEAR;
            if is_touching || advances == MAX_ADVANCES || pairs >= MAX_PAIRS {
                return Ok(Some(TimeOfImpact {
                    time,
                    separation,
                    is_touching,
                }));
            }
            time = time.saturating_add(pair.safe_time(separation.distance, &mut pairs));
            if time > duration {
                break;
            }
        }
        Ok(None)
    }

    fn impact_without_turning(&self, other: &Moving<'_>, duration: Real) -> Option<TimeOfImpact> {
        let at = |time: Real| {
            let [first, second] = [self.after(time).start, other.after(time).start];
            Some(TimeOfImpact {
                time,
                separation: first.separation_within(&second, NEAR)?,
                is_touching: true,
            })
        };
        at(Real::ZERO).or_else(|| {
            let velocity = other.velocity - self.velocity;
            let sweep = Sweep::along(other.start, velocity * duration, TOUCH * 2);
            at(div(self.start.sweep(&sweep)?.distance, velocity.length())?)
        })
    }

    fn after(&self, time: Real) -> Self {
        let mut later = *self;
        let mut arm = self.start.origin - self.pivot;
        if let Some(turn) = Quat::from_axis_angle(self.spin, mul(self.spin.length(), time)) {
            let turn = Rotation::from_quat(turn).axes();
            later.start.axes = turn.transposed().relative(&self.start.axes);
            arm = far::outer_of(&turn, arm);
        }
        later.pivot += self.velocity * time;
        later.start.origin = later.pivot + arm;
        later
    }

    /// A bound on the distance from its pivot to any of its points. `None` for a plane.
    fn radius(&self) -> Option<Real> {
        let bounds = self.start.bounds()?;
        Some(((bounds.centre() - self.pivot).map(Real::abs) + bounds.half()).length())
    }

    /// A bound on the distance from its axis of spin to any point of a piece's core, times the spin
    /// that is across `normal`: the fastest that turning moves the piece along that normal.
    fn turning_speed(&self, piece: &Piece<'_>, gap: &Gap) -> Real {
        let Some(axis) = far::direction_of(self.spin) else {
            return Real::ZERO;
        };
        let from_axis = |point: Vec3| {
            let arm = point - self.pivot;
            (arm - far::reach(axis, far::along(arm, axis))).length()
        };
        let arm = match *piece {
            Piece::Convex(shape, centre, _) => {
                from_axis(centre) + (shape.radius() - shape.rounding()).to_real()
            }
            Piece::Triangle(corners) => corners
                .map(from_axis)
                .into_iter()
                .fold(Real::ZERO, Real::max),
            Piece::Plane(..) => Real::ZERO,
        };
        mul(arm, self.spin.cross(gap.normal.to_vec3()).length())
    }
}

/// Two moving shapes at one moment.
struct Pair<'p, 'a> {
    both: [&'p Moving<'a>; 2],
    /// The second's against the first's.
    velocity: Vec3,
    time_left: Real,
    /// No gap closes faster.
    top_speed: Real,
    /// The part of that which comes from a plane that turns, whose normal does not stay put.
    plane_speed: Real,
}

impl<'p, 'a> Pair<'p, 'a> {
    fn new(both: [&'p Moving<'a>; 2], time_left: Real) -> Self {
        let velocity = both[1].velocity - both[0].velocity;
        let radii = both.map(Moving::radius);
        let apart = (both[1].pivot - both[0].pivot).length();
        let farthest = apart + mul(velocity.length(), time_left);
        let mut pair = Self {
            both,
            velocity,
            time_left,
            top_speed: velocity.length(),
            plane_speed: Real::ZERO,
        };
        let mut has_turning_plane = false;
        for side in 0..2 {
            let radius = radii[side].unwrap_or(farthest + radii[1 - side].unwrap_or_default());
            let speed = mul(both[side].spin.length(), radius);
            pair.top_speed = pair.top_speed.saturating_add(speed);
            has_turning_plane |= radii[side].is_none() && speed > 0;
        }
        if has_turning_plane {
            pair.plane_speed = pair.top_speed;
        }
        pair
    }

    /// `None` if they are too far apart to meet in the time that is left.
    fn nearest(&self) -> Option<Separation> {
        let range = mul(self.top_speed, self.time_left).saturating_add(NEAR);
        let [first, second] = self.both;
        first.start.separation_within(&second.start, range)
    }

    /// A time in which no two pieces can meet. Adds those that it measured to `pairs`.
    fn safe_time(&self, least: Real, pairs: &mut u32) -> Real {
        let [first, second] = self.both;
        let time_for = |distance: Real, speed: Real| {
            div(distance - NEAR / 2, speed.max(Real::ZERO)).unwrap_or(Real::MAX)
        };
        let is_whole = first.start.is_one_piece() && second.start.is_one_piece();
        let (range, mut time) = if is_whole {
            (Beam::WIDEST, Real::MAX)
        } else {
            let range = least + LOOK_AROUND;
            (range, time_for(range, self.top_speed))
        };
        let beam = Beam::around(&second.start.reach(), range);
        first
            .start
            .piece_pairs(&second.start, &beam, &mut |_, pieces, _| {
                *pairs = pairs.saturating_add(1);
                let gap = Gap::between(pieces);
                let speed = first
                    .turning_speed(pieces[0], &gap)
                    .saturating_add(second.turning_speed(pieces[1], &gap))
                    .saturating_sub(far::along(self.velocity, gap.normal));
                time = time.min(time_for(gap.distance, speed.max(self.plane_speed)));
            });
        time.max(Real::DELTA)
    }
}
