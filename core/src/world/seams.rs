//! Hides the seams between bodies that are not dynamic and are laid side by side, like tiles.

use super::pairs::PairsOf;
use super::store::Store;
use crate::collide::seam::{Seam, Setting};
use crate::collide::{Aabb, Manifold, Manifolds};
use crate::dynamics::{BodyIx, BodyState, states};
use crate::geometry::Surface;
use crate::math::{Length, V3};

impl Store<'_> {
    /// Drops or turns the manifolds of a pair that a third body covers. Returns whether there were any.
    #[inline]
    pub(super) fn hide_seams(
        &self,
        both: [BodyIx; 2],
        slop: Length,
        manifolds: &mut Manifolds,
    ) -> bool {
        let tile_side = usize::from(self.bodies[both[0]].is_dynamic());
        if self.bodies[both[tile_side]].is_dynamic()
            || self.neighbours(both, tile_side).next().is_none()
        {
            return false;
        }
        let mut any_hidden = false;
        manifolds.retain_mut(|manifold| {
            let Some(outcome) = self.mend_seam(both, tile_side, slop, manifold) else {
                return true;
            };
            any_hidden = true;
            outcome.map(|turned| *manifold = turned).is_some()
        });
        any_hidden
    }

    /// The other solid bodies that are not dynamic, and are near both the rider and the tile.
    #[inline]
    fn neighbours(&self, both: [BodyIx; 2], tile_side: usize) -> impl Iterator<Item = &BodyState> {
        let (tile, rider) = (both[tile_side], both[1 - tile_side]);
        let mut pairs = PairsOf::new(rider, self.bodies);
        core::iter::from_fn(move || pairs.next(self.pairs))
            .map(move |pair| self.pairs[pair].other_than(rider))
            .filter(move |&other| other != tile)
            .map(|other| &self.bodies[other])
            .filter(move |other| {
                !other.is_dynamic()
                    && !other.is_sensor()
                    && other.fat.overlaps(&self.bodies[tile].fat)
            })
    }

    /// See [`Seam::outcome`].
    #[inline(never)]
    fn mend_seam(
        &self,
        both: [BodyIx; 2],
        tile_side: usize,
        slop: Length,
        manifold: &Manifold,
    ) -> Option<Option<Manifold>> {
        let [a, b] = states(self.bodies, both);
        let tile_first = |manifold: &Manifold| {
            if tile_side == 0 {
                manifold.clone()
            } else {
                manifold.flipped()
            }
        };
        let (tile, own) = (&self.bodies[both[tile_side]], tile_first(manifold));
        let rider = if tile_side == 0 {
            V3::ZERO
        } else {
            a.frame
                .axes
                .inner_of(V3::from_vec3(a.position - b.position))
        };
        let mut seam = Seam::new(&own, rider, slop);
        let around = Aabb::swept(
            b.position + a.frame.axes.outer_of(seam.point).to_vec3(),
            V3::splat(slop),
            V3::ZERO,
        );
        for neighbour in self
            .neighbours(both, tile_side)
            .filter(|neighbour| neighbour.fat.overlaps(&around))
        {
            if let [Some(covering), Some(covered)] =
                &[neighbour, tile].map(|body| self.shapes().surface(body.collider))
            {
                seam.consult(
                    &setting([a, b], neighbour, covering),
                    &setting([a, b], tile, covered),
                );
            }
        }
        Some(seam.outcome()?.as_ref().map(tile_first))
    }
}

/// A body's shape in the frame of a pair's manifolds.
fn setting<'a>([a, b]: [&BodyState; 2], body: &BodyState, surface: &'a Surface<'a>) -> Setting<'a> {
    let (origin, axes) = body.shape_frame();
    Setting {
        surface,
        axes: a.frame.axes.relative(&axes),
        origin: axes.inner_of_far(b.position - origin),
        parts: &|_| true,
    }
}
