//! Where a wheel stands on ground that keeps tracks, and where that ground is drawn.

use glam::Vec3;
use truestep::query::Ray;
use truestep::{Body, BodyKind, Geometry, Real, Shape, real};
use truestep_game::Game;

use crate::colour::from_levels;
use crate::model::colour_at;
use crate::rut::EARTH;
use crate::terrain::Grid;
use crate::view::{float, to_fixed, to_float, to_local};
use crate::{Block, Colour, Terrain, View};

/// A wheel that is nearer than this to the ground, in metres, is on it.
const GAP: Real = real!(0.06);

/// For terrain and meshes that do not say how plain tracks are on them.
const USUAL_SOFTNESS: u8 = 128;

pub(super) struct Footing<'a> {
    ground: Body<'a>,
    pub point: truestep::Vec3,
    pub normal: Vec3,
    /// The ground's own.
    pub colour: Colour,
    /// The level's `tracks`, above 0.
    pub softness: f32,
}

impl<'a> Footing<'a> {
    pub fn of<M: Block, B: AsRef<[u8]>>(game: &'a Game<M, B>, wheel: &Body<'_>) -> Option<Self> {
        let (world, art) = (game.world(), game.level().art());
        let contacts = world.contacts_of(wheel.id()).ok()?;
        let pressing = contacts.filter(|contact| {
            contact.bodies()[1].kind() == BodyKind::Static && contact.separation() < GAP
        });
        let contact = pressing.max_by_key(|contact| contact.impulse())?;
        let (ground, normal) = (contact.bodies()[1], -to_float(contact.normal()));
        // Under the hub, where the points of the contact may be at either shoulder.
        let drop = to_float(wheel.position() - contact.points().next()?.position).dot(normal);
        let point = wheel.position() - to_fixed(normal * drop);
        let slot = game.slot_of(ground.id())?;
        let from_there = View::new(point, Vec3::X);
        let (colour, softness) =
            match Terrain::of_body(game, &art, (&ground, ground.pose()), &from_there) {
                Some(terrain) => {
                    let field = terrain.grid.field;
                    let [column, row] = Grid::new(field, None).cell_at(terrain.eye);
                    let stated = art.finish(field.material_number(column, row)).ground.tracks;
                    (terrain.colour_under_eye(), stated.unwrap_or(USUAL_SOFTNESS))
                }
                None => {
                    let is_mesh = matches!(geometry(game, &ground), Some(Geometry::Mesh(_)));
                    let stated = art.trim(slot).ground.tracks;
                    let softness = stated
                        .or(is_mesh.then_some(USUAL_SOFTNESS))
                        .filter(|&own| own > 0)?;
                    let own = game.level().body_colour(slot).map_or(EARTH, from_levels);
                    let drawn = art.outfit(slot).and_then(|outfit| {
                        let local = to_float(to_local(ground.pose(), point)) / float(outfit.scale);
                        colour_at(art.mesh(outfit.mesh)?, local, own)
                    });
                    (drawn.unwrap_or(own), softness)
                }
            };
        (softness > 0).then_some(Self {
            ground,
            point,
            normal,
            colour,
            softness: f32::from(softness) / 255.0,
        })
    }

    /// A height map gives its drawn height at once. Anything else takes a ray, which walks a mesh's tree.
    pub fn on_drawn_ground<M: Block, B: AsRef<[u8]>>(
        &self,
        game: &Game<M, B>,
        point: truestep::Vec3,
    ) -> truestep::Vec3 {
        let pose = self.ground.pose();
        if let Some(Geometry::HeightField(field)) = geometry(game, &self.ground) {
            let grid = Grid::new(field, game.level().art().relief());
            return pose.transform(grid.surface_under(to_local(pose, point)));
        }
        let up = to_fixed(self.normal);
        let hit = || {
            let ray = Ray::new(point + up * real!(0.2), -up, real!(0.4)).ok()?;
            game.world().posed(self.ground.id()).ok()?.cast_ray(&ray)
        };
        hit().map_or(point, |hit| hit.point)
    }
}

fn geometry<'a, M: Block, B: AsRef<[u8]>>(
    game: &'a Game<M, B>,
    body: &Body<'_>,
) -> Option<Geometry<'a>> {
    match body.shape() {
        Shape::Geometry(id) => game.world().geometry(id).ok(),
        _ => None,
    }
}
