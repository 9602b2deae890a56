//! A kill, a full disk or a closed pipe costs no file, and is no panic.

#![cfg(unix)]

mod support;

use std::fs;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use support::{BALL, Folder};

#[test]
fn a_killed_run_leaves_the_old_files_whole_and_its_recording_so_far() {
    let folder = Folder::with_drive("8");
    for name in ["r", "t.csv", "s"] {
        folder.write(name, "precious");
    }
    let endless = "run level.toml --steps 4000000000 --record r --trace t.csv --save s";
    let mut child = folder.command(endless).spawn().unwrap();
    while fs::metadata(folder.path("r.partial")).map_or(0, |file| file.len()) < 30_000 {
        assert_eq!(child.try_wait().unwrap(), None);
        sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(
        ["r", "t.csv", "s"]
            .iter()
            .all(|name| folder.read(name) == b"precious")
    );

    let saved = folder.json("run r.partial --record r");
    let steps = saved["steps"].as_u64().unwrap();
    assert!(steps > 100);
    assert_eq!(
        saved["hash"],
        folder.json(&format!("run level.toml --steps {steps}"))["hash"]
    );
    assert_eq!(folder.json("verify r")[0]["steps"], steps);
    // It is never the journal of a later run, which would remove it.
    assert!(folder.path("r.partial").exists());
}

#[test]
fn a_replay_that_is_cut_or_damaged_opens_as_far_as_it_is_whole_once_it_is_named_so() {
    let folder = Folder::with_level(BALL);
    folder.expect(0, "run level.toml --steps 35 --record r");
    assert_eq!(folder.names(), ["level.toml", "r"]);
    let whole = folder.read("r");
    let starts: Vec<_> = (0..whole.len())
        .filter(|&at| whole[at..].starts_with(b"STEP"))
        .collect();
    for (start, steps) in starts.into_iter().zip([0, 10, 20, 30]) {
        let mut damaged = whole.clone();
        damaged[start + 20] ^= 1;
        for bytes in [&whole[..start], &whole[..start + 30], &damaged] {
            folder.write("cut", bytes);
            folder.refuses("verify cut", &[".partial"]);
            folder.write("cut.partial", bytes);
            assert_eq!(folder.json("verify cut.partial")[0]["steps"], steps);
        }
    }
}

#[test]
fn a_disk_that_fills_in_a_write_leaves_the_old_file_whole() {
    let folder = Folder::with_drive("8");
    folder.write("old", "precious");
    let in_16_kib = |arguments: &str| {
        let output = folder.limited("-f 32", arguments).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(1) && stderr.contains("old: cannot write"),
            "{arguments}: {stderr}"
        );
        assert_eq!(folder.read("old"), b"precious");
        stderr
    };
    let before = folder.names();
    for arguments in [
        "bake minnesota --out old",
        "run level.toml --trace old",
        "run level.toml --steps 0 --screenshot old",
        "run level.toml --steps 9 --gif old",
        "run wrecking --steps 0 --save old",
    ] {
        in_16_kib(arguments);
        assert_eq!(folder.names(), before);
    }
    assert!(in_16_kib("run level.toml --steps 900 --record old").contains("old.partial"));
    assert!(folder.json("verify old.partial")[0]["steps"].as_u64() > Some(100));
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let folder = Folder::with_level(BALL);
    folder.expect(0, "run level.toml --steps 5 --record r");
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    for (arguments, status) in [
        ("--help", 0),
        ("completions bash", 0),
        ("levels --json", 0),
        ("run level.toml --trace /dev/stdout --record /dev/stderr", 0),
        ("bake level.toml --out baked", 0),
        ("inspect r", 0),
        ("verify r", 0),
        ("diff r r", 0),
        ("run gone.toml", 1),
        ("fly", 2),
    ] {
        let ended = folder
            .command(arguments)
            .stdout(closed())
            .stderr(closed())
            .status();
        assert_eq!(ended.unwrap().code(), Some(status), "{arguments}");
    }
}
