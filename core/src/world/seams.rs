//! Hides the seam between two static or kinematic boxes that are laid level, like tiles.
//!
//! A body that slides from one to the next is a little sunk, or looks ahead, and so meets the next
//! one's side or edge. That would trip it.

use super::pairs::PairsOf;
use super::store::Store;
use crate::collide::Manifolds;
use crate::dynamics::{BodyIx, BodyState};
use crate::math::{Direction, Fx, Length, Unit, V3, fx};
use crate::shape::Placed;
use crate::{Real, Vec3};

/// Two normals are the same if they agree to this cosine: about a tenth of a degree.
const SAME_NORMAL: Unit = fx!(0.999998);

/// How far a body reaches along `direction`, from `origin`. A plane reaches its own origin.
fn reach_along(body: &BodyState, direction: Direction, origin: Vec3) -> Real {
    let own = body.collider.convex().map_or(Fx::ZERO, |shape| -> Length {
        Placed {
            shape,
            centre: V3::ZERO,
            axes: body.frame.axes,
        }
        .support(direction)
        .along(direction)
    });
    (body.position - origin).dot(direction.to_vec3()) + own.to_real()
}

/// The normal of the face of a box or plane that `rider`'s centre is over, if it rests there.
fn face_under(rider: &BodyState, floor: &BodyState) -> Option<Direction> {
    let up = match floor.collider.convex() {
        Some(shape) if floor.collider.is_box() => {
            let centre = floor
                .frame
                .axes
                .inner_of_far(rider.position - floor.position)
                .to_array();
            let is_beyond =
                |&i: &usize| centre[i].abs() > (shape.half_extents()[i] + rider.slop).to_real();
            let mut beyond = (0..3).filter(is_beyond);
            let axis = beyond.next().filter(|_| beyond.next().is_none())?;
            floor.frame.axes.0[axis].negated_if(centre[axis] < 0)
        }
        _ => floor.collider.is_plane().then_some(floor.frame.axes.0[1])?,
    };
    let gap = -reach_along(rider, -up, rider.position) - reach_along(floor, up, rider.position);
    (gap.abs() <= rider.slop.to_real()).then_some(up)
}

impl Store<'_> {
    /// Whether the pair is a body and a tile that lies wholly under the plane of a face that the
    /// body rests on, and its manifold is not that plane's.
    pub(super) fn is_hidden_seam(&self, both: [BodyIx; 2], manifolds: &Manifolds) -> bool {
        let [manifold] = &manifolds[..] else {
            return false;
        };
        let tile_side = usize::from(self.bodies[both[0]].is_dynamic());
        let (tile, rider) = (
            &self.bodies[both[tile_side]],
            &self.bodies[both[1 - tile_side]],
        );
        if tile.is_dynamic() || !tile.collider.is_box() {
            return false;
        }
        let from_tile = self.bodies[both[0]]
            .frame
            .axes
            .outer_of(manifold.normal)
            .negated_if(tile_side == 1);
        let mut pairs = PairsOf::new(both[1 - tile_side], self.bodies);
        while let Some(pair) = pairs.next(self.pairs) {
            let other = self.pairs[pair].other_than(both[1 - tile_side]);
            let floor = &self.bodies[other];
            if other != both[tile_side]
                && !floor.is_dynamic()
                && let Some(up) = face_under(rider, floor)
                && from_tile.along(up) < SAME_NORMAL
                && reach_along(tile, up, rider.position) - reach_along(floor, up, rider.position)
                    <= rider.slop.over(8).to_real()
            {
                return true;
            }
        }
        false
    }
}
