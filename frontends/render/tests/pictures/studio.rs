//! What the tests draw with, and on.

use std::convert::Infallible;

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::{DrawTarget, OriginDimensions, Pixel, RgbColor, Size};
use truestep::{BodyDef, Real, Shape, real, vec3};
use truestep_game::art::Finish;
use truestep_game::jeep::JEEP;
use truestep_game::{Game, Goal, Input, Level, LevelDef, TerrainDef};
use truestep_render::glam::{Affine3A, Vec2, Vec3};
use truestep_render::{Camera, Colour, DrawList, Effects, Hud, Item, Model, Moment, Part};
use truestep_render::{Rasterizer, Scene, Setting, Solid, View};

pub const WIDTH: usize = 240;
pub const HEIGHT: usize = 160;

pub const RED: Colour = Vec3::new(0.7, 0.0, 0.0);
pub const GREEN: Colour = Vec3::new(0.0, 0.7, 0.0);

pub type Rgb = [i32; 3];

pub fn is_red([red, green, blue]: Rgb) -> bool {
    red > 2 * green && red > 2 * blue
}

pub fn is_green([red, green, blue]: Rgb) -> bool {
    green > 2 * red && green > 2 * blue
}

#[derive(Clone, PartialEq)]
pub struct Picture {
    pub width: usize,
    pub pixels: Vec<Rgb>,
}

impl Picture {
    pub fn blank(width: usize, height: usize) -> Self {
        let pixels = vec![[-1; 3]; width * height];
        Self { width, pixels }
    }

    /// With no effect.
    pub fn plain(list: &dyn DrawList) -> Self {
        Self::blank(WIDTH, HEIGHT).drawn(list, None, HEIGHT, |plain, _| plain)
    }

    /// With every effect that does not depend on the bands.
    pub fn rich(list: &dyn DrawList, hud: Option<&Hud>, band_rows: usize) -> Self {
        Self::blank(WIDTH, HEIGHT).drawn(list, hud, band_rows, |plain, map| {
            plain.with_shadows(map).with_textures()
        })
    }

    pub fn drawn(
        mut self,
        list: &dyn DrawList,
        hud: Option<&Hud>,
        band_rows: usize,
        effects: impl for<'a> Fn(Rasterizer<'a>, &'a mut [f32]) -> Rasterizer<'a>,
    ) -> Self {
        // Filled with rubbish, which must not show.
        let mut colours = vec![0xdead_beef; self.width * band_rows];
        let (mut depths, mut map) = (vec![f32::NAN; colours.len()], vec![-1.0; 128 * 128]);
        let mut rasterizer = effects(Rasterizer::new(&mut colours, &mut depths), &mut map);
        rasterizer.draw(list, hud, &mut self).unwrap();
        self
    }

    pub fn at(&self, pixel: Vec2) -> Rgb {
        self.pixels[pixel.y as usize * self.width + pixel.x as usize]
    }

    /// The centre of each pixel, with its colour.
    pub fn iter(&self) -> impl Iterator<Item = (Vec2, Rgb)> {
        let centre = |index: usize| {
            Vec2::new((index % self.width) as f32, (index / self.width) as f32) + 0.5
        };
        self.pixels
            .iter()
            .enumerate()
            .map(move |(index, &colour)| (centre(index), colour))
    }

    pub fn count(&self, test: impl Fn(Rgb) -> bool) -> usize {
        self.pixels.iter().filter(|&&colour| test(colour)).count()
    }

    /// The centres of the pixels that differ.
    pub fn differences(&self, other: &Self) -> Vec<Vec2> {
        let pairs = self.iter().zip(&other.pixels);
        pairs
            .filter(|((_, a), b)| a != *b)
            .map(|((at, _), _)| at)
            .collect()
    }
}

impl OriginDimensions for Picture {
    fn size(&self) -> Size {
        Size::new(
            self.width as u32,
            (self.pixels.len() / self.width.max(1)) as u32,
        )
    }
}

impl DrawTarget for Picture {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(at, colour) in pixels {
            let rgb = [colour.r(), colour.g(), colour.b()];
            self.pixels[at.y as usize * self.width + at.x as usize] = rgb.map(i32::from);
        }
        Ok(())
    }
}

/// A pinhole camera, worked out apart from the rasterizer's.
pub fn focal_length(view: &View) -> f32 {
    HEIGHT as f32 / 2.0 / (view.field_of_view / 2.0).tan()
}

const CENTRE: Vec2 = Vec2::new(WIDTH as f32 / 2.0, HEIGHT as f32 / 2.0);

pub fn project(view: &View, point: Vec3) -> Vec2 {
    let across = Vec2::new(point.dot(view.right()), -point.dot(view.up()));
    CENTRE + across * focal_length(view) / point.dot(view.forward())
}

pub fn ray(view: &View, pixel: Vec2) -> Vec3 {
    let across = (pixel - CENTRE) / focal_length(view);
    view.forward() + view.right() * across.x - view.up() * across.y
}

/// A draw list made by hand, about an eye at the origin. Each part is a solid.
pub struct StillLife {
    pub view: View,
    pub setting: Setting,
    pub parts: Vec<Part<'static>>,
}

impl StillLife {
    pub fn looking(direction: Vec3) -> Self {
        let mut setting = Setting::default();
        setting.visibility = 1e9;
        Self {
            view: View::new(truestep::Vec3::ZERO, direction),
            setting,
            parts: Vec::new(),
        }
    }

    pub fn with(mut self, model: Model<'static>, at: Vec3, scale: Vec3, colour: Colour) -> Self {
        self.parts.push(Part::new(
            model,
            Affine3A::from_translation(at),
            scale,
            colour,
        ));
        self
    }
}

impl DrawList for StillLife {
    fn view(&self) -> View {
        self.view
    }

    fn setting(&self) -> Setting {
        self.setting
    }

    fn for_each(&self, visit: &mut dyn FnMut(&Item<'_>)) {
        for part in &self.parts {
            let radius = part.transform.transform_vector3(Vec3::ONE).length();
            let centre = part.transform.translation.into();
            visit(&Item::Solid(Solid::new(
                std::slice::from_ref(part),
                centre,
                radius,
            )));
        }
    }
}

pub type TestGame = Game<Vec<u64>, Vec<u8>>;

pub fn start(level: &LevelDef, offset: [i32; 3]) -> TestGame {
    let baked = level.write(Vec::new());
    let capacity = Level::parse(&baked).unwrap().host_capacity();
    Game::moved_by(baked, capacity, vec![0; capacity.words()], offset).unwrap()
}

pub fn drive(game: &mut TestGame, input: Input, steps: usize) {
    for _ in 0..steps {
        game.step(input);
    }
}

/// A field of 1 m cells from 0 to 20 m high, with `height` given x and z.
pub fn field(columns: u32, rows: u32, height: impl Fn(f32, f32) -> f32) -> (TerrainDef, Vec<u8>) {
    let mut def = TerrainDef::new(columns, rows);
    def.heights = [Real::ZERO, real!(20)];
    let metres = |index: u32, count: u32| index as f32 - (count - 1) as f32 / 2.0;
    let sample = |index: u32| {
        height(
            metres(index % columns, columns),
            metres(index / columns, rows),
        )
    };
    let samples = (0..columns * rows).map(|index| (sample(index) / 20.0 * 65535.0) as u16);
    (def, samples.flat_map(u16::to_le_bytes).collect())
}

/// The jeep on rolling ground, with a ball, a box and the flag ahead.
pub fn meadow(offset: [i32; 3]) -> TestGame {
    let (terrain, samples) = field(129, 97, |x, z| {
        (1.0 - (x / 9.0).cos() * (z / 7.0).cos()) * 0.8
    });
    let bodies = [
        BodyDef::dynamic(Shape::sphere(real!(1))).at(vec3!(14, 3, -4)),
        BodyDef::dynamic(Shape::cuboid(vec3!(1, 1, 2))).at(vec3!(16, 3, 5)),
    ];
    let mut level = LevelDef::default();
    level.terrain = Some((terrain, &samples));
    level.bodies = &bodies;
    level.vehicles = &[JEEP];
    level.rules.goal = Some(Goal::new(vec3!(30, 0, 16), real!(3)));
    start(&level, offset)
}

/// The game through its own camera, with its HUD.
pub fn photograph(game: &TestGame, band_rows: usize) -> Picture {
    let moment = Moment::latest(game);
    let view = Camera::new().follow(&moment, 0.0);
    Picture::rich(
        &Scene::new(&moment, view),
        Some(&Hud::new(&moment, &view)),
        band_rows,
    )
}

pub fn shoot(game: &TestGame, view: View, effects: &Effects, is_debug: bool) -> Picture {
    let moment = Moment::latest(game);
    let scene = Scene::new(&moment, view)
        .with_effects(effects)
        .with_debug_view(is_debug);
    let (mut colours, mut depths) = (vec![0; WIDTH * 40], vec![0.0; WIDTH * 40]);
    let (mut mirrored, mut its_depths) =
        (vec![0; WIDTH * HEIGHT / 4], vec![0.0; WIDTH * HEIGHT / 4]);
    let mut picture = Picture::blank(WIDTH, HEIGHT);
    Rasterizer::new(&mut colours, &mut depths)
        .with_mirror(&mut mirrored, &mut its_depths)
        .draw(&scene, None, &mut picture)
        .unwrap();
    picture
}

pub fn watch(game: &mut TestGame, effects: &mut Effects, input: Input, steps: u32) {
    for _ in 0..steps {
        game.step(input);
        effects.observe(game);
    }
}

pub fn pixel_of(view: &View, point: [f32; 3]) -> Vec2 {
    project(
        view,
        Vec3::from(point) + view.relative(truestep::Vec3::ZERO),
    )
}

/// The jeep on flat terrain that keeps tracks so well, in 255ths.
pub fn on_sand(tracks: u8, offset: [i32; 3]) -> TestGame {
    let ((terrain, samples), mut level) = (field(65, 65, |_, _| 0.0), LevelDef::default());
    let mut finishes = [Finish::default()];
    (finishes[0].colour, finishes[0].ground.tracks) = (Some([220, 200, 140]), Some(tracks));
    (level.terrain, level.vehicles, level.art.finishes) =
        (Some((terrain, &samples[..])), &[JEEP], &finishes);
    start(&level, offset)
}
