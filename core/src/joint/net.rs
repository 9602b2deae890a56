//! Which joints of a loose assembly become [`Pin`]s, and their way into batches and back.
//!
//! Pins are coloured so that no two of a colour share a member, and every target solves the colours in
//! order. So the width of the lanes cannot change a bit.

use bytemuck::{Pod, Zeroable};

use super::assembly::{Assembly, Rigging};
use super::pin::{IMPULSE_LIMIT, Job, Pin, Pins};
use super::scale::{Long, Scale};
use super::scratch::ENTRIES_PER_JOINT;
use super::{Link, Member};
use crate::math::{Fx, Unit, V3, per_axis};
use crate::{Lanes, Real, Vec3, real};

/// A knot of a net has four joints, and greedy colouring needs up to twice that.
const COLOURS: usize = 8;
/// Room is counted for the widest lanes of any target, so that all targets make the same pins.
const WIDEST_LANES: usize = 8;
const PIN_WORDS: usize = size_of::<Pin>() / size_of::<i32>();
/// The farthest apart that a pin's centres may be along an axis, so that its sums fit.
const FARTHEST: Long = Long::from_real(real!(60));

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
struct Aligned([i32; WIDEST_LANES]);

impl Lanes {
    fn width(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Neon => 4,
            Self::Avx2 => 8,
        }
    }
}

impl Link {
    fn can_be_pin(&self, members: &[Member]) -> bool {
        self.is_plain != 0
            && self.offset.iter().all(|part| part.abs() < FARTHEST)
            && self
                .members
                .iter()
                .all(|&member| members[member as usize].is_compact())
    }
}

impl Assembly {
    /// Its batches. They take the place of its pins' part of the factor.
    fn pin_words<'a>(&self, factor: &'a mut [Unit], lanes: Lanes) -> &'a mut [i32] {
        let room = &mut factor[self.links().start * ENTRIES_PER_JOINT..]
            [..self.pins as usize * ENTRIES_PER_JOINT];
        let aligned: &mut [Aligned] = bytemuck::pod_align_to_mut(room).1;
        &mut bytemuck::must_cast_slice_mut(aligned)
            [..self.batches as usize * lanes.width() * PIN_WORDS]
    }
}

/// The words of the pin in one lane of one batch.
fn lane_of(words: &mut [i32], place: usize, width: usize) -> impl Iterator<Item = &mut i32> {
    let batch = &mut words[place / width * width * PIN_WORDS..][..width * PIN_WORDS];
    batch
        .chunks_exact_mut(width)
        .map(move |field| &mut field[place % width])
}

impl Rigging<'_> {
    /// Moves the links that can be pins to the front, and makes their batches.
    pub(super) fn make_pins(&mut self, assembly: &mut Assembly) {
        let (links, members) = (
            &mut self.scratch.links[assembly.links()],
            &mut *self.scratch.members,
        );
        let (mut counts, mut pins) = ([0_usize; COLOURS], 0);
        for index in 0..links.len() {
            let link = &mut links[index];
            let [a, b] = link.members.map(|member| member as usize);
            let colour = (members[a].colours | members[b].colours).trailing_ones() as usize;
            if colour < COLOURS && link.can_be_pin(members) {
                members[a].colours |= 1 << colour;
                members[b].colours |= 1 << colour;
                (link.colour, counts[colour]) = (colour as u32, counts[colour] + 1);
                if index != pins {
                    links.swap(index, pins);
                }
                pins += 1;
            }
        }
        let padded: usize = counts
            .iter()
            .map(|count| count.next_multiple_of(WIDEST_LANES))
            .sum();
        if padded * PIN_WORDS + WIDEST_LANES > pins * ENTRIES_PER_JOINT {
            return;
        }
        let (mut places, width) = ([0; COLOURS], self.lanes.width());
        for (place, count) in places.iter_mut().zip(counts) {
            *place = assembly.batches as usize * width;
            assembly.batches += count.div_ceil(width) as u32;
        }
        assembly.pins = pins as u32;
        assembly.pin_words(self.scratch.factor, self.lanes).fill(0);
        for index in assembly.links().take(pins) {
            let place = &mut places[self.scratch.links[index].colour as usize];
            let pin = self.make_pin(index, *place);
            // The rest is filled in when it is measured.
            let fields = &bytemuck::must_cast_ref::<_, [i32; PIN_WORDS]>(&pin)
                [..core::mem::offset_of!(Pin, mean) / 4];
            for (word, &field) in lane_of(
                assembly.pin_words(self.scratch.factor, self.lanes),
                *place,
                width,
            )
            .zip(fields)
            {
                *word = field;
            }
            *place += 1;
        }
    }

    /// Also adds its strain to its members.
    fn make_pin(&mut self, index: usize, place: usize) -> Pin {
        let (link, members) = (&mut self.scratch.links[index], &mut *self.scratch.members);
        let joint = &self.joints[link.joint];
        let inverse_masses = link
            .members
            .map(|member| members[member as usize].inverse_mass);
        let inverse_mass = inverse_masses[0] + inverse_masses[1];
        (link.mass, link.first_row) = (Scale::ONE.over(inverse_mass), place as u32);
        let speed = |impulse: Scale| (impulse * inverse_mass).to_long().narrow::<20>();
        let mut pin = Pin {
            link: index as i32 + 1,
            members: link.members.map(|member| member as i32),
            is_sound: Fx::ONE,
            shares: inverse_masses.map(|own| (own * link.mass).to_unit()),
            arms: [link.mounts[0].arm.convert(), link.mounts[1].arm.convert()],
            offset: V3(per_axis!(i => link.offset[i].narrow())),
            strength: Fx::MAX,
            ..Pin::zeroed()
        };
        if let [Some(force), _] = joint.settings.strengths() {
            pin.strength = speed(Scale::from(force) * self.timing.substep.into());
        }
        if joint.memory.known == 0b111 {
            pin.impulse = V3(per_axis!(i => speed(joint.memory.impulses[i]))).within(IMPULSE_LIMIT);
        }
        let tension = pin.impulse.largest();
        for side in 0..2 {
            let travel: Fx<24> = (tension.scaled(pin.shares[side]) * self.timing.substep).round();
            let strain = Long::from(travel).scaled(pin.arms[side].largest());
            for part in &mut members[link.members[side] as usize].strain {
                *part += strain;
            }
        }
        pin
    }

    #[inline]
    pub(super) fn run_pins(&mut self, assembly: &Assembly, job: Job) {
        if assembly.pins != 0 {
            self.lanes.run(Pins {
                job,
                words: assembly.pin_words(self.scratch.factor, self.lanes),
                members: self.scratch.members,
                timing: self.timing,
                guard: self.guard,
            });
        }
    }

    /// Keeps what the next step needs, and marks the joints that broke.
    pub(super) fn remember_pins(&mut self, assembly: &Assembly) {
        if assembly.pins == 0 {
            return;
        }
        let (words, width) = (
            assembly.pin_words(self.scratch.factor, self.lanes),
            self.lanes.width(),
        );
        let rate = Scale::from(self.timing.substep_rate);
        for link in &mut self.scratch.links[assembly.links()][..assembly.pins as usize] {
            let mut pin = Pin::zeroed();
            let fields = &mut bytemuck::must_cast_mut::<_, [i32; PIN_WORDS]>(&mut pin)
                [..core::mem::offset_of!(Pin, levers) / 4];
            for (field, word) in
                fields
                    .iter_mut()
                    .zip(lane_of(words, link.first_row as usize, width))
            {
                *field = *word;
            }
            let (joint, per_second) = (&mut self.joints[link.joint], link.mass * rate);
            link.is_broken = (pin.is_sound == Fx::ZERO).into();
            joint.is_broken = link.is_broken.into();
            (joint.memory.known, joint.memory.held) = (0b111, 0);
            joint.memory.impulses[..3]
                .copy_from_slice(&per_axis!(i => link.mass * pin.impulse[i].into()));
            let force: [Real; 3] = per_axis!(i => (per_second * pin.mean[i].into()).to_real());
            joint.reaction = [force.into(), Vec3::ZERO];
        }
    }
}
