//! Nodes that are joined: rope, cloth, balloons, networks of springs, and soft bodies.

mod balance;
mod bend;
mod brush;
mod build;
mod cell;
mod def;
mod load;
mod pressure;
mod tear;
mod tether;
mod thread;
mod tie;
mod validate;
mod view;
mod weave;
mod wind;

use bytemuck::{Pod, Zeroable};

use self::bend::Bend;
pub(crate) use self::brush::{Brush, Brushing};
use self::cell::{Cell, Substance};
pub use self::def::{SoftDef, SoftForm, SoftSpring};
use self::load::Bearing;
use self::pressure::Gas;
use self::tether::Tether;
use self::thread::Thread;
pub(crate) use self::tie::{Hold, Tie, Tied};
pub use self::view::Soft;
use self::wind::Sail;
use super::layout::layout;
pub(crate) use super::swarm::Face;
use super::swarm::{Beat, Grid, Node, Place, Rigids, Swarm, Touch, Trail};
use crate::Lanes;
use crate::carve::words_of;
use crate::features::{CLOTH, SOFT_BODIES};
use crate::math::{Fx, Length, Scaled, Unit, V3};

/// No two threads of a colour share a node. Those that find no colour follow, and are solved one by one.
const COLOURS: usize = 16;

/// Where the nodes start in a web's words.
pub(crate) const NODES_AT: usize = words_of::<WebHead>(1);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WebCounts {
    nodes: u32,
    threads: u32,
    bends: u32,
    cells: u32,
    faces: u32,
    ties: u32,
    touches: u32,
    /// Each of these is the number of nodes, or zero if it has no use for them.
    tethered: u32,
    pub brushed: u32,
    summed: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WebHead {
    pub swarm: Swarm,
    pub counts: WebCounts,
    /// In kilograms.
    pub mass: Scaled,
    bearing: Bearing,
    substance: Substance,
    gas: Gas,
    sail: Sail,
    /// The share of its stated stiffness that its softest part has.
    stiffness: Unit,
    /// Where each colour's threads end.
    colours: [u32; COLOURS],
    /// The nodes in a row of a grid, or zero.
    columns: u32,
    /// The least height and the longest side of a face.
    narrowest: Length,
    longest: Length,
    /// How many of its ties are in use, and how many brushes it had in its last step.
    pub ties: u32,
    pub brushes: u32,
    /// Threads that have torn, and whose faces are still to go.
    fraying: u32,
    /// Whether a pin or a tie has changed since the weights were set.
    pub is_reheld: u8,
    pub is_closed: u8,
    is_rope: u8,
    pub meets_itself: u8,
    pub meets_others: u8,
    /// Its ticks while it bears nothing.
    unloaded_ticks: u8,
    may_tear: u8,
    /// How often its threads are solved in a tick. Triangles of them go there and back, as bends do.
    passes: u8,
    unused: [u8; 4],
}

layout! {
    WebRef, WebMut, WebWork: WebHead, |counts: WebCounts|
    state {
        nodes: Node [counts.nodes],
        /// What forces add to each node's velocity in each tick of the next step.
        pushes: V3<20> [counts.nodes],
        faces: Face [counts.faces],
        ties: Tie [counts.ties],
        threads: Thread [counts.threads],
        bends: Bend [counts.bends],
        cells: Cell [counts.cells],
        tethers: Tether [counts.tethered],
    }
    scratch {
        brushes: Brush [2 * counts.brushed],
        holds: Hold [counts.ties],
        trails: Trail [counts.nodes],
        /// The pushes, with gravity and wind.
        kicks: V3<20> [counts.nodes],
        /// Where free flight took each node in this tick.
        aims: Place [counts.nodes],
        /// What cells, pressure or tethers add up for each node.
        sums: V3<0> [counts.summed],
        touches: Touch [counts.touches],
        starts: u16 [Grid::starts_for(counts.brushed) * (counts.brushed != 0) as u32],
        order: u16 [counts.brushed],
    }
}

/// What acts on a web from outside, apart from bodies.
pub(crate) struct Weather<'a> {
    /// The speed that it adds in a substep.
    pub gravity: V3<20>,
    pub fields: &'a [crate::force::FieldState],
    pub timing: &'a crate::dynamics::Timing,
    pub lanes: Lanes,
}

impl WebMut<'_> {
    pub fn tick(&mut self, beat: Beat, weather: &Weather<'_>, rigids: &mut Rigids<'_>) {
        let Swarm { pace, fade, .. } = self.head.swarm;
        if beat.refreshes(&pace) {
            self.find_kicks(weather);
        }
        if beat.tick == 0 && self.head.ties != 0 {
            self.pull_leashes(weather.timing, rigids);
        }
        // Before the nodes move on: after that it would undo the damping that steadies a stiff cell.
        if SOFT_BODIES && beat.tick == 0 && !self.cells.is_empty() {
            self.yield_cells();
        }
        let kicks = self.work.kicks.iter().zip(self.work.aims.iter_mut());
        for (node, (&kick, aim)) in self.nodes.iter_mut().zip(kicks) {
            match node.weight {
                Fx::ZERO => node.velocity = V3::ZERO,
                _ => node.advance(kick, fade, &pace, rigids.guard),
            }
            *aim = node.place;
        }
        self.follow_drivers(rigids);
        if SOFT_BODIES && !self.cells.is_empty() {
            self.solve_cells(weather.lanes, rigids.guard);
            self.balance(rigids.guard);
            self.hold_anchors(rigids);
        } else if CLOTH {
            self.inflate(rigids.guard);
            self.solve_bends(rigids.guard);
            self.solve_threads(weather.lanes, rigids.guard);
            if self.is_worth_balancing() {
                self.balance(rigids.guard);
            }
            self.hold_anchors(rigids);
            self.pull_tethers(rigids);
        }
        for (node, &aim) in self.nodes.iter_mut().zip(&*self.work.aims) {
            node.speed_up(node.place - aim, pace.rate, rigids.guard);
        }
        let touches = &mut self.work.touches[..self.head.swarm.touches as usize];
        Touch::solve_all(touches, self.nodes, rigids, (&pace, beat));
    }

    fn find_kicks(&mut self, weather: &Weather<'_>) {
        let fall = self.head.swarm.fall(weather.gravity);
        for (kick, &push) in self.work.kicks.iter_mut().zip(&*self.pushes) {
            *kick = push + fall;
        }
        if crate::features::FORCES {
            self.catch_wind(weather);
        }
    }

    /// The last of its work in a step.
    pub fn finish(&mut self) {
        self.pushes.fill(V3::ZERO);
        if CLOTH && self.head.fraying != 0 {
            self.drop_torn_faces();
        }
        self.head.swarm.measure(self.nodes);
        self.head
            .swarm
            .shift_origin(self.head.swarm.middle(), self.nodes);
    }
}
