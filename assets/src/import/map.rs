//! A shaded map of the level: what the jeep cannot climb, the start, the flag and the route.

use std::convert::Infallible;

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::iso_8859_1::FONT_8X13;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{
    Circle, Line, PrimitiveStyle, PrimitiveStyleBuilder, Rectangle, Triangle,
};
use embedded_graphics::text::{Baseline, Text};

use super::plan::Plan;
use super::search::along;
use super::slopes::{self, EASY, Slopes};
use super::terrain::{Cover, Terrain};
use super::{Outcome, encode};

// In pixels.
const SIDE: f64 = 880.0;
const MARGIN: i32 = 20;
const LEGEND: i32 = 52;
const LONGEST_BAR: f64 = 200.0;

const LOW_GROUND: Rgb888 = Rgb888::new(150, 176, 140);
const HIGH_GROUND: Rgb888 = Rgb888::new(236, 232, 216);
const HARD: Rgb888 = Rgb888::new(245, 190, 50);
const TOO_STEEP: Rgb888 = Rgb888::new(200, 40, 35);
const FILLED: Rgb888 = Rgb888::new(176, 160, 205);
const SEA: Rgb888 = Rgb888::new(160, 200, 228);
const ROUTE: Rgb888 = Rgb888::new(15, 60, 190);

/// How strongly a land cover tints the ground.
const LAND_SHARE: f64 = 0.7;

/// Toward the light, which is in the north-west as on printed maps.
const LIGHT: [f64; 3] = [-0.5, std::f64::consts::FRAC_1_SQRT_2, -0.5];
/// The brightness of ground that faces away from it, and what facing it adds.
const SHADE: f64 = 0.45;
const SUNSHINE: f64 = 0.7;

struct Canvas {
    size: Size,
    pixels: Vec<u8>,
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        self.size
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        let bounds = self.bounding_box();
        for Pixel(at, colour) in pixels.into_iter().filter(|pixel| bounds.contains(pixel.0)) {
            let index = 3 * (at.y as usize * self.size.width as usize + at.x as usize);
            self.pixels[index..index + 3].copy_from_slice(&[colour.r(), colour.g(), colour.b()]);
        }
        Ok(())
    }
}

struct Map<'a> {
    terrain: &'a Terrain,
    slopes: &'a Slopes,
    /// The grades from which ground is hard, and too steep.
    limits: [slopes::Grade; 2],
    /// The metres in a pixel.
    grain: f64,
    /// Where the ground is drawn.
    frame: Rectangle,
    canvas: Canvas,
}

/// A PNG file.
pub(super) fn draw(terrain: &Terrain, slopes: &Slopes, plan: &Plan) -> Outcome<Vec<u8>> {
    let extent = terrain.extent();
    let grain = extent[0].max(extent[1]) / SIDE;
    let [width, height] = extent.map(|span| (span / grain).round().max(1.0) as i32);
    let size = Size::new(
        (SIDE as i32 + 2 * MARGIN) as u32,
        (height + 2 * MARGIN + LEGEND) as u32,
    );
    let corner = Point::new((size.width as i32 - width) / 2, MARGIN);
    let canvas = Canvas {
        size,
        pixels: vec![u8::MAX; 3 * (size.width * size.height) as usize],
    };
    let frame = Rectangle::new(corner, Size::new(width as u32, height as u32));
    let mut map = Map {
        terrain,
        slopes,
        limits: [EASY, slopes::steepest_climb()],
        grain,
        frame,
        canvas,
    };
    let ground: Vec<_> = frame
        .points()
        .map(|at| Pixel(at, map.colour_at(at)))
        .collect();
    let Ok(()) = map
        .canvas
        .draw_iter(ground)
        .and(map.mark(plan))
        .and(map.explain());

    encode::picture(
        [size.width, size.height].map(|side| side as usize),
        png::ColorType::Rgb,
        &map.canvas.pixels,
    )
}

fn parts(colour: Rgb888) -> [f64; 3] {
    [colour.r(), colour.g(), colour.b()].map(f64::from)
}

fn mix(from: [f64; 3], to: Rgb888, share: f64) -> [f64; 3] {
    [0, 1, 2].map(|i| from[i] + (parts(to)[i] - from[i]) * share)
}

impl Map<'_> {
    fn pixel_of(&self, place: [f64; 2]) -> Point {
        let [x, y] = [0, 1]
            .map(|axis| ((place[axis] + self.terrain.extent()[axis] / 2.0) / self.grain) as i32);
        self.frame.top_left + Point::new(x, y)
    }

    fn colour_at(&self, pixel: Point) -> Rgb888 {
        let (terrain, Point { x, y }) = (self.terrain, pixel - self.frame.top_left);
        let place = [(x, 0), (y, 1)]
            .map(|(at, axis)| (f64::from(at) + 0.5) * self.grain - terrain.extent()[axis] / 2.0);
        let [column, row] = terrain.locate(place).map(|at| at.round() as usize);
        let [low, high] = terrain.heights;
        let colour = match terrain.cover(column, row) {
            Cover::Void => return Rgb888::WHITE,
            Cover::Sea => return SEA,
            Cover::Filled => parts(FILLED),
            Cover::Measured => {
                let level = (terrain.height_at(place) - low) / (high - low).max(f64::MIN_POSITIVE);
                let [hard, too_steep] = self.shares_over(place);
                let plain = mix(parts(LOW_GROUND), HIGH_GROUND, level);
                let own = terrain.material(column, row).map(|stock| stock.colour);
                let ground = own.map_or(plain, |[red, green, blue]| {
                    mix(plain, Rgb888::new(red, green, blue), LAND_SHARE)
                });
                // The root keeps a bank that is narrower than a pixel in sight.
                mix(mix(ground, HARD, hard), TOO_STEEP, too_steep.sqrt())
            }
        };
        let [east, south] = terrain.gradient(
            place,
            self.grain.max(terrain.cell[0].max(terrain.cell[1]) / 2.0),
        );
        let lit = (LIGHT[1] - east * LIGHT[0] - south * LIGHT[2])
            / (1.0 + east * east + south * south).sqrt();
        let [red, green, blue] =
            colour.map(|part| (part * (SHADE + SUNSHINE * lit.max(0.0))) as u8);
        Rgb888::new(red, green, blue)
    }

    /// The share of a pixel's plots that is steeper than each of the limits.
    fn shares_over(&self, place: [f64; 2]) -> [f64; 2] {
        let [first, last] = [-0.49, 0.49].map(|side| {
            self.slopes
                .locate(place.map(|part| part + side * self.grain))
        });
        let rows = self
            .slopes
            .grades
            .chunks(self.slopes.size[0])
            .skip(first[1])
            .take(last[1] - first[1] + 1);
        let grades = rows.flat_map(|row| &row[first[0]..=last[0]]);
        let all = (last[0] - first[0] + 1) * (last[1] - first[1] + 1);
        self.limits
            .map(|limit| grades.clone().filter(|&&grade| grade > limit).count() as f64 / all as f64)
    }

    fn mark(&mut self, plan: &Plan) -> Result<(), Infallible> {
        // In dots, because the joins of a thick `Polyline` overflow when its legs are long.
        let legs = plan.route.windows(2);
        let places = legs.flat_map(|leg| along(leg[0], leg[1], self.grain));
        let dots: Vec<_> = places.map(|(place, _)| self.pixel_of(place)).collect();
        for (colour, width) in [(Rgb888::WHITE, 5), (ROUTE, 3)] {
            for &dot in &dots {
                Circle::with_center(dot, width)
                    .into_styled(PrimitiveStyle::with_fill(colour))
                    .draw(&mut self.canvas)?;
            }
        }
        self.start(self.pixel_of(plan.start))?;
        plan.goal
            .map_or(Ok(()), |goal| self.flag(self.pixel_of(goal)))
    }

    fn start(&mut self, at: Point) -> Result<(), Infallible> {
        let style = PrimitiveStyleBuilder::new()
            .fill_color(Rgb888::WHITE)
            .stroke_color(ROUTE)
            .stroke_width(3);
        Circle::with_center(at, 11)
            .into_styled(style.build())
            .draw(&mut self.canvas)
    }

    fn flag(&mut self, foot: Point) -> Result<(), Infallible> {
        let top = foot - Point::new(0, 18);
        let style = PrimitiveStyleBuilder::new()
            .fill_color(Rgb888::WHITE)
            .stroke_color(Rgb888::BLACK)
            .stroke_width(2)
            .build();
        Line::new(foot, top)
            .into_styled(style)
            .draw(&mut self.canvas)?;
        Triangle::new(top, top + Point::new(14, 5), top + Point::new(0, 10))
            .into_styled(style)
            .draw(&mut self.canvas)
    }

    /// Returns where the next item of the legend starts.
    fn label(&mut self, at: Point, text: &str) -> Result<Point, Infallible> {
        let style = MonoTextStyle::new(&FONT_8X13, Rgb888::BLACK);
        let end = Text::with_baseline(text, at, style, Baseline::Middle).draw(&mut self.canvas)?;
        Ok(Point::new(end.x + 24, at.y))
    }

    fn explain(&mut self) -> Result<(), Infallible> {
        let (easy, limit) = (slopes::degrees(EASY), slopes::steepest_climb_degrees());
        let first_line = Point::new(MARGIN, self.canvas.size.height as i32 - LEGEND + 4);
        let (mut at, gap) = (first_line, Point::new(20, 0));
        let [too_steep, hard, sea] = match self.terrain.land {
            Some(_) => ["too steep for the jeep on its ground", "hard", "water"].map(String::from),
            None => [
                format!("too steep for the jeep: over {limit:.0}°"),
                format!("hard: over {easy:.0}°"),
                "at 0 m".into(),
            ],
        };
        for (colour, text) in [
            (TOO_STEEP, too_steep),
            (HARD, hard),
            (FILLED, "no data, filled in".into()),
            (SEA, sea),
        ] {
            self.canvas.fill_solid(
                &Rectangle::new(at - Point::new(0, 7), Size::new(14, 14)),
                colour,
            )?;
            at = self.label(at + gap, &text)?;
        }
        at = first_line + Point::new(0, 26);
        self.start(at + Point::new(7, 0))?;
        at = self.label(at + gap, "start")?;
        self.flag(at + Point::new(0, 8))?;
        at = self.label(at + gap, "flag")?;

        let power = libm::exp10(libm::log10(LONGEST_BAR * self.grain).floor());
        let mut lengths = [5.0, 2.0, 1.0].into_iter().map(|digit| digit * power);
        let metres = lengths
            .find(|metres| metres / self.grain <= LONGEST_BAR)
            .unwrap_or(power);
        let bar = (metres / self.grain).round() as u32;
        self.canvas.fill_solid(
            &Rectangle::new(at - Point::new(0, 2), Size::new(bar, 4)),
            Rgb888::BLACK,
        )?;
        let length = if metres < 1000.0 {
            format!("{} m", metres as f32)
        } else {
            format!("{} km", (metres / 1000.0) as f32)
        };
        at = self.label(at + Point::new(bar as i32 + 8, 0), &length)?;
        self.label(at, "up is north, -z").map(drop)
    }
}
