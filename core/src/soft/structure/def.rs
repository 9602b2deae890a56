//! What a structure is made from.

use bytemuck::{Pod, Zeroable};

use super::Flexibility;
use super::state::Counts;
use crate::DeformableError;
use crate::setters::setters;
use crate::soft::{Items, Sizes};
use crate::{BodyId, Error, Pose, Vec3, features, limits};

/// A force on a node of a structure.
///
/// Its layout is stored, through [`Items`], and is final.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Load {
    /// In newtons, in the world's frame.
    pub force: Vec3,
    /// One of [`Flexibility::loadable`].
    pub node: u32,
    #[cfg_attr(feature = "serde", serde(skip))]
    unused: u32,
}

impl Load {
    /// A force on a node.
    #[must_use]
    pub const fn new(node: u32, force: Vec3) -> Self {
        Self {
            force,
            node,
            unused: 0,
        }
    }

    /// Its column, if the table can take it.
    pub(crate) fn check(&self, table: &Flexibility<'_>) -> Result<usize, Error> {
        limits::check_each("force", self.force, limits::LOAD)?;
        Ok((table.column_of(self.node)).ok_or(DeformableError::NotLoadable)?)
    }
}

/// A truss or an elastic solid.
///
/// ```
/// use truestep::*;
///
/// // One bar of 2^20 N/m hangs from node 0. Tables of any size come from the baker.
/// let nodes = [vec3!(0, 0, 0), vec3!(0, -1, 0)];
/// let bar = [TrussMember { ends: [0, 1], square_millimetres: real!(1024), megapascals: real!(1024) }];
/// const ONE: i32 = 1 << 30;
/// let column = [[[0, 0, 0], [0, -ONE, 0], [0, 0, 0]], [[-ONE, 0, 0], [0, ONE, 0], [0, 0, -ONE]]];
/// let table = FlexibilityDef::new(&nodes, &[7, 5])
///     .members(&bar)
///     .loadable(&[1])
///     .columns(&column)
///     .displacement_exponent(-50)
///     .reaction_exponent(-30);
/// let mut bytes = vec![0; table.bytes_needed()];
/// let def = StructureDef::new(Flexibility::build(table, &mut bytes)?);
///
/// let capacity = Capacity::new().geometries(1).geometry_bytes(512).deformable_bytes(def.bytes_needed());
/// let mut world = World::new(WorldDef::new(), capacity, vec![0; capacity.words()])?;
/// let hanger = world.add_deformable(def)?;
/// world.set_load(hanger, 1, vec3!(0, -1024, 0))?;
/// world.step();
/// let hanger = world.structure(hanger)?;
/// assert_eq!(hanger.max_displacement(), Real::ONE / 1024);
/// assert_eq!(hanger.reaction(0), Some(vec3!(0, 1024, 0)));
/// assert_eq!(hanger.member_force(0), Some(real!(1024)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StructureDef<'a> {
    /// It takes a slot of [`Capacity::geometries`](crate::Capacity::geometries), and is copied to
    /// [`Capacity::geometry_bytes`](crate::Capacity::geometry_bytes) unless it lies in the world's
    /// read-only bytes.
    pub table: Flexibility<'a>,
    /// Of its own frame. Default: the world's.
    pub pose: Pose,
    /// Those on one node add up. Default: none.
    pub loads: Items<'a, Load>,
    /// A static body at the same pose, whose shape is a mesh in the world's own memory with a vertex for
    /// each of [`Flexibility::deck`]. What touches it loads the structure, and it moves with the nodes.
    /// Default: none.
    pub deck: Option<BodyId>,
    /// Anything that you like. Default: 0.
    pub user_data: u64,
}

impl<'a> StructureDef<'a> {
    /// One at the origin that bears only its own weight.
    #[must_use]
    pub const fn new(table: Flexibility<'a>) -> Self {
        Self {
            table,
            pose: Pose::IDENTITY,
            loads: Items::NONE,
            deck: None,
            user_data: 0,
        }
    }

    setters!(pose);

    /// Sets [`loads`](#structfield.loads).
    #[must_use]
    pub const fn loads(mut self, loads: &'a [Load]) -> Self {
        self.loads = Items::new(loads);
        self
    }

    setters!(pose: Pose, user_data: u64);
    setters!(some deck: BodyId);

    pub(super) const fn counts(&self) -> Counts {
        let (header, has_deck) = (&self.table.header, self.deck.is_some());
        Counts {
            nodes: header.nodes,
            loadable: header.loadable,
            bearing: if has_deck { header.loadable } else { 0 },
            vertices: if has_deck { header.deck } else { 0 },
        }
    }

    pub(crate) const fn sizes(&self) -> Sizes {
        self.counts().sizes()
    }

    /// What it takes of [`Capacity::deformable_bytes`](crate::Capacity::deformable_bytes).
    #[must_use]
    pub const fn bytes_needed(&self) -> u32 {
        self.sizes().bytes()
    }

    /// Makes the checks that need no world.
    ///
    /// # Errors
    /// [`Error::OutOfRange`], [`DeformableError::NotLoadable`] or [`Error::FeatureOff`].
    pub fn validate(&self) -> Result<(), Error> {
        features::require(features::STRUCTURES, "structures")?;
        features::require(features::MESHES || self.deck.is_none(), "meshes")?;
        limits::check_pose(self.pose)?;
        (self.loads.iter()).try_for_each(|load| load.check(&self.table).map(|_| ()))
    }
}
