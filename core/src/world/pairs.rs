//! The first stage of a step: which bodies are near each other.

use bytemuck::{Pod, Zeroable};

use super::store::Store;
use super::{Flags, StepReport};
use crate::collide::{Aabb, Tree};
use crate::dynamics::{BodyIx, BodyState, ContactIx};
use crate::math::{Fx, Length, Point, V3};
use crate::shape::Placed;
use crate::slots::{BitSet, Cursor, Slot, index_type};
use crate::tuning::{CONTACT_MARGIN, FAT_MARGIN};
use crate::{Real, Vec3, real};

/// A box in the tree has room for this many steps of travel.
const STEPS_AHEAD: i32 = 3;
/// It is made again when it is this many times as large as a new one, as after a bullet stops.
const TOO_LOOSE: i64 = 3;

index_type!(PairIx for Pair);

/// Two bodies whose boxes in the tree overlap.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Pair {
    /// In the order that collision wants them.
    pub bodies: [BodyIx; 2],
    /// Its neighbours in each body's list of pairs.
    next: [PairIx; 2],
    previous: [PairIx; 2],
    pub first_contact: ContactIx,
    /// Whether its contacts were complete when the bodies had the `offset` and `turned` below.
    pub is_settled: u32,
    /// The low bits of the vector from the first centre to the second.
    pub offset: V3<24>,
    /// The sum of the bodies' [`BodyState::turned`].
    pub turned: Length,
}

impl Slot for Pair {
    fn free_link(&mut self) -> &mut u32 {
        &mut self.first_contact.0
    }
}

impl Pair {
    #[inline]
    fn side_of(&self, body: BodyIx) -> usize {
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
fn sort(items: &mut [u32]) {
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
        let mut awake = Cursor::over(self.header.bodies);
        while let Some(index) = awake.next(self.awake).map(BodyIx) {
            let [needed, roomy] = self.boxes_around(&self.bodies[index]);
            let fat = &self.bodies[index].fat;
            if !fat.contains(&needed) || fat.girth() > TOO_LOOSE * roomy.girth() {
                self.leave_tree(index);
                self.enter_tree_with(index, roomy);
            }
        }
        let mut moved = Cursor::over(self.header.bodies);
        while let Some(index) = moved.next(self.moved).map(BodyIx) {
            // A body that found the pool full stays in the set, and tries again in the next step.
            match self.pair_up(index) {
                Some(()) => self.moved.remove(index.0),
                None => report.flags |= Flags::PAIRS_FULL,
            }
        }
        report.pairs = self.header.pairs.live;
    }

    /// The box that a body may reach in this step, and one with room for more steps.
    #[inline]
    fn boxes_around(&self, body: &BodyState) -> [Aabb; 2] {
        let Some(shape) = body.collider.convex() else {
            return [self.box_around_ground(body); 2];
        };
        let step = self.header.timing.step;
        let extent = Placed {
            shape,
            centre: V3::ZERO,
            axes: body.frame.axes,
        }
        .extent();
        let extent = extent + V3::splat(CONTACT_MARGIN.half() + body.spin_reach(step));
        let travel = body.velocity.scaled(step);
        let room = if body.is_static() {
            Fx::ZERO
        } else {
            body.frame.radius.over(4).min(FAT_MARGIN)
        };
        [
            Aabb::swept(body.position, extent, travel),
            Aabb::swept(
                body.position,
                extent + Point::splat(room),
                travel.times(STEPS_AHEAD),
            ),
        ]
    }

    fn box_around_ground(&self, body: &BodyState) -> Aabb {
        let Some([low, high]) = self
            .shapes()
            .surface(body.collider)
            .and_then(|surface| surface.bounds())
        else {
            return Aabb::EVERYWHERE;
        };
        let (middle, half) = ((low + high) * real!(0.5), (high - low) * real!(0.5));
        let (middle, half) = (middle.to_array(), half.to_array());
        let axes = body.frame.axes.0.map(V3::to_vec3);
        let extent = (0..3).fold(Vec3::ZERO, |sum, i| sum + axes[i].map(Real::abs) * half[i]);
        let centre = (0..3).fold(body.position, |sum, i| sum + axes[i] * middle[i]);
        Aabb::new(centre - extent, centre + extent)
    }

    pub(super) fn enter_tree(&mut self, index: BodyIx) {
        self.enter_tree_with(index, self.boxes_around(&self.bodies[index])[1]);
    }

    fn enter_tree_with(&mut self, index: BodyIx, fat: Aabb) {
        let leaf = self
            .tree(!self.bodies[index].is_static())
            .insert(fat, index.0);
        (self.bodies[index].fat, self.bodies[index].leaf) = (fat, leaf);
        self.moved.insert(index.0);
    }

    pub(super) fn leave_tree(&mut self, index: BodyIx) {
        let leaf = self.bodies[index].leaf;
        self.tree(!self.bodies[index].is_static()).remove(leaf);
    }

    /// Adds the pairs that a body lacks, in the order of the other bodies. `None` if the pool fills.
    fn pair_up(&mut self, index: BodyIx) -> Option<()> {
        let (bodies, pairs, list) = (&*self.bodies, &*self.pairs, &mut *self.list);
        let body = &bodies[index];
        let mut count = 0;
        for moving in [true, false] {
            if moving || body.is_dynamic() {
                Tree::new(self.nodes, &mut self.header.trees, moving).query(&body.fat, |other| {
                    if needs_pair([index, BodyIx(other)], bodies, pairs) {
                        list[count] = other;
                        count += 1;
                    }
                });
            }
        }
        sort(&mut list[..count]);
        (0..count)
            .try_for_each(|i| self.add_pair(in_order([index, BodyIx(self.list[i])], self.bodies)))
    }

    fn add_pair(&mut self, bodies: [BodyIx; 2]) -> Option<()> {
        let index = PairIx(self.header.pairs.take(self.pairs)?);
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
        self.active.insert(index.0);
        Some(())
    }

    pub(super) fn remove_pair(&mut self, index: PairIx) {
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

    /// Removes a body's pairs, and wakes what it touched.
    pub(super) fn part_from_neighbours(&mut self, index: BodyIx) {
        let mut pairs = PairsOf::new(index, self.bodies);
        while let Some(pair) = pairs.next(self.pairs) {
            if self.pairs[pair].touches() {
                self.disturb(self.pairs[pair].other_than(index));
            }
            self.remove_pair(pair);
        }
    }
}

fn in_order([first, second]: [BodyIx; 2], bodies: &[BodyState]) -> [BodyIx; 2] {
    let (low, high) = (first.min(second), first.max(second));
    if bodies[high].collider.precedes(bodies[low].collider) {
        [high, low]
    } else {
        [low, high]
    }
}

/// Whether two bodies whose boxes overlap can collide, and are not yet a pair.
#[inline]
fn needs_pair(both: [BodyIx; 2], bodies: &[BodyState], pairs: &[Pair]) -> bool {
    let [a, b] = both.map(|index| &bodies[index]);
    if both[0] == both[1]
        || !(a.is_dynamic() || b.is_dynamic())
        || (a.vehicle().is_some() && a.vehicle == b.vehicle)
    {
        return false;
    }
    // The ground has thousands of pairs, so the shorter list is searched.
    let [own, other] = if a.pairs <= b.pairs {
        both
    } else {
        [both[1], both[0]]
    };
    let mut list = PairsOf::new(own, bodies);
    while let Some(pair) = list.next(pairs) {
        if pairs[pair].other_than(own) == other {
            return false;
        }
    }
    if b.collider.is_plane() {
        are_near(b, a)
    } else {
        are_near(a, b)
    }
}
