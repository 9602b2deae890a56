//! Matches between processes over loopback, and saved games.

mod support;

use std::net::UdpSocket;
use std::process::Stdio;

use support::Folder;

/// Runs commands at once, with free ports in place of 7001 to 7003. Returns each one's status, stdout and stderr.
fn together(folder: &Folder, commands: &[String]) -> Vec<(i32, String, String)> {
    let sockets = [(); 3].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    let free = sockets.map(|socket| socket.local_addr().unwrap().to_string());
    let start = |command: &String| {
        let words = command
            .split(' ')
            .map(|word| match word.strip_prefix("127.0.0.1:700") {
                Some(digit) => &free[digit.parse::<usize>().unwrap() - 1],
                None => word,
            });
        let mut command = folder.command(&words.collect::<Vec<_>>().join(" "));
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let children: Vec<_> = commands.iter().map(start).collect();
    let outputs = children
        .into_iter()
        .map(|child| child.wait_with_output().unwrap());
    let text = |bytes| String::from_utf8(bytes).unwrap();
    outputs
        .map(|own| {
            (
                own.status.code().unwrap(),
                text(own.stdout),
                text(own.stderr),
            )
        })
        .collect()
}

/// The `truestep` commands of the first example under a heading of the guide.
fn from_guide(heading: &str) -> Vec<String> {
    let guide = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../docs/multiplayer.md"
    ))
    .unwrap();
    let example = guide
        .split_once(heading)
        .unwrap()
        .1
        .split("```")
        .nth(1)
        .unwrap();
    let commands = example
        .lines()
        .filter_map(|line| line.strip_prefix("truestep "));
    commands
        .map(|line| line.trim_end_matches(" &").into())
        .collect()
}

#[test]
fn the_guides_players_and_spectator_print_what_one_machine_does_alone() {
    let folder = Folder::new();
    let (alone, _) = folder.expect(0, "run race --demo --steps 240");
    let results = together(&folder, &from_guide("## With no window"));
    assert_eq!(results.len(), 3);
    for (status, stdout, stderr) in results {
        assert_eq!((status, &stdout), (0, &alone), "{stderr}");
    }
}

#[test]
fn the_guides_flipped_bit_is_traced_to_its_step_body_and_field() {
    let (folder, commands) = (Folder::new(), from_guide("## When peers disagree"));
    for (status, stdout, stderr) in together(&folder, &commands[..2]) {
        assert!(
            status == 1 && stdout.is_empty() && stderr.contains("error: desync: player"),
            "{stderr}"
        );
    }
    let (report, _) = folder.expect(1, &format!("{} --json", commands[2]));
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let body = &report["body"];
    assert_eq!(
        (&report["step"], &body["step"], &body["name"]),
        (&300.into(), &300.into(), &"orange".into())
    );
    assert_eq!(
        body["fields"]
            .as_object()
            .unwrap()
            .keys()
            .collect::<Vec<_>>(),
        ["spin"]
    );
    assert!(report["input"].is_null() && body["others"] == 0);
}

#[test]
fn a_trace_and_the_events_of_a_match_show_each_step_once() {
    let folder = Folder::new();
    let player = |own: u8, other: u8| {
        format!(
            "run pool --demo --steps 500 --json --trace {own}.csv --record {own}.replay --player {own} --bind 127.0.0.1:700{} --peer 127.0.0.1:700{}",
            own + 1,
            other + 1
        )
    };
    let (alone, _) = folder.expect(
        0,
        "run pool --demo --steps 500 --json --trace alone.csv --record alone.replay",
    );
    for (own, (status, stdout, stderr)) in together(&folder, &[player(0, 1), player(1, 0)])
        .into_iter()
        .enumerate()
    {
        assert_eq!((status, &stdout), (0, &alone), "{stderr}");
        assert!(
            ["csv", "replay"]
                .iter()
                .all(|kind| folder.read(&format!("{own}.{kind}"))
                    == folder.read(&format!("alone.{kind}")))
        );
    }
}

#[test]
fn a_match_that_cannot_be_is_refused_with_the_cause() {
    let folder = Folder::new();
    let at = "--player 1 --bind 127.0.0.1:0";
    folder.refuses(
        &format!("run dunes {at} --peer 127.0.0.1:9"),
        &["for one player"],
    );
    folder.refuses(
        &format!("run pool {at} --peer 127.0.0.1:8 --peer 127.0.0.1:9"),
        &["2 to 2 players, not 3"],
    );
    folder.refuses(
        &format!("run race {at} --peer 127.0.0.1:9 --spectator 127.0.0.1:9"),
        &["named twice"],
    );
    folder.refuses(
        &format!("run race {at} --peer 127.0.0.1"),
        &["127.0.0.1: ", "an address and a port"],
    );
    folder.refuses(
        &format!("run race {at} --peer 0.0.0.0:9"),
        &["nobody can be reached"],
    );
    folder.refuses("play dunes --split 2", &["--split 2 needs a level"]);
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap();
    folder.refuses(
        &format!("run race --player 1 --bind {taken} --peer 127.0.0.1:9"),
        &["cannot listen at"],
    );
    folder.refuses(
        &format!("run race {at} --peer {taken} --wait 1 --record none.replay"),
        &["did not come in 1 s"],
    );
    for usage in [
        "run race --player 1 --peer 127.0.0.1:9",
        "run race --bind 127.0.0.1:0",
        "serve race",
    ] {
        folder.expect(2, usage);
    }
}

#[test]
fn a_saved_game_goes_on_to_the_hash_of_one_that_never_stopped() {
    let folder = Folder::new();
    let half = folder.json("run funnel --demo --steps 400 --save half.save");
    assert_eq!(folder.json("inspect half.save")["hash"], half["hash"]);
    assert_eq!(
        folder.json("run funnel --demo --load half.save")["hash"],
        folder.json("run funnel --demo")["hash"]
    );

    folder.refuses(
        "run dunes --load half.save",
        &["half.save", "another level", "\"funnel\""],
    );
    folder.refuses(
        "run funnel --load half.save --trace half.save",
        &["will not overwrite"],
    );
    folder.refuses("run half.save", &["saved game", "--load"]);
    folder.json("run funnel --steps 400 --save idle.save");
    folder.refuses(
        "run funnel --demo --load idle.save",
        &["does not pass through"],
    );
    folder.write("cut.save", &folder.read("half.save")[..999]);
    folder.refuses("run funnel --load cut.save", &["truncated"]);
}

#[test]
fn players_need_vehicles_or_turns() {
    let refused = |rules: &str, words: &[&str]| {
        Folder::with_level(&format!(
            "variables = {{ whose = 0 }}\nvehicle = [{{}}]\nrules = {{ {rules} }}"
        ))
        .refuses("run level.toml", words);
    };
    refused(
        "players = 2",
        &["level.toml:3", "needs a [[vehicle]], and the level has 1"],
    );
    refused("players = 5", &["1 to 4"]);
    refused("players = 2, turn = 'who'", &["one of the [variables]"]);
    refused("turn = 'whose'", &["2 or more"]);
}
