//! Turns a joint's locks, limits and motors into rows, for where its bodies are now.

use super::row::{Jacobian, Role, Row, Status, dot};
use super::scale::{Long, Scale};
use super::spring::{self, Spring};
use super::stance::{Gradient, Span, Stance};
use super::state::{CONE, FIRST_MOTOR};
use super::tuning::{PULL_IN, TURN_SHIFT, WIDEST_ARC};
use super::{Gains, JointState, Link, Member, Motor};
use crate::dynamics::Timing;
use crate::math::{Axes, Direction, Fx, Guard, Point, Unit, V3, fx, per_axis};
use crate::real;

/// A larger error is undone no faster, and a farther stop is not reached in a substep.
const FAR: Long = Long::from_real(real!(4096));
/// A shorter distance is stayed as if it were this long.
const SHORTEST: Long = Long::from_real(real!(0.001));

impl Span {
    /// Twice the gap that the next substep would open, because arms turn on arcs while rows see their tangents.
    #[inline]
    fn opening(&self, ends: [&Member; 2]) -> Point {
        if ends.iter().any(|end| end.turn.largest() > WIDEST_ARC) {
            return V3::ZERO;
        }
        let inward = |side: usize| {
            let (turn, arm) = (ends[side].turn, self.arms[side]);
            turn.cross(turn.cross(arm).round::<20>()) - ends[side].skew.cross(arm)
        };
        (inward(1) - inward(0)).round()
    }

    /// The arm of a force on the first body at the second's anchor.
    pub(super) fn arm_to_second(&self) -> Point {
        self.arms[0] + V3(self.gap.map(Long::narrow)).within(fx!(512))
    }
}

impl Link {
    #[inline]
    pub(super) fn span(&self, members: &[Member]) -> Span {
        let [a, b] = self.members.map(|member| &members[member as usize]);
        let offset = per_axis!(i => self.offset[i] + Long::from(b.bearing.shift[i]) - Long::from(a.bearing.shift[i]));
        Span::new(&self.mounts, [&a.bearing.axes, &b.bearing.axes], offset)
    }

    /// Notes the length of a distance, for its stays.
    #[inline]
    pub(super) fn note_length(&mut self, joint: &JointState, members: &[Member]) {
        if joint.settings.kind().is_radial() {
            let span = self.span(members);
            self.length = span.along(span.direction()).max(SHORTEST).into();
        }
    }
}

/// A joint while its rows are made.
pub(super) struct Gauge<'a> {
    pub link: &'a mut Link,
    pub joint: &'a mut JointState,
    pub members: &'a [Member],
    pub timing: &'a Timing,
    /// The share of an error that a substep undoes.
    pub correction: Unit,
    /// Whether all of the assembly turns steadily.
    pub is_steady: bool,
    /// The fastest correction so far.
    pub fastest: &'a mut Long,
    pub guard: &'a mut Guard,
}

impl<'a> Gauge<'a> {
    #[inline(always)]
    fn ends(&self) -> [&'a Member; 2] {
        let members = self.members;
        self.link.members.map(|member| &members[member as usize])
    }

    /// `has_moved` is whether the bodies have drifted since the last call.
    pub fn measure(&mut self, rows: &mut [Row], has_moved: bool) {
        if self.link.is_broken != 0 {
            return;
        }
        let span = self.link.span(self.members);
        if self.joint.settings.is_plain() {
            self.pin(rows, &span);
        } else {
            self.measure_axes(rows, &span, has_moved);
        }
    }

    /// The first three rows keep the anchors together, along the world's axes.
    fn pin(&mut self, rows: &mut [Row], span: &Span) {
        let ends = self.ends();
        let (arms, opening) = match self.is_steady {
            true => (self.link.arms_to_meeting(span), span.opening(ends)),
            false => (span.arms, V3::ZERO),
        };
        let levers = [0, 1].map(|side| {
            let arm = arms[side].negated_if(side == 0);
            per_axis!(i => ends[side].bearing.turning[i].cross(arm).round_guarded::<22>(self.guard))
        });
        for (axis, row) in rows[..3].iter_mut().enumerate() {
            row.axis = V3::on_axis(axis, Fx::ONE);
            for side in 0..2 {
                let lever = V3(per_axis!(i => levers[side][i][axis]));
                row.jacobians[side] = ends[side].jacobian(row.axis.negated_if(side == 0), lever);
            }
            self.lock(row, span.gap[axis]);
            row.aims[1] = -Long::from(opening[axis].half()).scaled(self.timing.substep_rate);
            row.aims[0] += row.aims[1];
        }
    }

    #[inline(never)]
    fn measure_axes(&mut self, mut rows: &mut [Row], span: &Span, has_moved: bool) {
        let ends = self.ends();
        let frames = [0, 1].map(|side| self.link.mounts[side].axes_in(&ends[side].bearing.axes));
        let stance = Stance::new(&frames, &self.joint.settings);
        let turned = match has_moved {
            true => ends[1].turn.within(fx!(60)) - ends[0].turn.within(fx!(60)),
            false => V3::ZERO,
        };
        self.joint.twist = stance.twist(self.joint, turned);
        if self.joint.settings.is_pinned != 0 {
            self.pin(rows, span);
            rows = &mut rows[3..];
        }
        self.link.note_length(self.joint, self.members);
        let (mut swing, locks) = (None, self.joint.swing_locks());
        let is_guided = stance.is_guided(locks);
        for row in rows {
            let source = usize::from(row.source);
            let axis = source % FIRST_MOTOR;
            let position = if source == CONE {
                let swing = swing.get_or_insert_with(|| stance.swing());
                self.turn(row, swing.about.convert(), swing.angle.into())
            } else if axis < 3 {
                self.measure_slide(row, axis, span, &frames[0])
            } else if let part @ 1.. = self.joint.part_of(axis) {
                let (angle, gradient) = match is_guided && locks[part - 1] {
                    true => stance.guided_swing_part(part),
                    false => stance.swing_part(swing.get_or_insert_with(|| stance.swing()), part),
                };
                self.turn(row, gradient, angle.into())
            } else {
                let angle = Long::from_real(self.joint.twist.to_real()).within(Long::MAX);
                let gradient = match is_guided {
                    true => stance.guided_twist_gradient(),
                    false => stance.twist_gradient(),
                };
                self.turn(row, gradient, angle)
            };
            self.give_role(row, position, span);
        }
    }

    fn measure_slide(&mut self, row: &mut Row, axis: usize, span: &Span, frame: &Axes) -> Long {
        let (direction, arms) = if self.joint.settings.kind().is_radial() {
            let along = span.direction();
            let direction = match axis {
                0 => along,
                1 => along.perpendicular(),
                _ => along.cross(along.perpendicular()).round(),
            };
            (direction, span.arms)
        } else {
            // The axis turns with the first body, so both bodies are pushed at the second's anchor.
            (frame.0[axis], [span.arm_to_second(), span.arms[1]])
        };
        row.axis = direction.convert();
        for (side, member) in self.ends().into_iter().enumerate() {
            let own: Direction = direction.negated_if(side == 0);
            let moment: Point = arms[side].cross(own).round();
            let lever =
                V3(per_axis!(i => member.bearing.turning[i].dot(moment).round_guarded(self.guard)));
            row.jacobians[side] = member.jacobian(own.convert(), lever);
        }
        span.along(direction)
    }

    /// Returns the angle as the row measures it.
    fn turn(&mut self, row: &mut Row, gradient: Gradient, angle: Long) -> Long {
        row.axis = gradient.convert();
        let moment = V3::<{ 26 + TURN_SHIFT as u32 }>(gradient.0.map(|part| Fx(part.0)));
        for (side, member) in self.ends().into_iter().enumerate() {
            let lever =
                V3(per_axis!(i => member.bearing.turning[i].dot(moment).round_guarded(self.guard)));
            row.jacobians[side] = member.jacobian(V3::ZERO, lever.negated_if(side == 0));
        }
        angle.shifted(-TURN_SHIFT)
    }

    fn give_role(&mut self, row: &mut Row, position: Long, span: &Span) {
        let (source, settings) = (usize::from(row.source), &self.joint.settings);
        let rule = &settings.axes[source % FIRST_MOTOR];
        let unit = if row.slides() { 0 } else { -TURN_SHIFT };
        let stops = rule.stops.map(|stop| Long::from(stop).shifted(unit));
        let is_radial = settings.kind().is_radial();
        match source {
            CONE => {
                let widest = Long::from_real(settings.cone().unwrap_or_default()).shifted(unit);
                self.limit(row, [-FAR, widest - position]);
            }
            1 | 2 if is_radial => self.stay(row),
            FIRST_MOTOR.. => {
                if let Some(motor) = rule.motor() {
                    self.drive(row, &motor, position, span);
                }
            }
            _ if rule.is_fixed() => self.lock(row, position - stops[0]),
            _ => self.limit(row, stops.map(|stop| stop - position)),
        }
    }

    /// The speed that undoes a share of `error` in a substep.
    #[inline(always)]
    fn corrective(&mut self, error: Long) -> Long {
        let whole = -error.within(FAR).scaled(self.timing.substep_rate);
        let speed = whole.scaled(self.correction).within(PULL_IN);
        *self.fastest = speed.abs().max(*self.fastest);
        speed
    }

    #[inline(always)]
    fn lock(&mut self, row: &mut Row, error: Long) {
        (row.role, row.is_high) = (Role::LOCK, 0);
        row.aims = [self.corrective(error), Long::ZERO];
        self.weigh(row, None, None);
    }

    /// `stops` are from where it is. An open stop lets it close the gap in a substep.
    fn limit(&mut self, row: &mut Row, stops: [Long; 2]) {
        row.role = Role::LIMIT;
        for (side, stop) in stops.into_iter().enumerate() {
            row.aims[side] = if (stop > Long::ZERO) == (side == 0) {
                self.corrective(-stop)
            } else {
                stop.within(FAR).scaled(self.timing.substep_rate)
            };
        }
        self.weigh(row, None, None);
    }

    fn stay(&mut self, row: &mut Row) {
        self.link.stay = self.link.stay_for_pull(self.timing.substep);
        (row.role, row.is_high, row.aims[0]) = (Role::SPRING, 0, Long::ZERO);
        if self.link.stay.is_zero() {
            row.status = Status::IDLE;
        } else {
            self.weigh(row, Some(self.link.inverse_mass.over(self.link.stay)), None);
        }
    }

    fn drive(&mut self, row: &mut Row, motor: &Motor, position: Long, span: &Span) {
        let unit = if row.slides() { 0 } else { -TURN_SHIFT };
        let substep = Scale::from(self.timing.substep);
        let cap = motor
            .max_force
            .map(|most| Scale::from(most).shifted(-unit) * substep);
        let speed = Long::from_real(motor.speed).shifted(unit);
        row.is_high = 0;
        let inverse_mass = || self.inverse_mass_along(row, span);
        let (gains, inverse_mass) = match motor.gains {
            Gains::Velocity => {
                (row.role, row.aims[0], row.carry) = (Role::MOTOR, speed, Long::ZERO);
                return self.weigh(row, None, cap);
            }
            Gains::Spring { stiffness, damping } => (
                [stiffness, damping].map(|gain| Scale::from(gain).shifted(-2 * unit)),
                inverse_mass(),
            ),
            Gains::Tuned {
                hertz,
                damping_ratio,
            } => {
                let inverse_mass = inverse_mass();
                (
                    spring::tuned(hertz.into(), damping_ratio.into(), inverse_mass),
                    inverse_mass,
                )
            }
        };
        let stretch = position - Long::from_real(motor.target).shifted(unit);
        let Some(spring) =
            Spring::new(gains, (stretch.into(), speed.into()), inverse_mass, substep)
        else {
            row.status = Status::IDLE;
            return;
        };
        let is_new = row.status == Status::IDLE;
        (row.role, row.aims[0], row.deferred) =
            (Role::SPRING, spring.aim, spring.deferred.to_unit());
        self.weigh(row, Some(spring.give), cap);
        if is_new {
            // As if it had been there all along, so that a body that starts in balance stays so.
            row.carry = row.scaled(spring.load).within(row.cap).scaled(row.deferred);
        }
    }

    /// One over the mass that the bodies alone set against a row, if they turn about the anchor.
    fn inverse_mass_along(&self, row: &Row, span: &Span) -> Scale {
        let part = |side: usize| {
            let inverse_mass = self.ends()[side].inverse_mass;
            if row.slides() {
                return inverse_mass;
            }
            let own = Scale::from(dot(&row.jacobians[side], &row.jacobians[side]));
            let axis = row.axis.direction().unwrap_or(Direction::X);
            let arm: Point = span.arms[side].cross(axis).round();
            let orbit = Scale::from(arm.square()).shifted(2 * TURN_SHIFT);
            (inverse_mass * own).over(Scale::ONE + own * orbit)
        };
        part(0) + part(1)
    }

    /// Scales a row. `give` is a spring's, and `cap` a motor's most impulse.
    #[inline]
    fn weigh(&mut self, row: &mut Row, give: Option<Scale>, cap: Option<Scale>) {
        let response = row.response(self.ends());
        if response.is_zero() || cap == Some(Scale::ZERO) {
            row.status = Status::IDLE;
            return;
        }
        // Along a line, a long lever must not make it soft.
        let rigid = || {
            self.link.give
                * if row.slides() {
                    self.link.inverse_mass
                } else {
                    response
                }
        };
        row.rescale(response, give.unwrap_or_else(rigid));
        row.cap = self.link.ceiling;
        if let Some(cap) = cap {
            row.cap = row.cap.min(row.scaled(cap));
            // Rescaling must not take a held row off its bound.
            if row.status == Status::HELD && row.impulse.abs() > row.cap - row.cap.shifted(-10) {
                row.impulse = if row.impulse > Long::ZERO {
                    row.cap
                } else {
                    -row.cap
                };
            }
        }
        let [low, high] = row.bounds();
        row.impulse = row.impulse.max(low).min(high);
        if row.status == Status::IDLE {
            row.status = if row.role == Role::LIMIT {
                Status::HELD
            } else {
                Status::FREE
            };
        }
    }
}

impl Member {
    #[inline(always)]
    fn jacobian(&self, mut direction: V3<22>, lever: V3<22>) -> Jacobian {
        if self.locked != 0 {
            direction =
                V3(per_axis!(i => if self.locked >> i & 1 == 0 { direction[i] } else { Fx::ZERO }));
        }
        [
            direction[0],
            direction[1],
            direction[2],
            lever[0],
            lever[1],
            lever[2],
        ]
    }
}
