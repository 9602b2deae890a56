//! All the [`Pin`]s of a world and their [`Knot`]s, on their way through a step.
//!
//! Pins are coloured so that no two of a colour share a dynamic body, and every target solves the colours in
//! order. So the width of the lanes cannot change a bit.

use bytemuck::{Pod, Zeroable, must_cast};

use super::JointState;
use super::knot::{Bearing, Knot, Place, Turning};
use super::pin::{Load, Pin};
use super::scratch::{WORDS_PER_PIN, take};
use crate::dynamics::{BodyState, Drive, Motion, Movement, Pass, Timing};
use crate::math::lane::{self, Kernel, Lane};
use crate::math::{Fx, Guard, Unit, V3};

/// A knot of a square net has four pins and one of a cubic lattice six. Greedy colouring needs up to twice that.
pub(crate) const COLOURS: usize = 12;
/// Room is counted for the widest lanes of any target, so that all targets make the same pins.
const WIDEST_LANES: usize = 8;

/// A net's batches start at a multiple of this many bytes.
pub(crate) const ALIGNMENT: usize = align_of::<Aligned>();

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
struct Aligned([i32; WIDEST_LANES]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct NetSize {
    pub pins: u32,
    pub knots: u32,
    /// The lanes of all batches of pins.
    pub(super) seats: u32,
    /// How many knots need more than their pins in this step.
    busy: u32,
}

impl NetSize {
    /// For so many pins of each colour.
    pub fn new(counts: &[u32; COLOURS], knots: u32, width: usize) -> Self {
        let seats = counts
            .iter()
            .map(|count| count.next_multiple_of(width as u32));
        Self {
            pins: counts.iter().sum(),
            knots,
            seats: seats.sum(),
            busy: 0,
        }
    }

    /// Whether such a net fits in what its pins bring. Few pins of many colours do not.
    pub fn fits(counts: &[u32; COLOURS], knots: u32) -> bool {
        let size = Self::new(counts, knots, WIDEST_LANES);
        let per_knot = size_of::<(Turning, Bearing, Place, Knot, u32)>();
        let bytes = size.seats as usize * size_of::<Pin>() + (size.room_for_knots() + 1) * per_knot;
        bytes + size_of::<Aligned>() <= size.pins as usize * WORDS_PER_PIN * size_of::<i32>()
    }

    fn room_for_knots(&self) -> usize {
        (self.knots as usize).next_multiple_of(WIDEST_LANES)
    }
}

pub(crate) struct Net<'a> {
    pub size: &'a mut NetSize,
    /// Batches of the lanes' width.
    pub(super) pins: &'a mut [i32],
    pub(super) turnings: &'a mut [i32],
    pub knots: &'a mut [Knot],
    /// These two begin with knot 0, which `knots` lacks.
    pub(super) bearings: &'a mut [Bearing],
    pub(super) places: &'a mut [Place],
    /// The knots that are touched or taut, or have rows.
    busy: &'a mut [u32],
}

impl<'a> Net<'a> {
    /// `size` has pins, and [`fits`](NetSize::fits).
    pub fn new(memory: &'a mut [i32], size: &'a mut NetSize) -> Self {
        let aligned: &mut [Aligned] = bytemuck::pod_align_to_mut(memory).1;
        let (rest, room) = (
            &mut bytemuck::must_cast_slice_mut(aligned),
            size.room_for_knots(),
        );
        Self {
            turnings: bytemuck::must_cast_slice_mut(take::<Turning>(rest, room)),
            pins: bytemuck::must_cast_slice_mut(take::<Pin>(rest, size.seats as usize)),
            bearings: take(rest, room + 1),
            places: take(rest, size.knots as usize + 1),
            knots: take(rest, size.knots as usize),
            busy: take(rest, size.knots as usize),
            size,
        }
    }

    fn busy(&self) -> impl Iterator<Item = (usize, &Knot)> {
        let busy = self.busy[..self.size.busy as usize].iter();
        busy.map(|&index| (index as usize, &self.knots[index as usize]))
    }

    /// Takes back the inertia that [`Job::Weigh`] lent.
    pub fn unweigh(&self, bodies: &mut [BodyState]) {
        for knot in &*self.knots {
            knot.unweigh(&mut bodies[knot.body]);
        }
    }

    /// Pins start each substep by themselves, so what they give must not be given again: see [`Drive::set_aside`].
    pub fn set_aside(&self, motions: &[Motion], drives: &mut [Drive]) {
        for (_, knot) in self.busy() {
            drives[knot.body.slot()].set_aside(&motions[knot.body.slot()]);
        }
    }
}

/// The parts of a step.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Job {
    /// Before the bodies enter the solver: lends them inertia, and measures the pins.
    Weigh,
    Pass(Pass),
    /// After a drift: turns the knots, and measures the pins again.
    Follow,
    /// Turns the bodies, and keeps what the next step needs.
    Finish,
    /// After the passes of a bounce, which come last: goes back to what was kept, as a new plan would.
    Recall,
}

/// One job, and all that it works on.
pub(crate) struct Stage<'a> {
    pub job: Job,
    pub net: Net<'a>,
    pub joints: &'a mut [JointState],
    pub bodies: &'a mut [BodyState],
    pub motions: &'a mut [Motion],
    pub movements: &'a mut [Movement],
    pub timing: &'a Timing,
    pub guard: &'a mut Guard,
    /// Set if a pin has broken.
    pub is_torn: bool,
}

impl Kernel for &mut Stage<'_> {
    #[inline(always)]
    fn run<L: Lane>(self) {
        let pins: &mut [Pin<L>] = bytemuck::cast_slice_mut(core::mem::take(&mut self.net.pins));
        let turnings = bytemuck::cast_slice_mut(core::mem::take(&mut self.net.turnings));
        let turnings: &mut [Turning<L>] = &mut turnings[..self.net.knots.len().div_ceil(L::WIDTH)];
        match self.job {
            Job::Pass(pass) => return self.pass(pins, pass),
            Job::Finish => return self.finish(pins, turnings),
            Job::Recall => return self.recall(pins),
            Job::Weigh => self.weigh(pins),
            Job::Follow => {}
        }
        self.turn(turnings);
        for pin in pins {
            pin.measure(self.net.bearings, self.timing);
        }
    }
}

impl Stage<'_> {
    #[inline(always)]
    fn weigh<L: Lane>(&mut self, pins: &mut [Pin<L>]) {
        let net = &mut self.net;
        for (place, knot) in net.places[1..].iter_mut().zip(&*net.knots) {
            *place = Place::new(self.bodies[knot.body].position);
        }
        for pin in pins {
            pin.start(net.places);
        }
        net.size.busy = 0;
        for (index, (knot, place)) in net.knots.iter_mut().zip(&net.places[1..]).enumerate() {
            let body = &mut self.bodies[knot.body];
            if knot.yields != 0
                && (knot.weigh(body, place.strain) || knot.has_rows != 0 || body.is_touched())
            {
                net.busy[net.size.busy as usize] = index as u32;
                net.size.busy += 1;
            }
        }
    }

    /// Finds how the knots stand.
    #[inline(always)]
    fn turn<L: Lane>(&mut self, turnings: &mut [Turning<L>]) {
        let (net, bodies) = (&mut self.net, &*self.bodies);
        let bearings = net.bearings[1..].chunks_exact_mut(L::WIDTH);
        for ((turning, knots), bearings) in turnings
            .iter_mut()
            .zip(net.knots.chunks(L::WIDTH))
            .zip(bearings)
        {
            if self.job == Job::Weigh {
                turning.start(
                    #[inline(always)]
                    |lane| &bodies[knots.get(lane).unwrap_or(&knots[0]).body],
                );
            } else {
                turning.advance(
                    self.motions,
                    self.movements,
                    self.timing.substep,
                    self.guard,
                );
            }
            lane::spread::<L, _, _>(&turning.bearing(), bearings);
        }
        for &index in &net.busy[..net.size.busy as usize] {
            let knot = &net.knots[index as usize];
            if knot.has_rows != 0 {
                net.bearings[index as usize + 1].follow(&bodies[knot.body]);
            }
        }
    }

    #[inline(always)]
    fn pass<L: Lane>(&mut self, pins: &mut [Pin<L>], pass: Pass) {
        if pass == Pass::WarmStart {
            for (_, knot) in self.net.busy() {
                let angular = &mut self.motions[knot.body.slot()].angular;
                *angular = angular.stretch(knot.kept).round();
            }
        }
        let weight = Unit::ONE.over(self.timing.substeps);
        for pin in pins {
            pin.pass(pass, self.motions, weight, self.guard);
        }
    }

    #[inline(always)]
    fn recall<L: Lane>(&self, pins: &mut [Pin<L>]) {
        static NO_LOAD: Load = bytemuck::zeroed();
        for pin in pins {
            let mut copy = None;
            pin.load = *lane::view::<L, _, _>(
                &mut copy,
                #[inline(always)]
                |lane| {
                    self.joints
                        .get(pin.joint(lane))
                        .map_or(&NO_LOAD, |joint| &joint.load)
                },
            );
        }
    }

    #[inline(always)]
    fn finish<L: Lane>(&mut self, pins: &[Pin<L>], turnings: &[Turning<L>]) {
        for pin in pins {
            L::scatter(
                must_cast(pin.load),
                #[inline(always)]
                |lane, load| {
                    if let Some(joint) = self.joints.get_mut(pin.joint(lane)) {
                        joint.load = must_cast(load);
                        if pin.is_sound.lane(lane) == Fx::ZERO {
                            (joint.is_broken, self.is_torn) = (1, true);
                        }
                    }
                },
            );
        }
        for (turning, knots) in turnings.iter().zip(self.net.knots.chunks(L::WIDTH)) {
            for (lane, knot) in knots.iter().enumerate() {
                if knot.yields != 0 && knot.has_rows == 0 {
                    turning.finish(lane, &mut self.bodies[knot.body]);
                    self.movements[knot.body.slot()].angular = V3::ZERO;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_net_that_fits_can_be_laid_out_at_any_alignment() {
        let mut memory = std::vec![0; 400 * WORDS_PER_PIN];
        let mut fitting = 0;
        for (colours, each) in (1..=8).flat_map(|colours| (1..40).map(move |each| (colours, each)))
        {
            let counts = core::array::from_fn(|colour| if colour < colours { each } else { 0 });
            let Some(knots) = (1..2000)
                .take_while(|&knots| NetSize::fits(&counts, knots))
                .last()
            else {
                continue;
            };
            fitting += 1;
            let mut size = NetSize::new(&counts, knots, WIDEST_LANES);
            for skew in 0..WIDEST_LANES {
                let own = &mut memory[skew..][..size.pins as usize * WORDS_PER_PIN];
                assert_eq!(Net::new(own, &mut size).knots.len(), knots as usize);
            }
        }
        assert!(fitting > 200);
    }
}
