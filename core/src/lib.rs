//! A 3D physics engine that gives the same bits on a desktop, a tablet and a microcontroller:
//! `no_std`, no heap, no floats, a fixed time step.
//!
//! ```
//! use truestep::{BodyDef, Capacity, Memory, Shape, World, WorldDef, real, vec3};
//!
//! const CAPACITY: Capacity = Capacity::new().bodies(16).contacts(64);
//!
//! let mut memory = Memory::<{ CAPACITY.bytes() }>::new();
//! let mut world = World::new(WorldDef::default(), CAPACITY, &mut memory)?;
//! world.add_body(BodyDef::fixed(Shape::plane()))?;
//! let ball = world.add_body(BodyDef::dynamic(Shape::sphere(real!(0.25))).at(vec3!(0, 2, 0)))?;
//!
//! for _ in 0..120 {
//!     world.step();
//! }
//! assert!(world.body(ball)?.position().y.dist(real!(0.25)) < real!(0.001));
//! let same_on_every_device = world.hash();
//! # Ok::<(), truestep::Error>(())
//! ```
//!
//! Units are SI, y is up, and axes are right-handed. [`limits`] lists the ranges.
//!
//! | to | start at |
//! | --- | --- |
//! | add bodies | [`BodyDef`], [`Shape`], [`MassDef`], [`Material`], [`Locks`] |
//! | give them other shapes | [`Hull`], [`Compound`], [`Mesh`], [`HeightField`], [`DistanceField`] |
//! | join them | [`JointDef`], [`Motor`], [`VehicleDef`] |
//! | push them | [`World::apply_force_at`], [`ForceField`], [`Blast`], [`World::move_kinematic`] |
//! | choose what collides | [`Filter`], [`World::set_pair_rule`], [`Hooks`] |
//! | run at a fixed rate | [`Clock`], [`Pose::interpolate`] |
//! | see it | [`World::debug_draw`], and [`Real`] for the conversions |
//! | learn what happened | [`World::events`], [`World::contacts_of`], [`World::moved_bodies`] |
//! | ask what is where | [`World::cast_ray`], [`World::sweep`], [`World::overlaps`], and [`query`] with no world |
//! | walk a character | [`World::move_character`] |
//! | add rope, cloth, soft bodies and liquids | [`SoftDef`], [`Lattice`], [`FluidDef`], [`World::add_deformable`] |
//! | roll back, or save | [`World::snapshot`], [`World::save`] |
//!
//! # Cargo features
//!
//! All are on by default. Firmware can leave out what it does not use, which changes no result. A call
//! that needs a missing one returns [`Error::FeatureOff`].
//!
//! | feature | adds |
//! | --- | --- |
//! | `shapes` | capsules, cylinders, cones, hulls and rounding, to spheres, points, boxes and planes |
//! | `meshes` | meshes, compounds and distance fields. It turns on `shapes` |
//! | `terrain` | height fields |
//! | `joints` | joints |
//! | `vehicles` | vehicles, with their own joints and wheels |
//! | `forces` | air, water, radial fields and blasts |
//! | `cloth` | rope, cloth, balloons, networks of springs, and recorded loops |
//! | `soft-bodies` | soft bodies |
//! | `fluids` | liquids of particles |
//! | `structures` | trusses and elastic solids |
//! | `fracture` | things that break. It turns on `meshes` |
//!
//! `rigid` is the first six, and `deformables` the last five.
//!
//! Three more are off by default, and need neither the standard library nor a heap.
//!
//! | feature | adds |
//! | --- | --- |
//! | `serde` | `Serialize` and `Deserialize` for handles, maths, events, results, and every definition that borrows nothing. A [`Real`] goes as its bits |
//! | `defmt` | `Format` for the same, and for errors |
//! | `mint` | conversions of [`Vec3`] and [`Quat`], and so to and from glam and nalgebra |
//!
//! # Other crates in the API
//!
//! Two are part of it: [`fixed`] 1, whose type [`Real`] is, and `bytemuck` 1, whose `Pod` bounds
//! [`Items`] and is implemented by the plain records, such as [`Vec3`].

#![no_std]
#![deny(missing_debug_implementations)]

#[cfg(target_endian = "big")]
compile_error!("the state hash reads memory as little-endian words");

#[cfg(test)]
extern crate std;

pub mod limits;
pub mod math;
pub mod query;

mod body_id;
mod bounds;
mod carve;
mod clock;
mod collide;
mod dynamics;
mod error;
mod features;
mod filter;
mod force;
mod geometry;
mod interop;
mod joint;
mod material;
mod setters;
mod shape;
mod slots;
mod soft;
mod tuning;
mod vehicle;
mod world;

pub use body_id::BodyId;
pub use bounds::Bounds;
pub use clock::Clock;
pub use dynamics::*;
pub use error::*;
pub use filter::{Filter, PairRule};
pub use fixed;
pub use force::*;
pub use geometry::*;
pub use joint::*;
pub use material::Material;
pub use math::{Lanes, Pose, Quat, Real, Rng, Vec3};
pub use shape::*;
pub use soft::*;
pub use vehicle::*;
pub use world::*;
