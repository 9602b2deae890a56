//! When a body that pivots at speed would drive an end of itself into another.
//!
//! A rod that hits with one tip can whirl its other through a thin wall within the step. Once it is far through, the
//! shortest way out may be onward, or sideways past the wall's edge.

use crate::collide::Reach;
use crate::dynamics::{BodyIx, BodyState};
use crate::math::{Fx, Guard, Length, Unit, V3};
use crate::slots::BitSet;
use crate::tuning::CONTACT_MARGIN;
use crate::world::hooks::MaybeHooks;
use crate::world::meeting::Meeting;
use crate::world::pairs::in_order;
use crate::world::store::Store;

/// The time is found to within a step over two to this power.
const HALVINGS: u32 = 6;

impl Store<'_> {
    /// The share of the step after which the first body would have sunk too far into the second, if it would.
    #[inline(never)]
    pub(super) fn sweep_turn(&self, both: [BodyIx; 2], hooks: &mut MaybeHooks<'_>) -> Option<Unit> {
        let mut allowed = self.bodies[both[0]].leeway.max(CONTACT_MARGIN);
        let both = in_order(both, self.bodies);
        let last = self.depth_after(both, Unit::ONE, hooks);
        if last > allowed {
            allowed = allowed.max(self.depth_after(both, Fx::ZERO, hooks) + allowed.over(4));
        }
        (last > allowed).then(|| {
            (1..=HALVINGS).fold(Unit::ZERO, |time, halving| {
                let later = time + Unit::ONE.over(1 << halving);
                match self.depth_after(both, later, hooks) > allowed {
                    true => time,
                    false => later,
                }
            })
        })
    }

    /// How deep two bodies would overlap if their step ended after a share of it.
    fn depth_after(&self, both: [BodyIx; 2], share: Unit, hooks: &mut MaybeHooks<'_>) -> Length {
        let [a, b] = &both.map(|index| self.stopped_after(index, share));
        let reach = Reach {
            travel: V3::ZERO,
            margin: Fx::ZERO,
            slop: a.slop.min(b.slop),
        };
        let mut meeting = Meeting::new();
        self.meet([a, b], a.position.to(b.position), reach, &mut meeting);
        let kept = meeting
            .manifolds
            .iter()
            .filter(|manifold| self.hooks_keep(hooks, both, &meeting, manifold));
        kept.fold(Fx::ZERO, |depth, manifold| {
            depth.max(-manifold.least_separation())
        })
    }

    pub(super) fn stopped_after(&self, index: BodyIx, share: Unit) -> BodyState {
        let (mut body, slot) = (self.bodies[index], index.slot());
        if self.awake.has(index.0) {
            let (mut movement, mut drive) = (self.movements[slot], self.drives[slot]);
            if share != Unit::ONE {
                movement.cut_short(share, V3::ZERO);
                drive.cut_short(&mut body, share);
            }
            let result = (&self.motions[slot], &movement, &drive);
            body.finish_step(result, false, &self.header.timing, &mut Guard::default());
        }
        body
    }
}
