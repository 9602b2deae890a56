//! Where a body is, and how it and its frame turn.

use super::{BodyState, Trait};
use crate::math::{Axes, Fx, Length, Point, Rotation, Unit, V3};
use crate::shape::Symmetry;
use crate::{Pose, Vec3};

impl BodyState {
    /// The origin of its shape, in the world.
    #[inline]
    pub fn origin(&self) -> Vec3 {
        if self.centre == V3::ZERO {
            self.position
        } else {
            self.position - self.arm()
        }
    }

    /// From its origin to its centre of mass, in world axes.
    fn arm(&self) -> Vec3 {
        self.rotation.axes().outer_of(self.centre).to_vec3()
    }

    pub fn pose(&self) -> Pose {
        Pose::new(self.origin(), self.rotation.to_quat())
    }

    /// The origin and the axes of its shape, in the world. They leave out turns that do not change it.
    #[inline]
    pub fn shape_frame(&self) -> (Vec3, Axes) {
        if self.is(Trait::OffCentre) {
            self.off_centre_frame()
        } else {
            (self.position, self.frame.axes)
        }
    }

    fn off_centre_frame(&self) -> (Vec3, Axes) {
        let axes = if self.ballast.is_skewed() {
            self.rotation.axes()
        } else {
            self.frame.axes
        };
        (self.position - axes.outer_of(self.centre).to_vec3(), axes)
    }

    /// The rotation has length 1.
    pub fn set_pose(&mut self, pose: Pose) {
        self.place(pose.position, Rotation::from_quat(pose.rotation));
    }

    pub(super) fn place(&mut self, origin: Vec3, rotation: Rotation) {
        self.rotation = rotation;
        self.position = origin + self.arm();
        self.follow_rotation();
    }

    /// Brings the frame's axes up to date with the rotation.
    pub fn follow_rotation(&mut self) {
        let rotation = match self.symmetry() {
            Symmetry::Ball => return,
            _ if self.is(Trait::OffCentre) => self.rotation.after(self.ballast.principal),
            _ => self.rotation,
        };
        let axes = rotation.axes();
        self.frame.axes = match self.symmetry() {
            Symmetry::Axle => Axes::with_y(axes.0[1], self.frame.axes.0[0]),
            _ => axes,
        };
    }

    /// A vector in its frame's axes.
    #[inline]
    pub fn in_frame<const F: u32>(&self, vector: V3<F>) -> V3<F> {
        if self.symmetry() == Symmetry::Ball {
            vector
        } else {
            self.frame.axes.inner_of(vector)
        }
    }

    /// The part of a turn, in world axes, that turns its frame.
    #[inline]
    pub fn frame_turn<const F: u32>(&self, turn: V3<F>) -> V3<F> {
        match self.symmetry() {
            Symmetry::Ball => V3::ZERO,
            Symmetry::Axle => turn.across(self.frame.axes.0[1]),
            Symmetry::None => turn,
        }
    }

    /// The velocity of the point that is `arm` from its centre of mass, in world axes.
    pub fn velocity_at(&self, arm: Point) -> V3<20> {
        (self.velocity.widen::<20>() + self.spin.cross(arm)).round_saturating()
    }

    /// A bound on how far its surface can move through its spin in `time`.
    #[inline]
    pub fn spin_reach(&self, time: Unit) -> Length {
        if self.frame.reach == Fx::ZERO || self.is_static() {
            return Fx::ZERO;
        }
        let angle = self.frame_turn(self.spin).taxicab().scaled(time);
        self.radius.scaled(angle.min(Fx::ONE))
    }

    pub fn turn(&mut self, mut turn: V3<24>) {
        if let Some(swing) = self.swing_of(turn) {
            // The axle must end where the solver left it. One turn about both at once would miss that,
            // by more the faster the body spins.
            self.rotation = self.rotation.turned(turn - swing);
            if self.spindle().is_some() {
                self.note_turn(turn - swing);
                self.follow_rotation();
            }
            turn = swing;
        }
        self.turn_by(turn);
    }

    /// One turn about a vector in world axes.
    pub(super) fn turn_by(&mut self, turn: V3<24>) {
        self.rotation = self.rotation.turned(turn);
        if self.note_turn(turn) {
            self.follow_rotation();
        }
    }

    /// Counts the travel of its surface, and returns whether there was any.
    #[inline]
    pub(super) fn note_turn(&mut self, turn: V3<24>) -> bool {
        let swing = self.frame_turn(turn);
        if swing != V3::ZERO {
            let travel = self.radius.scaled(swing.taxicab().min(Fx::ONE));
            self.turned = self.turned.wrapping_add(travel + Fx::DELTA);
        }
        swing != V3::ZERO
    }
}
