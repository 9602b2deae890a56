//! The third pass: turns each pixel's surface into its colour, with pattern, light and haze.
//!
//! A run of pixels goes through short loops over plain arrays, which the compiler vectorizes.

use glam::{Vec2, Vec3A};

use super::lens::Lens;
use super::surface::packed;
use super::{Band, sky};
use crate::math::round_low_bits;
use crate::shading::{Daylight, GRASS_CONTRAST, PALLOR, TILE, TILE_CONTRAST};
use crate::texture::{self, Texture, Textures};
use crate::{PATTERN_PERIOD, Pattern, Setting};

/// Pixels in a run.
const RUN: usize = 64;

#[inline(always)]
pub(super) fn resolve(
    band: &mut Band,
    lens: &Lens,
    setting: &Setting,
    textures: Option<&Textures>,
) {
    let (mut grain, mut lookups) = ([0.0; RUN], [[0; RUN]; 2]);
    let (day, mut fog) = (setting.daylight(), [1.0; RUN]);
    for row in lens.scissor.rows.clone() {
        let (pixels, depths) = band.span(row, 0..lens.scissor.width);
        for (index, (pixels, nearness)) in
            pixels.chunks_mut(RUN).zip(depths.chunks(RUN)).enumerate()
        {
            let column = (index * RUN) as i32;
            let is_sky = |nearness: &f32| u32::from(nearness.to_bits() == 0);
            let sky_pixels = nearness.iter().map(is_sky).fold(0, u32::wrapping_add) as usize;
            if sky_pixels < pixels.len() {
                let run = Run {
                    first_ray: lens.ray(column, row),
                    ray_step: lens.ray_step(),
                    eye: setting.eye_in_pattern + Vec2::new(lens.sight.eye.x, lens.sight.eye.z),
                    pixel_angle: 1.0 / lens.sight.focal_length,
                    nearness,
                };
                match (setting.pattern, textures) {
                    (Pattern::Grass, Some(textures)) => {
                        grass(&mut grain, &run, &textures.grass, &mut lookups)
                    }
                    (Pattern::Grass, None) => {}
                    (Pattern::Tiles, _) => tiles(&mut grain, &run),
                }
                if setting.fog > 0.0 {
                    through_fog(&mut fog, &run, setting);
                }
                light(pixels, [&grain, &fog], nearness, setting.visibility, &day);
            }
            if sky_pixels > 0 {
                let clouds = textures.map(|textures| &textures.clouds);
                let towards = |offset: i32| lens.ray(column + offset, row);
                let side = 2.0 * lens.sight.centre.min_element();
                sky::paint(pixels, nearness, (towards, side), (setting, &day), clouds);
            }
        }
    }
}

/// What a run of pixels looks at.
#[derive(Clone, Copy)]
struct Run<'a> {
    first_ray: Vec3A,
    ray_step: Vec3A,
    eye: Vec2,
    pixel_angle: f32,
    nearness: &'a [f32],
}

impl Run<'_> {
    /// For each pixel: x and z in the pattern's frame, and the ground that it spans. All in metres.
    #[inline(always)]
    fn hits(self) -> impl Iterator<Item = (f32, f32, f32)> {
        self.nearness
            .iter()
            .enumerate()
            .map(move |(index, nearness)| {
                let (columns, depth) = (index as i32 as f32, 1.0 / nearness);
                let x = self.eye.x + (self.first_ray.x + self.ray_step.x * columns) * depth;
                let z = self.eye.y + (self.first_ray.z + self.ray_step.z * columns) * depth;
                // Ground farther off is seen at a flatter angle.
                (x, z, depth * self.pixel_angle * (1.3 + 0.05 * depth))
            })
    }
}

#[inline(always)]
fn grass(
    grain: &mut [f32; RUN],
    run: &Run,
    texture: &Texture,
    [blocks, fractions]: &mut [[u32; RUN]; 2],
) {
    const PERIOD: f32 = PATTERN_PERIOD as f32;
    for ((block, fractions), (x, z, pixel)) in
        blocks.iter_mut().zip(&mut *fractions).zip(run.hits())
    {
        let location = texture.locate(x / PERIOD, z / PERIOD, pixel / PERIOD);
        (*block, *fractions) = (location.block, location.fractions);
    }
    for block in &mut *blocks {
        *block = texture.fetch(*block);
    }
    for ((grain, block), fractions) in grain.iter_mut().zip(&*blocks).zip(&*fractions) {
        *grain = GRASS_CONTRAST * texture::filter(*block, *fractions);
    }
}

#[inline(always)]
fn tiles(grain: &mut [f32; RUN], run: &Run) {
    for (grain, (x, z, pixel)) in grain.iter_mut().zip(run.hits()) {
        // A square wave with edges a pixel wide: a steep triangle wave, cut off.
        let wave = |metres: f32| {
            let phase = round_low_bits(metres * (2048.0 / TILE) + 1024.0) & 4095;
            let triangle = (phase as i32 as f32 / 1024.0 - 2.0).abs() - 1.0;
            (triangle * (0.5 * TILE / pixel)).clamp(-1.0, 1.0)
        };
        *grain = TILE_CONTRAST * wave(x) * wave(z);
    }
}

#[inline(always)]
fn through_fog(seen: &mut [f32; RUN], run: &Run, setting: &Setting) {
    let (first, step) = (run.first_ray, run.ray_step);
    let terms = [first.dot(first), 2.0 * first.dot(step), step.dot(step)];
    for (index, (seen, nearness)) in seen.iter_mut().zip(run.nearness).enumerate() {
        let columns = index as i32 as f32;
        let square = terms[0] + columns * (terms[1] + columns * terms[2]);
        *seen = setting.through_fog(square / (nearness * nearness));
    }
}

#[inline(always)]
fn light(
    pixels: &mut [u32],
    [grain, fog]: [&[f32; RUN]; 2],
    nearness: &[f32],
    visibility: f32,
    day: &Daylight,
) {
    let at_most = |value: f32, limit: f32| if value < limit { value } else { limit };
    for (((pixel, grain), fog), nearness) in pixels.iter_mut().zip(grain).zip(fog).zip(nearness) {
        let surface = *pixel;
        let sun = ((surface >> packed::SUN_SHIFT) & packed::FULL_SUN) as i32 as f32;
        let grain = if surface & packed::PATTERNED == 0 {
            0.0
        } else {
            *grain * (1.0 - (surface & 0xff) as i32 as f32 * (PALLOR / 255.0))
        };
        // Close to an exponential, but it reaches zero, which hides the end of an endless plane.
        let clear = 1.0 - at_most(1.0 / (nearness * visibility), 1.0);
        let clear = clear * clear * fog;
        let channel = |shift: u32, ambient: f32, sunlight: f32, haze: f32| {
            let own = ((surface >> shift) & 0xff) as i32 as f32;
            let lit = own * (1.0 + grain) * (ambient + sun * (sunlight / packed::FULL_SUN as f32));
            let seen = haze * 255.0 + (lit - haze * 255.0) * clear;
            (round_low_bits(at_most(seen, 255.0)) & 0xff) << shift
        };
        *pixel = channel(16, day.ambient.x, day.sunlight.x, day.haze.x)
            | channel(8, day.ambient.y, day.sunlight.y, day.haze.y)
            | channel(0, day.ambient.z, day.sunlight.z, day.haze.z);
    }
}
