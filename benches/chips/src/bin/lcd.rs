//! Measures `lcd`: frames of the `jeep` drive at 160 x 128 in RGB565, with the camera and the HUD.
//!
//! It logs one frame too, which `cargo xtask bench` compares with the host's.

#![no_std]
#![no_main]

use core::convert::Infallible;
use core::hint::black_box;

use bench_chips::{Meter, drive};
use cortex_m::singleton;
use embedded_graphics_core::pixelcolor::Rgb565;
use embedded_graphics_core::prelude::{DrawTarget, IntoStorage, OriginDimensions, Pixel, Size};
use embedded_graphics_core::primitives::Rectangle;
use truestep::StepReport;
use truestep_render::{Camera, Hud, LcdRasterizer, LcdTriangle, Moment, Scene};

const SIZE: Size = Size::new(160, 128);
const TRIANGLES: usize = 800;
const BAND_PIXELS: usize = 160 * 5;

const STEPS_A_FRAME: u64 = 10;
const LOGGED_STEP: u64 = 160;

/// Takes each pixel as a display's data register would, or else logs it.
struct Display {
    is_logged: bool,
}

impl OriginDimensions for Display {
    fn size(&self) -> Size {
        SIZE
    }
}

impl DrawTarget for Display {
    type Color = Rgb565;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb565>>>(&mut self, _: I) -> Result<(), Infallible> {
        defmt::panic!("the rasterizer sends whole bands")
    }

    fn fill_contiguous<I: IntoIterator<Item = Rgb565>>(
        &mut self,
        _: &Rectangle,
        colours: I,
    ) -> Result<(), Infallible> {
        let words = colours.into_iter().map(IntoStorage::into_storage);
        match self.is_logged {
            true => words.for_each(|word| defmt::info!("pixel={=u16}", word)),
            false => words.for_each(|word| _ = black_box(word)),
        }
        Ok(())
    }
}

#[truestep_board::entry]
fn main() -> ! {
    let (replay, mut game) = drive::start();
    let (triangles, rows) = (
        defmt::unwrap!(singleton!(: [LcdTriangle; TRIANGLES] = [LcdTriangle::NONE; TRIANGLES])),
        defmt::unwrap!(singleton!(: [u32; BAND_PIXELS] = [0; BAND_PIXELS])),
    );
    let mut rasterizer = LcdRasterizer::new(triangles, rows);
    let (mut meter, mut camera, mut most) = (Meter::start(), Camera::new(), 0);
    for step in replay.iter() {
        game.step(step.inputs);
        let mut draw = |camera: &mut Camera, is_logged: bool| {
            let moment = Moment::latest(&game);
            let view = camera.follow(&moment, STEPS_A_FRAME as f32 / 60.0);
            let (scene, hud) = (Scene::new(&moment, view), Hud::new(&moment, &view));
            let needed = rasterizer.draw(&scene, Some(&hud), &mut Display { is_logged });
            most = most.max(needed.unwrap_or(usize::MAX));
            StepReport::default()
        };
        if game.steps() % STEPS_A_FRAME == 0 {
            meter.step(|| draw(&mut camera, false));
        }
        if game.steps() == LOGGED_STEP {
            draw(&mut Camera::new(), true);
        }
    }
    // A frame that left triangles out would be cheaper than an honest one.
    defmt::assert!(
        most <= TRIANGLES,
        "a frame needs room for {=usize} triangles",
        most
    );
    defmt::info!(
        "The fullest frame of `lcd` has {=usize} triangles. Its RAM leaves out the world of `jeep`.",
        most
    );
    meter.finish(0)
}
