use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::{DrawTargetExt, Point, Size};
use embedded_graphics::primitives::Rectangle;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use truestep_render::glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use truestep_render::{DrawError, Model, Part, Rasterizer};

use crate::studio::*;

#[test]
fn a_wall_covers_the_pixels_that_a_pinhole_camera_says() {
    let list = StillLife::looking(Vec3::X).with(
        Model::Cube,
        vec3(10.5, 1.0, 0.5),
        vec3(1.0, 3.0, 4.0),
        RED,
    );
    let low = project(&list.view, vec3(10.0, 2.5, -1.5));
    let high = project(&list.view, vec3(10.0, -0.5, 2.5));
    for (at, colour) in Picture::plain(&list).iter() {
        assert_eq!(
            is_red(colour),
            at.cmpgt(low).all() && at.cmplt(high).all(),
            "at {at}"
        );
    }
}

#[test]
fn the_nearer_surface_hides_the_farther_in_either_order_even_a_centimetre_apart_at_a_kilometre() {
    let mut list = StillLife::looking(Vec3::X)
        .with(
            Model::Cube,
            vec3(1000.0, 0.0, 0.0),
            vec3(1.0, 200.0, 200.0),
            RED,
        )
        .with(
            Model::Cube,
            vec3(1000.01, 0.0, 0.0),
            vec3(1.0, 400.0, 400.0),
            GREEN,
        );
    let picture = Picture::plain(&list);
    let side = 200.0 * focal_length(&list.view) / 1000.0;
    assert!(((picture.count(is_red) as f32).sqrt() - side).abs() < 1.0);
    list.parts.reverse();
    assert!(Picture::plain(&list) == picture);
}

#[test]
fn a_ball_half_sunk_in_a_wall_shows_only_its_cap() {
    let list = StillLife::looking(Vec3::X)
        .with(
            Model::Cube,
            vec3(5.5, 0.0, 0.0),
            vec3(1.0, 50.0, 50.0),
            GREEN,
        )
        .with(Model::Ball, vec3(5.8, 0.0, 0.0), Vec3::ONE, RED);
    let area = Picture::plain(&list).count(|colour| !is_green(colour)) as f32;
    // A unit sphere cut 0.8 from its centre leaves a circle of radius 0.6.
    let radius = 0.6 * focal_length(&list.view) / 5.0;
    assert!(((area / std::f32::consts::PI).sqrt() - radius).abs() < 1.0);
}

#[test]
fn a_shadow_falls_where_the_sun_throws_it() {
    let floor = |mut list: StillLife| {
        list.setting.sun = vec3(0.48, 0.64, 0.6);
        list.with(Model::Square, Vec3::Y * -10.0, Vec3::splat(500.0), GREEN)
    };
    let ball = vec3(2.0, -7.0, 2.0);
    let bare = floor(StillLife::looking(Vec3::NEG_Y));
    let list = floor(StillLife::looking(Vec3::NEG_Y)).with(Model::Ball, ball, Vec3::ONE, RED);
    let (lit, picture) = (
        Picture::rich(&bare, None, HEIGHT),
        Picture::rich(&list, None, HEIGHT),
    );
    let mut shaded = 0;
    for (at, colour) in picture.iter().filter(|(_, colour)| is_green(*colour)) {
        let to_ball = ball - ray(&list.view, at) * 10.0;
        match to_ball.reject_from(list.setting.sun).length() {
            ..0.85 => {
                assert!(colour[1] < lit.at(at)[1] * 7 / 10, "lit at {at}");
                shaded += 1;
            }
            1.15.. => assert_eq!(colour, lit.at(at), "shaded at {at}"),
            _ => {}
        }
    }
    assert!(shaded > 500, "{shaded}");
}

#[test]
fn a_ball_is_brighter_towards_the_sun() {
    let mut list =
        StillLife::looking(Vec3::X).with(Model::Ball, Vec3::X * 4.0, Vec3::ONE, Vec3::splat(0.9));
    for side in [1.0, -1.0] {
        list.setting.sun = Vec3::Z * side;
        let picture = Picture::rich(&list, None, HEIGHT);
        let red = |z: f32| picture.at(project(&list.view, vec3(3.4, 0.05, z)))[0];
        assert!(red(0.75 * side) > red(-0.75 * side) + 50);
    }
}

#[test]
fn haze_thickens_with_distance_until_it_hides_everything() {
    let green_at = |distance: f32| {
        let mut list = StillLife::looking(Vec3::X).with(
            Model::Cube,
            Vec3::X * distance,
            vec3(1.0, 900.0, 900.0),
            RED,
        );
        list.setting.visibility = 200.0;
        Picture::plain(&list).pixels[0][1]
    };
    let greens = [2.0, 50.0, 120.0, 201.0, 300.0].map(green_at);
    assert!(
        greens[0] < 5 && greens[..4].is_sorted_by(|a, b| a < b),
        "{greens:?}"
    );
    assert_eq!(greens[3], greens[4]);
}

#[test]
fn smoothing_brings_a_sloping_edge_close_to_its_true_coverage() {
    for tilt in [0.1f32, -0.2, 1.45] {
        let turn = Quat::from_rotation_x(tilt);
        let mut list = StillLife::looking(Vec3::X).with(
            Model::Cube,
            Vec3::X * 30.0,
            vec3(1.0, 99.0, 99.0),
            GREEN,
        );
        let place = Affine3A::from_rotation_translation(turn, turn * vec3(10.5, -20.0, 0.0));
        list.parts
            .push(Part::new(Model::Cube, place, vec3(1.0, 40.0, 40.0), RED));
        let error = |picture: Picture| {
            let full = picture.pixels.iter().map(|colour| colour[0]).max().unwrap() as f32;
            let errors = picture.iter().map(|(at, colour)| {
                let above = ray(&list.view, at).dot(turn * Vec3::Y) * focal_length(&list.view);
                (colour[0] as f32 / full - (0.5 - above).clamp(0.0, 1.0)).abs()
            });
            errors.sum::<f32>()
        };
        let smooth = Picture::blank(WIDTH, HEIGHT)
            .drawn(&list, None, HEIGHT, |plain, _| plain.with_smooth_edges());
        let (before, after) = (error(Picture::plain(&list)), error(smooth));
        assert!(after < before / 3.0, "tilt {tilt}: {before} to {after}");
    }
}

#[test]
fn bands_of_any_height_give_the_same_picture() {
    let game = meadow([0; 3]);
    let whole = photograph(&game, HEIGHT);
    for rows in [1, 7, 64, 2 * HEIGHT] {
        assert_eq!(
            photograph(&game, rows).differences(&whole),
            [],
            "{rows} rows"
        );
    }
}

#[test]
fn an_rgb565_window_of_a_display_is_filled_and_the_rest_left_alone() {
    let list =
        StillLife::looking(Vec3::X).with(Model::Cube, Vec3::X * 2.0, vec3(1.0, 9.0, 9.0), RED);
    let mut display = Picture::blank(40, 40);
    let area = Rectangle::new(Point::new(5, 8), Size::new(20, 10));
    let mut window = display.clipped(&area);
    let (mut colours, mut depths) = ([0; 64], [0.0; 64]);
    let drawn = Rasterizer::new(&mut colours, &mut depths).draw(
        &list,
        None,
        &mut window.color_converted::<Rgb565>(),
    );
    assert_eq!(drawn, Ok(()));
    for (at, colour) in display.iter() {
        let is_inside = area.contains(Point::new(at.x as i32, at.y as i32));
        assert!(
            if is_inside {
                is_red(colour)
            } else {
                colour == [-1; 3]
            },
            "at {at}"
        );
    }
}

#[test]
fn a_wall_fills_buffers_that_end_within_a_block_of_pixels() {
    let list =
        StillLife::looking(Vec3::X).with(Model::Cube, Vec3::X * 2.0, vec3(1.0, 60.0, 60.0), RED);
    for width in 1..=17 {
        let mut display = Picture::blank(width, 3);
        let (mut colours, mut depths) = (vec![0; width], vec![0.0; width]);
        let drawn = Rasterizer::new(&mut colours, &mut depths).draw(&list, None, &mut display);
        assert_eq!(drawn, Ok(()));
        assert!(display.iter().all(|(_, colour)| is_red(colour)), "{width}");
    }
}

#[test]
fn buffers_shorter_than_a_row_and_huge_targets_are_refused() {
    let (mut colours, mut depths) = ([0; 100], [0.0; 31]);
    let mut rasterizer = Rasterizer::new(&mut colours, &mut depths);
    let mut draw = |width, height| {
        rasterizer.draw(
            &StillLife::looking(Vec3::X),
            None,
            &mut Picture::blank(width, height),
        )
    };
    assert_eq!(
        draw(32, 2),
        Err(DrawError::BufferTooSmall {
            pixels: 31,
            needed: 32
        })
    );
    assert_eq!(
        draw(1, 20_000),
        Err(DrawError::TargetTooLarge {
            size: [1, 20_000],
            max_side: 16_384
        })
    );
    assert_eq!(
        [draw(31, 2), draw(1, 1), draw(5, 0), draw(0, 0)],
        [Ok(()); 4]
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(96)
    })]

    #[test]
    fn a_floor_that_passes_behind_the_eye_has_no_holes_and_ends_at_the_horizon(
        heading in 0.0f32..6.3,
        pitch in -1.5f32..0.4,
        height in 0.05f32..3.0,
    ) {
        let direction = vec3(heading.cos() * pitch.cos(), pitch.sin(), heading.sin() * pitch.cos());
        let crate_top = Model::Crate { border: Vec3::splat(0.4999) };
        let list = StillLife::looking(direction).with(crate_top, vec3(0.3, -height - 0.5, 0.2), vec3(4000.0, 1.0, 4000.0), GREEN);
        for (at, colour) in Picture::plain(&list).iter() {
            let rise = ray(&list.view, at).y * focal_length(&list.view);
            prop_assert!(rise.abs() < 1.0 || is_green(colour) == (rise < 0.0), "at {at}");
        }
    }

    #[test]
    fn any_part_anywhere_is_drawn_without_a_panic_into_every_pixel(
        model in prop::sample::select(&[Model::Cube, Model::Ball, Model::Wheel, Model::JeepBody][..]),
        at in prop::array::uniform3(-1.0f32..1.0),
        powers in prop::array::uniform4(-3.0f32..7.0),
        size in (1usize..70, 1usize..40),
    ) {
        let [distance, x, y, z] = powers.map(|power| 10f32.powf(power));
        let list = StillLife::looking(Vec3::X).with(model, Vec3::from(at) * distance, vec3(x, y, z), RED);
        let picture = Picture::blank(size.0, size.1).drawn(&list, None, 9, |plain, map| {
            plain.with_shadows(map).with_textures().with_smooth_edges()
        });
        prop_assert_eq!(picture.count(|colour| colour == [-1; 3]), 0);
    }
}

#[test]
fn the_sky_is_blue_overhead_and_pale_at_the_horizon() {
    let picture = Picture::plain(&StillLife::looking(Vec3::X));
    let [top, horizon] = [0.0, 78.0].map(|row| picture.at(Vec2::new(20.0, row)));
    assert!(
        top[2] > top[0] + 80 && horizon[0] > top[0] + 80,
        "{top:?} {horizon:?}"
    );
}
