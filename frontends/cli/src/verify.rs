//! `truestep verify`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use truestep_game::{CheckError, SIMULATION_REVISION};
use truestep_host::{Error, HostGame, LaneChoice, LoadedReplay};

use crate::{Result, console};

/// Room for the state of about a thousand bodies.
const ROLLBACK_BYTES: usize = 2 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// Replay files, or the names of golden replays [default: every golden replay]
    #[arg(value_name = "REPLAY")]
    replays: Vec<PathBuf>,
    /// The solver's vector lanes; no result depends on them
    #[arg(long, value_enum, default_value_t)]
    lanes: LaneChoice,
    /// Check only the first N steps of each
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    steps: Option<u32>,
    /// Print a JSON array, with the failures too
    #[arg(long)]
    json: bool,
}

/// What became of one replay.
struct Verdict {
    replay: PathBuf,
    /// As far as the check took it, if it began.
    game: Option<HostGame>,
    error: Option<Error>,
}

pub fn run(arguments: &Arguments) -> Result {
    let goldens = truestep_levels::goldens().filter(|_| arguments.replays.is_empty());
    let goldens = goldens.map(|golden| (Path::new(golden.name), Ok(LoadedReplay::golden(golden))));
    let files = arguments
        .replays
        .iter()
        .map(|path| (path.as_path(), LoadedReplay::open(path)));

    let (mut entries, mut failures) = (Vec::new(), 0);
    for (name, replay) in goldens.chain(files) {
        let verdict = Verdict::of(name, replay, arguments);
        match (&verdict.error, &verdict.game) {
            (Some(error), _) => {
                failures += 1;
                console::tell("error", error);
            }
            (None, Some(game)) if !arguments.json => console::print(success(name, game))?,
            (None, _) => {}
        }
        entries.push(verdict.to_json());
    }
    let total = entries.len();
    if arguments.json {
        console::print(Value::Array(entries))?;
    }
    match failures {
        0 => Ok(()),
        _ => Err(format!("{failures} of {total} replays did not verify").into()),
    }
}

fn success(name: &Path, game: &HostGame) -> String {
    format!(
        "{}: ok, {} steps, hash {}, {} lanes",
        name.display(),
        game.steps(),
        console::hex(game.hash()),
        game.world().lanes().name(),
    )
}

impl Verdict {
    fn of(
        name: &Path,
        replay: std::result::Result<LoadedReplay, Error>,
        arguments: &Arguments,
    ) -> Self {
        let mut game = None;
        let checked = replay.and_then(|loaded| {
            let replay = loaded
                .parse()?
                .truncated(arguments.steps.map_or(u64::MAX, u64::from));
            // Said first: this engine may not even build the level of another revision.
            let recorded = replay.revision();
            if recorded != SIMULATION_REVISION {
                return Err(Error::new(name, CheckError::Revision { recorded }));
            }
            let game = game.insert(loaded.level()?.start(arguments.lanes)?);
            let mut buffer = vec![0; ROLLBACK_BYTES];
            let checked = replay.check_with_rollbacks(game, &mut buffer);
            checked.map_err(|error| Error::new(name, error))
        });
        Self {
            replay: name.to_owned(),
            game,
            error: checked.err(),
        }
    }

    fn to_json(&self) -> Value {
        let game = self.game.as_ref();
        json!({
            "replay": self.replay.to_string_lossy(),
            "level": game.map(|game| game.level().name()).filter(|name| !name.is_empty()),
            "ok": self.error.is_none(),
            "steps": game.map_or(0, HostGame::steps),
            "hash": game.map(|game| console::hex(game.hash())),
            "lanes": game.map(|game| game.world().lanes().name()),
            "error": self.error.as_ref().map(Error::to_string),
        })
    }
}
