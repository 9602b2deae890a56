//! Bodies that stand on a structure load it, and feel it sag.

use truestep::{Body, DeformableError, Rng, StructureDef, Vec3, vec3};
use truestep_game::Outcome;

use super::structures::{TestWorld, assert_near, deck, floats, play, structure, total_reaction};

const GRAVITY: f64 = 9.81;

/// A level platform, 2 m square, on four posts that are 1 m tall and give `stiffness` N/m in all.
fn platform(stiffness: f64, body: &str) -> String {
    format!(
        "[[body]]\n{body}
        [[truss]]
        nodes = [[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1], [-1, -1, -1], [-1, -1, 1], [1, -1, 1], [1, -1, -1]]
        members = [[0, 4], [1, 5], [2, 6], [3, 7]]
        area = 0.0025\nyoung = {}\nlock = ['x', 'z']\nsupports = [4, 5, 6, 7]\ndeck = [[0, 1, 2, 3]]\n",
        stiffness * 100.0
    )
}

/// A box of 50 kg in the middle of a beam that is clamped at both ends.
fn beam(young: f64) -> String {
    format!(
        "[[body]]\nshape = {{ type = 'box', size = [0.5, 0.2, 0.4] }}\nposition = [1, 0.2, 0.2]\nmass = 50
        [[solid]]\ncells = [8, 1, 1]\ncell = [0.25, 0.1, 0.4]\nyoung = {young}
        fixed = [{{ min = [0, 0, 0], max = [0, 1, 1] }}, {{ min = [8, 0, 0], max = [8, 1, 1] }}]\n"
    )
}

fn rider(world: &TestWorld) -> Body<'_> {
    world.bodies().next().unwrap()
}

/// Steps until the body has slept for a second. Returns the most that it rose from its lowest so far.
fn settle(world: &mut TestWorld) -> f64 {
    let (mut lowest, mut rebound, mut slept) = (f64::MAX, 0.0_f64, 0);
    for _ in 0..1500 {
        assert!(world.step().flags.is_empty());
        let height = floats(rider(world).position())[1];
        lowest = lowest.min(height);
        rebound = rebound.max(height - lowest);
        slept = if rider(world).is_asleep() {
            slept + 1
        } else {
            0
        };
        if slept == 60 {
            return rebound;
        }
    }
    panic!("it is still awake, at {:?}", rider(world).position());
}

#[test]
fn a_box_rests_at_the_static_sag_without_ringing() {
    let body = "shape = { type = 'box', size = [2, 0.4, 2] }\nposition = [0, 0.2, 0]\nmass = 100";
    let usual = [1e10, 1e6, 1e5, 2e4].map(|stiffness| (stiffness, ""));
    let others = ["rate = 120", "substeps = 8"].map(|setting| (2e6, setting));
    for (stiffness, setting) in usual.into_iter().chain(others) {
        let mut world = play(
            &format!("[world]\n{setting}\n{}", platform(stiffness, body)),
            0,
        );
        let rebound = settle(&mut world);
        assert!(
            rebound < 0.0005,
            "it rebounds by {rebound} m on {stiffness} N/m"
        );
        let (weight, sag) = (100.0 * GRAVITY, 0.2 - floats(rider(&world).position())[1]);
        assert_near([sag], [weight / stiffness], 0.0006);
        assert_near(total_reaction(&world), [0.0, weight, 0.0], 0.002 * weight);
    }
}

#[test]
fn a_box_sleeps_on_a_stiff_beam_and_on_a_soft_one() {
    for young in [2e11, 2e8, 1e7] {
        let mut world = play(&beam(young), 0);
        let rebound = settle(&mut world);
        assert!(rebound < 0.0005, "it rebounds by {rebound} m at {young} Pa");
        let weight = 50.0 * GRAVITY;
        assert_near(total_reaction(&world), [0.0, weight, 0.0], 0.002 * weight);
        // Its edges rest on the nodes at x = 0.75 and 1.25, as the beam curves away between them.
        let under_edge = floats(structure(&world).displacement(3 * 4 + 2).unwrap())[1];
        assert_near(
            [floats(rider(&world).position())[1] - 0.2],
            [under_edge],
            0.001,
        );
    }
}

#[test]
fn a_weight_is_shared_by_the_lever_rule() {
    let ball = "shape = { type = 'sphere', radius = 0.2 }\nposition = [0.5, 0.2, -0.2]\nmass = 100";
    let world = play(&platform(1e10, ball), 60);
    let up = |node| floats(structure(&world).reaction(node).unwrap())[1] / (100.0 * GRAVITY);
    assert_near([up(6) + up(7), up(5) + up(6)], [0.75, 0.4], 0.002);
}

#[test]
fn friction_on_a_tilted_deck_is_a_load_too() {
    let tilt = "rotation = { axis = [0, 0, 1], degrees = 15 }";
    let body = format!(
        "shape = {{ type = 'box', size = [0.4, 0.4, 0.4] }}\nposition = [0, 0.2071, 0]\nmass = 10\n{tilt}"
    );
    let mut world = play(&(platform(1e6, &body) + tilt), 0);
    settle(&mut world);
    assert_near(total_reaction(&world), [0.0, 10.0 * GRAVITY, 0.0], 0.5);
}

#[test]
fn a_load_wakes_a_box_and_the_beam_recovers_when_both_are_gone() {
    let mut world = play(&beam(2e8), 0);
    settle(&mut world);
    let (id, before) = (super::structures::id(&world), rider(&world).position().y);
    for node in [18, 19] {
        world.set_load(id, node, vec3!(0, -2000, 0)).unwrap();
    }
    settle(&mut world);
    assert!(before - rider(&world).position().y > 0.005);
    assert_near(
        total_reaction(&world),
        [0.0, 4000.0 + 50.0 * GRAVITY, 0.0],
        1.0,
    );

    let body = rider(&world).id();
    world.remove_body(body).unwrap();
    for node in [18, 19] {
        world.set_load(id, node, Vec3::ZERO).unwrap();
    }
    (0..60).for_each(|_| _ = world.step());
    assert_eq!(structure(&world).max_displacement(), 0);
}

#[test]
fn a_structure_outlives_its_deck_and_refuses_a_false_one() {
    let mut world = play(&beam(2e8), 30);
    let bytes = structure(&world).table().as_bytes().to_vec();
    let def = StructureDef::new(truestep::Flexibility::new(&bytes).unwrap());
    let (body, deck) = (rider(&world).id(), deck(&world));
    let elsewhere = def.deck(deck).at(Vec3::X);
    for def in [def.deck(body), elsewhere] {
        assert_eq!(
            world.add_deformable(def),
            Err(DeformableError::NotADeck.into())
        );
    }
    world.remove_body(deck).unwrap();
    world.step();
    assert_eq!(total_reaction(&world), [0.0; 3]);
}

#[test]
fn a_character_may_drop_to_a_deck_that_is_the_only_ground() {
    let source =
        platform(1e6, "shape = { type = 'point' }") + "[[character]]\nposition = [0, 30, 0]";
    assert_eq!(super::play(&source, 300).outcome(), Outcome::Playing);
}

#[test]
fn a_snapshot_holds_a_deck_that_is_sinking() {
    let mut world = play(&beam(1e7), 10);
    let mut saved = vec![0; world.snapshot_len()];
    world.snapshot(&mut saved).unwrap();
    let hashes = [0; 2].map(|_| {
        world.restore(&saved).unwrap();
        (0..10).for_each(|_| _ = world.step());
        world.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn no_deck_throws_a_body_higher_than_it_fell_from() {
    let mut rng = Rng::new(6);
    for _ in 0..24 {
        let stiffness = [10.0, 1e3, 1e5, 1e7, 1e11][rng.below(5) as usize];
        let mass = [0.01, 1.0, 100.0, 1e5][rng.below(4) as usize];
        let (rate, substeps) = [(30, 4), (60, 4), (60, 1), (240, 2)][rng.below(4) as usize];
        let x = f64::from(rng.below(100)) / 100.0;
        let body = format!(
            "shape = {{ type = 'box', size = [0.4, 0.4, 0.4] }}\nposition = [{x}, 0.4, 0]\nmass = {mass}"
        );
        let source = format!(
            "world = {{ rate = {rate}, substeps = {substeps} }}\n{}",
            platform(stiffness, &body)
        );
        let mut world = play(&source, rate / 4);
        for _ in 0..90 {
            world.step();
            assert!(rider(&world).position().y < 0.25, "{source}");
        }
    }
}

#[test]
fn a_deck_far_from_the_origin_bears_the_same() {
    let baked = super::support::bake(beam(2e8)).unwrap();
    let capacity = truestep_game::Level::parse(&baked).unwrap().capacity();
    let [near, far] = [[0; 3], [3_000_000, -500, 77]].map(|offset| {
        let memory = vec![0; capacity.words()];
        let game = truestep_game::Game::moved_by(baked.clone(), capacity, memory, offset);
        let mut world = game.unwrap().world().clone();
        (0..20).for_each(|_| _ = world.step());
        Vec::from_iter(structure(&world).reactions())
    });
    assert!(near[0].1.y != 0);
    assert_eq!(near, far);
}

#[test]
fn a_jeep_that_drives_off_pushes_its_bridge_back() {
    let source =
        "[[solid]]\ncells = [6, 1, 1]\ncell = [3, 0.5, 4]\nposition = [-4, -0.5, -2]\nyoung = 3e9
        fixed = [{ min = [0, 0, 0], max = [0, 1, 1] }, { min = [6, 0, 0], max = [6, 1, 1] }]
        [[vehicle]]\n[[input]]\nstep = 0\nthrottle = 0.5";
    let mut world = play(source, 60);
    let speed = |world: &TestWorld| world.vehicles().next().unwrap().speed().to_num::<f64>();
    let before = speed(&world);
    (0..10).for_each(|_| _ = world.step());
    let acceleration = (speed(&world) - before) * 6.0;
    let mass: f64 = world.bodies().map(|body| body.mass().to_num::<f64>()).sum();
    assert!(acceleration > 1.0);
    let want = [mass * acceleration, mass * GRAVITY, 0.0];
    assert_near(total_reaction(&world), want, 0.01 * mass * GRAVITY);
}

#[test]
fn a_body_that_starts_asleep_still_loads_its_deck() {
    let mut world = play(
        &beam(2e9).replace("mass = 50", "mass = 50\nasleep = true"),
        0,
    );
    settle(&mut world);
    assert_near(total_reaction(&world), [0.0, 50.0 * GRAVITY, 0.0], 1.0);
}

/// A small box on a beam that a load bends by 7 cm, and an action after 2 s.
fn bent_beam(action: &str) -> String {
    format!(
        "[[body]]\nshape = {{ type = 'box', size = [0.1, 0.1, 0.1] }}\nposition = [1, 0.15, 0.2]\nmass = 1
        [[solid]]\nname = 'beam'\ncells = [20, 2, 4]\ncell = [0.1, 0.05, 0.1]\nyoung = 1e8
        fixed = [{{ min = [0, 0, 0], max = [0, 2, 4] }}, {{ min = [20, 0, 0], max = [20, 2, 4] }}]
        loads = [{{ node = [10, 2, 2], force = [0, -8000, 0] }}]
        [[action]]\ntime = 2\ndeformable = 'beam'\n{action}"
    )
}

#[test]
fn a_deck_that_springs_back_lifts_what_lies_on_it() {
    let level = bent_beam("type = 'load'\nnode = [10, 2, 2]\nforce = [0, 0, 0]");
    let height = |steps| floats(rider(&play(&level, steps)).position())[1];
    assert!(height(110) < 0.1);
    assert_near([height(240)], [0.15], 0.002);
}

#[test]
fn a_structure_that_is_removed_takes_its_deck_along() {
    let world = play(&bent_beam("type = 'remove'"), 180);
    assert_eq!(world.bodies().count(), 1);
    assert_near(floats(rider(&world).velocity()), [0.0, -GRAVITY, 0.0], 0.2);
}
