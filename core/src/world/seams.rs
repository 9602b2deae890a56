//! Hides the seam between two static boxes that are laid level, like tiles.
//!
//! A body that slides from one to the next is a little sunk, or looks ahead, and so meets the next
//! one's side or edge. That would trip it.

use super::pairs::PairsOf;
use super::store::Store;
use crate::collide::Manifolds;
use crate::dynamics::{BodyIx, BodyState, ContactData};
use crate::math::{Direction, Fx, Length, Unit, fx};
use crate::{Real, Vec3};

/// A normal is that of a face if it agrees to this cosine: about a tenth of a degree.
const ON_FACE: Unit = fx!(0.999998);

/// How far a static box or plane reaches from `origin` along `up`, a face's normal.
fn top(body: &BodyState, origin: Vec3, up: Direction) -> Real {
    let half = body.collider.convex().map_or(Fx::ZERO, |shape| -> Length {
        shape
            .half_extents()
            .along(body.frame.axes.to_inner(up).abs())
    });
    (body.position - origin).dot(up.to_vec3()) + half.to_real()
}

/// The outward normal of the face of `floor` that bears this contact's load, if one does.
fn loaded_face(floor: &BodyState, contact: &ContactData) -> Option<Direction> {
    let inner = floor.frame.axes.to_inner(contact.normal);
    let axis = inner.major_axis();
    let is_loaded = contact
        .touching()
        .iter()
        .any(|point| point.impulse.is_positive());
    (is_loaded && inner[axis].abs() >= ON_FACE)
        .then(|| floor.frame.axes.0[axis].negated_if(inner[axis].is_negative()))
}

impl Store<'_> {
    /// Whether the pair is a body and a static box that lies wholly under the plane of a face that the
    /// body already rests on, and its manifold is not that plane's.
    pub(super) fn is_hidden_seam(&self, both: [BodyIx; 2], manifolds: &Manifolds) -> bool {
        let [manifold] = &manifolds[..] else {
            return false;
        };
        let tile_side = usize::from(!self.bodies[both[0]].is_static());
        let (tile, rider) = (&self.bodies[both[tile_side]], both[1 - tile_side]);
        if !tile.is_static() || !tile.collider.is_box() {
            return false;
        }
        let from_tile = self.bodies[both[0]]
            .frame
            .axes
            .to_outer(manifold.normal)
            .negated_if(tile_side == 1);
        let mut pairs = PairsOf::new(rider, self.bodies);
        while let Some(pair) = pairs.next(self.pairs) {
            let pair = &self.pairs[pair];
            let other = pair.other_than(rider);
            let floor = &self.bodies[other];
            if other == both[tile_side]
                || !pair.touches()
                || !floor.is_static()
                || !(floor.collider.is_box() || floor.collider.is_plane())
            {
                continue;
            }
            let Some(face) = loaded_face(floor, &self.contacts[pair.first_contact].data) else {
                continue;
            };
            let up = face.negated_if(pair.bodies[0] == rider);
            let step_up = top(tile, floor.position, up) - top(floor, floor.position, up);
            if from_tile.along(up) < ON_FACE && step_up <= self.bodies[rider].slop.over(8).to_real()
            {
                return true;
            }
        }
        false
    }
}
