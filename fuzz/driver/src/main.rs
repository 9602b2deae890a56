//! Gives libFuzzer's bytes to the target that `TRUESTEP_FUZZ` names. `cargo xtask fuzz` runs it.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use truestep_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("TRUESTEP_FUZZ").expect("TRUESTEP_FUZZ names a target");
    let target = TARGETS.iter().find(|target| target.name == name);
    target.expect("there is such a target")
});

fn sow(corpus: &Path) {
    for (index, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), seed).expect("the corpus can be written");
    }
}

libfuzzer_sys::fuzz_target!(
    init: if let Some(corpus) = env::var_os("TRUESTEP_CORPUS") {
        sow(corpus.as_ref());
    },
    |bytes: &[u8]| {
        (TARGET.run)(bytes);
    }
);
