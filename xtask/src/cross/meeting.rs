//! Targets that must work together: a race between two, and a game that one saves and another goes on with.

use std::net::UdpSocket;
use std::path::Path;
use std::process::Command;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::figures::field;
use crate::firmware::Log;
use crate::shell::{Run, capture};

fn hash_in(json: &[u8]) -> Option<String> {
    Some(
        serde_json::from_slice::<Value>(json).ok()?["hash"]
            .as_str()?
            .into(),
    )
}

/// The host's program and another play the demo of `race` over loopback. Each has only its own player's inputs for it.
pub fn race(hosts: &Path, other: Command, name: &str, steps: Option<u32>) -> Result<()> {
    let demo = |mut truestep: Command| {
        truestep
            .args(["run", "race", "--demo", "--json"])
            .args(steps.map(|steps| format!("--steps={steps}")));
        truestep
    };
    let alone =
        hash_in(demo(Command::new(hosts)).read()?.as_bytes()).context("`run` gave no hash")?;
    let sockets = [
        UdpSocket::bind("127.0.0.1:0")?,
        UdpSocket::bind("127.0.0.1:0")?,
    ];
    let addresses = [sockets[0].local_addr()?, sockets[1].local_addr()?];
    drop(sockets);
    let scratch = tempfile::tempdir()?;
    let players = [(Command::new(hosts), 0), (other, 1)].map(|(truestep, own)| {
        let mut player = demo(truestep);
        let options = [
            format!("--player={}", own + 1),
            format!("--bind={}", addresses[own]),
            format!("--peer={}", addresses[1 - own]),
        ];
        player.args(options).current_dir(&scratch);
        thread::spawn(move || capture(&mut player))
    });
    for player in players {
        let output = player.join().ok().context("a thread panicked")??;
        let (hash, said) = (
            hash_in(&output.stdout),
            String::from_utf8_lossy(&output.stderr),
        );
        ensure!(
            output.status.success() && hash.as_ref() == Some(&alone),
            "the race with {name} ended at {hash:?}, not {alone}: {said}"
        );
    }
    println!("this machine and {name} raced to {alone}");
    Ok(())
}

/// The host takes up the game that a chip's log holds, and follows that level's golden replay from there to its end.
pub fn go_on_from_save(hosts: &Path, chip: &str, log: &Log) -> Result<()> {
    let pieces = log
        .lines
        .iter()
        .filter_map(|line| line.strip_prefix("save "));
    let pieces: Vec<Vec<u8>> = pieces.map(serde_json::from_str).collect::<Result<_, _>>()?;
    let line = (log.lines.iter().find(|line| line.starts_with("saved=")))
        .with_context(|| format!("the {chip} saved no game"))?;
    let (level, file) = (
        field::<String>(line, "saved")?,
        tempfile::NamedTempFile::new()?,
    );
    fs::write(&file, pieces.concat())?;
    let json = Command::new(hosts)
        .args(["run", &level, "--demo", "--json", "--load"])
        .arg(file.path())
        .read()?;
    let hash = hash_in(json.as_bytes()).context("`run` gave no hash")?;
    println!("the {chip} logged `{line}`, and this machine went on from there to {hash}");
    Ok(())
}
