//! Takes two bodies into the frame that collision works in.

use super::store::Store;
use crate::Vec3;
use crate::collide::{self, Manifold, Manifolds, Reach, Visitor};
use crate::dynamics::{BodyState, ContactData};
use crate::math::{Axes, Point, V3};
use crate::shape::Convex;

/// What collision found for a pair, in its first body's frame.
pub(super) struct Meeting {
    pub manifolds: Manifolds,
    pub b_axes: Axes,
    /// From the first centre to the second. It saturates beside a large static shape.
    pub offset: Point,
}

impl Meeting {
    pub fn renew(&self, data: &mut ContactData, manifold: &Manifold, bodies: [&BodyState; 2]) {
        data.renew(manifold, bodies, &self.b_axes, self.offset);
    }
}

impl Store<'_> {
    /// Collides two bodies as if their centres were `offset` apart. That and `reach` are in world axes.
    pub(super) fn meet(&self, [a, b]: [&BodyState; 2], offset: Vec3, mut reach: Reach) -> Meeting {
        let axes = &a.frame.axes;
        let (mut centre, mut b_axes) = (offset, b.frame.axes);
        if *axes != Axes::IDENTITY {
            (centre, reach.travel) = (axes.inner_of_far(offset), axes.inner_of(reach.travel));
            b_axes = match b.collider.convex() {
                Some(Convex::Sphere(_)) => axes.transposed(),
                _ => axes.relative(&b_axes),
            };
        }
        let mut meeting = Meeting {
            manifolds: Manifolds::default(),
            b_axes,
            offset: V3::from_vec3(centre),
        };
        let shapes = self.shapes();
        if let (Some(surface), Some(visitor)) =
            (shapes.surface(a.collider), shapes.surface(b.collider))
        {
            let visitor = Visitor {
                surface: visitor,
                radius: b.frame.radius,
                centre,
                axes: b_axes,
            };
            collide::collide(&surface, &visitor, &reach, &mut meeting.manifolds);
        }
        meeting
    }
}
