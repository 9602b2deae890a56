//! Times the steps of a level's demo and the software rasterizer's frames, on one thread. `cargo xtask bench` runs it.
//!
//! Its arguments are the level, the steps from one frame to the next, and the number of runs. Each time is its least
//! over those, which leaves out the work of other programs.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use truestep_host::{Options, Session};
use truestep_play::{DEFAULT_SIZE, Play};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [level, sampling, runs] = &arguments[..] else {
        return Err("usage: frame_rate LEVEL STEPS_A_FRAME RUNS".into());
    };
    let mut times = time_demo(level, sampling.parse()?)?;
    for _ in 1..runs.parse()? {
        let again = time_demo(level, sampling.parse()?)?;
        for (least, time) in times.iter_mut().flatten().zip(again.concat()) {
            *least = time.min(*least);
        }
    }
    let [[step_mean, step_worst], [mean, worst]] = times.each_ref().map(|times| {
        let milliseconds = times.iter().map(|time| 1000.0 * time.as_secs_f64());
        [
            milliseconds.clone().sum::<f64>() / times.len() as f64,
            milliseconds.fold(0.0, f64::max),
        ]
    });
    println!(
        "frames={} mean={mean:.1} worst={worst:.1} step_mean={step_mean:.2} step_worst={step_worst:.2} (ms)",
        times[1].len()
    );
    Ok(())
}

/// Those of the steps, each with its hash and its effects, and those of the frames.
fn time_demo(level: &str, sampling: u64) -> Result<[Vec<Duration>; 2], Box<dyn Error>> {
    let demo = Options {
        demo: true,
        ..Options::default()
    };
    let mut session = Session::open(level.as_ref(), &demo)?;
    let step = Duration::from_secs(1) / session.game().rate() + Duration::from_nanos(1);
    let (mut play, mut steps, mut frames) = (Play::new(&mut session), Vec::new(), Vec::new());
    while play.stage().remaining() > Some(0) {
        let start = Instant::now();
        play.advance(step)?;
        steps.push(start.elapsed());
        if play.stage().game().steps().is_multiple_of(sampling) {
            let start = Instant::now();
            draw(&mut play);
            frames.push(start.elapsed());
        }
    }
    Ok([steps, frames])
}

/// Valgrind finds this by its name.
#[inline(never)]
fn draw(play: &mut Play<&mut Session>) {
    black_box(play.draw(DEFAULT_SIZE));
}
