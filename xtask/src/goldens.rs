//! `cargo xtask goldens`: builds and runs `src/bin/drive-goldens.rs`.

use anyhow::Result;

use crate::shell::{Run, cargo};

pub fn run(keep_revision: bool) -> Result<()> {
    cargo()
        .args(["run", "--package", "xtask", "--features", "engine"])
        .args(["--bin", "drive-goldens", "--"])
        .args(keep_revision.then_some("--keep-revision"))
        .run()
}
