//! From what a level says to what its world understands.

use truestep::{
    BodyId, DeformableId, Effect, ForceField, ForceFieldId, GeometryId, JointDef, JointId, Shape,
    Vec3,
};

/// Where a level was built, and the handles that it got.
///
/// A level uses no slot of any pool twice, so its handles of a pool differ only in their index: their
/// low bits. Each number here is a pool's first handle, or zero if it has none.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Site {
    pub offset: Vec3,
    pub bodies: u64,
    /// How many bodies it starts with.
    pub slots: u32,
    pub joints: u64,
    pub fields: u64,
    pub geometries: u64,
    pub deformables: u64,
}

impl Site {
    pub(crate) fn body(&self, slot: u32) -> BodyId {
        BodyId::from_bits(self.bodies | u64::from(slot))
    }

    pub(crate) fn joint(&self, index: u32) -> JointId {
        JointId::from_bits(self.joints | u64::from(index))
    }

    pub(crate) fn field(&self, index: u32) -> ForceFieldId {
        ForceFieldId::from_bits(self.fields | u64::from(index))
    }

    pub(crate) fn geometry(&self, index: u32) -> GeometryId {
        GeometryId::from_bits(self.geometries | u64::from(index))
    }

    pub(crate) fn deformable(&self, index: u32) -> DeformableId {
        DeformableId::from_bits(self.deformables | u64::from(index))
    }

    pub(crate) fn shape(&self, shape: Shape) -> Shape {
        match shape {
            Shape::Geometry(id) => Shape::Geometry(self.geometry(id.index())),
            primitive => primitive,
        }
    }

    pub(crate) fn place_joint(&self, mut joint: JointDef) -> JointDef {
        for (body, frame) in joint.bodies.iter_mut().zip(&mut joint.frames) {
            *body = body.map(|body| self.body(body.index()));
            if body.is_none() || !joint.local_frames {
                frame.position += self.offset;
            }
        }
        joint
    }

    pub(crate) fn place_field(&self, mut field: ForceField) -> ForceField {
        field.region = field.region.map(|region| region.moved_by(self.offset));
        match &mut field.effect {
            Effect::Water(water) => water.level = water.level.saturating_add(self.offset.y),
            Effect::Radial(radial) => match &mut radial.carrier {
                Some(carrier) => *carrier = self.body(carrier.index()),
                None => radial.centre += self.offset,
            },
            _ => {}
        }
        field
    }
}
