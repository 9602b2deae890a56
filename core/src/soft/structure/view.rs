//! A structure, to read. Forces and stresses are worked out from its displacements when they are asked for.

use core::array::from_fn;
use core::fmt;

use super::state::StructureRef;
use super::{Flexibility, TrussMember};
use crate::math::Scaled;
use crate::{BodyId, Pose, Real, Vec3};

const PASCALS_PER_MEGAPASCAL: i32 = 1_000_000;

/// A truss or an elastic solid, as the last step left it.
///
/// Vectors are in the world's frame. What a [`Real`] cannot hold saturates: a stress, at 2.1 GPa. A node,
/// member or cell that it does not have gives `None`.
#[derive(Clone, Copy)]
pub struct Structure<'a> {
    pub(crate) state: StructureRef<'a>,
    pub(crate) table: Flexibility<'a>,
}

impl<'a> Structure<'a> {
    /// Its nodes, members, cells and supports.
    #[must_use]
    pub fn table(&self) -> Flexibility<'a> {
        self.table
    }

    /// Of the table's frame.
    #[must_use]
    pub fn pose(&self) -> Pose {
        self.state.head.pose()
    }

    /// The body that others stand on.
    #[must_use]
    pub fn deck(&self) -> Option<BodyId> {
        self.state.head.deck()
    }

    /// How many nodes it has.
    #[must_use]
    pub fn node_count(&self) -> u32 {
        self.table.header.nodes
    }

    /// Where a node would be under no load.
    #[must_use]
    pub fn rest_position(&self, node: u32) -> Option<Vec3> {
        Some(
            self.pose()
                .transform(self.table.nodes().get(node as usize)?),
        )
    }

    /// How far a node is from there, in metres.
    #[must_use]
    pub fn displacement(&self, node: u32) -> Option<Vec3> {
        (node < self.node_count()).then(|| {
            self.pose()
                .rotation
                .rotate(self.state.displacement(&self.table, node))
        })
    }

    /// The length of the longest displacement.
    #[must_use]
    pub fn max_displacement(&self) -> Real {
        let square = |part: i32| i64::from(part).pow(2).unsigned_abs();
        let squares = (0..self.node_count()).map(|node| self.moved(node).map(square).iter().sum());
        let longest = squares.fold(0, u64::max).isqrt();
        self.in_metres(longest as i64).to_real()
    }

    /// The force on a node, in newtons: what was set, and what it bears of the bodies on the deck.
    #[must_use]
    pub fn load(&self, node: u32) -> Option<Vec3> {
        let column = self.table.column_of(node);
        (node < self.node_count()).then(|| column.map_or(Vec3::ZERO, |at| self.state.total(at)))
    }

    /// The force with which a node's support pushes it, in newtons. `None` if it has no support.
    #[must_use]
    pub fn reaction(&self, node: u32) -> Option<Vec3> {
        let held = Some(self.table.held(node)).filter(|held| held.contains(&true))?;
        let exponent = self.state.head.exponent + self.table.header.reaction_exponent;
        let response = self.state.responses[node as usize];
        let part = |axis: usize| match held[axis] {
            true => Scaled::new(response[axis].into(), exponent).to_real(),
            false => Real::ZERO,
        };
        Some(self.pose().rotation.rotate(from_fn(part).into()))
    }

    /// Each node that has a support, and its [`reaction`](Self::reaction).
    pub fn reactions(&self) -> impl Iterator<Item = (u32, Vec3)> + use<'a> {
        let structure = *self;
        (0..self.node_count()).filter_map(move |node| Some((node, structure.reaction(node)?)))
    }

    /// The tension in a member, in newtons. Negative if it is compressed.
    #[must_use]
    pub fn member_force(&self, member: u32) -> Option<Real> {
        let member = self.table.members().get(member as usize)?;
        Some((self.megapascals_in(&member) * member.square_millimetres).to_real())
    }

    /// The same over its area, in pascals.
    #[must_use]
    pub fn member_stress(&self, member: u32) -> Option<Real> {
        let member = self.table.members().get(member as usize)?;
        Some((self.megapascals_in(&member) * PASCALS_PER_MEGAPASCAL).to_real())
    }

    /// The von Mises stress at each corner of a cell, in pascals.
    ///
    /// Stretch is taken along the corner's edges, but shear at the cell's centre: anywhere else a bent
    /// cell shows a shear that the solid does not have.
    #[must_use]
    pub fn cell_stresses(&self, cell: u32) -> Option<[Real; 8]> {
        let cell = self.table.cells().get(cell as usize)?;
        let moved = cell.map(|node| self.moved(node.into()).map(i64::from));
        let per_edge = self.table.edges_of(cell).map(|edge| Scaled::ONE / edge);
        // The change of one part of the displacement along the edge through a corner.
        let change = |corner: usize, part: usize, axis: usize| {
            moved[corner | 1 << axis][part] - moved[corner & !(1 << axis)][part]
        };
        let mean_slope = |part, axis| {
            let sum = (0..8).map(|corner| change(corner, part, axis)).sum();
            self.in_metres(sum) * per_edge[axis] / 8
        };
        let pairs = [[0, 1], [1, 2], [2, 0]].into_iter();
        let shear = |[a, b]: [usize; 2]| (mean_slope(a, b) + mean_slope(b, a)).square();
        let shears: Scaled = pairs.clone().map(shear).sum();
        let modulus = Scaled::from(self.table.header.shear_megapascals) * PASCALS_PER_MEGAPASCAL;
        // Pressure drops out, which leaves G √(2 Σ (εa − εb)² + 3 Σ γ²).
        Some(from_fn(|corner| {
            let strain: [Scaled; 3] =
                from_fn(|axis| self.in_metres(change(corner, axis, axis)) * per_edge[axis]);
            let difference = |[a, b]: [usize; 2]| (strain[a] - strain[b]).square();
            let stretches: Scaled = pairs.clone().map(difference).sum();
            (modulus * (stretches * 2 + shears * 3).root()).to_real()
        }))
    }

    /// The largest stress of any member, in tension or compression, or of any cell, in pascals.
    #[must_use]
    pub fn max_stress(&self) -> Real {
        let members = (0..).map_while(|member| self.member_stress(member));
        let cells = (0..).map_while(|cell| self.cell_stresses(cell)).flatten();
        (members.chain(cells).map(Real::saturating_abs)).fold(Real::ZERO, Real::max)
    }

    fn moved(&self, node: u32) -> [i32; 3] {
        self.state.moved(&self.table, node)
    }

    fn in_metres(&self, moved: i64) -> Scaled {
        self.state.in_metres(&self.table, moved)
    }

    fn megapascals_in(&self, member: &TrussMember) -> Scaled {
        let [from, to] = member.ends.map(|end| self.table.nodes().at(end as usize));
        let span = (to - from).to_array().map(Scaled::from);
        let [from, to] = member.ends.map(|end| self.moved(end).map(i64::from));
        let along = (0..3).map(|axis| self.in_metres(to[axis] - from[axis]) * span[axis]);
        let square: Scaled = span.into_iter().map(Scaled::square).sum();
        along.sum::<Scaled>() / square * member.megapascals
    }
}

impl fmt::Debug for Structure<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Structure")
            .field("table", &self.table)
            .field("max_displacement", &self.max_displacement())
            .finish_non_exhaustive()
    }
}
