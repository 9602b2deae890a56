//! What all things that are made of nodes share: their motion, and their contacts with rigid bodies.
//!
//! A thing divides each substep into *ticks*. In a tick its nodes move freely, and constraints then move them
//! back, once each (Macklin and others, "Small Steps in Physics Simulation", 2019).

mod grid;
mod grip;
mod nearest;
mod node;
mod obstacle;
mod readers;
mod survey;
mod survey_faces;
mod touch;

use bytemuck::{Pod, Zeroable};

pub(crate) use grid::Grid;
pub(crate) use grip::{Grip, Rigids};
pub(crate) use nearest::{blend, nearest_between, nearest_shares};
pub(crate) use node::{LIMIT, Node, Pace, Place, Span, held, span_of};
pub(crate) use obstacle::{Obstacle, Obstacles};
pub(crate) use readers::node_readers;
pub(crate) use survey::{Survey, Trail};
pub(crate) use survey_faces::Face;
pub(crate) use touch::{Touch, ease_out, rise_out, rub};

use super::tuning::SLEEP_SPEED;
use crate::dynamics::Timing;
use crate::limits::POSITION;
use crate::math::{Fx, Gain, Length, Scaled, Unit, V3, fading, fx, per_axis};
use crate::query::Bounds;
use crate::{Filter, Real, Vec3};

/// The origin follows the nodes once their middle is this far from it, in metres.
pub(crate) const ROAMING: Span = fx!(4);

/// The head of a thing that is made of nodes. Its nodes come right after its whole head.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Swarm {
    /// What its nodes' places are measured from.
    pub origin: Vec3,
    /// A hash of what was around it when it fell asleep.
    pub surroundings: u64,
    /// The kilograms of a node whose weight is 1.
    pub unit_mass: Scaled,
    /// The low and high corners of a box around its nodes.
    pub bounds: [Place; 2],
    pub filter: Filter,
    pub pace: Pace,
    pub count: u32,
    pub radius: Length,
    pub friction: Gain,
    pub gravity_scale: Gain,
    /// The share of its velocity that a node loses in a tick.
    pub fade: Unit,
    /// The largest component of a node's velocity.
    pub fastest: Fx<20>,
    pub slow_steps: u32,
    pub is_asleep: u32,
    /// How many contacts with bodies it had in its last step.
    pub touches: u32,
}

impl Swarm {
    pub fn set_pace(&mut self, pace: Pace, damping: Real) {
        self.pace = pace;
        self.fade = fading(Fx::from_real(damping), pace.tick.convert());
    }

    /// The speed that gravity adds in a tick, from what it adds in a substep.
    pub fn fall(&self, gravity: V3<20>) -> V3<20> {
        let share = self.gravity_scale.over(self.pace.ticks);
        gravity.scaled(share)
    }

    pub fn position_of(&self, place: Place) -> Vec3 {
        self.origin + place.to_vec3()
    }

    /// The nearest place to a point of the world that a node can have.
    pub fn place_of(&self, position: Vec3) -> Place {
        node::clamped(V3::from_vec3(position - self.origin))
    }

    pub fn middle(&self) -> Place {
        (self.bounds[0] + self.bounds[1]).half()
    }

    /// A box in the world around the nodes' centres.
    pub fn extent(&self) -> Bounds {
        let [low, high] = self.bounds.map(|corner| self.position_of(corner));
        Bounds { low, high }
    }

    /// A box around all that it may reach in the next step.
    pub fn reach(&self, timing: &Timing) -> Bounds {
        let margin = self.radius.times(3) + super::tuning::TOUCH_MARGIN;
        let margin = margin + self.fastest.scaled(timing.step).times(2);
        self.extent().widened(Vec3::from([margin.to_real(); 3]))
    }

    /// Whether it has moved lately.
    pub fn is_restless(&self, timing: &Timing) -> bool {
        self.slow_steps < timing.steps_to_sleep
    }

    pub fn wake(&mut self) {
        (self.slow_steps, self.is_asleep) = (0, 0);
    }

    /// Brings its bounds and its fastest speed up to date.
    pub fn measure(&mut self, nodes: &[Node]) {
        let first = nodes.first().map_or(V3::ZERO, |node| node.place);
        let ([mut low, mut high], mut fastest) = ([first; 2], Fx::ZERO);
        for node in nodes {
            low = V3(per_axis!(i => low[i].min(node.place[i])));
            high = V3(per_axis!(i => high[i].max(node.place[i])));
            fastest = fastest.max(node.velocity.largest());
        }
        (self.bounds, self.fastest) = ([low, high], fastest);
    }

    /// Widens its bounds and raises its fastest speed, for a node that has changed.
    pub fn include(&mut self, node: &Node) {
        let corners = self
            .bounds
            .map(|corner| Node::new(corner, V3::splat(self.fastest)));
        self.measure(&[corners[0], corners[1], *node]);
    }

    /// Returns whether it had left the world's range.
    pub fn keep_in_world(&mut self) -> bool {
        let inside = |part: Real| part.clamp(*POSITION.start(), *POSITION.end());
        let kept = self.origin.map(inside);
        core::mem::replace(&mut self.origin, kept) != kept
    }

    /// Moves the origin, if that is by more than [`ROAMING`]. The nodes stay where they are.
    pub fn shift_origin(&mut self, shift: Place, nodes: &mut [Node]) {
        if shift.largest() > ROAMING {
            self.origin += shift.to_vec3();
            self.bounds = self.bounds.map(|corner| node::clamped(corner - shift));
            for node in nodes {
                node.place = node::clamped(node.place - shift);
            }
        }
    }

    /// It goes by how far its nodes have moved. Under a body their velocities waver within each step.
    pub fn count_step(
        &mut self,
        nodes: &[Node],
        trails: &[Trail],
        may_sleep: bool,
        timing: &Timing,
    ) {
        let limit: Span = (SLEEP_SPEED * timing.step).round();
        let is_slow = |(node, trail): (&Node, &Trail)| (node.place - trail.start).largest() < limit;
        self.slow_steps =
            match may_sleep && nodes[..self.count as usize].iter().zip(trails).all(is_slow) {
                true => (self.slow_steps + 1).min(timing.steps_to_sleep),
                false => 0,
            };
    }
}

/// Where a tick lies in its step.
#[derive(Clone, Copy)]
pub(crate) struct Beat {
    pub substep: i32,
    /// From 0, in its substep.
    pub tick: i32,
}

impl Beat {
    /// The ticks from one search for wind or neighbours to the next.
    pub fn refresh_period(pace: &Pace) -> i32 {
        pace.ticks.max(super::tuning::TICKS_PER_REFRESH)
    }

    /// Whether such a search is due.
    pub fn refreshes(self, pace: &Pace) -> bool {
        (self.substep * pace.ticks + self.tick) % Self::refresh_period(pace) == 0
    }
}
