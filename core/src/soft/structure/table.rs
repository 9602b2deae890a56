//! The baked table of a structure.
//!
//! The bytes are a header, then each list of a [`FlexibilityDef`] in the order of its fields.

use core::fmt;

use bytemuck::{Pod, Zeroable, bytes_of, must_cast_slice};

use crate::geometry::bytes::{self, require};
use crate::limits::{self, check, check_count, check_each};
use crate::setters::setters;
use crate::soft::Items;
use crate::{Error, Real, Vec3};

/// A bar of a truss, with a pin at each end. Its modulus times its area is in newtons.
///
/// Its layout is stored, through [`Items`], and is final.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TrussMember {
    /// The nodes that it joins.
    pub ends: [u32; 2],
    /// The area of its section.
    pub square_millimetres: Real,
    /// Its Young's modulus. A [`Real`] does not hold steel's in pascals.
    pub megapascals: Real,
}

/// How one node answers a load on another: a row for each axis of the first, a column for each of the second.
pub(super) type Block = [[i32; 3]; 3];

/// What a [`Flexibility`] is written from. All of it is in the structure's own frame.
///
/// The baker makes one from a `[[truss]]` or a `[[solid]]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FlexibilityDef<'a> {
    /// Where each node is under no load, in metres.
    pub nodes: &'a [Vec3],
    /// For each node, the axes along which a support holds it: 1 for x, 2 for y and 4 for z.
    pub held: &'a [u8],
    /// The nodes that can be loaded, in rising order.
    pub loadable: &'a [u16],
    /// The bars of a truss.
    pub members: &'a [TrussMember],
    /// The cells of a solid. Bits 0, 1 and 2 of a corner's number say whether it is high in x, y and z.
    pub cells: &'a [[u16; 8]],
    /// For each cell, the sides that no other covers: a bit each for −x, +x, −y, +y, −z and +z, from bit 0.
    pub outer_sides: &'a [u8],
    /// The node of each vertex of the mesh that bodies stand on.
    pub deck: &'a [u16],
    /// A column for each loadable node, and if there is a `mass`, a last one for a newton that is spread
    /// as that is. A column has a block for each node: entry `[i][j]` is how far a newton along axis `j`
    /// moves the node along axis `i` or, if it is held that way, the force of its support.
    pub columns: &'a [[[i32; 3]; 3]],
    /// A displacement in `columns`, times 2 to this power, is in metres a newton.
    pub displacement_exponent: i32,
    /// A support's force in `columns`, times 2 to this power, is in newtons a newton.
    pub reaction_exponent: i32,
    /// In kilograms. Zero for a structure with no weight of its own.
    pub mass: Real,
    /// The shear modulus of the cells.
    pub shear_megapascals: Real,
    /// For drawing: how many times too large to show displacements. Under 1 counts as 1.
    pub magnification: Real,
    /// For drawing: the stress at the end of the scale, in pascals. Zero for the largest at the time.
    pub full_stress: Real,
}

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    tag: [u8; 4],
    pub nodes: u32,
    pub loadable: u32,
    members: u32,
    cells: u32,
    pub deck: u32,
    pub displacement_exponent: i32,
    pub reaction_exponent: i32,
    pub mass: Real,
    pub shear_megapascals: Real,
    magnification: Real,
    full_stress: Real,
}

const TAG: [u8; 4] = *b"FLEX";
/// Far beyond any material, and near enough that sums of exponents cannot overflow.
const MAX_EXPONENT: u32 = 200;

impl Header {
    fn blocks(&self) -> usize {
        (self.loadable as usize + usize::from(self.mass > 0)) * self.nodes as usize
    }

    fn check(&self) -> Result<(), Error> {
        let exponents = [self.displacement_exponent, self.reaction_exponent];
        let is_modest = |exponent: &i32| exponent.unsigned_abs() <= MAX_EXPONENT;
        require(self.tag == TAG && exponents.iter().all(is_modest), "header")?;
        check_count("nodes", self.nodes as usize, limits::STRUCTURE_NODES)?;
        check_count("loadable nodes", self.loadable as usize, 0..=self.nodes)?;
        check_count("deck vertices", self.deck as usize, 0..=self.nodes)?;
        let elements = self.members.saturating_add(self.cells) as usize;
        check_count("members and cells", elements, limits::ELEMENTS)?;
        let bytes = self.blocks() * size_of::<Block>();
        check_count("bytes of columns", bytes, limits::FLEXIBILITY_BYTES)?;
        check("mass", self.mass, limits::STRUCTURE_MASS)?;
        let hints = [self.shear_megapascals, self.magnification, self.full_stress];
        require(hints.iter().all(|&value| value >= 0), "header")
    }

    /// Of the whole table, once the counts are checked.
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.nodes as usize * (size_of::<Vec3>() + size_of::<u8>())
            + (self.loadable + 8 * self.cells + self.deck) as usize * size_of::<u16>()
            + self.members as usize * size_of::<TrussMember>()
            + self.cells as usize * size_of::<u8>()
            + self.blocks() * size_of::<Block>()
    }
}

impl<'a> FlexibilityDef<'a> {
    /// Nodes and their supports, with nothing between them yet, and no mass.
    #[must_use]
    pub const fn new(nodes: &'a [Vec3], held: &'a [u8]) -> Self {
        Self {
            nodes,
            held,
            loadable: &[],
            members: &[],
            cells: &[],
            outer_sides: &[],
            deck: &[],
            columns: &[],
            displacement_exponent: 0,
            reaction_exponent: 0,
            mass: Real::ZERO,
            shear_megapascals: Real::ZERO,
            magnification: Real::ZERO,
            full_stress: Real::ZERO,
        }
    }

    setters! {
        loadable: &'a [u16],
        members: &'a [TrussMember],
        cells: &'a [[u16; 8]],
        outer_sides: &'a [u8],
        deck: &'a [u16],
        columns: &'a [[[i32; 3]; 3]],
        displacement_exponent: i32,
        reaction_exponent: i32,
        mass: Real,
        shear_megapascals: Real,
        magnification: Real,
        full_stress: Real,
    }

    fn header(&self) -> Header {
        let count = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
        Header {
            tag: TAG,
            nodes: count(self.nodes.len()),
            loadable: count(self.loadable.len()),
            members: count(self.members.len()),
            cells: count(self.cells.len()),
            deck: count(self.deck.len()),
            displacement_exponent: self.displacement_exponent,
            reaction_exponent: self.reaction_exponent,
            mass: self.mass,
            shear_megapascals: self.shear_megapascals,
            magnification: self.magnification,
            full_stress: self.full_stress,
        }
    }

    fn lists(&self) -> [&[u8]; 8] {
        [
            must_cast_slice(self.nodes),
            self.held,
            must_cast_slice(self.loadable),
            must_cast_slice(self.members),
            must_cast_slice(self.cells),
            self.outer_sides,
            must_cast_slice(self.deck),
            must_cast_slice(self.columns),
        ]
    }

    /// The length of the table.
    #[must_use]
    pub fn bytes_needed(&self) -> usize {
        let lengths = self.lists().map(<[u8]>::len).into_iter();
        lengths.fold(size_of::<Header>(), usize::saturating_add)
    }

    /// Checks it against [`limits`], and its lists against each other.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] or [`Error::Geometry`].
    pub fn validate(&self) -> Result<(), Error> {
        let header = self.header();
        header.check()?;
        for (quantity, given, expected) in [
            ("held", self.held.len(), self.nodes.len()),
            ("outer_sides", self.outer_sides.len(), self.cells.len()),
            ("columns", self.columns.len(), header.blocks()),
        ] {
            bytes::check_count(quantity, given, expected)?;
        }
        let unwritten = Flexibility {
            bytes: &[],
            header,
            nodes: Items::new(self.nodes),
            held: self.held,
            loadable: Items::new(self.loadable),
            members: Items::new(self.members),
            cells: Items::new(self.cells),
            outer_sides: self.outer_sides,
            deck: Items::new(self.deck),
            columns: Items::new(self.columns),
        };
        unwritten.check()
    }
}

/// A structure's nodes and elements, and the columns of the inverse of its stiffness, read in place.
///
/// [`StructureDef`](crate::StructureDef) has an example.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Flexibility<'a> {
    bytes: &'a [u8],
    pub(super) header: Header,
    nodes: Items<'a, Vec3>,
    held: &'a [u8],
    loadable: Items<'a, u16>,
    members: Items<'a, TrussMember>,
    cells: Items<'a, [u16; 8]>,
    outer_sides: &'a [u8],
    deck: Items<'a, u16>,
    columns: Items<'a, Block>,
}

impl<'a> Flexibility<'a> {
    /// Writes a table at the start of `out`, which has [`FlexibilityDef::bytes_needed`].
    ///
    /// # Errors
    /// Those of [`FlexibilityDef::validate`], or [`Error::BufferTooSmall`].
    pub fn build(def: FlexibilityDef<'_>, out: &'a mut [u8]) -> Result<Self, Error> {
        def.validate()?;
        let header = def.header();
        let mut rest = bytes::room(out, header.bytes())?;
        for list in [bytes_of(&header)].into_iter().chain(def.lists()) {
            let own;
            (own, rest) = rest.split_at_mut(list.len());
            own.copy_from_slice(list);
        }
        Self::new(out)
    }

    /// Checks bytes that start with what [`build`](Self::build) wrote. Any columns are safe to use, so
    /// those are taken on trust.
    ///
    /// # Errors
    /// [`Error::GeometryTooShort`], [`Error::Geometry`] or [`Error::OutOfRange`].
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let header: Header = bytes::read(bytes::prefix(bytes, size_of::<Header>() as u64)?, 0);
        header.check()?;
        let table = Self::trusted(bytes::prefix(bytes, header.bytes() as u64)?);
        table.check()?;
        Ok(table)
    }

    /// A view of exactly the bytes of a table that was checked.
    pub(crate) fn trusted(bytes: &'a [u8]) -> Self {
        let mut rest = bytes;
        let header = Items::<Header>::take(&mut rest, 1).at(0);
        Self {
            bytes,
            header,
            nodes: Items::take(&mut rest, header.nodes as usize),
            held: Items::<u8>::take(&mut rest, header.nodes as usize).as_bytes(),
            loadable: Items::take(&mut rest, header.loadable as usize),
            members: Items::take(&mut rest, header.members as usize),
            cells: Items::take(&mut rest, header.cells as usize),
            outer_sides: Items::<u8>::take(&mut rest, header.cells as usize).as_bytes(),
            deck: Items::take(&mut rest, header.deck as usize),
            columns: Items::from_bytes(rest),
        }
    }

    fn check(&self) -> Result<(), Error> {
        let is_node = |node: u32| node < self.header.nodes;
        for node in self.nodes.iter() {
            check_each("nodes", node, limits::STRUCTURE_POINT)?;
        }
        require(self.held.iter().all(|&axes| axes < 8), "supports")?;
        let named = self.loadable.iter().chain(self.deck.iter());
        let mut named = named.chain(self.cells.iter().flatten());
        require(named.all(|node| is_node(node.into())), "node numbers")?;
        let is_rising = self.loadable.iter().is_sorted_by(|a, b| a < b);
        require(is_rising, "loadable nodes")?;
        for member in self.members.iter() {
            require(member.ends.into_iter().all(is_node), "node numbers")?;
            let [a, b] = member.ends.map(|end| self.nodes.at(end as usize));
            let is_solid = member.square_millimetres > 0 && member.megapascals > 0;
            require(a != b && is_solid, "members")?;
        }
        let is_upright = |cell| self.edges_of(cell).iter().all(|&edge| edge > 0);
        require(self.cells.iter().all(is_upright), "cells")
    }

    /// What [`new`](Self::new) reads.
    #[must_use]
    pub const fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Where each node is under no load, in the structure's own frame.
    #[must_use]
    pub const fn nodes(&self) -> Items<'a, Vec3> {
        self.nodes
    }

    /// Whether a support holds a node along each of the structure's own axes.
    #[must_use]
    pub fn held(&self, node: u32) -> [bool; 3] {
        let axes = self.held.get(node as usize).copied().unwrap_or(0);
        [1, 2, 4].map(|axis| axes & axis != 0)
    }

    /// The nodes that can be loaded, in rising order.
    #[must_use]
    pub const fn loadable(&self) -> Items<'a, u16> {
        self.loadable
    }

    /// The bars of a truss.
    #[must_use]
    pub const fn members(&self) -> Items<'a, TrussMember> {
        self.members
    }

    /// The cells of a solid, as [`FlexibilityDef::cells`](FlexibilityDef#structfield.cells) has them.
    #[must_use]
    pub const fn cells(&self) -> Items<'a, [u16; 8]> {
        self.cells
    }

    /// The sides of each cell that can be seen, as [`FlexibilityDef::outer_sides`](FlexibilityDef#structfield.outer_sides) has them.
    #[must_use]
    pub const fn outer_sides(&self) -> &'a [u8] {
        self.outer_sides
    }

    /// The node of each vertex of the mesh that bodies stand on.
    #[must_use]
    pub const fn deck(&self) -> Items<'a, u16> {
        self.deck
    }

    /// In kilograms.
    #[must_use]
    pub const fn mass(&self) -> Real {
        self.header.mass
    }

    /// How many times too large to draw its displacements: at least 1.
    #[must_use]
    pub fn magnification(&self) -> Real {
        self.header.magnification.max(Real::ONE)
    }

    /// The stress to draw at the end of the scale, in pascals, if it has one.
    #[must_use]
    pub fn full_stress(&self) -> Option<Real> {
        Some(self.header.full_stress).filter(|&stress| stress > 0)
    }

    /// The number of a node's column, if it can be loaded.
    pub(crate) fn column_of(&self, node: u32) -> Option<usize> {
        let (nodes, _) = self.loadable.as_bytes().as_chunks();
        let found = nodes.binary_search_by_key(&node, |&bytes| u16::from_le_bytes(bytes).into());
        found.ok()
    }

    pub(super) fn column(&self, column: usize) -> Items<'a, Block> {
        let length = self.nodes.len() * size_of::<Block>();
        Items::from_bytes(&self.columns.as_bytes()[column * length..][..length])
    }

    pub(super) fn edges_of(&self, cell: [u16; 8]) -> [Real; 3] {
        let [low, high] = [cell[0], cell[7]].map(|node| self.nodes.at(node.into()));
        (high - low).to_array()
    }
}

impl fmt::Debug for Flexibility<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Flexibility")
            .field("nodes", &self.nodes.len())
            .field("loadable", &self.loadable.len())
            .finish_non_exhaustive()
    }
}
