//! Times the software rasterizer over a level's demo, on one thread. `cargo xtask bench draw` runs it.
//!
//! Its arguments are the level and, to draw only one step in so many and only once, that number.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use truestep_game::STEPS_PER_SECOND;
use truestep_host::{Options, Session};
use truestep_play::{DEFAULT_SIZE, Play};

/// Each frame's time is its least over this many runs, which leaves out the work of other programs.
const RUNS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let level = arguments
        .next()
        .unwrap_or(truestep_host::first_level().into());
    let sampling = arguments.next().map_or(Ok(1), |text| text.parse())?;
    let mut times = time_frames(&level, sampling)?;
    for _ in (1..RUNS).filter(|_| sampling == 1) {
        for (least, time) in times.iter_mut().zip(time_frames(&level, 1)?) {
            *least = time.min(*least);
        }
    }
    let worst = times.iter().max().ok_or("no frame was drawn")?;
    let [mean, worst] = [times.iter().sum::<Duration>() / times.len() as u32, *worst]
        .map(|time| 1000.0 * time.as_secs_f64());
    println!(
        "frames={} mean={mean:.2} worst={worst:.1} (ms)",
        times.len()
    );
    Ok(())
}

fn time_frames(level: &str, sampling: u64) -> Result<Vec<Duration>, Box<dyn Error>> {
    let demo = Options {
        demo: true,
        ..Options::default()
    };
    let mut session = Session::open(level.as_ref(), &demo)?;
    let (mut play, mut times) = (Play::new(&mut session), Vec::new());
    while play.stage().remaining() > Some(0) {
        play.advance(Duration::from_secs(1) / STEPS_PER_SECOND)?;
        if play.stage().game().steps().is_multiple_of(sampling) {
            let start = Instant::now();
            draw(&mut play);
            times.push(start.elapsed());
        }
    }
    Ok(times)
}

/// Valgrind finds this by its name.
#[inline(never)]
fn draw(play: &mut Play<&mut Session>) {
    black_box(play.draw(DEFAULT_SIZE));
}
