//! Bending, as a constraint on a weighted sum of three or four places, which is zero where they are in line.

use bytemuck::{Pod, Zeroable};

use super::WebMut;
use super::thread::gain_of;
use super::weave::Crease;
use crate::math::{Fx, Gain, Guard, Scaled, Unit, V3, fx};
use crate::soft::swarm::{Node, Place, Span, held};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Bend {
    pub(super) nodes: [u16; 4],
    /// They sum to zero, and the largest is ±1.
    shares: [Unit; 4],
    gains: [Gain; 4],
    /// The length of the sum at rest. Its direction is free, so a curved sheet can snap through.
    rest: Span,
    /// Over the unit of mass. Zero once it is torn.
    stiffness: Scaled,
}

impl Bend {
    /// [`regain`](Self::regain) must follow.
    pub(super) fn new(crease: &Crease, nodes: &[Node], unit_mass: Scaled) -> Self {
        let largest = crease
            .shares
            .iter()
            .map(|share| share.abs())
            .max()
            .unwrap_or(Scaled::ONE);
        let mut bend = Self {
            nodes: crease.nodes.map(|node| node as u16),
            shares: crease.shares.map(|share| (share / largest).narrow()),
            stiffness: crease.stiffness * largest.square() / unit_mass,
            ..Self::zeroed()
        };
        if !crease.is_flat {
            bend.rest = bend.sum(nodes).length();
        }
        bend
    }

    fn inverse_mass(&self, weights: [Unit; 4]) -> Scaled {
        let parts = self.shares.iter().zip(weights);
        parts
            .map(|(&share, weight)| Scaled::from(share * share) * weight)
            .sum()
    }

    /// The square of its angular frequency.
    pub(super) fn need(&self, weights: [Unit; 4]) -> Scaled {
        self.stiffness * self.inverse_mass(weights)
    }

    pub(super) fn cut(&mut self) {
        (self.gains, self.stiffness) = ([Fx::ZERO; 4], Scaled::ZERO);
    }

    /// Follows a change of its nodes' weights. `square` is that of a tick.
    pub(super) fn regain(&mut self, nodes: &[Node], square: Scaled) {
        let weights = self.nodes.map(|node| nodes[usize::from(node)].weight);
        // Beside pins, the lever of a free node would have no bound.
        let least = Scaled::from(weights.into_iter().max().unwrap_or(Fx::ZERO)) / 8;
        let total = self.inverse_mass(weights).max(least);
        let each = gain_of(self.stiffness * square * total / 2) / total;
        self.gains = core::array::from_fn(|i| (each * self.shares[i] * weights[i]).narrow());
    }

    #[inline]
    fn sum(&self, nodes: &[Node]) -> Place {
        let place = |corner: usize| nodes[usize::from(self.nodes[corner])].place;
        let part = |corner: usize| (place(corner) - place(0)) * self.shares[corner];
        (part(1) + part(2) + part(3)).round_to(fx!(32))
    }
}

impl WebMut<'_> {
    /// There and back, with half the stiffness each way. In one order they would feed the long waves that they
    /// hardly resist, and a finely cut rod would thrash.
    #[inline(never)]
    pub(super) fn solve_bends(&mut self, guard: &mut Guard) {
        for bend in self.bends.iter().chain(self.bends.iter().rev()) {
            let mut error = bend.sum(self.nodes);
            if bend.rest != Fx::ZERO {
                error -= error
                    .direction()
                    .map_or(V3::ZERO, |way| way.reach(bend.rest));
            }
            for (&node, &gain) in bend.nodes.iter().zip(&bend.gains) {
                let place = &mut self.nodes[usize::from(node)].place;
                *place = held(*place - (error * gain).round_saturating(), guard);
            }
        }
    }
}
