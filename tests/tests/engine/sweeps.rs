//! Nothing passes through what stands still, and `ccd` bodies pass through nothing.

use truestep::{
    BodyDef, BodyId, Child, ContactEdit, DistanceFieldDef, Filter, Hooks, JointDef, MeshDef, Rng,
    Shape, Vec3, WorldDef,
};
use truestep_tests::*;

fn small_shapes() -> [Shape; 6] {
    [
        Shape::sphere(r(0.05)),
        Shape::cuboid(v(0.1, 0.1, 0.1)),
        Shape::cuboid(v(0.6, 0.03, 0.03)),
        Shape::capsule(r(0.02), r(0.5)),
        Shape::cylinder(r(0.2), r(0.02)),
        Shape::cone(r(0.1), r(0.3)),
    ]
}

/// A sheet 1 cm thick, at `x`.
fn sheet(x: f64) -> BodyDef {
    block(v(0.01, 400, 400), v(x, 0, 0))
}

/// Steps, whatever is flagged, and returns the farthest that a body's centre got along x.
fn farthest(scene: &mut Scene, id: BodyId, steps: u32) -> f64 {
    most((0..steps).map(|_| {
        scene.world.step();
        scene.world.body(id).unwrap().centre_of_mass().x.to_num()
    }))
}

/// A heavy ball that is about to strike what rests at the origin, and misses the sheets itself.
fn hammer(speed: f64) -> BodyDef {
    ball(0.3)
        .mass(r(50))
        .at(v(-0.8, 0, 0))
        .velocity(v(speed, 0, 0))
}

#[test]
fn a_body_that_is_struck_within_a_step_stops_at_a_thin_wall() {
    for shape in small_shapes() {
        for (speed, restitution) in [(60.0, 0.0), (200.0, 0.0), (200.0, 0.9)] {
            let mut scene = Scene::weightless([sheet(0.9), hammer(speed)]);
            let id = scene.add(
                BodyDef::dynamic(shape)
                    .mass(r(0.5))
                    .restitution(r(restitution)),
            );
            assert_below!(farthest(&mut scene, id, 30), 0.9, "{shape:?} at {speed}");
        }
    }
}

#[test]
fn a_body_that_is_pushed_hard_within_a_step_stops_at_a_thin_wall() {
    for shape in small_shapes().into_iter().chain([Shape::point()]) {
        let mut scene = Scene::weightless([sheet(1.0)]);
        let id = scene.add(BodyDef::dynamic(shape).mass(r(1)));
        scene.world.apply_force(id, v(24_000, 0, 0)).unwrap();
        assert_below!(farthest(&mut scene, id, 30), 1.0, "{shape:?}");
    }
}

#[test]
fn a_bullet_that_a_ramp_deflects_stops_at_the_ceiling() {
    let ramp = block(v(0.2, 4, 4), v(0, 0, 0))
        .rotated(turn(Vec3::Z, -45))
        .friction(r(0));
    let mut scene = Scene::weightless([ramp, block(v(400, 0.01, 400), v(0, 1.6, 0))]);
    let track = scene.follow(
        ball(0.02)
            .friction(r(0))
            .at(v(-0.5, 0, 0))
            .velocity(v(400, 0, 0)),
        0.1,
    );
    assert_below!(most(track.iter().map(|state| state.p[1])), 1.6);
}

/// The walls of a box of 4 m, each 1 cm thick.
fn thin_box() -> impl Iterator<Item = BodyDef> {
    [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| {
        [-1.0, 1.0].map(|side| block(v(4.1, 4.1, 4.1) - axis * r(4.09), axis * r(2.0 * side)))
    })
}

#[test]
fn a_thrown_rod_gains_no_energy_and_ends_on_the_floor() {
    let rods = [v(0.6, 0.03, 0.03), v(0.02, 0.1, 1)].map(Shape::cuboid);
    let mut rng = Rng::new(6);
    for shape in rods.into_iter().chain([Shape::capsule(r(0.02), r(0.5))]) {
        for round in 0..240 {
            let mut scene = Scene::new(thin_box());
            let def = BodyDef::dynamic(shape)
                .rotated(turn(any_vector(&mut rng, 1.0), 70))
                .velocity(any_vector(&mut rng, [8.0, 20.0, 80.0, 250.0][round % 4]))
                .spin(any_vector(&mut rng, 50.0));
            let (id, start) = (scene.add(def), scene.kinetic_energy());
            for step in 0..200 {
                let before = scene.energy();
                scene.world.step();
                assert_below!(
                    (scene.energy() - before) / start,
                    0.03,
                    "{shape:?}, round {round}, step {step}"
                );
            }
            let end = scene.state(id).p;
            assert_below!(most(end.map(f64::abs)), 2.0, "{shape:?}, round {round}");
            assert_below!(end[1], -1.3, "{shape:?}, round {round}");
        }
    }
}

#[test]
fn tumbling_bodies_never_leave_a_thin_box() {
    let mut rng = Rng::new(5);
    for round in 0..12 {
        let mut scene = Scene::new(thin_box());
        for (shape, i) in small_shapes().into_iter().cycle().zip(0..12) {
            let place = v(
                i % 3 - 1,
                f64::from(i / 3 % 2) - 0.5,
                f64::from(i / 6) - 0.5,
            );
            let def = BodyDef::dynamic(shape)
                .at(place)
                .rotated(turn(any_vector(&mut rng, 1.0), 70));
            let speed = [20.0, 80.0, 250.0][round % 3];
            scene.add(
                def.velocity(any_vector(&mut rng, speed))
                    .spin(any_vector(&mut rng, 50.0))
                    .restitution(r((round % 2) as f64 * 0.8)),
            );
        }
        for step in 0..300 {
            scene.world.step();
            for body in scene.world.bodies().skip(6) {
                let out = most(floats(body.centre_of_mass()).map(f64::abs));
                assert_below!(out, 2.0, "round {round}, step {step}, {:?}", body.shape());
            }
        }
        // None is left hanging in a wall.
        if round % 2 == 0 {
            assert_below!(
                most(
                    scene
                        .world
                        .bodies()
                        .skip(6)
                        .map(|body| body.position().y.to_num())
                ),
                -1.3,
                "round {round}"
            );
        }
    }
}

#[test]
fn a_struck_body_stays_above_a_height_field() {
    let mut scene = Scene::on(
        terrain([33, 33], [1.0, 1.0], |x, z| 0.01 * (x * x + z * z)),
        0.5,
    );
    let id = scene.add(ball(0.05).mass(r(0.1)).at(v(0.3, 1, 0.2)));
    scene.add(
        ball(0.3)
            .mass(r(50))
            .at(v(0.3, 1.5, 0.2))
            .velocity(v(0, -300, 0))
            .restitution(r(0.9)),
    );
    for _ in 0..10 {
        scene.world.step();
        assert!(scene.state(id).p[1] > 0.0);
    }
}

#[test]
fn two_bullets_meet_and_part() {
    let mut scene = Scene::weightless([]);
    let ids = [1.0, -1.0].map(|side| {
        scene.add(
            ball(0.1)
                .at(v(-2.5 * side, 0, 0))
                .velocity(v(100.0 * side, 0, 0))
                .restitution(r(1))
                .ccd(true),
        )
    });
    for _ in 0..12 {
        scene.step();
        assert_below!(scene.state(ids[0]).p[0], scene.state(ids[1]).p[0]);
    }
    assert_near!(scene.state(ids[0]).v[0], -100.0, 0.1);
}

#[test]
fn a_struck_body_meets_a_loose_sheet_if_either_is_ccd() {
    let loose = BodyDef::dynamic(Shape::cuboid(v(0.01, 2, 2)))
        .at(v(0.9, 0, 0))
        .mass(r(1000));
    let drifting = BodyDef::kinematic(loose.shape)
        .at(v(0.9, 0, 0))
        .velocity(v(-1, 0, 0));
    for wall in [loose, loose.asleep(true), drifting] {
        for (bullet_is_ccd, wall_is_ccd) in [(true, false), (false, true), (true, true)] {
            let mut scene = Scene::with(WorldDef::new().gravity(Vec3::ZERO), []);
            let hammer = scene.add(hammer(200.0).filter(Filter::new(1, 2)));
            let wall = scene.add(wall.ccd(wall_is_ccd));
            let bullet = scene.add(
                ball(0.05)
                    .mass(r(0.5))
                    .filter(Filter::new(2, 1))
                    .ccd(bullet_is_ccd),
            );
            scene.step();
            scene.world.remove_body(hammer).unwrap();
            for _ in 0..10 {
                assert_below!(scene.state(bullet).p[0], scene.state(wall).p[0]);
                scene.step();
            }
        }
    }
}

#[test]
fn a_row_of_ccd_balls_keeps_its_order_and_its_momentum() {
    let mut scene = Scene::weightless([]);
    let ids = [0, 1, 2, 3, 4].map(|i| {
        let def = ball(0.05)
            .mass(r(1))
            .at(v(0.4 * f64::from(i), 0, 0))
            .ccd(true);
        scene.add(
            def.velocity(v(if i == 0 { 400 } else { 0 }, 0, 0))
                .restitution(r(0.5)),
        )
    });
    for _ in 0..30 {
        scene.step();
        assert!(ids.map(|id| scene.state(id).p[0]).is_sorted());
    }
    assert_near!(scene.momenta()[0][0], 400.0, 0.01);
}

#[test]
fn a_sweep_passes_what_contacts_would_pass() {
    struct Curtain;
    impl Hooks for Curtain {
        fn edit_contact(&mut self, contact: &mut ContactEdit<'_>) {
            if contact.put_first(|body| body.user_data() == 1) {
                contact.discard();
            }
        }
    }
    let beside = block(v(1, 1, 1), v(1, 0.56, 0));
    for wall in [
        sheet(1.0).sensor(true),
        sheet(1.0).filter(Filter::new(1, 0)),
        sheet(1.0).user_data(1),
        beside,
    ] {
        let mut scene = Scene::weightless([wall]);
        let id = scene.add(ball(0.05).mass(r(1)));
        scene.world.apply_force(id, v(24_000, 0, 0)).unwrap();
        scene.watch(&mut Curtain, 1.0 / RATE);
        assert_near!(scene.state(id).p[0], 400.0 / RATE / 2.0, 0.001);
    }
}

/// Two triangles with no thickness, at x = 0, or a closed box.
fn mesh(scene: &mut Scene, half: [f64; 3]) -> Shape {
    let (corners, triangles) = box_surface(half);
    let count = if half[0] == 0.0 { 2 } else { 12 };
    let def = MeshDef::new(&corners, &triangles[..count]);
    Shape::geometry(scene.world.add_mesh(def).unwrap())
}

fn dumbbell(scene: &mut Scene) -> Shape {
    let weight = Child::new(Shape::sphere(r(0.05)));
    let ends = [weight.at(v(0, 0.2, 0)), weight.at(v(0, -0.2, 0))];
    Shape::geometry(scene.world.add_compound(&ends).unwrap())
}

fn sampled_ball(scene: &mut Scene) -> Shape {
    let def = DistanceFieldDef::new([9, 9, 9], r(0.04));
    Shape::geometry(
        scene
            .world
            .add_distance_field(def, |point| point.length() - r(0.1))
            .unwrap(),
    )
}

#[test]
fn no_kind_of_body_is_flung_through_a_mesh_or_a_sheet() {
    let bodies: [fn(&mut Scene) -> Shape; 5] = [
        |_| Shape::cuboid(v(0.1, 0.1, 0.1)),
        |_| Shape::capsule(r(0.02), r(0.5)),
        |scene| mesh(scene, [0.1, 0.05, 0.2]),
        dumbbell,
        sampled_ball,
    ];
    let mut rng = Rng::new(2);
    for (kind, body) in bodies.into_iter().enumerate() {
        for round in 0..60 {
            let mut scene = Scene::weightless([]);
            let wall = if round % 2 == 0 {
                mesh(&mut scene, [0.0, 200.0, 200.0])
            } else {
                sheet(0.0).shape
            };
            scene.add(BodyDef::fixed(wall).at(v(1, 0, 0)));
            let def = BodyDef::dynamic(body(&mut scene))
                .mass(r(1))
                .rotated(turn(any_vector(&mut rng, 1.0), 70));
            let id = scene.add(def.spin(any_vector(&mut rng, 30.0)));
            let push = v(300, 0, 0) + any_vector(&mut rng, 100.0);
            match round % 4 {
                0 | 1 => scene.world.apply_force(id, push * r(RATE)).unwrap(),
                _ => scene.world.set_velocity(id, push).unwrap(),
            }
            assert_below!(
                farthest(&mut scene, id, 30),
                1.0,
                "kind {kind}, round {round}"
            );
        }
    }
}

#[test]
fn a_sweep_stops_a_whole_chain_and_opens_no_joint() {
    let mut scene = Scene::weightless([block(v(0.01, 0.3, 2), v(1, 0, 0))]);
    let links = [0.0, 0.4, 0.8].map(|y| scene.add(ball(0.1).mass(r(1)).at(v(0, y, 0))));
    let joints = [0, 1].map(|i| {
        let def = JointDef::ball(links[i], links[i + 1], v(0, 0.2 + 0.4 * i as f64, 0));
        scene.world.add_joint(def).unwrap()
    });
    for link in links {
        scene.world.apply_force(link, v(12_000, 0, 0)).unwrap();
    }
    scene.step();
    assert_near!(scene.state(links[0]).p[0], 0.895, 0.002);
    for joint in joints {
        let [first, second] = scene.world.joint(joint).unwrap().anchors().map(floats);
        assert_below!(distance(first, second), 0.001);
    }
}

#[test]
fn a_mesh_that_is_thrown_about_a_room_neither_leaves_it_nor_freezes() {
    let mut rng = Rng::new(4);
    for round in 0..24 {
        let mut scene = Scene::weightless([]);
        let room = if round % 2 == 0 {
            mesh(&mut scene, [2.0; 3])
        } else {
            let wall = |axis: Vec3| {
                Child::new(Shape::cuboid(v(4.4, 4.4, 4.4) - axis * r(4.2))).at(axis * r(2.1))
            };
            let walls =
                [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| [wall(axis), wall(axis).at(axis * r(-2.1))]);
            Shape::geometry(scene.world.add_compound(walls.as_flattened()).unwrap())
        };
        scene.add(BodyDef::fixed(room).friction(r(0)));
        let def = BodyDef::dynamic(mesh(&mut scene, [0.1; 3]))
            .rotated(turn(any_vector(&mut rng, 1.0), 70));
        let id = scene.add(def.velocity(any_vector(&mut rng, 50.0)));
        let mut held = 0;
        for step in 0..120 {
            let before = scene.state(id);
            scene.world.step();
            let now = scene.state(id);
            held = if now.p == before.p && now.speed() > 0.1 {
                held + 1
            } else {
                0
            };
            assert!(held < 4, "round {round} is frozen at step {step}");
            assert_below!(most(now.p.map(f64::abs)), 2.0, "round {round}, step {step}");
        }
    }
}

#[test]
fn a_ccd_body_that_is_stopped_at_a_moving_sheet_ends_the_step_against_it() {
    for speed in [-6.0, 6.0] {
        let sheet = BodyDef::kinematic(Shape::cuboid(v(0.01, 50, 50)));
        let mut scene = Scene::weightless([sheet.at(v(1, 0, 0)).velocity(v(speed, 0, 0))]);
        let id = scene.add(ball(0.05).mass(r(1)).ccd(true));
        scene.world.apply_force(id, v(24_000, 0, 0)).unwrap();
        let touching = 1.0 + speed / RATE - 0.005 - 0.05;
        assert_near!(farthest(&mut scene, id, 1), touching, 0.02, "at {speed}");
    }
}
