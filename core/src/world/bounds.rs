//! Each body's box in the tree. Between steps it holds the body, and all that it will reach in the next.

use super::store::Store;
use crate::collide::Aabb;
use crate::dynamics::{BodyIx, BodyState, Trait};
use crate::geometry::Surface;
use crate::math::{Fx, Point, V3};
use crate::shape::Placed;
use crate::slots::{BitSet, Cursor};
use crate::tuning::{CONTACT_MARGIN, FAT_MARGIN};
use crate::{Real, Vec3, real};

/// A box in the tree has room for this many steps of travel.
const STEPS_AHEAD: i32 = 3;
/// It is made again when it is this many times as large as a new one, as after a bullet stops.
const TOO_LOOSE: i64 = 3;

/// What a body may reach in one step.
struct Span {
    middle: Vec3,
    extent: Point,
    travel: Point,
}

impl Span {
    /// A box with room for more steps.
    #[inline(never)]
    fn roomy(&self, body: &BodyState) -> Aabb {
        let room = if body.is_static() {
            Fx::ZERO
        } else {
            body.radius.over(4).min(FAT_MARGIN)
        };
        Aabb::swept(
            self.middle,
            self.extent + Point::splat(room),
            self.travel.times(STEPS_AHEAD),
        )
    }
}

impl Store<'_> {
    /// Catches up with what was done to bodies since the last step.
    pub(super) fn refit_prodded(&mut self) {
        let mut prodded = Cursor::over(self.header.bodies);
        while let Some(index) = prodded.next(self.prodded).map(BodyIx) {
            self.prodded.remove(index.0);
            let body = &mut self.bodies[index];
            if body.is(Trait::Arrived) {
                body.set(Trait::Arrived, false);
                body.set_motion(V3::ZERO, V3::ZERO);
            }
            self.refit(index);
        }
    }

    /// Makes a new box for a body that would leave its own.
    pub(super) fn refit(&mut self, index: BodyIx) {
        let body = &self.bodies[index];
        let fat = if let Some(span) = self.span_of(body) {
            let needed = Aabb::swept(span.middle, span.extent, span.travel);
            let is_held = body.fat.contains(&needed);
            let is_tight = |least: &Aabb| body.fat.girth() <= TOO_LOOSE * least.girth();
            // The roomy box is the larger, so it is seldom needed to tell.
            if is_held && is_tight(&needed) {
                return;
            }
            Some(span.roomy(body)).filter(|roomy| !(is_held && is_tight(roomy)))
        } else {
            Some(self.box_around_ground(body)).filter(|fat| *fat != body.fat)
        };
        if let Some(fat) = fat {
            let (leaf, moving) = (body.leaf, !body.is_static());
            let leaf = self.tree(moving).shift(leaf, fat);
            (self.bodies[index].fat, self.bodies[index].leaf) = (fat, leaf);
            self.moved.insert(index.0);
        }
    }

    /// The middle and the half-extents of a box around a shape, unless that is static geometry.
    #[inline]
    pub(super) fn box_around(&self, body: &BodyState) -> Option<(Vec3, Point)> {
        match self.shapes().surface(body.collider)? {
            Surface::Convex(shape) => {
                let (origin, axes) = body.shape_frame();
                Some((
                    origin,
                    Placed {
                        shape,
                        centre: V3::ZERO,
                        axes,
                    }
                    .rough_extent(),
                ))
            }
            _ if body.is_static() => None,
            _ => Some((
                body.position,
                body.frame.axes.extent(body.extent).within(body.radius),
            )),
        }
    }

    #[inline]
    fn span_of(&self, body: &BodyState) -> Option<Span> {
        let ((middle, extent), step) = (self.box_around(body)?, self.header.timing.step);
        Some(Span {
            middle,
            extent: extent + V3::splat(CONTACT_MARGIN.half() + body.spin_reach(step)),
            travel: body.velocity.scaled(step),
        })
    }

    #[inline(never)]
    fn box_around_ground(&self, body: &BodyState) -> Aabb {
        let Some([low, high]) = self
            .shapes()
            .surface(body.collider)
            .and_then(|surface| surface.bounds())
        else {
            return Aabb::EVERYWHERE;
        };
        let (middle, half) = ((low + high) * real!(0.5), (high - low) * real!(0.5));
        let (middle, half) = (middle.to_array(), half.to_array());
        let axes = body.frame.axes.0.map(V3::to_vec3);
        let extent = (0..3).fold(Vec3::ZERO, |sum, i| sum + axes[i].map(Real::abs) * half[i]);
        let centre = (0..3).fold(body.position, |sum, i| sum + axes[i] * middle[i]);
        let extent = extent + Point::splat(CONTACT_MARGIN).to_vec3();
        Aabb::new(centre - extent, centre + extent)
    }

    pub(super) fn enter_tree(&mut self, index: BodyIx) {
        let body = &self.bodies[index];
        let roomy = self.span_of(body).map(|span| span.roomy(body));
        self.enter_tree_with(index, roomy.unwrap_or_else(|| self.box_around_ground(body)));
    }

    pub(super) fn enter_tree_with(&mut self, index: BodyIx, fat: Aabb) {
        let leaf = self
            .tree(!self.bodies[index].is_static())
            .insert(fat, index.0);
        (self.bodies[index].fat, self.bodies[index].leaf) = (fat, leaf);
        self.moved.insert(index.0);
    }

    pub(super) fn leave_tree(&mut self, index: BodyIx) {
        let leaf = self.bodies[index].leaf;
        self.tree(!self.bodies[index].is_static()).remove(leaf);
    }
}
