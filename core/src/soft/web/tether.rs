//! Tethers: no node may be farther from the nearest one that is held than the threads between them are long (Kim,
//! Chentanez and Müller, "Long Range Attachments", 2012). Threads alone pass a pull on by one node a tick.

use bytemuck::{Pod, Zeroable};

use super::tie::Tied;
use super::{Thread, Tie, WebMut};
use crate::math::{Fx, Scaled, Unit, V3};
use crate::soft::swarm::{Place, Rigids, Span};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Tether {
    pub(super) root: u32,
    pub(super) length: Span,
}

impl Tether {
    pub(super) const NONE: Self = Self {
        root: 0,
        length: Fx::MAX,
    };
}

/// `part` over `whole`, which is the larger, to 1 part in 2¹⁴ or one step. It takes one 32-bit division.
#[inline]
fn rough_share(part: i64, whole: i64) -> Unit {
    let spare = whole.leading_zeros() - 1;
    let [part, whole] = [part, whole].map(|value| ((value << spare) >> 32) as u32);
    let inverse = (1 << 31) / ((whole >> 15) + 1);
    Fx(((u64::from(part) * u64::from(inverse)) >> 16) as i32)
}

/// The thread by which a node's tether leaves it.
fn lead_of(node: usize, threads: &[Thread], tethers: &[Tether]) -> u32 {
    let ways = threads.iter().zip(0..).filter_map(|(thread, index)| {
        let [a, b] = thread.nodes();
        let way = || tethers[a + b - node].length.saturating_add(thread.length());
        (thread.holds_taut() && [a, b].contains(&node)).then(|| (way(), index))
    });
    ways.min().map_or(0, |(_, index)| index)
}

impl WebMut<'_> {
    /// Follows a change of its pins or its ties.
    #[inline(never)]
    pub fn rehold(&mut self) {
        self.head.is_reheld = 0;
        for node in self.nodes.iter_mut() {
            node.weight = node.own_weight.max(Fx::ZERO);
        }
        let ties = self.head.ties as usize;
        for tie in self.ties[..ties]
            .iter()
            .filter(|tie| tie.kind == Tied::DRIVER)
        {
            self.nodes[tie.node as usize].weight = Fx::ZERO;
        }
        if !crate::features::CLOTH {
            return;
        }
        self.regain();
        if self.tethers.is_empty() {
            return;
        }
        // A dynamic body is leashed to the nearest other thing that holds the web.
        for index in 0..ties {
            let Tie { target, kind, .. } = self.ties[index];
            let is_own = move |tie: &Tie| tie.kind == Tied::LOAD && tie.target == target;
            if kind == Tied::LOAD && !self.ties[..index].iter().any(is_own) {
                self.measure_tethers(&|tie| tie.kind == Tied::LOAD && !is_own(tie));
                for tie in self.ties[..ties].iter_mut().filter(|tie| is_own(tie)) {
                    tie.leash = self.tethers[tie.node as usize];
                    if self.head.may_tear != 0 {
                        tie.lead = lead_of(tie.node as usize, self.threads, self.tethers);
                    }
                }
            }
        }
        match self.head.may_tear {
            0 => self.measure_tethers(&|tie| tie.is_heavy != 0),
            // They would take the tension that tears it.
            _ => self.tethers.fill(Tether::NONE),
        }
    }

    /// Follows a change of its nodes' weights, or of its pace.
    pub(super) fn regain(&mut self) {
        let pace = self.head.swarm.pace;
        let (square, haste) = (
            pace.square(),
            pace.ticks / i32::from(self.head.unloaded_ticks),
        );
        let passes = i32::from(self.head.passes);
        for thread in self.threads.iter_mut() {
            thread.regain(self.nodes, square / passes, haste * haste * passes);
        }
        for bend in self.bends.iter_mut() {
            bend.regain(self.nodes, square);
        }
    }

    /// From the nodes that cannot move, and those of some ties, by Bellman and Ford's method.
    fn measure_tethers(&mut self, is_root: &dyn Fn(&Tie) -> bool) {
        let at = |root: u32| Tether {
            root,
            length: Fx::ZERO,
        };
        for ((tether, node), root) in self.tethers.iter_mut().zip(&*self.nodes).zip(0..) {
            *tether = if node.weight == Fx::ZERO {
                at(root)
            } else {
                Tether::NONE
            };
        }
        for tie in self.ties[..self.head.ties as usize]
            .iter()
            .filter(|tie| is_root(tie))
        {
            self.tethers[tie.node as usize] = at(tie.node);
        }
        let mut has_changed = true;
        while core::mem::take(&mut has_changed) {
            for thread in self.threads.iter().filter(|thread| thread.holds_taut()) {
                let [a, b] = thread.nodes();
                let (near, far) = if self.tethers[a].length < self.tethers[b].length {
                    (a, b)
                } else {
                    (b, a)
                };
                let Tether { root, length } = self.tethers[near];
                if length == self.tethers[far].length {
                    continue;
                }
                // Rounded up, so that a tether never fights its threads.
                let length = length.saturating_add(thread.length()).saturating_add(Fx(2));
                if length < self.tethers[far].length {
                    (self.tethers[far], has_changed) = (Tether { root, length }, true);
                }
            }
        }
    }

    #[inline(never)]
    pub(super) fn pull_tethers(&mut self, rigids: &mut Rigids<'_>) {
        let ties = self.ties[..self.head.ties as usize]
            .iter()
            .zip(&*self.work.holds);
        let heavy = ties.filter(|(tie, _)| tie.is_heavy != 0 && !self.tethers.is_empty());
        for (tie, _) in heavy.clone() {
            self.work.sums[tie.node as usize] = V3::ZERO;
        }
        for (index, &Tether { root, length }) in self.tethers.iter().enumerate() {
            if length == Fx::MAX {
                continue;
            }
            let (root, node) = (root as usize, self.nodes[index]);
            let way = node.place - self.nodes[root].place;
            let (square, most) = (way.square(), length * length);
            if square > most {
                // One Newton step, which falls a little short.
                let excess = rough_share((square - most).0, square.0);
                let shift = way.scaled(excess.half());
                self.nodes[index].place -= shift;
                if self.nodes[root].weight != Fx::ZERO {
                    let pull: Place = match node.weight {
                        Unit::ONE => shift,
                        weight => (Scaled::ONE / weight).times(shift),
                    };
                    let sum = &mut self.work.sums[root];
                    *sum = sum.saturating_add(bytemuck::must_cast(pull));
                }
            }
        }
        let swarm = &self.head.swarm;
        for (tie, hold) in heavy.filter(|(_, hold)| hold.grip.slot != 0) {
            let pull: Place = bytemuck::must_cast(self.work.sums[tie.node as usize]);
            let each = hold.grip.inverse_mass(rigids.bodies) * swarm.unit_mass * swarm.pace.rate;
            rigids.strike(&hold.grip, each.times(pull));
        }
    }
}
