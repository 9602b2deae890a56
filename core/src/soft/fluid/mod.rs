//! Liquids of particles that are pushed apart where they are too dense (Macklin and Müller, "Position Based
//! Fluids", 2013), once in each tick.

mod def;
mod density;
mod flow;
mod kernel;
mod neighbours;

use bytemuck::{Pod, Zeroable};

pub use self::def::{Emitter, FluidDef};
use self::density::Crowding;
use self::flow::Spout;
use self::neighbours::{Neighbour, Sorted};
use super::Sizes;
use super::layout::layout;
use super::swarm::{Beat, Grid, Node, Pace, Rigids, Span, Swarm, Touch, Trail};
use super::tuning::{FLUID_STRAIN, TICKS_PER_REFRESH, USUAL_GRAVITY};
use crate::dynamics::Timing;
use crate::math::{Fx, Length, Scaled, Unit, V3, fx, scaled};
use crate::query::Bounds;
use crate::{Real, Vec3};

/// Room for pairs, for each particle. One at rest is in about 28, each of which it shares.
const PAIRS: u32 = 28;
/// The layers that ticks are chosen for, if the fluid starts with fewer.
const FEWEST_LAYERS: u32 = 10;
/// Every fluid has this viscosity, in spacings squared a second, without which particles would rattle for ever.
const LEAST_VISCOSITY: Scaled = scaled!(0.8);
/// The most that a pair evens out of its velocities at once.
const MOST_BLEND: Unit = fx!(0.45);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FluidCounts {
    nodes: u32,
    emitters: u32,
    drains: u32,
    touches: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FluidHead {
    pub swarm: Swarm,
    counts: FluidCounts,
    spacing: Span,
    /// Spacings in a metre.
    fineness: Fx<23>,
    /// What a pair evens out of its velocities, for each unit of its slope, and the ticks from one time to the next.
    blend: Unit,
    blend_period: i32,
    /// Whether some neighbours found no room in this step.
    has_lost_pairs: u32,
    /// The share of its stated viscosity that it has.
    thickness: Unit,
}

layout! {
    FluidRef, FluidMut, FluidWork: FluidHead, |counts: FluidCounts|
    state {
        /// Those past the swarm's count are zeros.
        nodes: Node [counts.nodes],
        spouts: Spout [counts.emitters],
        drains: Bounds [counts.drains],
    }
    scratch {
        trails: Trail [counts.nodes],
        touches: Touch [counts.touches],
        crowding: Crowding [counts.nodes],
        sorted: Sorted [counts.nodes],
        pairs: Neighbour [PAIRS * counts.nodes],
        starts: u16 [Grid::starts_for(counts.nodes)],
        order: u16 [counts.nodes],
    }
}

impl FluidDef<'_> {
    /// Builds it at the start of `room`, which has [`sizes`](Self::sizes). It is valid.
    pub(crate) fn build(&self, timing: &Timing, room: &mut [u64]) -> Sizes {
        let spacing = Scaled::from(self.spacing);
        let layers = self.cells(1).max(FEWEST_LAYERS) as i32;
        let viscosity = Scaled::from(self.viscosity) / spacing.square() + LEAST_VISCOSITY;
        let needs = [
            USUAL_GRAVITY * layers / spacing / FLUID_STRAIN,
            (viscosity / kernel::SLOPE_MOMENT / MOST_BLEND).square(),
        ];
        let pace = Pace::for_need(self.divisions, needs[0].max(needs[1]), timing);
        let blend = viscosity * pace.tick / kernel::SLOPE_MOMENT;
        // Thin liquids need it less often.
        let is_thin = blend * TICKS_PER_REFRESH < Scaled::from(MOST_BLEND) / 4;
        let blend_period = if is_thin { TICKS_PER_REFRESH } else { 1 };
        let source = self
            .emitters
            .get(0)
            .map_or(Vec3::ZERO, |emitter| emitter.position);
        let mut head = FluidHead {
            swarm: Swarm {
                origin: self.fill.map_or(source, |Bounds { low, high }| {
                    low + (high - low).map(|size| size / 2)
                }),
                unit_mass: spacing * spacing.square() * self.density,
                filter: self.filter,
                radius: Fx::from_real(self.spacing / 2),
                gravity_scale: Fx::from_real(self.gravity_scale),
                ..Swarm::zeroed()
            },
            counts: self.counts(),
            spacing: Fx::from_real(self.spacing),
            fineness: Fx::from_real((Scaled::ONE / spacing).to_real()),
            blend: (blend * blend_period).narrow().min(MOST_BLEND),
            blend_period,
            has_lost_pairs: 0,
            thickness: (Scaled::ONE / (blend / MOST_BLEND).max(Scaled::ONE)).narrow(),
        };
        head.swarm.set_pace(pace, self.damping);
        FluidMut::blank(room, &head).fill(self);
        head.counts.sizes()
    }
}

impl FluidMut<'_> {
    pub fn count(&self) -> usize {
        self.head.swarm.count as usize
    }

    /// How far beyond its radius a particle feels a wall.
    pub fn margin(&self) -> Length {
        self.head.swarm.radius + self.head.swarm.radius.half()
    }

    pub fn tick(&mut self, beat: Beat, gravity: V3<20>, rigids: &mut Rigids<'_>) {
        let (swarm, count) = (self.head.swarm, self.count());
        let fall = swarm.fall(gravity);
        for (node, crowding) in self.nodes[..count]
            .iter_mut()
            .zip(self.work.crowding.iter_mut())
        {
            node.advance(fall, swarm.fade, &swarm.pace, rigids.guard);
            *crowding = Crowding::at((node.place * self.head.fineness).round());
        }
        if beat.refreshes(&swarm.pace) && !self.find_neighbours() {
            self.head.has_lost_pairs = 1;
        }
        self.spread(rigids);
        if (beat.substep * swarm.pace.ticks + beat.tick) % self.head.blend_period == 0 {
            self.blend_velocities(rigids);
        }
        let touches = &mut self.work.touches[..swarm.touches as usize];
        Touch::solve_all(touches, self.nodes, rigids, (&swarm.pace, beat));
    }
}

/// A liquid, to read. When a particle is removed, the last takes its number.
#[derive(Clone, Copy)]
pub struct Fluid<'a>(pub(crate) FluidRef<'a>);

impl<'a> Fluid<'a> {
    super::swarm::node_readers!();

    /// In kilograms.
    #[must_use]
    pub fn particle_mass(&self) -> Real {
        self.0.head.swarm.unit_mass.to_real()
    }

    /// The share of its stated viscosity that it has. It is under 1 if its divisions are too few for that.
    #[must_use]
    pub fn viscosity_reached(&self) -> Real {
        self.0.head.thickness.to_real()
    }

    /// One of its emitters.
    #[must_use]
    pub fn emitter(&self, index: u32) -> Option<Emitter> {
        Some(self.0.spouts.get(index as usize)?.emitter)
    }
}

impl core::fmt::Debug for Fluid<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Fluid")
            .field("particles", &self.node_count())
            .finish_non_exhaustive()
    }
}
