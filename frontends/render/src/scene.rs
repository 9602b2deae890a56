//! The draw list of a game: how each body, vehicle and goal looks.

use glam::{Affine3A, Vec2, Vec3};
use truestep::{Body, BodyKind, Compound, Effect, Geometry, Pose, Real, Shape};
use truestep_game::art::Prop;

use crate::colour::{from_levels, hex};
use crate::effects::precipitation;
use crate::look::Look;
use crate::model::{RIM, paint};
use crate::props::Dressed;
use crate::view::{float, rotation, to_float};
use crate::{Block, Colour, DrawList, Item, Model, Moment, Part, Pool, Solid, Terrain, View};
use crate::{
    Effects, GhostPoses, PATTERN_PERIOD, Pattern, Ruts, Setting, Veil, debug, deformables,
    fittings, flags, ghost, ice, structure, vehicle,
};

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
const MINE: Colour = hex(0xff1010);

/// Seconds after which the rain and the snow repeat.
const WEATHER_PERIOD: u32 = 600;

/// The ρ that a downpour adds to the fog, and that a blizzard does: half is seen at 80 m and at 40 m.
const RAIN_FOG: f32 = 0.000_108;
const SNOW_FOG: f32 = 0.000_433;
/// The ρ at which the sky is wholly grey.
const GREY_FOG: f32 = 0.000_2;
/// A veil of less opacity than this would change no pixel.
const FAINTEST: f32 = 0.008;

/// A sensor is drawn as the edges of its box, with bars of this share of its size.
const CAGE_BAR: f32 = 0.012;

/// A static box whose top is at least this many metres each way is marked like the ground.
const FLOOR_SIZE: f32 = 4.0;

/// And so is a static render mesh of this radius, where it has no texture. A smaller one may be a tree.
const LAND_SIZE: f32 = 20.0;

/// A mesh that is this many metres long is a landscape, and its marks are not tiles.
const LANDSCAPE_SIZE: f32 = 100.0;

/// Haze closes in at this many times the width of a terrain, or the distance to a moving body.
const VISIBILITY_SCALE: f32 = 3.0;

/// A game as seen from a viewpoint.
pub struct Scene<'a, M, B> {
    moment: &'a Moment<'a, M, B>,
    view: View,
    setting: Setting,
    /// The eye, from a body that stands still.
    anchored_eye: truestep::Vec3,
    effects: Option<&'a Effects>,
    ghost: Option<GhostPoses<'a>>,
    is_debug: bool,
}

impl<M, B> core::fmt::Debug for Scene<'_, M, B> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Scene")
            .field("moment", &self.moment)
            .field("view", &self.view)
            .finish_non_exhaustive()
    }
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
                && let Ok(Geometry::Mesh(mesh)) = world.geometry(id)
            {
                extent = to_float(mesh.bounds().size()).max_element();
                if extent >= LANDSCAPE_SIZE {
                    setting.pattern = Pattern::Grass;
                }
            } else if body.kind() != BodyKind::Static && moment.game.player_body().is_none() {
                extent = view.relative(body.position()).length();
            }
            setting.visibility = setting.visibility.max(VISIBILITY_SCALE * extent);
        }
        // The pattern is tied to a body, not to the origin, so that it moves with the scene.
        let ground = world.bodies().find(|body| body.kind() == BodyKind::Static);
        let eye = view.eye - ground.map_or(view.eye, |ground| ground.position());
        let wrap = |metres: Real| float(metres.rem_euclid(Real::from(PATTERN_PERIOD as i32)));
        setting.eye_in_pattern = Vec2::new(wrap(eye.x), wrap(eye.z));

        let weather = moment.game.level().art().weather();
        let [rain, snow] = [weather.rain, weather.snow].map(|amount| f32::from(amount) / 255.0);
        setting.fog = float(weather.fog) + RAIN_FOG * rain + SNOW_FOG * snow;
        setting.overcast = libm::sqrtf(setting.fog / GREY_FOG).min(1.0);
        setting.mirror = ice::nearest(moment.game, &view);
        Self {
            moment,
            view,
            setting,
            anchored_eye: eye,
            effects: None,
            ghost: None,
            is_debug: false,
        }
    }

    /// Adds tracks, dust and fireballs.
    #[must_use]
    pub fn with_effects(self, effects: &'a Effects) -> Self {
        Self {
            effects: Some(effects),
            ..self
        }
    }

    /// Adds a translucent copy of the player's vehicle, in other poses.
    #[must_use]
    pub fn with_ghost(self, poses: GhostPoses<'a>) -> Self {
        Self {
            ghost: Some(poses),
            ..self
        }
    }

    /// Adds or leaves out the [engine's lines](truestep::World::debug_draw). With them, mines are red.
    #[must_use]
    pub fn with_debug_view(self, is_debug: bool) -> Self {
        Self { is_debug, ..self }
    }

    fn stated_colour(&self, body: &Body<'_>) -> Option<Colour> {
        let game = self.moment.game;
        let given = (game.source_of(body.id())).and_then(|slot| game.level().body_colour(slot));
        given.map(from_levels)
    }

    fn colour(&self, body: &Body<'_>, otherwise: Colour) -> Colour {
        self.stated_colour(body).unwrap_or(otherwise)
    }

    /// The middle and the edges of the box around a body's shape, in its frame.
    fn box_of(&self, body: &Body<'_>) -> Option<(Affine3A, Vec3)> {
        let figure = self.moment.game.world().figure(body.shape()).ok()?;
        let [low, high] = figure.bounds()?.corners().map(to_float);
        let place = self.view.place(self.moment.pose(body))
            * Affine3A::from_translation(low.midpoint(high));
        Some((place, (high - low).max(Vec3::splat(0.01))))
    }

    fn dressed_body(&self, body: &Body<'_>, visit: &mut dyn FnMut(&Item<'_>)) {
        let (game, art) = (self.moment.game, self.moment.game.level().art());
        let slot = game.source_of(body.id());
        if game.wreck().is_some_and(|wreck| wreck.id() == body.id()) {
            let place = self.view.place(self.moment.pose(body));
            return vehicle::draw_wreck(body, self.colour(body, VEHICLE), place, visit);
        }
        let trim = slot.map(|slot| art.trim(slot)).unwrap_or_default();
        if let Some(prop) = trim.prop
            && let Some((place, size)) = self.box_of(body)
        {
            let warning = (self.is_debug && prop == Prop::Mine).then_some(MINE);
            let dressed = Dressed {
                prop,
                place,
                size,
                colour: warning.or(self.stated_colour(body)),
                seed: body.id().index(),
                snow: (f32::from(art.weather().snow) / 100.0).min(1.0),
            };
            return dressed.draw(visit);
        }
        let mirror = f32::from(trim.ground.mirror) / 255.0;
        self.body(body, &mut |item| match *item {
            Item::Solid(solid) if mirror > 0.0 => visit(&Item::Solid(Solid {
                mirror,
                is_ground: false,
                ..solid
            })),
            _ => visit(item),
        });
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
            _ if game.wreck().is_some() && matches!(body.shape(), Shape::Wheel { .. }) => RIM,
            _ => PALETTE[slot as usize % PALETTE.len()],
        }
    }

    fn body(&self, body: &Body<'_>, visit: &mut dyn FnMut(&Item<'_>)) {
        let (pose, is_static) = (self.moment.pose(body), body.kind() == BodyKind::Static);
        let (game, id) = (self.moment.game, body.id());
        let colour = self.colour(body, self.usual_colour(body));
        let art = game.level().art();
        if let Some(look) = (game.source_of(id)).and_then(|slot| Look::of_outfit(&art, slot)) {
            return solid(look, self.view.place(pose), colour, is_static, visit);
        }
        if body.is_sensor() {
            return self.cage(body, visit);
        }
        let look = match body.shape() {
            Shape::Plane => return self.plane(pose, colour, visit),
            Shape::Geometry(id) => match self.moment.game.world().geometry(id) {
                Ok(Geometry::HeightField(_)) => {
                    return self.terrain(body, &mut |terrain| visit(&Item::Terrain(*terrain)));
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

    /// Nothing, unless the body is a height field.
    fn terrain(&self, body: &Body<'_>, visit: &mut dyn FnMut(&Terrain<'_>)) {
        let (game, art) = (self.moment.game, self.moment.game.level().art());
        if let Some(terrain) =
            Terrain::of_body(game, &art, (body, self.moment.pose(body)), &self.view)
        {
            visit(&terrain);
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

    fn cage(&self, sensor: &Body<'_>, visit: &mut dyn FnMut(&Item<'_>)) {
        let Some((place, size)) = self.box_of(sensor) else {
            return;
        };
        let look = Look {
            model: Model::Cage {
                bar: CAGE_BAR * size.length() / size,
            },
            scale: size,
            centre: Vec3::ZERO,
            radius: (0.5 + CAGE_BAR) * size.length(),
        };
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
}

impl<M: Block, B: AsRef<[u8]>> DrawList for Scene<'_, M, B> {
    fn view(&self) -> View {
        self.view
    }

    fn setting(&self) -> Setting {
        self.setting
    }

    fn for_each(&self, visit: &mut dyn FnMut(&Item<'_>)) {
        // What this calls is never inlined, so that a chip's stack holds the parts of one thing at a time.
        let world = self.moment.game.world();
        let plain_bodies = |are_static: bool, visit: &mut dyn FnMut(&Item<'_>)| {
            for body in world.bodies() {
                if (body.kind() == BodyKind::Static) == are_static
                    && body.vehicle().is_none()
                    && !structure::is_deck(world, &body)
                {
                    self.dressed_body(&body, visit);
                }
            }
        };
        plain_bodies(true, visit);
        let tracks = self.effects.map(|effects| &effects.tracks);
        if let Some(tracks) = tracks {
            visit(&Item::Ruts(Ruts {
                tracks,
                view: &self.view,
            }));
        }
        let place = |body: &Body<'_>| {
            let sag = tracks.map_or(Vec3::ZERO, |tracks| tracks.sag_of(body.id()));
            Affine3A::from_translation(sag) * self.view.place(self.moment.pose(body))
        };
        for vehicle in world.vehicles() {
            vehicle::draw(
                &vehicle,
                self.colour(&vehicle.chassis(), VEHICLE),
                &place,
                visit,
            );
        }
        flags::draw(self.moment, &self.view, visit);
        plain_bodies(false, visit);
        for joint in world.joints().filter(|joint| !joint.is_broken()) {
            fittings::joint(self.moment, &self.view, &joint, visit);
        }
        deformables::draw(self.moment, &self.view, visit);
        fittings::rays(self.moment, &self.view, visit);
    }

    fn for_each_terrain(&self, visit: &mut dyn FnMut(&Terrain<'_>)) {
        for body in self.moment.game.world().bodies() {
            self.terrain(&body, visit);
        }
    }

    fn for_each_veil(&self, visit: &mut dyn FnMut(&Veil)) {
        let fogged = &mut |mut veil: Veil| {
            veil.opacity *= self.setting.through_fog(veil.corners[0].length_squared());
            if veil.opacity > FAINTEST {
                visit(&veil);
            }
        };
        if let Some(effects) = self.effects {
            effects.veils(&self.view, &|born| self.moment.age(born), fogged);
        }
        if let Some((poses, real)) = self.ghost.zip(self.moment.seat().vehicle()) {
            ghost::veils(&real, poses, &self.view, fogged);
        }
        let (game, seconds) = (self.moment.game, self.moment.seconds_into(WEATHER_PERIOD));
        precipitation(
            game.level().art().weather(),
            (&self.view, self.anchored_eye),
            seconds,
            fogged,
        );
        if self.is_debug {
            debug::lines(game.world(), &self.view, &mut |veil| visit(&veil));
        }
    }

    fn for_each_pool(&self, visit: &mut dyn FnMut(&Pool)) {
        for (_, field) in self.moment.game.world().force_fields() {
            if let Effect::Water(water) = field.effect {
                let endless = Vec3::splat(self.setting.visibility);
                let corners = field
                    .region
                    .map(|region| region.corners().map(|at| self.view.relative(at)));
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
