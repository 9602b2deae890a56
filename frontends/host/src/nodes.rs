//! The nodes of any deformable thing that moves by them.

use std::iter::zip;

use truestep::{Deformable, Vec3};

/// The position and the velocity of each node of a rope, a cloth, a loop, a soft body or a fluid, in order.
pub fn nodes_of(thing: Deformable<'_>) -> Option<Vec<[Vec3; 2]>> {
    Some(match thing {
        Deformable::Soft(soft) => zip(soft.positions(), soft.velocities())
            .map(Into::into)
            .collect(),
        Deformable::Fluid(fluid) => zip(fluid.positions(), fluid.velocities())
            .map(Into::into)
            .collect(),
        Deformable::Loop(cloth) => (0..)
            .map_while(|node| Some([cloth.position(node)?, cloth.velocity(node)?]))
            .collect(),
        _ => return None,
    })
}
