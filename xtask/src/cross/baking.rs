//! The same sources give the same bytes on every host.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use crate::shell::{Run, root};

/// These take the importer through geography, holes, resampling, its layers, a route and a map.
const IMPORT: &str = "import minnesota/height.png --tile 17/31341/46360 --heights 380:410 --nodata 0 --resample 1.3 \
    --detail --photo ../../docs/images/import-map.jpg --cover ../../examples/meadow/woods.png --legend #000000=sand,#ffffff=grass,#555555=ice,#aaaaaa=rock,#2a2a2a=mud,#808080=dirt,#d4d4d4=snow";

/// The content of each file, by its name.
pub type Outputs = BTreeMap<PathBuf, Vec<u8>>;

/// Unoptimized and emulated, these take long to bake.
const LARGE: [&str; 7] = [
    "minnesota",
    "dunes",
    "avalanche",
    "crossing",
    "canyon",
    "ford",
    "span",
];

/// Bakes the built-in levels. Unless `is_short`, those include the large ones, an imported one and the example.
pub fn outputs(truestep: impl Fn() -> Command, is_short: bool) -> Result<Outputs> {
    let (sources, scratch) = (root().join("levels/sources"), tempfile::tempdir()?);
    let run = |command: &mut Command, out: &Path| {
        command
            .arg("--out")
            .arg(out)
            .current_dir(&sources)
            .stdout(Stdio::piped())
            .read()
    };
    let mut levels = Vec::new();
    // Unoptimized and emulated, these two take minutes.
    if !is_short {
        run(truestep().args(IMPORT.split(' ')), scratch.path())?;
        levels.push((scratch.path().to_owned(), "imported".into()));
        levels.push((root().join("examples/meadow"), "meadow".into()));
    }
    for level in fs::read_dir(&sources)? {
        let level = level?;
        if !(is_short && LARGE.iter().any(|large| level.file_name() == *large)) {
            levels.push((level.path(), level.file_name()));
        }
    }
    for (folder, name) in levels {
        run(
            truestep().arg("bake").arg(folder),
            &scratch.path().join(name),
        )?;
    }
    let mut outputs = Outputs::new();
    for file in fs::read_dir(scratch.path())? {
        let file = file?;
        outputs.insert(file.file_name().into(), fs::read(file.path())?);
    }
    Ok(outputs)
}

pub fn compare(target: &str, own: &Outputs, hosts: &Outputs) -> Result<()> {
    let mut names = own.keys().chain(hosts.keys());
    let different = names.find(|name| own.get(*name) != hosts.get(*name));
    ensure!(
        different.is_none(),
        "{target} bakes or imports {different:?} to other bytes than the host does"
    );
    println!(
        "{target} writes {} level files with the host's bytes",
        own.len()
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_differs_or_is_missing_fails() {
        let [one, other] = [1, 2].map(|byte| Outputs::from([("level".into(), vec![byte])]));
        assert!(compare("arm", &one, &one).is_ok());
        assert!(compare("arm", &other, &one).is_err());
        assert!(compare("arm", &Outputs::new(), &one).is_err());
    }
}
