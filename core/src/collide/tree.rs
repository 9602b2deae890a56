//! A tree of boxes, kept balanced by height as leaves come and go.
//!
//! Its shape only affects speed: callers sort what a query finds. It is walked by parent links, so
//! it needs no stack.

use bytemuck::{Pod, Zeroable};

use super::Aabb;
use crate::slots::{Slot, Slots, index_type};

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

/// Steers a walk. It may narrow what it enters as it goes.
pub(crate) trait Search {
    fn enters(&self, bounds: &Aabb) -> bool;
    /// Whether to visit the second child first.
    fn prefers_second(&self, first: &Aabb, second: &Aabb) -> bool;
    fn visit(&mut self, item: u32);
}

impl TreeState {
    /// Visits the items of one tree whose boxes, and their ancestors', the search enters.
    #[inline]
    pub fn walk(&self, nodes: &[Node], moving: bool, search: &mut impl Search) {
        let Some(mut index) = self.roots[usize::from(moving)].some() else {
            return;
        };
        // A bit for each fork on the way down: whether its other child is still to come. A tree of
        // 2²⁰ leaves that is balanced by height is about 30 deep.
        let mut pending = 0_u64;
        loop {
            let node = &nodes[index];
            if search.enters(&node.bounds) {
                if node.height > 0 {
                    let [first, second] = node.children.map(|child| &nodes[child].bounds);
                    index = node.children[usize::from(search.prefers_second(first, second))];
                    debug_assert!(pending.leading_zeros() > 0);
                    pending = pending << 1 | 1;
                    continue;
                }
                search.visit(node.children[0].0);
            }
            if pending == 0 {
                return;
            }
            while pending & 1 == 0 {
                (index, pending) = (nodes[index].parent, pending >> 1);
            }
            let siblings = nodes[nodes[index].parent].children;
            (index, pending) = (siblings[usize::from(siblings[0] == index)], pending - 1);
        }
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
            height: 1,
        });
        self.replace(above, sibling, fork);
        self.nodes[sibling].parent = fork;
        self.nodes[leaf].parent = fork;
        self.mend_upward(fork);
        leaf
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
        self.mend_upward(above);
    }

    /// Calls `found` with each item whose box overlaps `bounds`.
    pub fn query(&self, bounds: &Aabb, mut found: impl FnMut(u32)) {
        let mut next = self.root.some();
        while let Some(index) = next {
            let node = &self.nodes[index];
            if node.bounds.overlaps(bounds) {
                if node.height > 0 {
                    next = Some(node.children[0]);
                    continue;
                }
                found(node.children[0].0);
            }
            next = self.after(index);
        }
    }

    /// The next node in the walk that is not below `index`.
    #[inline]
    fn after(&self, mut index: NodeIx) -> Option<NodeIx> {
        loop {
            let parent = self.nodes[index].parent.some()?;
            let second = self.nodes[parent].children[1];
            if second != index {
                return Some(second);
            }
            index = parent;
        }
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

    fn mend_upward(&mut self, mut next: NodeIx) {
        while let Some(index) = next.some() {
            self.balance(index);
            self.refit(index);
            next = self.nodes[index].parent;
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

    /// If one child is taller by two, swaps the shorter child with the taller one's taller child.
    fn balance(&mut self, index: NodeIx) {
        let by_height = |[first, second]: [NodeIx; 2]| {
            if self.nodes[first].height <= self.nodes[second].height {
                [first, second]
            } else {
                [second, first]
            }
        };
        let [short, tall] = by_height(self.nodes[index].children);
        if self.nodes[tall].height > self.nodes[short].height + 1 {
            let [_, rising] = by_height(self.nodes[tall].children);
            self.replace(index, short, rising);
            self.replace(tall, rising, short);
            self.refit(tall);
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
    fn boxes_added_in_a_row_make_a_shallow_tree() {
        let (mut nodes, mut state) = (std::vec![Node::zeroed(); 2048], TreeState::empty());
        let mut tree = Tree::new(&mut nodes, &mut state, false);
        for item in 0..1024 {
            tree.insert(cube_at(Vec3::X * Real::from_num(4 * item)), item);
        }
        assert!(tree.nodes[*tree.root].height <= 15);
    }
}
