//! Anchors, which tie a node to a rigid body, and links, which tie it to a node of another web.

use bytemuck::{Pod, Zeroable};

use super::WebMut;
use super::tether::Tether;
use super::thread::FRAYING;
use crate::dynamics::{BodyState, Timing};
use crate::math::{Fx, Guard, Scaled, Unit, V3};
use crate::soft::swarm::{Grip, Node, Place, Rigids, Span, Swarm, held};
use crate::tuning::PUSH_OUT;
use crate::{DeformableError, Error, Vec3};

/// What a node is tied to.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Tied(u32);

impl Tied {
    /// A body that nothing can move. The node has no weight, as if it were pinned.
    pub const DRIVER: Self = Self(0);
    /// A dynamic body.
    pub const LOAD: Self = Self(1);
    pub const NODE: Self = Self(2);
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Tie {
    /// The bits of a body's or a web's handle.
    pub target: u64,
    /// In that body's own frame.
    pub point: Vec3,
    pub node: u32,
    pub kind: Tied,
    /// Whether the rest of the web meets that body.
    pub collides: u32,
    /// The node of that web, and the farthest that it may be.
    pub other: u32,
    pub slack: Span,
    pub(super) leash: Tether,
    /// Whether the web is tethered to it, though it is dynamic.
    pub is_heavy: u32,
    /// The thread that its leash starts with, which tears in its stead.
    pub(super) lead: u32,
    unused: u32,
}

impl Tie {
    pub fn new(node: u32, kind: Tied, target: u64) -> Self {
        Self {
            target,
            node,
            kind,
            leash: Tether::NONE,
            ..Self::zeroed()
        }
    }
}

/// A tie during one step.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Hold {
    /// Where the body's point is when the step begins, or the other web's origin.
    pub start: Place,
    pub(super) grip: Grip,
    /// What the node takes of the error, and what the other end does.
    gains: [Unit; 2],
    /// For a link: the word at which the other node lies, and the ticks in a substep at which both webs are in time.
    pub word: u32,
    pub ticks: i32,
}

impl Hold {
    pub fn on_body(
        start: Place,
        grip: Grip,
        node: &Node,
        swarm: &Swarm,
        bodies: &[BodyState],
    ) -> Self {
        let body = grip.weight(bodies, swarm.unit_mass, &swarm.pace);
        let total = body * grip.ease(bodies, None) + node.weight;
        let gains = [Scaled::from(node.weight), body / swarm.pace.ticks]
            .map(|part| (part / total).narrow());
        Self {
            start,
            grip,
            gains,
            ..Self::zeroed()
        }
    }

    /// Each end is a web and its node's weight.
    pub fn on_node(ends: [(&Swarm, Unit); 2], word: u32) -> Self {
        let parts = ends.map(|(swarm, weight)| Scaled::from(weight) / swarm.unit_mass);
        Self {
            start: ends[0].0.place_of(ends[1].0.origin),
            grip: Grip::STILL,
            gains: parts.map(|part| (part / (parts[0] + parts[1])).narrow()),
            word,
            ticks: ends[0].0.pace.ticks.min(ends[1].0.pace.ticks),
        }
    }

    fn place(&self, rigids: &mut Rigids<'_>) -> Place {
        match self.grip.slot {
            0 => self.start,
            _ => held(self.start + rigids.travel(&self.grip, true), rigids.guard),
        }
    }

    /// Solves a link.
    pub fn draw_together(
        &self,
        [own, other]: [&mut Node; 2],
        slack: Span,
        rate: i32,
        guard: &mut Guard,
    ) {
        let way = held(other.place + self.start, guard) - own.place;
        let square = way.square();
        if square > slack * slack {
            let error = way - way.scaled(square.root_below(slack));
            own.nudge(error.scaled(self.gains[0]), rate, guard);
            other.nudge(-error.scaled(self.gains[1]), rate, guard);
        }
    }
}

impl WebMut<'_> {
    /// Keeps their order.
    pub fn retain_ties(&mut self, keeps: &dyn Fn(&Tie) -> bool) {
        let mut count = 0;
        for index in 0..self.head.ties as usize {
            let tie = core::mem::replace(&mut self.ties[index], Tie::zeroed());
            if keeps(&tie) {
                (self.ties[count], count) = (tie, count + 1);
            }
        }
        self.head.is_reheld |= u8::from(count as u32 != self.head.ties);
        self.head.ties = count as u32;
    }

    /// Frees a node of its pin and its ties.
    pub fn release(&mut self, node: u32) {
        self.retain_ties(&|tie| tie.node != node);
        self.unpin(node);
    }

    fn unpin(&mut self, node: u32) {
        let node = &mut self.nodes[node as usize];
        (node.own_weight, self.head.is_reheld) = (node.own_weight.abs(), 1);
    }

    /// An anchor takes the place of its node's pin or anchor.
    pub fn tie(&mut self, tie: Tie) -> Result<(), Error> {
        let used = self.head.ties as usize;
        let is_replaced =
            |old: &Tie| old.node == tie.node && ![old.kind, tie.kind].contains(&Tied::NODE);
        let place = self.ties[..used]
            .iter()
            .position(is_replaced)
            .unwrap_or(used);
        *self.ties.get_mut(place).ok_or(DeformableError::TiesFull)? = tie;
        self.head.ties = used.max(place + 1) as u32;
        if tie.kind != Tied::NODE {
            self.unpin(tie.node);
        }
        Ok(())
    }

    pub(super) fn follow_drivers(&mut self, rigids: &mut Rigids<'_>) {
        for (tie, hold) in self.ties[..self.head.ties as usize]
            .iter()
            .zip(&*self.work.holds)
        {
            if tie.kind == Tied::DRIVER {
                self.nodes[tie.node as usize].place = hold.place(rigids);
            }
        }
    }

    pub(super) fn hold_anchors(&mut self, rigids: &mut Rigids<'_>) {
        let rate = self.head.swarm.pace.rate;
        for (tie, hold) in self.ties[..self.head.ties as usize]
            .iter()
            .zip(&*self.work.holds)
        {
            if tie.kind == Tied::LOAD {
                let node = &mut self.nodes[tie.node as usize];
                let error = hold.place(rigids) - node.place;
                node.place += error.scaled(hold.gains[0]);
                rigids.recoil(&hold.grip, error, hold.gains[1], rate);
            }
        }
    }

    /// Holds each dynamic body within its leash, directly. Light nodes could not: a rope would stretch by the
    /// ratio of the masses.
    #[inline(never)]
    pub(super) fn pull_leashes(&mut self, timing: &Timing, rigids: &mut Rigids<'_>) {
        let now = core::mem::replace(&mut rigids.elapsed, timing.substep);
        let substep_rate = timing.rate as i32 * timing.substeps;
        let ticks = i32::from(self.head.unloaded_ticks);
        let ties = self.ties[..self.head.ties as usize]
            .iter()
            .zip(&*self.work.holds);
        for (tie, hold) in ties.clone() {
            let Tether { root, length } = tie.leash;
            if tie.kind != Tied::LOAD || length == Fx::MAX || hold.grip.slot == 0 {
                continue;
            }
            let pin = Hold {
                start: self.nodes[root as usize].place,
                ..Hold::zeroed()
            };
            let is_root =
                |(other, _): &(&Tie, &Hold)| other.node == root && other.kind != Tied::NODE;
            let other = ties.clone().find(is_root).map_or(&pin, |(_, hold)| hold);
            let excess = (hold.place(rigids) - other.place(rigids)).length() - length;
            // Pulled along the line as it ends up, a pendulum would lose energy.
            rigids.elapsed = Fx::ZERO;
            let way = hold.place(rigids) - other.place(rigids);
            rigids.elapsed = timing.substep;
            if let Some(outward) = way.direction().filter(|_| excess.is_positive()) {
                let speed = (excess * timing.substep_rate).round_saturating();
                let lead = &mut self.threads[tie.lead as usize];
                let strength = Scaled::from(lead.strength) * self.head.swarm.unit_mass;
                let most = match lead.may_tear() && self.head.may_tear != 0 {
                    true => (strength * substep_rate * (ticks * ticks)).max(Scaled::ZERO),
                    false => Scaled::HUGE,
                };
                let grips = [&hold.grip, &other.grip];
                if !pull_in(grips, outward, (speed, most), rigids) && !lead.is_torn() {
                    lead.cut(FRAYING);
                    self.head.fraying += 1;
                }
            }
        }
        rigids.elapsed = now;
    }
}

/// Takes `speed` off that at which the first point leaves the second, but draws it back only gently. Returns whether
/// an impulse of `most` was enough.
fn pull_in(
    grips: [&Grip; 2],
    outward: V3<30>,
    (speed, most): (Fx<20>, Scaled),
    rigids: &mut Rigids<'_>,
) -> bool {
    let [own, other] = grips.map(|grip| match grip.slot {
        0 => Scaled::ZERO,
        _ => rigids.velocity(grip).dot(outward).into(),
    });
    let speed = Scaled::from(speed).min((own - other).max(Scaled::ZERO) + PUSH_OUT);
    let inverses = grips.map(|grip| grip.inverse_mass(rigids.bodies));
    let ease = |side: usize| inverses[side] * grips[side].ease(rigids.bodies, Some(outward));
    let impulse = speed / (ease(0) + ease(1));
    for (side, way) in [-outward, outward].into_iter().enumerate() {
        if inverses[side].is_positive() {
            rigids.strike(grips[side], (impulse.min(most) * inverses[side]).times(way));
        }
    }
    impulse <= most
}
