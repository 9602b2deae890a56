//! `truestep run`.

use std::path::{Path, PathBuf};

use truestep_game::Input;
use truestep_host::{Error, HostGame, Journal, Options, Output, Session, refuse_overwriting};
use truestep_levels::{Driver, rival_input};
use truestep_net::MatchOptions;

use crate::pictures::{self, Pictures};
use crate::report::Report;
use crate::trace::Trace;
use crate::{LEVEL_HELP, Result, console, netplay, progress, summary};

const SAVED_GAME: &str = "saved game";

const DEFAULT_SECONDS: u64 = 10;
/// The test driver gets this many seconds, and one for each metre of its route.
const PATIENCE_SECONDS: u64 = 60;

#[derive(clap::Args, Default)]
#[group(id = "run")]
pub struct Arguments {
    #[arg(help = LEVEL_HELP)]
    level: PathBuf,
    /// How many steps to take, normally 60 a second [default: the replay's length, or 10 seconds]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    steps: Option<u32>,
    /// Let the test driver follow the level's route until the game is over, or it has taken a second a metre
    #[arg(long, conflicts_with_all = ["demo", "replay"])]
    drive: bool,
    #[command(flatten)]
    options: Options,
    /// Write the state of each named body and vehicle at every step
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    pictures: pictures::Arguments,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Write a saved game at the last step, for --load
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    network: MatchOptions,
}

impl Arguments {
    /// Those of `run LEVEL --demo --screenshot FILE`.
    pub fn demo(level: PathBuf, screenshot: PathBuf) -> Self {
        Self {
            level,
            options: Options {
                demo: true,
                ..Options::default()
            },
            pictures: pictures::Arguments::of_screenshot(screenshot),
            ..Self::default()
        }
    }

    fn outputs(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let outputs = [
            ("replay", &self.options.record),
            (SAVED_GAME, &self.save),
            ("trace", &self.trace),
            ("screenshot", &self.pictures.screenshot),
            ("clip", &self.pictures.gif),
        ];
        outputs
            .into_iter()
            .filter_map(|(kind, path)| Some((kind, path.as_deref()?)))
    }
}

pub fn run(arguments: &Arguments) -> Result {
    let mut session = progress::showing(|progress| {
        Session::open_showing(&arguments.level, &arguments.options, progress)
    })?;
    for note in session.notes() {
        console::tell("note", note);
    }
    check(arguments, &session)?;
    let mut trace = arguments.trace.as_deref().map(Trace::create).transpose()?;
    let mut pictures = Pictures::create(&arguments.pictures, session.game())?;
    let mut save = arguments.save.as_deref().map(Output::create).transpose()?;

    let (mut steps, mut drives, mut cut_short) =
        (arguments.steps.map(u64::from), arguments.drive, None);
    // A match is played first, and recorded from its replay.
    let mut journal = Journal::of_match(arguments.options.record.as_deref());
    if arguments.network.is_asked() {
        let usual = (!arguments.network.is_spectator()).then(|| usual_steps(&session, drives));
        cut_short = netplay::play(
            &mut session,
            &arguments.network,
            steps.or(usual),
            drives,
            &mut journal,
        )?;
        (steps, drives) = (None, false);
    }
    let report = simulate(&mut session, (steps, drives), trace.as_mut(), &mut pictures)?;
    if let Some(file) = &mut save {
        file.write(&session.history().save())?;
    }
    let result = match arguments.json {
        true => summary::to_json(&session, &report).to_string(),
        false => summary::to_text(&session, &report, arguments.outputs()),
    };

    let mut files: Vec<_> = trace
        .map(Trace::into_output)
        .into_iter()
        .chain(save)
        .chain(pictures.finish(session.game())?)
        .collect();
    files.iter_mut().try_for_each(Output::flush)?;
    session.finish()?;
    journal.discard();
    files.into_iter().try_for_each(Output::commit)?;
    console::print(result)?;
    cut_short.map_or(Ok(()), |ending| Err(ending.into()))
}

/// Refuses options that do not go with the level, and outputs that would replace what was read.
fn check(arguments: &Arguments, session: &Session) -> Result {
    let has_route = session.game().level().route().next().is_some();
    if let Some(path) = arguments
        .save
        .as_ref()
        .filter(|_| session.history().posed_revision().is_some())
    {
        return Err(
            Error::new(path, "a pose track is not simulated, so it cannot be saved").into(),
        );
    }
    if arguments.drive && session.remaining().is_some() {
        let cause = "--drive needs a level: a replay has inputs of its own";
        return Err(Error::new(&arguments.level, cause).into());
    }
    if arguments.drive && !has_route {
        let cause = "--drive needs a level that has a `driver.route`";
        return Err(Error::new(&arguments.level, cause).into());
    }
    let outputs: Vec<_> = arguments.outputs().map(|(_, path)| path).collect();
    refuse_overwriting(&session.files(), &outputs)?;
    // Only a saved game may replace the one that was loaded.
    let others = arguments.outputs().filter(|&(kind, _)| kind != SAVED_GAME);
    refuse_overwriting(
        arguments.options.load.as_slice(),
        &others.map(|(_, path)| path).collect::<Vec<_>>(),
    )?;
    Ok(())
}

fn usual_steps(session: &Session, drives: bool) -> u64 {
    let seconds = if drives {
        PATIENCE_SECONDS + route_seconds(session.game())
    } else {
        DEFAULT_SECONDS
    };
    (session.remaining()).unwrap_or(seconds * u64::from(session.game().rate()))
}

fn simulate(
    session: &mut Session,
    (steps, drives): (Option<u64>, bool),
    mut trace: Option<&mut Trace>,
    pictures: &mut Pictures<'_>,
) -> Result<Report> {
    let most_steps = steps.unwrap_or(usual_steps(session, drives));
    pictures.check_end(session.game().steps().saturating_add(most_steps))?;
    let mut driver = Driver::default();
    let mut sample = |game: &HostGame| -> Result {
        pictures.sample(game)?;
        trace.as_mut().map_or(Ok(()), |trace| trace.sample(game))
    };
    let mut report = Report::new(session.game());
    sample(session.game())?;
    for _ in 0..most_steps {
        let game = session.game();
        if drives && steps.is_none() && game.first_seat().finished_at().is_some() {
            break;
        }
        let input = match drives {
            true if game.level().seat_count() > 1 => rival_input(game, 0),
            true => driver.input(game),
            false => Input::NONE,
        };
        let step = session.step(&[input])?;
        if let Some(note) = session.take_note() {
            console::tell("note", note);
        }
        report.add(session.game(), &step);
        sample(session.game())?;
    }
    Ok(report)
}

fn route_seconds(game: &HostGame) -> u64 {
    let mut last = game.player_body().map(|body| body.position());
    let legs = game.level().route().filter_map(|waypoint| {
        if waypoint.steps > 0 {
            return Some(waypoint.steps.div_ceil(game.rate()).into());
        }
        let way = waypoint.position - last.replace(waypoint.position)?;
        Some(way.length().saturating_to_num::<u64>())
    });
    legs.sum()
}
