//! `truestep diff`.

mod support;

use serde_json::{Value, json};
use support::Folder;

/// Records `NAME` on a level with a ball at rest and one that falls, and `extra` keys for that.
fn record(folder: &Folder, name: &str, steps: u32, extra: &str) {
    let ball = "[[body]]\nshape = { type = 'sphere', radius = 0.1 }";
    let source =
        format!("{ball}\nkind = 'static'\n{ball}\nname = 'ball'\nposition = [5, 0, 0]\n{extra}");
    folder.write("level.toml", source);
    folder.expect(
        0,
        &format!("run level.toml --steps {steps} --record {name}"),
    );
}

fn differing(folder: &Folder) -> (String, Value) {
    let json = folder.expect(1, "diff a b --json").0;
    (
        folder.expect(1, "diff a b").0,
        serde_json::from_str(&json).unwrap(),
    )
}

#[test]
fn the_same_run_does_not_differ() {
    let folder = Folder::new();
    record(&folder, "a", 25, "");
    record(&folder, "b", 25, "colour = '#102030'");
    assert!(
        folder
            .expect(0, "diff a b")
            .0
            .contains("same for all 25 steps")
    );
    assert_eq!(folder.json("diff a b")["same"], true);
    folder.expect(0, "diff tumble tumble");
}

#[test]
fn a_different_start_is_found_at_step_0_in_its_own_field() {
    let folder = Folder::new();
    record(&folder, "a", 25, "");
    record(&folder, "b", 25, "spin = [0, 0.5, 0]");
    let (text, json) = differing(&folder);
    let expected = "\
step        0 is the first that differs
body        \"ball\", in slot 1
field       spin: [0, 0, 0] in a, [0, 0.5, 0] in b
level       they were recorded on different levels
";
    assert_eq!(text, expected);
    assert_eq!(
        json["body"]["fields"],
        json!({ "spin": ["[0, 0, 0]", "[0, 0.5, 0]"] })
    );
}

#[test]
fn a_body_that_only_one_still_has_is_named() {
    let folder = Folder::new();
    record(&folder, "a", 45, "");
    record(&folder, "b", 45, "lifetime = 0.5");
    let json = differing(&folder).1;
    assert_eq!([&json["step"], &json["body"]["step"]], [30, 30]);
    assert_eq!(
        json["body"]["fields"],
        json!({ "exists": ["true", "false"] })
    );
}

#[test]
fn a_shorter_run_differs_only_in_length() {
    let folder = Folder::new();
    record(&folder, "a", 25, "");
    record(&folder, "b", 40, "");
    let expected = "step        none differs in the first 25\nlength      25 in a, 40 in b\n";
    assert_eq!(differing(&folder).0, expected);
}

#[test]
fn a_change_of_input_is_followed_to_the_first_body_that_it_moves() {
    use truestep_game::Input;
    use truestep_host::{Options, Session};

    let folder = Folder::with_level(
        "body = [{ shape = { type = 'plane' } }]\nvehicle = [{ name = 'jeep' }]",
    );
    for (name, brake) in [("a", 0), ("b", 255)] {
        let record = Some(folder.path(name));
        let options = Options {
            record,
            ..Options::default()
        };
        let mut session = Session::open(&folder.path("level.toml"), &options).unwrap();
        for step in 1..=60 {
            session
                .step(&[Input::new(127, if step < 37 { 0 } else { brake }, 0)])
                .unwrap();
        }
        session.finish().unwrap();
    }
    let (text, json) = differing(&folder);
    assert_eq!(
        [&json["step"], &json["input"]["step"], &json["body"]["step"]],
        [37; 3]
    );
    assert_eq!(
        (&json["body"]["name"], &json["same_level"]),
        (&json!("jeep"), &json!(true))
    );
    assert!(
        text.contains("velocity: ") && text.contains("brake 255, steer 0, buttons 0000) in b"),
        "{text}"
    );
}

#[test]
fn what_this_build_cannot_simulate_is_compared_by_its_poses() {
    let folder = Folder::new();
    record(&folder, "a", 40, "");
    record(&folder, "b", 40, "");
    // As a faulty device would record it: step 11 goes wrong, and the key of step 20 shows it.
    folder.edit_section("b", b"STEP", 1, |steps| steps[4] ^= 1);
    folder.edit_section("b", b"POSE", 2, |key| key[13] ^= 1);
    let (text, json) = differing(&folder);
    assert_eq!(
        (&json["step"], &json["strays"]),
        (&json!(11), &json!([null, 11]))
    );
    assert!(
        text.contains("\"ball\", in slot 1, by the pose tracks at step 20"),
        "{text}"
    );
    assert!(
        text.contains("position: [5, ") && text.contains("hash of step 11 in b"),
        "{text}"
    );

    folder.edit_section("b", b"HEAD", 0, |head| head[..4].fill(0));
    let (text, json) = differing(&folder);
    assert_eq!(
        (&json["body"]["step"], &json["revisions"][1]),
        (&json!(20), &json!(0))
    );
    assert!(
        text.contains("revision") && !text.contains("this build"),
        "{text}"
    );
}

#[test]
fn a_file_that_is_no_replay_is_refused_by_name() {
    let folder = Folder::new();
    record(&folder, "a", 5, "");
    folder.refuses(
        "diff a level.toml",
        &["level.toml: ", "not a Truestep replay"],
    );
    folder.refuses("diff missing a", &["missing: ", "cannot read"]);
    folder.expect(2, "diff a");
}

#[test]
fn a_rope_that_differs_is_named_with_its_first_node() {
    let folder = Folder::new();
    let rope =
        "[[rope]]\nname = 'line'\npoints = [[0, 9, 0], [1, 9, 0]]\nsegments = 2\npinned = [0]";
    record(&folder, "a", 5, rope);
    record(&folder, "b", 5, &format!("{rope}\nvelocity = [0, 0, 2]"));
    let (text, json) = differing(&folder);
    let expected = "\
deformable  \"line\", node 1, at step 0
field       velocity: [0, 0, 0] in a, [0, 0, 2] in b";
    assert!(text.contains(expected), "{text}");
    assert_eq!(
        (&json["body"], &json["deformable"]["node"]),
        (&json!(null), &json!(1))
    );
}
