//! The gas in a balloon, at one temperature: its pressure times its volume stays the same.

use bytemuck::{Pod, Zeroable};

use super::{Face, SoftDef, WebMut};
use crate::math::{Fx, Guard, Scaled, V3, per_axis};
use crate::soft::swarm::{Node, Place, held};

/// The largest face has about this many bits of area at rest, and none has more than `MOST_AREA`.
const AREA_BITS: i32 = 21;
const MOST_AREA: i64 = 1 << 27;
/// The pressure stops rising at this many times the first.
const MOST_COMPRESSION: i32 = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Gas {
    /// How far one unit of area moves the unit of mass in a tick, at the first volume.
    push: Scaled,
    volume: Scaled,
    /// The bits that are dropped from the cross product of two places to make units of area.
    dropped: i32,
}

impl Gas {
    /// It also turns the faces outward. `largest` is twice the area of the largest.
    pub fn new(def: &SoftDef<'_>, web: &mut WebMut<'_>, largest: Scaled) -> Self {
        if def.pressure == 0 {
            return Self::zeroed();
        }
        let dropped = (largest.bits() + 46 - AREA_BITS).max(0);
        let volume = measure(web.faces, web.nodes, dropped, web.work.sums);
        if !volume.is_positive() {
            web.faces.iter_mut().for_each(|face| face.nodes.swap(1, 2));
        }
        let swarm = &web.head.swarm;
        let area = Scaled::new(1, dropped - 46) / 6;
        Self {
            push: area * def.pressure * swarm.pace.square() / swarm.unit_mass,
            volume: volume.abs(),
            dropped,
        }
    }

    pub fn is_inflated(&self) -> bool {
        self.push.is_positive()
    }

    pub fn burst(&mut self) {
        self.push = Scaled::ZERO;
    }
}

/// Sums the area around each node, and returns a multiple of the volume.
fn measure(faces: &[Face], nodes: &[Node], dropped: i32, areas: &mut [V3<0>]) -> Scaled {
    areas.fill(V3::ZERO);
    let mut volume = 0_i64;
    for face in faces {
        let [a, b, c] = face.nodes.map(|node| nodes[usize::from(node)].place);
        let cross = (b - a).cross(c - a).0;
        let area =
            V3(per_axis!(i => Fx((cross[i].0 >> dropped).clamp(-MOST_AREA, MOST_AREA) as i32)));
        volume = volume.saturating_add((a - nodes[0].place).dot(area).0 >> 8);
        for node in face.nodes.map(usize::from) {
            areas[node] = areas[node].saturating_add(area);
        }
    }
    Scaled::whole(volume)
}

impl WebMut<'_> {
    #[inline(never)]
    pub(super) fn inflate(&mut self, guard: &mut Guard) {
        let gas = self.head.gas;
        if !gas.is_inflated() {
            return;
        }
        let volume = measure(self.faces, self.nodes, gas.dropped, self.work.sums);
        let push = gas.push * gas.volume / volume.max(gas.volume / MOST_COMPRESSION);
        // More in one tick than the threads can take back would grow without end.
        let most = crate::soft::swarm::span_of(self.head.longest.over(16));
        for (node, &area) in self.nodes.iter_mut().zip(&*self.work.sums) {
            let shift: Place = (push * node.weight).times(area);
            let excess = shift.largest().max(most);
            let shift = if excess > most {
                shift.scaled::<30>(most.ratio(excess))
            } else {
                shift
            };
            node.place = held(node.place + shift, guard);
        }
    }
}
