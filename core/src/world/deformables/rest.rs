//! Sleep, for webs and fluids.
//!
//! One that has moved lately is *restless*, and keeps the bodies that it touches awake. One that has not is still
//! simulated while anything near it is awake, to hold that up. Else it sleeps, until anything around it changes.

use bytemuck::bytes_of;
use xxhash_rust::xxh64::{Xxh64, xxh64};

use super::arena::{Bench, Shelf};
use crate::dynamics::BodyIx;
use crate::features::{FLUIDS, WEBS};
use crate::math::V3;
use crate::slots::{BitSet, Cursor};
use crate::soft::fluid::FluidMut;
use crate::soft::swarm::Swarm;
use crate::soft::web::{Tie, WebMut, WebRef};
use crate::soft::{Entry, Kind};
use crate::world::store::Store;

fn ties_of<'a>(shelf: &Shelf<'a>, entry: &Entry) -> &'a [Tie] {
    match entry.kind {
        Kind::WEB if WEBS => {
            let web = WebRef::new(shelf.state(entry));
            &web.ties[..web.head.ties as usize]
        }
        _ => &[],
    }
}

type Visit<'a> = dyn FnMut(BodyIx) + 'a;

impl Store<'_> {
    /// Visits the bodies that a thing may reach, and those that it is anchored to.
    fn bodies_around(&self, swarm: &Swarm, ties: &[Tie], visit: &mut dyn FnMut(BodyIx)) {
        let view = self.view();
        view.bodies_in(&swarm.reach(&self.header.timing), swarm.filter, visit);
        ties.iter()
            .filter_map(|tie| view.anchored(tie))
            .for_each(|(index, _)| visit(index));
    }

    /// Whether two webs may touch, or are linked.
    fn are_neighbours(&self, shelf: &Shelf<'_>, [a, b]: [&Entry; 2]) -> bool {
        let links = |from: &Entry, to: &Entry| {
            ties_of(shelf, from).iter().any(|tie| {
                shelf
                    .linked(tie)
                    .is_some_and(|other| core::ptr::eq(other, to))
            })
        };
        let reach = |entry: &Entry| {
            shelf
                .swarm(entry)
                .map(|swarm| swarm.reach(&self.header.timing))
        };
        (a.kind, b.kind) == (Kind::WEB, Kind::WEB)
            && (reach(a).zip(reach(b)).is_some_and(|(a, b)| a.overlaps(&b))
                || links(a, b)
                || links(b, a))
    }

    /// A hash of all that a thing at rest depends on. `None` if any of that is on the move.
    fn surroundings(&self, shelf: &Shelf<'_>, entry: &Entry, swarm: &Swarm) -> Option<u64> {
        let (mut sum, mut is_stirred) = (xxh64(bytes_of(&self.header.gravity), 0), false);
        self.bodies_around(swarm, ties_of(shelf, entry), &mut |index| {
            let (body, mut hasher) = (&self.bodies[index], Xxh64::new(index.0.into()));
            let content = body
                .collider
                .geometry()
                .map_or(0, |id| self.shapes().content_hash(id));
            let parts = [
                bytes_of(&body.position),
                bytes_of(&body.rotation),
                bytes_of(&body.collider),
            ];
            parts
                .into_iter()
                .chain([bytes_of(&body.finish), bytes_of(&content)])
                .for_each(|part| hasher.update(part));
            sum = sum.wrapping_add(hasher.digest());
            is_stirred |= self.awake.has(index.0);
        });
        let is_restless = |other: &Entry| {
            shelf
                .swarm(other)
                .is_some_and(|swarm| swarm.is_restless(&self.header.timing))
        };
        is_stirred |= shelf
            .entries
            .iter()
            .any(|other| is_restless(other) && self.are_neighbours(shelf, [entry, other]));
        let fields = self.header.forces.slots.used(self.force_fields);
        (!is_stirred).then(|| xxh64(bytemuck::must_cast_slice(fields), sum))
    }

    pub(super) fn sleep_or_wake(&self, bench: &mut Bench<'_>, entry: &Entry) {
        let (shelf, timing) = (bench.shelf(), &self.header.timing);
        let Some(swarm) = shelf
            .swarm(entry)
            .filter(|swarm| !swarm.is_restless(timing))
        else {
            return;
        };
        let (now, was_asleep) = (
            self.surroundings(&shelf, entry, swarm),
            swarm.is_asleep != 0,
        );
        let Some(swarm) = bench.swarm(entry) else {
            return;
        };
        match now {
            None => swarm.is_asleep = 0,
            Some(now) if was_asleep && now != swarm.surroundings => swarm.wake(),
            Some(_) if was_asleep => {}
            Some(_) => self.put_to_sleep(bench, entry),
        }
    }

    fn put_to_sleep(&self, bench: &mut Bench<'_>, entry: &Entry) {
        let nodes = match entry.kind {
            Kind::WEB if WEBS => WebMut::new(bench.words(entry)).nodes,
            Kind::FLUID if FLUIDS => FluidMut::new(bench.words(entry)).nodes,
            _ => return,
        };
        nodes.iter_mut().for_each(|node| node.velocity = V3::ZERO);
        if let Some(swarm) = bench.swarm(entry) {
            (swarm.fastest, swarm.is_asleep) = (crate::math::Fx::ZERO, 1);
        }
        // At rest it reaches less far, and that is what the next step will look at.
        let shelf = bench.shelf();
        let now = shelf
            .swarm(entry)
            .and_then(|swarm| self.surroundings(&shelf, entry, swarm));
        if let Some(swarm) = bench.swarm(entry) {
            swarm.surroundings = now.unwrap_or(0);
        }
    }

    /// Wakes the bodies that `list` visits, by rising index.
    pub(super) fn disturb_each(&mut self, list: &dyn Fn(&Self, &mut Visit<'_>)) {
        let around = core::mem::take(&mut self.refitted);
        bytemuck::fill_zeroes(around);
        list(self, &mut |index| around.insert(index.0));
        let mut bodies = Cursor::over(self.header.bodies);
        while let Some(index) = bodies.next(around).map(BodyIx) {
            self.disturb(index);
        }
        self.refitted = around;
    }

    /// Called before a thing goes.
    pub(super) fn wake_around(&mut self, bench: &mut Bench<'_>, entry: &Entry) {
        let shelf = bench.shelf();
        if let Some(swarm) = shelf.swarm(entry) {
            let ties = ties_of(&shelf, entry);
            self.disturb_each(&|world, visit| world.bodies_around(swarm, ties, visit));
        }
        for other in bench.entries {
            if self.are_neighbours(&bench.shelf(), [entry, other])
                && let Some(swarm) = bench.swarm(other)
            {
                swarm.wake();
            }
        }
    }
}
