//! The walks of a world's trees that answer queries.

use super::QueryFilter;
use crate::dynamics::{BodyIx, BodyState};
use crate::query::{Batch, Beam, BeamSearch, Hit, Posed, ordered};
use crate::world::store::View;
use crate::{BodyId, Real};

/// Tests one body's shape, and need look no farther than a distance.
pub(in crate::world) trait Test: Fn(&Posed<'_>, Real) -> Option<Hit> {}
impl<T: Fn(&Posed<'_>, Real) -> Option<Hit>> Test for T {}

impl<'a> View<'a> {
    pub(in crate::world) fn posed(&self, body: &BodyState) -> Option<Posed<'a>> {
        let (origin, axes) = body.shape_frame();
        Some(Posed {
            surface: self.shapes().surface(body.collider)?,
            origin,
            axes,
        })
    }

    /// Visits the bodies whose boxes the beam meets, in no fixed order.
    pub(in crate::world) fn search(
        &self,
        mut beam: Beam,
        filter: &QueryFilter<'_>,
        visit: &mut dyn FnMut(&mut Beam, BodyIx),
    ) {
        let mut search = BeamSearch {
            beam: &mut beam,
            visit: &mut |beam, item| {
                if filter.passes(self, BodyIx(item)) {
                    visit(beam, BodyIx(item));
                }
            },
        };
        for moving in [false, true] {
            self.header.trees.walk(self.nodes, moving, &mut search);
        }
    }

    fn test(&self, index: BodyIx, test: &dyn Test, limit: Real) -> Option<Hit> {
        test(&self.posed(&self.bodies[index])?, limit)
    }

    /// The hit at the least distance. Of equals, the one on the body with the lowest index.
    pub(in crate::world) fn first_hit(
        &self,
        beam: Beam,
        filter: &QueryFilter<'_>,
        test: &dyn Test,
    ) -> Option<(BodyId, Hit)> {
        let mut best: Option<(BodyIx, Hit)> = None;
        self.search(beam, filter, &mut |beam, index| {
            if let Some(hit) = self.test(index, test, beam.limit())
                && best.is_none_or(|(other, best)| (hit.distance, index) < (best.distance, other))
            {
                best = Some((index, hit));
                beam.limit_to(hit.distance);
            }
        });
        best.map(|(index, hit)| (self.body(index).id(), hit))
    }

    pub(super) fn any_hit(&self, beam: Beam, filter: &QueryFilter<'_>, test: &dyn Test) -> bool {
        let mut found = false;
        self.search(beam, filter, &mut |beam, index| {
            if self.test(index, test, beam.limit()).is_some() {
                found = true;
                beam.stop();
            }
        });
        found
    }

    /// The first hit on each body, by distance and then by index.
    pub(super) fn all_hits(
        self,
        beam: Beam,
        filter: QueryFilter<'a>,
        test: impl Test,
    ) -> impl Iterator<Item = (BodyId, Hit)> {
        let search = move |batch: &mut Batch<(Real, BodyIx), Hit, 8>| {
            self.search(beam, &filter, &mut |beam, index| {
                if let Some(hit) = self.test(index, &test, beam.limit()) {
                    batch.offer((hit.distance, index), hit);
                    if let Some((distance, _)) = batch.limit() {
                        beam.limit_to(distance);
                    }
                }
            });
        };
        ordered(search).map(move |((_, index), hit)| (self.body(index).id(), hit))
    }

    /// The bodies in a beam whose shapes pass a test, by index. A shape is tested only when its turn comes.
    pub(super) fn all_bodies(
        self,
        beam: Beam,
        filter: QueryFilter<'a>,
        test: impl Fn(&Posed<'_>) -> bool,
    ) -> impl Iterator<Item = BodyId> {
        let search = move |batch: &mut Batch<BodyIx, (), 64>| {
            self.search(beam, &filter, &mut |_, index| batch.offer(index, ()));
        };
        let passes = move |index: BodyIx| {
            self.posed(&self.bodies[index])
                .is_some_and(|body| test(&body))
        };
        ordered(search)
            .filter(move |&(index, ())| passes(index))
            .map(move |(index, ())| self.body(index).id())
    }
}
