//! `minnesota` on a Raspberry Pi Pico with Waveshare's Pico-LCD-1.14: an ST7789 of 240 x 135, a joystick and two keys.
//!
//! **It builds, and has not been run on hardware.**
//!
//! | GPIO | |
//! | --- | --- |
//! | 8, 9, 10, 11, 12, 13 | the display's DC, CS, clock, data, reset and backlight |
//! | 16, 20, 3 | the joystick: left, right, and pressed to restart |
//! | 15, 17 | key A accelerates, and key B brakes and reverses |

#![no_std]
#![no_main]

use core::time::Duration;

use cortex_m::singleton;
use embedded_hal::digital::{InputPin, PinState};
use embedded_hal_bus::spi::ExclusiveDevice;
use mipidsi::options::{ColorInversion, Orientation, Rotation};
use panic_halt as _;
use rp2040_hal::fugit::RateExtU32;
use rp2040_hal::{self as hal, Clock as _, gpio, pac};
use truestep::Clock;
use truestep_game::{Game, Input};
use truestep_levels::MINNESOTA;
use truestep_render::{Camera, Hud, LcdRasterizer, LcdTriangle, Moment, Scene};

#[allow(
    unsafe_code,
    reason = "start-up code: the boot ROM looks for it in its own section"
)]
#[unsafe(link_section = ".boot2")]
#[used]
static BOOT2: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

const CRYSTAL_HZ: u32 = 12_000_000;
const WORLD_WORDS: usize = 96 * 1024 / 8;
const TRIANGLES: usize = 1500;
const BAND_PIXELS: usize = 240 * 27;

/// After a slow frame the game runs at most this many steps, and so slows down instead.
const MOST_STEPS_A_FRAME: u32 = 8;
/// How far the wheel turns in a step, of 127.
const STEER_RATE: i8 = 8;
/// How far the joystick turns it at the most, likewise.
const STEER_LOCK: i8 = 96;

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut chip = pac::Peripherals::take().unwrap();
    let (mut watchdog, resets) = (hal::Watchdog::new(chip.WATCHDOG), &mut chip.RESETS);
    let clocks = hal::clocks::init_clocks_and_plls(
        CRYSTAL_HZ,
        chip.XOSC,
        chip.CLOCKS,
        chip.PLL_SYS,
        chip.PLL_USB,
        resets,
        &mut watchdog,
    )
    .unwrap();
    let mut timer = hal::Timer::new(chip.TIMER, resets, &clocks);
    let pins = gpio::Pins::new(
        chip.IO_BANK0,
        chip.PADS_BANK0,
        hal::Sio::new(chip.SIO).gpio_bank0,
        resets,
    );

    let wires = (
        pins.gpio11.into_function::<gpio::FunctionSpi>(),
        pins.gpio10.into_function::<gpio::FunctionSpi>(),
    );
    let bus = hal::Spi::<_, _, _, 8>::new(chip.SPI1, wires);
    let bus = bus.init(
        resets,
        clocks.peripheral_clock.freq(),
        62_500.kHz(),
        embedded_hal::spi::MODE_0,
    );
    let device = ExclusiveDevice::new_no_delay(bus, pins.gpio9.into_push_pull_output()).unwrap();
    let mut outgoing = [0; 480];
    let link = mipidsi::interface::SpiInterface::new(
        device,
        pins.gpio8.into_push_pull_output(),
        &mut outgoing,
    );
    let mut display = mipidsi::Builder::new(mipidsi::models::ST7789, link)
        .reset_pin(pins.gpio12.into_push_pull_output())
        .display_size(135, 240)
        .display_offset(52, 40)
        .orientation(Orientation::new().rotate(Rotation::Deg90))
        .invert_colors(ColorInversion::Inverted)
        .init(&mut timer)
        .unwrap();
    let _backlight = pins.gpio13.into_push_pull_output_in_state(PinState::High);
    let mut keys = [
        pins.gpio16.into_pull_up_input().into_dyn_pin(),
        pins.gpio20.into_pull_up_input().into_dyn_pin(),
        pins.gpio15.into_pull_up_input().into_dyn_pin(),
        pins.gpio17.into_pull_up_input().into_dyn_pin(),
        pins.gpio3.into_pull_up_input().into_dyn_pin(),
    ];

    let memory = singleton!(: [u64; WORLD_WORDS] = [0; WORLD_WORDS]).unwrap();
    let triangles =
        singleton!(: [LcdTriangle; TRIANGLES] = [LcdTriangle::NONE; TRIANGLES]).unwrap();
    let mut rasterizer = LcdRasterizer::new(
        triangles,
        singleton!(: [u32; BAND_PIXELS] = [0; BAND_PIXELS]).unwrap(),
    );
    let capacity = MINNESOTA.level().capacity();
    loop {
        let mut game =
            Game::new(MINNESOTA.baked, capacity, &mut memory[..capacity.words()]).unwrap();
        let mut clock = Clock::new(game.rate()).max_catch_up(MOST_STEPS_A_FRAME);
        let (mut camera, mut last, mut steer) = (Camera::new(), timer.get_counter(), 0_i8);
        loop {
            let [left, right, gas, back, restart] =
                keys.each_mut().map(|key| key.is_low() == Ok(true));
            if restart {
                break;
            }
            let now = timer.get_counter();
            let steps = clock.advance(Duration::from_micros((now - last).to_micros()));
            last = now;
            for _ in 0..steps {
                let wanted = STEER_LOCK * (i8::from(right) - i8::from(left));
                steer += wanted.saturating_sub(steer).clamp(-STEER_RATE, STEER_RATE);
                game.step(Input::new(
                    i8::MAX * (i8::from(gas) - i8::from(back)),
                    0,
                    steer,
                ));
            }
            let moment = Moment::latest(&game);
            let view = camera.follow(&moment, steps as f32 / game.rate() as f32);
            let hud = Hud::new(&moment, &view);
            rasterizer
                .draw(&Scene::new(&moment, view), Some(&hud), &mut display)
                .unwrap();
        }
    }
}
