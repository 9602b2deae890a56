//! The command-line options of a match.

use std::error::Error;
use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use clap::value_parser;
use truestep_game::{MAX_PLAYERS, Replay};
use truestep_history::OwnedGame;

use crate::peers::MAX_INPUT_DELAY;
use crate::{Match, Role, Setup, Udp};

/// Where and as whom to join a [`Match`].
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Over a network (not encrypted)")]
#[command(group = clap::ArgGroup::new("role").requires_all(["bind", "peer"]).conflicts_with("load"))]
pub struct MatchOptions {
    /// Join a match with this number. The players take their seats in the order of their numbers
    #[arg(long, value_name = "N", group = "role", value_parser = value_parser!(u8).range(0..=MAX_PLAYERS as i64))]
    player: Option<u8>,
    /// Watch the match of the one peer, who must name this address in --spectator
    #[arg(long, group = "role", conflicts_with_all = ["spectator", "input_delay"])]
    watch: bool,
    /// Listen here, for UDP. 0.0.0.0 is every interface
    #[arg(long, value_name = "ADDR:PORT", requires = "role")]
    bind: Option<String>,
    /// Another player; once for each
    #[arg(long, value_name = "ADDR:PORT", requires = "role")]
    peer: Vec<String>,
    /// One who watches through this player; once for each
    #[arg(long, value_name = "ADDR:PORT", requires = "role")]
    spectator: Vec<String>,
    /// Steps by which your own input is held back, for fewer rollbacks [default: 2]
    #[arg(long, value_name = "STEPS", requires = "role", value_parser = value_parser!(u8).range(0..=i64::from(MAX_INPUT_DELAY)))]
    input_delay: Option<u8>,
    /// How long to wait for the others to come [default: 30]
    #[arg(long, value_name = "SECONDS", requires = "role", value_parser = value_parser!(u32).range(1..))]
    wait: Option<u32>,
    /// Flip one bit of a spin here after this step, to try the desync tools
    #[arg(long, value_name = "STEP", hide = true, requires = "role", value_parser = value_parser!(u64).range(1..))]
    flip_bit: Option<u64>,
}

/// The address that a text names. Of several, it prefers one of the same family as `beside`.
///
/// # Errors
///
/// If it names none. The message has the text.
pub fn resolve(text: &str, beside: Option<SocketAddr>) -> Result<SocketAddr, String> {
    let wrong = |cause: &dyn std::fmt::Display| {
        format!("{text}: {cause}; expected an address and a port, such as 192.168.1.20:7000")
    };
    let wants_v4 = beside.is_none_or(|own| own.is_ipv4());
    let found = text
        .trim()
        .to_socket_addrs()
        .map_err(|error| wrong(&error))?;
    found
        .min_by_key(|address| address.is_ipv4() != wants_v4)
        .ok_or_else(|| wrong(&"no such host"))
}

impl MatchOptions {
    /// Whether a match is asked for.
    pub fn is_asked(&self) -> bool {
        self.bind.is_some()
    }

    /// Whether it is only to be watched.
    pub fn is_spectator(&self) -> bool {
        self.watch
    }

    /// Starts to listen. `game` is at step 0, and the rest is as in [`Setup`].
    ///
    /// # Errors
    ///
    /// If an address is wrong or in use, or the level is not for so many.
    pub fn join(
        &self,
        game: OwnedGame,
        script: Option<&[u8]>,
        steps: Option<u64>,
    ) -> Result<Match, Box<dyn Error>> {
        let own = resolve(self.bind.as_deref().ok_or("a match needs --bind")?, None)?;
        let all = |texts: &[String]| -> Result<Vec<_>, String> {
            let reachable = |text: &String| match resolve(text, Some(own))? {
                other if other == own => Err(format!(
                    "{text}: that is this program's own address, from --bind"
                )),
                other if other.is_ipv4() != own.is_ipv4() => Err(format!(
                    "{text}: one of this and {own} is IPv4, and the other IPv6"
                )),
                other if other.ip().is_unspecified() || other.port() == 0 => Err(format!(
                    "{text}: nobody can be reached there; give that machine's own address and port"
                )),
                other if own.ip().is_loopback() && !other.ip().is_loopback() => Err(format!(
                    "{text}: it cannot be reached from {own}, which is only for this machine"
                )),
                other => Ok(other),
            };
            texts.iter().map(reachable).collect()
        };
        let mut setup = Setup::new(
            self.player.map_or(Role::Spectator, Role::Player),
            all(&self.peer)?,
        );
        setup.spectators = all(&self.spectator)?;
        setup.input_delay = self.input_delay.unwrap_or(setup.input_delay);
        setup.wait = self
            .wait
            .map_or(setup.wait, |seconds| Duration::from_secs(seconds.into()));
        (setup.steps, setup.flip_bit) = (steps, self.flip_bit);
        if let Some(script) = script {
            setup.script = Replay::parse(script)?
                .iter()
                .map(|step| step.inputs)
                .collect();
        }
        let link = Udp::bind(own).map_err(|error| format!("cannot listen at {own}: {error}"))?;
        Ok(Match::new(game, setup, Box::new(link))?)
    }
}
