//! Collision with no world: distance, penetration, time of impact, rays, and a tree of boxes.

pub(crate) mod limits;
