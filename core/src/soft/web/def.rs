//! What a user says about a rope, a cloth or a soft body.

use bytemuck::{Pod, Zeroable};

use super::WebCounts;
use crate::setters::setters;
use crate::soft::layout::counted;
use crate::soft::{Items, Lattice, Sizes};
use crate::{Filter, Pose, Real, Vec3, real};

/// A spring of a [`SoftForm::Springs`].
///
/// Its layout is stored, through [`Items`], and is final.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SoftSpring {
    /// Its ends.
    pub nodes: [u32; 2],
    /// In newtons a metre.
    pub stiffness: Real,
    /// In metres. Zero is the distance at which its ends start.
    pub rest_length: Real,
}

/// Where a soft thing's nodes start, in its own frame, and what joins them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SoftForm<'a> {
    /// Nodes evenly spaced along a line, and numbered from its start.
    Rope {
        /// The corners of that line, which sets the length.
        points: Items<'a, Vec3>,
        /// One fewer than the nodes.
        segments: u32,
    },
    /// A woven cloth with a corner at the origin. Node `i + j * nodes[0]` is `i` along the first edge.
    Grid {
        /// From that corner.
        edges: [Vec3; 2],
        /// Along each edge.
        nodes: [u32; 2],
    },
    /// A cloth with a node at each vertex of a mesh. Its mass is shared by area.
    Sheet {
        /// Its vertices.
        vertices: Items<'a, Vec3>,
        /// Their numbers.
        triangles: Items<'a, [u32; 3]>,
    },
    /// Equal masses on Hooke's springs.
    Springs {
        /// Where the masses are.
        nodes: Items<'a, Vec3>,
        /// What joins them.
        springs: Items<'a, SoftSpring>,
    },
    /// An elastic solid.
    Solid(Lattice<'a>),
}

/// A rope, a cloth, a balloon, a network of springs or a soft body.
///
/// ```
/// use truestep::*;
///
/// const ROPE: SoftDef = SoftDef::rope(&[Vec3::ZERO, vec3!(2, 0, 0)], 10).pinned(&[0]).damping(real!(3));
/// const CAPACITY: Capacity = Capacity::new().deformable_bytes(ROPE.bytes_needed());
///
/// let mut memory = Memory::<{ CAPACITY.bytes() }>::new();
/// let mut world = World::new(WorldDef::new(), CAPACITY, &mut memory)?;
/// let rope = world.add_deformable(ROPE)?;
/// for _ in 0..600 {
///     world.step();
/// }
/// let end = world.soft(rope)?.position(10).unwrap();
/// assert!((end - vec3!(0, -2, 0)).length() < real!(0.01));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SoftDef<'a> {
    /// Its nodes, and what joins them.
    pub form: SoftForm<'a>,
    /// Of its form's frame. Default: the world's.
    pub pose: Pose,
    /// Of every node. Default: none.
    pub velocity: Vec3,
    /// Of all of it, in kilograms. Default: `None`, for 1,000 kg/m³ of a solid, and 1 kg of anything else.
    pub mass: Option<Real>,
    /// The nodes that stay where they start.
    pub pinned: Items<'a, u32>,
    /// The tension that would double its length: newtons for a rope, and newtons for each metre of a cloth's width.
    /// Default: `None`, for threads that do not stretch.
    pub stretch: Option<Real>,
    /// A grid's modulus of shear, in newtons a metre. Default: `None`, for a weak one in proportion to its mass.
    pub shear: Option<Real>,
    /// The moment for a curvature of 1/m: N m² for a rope, and N m for each metre of a cloth. Default: 0.
    pub bending: Real,
    /// The tension at which threads break, in the unit of `stretch`, or in newtons for springs. Default: `None`.
    pub tear: Option<Real>,
    /// Of the gas in a closed sheet at its first volume, in pascals. Default: 0.
    pub pressure: Real,
    /// A solid's Young's modulus, in pascals. Default: 100,000.
    pub young: Real,
    /// Its Poisson's ratio. Default: 0.3.
    pub poisson: Real,
    /// The von Mises stress past which it stays dented, in pascals. Default: `None`.
    pub yield_stress: Option<Real>,
    /// Each node's velocity in the world fades as e^(−damping × t). Default: 0.
    pub damping: Real,
    /// A contact uses the geometric mean of its two. Default: 0.5.
    pub friction: Real,
    /// How far it stays from what it touches, in metres. Default: `None`, for 1 cm, or 5 mm for a solid, or a
    /// sixth of the distance between its nodes if that is less.
    pub radius: Option<Real>,
    /// What it takes of gravity. Default: 1.
    pub gravity_scale: Real,
    /// Its coefficient of drag in [`Air`](crate::Air). Default: 1.
    pub drag: Real,
    /// And of lift. Default: 1.
    pub lift: Real,
    /// The speed of the eddies in the wind that it feels, as a share of the wind's, up to 1. Default: 0.1.
    pub turbulence: Real,
    /// Which bodies and other soft things it meets.
    pub filter: Filter,
    /// Whether its nodes meet other soft things. Without that and `self_collision` it takes less memory.
    /// Default: true.
    pub soft_collision: bool,
    /// Whether a rope or a cloth meets itself. Default: false.
    pub self_collision: bool,
    /// The parts into which it divides each substep, raised to a power of two. More make it stiffer. Default: `None`,
    /// for as many as its stiffness needs, up to 16.
    pub divisions: Option<u32>,
    /// Room for anchors and links. Default: 4.
    pub ties: u32,
    /// Room for contacts with rigid bodies. Default: `None`, for four a node.
    pub contacts: Option<u32>,
    /// Yours. Default: 0.
    pub user_data: u64,
}

impl<'a> SoftDef<'a> {
    /// Any form, with the defaults.
    #[must_use]
    pub const fn new(form: SoftForm<'a>) -> Self {
        Self {
            form,
            pose: Pose::IDENTITY,
            velocity: Vec3::ZERO,
            mass: None,
            pinned: Items::NONE,
            stretch: None,
            shear: None,
            bending: Real::ZERO,
            tear: None,
            pressure: Real::ZERO,
            young: real!(100_000),
            poisson: real!(0.3),
            yield_stress: None,
            damping: Real::ZERO,
            friction: real!(0.5),
            radius: None,
            gravity_scale: Real::ONE,
            drag: Real::ONE,
            lift: Real::ONE,
            turbulence: real!(0.1),
            filter: Filter::DEFAULT,
            soft_collision: true,
            self_collision: false,
            divisions: None,
            ties: 4,
            contacts: None,
            user_data: 0,
        }
    }

    /// A [`SoftForm::Rope`].
    #[must_use]
    pub const fn rope(points: &'a [Vec3], segments: u32) -> Self {
        let points = Items::new(points);
        Self::new(SoftForm::Rope { points, segments })
    }

    /// A [`SoftForm::Grid`].
    #[must_use]
    pub const fn cloth(edges: [Vec3; 2], nodes: [u32; 2]) -> Self {
        Self::new(SoftForm::Grid { edges, nodes })
    }

    /// A [`SoftForm::Sheet`].
    #[must_use]
    pub const fn sheet(vertices: &'a [Vec3], triangles: &'a [[u32; 3]]) -> Self {
        let (vertices, triangles) = (Items::new(vertices), Items::new(triangles));
        Self::new(SoftForm::Sheet {
            vertices,
            triangles,
        })
    }

    /// A [`SoftForm::Springs`].
    #[must_use]
    pub const fn springs(nodes: &'a [Vec3], springs: &'a [SoftSpring]) -> Self {
        let (nodes, springs) = (Items::new(nodes), Items::new(springs));
        Self::new(SoftForm::Springs { nodes, springs })
    }

    /// A [`SoftForm::Solid`]. [`Lattice`] has an example.
    #[must_use]
    pub const fn solid(lattice: Lattice<'a>) -> Self {
        Self::new(SoftForm::Solid(lattice))
    }

    setters!(pose);

    /// Sets [`pinned`](#structfield.pinned).
    #[must_use]
    pub const fn pinned(mut self, nodes: &'a [u32]) -> Self {
        self.pinned = Items::new(nodes);
        self
    }

    setters!(
        velocity: Vec3, bending: Real, pressure: Real, young: Real, poisson: Real, damping: Real,
        friction: Real, gravity_scale: Real, drag: Real, lift: Real, turbulence: Real, filter: Filter,
        soft_collision: bool, self_collision: bool, ties: u32, user_data: u64,
    );
    setters!(
        some mass: Real, stretch: Real, shear: Real, tear: Real, yield_stress: Real, radius: Real,
        divisions: u32, contacts: u32,
    );

    /// How many nodes it has.
    #[must_use]
    pub const fn node_count(&self) -> u32 {
        counted(match self.form {
            SoftForm::Rope { segments, .. } => (segments as usize).saturating_add(1),
            SoftForm::Grid { nodes, .. } => (nodes[0] as usize).saturating_mul(nodes[1] as usize),
            SoftForm::Sheet { vertices, .. } => vertices.len(),
            SoftForm::Springs { nodes, .. } => nodes.len(),
            SoftForm::Solid(lattice) => lattice.nodes.len(),
        })
    }

    /// What it takes of [`Capacity::deformable_bytes`](crate::Capacity::deformable_bytes) to add it. A sheet gives
    /// some back.
    #[must_use]
    pub const fn bytes_needed(&self) -> u32 {
        self.sizes().bytes()
    }

    /// With room to build it in.
    pub(crate) const fn sizes(&self) -> Sizes {
        let mut sizes = self.counts().sizes();
        sizes.scratch += self.draft_words() as u32;
        sizes
    }

    /// A word for each node, and for each side of a sheet's triangles.
    pub(super) const fn draft_words(&self) -> usize {
        let sides = match self.form {
            SoftForm::Sheet { triangles, .. } => 3 * counted(triangles.len()),
            _ => 0,
        };
        (self.node_count() + sides) as usize
    }

    /// Of each square of a grid. One is enough for the default shear, which is too weak to show a grain.
    pub(super) const fn diagonals(&self) -> u32 {
        1 + (self.shear.is_some() || self.tear.is_some()) as u32
    }

    /// A sheet's threads and bends are the most that it can have.
    pub(super) const fn counts(&self) -> WebCounts {
        let nodes = self.node_count();
        let (threads, bends, cells, faces) = match self.form {
            SoftForm::Rope { .. } => (nodes - 1, nodes.saturating_sub(2), 0, nodes - 1),
            SoftForm::Grid {
                nodes: [across, down],
                ..
            } => {
                let edges = counted(across as usize) + counted(down as usize);
                let (threads, squares) = (
                    (2 * nodes).saturating_sub(edges),
                    (nodes + 1).saturating_sub(edges),
                );
                (
                    threads + self.diagonals() * squares,
                    threads.saturating_sub(edges),
                    0,
                    2 * squares,
                )
            }
            SoftForm::Sheet { triangles, .. } => {
                let faces = counted(triangles.len());
                (3 * faces, 3 * faces / 2, 0, faces)
            }
            SoftForm::Springs { springs, .. } => (counted(springs.len()), 0, 0, 0),
            SoftForm::Solid(lattice) => (
                0,
                0,
                counted(lattice.cells.len()),
                counted(lattice.faces.len()),
            ),
        };
        // What may tear has tethers only for its loads.
        let is_taut = self.stretch.is_none()
            && (self.tear.is_none() || self.ties != 0)
            && cells == 0
            && faces != 0;
        WebCounts {
            nodes,
            threads,
            bends: bends * (self.bending.to_bits() != 0) as u32,
            cells,
            faces,
            ties: counted(self.ties as usize),
            touches: match self.contacts {
                Some(contacts) => counted(contacts as usize),
                None => 4 * nodes + 32,
            },
            tethered: nodes * is_taut as u32,
            brushed: nodes * (self.soft_collision || self.self_collision) as u32,
            summed: nodes
                * (cells != 0 || self.pressure.to_bits() != 0 || (is_taut && self.ties != 0))
                    as u32,
        }
    }
}
