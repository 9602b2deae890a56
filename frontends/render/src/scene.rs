//! The draw list of a game: how each body, vehicle and goal looks.

use glam::{Affine3A, Vec2, Vec3};
use truestep::{Body, BodyKind, Compound, Effect, Geometry, Pose, Real, Shape};

use crate::colour::{from_levels, hex};
use crate::look::Look;
use crate::model::paint;
use crate::view::{float, rotation, to_float};
use crate::{Block, Colour, DrawList, Item, Model, Moment, Part, Pool, Solid, Terrain, View};
use crate::{PATTERN_PERIOD, Pattern, Setting, deformables, fittings, structure, vehicle};

/// For bodies that the level gives no colour: moving ones take turns, by slot.
const PALETTE: [Colour; 6] = [
    hex(0xe2a032),
    hex(0x387cd0),
    hex(0xd44c3c),
    hex(0x3ca88c),
    hex(0x9062c0),
    hex(0xc88a5c),
];
const VEHICLE: Colour = hex(0xd8521e);
const STATIC: Colour = hex(0xa8a49a);
const SENSOR: Colour = hex(0x40d880);
const FLAG: Colour = hex(0xe82020);

/// Metres. Tall enough to find from across a level.
const FLAG_HEIGHT: f32 = 7.0;

/// A sensor is drawn as the edges of its box, with bars of this share of its size.
const CAGE_BAR: f32 = 0.012;

/// A static box whose top is at least this many metres each way is marked like the ground.
const FLOOR_SIZE: f32 = 4.0;

/// And so is a static render mesh of this radius, where it has no texture. A smaller one may be a tree.
const LAND_SIZE: f32 = 20.0;

/// Haze closes in at this many times the width of a terrain, or the distance to a moving body.
const VISIBILITY_SCALE: f32 = 3.0;

/// A game as seen from a viewpoint.
pub struct Scene<'a, M, B> {
    moment: &'a Moment<'a, M, B>,
    view: View,
    setting: Setting,
}

impl<'a, M: Block, B: AsRef<[u8]>> Scene<'a, M, B> {
    /// The draw list of one frame.
    pub fn new(moment: &'a Moment<'a, M, B>, view: View) -> Self {
        let world = moment.game.world();
        let mut setting = Setting::default();
        for body in world.bodies() {
            let mut extent = 0.0;
            if let Shape::Geometry(id) = body.shape()
                && let Ok(field) = world.height_field(id)
            {
                setting.pattern = Pattern::Grass;
                extent = 2.0 * to_float(field.vertex(0, 0)).with_y(0.0).abs().max_element();
            } else if let Shape::Geometry(id) = body.shape()
                && let Ok(Geometry::Mesh(mesh)) = world.geometry_of(id)
            {
                let [low, high] = mesh.bounds();
                extent = to_float(high - low).max_element();
            } else if body.kind() != BodyKind::Static && moment.game.player_body().is_none() {
                extent = view.relative(body.position()).length();
            }
            setting.visibility = setting.visibility.max(VISIBILITY_SCALE * extent);
        }
        // The pattern is tied to a body, not to the origin, so that it moves with the scene.
        if let Some(ground) = world.bodies().find(|body| body.kind() == BodyKind::Static) {
            let eye = view.eye - ground.position();
            let wrap = |metres: Real| float(metres.rem_euclid(Real::from(PATTERN_PERIOD as i32)));
            setting.eye_in_pattern = Vec2::new(wrap(eye.x), wrap(eye.z));
        }
        Self {
            moment,
            view,
            setting,
        }
    }

    fn colour(&self, body: &Body<'_>, otherwise: Colour) -> Colour {
        let game = self.moment.game;
        let given = (game.source_of(body.id())).and_then(|slot| game.level().colour(slot as usize));
        given.map_or(otherwise, from_levels)
    }

    /// A fragment has that of the body which it broke from.
    fn usual_colour(&self, body: &Body<'_>) -> Colour {
        let (game, id) = (self.moment.game, body.id());
        let slot = game.source_of(id).unwrap_or(id.index());
        let source = game
            .slot_of(id)
            .is_none()
            .then(|| game.body(slot))
            .flatten();
        match source.as_ref().unwrap_or(body).kind() {
            BodyKind::Static => STATIC,
            _ => PALETTE[slot as usize % PALETTE.len()],
        }
    }

    fn body(&self, body: &Body<'_>, visit: &mut dyn FnMut(&Item<'_>)) {
        let (pose, is_static) = (self.moment.pose(body), body.kind() == BodyKind::Static);
        let (game, id) = (self.moment.game, body.id());
        let colour = self.colour(body, self.usual_colour(body));
        let art = game.level().art();
        if let Some(look) = (game.slot_of(id)).and_then(|slot| Look::of_outfit(&art, slot as usize))
        {
            return solid(look, self.view.place(pose), colour, is_static, visit);
        }
        if body.is_sensor() {
            return self.cage(body, pose, visit);
        }
        let look = match body.shape() {
            Shape::Plane => return self.plane(pose, colour, visit),
            Shape::Geometry(id) => match self.moment.game.world().geometry_of(id) {
                Ok(Geometry::HeightField(field)) => {
                    let colour = self.colour(body, Terrain::GRASS);
                    let terrain = Terrain::new(field, pose, &self.view, colour);
                    return visit(&Item::Terrain(terrain.with_art(&art)));
                }
                Ok(Geometry::Compound(compound)) => {
                    return self.compound(compound, pose, colour, visit);
                }
                geometry => geometry.ok().and_then(Look::of_geometry),
            },
            primitive => Look::of_primitive(primitive),
        };
        if let Some(look) = look {
            solid(look, self.view.place(pose), colour, is_static, visit);
        }
    }

    fn compound(
        &self,
        compound: Compound<'_>,
        pose: Pose,
        colour: Colour,
        visit: &mut dyn FnMut(&Item<'_>),
    ) {
        let frame = self.view.place(pose);
        for child in compound.children() {
            let place = Affine3A::from_rotation_translation(
                rotation(child.pose),
                to_float(child.pose.position),
            );
            if let Some(look) = Look::of_piece(child.piece) {
                solid(
                    look,
                    frame * place,
                    paint(child.material).over(colour),
                    false,
                    visit,
                );
            }
        }
    }

    fn cage(&self, sensor: &Body<'_>, pose: Pose, visit: &mut dyn FnMut(&Item<'_>)) {
        let figure = self.moment.game.world().figure(sensor.shape());
        let Some(bounds) = figure.ok().and_then(|figure| figure.bounds()) else {
            return;
        };
        let [low, high] = bounds.map(to_float);
        let size = (high - low).max(Vec3::splat(0.01));
        let look = Look {
            model: Model::Cage {
                bar: CAGE_BAR * size.length() / size,
            },
            scale: size,
            centre: Vec3::ZERO,
            radius: (0.5 + CAGE_BAR) * size.length(),
        };
        let place = self.view.place(pose) * Affine3A::from_translation(low.midpoint(high));
        solid(look, place, self.colour(sensor, SENSOR), false, visit);
    }

    /// An endless plane is a square under the eye that reaches past the haze.
    fn plane(&self, pose: Pose, colour: Colour, visit: &mut dyn FnMut(&Item<'_>)) {
        let normal = pose.rotation.rotate(truestep::Vec3::Y);
        let centre = to_float(normal) * float(normal.dot(pose.position - self.view.eye));
        let size = 4.0 * self.setting.visibility;
        let place = Affine3A::from_rotation_translation(rotation(pose), centre);
        let parts = [Part::new(Model::Square, place, Vec3::splat(size), colour)];
        let mut solid = Solid::new(&parts, centre, size);
        solid.is_ground = true;
        visit(&Item::Solid(solid));
    }

    fn flag(&self, foot: truestep::Vec3, visit: &mut dyn FnMut(&Item<'_>)) {
        let (foot, phase) = (self.view.relative(foot), self.moment.phase());
        let (place, scale) = (Affine3A::from_translation(foot), Vec3::splat(FLAG_HEIGHT));
        let parts = [Part::new(Model::Flag { phase }, place, scale, FLAG)];
        let centre = foot + Vec3::Y * (0.5 * FLAG_HEIGHT);
        visit(&Item::Solid(Solid::new(&parts, centre, 0.66 * FLAG_HEIGHT)));
    }
}

impl<M: Block, B: AsRef<[u8]>> DrawList for Scene<'_, M, B> {
    fn view(&self) -> View {
        self.view
    }

    fn setting(&self) -> Setting {
        self.setting
    }

    fn for_each(&self, visit: &mut dyn FnMut(&Item<'_>)) {
        let world = self.moment.game.world();
        let place = |body: &Body<'_>| self.view.place(self.moment.pose(body));
        for vehicle in world.vehicles() {
            vehicle::draw(
                &vehicle,
                self.colour(&vehicle.chassis(), VEHICLE),
                &place,
                visit,
            );
        }
        if let Some(goal) = self.moment.game.goal() {
            self.flag(goal.position, visit);
        }
        let is_plain =
            |body: &Body<'_>| body.vehicle().is_none() && !structure::is_deck(world, body);
        for body in world.bodies().filter(is_plain) {
            self.body(&body, visit);
        }
        for joint in world.joints().filter(|joint| !joint.is_broken()) {
            fittings::joint(self.moment, &self.view, &joint, visit);
        }
        deformables::draw(self.moment, &self.view, visit);
        fittings::rays(self.moment, &self.view, visit);
    }

    fn for_each_pool(&self, visit: &mut dyn FnMut(&Pool)) {
        for (_, field) in self.moment.game.world().force_fields() {
            if let Effect::Water(water) = field.effect {
                let endless = Vec3::splat(self.setting.visibility);
                let corners = field
                    .region
                    .map(|region| region.map(|at| self.view.relative(at)));
                let [low, high] = corners.unwrap_or([-endless, endless]);
                let high = high.with_y(float(water.level.saturating_sub(self.view.eye.y)));
                visit(&Pool {
                    low: low.min(high),
                    high,
                });
            }
        }
    }
}

fn solid(
    look: Look<'_>,
    place: Affine3A,
    colour: Colour,
    is_static: bool,
    visit: &mut dyn FnMut(&Item<'_>),
) {
    let parts = [Part::new(look.model, place, look.scale, colour)];
    let mut solid = Solid::new(&parts, place.transform_point3(look.centre), look.radius);
    solid.is_ground = is_static
        && match look.model {
            Model::Crate { .. } => look.scale.x.min(look.scale.z) >= FLOOR_SIZE,
            Model::Mesh(_) => look.radius >= FLOOR_SIZE,
            Model::Render(_) => look.radius >= LAND_SIZE,
            _ => false,
        };
    visit(&Item::Solid(solid));
}
