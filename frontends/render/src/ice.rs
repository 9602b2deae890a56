//! Chooses the one plane in which ice mirrors the scene: that of the ice nearest to the camera's subject.

use glam::{Vec2, Vec3};
use truestep::query::Ray;
use truestep::{Body, Geometry, HeightField, Shape, real};
use truestep_game::Game;
use truestep_game::art::Art;

use crate::terrain::Grid;
use crate::view::{to_fixed, to_float, to_local};
use crate::{Block, Mirror, View};

/// Metres from the subject at which terrain is searched, in so many directions.
const RADII: [f32; 12] = [
    0.0, 1.5, 3.0, 5.0, 8.0, 12.0, 18.0, 27.0, 40.0, 60.0, 90.0, 135.0,
];
const BEARINGS: usize = 24;
/// Metres each way over which its slope is measured, so that the reflection does not jump from cell to cell.
const SPAN: f32 = 2.0;

pub(crate) fn nearest<M: Block, B: AsRef<[u8]>>(game: &Game<M, B>, view: &View) -> Option<Mirror> {
    let (art, subject) = (game.level().art(), view.subject());
    let found = game.world().bodies().filter_map(|body| {
        if let Shape::Geometry(id) = body.shape()
            && let Ok(Geometry::HeightField(field)) = game.world().geometry(id)
        {
            return on_terrain(field, &body, &art, subject);
        }
        if art.trim(game.slot_of(body.id())?).ground.mirror == 0 {
            return None;
        }
        // From high up, the nearest point of a slab would be on its top, wherever the subject is.
        let posed = game.world().posed(body.id()).ok()?;
        let over = |point: truestep::Vec3| {
            let ray = Ray::new(
                point + truestep::Vec3::Y * real!(50),
                -truestep::Vec3::Y,
                real!(200),
            );
            posed.cast_ray(&ray.ok()?)
        };
        let hit = over(subject).or_else(|| over(body.position()))?;
        Some((hit.point, to_float(hit.normal)))
    });
    let (point, normal) = found.min_by_key(|(point, _)| (*point - subject).length())?;
    let mirror = Mirror {
        point: view.relative(point),
        normal,
    };
    (mirror.height_of(Vec3::ZERO) > 0.0).then_some(mirror)
}

fn on_terrain(
    field: HeightField<'_>,
    body: &Body<'_>,
    art: &Art<'_>,
    subject: truestep::Vec3,
) -> Option<(truestep::Vec3, Vec3)> {
    art.finishes().find(|finish| finish.ground.mirror > 0)?;
    let (grid, middle) = (
        Grid::new(field, art.relief()),
        to_local(body.pose(), subject),
    );
    let ice_at = |offset: Vec2| {
        let at = middle + to_fixed(Vec3::new(offset.x, 0.0, offset.y));
        let [column, row] = grid.cell_at(at);
        let is_ice = art.finish(field.material_number(column, row)).ground.mirror > 0;
        is_ice.then(|| body.pose().transform(grid.surface_under(at)))
    };
    let turn = Vec2::from_angle(core::f32::consts::TAU / BEARINGS as f32);
    let ring = |radius: f32| {
        core::iter::successors(Some(Vec2::X * radius), move |way| Some(turn.rotate(*way)))
            .take(BEARINGS)
    };
    let (offset, point) = RADII
        .into_iter()
        .flat_map(ring)
        .find_map(|offset| Some((offset, ice_at(offset)?)))?;
    let across = |way: Vec2| {
        Some(to_float(
            ice_at(offset + way * SPAN)? - ice_at(offset - way * SPAN)?,
        ))
    };
    // At a shore the bank would tilt it.
    let normal = across(Vec2::Y)
        .zip(across(Vec2::X))
        .map(|(south, east)| south.cross(east));
    Some((
        point,
        normal.and_then(Vec3::try_normalize).unwrap_or(Vec3::Y),
    ))
}
