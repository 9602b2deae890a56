use std::time::Duration;

use embedded_graphics::mono_font::{MonoTextStyle, iso_8859_1};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::{Drawable, Point, RgbColor};
use embedded_graphics::text::{Baseline, Text};
use truestep_game::Input;
use truestep_render::glam::{Vec2, Vec3};
use truestep_render::{Bearing, Camera, Hud, Moment, Rates};

use crate::studio::*;

const AMBER: Rgb = [0xff, 0xc0, 0x3a];

fn draw(width: usize, height: usize, edit: impl FnOnce(&mut Hud)) -> Picture {
    let mut hud = Hud::default();
    edit(&mut hud);
    let list = StillLife::looking(Vec3::NEG_Y);
    Picture::blank(width, height).drawn(&list, Some(&hud), 50, |plain, _| plain)
}

/// Whether some part of the picture is white at exactly the dots of this text.
fn reads(
    picture: &Picture,
    text: &str,
    font: &'static embedded_graphics::mono_font::MonoFont,
) -> bool {
    let size = font.character_size;
    let mut stencil = Picture::blank(size.width as usize * text.len(), size.height as usize);
    let style = MonoTextStyle::new(font, Rgb888::WHITE);
    let Ok(_) = Text::with_baseline(text, Point::zero(), style, Baseline::Top).draw(&mut stencil);
    let room = Vec2::new(
        picture.width as f32,
        (picture.pixels.len() / picture.width) as f32,
    );
    picture.iter().any(|(corner, _)| {
        stencil.iter().all(|(at, dot)| {
            let at = corner.floor() + at;
            at.cmplt(room).all() && (picture.at(at) == [255; 3]) == (dot == [255; 3])
        })
    })
}

#[test]
fn the_simulation_and_drawing_rates_are_shown_apart() {
    let picture = draw(960, 540, |hud| hud.rates = Some(Rates::new(59.8, 31.2)));
    assert!(reads(
        &picture,
        "sim 60 Hz  draw 31 fps",
        &iso_8859_1::FONT_7X13
    ));
    assert!(!reads(&picture, "sim 31 Hz", &iso_8859_1::FONT_7X13));
}

#[test]
fn a_small_display_shows_time_speed_distance_and_banner_in_plain_lines() {
    let picture = draw(160, 128, |hud| {
        (hud.clock, hud.speed, hud.banner) = (
            Some(Duration::from_millis(65_500)),
            Some(10.0),
            Some("You won!"),
        );
        hud.flag = Some(Bearing::new(0.0, 141.7));
    });
    for text in ["1:05.5 36 km/h 142 m", "You won!"] {
        assert!(reads(&picture, text, &iso_8859_1::FONT_5X8), "{text}");
    }
}

#[test]
fn keys_and_hints_are_legible() {
    let picture = draw(960, 540, |hud| {
        (hud.keys, hud.hint) = (&[("P", "pause")], Some("R plays again"))
    });
    assert!(reads(&picture, "pause", &iso_8859_1::FONT_7X13));
    assert!(reads(&picture, "R plays again", &iso_8859_1::FONT_10X20));
}

#[test]
fn the_dial_fills_in_proportion_to_speed() {
    let [rest, half, full, beyond] = [0.0, 60.0, 120.0, 400.0].map(|km_h: f32| {
        draw(960, 540, |hud| hud.speed = Some(km_h / 3.6)).count(|colour| colour == AMBER) as f32
    });
    assert!(((half - rest) / (full - rest) - 0.5).abs() < 0.03 && full > 1000.0 && beyond == full);
}

#[test]
fn the_arrow_points_the_way() {
    for angle in [0.0f32, 1.0, -2.0, 3.1] {
        let picture = draw(1920, 1080, |hud| hud.flag = Some(Bearing::new(angle, 50.0)));
        let arrow: Vec<_> = picture
            .iter()
            .filter(|(_, colour)| *colour == AMBER)
            .map(|(at, _)| at)
            .collect();
        let middle = arrow.iter().sum::<Vec2>() / arrow.len() as f32;
        let tip = arrow
            .iter()
            .max_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)))
            .unwrap();
        let way = Vec2::new(angle.sin(), -angle.cos());
        assert!((*tip - middle).normalize().dot(way) > 0.98, "{angle}");
    }
}

#[test]
fn the_hud_reads_the_game() {
    let mut game = meadow([0; 3]);
    fn read(game: &TestGame) -> Hud<'_> {
        let moment = Moment::latest(game);
        Hud::new(&moment, &Camera::new().follow(&moment, 0.0))
    }
    // The flag is 30 m ahead and 16 m to the right.
    let flag = read(&game).flag.unwrap();
    assert!((flag.distance - 34.0).abs() < 0.01 && (flag.angle - 16f32.atan2(30.0)).abs() < 0.001);

    drive(&mut game, Input::new(-127, 0, 0), 60);
    let hud = read(&game);
    assert!(
        hud.speed < Some(-1.0) && hud.clock == Some(Duration::from_secs(1)) && hud.banner.is_none()
    );
}

#[test]
fn the_banner_tells_the_outcome_and_the_clock_stops() {
    use truestep_game::{Goal, LevelDef, jeep::JEEP};

    let flag = |radius| Some(Goal::new(truestep::vec3!(4, 0, 0), radius));
    for (radius, banner, steps) in [
        (truestep::real!(9), "You won!", 1),
        (truestep::real!(1), "You lost", 5),
    ] {
        let mut level = LevelDef::default();
        (level.vehicles, level.rules.goal, level.rules.time_limit) =
            (&[JEEP], flag(radius), Some(5));
        let mut game = start(&level, [0; 3]);
        drive(&mut game, Input::NONE, 9);
        let moment = Moment::latest(&game);
        let hud = Hud::new(&moment, &Camera::new().follow(&moment, 0.0));
        assert_eq!(
            (hud.banner, hud.clock, hud.flag),
            (Some(banner), Some(Duration::from_secs(steps) / 60), None)
        );
    }
}
