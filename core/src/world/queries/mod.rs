//! Rays, sweeps, overlaps and points, asked of a world.

mod filter;
mod search;

pub use filter::QueryFilter;

use super::World;
use crate::limits::{self, QUERY_LENGTH};
use crate::query::{Beam, Bounds, Hit, Posed, Ray, Sweep};
use crate::{BodyId, Error, Pose, Real, Shape, Vec3};

/// Queries. They see each body where it is now, asleep or not, and change nothing. Where two answers
/// are equal, the body with the lower [`BodyId::index`] comes first.
impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// A body's shape where it is now, for the queries of [`query`](crate::query).
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn posed(&self, id: BodyId) -> Result<Posed<'_>, Error> {
        let view = self.view();
        view.posed(&view.bodies[view.find_body(id)?])
            .ok_or(Error::StaleHandle)
    }

    /// Any shape that a body of this world could have, geometry too, at a pose.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] or [`Error::StaleHandle`].
    pub fn posed_shape(&self, shape: Shape, pose: Pose) -> Result<Posed<'_>, Error> {
        Posed::new(self.figure(shape)?, pose)
    }

    /// The first body that a ray hits.
    ///
    /// ```
    /// use truestep::{query::Ray, *};
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// let floor = world.add_body(BodyDef::fixed(Shape::plane()))?;
    /// let ball = world.add_body(BodyDef::dynamic(Shape::sphere(real!(1))).at(vec3!(0, 3, 0)))?;
    ///
    /// let down = Ray::new(vec3!(0, 10, 0), -Vec3::Y, real!(100))?;
    /// let (body, hit) = world.cast_ray(&down, QueryFilter::new()).unwrap();
    /// assert_eq!((body, hit.distance, hit.normal), (ball, real!(6), Vec3::Y));
    /// assert!(world.ray_hits(&down, QueryFilter::new()).map(|(body, _)| body).eq([ball, floor]));
    /// assert!(world.ray_is_blocked(&down, QueryFilter::new().exclude(ball)));
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    pub fn cast_ray(&self, ray: &Ray, filter: QueryFilter<'_>) -> Option<(BodyId, Hit)> {
        self.view().first_hit(ray.beam(), &filter, &on_ray(*ray))
    }

    /// Whether a ray hits anything. It stops at the first that it finds, so it suits a line of sight.
    #[must_use]
    pub fn ray_is_blocked(&self, ray: &Ray, filter: QueryFilter<'_>) -> bool {
        self.view().any_hit(ray.beam(), &filter, &on_ray(*ray))
    }

    /// The first hit on each body along a ray, nearest first.
    pub fn ray_hits<'a>(
        &'a self,
        ray: &Ray,
        filter: QueryFilter<'a>,
    ) -> impl Iterator<Item = (BodyId, Hit)> + use<'a, M, G> {
        self.view().all_hits(ray.beam(), filter, on_ray(*ray))
    }

    /// The first body that a moving shape hits.
    ///
    /// ```
    /// use truestep::{query::{Posed, Sweep}, *};
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// world.add_body(BodyDef::fixed(Shape::plane()))?;
    ///
    /// let parcel = Posed::at(Shape::cuboid(vec3!(1, 1, 1)), vec3!(0, 5, 0))?;
    /// let (_, hit) = world.sweep(&Sweep::new(parcel, vec3!(0, -20, 0))?, QueryFilter::new()).unwrap();
    /// assert_eq!(hit.distance, real!(4.5));
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    pub fn sweep(&self, sweep: &Sweep<'_>, filter: QueryFilter<'_>) -> Option<(BodyId, Hit)> {
        self.view()
            .first_hit(sweep.beam(), &filter, &on_sweep(*sweep))
    }

    /// The first hit on each body along a sweep, nearest first.
    pub fn sweep_hits<'a>(
        &'a self,
        sweep: &Sweep<'a>,
        filter: QueryFilter<'a>,
    ) -> impl Iterator<Item = (BodyId, Hit)> + use<'a, M, G> {
        self.view().all_hits(sweep.beam(), filter, on_sweep(*sweep))
    }

    /// The bodies that a shape touches or overlaps.
    ///
    /// ```
    /// use truestep::{query::{Bounds, Posed}, *};
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// let ball = world.add_body(BodyDef::dynamic(Shape::sphere(real!(1))))?;
    /// let all = QueryFilter::new();
    ///
    /// // This is inside the ball's box, but off the ball.
    /// let corner = vec3!(0.9, 0.9, 0.9);
    /// assert!(world.bodies_in(Bounds::at(corner), all)?.eq([ball]));
    /// assert_eq!(world.bodies_at(corner, all)?.next(), None);
    /// assert!(world.overlaps(&Posed::at(Shape::sphere(real!(0.6)), corner)?, all).eq([ball]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn overlaps<'a>(
        &'a self,
        shape: &Posed<'a>,
        filter: QueryFilter<'a>,
    ) -> impl Iterator<Item = BodyId> + use<'a, M, G> {
        let (shape, beam) = (*shape, Beam::around(&shape.reach(), Real::ZERO));
        self.view()
            .all_bodies(beam, filter, move |body: &Posed<'_>| body.overlaps(&shape))
    }

    /// The bodies whose [`Posed::bounds`] overlap a box, and the planes that reach into it. It is quicker
    /// than [`overlaps`](Self::overlaps), which has an example.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for a box that is inside out or beyond [`limits::POSITION`].
    pub fn bodies_in<'a>(
        &'a self,
        bounds: Bounds,
        filter: QueryFilter<'a>,
    ) -> Result<impl Iterator<Item = BodyId> + use<'a, M, G>, Error> {
        bounds.validate()?;
        let beam = Beam::around(&bounds, Real::ZERO);
        let test = move |body: &Posed<'_>| body.may_reach(&bounds);
        Ok(self.view().all_bodies(beam, filter, test))
    }

    /// The bodies that contain a point.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] beyond [`limits::POSITION`].
    pub fn bodies_at<'a>(
        &'a self,
        point: Vec3,
        filter: QueryFilter<'a>,
    ) -> Result<impl Iterator<Item = BodyId> + use<'a, M, G>, Error> {
        Ok(self.overlaps(&Posed::point(point)?, filter))
    }

    /// The body that is nearest to a point, within `range`, or the one that it is deepest in.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// world.add_body(BodyDef::fixed(Shape::cuboid(vec3!(2, 2, 2))))?;
    ///
    /// let (_, hit) = world.nearest(vec3!(4, 5, 0), real!(10), QueryFilter::new())?.unwrap();
    /// assert!((hit.point - vec3!(1, 1, 0)).length() < real!(0.00001));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfRange`] beyond [`limits::POSITION`] or [`QUERY_LENGTH`].
    pub fn nearest(
        &self,
        point: Vec3,
        range: Real,
        filter: QueryFilter<'_>,
    ) -> Result<Option<(BodyId, Hit)>, Error> {
        self.nearest_to(&Posed::point(point)?, range, filter)
    }

    /// The same for a shape. With a range of zero, it finds the shape's deepest overlap.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] beyond [`QUERY_LENGTH`].
    pub fn nearest_to(
        &self,
        shape: &Posed<'_>,
        range: Real,
        filter: QueryFilter<'_>,
    ) -> Result<Option<(BodyId, Hit)>, Error> {
        limits::check("range", range, QUERY_LENGTH)?;
        let test = |body: &Posed<'_>, range| Some(body.separation_within(shape, range)?.hit());
        let beam = Beam::around(&shape.reach(), range);
        Ok(self.view().first_hit(beam, &filter, &test))
    }
}

fn on_ray(ray: Ray) -> impl search::Test {
    move |body: &Posed<'_>, limit| body.cast_ray_within(&ray, limit)
}

fn on_sweep(sweep: Sweep<'_>) -> impl search::Test {
    move |body: &Posed<'_>, limit| body.sweep_within(&sweep, limit)
}
