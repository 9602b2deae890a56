use truestep::{BodyDef, Quat, Real, Shape, real, vec3};
use truestep_game::jeep::JEEP;
use truestep_game::{Input, LevelDef};
use truestep_render::glam::{Vec2, Vec3};
use truestep_render::{Camera, Moment, View};

use crate::studio::*;

fn settled(game: &TestGame) -> View {
    Camera::new().follow(&Moment::latest(game), 0.0)
}

fn is_on_screen(view: &View, point: Vec3) -> bool {
    let at = project(view, point);
    let screen = Vec2::new(WIDTH as f32, HEIGHT as f32);
    point.dot(view.forward()) > 0.0 && at.cmpgt(Vec2::ZERO).all() && at.cmplt(screen).all()
}

#[test]
fn the_camera_stays_behind_the_jeep_through_whole_circles_without_a_jerk() {
    let ground = [BodyDef::fixed(Shape::plane())];
    let mut level = LevelDef::default();
    (level.bodies, level.vehicles) = (&ground, &[JEEP]);
    let (mut game, mut camera) = (start(&level, [0; 3]), Camera::new());
    let (mut last, mut turned) = (settled(&game), 0.0);
    for _ in 0..900 {
        game.step(Input::new(30, 0, 127));
        let view = camera.follow(&Moment::latest(&game), 1.0 / 60.0);
        let chassis = game.world().vehicles().next().unwrap().chassis();
        let nose = view.relative(view.eye + chassis.rotation().rotate(truestep::Vec3::X));
        assert!(
            view.bearing(nose).abs() < 0.7
                && is_on_screen(&view, view.relative(chassis.position()))
        );
        let turn = last.bearing(view.forward());
        assert!(turn.abs() < 0.05);
        (last, turned) = (view, turned + turn);
    }
    assert!(turned > std::f32::consts::TAU, "{turned}");
}

#[test]
fn the_camera_rises_over_a_hill_or_a_ridge_behind_the_jeep() {
    let hill: fn(f32, f32) -> f32 = |x, _| (-2.5 - x).max(0.0) * 1.5;
    let ridge: fn(f32, f32) -> f32 = |x, _| (5.0 - 4.0 * (x + 4.0).abs()).max(0.0);
    for height in [hill, ridge] {
        let (terrain, samples) = field(31, 31, height);
        let mut level = LevelDef::default();
        level.terrain = Some((terrain, &samples));
        level.vehicles = &[JEEP];
        let view = settled(&start(&level, [0; 3]));
        let eye = -view.relative(truestep::Vec3::ZERO);
        for share in [0.5, 0.6, 0.7, 0.8, 0.9, 1.0] {
            let point = (Vec3::Y * 2.0).lerp(eye, share);
            assert!(point.y > height(point.x, point.z), "{point} is underground");
        }
    }
}

#[test]
fn the_camera_stays_out_of_a_tilted_plane_and_a_static_box() {
    let eye_height = |ground: BodyDef| {
        let mut level = LevelDef::default();
        (level.bodies, level.vehicles) = (std::slice::from_ref(&ground), &[JEEP]);
        let eye = settled(&start(&level, [0; 3])).eye;
        (eye.x, eye.y)
    };
    let tilt = Quat::from_axis_angle(vec3!(0, 0, -1), truestep::math::PI / 4).unwrap();
    let (x, y) = eye_height(BodyDef::fixed(Shape::plane()).rotated(tilt));
    assert!(y > -x && x < Real::ZERO);
    let (_, y) = eye_height(BodyDef::fixed(Shape::cuboid(vec3!(6, 10, 6))).at(vec3!(-6, 0, 0)));
    assert!(y > real!(5));
}

#[test]
fn with_no_vehicle_the_moving_bodies_stay_in_view_and_the_floor_is_not_framed() {
    let ball = BodyDef::dynamic(Shape::sphere(real!(0.5)));
    let bodies = [
        BodyDef::fixed(Shape::cuboid(vec3!(2000, 1, 2000))).at(vec3!(0, -0.5, 0)),
        ball.at(vec3!(100, 1, 40)).velocity(vec3!(12, 9, 0)),
        ball.at(vec3!(96, 8, 41)),
    ];
    let mut level = LevelDef::default();
    level.bodies = &bodies;
    let (mut game, mut camera) = (start(&level, [0; 3]), Camera::new());
    assert!(settled(&game).relative(vec3!(98, 4, 40)).length() < 20.0);
    for _ in 0..240 {
        game.step(Input::NONE);
        let view = camera.follow(&Moment::latest(&game), 1.0 / 60.0);
        assert!(
            game.world()
                .bodies()
                .skip(1)
                .all(|body| is_on_screen(&view, view.relative(body.position())))
        );
    }
}

#[test]
fn an_empty_level_shows_the_sky() {
    let picture = photograph(&start(&LevelDef::default(), [0; 3]), HEIGHT);
    assert!(picture.count(|[_, _, blue]| blue > 190) > WIDTH * HEIGHT * 9 / 10);
}
