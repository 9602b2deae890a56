//! A tree of boxes over the triangles of a mesh or the children of a compound.
//!
//! Nodes lie in depth-first order, and each names the one after its subtree, so a walk needs no stack.
//! Splits are chosen by the surface area heuristic, in bins (Wald, 2007). The tree is part of the
//! geometry's bytes, so its order is the same on every target.

use core::ops::{ControlFlow, Range};

use bytemuck::{Pod, Zeroable};
use heapless::Vec;

use super::bytes::{read, require, write};
use crate::math::per_axis;
use crate::{Error, Real, Vec3};

/// Boxes are on a grid of 0.12 mm, which reaches 262 km.
const DROPPED_BITS: u32 = 19;
const LEAF_ITEMS: u32 = 4;
const BINS: usize = 12;
const MAX_DEPTH: usize = 48;
/// From this depth on, items are split in half by count, which ends within the greatest depth.
const FORCED_DEPTH: usize = 24;

/// A box along the axes of a shape's frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GridBox {
    low: [i32; 3],
    high: [i32; 3],
}

impl GridBox {
    const NOTHING: Self = Self {
        low: [i32::MAX; 3],
        high: [i32::MIN; 3],
    };

    /// One that holds both corners, or as much of that as is on the grid.
    #[inline]
    pub fn new([low, high]: [Vec3; 2]) -> Self {
        let below = |part: Real| {
            (part.to_bits() >> DROPPED_BITS).clamp(i32::MIN.into(), (i32::MAX - 1).into()) as i32
        };
        Self {
            low: low.to_array().map(below),
            high: high.to_array().map(|part| below(part) + 1),
        }
    }

    /// Its low and high corners.
    #[inline]
    pub fn corners(&self) -> [Vec3; 2] {
        [self.low, self.high].map(|corner| {
            corner
                .map(|part| Real::from_bits(i64::from(part) << DROPPED_BITS))
                .into()
        })
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..3).fold(true, |all, i| {
            all & (self.low[i] <= other.high[i]) & (other.low[i] <= self.high[i])
        })
    }

    fn union(&self, other: &Self) -> Self {
        Self {
            low: per_axis!(i => self.low[i].min(other.low[i])),
            high: per_axis!(i => self.high[i].max(other.high[i])),
        }
    }

    fn middle(&self) -> [i32; 3] {
        per_axis!(i => self.low[i].midpoint(self.high[i]))
    }

    fn size(&self) -> [u32; 3] {
        per_axis!(i => self.high[i].abs_diff(self.low[i]))
    }

    /// Half of its area, with its edges shifted right to fit 16 bits.
    fn area(&self, shift: u32) -> u64 {
        let [x, y, z] = self.size().map(|edge| u64::from(edge >> shift) + 1);
        x * y + y * z + z * x
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Node {
    bounds: GridBox,
    /// The node after its subtree. For a leaf that is the next one.
    after: u32,
    /// Where its items start in the order. They end where those of `after` start.
    first: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Bvh<'a> {
    /// The number of each item, leaf by leaf.
    order: &'a [u8],
    nodes: &'a [u8],
}

impl<'a> Bvh<'a> {
    pub const fn bytes_for(items: usize, nodes: usize) -> usize {
        items
            .saturating_mul(size_of::<u32>())
            .saturating_add(nodes.saturating_mul(size_of::<Node>()))
    }

    /// The most that a tree can take.
    pub const fn most_bytes(items: usize) -> usize {
        Self::bytes_for(items, items.saturating_mul(2))
    }

    /// `bytes` end where the tree does.
    #[inline]
    pub(super) fn new(bytes: &'a [u8], items: u32) -> Self {
        let (order, nodes) = bytes.split_at(items as usize * size_of::<u32>());
        Self { order, nodes }
    }

    #[inline]
    fn node_count(&self) -> u32 {
        (self.nodes.len() / size_of::<Node>()) as u32
    }

    #[inline]
    fn item_count(&self) -> u32 {
        (self.order.len() / size_of::<u32>()) as u32
    }

    #[inline]
    fn node(&self, index: u32) -> Node {
        read(self.nodes, index)
    }

    #[inline]
    fn places(&self, node: &Node) -> Range<u32> {
        let is_last = node.after == self.node_count();
        node.first..if is_last {
            self.item_count()
        } else {
            self.node(node.after).first
        }
    }

    #[inline]
    fn items(&self, node: &Node) -> impl Iterator<Item = u32> {
        self.places(node).map(|place| read(self.order, place))
    }

    /// Visits the items of every leaf that can be reached through boxes that `enter` accepts.
    #[inline]
    pub fn walk(
        &self,
        mut enter: impl FnMut(&GridBox) -> bool,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut index = 0;
        while index < self.node_count() {
            let node = self.node(index);
            if !enter(&node.bounds) {
                index = node.after;
                continue;
            }
            index += 1;
            if node.after == index {
                self.items(&node).try_for_each(&mut visit)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Walks into the child with the lower `key` first, and never into a box that has none. `visit`
    /// returns the greatest key that is still of interest.
    pub fn walk_nearest<K: Ord + Copy>(
        &self,
        mut key: impl FnMut(&GridBox) -> Option<K>,
        mut visit: impl FnMut(u32) -> Option<K>,
    ) {
        let mut waiting: Vec<(K, u32), { MAX_DEPTH + 1 }> = Vec::new();
        let mut keyed = |index: u32| Some((key(&self.node(index).bounds)?, index));
        waiting.extend(keyed(0));
        let mut limit = None;
        while let Some((least, index)) = waiting.pop() {
            if limit.is_some_and(|limit| least > limit) {
                continue;
            }
            let node = self.node(index);
            if node.after == index + 1 {
                self.items(&node).for_each(|item| limit = visit(item));
            } else {
                let (left, right) = (keyed(index + 1), keyed(self.node(index + 1).after));
                waiting.extend(left.max(right).into_iter().chain(left.min(right)));
            }
        }
    }

    /// The box that a node must have, given those of its children.
    fn fitted(&self, index: u32, bounds_of: &dyn Fn(u32) -> GridBox) -> GridBox {
        let node = self.node(index);
        if node.after == index + 1 {
            self.items(&node)
                .fold(GridBox::NOTHING, |all, item| all.union(&bounds_of(item)))
        } else {
            let left = self.node(index + 1);
            left.bounds.union(&self.node(left.after).bounds)
        }
    }

    pub(super) fn check(&self, bounds_of: &dyn Fn(u32) -> GridBox) -> Result<(), Error> {
        let (count, items) = (self.node_count(), self.item_count());
        require(
            count > 0 && self.node(0).after == count && self.node(0).first == 0,
            "tree",
        )?;
        require(
            (0..items).all(|place| read::<u32>(self.order, place) < items),
            "tree",
        )?;
        let mut ends: Vec<u32, MAX_DEPTH> = Vec::new();
        for index in 0..count {
            let node = self.node(index);
            while ends.last() == Some(&index) {
                ends.pop();
            }
            require(index < node.after && node.after <= count, "tree")?;
            require(
                !self.places(&node).is_empty() && self.places(&node).end <= items,
                "tree",
            )?;
            if node.after > index + 1 {
                let left = self.node(index + 1);
                let has_two = left.after < node.after && self.node(left.after).after == node.after;
                require(
                    has_two && left.first == node.first && ends.push(node.after).is_ok(),
                    "tree",
                )?;
            }
        }
        require(
            (0..count).all(|index| self.node(index).bounds == self.fitted(index, bounds_of)),
            "tree",
        )
    }
}

/// Brings the boxes up to date after items have moved.
pub(super) fn refit(bytes: &mut [u8], items: u32, bounds_of: &dyn Fn(u32) -> GridBox) {
    for index in (0..Bvh::new(bytes, items).node_count()).rev() {
        let tree = Bvh::new(bytes, items);
        let node = Node {
            bounds: tree.fitted(index, bounds_of),
            ..tree.node(index)
        };
        write(
            &mut bytes[Bvh::bytes_for(items as usize, 0)..],
            index,
            &node,
        );
    }
}

/// Builds a tree in [`Bvh::most_bytes`], and returns how many nodes it has. There is at least one item.
pub(super) fn build(out: &mut [u8], items: u32, bounds_of: &dyn Fn(u32) -> GridBox) -> u32 {
    let (order, nodes) = out.split_at_mut(Bvh::bytes_for(items as usize, 0));
    (0..items).for_each(|item| write(order, item, &item));
    // The nodes above the one in hand, each with the end of its items.
    let mut above: Vec<(u32, u32), MAX_DEPTH> = Vec::new();
    let (mut count, mut places) = (0, 0..items);
    while !places.is_empty() {
        let node = Node {
            bounds: GridBox::NOTHING,
            after: count + 1,
            first: places.start,
        };
        write(nodes, count, &node);
        count += 1;
        if places.end - places.start > LEAF_ITEMS && above.push((count - 1, places.end)).is_ok() {
            let chosen =
                (above.len() < FORCED_DEPTH).then(|| split(order, places.clone(), bounds_of));
            places.end = chosen
                .flatten()
                .unwrap_or(places.start.midpoint(places.end));
            continue;
        }
        places.start = places.end;
        while let Some(&(index, end)) = above.last() {
            if end > places.start {
                places.end = end;
                break;
            }
            write(
                nodes,
                index,
                &Node {
                    after: count,
                    ..read(nodes, index)
                },
            );
            above.pop();
        }
    }
    refit(
        &mut out[..Bvh::bytes_for(items as usize, count as usize)],
        items,
        bounds_of,
    );
    count
}

/// Parts some of the order in two, and returns where. `None` if all the items have one middle.
fn split(order: &mut [u8], places: Range<u32>, bounds_of: &dyn Fn(u32) -> GridBox) -> Option<u32> {
    let boxes = || places.clone().map(|place| bounds_of(read(order, place)));
    let middles = boxes().fold(GridBox::NOTHING, |all, item| {
        all.union(&GridBox {
            low: item.middle(),
            high: item.middle(),
        })
    });
    let spread = middles.size();
    let axis = (0..3).max_by_key(|&axis| spread[axis])?;
    let bin_of = |item: &GridBox| {
        let along = u64::from(item.middle()[axis].abs_diff(middles.low[axis]));
        (along * BINS as u64 / (u64::from(spread[axis]) + 1)) as usize
    };
    let mut bins = [(GridBox::NOTHING, 0); BINS];
    for item in boxes() {
        let (bounds, count) = &mut bins[bin_of(&item)];
        (*bounds, *count) = (bounds.union(&item), *count + 1);
    }
    let sum = |bins: &[(GridBox, u64)]| {
        bins.iter().fold((GridBox::NOTHING, 0), |all, bin| {
            (all.0.union(&bin.0), all.1 + bin.1)
        })
    };
    let shift = 16_u32.saturating_sub(sum(&bins).0.size().into_iter().max()?.leading_zeros());
    let cost = |cut: usize| {
        let (left, right) = (sum(&bins[..cut]), sum(&bins[cut..]));
        (left.1 > 0 && right.1 > 0).then(|| {
            (
                left.0.area(shift) * left.1 + right.0.area(shift) * right.1,
                cut,
            )
        })
    };
    let (_, cut) = (1..BINS).filter_map(cost).min()?;
    let mut middle = places.start;
    for place in places {
        let item: u32 = read(order, place);
        if bin_of(&bounds_of(item)) < cut {
            write(order, place, &read::<u32>(order, middle));
            write(order, middle, &item);
            middle += 1;
        }
    }
    Some(middle)
}
