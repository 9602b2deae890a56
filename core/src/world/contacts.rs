//! Where the pairs touch, and which colour each contact is solved in.

use heapless::Vec;

use bytemuck::Zeroable;

use super::hooks::MaybeHooks;
use super::meeting::Meeting;
use super::pairs::{Mark, Pair, PairIx, PairsOf, are_near};
use super::reaches::are_clear;
use super::store::Store;
use super::{Flags, StepReport};
use crate::collide::{MAX_MANIFOLDS, Reach};
use crate::dynamics::{
    BodyIx, BodyState, ContactData, ContactIx, ContactState, SERIAL, Trait, states,
};
use crate::material::Finish;
use crate::math::{Fine, Fx, Unit, V3, per_axis};
use crate::slots::{BitSet, Cursor};
use crate::tuning::{COLOURS, CONTACT_MARGIN, REUSE_PER_SLOP};
use crate::{PairRule, features};

impl Pair {
    fn low_offset(a: &BodyState, b: &BodyState) -> V3<24> {
        let offset = a.position.to(b.position).to_array();
        V3(per_axis!(i => Fx::from_real_wrapping(offset[i])))
    }

    /// How far the second centre has moved against the first since the pair was collided.
    #[inline]
    fn drift(&self, a: &BodyState, b: &BodyState) -> V3<24> {
        let now = Self::low_offset(a, b);
        V3(per_axis!(i => now[i].wrapping_sub(self.offset[i])))
    }

    /// The same along a contact's normal.
    #[inline]
    pub fn advance(&self, [a, b]: [&BodyState; 2], data: &ContactData) -> Fine {
        self.drift(a, b).dot(data.normal).round_saturating()
    }

    pub fn contacts<'a>(
        &self,
        all: &'a [ContactState],
    ) -> impl Iterator<Item = &'a ContactState> + use<'a> {
        let at = |index: ContactIx| index.some().map(|index| &all[index]);
        core::iter::successors(at(self.first_contact), move |contact| at(contact.next))
    }

    /// Whether its contacts are still right, and will be through this step.
    #[inline]
    fn is_unchanged(&self, a: &BodyState, b: &BodyState, reach: &Reach) -> bool {
        let tolerance = reach.slop.over(REUSE_PER_SLOP);
        let coming = reach.travel.taxicab() + reach.margin - CONTACT_MARGIN;
        self.status == Pair::SETTLED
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
    pub(super) fn update_contacts(&mut self, hooks: &mut MaybeHooks<'_>, report: &mut StepReport) {
        report.contacts = self.header.contacts.live;
        let mut meeting = Meeting::new();
        let any_refitted = Cursor::over(self.header.bodies)
            .next(self.refitted)
            .is_some();
        let mut active = Cursor::over(self.header.pairs);
        while let Some(index) = active.next(self.active).map(PairIx) {
            let pair = &self.pairs[index];
            let is_new = pair.status == Pair::NEW;
            let is_refitted = |side: usize| self.refitted.has(pair.bodies[side].0);
            let may_have_parted = is_new || (any_refitted && (is_refitted(0) || is_refitted(1)));
            let is_as_it_was = pair.rule() == PairRule::Filtered && !may_have_parted;
            let is_live = is_as_it_was || self.is_live(index);
            if !is_live && pair.rule() == PairRule::Filtered {
                self.remove_pair(index);
            } else if !pair.is(Mark::Senses) {
                if is_live && self.hooks_allow(hooks, pair.bodies) {
                    self.update_pair(index, &mut meeting, hooks, report);
                } else {
                    self.drop_contacts(index);
                    self.pairs[index].status = Pair::INCOMPLETE;
                }
                self.wake_or_rest(index, is_new);
            }
        }
    }

    /// Has a body's pairs collided afresh in the next step, and if it `wakes`, wakes what it touches.
    pub(super) fn unsettle_pairs_of(&mut self, index: BodyIx, wakes: bool) {
        let mut pairs = PairsOf::new(index, self.bodies);
        while let Some(pair) = pairs.next(self.pairs) {
            if self.pairs[pair].status == Pair::SETTLED {
                self.pairs[pair].status = Pair::INCOMPLETE;
            }
            if wakes {
                self.wake_touching(pair);
            }
        }
    }

    /// Whether a pair is near. One that has a rule is kept even when it cannot meet.
    #[inline]
    pub(super) fn is_live(&self, index: PairIx) -> bool {
        let pair = &self.pairs[index];
        let [a, b] = states(self.bodies, pair.bodies);
        are_near(a, b)
            && (pair.rule() == PairRule::Filtered || self.view().may_meet(pair.bodies, pair.rule()))
    }

    #[inline]
    fn update_pair(
        &mut self,
        index: PairIx,
        meeting: &mut Meeting,
        hooks: &mut MaybeHooks<'_>,
        report: &mut StepReport,
    ) {
        let pair = &self.pairs[index];
        let (a, b) = (&self.bodies[pair.bodies[0]], &self.bodies[pair.bodies[1]]);
        if !pair.touches() && are_clear(a, b, self.header.timing.step) {
            self.pairs[index].status = Pair::INCOMPLETE;
            return;
        }
        let reach = self.reach_of(pair.bodies, Fx::ZERO);
        if !pair.is_unchanged(a, b, &reach) {
            report.flags |= self.collide(index, reach, meeting);
            report.contacts = report.contacts.max(self.header.contacts.live);
        }
        if hooks.is_some() || self.pairs[index].is(Mark::Edited) {
            self.edit_contacts(index, hooks);
        }
    }

    /// Undoes what hooks did to a pair's contacts in the last step, and lets them do it again.
    #[inline(never)]
    fn edit_contacts(&mut self, index: PairIx, hooks: &mut MaybeHooks<'_>) {
        let (both, mut is_edited) = (self.pairs[index].bodies, false);
        let (mut previous, mut next) = (ContactIx::NONE, self.pairs[index].first_contact);
        while let Some(own) = next.some() {
            next = self.contacts[own].next;
            if self.pairs[index].is(Mark::Edited) {
                let finish = self.finish_between(both, self.contacts[own].parts);
                self.contacts[own].set_finish(finish);
                self.contacts[own].data.glide = Zeroable::zeroed();
            }
            let Some(hooks) = hooks else { continue };
            let contact = &self.contacts[own];
            let advance = self.pairs[index].advance(states(self.bodies, both), &contact.data);
            if let Some(edited) = self.view().edited(*hooks, both, contact, advance) {
                is_edited |=
                    edited.finish() != contact.finish() || edited.data.glide != contact.data.glide;
                (self.contacts[own], previous) = (edited, own);
            } else {
                *previous
                    .some()
                    .map_or(&mut self.pairs[index].first_contact, |previous| {
                        &mut self.contacts[previous].next
                    }) = next;
                self.remove_contact(own);
                self.pairs[index].status = Pair::INCOMPLETE;
            }
        }
        self.pairs[index].set(Mark::Edited, is_edited);
    }

    /// The material of a contact between these parts of two bodies.
    #[inline]
    pub(super) fn finish_between(&self, both: [BodyIx; 2], parts: [u32; 2]) -> Finish {
        let own = |side: usize| {
            let body = &self.bodies[both[side]];
            let of_part = || self.shapes().surface(body.collider)?.material(parts[side]);
            body.collider
                .geometry()
                .and_then(|_| of_part())
                .unwrap_or(body.finish)
        };
        own(0).with(own(1))
    }

    /// Collides two bodies as they stand, and leaves out what is hidden in a seam. Returns whether it did.
    #[inline]
    pub(super) fn meet_in_the_open(
        &self,
        both: [BodyIx; 2],
        reach: Reach,
        meeting: &mut Meeting,
    ) -> bool {
        let (a, b) = (&self.bodies[both[0]], &self.bodies[both[1]]);
        self.meet([a, b], a.position.to(b.position), reach, meeting);
        if meeting.manifolds.is_empty() {
            return false;
        }
        if features::VEHICLES {
            self.soften_strikes([a, b], reach, meeting);
        }
        self.hide_seams(both, reach.slop, &mut meeting.manifolds)
    }

    fn collide(&mut self, index: PairIx, reach: Reach, meeting: &mut Meeting) -> Flags {
        let both = self.pairs[index].bodies;
        let mut is_hidden = self.meet_in_the_open(both, reach, meeting);
        let (foresight, mut present) = (self.foresee(both, reach, meeting), None);
        if foresight != Fx::ZERO {
            present = Some(self.look_ahead(both, foresight));
            is_hidden = self.meet_in_the_open(both, self.reach_of(both, foresight), meeting);
        }
        let [a, b] = states(self.bodies, both);
        let (offset, turned) = (Pair::low_offset(a, b), a.turned.wrapping_add(b.turned));
        let leeway = a.leeway.min(b.leeway);
        let is_sunk = meeting
            .manifolds
            .iter()
            .any(|manifold| manifold.least_separation() < -leeway);
        for body in both.into_iter().filter(|_| is_sunk) {
            self.bodies[body].set(Trait::Sunk, true);
        }
        let has_room = self.keep_contacts(index, meeting, foresight);
        if let Some(present) = &present {
            self.return_to(present);
        }
        let pair = &mut self.pairs[index];
        (pair.offset, pair.turned) = (offset, turned);
        pair.status = if has_room && !is_hidden && !is_sunk && present.is_none() {
            Pair::SETTLED
        } else {
            Pair::INCOMPLETE
        };
        Flags::CONTACTS_FULL.when(!has_room)
            | Flags::TERRAIN_COARSENED.when(meeting.manifolds.coarsened)
    }

    /// Gives each manifold the pair's contact with the nearest normal, or a new one, and removes those
    /// left over. Returns whether there was room.
    fn keep_contacts(&mut self, index: PairIx, meeting: &Meeting, foresight: Unit) -> bool {
        let both = self.pairs[index].bodies;
        let mut kept = [ContactIx::NONE; MAX_MANIFOLDS];
        if let Some(first) = self.pairs[index].first_contact.some() {
            if self.contacts[first].next == ContactIx::NONE && meeting.manifolds.len() == 1 {
                kept[0] = first;
            } else {
                self.match_contacts(index, meeting, &mut kept);
            }
        }
        let (mut first, mut has_room) = (ContactIx::NONE, true);
        // Linked in the order of the manifolds, so that two with one normal keep their own contacts.
        for (manifold, &kept) in meeting.manifolds.iter().zip(&kept).rev() {
            let Some(contact) = kept
                .some()
                .or_else(|| self.add_contact(index, manifold.parts))
            else {
                has_room = false;
                continue;
            };
            meeting.renew(
                &mut self.contacts[contact].data,
                manifold,
                states(self.bodies, both),
            );
            if self.contacts[contact].parts != manifold.parts {
                let finish = self.finish_between(both, manifold.parts);
                self.contacts[contact].set_finish(finish);
                self.contacts[contact].parts = manifold.parts;
            }
            self.contacts[contact].foresight = foresight;
            self.contacts[contact].next = core::mem::replace(&mut first, contact);
        }
        self.pairs[index].first_contact = first;
        has_room
    }

    /// The best match goes first, or a new manifold could take the contact that bears the load.
    #[inline(never)]
    fn match_contacts(
        &mut self,
        index: PairIx,
        meeting: &Meeting,
        kept: &mut [ContactIx; MAX_MANIFOLDS],
    ) {
        let mut spare: Vec<ContactIx, MAX_MANIFOLDS> = self.contacts_of(index).collect();
        let axes = &self.bodies[self.pairs[index].bodies[0]].frame.axes;
        while !spare.is_empty() {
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
    }

    fn contacts_of(&self, pair: PairIx) -> impl Iterator<Item = ContactIx> {
        core::iter::successors(self.pairs[pair].first_contact.some(), |&contact| {
            self.contacts[contact].next.some()
        })
    }

    fn add_contact(&mut self, pair: PairIx, parts: [u32; 2]) -> Option<ContactIx> {
        let index = ContactIx(self.header.contacts.take(self.contacts)?);
        let both = self.pairs[pair].bodies;
        let [a, b] = states(self.bodies, both);
        let colour = free_colour(a, b);
        let finish = self.finish_between(both, parts);
        let masses = self.pairs[pair].masses([a, b]);
        let contact = &mut self.contacts[index];
        *contact = ContactState {
            pair: pair.0,
            next: ContactIx::NONE,
            colour,
            parts,
            ..ContactState::zeroed()
        };
        contact.data.share_between(masses);
        contact.set_finish(finish);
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
        let ContactState { pair, colour, .. } = self.contacts[index];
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
