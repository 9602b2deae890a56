//! Which bodies are near each other.

use bytemuck::{Pod, Zeroable};

use super::store::{Header, Store};
use super::{Flags, StepReport};
use crate::PairRule;
use crate::collide::Tree;
use crate::dynamics::{BodyIx, BodyState, ContactIx, Trait};
use crate::math::{Fx, Length, V3};
use crate::slots::{BitSet, Cursor, Slot, index_type};
use crate::tuning::CONTACT_MARGIN;

index_type!(PairIx for Pair);

/// Two bodies whose boxes in the tree overlap, or that have a rule of their own.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Pair {
    /// In the order that collision wants them.
    pub bodies: [BodyIx; 2],
    /// Its neighbours in each body's list of pairs.
    next: [PairIx; 2],
    previous: [PairIx; 2],
    pub first_contact: ContactIx,
    /// [`Self::NEW`], [`Self::SETTLED`] or [`Self::INCOMPLETE`].
    pub status: u8,
    rule: u8,
    marks: u8,
    /// One more than the side whose body sleeps on, and bears the other as a static body would. Or zero.
    pub prop: u8,
    /// The low bits of the vector from the first centre to the second.
    pub offset: V3<24>,
    /// The sum of the bodies' [`BodyState::turned`].
    pub turned: Length,
}

/// A pair in two thirds of the room, for a snapshot.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct NarrowPair {
    /// One more than each index, so that `NONE` is zero.
    links: [u16; 7],
    /// Two bits each of `status`, `rule` and `prop`, and then the marks.
    states: [u8; 2],
    offset: V3<24>,
    turned: Length,
}

impl NarrowPair {
    /// Whether every index of a world fits.
    pub fn suits(header: &Header) -> bool {
        let pools = [header.bodies, header.pairs, header.contacts];
        pools.iter().all(|pool| pool.reached <= u32::from(u16::MAX))
    }

    #[inline(always)]
    pub fn of(pair: &Pair) -> Self {
        let ([a, b], [c, d], [e, f]) = (pair.bodies, pair.next, pair.previous);
        let links = [a.0, b.0, c.0, d.0, e.0, f.0, pair.first_contact.0];
        let narrow = Self {
            links: links.map(|index| (index as u16).wrapping_add(1)),
            states: [pair.status | pair.rule << 2 | pair.prop << 4, pair.marks],
            offset: pair.offset,
            turned: pair.turned,
        };
        debug_assert!(bytemuck::bytes_of(&narrow.widened()) == bytemuck::bytes_of(pair));
        narrow
    }

    #[inline(always)]
    pub fn widened(&self) -> Pair {
        let [a, b, c, d, e, f, contact] = self.links.map(|link| u32::from(link).wrapping_sub(1));
        let [states, marks] = self.states;
        Pair {
            bodies: [a, b].map(BodyIx),
            next: [c, d].map(PairIx),
            previous: [e, f].map(PairIx),
            first_contact: ContactIx(contact),
            status: states & 3,
            rule: states >> 2 & 3,
            marks,
            prop: states >> 4,
            offset: self.offset,
            turned: self.turned,
        }
    }
}

/// One of the things that are true or false of a pair.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    /// One body is a sensor.
    Senses,
    /// The last entry named the second body as the sensor.
    SecondSenses,
    /// One body wants its contacts reported.
    Reports,
    /// Its last event was a beginning or an entry.
    Began,
    /// One body was put there asleep, so their first touch wakes neither.
    Quiet,
    /// A hook may have changed the material of its contacts.
    Edited,
}

impl Slot for Pair {
    fn free_link(&mut self) -> &mut u32 {
        &mut self.first_contact.0
    }
}

impl Pair {
    /// It is yet to be collided.
    pub const NEW: u8 = 0;
    /// Its contacts were complete when its bodies had its `offset` and `turned`.
    pub const SETTLED: u8 = 1;
    /// It must be collided again, even if its bodies have not moved.
    pub const INCOMPLETE: u8 = 2;

    #[inline]
    pub fn is(&self, mark: Mark) -> bool {
        self.marks & 1 << mark as u8 != 0
    }

    #[inline]
    pub fn set(&mut self, mark: Mark, is: bool) {
        self.marks = self.marks & !(1 << mark as u8) | u8::from(is) << mark as u8;
    }

    #[inline]
    pub fn rule(&self) -> PairRule {
        match self.rule {
            0 => PairRule::Filtered,
            1 => PairRule::Never,
            _ => PairRule::Always,
        }
    }

    pub fn set_rule(&mut self, rule: PairRule) {
        self.rule = rule as u8;
    }

    #[inline]
    pub fn side_of(&self, body: BodyIx) -> usize {
        usize::from(self.bodies[1] == body)
    }

    #[inline]
    pub fn other_than(&self, body: BodyIx) -> BodyIx {
        self.bodies[1 - self.side_of(body)]
    }

    #[inline]
    pub fn touches(&self) -> bool {
        self.first_contact != ContactIx::NONE
    }
}

/// Walks a body's pairs without borrowing them, so that the loop may remove the one that it is at.
pub(super) struct PairsOf {
    body: BodyIx,
    next: PairIx,
}

impl PairsOf {
    #[inline]
    pub fn new(body: BodyIx, bodies: &[BodyState]) -> Self {
        Self {
            body,
            next: PairIx(bodies[body].first_pair),
        }
    }

    #[inline]
    pub fn next(&mut self, pairs: &[Pair]) -> Option<PairIx> {
        let index = self.next.some()?;
        self.next = pairs[index].next[pairs[index].side_of(self.body)];
        Some(index)
    }
}

/// Whether two bodies are near enough to be a pair.
#[inline]
pub(super) fn are_near(a: &BodyState, b: &BodyState) -> bool {
    if !a.collider.is_plane() {
        return a.fat.overlaps(&b.fat);
    }
    let up = a.frame.axes.0[1];
    let lowest = b.fat.corner(up.0.map(Fx::is_negative));
    a.frame.axes.inner_of_far(lowest - a.position).y <= CONTACT_MARGIN.to_real()
}

/// Sorts in place with no recursion (Shell, with gaps of 3h + 1).
pub(super) fn sort(items: &mut [u32]) {
    let mut gap = 1;
    while gap < items.len() / 3 {
        gap = 3 * gap + 1;
    }
    while gap > 0 {
        for start in gap..items.len() {
            let mut i = start;
            while i >= gap && items[i - gap] > items[i] {
                items.swap(i - gap, i);
                i -= gap;
            }
        }
        gap /= 3;
    }
}

impl Store<'_> {
    pub(super) fn find_pairs(&mut self, report: &mut StepReport) {
        let words = self.header.body_words();
        self.refitted[..words].copy_from_slice(&self.moved[..words]);
        let mut moved = Cursor::over(self.header.bodies);
        while let Some(index) = moved.next(self.moved).map(BodyIx) {
            // A body that found the pool full stays in the set, and tries again in the next step.
            match self.pair_up(index) {
                Some(()) => {
                    self.moved.remove(index.0);
                    self.bodies[index].set(Trait::PlacedAsleep, false);
                }
                None => report.flags |= Flags::PAIRS_FULL,
            }
        }
        report.pairs = self.header.pairs.live;
    }

    /// Adds the pairs that a body lacks, in the order of the other bodies. `None` if the pool fills.
    fn pair_up(&mut self, index: BodyIx) -> Option<()> {
        let (body, list) = (&self.bodies[index], core::mem::take(&mut self.list));
        // What it has a pair with already is marked, and noted from the far end of the list. So is the body itself.
        let (mut count, mut known, mut pairs) = (0, list.len(), PairsOf::new(index, self.bodies));
        let others =
            core::iter::from_fn(|| Some(self.pairs[pairs.next(self.pairs)?].other_than(index)));
        for other in others.chain([index]) {
            known -= 1;
            list[known] = other.0;
            self.marks.insert(other.0);
        }
        for moving in [true, false] {
            if moving || !body.is_static() {
                Tree::new(self.nodes, &mut self.header.trees, moving).query(&body.fat, |other| {
                    if !self.marks.has(other)
                        && are_near_either_way(body, &self.bodies[BodyIx(other)])
                    {
                        list[count] = other;
                        count += 1;
                    }
                });
            }
        }
        for &other in &list[known..] {
            self.marks.remove(other);
        }
        sort(&mut list[..count]);
        let added = list[..count].iter().try_for_each(|&other| {
            let both = [index, BodyIx(other)];
            match self.view().may_meet(both, PairRule::Filtered) {
                true => self.add_pair(both).map(drop),
                false => Some(()),
            }
        });
        self.list = list;
        added
    }

    /// `None` if the pool is full.
    pub(super) fn add_pair(&mut self, both: [BodyIx; 2]) -> Option<PairIx> {
        let index = PairIx(self.header.pairs.take(self.pairs)?);
        let bodies = in_order(both, self.bodies);
        let next = bodies.map(|body| PairIx(self.bodies[body].first_pair));
        self.pairs[index] = Pair {
            bodies,
            next,
            previous: [PairIx::NONE; 2],
            first_contact: ContactIx::NONE,
            ..Pair::zeroed()
        };
        for (body, next) in bodies.into_iter().zip(next) {
            if let Some(next) = next.some() {
                let side = self.pairs[next].side_of(body);
                self.pairs[next].previous[side] = index;
            }
            self.bodies[body].first_pair = index.0;
            self.bodies[body].pairs += 1;
        }
        self.review_pair(index);
        Some(index)
    }

    /// Brings what a pair knows of its bodies up to date, and has the next step collide it anew.
    pub(super) fn review_pair(&mut self, index: PairIx) {
        self.drop_contacts(index);
        let both = self.pairs[index].bodies;
        let either = |which| both.iter().any(|&body| self.bodies[body].is(which));
        let (senses, quiet) = (either(Trait::Sensor), either(Trait::PlacedAsleep));
        let reports = either(Trait::ReportsContacts) && !senses;
        let pair = &self.pairs[index];
        if (senses, reports) != (pair.is(Mark::Senses), pair.is(Mark::Reports)) {
            self.end_touch(index);
        }
        let pair = &mut self.pairs[index];
        pair.set(Mark::Senses, senses);
        pair.set(Mark::Reports, reports);
        pair.set(Mark::Quiet, quiet);
        (pair.status, pair.prop) = (Pair::NEW, 0);
        if in_order(both, self.bodies) != both {
            pair.bodies.swap(0, 1);
            pair.next.swap(0, 1);
            pair.previous.swap(0, 1);
            pair.set(Mark::SecondSenses, !pair.is(Mark::SecondSenses));
        }
        self.active.insert(index.0);
    }

    pub(super) fn remove_pair(&mut self, index: PairIx) {
        self.end_touch(index);
        self.drop_contacts(index);
        let pair = self.pairs[index];
        for (side, body) in pair.bodies.into_iter().enumerate() {
            let (previous, next) = (pair.previous[side], pair.next[side]);
            if let Some(next) = next.some() {
                let side = self.pairs[next].side_of(body);
                self.pairs[next].previous[side] = previous;
            }
            if let Some(previous) = previous.some() {
                let side = self.pairs[previous].side_of(body);
                self.pairs[previous].next[side] = next;
            } else {
                self.bodies[body].first_pair = next.0;
            }
            self.bodies[body].pairs -= 1;
        }
        self.active.remove(index.0);
        self.header.pairs.release(self.pairs, index.0);
    }

    /// Wakes what a pair's contacts hold up, before they go.
    pub(super) fn wake_touching(&mut self, index: PairIx) {
        if self.pairs[index].touches() {
            for body in self.pairs[index].bodies {
                if !self.bodies[body].is(Trait::PlacedAsleep) {
                    self.disturb(body);
                }
            }
        }
    }

    /// Removes a body's pairs, and wakes what it touched.
    pub(super) fn part_from_neighbours(&mut self, index: BodyIx) {
        let mut pairs = PairsOf::new(index, self.bodies);
        while let Some(pair) = pairs.next(self.pairs) {
            self.wake_touching(pair);
            self.remove_pair(pair);
        }
    }
}

/// The pair of two bodies, if they are one.
#[inline]
pub(super) fn find_pair(both: [BodyIx; 2], bodies: &[BodyState], pairs: &[Pair]) -> Option<PairIx> {
    // The ground has thousands of pairs, so the shorter list is searched.
    let own = usize::from(bodies[both[1]].pairs < bodies[both[0]].pairs);
    let mut list = PairsOf::new(both[own], bodies);
    core::iter::from_fn(|| list.next(pairs))
        .find(|&pair| pairs[pair].other_than(both[own]) == both[1 - own])
}

pub(super) fn in_order([first, second]: [BodyIx; 2], bodies: &[BodyState]) -> [BodyIx; 2] {
    let (low, high) = (first.min(second), first.max(second));
    if bodies[high].collider.precedes(bodies[low].collider) {
        [high, low]
    } else {
        [low, high]
    }
}

#[inline]
fn are_near_either_way(a: &BodyState, b: &BodyState) -> bool {
    let [a, b] = if b.collider.is_plane() {
        [b, a]
    } else {
        [a, b]
    };
    are_near(a, b)
}
