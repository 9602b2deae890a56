//! A manifold as the world keeps it from step to step.

use bytemuck::{Pod, Zeroable};

use super::BodyState;
use crate::Real;
use crate::collide::{MAX_POINTS, Manifold};
use crate::material::Finish;
use crate::math::lane::{Lane, lane_struct};
use crate::math::{Axes, Direction, Fine, Fx, Gain, Length, Point, Speed, Unit, V3, per_axis};
use crate::slots::{Slot, index_type};
use crate::tuning::{COLOURS, SAME_SIDE};

/// The colour of contacts that are solved one by one, after all others.
pub(crate) const SERIAL: u32 = COLOURS as u32;

index_type!(ContactIx for ContactState);

lane_struct! {
    struct KeptPoint {
        /// On each body's own surface, in its frame. Zero for a static body.
        anchors: [Point<L>; 2],
        /// The separation, less what the anchors add to it along the normal.
        base: Length<L>,
        impulse: Speed<L>,
    }
}

lane_struct! {
    /// All that the solver reads of a contact.
    struct ContactData {
        /// From the first body to the second, in world axes.
        normal: Direction<L>,
        tangent: Direction<L>,
        /// The part of an impulse that goes to each body's speed.
        shares: [Unit<L>; 2],
        points: [KeptPoint<L>; MAX_POINTS],
        count: Fx<0, L>,
        /// How far the centres have moved apart along the normal since the points were found.
        advance: Fine<L>,
        /// Where friction acts, as an anchor.
        centres: [Point<L>; 2],
        /// The mean distance of the points from there.
        twist_arm: Length<L>,
        friction: Gain<L>,
        restitution: Unit<L>,
        /// Along the tangent, along normal × tangent, and about the normal at the twist arm.
        friction_impulses: [Speed<L>; 3],
        /// How fast friction drives the second surface over the first, along each tangent.
        glide: [Speed<L>; 2],
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ContactState {
    pub data: ContactData,
    pub pair: u32,
    /// The pair's next contact.
    pub next: ContactIx,
    pub colour: u32,
    /// See [`Manifold::parts`].
    pub parts: [u32; 2],
    /// Each body's place in the solver's arrays.
    pub slots: [i32; 2],
    /// The share of the step after which its bodies stand as they did when it was found. Mostly zero.
    pub foresight: Unit,
    pub rolling_resistance: Unit,
    /// In world axes, at the radius of rolling.
    pub rolling_impulse: V3<20>,
    pub outcome: Outcome,
}

/// What a contact did in the last step in which it was solved.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Outcome {
    /// Along the normal, over all points and the whole step.
    pub impulse: Speed,
    /// The least separation, when the step began and when it ended.
    pub separation: [Fine; 2],
}

impl ContactState {
    /// The colour that it is solved in during this step.
    #[inline]
    pub fn present_colour(&self) -> u32 {
        if self.foresight == Fx::ZERO {
            self.colour
        } else {
            SERIAL
        }
    }

    pub fn finish(&self) -> Finish {
        Finish {
            friction: self.data.friction,
            restitution: self.data.restitution,
            rolling_resistance: self.rolling_resistance,
        }
    }

    pub fn set_finish(&mut self, finish: Finish) {
        (self.data.friction, self.data.restitution) = (finish.friction, finish.restitution);
        self.rolling_resistance = finish.rolling_resistance;
    }
}

impl Slot for ContactState {
    fn free_link(&mut self) -> &mut u32 {
        &mut self.next.0
    }
}

/// A point in a body's frame, as an anchor. In a deep overlap it can lie beside the body, so it is kept
/// inside the body's box, which bounds its lever.
#[inline]
fn anchor(body: &BodyState, point: impl FnOnce() -> Point) -> Point {
    if body.is_static() {
        return V3::ZERO;
    }
    let (point, half) = (point(), body.extent);
    V3(per_axis!(i => point[i].within(half[i])))
}

impl<L: Lane> ContactData<L> {
    /// Positive in the lanes that have such a point.
    #[inline(always)]
    pub fn has_point(&self, k: usize) -> Fx<0, L> {
        self.count - Fx::splat(Fx(k as i32))
    }
}

impl ContactData {
    /// Divides impulses between two masses. Zero is a body that does not yield, and at most one is so.
    pub fn share_between(&mut self, [a, b]: [Real; 2]) {
        let share = |own: Real, other: Real| match (own == 0, other == 0) {
            (true, _) => Unit::ZERO,
            (false, true) => Unit::ONE,
            (false, false) => Unit::quotient(other, own + other),
        };
        self.shares = [share(a, b), share(b, a)];
    }

    /// The second direction of friction.
    pub fn sideways(&self) -> Direction {
        self.normal.cross(self.tangent).round()
    }

    /// From each body's centre of mass to a point, in world axes.
    pub fn arms(point: &KeptPoint, bodies: [&BodyState; 2]) -> [Point; 2] {
        [0, 1].map(|side| bodies[side].frame.axes.outer_of(point.anchors[side]))
    }

    /// How fast the point that closes fastest does so, at the bodies' present velocities.
    pub fn approach(&self, bodies: [&BodyState; 2]) -> Speed {
        let closing = |point: &KeptPoint| {
            let arms = Self::arms(point, bodies);
            let along = |side: usize| bodies[side].velocity_at(arms[side]).dot(self.normal);
            (along(0) - along(1)).round_saturating()
        };
        self.touching()
            .iter()
            .map(closing)
            .max()
            .unwrap_or(Fx::ZERO)
    }

    pub fn touching(&self) -> &[KeptPoint] {
        &self.points[..self.count.0 as usize]
    }

    /// Takes the points of `manifold`, and hands the old points' impulses to the nearest of them.
    ///
    /// The manifold, `b_axes` and `offset`, from the first centre to the second, are in the first
    /// body's frame.
    pub fn renew(
        &mut self,
        manifold: &Manifold,
        [a, b]: [&BodyState; 2],
        b_axes: &Axes,
        offset: Point,
    ) {
        let normal = a.frame.axes.outer_of(manifold.normal);
        let mover = usize::from(!b.is_static());
        let (mut loads, mut drag, mut twist) = (
            [(Point::ZERO, Speed::ZERO); MAX_POINTS],
            V3::<20>::ZERO,
            Fx::ZERO,
        );
        let old_count = if self.normal.along(normal) > SAME_SIDE {
            self.touching().len()
        } else {
            0
        };
        for (load, point) in loads.iter_mut().zip(&self.points[..old_count]) {
            *load = (point.anchors[mover], point.impulse);
        }
        if old_count > 0 && Fx::any_nonzero(&self.friction_impulses) {
            let [first, second, about] = self.friction_impulses;
            (drag, twist) = (
                (self.tangent * first + self.sideways() * second).round(),
                about,
            );
        }

        let stale = self.touching().len();
        for point in self.points[..stale].iter_mut().skip(manifold.touches.len()) {
            *point = Zeroable::zeroed();
        }
        (self.normal, self.tangent) = (normal, normal.perpendicular());
        (self.count, self.advance) = (Fx(manifold.touches.len() as i32), Fx::ZERO);
        let normal_in_b = b_axes.inner_of(manifold.normal);
        for (point, touch) in self.points.iter_mut().zip(&manifold.touches) {
            let on_a = anchor(a, || manifold.point_on_a(touch, offset));
            let on_b = anchor(b, || b_axes.inner_of(touch.point));
            point.anchors = [on_a, on_b];
            point.base =
                touch.separation - (on_b.dot(normal_in_b) - on_a.dot(manifold.normal)).round();
            point.impulse = Fx::ZERO;
        }
        self.place_friction(manifold, a.slop.min(b.slop), mover);
        self.inherit(&loads[..old_count], mover);
        self.friction_impulses = [Fx::ZERO, Fx::ZERO, twist];
        if drag != V3::ZERO {
            self.friction_impulses = [drag.along(self.tangent), drag.along(self.sideways()), twist];
        }
    }

    /// Friction acts amid the points that bear load, so a box that stands on an edge pivots there.
    fn place_friction(&mut self, manifold: &Manifold, slop: Length, mover: usize) {
        if let [only] = self.touching() {
            (self.centres, self.twist_arm) = (only.anchors, Fx::ZERO);
            return;
        }
        // A point counts in full up to one slop above the deepest, and not at all from two.
        let unloaded = manifold.least_separation() + slop.times(2);
        let mut weights = [Length::ZERO; MAX_POINTS];
        for (weight, touch) in weights.iter_mut().zip(&manifold.touches) {
            *weight = (unloaded - touch.separation).clamp(Fx::ZERO, slop);
        }
        let total = weights.iter().fold(Fx::ZERO, |sum, &weight| sum + weight);
        let weights: [Unit; MAX_POINTS] = weights.map(|weight| weight.ratio(total));
        let points = &self.points;
        self.centres = [0, 1].map(|side| {
            let weighted = |k: usize| points[k].anchors[side] * weights[k];
            (weighted(0) + weighted(1) + weighted(2) + weighted(3)).round()
        });
        let arm = |(point, weight): (&KeptPoint, Unit)| {
            (point.anchors[mover] - self.centres[mover])
                .length()
                .scaled(weight)
        };
        self.twist_arm = self
            .touching()
            .iter()
            .zip(weights)
            .map(arm)
            .fold(Fx::ZERO, |sum, arm| sum + arm);
    }

    /// Points are matched by place, not by feature: where the edges of two boxes line up, the features
    /// flicker. No impulse is lost when the number of points changes.
    fn inherit(&mut self, loads: &[(Point, Speed)], mover: usize) {
        let count = self.touching().len();
        for &(place, impulse) in loads.iter().filter(|load| load.1 != Fx::ZERO) {
            let distance = |k: &usize| (self.points[*k].anchors[mover] - place).taxicab();
            let nearest = if count == 1 {
                0
            } else {
                (0..count).min_by_key(distance).unwrap_or(0)
            };
            self.points[nearest].impulse = self.points[nearest].impulse.saturating_add(impulse);
        }
    }
}
