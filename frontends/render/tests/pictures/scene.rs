use std::mem::discriminant;

use truestep::{BodyDef, Shape, real, vec3};
use truestep_game::{Input, LevelDef};
use truestep_render::glam::{Affine3A, Vec3};
use truestep_render::{Camera, DrawList, Item, Model, Moment, PastPose, Scene, View};

use crate::studio::*;

const TURNING: Input = Input::new(127, 0, 60);

#[test]
fn a_scene_a_thousand_kilometres_away_draws_the_same_pixels() {
    let [here, there] = [[0; 3], [1_000_001, 7, -999_983]].map(|offset| {
        let mut game = meadow(offset);
        let (mut past, mut camera) = ([PastPose::default(); 16], Camera::new());
        for _ in 0..90 {
            PastPose::remember(&mut past, &game);
            game.step(TURNING);
            camera.follow(&Moment::between(&past, &game, real!(0.3)), 0.016);
        }
        let moment = Moment::between(&past, &game, real!(0.7));
        Picture::rich(
            &Scene::new(&moment, camera.follow(&moment, 0.01)),
            None,
            HEIGHT,
        )
    });
    assert_eq!(here.differences(&there), []);
    assert!(here != photograph(&meadow([0; 3]), HEIGHT));
}

#[test]
fn drawing_never_changes_the_hash() {
    let (mut drawn, mut unseen) = (meadow([0; 3]), meadow([0; 3]));
    for _ in 0..20 {
        photograph(&drawn, HEIGHT);
        drive(&mut drawn, TURNING, 5);
        drive(&mut unseen, TURNING, 5);
        assert_eq!(drawn.hash(), unseen.hash());
    }
}

fn adrift(body: BodyDef) -> TestGame {
    let mut level = LevelDef::default();
    level.world.gravity = truestep::Vec3::ZERO;
    level.bodies = std::slice::from_ref(&body);
    start(&level, [0; 3])
}

#[test]
fn a_body_is_drawn_between_its_last_two_poses() {
    let mut game = adrift(BodyDef::dynamic(Shape::sphere(real!(1))).velocity(vec3!(60, 0, 0)));
    let mut past = [PastPose::default(); 1];
    PastPose::remember(&mut past, &game);
    game.step(Input::NONE);
    let x = |moment: Moment<_, _>| parts(&moment, Model::Ball)[0].translation.x;
    assert!((x(Moment::between(&past, &game, real!(0.25))) - 0.25).abs() < 1e-4);
    assert!((x(Moment::between(&[], &game, real!(0.25))) - 1.0).abs() < 1e-4);
}

#[test]
fn a_sphere_is_seen_to_turn_about_any_axis() {
    for spin in [vec3!(3, 0, 0), vec3!(0, 3, 0), vec3!(0, 0, 3)] {
        let mut game = adrift(BodyDef::dynamic(Shape::sphere(real!(1))).spin(spin));
        let look = |game: &TestGame| {
            Picture::plain(&Scene::new(
                &Moment::latest(game),
                View::new(vec3!(-3, 0, 0), Vec3::X),
            ))
        };
        let before = look(&game);
        drive(&mut game, Input::NONE, 10);
        let pairs = before.pixels.iter().zip(look(&game).pixels);
        let repainted = pairs
            .filter(|(old, new)| (old[2] - new[2]).abs() > 60)
            .count();
        assert!(repainted > 1000, "{spin:?}: {repainted}");
    }
}

#[test]
fn every_shape_is_drawn_at_its_size() {
    // Seen from far along y, a sphere and a wheel are discs.
    let shapes = [
        (Shape::sphere(real!(2)), 4.0 * std::f32::consts::PI),
        (
            Shape::wheel(real!(2), real!(0.5)),
            4.0 * std::f32::consts::PI,
        ),
        (Shape::cuboid(vec3!(3, 0.1, 5)), 15.0),
    ];
    let mut view = View::new(vec3!(0, 100, 0), Vec3::NEG_Y);
    view.field_of_view = 0.08;
    let covered = |shape: Shape| {
        let game = adrift(BodyDef::fixed(shape));
        let picture = Picture::plain(&Scene::new(&Moment::latest(&game), view));
        picture
            .differences(&Picture::plain(&StillLife::looking(Vec3::NEG_Y)))
            .len()
    };
    for (shape, area) in shapes {
        let seen = covered(shape) as f32 * (100.0 / focal_length(&view)).powi(2);
        assert!((seen / area - 1.0).abs() < 0.03, "{shape:?}: {seen}");
    }
    assert_eq!(covered(Shape::plane()), WIDTH * HEIGHT);
}

/// The frames, in the world, of the parts with this model.
fn parts(moment: &Moment<Vec<u64>, Vec<u8>>, model: Model) -> Vec<Affine3A> {
    let mut found = Vec::new();
    Scene::new(moment, View::new(truestep::Vec3::ZERO, Vec3::X)).for_each(&mut |item| {
        if let Item::Solid(solid) = item {
            found.extend(
                solid
                    .parts
                    .iter()
                    .filter(|part| discriminant(&part.model) == discriminant(&model))
                    .map(|part| part.transform),
            );
        }
    });
    found
}

#[test]
fn the_jeeps_wheels_are_drawn_spinning_steering_and_on_their_springs() {
    let mut game = meadow([0; 3]);
    let wheels = |game: &TestGame| {
        let moment = Moment::latest(game);
        let to_body = parts(&moment, Model::JeepBody)[0].inverse();
        let wheels = parts(&moment, Model::Wheel)
            .into_iter()
            .map(|wheel| to_body * wheel);
        <[Affine3A; 4]>::try_from(wheels.collect::<Vec<_>>()).unwrap()
    };
    let before = wheels(&game);
    drive(&mut game, Input::new(60, 0, 127), 40);
    for (old, new) in before.into_iter().zip(wheels(&game)) {
        let steered = old.y_axis.angle_between(new.y_axis).to_degrees();
        let is_front = new.translation.x > 0.0;
        assert!(
            if is_front {
                steered > 20.0
            } else {
                steered < 2.0
            },
            "{steered}"
        );
        assert!(
            (old.x_axis.y - new.x_axis.y).abs() > 0.02,
            "it has not rolled"
        );
        assert!(
            (old.translation.y - new.translation.y).abs() > 1e-4,
            "its spring has not moved"
        );
    }
}

#[test]
fn each_solid_lies_within_the_sphere_by_which_it_is_culled() {
    let game = meadow([0; 3]);
    let mut solids = 0;
    Scene::new(&Moment::latest(&game), View::new(vec3!(0, 5, 0), Vec3::X)).for_each(&mut |item| {
        let Item::Solid(solid) = item else { return };
        solids += 1;
        for part in solid.parts {
            part.model.faces(100.0, &mut |face| {
                for corner in face.corners {
                    let distance = part
                        .transform
                        .transform_point3(corner)
                        .distance(solid.centre);
                    assert!(
                        distance <= solid.radius * 1.001,
                        "{:?}: {distance}",
                        part.model
                    );
                }
            });
        }
    });
    assert_eq!(solids, 4, "the jeep, the flag, the ball and the box");
}

#[test]
fn the_flag_flies_over_the_goal() {
    let game = meadow([0; 3]);
    let view = View::new(vec3!(18, 5, 16), Vec3::X);
    let picture = Picture::plain(&Scene::new(&Moment::latest(&game), view));
    let top = project(&view, view.relative(vec3!(30, 7, 16)));
    let cloth: Vec<_> = picture
        .iter()
        .filter(|(_, colour)| is_red(*colour))
        .collect();
    assert!(cloth.len() > 150 && cloth.iter().all(|(at, _)| at.distance(top) < 50.0));
}
