//! Snapshots and saves.

use std::collections::VecDeque;

use truestep::{
    BodyId, Capacity, Error, Event, Lanes, Pool, RestoreError, Rng, StepReport, Vec3, World,
    WorldDef,
};
use truestep_tests::chaos::{CAPACITY, Chaos, ROOMY, Temper};
use truestep_tests::*;

fn chaos(seed: u64, temper: Temper) -> Chaos {
    Chaos::new(seed, temper, CAPACITY, Lanes::widest(), Vec3::ZERO)
}

fn save(world: &TestWorld) -> Vec<u8> {
    let mut bytes = vec![0; world.save_len()];
    assert_eq!(world.save(&mut bytes), Ok(bytes.len()));
    bytes
}

fn observe(world: &TestWorld) -> (u64, Vec<BodyId>, Vec<BodyId>, Vec<Event>) {
    let (all, moved) = (
        world.bodies().map(|body| body.id()),
        world.moved_bodies().map(|body| body.id()),
    );
    (
        world.hash(),
        all.collect(),
        moved.collect(),
        world.events().collect(),
    )
}

fn step(chaos: &mut Chaos) -> (StepReport, impl PartialEq + std::fmt::Debug + use<>) {
    (chaos.step(), observe(&chaos.world))
}

#[test]
fn a_world_that_rolls_back_at_every_step_matches_one_that_never_does() {
    let (mut events, mut rng) = (0, Rng::new(1));
    for (seed, temper) in [(1, Temper::Mild), (2, Temper::Mild), (3, Temper::Wild)] {
        let (mut steady, mut twin) = (chaos(seed, temper), chaos(seed, temper));
        let (mut past, mut seen) = (VecDeque::new(), Vec::new());
        for now in 0..400 {
            past.push_front((snapshot_of(&twin.world), twin.rng, observe(&twin.world)));
            past.truncate(8);
            seen.push(step(&mut steady));
            events += steady.world.events().len();
            // A wrong guess at the future: other bodies come and go.
            twin.rng = Rng::new(rng.next_u64());
            for _ in 0..3 {
                twin.act();
            }
            twin.step();

            let back = rng.below(past.len() as u32) as usize;
            twin.world.restore(&past[back].0).unwrap();
            twin.rng = past[back].1;
            assert_eq!(observe(&twin.world), past[back].2);
            for expected in &seen[now - back..] {
                assert_eq!(&step(&mut twin), expected, "seed {seed}, step {now}");
            }
        }
    }
    assert!(events > 100, "only {events} events were compared");
}

#[test]
fn a_save_is_the_same_at_any_capacity_and_goes_on_in_another_world() {
    let mut first = chaos(4, Temper::Mild);
    let mut roomy = Chaos::new(4, Temper::Mild, ROOMY, Lanes::Scalar, Vec3::ZERO);
    for _ in 0..300 {
        assert_eq!(first.step(), roomy.step());
    }
    assert!(save(&first.world) == save(&roomy.world));
    // This one has another past, which must leave no trace.
    let mut second = Chaos::new(5, Temper::Mild, ROOMY, Lanes::Scalar, Vec3::ZERO);
    for _ in 0..600 {
        second.step();
    }
    second.world.load(&save(&first.world)).unwrap();
    second.rng = first.rng;
    for _ in 0..300 {
        assert_eq!(step(&mut first), step(&mut second));
    }
}

fn pile() -> Scene {
    let mut scene = Scene::new([
        ground(),
        cube(1).at(v(0, 0.5, 0)),
        ball(0.5).at(v(0, 1.5, 0)),
    ]);
    scene.run(0.1);
    scene
}

#[test]
fn a_snapshot_holds_only_what_is_used() {
    let world = pile().world;
    assert!(world.snapshot_len() < 3 * 1024 && world.capacity().bytes() > 1 << 20);
    let (needed, mut short) = (world.snapshot_len(), vec![7; world.snapshot_len() - 1]);
    assert_eq!(
        world.snapshot(&mut short),
        Err(Error::BufferTooSmall {
            needed,
            given: needed - 1
        })
    );
    assert!(short.iter().all(|&byte| byte == 7));
}

/// Restores it over another past, and returns the snapshot's share of the length of a save.
fn share_that_keeps_every_bit(world: &TestWorld) -> f64 {
    let capacity = world.capacity();
    let mut other = TestWorld::with_baked(
        WorldDef::new(),
        capacity,
        vec![!0; capacity.words()],
        world.baked().clone(),
    )
    .unwrap();
    let mut roomy = vec![0; capacity.bytes()];
    let length = world.snapshot(&mut roomy).unwrap();
    assert!(roomy[..length] == snapshot_of(world));
    other.restore(&roomy).unwrap();
    assert!(save(&other) == save(world));
    length as f64 / world.save_len() as f64
}

#[test]
fn bodies_and_contacts_that_are_alike_take_less_room_and_lose_nothing() {
    let heap = |differ: f64| {
        let balls = (0..300).map(|index| {
            let [x, y, z] = [index % 6, index / 36, index / 6 % 6].map(f64::from);
            let own = differ * f64::from(index);
            ball(0.5 - own)
                .at(v(x + 0.1 * y, 0.5 + y, z))
                .friction(r(0.5 + own))
                .user_data(index as u64)
        });
        let mut scene = Scene::new(balls.chain([ground()]));
        scene.run(0.5);
        share_that_keeps_every_bit(&scene.world)
    };
    let [alike, unlike] = [0.0, 1e-4].map(heap);
    assert!(alike < 0.65 && unlike > alike + 0.1, "{alike} and {unlike}");
    for (seed, temper) in [(6, Temper::Mild), (7, Temper::Wild)] {
        let mut chaos = chaos(seed, temper);
        for _ in 0..300 {
            chaos.step();
            share_that_keeps_every_bit(&chaos.world);
        }
    }
}

#[test]
fn a_snapshot_holds_more_pairs_than_sixteen_bits_can_count() {
    let capacity = Capacity::new().bodies(363).pairs(70_000).contacts(8);
    let mut world = Scene::empty(WorldDef::new(), capacity, Vec::new()).world;
    // So many at one place make 65,341 pairs, and one more 65,703.
    for (bodies, pairs) in [(362, 65_341), (1, 65_703)] {
        for _ in 0..bodies {
            world.add_body(ball(1)).unwrap();
        }
        assert_eq!(world.step().pairs, pairs);
        share_that_keeps_every_bit(&world);
    }
}

#[test]
fn a_damaged_save_or_a_short_snapshot_is_refused_and_changes_nothing() {
    let (source, mut world) = (pile().world, Scene::new([ball(1)]).world);
    let (whole, raw, before) = (save(&source), snapshot_of(&source), world.hash());
    for at in 0..whole.len() {
        let mut damaged = whole.clone();
        damaged[at] ^= 1 << (at % 8);
        assert!(
            matches!(world.load(&damaged), Err(Error::Restore(_))),
            "byte {at}"
        );
        assert!(
            world.load(&whole[..at]).is_err()
                && world.restore(&raw[..at.min(raw.len() - 1)]).is_err()
        );
    }
    let mut newer = whole.clone();
    newer[8] = 200;
    assert!(matches!(
        world.load(&newer),
        Err(Error::Restore(RestoreError::UnknownVersion {
            found: 200,
            ..
        }))
    ));
    assert_eq!(world.load(&raw), Err(RestoreError::WrongKind.into()));
    assert_eq!(world.restore(&whole), Err(RestoreError::WrongKind.into()));
    assert_eq!(world.hash(), before);
}

#[test]
fn a_world_with_too_little_room_says_which_pool() {
    let capacity = Capacity::new().bodies(2);
    let mut world = World::new(WorldDef::new(), capacity, vec![0; capacity.words()]).unwrap();
    assert_eq!(
        world.load(&save(&pile().world)),
        Err(RestoreError::NoRoom {
            pool: Pool::Bodies,
            needed: 3
        }
        .into())
    );
}

#[test]
fn other_baked_geometry_is_refused() {
    let hill = |rise: fn(f64, f64) -> f64| terrain([5, 5], [1.0, 1.0], rise);
    let source = Scene::on(hill(|x, _| x), 0.5).world;
    let mut other = Scene::on(hill(|_, z| z), 0.5).world;
    assert_eq!(
        other.restore(&snapshot_of(&source)),
        Err(RestoreError::OtherGeometry.into())
    );
    // The same bytes will do, though nothing has named them yet.
    let capacity = source.capacity();
    let mut fresh = Scene::empty(WorldDef::new(), capacity, hill(|x, _| x).1).world;
    fresh.load(&save(&source)).unwrap();
    assert_eq!(fresh.hash(), source.hash());
}
