//! `tumble` does what its golden replay is there to cover.

mod support;

use support::{TestGame, body, find, start};
use truestep::{BodyKind, Real, real};
use truestep_game::Input;
use truestep_levels::TUMBLE;

fn after(steps: u32) -> TestGame {
    let mut game = start(&TUMBLE);
    for _ in 0..steps {
        game.step(Input::NONE);
    }
    game
}

fn height(game: &TestGame, name: &str) -> Real {
    body(game, name).position().y
}

#[test]
fn each_shape_rests_on_the_plane_on_the_terrain_and_on_its_like() {
    let game = after(200);
    for (name, resting) in [
        ("low sphere", real!(0.4)),
        ("low box", real!(0.4)),
        ("low wheel", real!(0.2)),
        ("high box", real!(1.05)),
        ("high wheel", real!(0.525)),
        ("dropped wheel", real!(1.15)),
    ] {
        assert!(height(&game, name).dist(resting) < real!(0.006), "{name}");
    }
    // The dish is at least 0.1 m above the plane.
    for (name, on_the_plane) in [
        ("dish sphere", real!(0.35)),
        ("dish box", real!(0.2)),
        ("dish wheel", real!(0.15)),
    ] {
        assert!(height(&game, name) > on_the_plane + real!(0.1), "{name}");
    }
}

#[test]
fn one_sphere_bounces_off_another() {
    let game = after(36);
    assert!(body(&game, "high sphere").velocity().y > 1);
    assert!(body(&game, "low sphere").velocity().x < 0);
}

#[test]
fn nine_bodies_lie_awake_on_static_ground_at_once() {
    let game = after(28);
    // Anything still in the air has been falling for all of those steps.
    let has_landed = |body: &truestep::Body<'_>| body.velocity().y > -3;
    let dynamic = game
        .world()
        .bodies()
        .filter(|body| body.kind() == BodyKind::Dynamic);
    let grounded = dynamic.filter(|body| !body.is_asleep() && has_landed(body));
    let names = grounded.filter_map(|body| game.level().body_name(body.id().index()));
    assert_eq!(names.filter(|name| !name.starts_with("high")).count(), 9);
}

#[test]
fn the_paddle_wakes_a_sphere_and_pushes_a_wheel_with_it() {
    let (before, later) = (after(60), after(300));
    for name in ["pushed sphere", "pushed wheel"] {
        assert!(body(&before, name).is_asleep(), "{name}");
        assert!(
            body(&later, name).velocity().x.dist(real!(0.5)) < real!(0.05),
            "{name}"
        );
    }
}

#[test]
fn a_sleeping_wheel_drops_when_its_pedestal_vanishes() {
    assert!(body(&after(239), "dropped wheel").is_asleep());
    let game = after(400);
    assert!(find(&game, "pedestal").is_none());
    assert!(height(&game, "dropped wheel").dist(real!(0.15)) < real!(0.006));
}
