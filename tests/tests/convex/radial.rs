//! Radial fields, blasts, and the handles of fields.

use std::f64::consts::{PI, TAU};

use truestep::*;
use truestep_tests::*;

use crate::support::*;

fn space() -> Scene {
    scene(WorldDef::new().gravity(Vec3::ZERO))
}

fn add_radial(scene: &mut Scene, radial: Radial) -> ForceFieldId {
    scene
        .world
        .add_force_field(ForceField::radial(radial))
        .unwrap()
}

#[test]
fn an_orbit_keeps_its_energy_and_keplers_period() {
    let mut scene = space();
    add_radial(
        &mut scene,
        Radial::new(Vec3::ZERO, r(100), r(500)).falloff(Falloff::InverseSquare),
    );
    let track = scene.follow(ball(0.1).at(v(10, 0, 0)).velocity(v(0, 0, 2.5)), 200);
    let energy = |state: &State| state.speed().powi(2) / 2.0 - 100.0 / distance(state.p, [0.0; 3]);
    let start = energy(&track[0]);
    assert_below!(
        most(
            track
                .iter()
                .map(|state| (energy(state) / start - 1.0).abs())
        ),
        0.0005
    );
    let laps: Vec<_> = (1..track.len())
        .filter(|&i| track[i - 1].p[2] < 0.0 && track[i].p[2] >= 0.0)
        .collect();
    let period = laps[laps.len() - 1] as f64 / RATE / laps.len() as f64;
    assert_near!(
        period,
        TAU * ((-50.0 / start).powi(3) / 100.0).sqrt(),
        0.005
    );
}

#[test]
fn fields_and_blasts_follow_their_falloff_and_measure() {
    let falloffs = [
        (Falloff::Constant, 1.0),
        (Falloff::Linear, 0.4),
        (Falloff::InverseSquare, 0.25),
    ];
    let measures = [
        (Per::Kilogram, 1.0),
        (Per::Body, 0.25),
        (Per::SquareMetre, PI / 16.0),
    ];
    for ((falloff, share), (per, scale)) in falloffs
        .into_iter()
        .flat_map(|falloff| measures.map(|per| (falloff, per)))
    {
        let (mut scene, centre) = (space(), v(1_000_000, 0, -5));
        let [near, far] =
            [v(0, 1.8, 2.4), v(3, 3, 3)].map(|at| scene.add(ball(0.5).mass(r(4)).at(centre + at)));
        let fixed = scene.add(block(v(1, 1, 1), centre + v(-2, 0, 0)));
        let field = add_radial(
            &mut scene,
            Radial::new(centre, r(60), r(5))
                .falloff(falloff)
                .core(r(1.5))
                .per(per),
        );
        scene.step();
        assert_below!(
            distance(
                scene.state(near).v,
                [0.0, -0.6, -0.8].map(|part| part * share * scale)
            ),
            1e-5
        );
        scene.world.remove_force_field(field).unwrap();

        scene
            .world
            .set_pose(near, Pose::new(centre + v(3, 0, 0), Quat::IDENTITY))
            .unwrap();
        scene.world.set_velocity(near, Vec3::ZERO).unwrap();
        scene.run(1);
        assert!(scene.state(near).asleep);
        assert_eq!(
            scene.world.blast(
                Blast::new(centre, r(10), r(5))
                    .falloff(falloff)
                    .core(r(1.5))
                    .per(per)
            ),
            Ok(1)
        );
        assert_below!(
            distance(scene.after(near, 0.1).v, [10.0 * share * scale, 0.0, 0.0]),
            1e-5
        );
        assert_eq!([far, fixed].map(|id| scene.state(id).speed()), [0.0; 2]);
    }
}

#[test]
fn a_carried_magnet_keeps_momentum_and_angular_momentum() {
    let mut scene = space();
    let [magnet, _nail] = [
        cube(1).mass(r(30)),
        ball(0.1).mass(r(10)).at(v(6, 1, 0)).velocity(v(0, 0, 1.5)),
    ]
    .map(|def| scene.add(def));
    add_radial(
        &mut scene,
        Radial::new(v(0.5, 0.2, 0), r(4), r(50))
            .falloff(Falloff::Constant)
            .per(Per::Body)
            .carrier(magnet),
    );
    let before = scene.momenta();
    scene.run(8);
    let after = scene.momenta();
    assert!(scene.state(magnet).speed() > 0.2 && spin(&scene.state(magnet)) > 0.05);
    assert_below!(distance(after[0], before[0]), 0.03);
    assert_below!(distance(after[1], before[1]), 0.3);
}

#[test]
fn a_moving_magnet_wakes_and_lifts_a_crate_and_drops_it_when_it_goes() {
    let mut scene = on_ground(true);
    let load = scene.add(cube(0.5).at(v(0, 0.25, 0)));
    let crane = scene.add(BodyDef::kinematic(cuboid(2.0, 0.2, 2.0)).at(v(0, 6, 0)));
    let field = add_radial(
        &mut scene,
        Radial::new(Vec3::ZERO, r(30), r(2))
            .falloff(Falloff::Constant)
            .carrier(crane),
    );
    assert!(scene.after(load, 1).asleep);
    scene.world.set_velocity(crane, v(0, -2, 0)).unwrap();
    scene.run(2);
    scene.world.set_velocity(crane, Vec3::ZERO).unwrap();
    let held = scene.after(load, 3);
    assert!(held.asleep);
    assert_near!(held.p[1], 1.65, 0.003);

    scene.world.remove_body(crane).unwrap();
    assert_eq!(scene.world.force_field(field), Err(Error::StaleHandle));
    assert_near!(scene.after(load, 2).p[1], 0.25, 0.003);
}

#[test]
fn a_faint_pull_does_not_leave_a_body_asleep_in_space() {
    let mut scene = space();
    add_radial(
        &mut scene,
        Radial::new(Vec3::ZERO, r(0.02), r(50)).falloff(Falloff::Constant),
    );
    assert_near!(
        last(&scene.follow(ball(0.1).at(v(10, 0, 0)), 10)).p[0],
        9.0,
        0.005
    );
}

#[test]
fn handles_go_stale_and_refused_calls_change_nothing() {
    let mut scene = space();
    let gone = scene.add(ball(1));
    scene.world.remove_body(gone).unwrap();
    let fields = [
        ForceField::air(Air::new().wind(v(1, 2, 3)).density(r(4)).drag(r(5))).mask(9),
        ForceField::water(
            Water::new(r(-1))
                .density(r(2))
                .current(v(3, 4, 5))
                .drag(r(6))
                .damping(r(7)),
        )
        .within(v(0, 1, 2), v(3, 4, 5)),
        ForceField::radial(
            Radial::new(v(1, 2, 3), r(-4), r(5))
                .core(r(6))
                .per(Per::SquareMetre)
                .falloff(Falloff::InverseSquare),
        ),
    ];
    let ids = fields.map(|field| scene.world.add_force_field(field).unwrap());
    assert!(scene.world.force_fields().eq(ids.into_iter().zip(fields)));

    let stale = scene.world.add_force_field(fields[0]).unwrap();
    scene.world.remove_force_field(stale).unwrap();
    assert_eq!(
        scene.world.add_force_field(fields[1]).unwrap().index(),
        stale.index()
    );
    let (world, hash) = (&mut scene.world.clone(), scene.world.hash());
    assert_eq!(
        world.add_force_field(fields[0]),
        Err(Error::Full(Pool::ForceFields))
    );
    assert_eq!(world.remove_force_field(stale), Err(Error::StaleHandle));
    assert_eq!(
        world.set_force_field(stale, fields[0]),
        Err(Error::StaleHandle)
    );
    let radial = Radial::new(Vec3::ZERO, r(1), r(1));
    assert_eq!(
        world.set_force_field(ids[0], ForceField::radial(radial.carrier(gone))),
        Err(Error::StaleHandle)
    );
    for (field, name) in [
        (ForceField::radial(radial.core(r(0))), "core"),
        (ForceField::air(Air::new().wind(v(501, 0, 0))), "wind"),
        (
            ForceField::water(Water::new(r(0)).density(r(-1))),
            "density",
        ),
        (fields[0].within(v(0, 1, 0), v(1, 0, 1)), "region"),
    ] {
        assert!(
            matches!(world.set_force_field(ids[0], field), Err(Error::OutOfRange { quantity, .. }) if quantity == name)
        );
    }
    assert!(
        world
            .blast(Blast::new(Vec3::ZERO, Real::MIN, r(1)))
            .is_err()
    );
    assert_eq!(world.hash(), hash);
}

/// With overflow checks on, this tests every sum.
#[test]
fn extreme_fields_on_extreme_bodies_never_overflow() {
    for seed in 0..1500 {
        let mut rng = Rng::new(seed);
        let mut pick = |values: &[f64]| pick(&mut rng, values);
        let def = WorldDef::new()
            .gravity(v(0, pick(&[-1000.0, -9.81, 0.0, 1000.0]), 0))
            .rate(pick(&[30.0, 480.0]) as u32);
        let mut scene = scene(def.substeps(pick(&[2.0, 4.0]) as u32));
        let ids = [0; 2].map(|_| {
            let [x, y, z] = [0; 3].map(|_| pick(&[0.011, 1.0, 99.0]));
            let shape = match pick(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]) as u32 {
                0 => Shape::point(),
                1 => Shape::sphere(r(x / 2.0)),
                2 => cuboid(x, y, z),
                3 => cone(x / 2.0, y).rounded(r(0.001)),
                4 => capsule(x / 2.0, y.min(99.0 - x)),
                5 => cylinder(x / 2.0, y),
                6 => hull(&mut scene, &corners(x, y, z)),
                7 => box_mesh(&mut scene, [x, y, z], 12),
                _ => box_mesh(&mut scene, [x, y, z], 10),
            };
            let def = BodyDef::dynamic(shape)
                .mass(r(pick(&[0.0001, 1.0, 1e9])))
                .at(v(pick(&[0.0, 0.004, 3e6]), 0, 0));
            let def =
                def.velocity(v(0, pick(&[0.0, -500.0]), 0))
                    .spin(v(pick(&[0.0, 1000.0]), 0, 0));
            scene.add(
                def.rotated(turn(v(1, 2, 3), pick(&[0.0, 40.0])))
                    .gravity_scale(r(pick(&[1.0, limits::GRAVITY_SCALE.end().to_num()]))),
            )
        });
        let mut radial = Radial::new(
            Vec3::ZERO,
            r(pick(&[-1e9, 1.0, 1e9])),
            r(pick(&[0.001, 4e6])),
        )
        .core(r(pick(&[0.001, 4e6])));
        radial.per = [Per::Kilogram, Per::Body, Per::SquareMetre][seed as usize % 3];
        radial.falloff =
            [Falloff::Constant, Falloff::Linear, Falloff::InverseSquare][seed as usize / 3 % 3];
        radial.carrier = (seed % 2 == 0).then_some(ids[0]);
        let water = Water::new(r(pick(&[0.0, 0.3, 4e6])))
            .density(r(pick(&[0.0, 1000.0, 1e5])))
            .damping(r(pick(&[0.0, 1000.0])));
        for field in [
            ForceField::radial(radial),
            ForceField::air(
                Air::new()
                    .wind(v(pick(&[0.0, 500.0]), 0, 0))
                    .density(r(pick(&[0.0, 1e5])))
                    .drag(r(100)),
            ),
            ForceField::water(water.drag(r(pick(&[0.0, 100.0]))).current(v(
                0,
                0,
                pick(&[0.0, 500.0]),
            ))),
        ] {
            scene.world.add_force_field(field).unwrap();
        }
        for _ in 0..6 {
            scene.world.step();
        }
        scene
            .world
            .blast(Blast::new(v(0, 1, 0), radial.strength, radial.radius).per(radial.per))
            .unwrap();
        assert!(
            scene
                .world
                .bodies()
                .all(|body| body.velocity().length() < 900),
            "seed {seed}"
        );
    }
}
