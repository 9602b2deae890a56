//! What is past a limit is refused at once, in little memory, and the refusal names the limit.

#![cfg(unix)]

mod support;

use std::fs::File;
use std::thread;

use serde_json::json;
use support::Folder;

/// A gigabyte of address space, and 20 seconds of processor time.
const CAPS: &str = "-v 1000000,-t 20";

const BAKE: &str = "bake level.toml --out out.level";
const BALL: &str = "shape = { type = \"sphere\", radius = 1 }";

/// The exit status and stderr of a command under the caps. One that was killed has no status.
fn capped(folder: &Folder, arguments: &str) -> (Option<i32>, String) {
    let output = folder.limited(CAPS, arguments).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    (output.status.code(), stderr)
}

fn assert_refused(folder: &Folder, arguments: &str, words: &str) {
    let before = folder.names();
    let (status, stderr) = capped(folder, arguments);
    assert!(
        status == Some(1) && stderr.contains(words),
        "truestep {arguments}: expected {words:?}, and got {status:?}: {stderr}"
    );
    assert_eq!(folder.names(), before);
}

#[test]
fn each_listed_source_is_refused_with_its_limit() {
    let lines: Vec<&str> = include_str!("limits.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .collect();
    let check = |line: &&str| {
        let (words, source) = line.split_once(" | ").unwrap();
        let folder = Folder::with_level(&source.replace("\\n", "\n").replace("BALL", BALL));
        let (status, stderr) = capped(&folder, BAKE);
        assert!(
            status == Some(1) && stderr.contains(words),
            "{line}\ngot {status:?}: {stderr}"
        );
    };
    thread::scope(|scope| {
        scope.spawn(|| lines.iter().step_by(2).for_each(check));
        lines.iter().skip(1).step_by(2).for_each(check);
    });
}

#[test]
fn text_that_is_too_long_or_too_deep_is_refused_with_its_limit() {
    let long = "a".repeat(201);
    let variables: String = (0..65).map(|index| format!("v{index} = 0\n")).collect();
    for (source, words) in [
        (
            format!("name = {}{}", "[".repeat(81), "]".repeat(81)),
            "up to 80 deep",
        ),
        (format!("{}a = 1", "a.".repeat(80)), "up to 80 deep"),
        (
            format!("variables.v = '{}1'", "1+".repeat(401)),
            "up to 400 operators",
        ),
        (format!("[variables]\n{variables}"), "up to 64 variables"),
        (format!("name = '{long}'"), "0 to 200 characters"),
        (
            format!("description = '{}'", "a".repeat(2001)),
            "0 to 2000 characters",
        ),
        (format!("variables.{long} = 1"), "up to 200 characters"),
        (
            format!("body = [{{ name = '{long}', {BALL} }}]"),
            "1 to 200 characters",
        ),
        (
            format!("body = [{{ repeat = {{ {long} = 1000000 }}, {BALL} }}]"),
            "up to 200 letters",
        ),
        (
            format!("trigger = [{{ at = 1, do = [{{ type = 'message', text = '{long}' }}] }}]"),
            "0 to 200 characters",
        ),
    ] {
        assert_refused(&Folder::with_level(&source), BAKE, words);
    }
}

#[test]
fn a_file_that_is_too_long_is_refused_unread() {
    let folder = Folder::new();
    for (start, length, words) in [
        (&b"# "[..], 16_u64 << 20, "up to 16 MiB"),
        (&b"# "[..], 1000 << 20, "up to 16 MiB"),
        (&b"\x89TSLEVEL\r\n\x1a\n"[..], 1 << 30, "up to 1024 MiB"),
    ] {
        folder.write("level.toml", start);
        let file = File::options().write(true).open(folder.path("level.toml"));
        file.unwrap().set_len(length + 1).unwrap();
        assert_refused(&folder, BAKE, words);
    }
}

#[test]
fn a_gltf_scene_is_refused_by_the_counts_that_it_claims() {
    let folder = Folder::new();
    // Triangles, and points.
    for (mode, words) in [(4, "up to 8388608"), (0, "up to 268435456")] {
        let nodes = vec![json!({ "mesh": 0 }); 100];
        let primitives = vec![json!({ "attributes": { "POSITION": 0 }, "mode": mode }); 100];
        let scene = json!({
            "asset": { "version": "2.0" },
            "nodes": nodes,
            "meshes": [{ "primitives": primitives }],
            "accessors": [{ "componentType": 5126, "type": "VEC3", "count": 1048576 }],
        });
        folder.write("a.gltf", scene.to_string());
        assert_refused(&folder, "inspect a.gltf", words);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn what_is_allowed_and_does_not_fit_in_memory_is_refused() {
    let folder = Folder::with_level(
        "terrain = { heightmap = { samples = [9, 9], y = 0 }, photo = 'a.png' }",
    );
    let mut encoder = png::Encoder::new(File::create(folder.path("a.png")).unwrap(), 16384, 16384);
    encoder.set_depth(png::BitDepth::One);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&vec![0; 16384 * 2048]).unwrap();
    writer.finish().unwrap();
    for arguments in [BAKE, "inspect a.png"] {
        assert_refused(&folder, arguments, "no memory for its 16384 x 16384 pixels");
    }

    let crowded = format!(
        "spawner = [{{ name = 's', most = 1048576, {BALL} }}]
         trigger = [{{ at = 1, do = [{{ type = 'spawn', spawner = 's' }}] }}]
         rope = [{{ repeat = {{ i = 24 }}, points = [[0, 0, 0], [1, 0, 0]], segments = 4, contacts = 262144 }}]"
    );
    folder.write("level.toml", crowded);
    assert_refused(&folder, BAKE, "no memory for its pools");

    // Spare room takes memory only in play.
    folder.write(
        "level.toml",
        "capacity = { joints = 262144, deformable_bytes = 536870912 }",
    );
    assert_refused(&folder, "run level.toml", "no memory for its pools");
    assert_eq!(capped(&folder, BAKE).0, Some(0));
}

#[test]
fn options_past_a_limit_are_refused_before_the_first_step() {
    let folder = Folder::with_level(support::BALL);
    let run = "run level.toml --steps 1000000000 --gif a.gif";
    assert_refused(
        &folder,
        &format!("{run} --gif-from 2000000000"),
        "ends by step 1000000000",
    );
    let (status, stderr) = capped(&folder, &format!("{run} --size 8192x8192"));
    assert!(status == Some(2) && stderr.contains("33177600"), "{stderr}");

    folder.write(
        "a.asc",
        "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 4\n",
    );
    let import = format!("import a.asc --out out --name {}", "a".repeat(201));
    assert_refused(&folder, &import, "up to 200 characters");
}
