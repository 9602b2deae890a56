//! A blast, in three stages: a flash, a ball of flames, and smoke.

use glam::Vec3;

use crate::colour::hex;
use crate::math::smoothstep;
use crate::noise::{noise, scatter};
use crate::{Colour, Stamp, Veil, View};

const FLASH: Colour = hex(0xfffbe0);
const FLAME_CORE: Colour = hex(0xffe468);
const FLAME_EDGE: Colour = hex(0xf4601a);
const SMOKE: Colour = hex(0x45423f);

/// The second at which each stage starts, and ends.
const FLASHING: [f32; 2] = [0.0, 0.16];
const BURNING: [f32; 2] = [0.03, 1.0];
const SMOKING: [f32; 2] = [0.35, 3.5];

const BILLOWS: i64 = 12;

#[derive(Clone, Copy)]
pub(super) struct Fireball {
    pub born: u64,
    centre: truestep::Vec3,
    radius: f32,
}

impl Fireball {
    /// The flames reach less far than the blast does.
    pub fn new(centre: truestep::Vec3, reach: f32, born: u64) -> Self {
        let radius = (0.4 * reach).min(8.0);
        Self {
            born,
            centre,
            radius,
        }
    }

    pub fn veils(&self, view: &View, age: f32, visit: &mut dyn FnMut(Veil)) {
        let through = |[from, to]: [f32; 2]| {
            (from..to)
                .contains(&age)
                .then(|| (age - from) / (to - from))
        };
        let mut billow = |index: i64, [spread, rise, size]: [f32; 3], stamp, look| {
            let offset = scatter(index, self.born as i64) * spread + Vec3::Y * rise;
            let turn = 3.0 * noise(index, 0) + 0.5 * age * noise(index, 1);
            let disc = (
                view.relative(self.centre) + offset * self.radius,
                size * self.radius,
            );
            visit(Veil::billboard(view, disc, turn, stamp, look));
        };
        // Quick at first, as it meets the air.
        let swell = |share: f32| 1.0 - (1.0 - share) * (1.0 - share) * (1.0 - share);
        if let Some(share) = through(SMOKING) {
            let opacity = 0.7 * smoothstep(0.0, 0.12, share) * (1.0 - share);
            for index in 0..BILLOWS {
                let rise = 0.7 + share * (1.6 + 0.8 * noise(index, 2));
                let look = (SMOKE * (1.0 + share + 0.2 * noise(index, 3)), opacity);
                billow(
                    index,
                    [0.5 + 0.3 * share, rise, 0.6 + 0.5 * swell(share)],
                    Stamp::Puff,
                    look,
                );
            }
        }
        if let Some(share) = through(BURNING) {
            // From the outside in, so that the hottest are on top.
            for index in 0..BILLOWS {
                let depth = index as f32 / BILLOWS as f32;
                let colour = FLAME_EDGE.lerp(FLAME_CORE, (depth - 0.8 * share).max(0.0));
                let shape = [
                    swell(share) * (0.65 - 0.5 * depth),
                    0.25 + 0.6 * share,
                    (0.25 + 0.45 * swell(share)) * (1.0 - 0.3 * depth),
                ];
                billow(
                    index,
                    shape,
                    Stamp::Flame,
                    (colour, smoothstep(1.0, 0.55, share)),
                );
            }
        }
        if let Some(share) = through(FLASHING) {
            billow(
                0,
                [0.0, 0.2, 0.7 + 0.9 * share],
                Stamp::Disc,
                (FLASH, 1.0 - share * share),
            );
        }
    }
}
