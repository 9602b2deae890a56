//! A contact between a rigid body and a node, or a point between nodes.

use bytemuck::{Pod, Zeroable};

use super::{Beat, Grip, Node, Pace, Place, Rigids, Span, blend};
use crate::math::{Direction, Fx, Gain, Speed, Unit, V3};
use crate::soft::tuning::{RECOVERY_RATE, RECOVERY_SPEED, SNAP_SPEED};

/// For a step, the body is a plane that moves with it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Touch {
    pub nodes: [u16; 3],
    /// Whether it is at the first of them alone.
    pub is_single: u16,
    pub shares: [Unit; 3],
    /// What each node takes of a correction along the normal.
    pub gains: [Gain; 3],
    /// Out of the body.
    pub normal: Direction,
    /// How far along the normal the point must be, before the body's travel.
    pub base: Span,
    /// What `base` gains in each tick, to undo an overlap.
    pub rise: Span,
    pub grip: Grip,
    pub body_gain: Unit,
    /// The part of a slip that one tick may undo. A body turns more easily than it is lifted.
    pub slip_share: Unit,
    pub friction: Gain,
    /// For a particle: how much of the space behind the plane is not behind a nearer one.
    pub cover: Unit,
}

/// Splits a gap into what counts at once, and what is added in each tick of the step.
pub(crate) fn ease_out(gap: Span, pace: &Pace) -> (Span, Span) {
    rise_out(gap, SNAP_SPEED, pace)
}

/// The same, undoing at once what takes less than the speed `snap`.
pub(crate) fn rise_out(gap: Span, snap: Speed, pace: &Pace) -> (Span, Span) {
    let per_tick = |speed: Speed| -> Span { (speed * pace.tick).round() };
    let counted = gap.max(-per_tick(snap));
    let depth: Speed = (counted - gap).min(Fx::ONE).convert();
    let speed = depth.times(RECOVERY_RATE).min(RECOVERY_SPEED);
    (counted, per_tick(speed))
}

/// The move that undoes `slip` across a normal, as far as friction allows after a correction of `depth`.
#[inline]
pub(crate) fn rub(slip: Place, normal: Direction, depth: Span, friction: Gain) -> Place {
    let (slip, most) = (
        slip.across(normal),
        (depth * friction).round_to(Span::ONE.times(32)),
    );
    let square = slip.square();
    if square <= most * most {
        -slip
    } else {
        -slip.scaled(square.root_below(most))
    }
}

impl Touch {
    #[inline(always)]
    fn blend_of<const F: u32>(&self, nodes: &[Node], of: impl Fn(&Node) -> V3<F>) -> V3<F> {
        let at = |corner: usize| of(&nodes[usize::from(self.nodes[corner])]);
        match self.is_single {
            0 => blend([at(0), at(1), at(2)], self.shares),
            _ => at(0),
        }
    }

    /// How far along the normal its point is.
    #[inline(always)]
    pub fn height(&self, nodes: &[Node]) -> Span {
        self.blend_of(nodes, |node| node.place).along(self.normal)
    }

    /// Within ±32 m.
    #[inline(always)]
    pub fn gap(&self, nodes: &[Node], rigids: &Rigids<'_>) -> Span {
        let mut gap = self.height(nodes).saturating_sub(self.base);
        if self.grip.slot != 0 {
            gap = gap.saturating_sub(rigids.travel(&self.grip, false).along(self.normal));
        }
        gap.within(Span::ONE.times(32))
    }

    /// How far its point moves over the body in a tick.
    #[inline]
    pub fn slip(&self, nodes: &[Node], rigids: &Rigids<'_>, pace: &Pace) -> Place {
        let velocity = self.blend_of(nodes, |node| node.velocity);
        match self.grip.slot {
            0 => pace.travel(velocity),
            _ => (pace.travel(velocity - rigids.velocity(&self.grip))).scaled(self.slip_share),
        }
    }

    /// Parts the nodes and the body by `shift`, which is within ±64 m.
    #[inline]
    pub fn part(&self, shift: Place, nodes: &mut [Node], rigids: &mut Rigids<'_>, pace: &Pace) {
        let corners = if self.is_single == 0 { 3 } else { 1 };
        for (&node, &gain) in self.nodes.iter().zip(&self.gains).take(corners) {
            let own = (shift * gain).round_saturating();
            nodes[usize::from(node)].nudge(own, pace.rate, rigids.guard);
        }
        rigids.recoil(&self.grip, shift, self.body_gain, pace.rate);
    }

    #[inline]
    fn solve(&mut self, nodes: &mut [Node], rigids: &mut Rigids<'_>, pace: &Pace) {
        self.base = self.base.saturating_add(self.rise);
        let depth = -self.gap(nodes, rigids);
        if !depth.is_positive() {
            return;
        }
        let mut shift = self.normal.reach(depth);
        if self.friction != Fx::ZERO {
            let slip = self.slip(nodes, rigids, pace);
            shift += rub(slip, self.normal, depth, self.friction);
        }
        self.part(shift, nodes, rigids, pace);
    }

    /// What stays still has the last word, so that nothing is pressed through a wall. The rest take turns to go
    /// first: in one order they would rock a body the same way each time, and it would creep.
    #[inline(never)]
    pub fn solve_all(
        all: &mut [Self],
        nodes: &mut [Node],
        rigids: &mut Rigids<'_>,
        (pace, beat): (&Pace, Beat),
    ) {
        for is_still in [false, true] {
            let is_backward = is_still || beat.substep % 2 == 0;
            for index in 0..all.len() {
                let touch = &mut all[if is_backward {
                    all.len() - 1 - index
                } else {
                    index
                }];
                if (touch.grip.slot == 0) == is_still {
                    touch.solve(nodes, rigids, pace);
                }
            }
        }
    }
}
