//! Where a joint's two frames are, and its coordinates on each axis.

use bytemuck::{Pod, Zeroable};

use super::scale::Long;
use super::state::Settings;
use super::{Axis, JointState};
use crate::dynamics::BodyState;
use crate::math::{Axes, Direction, Fine, Fx, PI, Point, Rotation, Unit, V3, Wide, fx, per_axis};
use crate::{Real, Vec3};

const HALF_TURN: Fine = Fx::from_real(PI);
/// The most that a component of an arm may be. An anchor and a centre of mass are both inside it.
const ARM_LIMIT: Fx<22> = fx!(280);
/// The most that a coordinate changes for a turn of one radian. It is reached at 160 degrees of swing.
const STEEPEST: Fx<26> = fx!(7.9);

/// The axis about which a turn changes an angle, times how fast it does so.
pub(super) type Gradient = V3<26>;

/// One of a joint's frames on its body.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Mount {
    /// From the centre of mass, in the body's axes.
    pub(super) arm: V3<22>,
    axes: Axes,
}

impl Mount {
    #[inline]
    pub(super) fn arm(settings: &Settings, side: usize, body: &BodyState) -> V3<22> {
        V3::from_vec3(settings.anchors[side] - body.centre.to_vec3()).within(ARM_LIMIT)
    }

    /// Where the anchor is on what stays still.
    pub(super) fn still_anchor(settings: &Settings, side: usize, body: Option<&BodyState>) -> Vec3 {
        let anchor = settings.anchors[side];
        body.map_or(anchor, |body| body.pose().transform(anchor))
    }

    /// Fits it to a body that moves, and returns the place that its arm starts from.
    #[inline]
    pub(super) fn fit(&mut self, settings: &Settings, side: usize, body: &BodyState) -> Vec3 {
        self.arm = Self::arm(settings, side, body);
        if !settings.is_plain() {
            self.axes = settings.rotations[side].axes();
        }
        body.position
    }

    /// The same for what stays still. It has no arm, so its anchor can be anywhere.
    pub(super) fn fit_still(
        &mut self,
        settings: &Settings,
        side: usize,
        body: Option<&BodyState>,
    ) -> Vec3 {
        let mut rotation = settings.rotations[side];
        if let Some(body) = body {
            rotation = Rotation::from_quat(body.rotation.to_quat() * rotation.to_quat());
        }
        (self.arm, self.axes) = (V3::ZERO, rotation.axes());
        Self::still_anchor(settings, side, body)
    }

    /// Its axes in the world, for a body with the axes `turn`.
    pub(super) fn axes_in(&self, turn: &Axes) -> Axes {
        let [x, y] = [0, 1].map(|i| turn.outer_of(self.axes.0[i]));
        Axes([x, y, x.cross(y).round()])
    }
}

/// A joint's anchors, in world axes.
pub(super) struct Span {
    pub arms: [Point; 2],
    /// From the first anchor to the second.
    pub gap: [Long; 3],
}

impl Span {
    /// `offset` is from the start of the first arm to that of the second.
    #[inline]
    pub fn new(mounts: &[Mount; 2], turns: [&Axes; 2], offset: [Long; 3]) -> Self {
        let arm = |side: usize| {
            let (axes, arm) = (&turns[side].0, mounts[side].arm);
            axes[0] * arm[0] + axes[1] * arm[1] + axes[2] * arm[2]
        };
        let [a, b] = [arm(0), arm(1)];
        Self {
            arms: [a.round(), b.round()],
            gap: per_axis!(i => offset[i] + Long((b.0[i] - a.0[i]).0 >> 22)),
        }
    }

    pub fn along(&self, direction: Direction) -> Long {
        let [x, y, z] = per_axis!(i => self.gap[i].scaled(direction[i]));
        x + y + z
    }

    /// The direction of the gap. Any will do where there is none.
    pub fn direction(&self) -> Direction {
        let bits = self.gap.iter().fold(0, |bits, part| bits | part.abs().0);
        let excess = 34_u32.saturating_sub(bits.leading_zeros());
        V3::<0>(per_axis!(i => Fx((self.gap[i].0 >> excess) as i32)))
            .direction()
            .unwrap_or(Direction::X)
    }
}

/// The angle from the x axis to `(x, y)`, within 2 × 10⁻⁷. Neither is over 1.
fn angle_of(y: Unit, x: Unit) -> Fine {
    const SERIES: [Unit; 7] = [
        fx!(0.0769230769),
        fx!(0.0909090909),
        fx!(0.1111111111),
        fx!(0.1428571429),
        fx!(0.2),
        fx!(0.3333333333),
        Fx::ONE,
    ];
    let (rise, run) = (y.abs().half(), x.abs().half());
    let (low, high) = (rise.min(run), rise.max(run));
    // The slope is taken from the nearer of the axis and the diagonal, so it is under tan(π / 8).
    let (from, slope): (Fine, Unit) = if low > high.scaled::<30>(fx!(0.41421356)) {
        (HALF_TURN.over(4), (low - high).ratio(low + high))
    } else {
        (Fx::ZERO, low.ratio(high))
    };
    let square = slope.scaled(slope);
    let series = SERIES
        .iter()
        .fold(fx!(0.0588), |sum: Unit, &term| term - square.scaled(sum));
    let mut angle = from + slope.scaled(series).convert();
    if rise > run {
        angle = HALF_TURN.half() - angle;
    }
    if x.is_negative() {
        angle = HALF_TURN - angle;
    }
    angle.negated_if(y.is_negative())
}

/// An angle that counts whole turns.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Twist {
    turns: i32,
    /// Within half a turn.
    phase: Fine,
}

impl Twist {
    /// The angle with this phase that is nearest to `self` + `ahead`, which is within ±100.
    fn followed(self, phase: Fine, ahead: Fine) -> Self {
        let missed = self.phase + ahead - phase + HALF_TURN;
        let turns = match missed.0 {
            bits if (0..2 * HALF_TURN.0).contains(&bits) => 0,
            bits => bits.div_euclid(2 * HALF_TURN.0),
        };
        Self {
            turns: self.turns.wrapping_add(turns),
            phase,
        }
    }

    pub fn to_real(self) -> Real {
        PI.saturating_mul_int(2 * i64::from(self.turns))
            .saturating_add(self.phase.to_real())
    }
}

/// The tilt of the second frame's twist axis from the first's.
pub(super) struct Swing {
    pub angle: Fine,
    pub about: Direction,
    sine: Unit,
}

/// A joint's frames in world axes, each with its twist axis first.
pub(super) struct Stance([[Direction; 3]; 2]);

impl Stance {
    pub fn new(frames: &[Axes; 2], settings: &Settings) -> Self {
        let first = usize::from(settings.twist_axis);
        Self(
            frames
                .each_ref()
                .map(|axes| per_axis!(i => axes.0[(first + i) % 3])),
        )
    }

    /// The twist, given what it was and how far the second body has turned against the first since.
    pub fn twist(&self, joint: &JointState, turned: V3<24>) -> Twist {
        let [[x, y, z], [_, other_y, other_z]] = self.0;
        let half = |sum: Wide<30, 30>| Fx::<30>(sum.round::<29>().0);
        let phase = angle_of(
            half(other_y.dot(z) - other_z.dot(y)),
            half(other_y.dot(y) + other_z.dot(z)),
        );
        if joint.settings.counts_turns != 0 {
            let ahead: Fine = turned.dot(x).round_saturating();
            return joint.twist.followed(phase, ahead);
        }
        let [low, high] = joint.settings.axes[Axis::AboutX as usize].stops;
        let middle = (low.half() + high.half()).within(fx!(100));
        Twist::zeroed().followed(phase, middle.convert())
    }

    /// (x + x') / (1 + x · x').
    pub fn twist_gradient(&self) -> Gradient {
        let [[x, ..], [other_x, ..]] = self.0;
        let middle = x.half() + other_x.half();
        let length = middle.length();
        let steepness = Unit::ONE.ratio::<30, 26>(length).min(STEEPEST);
        middle.direction().unwrap_or(x).reach(steepness)
    }

    pub fn swing(&self) -> Swing {
        let [[x, y, _], [other_x, ..]] = self.0;
        let across: Direction = x.cross(other_x).round();
        let sine = across.length();
        // Within rounding of none or of half a turn, any axis at a right angle will do.
        let about = across.direction().filter(|_| sine > fx!(0.0000001));
        Swing {
            angle: angle_of(sine, x.along(other_x)),
            about: about.unwrap_or(y),
            sine,
        }
    }

    /// The part of a swing that is about the first frame's next axis (1) or last (2), and its gradient.
    ///
    /// With n the swing's axis, φ its angle and m = x × n, the vector φ n changes by
    /// n (ω · n) + m (φ / sin φ) ω · (x' × n).
    pub fn swing_part(&self, swing: &Swing, part: usize) -> (Fine, Gradient) {
        let ([first, [other_x, ..]], n) = (self.0, swing.about);
        let steepness = match swing.angle > fx!(0.001) {
            true => swing.angle.ratio::<30, 26>(swing.sine).min(STEEPEST),
            false => Fx::ONE,
        };
        let share = n.along(first[part]);
        let aside = steepness.scaled(first[0].cross(n).round::<30>().along(first[part]));
        let sideways: Direction = other_x.cross(n).round();
        let gradient = (n * share.convert::<26>() + sideways * aside).round();
        (swing.angle.scaled(share), gradient)
    }

    /// Whether the second twist axis is held in a plane, or on a line that it is near. Its gradients are
    /// then simpler, and hold for a caster that swivels all the way round. `is_locked` is for each part
    /// of the swing.
    pub fn is_guided(&self, is_locked: [bool; 2]) -> bool {
        match is_locked {
            [true, true] => self.0[0][0].along(self.0[1][0]) > fx!(0.9),
            [first, second] => first || second,
        }
    }

    /// For a guided joint: the sine of a locked part of its swing, and its gradient.
    pub fn guided_swing_part(&self, part: usize) -> (Fine, Gradient) {
        let [[_, y, z], [other_x, ..]] = self.0;
        let toward = if part == 1 { -z } else { y };
        let gradient: Direction = other_x.cross(toward).round();
        (other_x.along(toward).convert(), gradient.convert())
    }

    pub fn guided_twist_gradient(&self) -> Gradient {
        self.0[1][0].convert()
    }
}

impl JointState {
    /// Which part of its turn an angular axis is: the twist (0), or of the swing (1 and 2).
    pub(super) fn part_of(&self, axis: usize) -> usize {
        (axis - usize::from(self.settings.twist_axis)) % 3
    }

    /// Whether each part of its swing is locked at zero.
    pub(super) fn swing_locks(&self) -> [bool; 2] {
        let is_locked = |part: usize| {
            let rule = &self.settings.axes[3 + (usize::from(self.settings.twist_axis) + part) % 3];
            rule.is_fixed() && rule.stops[0] == Fx::ZERO
        };
        [is_locked(1), is_locked(2)]
    }

    pub fn twists_about(&self, axis: Axis) -> bool {
        axis as usize == 3 + usize::from(self.settings.twist_axis)
    }

    /// Takes an angle of whole turns off its twist.
    pub fn unwind(&mut self, angle: Real) {
        let turns = angle.to_bits() / (2 * PI.to_bits());
        self.twist.turns = self.twist.turns.wrapping_sub(turns as i32);
    }

    fn stand(&self, bodies: [Option<&BodyState>; 2]) -> (Span, [Axes; 2], Vec3) {
        let mut mounts = [Mount::zeroed(); 2];
        let [from, to] =
            [0, 1].map(|side| mounts[side].fit_still(&self.settings, side, bodies[side]));
        let gap = (to - from).to_array().map(Long::from_real);
        let arms = [V3::ZERO; 2];
        (Span { arms, gap }, mounts.map(|mount| mount.axes), to)
    }

    /// Its coordinate on one axis, with its bodies as they are.
    pub fn position(&self, axis: Axis, bodies: [Option<&BodyState>; 2]) -> Real {
        let (span, frames, _) = self.stand(bodies);
        let stance = Stance::new(&frames, &self.settings);
        match axis as usize {
            0 if self.settings.kind().is_radial() => span.along(span.direction()).to_real(),
            axis @ 0..3 => span.along(frames[0].0[axis]).to_real(),
            axis => match self.part_of(axis) {
                0 => stance.twist(self, V3::ZERO).to_real(),
                part => stance.swing_part(&stance.swing(), part).0.to_real(),
            },
        }
    }

    /// How fast that changes.
    pub fn speed(&self, axis: Axis, bodies: [Option<&BodyState>; 2]) -> Real {
        let (span, frames, to) = self.stand(bodies);
        let stance = Stance::new(&frames, &self.settings);
        let [a, b] = bodies.map(|body| body.map_or(Vec3::ZERO, |body| body.spin.to_vec3()));
        let velocity = |side: usize, point: Vec3| {
            bodies[side].map_or(Vec3::ZERO, |body| {
                body.velocity.to_vec3() + body.spin.to_vec3().cross(point - body.position)
            })
        };
        // The first body's spin moves its anchor and this point alike along the gap.
        let parting = velocity(1, to) - velocity(0, to);
        match axis as usize {
            0 if self.settings.kind().is_radial() => parting.dot(span.direction().to_vec3()),
            axis @ 0..3 => parting.dot(frames[0].0[axis].to_vec3()),
            axis => (b - a).dot(match self.part_of(axis) {
                0 if stance.is_guided(self.swing_locks()) => {
                    stance.guided_twist_gradient().to_vec3()
                }
                0 => stance.twist_gradient().to_vec3(),
                part => stance.swing_part(&stance.swing(), part).1.to_vec3(),
            }),
        }
    }

    /// The angle between its frames' twist axes.
    pub fn swing(&self, bodies: [Option<&BodyState>; 2]) -> Real {
        let stance = Stance::new(&self.stand(bodies).1, &self.settings);
        stance.swing().angle.to_real()
    }
}
