//! A tree of boxes, kept tight by rotations as leaves come and go (Kopta and others, 2012), within a
//! bound on its height.
//!
//! Its shape only affects speed: callers sort what a query finds.

use bytemuck::{Pod, Zeroable};

use super::Aabb;
use crate::slots::{Slot, Slots, index_type};

/// The most that the heights of two siblings may differ by. Less makes looser boxes. With this, a tree of
/// 2²⁰ leaves is under 50 deep.
const MAX_LEAN: u32 = 3;

/// The forks whose other child a walk has yet to visit.
type Pending = heapless::Vec<NodeIx, 64>;

index_type!(NodeIx for Node);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Node {
    bounds: Aabb,
    parent: NodeIx,
    /// A leaf keeps its item in the first.
    children: [NodeIx; 2],
    /// Zero for a leaf.
    height: u32,
}

impl Slot for Node {
    fn free_link(&mut self) -> &mut u32 {
        &mut self.parent.0
    }
}

/// Two trees that share one pool of nodes: one of things that move, and one of things that do not.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TreeState {
    slots: Slots,
    roots: [NodeIx; 2],
}

impl TreeState {
    pub fn empty() -> Self {
        Self {
            slots: Slots::zeroed(),
            roots: [NodeIx::NONE; 2],
        }
    }

    /// The nodes that a snapshot must hold.
    pub fn used_nodes(&self) -> u32 {
        self.slots.reached
    }
}

/// Steers a walk.
pub(crate) trait Search {
    /// Whether a visit may make it lose interest in a box that it would have entered.
    const NARROWS: bool;

    fn enters(&self, bounds: &Aabb) -> bool;
    fn visit(&mut self, item: u32);

    #[inline]
    fn prefers_second(&self, _first: &Aabb, _second: &Aabb) -> bool {
        false
    }
}

impl TreeState {
    /// Visits the items of one tree whose boxes, and their ancestors', the search enters.
    #[inline]
    pub fn walk(&self, nodes: &[Node], moving: bool, search: &mut impl Search) {
        walk(nodes, self.roots[usize::from(moving)], search);
    }

    /// Visits each box of the tree of things that move that overlaps `reach`, with its height.
    pub fn boxes(&self, nodes: &[Node], reach: &Aabb, visit: &mut dyn FnMut(&Aabb, u32)) {
        let mut pending = Pending::new();
        pending.extend(self.roots[1].some());
        while let Some(node) = pending.pop().map(|index| &nodes[index]) {
            if node.bounds.overlaps(reach) {
                visit(&node.bounds, node.height);
                pending.extend(node.children.into_iter().filter(|_| node.height > 0));
            }
        }
    }
}

#[inline]
fn walk<S: Search>(nodes: &[Node], root: NodeIx, search: &mut S) {
    let mut pending = Pending::new();
    pending.extend(root.some());
    while let Some(index) = pending.pop() {
        let mut node = &nodes[index];
        if (S::NARROWS || index == root) && !search.enters(&node.bounds) {
            continue;
        }
        loop {
            if node.height == 0 {
                search.visit(node.children[0].0);
                break;
            }
            let (first, second) = (&nodes[node.children[0]], &nodes[node.children[1]]);
            node = match [search.enters(&first.bounds), search.enters(&second.bounds)] {
                [false, false] => break,
                [true, false] => first,
                [false, true] => second,
                [true, true] => {
                    let is_second = search.prefers_second(&first.bounds, &second.bounds);
                    let pushed = pending.push(node.children[usize::from(!is_second)]);
                    debug_assert!(pushed.is_ok(), "the lean bounds the depth");
                    if is_second { second } else { first }
                }
            };
        }
    }
}

/// Finds all that overlap a box.
struct Overlapping<'a, F>(&'a Aabb, F);

impl<F: FnMut(u32)> Search for Overlapping<'_, F> {
    const NARROWS: bool = false;

    #[inline]
    fn enters(&self, bounds: &Aabb) -> bool {
        self.0.overlaps(bounds)
    }

    #[inline]
    fn visit(&mut self, item: u32) {
        self.1(item);
    }
}

/// One of the two trees. `nodes` has room for two nodes a leaf.
pub(crate) struct Tree<'a> {
    nodes: &'a mut [Node],
    slots: &'a mut Slots,
    root: &'a mut NodeIx,
}

impl<'a> Tree<'a> {
    pub fn new(nodes: &'a mut [Node], state: &'a mut TreeState, moving: bool) -> Self {
        Self {
            nodes,
            slots: &mut state.slots,
            root: &mut state.roots[usize::from(moving)],
        }
    }

    /// Returns the item's leaf.
    pub fn insert(&mut self, bounds: Aabb, item: u32) -> NodeIx {
        let leaf = self.add(Node {
            bounds,
            parent: NodeIx::NONE,
            children: [NodeIx(item), NodeIx::NONE],
            height: 0,
        });
        let Some(root) = self.root.some() else {
            *self.root = leaf;
            return leaf;
        };
        let sibling = self.best_sibling(root, &bounds);
        let above = self.nodes[sibling].parent;
        let fork = self.add(Node {
            bounds,
            parent: above,
            children: [sibling, leaf],
            // No fork has this height, so mending goes on past it.
            height: 0,
        });
        self.replace(above, sibling, fork);
        self.nodes[sibling].parent = fork;
        self.nodes[leaf].parent = fork;
        self.mend_upward(fork, true);
        leaf
    }

    /// Gives a leaf another box, and returns the item's leaf. One that stays near its sibling keeps its place, and
    /// rotations do the rest.
    pub fn shift(&mut self, leaf: NodeIx, bounds: Aabb) -> NodeIx {
        let Node {
            parent,
            children: [item, _],
            ..
        } = self.nodes[leaf];
        if let Some(parent) = parent.some() {
            let children = self.nodes[parent].children;
            let sibling = &self.nodes[children[usize::from(children[0] == leaf)]].bounds;
            if sibling.union(&bounds).girth() <= sibling.girth() + bounds.girth() {
                self.nodes[leaf].bounds = bounds;
                self.mend_upward(parent, true);
                return leaf;
            }
        }
        self.remove(leaf);
        self.insert(bounds, item.0)
    }

    pub fn remove(&mut self, leaf: NodeIx) {
        let fork = self.nodes[leaf].parent;
        self.slots.release(self.nodes, leaf.0);
        let Some(fork) = fork.some() else {
            *self.root = NodeIx::NONE;
            return;
        };
        let Node {
            parent: above,
            children,
            ..
        } = self.nodes[fork];
        self.replace(above, fork, children[usize::from(children[0] == leaf)]);
        self.slots.release(self.nodes, fork.0);
        self.mend_upward(above, false);
    }

    /// Calls `found` with each item whose box overlaps `bounds`.
    pub fn query(&self, bounds: &Aabb, found: impl FnMut(u32)) {
        walk(self.nodes, *self.root, &mut Overlapping(bounds, found));
    }

    fn add(&mut self, node: Node) -> NodeIx {
        let index = self.slots.take(self.nodes);
        debug_assert!(index.is_some(), "there are two nodes for each leaf");
        let index = NodeIx(index.unwrap_or(0));
        self.nodes[index] = node;
        index
    }

    /// Descends to the leaf whose box, and whose ancestors' boxes, grow least.
    fn best_sibling(&self, mut index: NodeIx, bounds: &Aabb) -> NodeIx {
        while self.nodes[index].height > 0 {
            let cost = |child: NodeIx| {
                let own = &self.nodes[child].bounds;
                // Growth counts most. Between boxes that need not grow, the smaller wins.
                4 * own.union(bounds).girth() - 3 * own.girth()
            };
            let [first, second] = self.nodes[index].children;
            index = if cost(second) < cost(first) {
                second
            } else {
                first
            };
        }
        index
    }

    /// Puts `new` where `old` was under `parent`, or at the root.
    fn replace(&mut self, parent: NodeIx, old: NodeIx, new: NodeIx) {
        self.nodes[new].parent = parent;
        match parent.some() {
            Some(parent) => {
                let children = &mut self.nodes[parent].children;
                children[usize::from(children[1] == old)] = new;
            }
            None => *self.root = new,
        }
    }

    /// Stops at the first node that comes out as it was.
    fn mend_upward(&mut self, mut next: NodeIx, tighten: bool) {
        while let Some(index) = next.some() {
            let before = self.nodes[index];
            self.rotate(index, tighten);
            self.refit(index);
            let after = &self.nodes[index];
            if after.height == before.height && after.bounds == before.bounds {
                return;
            }
            next = after.parent;
        }
    }

    fn refit(&mut self, index: NodeIx) {
        let [first, second] = self.nodes[index].children.map(|child| &self.nodes[child]);
        let (bounds, height) = (
            first.bounds.union(&second.bounds),
            first.height.max(second.height) + 1,
        );
        (self.nodes[index].bounds, self.nodes[index].height) = (bounds, height);
    }

    /// Swaps a child with a child of its sibling, if the node leans too far or that shrinks the sibling.
    fn rotate(&mut self, index: NodeIx, tighten: bool) {
        let height = |node: NodeIx| self.nodes[node].height;
        let [first, second] = self.nodes[index].children;
        let mut best = (0, None);
        for [sinking, fork] in [[first, second], [second, first]] {
            let must = height(fork) > height(sinking) + MAX_LEAN;
            if height(fork) == 0 || !(must || tighten) {
                continue;
            }
            let [left, right] = self.nodes[fork].children;
            for [rising, staying] in [[left, right], [right, left]] {
                let change = if must && height(rising) >= height(staying) {
                    i64::MIN
                } else {
                    let joined = height(sinking).max(height(staying)) + 1;
                    let lean = height(sinking).abs_diff(height(staying));
                    if lean.max(joined.abs_diff(height(rising))) > MAX_LEAN {
                        continue;
                    }
                    let bounds = self.nodes[sinking]
                        .bounds
                        .union(&self.nodes[staying].bounds);
                    bounds.girth() - self.nodes[fork].bounds.girth()
                };
                if change < best.0 {
                    best = (change, Some([sinking, fork, rising]));
                }
            }
        }
        if let Some([sinking, fork, rising]) = best.1 {
            self.replace(index, sinking, rising);
            self.replace(fork, rising, sinking);
            self.refit(fork);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;
    use crate::{Real, Rng, Vec3, vec3};

    fn cube_at(corner: Vec3) -> Aabb {
        Aabb::new(corner, corner + vec3!(3, 3, 3))
    }

    #[test]
    fn queries_match_a_search_of_every_box_as_leaves_come_and_go() {
        let (mut nodes, mut state) = ([Node::zeroed(); 512], TreeState::empty());
        let mut tree = Tree::new(&mut nodes, &mut state, true);
        let mut leaves = [None; 256];
        let mut rng = Rng::new(3);
        for _ in 0..5000 {
            let item = rng.below(256);
            let bounds = cube_at([(); 3].map(|()| rng.between(Real::ZERO, 20.into())).into());
            let slot = &mut leaves[item as usize];
            match slot.take() {
                Some((leaf, _)) if rng.below(2) == 0 => {
                    *slot = Some((tree.shift(leaf, bounds), bounds))
                }
                Some((leaf, _)) => tree.remove(leaf),
                None => *slot = Some((tree.insert(bounds, item), bounds)),
            }
            let mut found = Vec::new();
            tree.query(&bounds, |item| found.push(item));
            found.sort_unstable();
            let overlaps = |&item: &u32| {
                leaves[item as usize].is_some_and(|(_, other)| bounds.overlaps(&other))
            };
            assert_eq!(found, (0..256).filter(overlaps).collect::<Vec<_>>());
        }
    }

    #[test]
    fn boxes_in_a_row_in_a_heap_or_one_inside_another_make_a_shallow_tree() {
        let arrangements: [fn(Real) -> Aabb; 3] = [
            |item| cube_at(Vec3::X * (item * 4)),
            |_| cube_at(Vec3::ZERO),
            |item| Aabb::new(Vec3::ZERO, vec3!(1, 1, 1) * (item * item)),
        ];
        for bounds_of in arrangements {
            let (mut nodes, mut state) = (std::vec![Node::zeroed(); 2048], TreeState::empty());
            let mut tree = Tree::new(&mut nodes, &mut state, false);
            for item in 0..1024 {
                tree.insert(bounds_of(Real::from_num(item)), item);
            }
            assert!(tree.nodes[*tree.root].height <= 22);
        }
    }
}
