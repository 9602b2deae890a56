//! Hashes, recordings and `verify`.

mod support;

use std::fs;

use serde_json::Value;
use support::{BALL, Folder};

/// A folder with the drive's level and `drive.replay`, and what recording it printed.
fn recorded() -> (Folder, Value) {
    let folder = Folder::with_drive("8");
    let report = folder.json("run level.toml --steps 240 --record drive.replay");
    (folder, report)
}

#[test]
fn the_hash_follows_the_state() {
    let hash =
        |folder: &Folder, arguments: &str| folder.json(&format!("run {arguments}"))["hash"].clone();
    let folder = Folder::with_drive("8");
    folder.expect(0, "bake level.toml --out baked");
    let source = hash(&folder, "level.toml --steps 240");
    for same in ["level.toml", "baked", ".", "baked --lanes scalar"] {
        assert_eq!(hash(&folder, &format!("{same} --steps 240")), source);
    }
    assert_ne!(hash(&folder, "level.toml --steps 239"), source);
    assert_ne!(
        hash(&Folder::with_drive("8.001"), "level.toml --steps 240"),
        source
    );
}

#[test]
fn a_recording_verifies_without_its_level_and_damage_does_not() {
    let (folder, report) = recorded();
    for name in ["level.toml", "height.png"] {
        fs::remove_file(folder.path(name)).unwrap();
    }
    assert_eq!(
        folder.json("verify drive.replay")[0]["hash"],
        report["hash"]
    );
    let whole = folder.read("drive.replay");
    for tenth in 0..10 {
        let mut damaged = whole.clone();
        damaged[whole.len() * tenth / 10] ^= 4;
        folder.write("damaged.replay", damaged);
        folder.refuses("verify damaged.replay", &["damaged.replay: "]);
    }
}

#[test]
fn a_replay_runs_for_its_length_unless_told_otherwise() {
    let (folder, report) = recorded();
    assert_eq!(
        folder.json("run level.toml --replay drive.replay --record again"),
        report
    );
    assert_eq!(folder.read("again"), folder.read("drive.replay"));
    assert_eq!(folder.json("run drive.replay"), report);
    for steps in [100, 300] {
        let plain = folder.json(&format!("run level.toml --steps {steps}"));
        assert_eq!(
            folder.json(&format!("run drive.replay --steps {steps}")),
            plain
        );
    }
}

#[test]
fn a_mismatch_names_the_first_step_that_differs() {
    let (folder, _) = recorded();
    // The brake of steps 131 and 171.
    for section in [13, 17] {
        folder.edit_section("drive.replay", b"STEP", section, |steps| steps[1] = 255);
    }
    let words = ["drive.replay: step 131 is the first that differs"];
    folder.refuses("verify drive.replay", &words);
    folder.refuses(
        "run level.toml --replay drive.replay --trace t.csv --record r",
        &words,
    );
}

#[test]
fn the_inputs_alone_drive_another_level() {
    let (folder, report) = recorded();
    let changed = Folder::with_drive("8.5");
    changed.write("drive.replay", folder.read("drive.replay"));
    let run = "run level.toml --replay drive.replay";
    changed.refuses(run, &["recorded on another level"]);
    let driven = changed.json(&format!("{run} --inputs-only"));
    assert_eq!(driven, changed.json("run level.toml --steps 240"));
    assert_ne!(driven["hash"], report["hash"]);
    changed.refuses(
        "run level.toml --inputs-only",
        &["--inputs-only needs a replay"],
    );
}

#[test]
fn verify_goes_on_after_a_failure() {
    let (folder, report) = recorded();
    let (stdout, stderr) = folder.expect(1, "verify missing drive.replay --json");
    let verdicts: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!([&verdicts[0]["ok"], &verdicts[1]["ok"]], [false, true]);
    assert_eq!(verdicts[1]["hash"], report["hash"]);
    assert!(stderr.contains(verdicts[0]["error"].as_str().unwrap()) && stderr.contains("1 of 2"));
}

#[test]
fn another_revision_plays_from_its_poses_and_verify_says_why_not() {
    let (folder, report) = recorded();
    folder.expect(0, "run level.toml --steps 240 --trace simulated.csv");
    folder.edit_section("drive.replay", b"HEAD", 0, |head| head[..4].fill(0));
    folder.refuses("verify drive.replay", &["cannot be checked", "revision 0"]);
    folder.refuses(
        "run drive.replay --record again",
        &["another simulation revision"],
    );

    let (stdout, stderr) =
        folder.expect(0, "run level.toml --replay drive.replay --trace posed.csv");
    assert!(stderr.contains("pose track") && stdout.contains(report["hash"].as_str().unwrap()));
    let [simulated, posed] = ["simulated.csv", "posed.csv"].map(|name| {
        let trace = String::from_utf8(folder.read(name)).unwrap();
        trace
            .lines()
            .last()
            .unwrap()
            .split(',')
            .nth(2)
            .unwrap()
            .parse::<f64>()
            .unwrap()
    });
    assert!(
        simulated > 5.0 && (posed - simulated).abs() < 0.001,
        "{posed} and {simulated}"
    );
}

#[test]
fn a_truncated_or_foreign_replay_is_refused_with_its_cause() {
    let (folder, _) = recorded();
    let whole = folder.read("drive.replay");
    for length in [0, 5, whole.len() / 2, whole.len() - 16, whole.len() - 1] {
        folder.write("short.replay", &whole[..length]);
        folder.refuses("verify short.replay", &["short.replay: ", "truncated"]);
        folder.refuses(
            "run level.toml --replay short.replay",
            &["short.replay: ", "truncated"],
        );
    }
    folder.write("other.toml", BALL);
    folder.expect(0, "bake other.toml --out baked");
    folder.refuses(
        "verify height.png",
        &["height.png: ", "not a Truestep replay"],
    );
    folder.refuses("verify baked", &["baked: ", "a baked level, not a replay"]);
    folder.refuses(
        "run other.toml --replay drive.replay",
        &["drive.replay: ", "another level"],
    );
    folder.refuses("bake drive.replay --out x", &["a replay, not a level"]);
}
