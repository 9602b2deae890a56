//! Draws a Truestep game, with no standard library and no heap.
//!
//! A [`Moment`] is the game between two steps. A [`Camera`] picks a [`View`] of it, a [`Scene`]
//! turns both into a [`DrawList`], and the [`Rasterizer`] draws that, with a [`Hud`], to any
//! embedded-graphics `DrawTarget`. The [`LcdRasterizer`] draws the same list in integers, for a
//! microcontroller. What is in the list is shared only with Truestep's own renderers, and may change.
//!
//! [`embedded_graphics`] 0.8 is part of the API.
//!
//! ```
//! use embedded_graphics::framebuffer::{Framebuffer, buffer_size};
//! use embedded_graphics::pixelcolor::{Rgb565, raw::BigEndian};
//! use truestep::{BodyDef, Shape};
//! use truestep_game::{Game, Level, LevelDef, jeep::JEEP};
//! use truestep_render::{Camera, Hud, Moment, Rasterizer, Scene};
//!
//! # let ground = [BodyDef::fixed(Shape::plane())];
//! # let mut def = LevelDef::default();
//! # def.bodies = &ground;
//! # def.vehicles = &[JEEP];
//! # let baked = def.write(Vec::new());
//! # let capacity = Level::parse(&baked)?.capacity();
//! # let game = Game::new(&baked, capacity, vec![0u64; capacity.words()])?;
//! # let mut display =
//! #     Framebuffer::<Rgb565, _, BigEndian, 160, 128, { buffer_size::<Rgb565>(160, 128) }>::new();
//! // Room for 8 rows of a 160 x 128 display: 10 KiB.
//! let (mut colours, mut depths) = ([0; 160 * 8], [0.0; 160 * 8]);
//! let mut rasterizer = Rasterizer::new(&mut colours, &mut depths);
//! let mut camera = Camera::new();
//!
//! let moment = Moment::latest(&game);
//! let view = camera.follow(&moment, 1.0 / 30.0);
//! let hud = Hud::new(&moment, &view);
//! rasterizer.draw(&Scene::new(&moment, view), Some(&hud), &mut display)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![no_std]
#![deny(missing_debug_implementations)]

#[cfg(test)]
extern crate std;

#[doc(hidden)]
pub mod shading;

mod band;
mod camera;
mod colour;
mod debug;
mod deformables;
mod effects;
mod fittings;
mod flags;
mod ghost;
mod hud;
mod ice;
mod lcd;
mod list;
mod look;
mod math;
mod model;
mod moment;
mod noise;
mod props;
mod raster;
mod rut;
mod scene;
mod sight;
mod structure;
mod target;
mod terrain;
mod texture;
mod vehicle;
mod veil;
mod view;

pub use camera::{Camera, Viewpoint};
pub use effects::Effects;
pub use embedded_graphics;
pub use ghost::GhostPoses;
pub use hud::{Bearing, Hud, Rates};
pub use lcd::{LcdRasterizer, LcdTriangle};
pub use list::DrawList;
pub use moment::{Block, Moment, PastPose};
pub use raster::Rasterizer;
pub use scene::Scene;
pub use target::DrawError;
pub use view::View;

// For the OpenGL renderer and the play loop, which pin this crate's version.
#[doc(hidden)]
pub use {
    colour::Colour,
    effects::Ruts,
    glam,
    hud::Button,
    list::{Item, Mirror, PATTERN_PERIOD, Part, Pattern, Pool, Setting, Solid},
    model::{Face, Faces, Model, Paint},
    rut::{Rut, RutFace},
    sight::Sight,
    terrain::{PATCH_POINTS, Patch, Point, Terrain},
    veil::{Stamp, Veil},
};
