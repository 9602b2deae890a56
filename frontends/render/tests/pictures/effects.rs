//! Fog, ice, fire, weather and the debug view.

use truestep::{Blast, BodyDef, Shape, real, vec3};
use truestep_game::art::{Prop, Trim};
use truestep_game::{Action, Input, LevelDef, Schedule, Timed};
use truestep_render::glam::Vec3;
use truestep_render::{Camera, DrawList, Effects, Model, Moment, Scene, View, Viewpoint};

use crate::studio::*;

fn still(level: &LevelDef, view: View) -> Picture {
    shoot(&start(level, [0; 3]), view, &Effects::default(), false)
}

#[test]
fn fog_lets_through_e_to_the_minus_rho_d_squared_in_the_middle_and_at_the_edge() {
    for (metres, aside) in [(10.0, 0.0), (30.0, 0.0), (30.0, 20.0), (70.0, 0.0)] {
        let mut wall = StillLife::looking(Vec3::X).with(
            Model::Cube,
            Vec3::X * (metres + 0.5),
            Vec3::new(1.0, 200.0, 200.0),
            Vec3::ZERO,
        );
        wall.setting.fog = 0.001;
        let pixel = project(&wall.view, Vec3::new(metres, 0.0, aside));
        // The wall is black, so all that shows is fog.
        let seen = 1.0
            - Picture::plain(&wall).at(pixel)[2] as f32 / (255.0 * wall.setting.daylight().haze.z);
        let expected = (-0.001 * (metres * metres + aside * aside)).exp();
        assert!(
            (seen - expected).abs() < 0.01,
            "{seen} for {expected} at {metres} m"
        );
    }
}

#[test]
fn ice_alone_mirrors_a_pillar_by_one_less_its_albedo() {
    // The ice lies to the left of z = 0, and the pillar stands across that line.
    let slab = |z| {
        BodyDef::fixed(Shape::cuboid(vec3!(40, 1, 20))).at(truestep::Vec3::new(
            real!(0),
            real!(-0.5),
            z,
        ))
    };
    let pillar = BodyDef::fixed(Shape::cuboid(vec3!(1, 4, 4))).at(vec3!(10.5, 2, 0));
    let (bodies, view) = (
        [slab(real!(-10)), slab(real!(10)), pillar],
        View::new(vec3!(0, 2, 0), Vec3::X),
    );
    let picture = |mirror: u8| {
        let mut level = LevelDef::default();
        let mut trims = [Trim::default()];
        trims[0].ground.mirror = mirror;
        (level.bodies, level.art.trims) = (&bodies, &trims);
        still(&level, view)
    };
    let (bare, faint, whole) = (picture(102), picture(1), picture(255));
    let (image, face) = (
        pixel_of(&view, [10.0, -2.0, -1.0]),
        pixel_of(&view, [10.0, 2.0, -1.0]),
    );
    assert!((0..3).all(|i| (whole.at(image)[i] - whole.at(face)[i]).abs() <= 2));
    let (beside, sky) = (
        pixel_of(&view, [10.0, -2.0, -4.0]),
        pixel_of(&view, [10.0, 6.0, -4.0]),
    );
    assert!((0..3).all(|i| (whole.at(beside)[i] - whole.at(sky)[i]).abs() <= 4));
    for i in 0..3 {
        let expected = 0.6 * faint.at(beside)[i] as f32 + 0.4 * whole.at(beside)[i] as f32;
        assert!((bare.at(beside)[i] as f32 - expected).abs() <= 2.0);
    }
    let changed = bare.differences(&faint);
    assert!(
        changed.len() > 3000
            && changed
                .iter()
                .all(|at| at.x < WIDTH as f32 / 2.0 && at.y > HEIGHT as f32 / 2.0)
    );
}

#[test]
fn a_blast_is_a_flash_then_flames_then_smoke_then_nothing() {
    let blast = Action::Blast(Blast::new(vec3!(12, 0, 0), real!(1), real!(5)));
    let (timeline, mut level) = ([Timed::new(Schedule::once(0), blast)], LevelDef::default());
    level.timeline = &timeline;
    let (mut game, mut effects, view) = (
        start(&level, [0; 3]),
        Effects::default(),
        View::new(vec3!(0, 2, 0), Vec3::X),
    );
    let before = shoot(&game, view, &effects, false);
    let mut after = |steps| {
        watch(&mut game, &mut effects, Input::NONE, steps);
        let picture = shoot(&game, view, &effects, false);
        let white = picture.count(|[red, green, blue]| red > 250 && green > 245 && blue < 230);
        let fiery = picture.count(|[red, _, blue]| red > 170 && blue < red / 2);
        let dark = picture.count(|colour| colour.iter().all(|&level| level < 140));
        (
            [white, fiery, dark].map(|count| count > 60),
            picture == before,
        )
    };
    assert_eq!(after(1), ([true, false, false], false));
    assert_eq!(after(18), ([false, true, false], false));
    assert_eq!(after(55), ([false, false, true], false));
    assert_eq!(after(150), ([false; 3], true));
}

#[test]
fn rain_and_snow_fall_and_halve_what_is_seen_at_80_and_at_40_metres() {
    for (rain, snow, metres) in [(255, 0, 80.0), (0, 255, 40.0)] {
        let mut level = LevelDef::default();
        (level.art.weather.rain, level.art.weather.snow) = (rain, snow);
        let (mut game, view) = (
            start(&level, [0; 3]),
            View::new(truestep::Vec3::ZERO, Vec3::X),
        );
        let mut drops = || {
            game.step(Input::NONE);
            let (moment, mut drops) = (Moment::latest(&game), Vec::new());
            let scene = Scene::new(&moment, view);
            assert!((scene.setting().through_fog(metres * metres) - 0.5).abs() < 0.01);
            scene.for_each_veil(&mut |veil| drops.push(veil.corners[0]));
            drops
        };
        let (first, second) = (drops(), drops());
        let has_fallen = |at: &&Vec3| {
            second
                .iter()
                .any(|then| then.y < at.y && then.distance(**at) < 0.2)
        };
        assert!(
            first.len() > 500 && 10 * first.iter().filter(has_fallen).count() > 9 * first.len()
        );
    }
}

#[test]
fn a_mine_draws_a_rocks_pixels_but_is_red_in_the_debug_view() {
    let (bodies, view) = (
        [BodyDef::fixed(Shape::sphere(real!(1))).at(vec3!(6, 0, 0))],
        View::new(truestep::Vec3::ZERO, Vec3::X),
    );
    let picture = |prop, is_debug| {
        let (mut trims, mut level) = ([Trim::default()], LevelDef::default());
        trims[0].prop = prop;
        (level.bodies, level.art.trims) = (&bodies, &trims);
        shoot(&start(&level, [0; 3]), view, &Effects::default(), is_debug)
    };
    let [rock, mine] = [Prop::Rock, Prop::Mine].map(Some);
    assert!(
        picture(rock, false) == picture(mine, false)
            && picture(rock, false) != picture(None, false)
    );
    assert!(picture(rock, true).count(is_red) == 0 && picture(mine, true).count(is_red) > 1000);
}

#[test]
fn the_top_view_looks_down_and_an_orbit_goes_round_at_any_frame_rate() {
    let game = on_sand(0, [0; 3]);
    let view = |viewpoint, frames: u32| {
        let mut camera = Camera::new();
        camera.move_to(viewpoint);
        let mut follow = |seconds| camera.follow(&Moment::latest(&game), seconds);
        (0..frames).fold(follow(0.0), |_, _| follow(4.0 / frames as f32))
    };
    assert!(view(Viewpoint::Top, 0).forward().y < -0.99);
    let [start, slow, fast] = [0, 20, 500].map(|frames| view(Viewpoint::Orbit, frames).right());
    assert!((start.angle_between(slow) - 1.0).abs() < 0.01 && slow.distance(fast) < 0.001);
}

#[test]
fn a_blast_that_a_rollback_runs_again_shows_once_and_one_that_was_only_guessed_is_gone() {
    let level = |steps: &[u32]| {
        let action = Action::Blast(Blast::new(vec3!(12, 0, 0), real!(1), real!(5)));
        let timed = |&step| Timed::new(Schedule::once(step), action);
        let (timeline, mut level) = (
            steps.iter().map(timed).collect::<Vec<_>>(),
            LevelDef::default(),
        );
        level.timeline = &timeline;
        start(&level, [0; 3])
    };
    let view = View::new(vec3!(0, 2, 0), Vec3::X);
    for (guessed, real) in [(&[3][..], &[3][..]), (&[3], &[6]), (&[3], &[]), (&[], &[3])] {
        let (mut game, mut rolled_back, mut straight) =
            (level(real), Effects::default(), Effects::default());
        watch(&mut level(guessed), &mut rolled_back, Input::NONE, 20);
        for _ in 0..20 {
            game.step(Input::NONE);
            rolled_back.observe_again(&game);
            straight.observe(&game);
        }
        let [first, second, none] = [&rolled_back, &straight, &Effects::default()]
            .map(|effects| shoot(&game, view, effects, false));
        assert!(
            first == second && (first == none) == real.is_empty(),
            "{guessed:?}, then {real:?}"
        );
    }
}
