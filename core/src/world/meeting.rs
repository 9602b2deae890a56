//! Takes two bodies into the frame that collision works in, and what it finds back out.

use super::store::Store;
use crate::Vec3;
use crate::collide::{self, Manifold, Manifolds, Reach, Visitor};
use crate::dynamics::{BodyState, ContactData, Trait};
use crate::geometry::Surface;
use crate::math::{Axes, Point, V3};
use crate::shape::Symmetry;

/// What collision found for a pair, in its first body's frame and from its second's centre of mass.
pub(super) struct Meeting {
    pub manifolds: Manifolds,
    pub b_axes: Axes,
    /// From the first centre to the second. It saturates beside a large static shape.
    pub offset: Point,
}

impl Meeting {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            manifolds: Manifolds::default(),
            b_axes: Axes::IDENTITY,
            offset: V3::ZERO,
        }
    }

    pub fn renew(&self, data: &mut ContactData, manifold: &Manifold, bodies: [&BodyState; 2]) {
        data.renew(manifold, bodies, &self.b_axes, self.offset);
    }
}

/// A visitor whose centre and axes are given in world axes, and its reach, as seen from `axes`.
#[inline]
fn seen_from(axes: &Axes, visitor: &mut Visitor<'_>, is_ball: bool, reach: &mut Reach) {
    if !axes.is_identity() {
        (visitor.centre, reach.travel) = (
            axes.inner_of_far(visitor.centre),
            axes.inner_of(reach.travel),
        );
        visitor.axes = if is_ball {
            axes.transposed()
        } else {
            axes.relative(&visitor.axes)
        };
    }
}

impl Store<'_> {
    /// Collides two bodies as if their centres were `offset` apart. That and `reach` are in world axes.
    pub(super) fn meet(
        &self,
        [a, b]: [&BodyState; 2],
        offset: Vec3,
        reach: Reach,
        meeting: &mut Meeting,
    ) {
        let shapes = self.shapes();
        let surface = shapes.surface(b.collider).unwrap_or(Surface::Plane);
        let mut visitor = Visitor {
            surface,
            radius: b.radius,
            centre: offset,
            axes: b.frame.axes,
        };
        let mut own_reach = reach;
        seen_from(
            &a.frame.axes,
            &mut visitor,
            b.symmetry() == Symmetry::Ball,
            &mut own_reach,
        );
        meeting.manifolds.clear();
        (meeting.b_axes, meeting.offset) = (visitor.axes, V3::from_vec3(visitor.centre));
        if a.is(Trait::OffCentre) || b.is(Trait::OffCentre) {
            let (origin, axes) = b.shape_frame();
            let to_origin = origin - b.position;
            let visitor = Visitor {
                surface,
                radius: surface.radius(),
                centre: offset + to_origin,
                axes,
            };
            self.meet_shape(
                a,
                visitor,
                V3::from_vec3(to_origin),
                reach,
                &mut meeting.manifolds,
            );
        } else if let Some(surface) = shapes.surface(a.collider) {
            collide::collide(&surface, &visitor, &own_reach, &mut meeting.manifolds);
        }
    }

    /// Collides a body with a shape whose centre is given from the body's, in world axes. The manifolds
    /// are in the body's frame, and their points are moved by `shift`, which is in world axes too.
    pub(super) fn meet_shape(
        &self,
        body: &BodyState,
        mut visitor: Visitor<'_>,
        shift: Point,
        mut reach: Reach,
        found: &mut Manifolds,
    ) {
        let Some(surface) = self.shapes().surface(body.collider) else {
            return;
        };
        let (origin, axes) = body.shape_frame();
        visitor.centre += body.position - origin;
        seen_from(&axes, &mut visitor, false, &mut reach);
        let mut own = Manifolds::default();
        collide::collide(&surface, &visitor, &reach, &mut own);
        let (turn, shift) = (
            body.frame.axes.relative(&axes),
            body.frame.axes.inner_of(shift),
        );
        found.coarsened = own.coarsened;
        for mut manifold in own.iter().cloned() {
            (manifold.normal, manifold.lead) =
                (turn.outer_of(manifold.normal), turn.outer_of(manifold.lead));
            for touch in &mut manifold.touches {
                touch.point = turn.outer_of(touch.point) + shift;
            }
            found.extend(Some(manifold));
        }
    }
}
