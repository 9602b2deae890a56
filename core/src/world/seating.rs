//! Gives each contact of a step its batch and its lane.
//!
//! Within a colour the order changes no bit. So there, contacts that need the same work sit together: a batch costs
//! as much as its most costly lane.

use bytemuck::{Pod, Zeroable};

use super::pairs::PairIx;
use super::solver::Solver;
use super::store::Store;
use crate::dynamics::{ContactIx, Rows, SERIAL, states};
use crate::limits::POOL;
use crate::math::Fx;
use crate::math::lane::{Lane, MAX_WIDTH, rarely, unroll};
use crate::slots::{BitSet, Cursor};
use crate::tuning::COLOURS;

/// A point between balls, which it cannot turn; any other single point; two points; more.
const SORTS: usize = if MAX_WIDTH > 1 { 4 } else { 1 };
const CONTACT_BITS: u32 = POOL.end().ilog2();

/// A contact, and above that its group: its colour and its sort.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Ticket(u32);

impl Ticket {
    #[inline(always)]
    pub fn contact(self) -> ContactIx {
        ContactIx(self.0 & ((1 << CONTACT_BITS) - 1))
    }

    #[inline(always)]
    fn group(self) -> usize {
        (self.0 >> CONTACT_BITS) as usize
    }
}

impl<'w> Solver<'_, 'w> {
    /// Lists the contacts of awake bodies, and counts those of each group.
    #[inline(always)]
    fn list_contacts(&mut self, counts: &mut [u32]) {
        let world = &mut *self.world;
        let mut active = Cursor::over(world.header.pairs);
        while let Some(pair) = active.next(world.active).map(PairIx) {
            let mut next = world.pairs[pair].first_contact;
            while let Some(index) = next.some() {
                let sort = world.refresh(pair, index);
                let contact = &world.contacts[index];
                let group = contact.present_colour() * SORTS as u32 + sort;
                world.solved[self.contacts] = Ticket(group << CONTACT_BITS | index.0);
                self.contacts += 1;
                counts[group as usize] += 1;
                self.any_rolling |= contact.rolling_resistance != Fx::ZERO;
                next = contact.next;
            }
        }
    }

    /// Returns the coloured batches, in the order of their colours.
    #[inline(always)]
    pub fn lay_out<L: Lane>(&mut self) -> &'w mut [Rows<L>] {
        let mut seats = [0; (COLOURS + 1) * SORTS];
        self.list_contacts(&mut seats);
        let (coloured, serial) = seats.split_at_mut(COLOURS * SORTS);
        let mut end = 0;
        for colour in coloured.chunks_exact_mut(SORTS) {
            for seat in colour {
                end += core::mem::replace(seat, end);
            }
            end = end.next_multiple_of(L::WIDTH as u32);
        }
        // These are solved one by one, so their order is that of their pairs.
        let serial_count: u32 = serial.iter().sum();

        let (serial, rest) =
            core::mem::take(&mut self.world.rows).split_at_mut(serial_count as usize);
        let words: &mut [i32] = bytemuck::must_cast_slice_mut(rest);
        let batches =
            &mut bytemuck::pod_align_to_mut::<_, Rows<L>>(words).1[..end as usize / L::WIDTH];
        if L::WIDTH > 1 {
            for batch in batches.iter_mut() {
                batch.contact = L::splat(ContactIx::NONE.0 as i32);
            }
        }
        let mut next_serial = 0;
        for ticket in &self.world.solved[..self.contacts] {
            if ticket.group() < SERIAL as usize * SORTS {
                let seat = seats[ticket.group()] as usize;
                seats[ticket.group()] += 1;
                batches[seat / L::WIDTH].seat(seat % L::WIDTH, ticket.contact());
            } else {
                serial[next_serial].seat(0, ticket.contact());
                next_serial += 1;
            }
        }
        self.serial = serial;
        batches
    }
}

impl Store<'_> {
    /// Tells a contact where its bodies are now, and returns its sort.
    #[inline]
    fn refresh(&mut self, pair: PairIx, contact: ContactIx) -> u32 {
        let (pair, contact) = (&self.pairs[pair], &mut self.contacts[contact]);
        let bodies = states(self.bodies, pair.bodies);
        contact.data.advance = pair.advance(bodies, &contact.data);
        let mut turns = false;
        unroll!(side in [0, 1] => {
            let (index, body) = (pair.bodies[side], bodies[side]);
            contact.slots[side] = 0;
            if !body.is_static() {
                let slot = index.slot();
                contact.slots[side] = slot as i32;
                turns |= body.frame.reach != Fx::ZERO;
                // A kinematic body at rest is not awake, nor is a prop, so nothing else has filled its slot.
                if !self.awake.has(index.0) {
                    rarely();
                    (self.motions[slot], self.movements[slot], self.drives[slot]) = Zeroable::zeroed();
                }
            }
        });
        match contact.data.count.0 as u32 {
            _ if SORTS == 1 => 0,
            1 => turns.into(),
            count => count.min(3),
        }
    }
}
