//! The `BODY` section, whose records have a fixed size and room for four shapes. It is only read:
//! `BDYS` has taken its place.

use truestep::{BodyDef, Locks, Pose, Real, Shape, Vec3};

use crate::wire::{Fixed, read};

pub(super) const SIZE: usize = 2 + Pose::SIZE + 3 * Vec3::SIZE + 2 + 4 * Real::SIZE;

pub(super) fn body(mut record: &[u8]) -> Option<BodyDef> {
    let bytes = &mut record;
    let kind = read(bytes)?;
    let shape = match (read::<u8>(bytes)?, read::<Vec3>(bytes)?) {
        (1, lengths) => Shape::sphere(lengths.x),
        (2, lengths) => Shape::cuboid(lengths),
        (3, lengths) => Shape::wheel(lengths.x, lengths.y),
        (4, _) => Shape::plane(),
        _ => return None,
    };
    let mut body = BodyDef::new(kind, shape);
    (body.pose, body.velocity, body.spin) = (read(bytes)?, read(bytes)?, read(bytes)?);
    (body.mass, body.friction, body.restitution) = (read(bytes)?, read(bytes)?, read(bytes)?);
    body.locks = Locks::NONE.with(Locks::ROTATION, read(bytes)?);
    body.sleep_speed = read(bytes)?;
    Some(body)
}
