//! Truestep's checks, cross builds and benchmarks: `cargo xtask --help`.

mod shell;
mod soak;

use std::process::ExitCode;

use clap::Parser;

/// Truestep's checks, cross builds and benchmarks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Simulate for a long time with overflow checks on
    Soak {
        /// Stop after a few seconds
        #[arg(long)]
        short: bool,
    },
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Soak { short } => soak::run(short),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
