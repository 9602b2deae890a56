//! The integer rasterizer, against the other.

use embedded_graphics::draw_target::DrawTargetExt;
use truestep_game::Input;
use truestep_render::glam::Vec3;
use truestep_render::{Camera, DrawList, Hud, LcdRasterizer, LcdTriangle, Model, Moment, Scene};

use crate::studio::*;

fn draw(list: &dyn DrawList, hud: Option<&Hud>, room: usize, band_rows: usize) -> (Picture, usize) {
    let (mut triangles, mut pixels) = (
        vec![LcdTriangle::NONE; room],
        vec![u32::MAX; WIDTH * band_rows],
    );
    let mut picture = Picture::blank(WIDTH, HEIGHT);
    let needed = LcdRasterizer::new(&mut triangles, &mut pixels).draw(
        list,
        hud,
        &mut picture.color_converted(),
    );
    (picture, needed.unwrap())
}

#[test]
fn a_floor_through_the_near_plane_and_a_sunken_box_cover_the_other_rasterizers_pixels() {
    let list = StillLife::looking(Vec3::new(1.0, -0.3, 0.2))
        .with(Model::Square, Vec3::Y * -0.5, Vec3::splat(3000.0), GREEN)
        .with(Model::Cube, Vec3::new(3.0, -0.5, 0.0), Vec3::ONE, RED);
    let (own, other) = (draw(&list, None, 100, 7).0, Picture::plain(&list));
    for test in [is_red, is_green] {
        let unlike = own
            .pixels
            .iter()
            .zip(&other.pixels)
            .filter(|(a, b)| test(**a) != test(**b))
            .count();
        assert!(other.count(test) > 1000 && unlike < 260, "{unlike}");
    }
}

#[test]
fn a_drive_looks_alike_in_any_bands_with_no_crack_in_the_ground() {
    let mut game = meadow([0; 3]);
    for _ in 0..8 {
        drive(&mut game, Input::new(100, 0, 50), 25);
        let moment = Moment::latest(&game);
        let view = Camera::new().follow(&moment, 0.0);
        let (scene, hud) = (Scene::new(&moment, view), Hud::new(&moment, &view));
        let (own, other) = (draw(&scene, None, 3000, HEIGHT).0, Picture::plain(&scene));
        let gap = |(a, b): (&Rgb, &Rgb)| (0..3).map(|i| (a[i] - b[i]).abs()).sum::<i32>();
        let mean = own.pixels.iter().zip(&other.pixels).map(gap).sum::<i32>()
            / (3 * WIDTH * HEIGHT) as i32;
        assert!(mean < 14, "{mean}");
        let haze = draw(&StillLife::looking(-Vec3::Y), None, 0, 1).0.pixels[WIDTH * (HEIGHT - 1)];
        assert!(
            own.pixels[WIDTH * HEIGHT / 2..]
                .iter()
                .all(|&pixel| pixel != haze)
        );
        assert!(draw(&scene, Some(&hud), 3000, 3).0 == draw(&scene, Some(&hud), 3000, HEIGHT).0);
    }
}

#[test]
fn with_too_little_room_it_keeps_the_jeep_and_says_what_it_needs() {
    let game = meadow([0; 3]);
    let moment = Moment::latest(&game);
    let scene = Scene::new(&moment, Camera::new().follow(&moment, 0.0));
    let (whole, needed) = draw(&scene, None, 3000, 8);
    let (short, still_needed) = draw(&scene, None, needed - 100, 8);
    assert_eq!(
        (still_needed, short.count(is_red) >= whole.count(is_red)),
        (needed, true)
    );
    assert!(short != whole && draw(&scene, None, needed, 8).0 == whole);
}
