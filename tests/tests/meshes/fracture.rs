//! Bodies that break.

use truestep::*;
use truestep_tests::*;

const ROOMY: Capacity = Capacity::new()
    .bodies(32)
    .pairs(256)
    .contacts(256)
    .events(64)
    .geometries(32)
    .geometry_bytes(1 << 14)
    .deformable_bytes(1 << 13);

fn space(capacity: Capacity) -> Scene {
    let def = WorldDef::new().sleep(false).gravity(Vec3::ZERO);
    Scene::empty(def, capacity, Vec::new())
}

/// Cubes of 0.2 m and 8 kg at these places.
fn bricks(scene: &mut Scene, places: &[Vec3]) -> Shape {
    let brick = Child::new(Shape::cuboid(v(0.2, 0.2, 0.2)));
    let children: Vec<_> = places.iter().map(|&place| brick.at(place)).collect();
    Shape::geometry(scene.world.add_compound(&children).unwrap())
}

/// A row of bricks along x, with a bond of each strength between one and the next.
fn row(scene: &mut Scene, strengths: &[f64]) -> (BodyId, DeformableId) {
    let places = (0..=strengths.len()).map(|index| v(0.2 * index as f64, 0, 0));
    let shape = bricks(scene, &places.collect::<Vec<_>>());
    let body = scene.add(BodyDef::dynamic(shape).friction(r(0)).user_data(7));
    let bond = |(index, &strength)| Bond::new(index, index + 1, r(strength));
    let bonds: Vec<_> = (0..).zip(strengths).map(bond).collect();
    let def = BreakableDef::new(body, bonds.len() as u32 + 1, &bonds);
    (body, scene.world.add_deformable(def).unwrap())
}

/// A ball of 8 kg that is about to meet a row end on.
fn shoot(scene: &mut Scene, speed: f64) -> BodyId {
    let shot = ball(0.05).mass(r(8)).at(v(-0.15, 0, 0));
    scene.add(shot.velocity(v(speed, 0, 0)))
}

fn groups(scene: &Scene, id: DeformableId) -> usize {
    scene.world.breakable(id).unwrap().bodies().count()
}

#[test]
fn a_bond_breaks_at_the_impulse_that_it_must_pass_on() {
    // Three equal masses end at 1 m/s, so the far brick takes 8 N s.
    for (strength, expected) in [(7.8, 2), (8.2, 1)] {
        let mut scene = space(ROOMY);
        let (_, id) = row(&mut scene, &[strength]);
        shoot(&mut scene, 3.0);
        scene.run(0.1);
        assert_eq!(groups(&scene, id), expected, "{strength}");
    }
}

#[test]
fn a_weak_bond_breaks_far_from_the_blow_and_the_heavier_group_keeps_the_body() {
    let mut scene = space(ROOMY);
    let (body, id) = row(&mut scene, &[1000.0, 1000.0, 1.0, 1000.0]);
    shoot(&mut scene, 3.0);
    let events = scene.watch(&mut NoHooks, 0.1);
    let [
        (
            _,
            Event::Fragment {
                parent, fragment, ..
            },
        ),
    ] = events[..]
    else {
        panic!("{events:?}");
    };
    assert_eq!((parent.body, fragment.user_data), (body, 7));
    let thing = scene.world.breakable(id).unwrap();
    let owners = [0, 1, 2, 3, 4].map(|piece| thing.body_of(piece).unwrap());
    assert_eq!(owners, [body, body, body, fragment.body, fragment.body]);
    assert_eq!(thing.bonds().count(), 3);
    let fragment = scene.world.body(fragment.body).unwrap();
    assert!(fragment.mass().dist(r(16)) < r(0.001) && fragment.material().friction == 0);
}

#[test]
fn a_break_keeps_mass_momentum_and_angular_momentum_and_adds_no_energy() {
    let mut rng = Rng::new(5);
    for _ in 0..8 {
        let mut scene = space(ROOMY);
        let (body, id) = row(&mut scene, &[0.5, 900.0, 0.3, 0.4]);
        scene
            .world
            .set_spin(body, any_vector(&mut rng, 0.5))
            .unwrap();
        let shot = ball(0.05).mass(r(3)).at(v(0.03, 0.16, 0.02));
        scene.add(shot.velocity(v(0, -6, 0) + any_vector(&mut rng, 1.0)));
        let mass = |scene: &Scene| scene.world.bodies().map(|body| body.mass()).sum::<Real>();
        let before = (mass(&scene), scene.momenta(), scene.kinetic_energy());
        scene.step();
        assert_eq!(groups(&scene, id), 4);
        assert_eq!(mass(&scene), before.0);
        let [linear, angular] = scene.momenta();
        assert!(
            distance(linear, before.1[0]) < 0.002,
            "{linear:?} {before:?}"
        );
        assert!(
            distance(angular, before.1[1]) < 0.02,
            "{angular:?} {before:?}"
        );
        assert!(scene.kinetic_energy() <= before.2);
    }
}

#[test]
fn a_ring_that_breaks_shields_the_next_from_half_of_what_it_could_not_bear() {
    // Of 32 N s the first bond bears 8, so the second feels 8 + 12.
    for (strength, expected) in [(19.5, 3), (20.5, 2)] {
        let mut scene = space(ROOMY);
        let shape = bricks(&mut scene, &[0.0, 0.2, 0.4].map(|y| v(0, -y, 0)));
        let body = scene.add(BodyDef::fixed(shape));
        let bonds = [
            Bond::new(0, 1, r(8)),
            Bond::new(1, 2, r(strength)),
            Bond::to_ground(2, r(99)),
        ];
        let id = scene
            .world
            .add_deformable(BreakableDef::new(body, 3, &bonds));
        shoot(&mut scene, 4.0);
        scene.step();
        assert_eq!(groups(&scene, id.unwrap()), expected, "{strength}");
    }
}

/// Three by three static bricks across x, of which the lowest are bonded to the ground.
fn wall(scene: &mut Scene, strength: f64) -> (BodyId, DeformableId) {
    let place = |index: u32| {
        v(
            0,
            0.2 * f64::from(index / 3) - 0.4,
            0.2 * f64::from(index % 3) - 0.2,
        )
    };
    let shape = bricks(scene, &(0..9).map(place).collect::<Vec<_>>());
    let body = scene.add(BodyDef::fixed(shape).friction(r(0)));
    let bonds: Vec<_> = (0..3)
        .flat_map(|k| {
            let (strong, weak) = (r(10_000), r(strength));
            [
                Bond::to_ground(k, strong),
                Bond::new(k, k + 3, strong),
                Bond::new(k + 3, k + 6, if k == 1 { weak } else { strong }),
            ]
        })
        .collect();
    let def = BreakableDef::new(body, 9, &bonds);
    (body, scene.world.add_deformable(def).unwrap())
}

#[test]
fn a_ball_goes_through_a_wall_and_loses_only_what_the_bond_bore() {
    let mut scene = space(ROOMY);
    let (body, id) = wall(&mut scene, 16.0);
    let shot = shoot(&mut scene, 10.0);
    scene.run(0.3);
    assert_eq!(groups(&scene, id), 2);
    assert_eq!(scene.world.body(body).unwrap().kind(), BodyKind::Static);
    // Of 80 N s the bond takes 16, and the ball shares the rest with a brick of its own mass.
    let state = scene.state(shot);
    assert!(
        (state.v[0] - 4.0).abs() < 0.1 && state.p[0] > 0.5,
        "{state:?}"
    );
}

#[test]
fn a_static_body_that_loses_its_ground_becomes_dynamic() {
    let mut scene = space(ROOMY);
    let shape = bricks(&mut scene, &[Vec3::ZERO, v(0.2, 0, 0)]);
    let body = scene.add(BodyDef::fixed(shape));
    let bonds = [Bond::new(0, 1, r(1000)), Bond::to_ground(1, r(8))];
    let id = (scene
        .world
        .add_deformable(BreakableDef::new(body, 2, &bonds)))
    .unwrap();
    shoot(&mut scene, 4.0);
    scene.run(0.2);
    assert_eq!(groups(&scene, id), 1);
    assert!(
        (scene.state(body).v[0] - 1.0).abs() < 0.02,
        "{:?}",
        scene.state(body)
    );
}

#[test]
fn with_any_pool_full_it_stays_whole_and_a_flag_is_raised() {
    let one_compound = Compound::bytes_for(2, 0) as u32;
    let tight = [
        ROOMY.bodies(2),
        ROOMY.geometries(1),
        ROOMY.geometry_bytes(one_compound),
    ];
    for capacity in tight {
        let mut scene = space(capacity);
        let (body, id) = row(&mut scene, &[1.0]);
        let shot = shoot(&mut scene, 3.0);
        let flags = scene.world.step().flags;
        assert!(flags.names().eq(["fragments_full"]), "{flags:?}");
        assert_eq!(scene.world.breakable(id).unwrap().bonds().count(), 1);
        assert_eq!(scene.world.bodies().count(), 2);
        for id in [body, shot] {
            assert!((scene.state(id).v[0] - 1.0).abs() < 0.02);
        }
    }
}

#[test]
fn a_break_rolls_back_and_happens_again_at_any_capacity() {
    let run = |scene: &mut Scene| {
        scene.run(0.2);
        scene.world.hash()
    };
    let [first, second] = [ROOMY, ROOMY.bodies(9).geometries(8)].map(|capacity| {
        let mut scene = space(capacity);
        let (_, id) = row(&mut scene, &[0.5, 900.0, 0.3, 900.0]);
        shoot(&mut scene, 5.0);
        let snapshot = snapshot_of(&scene.world);
        let hash = run(&mut scene);
        assert_eq!(groups(&scene, id), 3);
        scene.world.restore(&snapshot).unwrap();
        assert_eq!(groups(&scene, id), 1);
        assert_eq!(run(&mut scene), hash);
        hash
    });
    assert_eq!(first, second);
}

#[test]
fn a_fragment_breaks_again_and_its_geometry_goes_with_it() {
    let mut scene = space(ROOMY);
    let (_, id) = row(&mut scene, &[40.0, 0.5, 40.0]);
    let bytes = scene.world.geometry_bytes_used();
    let shot = shoot(&mut scene, 1.0);
    scene.run(0.05);
    assert_eq!(groups(&scene, id), 2);
    scene.world.set_velocity(shot, v(60, 0, 0)).unwrap();
    scene.run(0.1);
    assert_eq!(groups(&scene, id), 4);
    for body in scene
        .world
        .breakable(id)
        .unwrap()
        .bodies()
        .collect::<Vec<_>>()
    {
        scene.world.remove_body(body).unwrap();
    }
    scene.step();
    assert_eq!(scene.world.breakable(id).unwrap().body_of(0), None);
    assert_eq!(scene.world.geometries().count(), 1);
    assert_eq!(scene.world.geometry_bytes_used(), bytes);
}

#[test]
fn what_could_not_break_is_refused() {
    let mut scene = space(ROOMY);
    let shape = bricks(&mut scene, &[Vec3::ZERO, v(0.2, 0, 0)]);
    let (body, plain) = (scene.add(BodyDef::dynamic(shape)), scene.add(ball(1)));
    let light = scene.add(BodyDef::dynamic(shape).mass(r(0.00015)));
    for (body, pieces, bond, words) in [
        (plain, 2, Bond::new(0, 1, r(1)), "a compound"),
        (body, 3, Bond::new(0, 1, r(1)), "pieces"),
        (body, 2, Bond::new(0, 2, r(1)), "piece"),
        (body, 2, Bond::new(1, 1, r(1)), "twice"),
        (body, 2, Bond::new(0, 1, r(0)), "strength"),
        (light, 2, Bond::new(0, 1, r(1)), "mass of a piece"),
    ] {
        let hash = scene.world.hash();
        let error = scene
            .world
            .add_deformable(BreakableDef::new(body, pieces, &[bond]));
        assert!(error.unwrap_err().to_string().contains(words), "{error:?}");
        assert_eq!(scene.world.hash(), hash);
    }
}
