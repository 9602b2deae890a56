//! A rope, a cloth or a soft body, to read.

use super::WebRef;
use crate::query::Bounds;
use crate::{Real, Vec3};

/// A rope, a cloth, a balloon, a network of springs or a soft body. Its nodes keep their numbers.
#[derive(Clone, Copy)]
pub struct Soft<'a>(pub(crate) WebRef<'a>);

impl<'a> Soft<'a> {
    crate::soft::swarm::node_readers!();

    /// Each triangle of its surface that is not torn. Those of a closed one run anticlockwise, seen from outside.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> + Clone + use<'a> {
        let faces = self
            .0
            .faces
            .iter()
            .filter(|face| !face.is_torn() && !face.is_segment());
        faces.map(|face| face.nodes.map(u32::from))
    }

    /// The ends of each thread or spring that is not torn.
    pub fn threads(&self) -> impl Iterator<Item = [u32; 2]> + Clone + use<'a> {
        let threads = self.0.threads.iter().filter(|thread| !thread.is_torn());
        threads.map(|thread| thread.nodes().map(|node| node as u32))
    }

    /// How many threads have torn.
    #[must_use]
    pub fn torn_thread_count(&self) -> u32 {
        (self.0.threads.len() - self.threads().count()) as u32
    }

    /// The corners of a solid's cell, as its [`Lattice`](crate::Lattice) has them. A finer mesh is carried by placing
    /// each vertex between those of one cell.
    #[must_use]
    pub fn cell(&self, index: u32) -> Option<[u32; 8]> {
        Some(self.0.cells.get(index as usize)?.nodes().map(u32::from))
    }

    /// The nodes in each row of a [`SoftForm::Grid`](crate::SoftForm::Grid).
    #[must_use]
    pub fn columns(&self) -> Option<u32> {
        Some(self.0.head.columns).filter(|&columns| columns != 0)
    }

    /// Whether its surface has an inside.
    #[must_use]
    pub fn is_closed(&self) -> bool {
        self.0.head.is_closed != 0
    }

    /// In kilograms, with its pinned nodes.
    #[must_use]
    pub fn mass(&self) -> Real {
        self.0.head.mass.to_real()
    }

    /// That of one node.
    #[must_use]
    pub fn node_mass(&self, node: u32) -> Option<Real> {
        let weight = self.0.nodes.get(node as usize)?.own_weight.abs();
        Some((self.0.head.swarm.unit_mass / weight).to_real())
    }

    /// The share of its stated stiffness that it has. It is under 1 if its divisions are too few for that.
    #[must_use]
    pub fn stiffness_reached(&self) -> Real {
        self.0.head.stiffness.to_real()
    }
}

impl core::fmt::Debug for Soft<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Soft")
            .field("nodes", &self.node_count())
            .finish_non_exhaustive()
    }
}
