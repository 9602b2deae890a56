//! How a level looks: textures, render meshes and the ground's layers. None of it affects the simulation.
//!
//! It is read in place and checked as it is read, so a program that draws nothing links none of this. A part that
//! means nothing is missing, and never a panic.

mod mesh;
mod relief;
mod soft_skin;
mod texture;
mod trim;

use truestep::Real;

pub use mesh::{Cluster, ClusterDef, MeshVertex, RenderMesh, RenderMeshDef, Skin};
pub use relief::Relief;
pub use soft_skin::{SkinVertex, SoftSkin};
pub use texture::{Texture, Wrap};
pub use trim::{Ground, Prop, Trim, Weather};

use crate::layout::{Layout, Part};
use crate::wire::{
    Fixed, Sink, Table, Wire, blob, read_whole, wire_struct, write_all, write_blobs,
};

/// The render mesh that a body is drawn as, in place of its shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outfit {
    /// Which of the level's meshes.
    pub mesh: u32,
    /// How many times larger it is drawn.
    pub scale: Real,
}

impl Outfit {
    /// At its own size.
    pub const fn new(mesh: u32) -> Self {
        Self {
            mesh,
            scale: Real::ONE,
        }
    }
}

/// How one of a level's materials looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finish {
    /// Red, green and blue; `None` leaves the choice to the renderer.
    pub colour: Option<[u8; 3]>,
    /// From 0 for matt to 255 for a mirror.
    pub shine: u8,
    /// How it mirrors and keeps tracks.
    pub ground: Ground,
}

wire_struct!(Outfit {
    mesh: u32,
    scale: Real
});
wire_struct!(Finish { colour: Option<[u8; 3]>, shine: u8, ground: Ground });

/// A level's art, ready to be written. The default is none.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ArtDef<'a> {
    /// Meshes and the photo name them by index.
    pub textures: &'a [Texture<'a>],
    /// Outfits name them by index.
    pub meshes: &'a [RenderMeshDef<'a>],
    /// One for each slot. May stop short.
    pub outfits: &'a [Option<Outfit>],
    /// For the terrain's own material, and then for those that its cells name. May stop short.
    pub finishes: &'a [Finish],
    /// The texture that covers the terrain from edge to edge.
    pub photo: Option<u32>,
    /// The heights that the terrain is drawn from.
    pub relief: Option<Relief<'a>>,
    /// One for each deformable thing. May stop short.
    pub soft_skins: &'a [SoftSkin<'a>],
    /// One for each slot. May stop short.
    pub trims: &'a [Trim],
    /// The texture whose red is the terrain's shine, from edge to edge.
    pub shine_map: Option<u32>,
    /// Fog, rain and snow.
    pub weather: Weather,
}

impl ArtDef<'_> {
    /// The payload of one of [`Part::ART`].
    pub(crate) fn write(&self, part: Part, sink: &mut Sink) {
        match part {
            Part::Textures => write_blobs(self.textures, Texture::write, sink),
            Part::Meshes => write_blobs(self.meshes, RenderMeshDef::write, sink),
            Part::Outfits => write_all(self.outfits, sink),
            Part::Finishes => write_all(self.finishes, sink),
            Part::Photo => self.photo.iter().for_each(|index| index.write(sink)),
            Part::Relief => self.relief.iter().for_each(|relief| relief.write(sink)),
            Part::Skins => write_blobs(self.soft_skins, SoftSkin::write, sink),
            Part::Trims => write_all(self.trims, sink),
            Part::ShineMap => self.shine_map.iter().for_each(|index| index.write(sink)),
            Part::Weather if self.weather != Weather::default() => self.weather.write(sink),
            _ => {}
        }
    }
}

/// A view of a level's art. See [`Level::art`](crate::Level::art).
#[derive(Clone, Copy)]
pub struct Art<'a> {
    level: &'a [u8],
    layout: Layout,
}

impl core::fmt::Debug for Art<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Art").finish_non_exhaustive()
    }
}

impl<'a> Art<'a> {
    pub(crate) fn new(level: &'a [u8], layout: Layout) -> Self {
        Self { level, layout }
    }

    fn payload(&self, part: Part) -> &'a [u8] {
        self.layout.payload(part, self.level)
    }

    fn table<T: Fixed>(&self, part: Part) -> Table<'a, T> {
        Table::new(self.payload(part))
    }

    /// One of its textures. They count from 0.
    pub fn texture(&self, index: u32) -> Option<Texture<'a>> {
        Texture::read(blob(self.payload(Part::Textures), index)?)
    }

    /// One of its render meshes. They count from 0.
    pub fn mesh(&self, index: u32) -> Option<RenderMesh<'a>> {
        let bytes = blob(self.payload(Part::Meshes), index)?;
        RenderMesh::read(bytes, self.payload(Part::Textures))
    }

    /// What the body in `slot` is drawn as, if not as its shape.
    pub fn outfit(&self, slot: u32) -> Option<Outfit> {
        self.table::<Option<Outfit>>(Part::Outfits)
            .get(slot as usize)?
    }

    /// The look of the terrain's cells that have a [material number](truestep::HeightField::material_number).
    pub fn finish(&self, number: u8) -> Finish {
        let finishes = self.table(Part::Finishes);
        finishes.get(number.into()).unwrap_or_default()
    }

    /// Those of all numbers, as far as any differs from the default.
    pub fn finishes(&self) -> impl Iterator<Item = Finish> + use<'a> {
        self.table(Part::Finishes).iter()
    }

    /// The picture that covers the terrain from edge to edge. Its first row is toward -z.
    pub fn photo(&self) -> Option<Texture<'a>> {
        self.texture(read_whole(self.payload(Part::Photo))?)
    }

    /// The picture whose red is the terrain's shine, laid like the [photo](Self::photo).
    pub fn shine_map(&self) -> Option<Texture<'a>> {
        self.texture(read_whole(self.payload(Part::ShineMap))?)
    }

    /// The stock model of the body in `slot`, and how it looks as ground.
    pub fn trim(&self, slot: u32) -> Trim {
        self.table(Part::Trims)
            .get(slot as usize)
            .unwrap_or_default()
    }

    /// Its fog, rain and snow.
    pub fn weather(&self) -> Weather {
        read_whole(self.payload(Part::Weather)).unwrap_or_default()
    }

    /// What the soft body that is [`Game::deformable`](crate::Game::deformable) `index` is drawn as, if not as its cells.
    pub fn soft_skin(&self, index: u32) -> Option<SoftSkin<'a>> {
        SoftSkin::read(blob(self.payload(Part::Skins), index)?)
    }

    /// The heights that the terrain is drawn from, if not from its own.
    pub fn relief(&self) -> Option<Relief<'a>> {
        Relief::read(self.payload(Part::Relief))
    }
}
