//! A small 3D platformer. This file has the window, the keys and the fixed-step loop.

mod game;
mod view;

use game::{Game, Input, STEPS_PER_SECOND};
use minifb::{Key, Window, WindowOptions};
use std::{error::Error, time::Instant};
use truestep::{Clock, Real, Vec3};
use view::{HEIGHT, WIDTH};

fn main() -> Result<(), Box<dyn Error>> {
    let mut window = Window::new("Platformer", WIDTH, HEIGHT, WindowOptions::default())?;
    window.set_target_fps(60);
    let mut pixels = vec![0; WIDTH * HEIGHT];
    let mut game = Game::new()?;
    let mut clock = Clock::new(STEPS_PER_SECOND);
    let mut last_frame = Instant::now();

    while window.is_open() && !window.is_key_down(Key::Escape) {
        let now = Instant::now();
        for _ in 0..clock.advance(now - last_frame) {
            game.step(read_input(&window))?;
        }
        last_frame = now;

        // Debug lines show the last step, so a camera that used `Clock::alpha` would shake.
        view::draw(&game, game.world.body(game.hero)?.position(), &mut pixels)?;
        window.set_title(&title(&game));
        window.update_with_buffer(&pixels, WIDTH, HEIGHT)?;
    }
    Ok(())
}

fn read_input(window: &Window) -> Input {
    let held = |key| Real::from(window.is_key_down(key));
    let right = held(Key::Right) - held(Key::Left);
    let back = held(Key::Down) - held(Key::Up);
    Input {
        heading: Vec3::new(right, Real::ZERO, back),
        jump: window.is_key_down(Key::Space),
    }
}

fn title(game: &Game) -> String {
    let task = match game.coins.len() {
        _ if game.is_won => "you win".to_owned(),
        0 => "go to the green cone".to_owned(),
        count => format!("coins left: {count}"),
    };
    format!("Platformer - {task} - falls: {}", game.falls)
}
