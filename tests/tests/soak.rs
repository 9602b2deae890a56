//! Random calls and steps, for as long as `TRUESTEP_SOAK_STEPS` says. `cargo xtask soak` sets it.

use truestep_tests::chaos::{Temper, assert_twins_agree};
use truestep_tests::effort;

const STEPS_PER_SCENE: u64 = 1000;

fn soak(temper: Temper) {
    let steps = effort("TRUESTEP_SOAK_STEPS", 3000);
    let scenes = 0..u64::div_ceil(steps, STEPS_PER_SCENE);
    let contacts = scenes
        .map(|seed| assert_twins_agree(seed, temper, STEPS_PER_SCENE))
        .max();
    assert!(
        contacts > Some(16),
        "the scenes must be busy enough to fill the lanes"
    );
}

#[test]
fn everyday_scenes_have_the_same_bits_on_any_lanes_and_capacity() {
    soak(Temper::Mild);
}

#[test]
fn extreme_calls_never_panic_or_overflow_and_flag_alike_on_any_lanes() {
    soak(Temper::Wild);
}
