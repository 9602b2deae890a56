//! Dresses any vehicle as a jeep. Each wheel is drawn where its own body is, so its spin, steering
//! and travel are the simulation's.

use glam::{Affine3A, Vec3, vec3};
use truestep::{Body, Vehicle};
use truestep_game::jeep::JEEP;

use crate::colour::hex;
use crate::look::Look;
use crate::model::{RIM, along};
use crate::view::{float, to_float};
use crate::{Colour, Item, Model, Part, Solid};

const AXLE: Colour = hex(0x38383c);
const SPRING: Colour = hex(0xf0c428);

/// A wheel, its mudguard, its half of the axle and its spring.
const PARTS_PER_WHEEL: usize = 4;
/// More wheels make a second solid, which spares a small chip's stack.
const WHEELS_PER_SOLID: usize = 4;

/// A sphere about the centre of mass that holds [`Model::JeepBody`], in metres.
const BODY_RADIUS: f32 = 2.25;

/// `place` gives a body's frame about the eye.
#[inline(never)]
pub(crate) fn draw(
    vehicle: &Vehicle<'_>,
    colour: Colour,
    place: &dyn Fn(&Body<'_>) -> Affine3A,
    visit: &mut dyn FnMut(&Item<'_>),
) {
    let chassis = place(&vehicle.chassis());
    let Some(Look { scale: size, .. }) = Look::of_primitive(vehicle.chassis().shape()) else {
        return;
    };
    let stretch = size / to_float(JEEP.chassis_size);
    let mut parts = heapless::Vec::<Part, { 1 + PARTS_PER_WHEEL * WHEELS_PER_SOLID }>::new();
    parts.extend([Part::new(Model::JeepBody, chassis, stretch, colour)]);

    let mut radius = BODY_RADIUS * stretch.max_element();
    let centre = chassis.translation.into();
    for wheel in vehicle.wheels() {
        if parts.len() + PARTS_PER_WHEEL > parts.capacity() {
            visit(&Item::Solid(Solid::new(&parts, centre, radius)));
            parts.clear();
        }
        let Some(Look {
            model, scale: size, ..
        }) = Look::of_primitive(wheel.shape())
        else {
            continue;
        };
        let wheel = Part::new(model, place(&wheel), size, RIM);
        let hub = chassis
            .inverse()
            .transform_point3(wheel.transform.translation.into());
        radius = radius.max(hub.length() + 1.7 * size.x);
        parts.extend([wheel]);
        parts.extend(suspension(chassis, stretch, hub, size));
    }
    visit(&Item::Solid(Solid::new(&parts, centre, radius)));
}

/// A chassis that has lost its wheels, and is scorched.
pub(crate) fn draw_wreck(
    chassis: &Body<'_>,
    colour: Colour,
    place: Affine3A,
    visit: &mut dyn FnMut(&Item<'_>),
) {
    if let Some(look) = Look::of_primitive(chassis.shape()) {
        let stretch = look.scale / to_float(JEEP.chassis_size);
        let parts = [Part::new(
            Model::JeepBody,
            place,
            stretch,
            colour.lerp(AXLE, 0.55),
        )];
        visit(&Item::Solid(Solid::new(
            &parts,
            place.translation.into(),
            BODY_RADIUS * stretch.max_element(),
        )));
    }
}

/// `hub` is in the chassis's frame, and `wheel` is the wheel's (radius, width, radius).
fn suspension(chassis: Affine3A, stretch: Vec3, hub: Vec3, wheel: Vec3) -> [Part<'static>; 3] {
    let (radius, width) = (wheel.x, wheel.y);
    let rest = float(JEEP.axles[0].wheel_radius - JEEP.centre_height) * stretch.y;
    let strut = |model, from: Vec3, to: Vec3, thickness: f32, colour| {
        let scale = vec3(thickness * radius, 1.0, thickness * radius);
        Part::new(model, chassis * along(from, to), scale, colour)
    };
    let differential = vec3(hub.x, rest - 0.1 * radius, 0.0);
    let seat = differential.lerp(hub, 0.66);
    let guard = chassis * Affine3A::from_translation(vec3(hub.x, rest, 0.9 * hub.z));
    [
        Part::new(
            Model::Mudguard,
            guard,
            wheel.with_y(radius).with_z(width + 0.2 * hub.z.abs()),
            AXLE,
        ),
        strut(Model::Rod, differential, hub, 0.14, AXLE),
        strut(
            Model::Spring,
            seat,
            seat.with_y(rest + radius),
            0.22,
            SPRING,
        ),
    ]
}
