//! The draw list of a game: how each body, vehicle and goal looks.

use glam::{Affine3A, Vec2, Vec3};
use truestep::{Body, BodyKind, Pose, Real, Shape};

use crate::colour::hex;
use crate::view::{float, rotation, to_float};
use crate::{Block, Colour, DrawList, Item, Model, Moment, Part, Solid, Terrain, View};
use crate::{PATTERN_PERIOD, Pattern, Setting, vehicle};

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
const FLAG: Colour = hex(0xe82020);

/// Metres. Tall enough to find from across a level.
const FLAG_HEIGHT: f32 = 7.0;

/// The border of a box's face, as a share of its longest edge or of 2 m.
const CRATE_BORDER: f32 = 0.06;

/// A static box whose top is at least this many metres each way is marked like the ground.
const FLOOR_SIZE: f32 = 4.0;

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
            } else if body.kind() != BodyKind::Static && moment.game.player().is_none() {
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
        let given = self.moment.game.level().colour(body.id().index() as usize);
        given.map_or(otherwise, |rgb| Vec3::from(rgb.map(f32::from)) / 255.0)
    }

    fn body(&self, body: &Body<'_>, visit: &mut dyn FnMut(&Item<'_>)) {
        let (pose, is_static) = (self.moment.pose(body), body.kind() == BodyKind::Static);
        let by_slot = PALETTE[body.id().index() as usize % PALETTE.len()];
        let colour = self.colour(body, if is_static { STATIC } else { by_slot });
        let (model, scale) = match body.shape() {
            Shape::Geometry(id) => {
                if let Ok(field) = self.moment.game.world().height_field(id) {
                    let colour = self.colour(body, Terrain::GRASS);
                    visit(&Item::Terrain(Terrain::new(
                        field, pose, &self.view, colour,
                    )));
                }
                return;
            }
            Shape::Plane => return self.plane(pose, colour, visit),
            shape => match look(shape) {
                Some(look) => look,
                None => return,
            },
        };
        let parts = [Part::new(model, self.view.place(pose), scale, colour)];
        let centre = self.view.relative(pose.position);
        let mut solid = Solid::new(&parts, centre, bounding_radius(body.shape()).unwrap_or(0.0));
        solid.is_ground =
            is_static && matches!(model, Model::Crate { .. }) && scale.x.min(scale.z) >= FLOOR_SIZE;
        visit(&Item::Solid(solid));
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
        for body in world.bodies().filter(|body| body.vehicle().is_none()) {
            self.body(&body, visit);
        }
    }
}

/// The model of a finite shape, and how it is stretched.
pub(crate) fn look(shape: Shape) -> Option<(Model, Vec3)> {
    match shape {
        Shape::Sphere { radius } => Some((Model::Ball, Vec3::splat(float(radius)))),
        Shape::Box { size } => {
            let size = to_float(size);
            let border =
                (CRATE_BORDER * size.max_element().min(2.0)).min(0.25 * size.min_element()) / size;
            Some((Model::Crate { border }, size))
        }
        Shape::Wheel { radius, width } => Some((
            Model::Wheel,
            Vec3::splat(float(radius)).with_y(float(width)),
        )),
        _ => None,
    }
}

/// The radius of a sphere about a finite shape's origin that holds it.
pub(crate) fn bounding_radius(shape: Shape) -> Option<f32> {
    look(shape).map(|(model, scale)| match model {
        Model::Ball => scale.x,
        Model::Wheel => Vec2::new(scale.x, scale.y / 2.0).length(),
        _ => scale.length() / 2.0,
    })
}
