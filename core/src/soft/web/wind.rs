//! Lift and drag on each face, as on a flat plate by itself: no face shelters another.

use bytemuck::{Pod, Zeroable};

use super::{Face, SoftDef, Weather, WebMut};
use crate::math::{Direction, Fx, Gain, Scaled, Unit, V3, fx};
use crate::soft::swarm::{Beat, Swarm};
use crate::{Air, Effect};

/// The coefficient of drag along a face.
const SKIN_FRICTION: Gain = fx!(0.02);
/// Eddies drift at this share of the wind's speed, and are as long as the thing is.
const EDDY_DRIFT: Unit = fx!(0.3);
/// Between two looks at the wind, a node gains at most this share of its speed through the air. So a cloth that is
/// too light for the step is carried along, and not thrown past the wind.
const MOST_CAUGHT: Unit = fx!(0.75);

const THIRD: Fx<32> = Fx((u32::MAX / 3) as i32);
const QUARTER: Fx<32> = Fx(1 << 30);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sail {
    /// The area that a node takes of the largest face, over the unit of mass.
    area: Scaled,
    /// Eddies in a metre.
    eddies: Fx<20>,
    drag: Gain,
    lift: Gain,
    turbulence: Unit,
    /// How far they have drifted, in 2³²nds of two eddies.
    phase: u32,
}

impl Sail {
    /// `largest` is twice the area of the largest triangle, or the length of a segment.
    pub fn new(def: &SoftDef<'_>, swarm: &Swarm, largest: Scaled) -> Self {
        let area = match def.form {
            super::SoftForm::Rope { .. } => largest * swarm.radius,
            // The wind meets a closed surface twice.
            super::SoftForm::Solid(_) => largest / 12,
            _ if def.pressure > 0 => largest / 12,
            _ => largest / 6,
        };
        let size = (swarm.bounds[1] - swarm.bounds[0]).largest();
        Self {
            area: area / swarm.unit_mass,
            eddies: (Scaled::ONE / size).narrow(),
            drag: Fx::from_real(def.drag),
            lift: Fx::from_real(def.lift),
            turbulence: Fx::from_real(def.turbulence),
            phase: 0,
        }
    }

    /// The speed of a flow within 512 m/s, and its force over ½ ρ A × that: drag along it and lift across it.
    #[inline]
    fn on_plate(&self, flow: V3<20>, normal: Direction) -> Option<(Fx<20>, V3<16>)> {
        let (way, through) = (flow.direction()?, flow.along(normal));
        let cosine = way.along(normal).abs();
        let along = SKIN_FRICTION + (self.drag - self.lift.scaled(cosine)).scaled(cosine);
        let force = flow * along + normal.reach(through) * self.lift;
        Some((flow.along(way), force.round()))
    }
}

/// Near enough to a sine, of 2³²nds of a turn.
#[inline]
fn wave(phase: u32) -> Unit {
    let part: Unit = Fx(phase as i32 >> 1);
    part.scaled(Unit::ONE - part.abs()).times(4)
}

impl WebMut<'_> {
    /// Adds to the kicks.
    #[inline(never)]
    pub(super) fn catch_wind(&mut self, weather: &Weather<'_>) {
        let swarm = self.head.swarm;
        for state in weather.fields.iter().filter(|state| state.is_alive()) {
            let field = state.field();
            if let Effect::Air(air) = field.effect
                && field.covers(swarm.filter.groups, swarm.position_of(swarm.middle()))
                && (self.head.sail.drag, self.head.sail.lift) != (Fx::ZERO, Fx::ZERO)
            {
                self.blow(&air);
            }
        }
    }

    fn blow(&mut self, air: &Air) {
        let (sail, pace) = (&mut self.head.sail, &self.head.swarm.pace);
        let (wind, period) = (V3::<20>::from_vec3(air.wind), Beat::refresh_period(pace));
        let downwind = wind.direction().unwrap_or(Direction::X);
        let drift =
            Scaled::from(wind.length().scaled(EDDY_DRIFT)) * sail.eddies * pace.tick * period;
        sail.phase = sail
            .phase
            .wrapping_add((drift.narrow::<30>().0 as u32) << 1);
        let gust = wind.length().scaled(sail.turbulence);
        let across = downwind.perpendicular();
        let gusts = [
            across.reach(gust),
            Direction::reach(downwind.cross(across).round(), gust),
        ];
        let wavenumber = downwind.reach(sail.eddies);

        // A node has up to six faces.
        let grip: Unit = (sail.area * air.density * pace.tick / 2).narrow();
        let most =
            Scaled::from(MOST_CAUGHT) / (sail.drag.max(sail.lift) + SKIN_FRICTION) / (6 * period);
        let most: Unit = most.narrow().min(fx!(0.5));
        // The two triangles of a grid's square count as one plate.
        for faces in self.faces.chunks(1 + usize::from(self.head.columns != 0)) {
            let ([first, .., last] | [first @ last]) = faces else {
                continue;
            };
            let [a, b, c] = first.nodes.map(|node| &self.nodes[usize::from(node)]);
            let d = &self.nodes[usize::from(last.nodes[2])];
            let velocity = match faces.len() {
                1 if first.is_segment() => a.velocity.half() + b.velocity.half(),
                1 => (a.velocity + b.velocity + c.velocity).scaled(THIRD),
                _ => (a.velocity + b.velocity + c.velocity + d.velocity).scaled(QUARTER),
            };
            let phase = ((a.place.dot(wavenumber).0 >> 12) as u32).wrapping_sub(sail.phase);
            let eddy =
                gusts[0] * wave(phase.wrapping_mul(2)) + gusts[1] * wave(phase.wrapping_mul(3));
            let flow = (wind + eddy.round() - velocity).within(fx!(512));
            let caught = if first.is_segment() {
                let along = (b.place - a.place).direction();
                let flow = along.map_or(flow, |along| flow.across(along));
                Some((flow.length(), (flow * sail.drag).round()))
            } else {
                let normal = (c.place - a.place).cross(d.place - b.place).direction();
                normal.and_then(|normal| sail.on_plate(flow, normal))
            };
            let Some((speed, force)) = caught else {
                continue;
            };
            let share_of = |face: &Face| -> Unit {
                let area = Fx::<16>(face.area.into());
                (speed * grip.scaled(area)).round_to(fx!(0.5))
            };
            let ([a, b, c], own) = (first.nodes, share_of(first));
            let mut push = |node: u16, share: Unit, most: Unit| {
                let share = share.scaled(self.nodes[usize::from(node)].weight).min(most);
                let kick = &mut self.work.kicks[usize::from(node)];
                *kick = (*kick + (force * share).round_to(fx!(256))).within(fx!(512));
            };
            push(b, own, most);
            if faces.len() == 2 {
                let other = share_of(last);
                push(a, own + other, most + most);
                push(c, own + other, most + most);
                push(last.nodes[2], other, most);
            } else {
                push(a, own, most);
                if !first.is_segment() {
                    push(c, own, most);
                }
            }
        }
    }
}
