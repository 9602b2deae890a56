//! Asking what is where.

use truestep::query::{Hit, Ray, Sweep};
use truestep::{BodyId, QueryFilter};

use crate::bodies::TsBody;
use crate::maths::{TsPose, TsReal, TsVec3, real};
use crate::pointers::{list, put, read};
use crate::shapes::TsShape;
use crate::status::{Result, TsStatus};
use crate::world::{TsWorld, reading};

/// Which bodies a query sees. A null one is every body but sensors. Start from `ts_query_filter`: one of zeros sees none.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct TsQueryFilter {
    /// A body that it passes over, or zero.
    pub excluded: TsBody,
    /// The groups that it sees.
    pub mask: u32,
    /// Whether it sees sensors.
    pub sensors: u32,
}

/// What a query found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct TsHit {
    /// Zero if it found nothing, which is no failure.
    pub body: TsBody,
    /// In metres.
    pub distance: TsReal,
    /// On that body.
    pub point: TsVec3,
    /// Out of that body.
    pub normal: TsVec3,
    /// The triangle, the cell or the child, where the shape has any.
    pub part: u32,
}

/// A filter that sees what a null one does.
#[unsafe(no_mangle)]
pub extern "C" fn ts_query_filter() -> TsQueryFilter {
    TsQueryFilter {
        excluded: 0,
        mask: u32::MAX,
        sensors: 0,
    }
}

unsafe fn filter_of(filter: *const TsQueryFilter) -> Result<QueryFilter<'static>> {
    let own = (!filter.is_null()).then(|| read(filter)).transpose()?;
    Ok(own.map_or(QueryFilter::new(), |own| {
        (QueryFilter::new().mask(own.mask).sensors(own.sensors != 0))
            .exclude(BodyId::from_bits(own.excluded))
    }))
}

fn hit_of(found: Option<(BodyId, Hit)>) -> TsHit {
    found.map_or(TsHit::default(), |(body, hit)| TsHit {
        body: body.to_bits(),
        distance: hit.distance.to_bits(),
        point: hit.point.into(),
        normal: hit.normal.into(),
        part: hit.part,
    })
}

/// The first thing on the way from one point to another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_cast_ray(
    world: *const TsWorld,
    from: TsVec3,
    to: TsVec3,
    filter: *const TsQueryFilter,
    hit: *mut TsHit,
) -> TsStatus {
    reading(world, |engine| {
        put(
            hit,
            hit_of(engine.cast_ray(&Ray::between(from.into(), to.into())?, filter_of(filter)?)),
        )
    })
}

/// The first thing that a convex shape meets as it travels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_sweep(
    world: *const TsWorld,
    shape: TsShape,
    start: TsPose,
    travel: TsVec3,
    filter: *const TsQueryFilter,
    hit: *mut TsHit,
) -> TsStatus {
    reading(world, |engine| {
        let sweep = Sweep::new(
            engine.posed_shape(shape.shape()?, start.into())?,
            travel.into(),
        )?;
        put(hit, hit_of(engine.sweep(&sweep, filter_of(filter)?)))
    })
}

/// The nearest surface within `range` of a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_nearest(
    world: *const TsWorld,
    point: TsVec3,
    range: TsReal,
    filter: *const TsQueryFilter,
    hit: *mut TsHit,
) -> TsStatus {
    reading(world, |engine| {
        put(
            hit,
            hit_of(engine.nearest(point.into(), real(range), filter_of(filter)?)?),
        )
    })
}

/// Lists the bodies that a shape overlaps, as `ts_bodies` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_overlaps(
    world: *const TsWorld,
    shape: TsShape,
    pose: TsPose,
    filter: *const TsQueryFilter,
    bodies: *mut TsBody,
    room: usize,
    count: *mut usize,
) -> TsStatus {
    reading(world, |engine| {
        let shape = engine.posed_shape(shape.shape()?, pose.into())?;
        list(
            engine
                .overlaps(&shape, filter_of(filter)?)
                .map(BodyId::to_bits),
            bodies,
            room,
            count,
        )
    })
}
