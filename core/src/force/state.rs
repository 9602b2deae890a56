//! A force field as the world stores it.

use bytemuck::{Pod, Zeroable};

use super::{Air, Effect, Falloff, ForceField, Per, Radial, Water};
use crate::slots::Slot;
use crate::{BodyId, Bounds, Real, Vec3};

const FALLOFFS: [Falloff; 3] = [Falloff::Constant, Falloff::Linear, Falloff::InverseSquare];
const PERS: [Per; 3] = [Per::Kilogram, Per::Body, Per::SquareMetre];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FieldState {
    /// The wind, the current or the centre.
    vector: Vec3,
    numbers: [Real; 4],
    region: Bounds,
    /// Where a radial field was when it last woke the bodies in its reach.
    pub woke_at: Vec3,
    /// The bits of a handle, or zero.
    carrier: u64,
    mask: u32,
    /// Odd while the slot holds a field.
    pub generation: u32,
    next_free: u32,
    kind: u8,
    has_region: u8,
    falloff: u8,
    per: u8,
}

impl Slot for FieldState {
    fn free_link(&mut self) -> &mut u32 {
        &mut self.next_free
    }
}

impl FieldState {
    const AIR: u8 = 0;
    const WATER: u8 = 1;
    const RADIAL: u8 = 2;

    pub fn new(field: &ForceField, generation: u32) -> Self {
        let mut state = Self {
            region: field.region.unwrap_or(Bounds::at(Vec3::ZERO)),
            has_region: field.region.is_some().into(),
            mask: field.mask,
            generation,
            ..Self::zeroed()
        };
        (state.kind, state.vector, state.numbers) = match field.effect {
            Effect::Air(air) => (
                Self::AIR,
                air.wind,
                [air.density, air.drag, Real::ZERO, Real::ZERO],
            ),
            Effect::Water(water) => (
                Self::WATER,
                water.current,
                [water.density, water.drag, water.damping, water.level],
            ),
            Effect::Radial(radial) => {
                state.carrier = radial.carrier.map_or(0, BodyId::to_bits);
                (state.falloff, state.per) = (radial.falloff as u8, radial.per as u8);
                (
                    Self::RADIAL,
                    radial.centre,
                    [radial.strength, radial.radius, radial.core, Real::ZERO],
                )
            }
        };
        state
    }

    #[inline]
    pub fn is_alive(&self) -> bool {
        self.generation % 2 == 1
    }

    #[inline]
    pub fn carrier(&self) -> Option<BodyId> {
        (self.carrier != 0).then_some(BodyId::from_bits(self.carrier))
    }

    pub fn field(&self) -> ForceField {
        let effect = match (self.kind, self.numbers) {
            (Self::AIR, [density, drag, ..]) => Effect::Air(Air {
                wind: self.vector,
                density,
                drag,
            }),
            (Self::WATER, [density, drag, damping, level]) => Effect::Water(Water {
                level,
                density,
                current: self.vector,
                drag,
                damping,
            }),
            (_, [strength, radius, core, _]) => Effect::Radial(Radial {
                centre: self.vector,
                carrier: self.carrier(),
                strength,
                radius,
                falloff: FALLOFFS[usize::from(self.falloff) % FALLOFFS.len()],
                core,
                per: PERS[usize::from(self.per) % PERS.len()],
            }),
        };
        ForceField {
            effect,
            region: (self.has_region != 0).then_some(self.region),
            mask: self.mask,
        }
    }
}
