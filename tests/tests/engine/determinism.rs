//! The same calls give the same bits. tests/soak.rs holds lanes and capacities to that.

use truestep::{Lanes, Real, Vec3};
use truestep_tests::chaos::{CAPACITY, Chaos, Temper};
use truestep_tests::*;

fn chaos(seed: u64, origin: Vec3) -> Chaos {
    Chaos::new(seed, Temper::Mild, CAPACITY, Lanes::widest(), origin)
}

#[test]
fn a_scene_moved_by_whole_metres_moves_exactly_alike() {
    for (seed, offset) in [
        (1, v(1_000_001, 7, -999_983)),
        (2, v(-2_000_000, 2_000_000, 1)),
    ] {
        let (mut home, mut away) = (chaos(seed, Vec3::ZERO), chaos(seed, offset));
        for step in 0..1500 {
            assert_eq!(home.step(), away.step());
            for (a, b) in home.world.bodies().zip(away.world.bodies()) {
                let (here, there) = (
                    (a.position() + offset, a.rotation()),
                    (b.position(), b.rotation()),
                );
                assert_eq!(
                    (here, a.velocity(), a.spin()),
                    (there, b.velocity(), b.spin()),
                    "step {step}"
                );
            }
        }
    }
}

#[test]
fn a_copy_of_a_world_goes_on_to_the_same_bits_on_other_lanes() {
    let mut original = chaos(3, Vec3::ZERO);
    for _ in 0..10 {
        let mut copy = original.clone();
        copy.world.set_lanes(Lanes::Scalar);
        for _ in 0..100 {
            assert_eq!(
                (original.step(), original.world.hash()),
                (copy.step(), copy.world.hash())
            );
        }
    }
}

#[test]
fn the_hash_notices_the_least_change() {
    let hash = |def| Scene::new([ground(), def]).world.hash();
    let (def, speck) = (cube(1).at(v(0, 1, 0)), Real::ONE >> 20);
    let mut hashes = vec![
        hash(def),
        hash(def.at(v(0, 1, 0) + Vec3::X * Real::DELTA)),
        hash(def.velocity(Vec3::X * speck)),
        hash(def.spin(Vec3::X * speck)),
        hash(def.friction(r(0.5) + speck)),
        hash(def.mass(r(1000) + Real::DELTA)),
        hash(def.sleep_speed(r(0.05) + speck)),
        Scene::weightless([ground(), def]).world.hash(),
        Scene::on(terrain([3, 3], [1.0, 1.0], |x, _| x), 0.5)
            .world
            .hash(),
        Scene::on(terrain([3, 3], [1.0, 1.0], |_, z| z), 0.5)
            .world
            .hash(),
    ];
    let count = hashes.len();
    hashes.sort_unstable();
    hashes.dedup();
    assert_eq!(hashes.len(), count);
}

#[cfg(target_arch = "x86_64")]
#[test]
fn avx2_is_chosen_where_the_processor_has_it() {
    assert_eq!(
        Scene::new([]).world.lanes() == Lanes::Avx2,
        is_x86_feature_detected!("avx2")
    );
}
