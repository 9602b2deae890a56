//! Level sources and ASCII grids.

use std::fs;

use tempfile::TempDir;
use truestep_assets::import::{Reading, Survey};

use crate::{root, stored};

const PLAYS_UP_TO: usize = 64 << 10;

/// Those of the built-in levels, and each example in the manual.
pub fn sources() -> Vec<Vec<u8>> {
    let texts_in = |folder: &str, file: Option<&str>| {
        let entries = fs::read_dir(root().join(folder)).expect("the folder is there");
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        paths.iter_mut().for_each(|path| path.extend(file));
        paths
            .into_iter()
            .filter_map(|path| fs::read_to_string(path).ok())
    };
    let examples = texts_in("docs", None).flat_map(|page| {
        let blocks = page.split("```toml\n").skip(1);
        blocks
            .filter_map(|rest| Some(rest.split_once("```")?.0.to_owned()))
            .collect::<Vec<_>>()
    });
    texts_in("levels/sources", Some("level.toml"))
        .chain(texts_in("tests/frozen", Some("level.toml")))
        // Large terrain and structures take a large part of a second.
        .filter(|text| !text.contains("samples") && !text.contains("[[solid]]"))
        .chain(examples)
        .map(String::into_bytes)
        .collect()
}

/// It can name the sampler's pictures and meshes.
pub fn source(bytes: &[u8]) -> bool {
    let baked =
        truestep_assets::bake_source(&root().join("tests/frozen/sampler/level.toml"), bytes);
    let Ok(baked) = baked else {
        return false;
    };
    truestep_game::Level::parse(&baked.bytes).expect("what the baker writes can be read");
    if baked.bytes.len() <= PLAYS_UP_TO {
        stored::play(&baked.bytes);
    }
    true
}

pub fn grids() -> Vec<Vec<u8>> {
    [
        "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4e6\ncellsize 2\nNODATA_value -9999\n1 2 3\n4 -9999 6.5\n",
        "\u{feff}NCOLS 2\r\nNROWS 3\r\nXLLCENTER 11.5\r\nYLLCENTER 57\r\nDX 10\r\nDY 20\r\n0,5 1\r\n2 nan\r\n4 5e1\r\n",
    ]
    .map(Vec::from)
    .into()
}

pub fn grid(bytes: &[u8]) -> bool {
    thread_local!(static FOLDER: TempDir = tempfile::tempdir().expect("there is a temporary folder"));
    let path = FOLDER.with(|folder| folder.path().join("grid.asc"));
    fs::write(&path, bytes).expect("the folder can be written");
    let Ok(survey) = Survey::read(&path, &Reading::default(), &mut |_, _| {}) else {
        return false;
    };
    std::hint::black_box((survey.cell(), survey.range(), survey.holes()));
    for corner in survey.corners().into_iter().flatten() {
        _ = survey.value(corner);
    }
    true
}
