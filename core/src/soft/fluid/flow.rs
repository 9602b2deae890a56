//! Where particles come from, and where they go.

use bytemuck::{Pod, Zeroable};

use super::{Emitter, FluidDef, FluidMut};
use crate::math::{Direction, Fx, Unit, V3, fx};
use crate::query::Bounds;
use crate::soft::swarm::{Node, Place, Span};
use crate::{Error, Real, Vec3};

/// A particle that is farther than this from the fluid's origin along an axis, in metres, is lost.
const FARTHEST: Span = fx!(56);
/// The origin keeps this near to each emitter that runs, in metres.
const NEAR_A_SPOUT: Span = fx!(44);

/// How far it is from a point to the first body in a direction, up to a limit.
pub(crate) type Clearance<'a> = &'a dyn Fn(Vec3, Direction, Real) -> Real;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Spout {
    pub(super) emitter: Emitter,
    /// How far the stream has run since its last layer.
    run: Span,
    unused: u32,
}

impl FluidMut<'_> {
    pub(super) fn fill(&mut self, def: &FluidDef<'_>) {
        let (low, [across, deep]) = (
            def.fill.map_or(Vec3::ZERO, |fill| fill.low),
            [0, 2].map(|axis| def.cells(axis) as usize),
        );
        for index in 0..def.filled() {
            let cell = [index % across, index / across / deep, index / across % deep];
            let offset = Vec3::from(cell.map(|cell| def.spacing * (2 * cell as i64 + 1) / 2));
            self.add(
                self.head.swarm.place_of(low + offset),
                V3::from_vec3(def.velocity),
            );
        }
        for (spout, emitter) in self.spouts.iter_mut().zip(def.emitters.iter()) {
            spout.emitter = emitter;
        }
        for (drain, bounds) in self.drains.iter_mut().zip(def.drains.iter()) {
            *drain = bounds;
        }
        self.head.swarm.measure(&self.nodes[..def.filled()]);
    }

    /// Returns whether there was room.
    fn add(&mut self, place: Place, velocity: V3<20>) -> bool {
        let Some(node) = self.nodes.get_mut(self.head.swarm.count as usize) else {
            return false;
        };
        if place.largest() <= FARTHEST {
            *node = Node::new(place, velocity);
            self.head.swarm.count += 1;
        }
        true
    }

    pub fn set_emitter(&mut self, index: u32, emitter: Emitter) -> Result<(), Error> {
        crate::limits::check_count("emitters", index as usize + 1, 0..=self.spouts.len() as u32)?;
        emitter.validate(self.head.spacing.to_real() + Span::DELTA.to_real())?;
        self.spouts[index as usize].emitter = emitter;
        Ok(())
    }

    /// Lets out a layer for each spacing that a stream runs in a step.
    pub fn emit(&mut self, step: Unit, clearance: Clearance<'_>) {
        let (before, spacing) = (self.count(), self.head.spacing);
        for index in 0..self.spouts.len() {
            let Spout {
                emitter, mut run, ..
            } = self.spouts[index];
            let velocity = V3::<20>::from_vec3(emitter.velocity);
            let Some(way) = velocity.direction() else {
                continue;
            };
            let travel: Span = (velocity.length() * step).round();
            // Layers close up before a wall that the stream reaches within the step.
            let (radius, whole) = (spacing.half().to_real(), travel.to_real());
            let ahead = |start: Vec3, run: Span| {
                let clear = Span::from_real(clearance(start, way, whole + radius) - radius);
                let share: Unit = clear.max(Fx::ZERO).ratio(travel.max(Fx::DELTA));
                start + way.reach(run.scaled(share.min(Unit::ONE))).to_vec3()
            };
            run += travel;
            while run >= spacing {
                run -= spacing;
                if !self.add_layer(&emitter, way, &|start| ahead(start, run)) {
                    run = Fx::ZERO;
                }
            }
            self.spouts[index].run = run;
        }
        if self.count() != before {
            self.head.swarm.wake();
            self.measure();
        }
    }

    fn add_layer(
        &mut self,
        emitter: &Emitter,
        way: Direction,
        ahead: &dyn Fn(Vec3) -> Vec3,
    ) -> bool {
        let (across, spacing) = (way.perpendicular(), self.head.spacing);
        let sides = [across, way.cross(across).round()]
            .map(|side: Direction| side.reach(spacing).to_vec3());
        let (middle, velocity) = (emitter.position, V3::from_vec3(emitter.velocity));
        let radius: Fx<8> = Fx::quotient(emitter.radius, spacing.to_real());
        let (rings, most) = (radius.0 >> 8, (radius.0 * radius.0) >> 16);
        let mut spots = (-rings..=rings).flat_map(|u| (-rings..=rings).map(move |v| [u, v]));
        spots.all(|[u, v]| {
            let position = middle + sides[0] * Real::from(u) + sides[1] * Real::from(v);
            u * u + v * v > most || self.add(self.head.swarm.place_of(ahead(position)), velocity)
        })
    }

    fn measure(&mut self) {
        self.head
            .swarm
            .measure(&self.nodes[..self.head.swarm.count as usize]);
    }

    /// The last of its work in a step. Returns whether some neighbours found no room.
    pub fn finish(&mut self) -> bool {
        let swarm = &mut self.head.swarm;
        for index in (0..swarm.count as usize).rev() {
            let place = self.nodes[index].place;
            let is_in = |drain: &Bounds| drain.overlaps(&Bounds::at(swarm.position_of(place)));
            if place.largest() > FARTHEST || self.drains.iter().any(is_in) {
                swarm.count -= 1;
                self.nodes[index] = self.nodes[swarm.count as usize];
                self.nodes[swarm.count as usize] = Node::zeroed();
            }
        }
        self.measure();
        self.follow_the_bulk();
        core::mem::take(&mut self.head.has_lost_pairs) != 0
    }

    /// A carried liquid takes its origin along. Drops that fall away must not, so it goes by their mean.
    fn follow_the_bulk(&mut self) {
        let (count, swarm) = (self.count(), &mut self.head.swarm);
        let mut middle: Place = V3([0, 1, 2].map(|i| {
            let places = self.nodes[..count].iter().map(|node| node.place[i].0);
            Fx((places.map(i64::from).sum::<i64>() / count.max(1) as i64) as i32)
        }));
        let emitters = self.spouts.iter().map(|spout| spout.emitter);
        for emitter in emitters.filter(|emitter| emitter.velocity != Vec3::ZERO) {
            let spout = swarm.place_of(emitter.position);
            middle = spout + (middle - spout).within(NEAR_A_SPOUT);
        }
        swarm.shift_origin(middle, &mut self.nodes[..count]);
    }
}
