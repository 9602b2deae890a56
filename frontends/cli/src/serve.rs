//! `truestep serve`.

use std::path::PathBuf;

use truestep_host::{Options, Session};
use truestep_net::{Server, resolve};
use truestep_play::Pace;

use crate::{LEVEL_HELP, Result, console, progress};

#[derive(clap::Args)]
#[group(id = "serve")]
pub struct Arguments {
    #[arg(help = LEVEL_HELP)]
    level: PathBuf,
    /// Listen here, for TCP. Whoever can reach it may play, and nothing is encrypted
    #[arg(long, value_name = "ADDR:PORT")]
    bind: String,
    /// Stop after so many steps [default: at Ctrl-C]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    steps: Option<u32>,
    #[command(flatten)]
    options: Options,
}

pub fn run(arguments: &Arguments) -> Result {
    let address = resolve(&arguments.bind, None)?;
    let mut session = progress::showing(|progress| {
        Session::open_showing(&arguments.level, &arguments.options, progress)
    })?;
    session
        .notes()
        .iter()
        .for_each(|note| console::tell("note", note));
    let mut server = Server::bind(address, session.game())
        .map_err(|error| format!("cannot listen at {address}: {error}"))?;
    let mut pace = Pace::new(session.game().rate())?;
    console::tell(
        "note",
        format_args!(
            "listening at {}; the game runs while anyone is connected",
            server.address()?
        ),
    );
    let served = serve(&mut server, &mut session, &mut pace, arguments.steps);

    let mut rows = vec![
        ("steps", session.game().steps().to_string()),
        ("hash", console::hex(session.hash())),
        ("sent", format!("{} bytes of frames", server.bytes_sent())),
    ];
    rows.extend(
        session
            .finish()?
            .map(|path| ("replay", path.display().to_string())),
    );
    served.and_then(|()| console::print(console::table(rows)))
}

fn serve(
    server: &mut Server,
    session: &mut Session,
    pace: &mut Pace,
    steps: Option<u32>,
) -> Result {
    let mut taken = 0;
    while !pace.is_interrupted() && steps != Some(taken) {
        if let Some(inputs) = server.listen(session.game()) {
            session.step(&inputs)?;
            server.show(session.game());
            taken = u32::saturating_add(taken, 1);
        }
        if server.wants_restart()
            && let Some(path) = session.restart()?
        {
            console::tell("note", format_args!("recorded {}", path.display()));
        }
        server
            .news()
            .iter()
            .for_each(|news| console::tell("note", news));
        pace.wait();
    }
    Ok(())
}
