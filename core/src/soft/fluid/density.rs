//! Pressure and viscosity.

use bytemuck::{Pod, Zeroable};

use super::kernel::{self, AT_REST, Density};
use super::neighbours::Neighbour;
use super::{FluidHead, FluidMut, FluidWork};
use crate::math::{Fx, Unit, V3, Wide, WideV3, fx, per_axis};
use crate::soft::swarm::{Node, Place, Rigids, Touch};

/// The share of its excess that a particle alone would undo in a tick. The stiffest wave takes 2.5 times that, and
/// would grow at 4/3.
const RELAXATION: Unit = fx!(0.45);
/// An excess of density counts up to this, so that particles which start inside each other do not explode.
const MOST_EXCESS: Density = fx!(0.5);
/// The way between two particles that are in one place.
const TIE_BREAK: V3<16> = V3([fx!(0.02), fx!(0.03), fx!(-0.01)]);

/// A particle during one tick.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Crowding {
    /// In spacings.
    point: V3<16>,
    pressure: Fx<20>,
    /// See [`kernel::weigh`].
    sums: u64,
    /// How far it is to move, in spacings, with 36 fraction bits.
    push: [i64; 3],
    /// Where it will be, for the search for neighbours.
    pub(super) foreseen: V3<16>,
    unused: u32,
}

impl Crowding {
    #[inline(always)]
    pub(super) fn at(point: V3<16>) -> Self {
        Self {
            point,
            ..Self::zeroed()
        }
    }
}

impl FluidWork<'_> {
    /// Visits each particle with those of its neighbours that are listed under it.
    #[inline(always)]
    fn for_each_list(
        &mut self,
        count: usize,
        mut visit: impl FnMut(usize, &mut [Neighbour], &mut [Crowding]),
    ) {
        let mut start = 0;
        for (sorted, &node) in self.sorted[..count].iter().zip(&*self.order) {
            let end = sorted.end as usize;
            visit(node.into(), &mut self.pairs[start..end], self.crowding);
            start = end;
        }
    }

    #[inline(never)]
    fn sum_densities(&mut self, count: usize) {
        self.for_each_list(count, |own, pairs, all| {
            let (point, mut total) = (all[own].point, 0);
            for pair in pairs {
                let other = &mut all[usize::from(pair.node)];
                let sums;
                (sums, pair.slope) = kernel::weigh((other.point - point).square());
                other.sums += sums;
                total += sums;
            }
            all[own].sums += total;
        });
    }

    /// Each pair is pushed equally both ways, so momentum is kept.
    #[inline(never)]
    fn sum_pushes(&mut self, count: usize) {
        self.for_each_list(count, |own, pairs, all| {
            let (point, pressure, mut total) = (all[own].point, all[own].pressure, [0; 3]);
            for pair in pairs {
                let other = &mut all[usize::from(pair.node)];
                let strength = ((pressure + other.pressure) * Fx::<11>(pair.slope.into())).0 >> 11;
                if strength != 0 {
                    let way = other.point - point;
                    let is_tied = pair.slope > 40_000 && way == V3::ZERO;
                    let push =
                        (if is_tied { TIE_BREAK } else { way } * Fx::<20>(strength as i32)).0;
                    other.push = per_axis!(i => other.push[i] + push[i].0);
                    total = per_axis!(i => total[i] + push[i].0);
                }
            }
            all[own].push = per_axis!(i => all[own].push[i] - total[i]);
        });
    }
}

/// See [`kernel::wall`].
#[inline]
fn wall(touch: &Touch, nodes: &[Node], head: &FluidHead, rigids: &Rigids<'_>) -> (Density, Fx<16>) {
    let (density, slope) = kernel::wall((touch.gap(nodes, rigids) * head.fineness).round());
    (density.scaled(touch.cover), slope.scaled(touch.cover))
}

impl FluidMut<'_> {
    /// Moves particles away from where they are too dense. Nothing draws them together.
    #[inline(never)]
    pub(super) fn spread(&mut self, rigids: &mut Rigids<'_>) {
        let (count, head, work) = (self.count(), &*self.head, &mut self.work);
        let (touches, pace) = (head.swarm.touches as usize, &head.swarm.pace);
        work.sum_densities(count);
        for touch in &work.touches[..touches] {
            let (density, slope) = wall(touch, self.nodes, head, rigids);
            let gradient: Fx<12> = (slope * slope).round();
            work.crowding[usize::from(touch.nodes[0])].sums +=
                (gradient.0 as u64) << 32 | density.0 as u64;
        }
        for crowding in &mut work.crowding[..count] {
            let excess = (crowding.sums as u32)
                .saturating_sub(AT_REST as u32)
                .min(MOST_EXCESS.0 as u32);
            let gradient = ((crowding.sums >> 32) as u32).max((AT_REST >> 32) as u32);
            crowding.pressure = Fx::<20>(((excess << 16) / gradient) as i32).scaled(RELAXATION);
        }
        for touch in &work.touches[..touches] {
            let pressure = work.crowding[usize::from(touch.nodes[0])].pressure;
            if pressure != Fx::ZERO {
                let push = head
                    .spacing
                    .scaled(pressure.scaled(wall(touch, self.nodes, head, rigids).1));
                touch.part(touch.normal.reach(push), self.nodes, rigids, pace);
            }
        }
        work.sum_pushes(count);
        for (node, crowding) in self.nodes[..count].iter_mut().zip(&*work.crowding) {
            let push: V3<24> = WideV3::<16, 20>(crowding.push.map(Wide)).round_to(Fx::ONE);
            let shift: Place = (push * head.spacing).round();
            node.nudge(shift, pace.rate, rigids.guard);
        }
    }

    /// Evens out the velocities of neighbours, pair by pair, and those of particles and the walls beside them.
    #[inline(never)]
    pub(super) fn blend_velocities(&mut self, rigids: &mut Rigids<'_>) {
        let (count, head, nodes) = (self.count(), &*self.head, &mut *self.nodes);
        self.work.for_each_list(count, |own, pairs, _| {
            let mut velocity = nodes[own].velocity;
            for pair in pairs {
                let share = head.blend.scaled(Fx::<11>(pair.slope.into()).min(Fx::ONE));
                let other = &mut nodes[usize::from(pair.node)].velocity;
                let change = (*other - velocity).scaled(share);
                *other -= change;
                velocity += change;
            }
            nodes[own].velocity = velocity;
        });
        let pace = &head.swarm.pace;
        for touch in &self.work.touches[..head.swarm.touches as usize] {
            // The layer behind a wall moves the other way, so that the liquid is still at the wall itself.
            let share = head
                .blend
                .scaled(wall(touch, nodes, head, rigids).1.min(Fx::ONE))
                .times(2);
            let slip = touch.slip(nodes, rigids, pace).across(touch.normal);
            touch.part(-slip.scaled(share), nodes, rigids, pace);
        }
    }
}
