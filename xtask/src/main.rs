//! Truestep's checks, cross builds and benchmarks: `cargo xtask --help`.

mod api;
mod bench;
mod c;
mod churn;
mod circles;
mod cross;
mod deploy;
mod dice;
mod features;
mod figures;
mod firmware;
mod fuzz;
mod goldens;
mod licences;
mod lint;
mod modules;
mod picture;
mod programs;
mod purity;
mod setup;
mod shell;
mod soak;
mod table;
mod target;
mod web;
mod windows;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

/// Truestep's checks, cross builds and benchmarks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Install the emulators, cross compilers and Rust targets that the other tasks need
    Setup,
    /// Run rustfmt, clippy, shellcheck, ESLint and TypeScript on all code, and look for circles of modules
    Lint,
    Api(api::Options),
    /// Check the licences of the dependencies, and that all data is credited
    Licences,
    Fuzz(fuzz::Options),
    /// Check that a world of random changes and rollbacks ends alike on every type of lane
    Churn {
        /// On each
        #[arg(long, default_value_t = churn::STEPS)]
        steps: u32,
    },
    /// Run the firmware of examples/dice under QEMU
    Dice,
    /// Check that the engine and the game have no float operation and no allocator
    Purity,
    /// Check that leaving out cargo features of the engine changes no result
    Features {
        /// Only half of the sets of features
        #[arg(long)]
        short: bool,
    },
    /// Check the golden replays on every target, under QEMU
    Cross {
        /// Check this recording instead
        #[arg(long, value_name = "FILE")]
        replay: Option<PathBuf>,
        /// End sooner: check the first 300 steps of each, leave out ARMv7 and the Cortex-M4, and optimize and bake less
        #[arg(long)]
        short: bool,
    },
    /// Check the C header, and run the C examples here, on aarch64 and on a bare chip
    C {
        /// Only write the header again
        #[arg(long)]
        header: bool,
        /// Use the host's test build, and optimize less for the others
        #[arg(long, conflicts_with = "header")]
        short: bool,
    },
    /// Build for a device with the chosen levels, and hand the result to scp, adb or probe-rs
    Deploy(deploy::Options),
    /// Drive every level again, and rewrite its golden replay
    Goldens {
        /// Accept new hashes without a new simulation revision, if this one was never released
        #[arg(long)]
        keep_revision: bool,
    },
    /// Drive the game in each window, under Xvfb
    Windows {
        /// Use the test build of each program, instead of a release build
        #[arg(long)]
        short: bool,
    },
    /// Build the web page, and serve it on this machine
    Web(web::Options),
    /// Measure speed beside Rapier and at scale, and instructions and memory on the chips
    Bench(bench::Options),
    /// Simulate for a long time with overflow checks on, then run in full each check that CI runs short
    Soak {
        /// Only simulate, and for 1,000 steps
        #[arg(long)]
        short: bool,
    },
}

fn main() -> ExitCode {
    let result = match std::env::var_os(api::AS_RUSTDOC) {
        Some(_) => api::be_rustdoc(),
        None => run(Task::parse()),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(task: Task) -> anyhow::Result<()> {
    match task {
        Task::Api(options) => api::run(&options),
        Task::Licences => licences::run(),
        Task::Fuzz(options) => fuzz::run(&options),
        Task::Churn { steps } => churn::run(steps),
        Task::Dice => dice::run(),
        Task::Setup => setup::run(),
        Task::Lint => lint::run(),
        Task::Purity => purity::run(),
        Task::Features { short } => features::run(short),
        Task::Cross { replay, short } => cross::run(replay.as_deref(), short),
        Task::C { header: true, .. } => c::write_header(),
        Task::C { short, .. } => c::run(short),
        Task::Deploy(options) => deploy::run(&options),
        Task::Goldens { keep_revision } => goldens::run(keep_revision),
        Task::Windows { short } => windows::run(short),
        Task::Web(options) => web::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Soak { short } => soak::run(short),
    }
}
