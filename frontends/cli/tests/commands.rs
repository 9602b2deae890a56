//! What each command prints and writes when all is well.

mod support;

use serde_json::json;
use support::{BALL, Folder};

fn rows(folder: &Folder, name: &str) -> Vec<csv::StringRecord> {
    let reader = csv::Reader::from_path(folder.path(name)).unwrap();
    reader.into_records().map(Result::unwrap).collect()
}

#[test]
fn events_and_probes_are_reported_by_name() {
    let report = Folder::new().json("run depot --steps 120");
    let events = report["events"]["list"].as_array().unwrap();
    assert_eq!(report["events"]["count"], events.len());
    let entry = events
        .iter()
        .find(|event| event["type"] == "enter")
        .unwrap();
    assert_eq!(entry["bodies"], json!(["scanner", "parcel"]));
    assert_eq!(entry["user_data"], json!([100, 0x0123_4567_89ab_cdef_u64]));
    let beam = &report["probes"]["light beam"];
    assert_eq!(
        (&beam["body"], &beam["count"]),
        (&json!("pin of another group"), &json!(5))
    );
    assert!((beam["distance"].as_f64().unwrap() - 1.45).abs() < 0.001);
}

#[test]
fn levels_lists_names_descriptions_and_goals() {
    let folder = Folder::new();
    let levels = folder.json("levels");
    assert_eq!(
        (&levels[0]["name"], &levels[0]["has_goal"]),
        (&json!("minnesota"), &json!(true))
    );
    assert_eq!(
        (&levels[11]["name"], &levels[11]["has_goal"]),
        (&json!("playground"), &json!(false))
    );
    // It has no flag, and is won by a trigger.
    assert_eq!(
        (&levels[9]["name"], &levels[9]["has_goal"]),
        (&json!("pool"), &json!(true))
    );
    assert!(
        folder
            .expect(0, "levels")
            .0
            .contains(levels[0]["description"].as_str().unwrap())
    );
}

#[test]
fn the_demo_wins_and_ends_on_the_hash_that_verify_finds_on_any_lanes() {
    let folder = Folder::new();
    let demo = folder.json("run minnesota --demo");
    assert_eq!(
        (&demo["outcome"], &demo["flags"]),
        (&json!("won"), &json!([]))
    );
    let scalar = folder.json("verify --lanes scalar");
    assert_eq!(scalar[0]["lanes"], "scalar");
    for checked in [folder.json("verify"), scalar] {
        assert_eq!(
            checked.as_array().unwrap().len(),
            truestep_levels::goldens().count()
        );
        assert_eq!(
            (&checked[0]["hash"], &checked[0]["steps"]),
            (&demo["hash"], &demo["steps"])
        );
    }
    folder.expect(0, "bake minnesota --out copy");
    assert_eq!(folder.json("run copy --demo"), demo);
}

#[test]
fn a_trace_has_a_row_for_each_named_body_at_each_step() {
    let unnamed = "[[body]]\nshape = { type = 'sphere', radius = 1 }\nposition = [-9, 0, 0]\n";
    let jeep = "[[vehicle]]\nname = 'jeep'\nposition = [0, 0, 50]\n";
    let folder = Folder::with_level(&format!("{BALL}velocity = [3, 10, -4]\n{unnamed}{jeep}"));
    let report = folder.json("run level.toml --steps 120 --trace t.csv");
    assert_eq!(
        (&report["steps"], &report["peaks"]["bodies"]),
        (&json!(120), &json!(7))
    );
    assert!(
        folder
            .read("t.csv")
            .starts_with(b"step,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,asleep\n")
    );

    let rows = rows(&folder, "t.csv");
    assert_eq!(rows.len(), 2 * 121);
    assert_eq!(
        [&rows[0][0], &rows[1][1], &rows[0][9]],
        ["0", "jeep", "3.0000000000"]
    );
    let last = &rows[240];
    assert_eq!([&last[0], &last[1], &last[15]], ["120", "ball", "0"]);
    let parabola = [
        6.0,
        20.0 - 2.0 * 9.81,
        -8.0,
        0.0,
        0.0,
        0.0,
        1.0,
        3.0,
        10.0 - 2.0 * 9.81,
        -4.0,
    ];
    for (cell, want) in last.iter().skip(2).zip(parabola) {
        assert!(
            (cell.parse::<f64>().unwrap() - want).abs() < 0.005,
            "{last:?}"
        );
    }
}

#[test]
fn a_name_stays_text_in_a_trace() {
    let names = [
        "a,b",
        "say \"hi\"\nthere",
        "é;x",
        "=1+1",
        "+1",
        "-1",
        "@a",
        " =1",
        "\tx",
        "'=1+1",
    ];
    let body = |name: &str| BALL.replace("'ball'", &json!(name).to_string());
    let folder = Folder::with_level(&names.map(body).concat());
    folder.expect(0, "run level.toml --steps 0 --trace t.csv");
    let cells: Vec<_> = rows(&folder, "t.csv")
        .iter()
        .map(|row| row[1].to_owned())
        .collect();
    assert_eq!(cells[..3], names[..3]);
    assert_eq!(cells[3..], names.map(|name| format!("'{name}"))[3..]);
}

fn heap(count: u32, side: f64, extra: &str) -> Folder {
    let cube = |index: u32| {
        let [x, y, z] =
            [index % 6, index / 36, index / 6 % 6].map(|place| (f64::from(place) + 0.5) * side);
        format!(
            "[[body]]\nshape = {{ type = 'box', size = [{side}, {side}, {side}] }}\nposition = [{x}, {y}, {z}]\n"
        )
    };
    let cubes: String = (0..count).map(cube).collect();
    Folder::with_level(&format!(
        "[[body]]\nshape = {{ type = 'plane' }}\n{cubes}{extra}"
    ))
}

#[test]
fn a_dense_heap_fills_no_pool_on_a_host() {
    for side in [0.01, 1.0] {
        let report = heap(216, side, "").json("run level.toml --steps 10");
        assert_eq!(report["flags"], json!([]));
        assert!(report["peaks"]["contacts"].as_u64() > Some(500));
    }
}

#[test]
fn a_full_pool_is_a_flag_and_the_world_goes_on() {
    let folder = heap(12, 1.0, "[capacity]\ncontacts = 4");
    let report = folder.json("run level.toml --steps 60 --record r");
    assert_eq!(report["flags"], json!(["contacts_full"]));
    assert_eq!(
        (&report["steps"], &report["peaks"]["contacts"]),
        (&json!(60), &json!(4))
    );
    assert_eq!(folder.json("verify r")[0]["hash"], report["hash"]);
}

#[test]
fn driving_off_the_world_loses() {
    let folder = Folder::with_drive("-8");
    assert_eq!(
        folder.json("run level.toml --steps 60")["outcome"],
        "playing"
    );
    let source = String::from_utf8(folder.read("level.toml")).unwrap();
    folder.write("level.toml", source.replace("steer = -0.5", "steer = 0"));
    assert_eq!(folder.json("run level.toml")["outcome"], "lost");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_demo_runs_and_leaves_a_screenshot() {
    let folder = Folder::new();
    let (stdout, stderr) = folder.expect(0, "");
    assert!(stderr.contains("no window opened"), "{stderr}");
    assert!(
        stdout.contains(
            folder.json("run minnesota --demo")["hash"]
                .as_str()
                .unwrap()
        )
    );
    assert!(
        folder
            .read("truestep-minnesota.png")
            .starts_with(b"\x89PNG")
    );
    folder.refuses("play minnesota --record r", &["no window opened"]);
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish"] {
        let (script, _) = Folder::new().expect(0, &format!("completions {shell}"));
        assert!(
            script.contains("inspect") && script.contains("inputs-only"),
            "{shell}"
        );
    }
}

#[test]
fn a_name_stays_text_in_json() {
    let name = "a\"b\\c\n</script>\u{2028}\u{1}";
    let source = format!(
        "{}report_contacts = true\n[[body]]\nshape = {{ type = 'plane' }}\nposition = [0, -0.1, 0]",
        BALL.replace("'ball'", &json!(name).to_string())
    );
    let result = Folder::with_level(&source).json("run level.toml --steps 5");
    let bodies = result["events"]["list"][0]["bodies"].as_array().unwrap();
    assert!(bodies.contains(&json!(name)), "{bodies:?}");
}

#[cfg(unix)]
#[test]
fn an_output_goes_through_a_link_and_keeps_its_permissions() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with_level(BALL);
    folder.write("real.csv", "old");
    fs::set_permissions(folder.path("real.csv"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.csv", folder.path("link.csv")).unwrap();
    folder.expect(
        0,
        "run level.toml --steps 1 --trace link.csv --record fresh",
    );
    assert!(folder.path("link.csv").is_symlink() && folder.read("real.csv").starts_with(b"step,"));
    let mode = |name| {
        fs::metadata(folder.path(name))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert_eq!(
        [mode("real.csv"), mode("fresh")],
        [0o640, mode("level.toml")]
    );
}

#[cfg(unix)]
#[test]
fn a_trace_to_redirected_standard_output_is_added_to_that_file() {
    let folder = Folder::with_level(BALL);
    folder.write("log", "earlier\n");
    let log = std::fs::File::options()
        .append(true)
        .open(folder.path("log"));
    let mut command = folder.command("run level.toml --steps 1 --trace /dev/stdout");
    assert!(command.stdout(log.unwrap()).status().unwrap().success());
    let log = String::from_utf8(folder.read("log")).unwrap();
    assert!(
        log.starts_with("earlier\nstep,body") && log.contains("hash"),
        "{log}"
    );
}

#[test]
fn an_empty_level_runs_with_a_note() {
    let (_, stderr) = Folder::with_level("").expect(0, "run level.toml");
    assert_eq!(stderr, "note: level.toml: the level is empty\n");
    let rope = Folder::with_level("[[rope]]\npoints = [[0, 0, 0], [1, 0, 0]]\nsegments = 1");
    assert_eq!(rope.expect(0, "run level.toml --steps 1").1, "");
}

#[test]
fn run_reports_the_nodes_of_each_deformable_thing_and_bake_its_memory() {
    let folder = Folder::with_level(
        "world = { gravity = [0, 0, 0] }
        [[rope]]\nname = 'line'\npoints = [[0, 1, 0], [2, 1, 0]]\nsegments = 4\nvelocity = [0, 0, 3]
        [[fluid]]\nspacing = 1\nparticles = 1\nemitters = [{ position = [0, 0, 0], velocity = [0, 0, 0] }]",
    );
    let report = folder.json("run level.toml --steps 60");
    let (line, dry) = (&report["particles"]["line"], &report["particles"]["1"]);
    for (key, expected) in [
        ("min", [0.0, 1.0, 3.0]),
        ("max", [2.0, 1.0, 3.0]),
        ("centre", [1.0, 1.0, 3.0]),
    ] {
        let is_near =
            |axis: usize| (line[key][axis].as_f64().unwrap() - expected[axis]).abs() < 0.001;
        assert!((0..3).all(is_near), "{line}");
    }
    assert!(line["count"] == 5 && (line["max_speed"].as_f64().unwrap() - 3.0).abs() < 0.001);
    assert!(dry["count"] == 0 && dry["centre"].is_null());
    assert!(report["peaks"]["deformable_bytes"].as_u64() > Some(0));
    assert!(
        folder
            .expect(0, "run level.toml --steps 1")
            .0
            .contains("\"line\": 5 from [0.000, 1.000, 0.050]")
    );
    assert!(
        folder
            .expect(0, "bake level.toml --out baked")
            .0
            .contains("\"line\": 5 nodes")
    );
}

#[test]
fn a_screenshot_and_a_clip_have_the_size_that_is_asked_for_and_change_no_hash() {
    let folder = Folder::new();
    let run = "run tarn --demo --steps 60";
    let pictures =
        "--screenshot a.png --gif a.gif --gif-from 30 --size 64x40 --view top --debug-view";
    assert_eq!(
        folder.json(&format!("{run} {pictures}"))["hash"],
        folder.json(run)["hash"]
    );
    let png = png::Decoder::new(std::io::Cursor::new(folder.read("a.png")))
        .read_info()
        .unwrap();
    assert_eq!(png.info().size(), (64, 40));

    let bytes = folder.read("a.gif");
    let frames: Vec<_> = gif::Decoder::new(&bytes[..])
        .unwrap()
        .into_iter()
        .map(Result::unwrap)
        .collect();
    // Half a second, with both of its ends.
    assert_eq!(frames.len(), 11);
    assert!(
        frames
            .iter()
            .all(|frame| (frame.width, frame.height, frame.delay) == (64, 40, 5))
    );
    assert_ne!(frames[0].buffer, frames[10].buffer);
}

#[test]
fn a_picture_that_cannot_be_taken_is_refused_and_leaves_no_file() {
    let folder = Folder::with_level(BALL);
    let run = |options: &str| format!("run level.toml --steps 9 {options}");
    folder.refuses(
        &run("--gif a.gif --gif-from 10"),
        &["--gif-from is 10", "step 9"],
    );
    folder.refuses(&run("--screenshot a.png --lcd --size 500x9"), &["480"]);
    folder.refuses(&run("--screenshot a.png --gif a.png"), &["a.png"]);
    for options in [
        "--screenshot a.png --size 0x9",
        "--screenshot a.png --size 640",
        "--size 9x9",
    ] {
        folder.expect(2, &run(options));
    }
    assert_eq!(folder.names(), ["level.toml"]);
}

#[test]
fn the_tutorials_level_is_won_by_way_of_its_trigger() {
    let manual = include_str!("../../../docs/tutorial.md");
    let parts = manual
        .split("```toml")
        .skip(1)
        .filter_map(|part| part.split("```").next());
    let folder = Folder::new();
    folder.write("pen.toml", parts.collect::<String>());
    let result = folder.json("run pen.toml --drive");
    assert_eq!(
        (&result["outcome"], &result["variables"]["penned"]),
        (&"won".into(), &1.0.into())
    );
}
