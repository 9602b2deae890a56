//! From the draw list to lit triangles on the screen.

use embedded_graphics::prelude::Size;
use glam::{Affine3A, Vec2, Vec3};

use super::band::{Dot, LcdTriangle, SUBPIXEL_BITS};
use super::fixed::{
    FINE_BITS, METRE_BITS, Placing, Triple, dot, fixed, minus, mix, normal, triple,
};
use crate::shading::DEEP;
use crate::{DrawList, Model, Paint, Part, Pool, Sight, Solid};

/// The near plane, a quarter of a metre ahead.
const NEAR: i32 = 1 << (METRE_BITS - 2);
/// Triangles are cut where they pass this many times the distance ahead to one side. That is off a screen of any
/// usual shape, and near enough for a [`Dot`].
const GUARD: i32 = 2;
/// Fraction bits of a colour, and of a direction.
pub(super) const COLOUR_BITS: u32 = 8;
const WAY_BITS: u32 = 8;

/// A point in the frame of the screen, and where it falls on that.
#[derive(Clone, Copy, Default)]
pub(super) struct Corner {
    pub position: Triple,
    dot: Dot,
    /// A bit for each plane that cuts it off, and above those one for each edge of the screen.
    outside: u16,
}

impl Corner {
    /// Whether they are all off the same side of the screen.
    #[inline]
    pub fn all_miss<const N: usize>(corners: [&Self; N]) -> bool {
        corners.iter().fold(!0, |all, corner| all & corner.outside) != 0
    }
}

const CLIP_PLANES: usize = 5;

/// How far a point is on the kept side of the near plane, or of one of the four guards.
fn clearance([x, y, z]: Triple, plane: usize) -> i32 {
    [
        z - NEAR,
        GUARD * z + x,
        GUARD * z - x,
        GUARD * z + y,
        GUARD * z - y,
    ][plane]
}

pub(super) struct Plotter<'a> {
    triangles: &'a mut [LcdTriangle],
    pub needed: usize,
    pub sight: Sight,
    pub to_screen: Placing,
    /// In subpixels.
    focal_length: i32,
    centre: [i32; 2],
    /// The row of the horizon, in subpixels.
    horizon: i32,
    /// In the frame of the screen.
    sun: Triple,
    up: Triple,
    ambient: Triple,
    sunlight: Triple,
    haze: Triple,
    zenith: Triple,
    /// One over the metres at which haze hides all, and the root of the fog's ρ, with 20 fraction bits.
    dimming: [i32; 2],
}

impl<'a> Plotter<'a> {
    pub fn new(list: &dyn DrawList, size: Size, triangles: &'a mut [LcdTriangle]) -> Self {
        let (view, setting) = (list.view(), list.setting());
        let (sight, day) = (
            Sight::new(&view, [size.width, size.height]),
            setting.daylight(),
        );
        let to_screen = Placing::turning(
            [sight.axes.x_axis, sight.axes.y_axis, sight.axes.z_axis].map(Vec3::from),
        );
        let way = |way: Vec3| to_screen.apply::<FINE_BITS>(triple(way, WAY_BITS));
        let [ambient, sunlight, haze, zenith] = [day.ambient, day.sunlight, day.haze, day.zenith]
            .map(|colour| triple(colour, COLOUR_BITS));
        let centre = [size.width, size.height].map(|side| (side as i32) << (SUBPIXEL_BITS - 1));
        let (focal_length, up) = (
            fixed(sight.focal_length, SUBPIXEL_BITS)
                .clamp(1, (16_000 - centre[0].max(centre[1])) / GUARD),
            way(Vec3::Y),
        );
        Self {
            triangles,
            needed: 0,
            sight,
            to_screen,
            focal_length,
            centre,
            horizon: centre[1] + focal_length * up[2] / (-up[1]).max(1),
            sun: way(setting.sun),
            up,
            ambient,
            sunlight,
            haze,
            zenith,
            dimming: [1.0 / setting.visibility, libm::sqrtf(setting.fog)]
                .map(|rate| fixed(rate, 20)),
        }
    }

    pub fn triangles(&self) -> &[LcdTriangle] {
        &self.triangles[..self.needed.min(self.triangles.len())]
    }

    /// The colour of a row where nothing is drawn.
    pub fn sky(&self, row: i32) -> u16 {
        let rise = (self.horizon - (row << SUBPIXEL_BITS)).clamp(0, 1 << 20);
        rgb565(mix(
            self.haze,
            self.zenith,
            (330 * rise / (rise + self.focal_length / 3 + 1)).min(256),
        ))
    }

    #[inline]
    pub fn corner(&self, position: Triple) -> Corner {
        let [x, y, z] = position;
        let mut corner = Corner {
            position,
            ..Corner::default()
        };
        if z < NEAR || x.abs().max(y.abs()) > GUARD * z {
            corner.outside = (0..CLIP_PLANES)
                .map(|plane| u16::from(clearance(position, plane) < 0) << plane)
                .sum();
            return corner;
        }
        let inverse = (u32::MAX / z as u32) as i32;
        let [x, y] = [(x, 0), (y, 1)].map(|(part, axis)| {
            let slope = ((i64::from(part) * i64::from(inverse)) >> 18) as i32;
            self.centre[axis] + ((slope * self.focal_length) >> 14)
        });
        corner.dot = Dot {
            x: x as i16,
            y: y as i16,
            nearness: (inverse >> 7).clamp(1, 32_000) as i16,
        };
        corner.outside = u16::from(x < 0) << 8
            | u16::from(x > 2 * self.centre[0]) << 9
            | u16::from(y < 0) << 10
            | u16::from(y > 2 * self.centre[1]) << 11;
        corner
    }

    /// Adds the triangles that fan out from the first corner. `colour` is told how far they face up, in 256ths, and is
    /// asked only if they show.
    #[inline]
    pub fn polygon<const N: usize>(
        &mut self,
        corners: [&Corner; N],
        colour: impl Fn(i32) -> Triple,
    ) {
        if Corner::all_miss(corners) {
            return;
        }
        let is_cut = corners.iter().any(|corner| corner.outside & 0xff != 0);
        let mut lit = None;
        for last in 2..N {
            let three = [corners[0], corners[last - 1], corners[last]];
            let mut lit =
                |plotter: &Self| *lit.get_or_insert_with(|| plotter.light(three, &colour));
            if is_cut {
                self.add_cut(three, lit(self));
            } else if let Some(triangle) = shown(three.map(|corner| corner.dot)) {
                self.add(triangle, lit(self));
            }
        }
    }

    #[inline]
    fn light(&self, [a, b, c]: [&Corner; 3], colour: &impl Fn(i32) -> Triple) -> u16 {
        let (normal, length) = normal(minus(b.position, a.position), minus(c.position, a.position));
        let (facing, own) = (
            (dot(normal, self.sun) / length).max(0),
            colour(dot(normal, self.up) / length),
        );
        let lit = [0, 1, 2].map(|i| {
            (own[i] * (self.ambient[i] + ((self.sunlight[i] * facing) >> WAY_BITS))) >> COLOUR_BITS
        });
        // By the nearest corner, or a floor that reaches the horizon would be all haze.
        let depth = a.position[2].min(b.position[2]).min(c.position[2]).max(0);
        let [haze, fog] = self
            .dimming
            .map(|rate| ((i64::from(depth) * i64::from(rate)) >> 24).min(512) as i32);
        let square = |share: i32| (share * share) >> 8;
        let seen = (square((256 - haze).max(0)) * square(square(256 - square(fog) / 4))) >> 8;
        rgb565(mix(self.haze, lit, seen))
    }

    #[inline]
    fn add(&mut self, triangle: LcdTriangle, colour: u16) {
        if let Some(room) = self.triangles.get_mut(self.needed) {
            *room = LcdTriangle { colour, ..triangle };
        }
        self.needed += 1;
    }

    /// Sutherland and Hodgman's clipper.
    #[inline(never)]
    fn add_cut(&mut self, corners: [&Corner; 3], colour: u16) {
        type Polygon = heapless::Vec<Triple, { 3 + CLIP_PLANES }>;

        let mut polygon: Polygon = corners.iter().map(|corner| corner.position).collect();
        for plane in 0..CLIP_PLANES {
            if polygon.iter().all(|&point| clearance(point, plane) >= 0) {
                continue;
            }
            let mut kept = Polygon::new();
            for (index, &from) in polygon.iter().enumerate() {
                let to = polygon[(index + 1) % polygon.len()];
                let (is_in, ends_in) = (clearance(from, plane) >= 0, clearance(to, plane) >= 0);
                // Only rounding can overfill it, and then the corner bounds no area.
                if is_in {
                    _ = kept.push(from);
                }
                if is_in != ends_in {
                    _ = kept.push(if is_in {
                        cut(from, to, plane)
                    } else {
                        cut(to, from, plane)
                    });
                }
            }
            polygon = kept;
        }
        let dot = |plotter: &Self, index: usize| {
            let [x, y, z] = polygon[index];
            let z = z.max(NEAR);
            plotter
                .corner([
                    x.clamp(-GUARD * z, GUARD * z),
                    y.clamp(-GUARD * z, GUARD * z),
                    z,
                ])
                .dot
        };
        for last in 2..polygon.len() {
            let dots = [0, last - 1, last].map(|index| dot(self, index));
            if let Some(triangle) = shown(dots) {
                self.add(triangle, colour);
            }
        }
    }

    pub fn solid(&mut self, solid: &Solid) {
        if self.sight.may_see(solid.centre, solid.centre, solid.radius) {
            solid.parts.iter().for_each(|part| self.part(part));
        }
    }

    fn part(&mut self, part: &Part) {
        let (placing, own) = (
            self.to_screen.after(&part.transform),
            triple(part.colour, COLOUR_BITS),
        );
        // Coarser than the picture would bear: a face costs more here than its pixels do.
        part.model
            .faces(0.35 * self.sight.pixels_per_unit(part), &mut |face| {
                let corner = |index: usize| {
                    self.corner(placing.apply::<{ 2 * FINE_BITS - METRE_BITS }>(triple(
                        face.corners[index],
                        FINE_BITS,
                    )))
                };
                let [a, b, c] = [corner(0), corner(1), corner(2)];
                if is_turned_away([&a, &b, &c]) {
                    return;
                }
                let d = corner(3);
                self.polygon([&a, &b, &c, &d], |_| match face.paint {
                    Paint::Own(colour) => triple(colour, COLOUR_BITS),
                    Paint::Part(brightness) => {
                        own.map(|part| (part * fixed(brightness, COLOUR_BITS)) >> COLOUR_BITS)
                    }
                });
            });
    }

    /// Its surface, which hides what is under it.
    pub fn pool(&mut self, pool: &Pool) {
        let middle = pool.low.midpoint(pool.high).with_y(pool.high.y);
        let size = (pool.high - pool.low).with_y(1.0);
        self.part(&Part::new(
            Model::Square,
            Affine3A::from_translation(middle),
            size,
            DEEP,
        ));
    }

    /// In the top right corner, pointing `angle` clockwise from the top.
    pub fn arrow(&mut self, angle: f32) {
        let turn = Vec2::from_angle(angle);
        let dots = [(0.0, -8.0), (-5.0, 6.0), (5.0, 6.0)].map(|corner| {
            let [x, y] = turn
                .rotate(corner.into())
                .to_array()
                .map(|part| fixed(part, SUBPIXEL_BITS));
            let inset = 9 << SUBPIXEL_BITS;
            Dot {
                x: (2 * self.centre[0] - inset + x) as i16,
                y: (inset + y) as i16,
                nearness: 32_500,
            }
        });
        if let Some(triangle) = LcdTriangle::new(dots) {
            self.add(triangle, rgb565([255, 192, 58]));
        }
    }
}

/// Always from the kept end, so both triangles on an edge cut it at the very same point.
fn cut(kept: Triple, lost: Triple, plane: usize) -> Triple {
    let [inside, outside] = [kept, lost].map(|end| i64::from(clearance(end, plane)));
    let share = (inside << 30) / (inside - outside);
    [0, 1, 2].map(|i| kept[i] + ((i64::from(lost[i] - kept[i]) * share) >> 30) as i32)
}

/// Twice a triangle's area on the screen, which is negative if it faces the eye.
#[inline]
fn winding([a, b, c]: [Dot; 3]) -> i32 {
    let [[bx, by], [cx, cy]] = [b, c].map(|dot| {
        [
            i32::from(dot.x) - i32::from(a.x),
            i32::from(dot.y) - i32::from(a.y),
        ]
    });
    bx * cy - by * cx
}

#[inline]
fn is_turned_away(corners: [&Corner; 3]) -> bool {
    corners.iter().all(|corner| corner.outside & 0xff == 0)
        && winding(corners.map(|corner| corner.dot)) > 0
}

/// `None` unless a triangle faces the eye and covers a pixel.
#[inline]
fn shown(dots: [Dot; 3]) -> Option<LcdTriangle> {
    (winding(dots) < 0).then(|| LcdTriangle::new(dots))?
}

fn rgb565(colour: Triple) -> u16 {
    let [red, green, blue] = colour.map(|part| part.clamp(0, 255) as u16);
    (red >> 3) << 11 | (green >> 2) << 5 | blue >> 3
}
