//! Gives a web that does not stretch more ticks while it bears a body, as if that were part of its own mass.

use bytemuck::{Pod, Zeroable};

use super::{Tied, WebMut};
use crate::Real;
use crate::dynamics::{BodyState, Timing};
use crate::math::{Fx, Scaled};
use crate::soft::swarm::{Grip, Pace};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Bearing {
    /// The square of the rate of ticks that its own weight needs. Zero if its ticks never change.
    pub need: Scaled,
    pub damping: Real,
}

impl WebMut<'_> {
    /// Sets the pace of the next step. A body has contacts just before it arrives.
    #[inline(never)]
    pub fn pace_for_load(&mut self, bodies: &[BodyState], timing: &Timing) {
        let (Bearing { need, damping }, swarm) = (self.head.bearing, &self.head.swarm);
        let least = i32::from(self.head.unloaded_ticks);
        // One at rest cannot tell the bodies that sleep on it from the ground.
        if !need.is_positive()
            || (swarm.touches == 0 && swarm.pace.ticks == least)
            || !swarm.is_restless(timing)
        {
            return;
        }
        let need = need * (self.heaviest_load(bodies) / self.head.mass + 1);
        let ticks = Pace::for_need(None, need, timing).ticks.max(least);
        if ticks != swarm.pace.ticks {
            self.head.swarm.set_pace(Pace::new(ticks, timing), damping);
            self.regain();
        }
    }

    /// In kilograms.
    fn heaviest_load(&self, bodies: &[BodyState]) -> Scaled {
        let touches = &self.work.touches[..self.head.swarm.touches as usize];
        let ties = &self.ties[..self.head.ties as usize];
        let is_held = !ties.is_empty() || self.nodes.iter().any(|node| node.weight == Fx::ZERO);
        // What hangs freely is borne by its leash.
        if touches.is_empty() || !is_held {
            return Scaled::ZERO;
        }
        let hung = (ties.iter().zip(&*self.work.holds))
            .filter(|(tie, _)| tie.kind == Tied::LOAD)
            .map(|(_, hold)| &hold.grip);
        let grips = touches.iter().map(|touch| &touch.grip).chain(hung);
        let masses = (grips.filter_map(Grip::body))
            .filter(|&index| bodies[index].is_dynamic())
            .map(|index| Scaled::from(bodies[index].mass));
        masses.max().unwrap_or(Scaled::ZERO)
    }
}
