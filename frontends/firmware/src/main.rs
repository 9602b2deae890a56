//! Plays replays from flash and compares the hash of every step with the recorded one.
//!
//! The image holds the golden replays, or the recordings that `TRUESTEP_REPLAY` listed at build time.
//! RAM that a world leaves over is used to roll it back now and then. With the goldens, it also saves one game halfway.
//!
//! It logs one line a replay, which `cargo xtask cross` reads: `key=value` words, and after a colon
//! what went wrong. The exit status is 0 if at least one replay fitted and none differed.

#![no_std]
#![no_main]

#[cfg(not(recording))]
mod saving;

use core::fmt::Display;

use defmt::Display2Format;
use truestep::Capacity;
use truestep_board::{entry, exit, ram};
use truestep_game::{Game, GameError, Level, Replay, ReplayLevel};

/// Of each replay: `TRUESTEP_STEPS` at build time, or all.
const MOST_STEPS: u64 = match option_env!("TRUESTEP_STEPS") {
    None => u64::MAX,
    Some(text) => match u64::from_str_radix(text, 10) {
        Ok(steps) => steps,
        Err(_) => panic!("TRUESTEP_STEPS must be a whole number"),
    },
};

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Same,
    TooLarge,
    Failed,
}

#[entry]
fn main() -> ! {
    let block = defmt::unwrap!(ram::take_block());
    let (mut any_same, mut any_failed) = (false, false);
    for (name, bytes) in replays() {
        let verdict = check(name, bytes, block).unwrap_or(Verdict::Failed);
        any_same |= verdict == Verdict::Same;
        any_failed |= verdict == Verdict::Failed;
    }
    #[cfg(not(recording))]
    truestep_levels::goldens().find_map(|golden| {
        saving::play_and_save(
            &golden.level.level(),
            &Replay::parse(golden.bytes).ok()?,
            block,
        )
    });
    let (stack, reserved) = (
        ram::stack_high_water(),
        ram::stack_bytes() + ram::static_bytes(),
    );
    defmt::info!("stack={=usize} reserved={=usize}", stack, reserved);
    exit(any_same && !any_failed)
}

#[cfg(recording)]
fn replays() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    include!(concat!(env!("OUT_DIR"), "/recordings.rs")).into_iter()
}

#[cfg(not(recording))]
fn replays() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    truestep_levels::goldens().map(|golden| (golden.name, golden.bytes))
}

#[cfg(feature = "built-in")]
fn built_in(level: &str) -> Option<&'static [u8]> {
    truestep_levels::find(level).map(|level| level.baked)
}

#[cfg(not(feature = "built-in"))]
fn built_in(_: &str) -> Option<&'static [u8]> {
    None
}

/// Returns `None`, having logged why, if the replay cannot start.
fn check(name: &str, bytes: &'static [u8], block: &mut [u64]) -> Option<Verdict> {
    let replay = or_log(name, Replay::parse(bytes))?.truncated(MOST_STEPS);
    let level = match replay.level() {
        ReplayLevel::Embedded(level) => level,
        ReplayLevel::BuiltIn(level) => {
            let baked = built_in(level).ok_or("its level is not built in");
            or_log(name, Level::parse(or_log(name, baked)?))?
        }
        _ => return or_log(name, Err("this image cannot find its level")),
    };
    let (needs, has) = (level.capacity().bytes(), size_of_val(block));
    if needs > has {
        defmt::warn!(
            "replay={0=str} ram={1=usize} free={2=usize}: its world takes {1=usize} bytes of RAM, and {2=usize} are free",
            name,
            needs,
            has
        );
        return Some(Verdict::TooLarge);
    }

    let capacity = roomiest(&level, has);
    let (memory, spare) = block.split_at_mut(capacity.words());
    let mut game = or_log(name, start(&level, capacity, memory))?;
    let result = replay.check_with_rollbacks(&mut game, bytemuck::cast_slice_mut(spare));
    let (lanes, steps, hash) = (game.world().lanes().name(), game.steps(), game.hash());
    match result {
        Ok(()) => {
            defmt::info!(
                "replay={=str} ram={=usize} lanes={=str} steps={=u64} hash={=u64:016x}",
                name,
                needs,
                lanes,
                steps,
                hash
            );
            Some(Verdict::Same)
        }
        Err(error) => {
            let error = Display2Format(&error);
            defmt::error!(
                "replay={=str} steps={=u64} hash={=u64:016x}: {}",
                name,
                steps,
                hash,
                error
            );
            Some(Verdict::Failed)
        }
    }
}

/// Not inlined, so that the stack that loading needs is free again before the first step.
#[inline(never)]
fn start<'a>(
    level: &Level<'a>,
    capacity: Capacity,
    memory: &'a mut [u64],
) -> Result<Game<&'a mut [u64], &'a [u8]>, GameError> {
    Game::new(level.as_bytes(), capacity, memory)
}

/// Spends spare RAM on pairs and contacts: a player's drive may need more than the level's estimate.
fn roomiest(level: &Level<'_>, bytes: usize) -> Capacity {
    let (mut capacity, host) = (level.capacity(), level.host_capacity());
    loop {
        let doubled = capacity
            .pairs((2 * capacity.max_pairs()).min(host.max_pairs()))
            .contacts((2 * capacity.max_contacts()).min(host.max_contacts()));
        if doubled.bytes() <= capacity.bytes() || doubled.bytes() > bytes {
            return capacity;
        }
        capacity = doubled;
    }
}

fn or_log<T>(name: &str, result: Result<T, impl Display>) -> Option<T> {
    let log = |error| defmt::error!("replay={=str}: {}", name, Display2Format(&error));
    result.map_err(log).ok()
}
