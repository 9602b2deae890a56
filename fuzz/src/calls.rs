//! Sequences of calls to the engine.

use truestep::{Lanes, Rng, Vec3};
use truestep_tests::chaos::{CAPACITY, Chaos, Temper};
use truestep_tests::snapshot_of;

use crate::noise::noise;

/// What to do, and the seed of its arguments.
type Order = [u8; 4];
const MOST_ORDERS: usize = 128;

pub fn seeds() -> Vec<Vec<u8>> {
    noise::<Order>(&[16, 32, 32, 64, 64, 64, 128, 128])
}

pub fn call(bytes: &[u8]) -> bool {
    let Some((&[mood, seed @ ..], orders)) = bytes.as_chunks::<4>().0.split_first() else {
        return false;
    };
    let number = |[a, b, c]: [u8; 3]| u64::from(u32::from_le_bytes([a, b, c, 0]));
    let temper = if mood % 4 == 0 {
        Temper::Mild
    } else {
        Temper::Wild
    };
    // Small pools fill, which has paths of its own.
    let capacity = CAPACITY
        .pairs(256)
        .contacts(if mood < 128 { 256 } else { 12 })
        .events(32);
    let mut chaos = Chaos::new(number(seed), temper, capacity, Lanes::Scalar, Vec3::ZERO);
    let mut kept: Option<(Vec<u8>, u64)> = None;
    for &[order, seed @ ..] in orders.iter().take(MOST_ORDERS) {
        chaos.rng = Rng::new(number(seed));
        match order {
            0..192 => chaos.act(),
            192..248 => _ = chaos.step(),
            248..252 => kept = Some((snapshot_of(&chaos.world), chaos.world.hash())),
            _ => {
                if let Some((snapshot, hash)) = &kept {
                    chaos.world.restore(snapshot).expect("it is this world's");
                    assert_eq!(chaos.world.hash(), *hash);
                }
            }
        }
    }
    true
}
