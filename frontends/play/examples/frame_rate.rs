//! Times the software rasterizer over a level's demo, one frame a step, on one thread.
//!
//! `cargo run --release -p truestep-play --example frame_rate [LEVEL]`

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use truestep_game::STEPS_PER_SECOND;
use truestep_host::{Options, Session};
use truestep_play::{DEFAULT_SIZE, Play};

/// Each frame's time is its least over this many runs, which leaves out the work of other programs.
const RUNS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let level = std::env::args()
        .nth(1)
        .unwrap_or(truestep_host::first_level().into());
    let mut times = time_frames(&level)?;
    for _ in 1..RUNS {
        for (least, time) in times.iter_mut().zip(time_frames(&level)?) {
            *least = time.min(*least);
        }
    }
    let mean = times.iter().sum::<Duration>() / times.len().max(1) as u32;
    let worst = times.iter().max().ok_or("the demo is empty")?;
    let [width, height] = DEFAULT_SIZE;
    println!(
        "{level}, {width} x {height}, {} frames: mean {mean:.1?} ({:.0} a second), worst {worst:.1?}",
        times.len(),
        1.0 / mean.as_secs_f64(),
    );
    Ok(())
}

fn time_frames(level: &str) -> Result<Vec<Duration>, Box<dyn Error>> {
    let demo = Options {
        demo: true,
        ..Options::default()
    };
    let mut session = Session::open(level.as_ref(), &demo)?;
    let mut play = Play::new(&mut session);
    let mut times = Vec::new();
    while play.session().remaining() > Some(0) {
        play.advance(Duration::from_secs(1) / STEPS_PER_SECOND)?;
        let start = Instant::now();
        black_box(play.draw(DEFAULT_SIZE));
        times.push(start.elapsed());
    }
    Ok(times)
}
