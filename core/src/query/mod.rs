//! Collision with no world: distance, penetration, time of impact, rays, and a tree of boxes.
//!
//! Any shape at any pose is a [`Posed`], and any two of them can be asked about. A [`World`](crate::World)
//! takes the same [`Ray`]s and [`Sweep`]s, and gives the same [`Hit`]s.
//!
//! ```
//! use truestep::query::Posed;
//! use truestep::{Shape, real, vec3};
//!
//! let wall = Posed::at(Shape::cuboid(vec3!(1, 4, 4)), vec3!(0, 0, 0))?;
//! let ball = Posed::at(Shape::sphere(real!(0.5)), vec3!(3, 1, 0))?;
//! let apart = wall.separation(&ball).unwrap();
//! assert_eq!(apart.distance, real!(2));
//! assert_eq!(apart.points, [vec3!(0.5, 1, 0), vec3!(2.5, 1, 0)]);
//! # Ok::<(), truestep::Error>(())
//! ```

mod beam;
mod buried;
mod gap;
mod impact;
mod lattice;
mod ordered;
mod pieces;
mod posed;
mod ray;
mod ray_cast;
mod separation;
mod sweep;
mod terrain;
mod tree;
mod voxels;
pub(crate) mod wireframe;

pub use crate::bounds::Bounds;
pub use impact::{Moving, TimeOfImpact};
pub use posed::Posed;
pub use ray::{Hit, Ray};
pub use separation::Separation;
pub use sweep::Sweep;
pub use tree::{Tree, tree_words};

pub(crate) use beam::Beam;
pub(crate) use gap::Gap;
pub(crate) use ordered::{Batch, ordered};
pub(crate) use pieces::Piece;
pub(crate) use tree::BeamSearch;
