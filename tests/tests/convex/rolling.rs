//! Round shapes roll and slide smoothly.

use truestep::*;
use truestep_tests::*;

use crate::support::*;

/// It lies along z on y = 0, and rolls toward +x.
fn roller(shape: Shape, radius: f64, speed: f64) -> BodyDef {
    BodyDef::dynamic(shape)
        .at(v(0, radius, 0))
        .rotated(lying())
        .velocity(v(speed, 0, 0))
        .spin(v(0, 0, -speed / radius))
}

#[test]
fn cylinders_and_capsules_roll_on_every_floor_without_hopping_or_slowing() {
    for case in 0..6 * 5 * 3 {
        let (field, samples) = terrain([301, 9], [0.7, 0.6], |_, _| 0.0);
        let mut scene = scene_with(WorldDef::new().sleep(false), samples);
        let floor = match case % 6 {
            0 => BodyDef::fixed(Shape::plane()),
            1 => ground(),
            2 => BodyDef::fixed(cylinder(150.0, 2.0)).at(v(0, -1, 3)),
            3 => BodyDef::fixed(hull(&mut scene, &prism(9, 150.0, 2.0))).at(v(0, -1, 0)),
            4 => BodyDef::fixed(cuboid(300.0, 2.0, 9.0).rounded(r(0.3))).at(v(0, -1, 0)),
            _ => BodyDef::fixed(Shape::geometry(
                scene.world.add_height_field(field).unwrap(),
            )),
        };
        scene.add(floor);
        let shapes = [
            cylinder(0.3, 1.0),
            cylinder(0.3, 0.2),
            cylinder(0.3, 0.1),
            cylinder(0.3, 0.5).rounded(r(0.05)),
            capsule(0.3, 1.0),
        ];
        let speed = [0.3, 3.0, 20.0][case / 30];
        let track = scene.follow(roller(shapes[case / 6 % 5], 0.3, speed), 5);
        // A known inaccuracy: a narrow disc that turns by over a radian in a step rocks a little on its rims.
        let rocks = case / 6 % 5 == 2 && speed == 20.0;
        assert_below!(
            most(track[20..].iter().map(|state| state.v[1].abs())),
            if rocks { 0.01 } else { 0.001 },
            "case {case}"
        );
        assert_below!(
            most(track.iter().map(|state| (state.p[1] - 0.3).abs())),
            0.0005,
            "case {case}"
        );
        assert_near!(last(&track).v[0], speed, speed * 0.002, "case {case}");
        let veer = if rocks { 0.005 } else { 0.001 };
        assert_below!(last(&track).p[2].abs(), veer * speed * 5.0, "case {case}");
    }
}

#[test]
fn a_cylinder_rolls_down_a_slope_at_two_thirds_of_the_pull() {
    let pose = on_slope(10.0, 0.25);
    let def = posed(BodyDef::dynamic(cylinder(0.25, 1.0)), pose).rotated(pose.rotation * lying());
    let want = 2.0 / 3.0 * G * 10_f64.to_radians().sin() * 4.5;
    assert_near!(
        moved(&Scene::new([slope(10.0)]).follow(def, 3)),
        want,
        want * 0.005
    );
}

#[test]
fn a_cylinder_rolls_along_two_rails() {
    let rails = [
        cylinder(0.05, 40.0),
        capsule(0.05, 40.0),
        cuboid(0.1, 40.0, 0.1),
    ];
    for rail in rails {
        let rail = |z: f64| {
            BodyDef::fixed(rail)
                .at(v(0, -0.05, z))
                .rotated(turn(Vec3::Z, 90))
        };
        let track =
            Scene::new([rail(-0.4), rail(0.4)]).follow(roller(cylinder(0.3, 1.2), 0.3, 2.0), 5);
        assert_below!(
            most(track[20..].iter().map(|state| state.v[1].abs())),
            0.002,
            "{:?}",
            rail(0.0).shape
        );
        assert_near!(last(&track).v[0], 2.0, 0.01, "{:?}", rail(0.0).shape);
    }
}

#[test]
fn a_cone_on_its_side_rolls_around_its_tip() {
    let (radius, height) = (0.3_f64, 1.0_f64);
    let lean = (radius / height).atan();
    // Its tip is at the origin, and it lies along +x.
    let rotation = turn(Vec3::Z, 90.0 + lean.to_degrees());
    let mut scene = on_ground(false);
    let id = scene.add(
        BodyDef::dynamic(cone(radius, height))
            .at(rotation.rotate(v(0, -height / 2.0, 0)))
            .rotated(rotation),
    );
    let arm = scene.world.body(id).unwrap().centre_of_mass();
    scene.world.set_spin(id, v(2, 0, 0)).unwrap();
    scene.world.set_velocity(id, v(2, 0, 0).cross(arm)).unwrap();
    let start = scene.kinetic_energy();
    for _ in 0..600 {
        scene.step();
        let tip = scene
            .world
            .body(id)
            .unwrap()
            .pose()
            .transform(v(0, height / 2.0, 0));
        assert_below!(tip.length().to_num(), 0.03);
        assert_below!(tip.y.abs().to_num(), 0.001);
    }
    assert!(
        (0.8..1.01).contains(&(scene.kinetic_energy() / start)),
        "{}",
        scene.kinetic_energy() / start
    );
}

#[test]
fn a_free_wheel_dips_into_a_slot_as_geometry_says() {
    let want = 0.4 - (0.4_f64.powi(2) - 0.1_f64.powi(2)).sqrt();
    for shape in [
        Shape::wheel(r(0.4), r(0.25)),
        cylinder(0.4, 0.25),
        capsule(0.4, 0.25),
    ] {
        for is_hull in [false, true] {
            let mut scene = scene(WorldDef::new().sleep(false));
            let slab = if is_hull {
                hull(&mut scene, &corners(4.0, 1.0, 2.0))
            } else {
                cuboid(4.0, 1.0, 2.0)
            };
            for x in [-1.5, 2.7] {
                scene.add(BodyDef::fixed(slab).at(v(x, -0.5, 0)).friction(r(1)));
            }
            let track = scene.follow(roller(shape, 0.4, 0.6).friction(r(1)), 4);
            assert_near!(
                most(track.iter().map(|state| 0.4 - state.p[1])),
                want,
                0.002,
                "{shape:?} {is_hull}"
            );
            assert!(
                last(&track).p[0] > 0.9,
                "{shape:?} {is_hull}: {:?}",
                last(&track)
            );
            assert_below!(last(&track).p[2].abs(), 0.005, "{shape:?} {is_hull}");
        }
    }
}

#[test]
fn a_spun_coin_never_gains_energy_and_ends_flat() {
    let mut scene = on_ground(false);
    let def = BodyDef::dynamic(cylinder(0.2, 0.02))
        .at(v(0, 0.2, 0))
        .rotated(turn(Vec3::X, 70))
        .spin(v(0, 15, 0));
    let id = scene.add(def.rolling_resistance(r(0.02)));
    let start = scene.energy();
    for _ in 0..20 * 60 {
        scene.step();
        assert_below!(scene.energy() / start, 1.005);
    }
    assert_near!(scene.state(id).p[1], 0.01, 0.0005);
    assert_below!(spin(&scene.state(id)), 0.005);
}
