//! What has no shape of its own and is still worth seeing: joints, and the rays of probes.

use glam::{Affine3A, Vec3};
use truestep::{Body, Joint, JointKind, Pose};
use truestep_game::{Query, Reading};

use crate::colour::hex;
use crate::look::bounding_sphere;
use crate::model::along;
use crate::view::{rotation, to_float};
use crate::{Block, Colour, Item, Model, Moment, Part, Solid, View};

const STEEL: Colour = hex(0x5c6068);
const BRASS: Colour = hex(0xe0b440);
const BEAM: Colour = hex(0xff3838);

/// The radius of a joint's rods, as a share of its smaller body's, and its bounds in metres.
const ROD_SHARE: f32 = 0.07;
const ROD_RADII: [f32; 2] = [0.004, 0.06];

/// A ray's radius, as a share of its distance from the eye: about a pixel.
const BEAM_SHARE: f32 = 0.001;

/// A knuckle at each anchor, a rod from there to each body that moves, and a rod or a coil between.
#[inline(never)]
pub(crate) fn joint<M: Block, B: AsRef<[u8]>>(
    moment: &Moment<'_, M, B>,
    view: &View,
    joint: &Joint<'_>,
    visit: &mut dyn FnMut(&Item<'_>),
) {
    let world = moment.game.world();
    let bodies = joint.bodies().map(|id| world.body(id?).ok());
    let radii = bodies
        .iter()
        .flatten()
        .filter_map(|body| Some(bounding_sphere(world, body.shape())?.1));
    let rod = (ROD_SHARE * radii.fold(f32::MAX, f32::min)).clamp(ROD_RADII[0], ROD_RADII[1]);
    let frames = joint.frames();
    let places = [0, 1].map(|end| carried(moment, view, bodies[end].as_ref(), frames[end]));
    let [from, to] = places.map(|place| Vec3::from(place.translation));

    let mut parts = heapless::Vec::<Part<'_>, 5>::new();
    for (body, anchor) in bodies.iter().zip([from, to]) {
        let Some(body) = body.filter(|body| body.kind() == truestep::BodyKind::Dynamic) else {
            continue;
        };
        let origin = view.relative(moment.pose(&body).position);
        parts.extend(strut(Model::Rod, origin, anchor, rod, STEEL));
    }
    let knuckle = |at: Vec3| {
        let place = Affine3A::from_translation(at);
        Part::new(
            Model::Capsule { length: 0.0 },
            place,
            Vec3::splat(2.0 * rod),
            BRASS,
        )
    };
    match joint.kind() {
        JointKind::Hinge | JointKind::Wheel => {
            let pin = Vec3::from(places[1].matrix3.x_axis) * (4.0 * rod);
            parts.extend(strut(Model::Rod, to - pin, to + pin, 1.8 * rod, BRASS));
        }
        _ => parts.extend([knuckle(from), knuckle(to)]),
    }
    parts.extend(match joint.kind() {
        JointKind::Spring => strut(Model::Spring, from, to, 3.0 * rod, BRASS),
        _ => strut(Model::Rod, from, to, 0.7 * rod, STEEL),
    });
    let reach = |part: &Part<'_>| {
        let length = part.transform.matrix3.y_axis.length();
        from.distance(part.transform.translation.into()) + length + part.size()
    };
    let radius = parts.iter().map(reach).fold(0.0, f32::max);
    visit(&Item::Solid(Solid::new(&parts, from, radius)));
}

/// Each ray, as far as what it hits.
#[inline(never)]
pub(crate) fn rays<M: Block, B: AsRef<[u8]>>(
    moment: &Moment<'_, M, B>,
    view: &View,
    visit: &mut dyn FnMut(&Item<'_>),
) {
    let game = moment.game;
    for probe in game.level().probes() {
        let (Query::Ray(way, _), Some(pose)) = (probe.query, game.probe_pose(&probe)) else {
            continue;
        };
        let from = view.relative(pose.position);
        let to = match game.read(&probe) {
            Ok(Reading::Hit { hit, .. }) => view.relative(hit.point),
            _ => from + rotation(pose) * to_float(way),
        };
        let radius = BEAM_SHARE * from.length().min(to.length());
        if let Some(part) = strut(Model::Rod, from, to, radius, BEAM) {
            let parts = [part];
            let mut solid = Solid::new(&parts, from.midpoint(to), from.distance(to) / 2.0 + radius);
            solid.casts_shadow = false;
            visit(&Item::Solid(solid));
        }
    }
}

/// Where to draw a frame of the world that moves with a body, which is drawn between two steps.
fn carried<M: Block, B: AsRef<[u8]>>(
    moment: &Moment<'_, M, B>,
    view: &View,
    body: Option<&Body<'_>>,
    frame: Pose,
) -> Affine3A {
    let place = view.place(frame);
    body.map_or(place, |body| {
        view.place(moment.pose(body)) * view.place(body.pose()).inverse() * place
    })
}

/// `None` if it would be shorter than it is thick.
fn strut(model: Model<'_>, from: Vec3, to: Vec3, radius: f32, colour: Colour) -> Option<Part<'_>> {
    let scale = Vec3::new(radius, 1.0, radius);
    (from.distance(to) > radius).then(|| Part::new(model, along(from, to), scale, colour))
}
