//! Turns what a body displaces into lift, a righting torque, and drag.
//!
//! To a light body the surface is a very stiff spring: a balloon that dips a centimetre is pushed up by
//! fifty times its weight. So where that spring is too stiff for the step, it is stepped implicitly, and so
//! is all drag. An ordinary float is not damped by this.

use super::Water;
use super::drag::{direction_of, kept};
use super::immersion::{Bath, Immersion, spread_of};
use super::subject::{Change, Subject, over, product};
use crate::math::{Axes, Direction, Point, Rotation, Speed, V3, fx, mul};
use crate::{Real, Vec3, real};

/// A spring is stepped explicitly while the square of its angle in one step is under this.
const SOFT: Real = real!(0.25);
/// The same for a body that is held, whose rest would be shifted by an implicit step. Heave, pitch and roll
/// can add up to three times one of them, and a step is stable up to 4.
const SOFT_IF_HELD: Real = real!(1);
/// The most that water lifts a held body by in a step, in metres a second, beyond what it is known to
/// bear: 50 times its weight at 60 Hz. A tether may be slack.
const MOST_LIFT_IF_HELD: Real = real!(8);
/// A body under water may sleep if it weighs the same as the water to within this.
const NEUTRAL: Real = real!(0.002);

/// One body in the water for one step.
struct Float<'a> {
    water: &'a Water,
    subject: &'a Subject<'a>,
    wet: Immersion,
    /// The lengths of `wet` in a metre.
    scale: Real,
    /// The speed that its weight takes from it in a step.
    weight: Real,
    /// Whether a joint or a load may cancel its lift.
    is_held: bool,
}

impl Water {
    /// `load` is the speed that contacts took from the body's rise in each substep of the last step.
    pub(crate) fn act_on(
        &self,
        subject: &Subject<'_>,
        load: impl FnOnce() -> Speed,
    ) -> Option<Change> {
        let (body, timing) = (subject.body, subject.timing);
        let (level, radius) = (
            self.level - body.position.y - body.half_travel(timing).y,
            body.radius,
        );
        if level <= -radius.to_real() || !radius.is_positive() {
            return None;
        }
        let flow = direction_of(body.velocity.to_vec3() - self.current).unwrap_or(Direction::Y);
        let bath = Bath::new(level, radius, flow, self.density, body.mass);
        let (origin, axes) = body.shape_frame();
        let centre = axes.inner_of(Point::from_vec3(body.position - origin));
        let half_turn = body.frame_turn((body.spin * timing.step.half()).round());
        let half_turn = Rotation::IDENTITY.turned(half_turn).axes();
        let wet = bath.immerse(
            &subject.surface,
            &Axes(axes.0.map(|axis| half_turn.outer_of(axis))),
            centre,
        );
        if wet.volume <= 0 {
            return None;
        }
        let load = subject.per_step(V3::splat(load())).y.max(Real::ZERO);
        let float = Float {
            water: self,
            subject,
            wet,
            scale: bath.scale(),
            weight: -subject.per_step(subject.gravity).y,
            is_held: body.is_joined() || load > 0,
        };
        let is_adrift = self.current != Vec3::ZERO
            || (level >= radius.to_real()
                && wet.volume.dist(Real::ONE) > NEUTRAL
                && float.weight != 0);
        Some(Change {
            linear: float.heave(load),
            angular: [0, 1, 2].map(|axis| float.turn(axis)).into(),
            is_driven: subject.is_free() && is_adrift,
        })
    }
}

impl Float<'_> {
    fn linear_drag(&self) -> Real {
        product(&[self.wet.volume, self.water.damping, self.subject.step()])
    }

    fn quadratic_drag(&self) -> Real {
        product(&[
            self.wet.frontal,
            self.scale,
            self.water.drag,
            self.subject.step() / 2,
        ])
    }

    /// The damping that steadies a spring, whose stiffness is in weights a metre.
    fn steadying(&self, stiffness: Real) -> Real {
        let stiffness = product(&[stiffness, self.weight.abs(), self.subject.step()]);
        let soft = if self.is_held { SOFT_IF_HELD } else { SOFT };
        stiffness
            .saturating_sub(soft)
            .max(Real::ZERO)
            .saturating_mul_int(2)
    }

    fn heave(&self, load: Real) -> Vec3 {
        let lift = Vec3::Y * mul(self.wet.volume, self.weight);
        let (flow, coming) = (
            self.subject.body.velocity.to_vec3() - self.water.current,
            self.subject.coming(),
        );
        // What rests on it bobs with it.
        let own_share = over(self.weight.abs(), self.weight.abs() + load);
        let steadying = self.steadying(product(&[self.wet.waterplane, self.scale, own_share]));
        let dragged = |velocity: Vec3| {
            let linear = self.linear_drag();
            // The spring only slows the rise and fall.
            let steadied = over(
                Real::ONE.saturating_add(linear),
                Real::ONE.saturating_add(linear).saturating_add(steadying),
            );
            let velocity = Vec3::new(velocity.x, mul(velocity.y, steadied), velocity.z);
            velocity * kept(velocity.length(), linear, self.quadratic_drag())
        };
        if !self.is_held {
            return dragged(flow + coming + lift) - flow - coming;
        }
        // Its lift meets no drag, since it may never turn into speed.
        let unmet = (lift + coming).y.saturating_sub(load);
        let allowed = over(unmet, Real::ONE.saturating_add(steadying)).min(MOST_LIFT_IF_HELD);
        dragged(flow) - flow + lift - Vec3::Y * unmet.saturating_sub(allowed)
    }

    /// The change of its angular motion about one of its principal axes.
    fn turn(&self, axis: usize) -> Real {
        let (body, wet) = (self.subject.body, &self.wet);
        let (along, inverse) = (
            body.frame.axes.0[axis],
            body.frame.inverse_gyration[axis].to_real(),
        );
        // A lift at r gives a torque of r · `aside` about the axis.
        let aside = Vec3::new(along[2].to_real(), Real::ZERO, -along[0].to_real());
        let per_lever = over(inverse, self.scale);
        let twist = product(&[wet.moment.dot(aside), per_lever, self.weight]);

        let weights = spread_of(aside);
        let of_surface = wet
            .spread
            .dot(Vec3::new(weights.x, weights.y * 2, weights.z));
        let of_keel = mul(wet.moment.y.saturating_abs(), weights.x + weights.z);
        let steadying = self.steadying(product(&[
            of_surface.saturating_add(of_keel),
            per_lever,
            inverse,
        ]));

        let motion = mul(
            body.spin.to_vec3().dot(along.to_vec3()),
            body.frame.gyration[axis].to_real(),
        );
        let dragged = |motion: Real| {
            // A turn that leaves the shape as it is pushes no water aside.
            let quadratic = if body.frame_turn(along).largest() > fx!(0.5) {
                self.quadratic_drag()
            } else {
                Real::ZERO
            };
            mul(
                motion,
                kept(
                    motion.saturating_abs(),
                    self.linear_drag().saturating_add(steadying),
                    quadratic,
                ),
            )
        };
        if self.is_held {
            return (dragged(motion) - motion)
                .saturating_add(over(twist, Real::ONE.saturating_add(steadying)));
        }
        let unhindered = motion + self.subject.per_step(body.pushed[1]).to_array()[axis];
        dragged(unhindered.saturating_add(twist)).saturating_sub(unhindered)
    }
}
