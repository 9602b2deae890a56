//! The draw list: all that a renderer needs, and nothing of how it draws.
//!
//! Positions are metres from the eye, in the world's axes.

use glam::{Affine3A, Mat3A, Vec2, Vec3};

use crate::shading::Daylight;
use crate::{Colour, Model, Ruts, Terrain, Veil, View};

/// Metres after which the ground's [`Pattern`] repeats.
pub const PATTERN_PERIOD: u32 = 8;

/// What to draw in one frame. It is walked rather than stored, so it has no capacity to run out of.
///
/// A [`Scene`](crate::Scene) is one. Pass it to a rasterizer: it is not for other crates to implement or to walk.
pub trait DrawList {
    /// Where the picture is taken from.
    #[doc(hidden)]
    fn view(&self) -> View;

    /// The light and the air.
    #[doc(hidden)]
    fn setting(&self) -> Setting {
        Setting::default()
    }

    /// Visits every item. A renderer may call this many times a frame, and must see the same items in the same order.
    #[doc(hidden)]
    fn for_each(&self, visit: &mut dyn FnMut(&Item<'_>));

    /// Visits only the terrain, which a list may find sooner.
    #[doc(hidden)]
    fn for_each_terrain(&self, visit: &mut dyn FnMut(&Terrain<'_>)) {
        self.for_each(&mut |item| {
            if let Item::Terrain(terrain) = item {
                visit(terrain);
            }
        });
    }

    /// Visits the bodies of water, which are seen through, and so are drawn after every item.
    #[doc(hidden)]
    fn for_each_pool(&self, _visit: &mut dyn FnMut(&Pool)) {}

    /// Visits what is blended over all that, in the order in which to do so.
    #[doc(hidden)]
    fn for_each_veil(&self, _visit: &mut dyn FnMut(&Veil)) {}
}

/// The plane in which ice mirrors the scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mirror {
    /// Any point of it.
    pub point: Vec3,
    /// Of length 1, toward the eye.
    pub normal: Vec3,
}

impl Mirror {
    /// What is lower than this above it, in metres, is not mirrored: the ice itself, for one.
    pub const CLEARANCE: f32 = 0.02;

    /// How far a point is above it.
    pub fn height_of(&self, point: Vec3) -> f32 {
        (point - self.point).dot(self.normal)
    }
}

/// A box of water, whose top is its surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pool {
    /// Its least x, y and z.
    pub low: Vec3,
    /// Its greatest.
    pub high: Vec3,
}

/// One thing to draw.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box it in")]
pub enum Item<'a> {
    /// A body, a vehicle or the flag.
    Solid(Solid<'a>),
    /// A height field.
    Terrain(Terrain<'a>),
    /// Dents in the items before it. Ice does not mirror them.
    Ruts(Ruts<'a>),
}

/// Parts that are culled together and cast one shadow.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Solid<'a> {
    /// What it is made of.
    pub parts: &'a [Part<'a>],
    /// The centre of a sphere that holds every part.
    pub centre: Vec3,
    /// That sphere's radius.
    pub radius: f32,
    /// Whether its upward faces carry the ground's [`Pattern`].
    pub is_ground: bool,
    /// Whether it casts a shadow.
    pub casts_shadow: bool,
    /// The share of its upward faces' colour that is the scene in the [`Mirror`].
    pub mirror: f32,
}

impl<'a> Solid<'a> {
    /// A solid that casts a shadow and is not ground.
    pub fn new(parts: &'a [Part<'a>], centre: Vec3, radius: f32) -> Self {
        Self {
            parts,
            centre,
            radius,
            is_ground: false,
            casts_shadow: true,
            mirror: 0.0,
        }
    }
}

/// A model, placed and painted.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Part<'a> {
    /// Its shape.
    pub model: Model<'a>,
    /// From the model's frame. It may stretch, but not mirror.
    pub transform: Affine3A,
    /// The colour of the faces that have none of their own.
    pub colour: Colour,
}

impl<'a> Part<'a> {
    /// Stretches a model along its own axes, then places it.
    pub fn new(model: Model<'a>, place: Affine3A, scale: Vec3, colour: Colour) -> Self {
        Self {
            model,
            transform: place * Affine3A::from_scale(scale),
            colour,
        }
    }

    /// Turns a normal of the model. Its length is not kept.
    pub fn normal_matrix(&self) -> Mat3A {
        crate::math::normal_matrix(self.transform.matrix3)
    }

    /// The metres that a unit of the model's frame spans across its y axis, about which models are
    /// round. It sets how finely they are divided.
    pub fn size(&self) -> f32 {
        self.transform.matrix3.x_axis.length()
    }
}

/// The light and the air.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// The unit vector towards the sun.
    pub sun: Vec3,
    /// Metres of depth at which haze hides everything.
    pub visibility: f32,
    /// What the ground is marked with.
    pub pattern: Pattern,
    /// The eye's x and z within the pattern, from 0 to [`PATTERN_PERIOD`].
    pub eye_in_pattern: Vec2,
    /// ρ, per square metre: e^(−ρd²) of a thing at a distance d is seen.
    pub fog: f32,
    /// From 0 for a clear day to 1 for a grey one.
    pub overcast: f32,
    /// `None` if no ice is near.
    pub mirror: Option<Mirror>,
}

impl Setting {
    /// The colours of the sun, the sky and the haze.
    pub fn daylight(&self) -> Daylight {
        Daylight::new(self.overcast)
    }

    /// The share of a thing that its fog lets through, from the square of its distance.
    #[inline]
    pub fn through_fog(&self, square: f32) -> f32 {
        // (1 − x/n)ⁿ for n = 64 is within 0.005 of e⁻ˣ, and vectorizes.
        let root = 1.0 - self.fog * square * (1.0 / 64.0);
        let root = if root > 0.75 { root } else { 0.75 };
        (0..6).fold(root, |power, _| power * power)
    }
}

impl Default for Setting {
    fn default() -> Self {
        Self {
            // Low enough to model the slopes, and over the shoulder of a driver who faces +x.
            sun: Vec3::new(-0.7, 0.64, 0.3).normalize(),
            visibility: 900.0,
            pattern: Pattern::Tiles,
            eye_in_pattern: Vec2::ZERO,
            fog: 0.0,
            overcast: 0.0,
            mirror: None,
        }
    }
}

/// Marks on the ground, by which the eye judges speed and scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pattern {
    /// A fine, irregular grain.
    Grass,
    /// A faint chequer of 2 m squares.
    Tiles,
}
