//! Measures worlds of 1,000 and of 10,000 bodies: `scale-truestep STEPS ROUNDS`.
//!
//! Prints a line of `key=value` words for each size, which `cargo xtask bench scale` reads.

mod pile;
mod stacks;

use std::env;
use std::process::ExitCode;
use std::time::Instant;

use bench_scenes::Scene;

use crate::pile::Pile;
use crate::stacks::Stacks;

const SIZES: [(u32, Scene); 2] = [(1000, Scene::Pile), (10_000, Scene::BigPile)];

/// The least time that some work has taken, in nanoseconds.
struct Fastest(f64);

impl Fastest {
    const NEVER: Self = Self(f64::INFINITY);

    /// Times `work`, which does the same thing `times` times.
    fn time(&mut self, times: u32, work: impl FnOnce()) {
        let clock = Instant::now();
        work();
        let each = clock.elapsed().as_secs_f64() * 1e9 / f64::from(times);
        self.0 = self.0.min(each);
    }
}

fn main() -> ExitCode {
    let numbers: Vec<_> = env::args().skip(1).map(|word| word.parse()).collect();
    let [Ok(steps @ 1..), Ok(rounds @ 1u32..)] = numbers[..] else {
        eprintln!("usage: scale-truestep STEPS ROUNDS");
        return ExitCode::from(2);
    };
    let mut sizes = SIZES.map(|(bodies, scene)| {
        let stacks = [false, true].map(|sleep| Stacks::new(bodies, sleep));
        (bodies, Pile::new(scene, steps), stacks)
    });
    // The sizes take turns, so that a slow spell of the machine slows both alike.
    for _ in 0..rounds {
        for (_, pile, stacks) in &mut sizes {
            pile.time();
            stacks.iter_mut().for_each(Stacks::time);
        }
    }
    for (bodies, pile, [awake, asleep]) in sizes {
        let (awake, asleep) = (awake.figures("awake"), asleep.figures("asleep"));
        println!("bodies={bodies} {} {awake} {asleep}", pile.figures());
    }
    ExitCode::SUCCESS
}
