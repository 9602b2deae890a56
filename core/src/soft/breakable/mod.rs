//! Things that break: bonds between the children of a compound. docs/fracture.md has the model.

mod rings;

use bytemuck::{Pod, Zeroable};

pub(crate) use self::rings::Groups;
use super::layout::{counted, layout};
use super::{Items, Sizes};
use crate::DeformableError;
use crate::limits::{self, BOND_STRENGTH, BONDS, PIECES};
use crate::math::{Direction, Speed};
use crate::setters::setters;
use crate::{BodyId, Compound, Error, Piece, Real, Vec3, features};

/// Glue between two pieces, or between a piece and the ground.
///
/// Its layout is stored, through [`Items`], and is final.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Bond {
    /// Children of the compound. The second may be [`GROUND`](Self::GROUND).
    pub pieces: [u32; 2],
    /// The impulse that it bears in one step, in newton seconds.
    pub strength: Real,
}

impl Bond {
    /// What holds a static or kinematic body. A bond to it means nothing to a dynamic one.
    pub const GROUND: u32 = u32::MAX;

    /// Between two pieces.
    #[must_use]
    pub const fn new(first: u32, second: u32, strength: Real) -> Self {
        Self {
            pieces: [first, second],
            strength,
        }
    }

    /// Between a piece and the ground.
    #[must_use]
    pub const fn to_ground(piece: u32, strength: Real) -> Self {
        Self::new(piece, Self::GROUND, strength)
    }

    /// One that broke has no strength.
    fn is_intact(&self) -> bool {
        self.strength > 0
    }
}

/// Makes a body with a [`Compound`] shape break into its children, which are its *pieces*.
///
/// ```
/// use truestep::*;
///
/// let capacity = Capacity::new().geometries(3).geometry_bytes(2048).deformable_bytes(1024);
/// let mut world = World::new(WorldDef::new(), capacity, vec![0; capacity.words()])?;
/// world.add_body(BodyDef::fixed(Shape::plane()))?;
/// let brick = Child::new(Shape::cuboid(vec3!(0.2, 0.2, 0.2)));
/// let pair = world.add_compound(&[brick, brick.at(vec3!(0, 0.2, 0))])?;
/// let body = world.add_body(BodyDef::dynamic(Shape::geometry(pair)).at(vec3!(0, 3, 0)))?;
/// let mortar = [Bond::new(0, 1, real!(10))];
/// let id = world.add_deformable(BreakableDef::new(body, 2, &mortar))?;
///
/// for _ in 0..60 {
///     world.step();
/// }
/// let bricks = world.breakable(id)?;
/// assert_ne!(bricks.body_of(0), bricks.body_of(1));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BreakableDef<'a> {
    /// Of any kind. It stays with the pieces that the ground holds, or else with the heaviest group.
    pub body: BodyId,
    /// How many children its compound has.
    pub pieces: u32,
    /// Pieces that these do not join come apart when the first of them breaks.
    pub bonds: Items<'a, Bond>,
    /// Yours. Default: 0.
    pub user_data: u64,
}

impl<'a> BreakableDef<'a> {
    /// For a body whose compound has `pieces` children.
    #[must_use]
    pub const fn new(body: BodyId, pieces: u32, bonds: &'a [Bond]) -> Self {
        Self {
            body,
            pieces,
            bonds: Items::new(bonds),
            user_data: 0,
        }
    }

    setters!(user_data: u64);

    /// What it takes of [`Capacity::deformable_bytes`](crate::Capacity::deformable_bytes).
    #[must_use]
    pub const fn bytes_needed(&self) -> u32 {
        self.sizes().bytes()
    }

    /// The most that the fragments of `compound` take of
    /// [`Capacity::geometry_bytes`](crate::Capacity::geometry_bytes), however it breaks. They also take up to one
    /// body for each piece but the first, and one geometry for each piece and one more.
    #[must_use]
    pub fn geometry_bytes_needed(compound: &Compound<'_>) -> usize {
        let alone = compound.children().map(|child| match child.piece {
            Piece::Hull(hull) => Compound::bytes_for(1, hull.as_bytes().len()),
            Piece::Primitive(_) => Compound::bytes_for(1, 0),
        });
        // A group's shape is freed only when those of its parts have been made from it.
        alone.fold(0, usize::saturating_add).saturating_mul(2)
    }

    /// Makes the checks that need no world.
    ///
    /// # Errors
    /// [`Error::OutOfRange`], [`DeformableError::Repeated`] or [`Error::FeatureOff`].
    pub fn validate(&self) -> Result<(), Error> {
        features::require(features::FRACTURE, "fracture")?;
        limits::check_count("pieces", self.pieces as usize, PIECES)?;
        limits::check_count("bonds", self.bonds.len(), BONDS)?;
        let check_piece =
            |piece: u32| limits::check_count("piece", piece as usize, 0..=self.pieces - 1);
        for Bond { pieces, strength } in self.bonds.iter() {
            limits::check("strength", strength, BOND_STRENGTH)?;
            check_piece(pieces[0])?;
            if pieces[1] != Bond::GROUND {
                check_piece(pieces[1])?;
            }
            if pieces[0] == pieces[1] {
                return Err(DeformableError::Repeated.into());
            }
        }
        Ok(())
    }

    const fn counts(&self) -> Counts {
        Counts {
            pieces: counted(self.pieces as usize),
            bonds: counted(self.bonds.len()),
        }
    }

    pub(crate) const fn sizes(&self) -> Sizes {
        self.counts().sizes()
    }

    /// Lays it out at the start of `room`. Its shards are left to the world.
    pub(crate) fn build<'r>(&self, room: &'r mut [u64]) -> BreakableMut<'r> {
        let strengths = self.bonds.iter().map(|bond| bond.strength);
        let head = Head {
            counts: self.counts(),
            body: self.body.to_bits(),
            weakest: strengths.min().unwrap_or(Real::MAX),
            is_struck: 0,
        };
        let thing = BreakableMut::blank(room, &head);
        for (own, bond) in thing.bonds.iter_mut().zip(self.bonds.iter()) {
            *own = bond;
        }
        thing
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Counts {
    pieces: u32,
    bonds: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Head {
    counts: Counts,
    body: u64,
    /// No lesser blow needs a look at the bonds.
    pub weakest: Real,
    /// Whether the blows are those of this step. It is zero between steps.
    pub is_struck: u64,
}

/// A piece, and where it is now.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Shard {
    /// The handle of its body, or zero once that is gone or has been given another shape.
    pub body: u64,
    /// The handle of that body's geometry, or zero for a primitive.
    pub geometry: u64,
    /// Its share of that body's mass is in proportion to this.
    pub weight: Real,
    /// Its number among that body's children.
    pub part: u32,
    /// Whether the geometry was made by a break, and so is to be freed.
    pub owns_geometry: u32,
}

/// What contacts did to a piece in one step.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Blow {
    /// Of them all, in newton seconds.
    pub impulse: Real,
    /// The most that the bonds would have borne, if they broke.
    pub borne: Real,
    // The rest is of the hardest contact.
    pub hardest: Real,
    /// The handle of the other body.
    pub striker: u64,
    /// To the contact, from the origin of the striker if that is dynamic, or else of the piece's body.
    pub arm: Vec3,
    /// Towards the striker.
    pub normal: Direction,
    /// As the step began.
    pub closing: Speed,
}

layout! {
    BreakableRef, BreakableMut, BreakableWork: Head, |counts: Counts|
    state {
        shards: Shard [counts.pieces],
        bonds: Bond [counts.bonds],
    }
    scratch {
        blows: Blow [counts.pieces],
        /// Each piece's ring about a blow, and later its group.
        labels: u16 [counts.pieces],
        /// The pieces of one group.
        members: u16 [counts.pieces],
        /// Whether a bond breaks, if there is room for the fragments.
        doomed: u8 [counts.bonds],
    }
}

/// A breakable thing, to read. Its pieces are ordinary bodies, or parts of them.
#[derive(Clone, Copy)]
pub struct Breakable<'a>(pub(crate) BreakableRef<'a>);

impl<'a> Breakable<'a> {
    /// The body that it was at first.
    #[must_use]
    pub fn body(&self) -> BodyId {
        BodyId::from_bits(self.0.head.body)
    }

    /// How many pieces it has, joined or not.
    #[must_use]
    pub fn piece_count(&self) -> u32 {
        self.0.head.counts.pieces
    }

    /// The body that a piece is part of. `None` from the step after that was removed or given another shape.
    #[must_use]
    pub fn body_of(&self, piece: u32) -> Option<BodyId> {
        let bits = self.0.shards.get(piece as usize)?.body;
        (bits != 0).then_some(BodyId::from_bits(bits))
    }

    /// The bodies that its pieces make, each once.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> + use<'a> {
        let firsts = self.0.shards.iter().filter(|shard| shard.leads());
        firsts.map(|shard| BodyId::from_bits(shard.body))
    }

    /// The bonds that have not broken.
    pub fn bonds(&self) -> impl Iterator<Item = Bond> + use<'a> {
        self.0.bonds.iter().copied().filter(Bond::is_intact)
    }
}

impl Shard {
    /// Whether it is the first piece of a body.
    pub fn leads(&self) -> bool {
        self.body != 0 && self.part == 0
    }
}

impl core::fmt::Debug for Breakable<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Breakable")
            .field("body", &self.body())
            .field("pieces", &self.piece_count())
            .finish_non_exhaustive()
    }
}
