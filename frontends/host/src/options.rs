//! The command-line options that every program shares.

use std::path::PathBuf;

/// Which vector lanes the solver uses. No result depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum LaneChoice {
    /// The widest that this processor has
    #[default]
    Widest,
    /// One at a time, as on a microcontroller
    Scalar,
}

/// How a [`Session`](crate::Session) is driven and recorded.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Options {
    /// Drive with the level's golden replay
    #[arg(long, conflicts_with = "replay")]
    pub demo: bool,
    /// Drive with a recording, checking its hash at every step
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    /// Take only a replay's inputs, and go on where its hashes differ
    #[arg(long)]
    pub inputs_only: bool,
    /// Write a replay of this run
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Go on from a saved game
    #[arg(long, value_name = "FILE", conflicts_with = "record")]
    pub load: Option<PathBuf>,
    /// The solver's vector lanes; no result depends on them
    #[arg(long, value_enum, default_value_t)]
    pub lanes: LaneChoice,
}
