//! Collision detection. It knows shapes and poses, and nothing of bodies or worlds.
//!
//! A pair is worked on in the axes of its first shape, A, with the origin at the centre of its second,
//! B. All that matters is then near the origin, however large A is, and fits the narrow formats.

mod aabb;
mod approach;
mod clip;
mod compound;
pub(crate) mod convex;
mod distance_field;
mod manifold;
mod mesh;
mod pairs;
mod patches;
mod reduce;
mod region;
mod ridge;
pub(crate) mod seam;
mod terrain;
#[cfg(test)]
mod tests;
mod tree;
mod tuning;

pub(crate) use aabb::Aabb;
pub(crate) use approach::Reach;
pub(crate) use manifold::{MAX_MANIFOLDS, MAX_POINTS, Manifold, Manifolds, Touch};
pub(crate) use pairs::collide;
pub(crate) use tree::*;

use crate::Vec3;
use crate::geometry::Surface;
use crate::math::{Axes, Length};

/// The second shape of a pair, in the frame of the first. It is small enough to move.
#[derive(Clone, Copy)]
pub(crate) struct Visitor<'a> {
    pub surface: Surface<'a>,
    /// No point of it is farther than this from its origin, which is at `centre`.
    pub radius: Length,
    pub centre: Vec3,
    pub axes: Axes,
}
