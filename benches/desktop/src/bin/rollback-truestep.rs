//! Times snapshots of `pile`, and rollbacks in a recording: `rollback-truestep STEPS ROUNDS REPLAY`.
//!
//! Prints a line of `key=value` words, which `cargo xtask bench rollback` reads. Times are microseconds.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;
use std::{env, fs};

use bench_desktop::world;
use bench_scenes::Scene;
use truestep_game::{Game, Replay, ReplayLevel, Step};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROLLED_BACK: usize = 8;

fn time<T>(total: &mut f64, work: impl FnOnce() -> T) -> T {
    let clock = Instant::now();
    let result = work();
    *total += clock.elapsed().as_secs_f64() * 1e6;
    result
}

/// The mean time of a step, and of a snapshot and a restore; the largest snapshot in kB; and the bodies.
fn pile(steps: u32) -> Result<[f64; 4]> {
    let (mut world, _) = world::build(Scene::Pile, Scene::Pile.capacity());
    let (mut buffer, mut largest) = (vec![0; world.capacity().bytes()], 0);
    let [mut step, mut both] = [0.0; 2];
    for _ in 0..steps {
        time(&mut step, || world::step(&mut world));
        time(&mut both, || {
            largest = largest.max(world.snapshot(&mut buffer)?);
            world.restore(&buffer)
        })?;
    }
    let steps = f64::from(steps);
    Ok([
        step / steps,
        both / steps,
        largest as f64 / 1e3,
        world.bodies().count() as f64,
    ])
}

/// The mean time of 8 steps: alone, after a restore, and as a match runs them.
fn race(replay: &Replay<'_>) -> Result<[f64; 3]> {
    let ReplayLevel::Embedded(level) = replay.level() else {
        return Err("the replay must hold its level".into());
    };
    let capacity = level.host_capacity();
    let start = || Game::new(level.as_bytes(), capacity, vec![0_u64; capacity.words()]);
    let (mut straight, mut rolling) = (start()?, start()?);
    let [mut earlier, mut scratch] = [(); 2].map(|()| vec![0; 2 * capacity.bytes()]);
    let (steps, [mut plain, mut restored, mut kept]) =
        (replay.iter().collect::<Vec<_>>(), [0.0; 3]);
    for stretch in steps.chunks_exact(ROLLED_BACK) {
        let run = |game: &mut Game<_, _>, steps: &[Step]| {
            steps.iter().for_each(|step| _ = game.step(step.inputs))
        };
        straight.snapshot(&mut earlier)?;
        time(&mut plain, || run(&mut straight, stretch));
        time(&mut restored, || {
            rolling
                .restore(&earlier)
                .map(|()| run(&mut rolling, stretch))
        })?;
        time(&mut kept, || {
            rolling.restore(&earlier)?;
            stretch.chunks(1).try_for_each(|step| {
                run(&mut rolling, step);
                black_box(rolling.hash());
                rolling.snapshot(&mut scratch).map(drop)
            })
        })?;
        assert_eq!(
            [straight.hash(), rolling.hash()],
            [stretch[ROLLED_BACK - 1].hash; 2]
        );
    }
    Ok([plain, restored, kept].map(|total| total / (steps.len() / ROLLED_BACK) as f64))
}

fn least<const N: usize>(
    rounds: u32,
    mut measure: impl FnMut() -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    (0..rounds).try_fold([f64::INFINITY; N], |least, _| {
        let own = measure()?;
        Ok(std::array::from_fn(|index| own[index].min(least[index])))
    })
}

fn main() -> Result<()> {
    let [steps, rounds, path] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: rollback-truestep STEPS ROUNDS REPLAY".into());
    };
    let (bytes, rounds) = (fs::read(path)?, rounds.parse()?);
    let [step, both, size, bodies] = least(rounds, || pile(steps.parse()?))?;
    let [plain, restored, kept] = least(rounds, || race(&Replay::parse(&bytes)?))?;
    println!(
        "pile_step={step} pile_both={both} pile_kb={size} pile_bodies={bodies} race_plain={plain} race_restored={restored} race_kept={kept}"
    );
    Ok(())
}
