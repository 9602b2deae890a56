//! The second stage of a step: where the pairs touch, and which colour each contact is solved in.

use heapless::Vec;

use super::meeting::Meeting;
use super::pairs::{Pair, PairIx, are_near};
use super::store::Store;
use super::{Flags, StepReport};
use crate::collide::{MAX_MANIFOLDS, Reach};
use crate::dynamics::{BodyState, Contact, ContactData, ContactIx, SERIAL};
use crate::math::{Fx, Length, V3, per_axis};
use crate::slots::{BitSet, Cursor};
use crate::tuning::{COLOURS, CONTACT_MARGIN, REUSE_PER_SLOP};

impl Pair {
    fn low_offset(a: &BodyState, b: &BodyState) -> V3<24> {
        let offset = (b.position - a.position).to_array();
        V3(per_axis!(i => Fx::from_real_wrapping(offset[i])))
    }

    /// How far the second centre has moved against the first since the pair was collided.
    #[inline]
    pub fn drift(&self, a: &BodyState, b: &BodyState) -> V3<24> {
        let now = Self::low_offset(a, b);
        V3(per_axis!(i => now[i].wrapping_sub(self.offset[i])))
    }

    /// Whether its contacts are still right, and will be through this step.
    #[inline]
    fn is_unchanged(&self, a: &BodyState, b: &BodyState, reach: &Reach) -> bool {
        let tolerance = reach.slop.over(REUSE_PER_SLOP);
        let coming = reach.travel.taxicab() + reach.margin - CONTACT_MARGIN;
        self.is_settled != 0
            && coming <= tolerance
            && a.turned
                .wrapping_add(b.turned)
                .wrapping_sub(self.turned)
                .is_within(tolerance)
            && self
                .drift(a, b)
                .0
                .iter()
                .all(|part| part.is_within(tolerance.convert()))
    }
}

impl Store<'_> {
    pub(super) fn update_contacts(&mut self, report: &mut StepReport) {
        report.contacts = self.header.contacts.live;
        let mut active = Cursor::over(self.header.pairs);
        while let Some(index) = active.next(self.active).map(PairIx) {
            let pair = &self.pairs[index];
            let [a, b] = pair.bodies.map(|body| &self.bodies[body]);
            if !are_near(a, b) {
                self.remove_pair(index);
                continue;
            }
            let step = self.header.timing.step;
            let margin: Length = CONTACT_MARGIN + a.spin_reach(step) + b.spin_reach(step);
            let reach = Reach {
                travel: (b.velocity - a.velocity).scaled(step),
                margin,
                slop: a.slop.min(b.slop),
            };
            let is_new = pair.is_settled == 0;
            if !pair.is_unchanged(a, b, &reach) {
                report.flags |= self.collide(index, reach);
                report.contacts = report.contacts.max(self.header.contacts.live);
            }
            self.wake_or_rest(index, is_new);
        }
    }

    /// A body that is touched by an awake or a new one wakes. A pair with no awake body is left alone.
    #[inline]
    fn wake_or_rest(&mut self, index: PairIx, is_new: bool) {
        let pair = &self.pairs[index];
        let (bodies, touches) = (pair.bodies, pair.touches());
        let awake = bodies.map(|body| self.awake.has(body.0));
        if awake == [false; 2] && !(touches && is_new) {
            self.active.remove(index.0);
        } else if touches {
            for (body, is_awake) in bodies.into_iter().zip(awake) {
                if !is_awake && self.bodies[body].is_dynamic() {
                    self.disturb(body);
                }
            }
        }
    }

    fn collide(&mut self, index: PairIx, reach: Reach) -> Flags {
        let both = self.pairs[index].bodies;
        let [a, b] = both.map(|body| &self.bodies[body]);
        let mut meeting = self.meet([a, b], b.position - a.position, reach);
        self.soften_strikes([a, b], reach, &mut meeting);
        let is_hidden = self.is_hidden_seam(both, &meeting.manifolds);
        if is_hidden {
            meeting.manifolds.retain(|_| false);
        }
        let (offset, turned) = (Pair::low_offset(a, b), a.turned.wrapping_add(b.turned));
        let has_room = self.keep_contacts(index, &meeting);
        let pair = &mut self.pairs[index];
        (pair.offset, pair.turned, pair.is_settled) =
            (offset, turned, (has_room && !is_hidden).into());
        Flags::CONTACTS_FULL.when(!has_room)
            | Flags::TERRAIN_COARSENED.when(meeting.manifolds.coarsened)
    }

    /// Gives each manifold the pair's contact with the nearest normal, or a new one, and removes those
    /// left over. Returns whether there was room.
    fn keep_contacts(&mut self, index: PairIx, meeting: &Meeting) -> bool {
        let both = self.pairs[index].bodies;
        let mut spare: Vec<ContactIx, MAX_MANIFOLDS> = self.contacts_of(index).collect();
        let mut kept = [ContactIx::NONE; MAX_MANIFOLDS];
        if spare.len() == 1 && meeting.manifolds.len() == 1 {
            kept[0] = spare.swap_remove(0);
        }
        // The best match goes first, or a new manifold could take the contact that bears the load.
        while !spare.is_empty() {
            let axes = &self.bodies[both[0]].frame.axes;
            let unmatched = (0..meeting.manifolds.len()).filter(|&m| kept[m] == ContactIx::NONE);
            let choices = unmatched.flat_map(|m| (0..spare.len()).map(move |s| (m, s)));
            let likeness = |&(m, s): &(usize, usize)| {
                axes.outer_of(meeting.manifolds[m].normal)
                    .along(self.contacts[spare[s]].data.normal)
            };
            let Some((m, s)) = choices.max_by_key(likeness) else {
                break;
            };
            kept[m] = spare.swap_remove(s);
        }
        for contact in spare {
            self.remove_contact(contact);
        }
        let (mut first, mut has_room) = (ContactIx::NONE, true);
        // Linked in the order of the manifolds, so that two with one normal keep their own contacts.
        for (manifold, kept) in meeting.manifolds.iter().zip(kept).rev() {
            let Some(contact) = kept.some().or_else(|| self.add_contact(index)) else {
                has_room = false;
                continue;
            };
            meeting.renew(
                &mut self.contacts[contact].data,
                manifold,
                both.map(|body| &self.bodies[body]),
            );
            self.contacts[contact].next = core::mem::replace(&mut first, contact);
        }
        self.pairs[index].first_contact = first;
        has_room
    }

    fn contacts_of(&self, pair: PairIx) -> impl Iterator<Item = ContactIx> {
        core::iter::successors(self.pairs[pair].first_contact.some(), |&contact| {
            self.contacts[contact].next.some()
        })
    }

    fn add_contact(&mut self, pair: PairIx) -> Option<ContactIx> {
        let index = ContactIx(self.header.contacts.take(self.contacts)?);
        let both = self.pairs[pair].bodies;
        let [a, b] = both.map(|body| &self.bodies[body]);
        let colour = free_colour(a, b);
        self.contacts[index] = Contact {
            data: ContactData::between(a, b),
            pair: pair.0,
            next: ContactIx::NONE,
            colour,
        };
        for body in both {
            let body = &mut self.bodies[body];
            body.contacts += 1;
            if body.is_dynamic() && colour != SERIAL {
                body.colours |= 1 << colour;
            }
        }
        Some(index)
    }

    fn remove_contact(&mut self, index: ContactIx) {
        let Contact { pair, colour, .. } = self.contacts[index];
        for body in self.pairs[PairIx(pair)].bodies {
            self.bodies[body].contacts -= 1;
            self.bodies[body].colours &= !(1 << colour);
        }
        self.header.contacts.release(self.contacts, index.0);
    }

    pub(super) fn drop_contacts(&mut self, pair: PairIx) {
        while let Some(contact) = self.pairs[pair].first_contact.some() {
            self.pairs[pair].first_contact = self.contacts[contact].next;
            self.remove_contact(contact);
        }
    }
}

/// A colour that neither body has yet.
fn free_colour(a: &BodyState, b: &BodyState) -> u32 {
    let free = !(a.colours | b.colours) & ((1 << COLOURS) - 1);
    // A vehicle may solve one wheel's contacts again, so each must have its rows to itself.
    if free == 0 || a.is_mounted_wheel() || b.is_mounted_wheel() {
        SERIAL
    } else if a.is_dynamic() && b.is_dynamic() {
        free.trailing_zeros()
    } else {
        // What cannot yield is solved last, so that it has the last word.
        free.ilog2()
    }
}
