//! The ground that `import` makes, and the files that it writes.

use crate::files::*;
use crate::support::Folder;

fn plane(x: f64, z: f64) -> f64 {
    200.0 + 0.1 * x - 0.05 * z
}

/// 120 m by 80 m.
fn slope() -> Folder {
    with_file("a.asc", grid([61, 41], 2.0, plane))
}

#[test]
fn the_level_has_the_files_heights_and_a_jeep_at_rest_on_them() {
    let folder = slope();
    folder.expect(0, "import a.asc --out out --start 10,45 --goal 30,10");
    assert_near(
        &level_heights(&folder, "--at 0,0 --at 40,0 --at 7,60"),
        &[200.0, 196.0, 211.3],
        0.001,
    );
    assert_near(
        &level_numbers(&folder, "[goal]", "position"),
        &[-40.0, 0.0, 20.0],
        0.0,
    );
    folder.expect(0, "run out --steps 6 --trace trace.csv");
    let trace = String::from_utf8(folder.read("trace.csv")).unwrap();
    let last: Vec<_> = trace.lines().last().unwrap().split(',').collect();
    let numbers = |range: std::ops::Range<usize>| {
        last[range]
            .iter()
            .map(|text| text.parse::<f64>().unwrap())
            .collect()
    };
    assert_eq!(last[1], "jeep");
    assert_near(
        &numbers(2..5),
        &[30.0, plane(90.0, 20.0) + 0.62, -20.0],
        0.1,
    );
    // One that was not laid on the slope would be rocking.
    assert_near(&numbers(12..15), &[0.0; 3], 0.05);
}

#[test]
fn holes_are_filled_from_their_rims_and_reported() {
    let is_hole = |x: f64, z: f64| (x - 50.0).hypot(z - 40.0) < 30.0;
    let folder = with_file(
        "a.asc",
        grid([101, 81], 1.0, |x, z| {
            if is_hole(x, z) { -9999.0 } else { plane(x, z) }
        }),
    );
    assert!(
        folder
            .expect(0, "import a.asc --out out")
            .1
            .contains("no data in 2809 of its 8181 samples")
    );
    // A plane is the smoothest surface within its own rim.
    let wanted = [plane(50.0, 40.0), plane(30.0, 30.0), plane(78.0, 40.0)];
    assert_near(
        &level_heights(&folder, "--at 40,50 --at 30,30 --at 40,78"),
        &wanted,
        0.01,
    );
    for table in ["[[vehicle]]", "[goal]"] {
        let at = level_numbers(&folder, table, "position");
        assert!(!is_hole(
            at[0].as_f64().unwrap() + 50.0,
            at[2].as_f64().unwrap() + 40.0
        ));
    }
}

#[test]
fn crop_resample_and_scale_keep_a_plane_a_plane() {
    // The second corner is row 30, column 50.
    let crop = "--crop 10,10:4000021N,500101E";
    for (options, cell, last, scale) in [
        ("", 2.0, "20,40", 1.0),
        ("--resample 0.5", 0.5, "80,160", 1.0),
        ("--resample 10", 10.0, "4,8", 1.0),
        ("--scale 0.5 --exaggerate 3", 1.0, "20,40", 1.5),
    ] {
        let folder = slope();
        folder.expect(0, &format!("import a.asc --out out {crop} {options}"));
        assert_near(
            &level_numbers(&folder, "[terrain]", "cell"),
            &[cell; 2],
            0.0,
        );
        let step = if scale == 1.0 { cell } else { 2.0 };
        let wanted = [
            plane(20.0, 20.0),
            plane(20.0 + step, 20.0 + step),
            plane(100.0, 60.0),
        ];
        assert_near(
            &level_heights(&folder, &format!("--at 0,0 --at 1,1 --at {last}")),
            &wanted.map(|height| height * scale),
            0.001,
        );
    }
}

#[test]
fn cells_that_the_engine_cannot_take_are_resampled_and_coarse_ones_get_a_warning() {
    let folder = with_file("a.asc", grid([11, 11], 900.0, |x, z| plane(x, z) / 10.0));
    let notes = folder.expect(0, "import a.asc --out out").1;
    assert!(
        notes.contains("resampled from 11 x 11 to 19 x 19")
            && notes.contains("900 m are too coarse"),
        "{notes}"
    );
    assert_driver_wins(&folder);
    assert!(
        !slope()
            .expect(0, "import a.asc --out out")
            .1
            .contains("coarse")
    );
}

#[test]
fn options_that_do_not_fit_the_file_are_refused_by_name() {
    for (options, words) in [
        ("--start 41,0", &["--start", "0,0 to 40,60"][..]),
        ("--goal 1N,1E", &["--goal", "4000081N,500001E"]),
        (
            "--crop 0,0:20,20 --goal 30,30",
            &["--goal", "outside what --crop keeps"],
        ),
        ("--crop 5,0:5,20", &["--crop", "2 x 2"]),
        ("--scale 0", &["--scale", "allowed range"]),
        ("--scale nan", &["--scale", "allowed range"]),
        ("--scale 5000", &["200000", "--crop"]),
        ("--scale 10 --resample 0.01", &["--resample", "100000000"]),
        ("--encoding terrarium", &["--encoding", "PNG"]),
        ("--up z", &["--up"]),
    ] {
        slope().refuses(&format!("import a.asc --out out {options}"), words);
    }
    assert!(
        slope()
            .expect(2, "import a.asc --out out --scale 0,5")
            .1
            .contains("decimal point")
    );
}

#[test]
fn nothing_is_overwritten_without_force_and_the_source_never_is() {
    let folder = slope();
    folder.expect(0, "import a.asc --out new/out");
    folder.write("new/out/level.toml", "# mine");
    folder.write("new/out/notes.txt", "mine");
    folder.refuses("import a.asc --out new/out", &["exists already", "--force"]);
    folder.refuses(
        "import a.asc --out new/out --force --start 99,99",
        &["--start"],
    );
    folder.refuses(
        "import new/out/height.png --out new/out --force --resample 2",
        &["will not overwrite"],
    );
    folder.refuses("import a.asc --out a.asc --force", &["not a folder"]);
    assert_eq!(folder.read("new/out/level.toml"), b"# mine");

    // The last file cannot be written, so the first must not be either.
    folder.write("new/out/height.png", "old");
    std::fs::remove_file(folder.path("new/out/level.toml")).unwrap();
    std::fs::create_dir(folder.path("new/out/level.toml")).unwrap();
    folder.refuses("import a.asc --out new/out --force", &["level.toml"]);
    assert_eq!(folder.read("new/out/height.png"), b"old");
    std::fs::remove_dir(folder.path("new/out/level.toml")).unwrap();
    folder.expect(0, "import a.asc --out new/out --force");
    assert_eq!(
        std::fs::read_dir(folder.path("new/out")).unwrap().count(),
        4
    );
}

#[test]
fn a_name_stays_text() {
    let (folder, name) = (slope(), "é \"x\" \\ \n[goal]");
    let status = folder
        .command("import a.asc --out out --name")
        .arg(name)
        .output()
        .unwrap()
        .status;
    assert!(status.success());
    assert_eq!(folder.json("inspect out")["name"], name);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_whose_name_is_not_utf_8_makes_a_level_that_opens() {
    use std::os::unix::ffi::OsStrExt;
    let (folder, name) = (
        slope(),
        std::ffi::OsStr::from_bytes(b"St. L\xe9ger v1.2.asc"),
    );
    std::fs::rename(folder.path("a.asc"), folder.path("").join(name)).unwrap();
    assert!(
        folder
            .command("import --out out")
            .arg(name)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(folder.json("inspect out")["name"], "St. L?ger v1.2");
}

#[test]
fn inspect_describes_levels_and_replays_too() {
    let folder = Folder::new();
    folder.expect(0, "run minnesota --steps 30 --record a.replay");
    folder.expect(0, "bake minnesota --out a.level");
    let (level, replay) = (
        folder.json("inspect a.level"),
        folder.json("inspect a.replay"),
    );
    assert_eq!(
        (&level["name"], &level["has_goal"]),
        (&"minnesota".into(), &true.into())
    );
    assert_eq!(
        (&replay["steps"], &replay["id"]),
        (&30.into(), &level["id"])
    );
    folder.refuses("inspect a.level --at 0,0", &["--at"]);
    folder.refuses("inspect tumble --at 1,1", &["--at applies only"]);
    folder.refuses("inspect tumble --cell 2", &["--cell applies only"]);
    assert_eq!(folder.json("inspect pool")["has_goal"], true);
    folder.write("a.tif", "");
    folder.refuses("inspect a.tif", &["empty"]);
    folder.refuses("run tumble --drive", &["driver.route"]);
    folder.refuses("run a.replay --drive", &["inputs of its own"]);
}

#[test]
fn inspect_counts_what_a_level_has_apart_from_its_room() {
    let folder = Folder::with_level(
        "body = [{ shape = { type = 'sphere', radius = 1 } }]
         capacity = { bodies = 50, joints = 7, vehicles = 2 }",
    );
    let level = folder.json("inspect level.toml");
    for (pool, count, room) in [("bodies", 1, 50), ("joints", 0, 7), ("vehicles", 0, 2)] {
        assert_eq!(
            (&level[pool], &level["capacity"][pool]),
            (&count.into(), &room.into())
        );
    }
}
