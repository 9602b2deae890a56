//! The gyroscopic term, and mass that is not spread evenly about a body's origin.

use std::f64::consts::PI;

use truestep::{BodyDef, Error, Flags, MassDef, Shape, Vec3};
use truestep_tests::*;

fn plate() -> BodyDef {
    BodyDef::dynamic(Shape::cuboid(v(1, 0.4, 0.1))).mass(r(6))
}

/// The worst changes of energy and of the vector of angular momentum, as shares.
fn worst_drift(scene: &mut Scene, seconds: f64) -> [f64; 2] {
    let (energy, [_, momentum]) = (scene.kinetic_energy(), scene.momenta());
    let mut worst = [0.0_f64; 2];
    for _ in 0..(seconds * RATE) as u32 {
        scene.step();
        worst[0] = worst[0].max((scene.kinetic_energy() / energy - 1.0).abs());
        worst[1] =
            worst[1].max(distance(scene.momenta()[1], momentum) / distance(momentum, [0.0; 3]));
    }
    worst
}

#[test]
fn a_plate_that_spins_about_its_middle_axis_flips_when_euler_says() {
    // Euler's equations, by Runge and Kutta in steps of 0.1 ms.
    let inertia = [0.17, 1.01, 1.16];
    let rate = |w: [f64; 3]| {
        [0, 1, 2].map(|i| {
            (inertia[(i + 1) % 3] - inertia[(i + 2) % 3]) / inertia[i]
                * w[(i + 1) % 3]
                * w[(i + 2) % 3]
        })
    };
    let (mut w, mut flip) = ([0.1, 10.0, 0.1], 0.0);
    while w[1] > 0.0 {
        let middle = rate([0, 1, 2].map(|i| w[i] + 0.00005 * rate(w)[i]));
        (w, flip) = ([0, 1, 2].map(|i| w[i] + 0.0001 * middle[i]), flip + 0.0001);
    }
    // With a floor just below, it goes through the solver. Without, it tumbles by itself.
    for floor in [None, Some(block(v(9, 1, 9), v(0, -1.05, 0)))] {
        let track = Scene::weightless(floor).follow(plate().spin(v(0.1, 10, 0.1)), 2);
        let own_y = |state: &State| state.q.inverse().rotate(state.w.map(r).into()).y;
        let step = track.iter().position(|state| own_y(state) < 0).unwrap();
        assert_near!(step as f64 / RATE, flip, 1.5 / RATE);
    }
}

#[test]
fn a_free_body_keeps_its_energy_and_its_angular_momentum() {
    let shapes = [
        Shape::cuboid(v(1, 0.4, 0.1)),
        Shape::cuboid(v(0.02, 2, 0.03)),
        Shape::cuboid(v(1, 0.2, 0.2)),
        Shape::cuboid(v(0.2, 0.2, 1)),
        Shape::cylinder(r(0.5), r(0.05)),
        Shape::capsule(r(0.05), r(2)),
        Shape::cone(r(0.3), r(1)),
    ];
    for shape in shapes {
        for spin in [v(0.3, 0.5, -0.2), v(3, 8, 1), v(-50, 70, 40)] {
            let def = BodyDef::dynamic(shape)
                .rotated(turn(v(1, 2, 3), 40))
                .spin(spin);
            let mut scene = Scene::weightless([def]);
            let [energy, momentum] = worst_drift(&mut scene, 10.0);
            assert_below!(energy, 0.002, "{shape:?} at {spin:?}");
            assert_below!(momentum, 0.003, "{shape:?} at {spin:?}");
        }
    }
}

#[test]
fn a_free_body_turns_at_its_spin() {
    let disc = BodyDef::dynamic(Shape::cylinder(r(0.5), r(0.05)));
    let rod = BodyDef::dynamic(Shape::capsule(r(0.05), r(2)));
    for def in [disc, rod, plate()] {
        for ends in Scene::weightless([])
            .follow(def.spin(v(1, 3, 0.5)), 1)
            .windows(2)
        {
            let turn = ends[1].q * ends[0].q.inverse();
            let rate = floats(Vec3::new(turn.x, turn.y, turn.z) * r(2.0 * RATE));
            let mean = [0, 1, 2].map(|i| (ends[0].w[i] + ends[1].w[i]) / 2.0);
            assert_below!(distance(rate, mean), 0.003, "{:?}", def.shape);
        }
    }
}

#[test]
fn a_spin_that_the_solver_cannot_hold_is_flagged_only_if_it_must() {
    // Its radius of gyration is 4 m, which moves at 800 m/s.
    for (height, flags) in [(5.0, Flags::CLAMPED), (500.0, Flags::default())] {
        let whirling = cube(10).at(v(0, height, 0)).spin(v(0, 200, 0));
        let mut scene = Scene::weightless([ground().friction(r(0)), whirling]);
        assert_eq!(scene.world.step().flags, flags, "{height} m up");
    }
}

#[test]
fn a_thrown_disc_wobbles_twice_for_each_turn() {
    let disc = BodyDef::dynamic(Shape::cylinder(r(0.5), r(0.01))).spin(v(0.5, 4.0 * PI, 0));
    let track = Scene::weightless([]).follow(disc, 0.25);
    assert_below!(last(&track).tilt(), 0.05);
    // The axle is farthest from where it began half a wobble later: twice atan(ω₁ I₁ / ω₂ I₂).
    let widest = 2.0 * (0.5 / (8.0 * PI)).atan().to_degrees();
    assert_near!(most(track.iter().map(State::tilt)), widest, 0.03);
}

#[test]
fn a_fast_top_precesses_instead_of_falling() {
    // A cone on its tip, on ice: its centre of mass stays put, and the torque is m g (3/4 h) sin θ.
    for spin in [40.0, 80.0, 250.0, 500.0] {
        let (radius, height, lean) = (0.3, 0.2, 15.0);
        let rotation = turn(Vec3::Z, 180.0 - lean);
        let axle = -rotation.rotate(Vec3::Y);
        let precession = G * 0.75 * height / (0.3 * radius * radius * spin);
        let top = BodyDef::dynamic(Shape::cone(r(radius), r(height)))
            .rotated(rotation)
            .at(axle * r(height / 2.0))
            .spin(axle * r(spin) + v(0, precession, 0))
            .friction(r(0));
        let track = Scene::new([ground()]).follow(top, 4);
        // Levers are fixed for a step, so it leans outward by Ω² sin θ Δt / 2 a second.
        let creep = 4.0 * precession * precession * f64::to_radians(lean).sin() / RATE / 2.0;
        assert_below!(
            most(
                track
                    .iter()
                    .map(|state| (180.0 - state.tilt() - lean).abs())
            ),
            0.1 + creep.to_degrees(),
            "{spin}"
        );
        let [x, _, z] = floats(-last(&track).q.rotate(Vec3::Y));
        assert_near!(
            (-z).atan2(x).rem_euclid(2.0 * PI),
            4.0 * precession,
            0.03 * 4.0 * precession,
            "{spin}"
        );
    }
}

#[test]
fn a_rolling_coin_stays_up_and_a_still_one_falls() {
    for (speed, stays_up) in [(3.0, true), (0.0, false)] {
        let rotation = turn(Vec3::X, 87);
        let coin = BodyDef::dynamic(Shape::wheel(r(0.2), r(0.01)))
            .rotated(rotation)
            .at(v(0, 0.2, 0))
            .velocity(v(speed, 0, 0))
            .spin(rotation.rotate(v(0, -speed / 0.2, 0)));
        let track = Scene::new([ground()]).follow(coin, 4);
        assert_eq!(
            track.iter().all(|state| state.p[1] > 0.19),
            stays_up,
            "at {speed} m/s"
        );
    }
}

#[test]
fn a_body_turns_about_its_centre_of_mass() {
    let def = cube(1)
        .centre_of_mass(v(0.25, 0, 0))
        .at(v(1, 2, 3))
        .spin(v(0, PI, 0));
    let mut scene = Scene::weightless([]);
    let id = scene.add(def);
    assert_eq!(scene.world.body(id).unwrap().position(), v(1, 2, 3));
    assert_below!(distance(scene.after(id, 1).p, [1.5, 2.0, 3.0]), 1e-4);
    assert_eq!(
        scene.world.body(id).unwrap().centre_of_mass(),
        v(1.25, 2, 3)
    );
}

#[test]
fn a_box_tips_off_a_ledge_by_its_centre_of_mass_not_its_middle() {
    for (centre, stays) in [(-0.4, true), (-0.2, false)] {
        let ledge = block(v(2, 1, 2), v(-1, -0.5, 0));
        let def = cube(1).at(v(0.3, 0.5, 0)).centre_of_mass(v(centre, 0, 0));
        assert_eq!(moved(&Scene::new([ledge]).follow(def, 3)) < 0.005, stays);
    }
}

#[test]
fn a_weighted_ball_rocks_with_the_period_of_a_rolling_pendulum() {
    let (radius, drop) = (0.5, 0.2);
    let def = ball(radius)
        .centre_of_mass(v(0, -drop, 0))
        .at(v(0, radius, 0))
        .rotated(turn(Vec3::Z, 5));
    let track = Scene::new([ground()]).follow(def, 3);
    let period = 2.0
        * PI
        * ((0.4 * radius * radius + (radius - drop) * (radius - drop)) / (G * drop)).sqrt();
    let farthest =
        (0..(period * RATE) as usize).max_by(|&a, &b| track[a].p[0].total_cmp(&track[b].p[0]));
    assert_near!(farthest.unwrap() as f64 / RATE, period / 2.0, 1.5 / RATE);
    assert_below!(
        most(track.iter().map(|state| (state.p[1] - radius).abs())),
        0.001
    );
}

#[test]
fn stated_inertia_holds_about_its_own_axes_and_leaves_the_shape_alone() {
    let axes = turn(v(1, 1, 0), 50);
    let mut scene = Scene::weightless([]);
    let id = scene.add(cube(1));
    let def = MassDef::new()
        .mass(r(2))
        .inertia_per_mass(v(0.1, 0.2, 0.25))
        .inertia_axes(axes);
    scene.world.set_mass_def(id, def).unwrap();
    scene
        .world
        .apply_angular_impulse(id, axes.rotate(v(1, 1, 0)))
        .unwrap();
    assert_below!(
        distance(scene.state(id).w, floats(axes.rotate(v(5, 2.5, 0)))),
        1e-4
    );

    let mut skewed = cube(1)
        .at(v(0, 1, 0))
        .centre_of_mass(v(0.1, -0.1, 0.2))
        .inertia_per_mass(v(0.1, 0.2, 0.25));
    skewed.inertia_axes = axes;
    let end = last(&Scene::new([ground()]).follow(skewed, 2));
    assert_near!(end.p[1], 0.5, 0.001);
    assert_below!(end.tilt() + end.speed(), 0.02);
}

#[test]
fn a_hollow_ball_rolls_downhill_more_slowly() {
    let shell = ball(0.5).inertia_per_mass(v(1, 1, 1) * r(0.25 * 2.0 / 3.0));
    let track = Scene::new([slope(10.0)]).follow(posed(shell, on_slope(10.0, 0.5)), 2);
    assert_near!(
        last(&track).speed(),
        2.0 * G * 10_f64.to_radians().sin() * 3.0 / 5.0,
        0.01
    );
}

#[test]
fn an_inertia_too_small_for_the_shape_is_refused() {
    let mut scene = Scene::new([]);
    let id = scene.add(cube(6));
    let refused = scene
        .world
        .set_mass_def(id, MassDef::new().inertia_per_mass(v(1, 0.4, 1)));
    let Err(Error::OutOfRange {
        quantity: "inertia_per_mass",
        min,
        ..
    }) = refused
    else {
        panic!("{refused:?}");
    };
    assert_near!(min.to_num(), 18.0 / 36.0, 1e-4);
}
