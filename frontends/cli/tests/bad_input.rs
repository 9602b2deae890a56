//! Bad input gets its file, line and cause, exit status 1, and costs no file.

mod support;

use support::{BALL, Folder};

#[test]
fn a_wrong_source_is_refused_by_every_command() {
    for (source, words) in [
        (
            format!("{BALL}frction = 1"),
            ["level.toml:4:", "`frction`", "`friction`"],
        ),
        (
            BALL.replace("0.1", "-0.1"),
            ["level.toml:3:", "`radius`", "0.005 to 50 m"],
        ),
        (
            format!("{BALL}position = [0, nan, 0]"),
            ["level.toml:4:", "`position`", "NaN"],
        ),
        (
            format!("{BALL}[[body"),
            ["level.toml:4:", "not valid TOML", "[[body"],
        ),
        (
            "[terrain]\nheightmap = 'gone.png'".into(),
            ["level.toml:2:", "gone.png", "cannot read"],
        ),
    ] {
        let folder = Folder::with_level(&source);
        folder.write("old", "precious");
        folder.refuses("bake level.toml --out old", &words);
        folder.refuses(
            "run level.toml --json --trace old --record r --screenshot s.png",
            &words,
        );
        folder.refuses("play level.toml --record old", &words);
        assert_eq!(folder.read("old"), b"precious");
    }
}

#[test]
fn a_missing_file_or_level_is_named() {
    let folder = Folder::with_level(BALL);
    folder.refuses("run gone.toml", &["gone.toml: cannot read"]);
    folder.refuses("bake gone.toml --out x", &["gone.toml: cannot read"]);
    folder.refuses("verify gone.replay", &["gone.replay: cannot read"]);
    folder.refuses(
        "run level.toml --replay gone.replay",
        &["gone.replay: cannot read"],
    );
    folder.refuses("run minesota", &["did you mean `minnesota`?"]);
    folder.refuses("run zzz", &["built-in levels are minnesota"]);
    folder.refuses("run level.toml --demo", &["level.toml: ", "no demo"]);
}

#[test]
fn a_damaged_baked_level_is_refused() {
    let folder = Folder::with_level(BALL);
    folder.expect(0, "bake level.toml --out baked");
    let mut baked = folder.read("baked");
    folder.write("short", &baked[..100]);
    folder.refuses("run short", &["short: ", "truncated"]);
    baked[100] ^= 1;
    folder.write("flipped", baked);
    folder.refuses("run flipped", &["flipped: ", "checksum"]);
}

#[test]
fn one_output_that_cannot_be_written_stops_them_all() {
    let folder = Folder::with_level(BALL);
    let words = ["nowhere", "its folder does not exist"];
    folder.refuses("run level.toml --trace t.csv --record nowhere/r", &words);
    folder.refuses(
        "run level.toml --trace t.csv --record r --screenshot nowhere/s.png",
        &words,
    );
    folder.refuses("bake level.toml --out nowhere/", &words);
    folder.refuses("bake level.toml --out .", &["cannot write"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let folder = Folder::with_level(BALL);
    folder.refuses(
        "run level.toml --trace /dev/full --record r",
        &["/dev/full: cannot write"],
    );
    folder.refuses(
        "run level.toml --trace t.csv --record /dev/full",
        &["/dev/full: cannot write"],
    );
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let folder = Folder::with_drive("8");
    folder.expect(0, "run level.toml --steps 5 --record r");
    let contents = || ["level.toml", "height.png", "r"].map(|name| folder.read(name));
    let before = contents();
    for arguments in [
        "bake level.toml --out ./level.toml",
        "bake level.toml --out height.png",
        "run level.toml --screenshot height.png",
        "run level.toml --record level.toml",
        "run level.toml --replay r --trace r",
    ] {
        folder.refuses(arguments, &["will not overwrite"]);
    }
    folder.refuses("run level.toml --trace x --record ./x", &["two outputs"]);
    assert_eq!(contents(), before);
}

#[test]
fn wrong_usage_is_exit_status_2() {
    for arguments in [
        "fly",
        "run",
        "play",
        "bake level.toml",
        "run minnesota --steps -1",
        "run minnesota --steps many",
        "run minnesota --demo --replay r",
    ] {
        assert_eq!(Folder::new().expect(2, arguments).0, "");
    }
}
