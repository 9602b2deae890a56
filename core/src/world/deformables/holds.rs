//! Brings a web's anchors and links up to date with what they are tied to.

use super::arena::{Bench, Shelf};
use crate::dynamics::{BodyIx, BodyState};
use crate::math::{Scaled, V3};
use crate::slots::BitSet;
use crate::soft::Entry;
use crate::soft::swarm::Grip;
use crate::soft::tuning::HEAVY_BODY;
use crate::soft::web::{Brush, Hold, Tie, Tied, WebMut, WebRef, WebWork};
use crate::world::store::{Store, View};
use crate::{BodyId, DeformableId, Real, Vec3, real};

/// A web that hangs from one body alone goes with it if it jumps farther than this between steps, in metres.
const JUMP: Real = real!(0.1);

impl<'a> View<'a> {
    /// `None` for a link, or if the body has gone.
    pub(super) fn anchored(&self, tie: &Tie) -> Option<(BodyIx, &'a BodyState)> {
        let index = self.find_body(BodyId::from_bits(tie.target)).ok()?;
        (tie.kind != Tied::NODE).then(|| (index, &self.bodies[index]))
    }

    pub(super) fn anchor_point(&self, tie: &Tie) -> Option<Vec3> {
        Some(self.anchored(tie)?.1.pose().transform(tie.point))
    }
}

impl<'a> Shelf<'a> {
    /// `None` for an anchor, or if the other web has gone.
    pub(super) fn linked(&self, tie: &Tie) -> Option<&'a Entry> {
        self.find(DeformableId::from_bits(tie.target))
            .ok()
            .filter(|_| tie.kind == Tied::NODE)
    }
}

impl Store<'_> {
    /// Drops the ties to what has gone, and follows a body that has changed its kind or jumped.
    pub(super) fn review_ties(&self, bench: &mut Bench<'_>, entry: &Entry) {
        let (view, entries) = (
            self.view(),
            Shelf {
                entries: bench.entries,
                things: &[],
            },
        );
        let mut web = WebMut::new(bench.words(entry));
        web.retain_ties(&|tie| view.anchored(tie).is_some() || entries.linked(tie).is_some());
        let ties = &mut web.ties[..web.head.ties as usize];
        for tie in ties.iter_mut() {
            if let Some((_, body)) = view.anchored(tie) {
                let kind = if body.is_dynamic() {
                    Tied::LOAD
                } else {
                    Tied::DRIVER
                };
                let is_heavy = (Scaled::from(body.mass) >= web.head.mass * HEAVY_BODY).into();
                web.head.is_reheld |= u8::from((tie.kind, tie.is_heavy) != (kind, is_heavy));
                (tie.kind, tie.is_heavy) = (kind, is_heavy);
            }
        }
        if let Some((first, point)) = ties
            .first()
            .and_then(|tie| Some((tie, view.anchor_point(tie)?)))
        {
            let swarm = &mut web.head.swarm;
            let jump = point - swarm.position_of(web.nodes[first.node as usize].place);
            if jump.largest() > JUMP
                && ties
                    .iter()
                    .all(|tie| tie.target == first.target && tie.kind != Tied::NODE)
                && web.nodes.iter().all(|node| node.own_weight.is_positive())
            {
                swarm.origin += jump;
                swarm.wake();
            }
        }
        if web.head.is_reheld != 0 {
            web.rehold();
            web.head.swarm.wake();
        }
    }

    /// Readies the ties of a web that is awake. If it is restless, so are the bodies that it holds.
    pub(super) fn take_holds(&mut self, bench: &mut Bench<'_>, entry: &Entry) {
        let entries = bench.entries;
        let (things, scratch) = bench.all_and_scratch(entry);
        let shelf = Shelf { entries, things };
        let web = WebRef::new(shelf.state(entry));
        let (swarm, work) = (&web.head.swarm, WebWork::new(scratch, &web.head.counts));
        for (tie, hold) in web.ties[..web.head.ties as usize].iter().zip(work.holds) {
            let node = &web.nodes[tie.node as usize];
            if let Some(other) = shelf.linked(tie) {
                let (far, word) = (
                    WebRef::new(shelf.state(other)),
                    Brush::word_of(other.starts.state, tie.other as usize),
                );
                let weight = far.nodes[tie.other as usize]
                    .weight
                    .times(i32::from(far.head.swarm.is_asleep == 0));
                *hold = Hold::on_node([(swarm, node.weight), (&far.head.swarm, weight)], word);
            } else if let Some((index, _)) = self.view().anchored(tie) {
                if tie.kind == Tied::LOAD && swarm.is_restless(&self.header.timing) {
                    self.disturb(index);
                }
                let body = &self.bodies[index];
                let point = body.pose().transform(tie.point);
                let grip = match self.awake.has(index.0) {
                    true => Grip::new(index, body, V3::from_vec3(point - body.position)),
                    false => Grip::STILL,
                };
                *hold = Hold::on_body(swarm.place_of(point), grip, node, swarm, self.bodies);
            }
        }
    }

    /// After the step: puts each anchored node exactly on its body, whatever turned or stopped that.
    pub(super) fn snap_anchors(&self, web: &mut WebMut<'_>) {
        for tie in &web.ties[..web.head.ties as usize] {
            if let Some(point) = self.view().anchor_point(tie) {
                web.nodes[tie.node as usize].place = web.head.swarm.place_of(point);
            }
        }
    }
}
